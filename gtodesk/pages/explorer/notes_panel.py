"""The user's note on the current node, and the list of all notes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from gtodesk.pages.explorer.focus import Focus
from gtodesk.widgets.basics import Label, column
from gtosolver.errors import InputError
from gtosolver.spot.lines import locate


class NotesPanel(QWidget):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self._study = focus.study
        self.editor, self.list = QPlainTextEdit(), QListWidget()
        self.editor.setPlaceholderText("Write a note on this node. It is saved with the session.")
        self.editor.setTabChangesFocus(True)
        self.editor.textChanged.connect(self._store)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._open)
        self.list.itemActivated.connect(self._open)
        self._caption = Label("All notes", "caption")
        self.setLayout(column(self.editor, self._caption, self.list))
        self.setContentsMargins(0, 6, 0, 0)
        for event in (self._study.line_changed, self._study.notes_changed, self._study.solve_replaced):
            event.connect(self._show)
        self._show()

    def _store(self) -> None:
        self._study.set_note(self._study.line, self.editor.toPlainText())

    def _show(self) -> None:
        note = self._study.notes.get(self._study.line, "")
        if note.strip() != self.editor.toPlainText().strip():
            self.editor.setPlainText(note)
        self.list.clear()
        for line, text in sorted(self._study.notes.items()):
            gone = "" if self._exists(line) else " (not in this tree)"
            item = QListWidgetItem(f"{line or 'Start'}{gone}:  {' '.join(text.split())}", self.list)
            item.setData(Qt.ItemDataRole.UserRole, line)
        for part in (self._caption, self.list):
            part.setVisible(bool(self._study.notes))

    def _exists(self, line: str) -> bool:
        try:
            return self._study.solve is not None and locate(self._study.solve.tree, line).line == line
        except InputError:
            return False

    def _open(self, item: QListWidgetItem) -> None:
        if self._exists(line := item.data(Qt.ItemDataRole.UserRole)):
            self._study.set_line(line)
