"""Live charts of the solve: exploitability, both EVs, and this node's frequencies, by iteration."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.lines import Curve, LineChart, draw_heading
from gtodesk.drawing.shapes import action_colours
from gtodesk.jobs.turns import Redraw
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.state.preferences import preferences
from gtodesk.theme.colours import Theme
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import column, plain_tip, row
from gtodesk.widgets.exports import show_export_menu
from gtodesk.widgets.plot import Plot
from gtosolver.arrays import Floats
from gtosolver.poker.deck import PLAYERS
from gtosolver.solution.view import NodeView
from gtosolver.spot.tree import Action

_HEADING_HEIGHT = 16
_X_LABEL = "Iteration"


class LiveChart(QWidget):
    """A pyqtgraph plot of a `LineChart`, below its title and key."""

    def __init__(self, meaning: str, log: bool = False) -> None:
        super().__init__()
        self.figure: LineChart | None = None
        self.view: NodeView | None = None
        self.plot = Plot(log_y=log)
        self.plot.setMinimumSize(90, 60)
        self.plot.getPlotItem().getAxis("left").setWidth(34)
        self._lines: list[Any] = []
        self._redraw = Redraw(self, self._draw)
        self.setToolTip(plain_tip(meaning))
        self.setLayout(column(self.plot))
        self.setContentsMargins(0, _HEADING_HEIGHT, 0, 0)

    def set_figure(self, figure: LineChart, view: NodeView) -> None:
        self.figure, self.view = figure, view
        self._redraw.ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure is not None:
            with QPainter(self) as painter:
                heading = QRectF(0, 0, self.width(), _HEADING_HEIGHT)
                draw_heading(painter, heading, self.figure.title, self.figure.curves, current_theme())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def _draw(self) -> None:
        assert self.figure is not None
        curves = self.figure.curves
        while len(self._lines) < len(curves):
            self._lines.append(self.plot.add_curve(partial(self._colour, len(self._lines))))
        for line, curve in zip(self._lines, curves, strict=False):
            colour = curve.colour(current_theme())
            dot = {"symbol": "o" if len(curve.x) == 1 else None, "symbolSize": 6, "symbolPen": None}
            points = (curve.x, curve.y) if np.isfinite(curve.y).any() else ([], [])  # or pyqtgraph warns
            line.setData(*points, pen={"color": colour, "width": 2}, symbolBrush=colour, **dot)
        for line in self._lines[len(curves) :]:
            line.setData([], [])
        last = max((curve.x[-1] for curve in curves if len(curve.x)), default=0)
        self.plot.getPlotItem().setXRange(
            0, max(last, self.view.iteration if self.view else 0, 5), padding=0.04
        )
        self.update(0, 0, self.width(), _HEADING_HEIGHT)

    def _colour(self, index: int, theme: Theme) -> QColor:
        curves = self.figure.curves if self.figure else ()
        return curves[index].colour(theme) if index < len(curves) else theme.text


class ChartsPanel(LivePanel):
    """A node's frequencies are recorded while it is being watched."""

    DELAY_MILLISECONDS = 250

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self.exploitability = LiveChart(
            "By iteration: what a perfect opponent would gain, in percent of the starting pot.",
            True,
        )
        self.evs = LiveChart("Both players' EVs at the start of the spot, by iteration.")
        self.frequencies = LiveChart(
            "This node's action frequencies, at the iterations when it was on screen."
        )
        self.frequencies.plot.getPlotItem().setYRange(0, 100, padding=0.05)
        self._traces: dict[str, dict[int, Floats]] = {}
        self._drawn: tuple[object, ...] = ()
        layout = row(spacing=10)
        for chart in (self.exploitability, self.evs, self.frequencies):
            layout.addWidget(chart, 1)
        self.setLayout(layout)
        focus.changed.connect(self._record)
        focus.study.progressed.connect(self.refresh_soon)

    def refresh(self, view: NodeView) -> None:
        solve = self.focus.study.solve
        assert solve is not None
        labels, history = Labels(view.spot, preferences.money(view.spot)), solve.history
        state = (view.line, view.iteration, len(history), labels.money)
        if state == self._drawn:
            return
        self._drawn = state
        iterations = np.array([check.iteration for check in history], float)
        gaps = np.array([check.exploitability_percent for check in history])
        gap = Curve(
            "Exploitability", iterations, np.where(gaps > 0, gaps, np.nan), lambda theme: theme.accent
        )
        evs = labels.money.value(np.array([check.ev for check in history]).reshape(-1, 2))
        by_player = (
            Curve(labels.player(p), iterations, evs[:, p], partial(Theme.player, player=p)) for p in PLAYERS
        )
        charts = (
            (self.exploitability, LineChart("Exploitability (%)", _X_LABEL, (gap,), log=True)),
            (self.evs, LineChart("Start EV", _X_LABEL, tuple(by_player))),
            (self.frequencies, LineChart("Frequency (%)", _X_LABEL, self._frequency_curves(view, labels))),
        )
        for chart, figure in charts:
            chart.set_figure(figure, view)

    def _frequency_curves(self, view: NodeView, labels: Labels) -> tuple[Curve, ...]:
        trace = self._traces.get(view.line, {})
        shares = 100 * np.array(list(trace.values())).reshape(len(trace), len(view.actions))
        return tuple(
            Curve(
                labels.action(action),
                np.array(list(trace), float),
                shares[:, index],
                partial(_colour, view.actions, index),
            )
            for index, action in enumerate(view.actions)
        )

    def _record(self) -> None:
        view = self.focus.view
        if view is None:
            self._traces, self._drawn = {}, ()
        elif np.isfinite(view.frequencies).all():
            self._traces.setdefault(view.line, {})[view.iteration] = view.frequencies


def _colour(actions: tuple[Action, ...], index: int, theme: Theme) -> QColor:
    return action_colours(actions, theme)[index]
