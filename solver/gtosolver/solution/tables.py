"""A solution made of one strategy table for each player."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints, ratio
from gtosolver.engine.accuracy import Accuracy
from gtosolver.poker.deck import IP, Runout
from gtosolver.poker.equity import matchups
from gtosolver.solution.play import Play
from gtosolver.spot.tree import Node, NodeKind

if TYPE_CHECKING:
    from gtosolver.engine.solver import Solver
    from gtosolver.engine.tables import StrategyTable

_CACHED_STREETS = 8


class TableSolution(Play):
    """Two tables of one solver, played against each other. The solver stays its owner's to close."""

    def __init__(
        self, solver: Solver, tables: tuple[StrategyTable, StrategyTable], accuracy: Accuracy | None = None
    ) -> None:
        super().__init__(solver.tree, solver.rows)
        self.solver = solver
        self.accuracy = accuracy
        self._tables = tables
        self._solved_evs = functools.lru_cache(_CACHED_STREETS)(functools.partial(_deal_evs, solver, tables))

    @property
    def iteration(self) -> int:
        return self.solver.iteration

    @property
    def swaps(self) -> Ints:
        return self.solver.symmetry.swaps

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        return self.solver.symmetry.runouts(depth)

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        return self._tables[node.player == IP].strategy(node, dealt)

    def tails(self, dealt: Runout, player: int) -> AnyArray:
        return self._tables[player].read_raw(dealt, player)

    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        solved, index = self.solver.symmetry.canonical(dealt)
        return self._solved_evs(solved, player, self.iteration)[:, index[player]]


def _deal_evs(
    solver: Solver, tables: tuple[StrategyTable, StrategyTable], dealt: Runout, player: int, _iteration: int
) -> Floats:
    """The iteration is only there to tell one cached result from another."""
    spot, opponent = solver.spot, IP - player
    deals = solver.rows.deals(len(dealt))
    reaches = _reaches_at_deals(solver, tables[opponent], dealt, opponent)
    met = matchups(spot.deck, player, np.array([reaches[node] for node in deals]))
    values = solver.deal_values(dealt, player, own=tables[player], opponent=tables[opponent])
    paid = np.array([[node.paid[player]] for node in deals])
    net = ratio(values, met * spot.deck.alive(player, dealt))
    # The engine subtracts blockers in float32, which is noise for a hand that blocks nearly all it meets.
    evs: Floats = np.clip(net, -spot.stack, spot.pot + spot.stack) + paid
    return evs


def _reaches_at_deals(solver: Solver, table: StrategyTable, dealt: Runout, player: int) -> dict[Node, Floats]:
    """The player's reach at every deal that ends the street which `dealt` opens."""
    deck = solver.spot.deck
    streets = [table.read(dealt[:depth], player) for depth in range(len(dealt) + 1)]
    found = {}
    waiting = [(solver.tree.root, deck.weights(player) * deck.alive(player, dealt))]
    while waiting:
        node, reach = waiting.pop()
        if node.kind is NodeKind.DEAL and node.depth == len(dealt):
            found[node] = reach
        elif node.kind is NodeKind.DECISION and node.player == player:
            waiting += zip(node.children, reach * streets[node.depth][solver.rows.span(node)], strict=True)
        else:
            waiting += [(child, reach) for child in node.children]
    return found
