"""Charts of curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_axes
from gtodesk.drawing.shapes import draw_key
from gtodesk.drawing.text import draw_text, rows_of, text_width
from gtodesk.theme.colours import Theme
from gtosolver.arrays import Floats
from gtosolver.solution.reports.table import Column, Kind, Table, text_column

_LEAST_KEY = 44


@dataclass(frozen=True, eq=False)
class Curve:
    """Values are in the units of the chart's axes."""

    name: str
    x: Floats
    y: Floats
    colour: Callable[[Theme], QColor]


@dataclass(frozen=True, eq=False)
class LineChart:
    title: str
    x_label: str
    curves: tuple[Curve, ...]
    log: bool = False
    aspect: float = 1.7

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading, plot = rows_of(box, 16)[0], self._plot(box)
        x_scale, y_scale = self._scales()
        draw_heading(painter, heading, self.title, self.curves, theme)
        draw_axes(painter, box, plot, (x_scale, y_scale), self.x_label, theme)
        draw_curves(painter, plot, self.curves, x_scale, y_scale, theme)

    def table(self) -> Table:
        return Table(
            (
                text_column("Curve", [curve.name for curve in self.curves for _ in curve.x]),
                Column(self.x_label, Kind.NUMBER, np.concatenate([[], *(curve.x for curve in self.curves)])),
                Column(self.title, Kind.NUMBER, np.concatenate([[], *(curve.y for curve in self.curves)])),
            )
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        plot, (scale, _) = self._plot(box), self._scales()
        if not plot.contains(point):
            return ""
        x = scale.low + (point.x() - plot.left()) / plot.width() * (scale.high - scale.low)
        values = [f"{each.name}: {np.interp(x, each.x, each.y):.4g}" for each in self.curves if len(each.x)]
        return "\n".join([f"{self.x_label}: {x:.0f}", *values])

    def _plot(self, box: QRectF) -> QRectF:
        return box.adjusted(AXIS_WIDTH, 26, -10, -30)

    def _scales(self) -> tuple[Scale, Scale]:
        table = self.table()
        return Scale.around(table.columns[1].values), Scale.around(table.columns[2].values, self.log)


def draw_heading(painter: QPainter, box: QRectF, title: str, curves: Sequence[Curve], theme: Theme) -> None:
    draw_text(painter, box, title, theme.text, 12, bold=True)
    key = box.adjusted(text_width(title, 12, True) + 14, 0, 0, 0)
    if len(curves) > 1 and key.width() > _LEAST_KEY * len(curves):
        draw_key(painter, key, [(curve.name, curve.colour(theme)) for curve in curves], theme)


def draw_curves(
    painter: QPainter, plot: QRectF, curves: Sequence[Curve], x_scale: Scale, y_scale: Scale, theme: Theme
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for curve in curves:
        xs = plot.left() + x_scale.share(curve.x) * plot.width()
        ys = plot.bottom() - y_scale.share(curve.y) * plot.height()
        points = np.column_stack([xs, ys])[np.isfinite(ys)]
        # Qt strokes a wide line slowly, so points within a pixel of the one before are left out.
        moves = np.diff(points.round(), axis=0, prepend=-1).any(axis=1)
        painter.setPen(QPen(curve.colour(theme), 1.8))
        painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in points[moves].tolist()]))
    painter.restore()
