"""A whole game laid out for the kernels, street by street."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Ints
from gtosolver.engine.layout.boards import BoardTables, stride_for, tabulate_boards
from gtosolver.engine.layout.groups import Group, pack_river, within_street
from gtosolver.engine.layout.storage import Place, place_decisions
from gtosolver.engine.layout.tasks import cut_tasks
from gtosolver.engine.rows import StreetRows
from gtosolver.engine.symmetry import Symmetry
from gtosolver.poker.deck import PLAYERS, Runout
from gtosolver.spot.tree import BettingTree, Node


@dataclass(frozen=True)
class StreetLayout:
    groups: list[Group]
    places: dict[Node, Place]
    extents: AnyArray  # (groups, 2)
    boards: BoardTables
    tasks: AnyArray  # (groups, slots)

    @property
    def ports(self) -> int:
        return sum(group.ports for group in self.groups)

    def table_rows(self, field: str, player: int) -> int:
        """The length of the player's table of "regrets" or of "shares"."""
        return int(self.extents[field][:, player].sum() * self.boards.tiles[player])

    def place_of(self, node: Node) -> Place:
        """A decision's place. The node may belong to another tree of the same spot."""
        return self.places_by_words[node.words]

    @cached_property
    def group_of(self) -> dict[Node, int]:
        numbered = enumerate(self.groups)
        return {node: i for i, group in numbered for entry in group.entries for node in within_street(entry)}

    @cached_property
    def places_by_words(self) -> dict[tuple[str, ...], Place]:
        return {node.words: place for node, place in self.places.items()}


class Layout:
    """Where everything is. It depends on the tree, the deck and the symmetry, but on no payoff or lock."""

    def __init__(self, tree: BettingTree, symmetry: Symmetry) -> None:
        self.tree, self.symmetry, self.rows = tree, symmetry, StreetRows(tree)
        self.deck = tree.spot.deck
        self.stride = stride_for(self.deck)
        self.streets: list[StreetLayout] = []
        entries: tuple[Node, ...] = (tree.root,)
        before = None
        for depth in range(self.deck.streets):
            # Before the river one group holds the street, so that one task writes all of a board's ports.
            groups = pack_river(entries) if depth == self.deck.streets - 1 else [Group(entries)]
            boards = tabulate_boards(symmetry, depth, before)
            tasks = cut_tasks(boards.boards, before.boards if before else None, len(groups))
            self.streets.append(StreetLayout(groups, *place_decisions(groups), boards, tasks))
            entries, before = tuple(deal.children[0] for deal in self.rows.deals(depth)), boards

    def find(self, dealt: Runout, player: int) -> tuple[int, AnyArray]:
        """The board that stands for a runout, and where on it each of the player's hands is."""
        solved, images = self.symmetry.canonical(dealt)
        tables = self.streets[len(dealt)].boards
        if solved not in tables.index:
            raise ValueError(f"The cards {dealt} cannot be dealt.")
        board = tables.index[solved]
        return board, tables.places[player][board][images[player]]

    def first_actions(self, depth: int, player: int) -> Bools:
        """Which of the standard rows are a decision's first."""
        return self._row_maps[depth, player][0]

    def row_order(self, field: str, depth: int, player: int) -> Ints:
        """For each standard row of "regrets" or "shares", its stored row, counting through the groups."""
        return self._row_maps[depth, player][1][field]

    @cached_property
    def _row_maps(self) -> dict[tuple[int, int], tuple[Bools, dict[str, Ints]]]:
        return {
            (d, player): self._map_rows(d, player) for d in range(len(self.streets)) for player in PLAYERS
        }

    def _map_rows(self, depth: int, player: int) -> tuple[Bools, dict[str, Ints]]:
        street, regrets, shares = self.streets[depth], list[int](), list[int]()
        is_first = np.zeros(self.rows.count(depth, player), bool)
        for node in self.rows.decisions(depth, player):
            is_first[self.rows.span(node).start] = True
            if node not in street.places:
                regrets.append(-1)
                continue
            place = street.places[node]
            extent, actions = street.extents[place.group, player], np.arange(len(node.actions))
            regrets.extend(extent["regrets_before"] + place.regret + actions)
            shares.extend(extent["shares_before"] + place.share + actions[:-1])
        return is_first, {"regrets": np.array(regrets, np.int64), "shares": np.array(shares, np.int64)}

    def matches(self, other: "Layout") -> bool:
        """Whether tables made for one layout can be read by the other."""
        return other is self or other._signature == self._signature

    @cached_property
    def _signature(self) -> object:
        places = [street.places_by_words for street in self.streets]
        return self.deck, self.symmetry.swaps.tobytes(), places, [s.extents.tobytes() for s in self.streets]
