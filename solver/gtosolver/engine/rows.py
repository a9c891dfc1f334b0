"""The order in which a street's decisions are read and written in bulk, whatever the engine's layout."""

from gtosolver.poker.deck import PLAYERS
from gtosolver.spot.tree import BettingTree, Node, NodeKind


class StreetRows:
    """One row for each action of each of a player's decisions on a street, in depth-first order."""

    def __init__(self, tree: BettingTree) -> None:
        self._decisions: dict[tuple[int, int], tuple[Node, ...]] = {}
        self._counts: dict[tuple[int, int], int] = {}
        self._deals: list[tuple[Node, ...]] = []
        self._spans: dict[Node, slice] = {}
        for depth in range(tree.spot.deck.streets):
            nodes = tree.street_nodes(depth)
            self._deals.append(tuple(node for node in nodes if node.kind is NodeKind.DEAL))
            for player in PLAYERS:
                own = tuple(n for n in nodes if n.kind is NodeKind.DECISION and n.player == player)
                row = 0
                for node in own:
                    self._spans[node] = slice(row, row + len(node.actions))
                    row += len(node.actions)
                self._decisions[depth, player], self._counts[depth, player] = own, row

    def decisions(self, depth: int, player: int) -> tuple[Node, ...]:
        return self._decisions[depth, player]

    def deals(self, depth: int) -> tuple[Node, ...]:
        return self._deals[depth]

    def span(self, node: Node) -> slice:
        return self._spans[node]

    def count(self, depth: int, player: int) -> int:
        return self._counts[depth, player]
