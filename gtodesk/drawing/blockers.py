"""The 52 cards, coloured by how holding each shifts the opponent's folds."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.grid_geometry import GridGeometry
from gtodesk.drawing.heat import Heat
from gtodesk.drawing.labels import Labels, percent
from gtodesk.drawing.legend import draw_scale
from gtodesk.drawing.shapes import fill_rounded
from gtodesk.drawing.text import CENTRE, draw_text, rows_of
from gtodesk.theme.cards import CARD_ASPECT, draw_card
from gtodesk.theme.colours import Theme, text_on
from gtosolver.poker.cards import CARD_COUNT, card_name
from gtosolver.solution.reports.blockers import Blockers
from gtosolver.solution.reports.table import Kind, Table

_CARDS = [4 * rank + suit for suit in range(3, -1, -1) for rank in range(12, -1, -1)]


@dataclass(frozen=True, eq=False)
class BlockerMap:
    report: Blockers
    labels: Labels
    aspect: float = 2.0

    @property
    def title(self) -> str:
        return f"How a card in your hand shifts {self.labels.player(self.report.folder)}'s folds"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heat, geometry = (
            Heat.of_changes(self.report.shift, Kind.SHARE_CHANGE, self.labels.money.pot),
            self._geometry(box),
        )
        folds = f"{percent(self.report.baseline)} with no card removed"
        draw_text(painter, rows_of(box, 16)[0], f"{self.title}, from {folds}", theme.text, bold=True)
        for cell in range(CARD_COUNT):
            self._paint_card(painter, geometry.cell_rect(cell), _CARDS[cell], heat, theme)
        ends = (f"Folds less, {percent(heat.low, True)}", f"Folds more, {percent(heat.high, True)}")
        below = QRectF(box.x(), geometry.box.bottom() + 6, box.width(), 18)
        draw_scale(painter, below, partial(heat.colour_at, theme=theme), ends, theme)

    def table(self) -> Table:
        return self.report.table()

    def describe(self, box: QRectF, point: QPointF) -> str:
        cell = self._geometry(box).cell_at(point)
        if cell is None or np.isnan(self.report.blocked[card := _CARDS[cell]]):
            return ""
        return (
            f"Holding {card_name(card)} removes {self.report.blocked[card]:.1f} combos, "
            f"and {percent(self.report.folds[card])} of the rest fold."
        )

    def _geometry(self, box: QRectF) -> GridGeometry:
        room = box.adjusted(0, 24, 0, -24)
        return GridGeometry(rows_of(room, min(room.height(), 0.55 * room.width()))[0], 4, 13, gap=3)

    def _paint_card(self, painter: QPainter, box: QRectF, card: int, heat: Heat, theme: Theme) -> None:
        colour, on_board = heat.colour(heat.values[card], theme), bool(np.isnan(self.report.blocked[card]))
        fill_rounded(painter, box, colour)
        upper, lower = rows_of(box.adjusted(0, 4, 0, -2), 0.58 * box.height())
        height = min(upper.height(), 0.52 * box.width() / CARD_ASPECT, 44)
        face = QRectF(0, 0, height * CARD_ASPECT, height)
        face.moveCenter(upper.center())
        draw_card(painter, face, card, theme, dim=on_board)
        if not on_board:
            text = self.labels.brief(Kind.SHARE_CHANGE, heat.values[card])
            draw_text(painter, lower, text, text_on(colour), min(14, box.width() / 3.4), CENTRE, bold=True)
