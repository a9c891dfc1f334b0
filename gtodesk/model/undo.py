"""Undo and redo for a value that is replaced on each edit: a draft, or a game that is open in the lab."""

from collections import deque
from pathlib import Path
from typing import Generic, TypeVar

from gtodesk.model.events import Event

UNDO_DEPTH = 500
_Value = TypeVar("_Value")
_Origin = tuple[str, Path | None, str, _Value]
_REPLACE = "Replace the game"


class UndoHistory(Generic[_Value]):
    """The current `value`, with the values before and after it. `changed` follows each change of it."""

    def __init__(self, value: _Value) -> None:
        self.value = value
        self.changed = Event()
        # Each step is a value to return to, and the label of the edit that lies between.
        self._past: deque[tuple[_Value, str]] = deque(maxlen=UNDO_DEPTH)
        self._future: deque[tuple[_Value, str]] = deque()
        self._gesture: str | None = None

    def edit(self, value: _Value, label: str = "", *, gesture: str | None = None) -> None:
        """Edits in a row that name the same `gesture`, such as typing in one field, share one step."""
        if value == self.value:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append((self.value, label))
        self._future.clear()
        self._set(value, gesture)

    def end_gesture(self) -> None:
        self._gesture = None

    def reset(self, value: _Value) -> None:
        """Start again from `value`, with nothing to undo or redo."""
        self._past.clear()
        self._future.clear()
        self._set(value)

    @property
    def undo_label(self) -> str | None:
        """The label of the edit that `undo` would take back, which may be empty. None if there is none."""
        return self._past[-1][1] if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1][1] if self._future else None

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: deque[tuple[_Value, str]], target: deque[tuple[_Value, str]]) -> None:
        if source:
            value, label = source.pop()
            target.append((self.value, label))
            self._set(value)

    def _set(self, value: _Value, gesture: str | None = None) -> None:
        self.value, self._gesture = value, gesture
        self.changed.emit()


class Document(UndoHistory[_Value]):
    """A lab game with its undo history, its title and the file that it was saved to.

    An opened file gives no `path`: saving over it would drop the titles and comments around the game.
    """

    def __init__(self, value: _Value, title: str) -> None:
        super().__init__(value)
        self.title = title
        self.path: Path | None = None
        self.fingerprint = ""  # of that file, as it was saved
        self._saved = value
        self._earlier: list[_Origin[_Value]] = []
        self._later: list[_Origin[_Value]] = []

    @property
    def is_modified(self) -> bool:
        return self.value != self._saved

    def open(self, value: _Value, title: str) -> None:
        self.title, self.path, self._saved = title, None, value
        self.reset(value)

    def replace(self, value: _Value, title: str) -> None:
        """Another game, as an edit: it counts as unsaved, and Undo brings back what was open."""
        if value != self.value:
            self._earlier.append(self._origin)
            self.title, self.path = title, None
            self.edit(value, _REPLACE)

    def undo(self) -> None:
        if self.undo_label == _REPLACE:
            self._swap_origin(self._earlier, self._later)
        super().undo()

    def redo(self) -> None:
        if self.redo_label == _REPLACE:
            self._swap_origin(self._later, self._earlier)
        super().redo()

    def mark_saved(self, path: Path, fingerprint: str) -> None:
        self.title, self.path, self.fingerprint, self._saved = path.stem, path, fingerprint, self.value
        self.changed.emit()

    @property
    def _origin(self) -> _Origin[_Value]:
        return self.title, self.path, self.fingerprint, self._saved

    def _swap_origin(self, source: list[_Origin[_Value]], target: list[_Origin[_Value]]) -> None:
        target.append(self._origin)
        self.title, self.path, self.fingerprint, self._saved = source.pop()
