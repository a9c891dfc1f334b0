"""A live chart: a `Chart` whose axes and curves pyqtgraph paints. Only this module imports pyqtgraph."""

from typing import Any

import numpy as np

# PySide6 comes first, or pyqtgraph may choose another binding.
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

# isort: split
import pyqtgraph as pg

from gtodesk.figures.charts import AXIS_WIDTH, AxisScale, Chart
from gtodesk.figures.drawing import Figure
from gtodesk.figures.picture import Subject
from gtodesk.figures.theme import font
from gtodesk.tasks import DeferredRedraw
from gtodesk.widgets.basics import plain_tooltip, vbox
from gtodesk.widgets.exports import show_export_menu
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.style import current_theme, theme_changed
from gtosolver.reports import AnyView

_PADDING = 0.05


class LiveChart(QWidget):
    """A `FigureView` for a chart that changes several times a second. It does not stack areas."""

    def __init__(self, tip: str) -> None:
        super().__init__()
        self.figure: Chart | None = None
        self.view: AnyView | None = None
        self.plot = _Plot()
        self._redraw = DeferredRedraw(self, self._draw)
        self.setToolTip(plain_tooltip(tip))
        self.setLayout(vbox(self.plot))
        theme_changed.connect(self._draw)

    def set_figure(self, figure: Chart, view: AnyView | None) -> None:
        self.figure, self.view = figure, view
        self._redraw.ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plot.chart is not None:
            with QPainter(self) as painter:
                self.plot.chart.draw_heading(painter, QRectF(self.rect()), current_theme())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_heading()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def _draw(self) -> None:
        if self.figure is not None:
            self.plot.show_chart(self.figure)
            self._fit_heading()

    def _fit_heading(self) -> None:
        height = self.figure.heading_height(self.width()) if self.figure else 0
        self.setContentsMargins(0, height, 0, 0)
        self.update(0, 0, self.width(), height)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Has the ticks of a painted chart. On a log scale, pyqtgraph's own labels run into each other."""

    def __init__(self, side: str, pixels_per_tick: int) -> None:
        super().__init__(side)
        self.axis_scale, self._pixels_per_tick = AxisScale(0, 1), pixels_per_tick
        self.setStyle(tickFont=font(11), tickLength=0)

    def boundingRect(self) -> QRectF:
        """With room for the labels at the ends, which pyqtgraph would leave out."""
        return QRectF(super().boundingRect()).adjusted(0, -8, 8, 8)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[None, list[float]]]:
        ticks = self.axis_scale.ticks(size / self._pixels_per_tick)
        return [(None, (np.log10(ticks) if self.axis_scale.log else ticks).tolist())]

    def tickStrings(self, values: list[float], *_: object) -> list[str]:
        return [f"{10**value if self.axis_scale.log else value:z.6g}" for value in values]


class _Plot(pg.PlotWidget):  # type: ignore[misc]
    """Has no menu, since pyqtgraph's exporters are unreliable, and cannot be dragged out of view."""

    def __init__(self) -> None:
        axes = {"bottom": _Axis("bottom", 50), "left": _Axis("left", 22)}
        super().__init__(enableMenu=False, axisItems=axes)
        self.chart: Chart | None = None
        self._axes = tuple(axes.values())
        self._lines: list[Any] = []
        item = self.getPlotItem()
        item.setMouseEnabled(False, False)
        item.hideButtons()
        item.showGrid(x=False, y=True, alpha=0.18)
        item.setContentsMargins(0, 6, 8, 0)
        axes["left"].setWidth(AXIS_WIDTH)
        self.setMinimumSize(90, 60)
        self._apply_theme()
        theme_changed.connect(self._apply_theme)

    def sizeHint(self) -> QSize:
        return QSize(320, 180)

    def show_chart(self, chart: Chart) -> None:
        self.chart, item, (x, y) = chart, self.getPlotItem(), chart.scales
        for axis, scale in zip(self._axes, chart.scales, strict=True):
            axis.axis_scale = scale
        item.setLogMode(y=y.log)
        while len(self._lines) < len(chart.curves):
            self._lines.append(item.plot(antialias=True, connect="finite"))
        for line, curve in zip(self._lines, chart.curves, strict=False):
            points = (curve.x, curve.y) if np.isfinite(curve.y).any() else ([], [])  # or pyqtgraph warns
            line.setData(*points, pen={"color": curve.colour(current_theme()), "width": 2})
        for line in self._lines[len(chart.curves) :]:
            line.setData([], [])
        item.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=_PADDING)
        self.viewport().update()

    def _apply_theme(self) -> None:
        theme = current_theme()
        self.setBackground(theme.panel)
        for axis in self._axes:
            axis.setPen(theme.border)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        if self.chart is not None:
            x, y = self.chart.scales
            plot = QRectF(x.low, y.low, x.high - x.low, y.high - y.low)
            in_pixels = self.getPlotItem().getViewBox().mapViewToScene(plot).boundingRect()
            self.chart.draw_marks(painter, in_pixels, current_theme())


def figures_on_show(page: QWidget) -> list[tuple[Figure, Subject | None]]:
    """As `visible_figures`, with the live charts, and in the page's order."""
    views = [it for it in page.findChildren(QWidget) if isinstance(it, FigureView | TableView | LiveChart)]
    return [(view.figure, view.view) for view in views if view.figure and view.isVisible()]
