"""A player's figures at a node, summed over groups of hands: grid cells, categories, or the whole range."""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Bools, Floats, Ints, ratio
from gtosolver.poker.cards import CELL_NAMES, CELL_OF_COMBO
from gtosolver.poker.deck import Deck
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.solution.view import RARE, NodeView, RangeView


@dataclass(frozen=True, eq=False)
class Groups:
    """One number per group, or a row of them per action. NaN where a group has no hand to average."""

    names: tuple[str, ...]
    combos: Floats
    share: Floats
    """Of the range's combos."""
    equity: Floats
    ev: Floats
    realisation: Floats
    strategy: Floats
    """(actions, groups). It has no rows for a player who is not acting."""
    action_ev: Floats
    cost: Floats
    """What taking each action loses against each hand's best one."""


def group_hands(view: NodeView, player: int, names: tuple[str, ...], members: Bools) -> Groups:
    """`members` is shaped (groups, hands). A hand may belong to several groups."""
    hands = view.ranges[player]
    group, hand = np.nonzero(members)
    weights = averaging_weights(hands)

    def sums(values: Floats) -> Floats:
        # Not a matrix product, whose threads would have to wait for cores that a solve is using.
        rows = [np.bincount(group, row[hand], len(members)) for row in np.atleast_2d(values)]
        return np.array(rows, float).reshape(*values.shape[:-1], len(members))

    def means(values: Floats) -> Floats:
        counted = np.where(np.isnan(values), 0.0, weights)
        return ratio(sums(np.nan_to_num(values) * counted), sums(counted))

    strategy, action_ev = own_actions(view, player)
    combos, equity, ev = sums(hands.reach), means(hands.equity), means(hands.ev)
    return Groups(
        names,
        combos,
        ratio(combos, np.array(hands.combos)),
        equity,
        ev,
        ratio(ev, equity * view.pot),
        means(strategy),
        means(action_ev),
        means(action_costs(action_ev)),
    )


def own_actions(view: NodeView, player: int) -> tuple[Floats, Floats]:
    """The player's strategy and action EVs, which have no rows unless it is their turn."""
    if player == view.actor:
        return view.strategy, view.action_ev
    none = np.zeros((0, len(view.ranges[player].names)))
    return none, none


def action_costs(action_ev: Floats) -> Floats:
    return np.asarray(action_ev.max(axis=0, initial=-np.inf) - action_ev)


def averaging_weights(hands: RangeView) -> Floats:
    """On a line that the opponent never takes, reach alone still gives a picture of the replies."""
    return hands.weights if hands.weights.any() else hands.reach


def present_hands(hands: RangeView) -> Bools:
    """The hands that make up the range here: all but the crumbs that early iterations leave behind."""
    arrives = np.nan_to_num(ratio(hands.reach, hands.start))
    return np.asarray((arrives > 0) & (arrives >= RARE * arrives.max()))


@dataclass(frozen=True, eq=False)
class Cells:
    """How a player's hands are laid out: the 13x13 grid for hold'em, and one cell a hand for a toy deck."""

    names: tuple[str, ...]
    of_hand: Ints
    is_grid: bool

    @classmethod
    def of(cls, deck: Deck, player: int) -> "Cells":
        if isinstance(deck, HoldemDeck):
            return cls(CELL_NAMES, CELL_OF_COMBO[deck.combo_indices(player)], True)
        names = deck.hand_names(player)
        return cls(names, np.arange(len(names)), False)

    @property
    def members(self) -> Bools:
        return np.asarray(np.arange(len(self.names))[:, None] == self.of_hand, bool)

    def sums(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.of_hand, values, len(self.names)).astype(float)
