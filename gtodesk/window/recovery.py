"""Autosaves every study and lab game, and offers back what a run that crashed left behind.

Each run has a folder of its own and holds a lock in it, so a folder whose lock can be taken is a dead run's.
"""

import secrets
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtWidgets import QWidget

from gtodesk.jobs.task import Latest, Task
from gtodesk.state import autosave, game_autosave, storage
from gtodesk.state.desk import Desk
from gtodesk.state.study import Study
from gtodesk.widgets import dialogs
from gtodesk.widgets.notice import Notice
from gtodesk.window.autosaver import Autosaver
from gtosolver.errors import InputError
from gtosolver.files import taking_turns
from gtosolver.paths import data_folder


class Recovery(QObject):
    notice_changed = Signal()
    restored = Signal()

    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window, self._desk = window, desk
        self.notice = Notice()
        self.savers: dict[Study, Autosaver] = {}
        self._game_writers: dict[str, Latest] = {}
        self._has_warned = False
        root = data_folder() / "recovery"
        self._folder = root / secrets.token_hex(6)
        with taking_turns(root):  # A window that starts meanwhile would take the new folder for a dead run's.
            self._left_behind = _claim_dead_runs(root)
            with suppress(OSError):  # the first autosave then says why it cannot be written
                self._folder.mkdir(parents=True)
            self._lock = _take_lock(self._folder)
        desk.studies_changed.connect(self._follow_studies)
        desk.study_closed.connect(self._forget)
        desk.game_edited.connect(self._keep_game)
        self._follow_studies()
        self._offer()

    def stop(self) -> None:
        for saver in self.savers.values():
            saver.stop()
        for writer in self._game_writers.values():
            writer.cancel()

    def clear(self) -> None:
        """On a clean exit. What an earlier run left, and the user has not decided on, is offered again."""
        for lock in (self._lock, *self._left_behind.values()):
            if lock is not None:
                lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _follow_studies(self) -> None:
        for study in self._desk.studies:
            if study not in self.savers:
                self._protect(study, self._folder / secrets.token_hex(6))

    def _protect(self, study: Study, stem: Path, has_checkpoint: bool = False) -> None:
        self.savers[study] = Autosaver(self, study, stem, has_checkpoint)
        self.savers[study].failed.connect(self._warn)

    def _forget(self, study: Study) -> None:
        saver = self.savers.pop(study)
        saver.stop()
        Task(self, lambda _: saver.remove_files()).ended.connect(saver.deleteLater)

    def _keep_game(self, key: str, game: game_autosave.Game | None, title: str) -> None:
        if key not in self._game_writers:
            self._game_writers[key] = Latest(self)
        path = self._folder / f"{key}{game_autosave.SUFFIX}"
        self._game_writers[key].run(
            lambda _: game_autosave.keep_game(path, game, title),
            lambda _: None,
            lambda error: self._warn(str(error)),
        )

    def _left(self, suffix: str) -> list[Path]:
        return [path for folder in self._left_behind for path in sorted(folder.glob(f"*{suffix}"))]

    def _offer(self) -> None:
        counts = {"spot": len(self._left(autosave.INPUTS)), "lab game": len(self._left(game_autosave.SUFFIX))}
        if what := " and ".join(_counted(count, noun) for noun, count in counts.items() if count):
            text = f"GTO Desk did not close properly last time. Unsaved work on {what} was kept."
            self.notice.show_message(text, "info", [("Restore", self._restore), ("Discard", self._discard)])
        else:
            self._discard()

    def _restore(self) -> None:
        for left in self._left(autosave.INPUTS):
            # Into this run's care first: an opened solve goes on reading from its checkpoint.
            for path in left.parent.glob(f"{left.stem}.*"):
                path.replace(self._folder / path.name)
            self._recover(self._folder / left.name)
        for left in self._left(game_autosave.SUFFIX):
            self._recover_game(left)
        self._discard()

    def _recover_game(self, path: Path) -> None:
        try:
            game, title = game_autosave.recover_game(path)
        except InputError as error:
            self._give_up([path], error)
        else:
            self._desk.show_page("lab")
            self._desk.game_recovered.emit(game, title)

    def _recover(self, path: Path) -> None:
        give_up = partial(self._give_up, [path, path.with_suffix(autosave.CHECKPOINT)])
        Task(self, lambda _: autosave.recover(path), partial(self._reopen, path), give_up)

    def _give_up(self, paths: list[Path], error: Exception) -> None:
        where = autosave.set_aside(paths)
        if not isinstance(error, InputError):
            raise error
        dialogs.tell(self._window, "Part of the work was lost", f"{error}{where}")

    def _reopen(self, path: Path, recovered: autosave.Recovered) -> None:
        study = storage.study_of_session(self._desk, recovered.session, recovered.title)
        study.depth = None  # that of the checkpoint is not one that the user chose
        study.fingerprint = recovered.fingerprint
        study.mark_saved(None, recovered.path)
        self._protect(study, path, recovered.has_checkpoint)
        self._desk.add(study)
        self.restored.emit()
        if recovered.problem:
            self._give_up([path.with_suffix(autosave.CHECKPOINT)], InputError(recovered.problem))

    def _discard(self) -> None:
        for folder, lock in self._left_behind.items():
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)
        self._left_behind = {}
        self._dismiss()

    def _warn(self, cause: str) -> None:
        if not self._has_warned and not self._left_behind:
            self._has_warned = True
            text = f"Autosave is not working, so save your work yourself. {cause}"
            self.notice.show_message(text, "warning", [("Dismiss", self._dismiss)])
            self.notice_changed.emit()

    def _dismiss(self) -> None:
        self.notice.clear()
        self.notice_changed.emit()


def _counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count} {noun}s"


def _take_lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however long that has run
    return lock if lock.tryLock(0) else None


def _claim_dead_runs(root: Path) -> dict[Path, QLockFile]:
    try:
        folders = sorted(folder for folder in root.iterdir() if folder.is_dir())
    except OSError:
        return {}
    return {folder: lock for folder in folders if (lock := _take_lock(folder)) is not None}
