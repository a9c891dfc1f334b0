"""A table of text that is edited like a spreadsheet. It only reports edits: its owner makes them."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QMenu, QTableView

from gtodesk.drawing.text import text_width
from gtodesk.theme.colours import mix
from gtodesk.theme.style import current_theme
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import plain_tip
from gtodesk.widgets.exports import copy_text
from gtosolver.games.sheet import CellError, Sheet
from gtosolver.games.sheet_csv import block_text, sheet_text

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
ROW_HEIGHT = 28
_NARROWEST, _WIDEST, _WIDEST_NAMES = 62, 170, 150
_MEASURED_ROWS = 12


class SheetView(QTableView):
    """A name has the row or column -1, as in a `Sheet`."""

    edited = Signal(int, int, str)
    pasted = Signal(int, int, str)
    """With -1, -1 where everything is selected."""
    removal_asked = Signal(object, object)
    """With the rows and the columns."""

    KEYS = (("F2", "Edit the cell"), ("Ctrl+C, Ctrl+V", "Copy cells, or paste them from a spreadsheet"))

    def __init__(self, name: str, is_fixed: bool = False) -> None:
        """The names and the shape of a fixed table cannot be changed."""
        super().__init__()
        self._model, self._is_fixed = _Model(self), is_fixed
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setMaximumWidth(_WIDEST_NAMES)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setHighlightSections(False)
        if not is_fixed:
            self.horizontalHeader().sectionDoubleClicked.connect(partial(self.rename, -1))
            self.verticalHeader().sectionDoubleClicked.connect(lambda row: self.rename(row, -1))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    @property
    def place(self) -> tuple[int, int]:
        return max(0, self.currentIndex().row()), max(0, self.currentIndex().column())

    def set_sheet(self, sheet: Sheet) -> None:
        row, column = self.place
        if self._model.show(sheet):
            self.go_to(row, column)
        self._fit_columns()

    def go_to(self, row: int, column: int) -> None:
        rows, columns = self.sheet.shape
        self.setCurrentIndex(self._model.index(min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)))

    def mark(self, error: Exception | None) -> None:
        self._model.error = error if isinstance(error, CellError) else None
        self.viewport().update()

    def commit(self) -> None:
        """Take in a cell that is still being typed."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)

    def rename(self, row: int, column: int) -> None:
        name = dialogs.ask_text(self, "Rename the strategy", "", self.sheet.text(row, column))
        if name is not None:
            self.edited.emit(row, column, name.strip())

    def copy(self) -> None:
        """With everything selected, the names come too."""
        if self._is_all_selected():
            copy_text(sheet_text(self.sheet, "\t"))
        elif ranges := self.selectionModel().selection().toList():
            block = ranges[-1]
            lines = self.sheet.cells[block.top() : block.bottom() + 1]
            copy_text(block_text([line[block.left() : block.right() + 1] for line in lines], "\t"))

    def paste(self) -> None:
        ranges = self.selectionModel().selection().toList()
        corner = (ranges[-1].top(), ranges[-1].left()) if ranges else self.place
        self.pasted.emit(
            *((-1, -1) if self._is_all_selected() else corner), QGuiApplication.clipboard().text()
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_idle = self.state() != QTableView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif is_idle and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _is_all_selected(self) -> bool:
        shapes = [(each.height(), each.width()) for each in self.selectionModel().selection().toList()]
        return not self._is_fixed and self.sheet.shape != (1, 1) and self.sheet.shape in shapes

    def _fit_columns(self) -> None:
        texts = zip(self.sheet.columns, *self.sheet.cells[:_MEASURED_ROWS], strict=True)
        widths = [min(max(_NARROWEST, text_width(max(each, key=len), 13) + 16), _WIDEST) for each in texts]
        spare = max(0.0, self.viewport().width() - sum(widths)) / max(1, len(widths))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, int(width + spare))

    def _show_menu(self, point: QPoint) -> None:
        menu, (row, column) = QMenu(self), self.place
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self.copy)
        menu.addAction("Paste", self.paste)
        if not self._is_fixed:
            menu.addSeparator()
            menu.addAction("Rename this row…", lambda: self.rename(row, -1))
            menu.addAction("Rename this column…", lambda: self.rename(-1, column))
            menu.addAction("Remove this row", lambda: self.removal_asked.emit([row], []))
            menu.addAction("Remove this column", lambda: self.removal_asked.emit([], [column]))
        menu.popup(self.viewport().mapToGlobal(point))


class _Model(QAbstractTableModel):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view, self.sheet = view, Sheet((), (), ())
        self.error: CellError | None = None

    def show(self, sheet: Sheet) -> bool:
        """Whether the model was reset, which loses the keyboard's place."""
        if (sheet.rows, sheet.columns) == (self.sheet.rows, self.sheet.columns):
            self.sheet = sheet
            self._view.viewport().update()
            return False
        self.beginResetModel()
        self.sheet, self.error = sheet, None
        self.endResetModel()
        return True

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.sheet.columns)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.sheet.text(index.row(), index.column())
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        theme, error = current_theme(), self.error
        if error is None or (error.row, error.column) != (index.row(), index.column()):
            return theme.field if role == _Role.BackgroundRole else None
        return {
            _Role.BackgroundRole: mix(theme.panel, theme.danger, 0.3),
            _Role.ToolTipRole: plain_tip(str(error)),
        }.get(_Role(role))

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._view.edited.emit(index.row(), index.column(), str(value).strip())
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        names = self.sheet.columns if orientation is Qt.Orientation.Horizontal else self.sheet.rows
        if section >= len(names) or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        return " ".join(names[section].split()) if role == _Role.DisplayRole else plain_tip(names[section])
