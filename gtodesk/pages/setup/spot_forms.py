"""Forms for a spot's fields: board, pot, stack and rake; bet, raise and donk sizes; a toy game's hands.

Each text field mirrors a key of the draft, and a label beside it says what is wrong with it.
"""

import random
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from gtodesk.model.draft import (
    FLOP_CARDS,
    SIZE_KINDS,
    Draft,
    board_keys,
    cards_of,
    picked_cards,
    players_differ,
    shared_sizes,
    size_key,
    split_sizes,
    toggle_card,
)
from gtodesk.model.quick_start import sizes_changes
from gtodesk.model.tournament_draft import cash_changes, is_tournament, tournament_changes
from gtodesk.widgets.basics import (
    ElidedLabel,
    ErrorLabel,
    Label,
    Panel,
    button,
    captioned,
    container,
    hbox,
    lazy_menu_button,
    named,
    plain_tooltip,
    vbox,
)
from gtodesk.widgets.card_grids import CardPicker
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.draft_fields import DraftField
from gtosolver.cards import CARD_COUNT, IP, MAX_TOY_HANDS, OOP, PLAYER_KEYS, PLAYERS, parse_cards
from gtosolver.errors import InputError
from gtosolver.game import (
    STREET_KEYS,
    default_sizes,
    sizing_warnings,
)

_MONEY_FIELDS = (
    ("pot", "Pot", "", "The pot when the solve starts."),
    ("stack", "Stack", "", "The effective stack: what the shorter stack has behind."),
    ("big_blind", "Big blind", "none", "The smallest bet, and the unit of sizes such as 2.5bb."),
    ("chip", "Chip", "0.01", "The smallest chip. Amounts are rounded to it."),
    ("rake.rate", "Rake", "0%", "The share taken from the final matched pot, on folds and splits too."),
    ("rake.cap", "Cap", "none", "The most that the rake can be, in the same chips as the pot."),
)
_CASH_KEYS = ("stack", "rake.rate", "rake.cap")
_QUESTION_HELP = (
    "Ranges from before the flop are too wide for a later street. Choose the flop to solve from there: "
    "the explorer then follows your turn and river."
)

_RAISE_NOTE = "A percent raise calls first, then adds that share of the resulting pot."
_SIZE_TIPS = {
    "bet": "A list such as 33%, 75%, a.\n33% of the pot · 40c chips · 2.5bb big blinds\n"
    "e geometric, all-in by the river (2e: in two bets) · a all-in",
    "raise": f"{_RAISE_NOTE} Pot 60, bet 20, raise 50%: 20 + 50% of 100 is a raise to 70.\n"
    "2.5x the opponent's total · 40c by that much · to 40c · e geometric · a all-in",
    "donk": "OOP's lead after calling the last bet of the street before. Unticked, it uses OOP's bet sizes.",
}
_SIZE_RULES = (
    ("add_all_in", "Add all-in", "Also offer all-in where the stack is at most this share of the pot."),
    (
        "force_all_in",
        "Force all-in",
        "A size becomes all-in if, once called, it leaves at most this share of the pot.",
    ),
    ("max_raises", "Raise cap", "On each street, any raise beyond this many is all-in."),
    (
        "merge",
        "Merge sizes",
        "Drop a size when the next larger one makes the pot less than this much bigger.",
    ),
)
_IMPORTED_RULES = (
    *(f"rules.{key}" for key in ("all_in_above", "sizing", "bet_after_raise", "raise_after_raise")),
    *(f"{street}.max_raises" for street in STREET_KEYS),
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
        self._captioned = {key: container(captioned(field.name, field)) for key, field in self.money.items()}
        fields = hbox(*self._captioned.values(), spacing=4)
        beside = vbox(self._cards, self.toy_streets, None, self.kind, fields, spacing=2)
        self.body.addLayout(hbox(self.picker, beside, spacing=10, grow=[self.picker, beside]))
        self.body.addWidget(self.problem)
        self.picker.card_clicked.connect(self._toggle)
        self.street.changed.connect(self._answer)
        self.kind.changed.connect(self._choose_kind)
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
        self.kind.set_value(is_tournament(self._draft))
        for key in _CASH_KEYS:  # A tournament from a file may have them, and they must be within reach.
            self._captioned[key].setVisible(not self.kind.value() or self._draft.has(key))
        self.problem.show_text(_first_error([self.field, *self.money.values()]))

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


class PlayerSizeField(DraftField):
    """One player's list. Until it is edited, it shows the list that both players share."""

    def __init__(self, draft: Draft, street: str, kind: str, player: int) -> None:
        self._source = partial(size_key, draft, street, kind, player)
        name = f"{PLAYER_KEYS[player].upper()} {street} {kind}"
        super().__init__(
            draft, f"{street}.{PLAYER_KEYS[player]}_{kind}", name, _SIZE_TIPS[kind], keep_blank=True
        )

    @property
    def sources(self) -> tuple[str, ...]:
        return (self._source(),)

    def stored_text(self) -> str:
        return self.draft.text(self._source())


class SizesForm(QWidget):
    """Bet, raise and donk sizes by street, shared or for each player, and the rules that trim them."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.fields: dict[str, DraftField] = {}
        self._shared: list[QWidget] = []
        self._apart: list[QWidget] = []
        self.donk = QCheckBox("Donk")
        self.donk.setToolTip(plain_tooltip(_SIZE_TIPS["donk"]))
        self.options = lazy_menu_button("Sizes", self._fill_options)
        self.imported = Label(role="caption", wrap=True)
        self.problem = ErrorLabel()
        table = self._size_table()
        rules = hbox(
            *(captioned(name, self._rule(key, name, tip)) for key, name, tip in _SIZE_RULES), spacing=4
        )
        self.setLayout(
            vbox(table, ElidedLabel(_RAISE_NOTE, "caption"), rules, self.imported, self.problem, spacing=4)
        )
        self.donk.clicked.connect(self._switch_donks)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _size_table(self) -> QGridLayout:
        table, draft = QGridLayout(), self._draft
        table.setHorizontalSpacing(4)
        table.setVerticalSpacing(3)
        self._add_row(table, self.options, [_heading(street) for street in STREET_KEYS])
        for kind in SIZE_KINDS:
            fields = [self._shared_field(street, kind) for street in STREET_KEYS]
            self._shared += self._add_row(table, Label(kind.capitalize(), "muted"), [*fields])
        for player in PLAYERS:
            for kind in SIZE_KINDS:
                fields = [self._keep(PlayerSizeField(draft, street, kind, player)) for street in STREET_KEYS]
                title = Label(f"{PLAYER_KEYS[player].upper()} {kind}", "muted")
                self._apart += self._add_row(table, title, [*fields])
        self._add_row(
            table, self.donk, [QWidget(), *(self._shared_field(s, "donk") for s in STREET_KEYS[1:])]
        )
        for column in range(1, len(STREET_KEYS) + 1):
            table.setColumnStretch(column, 1)
        return table

    @staticmethod
    def _add_row(table: QGridLayout, title: QWidget, cells: list[QWidget]) -> list[QWidget]:
        row = table.rowCount()
        for column, widget in enumerate((title, *cells)):
            table.addWidget(widget, row, column)
        return [title, *cells]

    def _keep(self, field: DraftField, placeholder: str = "none") -> DraftField:
        field.setPlaceholderText(placeholder)
        self.fields[field.key] = field
        return field

    def _shared_field(self, street: str, kind: str) -> DraftField:
        name = f"{street.capitalize()} {kind}"
        return self._keep(
            DraftField(self._draft, f"{street}.{kind}", name, _SIZE_TIPS[kind], keep_blank=True)
        )

    def _rule(self, key: str, name: str, tip: str) -> DraftField:
        return self._keep(DraftField(self._draft, f"rules.{key}", name, f"{tip} Empty is off."), "off")

    def _refresh(self) -> None:
        draft, apart = self._draft, players_differ(self._draft)
        for widget in self._shared:
            widget.setVisible(not apart)
        for widget in self._apart:
            widget.setVisible(apart)
        self._show_donks()
        self._dim_past_streets()
        imported = [f"{key} = {draft.text(key)}" for key in self._imported_keys()]
        self.imported.setText(f"Also in force: {'; '.join(imported)}.")
        self.imported.setVisible(bool(imported))
        shown = [field for field in self.fields.values() if field.isVisibleTo(self)]
        spot = draft.fitting_spot
        self.problem.show_text(_first_error(shown), " ".join(sizing_warnings(spot)) if spot else None)

    def _show_donks(self) -> None:
        is_set = {street: self._draft.get(f"{street}.donk") is not None for street in STREET_KEYS[1:]}
        self.donk.setChecked(any(is_set.values()))
        for street, has_list in is_set.items():
            self.fields[f"{street}.donk"].setPlaceholderText("none" if has_list else "as OOP bets")

    def _dim_past_streets(self) -> None:
        spot = self._draft.fitting_spot
        first = spot.first_street if spot else len(cards_of(self._draft, "board")) - FLOP_CARDS
        for key, field in self.fields.items():
            street, kind = key.split(".")
            if street in STREET_KEYS:
                applies = STREET_KEYS.index(street) >= first + (kind == "donk")
                field.setEnabled(applies or field.problem is not None or field.hasFocus())

    def _imported_keys(self) -> list[str]:
        return [key for key in _IMPORTED_RULES if self._draft.get(key) is not None]

    def _switch_donks(self, on: bool) -> None:
        self._draft.update({f"{street}.donk": "" if on else None for street in STREET_KEYS[1:]}, "Donk sizes")

    def _fill_options(self, menu: QMenu) -> None:
        draft = self._draft
        if players_differ(draft):
            choices = {
                "Use OOP's sizes for both players": shared_sizes(draft, OOP),
                "Use IP's sizes for both players": shared_sizes(draft, IP),
            }
        else:
            choices = {"Give each player their own sizes": split_sizes(draft)}
        choices["Restore the default sizes"] = sizes_changes(draft, default_sizes())
        if imported := self._imported_keys():
            choices["Turn off the imported rules"] = dict.fromkeys(imported)
        for label, changes in choices.items():
            menu.addAction(label, partial(draft.update, changes, label))


def _first_error(fields: list[DraftField]) -> str | None:
    """The first error of several fields, with the name of its field."""
    return next((f"{field.name}: {field.problem}" for field in fields if field.problem), None)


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


def _heading(street: str) -> QWidget:
    heading = Label(street.capitalize(), "heading")
    heading.setIndent(7)
    return heading
