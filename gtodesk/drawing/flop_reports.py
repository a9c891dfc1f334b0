"""The figures of a report over many flops."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_x_axis
from gtodesk.drawing.bars import Bars, describe_row
from gtodesk.drawing.cells import draw_cells
from gtodesk.drawing.grid_geometry import GridGeometry
from gtodesk.drawing.heat import Heat, Measure
from gtodesk.drawing.labels import Labels, number, percent
from gtodesk.drawing.legend import draw_scale
from gtodesk.drawing.shapes import action_colours, draw_key, fill_rounded
from gtodesk.drawing.text import CENTRE, RIGHT, draw_text, rows_of
from gtodesk.theme.cards import draw_suit
from gtodesk.theme.colours import Theme, mix
from gtosolver.batch.figures import FREQUENCIES
from gtosolver.batch.hands import AveragedHands
from gtosolver.batch.standings import BEST, TOO_CLOSE, Standings
from gtosolver.poker.cards import RANKS, parse_cards
from gtosolver.solution.reports.table import Kind, Table

_KEY_HEIGHT = 18
_NAME_LINE = 12
_NAME_WIDTH = 17  # of a flop, written downwards
_SIZES_WIDTH, _VERDICT_WIDTH = 130, 190


@dataclass(frozen=True, eq=False)
class BoardChart:
    """A bar for each flop or group, in the order of the rows. `column` names what the bars show."""

    title: str
    rows: Table
    labels: Labels
    column: str = "Strategy"
    aspect: float = 2.4

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, key = self._plot(box), rows_of(box, _KEY_HEIGHT)[0].adjusted(AXIS_WIDTH, 0, 0, 0)
        boxes = [self.bar_rect(box, row) for row in range(1, len(self.rows))]
        bars = Bars(painter, plot, key, boxes, self.labels, theme)
        shown = next(column for column in self.rows.columns if column.name == self.column)
        if shown.kind is Kind.MIX:
            bars.draw_mixes(self.rows)
        else:
            bars.draw_values(shown.values, shown.kind, f"{shown.name} over all")
        names, pitch = self.rows.columns[0].values[1:], plot.width() / max(1, len(boxes))
        every = math.ceil(2 * _NAME_WIDTH / pitch) if self._are_flops and pitch < _NAME_WIDTH else 1
        for bar, name in list(zip(boxes, names, strict=True))[::every]:
            width = every * pitch
            below = QRectF(bar.center().x() - width / 2, plot.bottom() + 3, width, _NAME_LINE)
            self._paint_name(painter, below, name, theme)

    def table(self) -> Table:
        return self.rows

    def describe(self, box: QRectF, point: QPointF) -> str:
        row = self.row_at(box, point)
        return "" if row is None else describe_row(self.rows, row, self.labels)

    def row_at(self, box: QRectF, point: QPointF) -> int | None:
        plot = self._plot(box)
        row = 1 + math.floor((point.x() - plot.x()) / plot.width() * (len(self.rows) - 1))
        return row if point.y() >= plot.top() and 1 <= row < len(self.rows) else None

    def bar_rect(self, box: QRectF, row: int) -> QRectF:
        plot = self._plot(box)
        pitch = plot.width() / (len(self.rows) - 1)
        gap = 0 if pitch < 4 else max(1, pitch / 8, pitch - 90)
        left, right = (round(plot.x() + x) for x in ((row - 1) * pitch + gap / 2, row * pitch - gap / 2))
        return QRectF(left, plot.y(), right - left, plot.height())

    @property
    def _are_flops(self) -> bool:
        return self.rows.columns[0].kind is Kind.CARDS

    def _plot(self, box: QRectF) -> QRectF:
        return box.adjusted(AXIS_WIDTH, _KEY_HEIGHT + 10, 0, -4 - _NAME_LINE * (3 if self._are_flops else 1))

    def _paint_name(self, painter: QPainter, box: QRectF, name: str, theme: Theme) -> None:
        if not self._are_flops:
            draw_text(painter, box, name, theme.text, 11, CENTRE)
            return
        for line, card in enumerate(parse_cards(name)):
            place, ink = box.translated(0, line * _NAME_LINE), theme.suit(card & 3)
            rank = QRectF(place.center().x() - 10, place.y(), 10, place.height())
            draw_text(painter, rank, RANKS[card >> 2], ink, 10, RIGHT, bold=True)
            draw_suit(painter, QRectF(rank.right(), rank.y(), 7, rank.height()), card & 3, ink)


@dataclass(frozen=True, eq=False)
class AveragedGrid:
    title: str
    hands: AveragedHands
    labels: Labels
    measure: Measure = Measure.STRATEGY
    aspect: float = 1.0

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        cells, legend = self._parts(box)
        report, heat = self.hands.report, self._heat
        acts = self.hands.player == report.node.player
        colours = (
            action_colours(report.node.actions, theme) if acts else [mix(theme.empty, theme.muted, 0.45)]
        )
        draw_cells(painter, cells, [(self.hands.grid, heat)], colours, self.labels, theme)
        if heat is not None:
            ends = (self.labels.value(heat.kind, heat.low), self.labels.value(heat.kind, heat.high))
            draw_scale(painter, legend, partial(heat.colour_at, theme=theme), ends, theme)
        elif acts:
            shares = zip(report.node.actions, report.total[FREQUENCIES:], colours, strict=True)
            entries = [(f"{self.labels.action(it)}: {percent(share)}", ink) for it, share, ink in shares]
            draw_key(painter, legend, entries[::-1], theme)
        else:
            draw_text(painter, legend, "The range. The other player is to act.", theme.muted, 11)

    def table(self) -> Table:
        return self._table

    def describe(self, box: QRectF, point: QPointF) -> str:
        cell, grid = GridGeometry(self._parts(box)[0]).cell_at(point), self.hands.grid
        if cell is None or not grid.fill[cell]:
            return ""
        return describe_row(self._table, int(np.count_nonzero(grid.fill[:cell])), self.labels)

    @cached_property
    def _table(self) -> Table:
        return self.hands.grid_table()

    @cached_property
    def _heat(self) -> Heat | None:
        if self.measure is Measure.STRATEGY:
            return None
        return Heat.of(self.hands.grid.groups, self.measure, self.labels.money.pot, 0)

    def _parts(self, box: QRectF) -> tuple[QRectF, QRectF]:
        return rows_of(box, -_KEY_HEIGHT, gap=6)


@dataclass(frozen=True, eq=False)
class LossChart:
    """What each candidate gives up over all flops: a dot, within a bar for its bounds."""

    title: str
    standings: Standings

    @property
    def aspect(self) -> float:
        return 20 / (len(self.standings.names) + 2)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        rows, unit = self.table(), self.standings.unit
        plot = box.adjusted(_SIZES_WIDTH, _KEY_HEIGHT + 2, -_VERDICT_WIDTH, -_KEY_HEIGHT)
        key = f"Given up against the best, in {unit}. The bar spans the best-response bounds."
        draw_text(painter, rows_of(box, _KEY_HEIGHT)[0], key, theme.muted, 11)
        scale = Scale(0, max(1.05 * float(rows.column("At most").max(initial=0)), 0.01))
        draw_x_axis(painter, plot, scale, theme)
        painter.fillRect(QRectF(plot.x(), plot.bottom(), plot.width(), 1), theme.border)
        losses, pitch = rows.column(f"Gives up, {unit}"), plot.height() / max(1, len(rows))
        places = scale.share(np.array([losses, rows.column("At least"), rows.column("At most")]))
        for row, (dot, least, most) in enumerate((plot.x() + plot.width() * places).T.tolist()):
            line = QRectF(box.x(), plot.y() + row * pitch, box.width(), pitch)
            verdict, y = rows.column("Verdict")[row], line.center().y()
            ink = {BEST: theme.good, TOO_CLOSE: theme.warning}.get(verdict, theme.danger)
            name = QRectF(line.x(), line.y(), _SIZES_WIDTH - 12, pitch)
            draw_text(painter, name, rows.column("Sizes")[row], theme.text, bold=True)
            fill_rounded(painter, QRectF(least, y - 4, most - least, 8), mix(theme.panel, ink, 0.4))
            fill_rounded(painter, QRectF(dot - 5, y - 5, 10, 10), ink, 5)
            words = line.adjusted(line.width() - _VERDICT_WIDTH, 0, 0, 0)
            figure = QRectF(words.x(), words.y(), 60, pitch)
            draw_text(painter, figure, number(losses[row]), theme.text, 12, RIGHT)
            draw_text(painter, words.adjusted(72, 0, 0, 0), verdict, ink)

    def table(self) -> Table:
        return self.standings.table()

    def describe(self, box: QRectF, point: QPointF) -> str:
        return ""
