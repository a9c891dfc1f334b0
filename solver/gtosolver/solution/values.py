"""The EVs at one node, by a pass over the rest of its street in float64."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.poker.deck import Runout
from gtosolver.poker.equity import matchups, showdown_shares
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import Node, NodeKind

if TYPE_CHECKING:
    from gtosolver.solution.play import Play


def prize(spot: Spot, node: Node) -> float:
    """What the winner collects if the betting ends at this node, in smallest chips."""
    return node.pot - spot.rake_of(spot.pot + 2 * min(node.paid))


def only_showdown_is_left(node: Node) -> bool:
    while node.kind is NodeKind.DEAL:
        node = node.children[0]
    return node.kind is NodeKind.SHOWDOWN


class StreetPass:
    """One player's counterfactual values from `start` on: EV in smallest chips times matchups."""

    def __init__(self, play: Play, start: Node, dealt: Runout, player: int, opponent_reach: Floats) -> None:
        self._play, self._start, self._dealt, self._player = play, start, dealt, player
        self._strategies: dict[Node, Floats] = {}
        self._ends: dict[Node, Floats] = {}
        self._descend(start, opponent_reach)
        self._end_values = self._value_ends()

    def value(self, node: Node) -> Floats:
        if node.kind is not NodeKind.DECISION:
            return self._end_values[node]
        children = self.child_values(node)
        total: Floats = (children * self._strategies[node] if node.player == self._player else children).sum(
            0
        )
        return total

    def child_values(self, node: Node) -> Floats:
        return np.array([self.value(child) for child in node.children])

    def _descend(self, node: Node, opponent_reach: Floats) -> None:
        if node.kind is not NodeKind.DECISION:
            self._ends[node] = opponent_reach
            return
        strategy = self._strategies[node] = self._play.strategy(node, self._dealt)
        for child, frequencies in zip(node.children, strategy, strict=True):
            self._descend(
                child, opponent_reach if node.player == self._player else opponent_reach * frequencies
            )

    def _value_ends(self) -> dict[Node, Floats]:
        spot, player = self._play.spot, self._player
        met = matchups(spot.deck, player, np.array(list(self._ends.values())))
        shares, deal_evs = self._showdown_shares(), self._deal_evs()
        values = {}
        for node, opponents in zip(self._ends, met, strict=True):
            if node.kind is NodeKind.SHOWDOWN:
                collected = prize(spot, node) * shares[node]
            elif node.kind is NodeKind.DEAL:
                collected = np.where(np.isnan(deal_evs[node]), 0, deal_evs[node]) * opponents
            else:
                collected = (0 if node.player == player else prize(spot, node)) * opponents
            values[node] = collected - (node.paid[player] - self._start.paid[player]) * opponents
        return values

    def _showdown_shares(self) -> dict[Node, Floats]:
        nodes = [node for node in self._ends if node.kind is NodeKind.SHOWDOWN]
        if not nodes:
            return {}
        reaches = np.array([self._ends[node] for node in nodes])
        shares = showdown_shares(self._play.spot.deck, self._dealt, self._player, reaches)
        return dict(zip(nodes, shares, strict=True))

    def _deal_evs(self) -> dict[Node, Floats]:
        if not any(node.kind is NodeKind.DEAL for node in self._ends):
            return {}
        return self._play.deal_evs_below(self._start, self._dealt, self._player)
