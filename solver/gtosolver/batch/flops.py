"""Flops, their classes under a renaming of the suits, and weighted sets of them."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from gtosolver.batch.textures import Cards, passes
from gtosolver.errors import InputError
from gtosolver.poker.cards import CARD_COUNT, CELL_NAMES, CELL_OF_COMBO, cards_text, parse_cards
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.ranges import Range
from gtosolver.spot.spot import Spot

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

    def warnings(self, spot: Spot) -> list[str]:
        if not self.by_class or not names_suits(spot):
            return list(self.notes)
        return [
            *self.notes,
            "The ranges or locks name suits, but this set lets one flop stand for all that differ only in "
            "suits. Each row is right for its own flop; the totals are not an average over all flops.",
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
    keys = [
        np.sort(cards & ~3 | np.array(suits)[cards & 3], axis=1) @ places for suits in permutations(range(4))
    ]
    classes, counts = np.unique(np.max(keys, axis=0), return_counts=True)
    flops = (classes[:, None] // places[::-1] % CARD_COUNT).tolist()
    return tuple(Flop(tuple(flop), float(count)) for flop, count in zip(flops, counts, strict=True))[::-1]


def parse_flop(text: str) -> Cards:
    cards = parse_cards(text)
    if len(cards) != 3:
        raise InputError(f'A flop has three cards, and "{text[:40]}" has {len(cards)}.')
    return tuple(sorted(cards, reverse=True))


def names_suits(spot: Spot) -> bool:
    """Whether renaming the suits would change the ranges or the locks."""
    assert isinstance(spot.deck, HoldemDeck)
    ranges = [*spot.deck.ranges, *(Range.parse(lock.hands) for lock in spot.locks if lock.hands)]
    names_a_card = any(re.search(r"\b[2-9TJQKA][cdhs]\b", lock.line) for lock in spot.locks)
    return names_a_card or any(
        np.ptp(hands.weights[cell == CELL_OF_COMBO]) for hands in ranges for cell in range(len(CELL_NAMES))
    )
