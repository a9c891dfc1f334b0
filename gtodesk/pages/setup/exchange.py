"""Whole spots in from the clipboard, and out to PioSOLVER."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.jobs.task import Task
from gtodesk.pages.setup.fields import command, menu_button
from gtodesk.state.draft import Draft
from gtodesk.widgets import dialogs
from gtodesk.widgets.exports import file_stem
from gtodesk.widgets.notice import Level, Notice
from gtosolver.errors import InputError
from gtosolver.files import write_text
from gtosolver.formats.imported import Imported
from gtosolver.formats.opening import open_text
from gtosolver.formats.pio_export import pio_script
from gtosolver.spot.file import table_text
from gtosolver.spot.spot import Spot


class Exchange(QObject):
    pasted = Signal()

    def __init__(self, page: QWidget, draft: Draft) -> None:
        super().__init__(page)
        self._page, self._draft = page, draft
        self.notice = Notice()
        self.button = menu_button("Paste, export", self._fill)
        text = "Paste a hand history, a tree configuration or a spot"
        self.paste = command(page, text, QKeySequence("Ctrl+Shift+V"), self._paste)

    def _fill(self, menu: QMenu) -> None:
        menu.addAction(self.paste)
        menu.addSeparator()
        menu.addAction("Copy as a spot file", self._copy)
        menu.addAction("Export a PioSOLVER script…", self._export).setEnabled(self._draft.spot is not None)

    def _say(self, text: str, level: Level = "info") -> None:
        self.notice.show_message(text, level, [("Dismiss", self.notice.clear)])

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._say(str(error), "error")

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if text.strip():
            Task(self, lambda _: open_text(text), self._take, self._fail)
        else:
            self._say("There is no text on the clipboard.", "error")

    def _take(self, imported: Imported) -> None:
        """What the source lacks, as a tree configuration lacks a board, stays as it is."""
        kept = {key: self._draft.get(key) for key in imported.missing if self._draft.get(key) is not None}
        self._draft.replace(imported.table | kept, "Paste")
        if imported.warnings:
            self._say(" ".join(imported.warnings), "warning")
        else:
            self.notice.clear()
        self.pasted.emit()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(table_text(self._draft.table()))

    def _export(self) -> None:
        spot = self._draft.spot
        assert spot is not None
        name = f"{file_stem(spot.title) or 'spot'}.txt"
        if path := dialogs.save_path(self._page, "Export a PioSOLVER script", name, "Scripts (*.txt)"):
            Task(self, lambda _: _write_script(spot, path), self._exported, self._fail)

    def _exported(self, outcome: tuple[Path, list[str]]) -> None:
        path, warnings = outcome
        self._say(" ".join([f"Wrote {path.name}.", *warnings]), "warning" if warnings else "info")


def _write_script(spot: Spot, path: Path) -> tuple[Path, list[str]]:
    script, warnings = pio_script(spot)
    write_text(path, script)
    return path, warnings
