"""Text fields that mirror a key of the draft, and the labels that say what is wrong with them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QVBoxLayout, QWidget

from gtodesk.state.draft import Draft
from gtodesk.theme.style import set_property
from gtodesk.widgets.basics import Label, column, plain_tip


class _SharedUndo(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            return event.matches(keys.Undo) or event.matches(keys.Redo)
        return False


def share_undo(field: QWidget) -> None:
    """Let the undo keys pass to the window, whose one history covers the whole page."""
    field.installEventFilter(_SharedUndo(field))


class Field(QLineEdit):
    """What is typed goes to the draft at once. Clearing the field removes the key, unless `keep_blank`."""

    def __init__(self, draft: Draft, key: str, name: str, tip: str = "", *, keep_blank: bool = False) -> None:
        super().__init__()
        self.draft, self.key, self.name = draft, key, name
        self._keep_blank = keep_blank
        self.setAccessibleName(name)
        self.setToolTip(plain_tip(tip))
        self.setMinimumWidth(40)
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


class Problem(Label):
    """A message beside a field. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(role="error", wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, error: str | None, note: str | None = None) -> None:
        """Show the error if there is one, or else the milder note."""
        set_property(self, "role", "error" if error else "warning")
        self.setText(error or note or "")
        self.setVisible(bool(self.text()))

    def say_for(self, fields: list[Field], note: str | None = None) -> None:
        """Show the first error of several fields, with the name of its field."""
        wrong = next((field for field in fields if field.problem), None)
        self.say(f"{wrong.name}: {wrong.problem}" if wrong else None, note)


def entry(name: str, placeholder: str, tip: str = "") -> QLineEdit:
    """A field whose text stays out of the draft until it is acted on."""
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    field.setToolTip(plain_tip(tip))
    return field


def command(target: QWidget, text: str, keys: QKeySequence, work: Callable[[], object]) -> QAction:
    """An action whose keys work while `target`, or a part of it, has the focus."""
    action = QAction(text, target)
    action.setShortcut(keys)
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: work())
    target.addAction(action)
    return action


def captioned(field: Field) -> QVBoxLayout:
    caption = Label(field.name, "caption")
    caption.setToolTip(field.toolTip())
    return column(caption, field, spacing=1)


def lazy_menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "") -> QToolButton:
    """A button whose menu is filled afresh each time it opens."""
    result = QToolButton()
    result.setText(f"{text} ▾")
    result.setToolTip(plain_tip(tip))
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setMenu(lazy_menu(QMenu(result), fill))
    return result


def lazy_menu(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu
