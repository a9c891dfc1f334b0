"""Forms for a spot's fields: board, pot, stack and rake; a toy game's hands.

Each text field mirrors a key of the draft, and a label beside it says what is wrong with it.
"""

import random
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
)

from gtodesk.model.draft import (
    FLOP_CARDS,
    Draft,
    board_keys,
    cards_of,
    picked_cards,
    toggle_card,
)
from gtodesk.model.tournament_draft import cash_changes, is_tournament, tournament_changes
from gtodesk.widgets.basics import (
    ErrorLabel,
    Label,
    Panel,
    button,
    captioned,
    container,
    hbox,
    named,
    plain_tooltip,
    vbox,
)
from gtodesk.widgets.card_grids import CardPicker
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.draft_fields import DraftField, advanced_button, first_error
from gtosolver.cards import CARD_COUNT, MAX_TOY_HANDS, PLAYER_KEYS, parse_cards
from gtosolver.errors import InputError

_MONEY_FIELDS = (
    ("pot", "Pot", "", "The pot when the solve starts."),
    ("stack", "Stack", "", "The effective stack: what the shorter stack has behind."),
    ("big_blind", "Big blind", "none", "The smallest bet, and the unit of sizes such as 2.5bb."),
    ("chip", "Smallest chip", "0.01", "Amounts are rounded to it."),
    ("rake.rate", "Rake", "0%", "The share taken from the final matched pot, on folds and splits too."),
    ("rake.cap", "Rake cap", "none", "The most that the rake can be, in the same chips as the pot."),
)
_CASH_KEYS = ("stack", "rake.rate", "rake.cap")
_QUESTION_HELP = (
    "Ranges from before the flop are too wide for a later street. Choose the flop to solve from there: "
    "Explore then follows your turn and river."
)

_TOY_COLUMNS = ("name", "strength", "weight")


class BoardField(DraftField):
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
    """The board, or a toy game's streets, and the kind of game with its pot, stack and rake."""

    tournament_chosen = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.picker = CardPicker()
        self.field = BoardField(draft)
        self.random = button("Random flop", self._deal_flop)
        self.clear = button("Clear", lambda: self._store((), "Clear board"))
        self.street = Segmented([("the turn", False), ("the flop", True)])
        self.question = container(hbox(Label("Are these ranges for"), self.street, Label("?"), None))
        self.question.setToolTip(plain_tooltip(_QUESTION_HELP))
        self.toy_streets = Segmented([("One street", 1), ("Two streets", 2), ("Three streets", 3)])
        self.toy_streets.changed.connect(lambda count: draft.set("toy.streets", count, "Change the streets"))
        self.money = {key: DraftField(draft, key, name, tip) for key, name, _, tip in _MONEY_FIELDS}
        for key, _, default, _ in _MONEY_FIELDS:
            self.money[key].setPlaceholderText(default)
        self.problem = ErrorLabel()
        self._cards = container(vbox(hbox(self.field, self.random, self.clear), self.question, spacing=4))
        self.kind = named(Segmented([("Cash game", False), ("Tournament", True)]), "Kind of game")
        self.title_field = DraftField(
            draft, "title", "Title", "Heads pictures, and names the tab until you rename it."
        )
        self._folded = [self.money["chip"], self.title_field]
        self.advanced = advanced_button(self._folded)
        self._captioned = {
            key: container(captioned(field.name, field))
            for key, field in self.money.items()
            if field not in self._folded
        }
        fields = hbox(*self._captioned.values(), spacing=4)
        beside = vbox(
            self._cards, self.toy_streets, None, hbox(self.kind, None, self.advanced), fields, spacing=2
        )
        self._parts = hbox(self.picker, beside, spacing=10, grow=[self.picker, beside])
        self.body.addLayout(self._parts)
        self.body.addWidget(self.problem)
        self.picker.card_clicked.connect(self._toggle)
        self.street.changed.connect(self._answer)
        self.kind.changed.connect(self._choose_kind)
        draft.changed.connect(self._refresh)
        self._refresh()

    def set_compact(self, is_compact: bool) -> None:
        """On a tab of its own, the cards go above the fields."""
        ways = QBoxLayout.Direction
        self._parts.setDirection(ways.TopToBottom if is_compact else ways.LeftToRight)
        self._parts.setStretch(1, int(not is_compact))

    @property
    def answered_for(self) -> list[DraftField]:
        """The money fields whose errors this panel shows."""
        return [field for field in self.money.values() if field.isVisibleTo(self) or field in self._folded]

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
        self.kind.set_value(is_tournament(self._draft))
        for key in _CASH_KEYS:  # A tournament from a file may have them, and they must be within reach.
            self._captioned[key].setVisible(not self.kind.value() or self._draft.has(key))
        self.problem.show_text(first_error([self.field, *self.money.values()], self._folded))

    def _choose_kind(self, wants_tournament: bool) -> None:
        changes = tournament_changes if wants_tournament else cash_changes
        self._draft.update(changes(self._draft), "Change the kind of game")
        if wants_tournament:
            self.tournament_chosen.emit()

    def _store(self, cards: tuple[int, ...], label: str) -> None:
        self._draft.update(board_keys(cards, self.street.value()), label)

    def _toggle(self, card: int) -> None:
        self._store(toggle_card(picked_cards(self._draft), card), "Pick card")

    def _answer(self) -> None:
        self._store(picked_cards(self._draft), "Choose the first street")

    def _deal_flop(self) -> None:
        flop = sorted(random.sample(range(CARD_COUNT), FLOP_CARDS), reverse=True)
        self._store(tuple(flop), "Deal a random flop")


class ToyPanel(Panel):
    """A toy game's hands for one player, in place of the range editor."""

    def __init__(self, draft: Draft, player: int) -> None:
        super().__init__(f"{PLAYER_KEYS[player].upper()}'s hands")
        self._draft, self.key = draft, f"toy.{PLAYER_KEYS[player]}"
        self._shown: list[dict[str, Any]] = []
        self.table = QTableWidget(0, len(_TOY_COLUMNS))
        self.table.setHorizontalHeaderLabels([name.capitalize() for name in _TOY_COLUMNS])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.add, self.remove = button("Add", self._add), button("Remove", self._remove)
        self.problem = ErrorLabel()
        self.header.addWidget(self.add)
        self.header.addWidget(self.remove)
        self.body.addWidget(Label("A toy game: the higher strength wins a showdown.", "caption", wrap=True))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.problem)
        self.table.itemChanged.connect(self._store_cell)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _hands(self) -> list[dict[str, Any]]:
        hands = self._draft.get(self.key)
        if isinstance(hands, int):
            return [
                {"name": str(level), "strength": level} for level in range(1, min(hands, MAX_TOY_HANDS) + 1)
            ]
        return [hand for hand in hands if isinstance(hand, dict)] if isinstance(hands, list) else []

    def _refresh(self) -> None:
        self.problem.show_text(self._draft.error(self.key))
        if (hands := self._hands()) == self._shown:
            return
        self._shown = hands
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(hands))
            for row, hand in enumerate(hands):
                for column, key in enumerate(_TOY_COLUMNS):
                    self.table.setItem(row, column, QTableWidgetItem(str(hand.get(key, 1))))

    def _store_cell(self, item: QTableWidgetItem) -> None:
        self._shown[item.row()][_TOY_COLUMNS[item.column()]] = item.text()
        self._draft.set(self.key, self._shown, "Edit hand")

    def _add(self) -> None:
        hand = {"name": f"hand {len(self._shown) + 1}", "strength": 0, "weight": 1}
        self._draft.set(self.key, [*self._shown, hand], "Add hand")

    def _remove(self) -> None:
        kept = [hand for row, hand in enumerate(self._shown) if row != self.table.currentRow()]
        self._draft.set(self.key, kept, "Remove hand")
