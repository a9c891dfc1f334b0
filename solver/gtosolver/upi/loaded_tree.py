"""The tree that UPI's commands work on: its solver, its locks, and the changes that wait for a new solver."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gtosolver.arrays import Bools, Floats
from gtosolver.cards.decks import OOP, Runout
from gtosolver.cards.equity import matchups
from gtosolver.engine.convergence import MAX_ITERATIONS, Accuracy, Progress, SolveState
from gtosolver.engine.memory import check_memory
from gtosolver.errors import InputError
from gtosolver.game.node_locking import ANY_CARD, LockLookup
from gtosolver.game.payoffs import Rake
from gtosolver.game.spot import Lock, Spot
from gtosolver.game.tournament import Tournament
from gtosolver.game.tree import BettingTree, Position, actor, locate
from gtosolver.solution.runner import Runner
from gtosolver.solution.solution import LiveSolution, Solution
from gtosolver.solution.view import NodeView
from gtosolver.upi import messages
from gtosolver.upi.output import UpiOutput, error_line
from gtosolver.upi.strategy_edits import as_locks, changed_copy, round_street, solve_below


class LoadedTree:
    """The tree that was built or loaded, and its solver.

    Locks, rake and ICM are part of a spot, so a change takes a new solver, which is made once it is needed.
    """

    def __init__(self, source: Spot | Solution, output: UpiOutput, threads: int | None) -> None:
        spot = source if isinstance(source, Spot) else source.spot
        check_holdem(spot)
        if isinstance(source, Spot):
            check_memory(spot)
        self.spot, self.tree = spot, BettingTree(spot)
        self.is_solving = self._has_count = False
        self._output, self._threads = output, threads
        self.wanted = spot
        self._set_strategies: dict[str, Floats] = {}
        self._timer: threading.Timer | None = None
        self._failure: Exception | None = None
        self._runner = self._new_runner(source)
        self.is_blank = isinstance(source, Spot)
        """Whether it was built, and has been neither solved nor given a strategy."""
        self._last_depth = spot.deck.streets - 1 if isinstance(source, Spot) else source.last_depth

    def runner(self) -> Runner:
        """The runner, with every change in force."""
        if self._has_changed:
            self._edit(lambda _: None)
        return self._runner

    def solve(self, target: float, steps: int | None, seconds: float | None) -> None:
        """After a change, or from a file without regrets, the solve starts afresh."""
        if self._has_changed or not self._runner.can_solve:
            self._restart(self.wanted)
            self.is_blank = True
        self._cancel_timer()
        self.is_solving, self._failure, self._has_count = True, None, steps is not None
        self._runner.solve(target, steps)
        if seconds is not None:
            # Counted from when the kernels are loaded and the tables laid out, which is when a job can run.
            timer = self._timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._runner.stop)
            self._runner.submit(lambda _: timer.start())

    def solve_partial(self, position: Position, target: float) -> None:
        """A solve that is good enough, or a file without its later streets, needs only to be read."""
        if not self._has_changed and (self._is_incomplete or self._meets(target)):
            self.view(position, values=True)
        elif position.line:
            self._edit(lambda new: solve_below(new, position.line, target), position.dealt)
            self.is_blank = False
        else:
            with self._output.without_announcements():
                self.solve(target, MAX_ITERATIONS, None)
                self.wait()

    def round(self, player: int, depth: int, parts: int) -> None:
        self._edit(lambda new: round_street(new, player, depth, parts))

    def clear_strategies(self) -> None:
        self.wanted = replace(self.wanted, locks=())
        self._restart(self.wanted)
        self.is_blank = True

    def is_equilibrium(self) -> bool:
        return not self._has_changed and self._runner.submit(lambda solution: solution.is_solved).result()

    def iterations(self) -> int:
        return self._runner.submit(lambda solution: solution.iteration).result()

    def matchups_on(self, positions: list[Position]) -> float:
        """The summed weight of the pairs of hands that take one line, given on each of its runouts."""
        deck, cards = self.spot.deck, len(positions[0].dealt)

        def total(solution: Solution) -> float:
            states = (solution.arrival(locate(solution.tree, each.line)) for each in positions)
            reaches = (state.reaches for state in states if state.is_taken)
            return sum(float(oop @ matchups(deck, OOP, ip)) for oop, ip in reaches)

        board = len(positions[0].board) - cards
        return self._shown_runner().submit(total).result() / messages.runout_count(board, cards)

    def flags(self, position: Position, is_root: bool) -> list[str]:
        """Clients tell what a file left out by walking down to the first deal that is unsolved."""
        node = position.node
        if is_root:
            return ["INCOMPLETE_TREE"] * self._is_incomplete
        if not node.actions:
            is_cut = node.depth == self._last_depth and node.past_deals().actions
            return ["UNSOLVED", "SCHEMATIC_SPLIT"] if is_cut else []
        if not (locked := self.locked_hands(position)).any():
            return []
        return [
            "LOCKED" if locked[position.deck.alive(actor(node), position.dealt)].all() else "COMBO_LOCKED"
        ]

    def view(self, position: Position, values: bool = False) -> NodeView:
        return _view(self._shown_runner(), position, values)

    def as_set(self, position: Position) -> NodeView:
        """A view whose strategy alone is up to date. It takes no new solver, so other nodes stay as shown."""
        view = _view(self._runner, position, values=False)
        return replace(view, strategy=self._set_strategies.get(position.line, view.strategy))

    def strategy(self, position: Position) -> Floats:
        strategy = self._set_strategies.get(position.line)
        return self.as_set(position).strategy if strategy is None else strategy

    def measure(self) -> tuple[Accuracy, float]:
        """The accuracy, and the seconds spent solving."""
        return self.runner().submit(_measure).result()

    def set_threads(self, threads: int | None) -> None:
        """A solver that is laid out already keeps its own."""
        self._threads = self._runner.threads = threads

    def set_rake(self, rake: Rake) -> None:
        if rake.rate or self.wanted.rake:
            tournament = None if rake.rate else self.wanted.tournament
            self.wanted = replace(self.wanted, rake=rake, tournament=tournament)

    def set_tournament(self, tournament: Tournament | None) -> None:
        self.wanted = in_tournament(self.wanted, tournament)

    def set_strategy(self, position: Position, strategy: Floats) -> None:
        self._set_strategies[position.line] = strategy
        self.is_blank = False
        if (hands := self.locked_hands(position)).any():
            self.lock(position, hands)

    def locked_hands(self, position: Position) -> Bools:
        node = position.node
        locks = [lock for lock in self.wanted.locks if _covers(lock.line, position)]
        hands = LockLookup(self.tree, locks).at(node, position.dealt)[0]
        return hands & position.deck.alive(actor(node), position.dealt)

    def lock(self, position: Position, hands: Bools | bool = True) -> None:
        """In place of the node's earlier locks."""
        locks = *self._locks_elsewhere(position), *as_locks(position, self.strategy(position) * hands)
        self.wanted = replace(self.wanted, locks=locks)

    def unlock(self, position: Position) -> None:
        locks = self._locks_elsewhere(position)
        if wider := [lock.line for lock in locks if _covers(lock.line, position)]:
            raise InputError(f'The session locks "{wider[0]}" on every card, which cannot be undone for one.')
        self.wanted = replace(self.wanted, locks=locks)

    def wait(self) -> None:
        self._runner.wait()

    def stop(self) -> None:
        self._runner.stop()
        self._runner.wait()

    def close(self) -> None:
        self._runner.close()
        self._cancel_timer()
        if self.is_solving:  # A client may be waiting for the word.
            self._output.stopped("requested")

    @property
    def _is_incomplete(self) -> bool:
        return self._last_depth < self.spot.deck.streets - 1

    def _meets(self, target: float) -> bool:
        return self.is_equilibrium() and self.measure()[0].exploitability_percent <= target

    def _shown_runner(self) -> Runner:
        """Only set strategies and payoffs change what a node shows."""
        is_stale = self._set_strategies or self.wanted.payoffs != self._runner.spot.payoffs
        return self.runner() if is_stale else self._runner

    def _edit(self, edit: Callable[[LiveSolution], None], apart: Runout = ()) -> None:
        """Go on with a copy that has every change in force, and then `edit`."""

        def copy(old: Solution) -> LiveSolution:
            new = changed_copy(old, self.wanted, self._set_strategies, self._threads, apart)
            with new.closing_on_failure():
                edit(new)
            return new

        self._restart(self._runner.submit(copy).result())

    @property
    def _has_changed(self) -> bool:
        return bool(self._set_strategies) or self.wanted != self._runner.spot

    def _locks_elsewhere(self, position: Position) -> tuple[Lock, ...]:
        return tuple(lock for lock in self.wanted.locks if lock.line != position.line)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _new_runner(self, source: Spot | Solution) -> Runner:
        return Runner(
            source,
            threads=self._threads,
            on_progress=self._report,
            on_error=partial(setattr, self, "_failure"),
        )

    def _report(self, progress: Progress) -> None:
        self.is_solving = progress.state in (SolveState.PREPARING, SolveState.SOLVING)
        if progress.iteration:  # A solve may be stopped, or fail, before its first.
            self.is_blank = False
        has_ended = progress.state in (SolveState.FINISHED, SolveState.STOPPED, SolveState.FAILED)
        if progress.accuracy and (
            has_ended or (progress.state is SolveState.SOLVING and self._output.is_due)
        ):
            self._output.results(messages.results_reply(self.spot, progress.accuracy, progress.seconds))
        if has_ended:
            reason = "required accuracy reached" if progress.converged else "requested"
            if progress.state is SolveState.FINISHED and not (progress.converged or self._has_count):
                reason = "iteration limit reached"
            self._output.stopped(error_line(self._failure) if self._failure else reason)
        elif self._output.is_closed:  # Nobody is left to stop it.
            self._runner.stop()

    def _restart(self, source: Spot | Solution) -> None:
        self._runner.close()
        self.spot, self._last_depth = self.wanted, self.wanted.deck.streets - 1
        self._runner, self._set_strategies = self._new_runner(source), {}


def check_holdem(spot: Spot) -> None:
    if not spot.deck.has_cards:
        raise InputError("This is a toy game, and the protocol knows only hold'em.")


def in_tournament(spot: Spot, tournament: Tournament | None) -> Spot:
    return replace(spot, tournament=tournament, rake=Rake() if tournament else spot.rake)


def _view(runner: Runner, position: Position, values: bool) -> NodeView:
    return runner.submit(lambda solution: solution.view(position.line, values, resolve=True)).result()


def _measure(solution: Solution) -> tuple[Accuracy, float]:
    if solution.quick:
        raise InputError("The loaded file holds a quick solve, whose exploitability is not measured. Use go.")
    accuracy = solution.measure()
    if accuracy is None:
        raise InputError("The loaded file holds no measurement of its accuracy.")
    return accuracy, solution.seconds


def _covers(line: str, position: Position) -> bool:
    words, wanted = line.split(), position.line.split()
    return len(words) == len(wanted) and all(
        word in (ANY_CARD, other) for word, other in zip(words, wanted, strict=True)
    )
