"""An upright bar for each row of a table whose first row is the total."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.axes import Scale, draw_y_axis
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.shapes import action_colours, draw_key, draw_mix
from gtodesk.theme.colours import Theme
from gtosolver.arrays import Floats
from gtosolver.solution.reports.table import Kind, Table


@dataclass(frozen=True, eq=False)
class Bars:
    painter: QPainter
    plot: QRectF
    key: QRectF
    boxes: list[QRectF]
    labels: Labels
    theme: Theme

    def draw_mixes(self, table: Table) -> None:
        painter, theme = self.painter, self.theme
        names, colours = map(self.labels.action, table.actions), action_colours(table.actions, theme)
        draw_key(painter, self.key, list(zip(names, colours, strict=True)), theme)
        draw_y_axis(painter, self.plot, Scale(0, 100), theme)
        for bar, shares in zip(self.boxes, table.column("Strategy")[1:].tolist(), strict=True):
            draw_mix(painter, bar, shares, colours, upright=True)

    def draw_values(self, column: Floats, kind: Kind, total_name: str) -> None:
        """Bars rise and fall from the total, which shows at a glance whom a card or a board helps."""
        painter, plot, theme = self.painter, self.plot, self.theme
        values = np.array([self.labels.scaled(kind, value) for value in column])
        tight = Scale.around(values)
        margin = (tight.high - tight.low) / 12
        scale = Scale(tight.low - margin, tight.high + margin)
        total = f"{total_name}: {self.labels.value(kind, column[0])}"
        draw_key(painter, self.key, [(total, theme.muted)], theme)
        draw_y_axis(painter, plot, scale, theme)
        average, *levels = (plot.bottom() - scale.share(values) * plot.height()).tolist()
        for bar, y in zip(self.boxes, levels, strict=True):
            if np.isfinite(y):
                span = QRectF(bar.x(), min(y, average), bar.width(), abs(y - average))
                painter.fillRect(span, theme.heat(float(y < average)))
        if np.isfinite(average):
            painter.fillRect(QRectF(plot.x(), average - 0.5, plot.width(), 1), theme.muted)


def describe_row(table: Table, row: int, labels: Labels) -> str:
    name, *columns = table.columns
    figures = [
        f"{labels.heading(table, column)}: {labels.value(column.kind, column.values[row])}"
        for column in columns
        if column.values.ndim == 1
    ]
    return "\n".join([name.values[row], *figures])
