"""A sortable table of figures."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from gtodesk.drawing.tables import (
    HEADING_HEIGHT,
    PADDING,
    ROW_HEIGHT,
    TableFigure,
    column_width,
    draw_cell,
    draw_heading_cell,
    row_colour,
)
from gtodesk.drawing.text import CENTRE, draw_text, rows_of, text_width
from gtodesk.jobs.turns import Redraw
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import plain_tip
from gtodesk.widgets.exports import show_export_menu
from gtosolver.solution.reports.table import Kind, Table
from gtosolver.solution.view import NodeView

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_FAINT_ROW = "This almost never comes here."


class TableView(QTableView):
    """A click on a heading sorts downwards, then upwards, then not at all.

    `figure` holds the rows as they are sorted. Rows are known by the text of their first column.
    """

    row_picked = Signal(int)
    """With the row's place in the table that was given, however it is sorted."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: TableFigure | None = None
        self.view: NodeView | None = None
        self.ticked: Collection[str] = ()
        self.sorted_by: tuple[str, bool] | None = None
        self._given: TableFigure | None = None
        self._order: list[int] = []
        self._picture = QPixmap()
        self._painted_for: tuple[object, ...] = ()
        self._after_showing = Redraw(self, self.viewport().update)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setHorizontalHeader(_Headings(self))
        self.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.clicked.connect(self._pick)

    @property
    def rows(self) -> Table:
        return self.figure.rows if self.figure else Table(())

    @property
    def is_behind(self) -> bool:
        """Whether it has just been shown, and its cells are still to come."""
        return self._after_showing.is_waiting

    def set_figure(self, figure: TableFigure | None, view: NodeView | None = None) -> None:
        self._given, self.view = figure, view
        if figure is not None:
            names = [column.name for column in figure.rows.columns]
            name, descending = self.sorted_by or ("", False)
            order = figure.rows.order(
                names.index(name) if name in names else None, descending and name in names
            )
            self._order = order.tolist()
            figure = replace(figure, rows=figure.rows.take(order))
            self.setAccessibleName(figure.title)
        totals_before = self.rows.totals
        self._model.show(figure)
        for row in range(min(len(self.rows), max(totals_before, self.rows.totals))):
            self.setRowHidden(row, row < self.rows.totals)
        self.horizontalHeader().setFixedHeight(HEADING_HEIGHT + ROW_HEIGHT * self.rows.totals)
        self._fit_columns()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def sort_by(self, column: int) -> None:
        name = self.rows.columns[column].name
        following = {(name, True): (name, False), (name, False): None}
        self.sorted_by = following.get(self.sorted_by or ("", False), (name, True))
        self.set_figure(self._given, self.view)
        self.scrollToTop()

    def cell_text(self, row: int, column: int) -> str:
        assert self.figure is not None
        shown = self.rows.columns[column]
        if shown.kind is Kind.MIX:
            parts = zip(self.rows.actions, shown.values[row], strict=True)
            labels = self.figure.labels
            return ", ".join(
                f"{labels.action(action)} {labels.value(Kind.SHARE, share)}" for action, share in parts
            )
        return (
            str(shown.values[row])
            if shown.is_text
            else self.figure.labels.value(shown.kind, shown.values[row])
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._after_showing.ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The cells are the dearest part of a page: they are kept, and wait until the rest of it is up."""
        if self.figure is None or self.is_behind:
            return
        viewport, current = self.viewport(), self.currentIndex()
        cursor = (current.row(), current.column()) if self.hasFocus() else None
        columns = [
            (self.columnViewportPosition(i), self.columnWidth(i)) for i in range(len(self.rows.columns))
        ]
        scale = viewport.devicePixelRatioF()
        place = (columns, self.verticalOffset(), viewport.size(), scale)
        if (wanted := (self.figure, current_theme(), set(self.ticked), cursor, place)) != self._painted_for:
            self._picture, self._painted_for = QPixmap(viewport.size() * scale), wanted
            self._picture.setDevicePixelRatio(scale)
            self._picture.fill(Qt.GlobalColor.transparent)
            self._paint_cells(columns, cursor)
        with QPainter(viewport) as painter:
            painter.drawPixmap(0, 0, self._picture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if index.isValid() and event.key() == Qt.Key.Key_Space:
            self._pick(index)
        elif index.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.sort_by(index.column())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def _paint_cells(self, columns: list[tuple[int, int]], cursor: tuple[int, int] | None) -> None:
        room = self.viewport().size()
        with QPainter(self._picture) as painter:
            for row in range(max(self.rowAt(0), self.rows.totals), len(self.rows)):
                if (top := self.rowViewportPosition(row)) >= room.height():
                    break
                for column, (left, width) in enumerate(columns):
                    if -width < left < room.width():
                        box = QRectF(left, top, width, ROW_HEIGHT)
                        _paint_cell(painter, box, self, row, column, (row, column) == cursor)

    def _pick(self, index: _Index) -> None:
        self.row_picked.emit(self._order[index.row()])

    def _fit_columns(self) -> None:
        """Spare room goes to the strategy bar first."""
        if self.figure is None or not self.rows.columns:
            return
        widths = [column_width(self.rows, column, self.figure.labels) for column in self.rows.columns]
        claims = [5 if column.kind is Kind.MIX else 1 for column in self.rows.columns]
        spare = max(0.0, self.viewport().width() - sum(widths)) / sum(claims)
        for index, (width, claim) in enumerate(zip(widths, claims, strict=True)):
            self.setColumnWidth(index, int(width + spare * claim))


class _Model(QAbstractTableModel):
    """Gives the table its shape, its tooltips and its text for screen readers. The view paints."""

    def __init__(self, table: TableView) -> None:
        super().__init__(table)
        self._table, self._shape = table, (0, 0)

    def show(self, figure: TableFigure | None) -> None:
        """New figures in the same shape keep the scroll position and the keyboard's place."""
        shape = (len(figure.rows), len(figure.rows.columns)) if figure else (0, 0)
        resets = shape != self._shape
        if resets:
            self.beginResetModel()
        self._table.figure, self._shape = figure, shape
        if resets:
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return self._shape[0]

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self._shape[1]

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        rows, row, column = self._table.rows, index.row(), index.column()
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._table.cell_text(row, column)
        if role != Qt.ItemDataRole.ToolTipRole:
            return None
        if rows.is_faint(row):
            return plain_tip(_FAINT_ROW)
        text = self._table.cell_text(row, column)
        is_cut = text_width(text) + 2 * PADDING > self._table.columnWidth(column) + 1
        return plain_tip(text) if is_cut or rows.columns[column].kind is Kind.MIX else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= self._shape[1]:
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self._table.rows.columns[section].meaning)
        return self._table.rows.columns[section].name if role == Qt.ItemDataRole.DisplayRole else None


def _paint_cell(
    painter: QPainter, box: QRectF, table: TableView, row: int, column: int, has_cursor: bool
) -> None:
    assert table.figure is not None
    rows, theme = table.rows, current_theme()
    is_ticked = rows.columns[0].values[row] in table.ticked
    behind = theme.accent_soft if is_ticked else row_colour(rows, row, theme)
    painter.fillRect(box, theme.hover if has_cursor else behind)
    draw_cell(painter, box, rows, row, rows.columns[column], table.figure.labels, theme)


class _Headings(QHeaderView):
    """It also paints the totals, which then stay in sight while the rest scrolls."""

    def __init__(self, table: TableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        table, theme, box = self._table, current_theme(), rows_of(QRectF(rect), HEADING_HEIGHT)[0]
        assert table.figure is not None
        column = table.rows.columns[section]
        name, descending = table.sorted_by or ("", False)
        ink = theme.text if name == column.name else theme.muted
        painter.fillRect(box, theme.panel)
        draw_heading_cell(painter, box, table.rows, column, table.figure.labels, theme, ink)
        if name == column.name:
            mark = QRectF(box.x(), box.y(), 12, 12)
            draw_text(painter, mark, "▼" if descending else "▲", theme.accent, 9, CENTRE)
        for row in range(table.rows.totals):
            below = QRectF(box.x(), box.bottom() + row * ROW_HEIGHT, box.width(), ROW_HEIGHT)
            _paint_cell(painter, below, table, row, section, has_cursor=False)
