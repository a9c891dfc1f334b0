"""The open lesson. It belongs to the window, so that it stays in sight on whatever page its steps lead to."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QMenu, QWidget

from gtodesk.figures.theme import font
from gtodesk.model.workspace import Workspace
from gtodesk.widgets.basics import (
    ElidedLabel,
    Label,
    Panel,
    button,
    container,
    menu_button,
    scrolled,
    vbox,
)
from gtosolver.game import Spot

if TYPE_CHECKING:
    from gtosolver.lab import Lesson, LessonExample

_PANE_WIDTH, _STRIP_HEIGHT = 330, 76
_LEAST_WINDOW_WIDTH = 910 + _PANE_WIDTH + 10  # every page fits a window of 910
_UNLIMITED = 16_777_215  # Qt's own limit for a widget


class LessonPane(QWidget):
    """Beside the page it shows the whole lesson. A narrow window has it above, one part at a time."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._index = workspace, 0
        self._is_strip: bool | None = None
        self.parts: list[QWidget] = []
        self.examples, self._area = QMenu(self), scrolled(QWidget())
        self.back_button = button("Back", partial(self._turn, -1))
        self.next_button = button("Next", partial(self._turn, 1), "primary")
        self.close_button = button("Close", self.hide, tip="Close the lesson")
        self._name = ElidedLabel(role="caption")
        self._examples_button = menu_button(
            "Example", self.examples, tip="Open an example of this lesson afresh"
        )
        self._controls, card = QGridLayout(), Panel()
        self._controls.setSpacing(4)
        for index, each in enumerate(
            (self._examples_button, self.close_button, self.back_button, self.next_button)
        ):
            self._controls.addWidget(each, *divmod(index, 2))
        self._box = vbox(self._name, self._area, self._controls, grow=[self._area])
        card.body.addLayout(self._box)
        if layout := card.layout():
            layout.setContentsMargins(10, 4, 6, 4)
            layout.setSpacing(0)
        self.setLayout(vbox(card))
        self.hide()
        workspace.lesson_requested.connect(self.start)

    def start(self, lesson: Lesson) -> None:
        self._index = 0
        self._name.setText(f"Lesson: {lesson.title}")
        self.examples.clear()
        for example in lesson.examples:
            self.examples.addAction(example.title, partial(self._open, example))
        self.parts = [
            _part(lesson.question, lesson.setting),
            *(_part(f"{number}. {step.change}", step.notice) for number, step in enumerate(lesson.steps, 1)),
            _part("What to take away", lesson.moral),
        ]
        self._area.setWidget(content := container(vbox(*self.parts, None, spacing=0)))
        content.setAutoFillBackground(False)
        self._turn(0)
        self.show()
        self._open(lesson.examples[0])

    def fit(self, shared: QBoxLayout, window_width: int) -> None:
        """`shared` holds the pages and then this pane."""
        if (is_strip := window_width < _LEAST_WINDOW_WIDTH) == self._is_strip:
            return
        self._is_strip, ways = is_strip, QBoxLayout.Direction
        shared.setDirection(ways.BottomToTop if is_strip else ways.LeftToRight)
        self._box.setDirection(ways.LeftToRight if is_strip else ways.TopToBottom)
        self.setContentsMargins(*((10, 4, 10, 0) if is_strip else (0, 8, 10, 10)))
        self.setMinimumSize(*((0, _STRIP_HEIGHT) if is_strip else (_PANE_WIDTH, 0)))
        self.setMaximumSize(*((_UNLIMITED, _STRIP_HEIGHT) if is_strip else (_PANE_WIDTH, _UNLIMITED)))
        self._name.setHidden(is_strip)
        self._turn(0)

    def _turn(self, by: int) -> None:
        self._index += by
        for index, part in enumerate(self.parts):
            part.setVisible(not self._is_strip or index == self._index)
            part.setContentsMargins(0, 0, 4, 0 if self._is_strip else 14)
            for label in part.findChildren(Label):
                label.setFont(font(12 if self._is_strip else 13))
        for each, beyond in ((self.back_button, -1), (self.next_button, 1)):
            each.setVisible(bool(self._is_strip))
            each.setEnabled(0 <= self._index + beyond < len(self.parts))

    def _open(self, example: LessonExample) -> None:
        game = example.load()
        if isinstance(game, Spot):
            self._workspace.open_small_spot(game)
        else:
            self._workspace.open_game(game, example.title, example.opponent)


def _part(heading: str, text: str) -> QWidget:
    labels = Label(heading, "heading", wrap=True), Label(text, wrap=True)
    for label in labels:
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return container(vbox(*labels, spacing=2))
