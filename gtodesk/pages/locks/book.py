"""The locks of a draft, read against its tree, and the undoable edits made to them."""

from collections.abc import Collection, Mapping
from typing import Any

from gtodesk.state.draft import Draft
from gtosolver.exploit.lock_sheet import Entry, LockSheet, refitted
from gtosolver.spot.lock_tables import lock_to_table
from gtosolver.spot.locks import Lock
from gtosolver.spot.tree import BettingTree


def lock_tables(draft: Draft) -> list[Any]:
    """A file may hold anything under the key."""
    tables = draft.get("lock", [])
    return tables if isinstance(tables, list) else [tables]


class LockBook:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._sheet = LockSheet(None)
        self._other_inputs: dict[str, Any] | None = None

    @property
    def sheet(self) -> LockSheet:
        inputs = self.draft.table() | {"lock": None}
        if inputs != self._other_inputs:
            spot = self.draft.fitting_spot
            self._sheet, self._other_inputs = LockSheet(BettingTree(spot) if spot else None), inputs
        self._sheet.read(self.tables())
        return self._sheet

    def tables(self) -> list[Any]:
        return lock_tables(self.draft)

    def store(self, tables: list[Any], label: str) -> None:
        self.draft.set("lock", tables, label)

    def remove(self, places: Collection[int]) -> None:
        kept = [table for place, table in enumerate(self.tables()) if place not in places]
        self.store(kept, "Remove locks" if len(places) > 1 else "Remove lock")

    def replace(self, locks: Mapping[int, Lock], label: str) -> None:
        tables = self.tables()
        for place, lock in locks.items():
            tables[place] = lock_to_table(lock)
        self.store(tables, label)

    def refits(self) -> dict[int, Lock]:
        """What each orphaned lock would become at the nearest sizes, by its place in the list."""
        sheet = self.sheet
        return {
            place: mended
            for place, entry in enumerate(sheet.entries)
            if sheet.tree and entry.problem and entry.lock and (mended := refitted(sheet.tree, entry.lock))
        }


def typed_fields(entry: Entry) -> tuple[str, str, str]:
    """The line, the hands and the play as a form shows them, whatever the table holds."""
    table = entry.table if isinstance(entry.table, dict) else {"play": entry.table}
    play = dict(entry.lock.play) if entry.lock else table.get("play", "")
    if isinstance(play, dict):
        play = ", ".join(f"{word} {_share_text(share)}" for word, share in play.items())
    return str(table.get("line", "")), str(table.get("hands", "")), str(play)


def _share_text(share: object) -> str:
    return f"{100 * share:.10g}%" if isinstance(share, int | float) else str(share)
