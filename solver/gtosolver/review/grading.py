"""Grading what waits in the database: preflop first, then the hero's flops, then the opponents'.

Each result is stored as it comes, so a run that is stopped carries on where it was. The hero's flops go from
the largest pot down. The opponents' go by lot, since a pot is large because of what they did in it.
"""

from collections import deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gtosolver.batch.flop_jobs import POLL_SECONDS, failure_reason
from gtosolver.batch.running import solve_on_cluster
from gtosolver.engine.memory import TooLargeError, bytes_text
from gtosolver.errors import Cancelled, InputError
from gtosolver.io.store import SolveStore
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.review.database import HandDatabase, storable
from gtosolver.review.decisions import Decision, counted
from gtosolver.review.flop_grades import FlopTask, grade_flop
from gtosolver.review.opponents import Opponent
from gtosolver.review.placing import HandPlacer
from gtosolver.review.stored_grades import read_task, store_flop
from gtosolver.review.trails import StreetSolver, Watched, watch_flop

_BATCH = 5000  # hands to a transaction, before the flop
_FLOP_BYTES = 800_000_000  # a quick solve with one size a street, and the later streets of its line


class Stage(IntEnum):
    PREFLOP = 0
    HERO_FLOPS = 1
    OPPONENT_FLOPS = 2


_ACTIVITIES = ("Grading before the flop", "Grading your flops", "Measuring the opponents' flops")


class GradingStatus(NamedTuple):
    """`done` of the `total` hands that waited for this stage. `hands` are those that were just stored."""

    stage: Stage
    done: int
    total: int
    hands: Sequence[int] = ()

    @property
    def text(self) -> str:
        return f"{_ACTIVITIES[self.stage]}: {self.done:,} of {self.total:,}"


def grade_hands(
    database: HandDatabase,
    through: Stage = Stage.OPPONENT_FLOPS,
    *,
    import_id: int | None = None,
    player: Opponent | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
    on_stored: Callable[[GradingStatus], object] = lambda _: None,
) -> None:
    """Each stage fills the bar anew. With a `player`, the opponents' flops are only that one's.

    A flop that fails for want of memory or of a worker goes on waiting, and is told of once the rest is done.
    """
    scope = "1" if import_id is None else f"id IN (SELECT hand FROM brought WHERE import = {import_id:d})"
    _grade_preflop(database, scope, threads, progress, on_stored)
    own = "1" if player is None else f"{player.id:d} IN (oop, ip)"
    orders = {
        Stage.HERO_FLOPS: "is_waiting ORDER BY pot DESC, id",
        Stage.OPPONENT_FLOPS: f"NOT is_watched AND {own} ORDER BY lot, id",
    }
    failures = []
    for stage in (stage for stage in orders if stage <= through):
        query = f"SELECT id FROM flops JOIN hands ON id = hand WHERE {scope} AND {orders[stage]}"
        with database.reading() as connection:
            waiting = deque(hand for (hand,) in connection.execute(query))
        queue = _FlopQueue(database, stage, waiting, progress, on_stored)
        if waiting and scheduler is not None:
            solve_on_cluster(queue, scheduler, threads)
        queue.run_here(threads)
        failures += queue.failures
    if failures:
        raise InputError(f"{counted(len(failures), 'flop')} could not be solved for now. {failures[0]}")


def _grade_preflop(
    database: HandDatabase,
    scope: str,
    threads: int | None,
    progress: ProgressToken,
    on_stored: Callable[[GradingStatus], object],
) -> None:
    with database.reading() as connection:
        query = f"SELECT id FROM hands WHERE NOT is_placed AND {scope} ORDER BY id"
        waiting = [hand for (hand,) in connection.execute(query)]
    placer = HandPlacer(database, threads, progress)
    for start in range(0, len(waiting), _BATCH):
        batch = waiting[start : start + _BATCH]
        text = GradingStatus(Stage.PREFLOP, start, len(waiting)).text
        placer.place(batch, progress.part(start / len(waiting), (start + len(batch)) / len(waiting), text))
        on_stored(GradingStatus(Stage.PREFLOP, start + len(batch), len(waiting), batch))


def _solve(
    stage: Stage, task: FlopTask, solver: StreetSolver, store: SolveStore | None, progress: ProgressToken
) -> list[Decision] | Watched | str:
    """What is wrong with the hand itself is its result, so that it never holds up the others."""
    try:
        if stage is Stage.HERO_FLOPS:
            return grade_flop(task, store, solver.threads, progress)
        return watch_flop(task, solver, progress)
    except TooLargeError:
        raise
    except InputError as error:
        reason = storable(str(error).rstrip("."))
        return reason if stage is Stage.HERO_FLOPS else Watched({}, reason)


@cache
def _workers_solver(threads: int) -> StreetSolver:
    return StreetSolver(threads)


def _solve_on_worker(
    stage: Stage, task: FlopTask | None, threads: int, _: Path, progress: ProgressToken
) -> Any:
    return task and _solve(stage, task, _workers_solver(threads), None, progress)


class _FlopQueue:
    """The flops of one stage, to solve here or as a `ClusterQueue`."""

    def __init__(
        self,
        database: HandDatabase,
        stage: Stage,
        waiting: deque[int],
        progress: ProgressToken,
        on_stored: Callable[[GradingStatus], object],
    ) -> None:
        self.waiting, self.progress, self.failures = waiting, progress, list[str]()
        self._database, self._on_stored = database, on_stored
        self._status, self._editions = GradingStatus(stage, 0, len(waiting)), dict[int, int]()

    def run_here(self, threads: int | None) -> None:
        def follow(fraction: float, _: str = "") -> None:
            self.tick("", fraction)
            while self.progress.paused.is_set():
                self.progress.cancelled.wait(POLL_SECONDS)
                self.tick("Paused", fraction)

        solver, store = StreetSolver(threads), SolveStore()
        while self.waiting:
            follow(0.0)
            task = self._task(hand := self.waiting.popleft())
            try:
                result = task and _solve(self._status.stage, task, solver, store, ProgressToken(follow))
            except Cancelled:
                raise
            except Exception as error:
                self.fail(hand, failure_reason(error))
            else:
                self.receive(hand, result)

    def tick(self, activity: str, under_way: float = 0.0, working: bool = True) -> None:
        status = self._status
        text = f"{status.text}. {activity}" if activity else status.text
        self.progress.report((status.done + under_way) / status.total, text)

    def admit(self, item: int, largest: int) -> int | str:
        if largest < _FLOP_BYTES:
            raise InputError(
                f"A flop needs about {bytes_text(_FLOP_BYTES)} of memory, and the largest worker can spare "
                f"{bytes_text(largest)}. Start fewer workers on a machine."
            )
        return _FLOP_BYTES

    def remote_work(self, item: int, threads: int) -> Callable[[Path, ProgressToken], Any]:
        return partial(_solve_on_worker, self._status.stage, self._task(item), threads)

    def receive(self, item: int, result: list[Decision] | Watched | str | None) -> None:
        if result is not None:
            store_flop(self._database, item, self._editions.pop(item), result)
        self._status = self._status._replace(done=self._status.done + 1, hands=(item,))
        self._on_stored(self._status)

    def fail(self, item: int, reason: str) -> None:
        self.failures.append(reason)
        self.receive(item, None)

    def _task(self, hand: int) -> FlopTask | None:
        """None if another process has done it meanwhile."""
        waits = "is_waiting" if self._status.stage is Stage.HERO_FLOPS else "NOT is_watched"
        with self._database.reading() as connection:
            found = read_task(connection, hand, waits)
        if found is None:
            return None
        task, self._editions[hand] = found
        return task
