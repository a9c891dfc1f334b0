"""The column of page buttons on the left."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QToolButton

from gtodesk.pages.registry import PAGES, PageEntry
from gtodesk.theme.icons import icon
from gtodesk.widgets.basics import column, rule


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.page_actions = QActionGroup(self)
        layout = column(spacing=4)
        layout.setContentsMargins(5, 10, 6, 10)
        for index, entry in enumerate(PAGES):
            if index and entry.of_study != PAGES[index - 1].of_study:
                layout.addWidget(rule(60, 1))
            self.buttons[entry.key] = self._button(entry, index + 1)
            layout.addWidget(self.buttons[entry.key])
        layout.addStretch(1)
        self.setLayout(layout)

    def mark(self, key: str) -> None:
        self.buttons[key].defaultAction().setChecked(True)

    def _button(self, entry: PageEntry, number: int) -> QToolButton:
        action = QAction(icon(entry.key), entry.title, self.page_actions)
        action.setCheckable(True)
        action.setIconVisibleInMenu(False)
        action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        action.setToolTip(
            f"{entry.title} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        action.triggered.connect(lambda: self.chosen.emit(entry.key))
        button = QToolButton()
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(QSize(22, 22))
        button.setFixedSize(60, 54)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button
