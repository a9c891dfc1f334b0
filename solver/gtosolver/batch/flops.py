"""Flops, their classes under a renaming of the suits, and weighted sets of them."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from gtosolver.batch.textures import Cards, passes
from gtosolver.errors import InputError
from gtosolver.poker.cards import CARD_COUNT, COMBO_CARDS, cards_text, combo_index, parse_cards
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.ranges import Range
from gtosolver.spot.locks import ANY_CARD
from gtosolver.spot.spot import Spot

_RENAMINGS = list(permutations(range(4)))  # of the suits
_name_of = functools.cache(cards_text)


@dataclass(frozen=True, slots=True)
class Flop:
    """Cards from the highest down, and how many flops they stand for, relative to the others of their set."""

    cards: Cards
    weight: float = 1.0

    @property
    def name(self) -> str:
        return _name_of(self.cards)


@dataclass(frozen=True, slots=True)
class FlopSet:
    flops: tuple[Flop, ...]
    by_class: bool = False
    """Whether each flop stands for all that differ from it only in the names of the suits."""
    notes: tuple[str, ...] = ()

    def filtered(self, kinds: Collection[str]) -> "FlopSet":
        flops = tuple(flop for flop in self.flops if passes(flop.cards, kinds))
        if not flops:
            raise InputError(f"No flop of this set passes the filter: {', '.join(sorted(kinds))}.")
        return FlopSet(flops, self.by_class, self.notes)

    def to_solve(self, spot: Spot) -> tuple[Flop, ...]:
        """A flop stands for its class only as far as the spot treats suits alike. The others are added."""
        alike = _renamings_that_keep(spot) if self.by_class else _RENAMINGS
        if len(alike) == len(_RENAMINGS):
            return self.flops
        flops = []
        for flop in self.flops:
            left = dict.fromkeys(_renamed(flop.cards, suits) for suits in _RENAMINGS)
            share = flop.weight / len(left)
            while left:
                cards = next(iter(left))
                twins = {_renamed(cards, suits) for suits in alike}
                flops.append(Flop(cards, share * len(twins)))
                left = {other: None for other in left if other not in twins}
        return tuple(flops)

    def warnings(self, spot: Spot) -> list[str]:
        if (count := len(self.to_solve(spot))) == len(self.flops):
            return list(self.notes)
        return [
            *self.notes,
            f"The ranges or locks name suits, so each of these {len(self.flops):,} flops is solved in "
            f"all the suits that play differently: {count:,} flops.",
        ]


def suit_class(flop: Cards) -> Cards:
    """The highest of the flops that differ from this one only in the names of the suits."""
    renamed = []
    for order in permutations(flop):
        new_names = {suit: 3 - place for place, suit in enumerate(dict.fromkeys(card & 3 for card in order))}
        renamed.append(sorted((card & ~3 | new_names[card & 3] for card in flop), reverse=True))
    return tuple(max(renamed))


@functools.cache
def all_flops() -> tuple[Flop, ...]:
    """The 1,755 classes from the highest down, each weighted by its number of flops."""
    cards = np.array(list(combinations(range(CARD_COUNT), 3)))
    places = CARD_COUNT ** np.arange(3)
    keys = [np.sort(cards & ~3 | np.array(suits)[cards & 3], axis=1) @ places for suits in _RENAMINGS]
    classes, counts = np.unique(np.max(keys, axis=0), return_counts=True)
    flops = (classes[:, None] // places[::-1] % CARD_COUNT).tolist()
    return tuple(Flop(tuple(flop), float(count)) for flop, count in zip(flops, counts, strict=True))[::-1]


def parse_flop(text: str) -> Cards:
    cards = parse_cards(text)
    if len(cards) != 3:
        raise InputError(f'A flop has three cards, and "{text[:40]}" has {len(cards)}.')
    return tuple(sorted(cards, reverse=True))


def _renamed(flop: Cards, suits: tuple[int, ...]) -> Cards:
    return tuple(sorted((card & ~3 | suits[card & 3] for card in flop), reverse=True))


def _renamings_that_keep(spot: Spot) -> list[tuple[int, ...]]:
    """Those that change neither the ranges, nor the hands and cards that the locks name."""
    assert isinstance(spot.deck, HoldemDeck)
    ranges = {*spot.deck.ranges, *(Range.parse(lock.hands) for lock in spot.locks if lock.hands)}
    weights = np.array([hands.weights for hands in ranges])
    words = {word for lock in spot.locks for word in lock.line.split()} - {ANY_CARD}
    named = {parse_cards(word)[0] & 3 for word in words if not re.fullmatch(r"[xcf]|[bra][0-9.]*", word)}

    def keeps(suits: tuple[int, ...]) -> bool:
        combos = [combo_index(*_renamed(cards, suits)) for cards in COMBO_CARDS.tolist()]
        return all(suits[suit] == suit for suit in named) and np.array_equal(weights, weights[:, combos])

    return list(filter(keeps, _RENAMINGS))
