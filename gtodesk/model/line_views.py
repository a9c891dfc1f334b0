"""The lines of a solve that pages watch: their views, and the jobs that re-solve them."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from gtodesk.model.events import Event
from gtodesk.model.scheduler import Callback, Job, Scheduler
from gtosolver.progress import ProgressToken
from gtosolver.solution import NodeView, Runner, StrategyOrigin

OnView = Callable[[NodeView], object]


class _Solve(Protocol):
    runner: Runner | None
    scheduler: Scheduler
    progressed: Event

    @property
    def has_strategy(self) -> bool: ...

    @property
    def is_quick(self) -> bool: ...

    @property
    def is_at_rest(self) -> bool: ...


class LineViews:
    def __init__(self, solve: _Solve) -> None:
        self._solve, self._post = solve, solve.scheduler.post
        self.is_given_up = False  # the user has cancelled the re-solve of the line on show
        self._watched: list[tuple[str, OnView]] = []
        self._origin: StrategyOrigin | None = None  # of the live line's last view
        self._resolving: Job | None = None
        self._viewing_others: list[Job] = []  # one for each watched line but the live one

    def watch(self, line: str, on_view: OnView) -> Callback:
        """Send views of `line` until the result is called. Of several lines, the newest stays live."""

        def unwatch() -> None:
            was_live = self._watched[-1] == (line, on_view)
            self._watched.remove((line, on_view))
            self.rewatch() if was_live else self.view_other_lines()

        self._watched.append((line, on_view))
        self.rewatch()
        return unwatch

    def rewatch(self) -> None:
        self.drop_resolve()
        if self._solve.runner is not None:
            self._solve.runner.watch(self._live_line)
            self.view_other_lines()

    @property
    def _live_line(self) -> str | None:
        return self._watched[-1][0] if self._watched else None

    def follow_resolve(self) -> None:
        """The runner re-solves a left-out street or a rare line by itself. This shows that as a job."""
        if (
            self._solve.is_at_rest
            and self._solve.runner
            and self._origin in (StrategyOrigin.PENDING, StrategyOrigin.SOLVING)
        ):
            if self._resolving is None:
                line = self._live_line or ""
                self._resolving = Job(self._solve.scheduler, "Re-solve", line, text="Solving the line")
                self._resolving.submit(lambda: None, self._give_up_line)
        elif self._resolving is not None:
            job, self._resolving = self._resolving, None
            job.end()

    def _give_up_line(self) -> None:
        assert self._solve.runner is not None
        self._solve.runner.watch(None)
        self.drop_resolve(is_given_up=True)

    def drop_resolve(self, is_given_up: bool = False) -> None:
        self._origin = None
        self.follow_resolve()
        if is_given_up != self.is_given_up:
            self.is_given_up = is_given_up
            self._solve.progressed.emit()

    def view_other_lines(self) -> None:
        for job in self._viewing_others:
            job.cancel()
        # Asked for a view before it has a strategy, the runner would make a solver outside the queue.
        lines = {line for line, _ in self._watched if line != self._live_line and self._solve.has_strategy}
        self._viewing_others = (
            [self._view_once(self._solve.runner, line) for line in lines] if self._solve.runner else []
        )

    def _view_once(self, runner: Runner, line: str) -> Job:
        """It is a job because the line may need a re-solve."""

        def finish(future: Future[NodeView]) -> None:
            self._post(job.end)
            if not future.cancelled() and future.exception() is None:
                self.post_view(future.result())

        job, progress = Job(self._solve.scheduler, "Re-solve", line, text="Solving the line"), ProgressToken()
        job.submit(lambda: None, progress.cancel)
        runner.submit(lambda solution: solution.view(line, progress=progress)).add_done_callback(finish)
        return job

    def post_view(self, view: NodeView) -> None:
        self._post(lambda: self._deliver(view))

    def _deliver(self, view: NodeView) -> None:
        if (
            view.is_quick != self._solve.is_quick
        ):  # It crossed the takeover, after which views are asked for anew.
            return
        if view.line == self._live_line and not self.is_given_up:
            self._origin = view.origin
            self.follow_resolve()
        for line, on_view in tuple(self._watched):
            if line == view.line and (line, on_view) in self._watched:
                on_view(view)
