"""New, Open, Save and Close. Nothing is lost without asking, and nothing blocks the window."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gtodesk.jobs.task import Task
from gtodesk.state import storage
from gtodesk.state.desk import Desk
from gtodesk.state.draft import Draft
from gtodesk.state.preferences import preferences
from gtodesk.state.starters import first_example
from gtodesk.state.study import Contents, Depth, Study
from gtodesk.widgets import dialogs
from gtodesk.widgets.progress import ProgressDialog
from gtodesk.window.save_depth import ask_depth
from gtosolver.errors import InputError
from gtosolver.files import write_text
from gtosolver.session.session import SUFFIX
from gtosolver.spot.file import table_text

SAVE, DISCARD = "Save", "Don't save"
_OPENS = "Sessions, spots and other tools' files (*.gto *.toml *.txt *.json *.cfg);;All files (*)"
_MOST_RECENT = 12

Then = Callable[[], object]


def recent_paths() -> list[Path]:
    names: list[object] = preferences.recall("recent", [])
    return [Path(name) for name in names if isinstance(name, str)]


class Files(QObject):
    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window, self._desk = window, desk
        self._example: Study | None = None
        self._saving: set[Study] = set()

    def new(self) -> None:
        study = self._desk.add(Study(Draft(first_example())))
        self._example = study if self._desk.studies == [study] else None

    def duplicate(self, study: Study) -> None:
        self._desk.add(Study(Draft(study.draft.table()), f"{study.title} (copy)"))

    def choose_and_open(self) -> None:
        if path := dialogs.open_path(self._window, "Open", _OPENS):
            self.open(path)

    def open(self, path: Path) -> None:
        path = path.absolute()
        failed = partial(self._failed, f"Could not open {path.name}")
        ProgressDialog(
            self._window, f"Opening {path.name}", lambda _: storage.read_file(path), self._opened, failed
        )

    def save(self, study: Study, then: Then | None = None) -> None:
        """`then` is called only once the file is safely written."""
        if study.path is None:
            self.save_as(study, then)
        elif depth := study.depth if study.depth in storage.depths_of(study) else self._choose_depth(study):
            self._write(study, study.path, depth, then)

    def save_as(self, study: Study, then: Then | None = None) -> None:
        name = str(study.path or _file_name(study, SUFFIX))
        depth = self._choose_depth(study)
        if depth and (path := dialogs.save_path(self._window, "Save", name, f"Sessions (*{SUFFIX})")):
            self._write(study, path, depth, then)

    def export_spot(self, study: Study) -> None:
        name, table = _file_name(study, ".toml"), study.draft.table()
        if path := dialogs.save_path(self._window, "Export the spot", name, "Spots (*.toml)"):
            Task(
                self,
                lambda _: write_text(path, table_text(table)),
                lambda _: self._desk.announce(f"Exported {path.name}"),
                partial(self._failed, f"Could not export {path.name}"),
            )

    def close(self, study: Study) -> None:
        close_now = partial(self._close_now, study)
        if self.settle([study], close_now):
            close_now()

    def settle(self, studies: Sequence[Study], later: Then) -> bool:
        """Ask about each unsaved study. True if all may be closed now.

        Where the user saves one, the rest are asked about once it is written, and then `later` is called.
        """
        for index, study in enumerate(studies, 1):
            if not study.is_modified:
                continue
            self._desk.select(study)
            lost = "The solve, and any changes," if study.has_unsaved_strategy else "Your changes"
            text = f"{lost} will be lost otherwise."
            choice = dialogs.ask(self._window, f"Save “{study.title}”?", text, [SAVE, DISCARD, "Cancel"])
            if choice == SAVE:
                self.save(study, partial(self._settle_later, studies[index:], later))
            if choice != DISCARD:
                return False
        return True

    def drop_example(self) -> None:
        """The example that the window started with makes way for real work, if it was never touched."""
        example, self._example = self._example, None
        if example is not None and not (example.is_modified or example.path or example.solve):
            self._close_now(example)

    def _settle_later(self, studies: Sequence[Study], later: Then) -> None:
        if self.settle(studies, later):
            later()

    def _close_now(self, study: Study) -> None:
        if study in self._desk.studies:
            self._desk.close(study)

    def _opened(self, opened: storage.Opened) -> None:
        path = opened.path
        _add_recent(path)
        if already := next((study for study in self._desk.studies if study.path == path), None):
            self._desk.select(already)
            self._desk.announce(f"{path.name} is already open")
            return
        name = "" if opened.session.inputs.get("title") else path.stem
        study = storage.study_of_session(self._desk, opened.session, name)
        # Only a session is saved back: saving must never overwrite a spot file or another tool's.
        study.mark_saved(study.contents(), path if opened.is_session else None)
        self._desk.add(study)
        self.drop_example()
        if opened.warnings:
            dialogs.tell(self._window, f"Notes on {path.name}", "\n\n".join(opened.warnings))

    def _choose_depth(self, study: Study) -> Depth | None:
        depths, default = storage.depths_of(study), storage.default_depth(study)
        return ask_depth(self._window, depths, default) if len(depths) > 1 else default

    def _write(self, study: Study, path: Path, depth: Depth, then: Then | None) -> None:
        def written(contents: Contents) -> None:
            study.depth = depth if contents.solve_number is not None else None
            for other in self._desk.studies:
                if other.path == path and other is not study:
                    other.name = other.title
                    other.mark_saved(None, None)
            study.mark_saved(contents, path)
            _add_recent(path)
            self._desk.announce(f"Saved {path.name}")
            if then is not None:
                then()

        if study in self._saving:
            return
        self._saving.add(study)
        write = storage.prepare_save(study, path, depth)
        failed = partial(
            self._failed, f"Could not save {path.name}", assurance="Your work is still open here."
        )
        dialog = ProgressDialog(
            self._window, f"Saving {path.name}", lambda task: write(task.report), written, failed
        )
        dialog.task.ending.connect(lambda: self._saving.discard(study))

    def _failed(self, title: str, error: Exception, assurance: str = "") -> None:
        if not isinstance(error, InputError | OSError):
            raise error
        dialogs.tell(self._window, title, f"{error}\n\n{assurance}".strip())


def _add_recent(path: Path) -> None:
    paths = [path, *(other for other in recent_paths() if other != path)]
    preferences.remember("recent", [str(each) for each in paths[:_MOST_RECENT]])
    preferences.save()


def _file_name(study: Study, suffix: str) -> str:
    return (re.sub(r'[\\/:*?"<>|]', " ", study.title)[:80].strip(" .") or "Spot") + suffix
