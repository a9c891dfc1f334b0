"""The trainer: it deals a drill's hands, brings missed ones back, and works ahead of the player.

It drills a session's file, a batch's folder, or a solve that is open. The open solutions outlast a change of
drill. Against a model, one seat plays the model's strategy and the other the best response to it.
"""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol, Self, TypeVar

import numpy as np

from gtosolver.analysis.exploit import Exploiter, Objective, StrategyKey, exploit_memory
from gtosolver.analysis.opponent_models import MODEL_PRESETS
from gtosolver.analysis.strategy_tables import copied_solution
from gtosolver.batch.folder import open_batch
from gtosolver.cards.cards import cards_text
from gtosolver.cards.decks import PLAYERS
from gtosolver.engine.machine import free_memory
from gtosolver.engine.memory import bytes_text
from gtosolver.errors import Cancelled, InputError
from gtosolver.game.spot import OpponentModel, Spot
from gtosolver.game.spot_file import read_spot_table, spot_to_table
from gtosolver.game.tree import BettingTree
from gtosolver.io.session import Session, open_session, open_solution
from gtosolver.io.store import STORED_SUFFIX
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.node_report import category_members
from gtosolver.solution.runner import Runner
from gtosolver.solution.solution import Solution, SolverSolution
from gtosolver.training.drills import (
    DealtHand,
    Drill,
    DrillOpponent,
    NothingToDeal,
    category_hands,
    dealt_again,
    draw_start,
    follow_line,
    matches_pattern,
    weighted_choice,
)
from gtosolver.training.history import MissedSpot, starting_board
from gtosolver.training.preflop_drills import AnyHand, PreflopSource, table_key
from gtosolver.training.rule_drills import RuleSource, rule_sources

_Result = TypeVar("_Result")

_MAX_OPEN = 2

REPEAT_SHARE = 0.25
NOT_REPLAYED = "This decision cannot be dealt again: the solution no longer comes to it."
_MAX_DEALS = 300
_MIN_DEALS, _PATIENCE_SECONDS = 20, 10  # in a very narrow drill, each deal takes many tries
_MAX_FAILED_DEALS = 12
_HANDS_PER_FLOP = 25  # against a model, where each flop must be solved first


class SolutionHandle(Protocol):
    """One solution, which may be touched only inside a job."""

    def run(self, job: Callable[[Solution], _Result]) -> _Result: ...

    def abort(self) -> None: ...

    def close(self) -> None: ...


class OwnedSolution:
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self.abort, self.close = solution.abort, solution.close

    def run(self, job: Callable[[Solution], _Result]) -> _Result:
        return job(self._solution)


class _BorrowedSolution:
    """Its runner goes on solving between jobs, and is its owner's to close."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def run(self, job: Callable[[Solution], _Result]) -> _Result:
        try:
            return self._runner.submit(job).result()
        except CancelledError:
            raise InputError("The solve that was being drilled has been closed or replaced.") from None

    def abort(self) -> None:
        pass

    def close(self) -> None:
        pass


@dataclass(frozen=True, eq=False)
class DrillSource:
    """What is drilled: a session, a batch or an open solve."""

    key: str
    """Names the game, wherever its files are and however far it was solved."""
    title: str
    spot: Spot
    """For a batch, on one of its flops."""
    models: tuple[OpponentModel, ...]
    weights: Mapping[str, float]
    """How often each starting board is dealt."""
    open: Callable[[str], SolutionHandle]
    files: Mapping[str, Path]
    """The session of each board, where there is one."""
    path: Path | None
    is_quick: bool = False
    """Whether its files hold quick solves. An open solve can change its kind, so ask that itself."""
    departure: str = ""
    """What its strategy is, if that is an exploit or another that no solve of the spot gives."""

    @property
    def opponents(self) -> list[DrillOpponent]:
        """The spot's own models, and then the usual ones."""
        usual = (
            DrillOpponent(name, tuple(OpponentModel(name, player, rules) for player in PLAYERS))
            for name, rules in MODEL_PRESETS.items()
            if all(model.name != name for model in self.models)
        )
        return [*(DrillOpponent(model.name, (model,)) for model in self.models), *usual]


AnySource = DrillSource | PreflopSource | RuleSource


def open_sources(path: Path) -> list[AnySource]:
    """At least one. A session can hold a spot, the preflop game that led to it, and simple rules."""
    if not path.exists():
        raise InputError(f"{path} is no longer there.")
    if path.is_dir():
        return [_batch_source(path)]
    session = open_session(path)
    sources: list[AnySource] = [_session_source(session, path)] if session.solution else []
    if session.preflop and session.preflop.solution:
        title = f"{path.stem}, preflop" if sources else path.stem
        sources.append(PreflopSource.of(session.preflop.solution, title, path))
    if session.inputs.get("lock") and (spot := read_spot_table(session.inputs).spot):
        sources += rule_sources(spot, path.stem, path)
    if not sources:
        what = "preflop game" if session.preflop and not session.inputs else "spot"
        raise InputError(f"{path.name} holds a {what} that has not been solved yet.")
    return sources


def locate_source(key: str, path: Path) -> AnySource:
    """A source that has moved to `path`."""
    for source in open_sources(path):
        if source.key == key:
            return source
    raise InputError(f"{path.name} holds another spot than the one that was drilled.")


def running_source(
    runner: Runner, title: str, models: tuple[OpponentModel, ...], path: Path | None, departure: str = ""
) -> DrillSource:
    spot, handle = runner.spot, _BorrowedSolution(runner)
    return DrillSource(
        game_key(spot),
        title,
        spot,
        models,
        {starting_board(spot): 1.0},
        lambda _: handle,
        {},
        path,
        departure=departure,
    )


def is_same_game(one: Spot, other: Spot) -> bool:
    return game_key(one) == game_key(other)


def reopen_session(path: Path, drilled: Spot) -> Session:
    """The session that a hand was dealt from, unless it has been saved over with another spot."""
    session = open_session(path)
    if session.solution is None or not is_same_game(session.solution.spot, drilled):
        raise _saved_over(path)
    return session


def _saved_over(path: Path) -> InputError:
    return InputError(f"{path.name} now holds another spot. Open it again to drill that one.")


def _session_source(session: Session, path: Path) -> DrillSource:
    assert session.solution is not None
    spot, edited = session.solution.spot, read_spot_table(session.inputs).spot
    models = edited.models if edited and game_key(edited) == game_key(spot) else spot.models
    board = starting_board(spot)
    source = _of_files(
        game_key(spot), spot, models, {board: 1.0}, {board: path}, path, bool(session.solution.quick)
    )
    return replace(source, departure=session.solution.departure)


def _batch_source(path: Path) -> DrillSource:
    batch = open_batch(path)
    sessions, spot = batch.sessions(), batch.plan.spot
    if not sessions:
        raise InputError(f"No flop of the batch {path.name} has been solved yet.")
    weights = {file.stem: weight for file, weight in sessions}
    files = {file.stem: file for file, _ in sessions}
    return _of_files(
        game_key(spot, "board"),
        spot,
        spot.models,
        weights,
        files,
        path,
        batch.plan.quick and batch.results().has_estimates,
    )


def _of_files(
    key: str,
    spot: Spot,
    models: tuple[OpponentModel, ...],
    weights: Mapping[str, float],
    files: Mapping[str, Path],
    path: Path,
    is_quick: bool,
) -> DrillSource:
    is_batch = path.is_dir()

    def open_board(board: str) -> SolutionHandle:
        """The file may have been saved over since it was chosen."""
        solution = open_solution(files[board])
        if starting_board(solution.spot) != board or not (is_batch or game_key(solution.spot) == key):
            solution.close()
            raise _saved_over(files[board])
        return OwnedSolution(solution)

    title = path.name if is_batch else path.stem if path.suffix != STORED_SUFFIX else spot_title(spot)
    return DrillSource(key, title, spot, models, weights, open_board, files, path, is_quick)


def spot_title(spot: Spot) -> str:
    """For a solve of the store, whose file has no name to speak of."""
    return f"{cards_text(spot.deck.board, ' ')}, {spot.title or ' vs '.join(spot.names)}"


def game_key(spot: Spot, *ignored: str) -> str:
    return table_key(spot_to_table(spot.game), *ignored)


def _exploiting_solution(
    spot: Spot, opponent: DrillOpponent, seat: int, threads: int | None, progress: ProgressToken
) -> Solution:
    """It is the caller's to close."""
    model = next(model for model in opponent.models if model.player != seat)
    spot = replace(spot, models=(model,))
    with Exploiter(spot, seat, threads=threads, progress=progress.part(0, 0.7)) as exploiter:
        return exploiter.solution(StrategyKey(Objective.BEST_RESPONSE, model.name), progress.part(0.7, 1))


def copy_solution(solution: Solution, progress: ProgressToken) -> Solution:
    """An exploiting solution that outlives its drill."""
    assert isinstance(solution, SolverSolution)
    solver = solution.solver
    return copied_solution(
        solution.spot,
        solver,
        (solver.average, solver.average),
        solution.threads,
        solution.departure,
        progress,
    )


class OpenSolutions:
    """A drill's solutions, which run one job at a time. Without an opponent, both seats play the solution.

    `threads` gives each job its cores. `before_solving` may hold up the solve of a flop against the opponent.
    """

    def __init__(
        self,
        source: DrillSource,
        opponent: DrillOpponent | None = None,
        threads: Callable[[], int | None] = lambda: None,
        before_solving: Callable[[], object] = lambda: None,
    ) -> None:
        self.source, self.opponent = source, opponent
        self._threads, self._before_solving = threads, before_solving
        self.opponent_name = opponent.name if opponent else ""
        self.seats = opponent.seats_left if opponent else PLAYERS
        self._lock = threading.Lock()
        self._open: dict[tuple[str, int | None], SolutionHandle] = {}
        self._is_closed = False

    def run(
        self,
        board: str,
        seat: int,
        job: Callable[[Solution], _Result],
        progress: ProgressToken = NO_PROGRESS,
    ) -> _Result:
        def with_threads(solution: Solution) -> _Result:
            solution.threads = self._threads()
            return job(solution)

        key = (board, seat if self.opponent else None)
        if self.opponent and key not in self._open:
            self._before_solving()  # Outside the lock, so that the open solutions stay in use.
        with self._lock:
            if self._is_closed:
                raise Cancelled
            self._open[key] = self._open.pop(key) if key in self._open else self._make(board, seat, progress)
            return self._open[key].run(with_threads)

    def run_for(
        self, hand: DealtHand, job: Callable[[Solution], _Result], progress: ProgressToken = NO_PROGRESS
    ) -> _Result:
        """Run a job on the solution that a hand is played against."""
        return self.run(starting_board(hand.spot), hand.seat, job, progress)

    def close(self) -> None:
        self._is_closed = True
        for handle in list(self._open.values()):
            handle.abort()
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _make(self, board: str, seat: int, progress: ProgressToken) -> SolutionHandle:
        if seat not in self.seats:
            raise InputError(f'"{self.opponent_name}" sits in that seat itself. Choose the other.')
        while len(self._open) >= _MAX_OPEN:
            self._open.pop(next(iter(self._open))).close()  # the one least recently used
        handle = self.source.open(board)
        if self.opponent is None:
            return handle
        spot, quick = handle.run(lambda solution: (solution.spot, solution.quick))
        handle.close()
        if quick and (needed := exploit_memory(spot, seat)) > (free := free_memory()):
            raise InputError(
                "A quick solve is not enough to drill against a model, which needs the whole tree solved: "
                f"about {bytes_text(needed)} of memory, and {bytes_text(free)} are free. Drill against the "
                "solution, or use a smaller tree."
            )
        return OwnedSolution(_exploiting_solution(spot, self.opponent, seat, self._threads(), progress))


class Trainer:
    """Deals and plays hands. Its methods block, and are thread-safe. `misses` gives the spots now due."""

    def __init__(
        self,
        solutions: OpenSolutions,
        drill: Drill,
        misses: Callable[[], Sequence[MissedSpot]] = tuple,
        seed: int | None = None,
    ) -> None:
        self.solutions, self.source, self.drill, self._misses = solutions, solutions.source, drill, misses
        self._pattern, node = follow_line(BettingTree(self.source.spot), drill.line)
        self._seats = drill.seats_among(solutions.seats, node)
        self._rng = np.random.default_rng(seed)
        self._lock = threading.RLock()
        self._next: DealtHand | None = None
        self._last: DealtHand | None = None
        self._ahead: dict[tuple[DealtHand, int], DealtHand] = {}
        self._count = 0

    def deal(self, progress: ProgressToken = NO_PROGRESS) -> DealtHand:
        """A new hand, at its first decision."""
        with self._lock:
            hand, self._next = self._next or self._deal(progress), None
            return hand

    def act(self, hand: AnyHand, action: int, progress: ProgressToken = NO_PROGRESS) -> DealtHand:
        """The hand after an action: at the next decision, or at its end."""
        assert isinstance(hand, DealtHand)
        if known := self._ahead.get((hand, action)):
            return known
        with self._lock:
            known = self._ahead.get((hand, action))
            return known or self.solutions.run_for(
                hand, partial(hand.after, action=action, drill=self.drill), progress
            )

    def replay(self, spot: MissedSpot, progress: ProgressToken = NO_PROGRESS) -> DealtHand:
        """A past decision, whatever the drill."""
        if spot.board in self.source.weights and spot.seat in self.solutions.seats:
            with self._lock:
                if hand := self.solutions.run(
                    spot.board, spot.seat, partial(self._again, miss=spot), progress
                ):
                    return hand
        raise NothingToDeal(NOT_REPLAYED)

    def work_ahead(self, hand: AnyHand, progress: ProgressToken = NO_PROGRESS) -> None:
        """Get ready for each action, the likeliest first, and for the next hand. Errors wait their turn."""
        assert isinstance(hand, DealtHand)
        assert hand.view is not None
        self._ahead = {key: known for key, known in list(self._ahead.items()) if key[0] is hand}
        category_members(hand.view, hand.seat)  # cached, for the record of the decision
        with suppress(InputError):
            for action in np.argsort(-hand.view.strategy[:, hand.holdings[hand.seat]]).tolist():
                if not hand.view.frequencies[action]:  # It needs a solve of its own, which would hold all up.
                    continue
                with self._lock:
                    progress.report()
                    self._ahead[hand, action] = self.act(hand, action, progress)
            with self._lock:
                progress.report()
                self._next = self._next or self._deal(progress)

    def _deal(self, progress: ProgressToken) -> DealtHand:
        is_repeat = self.drill.repeats_misses and self._rng.random() < REPEAT_SHARE
        hand = self._last = (self._repeat(progress) if is_repeat else None) or self._fresh(progress)
        self._count += 1
        return hand

    def _fresh(self, progress: ProgressToken) -> DealtHand:
        boards, seats = dict(self.source.weights), self._seats
        failed: set[tuple[str, int]] = set()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for deals in range(_MAX_DEALS):
            if deals >= _MIN_DEALS + len(failed) and time.monotonic() > deadline:
                break
            board = self._board(boards)
            seat = int(self._rng.choice([each for each in seats if (board, each) not in failed]))
            try:
                hand = self.solutions.run(
                    board, seat, partial(self._draw, seat=seat, progress=progress), progress
                )
            except NothingToDeal:
                failed.add((board, seat))
                if all((board, each) in failed for each in seats):
                    del boards[board]
                if not boards or len(failed) >= _MAX_FAILED_DEALS * len(seats):
                    raise
            else:
                if hand.view is not None:
                    return hand
        raise NothingToDeal(
            "Nearly every decision of this drill is trivial. Stop skipping them, or widen it."
        )

    def _board(self, boards: dict[str, float]) -> str:
        last = self._last and starting_board(self._last.spot)
        if self.solutions.opponent and last in boards and self._count % _HANDS_PER_FLOP:
            return last
        return list(boards)[weighted_choice(np.array(list(boards.values())), self._rng)]

    def _draw(self, solution: Solution, seat: int, progress: ProgressToken) -> DealtHand:
        ranges = draw_start(solution, self.drill, seat, self._rng, progress.part(0, 0, "Dealing"))
        return DealtHand.dealt(solution.spot, ranges, seat, self._rng).advanced(solution, self.drill)

    def _repeat(self, progress: ProgressToken) -> DealtHand | None:
        due = [miss for miss in self._misses() if self._may_repeat(miss)]
        for _ in range(_MAX_FAILED_DEALS if due else 0):
            miss = due[weighted_choice(np.array([each.owed for each in due], float), self._rng)]
            if hand := self.solutions.run(miss.board, miss.seat, partial(self._replay, miss=miss), progress):
                return hand
        return None

    def _may_repeat(self, miss: MissedSpot) -> bool:
        last = self._last
        if last and (miss.line, miss.hand) == (last.position.line, last.name(last.seat)):
            return False
        if self.solutions.opponent and last and miss.board != starting_board(last.spot):
            return False
        return (
            miss.board in self.source.weights
            and miss.seat in self._seats
            and matches_pattern(miss.line, self._pattern)
        )

    def _again(self, solution: Solution, miss: MissedSpot) -> DealtHand | None:
        return dealt_again(solution, miss.seat, miss.line, miss.hand, self._rng)

    def _replay(self, solution: Solution, miss: MissedSpot) -> DealtHand | None:
        """None unless it fits the drill. One bad record must not stop that."""
        hand = self._again(solution, miss)
        if hand is None or hand.position.node.street < self.drill.street:
            return None
        is_held = category_hands(hand.position, hand.seat, self.drill.category)[hand.holdings[hand.seat]]
        return hand if is_held else None
