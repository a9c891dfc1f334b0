"""The navigation rail."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QToolButton

from gtodesk.pages.registry import RAIL, PageEntry
from gtodesk.widgets.basics import divider, vbox
from gtodesk.widgets.style import icon
from gtodesk.window.menus import shortcut_text

_BUTTON_SIZE = QSize(54, 50)


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.page_actions = QActionGroup(self)
        layout = vbox(spacing=2)
        layout.setContentsMargins(4, 6, 5, 4)
        for index, entry in enumerate(RAIL):
            if index and entry.of_study != RAIL[index - 1].of_study:
                layout.addWidget(divider(_BUTTON_SIZE.width(), 1))
            self.buttons[entry.key] = self._button(entry, index + 1)
            layout.addWidget(self.buttons[entry.key])
        layout.addStretch(1)
        self.setLayout(layout)

    def mark(self, entry: PageEntry) -> None:
        self.buttons[entry.within or entry.key].defaultAction().setChecked(True)

    def _button(self, entry: PageEntry, number: int) -> QToolButton:
        action = QAction(icon(entry.key), entry.title, self.page_actions)
        action.setCheckable(True)
        action.setIconVisibleInMenu(False)
        action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        action.setToolTip(f"{entry.purpose} ({shortcut_text(action)})")
        action.triggered.connect(lambda: self.chosen.emit(entry.key))
        button = QToolButton()
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(QSize(20, 20))
        button.setFixedSize(_BUTTON_SIZE)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button
