"""What the editors of matrix games and of skill models share: files, examples, undo, pasting and errors."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from gtodesk.jobs.task import Latest
from gtodesk.pages.lab.sheet_view import SheetView
from gtodesk.state.desk import Desk
from gtodesk.state.document import Document
from gtodesk.state.recent import add_recent
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import ElidedLabel, Panel, button, menu_button, row
from gtodesk.widgets.exports import file_stem
from gtodesk.widgets.notice import Notice
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, ChangedError, TrackedFile, fingerprint, free_path
from gtosolver.games.sheet import CellError, Sheet
from gtosolver.games.sheet_csv import parse_pasted
from gtosolver.paths import resource_path

SAVE, DISCARD = "Save", "Discard"
Pasted = Sheet | list[list[str]]
_Value = TypeVar("_Value")


class Editor(Panel, Generic[_Value]):
    """A subclass says how its value is read, written, shown and changed."""

    EXAMPLES: Mapping[str, str]
    """Titles, and their files in `resources/games`. The first is open at the start."""
    BLANK: _Value
    OPEN_FILTER: str
    SAVE_FILTER: str
    SUFFIX: str

    def __init__(self, desk: Desk, table_name: str) -> None:
        super().__init__()
        self._desk, self._reader = desk, Latest(self)
        title, name = next(iter(self.EXAMPLES.items()))
        self.document: Document[_Value] = Document(self.read(resource_path("games", name)), title)
        self.table, self.notice = SheetView(table_name), Notice()
        self._title = ElidedLabel(role="heading")
        self.undo_button = button("Undo", self.document.undo, "quiet")
        self.redo_button = button("Redo", self.document.redo, "quiet")
        self.header.addWidget(self._title, 1)
        self.header.addLayout(row(self.undo_button, self.redo_button, spacing=0))
        self.examples, self.file = self._menu("Examples"), self._menu("File")
        self._add_commands()
        self.table.edited.connect(lambda *edit: self.change(self.with_text, *edit))
        self.table.removal_asked.connect(lambda *doomed: self.change(self.without, *doomed))
        self.table.pasted.connect(self._paste)
        self.document.changed.connect(self.refresh)
        self.document.changed.connect(self._autosave)

    def read(self, path: Path) -> _Value:
        """Runs on a worker thread."""
        raise NotImplementedError

    def write(self, path: AnyPath) -> None:
        raise NotImplementedError

    def shown(self) -> Sheet:
        raise NotImplementedError

    def with_text(self, row: int, column: int, text: str) -> _Value:
        raise NotImplementedError

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> _Value:
        """The row and column are -1 if the whole table is to be replaced."""
        raise NotImplementedError

    def without(self, rows: list[int], columns: list[int]) -> _Value:
        raise NotImplementedError

    def refresh(self) -> None:
        document = self.document
        self._title.setText(document.title + " •" * document.is_modified)
        self.table.set_sheet(self.shown())
        self.undo_button.setEnabled(document.undo_label is not None)
        self.redo_button.setEnabled(document.redo_label is not None)

    def change(self, make: Callable[..., _Value], *arguments: object) -> None:
        try:
            self.document.edit(make(*arguments))
        except InputError as error:
            dialogs.tell(self, "The table was not changed", str(error))

    def show_error(self, error: Exception | None) -> None:
        """What keeps the table, as typed, from being solved."""
        self.table.mark(error)
        if error is None:
            self.notice.clear()
        elif isinstance(error, CellError):
            self.notice.show_message(str(error), "error", [("Show", partial(self._visit, error))])
        elif isinstance(error, InputError | ArithmeticError):
            self.notice.show_message(str(error), "error")
        else:
            raise error

    def open(self, value: _Value, title: str) -> bool:
        if is_agreed := self.confirm_close():
            self.document.open(value, title)
        return is_agreed

    def open_file(self, path: Path, title: str) -> None:
        failed = partial(dialogs.tell_failure, self, f"Could not open {path.name}")
        self._reader.run(lambda _: self.read(path), lambda value: self.open(value, title), failed)

    def save(self, ask: bool = False) -> bool:
        self.table.commit()
        if ask or self.document.path is None:
            return self._save_as(file_stem(self.document.title) + self.SUFFIX)
        return self._save_to(self.document.path)

    def confirm_close(self) -> bool:
        """Whether what is open may go: it is saved, or the user gives it up."""
        self.table.commit()
        if not self.document.is_modified:
            return True
        title = f"Save the changes to {self.document.title}?"
        choice = dialogs.ask(self, title, "The game in the lab has been edited.", [SAVE, DISCARD, "Cancel"])
        return self.save() if choice == SAVE else choice == DISCARD

    def _save_as(self, name: str) -> bool:
        path = dialogs.save_path(self, "Save", name, self.SAVE_FILTER)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path, overwrite: bool = False) -> bool:
        is_guarded = path == self.document.path and not overwrite
        try:
            file = TrackedFile(path, self.document.fingerprint if is_guarded else fingerprint(path))
            self.write(file)
        except ChangedError:
            choice = dialogs.ask_about_change(self, path.name, dialogs.SAVE_COPY)
            if choice == dialogs.SAVE_COPY:
                return self._save_as(str(free_path(path)))
            return choice == dialogs.OVERWRITE and self._save_to(path, overwrite=True)
        except InputError as error:
            dialogs.tell_failure(self, f"Could not save {path.name}", error)
            return False
        self.document.mark_saved(path, file.fingerprint)
        add_recent(path)
        self._desk.announce(f"Saved {path.name}")
        return True

    def _autosave(self) -> None:
        document = self.document
        self._desk.game_edited.emit(
            type(self).__name__, document.value if document.is_modified else None, document.title
        )

    def _menu(self, text: str) -> QMenu:
        menu = QMenu(self)
        self.header.addWidget(menu_button(text, menu))
        return menu

    def _add_commands(self) -> None:
        for title, name in self.EXAMPLES.items():
            self.examples.addAction(title, partial(self.open_file, resource_path("games", name), title))
        self.file.addAction("New", lambda: self.open(self.BLANK, "Untitled"))
        self.file.addAction("Open…", self._choose_file)
        self.file.addAction("Save", lambda: self.save())
        self.file.addAction("Save as…", lambda: self.save(ask=True))
        self.file.addSeparator()
        self.file.addAction(
            "Paste a whole table", lambda: self._paste(-1, -1, QGuiApplication.clipboard().text())
        )

    def _choose_file(self) -> None:
        if path := dialogs.open_path(self, "Open", f"{self.OPEN_FILTER};;All files (*)"):
            self.open_file(path, path.stem)

    def _paste(self, row: int, column: int, text: str) -> None:
        self._reader.run(
            lambda _: parse_pasted(text),
            partial(self.change, self.with_pasted, row, column),
            partial(dialogs.tell_failure, self, "Could not paste"),
        )

    def _visit(self, error: CellError) -> None:
        self.table.go_to(error.row, error.column)
        self.table.setFocus()
