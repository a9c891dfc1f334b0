"""How large a betting tree is, found without building it.

Lines that reach the same state have the same future, so each state is counted once, with the number of lines
that lead to it. Where even the states are too many, an evenly spaced sample stands in for them.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from gtosolver.errors import InputError
from gtosolver.poker.toy import ToyDeck, ToyHand
from gtosolver.spot.betting import NodeKind, State, after_deal, after_move, first_state, pot_after_call
from gtosolver.spot.offers import moves_at
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree

MAX_LISTED_LINES = 500_000

_MOVES_PER_STREET = 5_000
_SMALLEST_SAMPLE = 4

_Crowd = dict[State, int]


@dataclass(frozen=True, slots=True)
class TreeSize:
    """Counts without cards. `decisions` and `actions` go by depth and player, and `deals` by depth."""

    lines: int
    decisions: tuple[tuple[int, int], ...]
    actions: tuple[tuple[int, int], ...]
    deals: tuple[int, ...]
    exact: bool


class _StreetCount:
    """One street's nodes, counted from the states that it starts in."""

    def __init__(self, spot: Spot, starts: _Crowd, effort: int) -> None:
        self.lines, self.deals, self.exact = 0, 0, True
        self.decisions, self.actions = [0, 0], [0, 0]
        self.next_starts: _Crowd = defaultdict(int)
        self._spot, self._budget = spot, effort
        self._states_seen, self._moves_seen = 1, 4
        crowd = self._sort_out(starts)
        while crowd:
            crowd = self._sort_out(self._advance(self._thinned(crowd)))

    def _sort_out(self, crowd: _Crowd) -> _Crowd:
        """Count the states where this street ends, and return the decisions."""
        decisions = {}
        for state, count in crowd.items():
            if state.kind is NodeKind.DECISION:
                decisions[state] = count
            elif state.kind is NodeKind.DEAL:
                self.deals += count
                self.next_starts[after_deal(self._spot, state)] += count
            else:
                self.lines += count
        return decisions

    def _advance(self, crowd: _Crowd) -> _Crowd:
        following: _Crowd = defaultdict(int)
        for state, count in crowd.items():
            moves = moves_at(self._spot, state)
            self.decisions[state.player] += count
            self.actions[state.player] += count * len(moves)
            self._states_seen += 1
            self._moves_seen += len(moves)
            for move in moves:
                following[after_move(self._spot, state, move)] += count
        return following

    def _thinned(self, crowd: _Crowd) -> _Crowd:
        affordable = (self._budget - self._moves_seen) * self._states_seen // self._moves_seen
        room = max(_SMALLEST_SAMPLE, affordable // 3)
        if len(crowd) <= room:
            return crowd
        self.exact = False
        return _sample(self._spot, crowd, room)


def _sample(spot: Spot, crowd: _Crowd, room: int) -> _Crowd:
    """About `room` states, favouring those with much left to bet, whose counts make up for the rest."""
    states = sorted(crowd, key=lambda state: (state.player, state.before + state.high, state.to_call))
    depths = [1 + (spot.stack - state.before - state.high) / pot_after_call(spot, state) for state in states]
    most = max(crowd.values())
    weights = [crowd[state] / most * depth for state, depth in zip(states, depths, strict=True)]
    spacing = sum(weights) / room
    sample, credit = {}, 0.5
    for state, weight in zip(states, weights, strict=True):
        chance = min(1.0, weight / spacing)
        credit += chance
        if credit >= 1:
            credit -= 1
            numerator, denominator = chance.as_integer_ratio()
            sample[state] = (2 * crowd[state] * denominator + numerator) // (2 * numerator)
    return sample


def tree_size(spot: Spot, effort: int = 1) -> TreeSize:
    """Exact for ordinary trees, and otherwise a repeatable estimate. More `effort` is slower and closer."""
    # Cards do not shape the betting, so one count serves every board and every pair of ranges.
    hands = (ToyHand("any", 1),)
    return _counted(replace(spot, deck=ToyDeck((hands, hands), spot.deck.streets), runout=()), effort)


@lru_cache(maxsize=64)
def _counted(spot: Spot, effort: int) -> TreeSize:
    streets: list[_StreetCount] = []
    starts = {first_state(spot): 1}
    for _ in range(spot.deck.streets):
        streets.append(_StreetCount(spot, starts, effort * _MOVES_PER_STREET))
        starts = streets[-1].next_starts
    return TreeSize(
        lines=sum(street.lines for street in streets),
        decisions=tuple((street.decisions[0], street.decisions[1]) for street in streets),
        actions=tuple((street.actions[0], street.actions[1]) for street in streets),
        deals=tuple(street.deals for street in streets),
        exact=all(street.exact for street in streets),
    )


def listable_tree(spot: Spot) -> BettingTree:
    """The spot's tree, unless it has too many lines to go through one by one."""
    lines = tree_size(spot).lines
    if lines > MAX_LISTED_LINES:
        raise InputError(
            f"This tree has about {lines:,} lines, and at most {MAX_LISTED_LINES:,} can be listed: "
            "use fewer sizes."
        )
    return BettingTree(spot)
