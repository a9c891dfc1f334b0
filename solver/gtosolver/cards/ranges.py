"""Ranges: a weight for each of the 1,326 combos, range text in every tool's dialect, and "top 20%" ranges.

All dialects share the names of hands and of runs of hands: AKs, AsKh, 88+, A9s-A6s, Ks8s+. One reader takes
them all.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import Enum
from functools import cache, lru_cache
from itertools import groupby, permutations, product, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gtosolver.arrays import Floats, frozen
from gtosolver.cards.cards import (
    CELL_NAMES,
    CELL_OF_COMBO,
    COMBO_COUNT,
    RANKS,
    SUIT_LETTERS,
    SUITS,
    combo_index,
    unblocked,
)
from gtosolver.errors import InputError
from gtosolver.files import resource_path

_MAX_CHARACTERS = 200_000
_DIGITS = 12  # Arithmetic is rounded to these, so that 1 - 0.9 is written 0.1.

_RANK = "(10|[2-9tjqka])"
_HAND = re.compile(f"{_RANK}([cdhs]){_RANK}([cdhs])|{_RANK}{_RANK}([so]?)")
_ACE = len(RANKS) - 1
_RANKS_DOWN = range(_ACE, -1, -1)
_PAIR_SUITS = tuple(first + second for first, second in permutations(SUITS[::-1], 2) if first > second)
_SAME_SUITS = tuple(suit * 2 for suit in SUITS[::-1])
_MIXED_SUITS = tuple(map("".join, permutations(SUITS[::-1], 2)))

_PLAIN_CHARACTERS = (
    SUIT_LETTERS | str.maketrans("–—−‑", "----") | dict.fromkeys(map(ord, "\"'“”‘’„\ufeff\u200b"), " ")
)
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

_Entry = tuple[str, float]
"""A hand or a run of hands, and its weight."""


class Dialect(Enum):
    """The tools that a range can be written for."""

    PIO = "PioSOLVER"
    GTO_PLUS = "GTO+"
    TEXAS = "TexasSolver"
    NUMBERS = "1,326 numbers"


class PreflopRanking(Enum):
    """Three opponents favour suited and connected hands; one favours high cards."""

    THREE = "Equity against three random hands"
    ONE = "Equity against one random hand"


class Range:
    """A frozen, hashable range: weights from 0 to 1, in the standard order of combos.

    >>> Range.parse("AKs,AQs,AJs:0.5").text()
    'AQs+,AJs:0.5'
    """

    __slots__ = ("_weights",)

    def __init__(self, weights: ArrayLike) -> None:
        values = np.asarray(weights, np.float64) + 0.0  # A copy, without negative zeros.
        if values.shape != (COMBO_COUNT,):
            raise InputError(f"A range has 1,326 weights, not an array shaped {values.shape}.")
        if not ((values >= 0) & (values <= 1)).all():
            raise InputError("Every weight of a range is a number from 0 to 1.")
        self._weights: Floats = frozen(values)

    @staticmethod
    def parse(text: str) -> "Range":
        """Read any dialect. `read_range` also gives the warnings."""
        return read_range(text).range

    @property
    def weights(self) -> Floats:
        return self._weights

    @property
    def combos(self) -> int:
        """How many combos have any weight."""
        return int(np.count_nonzero(self._weights))

    @property
    def total(self) -> float:
        """The sum of the weights."""
        return round(float(self._weights.sum()), 10)

    def text(self, dialect: Dialect | None = None) -> str:
        """The shortest form, or the form that another tool reads."""
        return _dialect_text(self._weights, dialect) if dialect else _shortest_text(self)

    def without(self, cards: Iterable[int]) -> "Range":
        """The combos that hold none of these cards."""
        return Range(self._weights * unblocked(cards))

    def with_weight(self, combos: ArrayLike, weight: float) -> "Range":
        """The same range, but for these combos."""
        weights = self._weights.copy()
        weights[np.asarray(combos)] = weight
        return Range(weights)

    def inverted(self) -> "Range":
        return _rounded(1 - self._weights)

    def scaled(self, factor: float) -> "Range":
        """Every weight times `factor`, up to 1."""
        if not 0 <= factor < np.inf:
            raise InputError(f"Cannot scale a range by {factor:g}: use a factor of 0 or more.")
        return _rounded(self._weights * factor)

    def added(self, other: "Range") -> "Range":
        """The sum of the weights, up to 1: a calling range and a raising range make the continuing range."""
        return _rounded(self._weights + other._weights)

    def subtracted(self, other: "Range") -> "Range":
        """The difference of the weights, down to 0."""
        return _rounded(self._weights - other._weights)

    def intersected(self, other: "Range") -> "Range":
        """The lower of each combo's two weights."""
        return Range(np.minimum(self._weights, other._weights))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __reduce__(self) -> tuple[type["Range"], tuple[Floats]]:
        return Range, (self._weights,)

    def __repr__(self) -> str:
        return f"Range.parse({self.text()!r})"


EMPTY_RANGE, FULL_RANGE = Range(np.zeros(COMBO_COUNT)), Range(np.ones(COMBO_COUNT))


class ParsedRange(NamedTuple):
    """A range, and where its text could have meant something else."""

    range: Range
    warnings: tuple[str, ...]


@lru_cache(maxsize=256)
def read_range(text: str, *, first_wins: bool = False) -> ParsedRange:
    """Read any dialect. Where entries overlap the last one wins, unless `first_wins`."""
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"This is too long for a range: the limit is {_MAX_CHARACTERS:,} characters.")
    text = text.translate(_PLAIN_CHARACTERS)
    if "[flopzilla" in text.lower():
        raise InputError("This is a Flopzilla library block, not a range. Copy the range as text instead.")
    if text.strip().lower() in (".", "random"):
        return ParsedRange(FULL_RANGE, ())
    return _read_numbers(text) or _read_entries(text, first_wins)


def top_range(high: float, low: float = 0, ranking: PreflopRanking = PreflopRanking.THREE) -> Range:
    """The best `high` percent of all combos without the best `low` percent, in whole hand classes."""
    percentiles = combo_percentiles(ranking)
    return Range((percentiles >= low) & (percentiles < high))


@cache
def combo_percentiles(ranking: PreflopRanking) -> Floats:
    """For each combo, the percentile at the middle of its class."""
    text = resource_path("ranges", "rankings.toml").read_text(encoding="utf-8")
    order = [CELL_NAMES.index(name) for name in tomllib.loads(text)[ranking.name.lower()].split()]
    sizes = np.bincount(CELL_OF_COMBO)[order]
    percentiles = np.empty(len(CELL_NAMES))
    percentiles[order] = (sizes.cumsum() - sizes / 2) * 100 / COMBO_COUNT
    return frozen(percentiles[CELL_OF_COMBO])


def _rounded(weights: Floats) -> Range:
    return Range(np.clip(weights, 0, 1).round(_DIGITS))


# Hands and runs of hands.


class _HandPattern(NamedTuple):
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
def _pattern_combos(hand: _HandPattern) -> tuple[int, ...]:
    either = _PAIR_SUITS if hand.high == hand.low else _SAME_SUITS + _MIXED_SUITS
    suits = {"": either, "s": _SAME_SUITS, "o": _MIXED_SUITS}.get(hand.suits, (hand.suits,))
    return tuple(
        combo_index(4 * hand.high + SUITS.index(pair[0]), 4 * hand.low + SUITS.index(pair[1]))
        for pair in suits
    )


def _parse_hand(text: str) -> _HandPattern:
    match = _HAND.fullmatch(text.lower())
    if not match:
        raise InputError("write hands like QQ, AKs, AKo or AhKh")
    names = (match[1], match[3]) if match[1] else (match[5], match[6])
    first, second = (RANKS.index(name.upper().replace("10", "T")) for name in names)
    suits = match[2] + match[4] if match[1] else match[7]
    if first == second:
        if suits and suits not in _MIXED_SUITS:
            raise InputError("a pair takes no s or o, and holds two different suits")
        return _HandPattern(first, second, "".join(sorted(suits, reverse=True)))
    return _HandPattern(first, second, suits) if first > second else _HandPattern(second, first, suits[::-1])


def _upwards(hand: _HandPattern) -> list[_HandPattern]:
    high, low = (_ACE, _ACE - hand.high + hand.low) if hand.climbs else (hand.high, hand.high - 1)
    return _between(hand, _HandPattern(high, low, hand.suits))


def _between(one: _HandPattern, other: _HandPattern) -> list[_HandPattern]:
    bottom, top = sorted((one, other))
    steps = range(top.low - bottom.low + 1)
    if bottom.suits != top.suits:
        raise InputError("both ends of a run need the same suits, like A9s-A6s")
    if top.high - top.low == bottom.high - bottom.low:
        return [_HandPattern(bottom.high + step, bottom.low + step, top.suits) for step in steps]
    if top.high == bottom.high and top.low < top.high:
        return [_HandPattern(top.high, bottom.low + step, top.suits) for step in steps]
    raise InputError("the ends of a run share their top card or their gap, like A9s-A6s or 98s-65s")


def _parse_run(text: str) -> tuple[list[int], str | None]:
    """The combos of a hand or a run, and a warning where other tools would read it otherwise."""
    warning = None
    if text.endswith("+"):
        hands = _upwards(_parse_hand(text[:-1]))
        if hands[0].high - hands[0].low == 1 and len(hands) > 1:
            warning = f"{text} is read as {hands[-1].name}-{hands[0].name}; Equilab reads it as one hand."
    elif "-" in text:
        one, other = text.split("-", 1)
        hands = _between(_parse_hand(one), _parse_hand(other))
    else:
        hands = [_parse_hand(text)]
    return [combo for hand in hands for combo in _pattern_combos(hand)], warning


# Reading.


class _WeightedRun(NamedTuple):
    run: str
    weight: float
    start: int


def _syntax_error(text: str, start: int, reason: str) -> InputError:
    token = _TOKEN.match(text, start)
    line = text.count("\n", 0, start) + 1
    column = start - text.rfind("\n", 0, start)
    place = f"line {line}, character {column}" if line > 1 else f"character {column}"
    return InputError(f'Cannot read "{token[0][:40] if token else ""}" at {place}: {reason}.')


def _read_numbers(text: str) -> ParsedRange | None:
    tokens = list(_TOKEN.finditer(text))
    if len(tokens) < 100 or not all(re.fullmatch(_NUMBER, token[0]) for token in tokens):
        return None
    if len(tokens) not in (169, COMBO_COUNT):
        raise InputError(f"A list of weights has 1,326 or 169 numbers, but this one has {len(tokens):,}.")
    weights = np.array([_parse_weight(text, token.start(), token[0], percent=False) for token in tokens])
    if len(tokens) == COMBO_COUNT:
        return ParsedRange(Range(weights), ())
    guess = "169 numbers are read as the grid by rows (AA, AKs, AQs...). That order is a guess: check it."
    return ParsedRange(Range(weights[CELL_OF_COMBO]), (guess,))


def _parse_weight(text: str, start: int, number: str, *, percent: bool) -> float:
    share = Decimal(number) / (100 if percent else 1)
    if share > 1:
        advice = "a weight is at most 100%" if percent else "a weight is from 0 to 1, or a percent like 50%"
        raise _syntax_error(text, start, advice)
    return float(share)


def _read_entries(text: str, first_wins: bool) -> ParsedRange:
    weights = np.full(COMBO_COUNT, np.nan)
    warnings: list[str] = []
    clashes: list[str] = []
    for item in _monker_runs(text) or _weighted_runs(text):
        try:
            combos, warning = _parse_run(item.run)
        except InputError as error:
            raise _syntax_error(text, item.start, str(error)) from None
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
    return ParsedRange(Range(np.nan_to_num(weights)), tuple(dict.fromkeys(warnings)))


def _monker_runs(text: str) -> list[_WeightedRun]:
    """Empty if the text is of another dialect."""
    lines = list(_LINE.finditer(text))
    if len(lines) < 2 or not _MONKER_WEIGHT.fullmatch(lines[1][0]):
        return []
    items = []
    for hand, line in zip_longest(lines[::2], lines[1::2]):
        if not (weight := line and _MONKER_WEIGHT.fullmatch(line[0])):
            advice = "a line such as 0.5;120 must follow, with its weight and EV"
            raise _syntax_error(text, hand.start(), advice)
        share = _parse_weight(text, line.start(), weight[1], percent=False)
        items.append(_WeightedRun(hand[0], share, hand.start()))
    return items


def _weighted_runs(text: str) -> Iterator[_WeightedRun]:
    """Each hand or run with its weight: its own, its GTO+ group's, or the last Power-Equilab prefix."""
    has_prefixes = "{" in text or bool(_STARTS_WITH_PREFIX.match(text))
    text = re.sub(r"(?s)\A(\s*)\{(.*)\}(\s*)\Z", r"\1 \2 \3", text)
    weight, group, position = 1.0, None, 0
    while (position := _after_gap(text, position)) < len(text):
        if match := _TAG.match(text, position):
            weight = _weight_after_tag(text, match, group)
            group = None if match[1] else match
        elif has_prefixes and (match := _PREFIX.match(text, position)):
            weight = _parse_weight(text, position, match[1], percent=True)
            if not _ENTRY.match(text, match.end()):
                raise _syntax_error(text, position, "a hand must follow the percentage")
        elif match := _ENTRY.match(text, position):
            own = _own_weight(text, match)
            yield _WeightedRun("".join(match["run"].split()), weight if own is None else own, position)
        else:
            raise _syntax_error(text, position, "write hands like QQ+, A5s-A2s, AhKh or KQs:0.5")
        position = match.end()
    if group:
        raise _syntax_error(text, group.start(), f"the group is never closed with [/{group[2]}]")


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _weight_after_tag(text: str, tag: re.Match[str], group: re.Match[str] | None) -> float:
    if not tag[1]:
        if group:
            raise _syntax_error(text, tag.start(), f"close the group before it with [/{group[2]}]")
        return _parse_weight(text, tag.start(), tag[2], percent=True)
    if not group or Decimal(group[2]) != Decimal(tag[2]):
        raise _syntax_error(text, tag.start(), f"no group was opened with [{tag[2]}]")
    return 1.0


def _own_weight(text: str, entry: re.Match[str]) -> float | None:
    number = entry["weight"]
    if number is None:
        return None
    decimals = _DECIMAL_COMMA.match(text, entry.end())
    # "KQs:0,75" is also weight 0 and the hand 75, but "AA:1,22" is plainly two hands.
    if decimals and number.isdigit() and (number == "0" or not re.fullmatch("[2-9]{2}", decimals[1])):
        meant = f"{entry[0]}.{decimals[1]}"
        raise _syntax_error(text, entry.start(), f"commas separate hands, so write a decimal point: {meant}")
    return _parse_weight(text, entry.start(), number, percent=entry["mark"] == "@" or bool(entry["percent"]))


# Writing.


@lru_cache(maxsize=32)
def _shortest_text(hands: Range) -> str:
    return _entries_text(_range_entries(hands.weights))


def _dialect_text(weights: Floats, dialect: Dialect) -> str:
    """Text that the tool reads as exactly these weights, or an InputError if there is none."""
    if dialect is Dialect.NUMBERS:
        return " ".join(map(_weight_text, weights.tolist()))
    if dialect is Dialect.GTO_PLUS:
        return _gto_plus_text(weights)
    entries = _range_entries(weights, join=False)
    if dialect is Dialect.TEXAS:
        for name, weight in entries:
            if len(name) == 4:
                raise InputError(f"TexasSolver cannot tell suits apart, and this range singles out {name}.")
            if weight <= 0.005:
                raise InputError(f"TexasSolver drops weights of 0.005 or less, such as that of {name}.")
    return _entries_text(entries)


def _gto_plus_text(weights: Floats) -> str:
    entries = sorted(_range_entries(weights, join=False, either_suit=False), key=lambda entry: -entry[1])
    groups = []
    for weight, group in groupby(entries, key=lambda entry: entry[1]):
        names, percent = ",".join(name for name, _ in group), _decimal_text(Decimal(repr(weight)) * 100)
        groups.append(names if weight == 1 else f"[{percent}]{names}[/{percent}]")
    return ",".join(groups)


def _decimal_text(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _weight_text(weight: float) -> str:
    return _decimal_text(Decimal(repr(weight)))


def _entries_text(entries: list[_Entry]) -> str:
    return ",".join(name if weight == 1 else f"{name}:{_weight_text(weight)}" for name, weight in entries)


def _range_entries(weights: Floats, *, join: bool = True, either_suit: bool = True) -> list[_Entry]:
    """A range as entries that never overlap. `join` allows runs, and `either_suit` hands such as AK."""
    values = weights.tolist()
    entries = _covering_entries(values, [(rank, rank) for rank in _RANKS_DOWN], ("", *_PAIR_SUITS), join)
    suitings = ("s", "o", *map("".join, product(SUITS[::-1], repeat=2)))
    choices = (("", *suitings), suitings) if either_suit else (suitings,)
    for high in _RANKS_DOWN:
        ranks = [(high, low) for low in range(high - 1, -1, -1)]
        entries += min((_covering_entries(values, ranks, choice, join) for choice in choices), key=_length)
    return entries


def _shared_weight(weights: Sequence[float], hand: _HandPattern) -> float | None:
    values = {weights[combo] for combo in _pattern_combos(hand)}
    return values.pop() if len(values) == 1 else None


def _runs(hands: Sequence[_HandPattern], weights: Sequence[float | None], join: bool) -> Iterator[_Entry]:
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


def _covering_entries(
    weights: Sequence[float], ranks: Sequence[tuple[int, int]], suitings: Sequence[str], join: bool
) -> list[_Entry]:
    """Entries that name each combo of these ranks once, with the earliest of `suitings` that fits."""
    entries: list[_Entry] = []
    named: set[int] = set()
    held = {combo for pair in ranks for combo in _pattern_combos(_HandPattern(*pair)) if weights[combo]}
    for suits in suitings:
        if held <= named:
            break
        hands = [_HandPattern(high, low, suits) for high, low in ranks]
        shared = [
            None if _pattern_combos(hand)[0] in named else _shared_weight(weights, hand) for hand in hands
        ]
        entries += _runs(hands, shared, join)
        for hand, weight in zip(hands, shared, strict=True):
            named.update(_pattern_combos(hand) if weight is not None else ())
    return entries


def _length(entries: list[_Entry]) -> int:
    return sum(len(name) + 1 + (weight != 1) * (len(repr(weight)) + 1) for name, weight in entries)
