"""The list of keyboard shortcuts, gathered from the menus and the pages so that it cannot go out of date."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from gtodesk.widgets.basics import Label, Panel, button, column, row, scrolled

Shortcuts = dict[str, str]
"""What each key does."""


def shortcuts_of_actions(actions: Iterable[QAction]) -> Shortcuts:
    return {
        action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.iconText().rstrip("…")
        for action in actions
        if not action.shortcut().isEmpty()
    }


def shortcuts_of_page(page: QWidget) -> Shortcuts:
    """Its actions' shortcuts, and the keys that its widgets handle themselves and name in `KEYS`."""
    found: Shortcuts = {}
    for widget in (page, *page.findChildren(QWidget)):
        found |= dict(getattr(widget, "KEYS", ())) | shortcuts_of_actions(widget.actions())
    return found


class ShortcutsDialog(QDialog):
    def __init__(self, parent: QWidget, groups: Mapping[str, Shortcuts]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.groups = {title: keys for title, keys in groups.items() if keys}
        columns, lengths = [column(spacing=10), column(spacing=10)], [0, 0]
        for title, keys in self.groups.items():
            shorter = lengths.index(min(lengths))
            columns[shorter].addWidget(_panel(title, keys))
            lengths[shorter] += len(keys) + 2
        content = QWidget()
        sides = row(spacing=10)
        for side in columns:
            side.addStretch(1)
            sides.addLayout(side, 1)
        content.setLayout(sides)
        close = row(None, button("Close", self.accept))
        layout = column(Label("Keyboard shortcuts", "title"), scrolled(content), close, spacing=10)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.resize(860, min(760, parent.height() - 60))


def _panel(title: str, keys: Shortcuts) -> Panel:
    panel, grid = Panel(title), QGridLayout()
    grid.setVerticalSpacing(4)
    for index, (key, meaning) in enumerate(keys.items()):
        grid.addWidget(Label(key), index, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(Label(meaning, "muted", wrap=True), index, 1)
    grid.setColumnMinimumWidth(0, 120)
    grid.setColumnStretch(1, 1)
    panel.body.addLayout(grid)
    return panel
