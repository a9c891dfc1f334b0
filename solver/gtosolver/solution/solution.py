"""Solutions, starting a solver, and the loop that iterates it to a target exploitability.

A `Solution` is a strategy for both players, from a running solve, a finished one or a file. A `TableSolution`
reads it from one strategy table for each player, and a `LiveSolution` can be solved further.
"""

from __future__ import annotations

import functools
import threading
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Literal, Self

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.decks import IP, OOP, Runout
from gtosolver.engine.convergence import (
    DEFAULT_TARGET,
    MAX_ITERATIONS,
    Accuracy,
    CheckSchedule,
    Progress,
    QuickEstimate,
    SolveGoal,
    SolveState,
    has_stalled,
)
from gtosolver.engine.memory import check_memory
from gtosolver.engine.tables import decode_cumulative, round_values
from gtosolver.engine.warmup import await_kernels, kernels_ready, load_kernels
from gtosolver.errors import InputError
from gtosolver.game.spot import Spot
from gtosolver.game.tree import BettingTree, Node, Position, StreetRows, locate, walk_reach
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.refinement import Refinement
from gtosolver.solution.view import (
    LineState,
    NodeView,
    StrategyOrigin,
    build_view,
    deal_evs,
    refined_deal_evs,
)

if TYPE_CHECKING:
    from gtosolver.engine.solver import Precision, Solver
    from gtosolver.engine.tables import StrategyTable
    from gtosolver.game.isomorphism import SuitIsomorphism

_CACHED_STREETS = 8

OnProgress = Callable[[Progress], None]


class Solution(ABC):
    """Both players' strategies. Views are made from them and the EVs at deals, which subclasses store."""

    def __init__(self, tree: BettingTree, rows: StreetRows) -> None:
        self.tree = tree
        self.rows = rows
        self.last_depth = tree.spot.deck.streets - 1
        """How many cards are dealt before the last street that is held."""
        self.checks: tuple[Accuracy, ...] = ()
        """The scheduled measurements. Only these steer a solve, so a pause or a save changes nothing."""
        self.accuracy: Accuracy | None = None
        """The last measurement, scheduled or not."""
        self.quick: QuickEstimate | None = None
        """In place of `accuracy`, if this is a quick solve."""
        self.seconds = 0.0
        """The time spent solving."""
        self.is_equilibrium = False
        """False for a strategy that is not meant to be one, such as an exploit or a model's."""
        self.departure = ""
        """What such a strategy is, in a sentence that its views carry."""
        self.is_running = False
        """True between the iterations of a solve, whose strategy is then shown as it stands."""
        self.threads: int | None = None
        """For the lines that need a solve of their own."""
        self._refined: tuple[Accuracy | None, Refinement] | None = None
        self._refining, self._aborted = threading.Lock(), threading.Event()

    @property
    def spot(self) -> Spot:
        return self.tree.spot

    @property
    def history(self) -> tuple[Accuracy, ...]:
        checks, last = self.checks, self.accuracy
        is_extra = last is not None and (not checks or checks[-1].iteration < last.iteration)
        return (*checks, last) if last and is_extra else checks

    def view(
        self,
        line: str = "",
        values: bool = True,
        *,
        resolve: bool | None = None,
        progress: ProgressToken = NO_PROGRESS,
    ) -> NodeView:
        """The node at the end of a line. Without `values` it is a look-up that has no EVs.

        `resolve` allows a solve for a line that needs one, and follows `values` unless it is given.
        """
        position = locate(self.tree, line)
        iteration = self.iteration
        state = self.arrival(position, values if resolve is None else resolve, progress)
        is_quick = bool(self.quick)
        return build_view(
            self.spot, position, state, iteration, self.accuracy, is_quick, values, self.departure
        )

    def arrival(
        self, position: Position, resolve: bool = True, progress: ProgressToken = NO_PROGRESS
    ) -> LineState:
        """The ranges and the strategy that are shown at a position."""
        if refinement := self._refinement(position):
            return refinement.arrival(position, resolve, progress.until(self._aborted))
        origin = StrategyOrigin.SOLVING if self.is_running else StrategyOrigin.SOLVED
        return LineState((self._reach_at(position, OOP), self._reach_at(position, IP)), self, origin)

    def deal_evs_at(self, deals: Sequence[Node], dealt: Runout, player: int) -> Floats:
        return self.deal_evs(dealt, player)[self.rows.deal_rows(deals)]

    def saved_deal_evs(self, dealt: Runout, player: int) -> Floats:
        """`deal_evs` as a session holds them."""
        return self.deal_evs(dealt, player)

    def turn_evs(self, turn: int, player: int) -> Floats:
        """(deals, hands): a best response's EVs after each of the flop's deals and this card."""
        raise ValueError("Only a quick solve of a flop holds these.")

    def measure(self) -> Accuracy | None:
        """The accuracy of the strategy as it is now, if it has one."""
        return self.accuracy

    @property
    def is_solved(self) -> bool:
        """Whether iterations made it. Only then is it refined, and can a street be solved again."""
        return self.is_equilibrium and (self.iteration > 0 or self.quick is not None)

    @property
    def can_solve(self) -> bool:
        """Whether `resume` works."""
        return False

    def resume(self, threads: int | None = None, progress: ProgressToken = NO_PROGRESS) -> LiveSolution:
        """A solution that goes on from this one's state."""
        kind = "A quick solve" if self.quick else "This strategy is fixed, and"
        raise InputError(f"{kind} cannot be solved further. Solve its spot instead.")

    def abort(self) -> None:
        """From any thread, before `close`: make long work raise `Cancelled`."""
        self._aborted.set()

    def close(self) -> None:
        """Free the memory that only this solution uses."""
        self._refined = None
        self._aborted.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def iteration(self) -> int:
        """How many iterations led to this strategy."""

    @property
    @abstractmethod
    def suit_permutations(self) -> Ints:
        """(permutations, 52): the suit permutations under which the strategy is the same."""

    @abstractmethod
    def runouts(self, depth: int) -> tuple[Runout, ...]:
        """The runouts of that length that are held. All others are isomorphic to one of them."""

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        """(actions, hands) as solved, with zeros for hands that hold a dealt card. `view` refines it."""
        player = int(node.player == IP)
        cumulative = self.cumulative(dealt, player)[self.rows.cumulative_span(node)]
        return decode_cumulative(cumulative) * self.spot.deck.alive(player, dealt)

    @abstractmethod
    def cumulative(self, dealt: Runout, player: int) -> AnyArray:
        """(rows, hands): all the player's decisions on the street that `dealt` opens.

        Each action but a node's first has a row: the frequency of that action or a later one, as a float or
        as a fraction of its integer type's highest value.
        """

    @abstractmethod
    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        """(deals, hands): the EV in smallest chips at each deal that ends the street; NaN if undefined."""

    def _reach_at(self, position: Position, player: int) -> Floats:
        deck, way = self.spot.deck, {step.node: step.dealt for step in position.steps}
        reach = deck.weights(player) * deck.alive(player, position.dealt)
        root = next(iter(way), position.node)
        walk = walk_reach(root, reach, player, lambda node: self.strategy(node, way[node]), way.__contains__)
        return dict(walk)[position.node]

    def _refinement(self, position: Position) -> Refinement | None:
        if self.is_running or not (self.is_solved or position.node.depth > self.last_depth):
            return None
        with self._refining:
            accuracy = self.measure() if self.is_solved else None
            if not self._refined or self._refined[0] is not accuracy:
                percent = accuracy.exploitability_percent if accuracy else None
                self._refined = accuracy, Refinement(self, self.quick.target if self.quick else percent)
            return self._refined[1]


class TableSolution(Solution):
    """Two tables of one solver, played against each other. The solver stays its owner's to close."""

    def __init__(
        self,
        solver: Solver,
        tables: tuple[StrategyTable, StrategyTable],
        accuracy: Accuracy | None = None,
        departure: str = "",
    ) -> None:
        super().__init__(solver.tree, solver.rows)
        self.solver = solver
        self.accuracy, self.departure = accuracy, departure
        self._tables = tables
        # The iteration is only there to tell one cached result from another.
        self._solved_evs = functools.lru_cache(_CACHED_STREETS)(
            lambda dealt, player, _iteration: deal_evs(solver, tables, dealt, player)
        )

    @property
    def iteration(self) -> int:
        return self.solver.iteration

    @property
    def suit_permutations(self) -> Ints:
        return self.solver.isomorphism.suit_permutations

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        return self.solver.isomorphism.runouts(depth)

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        return self._tables[node.player == IP].strategy(node, dealt)

    def cumulative(self, dealt: Runout, player: int) -> AnyArray:
        return self._tables[player].read_raw(dealt, player)

    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        solved, index = self.solver.isomorphism.canonical(dealt)
        return self._solved_evs(solved, player, self.iteration)[:, index[player]]

    def saved_deal_evs(self, dealt: Runout, player: int) -> Floats:
        evs = refined_deal_evs if self.is_solved else deal_evs
        return round_values(evs(self.solver, self._tables, dealt, player), len(dealt))


class SolverSolution(TableSolution):
    """The average strategy of a solver that it owns. Its maker writes that, and it is not solved further."""

    def __init__(self, solver: Solver) -> None:
        super().__init__(solver, (solver.average, solver.average))

    @classmethod
    def start(
        cls,
        spot: Spot,
        threads: int | None = None,
        *,
        precision: Precision | Literal["auto"] = "auto",
        isomorphism: SuitIsomorphism | None = None,
        adversary: int | None = None,
        progress: ProgressToken = NO_PROGRESS,
    ) -> Self:
        """Start a `Solver`, which refuses a spot that does not fit in memory.

        With `progress`, the first run on a machine compiles the kernels in a way that can be cancelled.
        """
        if not kernels_ready():
            check_memory(spot)  # Nobody should wait minutes for a refusal.
            if progress is not NO_PROGRESS:
                await_kernels(progress)
        load_kernels()
        from gtosolver.engine.solver import Solver  # numba is slow to import

        began = time.perf_counter()
        solution = cls(
            Solver(spot, threads=threads, precision=precision, isomorphism=isomorphism, adversary=adversary)
        )
        solution.threads = threads
        if solution.can_solve:
            solution.seconds = time.perf_counter() - began
        return solution

    @contextmanager
    def closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def abort(self) -> None:
        super().abort()
        self.solver.abort()

    def close(self) -> None:
        super().close()
        self.solver.close()


class LiveSolution(SolverSolution):
    """A solve that can go on, with the record of how it converged."""

    def __init__(self, solver: Solver) -> None:
        super().__init__(solver)
        self.is_equilibrium = True

    @property
    def can_solve(self) -> bool:
        return True

    def resume(self, threads: int | None = None, progress: ProgressToken = NO_PROGRESS) -> Self:
        return self

    def advance(self, schedule: CheckSchedule) -> None:
        """One iteration, and a measurement if one is due."""
        self.is_running, self._refined = True, None
        with self._timed():
            self.solver.iterate()
            if schedule.is_due(self.iteration, self.checks):
                self.accuracy = self.solver.measure()
                self.checks += (self.accuracy,)
                if self.solver.precision == "half" and has_stalled(self.checks):
                    self.solver.convert_to_float32()

    def measure(self) -> Accuracy:
        if self.accuracy is None or self.accuracy.iteration != self.iteration:
            with self._timed():
                self.accuracy = self.solver.measure()
        return self.accuracy

    def halt(self) -> None:
        """End a stretch of iterations, so that views are refined."""
        self.measure()
        self.is_running = False

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - began


class SolveRun:
    """The loop to a target exploitability: `finish` runs it, or a runner takes it a `step` at a time.

    A game that is not constant-sum may never reach a target, so its run ends after `MAX_ITERATIONS`.
    """

    def __init__(self, solution: LiveSolution, goal: SolveGoal) -> None:
        self.solution, self.goal = solution, goal
        self._schedule = solution.solver.schedule(goal.target)
        self._first_iteration, self._first_seconds = solution.iteration, solution.seconds
        may_stall = goal.iterations is None and goal.target > 0 and not solution.spot.payoffs.is_constant_sum
        self._limit = MAX_ITERATIONS if may_stall else goal.iterations

    @property
    def is_done(self) -> bool:
        accuracy = self.solution.accuracy
        if accuracy and accuracy.exploitability_percent <= self.goal.target:
            return True
        return self._iterations_done == self._limit

    def step(self) -> None:
        self.solution.advance(self._schedule)

    def finish(self, progress: ProgressToken = NO_PROGRESS, on_progress: OnProgress | None = None) -> None:
        """Step on this thread until the goal is reached or `progress` is hurried."""
        solution, done = self.solution, 0.0
        try:
            while not self.is_done and not progress.hurried.is_set():
                progress.report(done)
                self.step()
                if left := self.seconds_left():
                    done = max(done, self._seconds_spent / (self._seconds_spent + left))
                if on_progress:
                    on_progress(progress_of(solution, SolveState.SOLVING, self.goal.target, left))
            solution.halt()
        finally:
            solution.is_running = False
        if on_progress:
            on_progress(progress_of(solution, SolveState.FINISHED, self.goal.target))

    def seconds_left(self) -> float | None:
        done, checks = self._iterations_done, self.solution.checks
        limits = [] if self.goal.iterations is None else [self.goal.iterations - done]
        if checks and (to_target := self._schedule.iterations_left(checks)) is not None:
            limits.append(max(1, checks[-1].iteration + to_target - self.solution.iteration))
        if not limits or not done:
            return None
        return min(limits) * self._seconds_spent / done

    @property
    def _seconds_spent(self) -> float:
        return self.solution.seconds - self._first_seconds

    @property
    def _iterations_done(self) -> int:
        return self.solution.iteration - self._first_iteration


def progress_of(
    solution: Solution, state: SolveState, target: float, seconds_left: float | None = None
) -> Progress:
    return Progress(state, solution.iteration, target, solution.history, solution.seconds, seconds_left)


def stall_warnings(spot: Spot, goal: SolveGoal, progress: Progress) -> list[str]:
    """What to say of a run that ended short of its target, though no count of iterations was asked for."""
    if progress.state is not SolveState.FINISHED or progress.converged or goal.iterations is not None:
        return []
    return [
        f"The target of {goal.target:g}% was not reached in {MAX_ITERATIONS:,} iterations: a game "
        f"{spot.payoffs.circumstance} is not constant-sum, and may never reach it. To go on, give a "
        "number of iterations."
    ]


def solve(
    source: Spot | Solution,
    target: float = DEFAULT_TARGET,
    iterations: int | None = None,
    *,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
) -> LiveSolution:
    """Solve a spot, or a solution further, on the calling thread.

    It stops at an exploitability of `target` percent of the pot or after `iterations` more, whichever comes
    first. `on_progress` is called after each iteration, and may raise to stop the solve. Without
    `iterations`, a game that is not constant-sum ends with a warning if it stalls.
    """
    goal = SolveGoal(target, iterations)
    solution = LiveSolution.start(source, threads) if isinstance(source, Spot) else source.resume(threads)
    with nullcontext() if solution is source else solution.closing_on_failure():
        SolveRun(solution, goal).finish(on_progress=on_progress)
        for message in stall_warnings(
            solution.spot, goal, progress_of(solution, SolveState.FINISHED, target)
        ):
            warnings.warn(message, RuntimeWarning, stacklevel=2)
    return solution
