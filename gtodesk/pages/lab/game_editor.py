"""What the lab's tabs share: a payoff table edited like a spreadsheet, with its files, examples and undo.

The table only reports edits: its editor makes them. The results beside it are solved again on a worker thread
after each one.
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QPoint, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLayout,
    QMenu,
    QSizePolicy,
    QSlider,
    QSplitter,
    QTableView,
    QWidget,
)

from gtodesk.figures.drawing import text_width
from gtodesk.figures.tables import HEADING_HEIGHT, ROW_HEIGHT, TableFigure
from gtodesk.figures.theme import mix_colours
from gtodesk.model.labels import PlainLabels
from gtodesk.model.preferences import add_recent
from gtodesk.model.scheduler import Job, Scheduler
from gtodesk.model.undo import Document
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import LatestTask, TaskFunction
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    ElidedLabel,
    EmptyState,
    Label,
    Notice,
    Panel,
    hbox,
    menu_button,
    named,
    plain_tooltip,
    stacked,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import number_box
from gtodesk.widgets.exports import ExportButton, copy_text, file_stem
from gtodesk.widgets.figure_views import NO_PARENT, ItemIndex, TableView, visible_figures
from gtodesk.widgets.keys import key_name
from gtodesk.widgets.style import current_theme
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, ChangedError, TrackedFile, fingerprint, resource_path, unused_path
from gtosolver.lab import CellError, Sheet, block_text, parse_pasted, sheet_text
from gtosolver.reports import ReportTable

_STALE_MILLISECONDS = 400
_EDITOR_WIDTH = 400
Pasted = Sheet | list[list[str]]
_Value = TypeVar("_Value")

SAVE, DISCARD = "Save", "Discard"

_Role = Qt.ItemDataRole
PAYOFF_ROW_HEIGHT = 28
LEAST_CHART = QSize(150, 76)  # so that a lesson fits above it on a small screen
_NARROWEST, _WIDEST, _WIDEST_NAMES = 62, 170, 150
_MEASURED_ROWS = 12

FOUR_DECIMALS = PlainLabels("{:z.4f}".format)
_SCROLL_BAR = 12


class GameEditor(Panel, Generic[_Value]):
    """A game's table with its files and undo. A subclass reads, writes, shows and changes the value."""

    EXAMPLES: Mapping[str, str]
    """Titles, and their files in `resources/games`. The first is open at the start."""
    BLANK: _Value
    OPEN_FILTER: str
    SAVE_FILTER: str
    SUFFIX: str

    def __init__(self, workspace: Workspace, table_name: str) -> None:
        super().__init__()
        self._workspace, self._reader = workspace, LatestTask(self)
        title, name = next(iter(self.EXAMPLES.items()))
        self.document: Document[_Value] = Document(self.read(resource_path("games", name)), title)
        self.table, self.notice = PayoffTableView(table_name), Notice()
        self._title = ElidedLabel(role="heading")
        self.header.addWidget(self._title, 1)
        self.examples, self.file = self._menu("Examples"), self._menu("File")
        self._add_commands()
        self.table.edited.connect(lambda *edit: self.change(self.with_text, *edit))
        self.table.removal_asked.connect(lambda *doomed: self.change(self.without, *doomed))
        self.table.pasted.connect(self._paste)
        self.document.changed.connect(self.refresh)
        self.document.changed.connect(self._autosave)

    def read(self, path: Path) -> _Value:
        """Runs on a worker thread."""
        raise NotImplementedError

    def write(self, path: AnyPath) -> None:
        raise NotImplementedError

    def shown(self) -> Sheet:
        raise NotImplementedError

    def with_text(self, row: int, column: int, text: str) -> _Value:
        raise NotImplementedError

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> _Value:
        """The row and column are -1 if the whole table is to be replaced."""
        raise NotImplementedError

    def without(self, rows: list[int], columns: list[int]) -> _Value:
        raise NotImplementedError

    def lay_out(self, buttons: QLayout, hint: str) -> None:
        footnote = Label(hint, "caption", wrap=True)
        self.body.addLayout(vbox(buttons, self.table, self.notice, footnote, grow=[self.table]))
        self.refresh()

    def refresh(self) -> None:
        document = self.document
        self._title.setText(document.title + " •" * document.is_modified)
        self.table.set_sheet(self.shown())

    def change(self, make: Callable[..., _Value], *arguments: object, title: str = "") -> None:
        """With a `title`, the result is another game."""
        try:
            value = make(*arguments)
            self.document.replace(value, title) if title else self.document.edit(value)
        except InputError as error:
            dialogs.tell(self, "The table was not changed", str(error))

    def show_error(self, error: Exception | None) -> None:
        """What keeps the table, as typed, from being solved."""
        self.table.mark(error)
        if error is None:
            self.notice.clear()
        elif isinstance(error, CellError):
            self.notice.show_message(str(error), "error", [("Show", partial(self._visit, error))])
        elif isinstance(error, InputError | ArithmeticError):
            self.notice.show_message(str(error), "error")
        else:
            raise error

    def open(self, value: _Value, title: str) -> bool:
        if is_agreed := self.confirm_close():
            self.document.open(value, title)
        return is_agreed

    def open_file(self, path: Path, title: str) -> None:
        failed = partial(dialogs.tell_failure, self, f"Could not open {path.name}")
        self._reader.run(lambda _: self.read(path), lambda value: self.open(value, title), failed)

    def save(self, ask: bool = False) -> bool:
        self.table.commit()
        if ask or self.document.path is None:
            return self._save_as(file_stem(self.document.title) + self.SUFFIX)
        return self._save_to(self.document.path)

    def confirm_close(self) -> bool:
        """Whether what is open may go: it is saved, or the user gives it up."""
        self.table.commit()
        if not self.document.is_modified:
            return True
        title = f"Save the changes to {self.document.title}?"
        choice = dialogs.ask(self, title, "The game in the lab has been edited.", [SAVE, DISCARD, "Cancel"])
        return self.save() if choice == SAVE else choice == DISCARD

    def _save_as(self, name: str) -> bool:
        path = dialogs.save_path(self, "Save", name, self.SAVE_FILTER)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path, overwrite: bool = False) -> bool:
        is_guarded = path == self.document.path and not overwrite
        try:
            file = TrackedFile(path, self.document.fingerprint if is_guarded else fingerprint(path))
            self.write(file)
        except ChangedError:
            choice = dialogs.ask_about_change(self, path.name, dialogs.SAVE_COPY)
            if choice == dialogs.SAVE_COPY:
                return self._save_as(str(unused_path(path)))
            return choice == dialogs.OVERWRITE and self._save_to(path, overwrite=True)
        except InputError as error:
            dialogs.tell_failure(self, f"Could not save {path.name}", error)
            return False
        self.document.mark_saved(path, file.fingerprint)
        add_recent(path)
        self._workspace.announce(f"Saved {path.name}")
        return True

    def _autosave(self) -> None:
        document = self.document
        self._workspace.game_edited.emit(
            type(self).__name__, document.value if document.is_modified else None, document.title
        )

    def _menu(self, text: str) -> QMenu:
        menu = QMenu(self)
        self.header.addWidget(menu_button(text, menu))
        return menu

    def _add_commands(self) -> None:
        for title, name in self.EXAMPLES.items():
            self.examples.addAction(title, partial(self.open_file, resource_path("games", name), title))
        self.file.addAction("New", lambda: self.open(self.BLANK, "Untitled"))
        self.file.addAction("Open…", self._choose_file)
        self.file.addAction("Save", lambda: self.save())
        self.file.addAction("Save as…", lambda: self.save(ask=True))
        self.file.addSeparator()
        self.file.addAction(
            "Paste a whole table", lambda: self._paste(-1, -1, QGuiApplication.clipboard().text())
        )

    def _choose_file(self) -> None:
        if path := dialogs.open_path(self, "Open", f"{self.OPEN_FILTER};;All files (*)"):
            self.open_file(path, path.stem)

    def _paste(self, row: int, column: int, text: str) -> None:
        def take(pasted: Pasted) -> None:
            old = self.shown()  # With the same names, it is this game back from a spreadsheet.
            is_new = isinstance(pasted, Sheet) and (pasted.rows, pasted.columns) != (old.rows, old.columns)
            self.change(self.with_pasted, row, column, pasted, title="Pasted game" * is_new)

        self._reader.run(
            lambda _: parse_pasted(text),
            take,
            partial(dialogs.tell_failure, self, "Could not paste"),
        )

    def _visit(self, error: CellError) -> None:
        self.table.go_to(error.row, error.column)
        self.table.setFocus()


class GameTab(QSplitter):
    """An editor beside its results. Those of an earlier table soon go, lest they be taken for this one's."""

    def __init__(self, scheduler: Scheduler, editor: GameEditor[Any], panels: Mapping[str, QWidget]) -> None:
        super().__init__(childrenCollapsible=False)
        self._scheduler = scheduler
        self._editor, self._solver, self._is_new = editor, LatestTask(self), True
        self.results, self.empty = tabbed(panels), EmptyState()
        self._stack = stacked(self.empty, self.results)
        for panel in panels.values():
            panel.setContentsMargins(0, 6, 0, 0)
        self.results.setCornerWidget(export_button(self), Qt.Corner.TopRightCorner)
        right = Panel()
        right.body.addWidget(self._stack)
        self.addWidget(editor)
        self.addWidget(right)
        self.setStretchFactor(0, 1)
        self.setStretchFactor(1, 3)
        self.setSizes([_EDITOR_WIDTH, 780])
        self._slow = QTimer(self, singleShot=True, interval=_STALE_MILLISECONDS)
        self._slow.timeout.connect(lambda: self.hide_results("Solving…", ""))
        self._solver.cancelled.connect(self._follow_cancel)
        editor.document.changed.connect(self.solve)

    @property
    def is_busy(self) -> bool:
        return self._solver.running

    def solve(self) -> None:
        """Take the editor's value as it is now, and `run` the work on it."""
        raise NotImplementedError

    def run(self, work: TaskFunction, show: Callable[[Any], object]) -> None:
        def succeed(result: Any) -> None:
            self._slow.stop()
            self._editor.show_error(None)
            show(result)
            self._stack.setCurrentWidget(self.results)

        self._is_new = False
        self._slow.start()
        self._solver.run(work, succeed, self._fail, Job(self._scheduler, "Lab", text="Solving the game"))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_new:
            self.solve()

    def _follow_cancel(self) -> None:
        self._slow.stop()
        self._is_new = True
        self.hide_results("Cancelled", "Edit the table, or come back to this tab, to solve it again.")

    def _fail(self, error: Exception) -> None:
        self._slow.stop()
        self.hide_results("Nothing to solve yet", "Fix the table on the left, or undo the last edit.")
        self._editor.show_error(error)

    def hide_results(self, title: str, text: str) -> None:
        self.empty.set_text(title, text)
        self._stack.setCurrentWidget(self.empty)


class PayoffTableView(QTableView):
    """A name has the row or column -1, as in a `Sheet`."""

    edited = Signal(int, int, str)
    pasted = Signal(int, int, str)
    """With -1, -1 where everything is selected."""
    removal_asked = Signal(object, object)
    """With the rows and the columns."""

    KEYS = (
        ("Return", "Edit the cell"),
        (f"{key_name('Ctrl+C')}, {key_name('Ctrl+V')}", "Copy cells, or paste them from a spreadsheet"),
    )

    def __init__(self, name: str, is_fixed: bool = False) -> None:
        """The names and the shape of a fixed table cannot be changed."""
        super().__init__()
        self._model, self._is_fixed = _PayoffTableModel(self), is_fixed
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(PAYOFF_ROW_HEIGHT)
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
    def current_cell(self) -> tuple[int, int]:
        return max(0, self.currentIndex().row()), max(0, self.currentIndex().column())

    def set_sheet(self, sheet: Sheet) -> None:
        row, column = self.current_cell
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
        corner = (ranges[-1].top(), ranges[-1].left()) if ranges else self.current_cell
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
        menu, (row, column) = QMenu(self), self.current_cell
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


class _PayoffTableModel(QAbstractTableModel):
    def __init__(self, view: PayoffTableView) -> None:
        super().__init__(view)
        self._view, self.sheet = view, Sheet((), (), ())
        self.error: CellError | None = None

    def show(self, sheet: Sheet) -> bool:
        """Whether the model was reset, which loses the current cell."""
        if (sheet.rows, sheet.columns) == (self.sheet.rows, self.sheet.columns):
            self.sheet = sheet
            self._view.viewport().update()
            return False
        self.beginResetModel()
        self.sheet, self.error = sheet, None
        self.endResetModel()
        return True

    def rowCount(self, parent: ItemIndex = NO_PARENT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: ItemIndex = NO_PARENT) -> int:
        return len(self.sheet.columns)

    def flags(self, index: ItemIndex) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: ItemIndex, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.sheet.text(index.row(), index.column())
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        theme, error = current_theme(), self.error
        if error is None or (error.row, error.column) != (index.row(), index.column()):
            return theme.field if role == _Role.BackgroundRole else None
        return {
            _Role.BackgroundRole: mix_colours(theme.panel, theme.danger, 0.3),
            _Role.ToolTipRole: plain_tooltip(str(error)),
        }.get(_Role(role))

    def setData(self, index: ItemIndex, value: Any, role: int = _Role.EditRole) -> bool:
        self._view.edited.emit(index.row(), index.column(), str(value).strip())
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        names = self.sheet.columns if orientation is Qt.Orientation.Horizontal else self.sheet.rows
        if section >= len(names) or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        return (
            " ".join(names[section].split()) if role == _Role.DisplayRole else plain_tooltip(names[section])
        )


class NumberSlider(QWidget):
    """A slider in whole steps, and a box for the exact value."""

    changed = Signal()

    def __init__(self, name: str, low: int, high: int, value: float) -> None:
        super().__init__()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), name)
        self.box = number_box(name, low, high, value, self._follow_box, decimals=2)
        self.set_range(low, high)
        self.slider.setValue(round(value))
        self.slider.valueChanged.connect(self.box.setValue)
        self.setLayout(hbox(Label(name, "muted"), self.slider, self.box, spacing=8))

    @property
    def value(self) -> float:
        return self.box.value()

    def set_range(self, low: int, high: int) -> None:
        self.slider.setRange(low, high)
        self.box.setRange(low, high)

    def _follow_box(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(self.value))
        self.changed.emit()


class ShortTable(TableView):
    """As high as its rows, up to `most_rows`."""

    def __init__(self, most_rows: int = 8) -> None:
        super().__init__()
        self.most_rows = most_rows
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_rows(self, title: str, rows: ReportTable, labels: PlainLabels) -> None:
        self.set_figure(TableFigure(title, rows, labels))
        self.setFixedHeight(HEADING_HEIGHT + ROW_HEIGHT * min(len(rows), self.most_rows) + _SCROLL_BAR)


def with_label(box: QWidget) -> tuple[QWidget, QWidget]:
    return Label(box.accessibleName(), "muted"), box


def export_button(owner: QWidget) -> ExportButton:
    """Offers every chart and table that is on show in `owner`."""
    return ExportButton(lambda: visible_figures(owner))
