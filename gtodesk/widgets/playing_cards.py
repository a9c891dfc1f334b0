"""A few cards side by side."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.theme.cards import CARD_ASPECT, draw_card
from gtodesk.theme.style import current_theme
from gtosolver.poker.cards import cards_text

_GAP = 3


class CardRow(QWidget):
    """Shows empty slots after the cards, up to `slots` places in all."""

    def __init__(self, cards: Sequence[int] = (), height: int = 32, slots: int = 0) -> None:
        super().__init__()
        self._slots = slots
        self._card_width = round(height * CARD_ASPECT)
        self.setFixedHeight(height)
        self.set_cards(cards)

    def set_cards(self, cards: Sequence[int]) -> None:
        self._places: list[int | None] = [*cards, *[None] * (self._slots - len(cards))]
        self.setFixedWidth(max(0, len(self._places) * (self._card_width + _GAP) - _GAP))
        self.setAccessibleName(cards_text(cards, " "))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, card in enumerate(self._places):
                box = QRectF(index * (self._card_width + _GAP), 0, self._card_width, self.height())
                draw_card(painter, box, card, current_theme())
