"""Line, stacked-area and bar charts, with their axes, ticks and scales.

A `Chart` is described once. It is painted here for views and pictures, and by pyqtgraph when it is live.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from gtodesk.figures.drawing import (
    CENTRE,
    RIGHT,
    action_colours,
    antialiased,
    draw_legend,
    draw_strategy_bar,
    draw_text,
    fill_polygon,
    legend_width,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, with_alpha
from gtodesk.model.labels import Labels
from gtosolver.arrays import Bools, Floats
from gtosolver.engine import Accuracy
from gtosolver.reports import Column, ColumnKind, ReportTable, text_column

if TYPE_CHECKING:
    from gtosolver.preflop import PreflopAccuracy

ThemeColour = Callable[[Theme], QColor]

AXIS_WIDTH = 38
LEFT_MARGIN, RIGHT_MARGIN = AXIS_WIDTH + 4, 14
_LINE_HEIGHT = 17
_MIN_LEGEND_ENTRY_WIDTH = 50
_MAX_TOOLTIP_CURVES = 20
_HUES, _SHADES = 8, (100, 62, 140)
# The ticks of a log scale: the labels that a decade must have room for, and their multiples of its power.
_STEPS_BY_ROOM_IN_A_DECADE = ((4.3, (1, 1.5, 2, 3, 5, 7)), (2, (1, 2, 5)), (1.2, (1, 3)), (0, (1,)))


def accent_colour(theme: Theme) -> QColor:
    return theme.accent


def series_colour(index: int) -> ThemeColour:
    """The theme's colours, and then the same again in other shades."""
    return lambda theme: theme.series(index).lighter(_SHADES[index // _HUES % len(_SHADES)])


class Dot(NamedTuple):
    x: float
    y: float
    edge: ThemeColour = lambda theme: theme.text
    fill: ThemeColour | None = None
    radius: float = 3.5


class ErrorBar(NamedTuple):
    x: float
    low: float
    high: float


class Baseline(NamedTuple):
    y: float
    name: str


@dataclass(frozen=True, eq=False)
class Curve:
    """Values are in the units of the chart's axes, and NaN where there is none."""

    name: str
    x: Floats
    y: Floats
    colour: ThemeColour = accent_colour

    def dots(self, radius: float = 2.5) -> tuple[Dot, ...]:
        points = zip(self.x.tolist(), self.y.tolist(), strict=True)
        return tuple(Dot(x, y, self.colour, self.colour, radius) for x, y in points if math.isfinite(y))


@dataclass(frozen=True, slots=True)
class AxisScale:
    """`low` and `high` are powers of ten on a log scale. A `whole` scale counts things."""

    low: float
    high: float
    log: bool = False
    whole: bool = False

    @classmethod
    def around(cls, values: Floats, log: bool = False) -> "AxisScale":
        finite = values[np.isfinite(values) & ((values > 0) | (not log))]
        if not len(finite):
            return cls(0, 1, log)
        low, high = float(finite.min()), float(finite.max())
        if log:
            floor = math.floor(math.log10(low))
            return cls(floor, max(floor + 1, math.ceil(math.log10(high))), True)
        margin = 0.0 if high - low > 1e-9 else max(abs(high) / 10, 0.5)
        return cls(low - margin, high + margin)

    def padded(self, fraction: float, min_margin: float = 0) -> "AxisScale":
        margin = max(fraction * (self.high - self.low), min_margin)
        return replace(self, low=self.low - margin, high=self.high + margin)

    def fraction(self, values: Floats) -> Floats:
        """Where values lie, from 0 at the low end to 1."""
        placed = np.log10(np.maximum(values, 10.0**self.low)) if self.log else values
        return (placed - self.low) / (self.high - self.low)

    def ticks(self, max_labels: float) -> Floats:
        """Round values on the scale, with room for about `max_labels` labels."""
        rough = (self.high - self.low) / max(2, max_labels)
        if self.log:
            steps = next(steps for room, steps in _STEPS_BY_ROOM_IN_A_DECADE if 1 / rough >= room)
            powers = np.arange(math.floor(self.low), self.high + 1, math.ceil(rough / 2), dtype=float)
            ticks = np.outer(10**powers, steps).ravel()
            exponents = np.log10(ticks)
            return np.asarray(ticks[(exponents > self.low - 1e-9) & (exponents < self.high + 1e-9)], float)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
        step = math.ceil(step) if self.whole else step
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return np.asarray(step * np.arange(first, last + 1.0), float)


@dataclass(frozen=True, eq=False)
class Chart:
    """Curves, their axes and the marks on them. An axis that is given no scale fits the curves."""

    title: str
    x_label: str
    curves: tuple[Curve, ...]
    _: KW_ONLY
    x_scale: AxisScale | None = None
    y_scale: AxisScale | None = None
    note: str = ""  # a line beneath the title, in place of the legend
    stacked: bool = False  # as areas, which must all have the same x
    rules: tuple[float, ...] = ()  # dashed upright lines
    cursor: float | None = None  # a solid one
    baseline: Baseline | None = None
    error_bars: tuple[ErrorBar, ...] = ()
    dots: tuple[Dot, ...] = ()
    aspect: float = 1.7

    @cached_property
    def scales(self) -> tuple[AxisScale, AxisScale]:
        x, y = self._points()
        return self.x_scale or AxisScale.around(x), self.y_scale or AxisScale.around(y)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, x_label = self._plot(box), split_rows(box, -14)[1].adjusted(LEFT_MARGIN, 0, 0, 0)
        self.draw_heading(painter, box, theme)
        draw_y_axis(painter, plot, self.scales[1], theme)
        draw_x_axis(painter, plot, self.scales[0], theme)
        draw_text(painter, x_label, self.x_label, theme.faint, 10, CENTRE)
        (self._draw_areas if self.stacked else self.draw_curves)(painter, plot, theme)
        self.draw_marks(painter, plot, theme)

    def table(self) -> ReportTable:
        names, (x, y) = [curve.name for curve in self.curves for _ in curve.x], self._points()
        columns = Column(self.x_label, ColumnKind.NUMBER, x), Column(self.title, ColumnKind.NUMBER, y)
        return ReportTable((text_column("Curve", names), *columns))

    def describe(self, box: QRectF, point: QPointF) -> str:
        if (x := self.x_at(box, point)) is None:
            return ""
        values = [f"{each.name}: {np.interp(x, each.x, each.y):.4g}" for each in self.curves if len(each.x)]
        return "\n".join([f"{self.x_label}: {x:z.9g}", *values[:_MAX_TOOLTIP_CURVES]])

    def x_at(self, box: QRectF, point: QPointF) -> float | None:
        """Rounded to what a pixel can tell. None outside the plot."""
        plot, scale = self._plot(box), self.scales[0]
        if not plot.contains(point):
            return None
        width = scale.high - scale.low
        x = scale.low + (point.x() - plot.left()) / plot.width() * width
        return round(x, 0 if scale.whole else 2 - math.floor(math.log10(width * 1.01)))

    def place_of(self, box: QRectF, x: float, y: float) -> QPointF:
        """The pixel of a point given in the axes' units."""
        return self._point(self._plot(box), x, y)

    def heading_height(self, width: float) -> int:
        """Two lines if there is a note, or if the legend does not fit beside the title."""
        legend = legend_width(curve.name for curve in self.curves)
        is_legend_below = len(self.curves) > 1 and text_width(self.title, 12, True) + 14 + legend > width
        return _LINE_HEIGHT * (2 if self.note or is_legend_below else 1)

    def draw_heading(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        line = split_rows(box, _LINE_HEIGHT - 1)[0]
        draw_text(painter, line, self.title, theme.text, 12, bold=True)
        if self.heading_height(box.width()) > _LINE_HEIGHT:
            line.translate(0, _LINE_HEIGHT)
        else:
            line.adjust(text_width(self.title, 12, True) + 14, 0, 0, 0)
        if self.note:
            draw_text(painter, line, self.note, theme.muted, 11)
        elif len(self.curves) > 1:
            named = self.curves[: max(1, int(box.width() // _MIN_LEGEND_ENTRY_WIDTH))]
            draw_legend(painter, line, [(curve.name, curve.colour(theme)) for curve in named], theme)

    def draw_curves(self, painter: QPainter, plot: QRectF, theme: Theme) -> None:
        with antialiased(painter):
            for curve in self.curves:
                xs, ys = self._pixels(plot, curve.x, curve.y)
                points = np.column_stack([xs, ys])[np.isfinite(ys)]
                # Qt strokes a wide line slowly, so points within a pixel of the one before are left out.
                moves = np.diff(points.round(), axis=0, prepend=-1).any(axis=1)
                painter.setPen(QPen(curve.colour(theme), 1.8))
                painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in points[moves].tolist()]))

    def draw_marks(self, painter: QPainter, plot: QRectF, theme: Theme) -> None:
        """Everything that lies over the curves, with a dot for each curve of a single point."""
        painter.save()
        rule_colour = with_alpha(theme.on_accent, 0.8) if self.stacked else theme.faint
        lines = [(x, QPen(rule_colour, 1, Qt.PenStyle.DashLine)) for x in self.rules]
        for x, pen in lines + ([] if self.cursor is None else [(self.cursor, QPen(theme.text, 2))]):
            across = round(self._point(plot, x, 0).x())
            painter.setPen(pen)
            painter.drawLine(QLineF(across, plot.top(), across, plot.bottom()))
        if self.baseline is not None:
            y = self._point(plot, 0, self.baseline.y).y()
            painter.setPen(QPen(theme.muted, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            label = QRectF(plot.left(), y - 17, plot.width() - 8, 16)
            draw_text(painter, label, self.baseline.name, theme.muted, 10, RIGHT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.muted, 1.2))
        for x, *heights in self.error_bars:
            ends, cap = [self._point(plot, x, y) for y in heights], QPointF(6, 0)
            painter.drawLines([QLineF(*ends), *(QLineF(end - cap, end + cap) for end in ends)])
        lone = [dot for curve in self.curves if len(curve.x) == 1 for dot in curve.dots()]
        for dot in (*lone, *self.dots):
            painter.setPen(QPen(dot.edge(theme), 1.8))
            painter.setBrush(dot.fill(theme) if dot.fill else theme.panel)
            painter.drawEllipse(self._point(plot, dot.x, dot.y), dot.radius, dot.radius)
        painter.restore()

    def _draw_areas(self, painter: QPainter, plot: QRectF, theme: Theme) -> None:
        """From the top one down, each to the floor, which leaves no seams."""
        xs, tops = self._pixels(plot, self.curves[0].x, np.cumsum([each.y for each in self.curves], 0))
        for curve, ys in reversed(list(zip(self.curves, tops, strict=True))):
            if curve.y.any():
                bends = _corner_points(xs, ys)
                edge = map(QPointF, xs[bends].tolist(), ys[bends].tolist())
                fill_polygon(painter, [plot.bottomLeft(), *edge, plot.bottomRight()], curve.colour(theme))

    def _points(self) -> tuple[Floats, Floats]:
        x = np.concatenate([[], *(curve.x for curve in self.curves)])
        return x, np.concatenate([[], *(curve.y for curve in self.curves)])

    def _plot(self, box: QRectF) -> QRectF:
        return box.adjusted(LEFT_MARGIN, self.heading_height(box.width()) + 9, -RIGHT_MARGIN, -30)

    def _pixels(self, plot: QRectF, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        across, up = self.scales[0].fraction(x), self.scales[1].fraction(y)
        return plot.left() + across * plot.width(), plot.bottom() - up * plot.height()

    def _point(self, plot: QRectF, x: float, y: float) -> QPointF:
        return QPointF(*map(float, self._pixels(plot, np.array(x), np.array(y))))


def _corner_points(xs: Floats, ys: Floats) -> Bools:
    """The points that shape an edge: all but those inside a level stretch or inside one pixel."""
    is_level = np.abs(np.diff(ys)) < 1e-6
    stays = is_level | (np.diff(xs.round()) == 0) & (np.diff(ys.round()) == 0)
    return np.concatenate([[True], ~(stays[:-1] & stays[1:]), [True]])


def convergence_chart(history: Sequence[Accuracy], iteration: int = 0) -> Chart:
    """Exploitability by iteration, as far as `iteration` if that is later than the last check."""
    percents = [check.exploitability_percent for check in history]
    return _falling_chart("Exploitability (%)", [check.iteration for check in history], percents, iteration)


def preflop_convergence_chart(history: Sequence["PreflopAccuracy"]) -> Chart:
    gains = [check.total_gain for check in history]
    return _falling_chart("Exploitable by (bb)", [check.iteration for check in history], gains, 0)


def _falling_chart(title: str, checks: list[int], measured: list[float], iteration: int) -> Chart:
    iterations, values = np.array(checks, float), np.array(measured)
    return Chart(
        title,
        "Iteration",
        (Curve("Exploitability", iterations, np.where(values > 0, values, np.nan)),),
        x_scale=AxisScale(0, float(iterations.max(initial=max(iteration, 5))), whole=True),
        y_scale=AxisScale.around(values, log=True),
    )


def draw_y_axis(painter: QPainter, plot: QRectF, scale: AxisScale, theme: Theme) -> None:
    """Grid lines across the plot, and their values in the `AXIS_WIDTH` to its left."""
    ticks = scale.ticks(plot.height() / 30)
    for tick, fraction in zip(ticks, scale.fraction(ticks), strict=True):
        y = round(plot.bottom() - fraction * plot.height())
        painter.setPen(theme.border)
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        label = QRectF(plot.left() - AXIS_WIDTH - 4, y - 8, AXIS_WIDTH, 16)
        draw_text(painter, label, f"{tick:z.6g}", theme.muted, 10, RIGHT)


def draw_x_axis(painter: QPainter, plot: QRectF, scale: AxisScale, theme: Theme) -> None:
    ticks = scale.ticks(plot.width() / 60)
    for tick, fraction in zip(ticks, scale.fraction(ticks), strict=True):
        label = QRectF(plot.left() + fraction * plot.width() - 30, plot.bottom() + 2, 60, 14)
        draw_text(painter, label, f"{tick:z.6g}", theme.muted, 10, CENTRE)


@dataclass(frozen=True, eq=False)
class BarPainter:
    """Paints a bar for each row of a table below its total. `boxes` are the bars at their full height."""

    painter: QPainter
    plot: QRectF
    legend: QRectF
    boxes: list[QRectF]
    labels: Labels
    theme: Theme

    def draw_strategies(self, table: ReportTable) -> None:
        painter, theme = self.painter, self.theme
        names, colours = map(self.labels.action, table.actions), action_colours(table.actions, theme)
        draw_legend(painter, self.legend, list(zip(names, colours, strict=True)), theme)
        draw_y_axis(painter, self.plot, AxisScale(0, 100), theme)
        for bar, frequencies in zip(self.boxes, table.column("Strategy")[1:].tolist(), strict=True):
            draw_strategy_bar(painter, bar, frequencies, colours, upright=True)

    def draw_values(self, column: Floats, kind: ColumnKind, total_name: str) -> None:
        """Bars rise and fall from the total, which shows at a glance whom a card or a board helps."""
        painter, plot, theme = self.painter, self.plot, self.theme
        values = np.array([self.labels.scaled(kind, value) for value in column])
        scale = AxisScale.around(values).padded(1 / 12)
        total = f"{total_name}: {self.labels.value(kind, column[0])}"
        draw_legend(painter, self.legend, [(total, theme.muted)], theme)
        draw_y_axis(painter, plot, scale, theme)
        average, *levels = (plot.bottom() - scale.fraction(values) * plot.height()).tolist()
        for bar, y in zip(self.boxes, levels, strict=True):
            if np.isfinite(y):
                span = QRectF(bar.x(), min(y, average), bar.width(), abs(y - average))
                painter.fillRect(span, theme.heat(float(y < average)))
        if np.isfinite(average):
            painter.fillRect(QRectF(plot.x(), average - 0.5, plot.width(), 1), theme.muted)


def describe_row(table: ReportTable, row: int, labels: Labels) -> str:
    """A tooltip with a row's name and values."""
    name, *columns = table.columns
    values = [
        f"{labels.heading(table, column)}: {labels.value(column.kind, column.values[row])}"
        for column in columns
        if column.values.ndim == 1
    ]
    return "\n".join([name.values[row], *values])
