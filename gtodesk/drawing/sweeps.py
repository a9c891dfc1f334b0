"""A sweep's EV, with its bounds, and its frequencies, against the input that was varied."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_axes, place_in
from gtodesk.drawing.bounds import bounds_text, fine_text
from gtodesk.drawing.labels import percent
from gtodesk.drawing.lines import Curve, draw_curves
from gtodesk.drawing.shapes import action_colours, draw_key
from gtodesk.drawing.text import draw_text, rows_of
from gtodesk.state.units import Money
from gtodesk.theme.colours import Theme
from gtosolver.exploit.sweep_results import SweepResult
from gtosolver.exploit.sweeps import Varied, best_points
from gtosolver.solution.reports.table import Table

_UNITS = {Varied.STACK: "chips", Varied.BET_SIZE: "% of pot"}
_REACH = 24  # pixels to either side of a point that still count as a click on it


@dataclass(frozen=True, eq=False)
class SweepChart:
    """The player's EV or, with `of_frequencies`, the play at the watched line."""

    result: SweepResult
    player: int
    money: Money
    of_frequencies: bool = False
    aspect: float = 1.6

    @property
    def title(self) -> str:
        names, actor, line = self.result.spot.names, self.result.node.player, self.result.line
        if self.of_frequencies:
            return f"{names[actor or 0]} frequencies {f'after {line}' if line else 'at the start'} (%)"
        return f"{names[self.player]} EV ({self.money.name})"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, curves, (x_scale, y_scale) = _plot(box), self._curves(), self._scales()
        heading, key = rows_of(rows_of(box, 34)[0], 16, gap=2)
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        if self.of_frequencies:
            draw_key(painter, key, [(curve.name, curve.colour(theme)) for curve in curves], theme)
        else:
            draw_text(
                painter, key, "Whiskers are the bounds. Filled points may be the best.", theme.muted, 11
            )
        caption = f"{self.result.subject} ({_UNITS.get(self.result.axis.varied, '%')})"
        draw_axes(painter, box, plot, (x_scale, y_scale), caption, theme)
        draw_curves(painter, plot, curves, x_scale, y_scale, theme)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.of_frequencies:
            self._draw_bounds(painter, box, theme)
        for curve in curves:
            self._draw_points(painter, box, curve, theme)
        painter.restore()

    def table(self) -> Table:
        return self.result.table(self.player)

    def describe(self, box: QRectF, point: QPointF) -> str:
        if (place := self.point_at(box, point)) is None:
            return ""
        result, found = self.result, self.result.points[place]
        estimate = found.appraisal.values[self.player]
        bounds = "exact" if found.appraisal.exact else bounds_text(self.money, estimate)
        return "\n".join(
            [
                f"{result.subject}: {result.value_text(found.value)}",
                f"{result.spot.names[self.player]} EV {fine_text(self.money, estimate)} ({bounds})",
                *(
                    f"{act.label}: {percent(share)}"
                    for act, share in zip(found.actions, found.frequencies, strict=True)
                ),
                "Click to open it in the explorer.",
            ]
        )

    def point_at(self, box: QRectF, point: QPointF) -> int | None:
        distances = [abs(self.place_of(box, each.value).x() - point.x()) for each in self.result.points]
        return int(np.argmin(distances)) if distances and min(distances) <= _REACH else None

    def place_of(self, box: QRectF, value: float, height: float | None = None) -> QPointF:
        """Without a height, halfway up."""
        scales = self._scales()
        middle = (scales[1].low + scales[1].high) / 2
        return place_in(_plot(box), scales, value, middle if height is None else height)

    def _curves(self) -> list[Curve]:
        values = np.array([point.value for point in self.result.points])
        if not self.of_frequencies:
            evs = self.money.value(self.result.estimates(self.player)[0])
            return [Curve("EV", values, evs, lambda theme: theme.player(self.player))]
        return [
            Curve(each.name, values, 100 * each.frequencies, partial(self._colour, index))
            for index, each in enumerate(self.result.series)
        ]

    def _colour(self, index: int, theme: Theme) -> QColor:
        return action_colours(tuple(each.action for each in self.result.series), theme)[index]

    def _scales(self) -> tuple[Scale, Scale]:
        across = _padded(Scale.around(np.array(self.result.values)), 0.03)
        if self.of_frequencies:
            return across, Scale(0, 100)
        heights = self.money.value(self.result.estimates(self.player).ravel())
        # Rounding noise must not fill the chart.
        return across, _padded(Scale.around(heights), 0.08, self.money.value(self.money.pot) / 5000)

    def _draw_bounds(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        painter.setPen(QPen(theme.muted, 1.2))
        _, lows, highs = self.money.value(self.result.estimates(self.player))
        for point, low, high in zip(self.result.points, lows, highs, strict=True):
            ends, cap = [self.place_of(box, point.value, end) for end in (low, high)], QPointF(6, 0)
            painter.drawLines([QLineF(*ends), *(QLineF(end - cap, end + cap) for end in ends)])

    def _draw_points(self, painter: QPainter, box: QRectF, curve: Curve, theme: Theme) -> None:
        best, colour = (
            {each.value for each in best_points(self.result.points, self.player)},
            curve.colour(theme),
        )
        painter.setPen(QPen(colour, 1.8))
        for value, height in zip(curve.x, curve.y, strict=True):
            if np.isfinite(height):
                painter.setBrush(colour if self.of_frequencies or value in best else theme.panel)
                radius = 2.5 if self.of_frequencies else 4
                painter.drawEllipse(self.place_of(box, value, height), radius, radius)


def _padded(scale: Scale, share: float, least: float = 0) -> Scale:
    margin = max(share * (scale.high - scale.low), least)
    return Scale(scale.low - margin, scale.high + margin)


def _plot(box: QRectF) -> QRectF:
    return box.adjusted(AXIS_WIDTH + 6, 46, -12, -32)
