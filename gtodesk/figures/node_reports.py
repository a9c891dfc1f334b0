"""Figures of the reports on a node: both ranges, two solves compared, runouts and blockers."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.figures.charts import AXIS_WIDTH, BarPainter, Chart, Curve, describe_row
from gtodesk.figures.drawing import (
    CARD_ASPECT,
    CARDS_IN_GRID_ORDER,
    CENTRE,
    RIGHT,
    Figure,
    GridGeometry,
    draw_card,
    draw_suit,
    draw_text,
    fill_rounded,
    outline,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.figures.hand_grid import (
    LEGEND_HEIGHT,
    HandGrid,
    Heatmap,
    Measure,
    cell_geometry,
    draw_cells,
    draw_colour_scale,
)
from gtodesk.figures.theme import Theme, text_colour_on
from gtodesk.model.labels import Labels, NodeLabels, percent
from gtodesk.model.preferences import Units
from gtosolver.cards import PLAYERS, RANKS, card_name, rank_of, suit_of
from gtosolver.reports import (
    BlockerReport,
    ColumnKind,
    NodeComparison,
    ReportTable,
    RunoutGrouping,
    RunoutReport,
    distribution_curve,
    ranges_table,
)
from gtosolver.solution import NodeView

_HEADING_HEIGHT = 24
_MAX_REALISATION = 3.0
_NAMES_HEIGHT = 28


@dataclass(frozen=True, eq=False)
class BothRangesFigure:
    """Both players' grids, and their distributions of equity, EV and EQR."""

    view: NodeView
    labels: Labels
    measure: Measure = Measure.STRATEGY
    title: str = "Both ranges"
    aspect: float = 2.4

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        for part, rect in self._parts(box):
            part.paint(painter, rect, theme)
            if isinstance(part, HandGrid):
                _draw_heading(painter, rect, self.labels.player(part.player), part, theme)

    def table(self) -> ReportTable:
        return ranges_table(self.view)

    def describe(self, box: QRectF, point: QPointF) -> str:
        return next(
            (part.describe(rect, point) for part, rect in self._parts(box) if rect.contains(point)), ""
        )

    @cached_property
    def grids(self) -> list[HandGrid]:
        return _on_one_scale(
            [HandGrid(self.view, self._labels[player], player, self.measure) for player in PLAYERS]
        )

    @cached_property
    def charts(self) -> list[Chart]:
        measures = (Measure.EQUITY, Measure.EV, Measure.REALISATION)
        return [_range_curves(self.view, self._labels, measure) for measure in measures]

    @cached_property
    def _labels(self) -> list[Labels]:
        """In a tournament each player has their own rate. Where one has no share of the pot, neither does."""
        labels = [Labels.of(self.view, player, self.labels.money.units) for player in PLAYERS]
        if len({each.money.name for each in labels}) == 1:
            return labels
        return [Labels.of(self.view, player, Units.CHIPS) for player in PLAYERS]

    def _parts(self, box: QRectF) -> list[tuple[Figure, QRectF]]:
        """The curves stand beside the grids in a wide box, and beneath them in a tall one."""
        if box.width() > 1.9 * box.height():
            both = box.adjusted(0, 0, -0.3 * box.width(), 0)
            charts = box.adjusted(0.715 * box.width(), 0, 0, 0)
            pitch = charts.height() / 3
            rects = [QRectF(charts.x(), charts.y() + row * pitch, charts.width(), pitch) for row in range(3)]
        else:
            both, charts = split_rows(box, round(0.7 * box.height()), gap=14)
            rects = split_columns(charts, 3, gap=14)
        halves = split_columns(both.adjusted(0, _HEADING_HEIGHT, 0, 0), 2, gap=14)
        parts: list[Figure] = [*self.grids, *self.charts]
        return list(zip(parts, [*halves, *rects], strict=True))


def _range_curves(view: NodeView, both: list[Labels], measure: Measure) -> Chart:
    curves = []
    for player, (hands, labels) in enumerate(zip(view.ranges, both, strict=True)):
        # A hand with next to no equity can realise it many times over, which would flatten the rest.
        realisation = hands.realisation.clip(-_MAX_REALISATION, _MAX_REALISATION)
        values = {Measure.EV: labels.money.value(hands.ev), Measure.EQUITY: 100 * hands.equity}
        x, y = distribution_curve(hands, values.get(measure, 100 * realisation))
        curves.append(Curve(labels.player(player), 100 * x, y, partial(Theme.player, player=player)))
    return Chart(f"{measure.value} ({labels.unit(measure.kind)})", "Percentile of the range", tuple(curves))


@dataclass(frozen=True, eq=False)
class ComparisonFigure:
    """The grids of two solves at one node, and a third of their differences."""

    comparison: NodeComparison
    labels: tuple[NodeLabels, NodeLabels]
    names: tuple[str, str]
    measure: Measure = Measure.STRATEGY
    change: str | None = "EV"
    """The column of the comparison's table that the third grid shows. None leaves that grid out."""

    @property
    def aspect(self) -> float:
        return 2.7 if self.change else 1.8

    @property
    def title(self) -> str:
        return f"{self.names[0]} and {self.names[1]}"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        rects = self._rects(box)
        for side, (grid, rect) in enumerate(zip(self._grids, rects, strict=False)):
            grid.paint(painter, rect, theme)
            _draw_heading(painter, rect, f"({side + 1}) " * bool(self.change) + self.names[side], grid, theme)
        if self.change:
            self._paint_changes(painter, rects[-1], theme)

    def table(self) -> ReportTable:
        return self.comparison.table

    def describe(self, box: QRectF, point: QPointF) -> str:
        rects = self._rects(box)
        for grid, rect in zip(self._grids, rects, strict=False):
            if rect.contains(point):
                return grid.describe(rect, point)
        layout = self._grids[1].cells.layout
        cell = cell_geometry(split_rows(rects[-1], -LEGEND_HEIGHT, gap=6)[0], layout).cell_at(point)
        if cell is None or not self.change:
            return ""
        return f"{layout.names[cell]}: {self.labels[1].value(self._heat.kind, self._heat.values[cell])}"

    @cached_property
    def _grids(self) -> list[HandGrid]:
        sides = zip(self.comparison.views, self.labels, strict=True)
        grids = [HandGrid(view, labels, self.comparison.player, self.measure) for view, labels in sides]
        return _on_one_scale(grids) if self.comparison.has_one_unit else grids

    @cached_property
    def _heat(self) -> Heatmap:
        column = self.comparison.cell_changes[self.change or "EV"]
        return Heatmap.of_changes(column.values, column.kind, self.comparison.views[1].pot)

    def _rects(self, box: QRectF) -> list[QRectF]:
        return split_columns(box.adjusted(0, _HEADING_HEIGHT, 0, 0), 3 if self.change else 2, gap=14)

    def _paint_changes(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heat, value = self._heat, partial(self.labels[1].value, self._heat.kind)
        grid, legend = split_rows(box, -LEGEND_HEIGHT, gap=6)
        cells = replace(self._grids[1].cells, fill=np.isfinite(heat.values).astype(float))
        draw_cells(painter, grid, [(cells, heat)], [], self.labels[1], theme)
        heading = QRectF(box.x(), box.y() - _HEADING_HEIGHT, box.width(), _HEADING_HEIGHT - 4)
        draw_text(painter, heading, f"Difference: {self.change}", theme.text, 13, bold=True)
        upper, lower = split_rows(legend, LEGEND_HEIGHT / 2)
        total = self.comparison.table.column(f"{self.change} change")[0]
        draw_text(painter, upper, f"Whole range, (2) minus (1): {value(total)}", theme.text, bold=True)
        draw_colour_scale(painter, lower, heat, (value(heat.low), value(heat.high)), theme)


def _on_one_scale(grids: list[HandGrid]) -> list[HandGrid]:
    """The same colour stands for the same number as it is shown, which two players' rates can set apart."""
    scales = [(each.heatmap, each.labels.scaled(each.measure.kind, 1.0)) for each in grids]
    ends = [(heat.low * scale, heat.high * scale) for heat, scale in scales if heat is not None]
    if not ends:
        return grids
    low, high = min(low for low, _ in ends), max(high for _, high in ends)
    return [
        replace(each, limits=(low / scale, high / scale))
        for each, (_, scale) in zip(grids, scales, strict=True)
    ]


def _draw_heading(painter: QPainter, box: QRectF, name: str, grid: HandGrid, theme: Theme) -> None:
    """The name and the range's totals, in the `_HEADING_HEIGHT` above a grid's box."""
    line = QRectF(box.x(), box.y() - _HEADING_HEIGHT, box.width(), _HEADING_HEIGHT - 4)
    hands, labels = grid.view.ranges[grid.player], grid.labels
    ev = f"EV {labels.value(ColumnKind.MONEY, hands.total_ev)}"
    totals = f"Equity {percent(hands.total_equity)}   {ev}"
    if text_width(totals) + text_width(name, 13, True) + 24 > line.width():
        totals = ev
    fill_rounded(painter, QRectF(line.x(), line.center().y() - 5, 10, 10), theme.player(grid.player), 3)
    draw_text(painter, line.adjusted(15, 0, -text_width(totals) - 8, 0), name, theme.text, 13, bold=True)
    draw_text(painter, line, totals, theme.muted, 12, RIGHT)


@dataclass(frozen=True, eq=False)
class RunoutChart:
    """A bar for each card that can be dealt, or for each group of them."""

    report: RunoutReport
    labels: Labels
    player: int
    measure: Measure = Measure.STRATEGY
    grouping: RunoutGrouping = RunoutGrouping.CARD
    current: int | None = None
    """A card to outline."""
    aspect: float = 2.0

    @property
    def title(self) -> str:
        unit = "" if self._measure is Measure.STRATEGY else f" ({self.labels.unit(self._measure.kind)})"
        return f"{self._subject}{unit} by {self.grouping.value.lower()}"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading, geometry = split_rows(box, 16)[0], self._geometry(box)
        bars = [geometry.cell_rect(index) for index in range(geometry.columns)]
        draw_text(painter, heading, self.title, theme.text, bold=True)
        legend = heading.adjusted(text_width(self.title, 12, True) + 14, 0, 0, 0)
        chart = BarPainter(painter, geometry.box, legend, bars, self.labels, theme)
        if self._measure is Measure.STRATEGY:
            chart.draw_strategies(self._table)
        else:
            chart.draw_values(self._table.column(self._subject), self._measure.kind, "All cards")
        for index, bar in enumerate(bars):
            below = QRectF(bar.x(), bar.bottom() + 2, bar.width(), _NAMES_HEIGHT)
            self._paint_name(painter, below, index, theme)

    def table(self) -> ReportTable:
        return self._table

    def describe(self, box: QRectF, point: QPointF) -> str:
        index = self._bar_at(box, point)
        return "" if index is None else describe_row(self._table, index + 1, self.labels)

    def card_at(self, box: QRectF, point: QPointF) -> int | None:
        index = self._bar_at(box, point)
        is_by_card = self.grouping is RunoutGrouping.CARD
        return self.report.cards[index] if index is not None and is_by_card else None

    @cached_property
    def _table(self) -> ReportTable:
        return self.report.table(self.player, self.grouping)

    @property
    def _subject(self) -> str:
        """The player and the measure, as the table heads its column."""
        measure = self._measure.value
        return f"{self.labels.player(self.player)} {measure if measure.isupper() else measure.lower()}"

    @property
    def _measure(self) -> Measure:
        """Equity is all there is for a player who is not to act, or on a street that a session left out."""
        if self.measure not in (Measure.STRATEGY, Measure.COST):
            return self.measure
        has_strategy = self.player == self.report.actor and np.isfinite(self.report.frequencies).any()
        return Measure.STRATEGY if has_strategy else Measure.EQUITY

    def _geometry(self, box: QRectF) -> GridGeometry:
        plot, count = box.adjusted(AXIS_WIDTH, 26, 0, -_NAMES_HEIGHT - 2), len(self._table) - 1
        return GridGeometry(plot, 1, count, gap=round(min(14.0, max(1.0, plot.width() / count / 8))))

    def _bar_at(self, box: QRectF, point: QPointF) -> int | None:
        geometry = self._geometry(box)
        below_heading = point.y() >= geometry.box.top()
        return geometry.cell_at(QPointF(point.x(), geometry.box.center().y())) if below_heading else None

    def _paint_name(self, painter: QPainter, box: QRectF, index: int, theme: Theme) -> None:
        upper, lower = split_rows(box.adjusted(-4, 0, 4, 0), 14)
        if self.grouping is not RunoutGrouping.CARD:
            first, _, rest = self._table.columns[0].values[index + 1].partition(" ")
            draw_text(painter, upper, first, theme.text, 11, CENTRE)
            draw_text(painter, lower, rest, theme.text, 11, CENTRE)
            return
        card = self.report.cards[index]
        colour, pixels = theme.suit(suit_of(card)), min(12.0, box.width() + 1)
        draw_text(painter, upper, RANKS[rank_of(card)], colour, pixels, CENTRE, bold=True)
        draw_suit(painter, QRectF(box.x(), lower.y(), box.width(), 10), suit_of(card), colour)
        if card == self.current:
            outline(painter, box.adjusted(-2, -1, 2, -1), theme.text, 1.5, 3)


@dataclass(frozen=True, eq=False)
class BlockerGrid:
    """The deck, coloured by how holding each card changes the opponent's folds."""

    report: BlockerReport
    labels: Labels
    aspect: float = 2.0

    @property
    def title(self) -> str:
        return f"How a card in your hand shifts {self.labels.player(self.report.folder)}'s folds"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heat = Heatmap.of_changes(self.report.shift, ColumnKind.SHARE_CHANGE, self.labels.money.pot)
        geometry = self._geometry(box)
        folds = f"{percent(self.report.baseline)} with no card removed"
        draw_text(painter, split_rows(box, 16)[0], f"{self.title}, from {folds}", theme.text, bold=True)
        for cell, card in enumerate(CARDS_IN_GRID_ORDER):
            self._paint_card(painter, geometry.cell_rect(cell), card, heat, theme)
        ends = (f"Folds less, {percent(heat.low, True)}", f"Folds more, {percent(heat.high, True)}")
        below = QRectF(box.x(), geometry.box.bottom() + 6, box.width(), 18)
        draw_colour_scale(painter, below, heat, ends, theme)

    def table(self) -> ReportTable:
        return self.report.table()

    def describe(self, box: QRectF, point: QPointF) -> str:
        cell = self._geometry(box).cell_at(point)
        if cell is None or np.isnan(self.report.blocked[card := CARDS_IN_GRID_ORDER[cell]]):
            return ""
        return (
            f"Holding {card_name(card)} removes {self.report.blocked[card]:.1f} combos, "
            f"and {percent(self.report.folds[card])} of the rest fold."
        )

    def _geometry(self, box: QRectF) -> GridGeometry:
        room = box.adjusted(0, 24, 0, -24)
        return GridGeometry(split_rows(room, min(room.height(), 0.55 * room.width()))[0], 4, 13, gap=3)

    def _paint_card(self, painter: QPainter, box: QRectF, card: int, heat: Heatmap, theme: Theme) -> None:
        colour, on_board = heat.colour(heat.values[card], theme), bool(np.isnan(self.report.blocked[card]))
        fill_rounded(painter, box, colour)
        upper, lower = split_rows(box.adjusted(0, 4, 0, -2), 0.58 * box.height())
        height = min(upper.height(), 0.52 * box.width() / CARD_ASPECT, 44)
        card_box = QRectF(0, 0, height * CARD_ASPECT, height)
        card_box.moveCenter(upper.center())
        draw_card(painter, card_box, card, theme, dim=on_board)
        if not on_board:
            text = self.labels.brief(ColumnKind.SHARE_CHANGE, heat.values[card])
            pixels = min(14, box.width() / 3.4)
            draw_text(painter, lower, text, text_colour_on(colour), pixels, CENTRE, bold=True)
