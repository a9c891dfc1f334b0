"""One solve of one spot, as the window sees it."""

import enum
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from gtodesk.state.events import Event
from gtodesk.state.heap import release_freed_memory
from gtosolver.engine.accuracy import Accuracy
from gtosolver.errors import InputError
from gtosolver.solution.play import as_play
from gtosolver.solution.progress import Goal, Progress, State
from gtosolver.solution.runner import Runner
from gtosolver.solution.view import NodeView, Solution
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree

Post = Callable[[Callable[[], object]], None]
"""Has a call made on the thread that owns the state."""


class Status(enum.Enum):
    QUEUED = enum.auto()
    PREPARING = enum.auto()
    RUNNING = enum.auto()
    PAUSED = enum.auto()
    DONE = enum.auto()
    FAILED = enum.auto()


_STATUS_OF_STATE = {
    State.PREPARING: Status.PREPARING,
    State.SOLVING: Status.RUNNING,
    State.PAUSED: Status.PAUSED,
    State.FAILED: Status.FAILED,
}


class Solve:
    """Mirrors a runner on the state's own thread. Its spot never changes: other inputs make another Solve."""

    def __init__(self, source: Spot | Solution, post: Post, threads: int | None = None) -> None:
        self.progressed = Event()
        self.viewed = Event()  # with a NodeView of a watched line
        self.spot = source if isinstance(source, Spot) else source.spot
        self.tree = BettingTree(source) if isinstance(source, Spot) else source.tree
        self.is_fixed = not isinstance(source, Spot) and not as_play(source).is_equilibrium
        """An exploit, a model's play or a worst case, which solving the spot would not bring back."""
        self.runner: Runner | None = None
        self.progress = Progress()
        self.goal = Goal()
        self.error: Exception | None = None
        self.is_queued = False
        self.is_halting = False  # asked to pause or stop, which waits for the end of the iteration
        self._post, self._threads = post, threads
        self._watched: list[str] = []
        self._closed = False
        if not isinstance(source, Spot):
            self._make_runner(source)

    @property
    def status(self) -> Status:
        return Status.QUEUED if self.is_queued else _STATUS_OF_STATE.get(self.progress.state, Status.DONE)

    @property
    def is_working(self) -> bool:
        return self.status in (Status.PREPARING, Status.RUNNING)

    @property
    def is_under_way(self) -> bool:
        return self.status not in (Status.DONE, Status.FAILED)

    @property
    def iteration(self) -> int:
        return self.progress.iteration

    @property
    def history(self) -> tuple[Accuracy, ...]:
        return self.progress.history

    @property
    def has_strategy(self) -> bool:
        """Whether there is anything to show, to save or to lose."""
        return self.iteration > 0 or (self.runner is not None and not self.runner.can_solve)

    @property
    def can_go_further(self) -> bool:
        return self.runner is not None and self.runner.can_solve and self.status is not Status.FAILED

    def enqueue(self, goal: Goal) -> None:
        self.goal, self.is_queued, self.error = goal, True, None
        self.progressed.emit()

    def start(self) -> None:
        """Leave the queue, and go on from a pause or set out for the goal."""
        self.is_queued = False
        runner = self.runner or self._make_runner(self.spot)
        if self.progress.state is State.PAUSED:
            runner.resume()
        else:
            runner.solve(self.goal.target, self.goal.iterations)
        self._rewatch()
        self._follow(replace(self.progress, state=State.PREPARING))  # until the runner reports

    def pause(self) -> None:
        if self.runner is not None:
            self.runner.pause()
        self._halt()

    def stop(self) -> None:
        self.is_queued = False
        if self.runner is not None:
            self.runner.stop()
        self._halt()

    def dismiss_error(self) -> None:
        self.error = None
        self.progressed.emit()

    def watch(self, line: str) -> None:
        """Send views of `line` to `viewed`. Of several lines, the newest stays live while solving."""
        self._watched.append(line)
        self._rewatch()

    def unwatch(self, line: str) -> None:
        was_live = self._watched[-1] == line
        self._watched.remove(line)
        if was_live:
            self._rewatch()

    def close(self, then: Callable[[], object]) -> threading.Thread:
        """Abort and free the solver on another thread, which may take a moment, and call `then` after."""

        def close_runner() -> None:
            if runner is not None:
                runner.close()
                release_freed_memory()
            self._post(then)

        runner, self.runner, self._closed = self.runner, None, True
        thread = threading.Thread(target=close_runner, name="close solve")
        thread.start()
        return thread

    def _halt(self) -> None:
        self.is_halting = self.is_working
        self.progressed.emit()

    def _make_runner(self, source: Spot | Solution) -> Runner:
        self.runner = Runner(
            source,
            threads=self._threads,
            low_priority=True,
            on_progress=lambda progress: self._post(lambda: self._follow(progress)),
            on_view=self._post_view,
            on_error=lambda error: self._post(lambda: self._fail(error)),
        )
        self.progress = self.runner.progress
        return self.runner

    def _follow(self, progress: Progress) -> None:
        if self._closed:
            return
        was_working, self.progress = self.is_working, progress
        if was_working and not self.is_working:
            self.is_halting = False
            self._view_other_lines()
        self.progressed.emit()

    def _fail(self, error: Exception) -> None:
        self.error = error
        self.progressed.emit()
        if not isinstance(error, InputError | MemoryError | OSError):
            raise error  # a fault of ours, for the application's exception hook

    def _rewatch(self) -> None:
        if self.runner is not None:
            self.runner.watch(self._watched[-1] if self._watched else None)
            self._view_other_lines()

    def _view_other_lines(self) -> None:
        if self.runner is not None:
            for line in set(self._watched) - set(self._watched[-1:]):
                self.runner.view(line).add_done_callback(self._post_outcome)

    def _post_outcome(self, future: Future[NodeView]) -> None:
        if not future.cancelled() and future.exception() is None:
            self._post_view(future.result())

    def _post_view(self, view: NodeView) -> None:
        self._post(lambda: self.viewed.emit(view))
