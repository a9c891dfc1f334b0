"""Lists of flops as text: the bundled subsets, and users' own."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gtosolver.batch.flops import Flop, FlopSet, all_flops, parse_flop, suit_class
from gtosolver.batch.textures import Cards
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, clean_text, read_text
from gtosolver.paths import resource_path
from gtosolver.poker.cards import cards_text

SUBSET_SIZES = (25, 50, 100, 200)
SET_NAMES = (*map(str, SUBSET_SIZES), "all")
_WEIGHTED = re.compile(r"(.*?[^\s\d.,;])(?:\s*:\s*(.*)|[\s,;]+([-+.\d][-+.,\deE]*))", re.ASCII)
_LONGEST_ROW = 10_000
_MOST_WEIGHT = 1e12
_CLASS_COUNT = 1755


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
