"""A bar for each card of a deal, or for each group of cards."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_y_axis
from gtodesk.drawing.grid_geometry import GridGeometry
from gtodesk.drawing.heat import Measure
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.shapes import action_colours, draw_key, draw_mix, outline
from gtodesk.drawing.text import CENTRE, draw_text, rows_of, text_width
from gtodesk.theme.cards import draw_suit
from gtodesk.theme.colours import Theme
from gtosolver.poker.cards import RANKS
from gtosolver.solution.reports.runouts import Grouping, Runouts
from gtosolver.solution.reports.table import Table

_NAMES_HEIGHT = 28


@dataclass(frozen=True, eq=False)
class RunoutChart:
    report: Runouts
    labels: Labels
    player: int
    measure: Measure = Measure.STRATEGY
    grouping: Grouping = Grouping.CARD
    current: int | None = None
    """A card to outline."""
    aspect: float = 2.0

    @property
    def title(self) -> str:
        grouping = self.grouping.value.lower()
        if self._measure is Measure.STRATEGY:
            return f"{self.labels.player(self.report.node.player or 0)} strategy by {grouping}"
        subject = f"{self._measure.value} ({self.labels.unit(self._measure.kind)})"
        return f"{self.labels.player(self.player)} {subject} by {grouping}"

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading, geometry = rows_of(box, 16)[0], self._geometry(box)
        bars = [geometry.cell_rect(index) for index in range(geometry.columns)]
        draw_text(painter, heading, self.title, theme.text, bold=True)
        key = heading.adjusted(text_width(self.title, 12, True) + 14, 0, 0, 0)
        if self._measure is Measure.STRATEGY:
            self._paint_mixes(painter, geometry.box, key, bars, theme)
        else:
            self._paint_values(painter, geometry.box, key, bars, theme)
        for index, bar in enumerate(bars):
            self._paint_name(
                painter, QRectF(bar.x(), bar.bottom() + 2, bar.width(), _NAMES_HEIGHT), index, theme
            )

    def table(self) -> Table:
        return self._table

    def describe(self, box: QRectF, point: QPointF) -> str:
        index = self._bar_at(box, point)
        if index is None:
            return ""
        name, *columns = self._table.columns
        heading, value = self.labels.heading, self.labels.value
        figures = [
            f"{heading(self._table, column)}: {value(column.kind, column.values[index + 1])}"
            for column in columns
            if column.values.ndim == 1
        ]
        return "\n".join([name.values[index + 1], *figures])

    def card_at(self, box: QRectF, point: QPointF) -> int | None:
        index = self._bar_at(box, point)
        return self.report.cards[index] if index is not None and self.grouping is Grouping.CARD else None

    def bar_rect(self, box: QRectF, card: int) -> QRectF:
        return self._geometry(box).cell_rect(self.report.cards.index(card))

    @cached_property
    def _table(self) -> Table:
        return self.report.table(self.player, self.grouping)

    @property
    def _measure(self) -> Measure:
        """After an all-in, or past a session's cut, equity is what there is to see."""
        if self.measure not in (Measure.STRATEGY, Measure.COST):
            return self.measure
        return Measure.STRATEGY if np.isfinite(self.report.frequencies).any() else Measure.EQUITY

    def _geometry(self, box: QRectF) -> GridGeometry:
        plot, count = box.adjusted(AXIS_WIDTH, 26, 0, -_NAMES_HEIGHT - 2), len(self._table) - 1
        return GridGeometry(plot, 1, count, gap=round(min(14.0, max(1.0, plot.width() / count / 8))))

    def _bar_at(self, box: QRectF, point: QPointF) -> int | None:
        geometry = self._geometry(box)
        below_heading = point.y() >= geometry.box.top()
        return geometry.cell_at(QPointF(point.x(), geometry.box.center().y())) if below_heading else None

    def _paint_mixes(
        self, painter: QPainter, plot: QRectF, key: QRectF, bars: list[QRectF], theme: Theme
    ) -> None:
        actions = self.report.node.actions
        colours = action_colours(actions, theme)
        draw_key(painter, key, list(zip(map(self.labels.action, actions), colours, strict=True)), theme)
        draw_y_axis(painter, plot, Scale(0, 100), theme)
        for bar, shares in zip(bars, self._table.column("Strategy")[1:].tolist(), strict=True):
            draw_mix(painter, bar, shares, colours, upright=True)

    def _paint_values(
        self, painter: QPainter, plot: QRectF, key: QRectF, bars: list[QRectF], theme: Theme
    ) -> None:
        """Bars rise and fall from the average over all cards, which shows at a glance whom a card helps."""
        kind, column = self._measure.kind, self._table.column(self._measure.value)
        values = np.array([self.labels.scaled(kind, value) for value in column])
        tight = Scale.around(values)
        margin = (tight.high - tight.low) / 12
        scale = Scale(tight.low - margin, tight.high + margin)
        draw_key(painter, key, [(f"All cards: {self.labels.value(kind, column[0])}", theme.muted)], theme)
        draw_y_axis(painter, plot, scale, theme)
        average, *levels = (plot.bottom() - scale.share(values) * plot.height()).tolist()
        for bar, y in zip(bars, levels, strict=True):
            if np.isfinite(y):
                span = QRectF(bar.x(), min(y, average), bar.width(), abs(y - average))
                painter.fillRect(span, theme.heat(float(y < average)))
        if np.isfinite(average):
            painter.fillRect(QRectF(plot.x(), average - 0.5, plot.width(), 1), theme.muted)

    def _paint_name(self, painter: QPainter, box: QRectF, index: int, theme: Theme) -> None:
        upper, lower = rows_of(box, 14)
        if self.grouping is not Grouping.CARD:
            first, _, rest = self._table.columns[0].values[index + 1].partition(" ")
            draw_text(painter, upper.adjusted(-4, 0, 4, 0), first, theme.text, 11, CENTRE)
            draw_text(painter, lower.adjusted(-4, 0, 4, 0), rest, theme.text, 11, CENTRE)
            return
        card = self.report.cards[index]
        ink, pixels = theme.suit(card & 3), min(12.0, box.width() + 1)
        draw_text(painter, upper.adjusted(-4, 0, 4, 0), RANKS[card >> 2], ink, pixels, CENTRE, bold=True)
        draw_suit(painter, rows_of(lower, 10)[0], card & 3, ink)
        if card == self.current:
            outline(painter, box.adjusted(-2, -1, 2, -1), theme.text, 1.5, 3)
