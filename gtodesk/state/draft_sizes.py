"""The size lists of a draft, for both players at once or for each."""

from typing import Any

from gtodesk.state.draft import Draft, Table
from gtosolver.errors import InputError
from gtosolver.poker.deck import IP, PLAYER_KEYS
from gtosolver.spot.reading import with_percent_signs
from gtosolver.spot.sizes import STREET_KEYS

SIZE_KINDS = ("bet", "raise")
PRESET_KEYS = (*STREET_KEYS, "rules")

_LISTS = [(street, kind) for street in STREET_KEYS for kind in SIZE_KINDS]


def size_key(draft: Draft, street: str, kind: str, player: int) -> str:
    """The key that gives the player's sizes: their own if there is one, or else the shared one."""
    own = f"{street}.{PLAYER_KEYS[player]}_{kind}"
    return own if draft.get(own) is not None else f"{street}.{kind}"


def players_differ(draft: Draft) -> bool:
    return any(
        draft.get(f"{street}.{player}_{kind}") is not None
        for street, kind in _LISTS
        for player in PLAYER_KEYS
    )


def split_sizes(draft: Draft) -> dict[str, Any]:
    """Changes that give each player lists of their own, to edit apart."""
    changes: dict[str, Any] = {f"{street}.{kind}": None for street, kind in _LISTS}
    for street, kind in _LISTS:
        for player, key in enumerate(PLAYER_KEYS):
            changes[f"{street}.{key}_{kind}"] = draft.text(size_key(draft, street, kind, player))
    return changes


def shared_sizes(draft: Draft, source: int) -> dict[str, Any]:
    """Changes that give both players one player's lists."""
    changes: dict[str, Any] = {}
    for street, kind in _LISTS:
        changes[f"{street}.{kind}"] = draft.text(size_key(draft, street, kind, source))
        changes |= {f"{street}.{player}_{kind}": None for player in PLAYER_KEYS}
    return changes


def preset_of(draft: Draft) -> Table:
    """Text that reads two ways is refused here, as loading a preset would settle it."""
    preset = {key: draft.get(key) for key in PRESET_KEYS if draft.get(key) is not None}
    if with_percent_signs(preset) != preset:
        raise InputError(f"Mend the sizes first. {draft.error(*PRESET_KEYS)}")
    return preset


def preset_changes(preset: Table) -> dict[str, Any]:
    signed = with_percent_signs(preset)
    return {key: signed.get(key) for key in PRESET_KEYS}


def preset_text(preset: Table) -> str:
    """The bet sizes by street, in short."""
    draft = Draft(with_percent_signs(preset))
    return " / ".join(draft.text(size_key(draft, street, "bet", IP)) or "none" for street in STREET_KEYS)
