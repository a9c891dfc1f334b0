"""The 13x13 hand grid at a node: its strategy, or a heatmap of EV, equity, EQR or an action's cost.

A toy deck has a strip in its place, of one column for each hand.
"""

import enum
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gtodesk.figures.charts import AXIS_WIDTH, Chart, Curve, draw_y_axis
from gtodesk.figures.drawing import (
    CENTRE,
    RIGHT,
    GridGeometry,
    action_colour,
    action_colours,
    draw_corner_mark,
    draw_strategy_bar,
    draw_text,
    fill_rounded,
    lower_part,
    outline,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, mix_colours, text_colour_on, with_alpha
from gtodesk.model.labels import NodeLabels, number, percent
from gtosolver.arrays import Bools, Floats
from gtosolver.reports import (
    AnyView,
    CellLayout,
    ColumnKind,
    FillMode,
    GridCells,
    GroupStats,
    ReportTable,
    grid_cells,
    group_table,
    mean_action_cost,
)
from gtosolver.solution import NodeView

LEGEND_HEIGHT = 40

Captions = tuple[ColumnKind, Floats]
"""A number to write in each cell."""

_MIN_SPAN = 0.01  # of a colour scale, as a fraction or in pots
_MIN_HEIGHT_FOR_CURVES = 300
_NAMES_HEIGHT = 18
_SCALE_STEPS = 40
_LEAST_NAMED_HEIGHT = 6  # In lower cells the names would run into one another.
_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
_BOTTOM_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom


class Measure(enum.Enum):
    """What a heatmap or a chart shows."""

    STRATEGY = "Strategy"
    EV = "EV"
    EQUITY = "Equity"
    REALISATION = "EQR"
    COST = "Cost"
    """What one action loses against the best."""

    @property
    def kind(self) -> ColumnKind:
        return ColumnKind.MONEY if self in (Measure.EV, Measure.COST) else ColumnKind.SHARE


@dataclass(frozen=True, eq=False)
class Heatmap:
    """A value for each cell, and the scale that colours it."""

    values: Floats
    kind: ColumnKind
    low: float
    high: float
    ramp: tuple[float, float] | None = None
    """The theme's diverging levels at the two ends. Without them, its heat colours are used."""

    @classmethod
    def of(cls, groups: GroupStats, measure: Measure, pot: float, action: int) -> "Heatmap":
        if measure is Measure.EQUITY:
            return cls(groups.equity, ColumnKind.SHARE, 0, 1)
        if measure is Measure.REALISATION:
            return cls(groups.realisation, ColumnKind.SHARE, 0, 2)
        if measure is Measure.COST:
            high = max(_largest(groups.cost[action]), _MIN_SPAN * pot)
            return cls(groups.cost[action], ColumnKind.MONEY, 0, high, (0, -1))
        return cls(groups.ev, ColumnKind.MONEY, -_largest(-groups.ev), _largest(groups.ev))

    @classmethod
    def of_changes(cls, changes: Floats, kind: ColumnKind, pot: float) -> "Heatmap":
        """The scale has a minimum span, so that mere rounding does not show in full colour."""
        high = max(_largest(np.abs(changes)), _MIN_SPAN * (pot if kind is ColumnKind.MONEY_CHANGE else 1))
        return cls(changes, kind, -high, high, (-1, 1))

    def colour(self, value: float, theme: Theme) -> QColor:
        span = self.high - self.low
        return self.colour_at((value - self.low) / span if span > 0 else 0.5, theme)

    def colour_at(self, fraction: float, theme: Theme) -> QColor:
        if self.ramp is None:
            return theme.heat(fraction)
        return theme.diverging(self.ramp[0] + fraction * (self.ramp[1] - self.ramp[0]))


def _largest(values: Floats) -> float:
    """The largest defined value, or 0."""
    return float(values[np.isfinite(values)].max(initial=0.0))


@dataclass(frozen=True, eq=False)
class HandGrid:
    """The 13x13 grid, or for a toy deck a strip along the hand axis with each action's EV beneath it."""

    view: AnyView
    labels: NodeLabels
    player: int
    measure: Measure = Measure.STRATEGY
    action: int | None = None
    """The action whose range is drawn in place of the strategy, or whose cost is shown."""
    height: FillMode = FillMode.NORMALISED
    chosen: Bools | None = None
    """The hands that pass a filter. The others are dimmed."""
    highlight: str | None = None
    """The name of a hand or of a cell to outline."""
    marked: Bools | None = None
    """Hands whose cells get a corner mark, such as the locked ones."""
    limits: tuple[float, float] | None = None
    """The ends of the colour scale, where two grids must share one."""
    with_evs: bool = False
    """Whether a strategy's cells also give their EVs."""

    @property
    def title(self) -> str:
        return f"{self.labels.player(self.player)} {self._subject}"

    @property
    def aspect(self) -> float:
        return 1.0 if self.cells.layout.is_grid else 1.5

    @cached_property
    def cells(self) -> GridCells:
        return grid_cells(self.view, self.player, self.height, self.chosen, self._drawn_action)

    @cached_property
    def heatmap(self) -> Heatmap | None:
        return self._layers[-1][1]

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        cells, curves, legend = self._parts(box)
        own = [mix_colours(theme.empty, theme.muted, 0.45)]  # grey, since every hue stands for an action
        colours = action_colours(self.view.actions, theme) if self._acts else own
        if self._drawn_action is not None:
            colours = [colours[self._drawn_action]] * len(colours)
        draw_cells(painter, cells, self._layers, colours, self.labels, theme, self._captions)
        self._paint_marks(painter, self.geometry(box), theme)
        if curves is not None:
            self._paint_action_evs(painter, curves, theme)
        if self._has_tiles:
            draw_action_tiles(painter, legend, self.view, self.labels, theme, self.action)
        else:
            self._paint_summary(painter, legend, theme)

    def table(self) -> ReportTable:
        return group_table(self.view, "Hand", self.cells.groups).take(np.flatnonzero(self.cells.fill))

    def describe(self, box: QRectF, point: QPointF) -> str:
        if self.action_at(box, point) is not None:
            return "Click to draw the range that takes this action, and again to go back."
        cell, groups = self.geometry(box).cell_at(point), self.cells.groups
        if cell is None:
            return ""
        if not self.cells.fill[cell]:
            why = "not here" if self.chosen is None else "filtered out, or not here"
            return f"{groups.names[cell]}: {why}"
        money = self.labels.money.text
        lines = [f"{groups.names[cell]}: {number(groups.combos[cell])} combos"]
        for index, action in enumerate(self.view.actions if self._acts else ()):
            frequency, ev = percent(groups.strategy[index, cell]), money(groups.action_ev[index, cell])
            lines.append(f"{self.labels.action(action)}: {frequency}, EV {ev}")
        return "\n".join([*lines, f"Equity {percent(groups.equity[cell])}, EV {money(groups.ev[cell])}"])

    def geometry(self, box: QRectF) -> GridGeometry:
        return cell_geometry(self._parts(box)[0], self.cells.layout)

    def action_at(self, box: QRectF, point: QPointF) -> int | None:
        tiles = action_tiles(self._parts(box)[2], len(self.view.actions)) if self._has_tiles else []
        return next((index for index, tile in enumerate(tiles) if tile.contains(point)), None)

    def cell_named(self, name: str | None) -> int | None:
        layout, hands = self.cells.layout, self.view.ranges[self.player].names
        if name in hands:
            return int(layout.of_hand[hands.index(name)])
        return layout.names.index(name) if name in layout.names else None

    @property
    def _acts(self) -> bool:
        return self.player == self.view.actor

    @property
    def _drawn_action(self) -> int | None:
        return self.action if self._acts and self.measure is Measure.STRATEGY else None

    @property
    def _captions(self) -> Captions | None:
        groups, action = self.cells.groups, self._drawn_action
        if self.with_evs and self.measure is Measure.STRATEGY:
            return ColumnKind.MONEY, groups.ev if action is None else groups.action_ev[action]
        return None if action is None else (ColumnKind.SHARE, groups.strategy[action])

    @property
    def _has_tiles(self) -> bool:
        return self._acts and self.heatmap is None

    @property
    def _subject(self) -> str:
        if self.heatmap is None:
            if self._drawn_action is not None:
                return f"range for {self.labels.action(self.view.actions[self._drawn_action])}"
            return ("strategy" if self._acts else "range") + " and EV" * self.with_evs
        if self.measure is Measure.COST:
            return f"EV loss of {self.labels.action(self.view.actions[self.action or 0])}"
        return {Measure.EV: "EV", Measure.EQUITY: "equity"}.get(self.measure, "equity realisation")

    @cached_property
    def _layers(self) -> list[tuple[GridCells, Heatmap | None]]:
        whole = self.cells if self.chosen is None else replace(self, chosen=None).cells
        layers = [whole] if self.chosen is None else [whole, self.cells]
        if self.measure is Measure.STRATEGY or (self.measure is Measure.COST and not self._acts):
            return [(cells, None) for cells in layers]
        heats = [Heatmap.of(cells.groups, self.measure, self.view.pot, self.action or 0) for cells in layers]
        low, high = self.limits or (heats[0].low, heats[0].high)
        return [(cells, replace(heat, low=low, high=high)) for cells, heat in zip(layers, heats, strict=True)]

    def _parts(self, box: QRectF) -> tuple[QRectF, QRectF | None, QRectF]:
        cells, legend = split_rows(box, -LEGEND_HEIGHT, gap=6)
        if self.cells.layout.is_grid or not self._acts or box.height() < _MIN_HEIGHT_FOR_CURVES:
            return cells, None, legend
        cells, curves = split_rows(cells, round(cells.height() / 2), gap=4)
        return cells.adjusted(AXIS_WIDTH, 0, 0, 0), curves, legend

    def _paint_marks(self, painter: QPainter, geometry: GridGeometry, theme: Theme) -> None:
        for cell in () if self.marked is None else np.unique(self.cells.layout.of_hand[self.marked]).tolist():
            rect = geometry.cell_rect(cell)
            side = min(7.0, rect.width())
            draw_corner_mark(painter, rect.topRight(), -side, side, theme.text)
        if (cell := self.cell_named(self.highlight)) is not None:
            outline(painter, geometry.cell_rect(cell).adjusted(-1, -1, 1, 1), theme.panel, 4)
            outline(painter, geometry.cell_rect(cell).adjusted(-1, -1, 1, 1), theme.warning, 2.5)

    def _paint_action_evs(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        evs = self.labels.money.value(self.view.action_ev)
        edges = np.repeat(np.arange(evs.shape[1] + 1.0), 2)[1:-1]
        colour = partial(action_colour, self.view.actions)
        curves = [
            Curve(self.labels.action(action), edges, np.repeat(row, 2), partial(colour, index))
            for index, (action, row) in enumerate(zip(self.view.actions, evs, strict=True))
        ]
        chart = Chart(f"EV in {self.labels.money.name}", "", tuple(curves))
        plot = box.adjusted(AXIS_WIDTH, chart.heading_height(box.width()) + 7, 0, -6)
        chart.draw_heading(painter, box, theme)
        draw_y_axis(painter, plot, chart.scales[1], theme)
        chart.draw_curves(painter, plot, theme)

    def _paint_summary(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        hands, value = self.view.ranges[self.player], self.labels.value
        upper, lower = split_rows(box, box.height() / 2)
        if self.heatmap is None:
            draw_text(painter, upper, f"{self.title}: {hands.combos:.1f} combos", theme.text, bold=True)
            totals = f"Equity {percent(hands.total_equity)}    EV {value(ColumnKind.MONEY, hands.total_ev)}"
            if isinstance(self.view, NodeView):
                totals += f"    EQR {percent(hands.total_realisation)}"
            draw_text(painter, lower, totals, theme.muted)
            return
        heat = self.heatmap
        draw_text(painter, upper, f"{self.title}: {value(heat.kind, self._total())}", theme.text, bold=True)
        ends = (value(heat.kind, heat.low), value(heat.kind, heat.high))
        draw_colour_scale(painter, lower, heat, ends, theme)

    def _total(self) -> float:
        hands = self.view.ranges[self.player]
        if self.measure is Measure.COST:
            return mean_action_cost(self.view, self.player, self.action or 0)
        totals = {Measure.EV: hands.total_ev, Measure.EQUITY: hands.total_equity}
        return totals.get(self.measure, hands.total_realisation)


def cell_geometry(box: QRectF, layout: CellLayout) -> GridGeometry:
    if layout.is_grid:
        return GridGeometry(box)
    count = len(layout.names)
    return GridGeometry(split_rows(box, -_NAMES_HEIGHT)[0], 1, count, gap=float(box.width() > 8 * count))


def draw_cells(
    painter: QPainter,
    box: QRectF,
    layers: Sequence[tuple[GridCells, Heatmap | None]],
    colours: Sequence[QColor],
    labels: NodeLabels,
    theme: Theme,
    captions: Captions | None = None,
) -> None:
    """Each cell is filled from the bottom, by its heatmap or else by its strategy in `colours`.

    With two layers, the first is the whole range, dimmed, and the second the hands that pass a filter.
    """
    cells, heat = layers[-1]
    geometry = cell_geometry(box, cells.layout)
    boxes = _cell_boxes(geometry.box.getRect(), geometry.rows, geometry.columns, geometry.gap)
    for cell in boxes:
        painter.fillRect(cell, theme.empty)
    for layer, layer_heat in layers[:-1]:
        _fill_cells(painter, boxes, layer, layer_heat, colours, theme, strength=0.2)
    behind = _fill_cells(painter, boxes, cells, heat, colours, theme, strength=1)
    captions = (heat.kind, heat.values) if heat else captions
    cell_labels = _CellLabels(painter, cells, heat, captions, behind, labels, theme)
    if cells.layout.is_grid:
        cell_labels.on_grid(boxes)
    else:
        cell_labels.on_strip(boxes)


@functools.lru_cache(maxsize=8)
def _cell_boxes(box: tuple[float, float, float, float], rows: int, columns: int, gap: float) -> list[QRectF]:
    geometry = GridGeometry(QRectF(*box), rows, columns, gap)
    return [geometry.cell_rect(cell) for cell in range(rows * columns)]


def _fill_cells(
    painter: QPainter,
    boxes: list[QRectF],
    cells: GridCells,
    heat: Heatmap | None,
    colours: Sequence[QColor],
    theme: Theme,
    strength: float,
) -> dict[int, QColor]:
    """Returns the main colour of each cell that is not empty."""
    colours = [mix_colours(theme.empty, colour, strength) for colour in colours]
    strategies = cells.groups.strategy.T.tolist()
    main = {}
    for cell in np.flatnonzero(cells.fill).tolist():
        part = lower_part(boxes[cell], cells.fill[cell])
        if heat is None and strategies[cell] and strategies[cell][0] >= 0:
            draw_strategy_bar(painter, part, strategies[cell], colours, upright=not cells.layout.is_grid)
            main[cell] = colours[strategies[cell].index(max(strategies[cell]))]
            continue
        colour = (
            heat.colour(heat.values[cell], theme) if heat else theme.hover if strategies[cell] else colours[0]
        )
        colour = main[cell] = mix_colours(theme.empty, colour, strength)
        if heat:
            # A tint over the whole cell keeps the value readable where few combos arrive.
            tint = mix_colours(theme.empty, colour, 0.7)
            painter.fillRect(boxes[cell], tint)
            main[cell] = colour if cells.fill[cell] > 0.7 else tint
        painter.fillRect(part, colour)
    return main


@dataclass(frozen=True, eq=False)
class _CellLabels:
    """Writes the cells' names and values. `behind` holds the main colour of each cell that is not empty."""

    painter: QPainter
    cells: GridCells
    heat: Heatmap | None
    captions: Captions | None
    behind: dict[int, QColor]
    labels: NodeLabels
    theme: Theme

    def on_grid(self, boxes: list[QRectF]) -> None:
        width, height = boxes[0].width(), boxes[0].height()
        if height < _LEAST_NAMED_HEIGHT:
            return
        two_lines = self.captions is not None and height >= 15 and width >= 23
        pixels = max(7.0 if two_lines else 6.0, min(0.33 * width, (0.38 if two_lines else 0.5) * height, 17))
        align = _TOP_LEFT if width > 24 or two_lines else CENTRE
        for cell, (box, name) in enumerate(zip(boxes, self.cells.layout.names, strict=True)):
            inner = (
                box.adjusted(min(3, width / 12), 1, -2, -1)
                if align == _TOP_LEFT
                else box.adjusted(-3, 0, 3, 0)
            )
            pen, is_filled = self._pen(cell), cell in self.behind
            draw_text(self.painter, inner, name, pen, pixels, align, bold=is_filled)
            if two_lines and is_filled:
                value = self._value(cell)
                if (
                    self.heat is None and 0.15 < self.cells.fill[cell] <= 0.9
                ):  # The pen may not suit the fill.
                    size = min(box.width(), text_width(value, pixels - 0.5) + 4), pixels + 2
                    patch = QRectF(box.right() - size[0], box.bottom() - size[1], *size)
                    self.painter.fillRect(patch, with_alpha(self.theme.empty, 0.7))
                    pen = self.theme.text
                draw_text(self.painter, inner.adjusted(-4, 0, 0, 0), value, pen, pixels - 0.5, _BOTTOM_RIGHT)

    def on_strip(self, boxes: list[QRectF]) -> None:
        """As many names as fit go below the strip."""
        names = self.cells.layout.names
        pitch = max(0.1, (boxes[-1].right() - boxes[0].left()) / len(boxes))
        every = math.ceil(min(120.0, max(text_width(name, 11) for name in names) + 10) / pitch)
        for cell in range(every // 2, len(names) - (every - 1) // 2, every):
            box = boxes[cell]
            below = QRectF(box.center().x() - every * pitch / 2, box.bottom(), every * pitch, _NAMES_HEIGHT)
            draw_text(self.painter, below, names[cell], self.theme.muted, 11, CENTRE)
        for cell in self.behind if self.captions and pitch >= 34 else ():
            foot = split_rows(boxes[cell], -22)[1]
            draw_text(self.painter, foot, self._value(cell), self._pen(cell), 12, CENTRE)

    def _value(self, cell: int) -> str:
        assert self.captions is not None
        kind, values = self.captions
        if self.heat is None and kind is ColumnKind.SHARE:
            return percent(values[cell], decimals=0)
        return self.labels.brief(kind, values[cell])

    def _pen(self, cell: int) -> QColor:
        if cell not in self.behind:
            return self.theme.faint
        is_covered = self.heat is not None or self.cells.fill[cell] > 0.9
        return text_colour_on(self.behind[cell]) if is_covered else self.theme.text


def action_tiles(box: QRectF, count: int) -> list[QRectF]:
    """Each action's tile, in the order of the actions. They run right to left, like the colours in a cell."""
    return split_columns(box, count, gap=3)[::-1]


def draw_action_tiles(
    painter: QPainter, box: QRectF, view: AnyView, labels: NodeLabels, theme: Theme, picked: int | None = None
) -> None:
    assert view.actor is not None
    combos = view.strategy @ view.ranges[view.actor].reach
    tiles, colours = action_tiles(box, len(view.actions)), action_colours(view.actions, theme)
    for index, (tile, colour) in enumerate(zip(tiles, colours, strict=True)):
        fill = colour if picked in (None, index) else mix_colours(theme.panel, colour, 0.35)
        pen, frequency = text_colour_on(fill), percent(view.frequencies[index])
        fill_rounded(painter, tile, fill)
        upper, lower = split_rows(tile.adjusted(7, 3, -6, -3), 15)
        name = labels.action(view.actions[index])
        name = name if text_width(name, 11) <= upper.width() else labels.short_action(view.actions[index])
        pixels = next((size for size in (12, 11, 10) if text_width(name, size) <= upper.width()), 9)
        draw_text(painter, upper, name, pen, pixels)
        draw_text(painter, lower, frequency, pen, 15 if tile.width() > 70 else 11, bold=True)
        count = f"{combos[index]:.1f} {'combos' if labels.has_cards else 'hands'}"
        if combos[index] >= 0 and text_width(count, 11) + text_width(frequency, 15, True) + 8 < lower.width():
            draw_text(painter, lower, count, pen, 11, RIGHT)
        if picked == index:
            outline(painter, tile, theme.text, radius=4)


def draw_colour_scale(
    painter: QPainter, box: QRectF, heat: Heatmap, ends: tuple[str, str], theme: Theme
) -> None:
    """A heatmap's colours in a bar, between the texts of its two ends."""
    left, right = (text_width(end, 11) + 6 for end in ends)
    draw_text(painter, box, ends[0], theme.muted, 11)
    draw_text(painter, box, ends[1], theme.muted, 11, RIGHT)
    bar = QRectF(box.x() + left, box.center().y() - 4, box.width() - left - right, 8)
    for step in range(_SCALE_STEPS):
        # Each step covers the rest of the bar, which leaves no seams in a vector picture.
        rest = bar.adjusted(bar.width() * step / _SCALE_STEPS, 0, 0, 0)
        painter.fillRect(rest, heat.colour_at(step / (_SCALE_STEPS - 1), theme))


class PaintedGrid(HandGrid):
    """A user's guess at a decision, so that its picture does not pass for the solved strategy."""

    @property
    def title(self) -> str:
        return f"{super().title}, as painted in a drill"
