"""Where the cells of a grid lie in a rectangle: the 13x13 hands, or the 4x13 cards."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF


@dataclass(frozen=True, slots=True)
class GridGeometry:
    """Cells are numbered row by row, like `CELL_NAMES`. Edges fall on whole pixels, so gaps stay even."""

    box: QRectF
    rows: int = 13
    columns: int = 13
    gap: float = 1.0

    def cell_rect(self, cell: int) -> QRectF:
        row, column = divmod(cell, self.columns)
        left, top = self._corner(row, column)
        right, bottom = self._corner(row + 1, column + 1)
        return QRectF(left, top, right - left - self.gap, bottom - top - self.gap)

    def cell_at(self, point: QPointF) -> int | None:
        width, height = self._pitch()
        column = int((point.x() - self.box.left()) // width)
        row = int((point.y() - self.box.top()) // height)
        return row * self.columns + column if 0 <= row < self.rows and 0 <= column < self.columns else None

    def neighbour(self, cell: int, rows: int, columns: int) -> int:
        """The cell so many rows down and columns right, stopping at the edge."""
        row, column = divmod(cell, self.columns)
        row = min(max(row + rows, 0), self.rows - 1)
        return row * self.columns + min(max(column + columns, 0), self.columns - 1)

    def _pitch(self) -> tuple[float, float]:
        return (self.box.width() + self.gap) / self.columns, (self.box.height() + self.gap) / self.rows

    def _corner(self, row: int, column: int) -> tuple[int, int]:
        width, height = self._pitch()
        return round(self.box.left() + column * width), round(self.box.top() + row * height)
