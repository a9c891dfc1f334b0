"""A draft as a cash game or as a tournament: the changes that switch it, fill it in and rescale it.

What was typed for the kind of game that is not chosen waits in the draft's `set_aside` table. So it is
undone, autosaved and saved with the rest.
"""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any

from gtodesk.model.draft import Draft, DraftTable, TableDraft
from gtosolver.errors import InputError
from gtosolver.game import (
    DEFAULT_CHIP,
    SET_ASIDE,
    AmountKind,
    Lobby,
    Spot,
    Structure,
    fitted_structure,
    listed_amounts,
    parse_number,
    prizes_text,
    read_spot_table,
    scaled_tournament,
)

Changes = dict[str, Any]

_BOUNTY_KEYS = ("bounties", "other_bounties")
_ANY_CARDS = {"board": "As Kd 9h 7c 5s", "oop": "22", "ip": "33"}


class Knockout(Enum):
    NONE = "None"
    PLAIN = "Plain"
    PROGRESSIVE = "Progressive"


def is_tournament(draft: TableDraft) -> bool:
    return "tournament" in draft.value


def has_curves(draft: Draft) -> bool:
    return any(draft.has(f"tournament.{key}") for key in ("oop_curve", "ip_curve"))


def knockout_of(draft: TableDraft) -> Knockout:
    if draft.get("tournament.progressive") is True:
        return Knockout.PROGRESSIVE
    return Knockout.PLAIN if any(draft.has(f"tournament.{key}") for key in _BOUNTY_KEYS) else Knockout.NONE


def typed_pair(draft: TableDraft, key: str) -> list[Any]:
    pair = draft.get(key)
    return [*pair, "", ""][:2] if isinstance(pair, list) else ["", ""]


def positive_number(value: object) -> Fraction | None:
    with suppress(InputError):
        return number if (number := parse_number(value)) > 0 else None
    return None


def chip_of(draft: Draft) -> Fraction:
    return positive_number(draft.text("chip")) or Fraction(DEFAULT_CHIP)


def stacks_of(draft: Draft) -> list[Fraction]:
    """The two players' stacks, in either kind of game. Empty while one cannot be read."""
    typed = typed_pair(draft, "tournament.stacks") if is_tournament(draft) else [draft.text("stack")] * 2
    stacks = [stack for stack in map(positive_number, typed) if stack]
    return stacks if len(stacks) == 2 else []


def money_inputs(draft: Draft) -> DraftTable:
    """All that a tournament's payoffs depend on."""
    return {key: draft.value[key] for key in ("pot", "chip", "tournament") if key in draft.value}


def money_spot(inputs: DraftTable) -> Spot | None:
    """A spot with those payoffs, even while the draft's cards or sizes are unfinished."""
    return read_spot_table(inputs | _ANY_CARDS).spot


def tournament_changes(draft: Draft) -> Changes:
    """Changes that make a cash game a tournament. The first time, both players get the effective stack."""
    if is_tournament(draft):
        return {}
    tournament = _set_aside_tournament(draft) or {"stacks": [draft.get("stack", "")] * 2}
    changes = {"tournament": tournament, f"{SET_ASIDE}.tournament": None}
    for key in ("stack", "rake"):
        changes |= {key: None, f"{SET_ASIDE}.{key}": draft.get(key)}
    return changes


def cash_changes(draft: Draft) -> Changes:
    """Changes that make a tournament a cash game. One that never was gets the smaller stack."""
    if not is_tournament(draft):
        return {}
    typed = typed_pair(draft, "tournament.stacks")
    smaller = min(typed, key=lambda stack: positive_number(stack) or 0)
    changes = {"tournament": None, f"{SET_ASIDE}.tournament": draft.get("tournament")}
    for key, default in (("stack", smaller), ("rake", None)):
        changes |= {key: draft.get(key, draft.get(f"{SET_ASIDE}.{key}", default)), f"{SET_ASIDE}.{key}": None}
    return changes


def _set_aside_tournament(draft: Draft) -> DraftTable:
    table = draft.get(f"{SET_ASIDE}.tournament")
    return table if isinstance(table, dict) else {}


def knockout_changes(draft: TableDraft, kind: Knockout) -> Changes:
    changes: Changes = {"tournament.progressive": kind is Knockout.PROGRESSIVE or None}
    is_off = kind is Knockout.NONE
    if is_off != (knockout_of(draft) is Knockout.NONE):
        source, target = ("tournament", SET_ASIDE) if is_off else (SET_ASIDE, "tournament")
        for key in _BOUNTY_KEYS:
            changes |= {f"{target}.{key}": draft.get(f"{source}.{key}"), f"{source}.{key}": None}
        if not is_off and not changes["tournament.bounties"]:
            changes["tournament.bounties"] = ["", ""]
    return changes


def structure_changes(draft: Draft, structure: Structure) -> Changes:
    """Changes that replace the field, prizes and bounties. The two stacks stay."""
    changes = tournament_changes(draft)
    typed = typed_pair(draft, "tournament.stacks") if not changes else [draft.get("stack", "")] * 2
    stacks, pot = stacks_of(draft), positive_number(draft.text("pot")) or 0
    fitted = fitted_structure(structure, Fraction(pot + sum(stacks)) if stacks else None, chip_of(draft))
    return changes | {"tournament": {"stacks": typed, **fitted}}


def lobby_changes(
    draft: Draft, lobby: Lobby, rows: Sequence[int | None], scale: Fraction, takes_stacks: bool
) -> Changes:
    """Changes that make a lobby the field. Its other players are everyone who is left."""
    pot = positive_number(draft.text("pot")) or Fraction(0)
    keys = lobby.keys(rows, scale, chip_of(draft), pot if takes_stacks else None)
    changes: Changes = dict.fromkeys(("tournament.players", "tournament.average_stack"))
    for key, value in keys.items():
        if key in ("stacks", "bounties"):
            pairs = zip(value, typed_pair(draft, f"tournament.{key}"), strict=True)
            changes[f"tournament.{key}"] = [typed if listed is None else listed for listed, typed in pairs]
        else:
            changes[f"tournament.{key}"] = value
    return changes | ({"stack": None} if "stacks" in keys else {})


def unpaid_prizes(draft: Draft) -> str | None:
    """The prizes without those of the places that are gone. None unless there are such."""
    with suppress(InputError):
        prizes = listed_amounts(draft.get("tournament.prizes", []), AmountKind.PRIZE)
        players = positive_number(draft.text("tournament.players"))
        left = int(players or 2 + len(listed_amounts(draft.get("tournament.others", []), AmountKind.STACK)))
        return prizes_text(prizes[:left]) if any(prizes[left:]) else None
    return None


def in_big_blinds(draft: Draft, stack: float) -> Changes:
    """Changes for when the unit becomes the big blind, and a cash game's stack becomes `stack`.

    A tournament keeps its depth. Without a big blind it has none, and its smaller stack becomes `stack`.
    """
    is_chosen = is_tournament(draft)
    key = "tournament" if is_chosen else f"{SET_ASIDE}.tournament"
    changes: Changes = {"stack": None, f"{SET_ASIDE}.stack": stack} if is_chosen else {"stack": stack}
    stacks = [each for each in map(positive_number, typed_pair(draft, f"{key}.stacks")) if each]
    unit = positive_number(draft.text("big_blind")) or min(stacks, default=0) / parse_number(stack) or 1
    chip, table = Fraction(DEFAULT_CHIP), draft.get(key)
    if isinstance(table, dict) and (unit != 1 or chip_of(draft) % chip):
        changes[key] = scaled_tournament(table, 1 / Fraction(unit), chip)
    return changes
