"""Choosing hands by what they are and what they do."""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Bools
from gtosolver.poker.categories import Draw, MadeHand
from gtosolver.solution.reports.categories import CATEGORIES, Category, category_members
from gtosolver.solution.view import NodeView

TAKES_ACTION = 0.05
"""A hand counts as taking an action from here on. Less is mostly left over from early iterations."""

ANY_EQUITY = (0.0, 1.0)


@dataclass(frozen=True, slots=True)
class HandFilter:
    """A hand must pass every part that is set.

    It must be one of the made hands, have one of the draws, and hold a card of one of the suits.
    """

    categories: frozenset[Category] = frozenset()
    suits: frozenset[int] = frozenset()
    equity: tuple[float, float] = ANY_EQUITY
    action: int | None = None
    """An index among the node's actions. It binds only the player to act."""

    def select(self, view: NodeView, player: int) -> Bools | None:
        """The hands that pass, or None if no part of the filter applies."""
        hands = view.ranges[player]
        tests = []
        for kind in (MadeHand, Draw):
            wanted = [each in self.categories and isinstance(each, kind) for each in CATEGORIES.values()]
            if any(wanted):
                tests.append(category_members(view, player)[wanted].any(axis=0))
        if self.suits:
            tests.append(np.isin(hands.cards & 3, list(self.suits)).any(axis=1))
        if self.equity != ANY_EQUITY:
            equity = hands.equity.round(9)
            tests.append((equity >= self.equity[0]) & (equity <= self.equity[1]))
        if self.action is not None and player == view.actor:
            tests.append(view.strategy[self.action] >= TAKES_ACTION)
        return np.all([hands.start > 0, *tests], axis=0) if tests else None
