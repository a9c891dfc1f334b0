"""Widgets that show a figure, with tooltips and an export menu: charts, sortable tables and hand grids.

A hand grid follows the pointer and the arrow keys. Two solves can stand side by side, with their differences.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QLineF,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView, QToolTip, QWidget

from gtodesk.figures.drawing import CENTRE, Figure, GridGeometry, draw_text, outline, split_rows, text_width
from gtodesk.figures.hand_grid import HandGrid, Measure
from gtodesk.figures.node_reports import ComparisonFigure
from gtodesk.figures.picture import Subject
from gtodesk.figures.tables import (
    HEADING_HEIGHT,
    PADDING,
    ROW_HEIGHT,
    TableFigure,
    column_width,
    draw_cell,
    draw_heading_cell,
    row_colour,
)
from gtodesk.model.labels import labels_of
from gtodesk.model.preferences import preferences
from gtodesk.tasks import DeferredRedraw
from gtodesk.widgets.basics import Label, hbox, plain_tooltip, splitter, vbox
from gtodesk.widgets.card_grids import ARROWS
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.exports import show_export_menu
from gtodesk.widgets.style import current_theme
from gtosolver.reports import AnyView, ColumnKind, NodeComparison, ReportTable
from gtosolver.solution import NodeView

ItemIndex = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()

_FAINT_ROW = "This almost never comes here."
_STROKE_STEP = 6  # pixels
_MAX_MEASURED = 20  # rows


class FigureView(QWidget):
    """Shows any figure. It keeps it painted, so a repaint for the pointer or a menu costs next to nothing."""

    clicked = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.view: Subject | None = None
        self._pixmap = QPixmap()
        self._painted_for: tuple[object, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 110)

    @property
    def box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(1, 1, -1, -1)

    def set_figure(self, figure: Figure | None, view: Subject | None = None) -> None:
        self.figure, self.view, self._painted_for = figure, view, ()
        self.setAccessibleName(figure.title if figure else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure is None:
            return
        wanted = (current_theme(), self.size(), self.devicePixelRatioF())
        if wanted != self._painted_for:
            self._pixmap, self._painted_for = self._paint(self.figure), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._pixmap)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figure is not None:
            tip = self.figure.describe(self.box, event.pos().toPointF())
            QToolTip.showText(event.globalPos(), plain_tooltip(tip), self)
            return True
        return super().event(event)

    def _paint(self, figure: Figure) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(current_theme().panel)
        with QPainter(pixmap) as painter:
            figure.paint(painter, self.box, current_theme())
        return pixmap


class HandGridView(FigureView):
    """A click or Space picks a cell. While `is_brush` is set, a drag or Space strokes cells instead."""

    hovered = Signal(object)  # a cell, or None
    cell_picked = Signal(int)
    action_picked = Signal(int)
    cell_stroked = Signal(int)
    stroke_ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.is_brush = False
        self._hovered: int | None = None
        self._stroked: set[int] = set()
        self._pointer = QPointF()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(280, 240)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (grid := self._grid()) and self._hovered is not None:
            box = grid.cell_rect(self._hovered).adjusted(-1, -1, 1, 1)
            with QPainter(self) as painter:
                outline(painter, box, current_theme().text, 1.5)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grid, path = self._grid(), QLineF(self._pointer, event.position())
        self._pointer = event.position()
        self._hover(grid.cell_at(event.position()) if grid else None)
        if grid and self.is_brush and event.buttons() & Qt.MouseButton.LeftButton:
            steps = int(path.length() / _STROKE_STEP) + 1  # a quick drag jumps over cells
            for step in range(1, steps + 1):
                self._stroke(grid.cell_at(path.pointAt(step / steps)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not isinstance(self.figure, HandGrid):
            return
        self._pointer = event.position()
        self._hover(self.figure.geometry(self.box).cell_at(event.position()))
        if (action := self.figure.action_at(self.box, event.position())) is not None:
            self.action_picked.emit(action)
        else:
            self._activate()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_stroke()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and (grid := self._grid()):
            self._hover(0 if self._hovered is None else grid.neighbour(self._hovered, *ARROWS[event.key()]))
        elif event.key() == Qt.Key.Key_Space:
            self._activate()
            self._end_stroke()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._hover(None)
        elif event.type() == QEvent.Type.FocusIn and self._hovered is None:
            self._hover(0)
        return super().event(event)

    def _grid(self) -> GridGeometry | None:
        return self.figure.geometry(self.box) if isinstance(self.figure, HandGrid) else None

    def _hover(self, cell: int | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.hovered.emit(cell)
            self.update()

    def _activate(self) -> None:
        if self.is_brush:
            self._stroke(self._hovered)
        elif self._hovered is not None:
            self.cell_picked.emit(self._hovered)

    def _stroke(self, cell: int | None) -> None:
        if cell is not None and cell not in self._stroked:
            self._stroked.add(cell)
            self.cell_stroked.emit(cell)

    def _end_stroke(self) -> None:
        if self._stroked:
            self._stroked = set()
            self.stroke_ended.emit()


class RowTable(QTableView):
    """A click or Space picks a row, and Return sorts by the current column."""

    def __init__(self) -> None:
        super().__init__()
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.clicked.connect(self._pick)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if index.isValid() and event.key() == Qt.Key.Key_Space:
            self._pick(index)
        elif index.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.sort_by(index.column())
        else:
            super().keyPressEvent(event)

    def sort_by(self, column: int) -> None:
        raise NotImplementedError

    def _pick(self, index: ItemIndex) -> None:
        raise NotImplementedError


class TableView(RowTable):
    """A click on a heading sorts downwards, then upwards, then not at all.

    `figure` holds the rows as they are sorted. Rows are known by the text of their first column.
    """

    row_picked = Signal(int)
    """With the row's index in the table that was given, however it is sorted."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: TableFigure | None = None
        self.view: Subject | None = None
        self.ticked: Collection[str] = ()
        self.spared: tuple[str, ...] = ()  # the columns that give way, in turn, to spare a scroll bar
        self.sorted_by: tuple[str, bool] | None = None
        self._given: TableFigure | None = None
        self._order: list[int] = []
        self._pixmap = QPixmap()
        self._painted_for: tuple[object, ...] = ()
        self._after_showing = DeferredRedraw(self, self.viewport().update)
        self._model = _TableModel(self)
        self.setModel(self._model)
        self.setHorizontalHeader(_TableHeader(self))
        self.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.setShowGrid(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    @property
    def rows(self) -> ReportTable:
        return self.figure.rows if self.figure else ReportTable(())

    @property
    def is_behind(self) -> bool:
        """Whether it has just been shown, and its cells are still to come."""
        return self._after_showing.is_waiting

    def set_figure(self, figure: TableFigure | None, view: Subject | None = None) -> None:
        self._given, self.view = figure, view
        if figure is not None:
            names = [column.name for column in figure.rows.columns]
            name, descending = self.sorted_by or ("", False)
            column = names.index(name) if name in names else None
            order = figure.rows.order(column, descending and column is not None)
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
        shown, labels = self.rows.columns[column], self.figure.labels
        if shown.kind is ColumnKind.MIX:
            parts = zip(self.rows.actions, shown.values[row], strict=True)
            return ", ".join(
                f"{labels.action(action)} {labels.value(ColumnKind.SHARE, value)}" for action, value in parts
            )
        return str(shown.values[row]) if shown.is_text else labels.value(shown.kind, shown.values[row])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._after_showing.ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The cells are the slowest part of a page: they are kept, and wait until the rest of it is up."""
        if self.figure is None or self.is_behind:
            return
        viewport, current = self.viewport(), self.currentIndex()
        cursor = (current.row(), current.column()) if self.hasFocus() else None
        columns = [
            (self.columnViewportPosition(i), self.columnWidth(i)) for i in range(len(self.rows.columns))
        ]
        scale = viewport.devicePixelRatioF()
        geometry = (columns, self.verticalOffset(), viewport.size(), scale)
        if (
            wanted := (self.figure, current_theme(), set(self.ticked), cursor, geometry)
        ) != self._painted_for:
            self._pixmap, self._painted_for = QPixmap(viewport.size() * scale), wanted
            self._pixmap.setDevicePixelRatio(scale)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            self._paint_cells(columns, cursor)
        with QPainter(viewport) as painter:
            painter.drawPixmap(0, 0, self._pixmap)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def _paint_cells(self, columns: list[tuple[int, int]], cursor: tuple[int, int] | None) -> None:
        room = self.viewport().size()
        with QPainter(self._pixmap) as painter:
            for row in range(max(self.rowAt(0), self.rows.totals), len(self.rows)):
                if (top := self.rowViewportPosition(row)) >= room.height():
                    break
                for column, (left, width) in enumerate(columns):
                    if width and -width < left < room.width():
                        box = QRectF(left, top, width, ROW_HEIGHT)
                        _paint_cell(painter, box, self, row, column, (row, column) == cursor)

    def _pick(self, index: ItemIndex) -> None:
        self.row_picked.emit(self._order[index.row()])

    def _fit_columns(self) -> None:
        """Spare room goes to text that is cut short, and to the strategy bar, first."""
        if self.figure is None or not self.rows.columns:
            return
        widths = [column_width(self.rows, column, self.figure.labels) for column in self.rows.columns]
        claims = [5 if column.kind is ColumnKind.MIX else 1 for column in self.rows.columns]
        names = [column.name for column in self.rows.columns]
        for index in (names.index(name) for name in self.spared if name in names):
            if sum(widths) > self.viewport().width():
                widths[index] = claims[index] = 0
        spare = max(0.0, self.viewport().width() - sum(widths))
        for end in (0, -1) if len(self.rows) <= _MAX_MEASURED else ():
            if (column := self.rows.columns[end]).kind is ColumnKind.TEXT and claims[end]:
                needed = max(map(text_width, column.values), default=0) + 2 * PADDING + 1
                extra = min(spare, max(0.0, needed - widths[end]))
                widths[end], spare = widths[end] + extra, spare - extra
        spare /= sum(claims)
        for index, (width, claim) in enumerate(zip(widths, claims, strict=True)):
            self.setColumnHidden(index, not claim)
            self.setColumnWidth(index, int(width + spare * claim))


class _TableModel(QAbstractTableModel):
    """Gives the table its shape, its tooltips and its text for screen readers. The view paints."""

    def __init__(self, table: TableView) -> None:
        super().__init__(table)
        self._table, self._shape = table, (0, 0)

    def show(self, figure: TableFigure | None) -> None:
        """New values in the same shape keep the scroll position and the keyboard's place."""
        shape = (len(figure.rows), len(figure.rows.columns)) if figure else (0, 0)
        resets = shape != self._shape
        if resets:
            self.beginResetModel()
        self._table.figure, self._shape = figure, shape
        if resets:
            self.endResetModel()

    def rowCount(self, parent: ItemIndex = NO_PARENT) -> int:
        return self._shape[0]

    def columnCount(self, parent: ItemIndex = NO_PARENT) -> int:
        return self._shape[1]

    def data(self, index: ItemIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        rows, row, column = self._table.rows, index.row(), index.column()
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._table.cell_text(row, column)
        if role != Qt.ItemDataRole.ToolTipRole:
            return None
        if rows.is_faint(row):
            return plain_tooltip(_FAINT_ROW)
        text = self._table.cell_text(row, column)
        is_cut = text_width(text) + 2 * PADDING > self._table.columnWidth(column) + 1
        return plain_tooltip(text) if is_cut or rows.columns[column].kind is ColumnKind.MIX else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= self._shape[1]:
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(self._table.rows.columns[section].meaning)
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


class _TableHeader(QHeaderView):
    """It also paints the totals, which then stay in sight while the rest scrolls."""

    def __init__(self, table: TableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        table, theme, box = self._table, current_theme(), split_rows(QRectF(rect), HEADING_HEIGHT)[0]
        assert table.figure is not None
        column = table.rows.columns[section]
        name, descending = table.sorted_by or ("", False)
        colour = theme.text if name == column.name else theme.muted
        painter.fillRect(box, theme.panel)
        draw_heading_cell(painter, box, table.rows, column, table.figure.labels, theme, colour)
        if name == column.name:
            mark = QRectF(box.x(), box.y(), 12, 12)
            draw_text(painter, mark, "▼" if descending else "▲", theme.accent, 9, CENTRE)
        for row in range(table.rows.totals):
            below = QRectF(box.x(), box.bottom() + row * ROW_HEIGHT, box.width(), ROW_HEIGHT)
            _paint_cell(painter, below, table, row, section, has_cursor=False)


class ComparisonView(QWidget):
    """`header` has room for the owner's controls. The two views must both be hold'em, or both toy games."""

    def __init__(self) -> None:
        super().__init__()
        self.grids, self.table = FigureView(), TableView()
        self.change = DropDown("Difference in", letters=None)
        self.header = hbox()
        self._shown: tuple[NodeComparison, tuple[str, str], Measure] | None = None
        self.change.activated.connect(self._redraw)
        self._lay_out()
        preferences.changed.connect(self._redraw)

    def set_views(
        self,
        first: AnyView,
        second: AnyView,
        names: tuple[str, str],
        player: int | None = None,
        measure: Measure = Measure.STRATEGY,
    ) -> None:
        """Differences are the second minus the first. Without a player, it shows the one to act."""
        comparison = NodeComparison((first, second), (second.actor or 0) if player is None else player)
        if _is_quick(first) != _is_quick(second):
            names = _named_for_kind(names[0], first), _named_for_kind(names[1], second)
        self._shown = (comparison, names, Measure.STRATEGY if measure is Measure.COST else measure)
        choices, chosen = list(comparison.cell_changes), self.change.value()
        # The last play comes just before equity, and EV stands in where nobody acts.
        self.change.show_choice(
            [(name, name) for name in choices], chosen if chosen in choices else choices[-2:][0]
        )
        self._redraw()

    def show_change(self, name: str) -> None:
        """Choose what the grid of differences shows, if the views offer it. "" is the most changed action."""
        self.change.setCurrentText(name or (self._shown[0].most_changed if self._shown else ""))
        self._redraw()

    def clear(self) -> None:
        self._shown = None
        self.grids.set_figure(None)
        self.table.set_figure(None)

    def _lay_out(self) -> None:
        parts = splitter({self.grids: 7000, self.table: 2400}, Qt.Orientation.Vertical)
        self.setLayout(vbox(hbox(self.header, None, Label("Difference in", "muted"), self.change), parts))

    def _difference(self) -> str | None:
        return self.change.currentText()

    def _redraw(self) -> None:
        if self._shown is None:
            return
        comparison, names, measure = self._shown
        first, second = comparison.views
        labels = (labels_of(first, comparison.player), labels_of(second, comparison.player))
        rougher = first if _is_quick(first) and not _is_quick(second) else second
        self.grids.set_figure(
            ComparisonFigure(comparison, labels, names, measure, self._difference()), rougher
        )
        title = f"Differences: {names[1]} minus {names[0]}"
        self.table.set_figure(TableFigure(title, comparison.table, labels[1]), rougher)


def _is_quick(view: AnyView) -> bool:
    return isinstance(view, NodeView) and view.is_quick


def _named_for_kind(name: str, view: AnyView) -> str:
    return f"Quick solve: {name}" if _is_quick(view) else name


def visible_figures(owner: QWidget) -> list[tuple[Figure, Subject | None]]:
    """Every visible chart and table in `owner`, with the node that it is about."""
    views: list[FigureView | TableView] = [*owner.findChildren(FigureView), *owner.findChildren(TableView)]
    return [(view.figure, view.view) for view in views if view.figure and view.isVisible()]
