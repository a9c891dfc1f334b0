"""One player's hands in two solves, with the differences between them."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.cells import cell_geometry, draw_cells
from gtodesk.drawing.hand_map import HandMap
from gtodesk.drawing.heat import Heat, Measure
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.legend import LEGEND_HEIGHT, draw_scale
from gtodesk.drawing.ranges import HEADING_HEIGHT, draw_map_heading, on_one_scale
from gtodesk.drawing.text import columns_of, draw_text, rows_of
from gtodesk.theme.colours import Theme
from gtosolver.solution.reports.compare import Comparison
from gtosolver.solution.reports.table import Table


@dataclass(frozen=True, eq=False)
class ComparisonFigure:
    comparison: Comparison
    labels: tuple[Labels, Labels]
    names: tuple[str, str]
    measure: Measure = Measure.STRATEGY
    change: str = "EV"
    """The column of the comparison's table that the third map shows."""
    aspect: float = 2.7

    @property
    def title(self) -> str:
        return f"{self.names[0]} and {self.names[1]}"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        *places, last = self._places(box)
        for side, (shown, place) in enumerate(zip(self._maps, places, strict=True)):
            shown.paint(painter, place, theme)
            draw_map_heading(painter, place, f"({side + 1}) {self.names[side]}", shown, theme)
        self._paint_changes(painter, last, theme)

    def table(self) -> Table:
        return self.comparison.table

    def describe(self, box: QRectF, point: QPointF) -> str:
        *places, last = self._places(box)
        for shown, place in zip(self._maps, places, strict=True):
            if place.contains(point):
                return shown.describe(place, point)
        layout = self._maps[1].cells.layout
        cell = cell_geometry(rows_of(last, -LEGEND_HEIGHT, gap=6)[0], layout).cell_at(point)
        if cell is None:
            return ""
        return f"{layout.names[cell]}: {self.labels[1].value(self._heat.kind, self._heat.values[cell])}"

    @cached_property
    def _maps(self) -> list[HandMap]:
        sides = zip(self.comparison.views, self.labels, strict=True)
        return on_one_scale(
            [HandMap(view, labels, self.comparison.player, self.measure) for view, labels in sides]
        )

    @cached_property
    def _heat(self) -> Heat:
        column = self.comparison.cell_changes[self.change]
        return Heat.of_changes(column.values, column.kind, self.comparison.views[1].pot)

    def _places(self, box: QRectF) -> list[QRectF]:
        return columns_of(box.adjusted(0, HEADING_HEIGHT, 0, 0), 3, gap=14)

    def _paint_changes(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heat, value = self._heat, partial(self.labels[1].value, self._heat.kind)
        grid, legend = rows_of(box, -LEGEND_HEIGHT, gap=6)
        cells = replace(self._maps[1].cells, fill=np.isfinite(heat.values).astype(float))
        draw_cells(painter, grid, [(cells, heat)], [], self.labels[1], theme)
        heading = QRectF(box.x(), box.y() - HEADING_HEIGHT, box.width(), HEADING_HEIGHT - 4)
        draw_text(painter, heading, f"Difference: {self.change}", theme.text, 13, bold=True)
        upper, lower = rows_of(legend, LEGEND_HEIGHT / 2)
        total = self.comparison.table.column(f"{self.change} change")[0]
        draw_text(painter, upper, f"Whole range, (2) minus (1): {value(total)}", theme.text, bold=True)
        draw_scale(
            painter, lower, partial(heat.colour_at, theme=theme), (value(heat.low), value(heat.high)), theme
        )
