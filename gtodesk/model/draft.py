"""The draft: a spot's inputs as the user typed them, valid or not, with undo.

Its board, ranges, bet sizes and edits to single nodes can each be read while other inputs are wrong. Sizes
are for both players at once, or for each.
"""

import copy
import re
from collections.abc import Mapping
from typing import Any

from gtodesk.model.undo import UndoHistory
from gtosolver.cards import IP, PLAYER_KEYS, ParsedRange, cards_text, parse_cards, read_range
from gtosolver.errors import InputError
from gtosolver.game import (
    SET_ASIDE,
    STREET_KEYS,
    ParsedSpot,
    Spot,
    TreeEdits,
    read_spot_table,
    row_text,
    spot_to_table,
    with_percent_signs,
)

DraftTable = dict[str, Any]
"""The keys of a spot file, with their values as typed."""

FLOP_CARDS, RIVER_CARDS = 3, 5
SIZE_KINDS = ("bet", "raise")
PRESET_KEYS = (*STREET_KEYS, "rules")
_SIZE_LISTS = [(street, kind) for street in STREET_KEYS for kind in SIZE_KINDS]
_CARD_DEPENDENT_KEYS = ("lock", "model", "line", "hero", "runout")
_PLAYED_HAND_KEYS = ("line", "hero", "hero_player", "runout")
_BOARD_IN_TEXT = r"\b([2-9TJQKA][cdhs] ?){2}([2-9TJQKA][cdhs])+\b"
_ANY_BOARD = ("As", "Kd", "9h", "7c", "5s")


class TableDraft(UndoHistory[DraftTable]):
    """A file's table that may be incomplete or wrong. Keys are dotted, like "turn.ip_bet".

    Tables are never changed in place, so undo steps share whatever an edit left alone.
    """

    def __init__(self, table: Mapping[str, Any] | None = None) -> None:
        super().__init__(copy.deepcopy(dict(table or {})))

    def table(self) -> DraftTable:
        """A copy of everything typed, in plain values fit for JSON. `Draft(table)` restores it."""
        return copy.deepcopy(self.value)

    def get(self, key: str, default: Any = None) -> Any:
        return copy.deepcopy(self._find(key, default))

    def has(self, key: str) -> bool:
        return self._find(key, None) is not None

    def _find(self, key: str, default: Any) -> Any:
        value: Any = self.value
        for part in key.split("."):
            if not isinstance(value, dict) or part not in value:
                return default
            value = value[part]
        return value

    def text(self, key: str) -> str:
        """A value as a form shows it: empty when absent."""
        value = self._find(key, "")
        if isinstance(value, list):
            return row_text(value) if key.startswith("tournament.") else ", ".join(map(str, value))
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def set(self, key: str, value: Any, label: str = "Edit", *, gesture: str | None = None) -> None:
        self.update({key: value}, label, gesture=gesture)

    def update(self, changes: Mapping[str, Any], label: str = "Edit", *, gesture: str | None = None) -> None:
        """Change several keys as one edit; None or an empty list removes a key."""
        table = self.value
        for key, value in changes.items():
            table = _with_value(table, key.split("."), copy.deepcopy(value))
        self.edit(table, label, gesture=gesture)

    @property
    def errors(self) -> list[InputError]:
        raise NotImplementedError

    def error(self, *fields: str) -> str | None:
        """The first message about any of these keys, or about a key within one."""
        for error in self.errors:
            if any(is_within(error.field, field) for field in fields):
                return str(error)
        return None


class Draft(TableDraft):
    """The table of a spot."""

    _parsed: tuple[DraftTable, ParsedSpot] | None = None

    @classmethod
    def from_spot(cls, spot: Spot) -> "Draft":
        return cls(spot_to_table(spot))

    def spot_table(self) -> DraftTable:
        """As `table`, without what is set aside."""
        return {key: value for key, value in self.table().items() if key != SET_ASIDE}

    def replace(self, source: Spot | Mapping[str, Any], label: str = "Replace spot") -> None:
        """Swap in a whole spot or table, as one undo step. A spot leaves alone what is set aside."""
        if not isinstance(source, Spot):
            self.edit(copy.deepcopy(dict(source)), label)
            return
        aside = self.get(SET_ASIDE)
        aside = aside if isinstance(aside, dict) else {}
        if bool(source.tournament) != self.has("tournament"):
            aside |= {key: self.get(key) for key in ("stack", "rake", "tournament") if self.has(key)}
        self.edit(_with_value(spot_to_table(source), [SET_ASIDE], aside), label)

    def adopt(self, spot: Spot, label: str, also: tuple[str, ...] = ()) -> None:
        """Take over a changed copy of `fitting_spot`. Keys that it leaves alone stay as typed, but `also`."""
        old = self.fitting_spot
        before, after = spot_to_table(old) if old else self.value, spot_to_table(spot)
        changed = [key for key in before | after if before.get(key) != after.get(key)]
        self.update({key: after.get(key) for key in (*changed, *also)}, label)

    @property
    def spot(self) -> Spot | None:
        """The spot that the inputs describe; None while there are errors."""
        return None if self.errors else self._parse().spot

    @property
    def fitting_spot(self) -> Spot | None:
        """The spot without any edits, locks, models or line that are invalid in it."""
        return self._parse().spot

    @property
    def errors(self) -> list[InputError]:
        return list(self._parse().errors)

    def _parse(self) -> ParsedSpot:
        if self._parsed is None or self._parsed[0] is not self.value:
            self._parsed = self.value, read_spot_table(self.value)
        return self._parsed[1]


def is_within(field: str | None, key: str) -> bool:
    """Whether an error's field is `key` or lies inside it."""
    return f"{field}.".startswith(f"{key}.")


def _with_value(table: DraftTable, path: list[str], value: Any) -> DraftTable:
    """A copy of `table` with one value set or removed. Tables left empty go too."""
    head, *rest = path
    if rest:
        inner = table.get(head)
        value = _with_value(inner if isinstance(inner, dict) else {}, rest, value)
    if value is None or value in ([], {}):
        return {key: kept for key, kept in table.items() if key != head}
    return {**table, head: value}


def cards_of(draft: Draft, key: str) -> tuple[int, ...]:
    """The cards under a key; none while its text cannot be read."""
    try:
        return parse_cards(draft.text(key))
    except InputError:
        return ()


def range_of(draft: Draft, player: int) -> ParsedRange | None:
    try:
        return read_range(draft.text(PLAYER_KEYS[player]))
    except InputError:
        return None


def player_name(draft: Draft, player: int) -> str:
    return typed_names(draft)[player].strip() or PLAYER_KEYS[player].upper()


def typed_names(draft: TableDraft) -> list[str]:
    names = draft.get("names")
    return list(map(str, names)) if isinstance(names, list) and len(names) == 2 else ["", ""]


def picked_cards(draft: Draft) -> tuple[int, ...]:
    """The board, then the cards to follow after solving from the flop."""
    return tuple(dict.fromkeys(cards_of(draft, "board") + cards_of(draft, "runout")))


def toggle_card(cards: tuple[int, ...], card: int) -> tuple[int, ...]:
    """The cards after a click on one. The flop is sorted; turn and river keep their order."""
    if card in cards:
        cards = tuple(kept for kept in cards if kept != card)
    elif len(cards) < RIVER_CARDS:
        cards = (*cards, card)
    return (*sorted(cards[:FLOP_CARDS], reverse=True), *cards[FLOP_CARDS:])


def board_keys(cards: tuple[int, ...], from_flop: bool) -> dict[str, str | None]:
    """Changes that store picked cards: all as the board, or a flop and the runout to follow."""
    size = FLOP_CARDS if from_flop else len(cards)
    return {"board": cards_text(cards[:size], " "), "runout": cards_text(cards[size:], " ") or None}


def on_flop(table: DraftTable, flop: tuple[int, ...]) -> DraftTable:
    """The same game on another flop, without the hand that was played on the old one."""
    changed = {key: value for key, value in table.items() if key not in _PLAYED_HAND_KEYS}
    board = changed["board"] = cards_text(flop, " ")
    if isinstance(title := table.get("title"), str):
        changed["title"] = re.sub(_BOARD_IN_TEXT, board, title)
    return changed


def size_key(draft: Draft, street: str, kind: str, player: int) -> str:
    """The key that gives the player's sizes: their own if there is one, or else the shared one."""
    own = f"{street}.{PLAYER_KEYS[player]}_{kind}"
    return own if draft.get(own) is not None else f"{street}.{kind}"


def players_differ(draft: Draft, but: str | None = None) -> bool:
    """Whether a player has a list of their own, other than under the key `but`."""
    keys = (f"{street}.{player}_{kind}" for street, kind in _SIZE_LISTS for player in PLAYER_KEYS)
    return any(draft.has(key) for key in keys if key != but)


def split_sizes(draft: Draft) -> dict[str, Any]:
    """Changes that give each player lists of their own, to edit apart."""
    changes: dict[str, Any] = {f"{street}.{kind}": None for street, kind in _SIZE_LISTS}
    for street, kind in _SIZE_LISTS:
        for player, key in enumerate(PLAYER_KEYS):
            changes[f"{street}.{key}_{kind}"] = draft.text(size_key(draft, street, kind, player))
    return changes


def shared_sizes(draft: Draft, source: int) -> dict[str, Any]:
    """Changes that give both players one player's lists."""
    changes: dict[str, Any] = {}
    for street, kind in _SIZE_LISTS:
        changes[f"{street}.{kind}"] = draft.text(size_key(draft, street, kind, source))
        changes |= {f"{street}.{player}_{kind}": None for player in PLAYER_KEYS}
    return changes


def preset_of(draft: Draft) -> DraftTable:
    """The sizes and rules. Text that reads two ways is refused, as loading a preset would decide it."""
    preset = {key: draft.get(key) for key in PRESET_KEYS if draft.get(key) is not None}
    if with_percent_signs(preset) != preset:
        raise InputError(f"Fix the sizes first. {draft.error(*PRESET_KEYS)}")
    return preset


def preset_changes(preset: DraftTable) -> dict[str, Any]:
    """Changes that replace all the sizes and rules."""
    signed = with_percent_signs(preset)
    return {key: signed.get(key) for key in PRESET_KEYS}


def preset_text(preset: DraftTable) -> str:
    """The bet sizes by street, in short."""
    draft = Draft(with_percent_signs(preset))
    return " / ".join(draft.text(size_key(draft, street, "bet", IP)) or "none" for street in STREET_KEYS)


def betting_spot(draft: Draft) -> Spot | None:
    """A spot with the draft's betting, even while its board or ranges are unfinished."""
    if draft.fitting_spot or draft.get("toy"):
        return draft.fitting_spot
    table = {key: value for key, value in draft.table().items() if key not in _CARD_DEPENDENT_KEYS}
    board = " ".join(_ANY_BOARD[: max(FLOP_CARDS, len(cards_of(draft, "board")))])
    if isinstance(tournament := table.pop("tournament", None), dict):
        table["tournament"] = {"stacks": tournament.get("stacks"), "prizes": [1]}
    return read_spot_table(table | {"board": board, "oop": "22", "ip": "33"}).spot


def edits_of(draft: Draft) -> TreeEdits:
    """The edits to single nodes as typed, with those that are no longer valid."""
    lists = (draft.get(f"edits.{key}") for key in ("add", "remove"))
    return TreeEdits(*(tuple(map(str, lines)) if isinstance(lines, list) else () for lines in lists))


def store_edits(draft: Draft, edits: TreeEdits, label: str) -> None:
    draft.update({"edits.add": list(edits.add), "edits.remove": list(edits.remove)}, label)
