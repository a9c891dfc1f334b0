"""The order in which a street's decisions are read and written in bulk, whatever the engine's layout."""

from itertools import islice

from gtosolver.poker.deck import PLAYERS
from gtosolver.spot.tree import BettingTree, Node, NodeKind


class _Street:
    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.deals = tuple(node for node in nodes if node.kind is NodeKind.DEAL)
        decisions = [node for node in nodes if node.kind is NodeKind.DECISION]
        self.decisions = [tuple(node for node in decisions if node.player == player) for player in PLAYERS]
        self.spans: dict[Node, slice] = {}
        self.counts = []
        for own in self.decisions:
            row = 0
            for node in own:
                self.spans[node] = slice(row, row + len(node.actions))
                row += len(node.actions)
            self.counts.append(row)


class StreetRows:
    """One row for each action of each of a player's decisions on a street, in depth-first order.

    A street's nodes are built only when it is asked for.
    """

    def __init__(self, tree: BettingTree) -> None:
        self._tree = tree
        self._streets: dict[int, _Street] = {}

    def decisions(self, depth: int, player: int) -> tuple[Node, ...]:
        return self._street(depth).decisions[player]

    def deals(self, depth: int) -> tuple[Node, ...]:
        return self._street(depth).deals

    def span(self, node: Node) -> slice:
        return self._street(node.depth).spans[node]

    def count(self, depth: int, player: int) -> int:
        return self._street(depth).counts[player]

    def has_more_nodes(self, depth: int, count: int) -> bool:
        """Whether the tree has over `count` nodes to the end of that street. It builds no more than that."""
        return any(islice(self._tree.nodes(depth), count, None))

    def _street(self, depth: int) -> _Street:
        if depth not in self._streets:
            self._streets[depth] = _Street(self._tree.street_nodes(depth))
        return self._streets[depth]
