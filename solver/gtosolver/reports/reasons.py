"""Why a node is played as it is: which hands take each action, the price of a bet, and equity buckets."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Bools, Floats, frozen, ratio, weighted_mean
from gtosolver.cards.cards import COMBO_CARDS, RANKS
from gtosolver.cards.decks import IP
from gtosolver.cards.equity import matchups
from gtosolver.game.actions import ActionKind
from gtosolver.game.tree import Node, actor, locate
from gtosolver.reports.compare import hand_kinds
from gtosolver.reports.node_report import AnyView, GroupStats, faces_bet, group_hands
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import NodeView

VALUE_EQUITY = 0.5
"""From this equity against the opponent's whole range, a bet counts as for value."""

EQUITY_BUCKETS = {"75–100% equity": 0.75, "50–75% equity": 0.5, "25–50% equity": 0.25, "0–25% equity": 0.0}
"""Each bucket's name and least equity, from the best down."""

_MOST_TOY_KINDS = 8
_MOST_TYPICAL = 4
_LEAST_SHARE = 0.01  # of the range, for a kind of hand to be worth naming
_LEAST_LEAN = 0.03


def equity_buckets(view: NodeView, player: int) -> GroupStats:
    """The shares are weighted as every average is, so a hand that meets no opponent counts for nothing."""
    return _weighted(view, player, tuple(EQUITY_BUCKETS), _bucket_members(view, player))


def _bucket_members(view: NodeView, player: int) -> Bools:
    equity, floors = view.ranges[player].equity.round(9), np.array([*EQUITY_BUCKETS.values()])[:, None]
    members: Bools = (equity >= floors) & (equity < np.vstack([[np.inf], floors[:-1]]))
    return members


def kinds_of_hands(view: AnyView, player: int) -> GroupStats:
    """The range in parts that a player would name, each hand in one."""
    if not isinstance(view, NodeView):
        return group_hands(view, player, *_starting_kinds())
    if not view.spot.deck.has_cards and len(view.ranges[player].names) > _MOST_TOY_KINDS:
        return equity_buckets(view, player)
    return _weighted(view, player, *hand_kinds(view.spot.deck, view.position.board, player))


def _weighted(view: NodeView, player: int, names: tuple[str, ...], members: Bools) -> GroupStats:
    weights = view.ranges[player].weights
    share = ratio((members * weights).sum(axis=1), np.array(weights.sum()))
    return GroupStats(**{**vars(group_hands(view, player, names, members)), "share": share})


@functools.cache
def _starting_kinds() -> tuple[tuple[str, ...], Bools]:
    high, low = (COMBO_CARDS >> 2).max(axis=1), (COMBO_CARDS >> 2).min(axis=1)
    is_suited, is_high = COMBO_CARDS[:, 0] & 3 == COMBO_CARDS[:, 1] & 3, low >= RANKS.index("T")
    has_ace = high == RANKS.index("A")
    tests = {
        "Pairs from TT": (high == low) & is_high,
        "Lower pairs": high == low,
        "Suited broadways": is_suited & is_high,
        "Offsuit broadways": is_high,
        "Suited Ax": is_suited & has_ace,
        "Suited connectors": is_suited & (high == low + 1),
        "Other suited": is_suited,
        "Offsuit Ax": has_ace,
        "Other offsuit": np.ones(len(high), bool),
    }
    first = np.array([*tests.values()]).argmax(axis=0)
    return tuple(tests), frozen(np.arange(len(tests))[:, None] == first)


class Play(NamedTuple):
    """One kind of action, with all its sizes."""

    kind: ActionKind
    actions: list[int]
    frequency: float
    typical: list[tuple[str, float]]
    """The kinds of hands that lean to it most, strongest first, and how often each takes it."""


def plays(view: AnyView, kinds: GroupStats) -> list[Play]:
    """What the player to act does, from the most aggressive down. `kinds` are that player's."""
    found = []
    for kind in dict.fromkeys(action.kind for action in reversed(view.actions)):
        own = [index for index, action in enumerate(view.actions) if action.kind is kind]
        frequency, by_kind = float(view.frequencies[own].sum()), kinds.strategy[own].sum(axis=0)
        leaning = np.flatnonzero((by_kind - frequency >= _LEAST_LEAN) & (kinds.share >= _LEAST_SHARE))
        # The root lets a few combos that always do it, such as sets, stand beside many that often do.
        lean = (by_kind[leaning] - frequency) * np.sqrt(kinds.share[leaning])
        named = np.sort(leaning[np.argsort(-lean, kind="stable")[:_MOST_TYPICAL]])
        found.append(Play(kind, own, frequency, [(kinds.names[row], float(by_kind[row])) for row in named]))
    return found


@dataclass(frozen=True, slots=True)
class BetPrice:
    """A bet or raise in numbers. All are fractions, and NaN where they are undefined."""

    facing: Node
    """Where it is answered."""
    minimum_defence: float
    """How often it must be called or raised for a bluff that never wins when called to break even."""
    defence: float
    """How often it is. NaN unless the view is of that node."""
    value_share: float
    """Of the hands that make it, those with `VALUE_EQUITY`. The rest are bluffs."""

    @property
    def bettor(self) -> int:
        return IP - actor(self.facing)


def bet_price(view: NodeView, action: int | None = None) -> BetPrice | None:
    """Of that action if it is a bet or raise; else of the bet that is faced, or of the most frequent one."""
    node = view.node
    bets = [i for i, each in enumerate(view.actions) if each.kind in (ActionKind.BET, ActionKind.RAISE)]
    if action is None or action not in bets:
        if node.actions and node.to_call:
            defence = 1 - view.frequencies[0] * faces_bet(node)
            return _price(view, node, view.ranges[IP - actor(node)].weights, float(defence))
        if not bets:
            return None
        action = max(bets, key=lambda index: view.frequencies[index])
    weights = view.ranges[actor(node)].weights * view.strategy[action]
    return _price(view, node.children[action], weights, math.nan)


def _price(view: NodeView, facing: Node, weights: Floats, defence: float) -> BetPrice:
    assert facing.parent is not None
    payoffs, bettor = view.spot.payoffs, IP - actor(facing)
    giving_up = -facing.parent.sunk(bettor)
    gain = payoffs.fold(bettor, min(facing.paid), IP - bettor) - giving_up
    risk = giving_up - payoffs.showdown(bettor, max(facing.paid)).loss
    is_value = view.ranges[bettor].equity.round(9) >= VALUE_EQUITY
    least = gain / (gain + risk) if gain + risk > 0 else math.nan
    return BetPrice(facing, least, defence, weighted_mean(is_value.astype(float), weights))


def frequencies_at(solution: Solution, lines: Iterable[str]) -> dict[str, Floats]:
    """At each decision, `NodeView.frequencies` without a view's cost. Those not solved yet are left out."""
    found = {}
    for position in (locate(solution.tree, line) for line in lines):
        state, player, deck = solution.arrival(position, resolve=False), actor(position.node), position.deck
        if state.source is not None:
            weights = state.reaches[player] * matchups(deck, player, state.reaches[IP - player])
            strategy = state.source.strategy(position.node, position.dealt)
            found[position.line] = np.array([weighted_mean(row, weights) for row in strategy])
    return found
