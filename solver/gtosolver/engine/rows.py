"""The order in which a street's decisions are read and written in bulk, whatever the engine's layout."""

from collections.abc import Iterable
from itertools import islice

from gtosolver.poker.deck import PLAYERS
from gtosolver.spot.tree import BettingTree, Node, NodeKind


class _Street:
    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.deals = tuple(node for node in nodes if node.kind is NodeKind.DEAL)
        self.deal_rows = {deal: row for row, deal in enumerate(self.deals)}
        decisions = [node for node in nodes if node.kind is NodeKind.DECISION]
        self.decisions = [tuple(node for node in decisions if node.player == player) for player in PLAYERS]
        self.spans: dict[Node, slice] = {}
        self.tail_spans: dict[Node, slice] = {}
        self.counts = []
        for own in self.decisions:
            row = 0
            for before, node in enumerate(own):
                self.tail_spans[node] = slice(row - before, row - before + len(node.actions) - 1)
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

    def deal_rows(self, deals: Iterable[Node]) -> list[int]:
        """Where these deals are among those of their street."""
        return [self._street(deal.depth).deal_rows[deal] for deal in deals]

    def span(self, node: Node) -> slice:
        return self._street(node.depth).spans[node]

    def tail_span(self, node: Node) -> slice:
        """A decision's rows where each one's first action is left out, as in a stored strategy."""
        return self._street(node.depth).tail_spans[node]

    def tail_count(self, depth: int, player: int) -> int:
        return self.count(depth, player) - len(self.decisions(depth, player))

    def count(self, depth: int, player: int) -> int:
        return self._street(depth).counts[player]

    def has_more_nodes(self, depth: int, count: int) -> bool:
        """Whether the tree has over `count` nodes to the end of that street. It builds no more than that."""
        return any(islice(self._tree.nodes(depth), count, None))

    def _street(self, depth: int) -> _Street:
        if depth not in self._streets:
            self._streets[depth] = _Street(self._tree.street_nodes(depth))
        return self._streets[depth]
