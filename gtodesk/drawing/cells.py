"""The cells of a heatmap: the 13x13 grid, or a toy deck's strip of one column for each hand."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gtodesk.drawing.grid_geometry import GridGeometry
from gtodesk.drawing.heat import Heat
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.shapes import draw_mix, lower_part
from gtodesk.drawing.text import CENTRE, draw_text, rows_of, text_width
from gtodesk.theme.colours import Theme, mix, text_on
from gtosolver.solution.reports.grid import GridCells
from gtosolver.solution.reports.groups import Cells

_NAMES_HEIGHT = 18
_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
_BOTTOM_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom


def cell_geometry(box: QRectF, layout: Cells) -> GridGeometry:
    if layout.is_grid:
        return GridGeometry(box)
    count = len(layout.names)
    return GridGeometry(rows_of(box, -_NAMES_HEIGHT)[0], 1, count, gap=float(box.width() > 8 * count))


def draw_cells(
    painter: QPainter,
    box: QRectF,
    layers: Sequence[tuple[GridCells, Heat | None]],
    colours: Sequence[QColor],
    labels: Labels,
    theme: Theme,
) -> None:
    """Each cell is filled from the bottom, by its heat or else by its strategy in `colours`.

    With two layers, the first is the whole range, dimmed, and the second the hands that pass a filter.
    """
    cells, heat = layers[-1]
    geometry = cell_geometry(box, cells.layout)
    boxes = _cell_boxes(geometry.box.getRect(), geometry.rows, geometry.columns, geometry.gap)
    for cell in boxes:
        painter.fillRect(cell, theme.empty)
    for layer, layer_heat in layers[:-1]:
        _fill(painter, boxes, layer, layer_heat, colours, theme, strength=0.2)
    behind = _fill(painter, boxes, cells, heat, colours, theme, strength=1)
    lettering = _Lettering(painter, cells, heat, behind, labels, theme)
    if cells.layout.is_grid:
        lettering.on_grid(boxes)
    else:
        lettering.on_strip(boxes)


@functools.lru_cache(maxsize=8)
def _cell_boxes(box: tuple[float, float, float, float], rows: int, columns: int, gap: float) -> list[QRectF]:
    geometry = GridGeometry(QRectF(*box), rows, columns, gap)
    return [geometry.cell_rect(cell) for cell in range(rows * columns)]


def _fill(
    painter: QPainter,
    boxes: list[QRectF],
    cells: GridCells,
    heat: Heat | None,
    colours: Sequence[QColor],
    theme: Theme,
    strength: float,
) -> dict[int, QColor]:
    """Returns the main colour of each cell that is not empty."""
    colours = [mix(theme.empty, colour, strength) for colour in colours]
    mixes = cells.groups.strategy.T.tolist()
    main = {}
    for cell in np.flatnonzero(cells.fill).tolist():
        part = lower_part(boxes[cell], cells.fill[cell])
        if heat is None and mixes[cell] and mixes[cell][0] >= 0:
            draw_mix(painter, part, mixes[cell], colours, upright=not cells.layout.is_grid)
            main[cell] = colours[mixes[cell].index(max(mixes[cell]))]
            continue
        colour = heat.colour(heat.values[cell], theme) if heat else theme.hover if mixes[cell] else colours[0]
        colour = main[cell] = mix(theme.empty, colour, strength)
        if heat:
            # A tint over the whole cell keeps the value readable where few combos arrive.
            tint = mix(theme.empty, colour, 0.7)
            painter.fillRect(boxes[cell], tint)
            main[cell] = colour if cells.fill[cell] > 0.7 else tint
        painter.fillRect(part, colour)
    return main


@dataclass(frozen=True, eq=False)
class _Lettering:
    """`behind` holds the main colour of each cell that is not empty."""

    painter: QPainter
    cells: GridCells
    heat: Heat | None
    behind: dict[int, QColor]
    labels: Labels
    theme: Theme

    def on_grid(self, boxes: list[QRectF]) -> None:
        width, height = boxes[0].width(), boxes[0].height()
        two_lines = self.heat is not None and height >= 21 and width >= 25
        pixels = max(6.0, min(0.33 * width, (0.38 if two_lines else 0.5) * height, 17))
        align = _TOP_LEFT if width > 24 else CENTRE
        for cell, (box, name) in enumerate(zip(boxes, self.cells.layout.names, strict=True)):
            inner = box.adjusted(min(3, width / 12), 1, -2, -1) if width > 24 else box.adjusted(-3, 0, 3, 0)
            ink, is_filled = self._ink(cell), cell in self.behind
            draw_text(self.painter, inner, name, ink, pixels, align, bold=is_filled)
            if two_lines and is_filled:
                value = self._value(cell)
                draw_text(self.painter, inner.adjusted(-4, 0, 0, 0), value, ink, pixels - 0.5, _BOTTOM_RIGHT)

    def on_strip(self, boxes: list[QRectF]) -> None:
        """As many names as fit go below the strip."""
        names = self.cells.layout.names
        pitch = max(0.1, (boxes[-1].right() - boxes[0].left()) / len(boxes))
        every = math.ceil(min(120.0, max(text_width(name, 11) for name in names) + 10) / pitch)
        for cell in range(every // 2, len(names) - (every - 1) // 2, every):
            box = boxes[cell]
            below = QRectF(box.center().x() - every * pitch / 2, box.bottom(), every * pitch, _NAMES_HEIGHT)
            draw_text(self.painter, below, names[cell], self.theme.muted, 11, CENTRE)
        for cell in self.behind if self.heat and pitch >= 34 else ():
            draw_text(
                self.painter, rows_of(boxes[cell], -22)[1], self._value(cell), self._ink(cell), 12, CENTRE
            )

    def _value(self, cell: int) -> str:
        assert self.heat is not None
        return self.labels.brief(self.heat.kind, self.heat.values[cell])

    def _ink(self, cell: int) -> QColor:
        if cell not in self.behind:
            return self.theme.faint
        is_covered = self.heat is not None or self.cells.fill[cell] > 0.9
        return text_on(self.behind[cell]) if is_covered else self.theme.text
