"""Where each decision's numbers are in the tables.

A player's table for a street runs by group, board, tile and row, which is the order in which a pass uses it.
A decision takes a row of regrets for each action, and one fewer in a strategy. A lone action takes none.
"""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.engine.kernels.records import EXTENT
from gtosolver.engine.layout.groups import Group, within_street
from gtosolver.spot.tree import Node, NodeKind


@dataclass(frozen=True, slots=True)
class Place:
    """A decision's group, and its first rows within a tile of that group."""

    group: int
    regret: int
    share: int


def place_decisions(groups: list[Group]) -> tuple[dict[Node, Place], AnyArray]:
    """Each real choice's place, and the EXTENT of each group for each player."""
    places = {}
    extents = np.zeros((len(groups), 2), EXTENT)
    for index, group in enumerate(groups):
        regrets, shares = [0, 0], [0, 0]
        for node in (node for entry in group.entries for node in within_street(entry)):
            if node.kind is NodeKind.DECISION and node.player is not None and len(node.actions) > 1:
                places[node] = Place(index, regrets[node.player], shares[node.player])
                regrets[node.player] += len(node.actions)
                shares[node.player] += len(node.actions) - 1
        extents["regrets"][index], extents["shares"][index] = regrets, shares
    for field in ("regrets", "shares"):
        extents[f"{field}_before"] = np.cumsum(extents[field], axis=0) - extents[field]
    return places, extents
