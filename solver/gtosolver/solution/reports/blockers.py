"""How holding a card changes how often the opponent folds."""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats, ratio, weighted_mean
from gtosolver.poker.cards import CARD_COUNT, card_name
from gtosolver.solution.reports.naming import board_of
from gtosolver.solution.reports.table import Column, Kind, Table, text_column
from gtosolver.solution.view import NodeView
from gtosolver.spot.tree import ActionKind, Node


@dataclass(frozen=True, eq=False)
class Blockers:
    """Arrays have one number for each of the 52 cards, NaN for those on the board."""

    folder: int
    baseline: float
    """How often the range folds with no card removed."""
    folds: Floats
    blocked: Floats
    """The combos of the folding player's range that hold the card."""

    @property
    def shift(self) -> Floats:
        return self.folds - self.baseline

    def table(self) -> Table:
        cards = np.flatnonzero(~np.isnan(self.blocked))[::-1]
        return Table(
            (
                text_column("Card", [card_name(card) for card in cards], Kind.CARDS),
                Column("Folds", Kind.SHARE, self.folds[cards], "How often they fold when you hold the card."),
                Column("Shift", Kind.SHARE_CHANGE, self.shift[cards], "Above 0, the card helps a bluff."),
                Column("Blocks", Kind.NUMBER, self.blocked[cards], "Their combos that hold the card."),
            )
        )


def faces_bet(node: Node) -> bool:
    return bool(node.actions) and node.actions[0].kind is ActionKind.FOLD


def blockers(view: NodeView) -> Blockers:
    """`view` is a hold'em node where the actor faces a bet."""
    if view.actor is None or not faces_bet(view.node):
        raise ValueError("Blockers are about a node where a player may fold.")
    hands, folding = view.ranges[view.actor], view.strategy[0]
    holds = (hands.cards[None] == np.arange(CARD_COUNT)[:, None, None]).any(axis=2)
    folds = ratio(~holds @ (hands.reach * folding), ~holds @ hands.reach)
    blocked = holds @ hands.reach
    for figures in (folds, blocked):
        figures[list(board_of(view))] = np.nan
    return Blockers(view.actor, weighted_mean(folding, hands.reach), folds, blocked)
