"""The `[tournament]` section of a spot file."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeVar

from gtosolver.cards.decks import PLAYER_KEYS
from gtosolver.errors import InputError
from gtosolver.game.amount_lists import AmountKind, read_amounts
from gtosolver.game.bet_sizes import number_text, parse_number, whole_chips
from gtosolver.game.icm import check_players
from gtosolver.game.spot import MAX_CHIPS
from gtosolver.game.table_fields import FieldReader, as_flag, as_list, is_blank, plain_number, read_count
from gtosolver.game.tournament import MAX_CURVE_POINTS, Curve, Tournament

TOURNAMENT_KEYS = (
    *("stacks", "others", "prizes", "players", "average_stack"),
    *("bounties", "other_bounties", "progressive", "oop_curve", "ip_curve"),
)
_Item = TypeVar("_Item")


def read_tournament(fields: FieldReader, chip: Decimal) -> Tournament | None:
    """None if a field is at fault, which is then among the reader's errors."""
    before, chips = len(fields.errors), partial(_read_chips, chip=chip)
    advice = "Give both players' chips behind, OOP's first, like stacks = [5000, 3000]."
    keys: dict[str, Any] = {
        "stacks": fields.need("stacks", partial(_read_pair, read=chips), advice),
        "others": fields.get("others", lambda value: _read_field(_hashable(value), chip)),
        "prizes": fields.get("prizes", partial(_read_money_list, kind=AmountKind.PRIZE)),
        "players": fields.get("players", read_count),
        "average_stack": fields.get("average_stack", partial(_read_any_chips, chip=chip)),
        "bounties": fields.get("bounties", partial(_read_pair, read=_read_money)),
        "other_bounties": fields.get("other_bounties", partial(_read_money_list, kind=AmountKind.BOUNTY)),
        "is_progressive": fields.get("progressive", as_flag),
    }
    if not all(is_blank(fields.table.get(f"{key}_curve")) for key in PLAYER_KEYS):
        advice = "Give a curve for both players."
        keys["curves"] = tuple(
            fields.need(f"{key}_curve", partial(_read_curve, chip=chip), advice) for key in PLAYER_KEYS
        )
    if len(fields.errors) == before:
        with fields.blame("stacks"):
            return Tournament(**{key: value for key, value in keys.items() if value is not None})
    return None


def tournament_to_table(tournament: Tournament, chip: Fraction) -> dict[str, Any]:
    """Keys that are at their defaults are left out."""

    def amount(chips: float) -> int | float:
        return plain_number(Fraction(repr(chips)) * chip)

    def money(amounts: tuple[float, ...]) -> list[int | float]:
        return [plain_number(Fraction(repr(each))) for each in amounts]

    table: dict[str, Any] = {
        "stacks": [amount(stack) for stack in tournament.stacks],
        "others": [amount(stack) for stack in tournament.others],
        "prizes": money(tournament.prizes),
        "players": tournament.players,
        "average_stack": tournament.average_stack and amount(tournament.average_stack),
        "bounties": any(tournament.bounties) and money(tournament.bounties),
        "other_bounties": money(tournament.other_bounties),
        "progressive": tournament.is_progressive,
    }
    for key, curve in zip(PLAYER_KEYS, tournament.curves or (), strict=False):
        table[f"{key}_curve"] = [[amount(chips), *money((value,))] for chips, value in curve]
    return {key: value for key, value in table.items() if value}


def listed_amounts(value: object, kind: AmountKind) -> tuple[Fraction, ...]:
    """A list of numbers, one number, or text as it is pasted."""
    return _listed_amounts(_hashable(value), kind)


def _hashable(value: object) -> str | tuple[str, ...]:
    if isinstance(value, str):
        return value
    items = value if isinstance(value, list | tuple) else [value]
    check_players(len(items), "")
    return tuple(map(str, items))


# A form reads its whole table again at every key, and a field can be thousands long.
@lru_cache(maxsize=16)
def _listed_amounts(value: str | tuple[str, ...], kind: AmountKind) -> tuple[Fraction, ...]:
    return read_amounts(value, kind).amounts if isinstance(value, str) else tuple(map(parse_number, value))


@lru_cache(maxsize=8)
def _read_field(value: str | tuple[str, ...], chip: Decimal) -> tuple[int, ...]:
    return tuple(_stack_chips(stack, chip) for stack in _listed_amounts(value, AmountKind.STACK))


def _read_money_list(value: object, kind: AmountKind) -> tuple[float, ...]:
    return tuple(map(float, listed_amounts(value, kind)))


def _read_pair(value: object, read: Callable[[object], _Item]) -> tuple[_Item, ...]:
    if len(items := as_list(value)) != 2:
        raise InputError(f"Expected two amounts, OOP's and IP's, not {len(items)}.")
    return tuple(map(read, items))


def _read_chips(value: object, chip: Decimal) -> int:
    return _stack_chips(parse_number(value), chip)


def _stack_chips(stack: Fraction, chip: Decimal) -> int:
    chips = whole_chips(stack, chip)
    if chips < 0:
        raise InputError(f"A stack cannot be negative, as {number_text(stack)} is.")
    if chips > MAX_CHIPS:
        raise InputError(f"A stack is too large: the limit is {MAX_CHIPS:,} times the smallest chip.")
    return chips


def _read_any_chips(value: object, chip: Decimal) -> float:
    """An amount that need not be whole chips."""
    chips = parse_number(value) / Fraction(chip)
    if not 0 <= chips <= MAX_CHIPS:
        raise InputError(f"A stack is from 0 to {MAX_CHIPS:,} times the smallest chip, not {value}.")
    return float(chips)


def _read_money(value: object) -> float:
    return float(parse_number(value))


def _read_curve(value: object, chip: Decimal) -> Curve:
    points = as_list(value)
    if len(points) > MAX_CURVE_POINTS or any(len(as_list(point)) != 2 for point in points):
        raise InputError(f"A curve is a list of up to {MAX_CURVE_POINTS:,} points, each [chips, money].")
    return tuple(sorted((_read_any_chips(chips, chip), _read_money(money)) for chips, money in points))
