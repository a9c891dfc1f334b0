"""The board, and the money on the table."""

import random
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from gtodesk.pages.setup.fields import Field, Problem, captioned
from gtodesk.state.draft import Draft
from gtodesk.state.draft_cards import FLOP_CARDS, board_keys, cards_of, picked_cards, toggled
from gtodesk.widgets.basics import Label, Panel, button, column, plain_tip, row
from gtodesk.widgets.card_picker import CardPicker
from gtodesk.widgets.segmented import Segmented
from gtosolver.errors import InputError
from gtosolver.poker.cards import CARD_COUNT, parse_cards

_MONEY = (
    ("pot", "Pot", "", "The pot when the solve starts."),
    ("stack", "Stack", "", "The effective stack: what the shorter stack has behind."),
    ("big_blind", "Big blind", "none", "The smallest bet, and the unit of sizes such as 2.5bb."),
    ("chip", "Chip", "0.01", "The smallest chip. Amounts are rounded to it."),
    ("rake.rate", "Rake", "0%", "The share taken from the final matched pot, on folds and splits too."),
    ("rake.cap", "Cap", "none", "The most that the rake can be, in the same chips as the pot."),
)
_QUESTION_HELP = (
    "Ranges from before the flop are too wide for a later street. Choose the flop to solve from there: "
    "the explorer then follows your turn and river."
)


class BoardField(Field):
    """The board and the cards to follow, as one text."""

    def __init__(self, draft: Draft) -> None:
        self.from_flop = False
        self._typed: tuple[str, dict[str, object]] = ("", {})
        super().__init__(draft, "board", "Board", "Three to five cards, like Qs Jh 2h.")
        self.setPlaceholderText("Board, like Qs Jh 2h")

    @property
    def sources(self) -> tuple[str, ...]:
        return ("board", "runout")

    def stored_text(self) -> str:
        text, keys = self._typed
        if keys and all(self.draft.get(key) == value for key, value in keys.items()):
            return text
        return " ".join(filter(None, (self.draft.text("board"), self.draft.text("runout"))))

    def changes(self, text: str) -> dict[str, object]:
        keys: dict[str, object] = {"board": text, "runout": None}
        if self.from_flop:
            with suppress(InputError):  # The draft keeps such text, and says what is wrong with it.
                keys.update(board_keys(parse_cards(text), from_flop=True))
        self._typed = (text, keys)
        return keys


class BoardPanel(Panel):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.picker = CardPicker()
        self.field = BoardField(draft)
        self.random = button("Random flop", self._deal_flop)
        self.clear = button("Clear", lambda: self._store((), "Clear board"))
        self.street = Segmented([("the turn", False), ("the flop", True)])
        self.question = QWidget()
        self.question.setLayout(row(Label("Are these ranges for"), self.street, Label("?"), None))
        self.question.setToolTip(plain_tip(_QUESTION_HELP))
        self.toy_streets = Segmented([("One street", 1), ("Two streets", 2), ("Three streets", 3)])
        self.toy_streets.changed.connect(lambda count: draft.set("toy.streets", count, "Change the streets"))
        self.money = {key: Field(draft, key, name, tip) for key, name, _, tip in _MONEY}
        for key, _, default, _ in _MONEY:
            self.money[key].setPlaceholderText(default)
        self.problem = Problem()
        self._cards = QWidget()
        self._cards.setLayout(column(row(self.field, self.random, self.clear), self.question, spacing=4))
        fields = row(*map(captioned, self.money.values()), spacing=4)
        sides = row(self.picker, column(self._cards, self.toy_streets, None, fields, spacing=2), spacing=10)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self.body.addLayout(sides)
        self.body.addWidget(self.problem)
        self.picker.card_clicked.connect(self._toggle)
        self.street.changed.connect(self._answer)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        cards, is_toy = picked_cards(self._draft), self._draft.get("toy") is not None
        self.picker.set_cards(cards)
        self.picker.setVisible(not is_toy)
        self._cards.setVisible(not is_toy)
        self.toy_streets.setVisible(is_toy)
        streets = self._draft.text("toy.streets")
        self.toy_streets.set_value(int(streets) if streets in ("2", "3") else 1)
        self.question.setVisible(len(cards) > FLOP_CARDS)
        self.street.button(False).setText("the turn" if len(cards) == FLOP_CARDS + 1 else "the river")
        if len(cards) > FLOP_CARDS:
            self.street.set_value(bool(cards_of(self._draft, "runout")))
        self.field.from_flop = self.street.value()
        self.problem.say_for([self.field, *self.money.values()])

    def _store(self, cards: tuple[int, ...], label: str) -> None:
        self._draft.update(board_keys(cards, self.street.value()), label)

    def _toggle(self, card: int) -> None:
        self._store(toggled(picked_cards(self._draft), card), "Pick card")

    def _answer(self) -> None:
        self._store(picked_cards(self._draft), "Choose the first street")

    def _deal_flop(self) -> None:
        flop = sorted(random.sample(range(CARD_COUNT), FLOP_CARDS), reverse=True)
        self._store(tuple(flop), "Deal a random flop")
