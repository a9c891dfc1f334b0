"""A 13x13 grid on which a range is painted."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from gtodesk.drawing.range_map import RangeMap, draw_range_cell
from gtodesk.state.range_cells import CELL_COMBOS, EMPTY_RANGE, cells_of, painted, stroke_weight
from gtodesk.theme.colours import Theme
from gtodesk.widgets.cell_grid import CellGrid
from gtosolver.poker.ranges import Range


class RangeGrid(CellGrid):
    """Drag to paint at `weight`. A drag that starts on a cell already at that weight erases."""

    edited = Signal()
    stroke_ended = Signal()
    suits_wanted = Signal(int)

    def __init__(self, player: int) -> None:
        super().__init__(rows=13, gap=1)
        self.range = EMPTY_RANGE
        self.cells = cells_of(self.range, ())
        self.weight = 1.0
        self.picks_suits = False
        self._player = player
        self._board: tuple[int, ...] = ()
        self._stroke: tuple[float, int] | None = None
        self.setMinimumSize(13 * 21, 13 * 16)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    @property
    def is_painting(self) -> bool:
        return self._stroke is not None

    def set_range(self, hands: Range, board: tuple[int, ...]) -> None:
        if (hands, board) != (self.range, self._board):
            self.range, self._board = hands, board
            self.cells = cells_of(hands, board)
            self.update()

    def figure(self, name: str) -> RangeMap:
        """The grid as it is now, to export."""
        return RangeMap(self.range, self._board, self._player, name)

    def draw_cell(self, painter: QPainter, box: QRectF, cell: int, theme: Theme) -> None:
        draw_range_cell(painter, box, self.cells[cell], self._player, theme)

    def describe(self, cell: int) -> str:
        return self.cells[cell].summary

    def activate(self, cell: int) -> None:
        if self.picks_suits:
            self.suits_wanted.emit(cell)
        else:
            self._paint([cell], stroke_weight(self.range, CELL_COMBOS[cell], self.weight))
            self.stroke_ended.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self.point_at(event)
        if cell is None or self._stroke:
            return
        if self.picks_suits or event.button() == Qt.MouseButton.RightButton:
            self.suits_wanted.emit(cell)
        elif event.button() == Qt.MouseButton.LeftButton:
            weight = stroke_weight(self.range, CELL_COMBOS[cell], self.weight)
            self._stroke = (weight, cell)
            self._paint([cell], weight)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._stroke and (cell := self.grid.cell_at(event.position())) is not None:
            weight, last = self._stroke
            self._stroke = (weight, cell)
            self._paint(_cells_between(last, cell), weight)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke and event.button() == Qt.MouseButton.LeftButton:
            self._stroke = None
            self.stroke_ended.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_S and not event.modifiers():
            self.suits_wanted.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _paint(self, cells: list[int], weight: float) -> None:
        combos = [combo for cell in cells for combo in CELL_COMBOS[cell]]
        if combos and (hands := painted(self.range, combos, weight)) != self.range:
            self.set_range(hands, self._board)
            self.edited.emit()


def _cells_between(start: int, end: int) -> list[int]:
    """The cells on a straight line, without the first, so that a fast drag skips none."""
    (row, column), (last_row, last_column) = divmod(start, 13), divmod(end, 13)
    steps = max(abs(last_row - row), abs(last_column - column))
    shares = (step / steps for step in range(1, steps + 1))
    return [
        13 * round(row + (last_row - row) * at) + round(column + (last_column - column) * at) for at in shares
    ]
