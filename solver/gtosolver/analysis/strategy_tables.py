"""Operations on whole strategy tables: copying, blending, trembling hands and completing unreached lines.

Each touches one player's strategy only. It walks a solver's tables from the root down, all the cards of one
deal at a time.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.decks import Runout
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.tree import Node, walk_reach
from gtosolver.progress import ProgressToken
from gtosolver.solution.solution import SolverSolution

if TYPE_CHECKING:
    from gtosolver.engine.solver import Solver
    from gtosolver.engine.tables import StrategyTable

SiblingRunouts = tuple[Runout, ...]
"""Solved runouts that differ only in their last card."""

_TREMBLE = 3e-4
_NEVER = 5e-7  # the rounding of a single-precision table


class StrategyLookup(Protocol):
    def strategy(self, node: Node, dealt: Runout) -> Floats:
        """(actions, hands): how often the acting player's hands take each action."""


def sibling_runouts(solver: Solver, progress: ProgressToken) -> Iterator[SiblingRunouts]:
    """Every solved runout, earlier streets first."""
    solved = [run for depth in range(solver.spot.deck.streets) for run in solver.isomorphism.runouts(depth)]
    groups = [tuple(group) for _, group in itertools.groupby(solved, lambda run: (len(run), run[:-1]))]
    for index, runouts in enumerate(groups):
        progress.report(index / len(groups))
        yield runouts


def read_strategies(table: StrategyTable, runouts: SiblingRunouts, player: int) -> AnyArray:
    """(runouts, rows, hands)."""
    return np.stack([table.read(dealt, player) for dealt in runouts])


def write_strategies(table: StrategyTable, runouts: SiblingRunouts, player: int, rows: AnyArray) -> None:
    for dealt, street in zip(runouts, rows, strict=True):
        table.write(dealt, player, street)


class TableReach:
    """A player's reach down a table, without the starting weights. Walk all `sibling_runouts` in order."""

    def __init__(self, solver: Solver, player: int) -> None:
        self._tree, self._rows, self._player = solver.tree, solver.rows, player
        self._at_deals: dict[tuple[Node, Runout], AnyArray] = {}

    def walk(self, runouts: SiblingRunouts, rows: AnyArray) -> Iterator[tuple[Node, AnyArray]]:
        """Both players' decisions, each with the reach shaped (runouts, hands).

        A decision's `rows` are read only after it is yielded, so the caller may change them.
        """

        def strategy(node: Node) -> AnyArray:
            return rows[:, self._rows.span(node)].swapaxes(0, 1)

        for entry, entering in self._entries(runouts).items():
            for node, reach in walk_reach(entry, entering, self._player, strategy):
                if node.kind is NodeKind.DEAL:
                    self._at_deals.update({(node, run): row for run, row in zip(runouts, reach, strict=True)})
                elif node.kind is NodeKind.DECISION:
                    yield node, reach

    def by_row(self, runouts: SiblingRunouts, rows: AnyArray) -> AnyArray:
        """Shaped like `rows`: the reach of the decision that each row belongs to."""
        reaches = np.empty_like(rows)
        for node, reach in self.walk(runouts, rows):
            if node.player == self._player:
                reaches[:, self._rows.span(node)] = reach[:, None]
        return reaches

    def _entries(self, runouts: SiblingRunouts) -> dict[Node, AnyArray]:
        alive = np.array([self._tree.spot.deck.alive(self._player, dealt) for dealt in runouts], np.float32)
        depth, before = len(runouts[0]), runouts[0][:-1]
        if not depth:
            return {self._tree.root: alive}
        return {
            deal.children[0]: self._at_deals[deal, before] * alive for deal in self._rows.deals(depth - 1)
        }


def write_strategy(
    solver: Solver, table: StrategyTable, player: int, source: StrategyLookup, progress: ProgressToken
) -> None:
    """Fill a table from a strategy that is looked up node by node."""
    for runouts in sibling_runouts(solver, progress):
        if nodes := solver.rows.decisions(len(runouts[0]), player):
            rows = [np.concatenate([source.strategy(node, dealt) for node in nodes]) for dealt in runouts]
            write_strategies(table, runouts, player, np.array(rows, np.float32))


def copied_solution(
    spot: Spot,
    solver: Solver,
    tables: Sequence[StrategyTable],
    threads: int | None,
    departure: str,
    progress: ProgressToken,
) -> SolverSolution:
    """A solution that outlives `solver`, from one of its tables for each player. The caller closes it."""
    copy = SolverSolution.start(spot, threads, isomorphism=solver.isomorphism)
    copy.departure = departure
    with copy.closing_on_failure():
        for player, table in enumerate(tables):
            for runouts in sibling_runouts(solver, progress.step(player, len(tables))):
                write_strategies(
                    copy.solver.average, runouts, player, read_strategies(table, runouts, player)
                )
    return copy


def canonical_hands(isomorphism: SuitIsomorphism, player: int, dealt: Runout) -> Ints:
    """For each hand, the first of those that are isomorphic to it on this runout."""
    return np.asarray(isomorphism.permuted_hands[player][isomorphism.keeps(dealt)].min(axis=0))


def symmetrise(
    solver: Solver, table: StrategyTable, player: int, isomorphism: SuitIsomorphism, progress: ProgressToken
) -> None:
    """Make isomorphic hands and runouts play alike, where rounding broke a tie both ways."""
    if len(isomorphism.suit_permutations) == 1:
        return
    for runouts in sibling_runouts(solver, progress):
        for dealt in runouts:
            first, images = isomorphism.canonical(dealt)
            hands = canonical_hands(isomorphism, player, first)[images[player]]
            table.write(dealt, player, table.read(first, player)[:, hands])


def blend_strategies(
    solver: Solver,
    player: int,
    first: StrategyTable,
    second: StrategyTable,
    chance: float,
    progress: ProgressToken,
) -> StrategyTable:
    """The strategy of someone who tosses one coin before the hand, and follows `second` with `chance`.

    At each decision the two count by how likely each is to have brought the hand there.
    """
    table, reaches = first.copy(player), (TableReach(solver, player), TableReach(solver, player))
    for runouts in sibling_runouts(solver, progress):
        rows, other = read_strategies(first, runouts, player), read_strategies(second, runouts, player)
        weight = reaches[1].by_row(runouts, other) * np.float32(chance)
        total = reaches[0].by_row(runouts, rows) * np.float32(1 - chance) + weight
        np.divide(weight, total, out=weight, where=total > 0)
        write_strategies(table, runouts, player, rows + weight * (other - rows))
    return table


def with_trembles(
    solver: Solver, player: int, source: StrategyTable, progress: ProgressToken
) -> StrategyTable:
    """The strategy with a rare tremble to any action, so that the opponent has EVs on every line."""
    table = source.copy(player)
    for runouts in sibling_runouts(solver, progress):
        counts = np.array([len(node.actions) for node in solver.rows.decisions(len(runouts[0]), player)], int)
        trembles = np.repeat(_TREMBLE / counts, counts).astype(np.float32)[:, None]
        rows = read_strategies(source, runouts, player) * np.float32(1 - _TREMBLE) + trembles
        write_strategies(table, runouts, player, rows)
    return table


def complete_unreached(
    solver: Solver,
    table: StrategyTable,
    player: int,
    trembling: StrategyTable,
    progress: ProgressToken,
    rare: float = _NEVER,
) -> None:
    """Give hands the best response to `trembling` wherever their own reach is below `rare`.

    An equilibrium says nothing there, but an opponent model may send them down just those lines.
    """
    best, reach = solver.best_response(player, trembling), TableReach(solver, player)
    for runouts in sibling_runouts(solver, progress):
        rows = read_strategies(table, runouts, player)
        untrained = reach.by_row(runouts, rows) < rare
        write_strategies(
            table, runouts, player, np.where(untrained, read_strategies(best, runouts, player), rows)
        )
