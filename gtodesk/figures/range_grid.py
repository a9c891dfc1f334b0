"""The 13x13 grid of a range's weights, before any solve: its cells, their painting, and the whole figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from gtodesk.figures.drawing import (
    RIGHT,
    GridGeometry,
    draw_card_text,
    draw_corner_mark,
    draw_text,
    split_rows,
)
from gtodesk.figures.theme import Theme, font, mix_colours, with_alpha
from gtodesk.model.labels import short_number
from gtosolver.arrays import Ints
from gtosolver.cards import (
    CELL_COMBOS,
    CELL_NAMES,
    COMBO_COUNT,
    COMBO_NAMES,
    FULL_RANGE,
    Range,
)
from gtosolver.reports import (
    Column,
    ColumnKind,
    ReportTable,
    text_column,
)

_HEADING_HEIGHT, _HEADING_GAP = 22, 6
_MIN_TWO_LINE_HEIGHT = 25  # of a cell that shows its weight under the hand
_font = lru_cache(maxsize=16)(font)


@dataclass(frozen=True)
class RangeCell:
    """One hand class. `weights` are those of the combos that the board leaves."""

    name: str
    combos: Ints
    weights: list[float]
    blocked: int

    @cached_property
    def weight(self) -> float:
        return fmean(self.weights) if self.weights else 0.0

    @cached_property
    def suits_differ(self) -> bool:
        return len(set(self.weights)) > 1

    @property
    def blocked_fraction(self) -> float:
        return self.blocked / (self.blocked + len(self.combos))

    @property
    def summary(self) -> str:
        lines = [f"{self.name}: {short_number(sum(self.weights))} of {len(self.combos)} combos"]
        if self.blocked:
            lines.append(f"{self.blocked} more blocked by the board")
        if self.suits_differ:
            pairs = zip(self.combos, self.weights, strict=True)
            lines += [f"{COMBO_NAMES[combo]}  {short_number(100 * weight)}%" for combo, weight in pairs]
        return "\n".join(lines)


def range_cells(hands: Range, board: Iterable[int]) -> list[RangeCell]:
    is_live = FULL_RANGE.without(board).weights > 0
    cells = []
    for name, combos in zip(CELL_NAMES, CELL_COMBOS, strict=True):
        live = combos[is_live[combos]]
        cells.append(RangeCell(name, live, hands.weights[live].tolist(), len(combos) - len(live)))
    return cells


def stroke_weight(hands: Range, combos: ArrayLike, weight: float) -> float:
    """What a stroke that starts on these combos paints: it erases if they already have the weight."""
    return 0.0 if np.allclose(hands.weights[np.asarray(combos)], weight) else weight


def combo_count_text(hands: Range, board: Iterable[int]) -> str:
    """The weighted combos that the board leaves, and the whole range's fraction of all hands."""
    return f"{short_number(hands.without(board).total)} combos · {hands.total / COMBO_COUNT:.1%}"


@dataclass(frozen=True, eq=False)
class RangeWeightsFigure:
    hands: Range
    board: tuple[int, ...]
    player: int
    name: str

    @property
    def title(self) -> str:
        return f"{self.name} range"

    @property
    def aspect(self) -> float:
        return 1.05

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        head, grid = split_rows(box, _HEADING_HEIGHT)[0], _geometry(box)
        draw_card_text(painter, head.x(), head.center().y(), self.board, theme, 16)
        draw_text(painter, head, combo_count_text(self.hands, self.board), theme.muted, 13, RIGHT)
        for index, cell in enumerate(self._cells):
            draw_range_cell(painter, grid.cell_rect(index), cell, self.player, theme)

    def table(self) -> ReportTable:
        weights = self.hands.without(self.board).weights
        held = np.flatnonzero(weights)[::-1]
        names = text_column("Hand", [COMBO_NAMES[combo] for combo in held], ColumnKind.CARDS)
        return ReportTable((names, Column("Weight", ColumnKind.SHARE, weights[held])))

    def describe(self, box: QRectF, point: QPointF) -> str:
        cell = _geometry(box).cell_at(point)
        return "" if cell is None else self._cells[cell].summary

    @cached_property
    def _cells(self) -> list[RangeCell]:
        return range_cells(self.hands, self.board)


def _geometry(box: QRectF) -> GridGeometry:
    return GridGeometry(split_rows(box, _HEADING_HEIGHT, _HEADING_GAP)[1])


def draw_range_cell(painter: QPainter, box: QRectF, cell: RangeCell, player: int, theme: Theme) -> None:
    is_pair = cell.name[0] == cell.name[1]
    painter.fillRect(box, mix_colours(theme.empty, theme.text, 0.06) if is_pair else theme.empty)
    fill = mix_colours(theme.panel, theme.player(player), 0.45)
    painter.fillRect(box.adjusted(0, box.height() * (1 - cell.weight), 0, 0), fill)
    if cell.blocked and (cell.weight or not len(cell.combos)):
        _draw_blocked(painter, box.adjusted(box.width() * (1 - cell.blocked_fraction), 0, 0, 0), theme)
    if cell.suits_differ:
        side = max(6.0, 0.2 * box.height())
        draw_corner_mark(painter, box.topLeft(), side, side, theme.warning)
    _draw_caption(painter, box, cell, theme)


def _draw_blocked(painter: QPainter, box: QRectF, theme: Theme) -> None:
    """Hatch the part of a cell that the board takes."""
    painter.fillRect(box, with_alpha(theme.panel, 0.6))
    painter.fillRect(box, QBrush(with_alpha(theme.faint, 0.45), Qt.BrushStyle.BDiagPattern))


def _draw_caption(painter: QPainter, box: QRectF, cell: RangeCell, theme: Theme) -> None:
    pixels = min(0.4 * box.width(), 0.58 * box.height(), 14)
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.setPen(theme.text if cell.weight else theme.faint)
    if 0 < cell.weight < 1 and box.height() >= _MIN_TWO_LINE_HEIGHT:
        painter.setFont(_font(0.8 * pixels))
        percent = min(99, max(1, round(100 * cell.weight)))
        painter.drawText(box.translated(0, 0.54 * pixels), centred, f"{percent}%")
        box = box.translated(0, -0.46 * pixels)
    painter.setFont(_font(pixels))
    painter.drawText(box, centred, cell.name)
