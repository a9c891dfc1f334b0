"""Charts of exploits and sweeps: EV against risk, equilibrium frequency bounds, and EV against an input.

An EV and its bounds are written with the decimals that it takes to tell close ones apart.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.figures.charts import (
    AxisScale,
    Baseline,
    Chart,
    Curve,
    Dot,
    ErrorBar,
    accent_colour,
    draw_x_axis,
)
from gtodesk.figures.drawing import action_colour, action_colours, draw_text, fill_rounded, split_rows
from gtodesk.figures.theme import Theme
from gtodesk.model.labels import Labels, percent
from gtodesk.model.preferences import MoneyFormat, Units
from gtosolver.analysis import (
    BoundedEv,
    Objective,
    OpponentResult,
    StrategyKey,
    SweepResult,
    SweptInput,
    best_points,
)
from gtosolver.arrays import Floats
from gtosolver.game import Action, Spot, rounded_text
from gtosolver.reports import Column, ColumnKind, ReportTable, text_column

_RISK_CLICK_PIXELS = 10  # from a point, or from the curve, that still count as a click on it
_SWEEP_CLICK_PIXELS = 24  # to either side of a point
_ROW_HEIGHT, _NAME_WIDTH, _SPAN_TEXT_WIDTH, _MIN_BAR_WIDTH = 44, 120, 150, 4
_EXACT_SPAN = 5e-4  # frequency bounds this close are written as one number
_SWEEP_UNITS = {SweptInput.STACK: "chips", SweptInput.BET_SIZE: "% of pot"}
_MAX_DECIMALS = 4
_CURVE_STEPS = 80


def strategy_name(choice: StrategyKey, money: MoneyFormat) -> str:
    if choice.aim is Objective.WITHIN:
        # In a tournament, the strategy with the best worst case is far from any equilibrium.
        safest = "Safest" if money.is_equal_worth else "Best GTO"
        return f"Risking {money.text(choice.risk)}" if choice.risk else safest
    names = {Objective.BASELINE: "GTO", Objective.WORST: "Worst GTO"}
    return names.get(choice.aim, "Max exploit")


class _RootScale(AxisScale):
    """From 0, by the square root, which gives room to the small risks where most is gained."""

    def fraction(self, values: Floats) -> Floats:
        return np.sqrt(np.maximum(values, 0) / self.high)

    def ticks(self, max_labels: float) -> Floats:
        top = math.floor(math.log10(self.high))
        ticks, gap = [0.0], 1 / max(2, max_labels)
        for tick in (step * 10.0**power for power in range(top - 3, top + 1) for step in (1, 2, 5)):
            if tick <= self.high and math.sqrt(tick / self.high) - math.sqrt(ticks[-1] / self.high) >= gap:
                ticks.append(tick)
        return np.array(ticks)


@dataclass(frozen=True, eq=False)
class RiskChart(Chart):
    """EV against risk. The line between two points is what blending their strategies is sure to reach."""

    response: OpponentResult
    money: MoneyFormat

    @classmethod
    def of(cls, title: str, response: OpponentResult, money: MoneyFormat) -> "RiskChart":
        risks, evs = _risks_and_evs(response)
        risks, evs = money.value(risks), money.value(evs)
        # A blend's straight line bends on this scale.
        between = np.union1d(risks, np.linspace(np.sqrt(risks[0]), np.sqrt(risks[-1]), _CURVE_STEPS) ** 2)
        curve = Curve("", between, np.interp(between, risks, evs))
        baseline = money.value(response.answer.baseline.ev)
        heights = np.append(evs, baseline)
        min_span = money.value(money.pot / 200)  # rounding noise must not fill the chart
        dots, answer = [], []
        for point, x, y in zip(response.points, risks, evs, strict=True):
            if point == response.answer.outcome:
                answer.append(Dot(x, y, fill=accent_colour, radius=6))
            else:
                dots.append(Dot(x, y, accent_colour, radius=4))
        return cls(
            f"{title} ({money.name})",
            f"Risk ({money.name}), with the small risks stretched",
            (curve,),
            response,
            money,
            x_scale=_RootScale(0, max(curve.x[-1], min_span)),
            y_scale=AxisScale(heights.min(), heights.max()).padded(0.08, min_span / 10),
            baseline=Baseline(baseline, "GTO"),
            dots=(*dots, *answer),
        )

    def table(self) -> ReportTable:
        risks, evs = _risks_and_evs(self.response)
        names = [strategy_name(p.choice, self.money) for p in self.response.points]
        gains = evs - self.response.answer.baseline.ev
        risk_help = "How far the worst case can fall below the game's value."
        columns = (
            Column("Risk", ColumnKind.MONEY, risks, risk_help),
            Column("EV", ColumnKind.MONEY, evs, "Against this opponent, over the whole game."),
            Column("Gain", ColumnKind.MONEY_CHANGE, gains, "Over GTO."),
        )
        return ReportTable((text_column("Strategy", names), *columns))

    def describe(self, box: QRectF, point: QPointF) -> str:
        choice = self.strategy_at(box, point)
        if choice is None:
            return ""
        found = next((each for each in self.response.points if each.choice == choice), None)
        lines = [strategy_name(choice, self.money)]
        if found:
            lines.append(f"EV {self.money.text(found.ev)}, worst case {self.money.text(found.worst_case)}")
        return "\n".join([*lines, "Click to open it in Explore."])

    def strategy_at(self, box: QRectF, point: QPointF) -> StrategyKey | None:
        """The strategy of the nearest point or, elsewhere on the curve, the one for the risk there."""
        risks, evs = map(self.money.value, _risks_and_evs(self.response))
        pixels = [self.place_of(box, *each) for each in zip(risks, evs, strict=True)]
        distances = [QLineF(point, pixel).length() for pixel in pixels]
        if min(distances) <= _RISK_CLICK_PIXELS:
            return self.response.points[int(np.argmin(distances))].choice
        risk = float(np.interp(point.x(), [pixel.x() for pixel in pixels], np.sqrt(risks))) ** 2
        on_curve = self.place_of(box, risk, float(np.interp(risk, risks, evs)))
        if not risks[0] < risk < risks[-1] or abs(on_curve.y() - point.y()) > _RISK_CLICK_PIXELS:
            return None
        in_chips = float(f"{risk / self.money.value(1.0):.2g}")
        return StrategyKey(Objective.WITHIN, self.response.model, in_chips)


def _risks_and_evs(response: OpponentResult) -> tuple[Floats, Floats]:
    value, points = response.answer.value, response.points
    return np.array([value.risk_of(p.worst_case) for p in points]), np.array([p.ev for p in points])


@dataclass(frozen=True, eq=False)
class FreedomChart:
    """For each action at a node, the lowest and the highest frequency that any equilibrium gives it."""

    title: str
    actions: tuple[Action, ...]
    bounds: tuple[tuple[float, float], ...]
    labels: Labels
    aspect: float = 2.6

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        heading, rest = split_rows(box, 18, 8)
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        height = min(_ROW_HEIGHT, (rest.height() - 16) / len(self.actions))
        plot = QRectF(rest.x() + _NAME_WIDTH, rest.y(), rest.width() - _NAME_WIDTH - _SPAN_TEXT_WIDTH, 0)
        colours = action_colours(self.actions, theme)
        for action, (low, high), colour in zip(self.actions, self.bounds, colours, strict=True):
            line = QRectF(rest.x(), plot.bottom(), rest.width(), height)
            track = QRectF(plot.x(), line.y() + 0.25 * height, plot.width(), 0.5 * height)
            span = QRectF(track.x() + low * (track.width() - _MIN_BAR_WIDTH), track.y(), 0, track.height())
            span.setWidth(_MIN_BAR_WIDTH + (high - low) * (track.width() - _MIN_BAR_WIDTH))
            name_box = line.adjusted(0, 0, _NAME_WIDTH - line.width() - 6, 0)
            draw_text(painter, name_box, self.labels.action(action), theme.text)
            fill_rounded(painter, track, theme.empty, 3)
            fill_rounded(painter, span, colour, 2)
            span_box = line.adjusted(line.width() - _SPAN_TEXT_WIDTH + 16, 0, 0, 0)
            draw_text(painter, span_box, span_text(low, high), theme.text)
            plot.setHeight(plot.height() + height)
        draw_x_axis(painter, plot, AxisScale(0, 100), theme)

    def table(self) -> ReportTable:
        low, high = np.array(self.bounds).T
        names = text_column("Action", [action.label for action in self.actions])
        return ReportTable(
            (names, Column("Lowest", ColumnKind.SHARE, low), Column("Highest", ColumnKind.SHARE, high))
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        return "A thin mark is a frequency that every GTO strategy shares. A wide bar is wiggle room."


def span_text(low: float, high: float) -> str:
    return f"exactly {percent(low)}" if high - low < _EXACT_SPAN else f"{percent(low)} to {percent(high)}"


@dataclass(frozen=True, eq=False)
class SweepChart(Chart):
    """Either chart of a sweep. Both have the same table and tooltips."""

    result: SweepResult
    player: int
    money: MoneyFormat

    def table(self) -> ReportTable:
        return self.result.table(self.player)

    def describe(self, box: QRectF, point: QPointF) -> str:
        if (index := self.point_at(box, point)) is None:
            return ""
        result, found = self.result, self.result.points[index]
        estimate = found.estimate.values[self.player]
        bounds = "exact" if found.estimate.exact else bounds_text(self.money, estimate)
        lines = [
            f"{result.subject}: {result.value_text(found.value)}",
            f"{result.spot.names[self.player]} EV {estimate_text(self.money, estimate)} ({bounds})",
        ]
        for action, frequency in zip(found.actions, found.frequencies, strict=True):
            lines.append(f"{Labels(found.estimate.spot, self.money).action(action)}: {percent(frequency)}")
        return "\n".join([*lines, "Click to open it in Explore."])

    def point_at(self, box: QRectF, point: QPointF) -> int | None:
        distances = [abs(self.place_of(box, each.value, 0).x() - point.x()) for each in self.result.points]
        return int(np.argmin(distances)) if distances and min(distances) <= _SWEEP_CLICK_PIXELS else None


def sweep_charts(result: SweepResult, player: int, money: MoneyFormat) -> tuple[SweepChart, SweepChart]:
    """The player's EV, and the frequencies at the watched line."""
    names, where = result.spot.names, Labels(result.spot, money).node(result.node)
    values = np.array([each.value for each in result.points])
    estimates = money.value(result.estimates(player))
    ev = Curve("EV", values, estimates[0], partial(Theme.player, player=player))
    best = {each.value for each in best_points(result.points, player)}
    evs = SweepChart(
        f"{names[player]} EV ({money.name})",
        f"{result.subject} ({_SWEEP_UNITS.get(result.axis.varied, '%')})",
        (ev,),
        result,
        player,
        money,
        x_scale=AxisScale.around(np.array(result.values)).padded(0.03),
        # Rounding noise must not fill the chart.
        y_scale=AxisScale.around(estimates.ravel()).padded(0.08, money.value(money.pot) / 5000),
        note="Whiskers are the margin of error. Filled points may be the best.",
        error_bars=tuple(map(ErrorBar, values, *estimates[1:])),
        dots=tuple(dot if dot.x in best else dot._replace(fill=None) for dot in ev.dots(4)),
        aspect=1.6,
    )
    actions = tuple(each.action for each in result.series)
    curves = tuple(
        Curve(each.name, values, 100 * each.frequencies, partial(action_colour, actions, index))
        for index, each in enumerate(result.series)
    )
    return evs, replace(
        evs,
        title=f"{where}: {names[result.node.player or 0]}'s strategy (%)",
        curves=curves,
        y_scale=AxisScale(0, 100),
        note=curves[0].name if len(curves) == 1 else "",
        error_bars=(),
        dots=tuple(dot for curve in curves for dot in curve.dots()),
    )


def estimate_text(money: MoneyFormat, estimate: BoundedEv, unit: bool = False) -> str:
    """Chips are named only if `unit` is set."""
    return _amount_text(money, estimate.ev, estimate, unit)


def bounds_caveat(spot: Spot) -> str:
    """A sentence to add, with its space, where best responses do not enclose the game's value."""
    cause = spot.payoffs.circumstance.capitalize()
    return "" if spot.payoffs.is_constant_sum else f" {cause}, these bounds are a guide and not a proof."


def bounds_text(money: MoneyFormat, estimate: BoundedEv) -> str:
    return f"{_amount_text(money, estimate.low, estimate)} to {_amount_text(money, estimate.high, estimate)}"


def _amount_text(money: MoneyFormat, amount: float, estimate: BoundedEv, unit: bool = False) -> str:
    """Two digits of the gap between the bounds are shown: more would claim what is not known."""
    gap = max(money.value(estimate.high - estimate.low), 10.0**-_MAX_DECIMALS)
    decimals = min(max(1 - math.floor(math.log10(gap)), 1), _MAX_DECIMALS)
    number = rounded_text(money.value(amount), decimals)
    if money.name == Units.POT.value:
        return f"{number}% of the pot" if unit else f"{number}%"
    return f"{number} {money.name}" if unit or money.name != Units.CHIPS.value else number
