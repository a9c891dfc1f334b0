"""The study: one tab, with its draft, the solve made from it, and the user's line and notes.

A `Solve` queues its `Runner` with the scheduler, and brings the runner's progress and node views over to the
thread that owns the model.
"""

import dataclasses
import enum
import itertools
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from gtodesk.model.draft import Draft
from gtodesk.model.events import Event
from gtodesk.model.keeping import Keeping
from gtodesk.model.planning import SolvePlan
from gtodesk.model.preflop_study import PreflopContents, PreflopStudy
from gtodesk.model.scheduler import SOLVE_JOB, Callback, Job, JobState, Scheduler, error_message
from gtosolver import io
from gtosolver.engine import Accuracy, SolveGoal, SolveState, estimate_memory, quick_memory
from gtosolver.game import BettingTree, Spot, positions_along
from gtosolver.io import SessionExtra
from gtosolver.progress import ProgressToken
from gtosolver.solution import (
    TAKEOVER_EXPLOITABILITY,
    NodeView,
    Runner,
    RunnerProgress,
    Solution,
    StrategyOrigin,
)

OnView = Callable[[NodeView], object]

_solve_numbers = itertools.count()


@dataclasses.dataclass(frozen=True, slots=True)
class StudyContents:
    """What a study holds at one moment, in a form that is cheap to compare."""

    inputs: Mapping[str, Any]
    notes: Mapping[str, str]
    attachments_revision: int
    solve_number: int | None  # None without a strategy
    iteration: int  # 0 for a quick solve
    preflop: PreflopContents


@dataclasses.dataclass(frozen=True, slots=True)
class SaveDepth:
    """How much of a solve a file holds: the last street, and whether it can be solved further."""

    keep: str
    resumable: bool = False
    is_quick: bool = False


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
        self.is_recalled = False  # from the store, and not solved further since
        self.keeping: Keeping | None = None  # of the strategy on show, in the store
        self.runner: Runner | None = None
        self.progress = RunnerProgress()
        self.goal, self.plan = SolveGoal(), SolvePlan()
        self.error = ""
        self.job: Job | None = None  # while it is under way
        self.is_halting = False  # asked to pause or stop, which waits for the end of the iteration
        self.is_line_given_up = False  # the user has cancelled the re-solve of the line on show
        self._is_quick_due = False  # until the job's quick solve has ended
        self._post = scheduler.post
        self._watched: list[tuple[str, OnView]] = []
        self._origin: StrategyOrigin | None = None  # of the live line's last view
        self._resolving: Job | None = None
        self._viewing_others: list[Job] = []  # one for each watched line but the live one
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
        """Send views of `line` until the result is called. Of several lines, the newest stays live."""

        def unwatch() -> None:
            was_live = self._watched[-1] == (line, on_view)
            self._watched.remove((line, on_view))
            self.rewatch() if was_live else self._view_other_lines()

        self._watched.append((line, on_view))
        self.rewatch()
        return unwatch

    def rewatch(self) -> None:
        self._drop_resolve(is_given_up=False)
        if self.runner is not None:
            self.runner.watch(self._live_line)
            self._view_other_lines()

    def close(self) -> None:
        """Abort, and free the solver on another thread, which may take a moment."""
        runner, self.runner, self._closed = self.runner, None, True
        if runner is not None:
            runner.watch(None)
            self.scheduler.free(partial(_close_once_kept, runner, self.keeping))
        self._end_job()
        self._drop_resolve(is_given_up=False)
        self._view_other_lines()

    @property
    def _live_line(self) -> str | None:
        return self._watched[-1][0] if self._watched else None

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
            self.rewatch()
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
            on_view=self._post_view,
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
            self.rewatch()
            self.taken_over.emit()
        elif had_strategy != self.has_strategy or (has_halted and not self.is_quick):
            self._view_other_lines()
        self._follow_resolve()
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

    def _follow_resolve(self) -> None:
        """The runner re-solves a left-out street or a rare line by itself. This shows that as a job."""
        is_at_rest = self.is_quick or self.status in (SolveStatus.PAUSED, SolveStatus.DONE)
        if is_at_rest and self.runner and self._origin in (StrategyOrigin.PENDING, StrategyOrigin.SOLVING):
            if self._resolving is None:
                line = self._live_line or ""
                self._resolving = Job(self.scheduler, "Re-solve", line, text="Solving the line")
                self._resolving.submit(lambda: None, self._give_up_line)
        elif self._resolving is not None:
            job, self._resolving = self._resolving, None
            job.end()

    def _give_up_line(self) -> None:
        assert self.runner is not None
        self.runner.watch(None)
        self._drop_resolve(is_given_up=True)

    def _drop_resolve(self, is_given_up: bool) -> None:
        self._origin = None
        self._follow_resolve()
        if is_given_up != self.is_line_given_up:
            self.is_line_given_up = is_given_up
            self.progressed.emit()

    def _fail(self, error: Exception) -> None:
        self._drop_resolve(is_given_up=False)
        self.error = error_message(error)
        self.progressed.emit()

    def _view_other_lines(self) -> None:
        for job in self._viewing_others:
            job.cancel()
        # Asked for a view before it has a strategy, the runner would make a solver outside the queue.
        lines = {line for line, _ in self._watched if line != self._live_line and self.has_strategy}
        self._viewing_others = [self._view_once(self.runner, line) for line in lines] if self.runner else []

    def _view_once(self, runner: Runner, line: str) -> Job:
        """It is a job because the line may need a re-solve."""

        def finish(future: Future[NodeView]) -> None:
            self._post(job.end)
            if not future.cancelled() and future.exception() is None:
                self._post_view(future.result())

        job, progress = Job(self.scheduler, "Re-solve", line, text="Solving the line"), ProgressToken()
        job.submit(lambda: None, progress.cancel)
        runner.submit(lambda solution: solution.view(line, progress=progress)).add_done_callback(finish)
        return job

    def _post_view(self, view: NodeView) -> None:
        self._post(lambda: self._deliver(view))

    def _deliver(self, view: NodeView) -> None:
        if view.is_quick != self.is_quick:  # It crossed the takeover, after which views are asked for anew.
            return
        if view.line == self._live_line and not self.is_line_given_up:
            self._origin = view.origin
            self._follow_resolve()
        for line, on_view in tuple(self._watched):
            if line == view.line and (line, on_view) in self._watched:
                on_view(view)


@dataclasses.dataclass(frozen=True, eq=False, slots=True)
class EarlierSolve:
    """A solve that was set aside, with how its study stood then."""

    solve: Solve
    line: str
    stored_depth: SaveDepth | None
    shown_with: tuple[Spot, ...]
    """Inputs other than its own under which it was on show, such as with locks that were not solved yet."""


def _close_once_kept(runner: Runner, keeping: Keeping | None) -> None:
    if keeping:
        keeping.wait()
    runner.close()


class Study:
    """One tab. Editing its draft never alters its solve, which keeps the spot that it was made from.

    A solve that was set aside comes back as soon as the inputs are its own again, as after Undo.
    """

    def __init__(self, draft: Draft, name: str = "") -> None:
        self.changed = Event()
        self.solve_replaced = Event()
        self.taken_over = Event()  # the solve's quick strategy has given way to its exact one
        self.progressed = Event()
        self.line_changed = Event()
        self.notes_changed = Event()
        self.comparison_requested = Event()  # of the solve with one that has the new locks
        self.hand_requested = Event()  # with a player, and the index of a hand for the explorer to pin
        for event in (self.progressed, self.line_changed, self.notes_changed):
            event.connect(self.changed.emit)
        self.draft = draft
        self.preflop = PreflopStudy()
        self.preflop.changed.connect(self.changed.emit)
        self.is_example = False  # Its spot was put there for want of another.
        self.name = name
        self.path: Path | None = None
        self.fingerprint = ""  # of that file, when it was last opened or saved here
        self.depth: SaveDepth | None = None  # at which it was last saved
        self.stored_depth: SaveDepth | None = None  # of the file that the solve is read from, if any
        self.solve: Solve | None = None
        self.earlier: list[EarlierSolve] = []
        self.boards_shown: set[frozenset[int]] = set()
        self.line = ""
        self.keeps_line = False  # for the next solve, which would otherwise open on the spot's played line
        self.is_locking = False  # the tools for locks are open, so the inputs are about to change
        self.notes: dict[str, str] = {}
        self.hand: io.ImportedHand | None = None  # that it was imported from; it is not saved
        self.attachments: dict[str, SessionExtra] = {}
        self._inputs = draft.table()
        self._attachments_revision = 0
        self._is_stale: bool | None = None
        self._shown_with: tuple[Spot, ...] = ()
        self._saved: StudyContents | None = self.contents()
        draft.changed.connect(self._inputs_edited)

    @property
    def title(self) -> str:
        return self._title(self.name) if self.path is None else self.path.stem

    @property
    def is_preflop_only(self) -> bool:
        """Whether the user has chosen a preflop game, and made nothing of the spot."""
        is_untouched = self.is_example and self.draft.undo_label is None and not self.notes
        is_chosen = self.preflop.draft.undo_label is not None or self.preflop.own_solution is not None
        is_unsolved = self.solve is None or self.solve.is_recalled
        return self.preflop.is_used and (not self.draft.value or (is_untouched and is_chosen and is_unsolved))

    @property
    def inputs_title(self) -> str:
        """For the inputs without the solve. A fixed strategy's title would mislabel their equilibrium."""
        return self._title("") if self.holds_fixed_strategy else self.title

    @property
    def holds_fixed_strategy(self) -> bool:
        return self.solve is not None and self.solve.is_fixed

    @property
    def is_stale(self) -> bool:
        """Whether the inputs now describe another game than the one solved."""
        if self._is_stale is None:
            self._is_stale = self.solve is not None and not is_same_game(self.draft.spot, self.solve.spot)
        return self._is_stale

    @property
    def is_modified(self) -> bool:
        """A solve from the store is no change, since it comes back with the inputs."""
        now, saved = self.contents(), self._saved
        if saved and self.solve and self.solve.is_recalled:
            now = replace(now, solve_number=saved.solve_number, iteration=saved.iteration)
        return now != saved

    @property
    def has_unsaved_strategy(self) -> bool:
        return self.solve is not None and self._is_unsaved(self.solve)

    @property
    def has_unsaved_preflop(self) -> bool:
        return self.preflop.contents().number not in (None, self._saved and self._saved.preflop.number)

    @property
    def unsaved_earlier(self) -> int:
        return sum(self._is_unsaved(each.solve) for each in self.earlier)

    def contents(self) -> StudyContents:
        solve = self.solve
        number, iteration = (
            (solve.number, solve.shown_iteration) if solve and solve.has_strategy else (None, 0)
        )
        return StudyContents(
            self._inputs, self.notes, self._attachments_revision, number, iteration, self.preflop.contents()
        )

    def mark_saved(self, contents: StudyContents | None, path: Path | None) -> None:
        """Record what the file at `path` holds; None if that is not what the study holds or ever held."""
        self._saved, self.path = contents, path
        self.changed.emit()

    def set_solve(self, solve: Solve | None) -> None:
        if self.solve is not None:
            self.solve.progressed.disconnect(self.progressed.emit)
            self.solve.taken_over.disconnect(self.taken_over.emit)
        self.solve, self.stored_depth, self._is_stale = solve, None, None
        line_before, self._shown_with = self.line, ()
        if solve is not None:
            self.keeps_line = False
            self.boards_shown.add(frozenset(solve.spot.deck.board))
            solve.progressed.connect(self.progressed.emit)
            solve.taken_over.connect(self.taken_over.emit)
            self.line = positions_along(solve.tree, self.line)[-1].line
        self.solve_replaced.emit()
        if self.line != line_before:
            self.line_changed.emit()
        self.changed.emit()  # Last, as a progress bar repaints the window at once, and pages must be ready.

    def set_aside(self, shown_with: Spot | None = None) -> None:
        """Leave the study without a solve, and keep that among the `earlier` if it has anything to show."""
        solve, others = self.solve, (*self._shown_with, *([shown_with] if shown_with else []))
        if solve is None:
            return
        if is_kept := solve.has_strategy:
            self.earlier.append(EarlierSolve(solve, self.line, self.stored_depth, others))
        self.set_solve(None)
        solve.rest() if is_kept else solve.close()

    def discard_earlier(self) -> None:
        earlier, self.earlier = self.earlier, []
        for each in earlier:
            each.solve.close()

    def set_line(self, line: str) -> None:
        if line != self.line:
            self.line = line
            self.line_changed.emit()

    def set_locking(self, is_locking: bool) -> None:
        if is_locking != self.is_locking:
            self.is_locking = is_locking
            self.changed.emit()

    def set_note(self, line: str, text: str) -> None:
        """An empty text removes the note."""
        notes = {key: note for key, note in {**self.notes, line: text}.items() if note.strip()}
        if notes != self.notes:
            self.notes = notes
            self.notes_changed.emit()

    def attach(self, extra: SessionExtra) -> None:
        """Keep a page's results with the study, in place of any of the same name. They are saved with it."""
        self.attachments[extra.name] = extra
        self._attachments_revision += 1
        self.changed.emit()

    def _title(self, name: str) -> str:
        if self.is_preflop_only and not name:
            return self.preflop.title
        names = self.draft.get("names")
        players = " v ".join(map(str, names)) if isinstance(names, list) else ""
        board, label = self.draft.text("board"), self.draft.text("title") or players
        described = label if board in label else f"{board} {label}"
        return " ".join((name or described).split()) or "Untitled"

    def _is_unsaved(self, solve: Solve) -> bool:
        in_file = self._saved and (self._saved.solve_number, self._saved.iteration)
        return (
            solve.has_strategy and not solve.is_recalled and (solve.number, solve.shown_iteration) != in_file
        )

    def _bring_back(self) -> None:
        spot, latest_first = self.draft.spot, self.earlier[::-1]
        own = [each for each in latest_first if is_same_game(spot, each.solve.spot)]
        shown = [each for each in latest_first if any(is_same_game(spot, it) for it in each.shown_with)]
        if back := next(iter(own + shown), None):
            self.earlier.remove(back)
            self.set_aside()
            self.set_line(back.line)
            self.set_solve(back.solve)
            self.stored_depth, self._shown_with = back.stored_depth, back.shown_with

    def _inputs_edited(self) -> None:
        self._inputs, self._is_stale = self.draft.table(), None
        if self.earlier and (self.solve is None or self.is_stale):
            self._bring_back()
        self.changed.emit()


def is_same_game(first: Spot | None, second: Spot) -> bool:
    """Whether a solve of one is a solve of the other: labels and opponent models aside."""
    return first is not None and first.game == second.game
