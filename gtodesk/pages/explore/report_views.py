"""Explore's report views: both ranges, runouts, blockers and convergence charts."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QSplitter, QStackedLayout

from gtodesk.figures.charts import AxisScale, Chart, Curve, convergence_chart
from gtodesk.figures.drawing import action_colour
from gtodesk.figures.hand_grid import Measure
from gtodesk.figures.node_reports import BlockerGrid, BothRangesFigure, RunoutChart
from gtodesk.figures.tables import TableFigure
from gtodesk.figures.theme import Theme
from gtodesk.model.draft import FLOP_CARDS
from gtodesk.model.labels import Labels
from gtodesk.pages.explore.node_selection import LivePanel, NodeSelection, ReportRequester
from gtodesk.widgets.basics import ElidedLabel, EmptyState, Label, Notice, container, hbox, vbox
from gtodesk.widgets.card_grids import CardPicker
from gtodesk.widgets.controls import DropDown, Segmented
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.job_bar import JobProgress
from gtodesk.widgets.live_chart import LiveChart
from gtosolver.arrays import Floats
from gtosolver.cards import PLAYERS, card_name
from gtosolver.game import NodeKind, actor
from gtosolver.reports import (
    STREET_NAMES,
    LineAroundDeal,
    RunoutGrouping,
    RunoutReport,
    blocker_report,
    last_deal,
    rarity,
    runout_report,
)
from gtosolver.solution import NodeView, StrategyOrigin

_NOT_SHOWN = "The exact solve, which is not on show yet. The strategy on show is the quick one."


class RangesPanel(LivePanel):
    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.ranges = FigureView()
        self.setLayout(vbox(self.ranges))

    def refresh(self, view: NodeView) -> None:
        measure = self.selection.options.measure
        shown = Measure.STRATEGY if measure is Measure.COST else measure
        self.ranges.set_figure(BothRangesFigure(view, Labels.of(view), shown), view)


class ReportPanel(LivePanel):
    """A chart and a table of a report that reads more than the current node."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.chart, self.table, self.notice, self.empty = FigureView(), TableView(), Notice(), EmptyState()
        self.requester = ReportRequester(self, selection.study)
        self.requester.ready.connect(self.refresh_soon)
        self.requester.due.connect(self.refresh_soon)
        self.requester.failed.connect(self._show_error)
        self._parts = QSplitter(childrenCollapsible=False)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._parts)
        self._stack.addWidget(self.empty)

    def arrange(self, left: QLayout, right: QLayout, sizes: list[int]) -> None:
        for layout in (left, right):
            self._parts.addWidget(container(layout))
        self._parts.setHandleWidth(14)
        self._parts.setSizes(sizes)

    def explain(self, title: str, text: str) -> None:
        """Say why there is no report here."""
        self.requester.forget()
        self.blank()
        self.empty.set_text(title, text)
        self._stack.setCurrentWidget(self.empty)

    def show_parts(self) -> None:
        self._stack.setCurrentWidget(self._parts)

    def blank(self) -> None:
        self.chart.set_figure(None)
        self.table.set_figure(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.requester.stop()

    def _show_error(self, text: str) -> None:
        self.notice.show_message(text, "error")


class RunoutsPanel(ReportPanel):
    """Below a deal, it shows the current line on each card that could have come instead."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.picker = CardPicker()
        self._heading, self._status = ElidedLabel(role="heading"), Label(role="caption")
        self.grouping = Segmented([(grouping.value, grouping) for grouping in RunoutGrouping])
        self.whose = ElidedLabel(role="heading")
        self._to_resolve: LineAroundDeal | None = None
        self.progress = JobProgress()
        self.progress.hide()
        self.picker.setMinimumHeight(4 * 20)
        self.picker.setMaximumHeight(4 * 28)
        self.chart.setMinimumHeight(80)
        self.picker.card_clicked.connect(self._deal)
        self.chart.clicked.connect(self._deal_at)
        self.table.row_picked.connect(self._deal_row)
        self.grouping.changed.connect(self.refresh_soon)
        self.requester.cancelled.connect(partial(self._resolve, None))
        self.requester.failed.connect(self.progress.hide)
        heading = hbox(self._heading, None, self._status)
        left = vbox(heading, self.picker, self.notice, self.progress, self.chart, spacing=6)
        left.setStretchFactor(self.picker, 2)
        left.setStretchFactor(self.chart, 3)
        above = hbox(self.whose, Label("Group by", "muted"), self.grouping, grow=[self.whose])
        self.arrange(left, vbox(above, self.table), [5400, 4600])

    def refresh(self, view: NodeView) -> None:
        deal = last_deal(view.position, past_forced=True) if view.spot.deck.has_cards else None
        if deal is None:
            self.explain(
                "No card has been dealt yet", "Follow a line to the end of a street to compare its runouts."
            )
            return
        self.show_parts()
        board, is_due = view.position.board, view.node.kind is NodeKind.DEAL
        self.picker.set_cards(() if is_due else board[-1:], board if is_due else board[:-1])
        street, labels = STREET_NAMES[view.node.street + is_due], Labels.of(view)
        if is_due:
            after = labels.node(view.node.past_forced()).removeprefix(street) if deal.after else ""
            self._heading.setText(f"Choose the {street.lower()}{after}")
        else:
            self._heading.setText(labels.node(view.node))
        resolve = deal == self._to_resolve
        self.requester.request(
            "Runouts",
            (deal, resolve),
            lambda solution, progress: runout_report(solution, deal, resolve, progress),
        )
        report = self.requester.report
        waiting = "Cancelled" if self.requester.is_cancelled else "Reading every card…"
        source = "Quick solve" if view.is_quick else f"Iteration {report and report.iteration}"
        self._status.setText(source if report else waiting)
        job = self.requester.job if resolve and report is None else None
        self.progress.setVisible(job is not None)
        if job is not None and job is not self.progress.job:
            self.progress.follow(job)
        if report is None:
            self.blank()
            self.whose.setText("")
            self.notice.clear()
        else:
            self._show(report, view, None if is_due else board[-1])

    def _show(self, report: RunoutReport, view: NodeView, current: int | None) -> None:
        options = self.selection.options
        player = (report.actor or 0) if options.player is None else options.player
        labels = Labels.of(view, player)
        chart = RunoutChart(report, labels, player, options.measure, self.grouping.value(), current)
        self.chart.set_figure(chart, view)
        self.whose.setText(labels.player(player) + ("" if player == report.actor else ", not to act"))
        self.table.ticked = () if current is None else {card_name(current)}
        self.table.set_figure(TableFigure(f"{labels.player(player)} runouts", chart.table(), labels), view)
        if report.origin is StrategyOrigin.PENDING:
            text = "The cards without an EV need a solve of their own on this line."
            if view.is_quick and len(report.board) == FLOP_CARDS:
                text = "A quick solve works out a turn when you deal it. For EVs here, each needs its solve."
            self.notice.show_message(
                text, "info", [("Solve every card", partial(self._resolve, report.deal))]
            )
        else:
            self.notice.clear()

    def _resolve(self, deal: LineAroundDeal | None) -> None:
        self._to_resolve = deal
        self.refresh_soon()

    def _deal(self, card: int) -> None:
        if (step := self.selection.navigator.last_deal()) is not None:
            self.selection.navigator.deal(card, step)

    def _deal_at(self, point: QPointF) -> None:
        chart = self.chart.figure
        if isinstance(chart, RunoutChart) and (card := chart.card_at(self.chart.box, point)) is not None:
            self._deal(card)

    def _deal_row(self, row: int) -> None:
        chart = self.chart.figure
        if isinstance(chart, RunoutChart) and chart.grouping is RunoutGrouping.CARD and row > 0:
            self._deal(chart.report.cards[row - 1])


class BlockersPanel(ReportPanel):
    """For the bet that is being faced here, or for any that could be made."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.bet = DropDown("Bet", letters=None)
        self.bet.activated.connect(self.refresh_soon)
        left = vbox(hbox(Label("After", "muted"), self.bet, None), self.notice, self.chart)
        self.arrange(left, vbox(self.table), [7200, 2800])

    def refresh(self, view: NodeView) -> None:
        labels = Labels.of(view)
        bets = _bets_at(view, labels) if view.spot.deck.has_cards else []
        if not bets:
            self.explain(
                "No bet here", "Go to a node where a player can bet or faces a bet, to see which cards help."
            )
            return
        self.show_parts()
        self.bet.offer(bets)
        line = self.bet.value()
        if line != view.line:
            self.requester.request(
                "Blockers",
                line,
                lambda solution, progress: solution.view(line, False, resolve=True, progress=progress),
            )
        facing = view if line == view.line else self.requester.report
        if facing is None:
            self.blank()
            return
        figure = BlockerGrid(blocker_report(facing), labels)
        self.chart.set_figure(figure, facing)
        self.table.set_figure(TableFigure("Blockers", figure.table(), labels), facing)
        self.notice.show_message(remark.full if (remark := rarity(facing)) else "")


def _bets_at(view: NodeView, labels: Labels) -> list[tuple[str, str]]:
    """The name of each bet that is faced or can be made here, and the line that follows it."""
    return [
        (f"{labels.player(actor(node))}: {labels.action(node.actions[choice])}", after.line)
        for after in view.position.bets_in_reach()
        for node, _, choice in after.steps[-1:]
    ]


class ConvergencePanel(LivePanel):
    """A node's frequencies are recorded while it is being watched."""

    DELAY_MILLISECONDS = 250

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.exploitability = LiveChart(
            "By iteration: what a perfect opponent would gain, in percent of the starting pot."
        )
        self.evs = LiveChart("Both players' EVs at the start of the spot, by iteration.")
        self.frequencies = LiveChart(
            "This node's action frequencies, at the iterations when it was on screen."
        )
        self._traces: dict[str, dict[int, Floats]] = {}
        self._drawn: tuple[object, ...] = ()
        self.whose = ElidedLabel(_NOT_SHOWN, "caption")
        charts = (self.exploitability, self.evs, self.frequencies)
        row = hbox(*charts, spacing=10, grow=charts)
        self.setLayout(vbox(self.whose, row, spacing=2))
        selection.changed.connect(self._record)
        selection.study.progressed.connect(self.refresh_soon)

    def refresh(self, view: NodeView) -> None:
        solve = self.selection.study.solve
        assert solve is not None
        labels, history = Labels.for_spot(view.spot), solve.history
        iteration = solve.iteration if view.is_quick else view.iteration
        state = (view.line, view.is_quick, view.origin, iteration, len(history), labels.money)
        if state == self._drawn:
            return
        self._drawn = state
        ev_title = "Exact solve's start EV" if view.is_quick else "Start EV"
        self.whose.setVisible(view.is_quick)
        self.frequencies.setVisible(not view.is_quick)
        exploitability = convergence_chart(history, iteration)
        if view.is_quick:
            exploitability = replace(exploitability, title="Exact solve's exploitability (%)")
            # An export of these charts must not be labelled as the quick solve's.
            view = replace(
                view, is_quick=False, accuracy=solve.progress.accuracy, origin=StrategyOrigin.SOLVING
            )
        iterations = exploitability.curves[0].x
        evs = np.array([check.ev for check in history]).reshape(-1, 2)
        moneys = [Labels.for_spot(view.spot, player).money for player in PLAYERS]
        ev_title += f" ({moneys[0].name})" if view.spot.tournament else ""
        by_player = (
            Curve(labels.player(p), iterations, moneys[p].value(evs[:, p]), partial(Theme.player, player=p))
            for p in PLAYERS
        )
        by_iteration = partial(Chart, x_label=exploitability.x_label, x_scale=exploitability.x_scale)
        by_action = self._frequency_curves(view, labels)
        self.exploitability.set_figure(exploitability, view)
        self.evs.set_figure(by_iteration(ev_title, curves=tuple(by_player)), view)
        percents = by_iteration("Frequency (%)", curves=by_action, y_scale=AxisScale(0, 100))
        self.frequencies.set_figure(percents, view)

    def _frequency_curves(self, view: NodeView, labels: Labels) -> tuple[Curve, ...]:
        trace = self._traces.get(view.line, {})
        percents = 100 * np.array(list(trace.values())).reshape(len(trace), len(view.actions))
        return tuple(
            Curve(
                labels.short_action(action),
                np.array(list(trace), float),
                percents[:, index],
                partial(action_colour, view.actions, index),
            )
            for index, action in enumerate(view.actions)
        )

    def _record(self) -> None:
        view = self.selection.view
        if view is None:
            self._traces, self._drawn = {}, ()
        elif not view.is_quick and np.isfinite(view.frequencies).all():
            self._traces.setdefault(view.line, {})[view.iteration] = view.frequencies
