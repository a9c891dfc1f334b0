"""Every way to get a new tab: the example, a copy, a file or the clipboard."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from gtodesk.state import storage
from gtodesk.state.desk import Desk
from gtodesk.state.draft import Draft
from gtodesk.state.recent import add_recent
from gtodesk.state.starters import first_example, with_own_ranges
from gtodesk.state.study import Study
from gtodesk.widgets import dialogs
from gtodesk.widgets.progress import ProgressDialog
from gtosolver.formats.imported import Imported
from gtosolver.formats.opening import open_text, skipped_hands
from gtosolver.session.session import Session

_FILTERS = (
    "Sessions, spots, games and other tools' files (*.gto *.toml *.txt *.json *.cfr *.csv);;All files (*)"
)
_BORROWED = {"board": "the board", "oop": "the OOP range", "ip": "the IP range"}


class Opener(QObject):
    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window, self._desk = window, desk
        self._example: Study | None = None

    def new(self) -> None:
        study = self._desk.add(Study(Draft(first_example())))
        self._example = study if self._desk.studies == [study] else None

    def duplicate(self, study: Study) -> None:
        self._desk.add(Study(Draft(study.draft.table()), f"{study.inputs_title} (copy)"))

    def choose_and_open(self) -> None:
        if path := dialogs.open_path(self._window, "Open", _FILTERS):
            self.open(path)

    def open(self, path: Path, name: str | None = None) -> None:
        """`name` picks one spot of a file that holds several. Without it, the user is asked."""
        path = path.absolute()
        ProgressDialog(
            self._window,
            f"Opening {path.name}",
            lambda _: _read(path, name),
            partial(self._opened, path),
            partial(dialogs.tell_failure, self._window, f"Could not open {path.name}"),
        )

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        ProgressDialog(
            self._window,
            "Reading the clipboard",
            lambda _: with_own_ranges(open_text(text)),
            self._add_imported,
            partial(dialogs.tell_failure, self._window, "The clipboard holds no spot"),
        )

    def drop_example(self) -> None:
        """The example that the window started with makes way for real work, if it was never touched."""
        example, self._example = self._example, None
        is_untouched = example is not None and not (example.is_modified or example.path or example.solve)
        if example is not None and is_untouched and example in self._desk.studies:
            self._desk.close(example)

    def _opened(self, path: Path, read: tuple[storage.Content, list[str]]) -> None:
        content, skipped = read
        add_recent(path)
        if isinstance(content, Session):
            self._add_session(path, content)
        elif isinstance(content, Imported):
            self._add_imported(content, path.stem)
        elif not isinstance(content, list):
            self._desk.open_game(content, path.stem)
        else:
            text = "\n".join([f"{path.name} holds several.", *skipped])
            if name := dialogs.pick(self._window, "Which one?", text, content):
                self.open(path, name)

    def _add_session(self, path: Path, session: Session) -> None:
        if already := next((study for study in self._desk.studies if study.path == path), None):
            self._desk.select(already)
            self._desk.announce(f"{path.name} is already open")
            return
        study = storage.study_of_session(self._desk, session)
        study.mark_saved(study.contents(), path)
        self._desk.add(study)
        self.drop_example()

    def _add_imported(self, imported: Imported, name: str = "") -> None:
        """The study gets no path: saving must never overwrite a spot file or another tool's."""
        table, warnings, current = dict(imported.table), list(imported.warnings), self._desk.current
        if current is not None and "board" in imported.missing and "oop" in imported.missing:
            # A bare tree, as other tools save it, is meant for the cards at hand.
            lacking = [key for key in _BORROWED if key in imported.missing]
            table |= {key: current.draft.text(key) for key in lacking}
            warnings.append(
                f"Taken from the tab that was open: {', '.join(_BORROWED[key] for key in lacking)}."
            )
        self._desk.add(Study(Draft(table), "" if table.get("title") else name))
        self.drop_example()
        if warnings:
            dialogs.tell_all(self._window, "Check these before solving", warnings)


def _read(path: Path, name: str | None) -> tuple[storage.Content, list[str]]:
    """What a file holds and, where that is a list of hands to pick from, which ones the list lacks."""
    content = storage.read_file(path, name)
    if isinstance(content, Imported):
        return with_own_ranges(content), []
    return content, skipped_hands(path) if isinstance(content, list) else []
