"""Bet and raise sizes as the user writes them."""

import re
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.spot.amounts import NUMBER, number_text, percent_text

STREET_KEYS = ("flop", "turn", "river")
RIVER = 2
MAX_SIZES = 50


class SizeKind(Enum):
    """Each value is how a size of that kind is written around its number."""

    POT = "{}%"
    MULTIPLE = "{}x"
    CHIPS = "{}c"
    BLINDS = "{}bb"
    TO_CHIPS = "to {}c"
    TO_BLINDS = "to {}bb"
    GEOMETRIC = "{}e"
    ALL_IN = "allin"


_RAISES_ONLY = (SizeKind.MULTIPLE, SizeKind.TO_CHIPS, SizeKind.TO_BLINDS)
_SIZE = re.compile(
    rf"(?:(?P<to>to\s*)?(?P<value>{NUMBER})(?:\s*(?P<unit>%|x|c|bb))?"
    rf"|(?P<streets>[1-9][0-9]?)?(?P<geometric>e)(?:(?P<most>{NUMBER})%?)?"
    rf"|(?:all[- ]?in|ai|a)(?:\s*<\s*(?P<below>{NUMBER})\s*%?)?)"
    r"(?:\s*(?P<raises>[1-9][0-9]?)r)?(?=[\s,;]|$)[\s,;]*"
)
_DECIMAL_COMMA = re.compile(r"(?<![0-9.])(?:[0-9]+,[0-9]%?(?![^\s,;])|[0-9],[0-9]+(?:x|bb|c))")


@dataclass(frozen=True, slots=True)
class Size:
    """One entry of a size list.

    `value` is a share of the pot, a multiple, an amount, or a geometric size's streets (0: those left).
    `limit` is a share of the pot: the most that a geometric size bets, or what an all-in must stay below.
    `max_raises` offers a raise size only for that many raises on a street.
    """

    kind: SizeKind
    value: Fraction = Fraction(0)
    limit: Fraction | None = None
    max_raises: int | None = None

    def __post_init__(self) -> None:
        if self.kind is SizeKind.MULTIPLE and self.value <= 1:
            raise InputError(f'Cannot raise to "{self}": use a multiple above 1, like 2.5x.')
        if self.limit == 0 or (self.value <= 0 and self.kind not in (SizeKind.GEOMETRIC, SizeKind.ALL_IN)):
            raise InputError(f'Cannot bet "{self}": use a size above 0, like 75%.')

    def __str__(self) -> str:
        number = self.value * 100 if self.kind is SizeKind.POT else self.value
        text = (
            "e"
            if self.kind is SizeKind.GEOMETRIC and not number
            else self.kind.value.format(number_text(number))
        )
        if self.limit is not None:
            text += ("<" if self.kind is SizeKind.ALL_IN else "") + percent_text(self.limit)
        return f"{text} {self.max_raises}r" if self.max_raises else text


Sizes = tuple[Size, ...]


@dataclass(frozen=True, slots=True)
class StreetSizes:
    """One street's sizes; the pairs are OOP's and IP's. A `donk` of None means OOP's bet sizes."""

    bets: tuple[Sizes, Sizes] = ((), ())
    raises: tuple[Sizes, Sizes] = ((), ())
    donk: Sizes | None = None
    max_raises: int | None = None


def parse_sizes(text: str, *, raising: bool = False) -> Sizes:
    """Read a list such as "33%, 75, 2e, allin"."""
    text = text.lower().replace("×", "x").lstrip(" \t\n,;").strip()
    if comma := _DECIMAL_COMMA.search(text):
        meant = f"{comma[0].replace(',', '.')} for one size, or {comma[0].replace(',', ', ')} for two"
        raise InputError(f'"{comma[0]}" is ambiguous: write {meant}.')
    sizes: list[Size] = []
    position = 0
    while position < len(text):
        match = _SIZE.match(text, position)
        if not match:
            token = re.split("[,;]", text[position:])[0][:40]
            forms = "60%, 2.5x, 40c, to 9bb, e or allin" if raising else "75%, 40c, 2.5bb, e or allin"
            raise InputError(f'Cannot read the size "{token}": write sizes like {forms}.')
        sizes.append(_size(match))
        if len(sizes) > MAX_SIZES:
            raise InputError(f"A list holds at most {MAX_SIZES} sizes.")
        position = match.end()
    if not raising:
        check_bets(tuple(sizes))
    return tuple(sizes)


def _size(match: re.Match[str]) -> Size:
    max_raises = int(match["raises"]) if match["raises"] else None
    percent = match["most"] or match["below"]
    limit = Fraction(percent) / 100 if percent else None
    if match["geometric"]:
        return Size(SizeKind.GEOMETRIC, Fraction(match["streets"] or 0), limit, max_raises)
    if not match["value"]:
        return Size(SizeKind.ALL_IN, Fraction(0), limit, max_raises)
    unit = match["unit"] or "%"
    if match["to"] and unit not in ("c", "bb"):
        raise InputError(f'"{match[0].strip(" ,;")}" needs an amount: write to 40c or to 9bb.')
    kind = SizeKind(("to {}" if match["to"] else "{}") + unit)
    return Size(kind, Fraction(match["value"]) / (100 if unit == "%" else 1), None, max_raises)


def check_bets(sizes: Sizes) -> None:
    """Refuse the sizes that only make sense against a bet."""
    for size in sizes:
        if size.kind in _RAISES_ONLY or size.max_raises:
            raise InputError(f'"{size}" is a raise size. Write a bet like 75%, 40c, e or allin.')


def check_blinds(sizes: Sizes, big_blind: int | None) -> None:
    for size in sizes:
        if big_blind is None and size.kind in (SizeKind.BLINDS, SizeKind.TO_BLINDS):
            raise InputError(f'The size "{size}" is in big blinds, so big_blind must be set.')


def sizes_text(sizes: Sizes) -> str:
    return ", ".join(map(str, sizes))
