"""Weighted sets of flops: all of them, the bundled subsets, and users' lists."""

import csv
import functools
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from gtosolver.batch.textures import Cards, passes
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, clean_text, read_text
from gtosolver.paths import resource_path
from gtosolver.poker.cards import CARD_COUNT, CELL_NAMES, CELL_OF_COMBO, cards_text, parse_cards
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.ranges import Range
from gtosolver.spot.spot import Spot

SUBSET_SIZES = (25, 50, 100, 200)
SET_NAMES = (*map(str, SUBSET_SIZES), "all")

_WEIGHTED = re.compile(r"(.*?[^\s\d.,;])(?:\s*:\s*(.*)|[\s,;]+([-+.\d][-+.,\deE]*))", re.ASCII)
_LONGEST_ROW = 10_000
_MOST_WEIGHT = 1e12
_CLASS_COUNT = 1755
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


def named_set(name: str) -> FlopSet:
    """One of `SET_NAMES`."""
    if name == "all":
        return FlopSet(all_flops(), by_class=True)
    return FlopSet(read_flops(resource_path("flops", f"{name}.txt")).flops, by_class=True)


def read_flops(path: AnyPath) -> FlopSet:
    text = read_text(path)
    try:
        return parse_flops(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_flops(text: str) -> FlopSet:
    """One flop a line, as `AsKd2c` or `As Kd 2c:0.5`, or a table. What follows a # is skipped."""
    entries = list(_entries(text))
    weights: dict[Cards, float] = {}
    for cards, weight in entries:
        weights[cards] = weights.get(cards, 0) + (1.0 if weight is None else weight)
    flops = tuple(Flop(cards, weight) for cards, weight in weights.items() if weight)
    if not flops:
        raise InputError("The list has no flop to solve. Write one on each line, like AsKd2c or AsKd2c:0.5.")
    repeated = [cards for cards, count in Counter(cards for cards, _ in entries).items() if count > 1]
    bare = [cards for cards, weight in entries if weight is None]
    notes = []
    if repeated:
        notes.append(f"Flops listed more than once count with the sum of their weights: {_some(repeated)}.")
    if 0 < len(bare) < len(entries):
        notes.append(f"These flops have no weight, unlike the others, and count as 1: {_some(bare)}.")
    return (
        _with_true_weights(flops)
        if len(bare) == len(entries) == len(flops)
        else FlopSet(flops, False, tuple(notes))
    )


def flops_text(flops: Iterable[Flop]) -> str:
    return "".join(f"{flop.name}:{flop.weight:.10g}\n" for flop in flops)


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


def _entries(text: str) -> Iterator[tuple[Cards, float | None]]:
    rows = [line.partition("#")[0].replace("\u200b", "") for line in clean_text(text).split("\n")]
    lines = [(number, row) for number, row in enumerate(rows, 1) if _tidied(row)]
    columns = _Columns.of(lines[0][1]) if lines else None
    for number, row in lines[columns is not None :]:
        try:
            yield _parse_line(_tidied(row)) if columns is None else columns.parse(row)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from error


class _Columns(NamedTuple):
    """Of a spreadsheet, whose heading names a column Flop or Board, and perhaps one Weight."""

    delimiter: str
    names: list[str]

    @classmethod
    def of(cls, heading: str) -> "_Columns | None":
        delimiter = max("\t;,", key=heading.count)
        words = [_tidied(cell).lower().removesuffix("s") for cell in heading.split(delimiter)]
        names = ["flop" if word == "board" else word for word in words]
        return cls(delimiter, names) if "flop" in names else None

    def parse(self, row: str) -> tuple[Cards, float | None]:
        if len(self.names) == 1:
            return _parse_line(_tidied(row))
        cells = next(csv.reader([row[:_LONGEST_ROW]], delimiter=self.delimiter, skipinitialspace=True))
        if any(map(_tidied, cells[len(self.names) :])):
            raise InputError("It has more cells than the heading. Write weights with a point, like 0.5.")
        named = dict(zip(self.names, map(_tidied, cells), strict=False))
        cards = parse_flop(named.get("flop", ""))
        if "weight" in self.names and not named.get("weight"):
            raise InputError(f"{cards_text(cards)} has no number in the column of weights.")
        return cards, _parse_weight(named["weight"]) if "weight" in self.names else None


def _tidied(text: str) -> str:
    return " ".join(text.replace('"', "").split()).strip(",; ")


def _parse_line(line: str) -> tuple[Cards, float | None]:
    match = _WEIGHTED.fullmatch(line)
    if not match:
        return parse_flop(line), None
    return parse_flop(match[1]), _parse_weight(match[2] or match[3] or "")


def _parse_weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= _MOST_WEIGHT:
        raise InputError(f'"{text[:40]}" is not a weight: write a number from 0 up, with a point, like 0.5.')
    return weight


def _with_true_weights(flops: tuple[Flop, ...]) -> FlopSet:
    """Lists of every class are passed around without weights, and a plain mean of them is wrong."""
    if len(flops) == _CLASS_COUNT:
        counts = {flop.cards: flop.weight for flop in all_flops()}
        classes = [suit_class(flop.cards) for flop in flops]
        if len(set(classes)) == _CLASS_COUNT:
            weighted = tuple(
                Flop(flop.cards, counts[each]) for flop, each in zip(flops, classes, strict=True)
            )
            note = "This list has each of the 1,755 kinds of flop once, so each gets its true weight."
            return FlopSet(weighted, by_class=True, notes=(note,))
    return FlopSet(flops)


def _some(flops: list[Cards]) -> str:
    return ", ".join(map(cards_text, flops[:5])) + (f" and {len(flops) - 5} more" if len(flops) > 5 else "")
