"""Bet and raise sizes as the user writes them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from gtosolver.errors import InputError
from gtosolver.spot.amounts import NUMBER, number_text, percent_text

STREET_KEYS = ("flop", "turn", "river")
RIVER = 2
MAX_SIZES = 50
# Without its sign, a smaller percentage could as well count pots, or multiply a bet.
LEAST_BARE_BET, LEAST_BARE_RAISE, LEAST_BARE_STACK = 5, 20, 20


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
    rf"|(?P<streets>[1-9][0-9]?)?(?P<geometric>e)(?:(?P<most>{NUMBER}%?))?"
    rf"|(?:all[- ]?in|ai|a)(?:\s*<\s*(?P<below>{NUMBER}(?:\s*%)?))?)"
    r"(?:\s*(?P<raises>[1-9][0-9]?)r)?(?=[\s,;]|$)[\s,;]*"
)
_DECIMAL_COMMA = re.compile(r"(?<![0-9.])(?:[0-9]+,[0-9]%?(?![^\s,;])|[0-9],[0-9]+(?:x|bb|c))")
# 33,75 is a list and so is 25,50,75%. But 0,75 is none, and the unit of 12,25% could be that of one number.
_COMMA_IN_DOUBT = re.compile(
    r"(?<![0-9.])(?<![0-9],)(?:0,[0-9]+%?|[0-9]+,[0-9]+\s*(?:%|c|bb)|[0-9],[0-9]+\s*x"
    r"|[0-9],[0-9]{3}(?![0-9.]))"
)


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
    """Read a typed list such as "33%, 75, 2e, allin". What reads two ways is refused."""
    text = _plain(text)
    if comma := _DECIMAL_COMMA.search(text) or _COMMA_IN_DOUBT.search(text):
        meant = [comma[0].replace(",", mark) for mark in (".", "", ", ")]
        one = " or ".join(meant[:2]) if re.match(r"[1-9][0-9]*,[0-9]{3}(?![0-9])", comma[0]) else meant[0]
        raise InputError(f'"{comma[0]}" is ambiguous: write {one} for one size, or {meant[2]} for two.')
    sizes = _read_sizes(text, raising)
    for match in _SIZE.finditer(text):
        _refuse_small_bare_number(match, raising)
    return sizes


def parse_tool_sizes(text: str, *, raising: bool = False) -> Sizes:
    """Read another solver's list, in which every comma parts sizes and every bare number is a percentage."""
    return _read_sizes(_plain(text), raising)


def spelled_out(text: str, *, raising: bool) -> str:
    """A list that was stored before small bare numbers were refused, as text that reads as it did then."""
    with suppress(InputError):
        parse_sizes(text, raising=raising)
        return text
    with suppress(InputError):
        if not _DECIMAL_COMMA.search(_plain(text)):
            return sizes_text(parse_tool_sizes(text, raising=raising))
    return text


def _plain(text: str) -> str:
    return text.lower().replace("×", "x").lstrip(" \t\n,;").strip()


def _read_sizes(text: str, raising: bool) -> Sizes:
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


def _refuse_small_bare_number(match: re.Match[str], raising: bool) -> None:
    group = next((group for group in ("value", "most", "below") if match[group]), None)
    if group is None or match["unit"] or match[group].endswith("%"):
        return
    is_raise = raising and group == "value"
    least = LEAST_BARE_RAISE if is_raise else LEAST_BARE_STACK if group == "below" else LEAST_BARE_BET
    if (number := Fraction(match[group])) < least:
        start, shown = match.string[match.start() : match.start(group)], number_text(number)
        other, unit = (f"{shown}x", "bet") if is_raise and number > 1 else (percent_text(number), "pot")
        raise InputError(
            f'"{start}{match[group]}" reads two ways: write {start}{other} for {shown} times the {unit}, '
            f"or {start}{shown}% for that percentage of the pot."
        )


def _size(match: re.Match[str]) -> Size:
    max_raises = int(match["raises"]) if match["raises"] else None
    percent = match["most"] or match["below"]
    limit = Fraction(percent.removesuffix("%").strip()) / 100 if percent else None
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
