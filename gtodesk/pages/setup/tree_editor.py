"""The tree that the sizes make, with the means to add or remove an action at any node."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.pages.locks.book import lock_tables
from gtodesk.pages.locks.listing import LocksDialog
from gtodesk.pages.setup.amount_entry import AmountEntry
from gtodesk.pages.setup.fields import Problem, command, lazy_menu_button
from gtodesk.pages.setup.tree_view import TreeView, rule_name
from gtodesk.state.draft import Draft
from gtodesk.state.draft_tree import betting_spot, edits_of, store_edits
from gtodesk.widgets.basics import Label, button, column, literal, row
from gtosolver.errors import InputError
from gtosolver.spot.edits import Edits
from gtosolver.spot.review import wager_word
from gtosolver.spot.sizes import STREET_KEYS

_SWITCHABLE = ("force_all_in", "all_in_above", "max_raises", "add_all_in", "merge")


class TreeEditor(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.view = TreeView()
        self.why = Label(role="caption", wrap=True)
        self.turn_off = button("", self._turn_off_rule, "quiet")
        self.amount = AmountEntry(draft, "Amount to add")
        self.add = button("Add", self._add, tip="Add this bet or raise beside the chosen action, there only.")
        self.remove = button("Remove", self._remove_or_restore)
        self.edits = lazy_menu_button("Edits", self._fill_edits, "List the edits, to take any of them back.")
        self.locks = button("", lambda: LocksDialog(self, draft).open(), tip="List the locks, to edit them.")
        self.problem = Problem()
        explanation = row(self.why, self.turn_off)
        explanation.setStretch(0, 1)
        tools = row(self.amount, self.add, self.remove, self.edits, self.locks, spacing=4)
        self.setLayout(column(self.view, explanation, tools, self.problem, spacing=4))
        command(self.view, "Remove or restore the chosen action", QKeySequence("Del"), self.remove.click)
        self.view.currentItemChanged.connect(self._show_choice)
        self.amount.returnPressed.connect(self.add.click)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        spot, edits = betting_spot(self._draft), edits_of(self._draft)
        if spot:
            self.view.show_spot(spot)
        self.view.setEnabled(spot is not None)
        count = len(edits.add + edits.remove)
        self.edits.setText(f"Edits ({count}) ▾" if count else "Edits ▾")
        self.edits.setEnabled(count > 0)
        self.locks.setText(f"Locks ({len(locks := lock_tables(self._draft))})")
        self.locks.setVisible(bool(locks))
        self._show_choice()

    def _show_choice(self) -> None:
        is_live = self.view.isEnabled()
        chosen = self.view.current_row if is_live else None
        rule = chosen.action.rule if chosen else None
        self.why.setText(chosen.explanation if chosen else "")
        if not is_live:
            self.why.setText("The tree follows again once the fields marked in red are mended.")
        self.why.setVisible(bool(self.why.text()))
        self.turn_off.setVisible(rule in _SWITCHABLE)
        self.turn_off.setText(f"Turn off {rule_name(rule or '').lower()}")
        self.add.setEnabled(is_live)
        self.remove.setEnabled(chosen is not None)
        self.remove.setText("Restore" if chosen and chosen.next is None else "Remove")
        self.problem.say(None)

    def _turn_off_rule(self) -> None:
        if (chosen := self.view.current_row) and (rule := chosen.action.rule):
            keys = (f"rules.{rule}", f"{STREET_KEYS[chosen.node.street]}.{rule}")
            self._draft.update(dict.fromkeys(keys), self.turn_off.text())

    def _add(self) -> None:
        tree, chosen = self.view.tree, self.view.current_row
        assert tree is not None
        node = chosen.node if chosen else tree.root
        try:
            word = wager_word(tree.spot, node, self.amount.size_text(raising=node.to_call > 0))
        except InputError as error:
            self.problem.say(str(error))
            return
        line = f"{node.line} {word}".lstrip()
        if word not in [action.word for action in node.actions]:
            store_edits(self._draft, edits_of(self._draft).with_added(line), "Add an action")
        self.amount.clear()
        self.view.go_to(line)

    def _remove_or_restore(self) -> None:
        tree, chosen, edits = self.view.tree, self.view.current_row, edits_of(self._draft)
        assert tree is not None
        assert chosen is not None
        if chosen.next is None:
            store_edits(self._draft, edits.with_added(chosen.line), "Restore an action")
        elif len(chosen.node.actions) == 1:
            self.problem.say("This is the player's only action here, so it cannot be removed.")
        else:
            store_edits(self._draft, tree.edits_without(chosen.line, edits), "Remove an action")

    def _fill_edits(self, menu: QMenu) -> None:
        edits, store = edits_of(self._draft), partial(store_edits, self._draft)
        menu.addAction("Click an edit to take it back").setEnabled(False)
        for line in edits.add:
            rest = Edits(tuple(other for other in edits.add if other != line), edits.remove)
            menu.addAction(literal(f"Added  {line}"), partial(store, rest, "Take back an edit"))
        for line in edits.remove:
            menu.addAction(
                literal(f"Removed  {line}"), partial(store, edits.with_added(line), "Take back an edit")
            )
        menu.addSeparator()
        menu.addAction("Take back all edits", partial(store, Edits(), "Take back all edits"))
