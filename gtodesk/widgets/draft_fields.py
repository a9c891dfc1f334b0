"""Text fields that mirror a key of a draft, and share the window's undo."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QObject, QSignalBlocker, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from gtodesk.model.draft import TableDraft
from gtodesk.widgets.basics import named, popup_button
from gtodesk.widgets.style import set_property
from gtosolver.errors import InputError
from gtosolver.game import AmountKind, listed_amounts, number_text, prizes_text, row_text


class _SharedUndo(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            return event.matches(keys.Undo) or event.matches(keys.Redo)
        return False


def share_undo(field: QWidget) -> None:
    """Let the undo keys pass to the window, whose one history covers the whole page."""
    field.installEventFilter(_SharedUndo(field))


class DraftField(QLineEdit):
    """What is typed goes to the draft at once. Clearing the field removes the key, unless `keep_blank`."""

    def __init__(
        self, draft: TableDraft, key: str, name: str, tip: str = "", *, keep_blank: bool = False
    ) -> None:
        super().__init__()
        self.draft, self.key, self.name = draft, key, name
        self._keep_blank = keep_blank
        named(self, name, tip)
        self.setMinimumWidth(40)
        self.setMaxLength(2**31 - 1)  # Qt would cut a long list short without a word.
        share_undo(self)
        self.textEdited.connect(self._store)
        self.editingFinished.connect(self._finish)
        draft.changed.connect(self.refresh)
        self.refresh()

    @property
    def sources(self) -> tuple[str, ...]:
        """The keys whose errors are this field's."""
        return (self.key,)

    @property
    def problem(self) -> str | None:
        return self.draft.error(*self.sources)

    def stored_text(self) -> str:
        return self.draft.text(self.key)

    def changes(self, text: str) -> dict[str, object]:
        return {self.key: text if text or self._keep_blank else None}

    def refresh(self) -> None:
        if (text := self.stored_text()) != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        set_property(self, "invalid", self.problem is not None)

    def _store(self, text: str) -> None:
        self.draft.update(self.changes(text), f"Edit {self.name.lower()}", gesture=self.key)

    def _finish(self) -> None:
        self.draft.end_gesture()
        if not self.hasFocus():
            self.setCursorPosition(0)  # A long list would stay scrolled to its end.


def advanced_button(fields: list[DraftField]) -> QWidget:
    panel = QWidget()
    form = QFormLayout(panel)
    for field in fields:
        field.setMinimumWidth(200)
        form.addRow(field.name, field)
    return popup_button("Advanced", panel, ", ".join(field.name for field in fields))


def first_error(fields: list[DraftField], folded: list[DraftField]) -> str | None:
    """The first error of several fields, with the name of its field."""
    field = next((field for field in fields if field.problem), None)
    return f"{field.name}{', under Advanced' * (field in folded)}: {field.problem}" if field else None


class ListField(QPlainTextEdit):
    """A list of amounts. What is typed goes to the draft at once."""

    table_pasted = Signal(str)

    def __init__(
        self, draft: TableDraft, key: str, kind: AmountKind, name: str, tip: str, example: str
    ) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=example)
        self._draft, self.key, self._kind = draft, f"tournament.{key}", kind
        self._shown: Any = None
        named(self, name, tip)
        self.setMinimumHeight(44)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        share_undo(self)
        self.textChanged.connect(self._store)
        draft.changed.connect(self._refresh)
        self._refresh()

    @property
    def problem(self) -> str | None:
        return self._draft.error(self.key)

    def insertFromMimeData(self, source: QMimeData) -> None:
        """A pasted table replaces the list. One of stacks may hold the two players themselves."""
        text = source.text().strip()
        if "\n" not in text and "\t" not in text:
            super().insertFromMimeData(source)
        elif self._kind is AmountKind.STACK:
            self.table_pasted.emit(source.text())
        else:
            self._draft.set(self.key, source.text(), f"Paste {self.accessibleName().lower()}")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._draft.end_gesture()
        super().focusOutEvent(event)

    def _store(self) -> None:
        self._shown = self.toPlainText() or None
        self._draft.set(self.key, self._shown, f"Edit {self.accessibleName().lower()}", gesture=self.key)

    def _refresh(self) -> None:
        if (value := self._draft.get(self.key)) != self._shown:
            self._shown, text = value, self._draft.text(self.key)
            if isinstance(value, list):
                with suppress(InputError):
                    text = self._list_text(value)
            with QSignalBlocker(self):
                self.setPlainText(text)
        set_property(self, "invalid", self.problem is not None)

    def _list_text(self, value: list[Any]) -> str:
        amounts = listed_amounts(value, self._kind)
        return prizes_text(amounts) if self._kind is AmountKind.PRIZE else row_text(map(number_text, amounts))
