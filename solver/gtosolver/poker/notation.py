"""The names of hands and runs of hands that all range dialects share: AKs, AsKh, 88+, A9s-A6s, Ks8s+."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, permutations, product
from typing import NamedTuple

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.poker.cards import RANKS, SUITS, combo_index

_RANK = "(10|[2-9tjqka])"
_HAND = re.compile(f"{_RANK}([cdhs]){_RANK}([cdhs])|{_RANK}{_RANK}([so]?)")
_ACE = len(RANKS) - 1
_RANKS_DOWN = range(_ACE, -1, -1)
_PAIR_SUITS = tuple(first + second for first, second in permutations(SUITS[::-1], 2) if first > second)
_SAME_SUITS = tuple(suit * 2 for suit in SUITS[::-1])
_MIXED_SUITS = tuple(map("".join, permutations(SUITS[::-1], 2)))

Entry = tuple[str, float]
"""A hand or a run of hands, and its weight."""


class Hand(NamedTuple):
    """Two ranks, and `suits`: empty for any, "s", "o", or each card's own letter."""

    high: int
    low: int
    suits: str = ""

    @property
    def name(self) -> str:
        if len(self.suits) == 2:
            return RANKS[self.high] + self.suits[0] + RANKS[self.low] + self.suits[1]
        return RANKS[self.high] + RANKS[self.low] + self.suits

    @property
    def climbs(self) -> bool:
        """Whether a plus raises both ranks rather than the kicker alone."""
        return self.high - self.low <= 1


@lru_cache(maxsize=2048)
def _combos(hand: Hand) -> tuple[int, ...]:
    either = _PAIR_SUITS if hand.high == hand.low else _SAME_SUITS + _MIXED_SUITS
    suits = {"": either, "s": _SAME_SUITS, "o": _MIXED_SUITS}.get(hand.suits, (hand.suits,))
    return tuple(
        combo_index(4 * hand.high + SUITS.index(pair[0]), 4 * hand.low + SUITS.index(pair[1]))
        for pair in suits
    )


def parse_hand(text: str) -> Hand:
    match = _HAND.fullmatch(text.lower())
    if not match:
        raise InputError("write hands like QQ, AKs, AKo or AhKh")
    names = (match[1], match[3]) if match[1] else (match[5], match[6])
    first, second = (RANKS.index(name.upper().replace("10", "T")) for name in names)
    suits = match[2] + match[4] if match[1] else match[7]
    if first == second:
        if suits and suits not in _MIXED_SUITS:
            raise InputError("a pair takes no s or o, and holds two different suits")
        return Hand(first, second, "".join(sorted(suits, reverse=True)))
    return Hand(first, second, suits) if first > second else Hand(second, first, suits[::-1])


def _upwards(hand: Hand) -> list[Hand]:
    top = Hand(_ACE, _ACE - hand.high + hand.low) if hand.climbs else Hand(hand.high, hand.high - 1)
    return _between(hand, top._replace(suits=hand.suits))


def _between(one: Hand, other: Hand) -> list[Hand]:
    bottom, top = sorted((one, other))
    steps = range(top.low - bottom.low + 1)
    if bottom.suits != top.suits:
        raise InputError("both ends of a run need the same suits, like A9s-A6s")
    if top.high - top.low == bottom.high - bottom.low:
        return [Hand(bottom.high + step, bottom.low + step, top.suits) for step in steps]
    if top.high == bottom.high and top.low < top.high:
        return [Hand(top.high, bottom.low + step, top.suits) for step in steps]
    raise InputError("the ends of a run share their top card or their gap, like A9s-A6s or 98s-65s")


def parse_run(text: str) -> tuple[list[int], str | None]:
    """The combos of a hand or a run, and a warning where other tools would read it otherwise."""
    warning = None
    if text.endswith("+"):
        hands = _upwards(parse_hand(text[:-1]))
        if hands[0].high - hands[0].low == 1 and len(hands) > 1:
            warning = f"{text} is read as {hands[-1].name}-{hands[0].name}; Equilab reads it as one hand."
    elif "-" in text:
        one, other = text.split("-", 1)
        hands = _between(parse_hand(one), parse_hand(other))
    else:
        hands = [parse_hand(text)]
    return [combo for hand in hands for combo in _combos(hand)], warning


def _shared_weight(weights: Sequence[float], hand: Hand) -> float | None:
    values = {weights[combo] for combo in _combos(hand)}
    return values.pop() if len(values) == 1 else None


def _runs(hands: Sequence[Hand], weights: Sequence[float | None], join: bool) -> Iterator[Entry]:
    """Entries for `hands`, which step down from the best of their kind."""
    for weight, group in groupby(zip(hands, weights, strict=True), key=lambda pair: pair[1]):
        run = [hand for hand, _ in group]
        if not weight:
            continue
        if len(run) == 1 or not join:
            yield from ((hand.name, weight) for hand in run)
        elif run[0] == hands[0]:
            yield f"{run[-1].name}+", weight
        else:
            yield f"{run[0].name}-{run[-1].name}", weight


def _cover(
    weights: Sequence[float], ranks: Sequence[tuple[int, int]], suitings: Sequence[str], join: bool
) -> list[Entry]:
    """Entries that name each combo of these ranks once, with the earliest of `suitings` that fits."""
    entries: list[Entry] = []
    named: set[int] = set()
    held = {combo for high, low in ranks for combo in _combos(Hand(high, low, "")) if weights[combo]}
    for suits in suitings:
        if held <= named:
            break
        hands = [Hand(high, low, suits) for high, low in ranks]
        shared = [None if _combos(hand)[0] in named else _shared_weight(weights, hand) for hand in hands]
        entries += _runs(hands, shared, join)
        for hand, weight in zip(hands, shared, strict=True):
            named.update(_combos(hand) if weight is not None else ())
    return entries


def _length(entries: list[Entry]) -> int:
    return sum(len(name) + 1 + (weight != 1) * (len(repr(weight)) + 1) for name, weight in entries)


def range_entries(weights: Floats, *, join: bool = True, either_suit: bool = True) -> list[Entry]:
    """A range as entries that never overlap. `join` allows runs, and `either_suit` hands such as AK."""
    values = weights.tolist()
    entries = _cover(values, [(rank, rank) for rank in _RANKS_DOWN], ("", *_PAIR_SUITS), join)
    suitings = ("s", "o", *map("".join, product(SUITS[::-1], repeat=2)))
    choices = (("", *suitings), suitings) if either_suit else (suitings,)
    for high in _RANKS_DOWN:
        ranks = [(high, low) for low in range(high - 1, -1, -1)]
        entries += min((_cover(values, ranks, choice, join) for choice in choices), key=_length)
    return entries
