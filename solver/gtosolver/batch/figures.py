"""What a report keeps of a solved flop, so that it need not open the session."""

import io
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.engine.accuracy import Accuracy
from gtosolver.poker.cards import CELL_NAMES
from gtosolver.poker.deck import IP, OOP, PLAYERS
from gtosolver.poker.equity import matchups
from gtosolver.solution.reports.categories import CATEGORIES, category_members
from gtosolver.solution.reports.groups import Cells, own_actions
from gtosolver.solution.view import NodeView
from gtosolver.spot.tree import BettingTree, Node, NodeKind

# A node's figures. The players' equities and EVs are pairs, and the frequencies run to the end.
PAIRS, REACHED, EQUITY, EV, FREQUENCIES = 0, 1, 2, 4, 6

# The rows of a player's sums over groups of hands. From HAND_EQUITY on they are weighted by WEIGHT.
ROOM, COMBOS, WEIGHT, HAND_EQUITY, HAND_EV, STRATEGY = range(6)
GROUP_NAMES = (*CELL_NAMES, *CATEGORIES)


@dataclass(frozen=True, eq=False)
class FlopResult:
    accuracy: Accuracy
    seconds: float
    """For the whole job, saving included."""
    session_bytes: int
    nodes: dict[str, Floats]
    """The figures of each decision on the flop, by its line."""


def flop_decisions(tree: BettingTree) -> list[Node]:
    return [node for node in tree.street_nodes(0) if node.kind is NodeKind.DECISION]


def node_figures(view: NodeView) -> Floats:
    """`PAIRS` is the weight of all the pairs of hands that the board allows. `REACHED` of it comes here."""
    oop, ip = view.ranges
    pairs = oop.start @ matchups(view.spot.deck, OOP, ip.start)
    totals = [oop.total_equity, ip.total_equity, oop.total_ev, ip.total_ev]
    return np.array([pairs, view.line_frequency, *totals, *view.frequencies])


def hand_sums(view: NodeView, player: int) -> Floats:
    """(rows, `GROUP_NAMES`): sums, which unlike means can be added up over flops."""
    hands = view.ranges[player]
    members = np.vstack([Cells.of(view.spot.deck, player).members, category_members(view, player)])
    weighted = np.nan_to_num([hands.equity, hands.ev, *own_actions(view, player)[0]]) * hands.weights
    return np.asarray(np.vstack([hands.start > 0, hands.reach, hands.weights, weighted]) @ members.T, float)


def hands_key(line: str, player: int) -> str:
    return "_".join(["ip" if player == IP else "oop", *line.split()])


def pack_hand_sums(views: list[NodeView]) -> bytes:
    """The contents of a flop's `.npz` file."""
    sums = {
        hands_key(view.line, player): hand_sums(view, player).astype("<f4")
        for view in views
        for player in PLAYERS
    }
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, groups=np.array(GROUP_NAMES), **sums)
    return file.getvalue()
