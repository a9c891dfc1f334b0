"""The draft of a preflop game, and the changes that its form makes to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from gtodesk.model.draft import DraftTable, TableDraft
from gtodesk.model.tournament_draft import Changes, is_tournament, positive_number
from gtosolver import preflop  # Its modules load on first use, which keeps them out of the start-up.
from gtosolver.errors import InputError
from gtosolver.game import SET_ASIDE, AmountKind, Structure, fitted_structure, listed_amounts

PLAYER_COUNTS = range(2, 10)
SEAT_LISTS = ("limpers", "callers", "three_bet_callers")


class GameDraft(TableDraft):
    """It is empty until the study has a preflop game."""

    _parsed: "tuple[DraftTable, preflop.PreflopGame | None, list[InputError]] | None" = None

    @property
    def game(self) -> "preflop.PreflopGame | None":
        """None while there are errors."""
        return None if self.errors else self.fitting_game

    @property
    def fitting_game(self) -> "preflop.PreflopGame | None":
        """Without any locks that are invalid in it."""
        return self._parse()[1]

    @property
    def errors(self) -> list[InputError]:
        return list(self._parse()[2])

    @property
    def seats(self) -> tuple[str, ...]:
        """None while the number of players cannot be read."""
        players = positive_number(self.text("preflop.players"))
        return preflop.seat_names(int(players)) if players and players in PLAYER_COUNTS else ()

    @property
    def locks(self) -> list[Any]:
        locks = self.get("lock", [])
        return locks if isinstance(locks, list) else [locks]

    def game_table(self) -> DraftTable:
        return {key: value for key, value in self.table().items() if key != SET_ASIDE}

    def lock_problem(self, lock: object) -> str | None:
        """Why a lock does not fit this game."""
        errors = preflop.read_game_table(self.value | {"lock": [lock]}).errors
        return next((str(error) for error in errors if (error.field or "").startswith("lock")), None)

    def _parse(self) -> "tuple[DraftTable, preflop.PreflopGame | None, list[InputError]]":
        if self._parsed is None or self._parsed[0] is not self.value:
            game, errors = preflop.read_game_table(self.value) if self.value else (None, [])
            self._parsed = self.value, game, errors
        return self._parsed


def without_locks(game: "preflop.PreflopGame") -> "preflop.PreflopGame":
    return preflop.make_game(game, lock=None)


def by_seat(draft: GameDraft, key: str) -> dict[str, Any]:
    """The stacks or one kind of size, whether they were given for all seats or for each."""
    value = draft.get(f"preflop.{key}", "")
    if isinstance(value, dict):
        named = {str(name).strip().upper().replace("+", ""): each for name, each in value.items()}
        return {seat: named.get(seat, "") for seat in draft.seats}
    if isinstance(value, list) and key == "stacks":
        return dict(zip(draft.seats, [*value, *[""] * len(draft.seats)], strict=False))
    return dict.fromkeys(draft.seats, value)


def is_seat_value_wrong(key: str, value: object) -> bool:
    """For one seat's stack or sizes, since an error names only the key that all seats share."""
    return bool(preflop.read_game_table({"preflop": {"players": 2, "stacks": 100, key: value}}).errors)


def seat_changes(key: str, values: Mapping[str, Any]) -> Changes:
    if key == "stacks":
        return {"preflop.stacks": list(values.values())}
    return {f"preflop.{key}": {seat: value for seat, value in values.items() if value != ""}}


def players_changes(draft: GameDraft, players: int) -> Changes:
    """Seats that stay keep what they had, and new ones get the first seat's stack and bounty."""
    seats, before = preflop.seat_names(players), draft.seats
    changes: Changes = {"preflop.players": players}
    if players == 2:
        changes["preflop.straddle"] = None
    if isinstance(stacks := draft.get("preflop.stacks"), list) and stacks:
        changes["preflop.stacks"] = _reseated(stacks, before, seats)
    with suppress(InputError):
        if len(bounties := listed_amounts(draft.get("tournament.bounties", []), AmountKind.BOUNTY)) > 1:
            changes["tournament.bounties"] = _reseated(list(map(float, bounties)), before, seats)
    for key in (kind.value for kind in preflop.RaiseKind):
        if isinstance(draft.get(f"preflop.{key}"), dict):
            changes |= seat_changes(key, {seat: by_seat(draft, key).get(seat, "") for seat in seats})
    for key in SEAT_LISTS:
        if names := draft.text(f"preflop.{key}").upper().replace(",", " ").replace("+", "").split():
            kept = ", ".join(seat for seat in seats if seat in names)
            changes[f"preflop.{key}"] = "all" if names == ["ALL"] else kept
    return changes


def _reseated(values: Sequence[Any], before: Sequence[str], seats: Sequence[str]) -> list[Any]:
    known = dict(zip(before, values, strict=False))
    return [known.get(seat, values[0]) for seat in seats]


def kind_changes(draft: GameDraft, wants_tournament: bool) -> Changes:
    """What was typed for the other kind of game is set aside, as in a spot."""
    if wants_tournament == is_tournament(draft):
        return {}
    leaving, coming = ("rake", "tournament") if wants_tournament else ("tournament", "rake")
    return {
        leaving: None,
        f"{SET_ASIDE}.{leaving}": draft.get(leaving),
        coming: draft.get(f"{SET_ASIDE}.{coming}", {"prizes": ""} if wants_tournament else None),
        f"{SET_ASIDE}.{coming}": None,
    }


def structure_changes(draft: GameDraft, structure: Structure) -> Changes:
    """Changes that take a structure's field, prizes and bounties. A last table seats all who are left."""
    stacks = [stack for stack in map(positive_number, by_seat(draft, "stacks").values()) if stack]
    if not stacks:
        raise InputError("Give the stacks first.")
    table = fitted_structure(structure, 2 * Fraction(sum(stacks), len(stacks)), Fraction(1, 10))
    others = listed_amounts(table.get("others", []), AmountKind.STACK)
    left = int(positive_number(table.get("players", "")) or len(others) + 2)
    players = left if left in PLAYER_COUNTS else len(draft.seats)
    table["others"] = list(map(float, others[players - 2 :]))
    if own := listed_amounts(table.get("bounties", []), AmountKind.BOUNTY):
        rest = listed_amounts(table.get("other_bounties", []), AmountKind.BOUNTY) or own
        table["bounties"] = [round(float(sum(own) / len(own)), 2)]
        table["other_bounties"] = [round(float(sum(rest) / len(rest)), 2)] * (left > players)
    unused = ("players", "average_stack") if left == players else ()
    kept = {key: value for key, value in table.items() if value != [] and key not in unused}
    seating = players_changes(draft, players)
    seating.pop("tournament.bounties", None)
    return seating | kind_changes(draft, True) | {"tournament": kept}
