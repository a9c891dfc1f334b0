"""The list of a draft's node locks, and the dialog that edits one as text.

Locks are read against the draft's tree and checked as they are typed. Every edit can be undone.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from gtodesk.model.draft import Draft
from gtodesk.model.labels import Labels
from gtodesk.widgets.basics import Label, Notice, NoticeAction, Panel, button, hbox, plain_tooltip, vbox
from gtodesk.widgets.dialogs import lay_out_dialog
from gtodesk.widgets.keys import activate_on_return, is_delete, key_name
from gtodesk.widgets.style import current_theme, theme_changed
from gtosolver.analysis import (
    EditableLocks,
    LockEntry,
    lock_groups,
    lock_name,
    read_typed_lock,
    refitted_lock,
    typed_lock,
)
from gtosolver.game import BettingTree, Lock, actor, lock_to_table

_ABOUT = "With node locks, both players adapt everywhere else. On the Exploit page, the opponent does not."
_LOCK_HELP = (
    "Write x, c, f or an amount like b94, r260 or a910. In the line, name each dealt card, or write * for "
    "any. The play sums to 100%, like “f 25%, c 75%”."
)
_INDICES = Qt.ItemDataRole.UserRole
_MISFIT = "Misfit"
_MAX_WIDTH_FRACTIONS = (0.3, 0.15, 0.25)  # of the line, the player and the hands
_COLUMN_GAP = 6


def lock_tables(draft: Draft) -> list[Any]:
    """A file may hold anything under the key."""
    tables = draft.get("lock", [])
    return tables if isinstance(tables, list) else [tables]


class DraftLocks:
    """A draft's node locks, read against its tree. Each change is one undo step of the draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._editable = EditableLocks(None)
        self._other_inputs: dict[str, Any] | None = None

    @property
    def editable(self) -> EditableLocks:
        inputs = self.draft.table() | {"lock": None}
        if inputs != self._other_inputs:
            spot = self.draft.fitting_spot
            self._editable, self._other_inputs = EditableLocks(BettingTree(spot) if spot else None), inputs
        self._editable.read(self.tables())
        return self._editable

    def tables(self) -> list[Any]:
        return lock_tables(self.draft)

    def store(self, tables: list[Any], label: str) -> None:
        self.draft.set("lock", tables, label)

    def remove(self, indices: Collection[int]) -> None:
        kept = [table for index, table in enumerate(self.tables()) if index not in indices]
        self.store(kept, "Remove locks" if len(indices) > 1 else "Remove lock")

    def replace(self, locks: Mapping[int, Lock], label: str) -> None:
        tables = self.tables()
        for index, lock in locks.items():
            tables[index] = lock_to_table(replace(lock, name=lock_name(tables[index])))
        self.store(tables, label)

    def refits(self) -> dict[int, Lock]:
        """What each invalid lock would become at the nearest sizes, by its index in the list."""
        locks, refits = self.editable, {}
        for index, entry in enumerate(locks.entries):
            invalid = entry.lock if entry.problem else None
            if locks.tree and invalid and (lock := refitted_lock(locks.tree, invalid)):
                refits[index] = lock
        return refits


class LockList(QWidget):
    """`buttons` has room for the owner's. `picked` carries the index of a lock that was clicked."""

    picked = Signal(int)

    def __init__(self, draft_locks: DraftLocks) -> None:
        super().__init__()
        self._draft_locks = draft_locks
        self.rows, self.notice = QTreeWidget(), Notice()
        self.edit_button = button("Edit…", self._edit, tip="Change the chosen lock as text (Return)")
        self.remove_button = button(
            "Remove", self._remove, tip=f"Remove the chosen locks ({key_name('Del')})"
        )
        self.clear_button = button("Remove all", self._remove_all, "quiet")
        self.buttons = hbox(self.edit_button, self.remove_button, self.clear_button, None)
        self.rows.setHeaderLabels(["Decision", "Who", "Hands", "Play"])
        self.rows.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.rows.setAccessibleName("Node locks")
        self.rows.setUniformRowHeights(True)
        self.rows.setIndentation(14)
        self.rows.setMinimumHeight(50)
        self.rows.itemSelectionChanged.connect(self._enable)
        self.rows.itemClicked.connect(lambda item: self.picked.emit(item.data(0, _INDICES)[0]))
        self.rows.itemExpanded.connect(self._fit_columns)
        self.rows.itemActivated.connect(self._edit)
        activate_on_return(self.rows)
        self.setLayout(vbox(self.notice, self.rows, self.buttons, grow=[self.rows]))
        draft_locks.draft.changed.connect(self.refresh)
        theme_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and is_delete(event):
            event.accept()  # Or Explore would take a Mac's delete key as a step back.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_delete(event):
            self._remove()
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        locks = self._draft_locks.editable
        items = [_group_item(locks, group) for group in lock_groups([entry.table for entry in locks.entries])]
        self.rows.clear()
        self.rows.addTopLevelItems(sorted(items, key=lambda item: item.text(1) != _MISFIT))
        self._show_problems({index: entry.problem for index, entry in enumerate(locks.entries)})
        self._fit_columns()
        self._enable()

    def _fit_columns(self) -> None:
        """The play gets the room that it needs, and then the decision."""
        rows, header = self.rows, self.rows.header()
        needed = [
            max(rows.sizeHintForColumn(at), header.sectionSizeHint(at)) + _COLUMN_GAP for at in range(4)
        ]
        most = [round(fraction * self.width()) for fraction in _MAX_WIDTH_FRACTIONS]
        most[0] = max(most[0], rows.viewport().width() - sum(needed[1:]))
        for column, width in enumerate((*map(min, needed, most), needed[-1])):
            rows.setColumnWidth(column, width)

    def _show_problems(self, problems: dict[int, str]) -> None:
        indices = [index for index, problem in problems.items() if problem]
        if not indices:
            self.notice.clear()
            return
        others = len({problems[index] for index in indices}) - 1
        more = f" (And {others} more.)" if others else ""
        fix: NoticeAction = ("Mend…", lambda: LockEditor(self, self._draft_locks, indices[0]).open())
        if refits := self._draft_locks.refits():
            move = partial(self._draft_locks.replace, refits, "Move locks to new sizes")
            fix = ("Use the nearest sizes", move)
        self.notice.show_message(problems[indices[0]] + more, "error", [fix])

    def _chosen(self) -> list[int]:
        return sorted({index for item in self.rows.selectedItems() for index in item.data(0, _INDICES)})

    def _enable(self) -> None:
        self.edit_button.setEnabled(len(self._chosen()) == 1)
        self.remove_button.setEnabled(bool(self._chosen()))
        self.clear_button.setEnabled(self.rows.topLevelItemCount() > 0)

    def _edit(self) -> None:
        if len(indices := self._chosen()) == 1:
            LockEditor(self, self._draft_locks, indices[0]).open()

    def _remove(self) -> None:
        self._draft_locks.remove(self._chosen())

    def _remove_all(self) -> None:
        self._draft_locks.store([], "Remove all locks")


def _lock_item(locks: EditableLocks, index: int) -> QTreeWidgetItem:
    entry = locks.entries[index]
    line, hands, play = typed_lock(entry)
    where, player = line or "First decision", _MISFIT if entry.problem else ""
    if locks.tree and (found := entry.resolved) and found.node.player is not None:
        labels, card = Labels.for_spot(locks.tree.spot), found.cards[-1] if found.cards else None
        is_named = labels.has_cards and card is not None
        where = labels.node(found.node, locks.tree.spot.deck.card_name(card or 0) if is_named else "")
        player = labels.player(found.node.player)
        taken = zip(found.node.actions, found.play, strict=True)
        play = ", ".join(
            f"{labels.short_action(action)} {100 * often:.4g}%".replace("% ", "%: ")
            for action, often in taken
            if often
        )
    item = QTreeWidgetItem([where, player, hands or "Whole range", play])
    item.setData(0, _INDICES, [index])
    for column in range(item.columnCount()):
        tip = item.text(column)[:600] + f"\n{line[:600]}" * (not column and line != where)
        item.setToolTip(column, plain_tooltip(entry.problem or tip.strip()))
        if entry.problem:
            item.setForeground(column, current_theme().danger)
    return item


def _group_item(locks: EditableLocks, group: list[int]) -> QTreeWidgetItem:
    """One row for an edit, which unfolds into its locks."""
    items, entries = [_lock_item(locks, index) for index in group], [locks.entries[index] for index in group]
    if len(items) == 1:
        return items[0]
    folder = next((item for item in items if item.text(1) == _MISFIT), items[0]).clone()
    if others := len({typed_lock(entry)[0] for entry in entries}) - 1:
        folder.setText(0, f"{folder.text(0)}, and {others} more")
    for column, text in (
        (2, _hands_text(locks, entries)),
        (3, lock_name(entries[0].table) or "Hand by hand"),
    ):
        folder.setText(column, text)
        folder.setToolTip(column, plain_tooltip(text[:600]))
    folder.setData(0, _INDICES, group)
    folder.addChildren(items)
    return folder


def _hands_text(locks: EditableLocks, entries: list[LockEntry]) -> str:
    found = [entry.resolved for entry in entries if entry.resolved]
    if not locks.tree or len(found) < len(entries):
        return "Several"
    deck, player = locks.tree.spot.deck, actor(found[0].node)
    live = deck.alive(player, tuple(card for card in found[0].cards if card is not None))
    locked = np.any([each.hands for each in found if each.node.player == player], axis=0)[live]
    return "Whole range" if locked.all() else f"{locked.sum()} {'combos' if deck.has_cards else 'hands'}"


class LocksDialog(QDialog):
    """The list by itself, for inputs that have no solve to explore."""

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent)
        self.list, panel = LockList(DraftLocks(draft)), Panel()
        panel.body.addWidget(self.list)
        self.list.buttons.addWidget(button("Close", self.accept))
        note = Label(_ABOUT, "muted", wrap=True)
        lay_out_dialog(self, Label("Node locks", "title"), note, panel).setStretchFactor(panel, 1)
        self.resize(720, 440)
        self.finished.connect(self.deleteLater)


class LockEditor(QDialog):
    """One lock's line, hands and play as text. It can be saved only once it is valid."""

    def __init__(self, parent: QWidget, draft_locks: DraftLocks, index: int) -> None:
        super().__init__(parent)
        self._draft_locks, self._index, locks = draft_locks, index, draft_locks.editable
        self._tree = locks.tree
        line, hands, play = typed_lock(locks.entries[index])
        self.line = QLineEdit(line, placeholderText="The first decision")
        self.hands = QLineEdit(hands, placeholderText="The whole range")
        self.play = QLineEdit(play)
        self.problem = Label(role="error", wrap=True)
        self.save_button = button("Save", self.accept)
        self.save_button.setDefault(True)
        self._lay_out()
        self.finished.connect(self.deleteLater)
        self._check()

    def accept(self) -> None:
        entry = self._typed()
        if entry.lock and not entry.problem:
            self._draft_locks.replace({self._index: entry.lock}, "Edit lock")
            super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, field in (("Line", self.line), ("Hands", self.hands), ("Play", self.play)):
            form.addRow(name, field)
            field.textEdited.connect(self._check)
        self.problem.setMinimumHeight(48)
        buttons = hbox(None, button("Cancel", self.reject), self.save_button, spacing=8)
        heading, note = Label("Edit the node lock", "title"), Label(_LOCK_HELP, "muted", wrap=True)
        lay_out_dialog(self, heading, note, form, self.problem, buttons)
        self.setMinimumWidth(540)

    def _typed(self) -> LockEntry:
        return read_typed_lock(self._tree, self.line.text(), self.hands.text(), self.play.text())

    def _check(self) -> None:
        problem = self._typed().problem
        self.problem.setText(problem)
        self.save_button.setEnabled(not problem)
