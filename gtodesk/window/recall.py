"""Never solving twice: showing the stored solve of a tab's inputs, switching flops, and the store's settings.

The store is read on worker threads. A tab's own solve gives way only where nothing is lost with it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from gtodesk.model.draft import Draft, DraftTable
from gtodesk.model.preflop_study import SPOT_LINE
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import LatestTask, Task
from gtodesk.widgets.basics import ErrorLabel, Label, button, container, hbox, vbox
from gtodesk.widgets.controls import DecimalBox
from gtodesk.widgets.dialogs import QuestionDialog
from gtosolver.engine import bytes_text
from gtosolver.errors import InputError
from gtosolver.game import Spot
from gtosolver.io import MAX_STORE_LIMIT, SolveStore, StoreUsage
from gtosolver.solution import Solution

_GB = 10**9

SafetyCheck = Callable[[], bool]


class Recall(QObject):
    """Follows every tab's inputs, and answers the choice of another flop."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._followers: dict[Study, _Follower] = {}
        self._switching = LatestTask(self)
        workspace.studies_changed.connect(self._follow_studies)
        workspace.study_closed.connect(self._forget)
        workspace.flop_requested.connect(self._switch)
        self._follow_studies()

    @property
    def is_busy(self) -> bool:
        return self._switching.running or any(each.lookup.running for each in self._followers.values())

    def _follow_studies(self) -> None:
        for study in self._workspace.studies:
            if study not in self._followers:
                self._followers[study] = _Follower(self, self._workspace, study)

    def _forget(self, study: Study) -> None:
        follower = self._followers.pop(study)
        study.changed.disconnect(follower.follow)
        follower.lookup.cancel()
        follower.deleteLater()

    def _switch(self, study: Study, table: DraftTable) -> None:
        """In place, unless the tab holds something that belongs to its present flop."""
        spot, store, before = Draft(table).spot, SolveStore(), (study.solve, study.draft.value)
        assert spot is not None
        is_same_line = Draft(table).get(SPOT_LINE) == study.draft.get(SPOT_LINE)

        def check() -> SafetyCheck | None:
            is_own = (
                (study.path and not study.is_preflop_only)
                or study.notes
                or study.given_name
                or study.attachments
                or study.is_stale
                or (not is_same_line and _is_own_spot(study))
            )
            return None if is_own else _safety_check(study, may_interrupt=True)

        def switch(result: tuple[bool, Solution | None]) -> None:
            is_safe, found = result
            if study not in self._workspace.studies or self._workspace.is_shut_down:
                return
            line = study.line if is_same_line else ""
            if is_safe and check() and before == (study.solve, study.draft.value):
                if not is_same_line and study.draft.undo_label is not None:
                    self._workspace.announce(
                        "This line's spot has replaced the earlier one. Undo brings that back."
                    )
                tab, study.name = study, ""
                tab.draft.replace(table, "Change the flop")
            else:
                tab = Study(Draft(table))
                tab.preflop.copy_from(study.preflop)
                self._workspace.add(tab)
            if tab is self._workspace.current:
                self._workspace.show_page("explore")
            if tab.solve not in (None, before[0]):  # The tab had set a solve of that flop aside.
                return
            tab.set_line(line)
            if found:
                self._workspace.show_recalled(tab, found)
            else:
                self._workspace.drop_solve(tab)
                self._workspace.request_solve(tab)

        is_safe = check()
        self._switching.run(lambda _: (is_safe is not None and is_safe(), store.find(spot)), switch)


class _Follower(QObject):
    """Looks one tab's inputs up, again whenever they change or its solve becomes free to give way."""

    def __init__(self, owner: QObject, workspace: Workspace, study: Study) -> None:
        super().__init__(owner)
        self._workspace, self._study = workspace, study
        self.lookup = LatestTask(self)
        self._asked: object = None
        study.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        study, store = self._study, SolveStore()
        # Undo takes back the edit that started a solve, and with it that solve.
        is_safe = _safety_check(study, may_interrupt=study.draft.redo_label is not None)
        spot = _wanted_spot(study) if is_safe and not self._workspace.is_shut_down else None
        asked = spot and (spot, study.solve, study.solve and study.solve.keeping)
        if asked == self._asked:
            return
        self._asked = asked
        self.lookup.cancel()
        if spot and is_safe:
            self.lookup.run(
                lambda _: found if (found := store.find(spot)) and is_safe() else None, self._show
            )

    def _show(self, found: Solution | None) -> None:
        study = self._study
        if found is not None and not self._workspace.is_shut_down:
            is_news = study.solve is None or study.is_stale
            self._workspace.show_recalled(study, found)
            if is_news and study is self._workspace.current:
                self._workspace.announce("This game was solved before, and is ready in Explore.")


def _is_own_spot(study: Study) -> bool:
    """Whether the tab has a solve that no preflop line would lead back to."""
    return study.solve is not None and (bool(study.solve.spot.locks) or not study.draft.has(SPOT_LINE))


def _wanted_spot(study: Study) -> Spot | None:
    """The inputs, if the tab shows no solve of them. Locks that are being painted keep their baseline."""
    spot, solve = study.draft.spot, study.solve
    if spot is None or study.is_locking:
        return None
    if solve is None or study.is_stale:
        return spot
    # A played hand or the players' names are often entered after the game is complete.
    is_relabelled = replace(spot, models=solve.spot.models) != solve.spot
    return spot if solve.is_recalled and is_relabelled and not solve.is_under_way else None


def _safety_check(study: Study, may_interrupt: bool) -> SafetyCheck | None:
    """None if the tab's solve must stay. Otherwise a worker asks the result whether it can be had again.

    `may_interrupt` gives up a solve that is under way, while nothing of it is on show but a quick one.
    """
    solve = study.solve
    if solve is None:
        return lambda: True
    shows_exact = solve.has_strategy and not solve.is_quick
    if solve.is_fixed or (solve.is_under_way and (shows_exact or not may_interrupt)):
        return None
    if study.has_unsaved_strategy:
        return solve.keeping.is_held if solve.keeping else None
    # A file may hold more of its solve than the store does, and the next save would write over that.
    is_of_file = study.path is not None and solve.has_strategy and not solve.is_recalled
    return None if is_of_file else lambda: True


class StoreDialog(QuestionDialog):
    """The store's size and its limit. The limit is changed only by OK, since a lower one deletes solves."""

    def __init__(self, parent: QWidget) -> None:
        self._store = SolveStore()
        self.usage, self.problem = Label(), ErrorLabel()
        self.limit = DecimalBox(0, MAX_STORE_LIMIT / _GB, decimals=2, step=0.5)
        self.limit.setSuffix(" GB")
        self.limit.setAccessibleName("Size limit")
        self.clear_button = button("Clear", partial(self._run, self._store.clear))
        self.clear_button.setAutoDefault(False)
        self._controls = container(hbox(Label("Limit", "muted"), self.limit, None, self.clear_button))
        folder = Label(str(self._store.folder), "caption", wrap=True)
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text = (
            "Finished solves are kept, so that a game is never solved twice. Over the limit, those used "
            "longest ago are deleted; 0 keeps none. Your own sessions and batches are found where they lie. "
            "They do not count, and are never changed or deleted."
        )
        body = container(vbox(self.usage, self._controls, self.problem, folder, spacing=10))
        super().__init__(parent, "Stored solves", text, ["OK", "Cancel"], body)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._shown_limit: float | None = None
        self._run(lambda: None)

    def choose(self, choice: str) -> None:
        self.limit.interpretText()
        if choice == "OK" and self._shown_limit not in (None, self.limit.value()):
            self._run(partial(self._store.set_limit, round(self.limit.value() * _GB)), self.accept)
        else:
            super().choose(choice)

    def _run(self, change: Callable[[], object], then: Callable[[], object] = lambda: None) -> None:
        def work(_: object) -> StoreUsage:
            change()
            return self._store.usage()

        def done(usage: StoreUsage) -> None:
            self._show(usage)
            then()

        self._controls.setEnabled(False)
        Task(self, work, done, self._fail)

    def _show(self, usage: StoreUsage) -> None:
        solves = f"{usage.solves:,} solve{'s' * (usage.solves != 1)}"
        self.usage.setText(f"{solves}: {bytes_text(usage.size)} of {bytes_text(usage.limit)}")
        if self._shown_limit is None:
            self.limit.setValue(usage.limit / _GB)
            self._shown_limit = self.limit.value()
        self.problem.show_text(None)
        self._controls.setEnabled(True)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.problem.show_text(str(error))
        self._controls.setEnabled(self._shown_limit is not None)
