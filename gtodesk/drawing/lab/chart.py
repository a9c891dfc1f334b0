"""Curves or stacked areas, with places marked on them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_axes, place_in
from gtodesk.drawing.lines import LineChart, draw_curves
from gtodesk.drawing.shapes import draw_key, fill_polygon
from gtodesk.drawing.text import draw_text, rows_of, text_width
from gtodesk.theme.colours import Theme, with_alpha
from gtosolver.arrays import Bools, Floats

Colour = Callable[[Theme], QColor]
_NARROWEST_KEY = 50
_HUES, _SHADES = 8, (100, 62, 140)


def series(index: int) -> Colour:
    """The theme's colours, and then the same again in other shades."""
    return lambda theme: theme.series(index).lighter(_SHADES[index // _HUES % len(_SHADES)])


class Dot(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class MarkedChart(LineChart):
    """`rules` are dashed upright lines, and `cursor` a solid one. Stacked curves all have the same x."""

    y_scale: Scale | None = None
    stacked: bool = False
    rules: tuple[float, ...] = ()
    cursor: float | None = None
    dots: tuple[Dot, ...] = ()

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, (x_scale, y_scale) = self._plot(box), self._scales()
        self._draw_heading(painter, box, theme)
        draw_axes(painter, box, plot, (x_scale, y_scale), self.x_label, theme)
        if self.stacked:
            self._draw_areas(painter, plot, theme)
        else:
            draw_curves(painter, plot, self.curves, x_scale, y_scale, theme)
        self._draw_marks(painter, plot, theme)

    def describe(self, box: QRectF, point: QPointF) -> str:
        x = self.x_at(box, point)
        if x is None:
            return ""
        values = [f"{each.name}: {np.interp(x, each.x, each.y):.4g}" for each in self.curves[:20]]
        return "\n".join([f"{self.x_label}: {x:zg}", *values])

    def x_at(self, box: QRectF, point: QPointF) -> float | None:
        """Rounded to what a pixel can tell. None outside the plot."""
        plot, scale = self._plot(box), self._scales()[0]
        if not plot.contains(point):
            return None
        width = scale.high - scale.low
        x = scale.low + (point.x() - plot.left()) / plot.width() * width
        return round(x, 2 - math.floor(math.log10(width * 1.01)))

    def _plot(self, box: QRectF) -> QRectF:
        return box.adjusted(AXIS_WIDTH, 26 + 16 * self._has_key_below(box), -14, -30)

    def _scales(self) -> tuple[Scale, Scale]:
        return self._kept_scales

    @cached_property
    def _kept_scales(self) -> tuple[Scale, Scale]:
        x_scale, y_scale = super()._scales()
        return x_scale, self.y_scale or y_scale

    def _has_key_below(self, box: QRectF) -> bool:
        key = sum(text_width(curve.name, 11) + 26 for curve in self.curves)
        return len(self.curves) > 1 and text_width(self.title, 12, True) + 14 + key > box.width()

    def _draw_heading(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading = rows_of(box, 16)[0]
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        beside = heading.adjusted(text_width(self.title, 12, True) + 14, 0, 0, 0)
        key = heading.translated(0, 17) if self._has_key_below(box) else beside
        if len(self.curves) > 1:
            named = self.curves[: max(1, int(box.width() // _NARROWEST_KEY))]
            draw_key(painter, key, [(curve.name, curve.colour(theme)) for curve in named], theme)

    def _draw_areas(self, painter: QPainter, plot: QRectF, theme: Theme) -> None:
        """From the top one down, each to the floor, which leaves no seams."""
        x_scale, y_scale = self._scales()
        xs = plot.left() + x_scale.share(self.curves[0].x) * plot.width()
        tops = plot.bottom() - y_scale.share(np.cumsum([each.y for each in self.curves], 0)) * plot.height()
        for curve, ys in reversed(list(zip(self.curves, tops, strict=True))):
            if curve.y.any():
                bends = _bends(xs, ys)
                edge = map(QPointF, xs[bends].tolist(), ys[bends].tolist())
                fill_polygon(painter, [plot.bottomLeft(), *edge, plot.bottomRight()], curve.colour(theme))

    def _draw_marks(self, painter: QPainter, plot: QRectF, theme: Theme) -> None:
        def place(x: float, y: float = 0) -> QPointF:
            return place_in(plot, self._scales(), x, y)

        painter.save()
        ink = with_alpha(theme.on_accent, 0.8) if self.stacked else theme.faint
        lines = [(x, QPen(ink, 1, Qt.PenStyle.DashLine)) for x in self.rules]
        for x, pen in lines + ([] if self.cursor is None else [(self.cursor, QPen(theme.text, 2))]):
            painter.setPen(pen)
            painter.drawLine(QLineF(round(place(x).x()), plot.top(), round(place(x).x()), plot.bottom()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for dot in self.dots:
            painter.setPen(QPen(theme.text, 1.5))
            painter.setBrush(theme.panel)
            painter.drawEllipse(place(*dot), 3.5, 3.5)
        painter.restore()


def _bends(xs: Floats, ys: Floats) -> Bools:
    """The points that shape an edge: all but those inside a level stretch or inside one pixel."""
    is_level = np.abs(np.diff(ys)) < 1e-6
    stays = is_level | (np.diff(xs.round()) == 0) & (np.diff(ys.round()) == 0)
    return np.concatenate([[True], ~(stays[:-1] & stays[1:]), [True]])
