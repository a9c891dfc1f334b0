"""Reaching a library from a page: changes on a worker, and the menu of tournament structures."""

from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.model.library import LibraryPath, SavedItems, UserLibrary
from gtodesk.tasks import Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import escape_ampersands, lazy_menu, plain_tooltip
from gtosolver.errors import InputError
from gtosolver.files import ChangedError
from gtosolver.game import STRUCTURES_NOTICE, Structure, typical_structures

KEEP_BOTH = "Keep both"
LibraryChange = Callable[[UserLibrary], Any]


class LibraryController(QObject):
    """Changes run one after another. Each ends with `changed`, or with `failed` and a message."""

    changed = Signal()
    failed = Signal(str)
    deleted = Signal(object)

    def __init__(self, owner: QWidget, library: UserLibrary) -> None:
        super().__init__(owner)
        self.items: SavedItems = {}
        self._owner, self._library = owner, library
        self._folders: dict[LibraryPath, list[LibraryPath]] = {}
        self._queue: deque[tuple[LibraryChange, Callable[[Any], object] | None]] = deque()

    def children_of(self, folder: LibraryPath) -> list[tuple[LibraryPath, Any]]:
        """Folders first, then items, each by name."""
        paths = self._folders.get(folder, [])
        order = sorted(paths, key=lambda path: (self.items[path] is not None, path[-1].casefold()))
        return [(path, self.items[path]) for path in order]

    def reload(self) -> None:
        self.change(lambda _: None)

    def save(self, path: LibraryPath, value: Any, *, replace: bool = False) -> None:
        def store(library: UserLibrary) -> bool:
            with suppress(ChangedError):
                library.save(path, value, replace=replace, seen=self.items)
                return True
            return False

        def follow_up(is_stored: bool) -> None:
            choice = None if is_stored else dialogs.ask_about_change(self._owner, "/".join(path), KEEP_BOTH)
            if choice == KEEP_BOTH:
                self.change(lambda library: library.restore({path: value}))
            elif choice == dialogs.OVERWRITE:
                self.save(path, value, replace=True)

        self.change(store, follow_up)

    def delete(self, path: LibraryPath) -> None:
        self.change(lambda library: library.delete(path), self.deleted.emit)

    def change(self, change: LibraryChange, on_done: Callable[[Any], object] | None = None) -> None:
        self._queue.append((change, on_done))
        if len(self._queue) == 1:
            self._start()

    def _start(self) -> None:
        change, library = self._queue[0][0], self._library
        task = Task(self, lambda _: (change(library), library.items()), self._finish, self._fail)
        task.ended.connect(self._next)

    def _finish(self, outcome: tuple[Any, SavedItems]) -> None:
        result, items = outcome
        if items != self.items:
            self.items, self._folders = items, defaultdict(list)
            for path in items:
                self._folders[path[:-1]].append(path)
            self.changed.emit()
        if on_done := self._queue[0][1]:
            on_done(result)

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, InputError):
            raise error
        self.failed.emit(str(error))

    def _next(self) -> None:
        self._queue.popleft()
        if self._queue:
            self._start()


def fill_structures(menu: QMenu, saved: LibraryController, use: Callable[[Structure], object]) -> None:
    def fill_folder(folder: LibraryPath, inner: QMenu) -> None:
        for path, structure in saved.children_of(folder):
            if structure is None:
                lazy_menu(inner.addMenu(escape_ampersands(path[-1])), partial(fill_folder, path))
            else:
                inner.addAction(escape_ampersands(path[-1]), partial(use, structure))
        if inner.isEmpty():
            inner.addAction("Nothing is saved here").setEnabled(False)

    heading = menu.addAction("Typical structures, not any site's")
    heading.setEnabled(False)
    heading.setToolTip(plain_tooltip(STRUCTURES_NOTICE))
    for group, structures in typical_structures().items():
        inner = menu.addMenu(group)
        for name, structure in structures.items():
            inner.addAction(name, partial(use, structure))
    menu.addSeparator()
    lazy_menu(menu.addMenu("My structures"), partial(fill_folder, ()))
