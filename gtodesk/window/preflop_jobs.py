"""Preflop work: opening the games that come solved, and solving, refining and stopping the others."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gtodesk.model.draft import Draft
from gtodesk.model.game_draft import without_locks
from gtodesk.model.preflop_study import PreflopStudy, PreflopWork, Solved
from gtodesk.model.scheduler import Job, JobState, error_message
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import LatestTask, Task, TaskFunction
from gtodesk.widgets import dialogs
from gtodesk.window.run_bar import RunBar
from gtodesk.window.solve_controller import KEEP, REPLACE
from gtosolver import io, preflop
from gtosolver.progress import ProgressToken


class PreflopJobs(QObject):
    """Follows every tab's game."""

    def __init__(self, window: QWidget, workspace: Workspace, bar: RunBar) -> None:
        super().__init__(window)
        self._window, self._workspace, self._bar = window, workspace, bar
        self._workers: dict[Study, _Worker] = {}
        workspace.studies_changed.connect(self._follow_studies)
        workspace.study_closed.connect(self._forget)
        workspace.preflop_requested.connect(self._request)
        self._follow_studies()

    def _follow_studies(self) -> None:
        for study in self._workspace.studies:
            if study not in self._workers:
                self._workers[study] = _Worker(self, self._workspace, study.preflop)

    def _forget(self, study: Study) -> None:
        self._workers.pop(study).close()

    def _request(self, study: Study, work: PreflopWork | None) -> None:
        part, worker = study.preflop, self._workers[study]
        if work is None:
            worker.stop()
        elif part.job is not None:
            return
        elif work is not PreflopWork.SOLVE:
            worker.refine() if work is PreflopWork.REFINE else worker.solve_unlocked()
        elif (game := part.draft.game) is None:
            causes = [str(error) for error in part.draft.errors]
            dialogs.tell_all(self._window, "This game cannot be solved yet", causes)
        elif self._may_replace(study, game):
            worker.solve(game, self._bar.goal().iterations)

    def _may_replace(self, study: Study, game: "preflop.PreflopGame") -> bool:
        solution = study.preflop.own_solution
        if solution is None or not solution.refined or _differs_only_in_locks(solution.game, game):
            return True
        text = f"It was refined on {solution.refined_flops:,} flops, which do not carry over to another game."
        choice = dialogs.ask(self._window, "Replace the current solution?", text, [KEEP, REPLACE, "Cancel"])
        if choice == KEEP:
            kept = Study(Draft(), f"{solution.game.title} (before)")
            kept.preflop.open(io.PreflopSession(solution.game.table, solution, study.preflop.line))
            self._workspace.add(kept, select=False)
        return choice in (REPLACE, KEEP)


def _differs_only_in_locks(first: "preflop.PreflopGame", second: "preflop.PreflopGame") -> bool:
    return replace(first, locks=()) == replace(second, locks=())


class _Worker(QObject):
    """One tab's work. Each solution that it reaches goes to the study at once, so cancelling loses little."""

    def __init__(self, owner: QObject, workspace: Workspace, part: PreflopStudy) -> None:
        super().__init__(owner)
        self._workspace, self._scheduler, self._part = workspace, workspace.scheduler, part
        self._opening = LatestTask(self)
        self._wanted: preflop.PreflopGame | None = None
        self._task: Task | None = None
        part.changed.connect(self._follow)
        self._follow()

    def solve(self, game: "preflop.PreflopGame", iterations: int | None) -> None:
        self._run(PreflopWork.SOLVE, partial(self._solved, game, self._part.solution, iterations, self._post))

    def solve_unlocked(self) -> None:
        if (solution := self._part.solution) is not None:
            self._run(
                PreflopWork.COMPARE, partial(self._solved, without_locks(solution.game), solution, None, None)
            )

    def refine(self) -> None:
        def work(progress: ProgressToken) -> Solved | None:
            assert solution is not None
            threads = self._scheduler.threads
            preflop.refine_preflop(solution, threads=threads, progress=progress, on_round=self._post)
            return None

        if (solution := self._part.solution) is not None:
            self._run(PreflopWork.REFINE, work)

    def stop(self) -> None:
        """End with what there is. Asked again, give up what is still being finished."""
        part, task = self._part, self._task
        if task is None or part.job is None:
            return
        if part.is_halting or part.job.state is JobState.WAITING or part.work is PreflopWork.COMPARE:
            task.cancel()
        else:
            task.progress.hurried.set()
            part.is_halting = True
            part.changed.emit()

    def close(self) -> None:
        self._part.changed.disconnect(self._follow)
        self._opening.cancel()
        if self._task is not None:
            self._task.cancel()
        self.deleteLater()

    def _run(self, kind: PreflopWork, work: TaskFunction) -> None:
        job = Job(self._scheduler, kind.value, self._part.title, is_long=True)
        self._part.set_error()
        self._part.set_work(kind, job)
        done = self._part.keep if kind is PreflopWork.COMPARE else self._show
        self._task = Task(self, work, done, self._fail, job=job)
        self._task.ended.connect(self._end)

    def _solved(
        self,
        game: "preflop.PreflopGame",
        before: "preflop.PreflopSolution | None",
        iterations: int | None,
        on_check: "Callable[[preflop.PreflopSolution], None] | None",
        progress: ProgressToken,
    ) -> Solved:
        """On the job's thread. Refined flops carry over to the same game with other locks."""
        kept = before if before and before.refined and _differs_only_in_locks(before.game, game) else None
        if kept is None and (shipped := _shipped(game)):
            return shipped
        solution = preflop.solve_preflop(
            game,
            iterations=iterations,
            threads=self._scheduler.threads,
            progress=progress,
            on_check=on_check,
            refined=kept.refined if kept else None,
            tree=kept.tree.with_locks_of(game) if kept else None,
        )
        return Solved(solution)

    def _post(self, solution: "preflop.PreflopSolution") -> None:
        """From the job's thread."""
        self._scheduler.post(partial(self._show, Solved(solution)))

    def _show(self, solved: Solved | None) -> None:
        if solved is not None and not self._workspace.is_shut_down:
            self._part.show(solved)

    def _fail(self, error: Exception) -> None:
        self._part.set_error(error_message(error))

    def _end(self) -> None:
        self._task = None
        self._part.set_work(None, None)

    def _follow(self) -> None:
        part = self._part
        wanted = part.draft.game if part.wants_shipped and not self._workspace.is_shut_down else None
        if wanted != self._wanted:
            self._wanted = wanted
            self._opening.cancel()
            if wanted is not None:
                self._opening.run(lambda _: _shipped(wanted), self._show, self._fail)


def _shipped(game: "preflop.PreflopGame") -> Solved | None:
    if (solution := io.common_solution(game)) is None:
        return None
    solution.view(values=False)  # The first view reads the equities, which should not fall to a click.
    return Solved(solution, is_shipped=True)
