"""A pyqtgraph chart in the product's look."""

import html
import math
from collections.abc import Callable
from typing import Any

# PySide6 comes first, or pyqtgraph may choose another binding.
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

# isort: split
import pyqtgraph as pg

from gtodesk.theme.colours import Theme, with_alpha
from gtodesk.theme.fonts import font
from gtodesk.theme.style import current_theme, theme_changed

Colour = Callable[[Theme], QColor]
_STEPS_BY_DECADE_PIXELS = ((130, (1, 1.5, 2, 3, 5, 7)), (60, (1, 2, 5)), (36, (1, 3)), (-math.inf, (1,)))


class _LogAxis(pg.AxisItem):  # type: ignore[misc]
    """Labels round numbers in full, where pyqtgraph's own labels are powers that run into each other."""

    def logTickValues(
        self, low: float, high: float, size: float, _: object
    ) -> list[tuple[None, list[float]]]:
        decade = size / max(high - low, 1e-9)
        steps = next(steps for pixels, steps in _STEPS_BY_DECADE_PIXELS if decade >= pixels)
        powers = range(math.floor(low), math.ceil(high) + 1, math.ceil(16 / max(decade, 1)))
        ticks = [power + math.log10(step) for power in powers for step in steps]
        if sum(low <= tick <= high for tick in ticks) < 2:
            ticks = [math.log10(_rounded(low + share * (high - low))) for share in (0.2, 0.8)]
        return [(None, [tick for tick in ticks if low <= tick <= high])]

    def logTickStrings(self, values: list[float], *_: object) -> list[str]:
        return [f"{_rounded(value):g}" for value in values]


def _rounded(power: float) -> float:
    """Ten to that power, to two significant digits."""
    return float(f"{10 ** min(max(power, -300), 300):.2g}")


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Has no menu, since pyqtgraph's exporters are unreliable, and cannot be dragged out of view."""

    def __init__(self, x_label: str = "", y_label: str = "", log_y: bool = False) -> None:
        super().__init__(enableMenu=False, axisItems={"left": _LogAxis("left")})
        self._colours: dict[Any, Colour] = {}
        self._labels = {"bottom": x_label, "left": y_label}
        chart = self.getPlotItem()
        chart.setMouseEnabled(False, False)
        chart.hideButtons()
        chart.setLogMode(y=log_y)
        chart.showGrid(x=False, y=True, alpha=0.18)
        chart.setContentsMargins(0, 6, 8, 0)
        for side in self._labels:
            axis = chart.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(11), maxTickLevel=1, tickLength=0)
        chart.getAxis("bottom").setTickDensity(0.5)  # long numbers would run together in a narrow chart
        self.apply_theme()
        theme_changed.connect(self.apply_theme)

    def sizeHint(self) -> QSize:
        return QSize(320, 180)

    def add_curve(self, colour: Colour, name: str | None = None) -> Any:
        """An empty line to `setData` on. A name puts it in the legend."""
        chart = self.getPlotItem()
        if name is not None and chart.legend is None:
            chart.addLegend(offset=(-4, 2), labelTextSize="8pt", verSpacing=-6)
        curve = chart.plot(name=name and html.escape(name), antialias=True, connect="finite")
        self._colours[curve] = colour
        self.apply_theme()
        return curve

    def set_labels(self, x_label: str, y_label: str) -> None:
        self._labels = {"bottom": x_label, "left": y_label}
        self.apply_theme()

    def apply_theme(self, theme: Theme | None = None) -> None:
        """Take on `theme`, as an export does, or else the window's."""
        theme = theme or current_theme()
        chart = self.getPlotItem()
        self.setBackground(theme.panel)
        for side, label in self._labels.items():
            axis = chart.getAxis(side)
            axis.setPen(theme.border)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setLabel(html.escape(label), **{"color": theme.muted.name(), "font-size": "11px"})
        shown = chart.listDataItems()
        self._colours = {curve: colour for curve, colour in self._colours.items() if curve in shown}
        for curve, colour in self._colours.items():
            curve.setPen(colour(theme), width=2)
            curve.setSymbolBrush(colour(theme))
        if chart.legend is not None:
            chart.legend.setBrush(with_alpha(theme.panel, 0.75))
            for _, label_item in chart.legend.items:
                label_item.setText(label_item.text, color=theme.text)
