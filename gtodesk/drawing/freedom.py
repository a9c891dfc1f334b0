"""For each action, the span of frequencies that equilibria allow."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.axes import Scale, draw_x_axis
from gtodesk.drawing.labels import Labels, percent
from gtodesk.drawing.shapes import action_colours, fill_rounded
from gtodesk.drawing.text import draw_text, rows_of
from gtodesk.theme.colours import Theme
from gtosolver.solution.reports.table import Column, Kind, Table, text_column
from gtosolver.spot.tree import Action

_ROW, _NAME_WIDTH, _FIGURE_WIDTH, _THINNEST = 44, 120, 150, 4
_SAME = 5e-4


@dataclass(frozen=True, eq=False)
class FreedomChart:
    title: str
    actions: tuple[Action, ...]
    bounds: tuple[tuple[float, float], ...]
    labels: Labels
    aspect: float = 2.6

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading, rest = rows_of(box, 18, 8)
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        height = min(_ROW, (rest.height() - 16) / len(self.actions))
        plot = QRectF(rest.x() + _NAME_WIDTH, rest.y(), rest.width() - _NAME_WIDTH - _FIGURE_WIDTH, 0)
        colours = action_colours(self.actions, theme)
        for action, (low, high), colour in zip(self.actions, self.bounds, colours, strict=True):
            line = QRectF(rest.x(), plot.bottom(), rest.width(), height)
            track = QRectF(plot.x(), line.y() + 0.25 * height, plot.width(), 0.5 * height)
            span = QRectF(track.x() + low * (track.width() - _THINNEST), track.y(), 0, track.height())
            span.setWidth(_THINNEST + (high - low) * (track.width() - _THINNEST))
            draw_text(
                painter,
                line.adjusted(0, 0, _NAME_WIDTH - line.width() - 6, 0),
                self.labels.action(action),
                theme.text,
            )
            fill_rounded(painter, track, theme.empty, 3)
            fill_rounded(painter, span, colour, 2)
            draw_text(
                painter,
                line.adjusted(line.width() - _FIGURE_WIDTH + 16, 0, 0, 0),
                span_text(low, high),
                theme.text,
            )
            plot.setHeight(plot.height() + height)
        draw_x_axis(painter, plot, Scale(0, 100), theme)

    def table(self) -> Table:
        low, high = np.array(self.bounds).T
        names = text_column("Action", [action.label for action in self.actions])
        return Table((names, Column("Lowest", Kind.SHARE, low), Column("Highest", Kind.SHARE, high)))

    def describe(self, box: QRectF, point: QPointF) -> str:
        return "A thin mark is a frequency that every equilibrium shares. A wide bar is a mix that may vary."


def span_text(low: float, high: float) -> str:
    return f"exactly {percent(low)}" if high - low < _SAME else f"{percent(low)} to {percent(high)}"
