"""One lock as text, checked as it is typed."""

import re

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from gtodesk.pages.locks.book import LockBook, typed_fields
from gtodesk.widgets.basics import Label, button, column, row
from gtosolver.exploit.lock_sheet import Entry, read_entry

_HELP = (
    "Write x, c, f or an amount like b94, r260 or a910. In the line, name each dealt card, or write * for "
    "any. The play sums to 100%, like “f 25%, c 75%”."
)


class LockEditor(QDialog):
    def __init__(self, parent: QWidget, book: LockBook, place: int) -> None:
        super().__init__(parent)
        self._book, self._place, sheet = book, place, book.sheet
        self._tree = sheet.tree
        line, hands, play = typed_fields(sheet.entries[place])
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
            self._book.replace({self._place: entry.lock}, "Edit lock")
            super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout()
        for name, field in (("Line", self.line), ("Hands", self.hands), ("Play", self.play)):
            form.addRow(name, field)
            field.textEdited.connect(self._check)
        self.problem.setMinimumHeight(48)
        buttons = row(None, button("Cancel", self.reject), self.save_button, spacing=8)
        heading, note = Label("Edit the lock", "title"), Label(_HELP, "muted", wrap=True)
        layout = column(heading, note, form, self.problem, buttons, spacing=10)
        layout.setContentsMargins(22, 20, 22, 18)
        self.setLayout(layout)
        self.setWindowTitle("GTO Desk")
        self.setMinimumWidth(540)

    def _typed(self) -> Entry:
        if comma := re.search(r"[0-9]{1,20},[0-9]+", self.play.text()):
            meant = comma[0].replace(",", ".")
            return Entry(None, problem=f"Commas part the actions, so write {meant} in place of {comma[0]}.")
        items = [item.replace("=", " ").split(maxsplit=1) for item in self.play.text().split(",")]
        play = {item[0]: "".join(item[1:]) or 1 for item in items if item}
        if len(play) < sum(map(bool, items)):
            return Entry(None, problem="The play names an action twice.")
        return read_entry(self._tree, {"line": self.line.text(), "hands": self.hands.text(), "play": play})

    def _check(self) -> None:
        problem = self._typed().problem
        self.problem.setText(problem)
        self.save_button.setEnabled(not problem)
