"""The inputs of a spot as the user typed them, right or wrong, with undo."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gtodesk.state.events import Event
from gtosolver.errors import InputError
from gtosolver.spot.file import spot_to_table
from gtosolver.spot.reading import Reading, read_table
from gtosolver.spot.spot import Spot

Table = dict[str, Any]

UNDO_DEPTH = 500


@dataclass(frozen=True, slots=True)
class _Step:
    """A table to go back or forward to, and the name of the edit that lies between."""

    table: Table
    label: str


class Draft:
    """A spot file's table that may be incomplete or wrong. Keys are dotted, like "turn.ip_bet".

    Tables are never changed in place, so undo steps share whatever an edit left alone.
    """

    def __init__(self, table: Mapping[str, Any] | None = None) -> None:
        self._table: Table = copy.deepcopy(dict(table or {}))
        self._reading: Reading | None = None
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self._gesture: str | None = None
        self.changed = Event()

    @classmethod
    def from_spot(cls, spot: Spot) -> "Draft":
        return cls(spot_to_table(spot))

    def table(self) -> Table:
        """A copy of everything typed, in plain values fit for JSON. `Draft(table)` restores it."""
        return copy.deepcopy(self._table)

    def get(self, key: str, default: Any = None) -> Any:
        value: Any = self._table
        for part in key.split("."):
            if not isinstance(value, dict) or part not in value:
                return default
            value = value[part]
        return copy.deepcopy(value)

    def text(self, key: str) -> str:
        """A value as a form shows it: empty when absent."""
        value = self.get(key, "")
        if isinstance(value, list):
            return ", ".join(map(str, value))
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def set(self, key: str, value: Any, label: str = "Edit", *, gesture: str | None = None) -> None:
        self.update({key: value}, label, gesture=gesture)

    def update(self, changes: Mapping[str, Any], label: str = "Edit", *, gesture: str | None = None) -> None:
        """Change several keys as one undo step; None or an empty list removes a key.

        Edits in a row that name the same `gesture`, such as typing in one field, share one step.
        """
        table = self._table
        for key, value in changes.items():
            table = _with(table, key.split("."), copy.deepcopy(value))
        self._edit(table, label, gesture)

    def replace(self, source: Spot | Mapping[str, Any], label: str = "Replace spot") -> None:
        """Swap in a whole spot or table, as one undo step."""
        table = spot_to_table(source) if isinstance(source, Spot) else copy.deepcopy(dict(source))
        self._edit(table, label, None)

    def adopt(self, spot: Spot, label: str, also: tuple[str, ...] = ()) -> None:
        """Take over a changed copy of `fitting_spot`. Keys that it leaves alone stay as typed, but `also`."""
        old = self.fitting_spot
        before, after = spot_to_table(old) if old else self._table, spot_to_table(spot)
        changed = [key for key in before | after if before.get(key) != after.get(key)]
        self.update({key: after.get(key) for key in (*changed, *also)}, label)

    def end_gesture(self) -> None:
        self._gesture = None

    @property
    def spot(self) -> Spot | None:
        """The spot that the inputs describe; None while there are errors."""
        return None if self.errors else self._read().spot

    @property
    def fitting_spot(self) -> Spot | None:
        """The spot without any edits, locks, models or line that do not fit it."""
        return self._read().spot

    @property
    def errors(self) -> list[InputError]:
        return list(self._read().errors)

    def error(self, *fields: str) -> str | None:
        """The first message about any of these keys, or about a key within one."""
        for error in self.errors:
            if any(is_within(error.field, field) for field in fields):
                return str(error)
        return None

    @property
    def undo_label(self) -> str | None:
        """What `undo` would take back; None if nothing."""
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _read(self) -> Reading:
        if self._reading is None:
            self._reading = read_table(self._table)
        return self._reading

    def _edit(self, table: Table, label: str, gesture: str | None) -> None:
        if table == self._table:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(_Step(self._table, label))
            del self._past[:-UNDO_DEPTH]
        self._future.clear()
        self._gesture = gesture
        self._show(table)

    def _travel(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            step = source.pop()
            target.append(_Step(self._table, step.label))
            self._gesture = None
            self._show(step.table)

    def _show(self, table: Table) -> None:
        self._table = table
        self._reading = None
        self.changed.emit()


def is_within(field: str | None, key: str) -> bool:
    """Whether an error's field is `key` or lies inside it."""
    return f"{field}.".startswith(f"{key}.")


def _with(table: Table, path: list[str], value: Any) -> Table:
    """A copy of `table` with one value set or removed. Tables left empty go too."""
    head, *rest = path
    if rest:
        inner = table.get(head)
        value = _with(inner if isinstance(inner, dict) else {}, rest, value)
    if value is None or value in ([], {}):
        return {key: kept for key, kept in table.items() if key != head}
    return {**table, head: value}
