"""Range text as each poker tool writes it. One reader takes them all."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from itertools import groupby, zip_longest
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.poker.cards import CELL_OF_COMBO, COMBO_COUNT, SUIT_LETTERS
from gtosolver.poker.notation import Entry, parse_run, range_entries

MAX_RANGE_CHARACTERS = 200_000

_PLAIN = SUIT_LETTERS | str.maketrans("–—−‑", "----") | dict.fromkeys(map(ord, "\"'“”‘’„\ufeff\u200b"), " ")
_NUMBER = r"(?:[0-9]{1,30}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?"
_END = r"(?=[\s,;\[{}]|$)"
_GAP = re.compile(r"[\s,;]*")
_TOKEN = re.compile(r"[^\s,;]+")
_TAG = re.compile(rf"\[\s*+(/?)\s*+({_NUMBER})\s*+%?\s*+\]")
_PREFIX = re.compile(rf"({_NUMBER})\s*:\s*")
_ENTRY = re.compile(
    rf"(?P<run>[0-9a-zA-Z]+(?:[ \t]*\+|[ \t]*-[ \t]*[0-9a-zA-Z]+)?)"
    rf"(?:[ \t]*(?P<mark>[:@=])[ \t]*(?P<weight>{_NUMBER})(?P<percent>[ \t]*%)?)?{_END}"
)
_DECIMAL_COMMA = re.compile(rf",([0-9]+%?){_END}")
# Monker's .rng gives each hand a line, and the next one its weight and EV. No hand looks like such a weight.
_MONKER_WEIGHT = re.compile(
    rf"([0-9](?:\.[0-9]{{0,400}})?(?:[eE][-+]?[0-9]{{1,3}})?)(?:[ \t]*;[ \t]*(?:[-+]?{_NUMBER}|NaN)?)?"
)
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_STARTS_WITH_PREFIX = re.compile(
    rf"\s*{_NUMBER}\s*:\s*(?:[2-9tjqka][cdhs]?){{2}}(?![0-9.%]|\s+%)", re.IGNORECASE | re.ASCII
)


class Dialect(Enum):
    """The tools that a range can be written for."""

    PIO = "PioSOLVER"
    GTO_PLUS = "GTO+"
    TEXAS = "TexasSolver"
    NUMBERS = "1,326 numbers"


class WeightsRead(NamedTuple):
    weights: Floats
    warnings: tuple[str, ...]


class _Item(NamedTuple):
    run: str
    weight: float
    start: int


def read_weights(text: str, *, first_wins: bool = False) -> WeightsRead:
    """Read any dialect. Where entries overlap the last one wins, unless `first_wins`."""
    if len(text) > MAX_RANGE_CHARACTERS:
        raise InputError(f"This is too long for a range: the limit is {MAX_RANGE_CHARACTERS:,} characters.")
    text = text.translate(_PLAIN)
    if "[flopzilla" in text.lower():
        raise InputError("This is a Flopzilla library block, not a range. Copy the range as text instead.")
    if text.strip().lower() in (".", "random"):
        return WeightsRead(np.ones(COMBO_COUNT), ())
    return _read_numbers(text) or _read_entries(text, first_wins)


def _refusal(text: str, start: int, reason: str) -> InputError:
    token = _TOKEN.match(text, start)
    line = text.count("\n", 0, start) + 1
    column = start - text.rfind("\n", 0, start)
    place = f"line {line}, character {column}" if line > 1 else f"character {column}"
    return InputError(f'Cannot read "{token[0][:40] if token else ""}" at {place}: {reason}.')


def _read_numbers(text: str) -> WeightsRead | None:
    tokens = list(_TOKEN.finditer(text))
    if len(tokens) < 100 or not all(re.fullmatch(_NUMBER, token[0]) for token in tokens):
        return None
    if len(tokens) not in (169, COMBO_COUNT):
        raise InputError(f"A list of weights has 1,326 or 169 numbers, but this one has {len(tokens):,}.")
    weights = np.array([_share(text, token.start(), token[0], percent=False) for token in tokens])
    if len(tokens) == COMBO_COUNT:
        return WeightsRead(weights, ())
    guess = "169 numbers are read as the grid by rows (AA, AKs, AQs...). That order is a guess: check it."
    return WeightsRead(weights[CELL_OF_COMBO], (guess,))


def _share(text: str, start: int, number: str, *, percent: bool) -> float:
    share = Decimal(number) / (100 if percent else 1)
    if share > 1:
        advice = "a weight is at most 100%" if percent else "a weight is from 0 to 1, or a percent like 50%"
        raise _refusal(text, start, advice)
    return float(share)


def _read_entries(text: str, first_wins: bool) -> WeightsRead:
    weights = np.full(COMBO_COUNT, np.nan)
    warnings: list[str] = []
    clashes: list[str] = []
    for item in _monker_items(text) or _items(text):
        try:
            combos, warning = parse_run(item.run)
        except InputError as error:
            raise _refusal(text, item.start, str(error)) from None
        warnings += [warning] if warning else []
        earlier = weights[combos]
        is_new = np.isnan(earlier)
        if (earlier[~is_new] != item.weight).any():
            clashes.append(item.run)
        weights[combos] = np.where(is_new | (not first_wins), item.weight, earlier)
    if clashes:
        winner = "first" if first_wins else "last"
        warnings.append(
            f"Named twice with different weights, so the {winner} wins: {', '.join(clashes[:5])}."
        )
    return WeightsRead(np.nan_to_num(weights), tuple(dict.fromkeys(warnings)))


def _monker_items(text: str) -> list[_Item]:
    """Empty if the text is of another dialect."""
    lines = list(_LINE.finditer(text))
    if len(lines) < 2 or not _MONKER_WEIGHT.fullmatch(lines[1][0]):
        return []
    items = []
    for hand, line in zip_longest(lines[::2], lines[1::2]):
        if not (weight := line and _MONKER_WEIGHT.fullmatch(line[0])):
            raise _refusal(text, hand.start(), "a line such as 0.5;120 must follow, with its weight and EV")
        items.append(_Item(hand[0], _share(text, line.start(), weight[1], percent=False), hand.start()))
    return items


def _items(text: str) -> Iterator[_Item]:
    """Each hand or run with its weight: its own, its GTO+ group's, or the last Power-Equilab prefix."""
    has_prefixes = "{" in text or bool(_STARTS_WITH_PREFIX.match(text))
    text = re.sub(r"(?s)\A(\s*)\{(.*)\}(\s*)\Z", r"\1 \2 \3", text)
    weight, group, position = 1.0, None, 0
    while (position := _after_gap(text, position)) < len(text):
        if match := _TAG.match(text, position):
            weight = _weight_after_tag(text, match, group)
            group = None if match[1] else match
        elif has_prefixes and (match := _PREFIX.match(text, position)):
            weight = _share(text, position, match[1], percent=True)
            if not _ENTRY.match(text, match.end()):
                raise _refusal(text, position, "a hand must follow the percentage")
        elif match := _ENTRY.match(text, position):
            own = _own_weight(text, match)
            yield _Item("".join(match["run"].split()), weight if own is None else own, position)
        else:
            raise _refusal(text, position, "write hands like QQ+, A5s-A2s, AhKh or KQs:0.5")
        position = match.end()
    if group:
        raise _refusal(text, group.start(), f"the group is never closed with [/{group[2]}]")


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _weight_after_tag(text: str, tag: re.Match[str], group: re.Match[str] | None) -> float:
    if not tag[1]:
        if group:
            raise _refusal(text, tag.start(), f"close the group before it with [/{group[2]}]")
        return _share(text, tag.start(), tag[2], percent=True)
    if not group or Decimal(group[2]) != Decimal(tag[2]):
        raise _refusal(text, tag.start(), f"no group was opened with [{tag[2]}]")
    return 1.0


def _own_weight(text: str, entry: re.Match[str]) -> float | None:
    number = entry["weight"]
    if number is None:
        return None
    decimals = _DECIMAL_COMMA.match(text, entry.end())
    # "KQs:0,75" is also weight 0 and the hand 75, but "AA:1,22" is plainly two hands.
    if decimals and number.isdigit() and (number == "0" or not re.fullmatch("[2-9]{2}", decimals[1])):
        meant = f"{entry[0]}.{decimals[1]}"
        raise _refusal(text, entry.start(), f"commas separate hands, so write a decimal point: {meant}")
    return _share(text, entry.start(), number, percent=entry["mark"] == "@" or bool(entry["percent"]))


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _weight_text(weight: float) -> str:
    return _plain(Decimal(repr(weight)))


def entries_text(entries: list[Entry]) -> str:
    return ",".join(name if weight == 1 else f"{name}:{_weight_text(weight)}" for name, weight in entries)


def _gto_plus_text(weights: Floats) -> str:
    entries = sorted(range_entries(weights, join=False, either_suit=False), key=lambda entry: -entry[1])
    groups = []
    for weight, group in groupby(entries, key=lambda entry: entry[1]):
        names, percent = ",".join(name for name, _ in group), _plain(Decimal(repr(weight)) * 100)
        groups.append(names if weight == 1 else f"[{percent}]{names}[/{percent}]")
    return ",".join(groups)


def write_weights(weights: Floats, dialect: Dialect) -> str:
    """Text that the tool reads as exactly these weights, or an InputError if there is none."""
    if dialect is Dialect.NUMBERS:
        return " ".join(map(_weight_text, weights.tolist()))
    if dialect is Dialect.GTO_PLUS:
        return _gto_plus_text(weights)
    entries = range_entries(weights, join=False)
    if dialect is Dialect.TEXAS:
        for name, weight in entries:
            if len(name) == 4:
                raise InputError(f"TexasSolver cannot tell suits apart, and this range singles out {name}.")
            if weight <= 0.005:
                raise InputError(f"TexasSolver drops weights of 0.005 or less, such as that of {name}.")
    return entries_text(entries)
