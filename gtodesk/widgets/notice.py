"""A banner that says something about the page, and offers what to do about it."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy

from gtodesk.theme.style import set_property
from gtodesk.widgets.basics import Label, button

Level = Literal["info", "warning", "error"]
Offer = tuple[str, Callable[[], object]]


class Notice(QFrame):
    """Hidden until it has a message."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._offers: Sequence[Offer] = ()
        self._label = Label(wrap=True)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(10, 4, 5, 4)
        self._layout.addWidget(self._label, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def show_message(self, text: str, level: Level = "info", actions: Sequence[Offer] = ()) -> None:
        self._label.setText(text)
        set_property(self, "level", level)
        # A message repeated during a live solve must not replace a button under the pointer.
        if [label for label, _ in actions] != [label for label, _ in self._offers]:
            self._make_buttons(actions)
        self._offers = actions
        self.show()

    def stack(self) -> None:
        """Put the offers below the message, for a narrow place."""
        self._layout.setDirection(QHBoxLayout.Direction.TopToBottom)
        self._layout.setContentsMargins(10, 6, 10, 6)

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    def _make_buttons(self, offers: Sequence[Offer]) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [self._button(label, index) for index, (label, _) in enumerate(offers)]
        for new in self.buttons:
            self._layout.addWidget(new)

    def _button(self, label: str, index: int) -> QPushButton:
        return button(label, lambda: self._offers[index][1]())
