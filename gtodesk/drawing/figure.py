"""What every grid, chart and table can do, so that any of them can be shown, exported or copied."""

from typing import Protocol

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.theme.colours import Theme
from gtosolver.solution.reports.table import Table


class Figure(Protocol):
    """A frozen picture. It lays itself out in screen pixels: scale the painter for a larger copy."""

    @property
    def title(self) -> str: ...

    @property
    def aspect(self) -> float:
        """The width over the height at which it looks best."""
        ...

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        """Draw inside `box`, on a background of `theme.panel` that the caller has painted."""
        ...

    def table(self) -> Table: ...

    def describe(self, box: QRectF, point: QPointF) -> str:
        """A tooltip for what lies at `point` when painted in `box`, or nothing."""
        ...
