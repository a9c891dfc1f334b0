"""The preflop game's file: reading and writing its TOML, as docs/preflop.md describes it."""

import copy
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError, errors_prefixed
from gtosolver.files import AnyPath, read_text, write_text
from gtosolver.game.actions import normalise_action_code
from gtosolver.game.amount_lists import AmountKind
from gtosolver.game.bet_sizes import NUMBER, BetSizes, SizeKind, parse_number, parse_sizes, whole_chips
from gtosolver.game.spot_file import (
    SET_ASIDE,
    check_format_version,
    lock_from_table,
    parse_table,
    read_rake,
    table_text,
)
from gtosolver.game.table_fields import (
    FieldReader,
    as_choice,
    as_flag,
    as_list,
    as_table,
    as_text,
    is_blank,
    plain_number,
    read_count,
)
from gtosolver.game.tournament import Tournament
from gtosolver.game.tournament_table import listed_amounts, read_tournament
from gtosolver.preflop.classes import CLASSES, whole_classes
from gtosolver.preflop.game import (
    BIG_BLIND,
    CHIP,
    FACINGS,
    MAX_PLAYERS,
    MAX_STACK,
    MIN_PLAYERS,
    MIN_STACK,
    PreflopGame,
    PreflopLock,
    RaiseKind,
    seat_names,
)
from gtosolver.preflop.locks import NEVER_WORDS, check_lock

MAX_SIZES, MAX_LOCKS = 6, 1000
_SEAT_LISTS = ("limpers", "callers", "three_bet_callers")
_SECTIONS = {
    "preflop": (
        *("players", "stacks", "small_blind", "ante", "big_blind_ante", "straddle", "push_fold"),
        *(kind.value for kind in RaiseKind),
        *_SEAT_LISTS,
    ),
    "rake": ("rate", "cap"),
    "tournament": (
        "others",
        "prizes",
        "players",
        "average_stack",
        "bounties",
        "other_bounties",
        "progressive",
    ),
}
_TOP_KEYS = ("version", "title", "lock")
_KEY_LOCATIONS = dict.fromkeys(_TOP_KEYS[:2], "at the top of the file, above every [section]") | {
    key: f"under [{section}]" for section, keys in reversed(_SECTIONS.items()) for key in keys
}
_LOCK_KEYS = ("line", "seat", "facing", "hands", "except", "play", "never")
_FORMS = "3x, 9bb, 75% or allin"
_PREFLOP_SIZES = (SizeKind.POT, SizeKind.MULTIPLE, SizeKind.BLINDS, SizeKind.TO_BLINDS, SizeKind.ALL_IN)


class ParsedGame(NamedTuple):
    """`game` is None if anything but a lock is at fault. Each error has the dotted key of its field."""

    game: PreflopGame | None
    errors: list[InputError]


def is_preflop_table(table: Mapping[str, Any]) -> bool:
    return "preflop" in table


def load_game(path: AnyPath) -> PreflopGame:
    return game_from_table(parse_table(read_text(path)))


def save_game(game: PreflopGame, path: AnyPath) -> None:
    write_text(path, table_text(game.table))


def make_game(base: PreflopGame | None = None, /, **keys: Any) -> PreflopGame:
    """A game from the keys of `[preflop]` and `title`, `rake`, `tournament` or `lock`, laid over `base`."""
    table = dict(base.table if base else {})
    outer = {key: keys.pop(key) for key in (*_TOP_KEYS, "rake", "tournament") if key in keys}
    merged = table | outer | {"preflop": table.get("preflop", {}) | keys}
    return game_from_table({key: value for key, value in merged.items() if value is not None})


def game_from_table(table: Mapping[str, Any], *, check_locks: bool = True) -> PreflopGame:
    """A stored game's locks are checked against its own tree instead, as default sizes may have changed."""
    game, errors = read_game_table(table, check_locks=check_locks)
    if errors or game is None:
        raise errors[0]
    return game


def read_game_table(table: Mapping[str, Any], *, check_locks: bool = True) -> ParsedGame:
    if not is_preflop_table(table):
        return ParsedGame(
            None, [InputError("This is no preflop game: it has no [preflop] section.", "preflop")]
        )
    fields = FieldReader(table, [])
    fields.get("version", check_format_version)
    fields.allow((*_TOP_KEYS, *_SECTIONS, SET_ASIDE), _KEY_LOCATIONS)
    fields.get("title", as_text)
    sections = {key: fields.section(key) for key in _SECTIONS}
    for key, section in sections.items():
        section.allow(_SECTIONS[key], _KEY_LOCATIONS)
    preflop = sections["preflop"]
    players = preflop.need("players", _read_players, "Say how many play, like players = 6.")
    stacks = preflop.need(
        "stacks", partial(_read_stacks, players=players), "Give the stacks, like stacks = 100."
    )
    if not players or not stacks:
        return ParsedGame(None, fields.errors)
    seats, rake = seat_names(players), read_rake(sections["rake"], CHIP)
    tournament, bounties = (
        _read_tournament(sections["tournament"], stacks) if "tournament" in table else (None, ())
    )
    if rake and "tournament" in table:
        message = "A tournament's pots are not raked: remove the rake or the tournament."
        fields.errors.append(InputError(message, "rake.rate"))
    game = PreflopGame(
        stacks=stacks,
        **_read_betting(preflop, seats),
        rake=rake,
        tournament=tournament,
        bounties=bounties,
        locks=(),
        table=copy.deepcopy(dict(table)),
    )
    if fields.errors:
        return ParsedGame(None, fields.errors)
    read_lock = partial(_read_lock, game=game, check=check_locks)
    locks = fields.each("lock", read_lock) if fields.get("lock", _check_lock_count) else ()
    return ParsedGame(replace(game, locks=locks), fields.errors)


def _read_players(value: object) -> int:
    if not MIN_PLAYERS <= (players := read_count(value)) <= MAX_PLAYERS:
        raise InputError(f"A table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")
    return players


def _read_amount(value: object, what: str, low: float, high: float, or_none: bool = False) -> int:
    amount = parse_number(value)
    if not (Fraction(str(low)) <= amount <= high or (or_none and not amount)):
        raise InputError(f"{what} is from {low:g} to {high:g} big blinds, not {str(value)[:40]}.")
    return whole_chips(amount, CHIP)


def _read_stacks(value: object, players: int | None) -> tuple[int, ...]:
    stacks = list(value) if isinstance(value, list | tuple) else [value] * (players or 1)
    if players and len(stacks) != players:
        order = ", ".join(seat_names(players))
        raise InputError(
            f"There are {len(stacks):,} stacks for {players} players. Give one each for {order}."
        )
    return tuple(_read_amount(stack, "A stack", MIN_STACK, MAX_STACK) for stack in stacks[:MAX_PLAYERS])


def _read_betting(fields: FieldReader, seats: tuple[str, ...]) -> dict[str, Any]:
    def amount(key: str, what: str, low: float, high: float, or_none: bool = False) -> int | None:
        return fields.get(key, partial(_read_amount, what=what, low=low, high=high, or_none=or_none))

    straddle, push_fold = amount("straddle", "A straddle", 2, 10, True), fields.get("push_fold", as_flag)
    if straddle and len(seats) == 2:
        fields.errors.append(InputError("A straddle needs three players or more.", "preflop.straddle"))
    blinds = frozenset(range(len(seats))[-2:])
    defaults = (frozenset() if push_fold else blinds, frozenset(range(len(seats))), frozenset[int]())
    lists = (fields.get(key, partial(_read_seats, seats=seats), keep_blank=True) for key in _SEAT_LISTS)
    chosen = {
        key: default if given is None or push_fold else given
        for key, given, default in zip(_SEAT_LISTS, lists, defaults, strict=True)
    }
    return {
        "small_blind": amount("small_blind", "The small blind", 0.1, 1) or BIG_BLIND // 2,
        "ante": amount("ante", "An ante from each player", 0, 0.5) or 0,
        "big_blind_ante": amount("big_blind_ante", "A big-blind ante", 0, 5) or 0,
        "straddle": straddle or 0,
        "push_fold": bool(push_fold),
        "sizes": tuple(
            fields.get(kind.value, partial(_read_seat_sizes, kind=kind, seats=seats)) or (None,) * len(seats)
            for kind in RaiseKind
        ),
        **chosen,
        # The seat that closes the action can always call an open.
        "callers": chosen["callers"] | {0 if straddle else len(seats) - 1},
    }


def read_seat(value: object, seats: tuple[str, ...]) -> int:
    name = str(value).strip().upper().replace("+", "")
    if name not in seats:
        raise InputError(f'"{str(value)[:40]}" is not a seat of this table, which has {", ".join(seats)}.')
    return seats.index(name)


def _words(value: object) -> list[Any]:
    return value.replace(",", " ").split() if isinstance(value, str) else as_list(value)


def _read_seats(value: object, seats: tuple[str, ...]) -> frozenset[int]:
    names = _words(value)
    return frozenset(range(len(seats)) if names == ["all"] else (read_seat(name, seats) for name in names))


def _read_seat_sizes(value: object, kind: RaiseKind, seats: tuple[str, ...]) -> tuple[BetSizes | None, ...]:
    if not isinstance(value, Mapping):
        return (_read_sizes(value, kind),) * len(seats)
    by_seat = {read_seat(name, seats): sizes for name, sizes in value.items()}
    if len(by_seat) < len(value):
        raise InputError("A seat is named twice.")
    return tuple(
        None if is_blank(by_seat.get(s)) else _read_sizes(by_seat[s], kind) for s in range(len(seats))
    )


def _read_sizes(value: object, kind: RaiseKind) -> BetSizes:
    """Before the flop, "9bb" is a raise to 9."""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    if text.strip().lower() == "none":
        return ()
    bare = rf"(?<![\w.<])(?<![0-9],)({NUMBER})(?![\w.]|,[0-9]|\s*(?:%|x|bb))"
    if kind is not RaiseKind.OPEN and (number := re.search(bare, text, re.IGNORECASE)):
        raise InputError(f'"{number[1]}" is ambiguous: write {number[1]}x or {number[1]}bb.')
    sizes = parse_sizes(re.sub(bare, r"\1bb", text, flags=re.IGNORECASE), raising=True, forms=_FORMS)
    for size in sizes:
        if size.kind not in _PREFLOP_SIZES or size.max_raises:
            raise InputError(f'"{size}" is no preflop size: write one like {_FORMS}.')
        if size.kind in (SizeKind.BLINDS, SizeKind.TO_BLINDS) and size.value < 2:
            raise InputError(f'Cannot raise to "{size}": the least raise is to 2 big blinds.')
    if len(sizes) > MAX_SIZES:
        raise InputError(f"A preflop raise has at most {MAX_SIZES} sizes, not {len(sizes)}.")
    return sizes


def _read_tournament(
    fields: FieldReader, stacks: tuple[int, ...]
) -> tuple[Tournament | None, tuple[float, ...]]:
    """A spot's tournament between the first two seats checks the keys, and generates the field."""
    before, players = len(fields.errors), len(stacks)
    others = fields.get("others", partial(listed_amounts, kind=AmountKind.STACK)) or ()
    own, outside = (
        fields.get(key, partial(listed_amounts, kind=AmountKind.BOUNTY)) or ()
        for key in ("bounties", "other_bounties")
    )
    away = max((fields.get("players", read_count) or 0) - players, len(others))
    with fields.blame("bounties"):
        if len(own) not in (0, 1, players):
            raise InputError(
                f"There are {len(own):,} bounties for {players} seats: give one each, or one for all."
            )
        if min((*own, *outside), default=0) < 0:
            raise InputError("A bounty cannot be negative.")
    with fields.blame("other_bounties"):
        if len(outside) not in ((1, away) if away else (0,)) and (outside or any(own)):
            raise InputError(
                f"Give the bounties of the {away:,} players at other tables: one each, or their average."
            )
    if len(fields.errors) > before:
        return None, ()
    bounties = own if len(own) == players else (own or (Fraction(0),)) * players
    rest = sum(bounties[2:]) + sum(outside) * (away if len(outside) == 1 else 1)
    amounts = [plain_number(each) for each in (*(stack * Fraction(CHIP) for stack in stacks), *others)]
    table = {
        **fields.table,
        "stacks": amounts[:2],
        "others": amounts[2:],
        "bounties": list(map(float, bounties[:2])),
    }
    table["other_bounties"] = (
        [float(rest / (players - 2 + away))] if any(own + outside) and players - 2 + away else []
    )
    tournament = read_tournament(FieldReader(table, fields.errors, "tournament."), CHIP)
    with fields.blame("average_stack"):
        if tournament:
            tournament.check_pot(0)
    return tournament, tuple(map(float, bounties))


def _check_lock_count(value: object) -> bool:
    if len(as_list(value)) > MAX_LOCKS:
        raise InputError(f"A game has at most {MAX_LOCKS:,} locks.")
    return True


def _read_lock(value: object, game: PreflopGame, check: bool) -> PreflopLock:
    table = as_table(value, _LOCK_KEYS)
    if ("line" in table) == ("seat" in table) or ("facing" in table and "line" in table):
        raise InputError(
            'A lock needs either a line, or a seat and maybe what it is facing, like seat = "BB".'
        )
    if ("play" in table) == ("never" in table) or ("play" in table and "seat" in table):
        raise InputError('A lock needs never = "raise" or the like. On a line it may have a play instead.')
    line = " ".join(map(normalise_action_code, as_text(table["line"]).split())) if "line" in table else None
    place = str(table["seat"])[:40] if line is None else f'"{line[:200]}"' if line else "the first decision"
    play = lock_from_table({"line": line, "play": table["play"]}).play if "play" in table else ()
    with errors_prefixed(f"The lock on {place} does not fit"):
        hands = _read_classes(table.get("hands"), True) & ~_read_classes(table.get("except"), False)
        lock = PreflopLock(
            hands=tuple(np.flatnonzero(hands).tolist()),
            line=line,
            seat=read_seat(table["seat"], game.seats) if line is None else None,
            facing=None if is_blank(table.get("facing")) else as_choice(table["facing"], FACINGS),
            play=play,
            never=tuple(as_choice(word, NEVER_WORDS) for word in _words(table.get("never", []))),
        )
        if check:
            check_lock(game, lock)
    return lock


def _read_classes(value: object, default: bool) -> Any:
    if is_blank(value):
        return np.full(CLASSES, default)
    weights = whole_classes(Range.parse(as_text(value)))
    if ((weights > 0) & (weights < 1)).any():
        raise InputError("Its hands take no weights: a hand is locked or it is not.")
    return weights > 0
