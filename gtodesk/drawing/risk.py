"""EV against risk, from the best equilibrium to the full best response."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from gtodesk.drawing.axes import AXIS_WIDTH, Scale, draw_axes, place_in
from gtodesk.drawing.lines import Curve, draw_curves
from gtodesk.drawing.text import RIGHT, draw_text, rows_of
from gtodesk.state.units import Money
from gtodesk.theme.colours import Theme
from gtosolver.arrays import Floats
from gtosolver.exploit.findings import Response
from gtosolver.exploit.results import Aim, Choice
from gtosolver.solution.reports.table import Column, Kind, Table, text_column

_REACH = 10  # pixels from a point, or from the curve, that still count as a click on it


def strategy_name(choice: Choice, money: Money) -> str:
    if choice.aim is Aim.WITHIN:
        return f"Best within {money.text(choice.risk)}" if choice.risk else "Best equilibrium"
    names = {Aim.BASELINE: "Baseline equilibrium", Aim.WORST: "Worst equilibrium"}
    return names.get(choice.aim, "Best response")


@dataclass(frozen=True, eq=False)
class RiskChart:
    """The line between two points is what blending their strategies is sure to reach."""

    title: str
    response: Response
    money: Money
    aspect: float = 1.7

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, (x_scale, y_scale) = _plot(box), self._scales()
        draw_text(
            painter, rows_of(box, 16)[0], f"{self.title} ({self.money.name})", theme.text, 12, bold=True
        )
        draw_axes(painter, box, plot, (x_scale, y_scale), f"Risk ({self.money.name})", theme)
        self._draw_baseline(painter, box, theme)
        risks, evs = (self.money.value(figures) for figures in self._figures())
        draw_curves(
            painter, plot, [Curve("", risks, evs, lambda theme: theme.accent)], x_scale, y_scale, theme
        )
        self._draw_points(painter, box, theme)

    def table(self) -> Table:
        risks, evs = self._figures()
        return Table(
            (
                text_column("Strategy", [strategy_name(p.choice, self.money) for p in self.response.points]),
                Column("Risk", Kind.MONEY, risks, "How far the worst case can fall below the game's value."),
                Column("EV", Kind.MONEY, evs, "Against this opponent, over the whole game."),
                Column("Gain", Kind.MONEY_CHANGE, evs - self.response.answer.baseline.ev, "On the baseline."),
            )
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        choice = self.choice_at(box, point)
        if choice is None:
            return ""
        found = next((each for each in self.response.points if each.choice == choice), None)
        lines = (
            [f"EV {self.money.text(found.ev)}, worst case {self.money.text(found.worst_case)}"]
            if found
            else []
        )
        return "\n".join([strategy_name(choice, self.money), *lines, "Click to open it in the explorer."])

    def choice_at(self, box: QRectF, point: QPointF) -> Choice | None:
        """The strategy of the nearest point or, elsewhere on the curve, the one for the risk there."""
        risks, evs = self._figures()
        distances = [
            QLineF(point, self.place_of(box, *each)).length() for each in zip(risks, evs, strict=True)
        ]
        if min(distances) <= _REACH:
            return self.response.points[int(np.argmin(distances))].choice
        plot = _plot(box)
        risk = (point.x() - plot.left()) / plot.width() * self._scales()[0].high / self.money.value(1.0)
        on_curve = self.place_of(box, risk, float(np.interp(risk, risks, evs)))
        if not risks[0] < risk < risks[-1] or abs(on_curve.y() - point.y()) > _REACH:
            return None
        return Choice(Aim.WITHIN, self.response.model, float(f"{risk:.2g}"))

    def place_of(self, box: QRectF, risk: float, ev: float) -> QPointF:
        return place_in(_plot(box), self._scales(), self.money.value(risk), self.money.value(ev))

    def _figures(self) -> tuple[Floats, Floats]:
        value, points = self.response.answer.value, self.response.points
        return np.array([value.risk_of(p.worst_case) for p in points]), np.array([p.ev for p in points])

    def _scales(self) -> tuple[Scale, Scale]:
        risks, evs = self._figures()
        heights = self.money.value(np.append(evs, self.response.answer.baseline.ev))
        least = self.money.pot / 200  # rounding noise must not fill the chart
        margin = max(0.08 * float(np.ptp(heights)), self.money.value(least) / 10)
        return Scale(0, self.money.value(float(max(risks[-1], least)))), Scale(
            heights.min() - margin, heights.max() + margin
        )

    def _draw_baseline(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        plot, y = _plot(box), self.place_of(box, 0, self.response.answer.baseline.ev).y()
        painter.setPen(QPen(theme.muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        label = QRectF(plot.left(), y - 17, plot.width() - 8, 16)
        draw_text(painter, label, "Baseline equilibrium", theme.muted, 10, RIGHT)

    def _draw_points(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        are_answer = [point == self.response.answer.outcome for point in self.response.points]
        for is_answer, risk, ev in sorted(zip(are_answer, *self._figures(), strict=True)):
            painter.setPen(QPen(theme.text if is_answer else theme.accent, 2))
            painter.setBrush(theme.accent if is_answer else theme.panel)
            painter.drawEllipse(self.place_of(box, risk, ev), 4 + 2 * is_answer, 4 + 2 * is_answer)
        painter.restore()


def _plot(box: QRectF) -> QRectF:
    return box.adjusted(AXIS_WIDTH + 6, 26, -16, -32)
