"""The Locks tab: a rule for a seat, locked hands at one decision, and the list of the game's locks."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from gtodesk.model.preflop_texts import FACING_TEXTS, action_verb, lock_text, never_texts
from gtodesk.pages.preflop.selection import PreflopSelection
from gtodesk.widgets.basics import ErrorLabel, Label, add_shortcut, button, hbox, named, plain_tooltip, vbox
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.style import current_theme
from gtosolver.cards import CELL_COMBOS, Range
from gtosolver.errors import InputError
from gtosolver.game import ActionKind


class LocksPanel(QWidget):
    def __init__(self, selection: PreflopSelection) -> None:
        super().__init__()
        self._selection, self._draft = selection, selection.part.draft
        self.seat = DropDown("Locked seat", letters=3)
        self.never = DropDown("Never", letters=13)
        self.facing = DropDown("Facing", [(text, word) for word, text in FACING_TEXTS.items()], None)
        self.facing.set_value("open")
        self.facing.activated.connect(self._name_actions)
        self._name_actions()
        self.never.set_value("raise")
        self.spared = named(
            QLineEdit(placeholderText="Like TT+, AQ+"), "Except with", "These hands stay free."
        )
        self.hands = named(QLineEdit(placeholderText="All hands, or click the grid"), "Locked hands")
        self.play, self.here = DropDown("Locked play", letters=13), Label(role="caption")
        self.rule_button, self.lock_button = button("Lock", self._add_rule), button("Lock", self._add_here)
        self.problem, self.list = ErrorLabel(), named(QListWidget(), "Locks")
        self.remove_button, self.clear_button = (
            button("Remove", self._remove),
            button("Remove all", self._clear),
        )
        self._listed: object = None
        self.list.setWordWrap(True)
        self.list.setMinimumHeight(40)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hint = Label("Solve to see how everyone adjusts.", "caption")
        self.setLayout(
            vbox(
                Label("Wherever a seat acts", "caption"),
                hbox(self.seat, self.never, self.facing, None),
                hbox(Label("except with", "muted"), self.spared, self.rule_button),
                self.here,
                hbox(self.hands, self.play, self.lock_button, grow=[self.hands]),
                self.problem,
                self.list,
                hbox(hint, None, self.remove_button, self.clear_button),
                grow=[self.list],
            )
        )
        self.setContentsMargins(0, 8, 0, 0)
        add_shortcut(self.list, "Remove the lock", "Del", self._remove)
        self.spared.returnPressed.connect(self._add_rule)
        self.hands.returnPressed.connect(self.lock_button.click)
        selection.changed.connect(self._follow_node)
        self._draft.changed.connect(self._follow_draft)
        self._follow_draft()
        self._follow_node()

    @property
    def picked(self) -> Range | None:
        """The hands that are about to be locked. None while there are none, or they cannot be read."""
        try:
            return Range.parse(self.hands.text()) if self.hands.text().strip() else None
        except InputError:
            return None

    def toggle(self, cell: int) -> None:
        hands, combos = self.picked or Range.parse(""), np.array(CELL_COMBOS[cell])
        self.hands.setText(hands.with_weight(combos, float(not hands.weights[combos].any())).text())

    def _name_actions(self) -> None:
        self.never.offer([(f"never {text}", word) for word, text in never_texts(self.facing.value()).items()])

    def _add_rule(self) -> None:
        lock = {"seat": self.seat.value(), "facing": self.facing.value(), "never": self.never.value()}
        self._add(lock | {"except": self.spared.text().strip()})

    def _add_here(self) -> None:
        if (view := self._selection.view) is not None and self.play.value():
            key, word = self.play.value()
            play = {"play": {word: 1}} if key == "play" else {"never": word}
            lock = {"hands": self.hands.text().strip(), **play}
            if self._add(lock, line=view.line):
                self.hands.clear()

    def _add(self, lock: dict[str, Any], **place: str) -> bool:
        lock = place | {key: value for key, value in lock.items() if value}
        problem = self._draft.lock_problem(lock) if self._draft.fitting_game else "Mend the game first."
        self.problem.show_text(problem)
        if not problem and lock not in self._draft.locks:
            self._draft.set("lock", [*self._draft.locks, lock], "Add a lock")
        return not problem

    def _remove(self) -> None:
        kept = [lock for row, lock in enumerate(self._draft.locks) if row != self.list.currentRow()]
        self._draft.set("lock", kept, "Remove a lock")

    def _clear(self) -> None:
        self._draft.set("lock", None, "Remove the locks")

    def _follow_node(self) -> None:
        view, plays = self._selection.view, []
        if view is not None and len(view.actions) > 1:
            plays = [(f"always {action_verb(action)}", ("play", action.word)) for action in view.actions]
            verbs = never_texts(view.position.state.facing)
            kinds = dict.fromkeys(it.kind.value for it in view.actions if it.kind is not ActionKind.CHECK)
            plays += [(f"never {verbs[kind]}", ("never", kind)) for kind in kinds]
        self.play.offer(plays)
        for part in (self.hands, self.play, self.lock_button):
            part.setEnabled(bool(plays))
        name = view.game.seats[view.actor] if view and view.actor is not None else ""
        self.here.setText(f"Or {name}'s hands at this decision only" if plays else "Nobody has a choice here")

    def _follow_draft(self) -> None:
        draft = self._draft
        self.seat.offer([(seat, seat) for seat in reversed(draft.seats)])
        self.problem.show_text(None)
        if (listed := (draft.locks, draft.fitting_game)) == self._listed:
            return
        self._listed = listed
        self.list.clear()
        for lock in draft.locks:
            problem = draft.lock_problem(lock) if draft.error("lock") else None
            item = QListWidgetItem(problem or lock_text(draft.fitting_game, lock), self.list)
            item.setToolTip(plain_tooltip(item.text()))
            if problem:
                item.setForeground(current_theme().warning)
        self.list.setCurrentRow(self.list.count() - 1)
        for control in (self.remove_button, self.clear_button):
            control.setEnabled(bool(draft.locks))
