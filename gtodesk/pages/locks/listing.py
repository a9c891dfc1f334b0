"""The list of a spot's locks, where they are mended and removed."""

from collections import defaultdict

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from gtodesk.pages.locks.book import LockBook, typed_fields
from gtodesk.pages.locks.editor import LockEditor
from gtodesk.state.draft import Draft
from gtodesk.theme.style import current_theme, theme_changed
from gtodesk.widgets.basics import Label, Panel, button, column, plain_tip, row
from gtodesk.widgets.notice import Notice, Offer
from gtosolver.exploit.lock_sheet import Entry

LOCKS_AND_MODELS = (
    "Re-solving with locks lets both players adapt everywhere else. Exploiting a model, on the Exploit "
    "page, holds all of the opponent's play fixed."
)
_PLACES = Qt.ItemDataRole.UserRole
_MOST_UNFOLDED = 4  # a shift can make hundreds of locks on one line
_WIDEST_SHARES = (0.35, 0.15, 0.25)  # of the line, the player and the hands
_GAP = 12


class LockList(QWidget):
    """`buttons` has room for the owner's. `picked` carries the place of a lock that was clicked."""

    picked = Signal(int)

    def __init__(self, book: LockBook) -> None:
        super().__init__()
        self._book = book
        self.rows, self.notice = QTreeWidget(), Notice()
        self.edit_button = button("Edit…", self._edit, tip="Change the chosen lock as text (Return)")
        self.remove_button = button("Remove", self._remove, tip="Remove the chosen locks (Delete)")
        self.clear_button = button("Remove all", self._remove_all, "quiet")
        self.buttons = row(self.edit_button, self.remove_button, self.clear_button, None)
        self.rows.setHeaderLabels(["Line", "Player", "Hands", "Play"])
        self.rows.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.rows.setAccessibleName("Locks")
        self.rows.setUniformRowHeights(True)
        self.rows.setIndentation(14)
        self.rows.setMinimumHeight(50)
        self.rows.itemSelectionChanged.connect(self._enable)
        self.rows.itemClicked.connect(lambda item: self.picked.emit(item.data(0, _PLACES)[0]))
        self.rows.itemExpanded.connect(self._fit_columns)
        self.rows.itemActivated.connect(self._edit)
        layout = column(self.notice, self.rows, self.buttons)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        book.draft.changed.connect(self.refresh)
        theme_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self._remove()
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        sheet = self._book.sheet
        names = sheet.tree.spot.names if sheet.tree else ()
        lines: dict[tuple[bool, str], list[QTreeWidgetItem]] = defaultdict(list)
        for place, entry in enumerate(sheet.entries):
            lines[not entry.problem, typed_fields(entry)[0]].append(_item(place, entry, names))
        self.rows.clear()
        for line in sorted(lines, key=lambda line: line[0]):  # those to mend come first
            items = lines[line]
            self.rows.addTopLevelItems(items if len(items) <= _MOST_UNFOLDED else [_folder(items)])
        self._show_problems({place: entry.problem for place, entry in enumerate(sheet.entries)})
        self._fit_columns()
        self._enable()

    def _fit_columns(self) -> None:
        """The play gets all the room that the other columns do not need."""
        for index, share in enumerate(_WIDEST_SHARES):
            needed = max(self.rows.sizeHintForColumn(index), self.rows.header().sectionSizeHint(index))
            self.rows.setColumnWidth(index, min(needed + _GAP, round(share * self.width())))

    def _show_problems(self, problems: dict[int, str]) -> None:
        places = [place for place, problem in problems.items() if problem]
        if not places:
            self.notice.clear()
            return
        more = f" (And {len(places) - 1} more.)" if len(places) > 1 else ""
        offer: Offer = ("Mend…", lambda: LockEditor(self, self._book, places[0]).open())
        if refits := self._book.refits():
            offer = ("Use the nearest sizes", lambda: self._book.replace(refits, "Move locks to new sizes"))
        self.notice.show_message(problems[places[0]] + more, "error", [offer])

    def _chosen(self) -> list[int]:
        return sorted({place for item in self.rows.selectedItems() for place in item.data(0, _PLACES)})

    def _enable(self) -> None:
        self.edit_button.setEnabled(len(self._chosen()) == 1)
        self.remove_button.setEnabled(bool(self._chosen()))
        self.clear_button.setEnabled(self.rows.topLevelItemCount() > 0)

    def _edit(self) -> None:
        if len(places := self._chosen()) == 1:
            LockEditor(self, self._book, places[0]).open()

    def _remove(self) -> None:
        self._book.remove(self._chosen())

    def _remove_all(self) -> None:
        self._book.store([], "Remove all locks")


class LocksDialog(QDialog):
    """The list by itself, for inputs that have no solve to explore."""

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent)
        self.list, panel = LockList(LockBook(draft)), Panel()
        panel.body.addWidget(self.list)
        self.list.buttons.addWidget(button("Close", self.accept))
        layout = column(Label("Locks", "title"), Label(LOCKS_AND_MODELS, "muted", wrap=True), panel)
        layout.setContentsMargins(22, 20, 22, 18)
        layout.setSpacing(10)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.setWindowTitle("GTO Desk")
        self.resize(720, 440)
        self.finished.connect(self.deleteLater)


def _item(place: int, entry: Entry, names: tuple[str, ...]) -> QTreeWidgetItem:
    line, hands, play = typed_fields(entry)
    player = "Misfit" if entry.problem else ""
    if entry.resolved and (node := entry.resolved.node).player is not None:
        player = names[node.player]
        shares = zip(node.actions, entry.resolved.play, strict=True)
        play = ", ".join(f"{action.label} {100 * share:.4g}%" for action, share in shares if share)
    item = QTreeWidgetItem([line or "First decision", player, hands or "Whole range", play])
    item.setData(0, _PLACES, [place])
    for index in range(item.columnCount()):
        item.setToolTip(index, plain_tip(entry.problem or item.text(index)[:600]))
        if entry.problem:
            item.setForeground(index, current_theme().danger)
    return item


def _folder(items: list[QTreeWidgetItem]) -> QTreeWidgetItem:
    folder = QTreeWidgetItem([items[0].text(0), items[0].text(1), f"{len(items)} locks", ""])
    folder.setData(0, _PLACES, [item.data(0, _PLACES)[0] for item in items])
    for index in range(folder.columnCount()):
        folder.setData(
            index, Qt.ItemDataRole.ForegroundRole, items[0].data(0, Qt.ItemDataRole.ForegroundRole)
        )
    folder.addChildren(items)
    return folder
