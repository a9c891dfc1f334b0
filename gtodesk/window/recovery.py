"""Crash recovery: autosaves every study and lab game, and offers back what a crashed run left behind.

Each run has a folder of its own and holds a lock in it, so a folder whose lock can be taken is a dead run's.
A clean exit leaves only its kept tabs there. The next run moves those into its own folder, where each stays
until its tab is closed, so a crash at any moment loses none.
"""

import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gtodesk.model import kept_tabs, storage
from gtodesk.model.kept_tabs import TAB_SUFFIX, KeptTab, TabPlace
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.solve import SolveStatus
from gtodesk.model.study import Study, StudyContents
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import LatestTask, Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import Notice
from gtosolver.errors import InputError
from gtosolver.files import data_folder, file_lock
from gtosolver.io import CheckpointInterval, Session, save_session

AUTOSAVE_MILLISECONDS = 1500


class Recovery(QObject):
    """Owns this run's folder and autosavers, and the notice that offers an earlier run's work back."""

    notice_changed = Signal()
    restored = Signal()
    tab_reopened = Signal(object, str, bool)
    """With the study, its page, and whether it was the current one."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.notice = Notice()
        self.savers: dict[Study, Autosaver] = {}
        self._game_writers: dict[str, LatestTask] = {}
        self._has_warned = False
        root = data_folder() / "recovery"
        self._folder = root / secrets.token_hex(6)
        with file_lock(root):  # A window that starts meanwhile would take the new folder for a dead run's.
            self._left_behind = _claim_dead_runs(root)
            with suppress(OSError):  # the first autosave then says why it cannot be written
                self._folder.mkdir(parents=True)
            self._lock = _take_lock(self._folder)
        self._kept = self._take_kept_tabs()
        workspace.studies_changed.connect(self._follow_studies)
        workspace.study_closed.connect(self._forget)
        workspace.game_edited.connect(self._autosave_game)
        self._follow_studies()
        self._offer_restore()

    def stop(self) -> None:
        for saver in self.savers.values():
            saver.stop()
        for writer in self._game_writers.values():
            writer.cancel()

    def keep_tabs(self, page_of: Callable[[Study], str]) -> bool:
        """Write every tab down for the next start. False if that failed."""
        workspace, now = self._workspace, time.time()
        try:
            for position, study in enumerate(workspace.studies):
                place = TabPlace(now, position, page_of(study), study is workspace.current)
                kept_tabs.keep_tab(study, self.savers[study].tab_path, place)
        except (InputError, OSError):
            return False
        return True

    def reopen_tabs(self) -> None:
        """Those that earlier windows kept. They are read on a worker."""

        def read(_: object) -> list[KeptTab]:
            tabs = []
            for file in files:
                try:
                    tabs.append(kept_tabs.read_tab(file))
                except InputError as error:
                    problems.append(f"{error}{storage.move_to_unrecovered([file])}")
            return sorted(tabs, key=lambda tab: (tab.record.place.closed_at, tab.record.place.position))

        files, self._kept = self._kept, []
        problems: list[str] = []
        if files:
            Task(self, read, lambda tabs: self._add_kept(tabs, problems))

    def clear(self) -> None:
        """On a clean exit. What an earlier run left, and the user has not decided on, is offered again."""
        for path in self._folder.glob("*.*"):
            if path.suffix != TAB_SUFFIX:
                with suppress(OSError):
                    path.unlink()
        for lock in (self._lock, *self._left_behind.values()):
            if lock is not None:
                lock.unlock()
        with suppress(OSError):
            self._folder.rmdir()

    def _take_kept_tabs(self) -> list[Path]:
        """A tab that has a newer autosave is left to the offer to restore."""
        taken = []
        for file in self._files_left(TAB_SUFFIX):
            try:
                if not file.with_suffix(storage.INPUTS_SUFFIX).exists():
                    taken.append(file.replace(self._folder / file.name))
            except OSError:  # The folder must not be cleaned up with a tab still in it.
                if lock := self._left_behind.pop(file.parent, None):
                    lock.unlock()
        return taken

    def _add_kept(self, tabs: list[KeptTab], problems: list[str]) -> None:
        workspace = self._workspace
        for tab in tabs:
            problems += [tab.problem] if tab.problem else []
            if tab.problem or (tab.path and any(study.path == tab.path for study in workspace.studies)):
                with suppress(OSError):
                    tab.file.unlink()  # It only names a file.
                continue
            study = kept_tabs.study_of_tab(workspace, tab)
            self._start_autosave(study, tab.file)
            workspace.add(study, select=False)
            self.tab_reopened.emit(study, tab.record.place.page, tab.record.place.is_current)
        if len(workspace.studies) > 1:
            self.restored.emit()
        if problems:
            dialogs.tell_all(self._window, "Not every tab came back", problems)

    def _follow_studies(self) -> None:
        for study in self._workspace.studies:
            if study not in self.savers:
                self._start_autosave(study, self._folder / secrets.token_hex(6))

    def _start_autosave(self, study: Study, stem: Path, has_checkpoint: bool = False) -> None:
        self.savers[study] = Autosaver(self, study, stem, has_checkpoint)
        self.savers[study].failed.connect(self._warn)

    def _forget(self, study: Study) -> None:
        saver = self.savers.pop(study)
        saver.stop()
        Task(self, lambda _: saver.remove_files()).ended.connect(saver.deleteLater)

    def _autosave_game(self, key: str, game: storage.EditableGame | None, title: str) -> None:
        if key not in self._game_writers:
            self._game_writers[key] = LatestTask(self)
        path = self._folder / f"{key}{storage.GAME_SUFFIX}"
        self._game_writers[key].run(
            lambda _: storage.autosave_game(path, game, title),
            lambda _: None,
            lambda error: self._warn(str(error)),
        )

    def _files_left(self, suffix: str) -> list[Path]:
        return [path for folder in self._left_behind for path in sorted(folder.glob(f"*{suffix}"))]

    def _offer_restore(self) -> None:
        counts = {
            "spot": len(self._files_left(storage.INPUTS_SUFFIX)),
            "lab game": len(self._files_left(storage.GAME_SUFFIX)),
        }
        if what := " and ".join(_counted(count, noun) for noun, count in counts.items() if count):
            text = f"GTO Desk did not close properly last time. Unsaved work on {what} was kept."
            self.notice.show_message(text, "info", [("Restore", self._restore), ("Discard", self._discard)])
        else:
            self._discard()

    def _restore(self) -> None:
        for left in self._files_left(storage.INPUTS_SUFFIX):
            # Into this run's care first: an opened solve goes on reading from its checkpoint.
            for path in left.parent.glob(f"{left.stem}.*"):
                path.replace(self._folder / path.name)
            self._recover(self._folder / left.name)
        for left in self._files_left(storage.GAME_SUFFIX):
            self._recover_game(left)
        self._discard()

    def _recover_game(self, path: Path) -> None:
        try:
            game, title = storage.recover_game(path)
        except InputError as error:
            self._give_up([path], error)
        else:
            self._workspace.show_page("lab")
            self._workspace.game_recovered.emit(game, title)

    def _recover(self, path: Path) -> None:
        give_up = partial(self._give_up, [path, *_solve_files(path)])
        Task(self, lambda _: storage.recover_study(path), partial(self._reopen, path), give_up)

    def _give_up(self, paths: list[Path], error: Exception) -> None:
        where = storage.move_to_unrecovered(paths)
        if not isinstance(error, InputError):
            raise error
        dialogs.tell(self._window, "Part of the work was lost", f"{error}{where}")

    def _reopen(self, path: Path, recovered: storage.RecoveredStudy) -> None:
        study = storage.study_of_session(self._workspace, recovered.session, recovered.title)
        study.depth = None  # that of the checkpoint is not one that the user chose
        study.fingerprint = recovered.fingerprint
        study.mark_saved(None, recovered.path)
        self._start_autosave(study, path, recovered.has_checkpoint)
        self._workspace.add(study)
        self.restored.emit()
        if recovered.problem:
            self._give_up(_solve_files(path), InputError(recovered.problem))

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


def _solve_files(inputs: Path) -> list[Path]:
    return [inputs.with_suffix(suffix) for suffix in (storage.CHECKPOINT_SUFFIX, storage.PREFLOP_SUFFIX)]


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


class Autosaver(QObject):
    """Keeps one study's inputs on disk, and checkpoints its solve."""

    failed = Signal(str)

    def __init__(self, owner: QObject, study: Study, stem: Path, has_checkpoint: bool = False) -> None:
        super().__init__(owner)
        self._study = study
        self._inputs_path = stem.with_suffix(storage.INPUTS_SUFFIX)
        self._checkpoint_path = stem.with_suffix(storage.CHECKPOINT_SUFFIX)
        self._preflop_path = stem.with_suffix(storage.PREFLOP_SUFFIX)
        self.tab_path = stem.with_suffix(TAB_SUFFIX)
        self._writer, self._checkpointer, self._preflop_writer = (LatestTask(self) for _ in range(3))
        self._kept_preflop: int | None = None
        self._written: object = None
        # Which solve the checkpoint holds, and after how many seconds of solving the last was tried.
        self._kept_solve = study.contents().solve_number if has_checkpoint else None
        self._tried = _solve_and_seconds(study)
        self._interval = CheckpointInterval()
        self._timer = QTimer(self, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.save_if_due)
        self._timer.start()

    def save_if_due(self) -> None:
        if not self._study.has_unsaved_strategy:
            self._kept_solve = None
        elif not self._checkpointer.running and self._checkpoint_is_due():
            self._checkpoint()
        if not self._preflop_writer.running:
            self._write_preflop()
        if not self._writer.running:
            self._write_inputs()

    def stop(self) -> None:
        self._timer.stop()
        self._writer.cancel()
        self._checkpointer.cancel()
        self._preflop_writer.cancel()

    def remove_files(self) -> None:
        for path in (self._inputs_path, self._checkpoint_path, self._preflop_path, self.tab_path):
            with suppress(OSError):
                path.unlink()

    def _write_inputs(self) -> None:
        study, path = self._study, self._inputs_path
        has_checkpoint = self._kept_solve is not None and self._kept_solve == study.contents().solve_number
        session = storage.inputs_session(study, has_checkpoint) if study.is_modified else None
        if session == self._written:
            return
        self._written = session
        self._writer.run(
            lambda progress: save_session(session, path, progress=progress) if session else path.unlink(True),
            lambda _: None,
            self._retry_inputs,
        )

    def _write_preflop(self) -> None:
        """A solve is written once it has ended, and a refinement after each round."""

        def retry(error: Exception) -> None:
            self._kept_preflop = None
            self._fail(error)

        part, path = self._study.preflop, self._preflop_path
        number = part.contents().number if self._study.is_modified else None
        if number == self._kept_preflop or part.work is PreflopWork.SOLVE:
            return
        self._kept_preflop, session = number, Session({}, preflop=part.session())
        self._preflop_writer.run(
            lambda progress: (
                path.unlink(True) if number is None else save_session(session, path, progress=progress)
            ),
            lambda _: None,
            retry,
        )

    def _retry_inputs(self, error: Exception) -> None:
        """The disk may have room again at the next tick."""
        self._written = None
        self._fail(error)

    def _checkpoint_is_due(self) -> bool:
        solve = self._study.solve
        number, seconds = self._tried
        if solve is not None and solve.is_quick:  # It is small, and never changes.
            return number != solve.number
        if solve is None or solve.status is SolveStatus.FAILED:
            return False
        at_risk = solve.progress.seconds - (seconds if number == self._study.contents().solve_number else 0)
        return at_risk > (self._interval.seconds if solve.is_working else self._interval.min_seconds)

    def _checkpoint(self) -> None:
        def written(contents: StudyContents) -> None:
            self._kept_solve = contents.solve_number
            self._interval.took(time.monotonic() - began)
            self._write_inputs()

        study, began = self._study, time.monotonic()
        self._tried = _solve_and_seconds(study)
        write = storage.prepare_save(
            study, self._checkpoint_path, storage.save_depths(study)[0], with_preflop=False
        )
        self._checkpointer.run(write, written, self._fail)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError | OSError):
            raise error
        self.failed.emit(str(error))


def _solve_and_seconds(study: Study) -> tuple[int | None, float]:
    solve = study.solve
    return study.contents().solve_number, solve.progress.seconds if solve and not solve.is_quick else 0.0
