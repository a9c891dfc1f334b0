"""A library's folders and items as a tree, with the commands that rearrange them."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from gtodesk.pages.setup.fields import command, lazy_menu_button
from gtodesk.pages.setup.shelf import Shelf
from gtodesk.state.library import Items, Place, place_from_text
from gtodesk.theme.style import current_theme
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import column
from gtodesk.widgets.notice import Notice

_NAME_HELP = "A slash puts it in a folder, like Cash/BTN/Open."


class Entry(QTreeWidgetItem):
    """Summing up a range takes a while, so it waits until the row is drawn."""

    def __init__(self, place: Place, value: Any, built_in: bool, describe: Callable[[Any], str]) -> None:
        super().__init__([place[-1]])
        self.place, self.value, self.built_in = place, value, built_in
        self._describe = describe
        if value is None:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    @cached_property
    def summary(self) -> str:
        return "" if self.value is None else self._describe(self.value)

    def data(self, column: int, role: int) -> Any:
        if column == 1 and role == Qt.ItemDataRole.DisplayRole:
            return self.summary
        if column == 1 and role == Qt.ItemDataRole.ForegroundRole:
            return current_theme().muted
        return super().data(column, role)


class LibraryTree(QWidget):
    """The user's items, then the built-in ones, which cannot be changed. `describe` sums an item up."""

    chosen = Signal()

    def __init__(self, shelf: Shelf, built_in: Items, describe: Callable[[Any], str]) -> None:
        super().__init__()
        self.shelf, self._built_in, self._describe = shelf, built_in, describe
        self._open: set[Place] = set()
        self._wanted: Place = ()
        self.view = QTreeWidget(columnCount=2)
        self.view.setHeaderHidden(True)
        self.view.setIndentation(14)
        self.view.setUniformRowHeights(True)
        self.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.view.setAccessibleName("Library")
        self.view.setColumnWidth(0, 250)
        self.notice = Notice()
        self._rename = command(self.view, "Rename or move…", QKeySequence("F2"), self._ask_rename)
        self._delete = command(self.view, "Delete", QKeySequence("Del"), self._remove)
        self.organise = lazy_menu_button("Organise", self._fill_commands)
        self.setLayout(column(self.view, self.notice, spacing=4))
        self.view.itemExpanded.connect(self._opened)
        self.view.itemCollapsed.connect(lambda entry: self._open.discard(entry.place))
        self.view.currentItemChanged.connect(self._show_choice)
        shelf.changed.connect(self._rebuild)
        shelf.failed.connect(self._complain)
        shelf.deleted.connect(self._offer_restore)
        self._rebuild()

    @property
    def current(self) -> Entry | None:
        item = self.view.currentItem()
        return item if isinstance(item, Entry) else None

    @property
    def value(self) -> Any:
        """The chosen item's; None for a folder or nothing."""
        return self.current.value if self.current else None

    def select(self, place: Place) -> Entry | None:
        """Open the folders on the way to an item, and choose it."""
        parent = self.view.invisibleRootItem()
        found = None
        for depth in range(len(place)):
            parent.setExpanded(True)
            entries = (parent.child(index) for index in range(parent.childCount()))
            found = next((e for e in entries if isinstance(e, Entry) and e.place == place[: depth + 1]), None)
            if found is None:
                return None
            parent = found
        if found:
            self.view.setCurrentItem(found)
        return found

    def save(self, value: Any, title: str, name: str) -> None:
        """Ask for a name, and store `value` under it in the chosen folder."""
        text = dialogs.ask_text(self, title, _NAME_HELP, "/".join((*self._folder(), name)))
        if text is None:
            return
        place = self._place_of(text)
        is_taken = value is not None and self.shelf.items.get(place) is not None
        question = f'The library already has "{text}".'
        if not is_taken or dialogs.ask(self, "Replace it?", question, ["Replace", "Cancel"]) == "Replace":
            self._wanted = place
            self.notice.clear()
            self.shelf.save(place, value, replace=is_taken)

    def _place_of(self, text: str) -> Place:
        """Imported names may hold slashes, so a folder that exists is matched whole."""
        folders = [place for place, value in self.shelf.items.items() if value is None]
        folder = max(
            (place for place in folders if text.startswith("/".join(place) + "/")), key=len, default=()
        )
        return folder + place_from_text(text.removeprefix("/".join(folder) + "/") if folder else text)

    def _fill_commands(self, menu: QMenu) -> None:
        menu.addAction("New folder…", partial(self.save, None, "New folder", "New folder"))
        menu.addActions([self._rename, self._delete])

    def _folder(self) -> Place:
        entry = self.current
        if entry is None or entry.built_in:
            return ()
        return entry.place if entry.value is None else entry.place[:-1]

    def _rebuild(self) -> None:
        place = self._wanted or (self.current.place if self.current else ())
        self._wanted = ()
        self.view.clear()
        for built_in in (False, True):
            self._fill(self.view.invisibleRootItem(), (), built_in)
        self.select(place)
        self._show_choice()

    def _fill(self, parent: QTreeWidgetItem, folder: Place, built_in: bool) -> None:
        shipped = [(place, value) for place, value in self._built_in.items() if place[:-1] == folder]
        for place, value in shipped if built_in else self.shelf.children_of(folder):
            entry = Entry(place, value, built_in, self._describe)
            parent.addChild(entry)
            if value is None and place in self._open:
                self._opened(entry)
                entry.setExpanded(True)

    def _opened(self, entry: Entry) -> None:
        self._open.add(entry.place)
        if entry.value is None and not entry.childCount():
            self._fill(entry, entry.place, entry.built_in)

    def _show_choice(self) -> None:
        for action in (self._rename, self._delete):
            action.setEnabled(self.current is not None and not self.current.built_in)
        self.chosen.emit()

    def _ask_rename(self) -> None:
        assert self.current is not None
        place = self.current.place
        text = dialogs.ask_text(self, "Rename or move", _NAME_HELP, "/".join(place))
        if text is not None and text != "/".join(place):
            target = self._wanted = self._place_of(text)
            self.notice.clear()
            self.shelf.change(lambda library: library.move(place, target))

    def _remove(self) -> None:
        assert self.current is not None
        self.shelf.delete(self.current.place)

    def _offer_restore(self, deleted: Items) -> None:
        def restore() -> None:
            self.notice.clear()
            self.shelf.change(lambda library: library.restore(deleted))

        self.notice.show_message(
            f'Deleted "{next(iter(deleted))[-1]}".', "info", [("Bring it back", restore)]
        )

    def _complain(self, message: str) -> None:
        self.notice.show_message(message, "error", [("Dismiss", self.notice.clear)])
