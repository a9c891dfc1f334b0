"""The frame of a chart: round tick values, grid lines, and the mapping from values to pixels."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.text import CENTRE, RIGHT, draw_text, rows_of
from gtodesk.theme.colours import Theme
from gtosolver.arrays import Floats

AXIS_WIDTH = 38


@dataclass(frozen=True, slots=True)
class Scale:
    """`low` and `high` are powers of ten on a log scale."""

    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: Floats, log: bool = False) -> "Scale":
        finite = values[np.isfinite(values) & ((values > 0) | (not log))]
        if not len(finite):
            return cls(0, 1, log)
        low, high = float(finite.min()), float(finite.max())
        if log:
            floor = math.floor(math.log10(low))
            return cls(floor, max(floor + 1, math.ceil(math.log10(high))), True)
        margin = 0.0 if high - low > 1e-9 else max(abs(high) / 10, 0.5)
        return cls(low - margin, high + margin)

    def share(self, values: Floats) -> Floats:
        """Where values lie, from 0 at the low end to 1."""
        placed = np.log10(np.maximum(values, 10.0**self.low)) if self.log else values
        return (placed - self.low) / (self.high - self.low)

    def ticks(self, most: float) -> Floats:
        rough = (self.high - self.low) / max(2, most)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
        step = math.ceil(step) if self.log else step
        places = step * np.arange(
            math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1.0
        )
        return np.asarray(10.0**places if self.log else places, float)


def place_in(plot: QRectF, scales: tuple[Scale, Scale], x: float, y: float) -> QPointF:
    across, up = float(scales[0].share(np.array(x))), float(scales[1].share(np.array(y)))
    return QPointF(plot.left() + across * plot.width(), plot.bottom() - up * plot.height())


def draw_axes(
    painter: QPainter, box: QRectF, plot: QRectF, scales: tuple[Scale, Scale], caption: str, theme: Theme
) -> None:
    """Both axes of `plot`, and the caption of the x axis at the foot of `box`."""
    draw_y_axis(painter, plot, scales[1], theme)
    draw_x_axis(painter, plot, scales[0], theme)
    draw_text(painter, rows_of(box, -14)[1].adjusted(AXIS_WIDTH, 0, 0, 0), caption, theme.faint, 10, CENTRE)


def draw_y_axis(painter: QPainter, plot: QRectF, scale: Scale, theme: Theme) -> None:
    """Grid lines across the plot, and their values in the `AXIS_WIDTH` to its left."""
    ticks = scale.ticks(plot.height() / 30)
    for tick, share in zip(ticks, scale.share(ticks), strict=True):
        y = round(plot.bottom() - share * plot.height())
        painter.setPen(theme.border)
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        label = QRectF(plot.left() - AXIS_WIDTH - 4, y - 8, AXIS_WIDTH, 16)
        draw_text(painter, label, f"{tick:z.6g}", theme.muted, 10, RIGHT)


def draw_x_axis(painter: QPainter, plot: QRectF, scale: Scale, theme: Theme) -> None:
    ticks = scale.ticks(plot.width() / 60)
    for tick, share in zip(ticks, scale.share(ticks), strict=True):
        label = QRectF(plot.left() + share * plot.width() - 30, plot.bottom() + 2, 60, 14)
        draw_text(painter, label, f"{tick:z.6g}", theme.muted, 10, CENTRE)
