"""A range's weights on the 13x13 grid, before any solve."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPolygonF

from gtodesk.drawing.grid_geometry import GridGeometry
from gtodesk.drawing.text import RIGHT, draw_text, rows_of
from gtodesk.state.range_cells import Cell, cells_of, count_text
from gtodesk.theme.cards import draw_card_text
from gtodesk.theme.colours import Theme, mix, with_alpha
from gtodesk.theme.fonts import font
from gtosolver.poker.cards import COMBO_NAMES
from gtosolver.poker.ranges import Range
from gtosolver.solution.reports.table import Column, Kind, Table, text_column

_HEAD, _GAP = 22, 6
_TWO_LINES = 21  # The lowest cell that has room for a weight under the hand.

_font = lru_cache(maxsize=16)(font)


@dataclass(frozen=True, eq=False)
class RangeMap:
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
        head, grid = rows_of(box, _HEAD)[0], _grid(box)
        draw_card_text(painter, head.x(), head.center().y(), self.board, theme, 16)
        draw_text(painter, head, count_text(self.hands, self.board), theme.muted, 13, RIGHT)
        for index, cell in enumerate(self._cells):
            draw_range_cell(painter, grid.cell_rect(index), cell, self.player, theme)

    def table(self) -> Table:
        weights = self.hands.without(self.board).weights
        held = np.flatnonzero(weights)[::-1]
        names = text_column("Hand", [COMBO_NAMES[combo] for combo in held], Kind.CARDS)
        return Table((names, Column("Weight", Kind.SHARE, weights[held])))

    def describe(self, box: QRectF, point: QPointF) -> str:
        cell = _grid(box).cell_at(point)
        return "" if cell is None else self._cells[cell].summary

    @cached_property
    def _cells(self) -> list[Cell]:
        return cells_of(self.hands, self.board)


def _grid(box: QRectF) -> GridGeometry:
    return GridGeometry(rows_of(box, _HEAD, _GAP)[1])


def draw_range_cell(painter: QPainter, box: QRectF, shown: Cell, player: int, theme: Theme) -> None:
    is_pair = shown.name[0] == shown.name[1]
    painter.fillRect(box, mix(theme.empty, theme.text, 0.06) if is_pair else theme.empty)
    fill = mix(theme.panel, theme.player(player), 0.66 if theme.is_dark else 0.62)
    painter.fillRect(box.adjusted(0, box.height() * (1 - shown.weight), 0, 0), fill)
    if shown.blocked and (shown.weight or not len(shown.combos)):
        _draw_blocked(painter, box.adjusted(box.width() * (1 - shown.blocked_share), 0, 0, 0), theme)
    if shown.suits_differ:
        _draw_corner(painter, box, theme)
    _draw_caption(painter, box, shown, theme)


def _draw_blocked(painter: QPainter, box: QRectF, theme: Theme) -> None:
    """Hatch the share of a cell that the board takes."""
    painter.fillRect(box, with_alpha(theme.panel, 0.6))
    painter.fillRect(box, QBrush(with_alpha(theme.faint, 0.45), Qt.BrushStyle.BDiagPattern))


def _draw_corner(painter: QPainter, box: QRectF, theme: Theme) -> None:
    corner, side = box.topLeft(), max(6.0, 0.2 * box.height())
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.warning)
    painter.drawPolygon(QPolygonF([corner, corner + QPointF(side, 0), corner + QPointF(0, side)]))
    painter.restore()


def _draw_caption(painter: QPainter, box: QRectF, cell: Cell, theme: Theme) -> None:
    pixels = min(0.4 * box.width(), 0.58 * box.height(), 14)
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.setPen(theme.text if cell.weight else theme.faint)
    if 0 < cell.weight < 1 and box.height() >= _TWO_LINES:
        painter.setFont(_font(0.8 * pixels))
        percent = min(99, max(1, round(100 * cell.weight)))
        painter.drawText(box.translated(0, 0.54 * pixels), centred, f"{percent}%")
        box = box.translated(0, -0.46 * pixels)
    painter.setFont(_font(pixels))
    painter.drawText(box, centred, cell.name)
