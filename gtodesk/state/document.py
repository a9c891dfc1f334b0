"""A game that is open in the lab: an immutable value, its history, and its file."""

from pathlib import Path
from typing import Generic, TypeVar

from gtodesk.state.events import Event

_MOST_STEPS = 200
_Value = TypeVar("_Value")


class Document(Generic[_Value]):
    """An opened file gives no `path`: saving over it would drop the titles and comments around the game."""

    def __init__(self, value: _Value, title: str) -> None:
        self.changed = Event()
        self.title = title
        self.path: Path | None = None
        self.fingerprint = ""  # of that file, as it was saved
        self._history, self._place, self._saved = [value], 0, value

    @property
    def value(self) -> _Value:
        return self._history[self._place]

    @property
    def is_modified(self) -> bool:
        return self.value != self._saved

    def open(self, value: _Value, title: str) -> None:
        self.title, self.path = title, None
        self._history, self._place, self._saved = [value], 0, value
        self.changed.emit()

    def edit(self, value: _Value) -> None:
        if value != self.value:
            self._history = [*self._history[: self._place + 1], value][-_MOST_STEPS:]
            self._place = len(self._history) - 1
            self.changed.emit()

    def recover(self, value: _Value, title: str) -> None:
        """As an edit, so that it counts as unsaved and Undo brings back what was open."""
        self.title, self.path = title, None
        self.edit(value)

    @property
    def undo_label(self) -> str | None:
        """None if there is nothing to take back, as in a `Draft`. A game's edits have no names."""
        return "" if self._place > 0 else None

    @property
    def redo_label(self) -> str | None:
        return "" if self._place + 1 < len(self._history) else None

    def undo(self) -> None:
        self._go_to(self._place - 1)

    def redo(self) -> None:
        self._go_to(self._place + 1)

    def mark_saved(self, path: Path, fingerprint: str) -> None:
        self.title, self.path, self.fingerprint, self._saved = path.stem, path, fingerprint, self.value
        self.changed.emit()

    def _go_to(self, place: int) -> None:
        if 0 <= place < len(self._history):
            self._place = place
            self.changed.emit()
