"""The abstract hands of a toy game, in place of a range editor."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from gtodesk.pages.setup.fields import Problem
from gtodesk.state.draft import Draft
from gtodesk.widgets.basics import Label, Panel, button
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.toy import MOST_HANDS

_COLUMNS = ("name", "strength", "weight")


class ToyPanel(Panel):
    def __init__(self, draft: Draft, player: int) -> None:
        super().__init__(f"{PLAYER_KEYS[player].upper()}'s hands")
        self._draft, self.key = draft, f"toy.{PLAYER_KEYS[player]}"
        self._shown: list[dict[str, Any]] = []
        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setHorizontalHeaderLabels([name.capitalize() for name in _COLUMNS])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.add, self.remove = button("Add", self._add), button("Remove", self._remove)
        self.problem = Problem()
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
            return [{"name": str(level), "strength": level} for level in range(1, min(hands, MOST_HANDS) + 1)]
        return [hand for hand in hands if isinstance(hand, dict)] if isinstance(hands, list) else []

    def _refresh(self) -> None:
        self.problem.say(self._draft.error(self.key))
        if (hands := self._hands()) == self._shown:
            return
        self._shown = hands
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(hands))
            for line, hand in enumerate(hands):
                for place, key in enumerate(_COLUMNS):
                    self.table.setItem(line, place, QTableWidgetItem(str(hand.get(key, 1))))

    def _store_cell(self, item: QTableWidgetItem) -> None:
        self._shown[item.row()][_COLUMNS[item.column()]] = item.text()
        self._draft.set(self.key, self._shown, "Edit hand")

    def _add(self) -> None:
        hand = {"name": f"hand {len(self._shown) + 1}", "strength": 0, "weight": 1}
        self._draft.set(self.key, [*self._shown, hand], "Add hand")

    def _remove(self) -> None:
        kept = [hand for line, hand in enumerate(self._shown) if line != self.table.currentRow()]
        self._draft.set(self.key, kept, "Remove hand")
