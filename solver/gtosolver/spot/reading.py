"""From the table of a spot file, or of the set-up form, to a Spot."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from gtosolver.errors import InputError
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.spot.amounts import parse_number, parse_share, percent_text, to_decimal, whole_chips
from gtosolver.spot.checks import check_raise_depth, misfits
from gtosolver.spot.deck_tables import read_cards, read_count, read_deck, read_hero
from gtosolver.spot.edits import Edits
from gtosolver.spot.fields import Fields, Table, as_choice, as_list, as_text
from gtosolver.spot.lock_tables import (
    LEAST_BARE_SHIFT,
    lock_from_table,
    model_from_table,
    read_line,
    read_player,
)
from gtosolver.spot.rules import SHARE_RULES, Rake, Rules, Sizing
from gtosolver.spot.sizes import STREET_KEYS, Sizes, StreetSizes, check_blinds, parse_sizes, spelled_out
from gtosolver.spot.spot import DEFAULT_CHIP, DEFAULT_NAMES, Spot, check_chip, check_chips

FORMAT_VERSION = 1

_VALUE_KEYS = (
    *("version", "title", "names", "board", "pot", "stack", "chip", "big_blind"),
    *("oop", "ip", "line", "hero", "hero_player", "runout"),
)
_SECTIONS = {
    **dict.fromkeys(
        STREET_KEYS, ("bet", "raise", "oop_bet", "ip_bet", "oop_raise", "ip_raise", "donk", "max_raises")
    ),
    "rules": (*SHARE_RULES, "max_raises", "bet_after_raise", "raise_after_raise", "sizing"),
    "rake": ("rate", "cap"),
    "edits": ("add", "remove"),
}
_HOMES = dict.fromkeys(_VALUE_KEYS, "at the top of the file, above every [section]") | {
    key: "under [flop], [turn] or [river]" if section in STREET_KEYS else f"under [{section}]"
    for section, keys in _SECTIONS.items()
    for key in keys
}


@dataclass(frozen=True, slots=True)
class Reading:
    """`spot` is None if the game itself is at fault.

    Edits, locks, models and a line that do not fit are errors too, but leave a spot without them to preview.
    """

    spot: Spot | None
    errors: list[InputError]
    warnings: list[str]


def read_table(table: Mapping[str, Any]) -> Reading:
    fields = Fields(table, [])
    warnings: list[str] = []
    fields.get("version", _check_version)
    fields.allow((*_VALUE_KEYS, *_SECTIONS, "lock", "model", "toy"), _HOMES)
    sections = {key: fields.section(key) for key in _SECTIONS}
    for key, section in sections.items():
        section.allow(_SECTIONS[key], _HOMES)
    game = _read_game(fields, sections, warnings)
    is_playable = not fields.errors
    extras: dict[str, Any] = {
        "title": fields.get("title", as_text) or "",
        "names": fields.get("names", _read_names) or DEFAULT_NAMES,
        "line": fields.get("line", read_line) or "",
        "hero": fields.get("hero", partial(read_hero, deck=game["deck"])) or "",
        "hero_player": fields.get("hero_player", read_player),
        "runout": fields.get("runout", read_cards) or (),
        "edits": Edits(*(sections["edits"].each(key, read_line) for key in ("add", "remove"))),
        "locks": fields.each("lock", lock_from_table),
        "models": fields.each("model", model_from_table),
    }
    spot = None
    with fields.blame("board"):
        if is_playable:
            whole = Spot(**game, **extras)
            check_raise_depth(whole)
            spot, errors = misfits(whole)
            fields.errors += errors
    return Reading(spot, fields.errors, warnings)


def _read_game(fields: Fields, sections: dict[str, Fields], warnings: list[str]) -> dict[str, Any]:
    deck = read_deck(fields, warnings)
    chip = fields.get("chip", _read_chip) or DEFAULT_CHIP
    pot = fields.need("pot", partial(_read_chips, chip=chip, key="pot"), "The pot is missing.")
    stack = fields.need("stack", partial(_read_chips, chip=chip, key="stack"), "The stack is missing.")
    big_blind = fields.get("big_blind", partial(_read_chips, chip=chip, key="big_blind"))
    return {
        "deck": deck,
        "chip": chip,
        "pot": pot,
        "stack": stack,
        "big_blind": big_blind,
        "sizes": tuple(_read_street(sections[key], big_blind) for key in STREET_KEYS),
        "rules": _read_rules(sections["rules"], big_blind),
        "rake": _read_rake(sections["rake"], chip),
    }


def _check_version(value: object) -> None:
    if read_count(value) > FORMAT_VERSION:
        raise InputError(f"This spot has format version {value}: it needs a newer GTO Desk.")


def _read_chip(value: object) -> Decimal:
    check_chip(chip := to_decimal(parse_number(value)))
    return chip


def _read_chips(value: object, chip: Decimal, key: str) -> int:
    check_chips(chips := whole_chips(parse_number(value), chip), key)
    return chips


def _read_names(value: object) -> tuple[str, str]:
    names = [as_text(name).strip() for name in as_list(value)]
    if len(names) != 2:
        raise InputError('Give two names, OOP first, like ["BB", "BTN"].')
    return names[0] or DEFAULT_NAMES[0], names[1] or DEFAULT_NAMES[1]


def _list_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _is_raise(key: str) -> bool:
    return key.endswith("raise") and not key.startswith("bet")


def _read_sizes(fields: Fields, key: str, big_blind: int | None) -> Sizes | None:
    def read(value: object) -> Sizes:
        sizes = parse_sizes(_list_text(value), raising=_is_raise(key))
        check_blinds(sizes, big_blind)
        return sizes

    return fields.get(key, read, keep_blank=not key.endswith("after_raise"))


def _read_pair(fields: Fields, key: str, big_blind: int | None) -> tuple[Sizes, Sizes]:
    both = _read_sizes(fields, key, big_blind) or ()
    oop, ip = (_read_sizes(fields, f"{player}_{key}", big_blind) for player in PLAYER_KEYS)
    return both if oop is None else oop, both if ip is None else ip


def _read_street(fields: Fields, big_blind: int | None) -> StreetSizes:
    return StreetSizes(
        _read_pair(fields, "bet", big_blind),
        _read_pair(fields, "raise", big_blind),
        _read_sizes(fields, "donk", big_blind),
        fields.get("max_raises", read_count),
    )


def _read_rules(fields: Fields, big_blind: int | None) -> Rules:
    shares: dict[str, Any] = {
        key: fields.get(key, partial(parse_share, least_bare=least)) for key, least in SHARE_RULES.items()
    }
    sizing = fields.get("sizing", partial(as_choice, choices=[sizing.value for sizing in Sizing]))
    with fields.blame("sizing"):
        return Rules(
            **shares,
            max_raises=fields.get("max_raises", read_count),
            bet_after_raise=_read_sizes(fields, "bet_after_raise", big_blind),
            raise_after_raise=_read_sizes(fields, "raise_after_raise", big_blind),
            sizing=Sizing(sizing) if sizing else Sizing.STANDARD,
        )
    return Rules()


def _read_rake(fields: Fields, chip: Decimal) -> Rake:
    rate, cap = fields.get("rate", parse_share), fields.get("cap", parse_number)
    with fields.blame("rate"):
        return Rake(rate or Fraction(0), None if cap is None else cap / Fraction(chip))
    return Rake()


def with_percent_signs(stored: Mapping[str, Any]) -> Table:
    """A table from when any bare number was a percentage, with the sign wherever one is now needed.

    All else stays as it was typed, mistakes included.
    """
    table = copy.deepcopy(dict(stored))
    for name in (*STREET_KEYS, "rules"):
        for section in _tables(table.get(name)):
            for key, value in section.items():
                if key in SHARE_RULES:
                    section[key] = _signed(value, SHARE_RULES[key])
                elif key.endswith(("bet", "raise", "donk")):
                    text = spelled_out(_list_text(value), raising=_is_raise(key))
                    section[key] = value if text == _list_text(value) else text
    for model in _tables(table.get("model")):
        for rule in _tables(model.get("rule")):
            for shifts in _tables(rule.get("shift")):
                shifts |= {action: _signed(shift, LEAST_BARE_SHIFT) for action, shift in shifts.items()}
    return table


def _tables(value: object) -> list[Table]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _signed(value: object, least_bare: int) -> object:
    with suppress(InputError):
        if "%" not in str(value) and 0 < 100 * abs(share := parse_share(value)) < least_bare:
            return percent_text(share)
    return value
