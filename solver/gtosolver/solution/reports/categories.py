"""How much of a range each kind of hand makes up, and how it plays."""

import functools
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from gtosolver.arrays import Bools, frozen
from gtosolver.poker.cards import COMBO_CARDS
from gtosolver.poker.categories import Draw, MadeHand, draws, made_hands
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.solution.reports.groups import group_hands, present_hands
from gtosolver.solution.reports.hands import PerAction, group_table
from gtosolver.solution.reports.naming import board_of
from gtosolver.solution.reports.table import Table
from gtosolver.solution.view import NodeView

Category = MadeHand | Draw
CATEGORIES: dict[str, Category] = {each.value: each for kind in (MadeHand, Draw) for each in kind}


@functools.lru_cache(maxsize=64)
def categories_on(board: tuple[int, ...]) -> Bools:
    """(`CATEGORIES`, all combos)."""
    return frozen(np.array([*made_hands(board, COMBO_CARDS).values(), *draws(board, COMBO_CARDS).values()]))


def category_members(view: NodeView, player: int) -> Bools:
    """(`CATEGORIES`, hands). A toy deck's hands are in none."""
    deck = view.spot.deck
    if not isinstance(deck, HoldemDeck):
        return np.zeros((len(CATEGORIES), len(view.ranges[player].names)), bool)
    return categories_on(board_of(view))[:, deck.combo_indices(player)]


def category_table(
    view: NodeView,
    player: int,
    per_action: Collection[PerAction] = tuple(PerAction),
    chosen: Bools | None = None,
    listed: Collection[Category] = (),
) -> Table:
    """The made hands and then the draws that the range holds. The shares of either kind sum to the range.

    With `chosen`, the figures are those of the chosen hands, and shares are still of the whole range.
    The `listed` categories get a row even if the range has no such hand.
    """
    members = category_members(view, player)
    held = np.asarray((members & present_hands(view.ranges[player])).any(axis=1))
    if view.node.street == 2:
        held &= [isinstance(category, MadeHand) for category in CATEGORIES.values()]
    held |= [category in listed for category in CATEGORIES.values()]
    groups = group_hands(view, player, tuple(CATEGORIES), members if chosen is None else members & chosen)
    table = group_table(view, "Category", groups, per_action).take(np.flatnonzero(held))
    is_draw = np.array([isinstance(CATEGORIES[name], Draw) for name in table.column("Category")], bool)
    return replace(table, sections=is_draw.astype(np.int64))
