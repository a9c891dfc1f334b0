"""A solve: it queues its `Runner` with the scheduler, and brings its progress to the model's thread."""

import enum
import itertools
from dataclasses import replace
from functools import partial

from gtodesk.model.events import Event
from gtodesk.model.keeping import Keeping
from gtodesk.model.line_views import LineViews, OnView
from gtodesk.model.planning import SolvePlan
from gtodesk.model.scheduler import SOLVE_JOB, Callback, Job, JobState, Scheduler, error_message
from gtosolver.engine import Accuracy, SolveGoal, SolveState, estimate_memory, quick_memory
from gtosolver.game import BettingTree, Spot
from gtosolver.solution import (
    TAKEOVER_EXPLOITABILITY,
    Runner,
    RunnerProgress,
    Solution,
)

_solve_numbers = itertools.count()


class SolveStatus(enum.Enum):
    QUEUED = enum.auto()
    PREPARING = enum.auto()
    RUNNING = enum.auto()
    PAUSED = enum.auto()
    DONE = enum.auto()
    FAILED = enum.auto()


_STATUS_OF_STATE = {
    SolveState.PREPARING: SolveStatus.PREPARING,
    SolveState.SOLVING: SolveStatus.RUNNING,
    SolveState.PAUSED: SolveStatus.PAUSED,
    SolveState.FAILED: SolveStatus.FAILED,
}


class Solve:
    """A runner, as the model sees it. Its spot never changes: other inputs make another `Solve`.

    While it `is_quick`, views and jobs get the quick solve, and its progress is that of the exact one behind.
    """

    def __init__(self, source: Spot | Solution, scheduler: Scheduler) -> None:
        self.progressed = Event()
        self.taken_over = Event()  # by the exact solve, from the quick one
        self.number = next(_solve_numbers)
        self.scheduler = scheduler
        self.spot = source if isinstance(source, Spot) else source.spot
        self.tree = BettingTree(source) if isinstance(source, Spot) else source.tree
        self.is_fixed = not isinstance(source, Spot) and not source.is_equilibrium
        """An exploit, an opponent model or a worst case, which solving the spot would not bring back."""
        self.departure = "" if isinstance(source, Spot) else source.departure  # which of them, in a sentence
        self.is_recalled = False  # from the store, and not solved further since
        self.keeping: Keeping | None = None  # of the strategy on show, in the store
        self.runner: Runner | None = None
        self.progress = RunnerProgress()
        self.goal, self.plan = SolveGoal(), SolvePlan()
        self.error = ""
        self.job: Job | None = None  # while it is under way
        self.is_halting = False  # asked to pause or stop, which waits for the end of the iteration
        self.views = LineViews(self)
        self._is_quick_due = False  # until the job's quick solve has ended
        self._post = scheduler.post
        self._closed = False
        if not isinstance(source, Spot):
            self._make_runner(source)

    @property
    def status(self) -> SolveStatus:
        if self.is_queued:
            return SolveStatus.QUEUED
        return _STATUS_OF_STATE.get(self.progress.state, SolveStatus.DONE)

    @property
    def is_queued(self) -> bool:
        return self.job is not None and self.job.state is JobState.WAITING

    @property
    def is_working(self) -> bool:
        return self.status in (SolveStatus.PREPARING, SolveStatus.RUNNING)

    @property
    def is_under_way(self) -> bool:
        return self.status not in (SolveStatus.DONE, SolveStatus.FAILED)

    @property
    def iteration(self) -> int:
        return self.progress.iteration

    @property
    def is_quick(self) -> bool:
        return self.progress.quick is not None

    @property
    def is_solving_quickly(self) -> bool:
        return self._is_quick_due and self.is_working

    @property
    def shown_iteration(self) -> int:
        return 0 if self.is_quick else self.iteration

    @property
    def is_shown_changing(self) -> bool:
        """Whether the strategy on show is being iterated."""
        return self.is_working and not self.is_quick

    @property
    def is_at_rest(self) -> bool:
        """Whether the strategy on show holds still, so that a line of it can be solved again."""
        return self.is_quick or self.status in (SolveStatus.PAUSED, SolveStatus.DONE)

    @property
    def holds_tables(self) -> bool:
        return self.runner is not None and self.runner.holds_tables

    @property
    def history(self) -> tuple[Accuracy, ...]:
        return self.progress.history

    @property
    def has_strategy(self) -> bool:
        """Whether there is anything to show, to save or to lose."""
        return self.iteration > 0 or self.is_quick or (self.runner is not None and not self.runner.can_solve)

    @property
    def can_continue(self) -> bool:
        is_intact = self.is_quick or self.status is not SolveStatus.FAILED
        return self.runner is not None and self.runner.can_solve and is_intact

    @property
    def fraction_done(self) -> float | None:
        """From 0 to 1, or None while there is no telling."""
        progress = self.progress
        if self.status in (SolveStatus.QUEUED, SolveStatus.PREPARING):
            return (progress.quick_fraction or None) if self.status is SolveStatus.PREPARING else 0.0
        if not self.is_under_way:
            return float(self.has_strategy and progress.state in (SolveState.FINISHED, SolveState.IDLE))
        if not progress.seconds or progress.seconds_left is None:
            return 0.0
        return progress.seconds / (progress.seconds + progress.seconds_left)

    def enqueue(self, goal: SolveGoal, title: str, on_cancel: Callback, plan: SolvePlan) -> None:
        """A quick solve answers a click, so it is a short job. The exact one then joins the queue."""
        self.goal, self.error = goal, ""
        if self.job is not None:
            self.job.resume()
            return
        self.plan, self._is_quick_due = plan, plan.is_quick_first and not self.has_strategy
        is_short = self._is_quick_due and not (plan.must_wait or self.scheduler.is_compiling)
        size = quick_memory if self._is_quick_due and plan.shortfall else estimate_memory
        job = self.job = Job(
            self.scheduler,
            SOLVE_JOB,
            title,
            is_long=not is_short,
            can_pause=not self._is_quick_due,
            memory=None if self.holds_tables else partial(size, self.spot),
        )
        job.changed.connect(self.progressed.emit)
        job.submit(self._start, on_cancel, self.pause)

    def pause(self) -> None:
        if self.runner is not None:
            self.runner.pause()
        self._halt()

    def stop(self) -> None:
        if self.runner is not None:
            self.runner.stop()
        self._is_quick_due = False
        if self.is_queued:
            self._end_job()
        self._halt()

    def rest(self) -> None:
        """Stop, and keep only the strategy on show."""
        if self.job is not None:
            self.job.cancel()
        if self.runner is not None and self.is_quick:
            self.runner.drop_unshown()

    def dismiss_error(self) -> None:
        self.error = ""
        self.progressed.emit()

    def watch(self, line: str, on_view: OnView) -> Callback:
        return self.views.watch(line, on_view)

    def close(self) -> None:
        """Abort, and free the solver on another thread, which may take a moment."""
        runner, self.runner, self._closed = self.runner, None, True
        if runner is not None:
            runner.watch(None)
            self.scheduler.free(partial(_close_once_kept, runner, self.keeping))
        self._end_job()
        self.views.drop_resolve()
        self.views.view_other_lines()

    def _start(self) -> None:
        """Leave the queue, and go on from a pause or set out for the goal."""
        runner = self.runner or self._make_runner(self.spot)
        runner.threads = self.scheduler.threads
        if self.keeping and not self.keeping.is_quick:
            self.keeping.give_up()
            self.keeping = None
        if self._is_quick_due:
            runner.solve_quickly()
        elif self.progress.state is SolveState.PAUSED:
            runner.resume()
        else:
            runner.solve(self.goal.target, self.goal.iterations)
        if not self.is_quick:  # whose line is not outdated, and may be halfway through a solve
            self.views.rewatch()
        self._follow(replace(self.progress, state=SolveState.PREPARING))  # until the runner reports

    def _end_job(self) -> None:
        job, self.job = self.job, None
        if job is not None:
            job.end()

    def _halt(self) -> None:
        self.is_halting = self.is_working
        self.progressed.emit()

    def _make_runner(self, source: Spot | Solution) -> Runner:
        self.runner = Runner(
            source,
            threads=self.scheduler.threads,
            low_priority=True,
            quick_first=True,
            on_progress=lambda progress: self._post(lambda: self._follow(progress)),
            on_view=self.views.post_view,
            on_error=lambda error: self._post(lambda: self._fail(error)),
        )
        self.progress = self.runner.progress
        return self.runner

    def _follow(self, progress: RunnerProgress) -> None:
        if self._closed:
            return
        was_working, had_strategy, was_quick = self.is_working, self.has_strategy, self.is_quick
        self.progress = progress
        if has_halted := was_working and not self.is_working:
            self.is_halting = False
        self._keep_if_finished(was_quick)
        if was_quick and not self.is_quick:
            self.views.rewatch()
            self.taken_over.emit()
        elif had_strategy != self.has_strategy or (has_halted and not self.is_quick):
            self.views.view_other_lines()
        self.views.follow_resolve()
        if self.job is None or self.is_queued:
            self.progressed.emit()
        elif self.is_working:
            self.job.report(self.fraction_done, self._step_text)
        elif self.status is SolveStatus.PAUSED:
            self.job.set_paused()
        elif self._is_quick_due and self.has_strategy and not self.plan.shortfall:
            self._is_quick_due, self.job.can_pause, self.job.fraction = False, True, None
            self.job.make_long()
        else:
            self._end_job()

    def _keep_if_finished(self, was_quick: bool) -> None:
        """A solve that was cut short counts too, once it is better than a quick one."""
        if was_quick and not self.is_quick:
            self.keeping, self.is_recalled = None, False
        accuracy, enough = self.progress.accuracy, max(self.goal.target, TAKEOVER_EXPLOITABILITY)
        is_good = accuracy is not None and accuracy.exploitability_percent <= enough
        is_exact_due = is_good and self.progress.state in (SolveState.FINISHED, SolveState.STOPPED)
        if self.runner and not (self.keeping or self.is_recalled) and (self.is_quick or is_exact_due):
            self.keeping = Keeping(self.runner, self.is_quick)

    @property
    def _step_text(self) -> str:
        if self._is_quick_due:
            return "Solving quickly"
        return f"Solving to {self.goal.target:g}%" if self.status is SolveStatus.RUNNING else "Preparing"

    def _fail(self, error: Exception) -> None:
        self.views.drop_resolve()
        self.error = error_message(error)
        self.progressed.emit()


def _close_once_kept(runner: Runner, keeping: Keeping | None) -> None:
    if keeping:
        keeping.wait()
    runner.close()
