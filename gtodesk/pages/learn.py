"""The Lessons page: the question that each lesson answers. The lesson itself opens beside its example."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gtodesk.model.workspace import Workspace
from gtodesk.widgets.basics import Label, Panel, button, container, hbox, scrolled, vbox
from gtosolver.lab import lesson_paths, load_lesson

_MAX_WIDTH = 820


class LearnPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.lessons = [load_lesson(path) for path in lesson_paths()]
        self.buttons = [
            button("Start", partial(workspace.lesson_requested.emit, each)) for each in self.lessons
        ]
        column = vbox()
        for number, (lesson, start) in enumerate(zip(self.lessons, self.buttons, strict=True), 1):
            start.setAccessibleDescription(lesson.title)
            question = Label(lesson.question, "heading", wrap=True)
            card, text = Panel(), vbox(question, Label(f"{number}. {lesson.title}", "caption"), spacing=0)
            card.body.addLayout(hbox(text, start, grow=[text]))
            column.addWidget(card)
        column.addStretch(1)
        cards = container(column)
        cards.setMaximumWidth(_MAX_WIDTH)
        self.first_row = hbox(
            Label("A lesson opens beside its example, already solved.", "muted"), None, spacing=12
        )
        self.setLayout(vbox(self.first_row, scrolled(cards), spacing=8))
        self.setContentsMargins(10, 8, 10, 10)
