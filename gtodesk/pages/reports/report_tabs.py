"""The tabs of an aggregated report: Flops, Turns, Hands and Compare sizes.

Each reads the folder on a worker, and follows it as it fills.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from gtodesk.figures.analysis_charts import bounds_caveat
from gtodesk.figures.drawing import (
    Figure,
)
from gtodesk.figures.hand_grid import Measure
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.report_answers import STRATEGY, board_answer, hands_answer, measured, sizes_answer
from gtodesk.model.scheduler import Job, Scheduler, error_message
from gtodesk.pages.reports.report_figures import AveragedGrid, BoardChart, size_chart
from gtodesk.tasks import TaskFunction
from gtodesk.widgets.basics import (
    EmptyState,
    Label,
    button,
    container,
    hbox,
    splitter,
    stacked,
    vbox,
)
from gtodesk.widgets.controls import DropDown, Segmented
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.job_bar import JobBar
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.batch import (
    TEXTURE_CLASSES,
    AggregateReport,
    AveragedHands,
    Batch,
    BatchSnapshot,
    KnownTurns,
    SizeComparison,
    Standings,
    Texture,
    averaged_hands,
    compute_standings,
    deal_before,
    flop_report,
    further_target,
    turn_deals,
    turn_decisions,
    turn_report,
    turn_table,
    unsolved_turns,
)
from gtosolver.cards import PLAYERS
from gtosolver.errors import InputError
from gtosolver.game import BettingTree, Node, Spot
from gtosolver.progress import ProgressToken
from gtosolver.reports import ColumnKind, ReportTable, RunoutGrouping

_BAR_WIDTH = 420

_FLOP_GROUPINGS = [("Flop", None), *((texture.value, texture) for texture in Texture)]
_TURN_GROUPINGS = [
    ("Turn's effect", RunoutGrouping.EFFECT),
    ("Turn's rank", RunoutGrouping.RANK),
    *_FLOP_GROUPINGS,
]

_FROM_QUICK = "These are estimates from quick solves, whose margins are no proof. Exact solves give bounds."


@dataclass(frozen=True, eq=False)
class ReportScope:
    """What the controls above the tabs have chosen. `line` is that of a decision on the flop."""

    snapshot: BatchSnapshot
    candidate: str
    line: str
    kinds: tuple[str, ...]

    @property
    def batch(self) -> Batch:
        return self.snapshot.shown[self.candidate]

    @property
    def key(self) -> Hashable:
        return self.batch.path, self.batch.key, self.line, self.kinds

    def report(self) -> AggregateReport:
        return flop_report(self.batch, self.snapshot.results[self.batch.path], self.line).filtered(self.kinds)

    def title(self, subject: str, flops: int, is_quick: bool) -> str:
        """A picture is seen without the page, so this names all that was chosen."""
        kinds = f" ({', '.join(self.kinds)})" if self.kinds else ""
        how = ", by quick solves" if is_quick else ""
        return f"{subject}, on {flops:,} flop{'' if flops == 1 else 's'}{kinds}{how}"

    def subject(self, node: Node) -> str:
        sizes = f" with {self.candidate}" if self.candidate else ""
        return Labels.for_spot(self.batch.plan.spot).path(node) + sizes


class ReportTab(QWidget):
    """Other choices cancel a reading. Newer results wait for it, or a fast batch would never be shown."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        self.empty, self._body = EmptyState(), QWidget()
        self._stack = stacked(self.empty, self._body)
        self.result: Any = None
        self.scope: ReportScope | None = None
        self._scheduler, self._bar = scheduler, JobBar()
        self._bar.setFixedWidth(_BAR_WIDTH)
        self._bar.cancelled.connect(self._follow_cancel)
        self.empty.buttons.addWidget(self._bar)
        self._asked: tuple[Hashable, BatchSnapshot | None] | None = None

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        """The tab's own choices, and work that returns None where there is no flop to show."""
        raise NotImplementedError

    def draw(self, scope: ReportScope, result: Any) -> None:
        raise NotImplementedError

    def figures(self) -> Sequence[Figure | None]:
        raise NotImplementedError

    def job(self, scope: ReportScope) -> Job:
        return Job(self._scheduler, "Report", scope.batch.path.name, text="Reading")

    def report(self) -> AggregateReport | None:
        """For PioSOLVER's CSV."""
        return None

    @property
    def is_reading(self) -> bool:
        return self._bar.is_busy

    def lay_out(self, controls: QLayout, answer: ResultView, *below: QWidget) -> None:
        self._body.setLayout(vbox(answer))
        self.setLayout(vbox(controls, self._stack, *below, grow=[self._stack]))
        self.setContentsMargins(0, 6, 0, 0)

    def follow(self, scope: ReportScope) -> None:
        self.scope = scope
        self.refresh()

    def refresh(self) -> None:
        if (scope := self.scope) is None:
            return
        choices, work = self.reading(scope)
        asked = ((scope.key, choices), scope.snapshot)
        if self._asked is None or asked[0] != self._asked[0]:
            self.stop()
            self.result = None
            self._explain("", "Reading…")
        elif self.is_reading or asked == self._asked:
            self._draw()
            return
        self._asked = asked
        self._bar.run(self.job(scope), work, self._take, self._show_error)

    def reread(self) -> None:
        """For news in the folder that a snapshot does not cover."""
        self._asked = self._asked and (self._asked[0], None)
        self.refresh()

    def stop(self) -> None:
        if self.is_reading:
            self._bar.clear()
            self._asked = None

    def _take(self, result: Any) -> None:
        self._bar.clear()
        self._accept(result)
        if self._asked and self.scope and self._asked[1] is not self.scope.snapshot:
            self.refresh()

    def _accept(self, result: Any) -> None:
        self.result = result
        if result is None and self.scope is not None:
            why = "None passes the filter." if self.scope.kinds else "The report fills in as flops finish."
            self._explain("No finished flop", why)
        self._draw()

    def _draw(self) -> None:
        if self.result is not None and self.scope is not None:
            self.draw(self.scope, self.result)
            self._stack.setCurrentWidget(self._body)

    def _follow_cancel(self) -> None:
        self._asked = None
        if self.result is None:
            self._explain("Cancelled", "Come back to this tab to read it again.")

    def _show_error(self, error: Exception) -> None:
        self.result = None
        self._explain("There is no such report", error_message(error))

    def _explain(self, title: str, text: str) -> None:
        self.empty.set_text(title, text)
        self._stack.setCurrentWidget(self.empty)


class _BoardRows(NamedTuple):
    report: AggregateReport
    rows: ReportTable
    flops: int


class _ChartView(FigureView):
    double_clicked = Signal(QPointF)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit(event.position())


class _BoardTab(ReportTab):
    """Flops stand from the highest bar to the lowest, unless the user has sorted the table."""

    flop_opened = Signal(object, str)  # with the line
    kind_opened = Signal(object, str)  # a texture, and its kind

    def __init__(
        self, scheduler: Scheduler, groupings: Sequence[tuple[str, object]], *controls: QWidget
    ) -> None:
        super().__init__(scheduler)
        self.grouping, self.measure = DropDown("Group by", groupings), DropDown("Show", letters=8)
        self.chart, self.table = _ChartView(), TableView()
        self.answer = ResultView({CHART: self.chart, TABLE: self.table})
        choices = (Label("By", "muted"), self.grouping, Label("Show", "muted"), self.measure)
        self.lay_out(hbox(*controls, *choices, *[None] * (not controls)), self.answer)
        self.grouping.activated.connect(self.refresh)
        self.measure.activated.connect(self._draw_chart)
        self.table.horizontalHeader().sectionClicked.connect(self._draw_chart)
        self.table.doubleClicked.connect(self._open_cell)
        self.chart.double_clicked.connect(self._open_bar)

    def draw(self, scope: ReportScope, result: _BoardRows) -> None:
        report, rows, flops = result
        title = scope.title(scope.subject(report.node), flops, report.is_quick)
        self.table.set_figure(TableFigure(title, rows, _labels_at(report.spot, report.node)), report.spot)
        names = [each.name for each in rows.columns[1:] if each.action is None]
        self.measure.offer([(name, name) for name in names])
        self._draw_chart()

    def figures(self) -> Sequence[Figure | None]:
        return self.chart.figure, self.table.figure

    def report(self) -> AggregateReport | None:
        return self.result.report if self.result else None

    def _draw_chart(self) -> None:
        if (shown := self.table.figure) is None or self.result is None:
            return
        report, rows, measure = self.result.report, shown.rows, self.measure.value()
        labels, is_by_flop = _labels_at(report.spot, report.node), rows.columns[0].kind is ColumnKind.CARDS
        if is_by_flop and self.table.sorted_by is None:
            rows = rows.take(np.append(0, 1 + np.argsort(-measured(rows, measure)[1:], kind="stable")))
        self.chart.set_figure(BoardChart(f"{measure}: {shown.title}", rows, labels, measure), report.spot)
        hint = "Double-click a group to see its flops." * isinstance(self.grouping.value(), Texture)
        self.answer.say(
            board_answer(report, None if is_by_flop else self.result.rows, measure, labels),
            "Double-click a flop to open it in Explore." if is_by_flop else hint,
        )

    def _open_cell(self, index: QModelIndex) -> None:
        self._open(self.table.rows.columns[0].values[index.row()])

    def _open_bar(self, point: QPointF) -> None:
        chart = self.chart.figure
        if isinstance(chart, BoardChart) and (row := chart.row_at(self.chart.box, point)):
            self._open(chart.rows.columns[0].values[row])

    def _open(self, name: str) -> None:
        report, texture = self.result.report, self.grouping.value()
        if name in TEXTURE_CLASSES.get(texture, ()):
            self.grouping.set_value(None)
            self.kind_opened.emit(texture, name)
        elif flop := next((flop for flop in report.flops if flop.name == name), None):
            self.flop_opened.emit(flop, " ".join(deal_before(report.node).before))


class FlopsTab(_BoardTab):
    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler, _FLOP_GROUPINGS)

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        texture = self.grouping.value()

        def read(_: ProgressToken) -> _BoardRows | None:
            report = scope.report()
            return _BoardRows(report, report.table(texture), len(report.flops)) if report.flops else None

        return texture, read


class _UnsolvedTurns(NamedTuple):
    flops: int


class TurnsTab(_BoardTab):
    """The turns of quick solves take minutes to solve, so that waits for a click, and joins the queue."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.flop_line, self.decision = DropDown("Flop line"), DropDown("Decision on the turn")
        super().__init__(scheduler, _TURN_GROUPINGS, Label("After", "muted"), self.flop_line, self.decision)
        self._tree: BettingTree | None = None
        self._known: dict[tuple[str, str | None], KnownTurns] = {}
        self._may_solve = False
        self.solve_button = button("Solve the turns", self._solve_turns, "primary")
        self.empty.buttons.addWidget(self.solve_button)
        self.solve_button.hide()
        for choice in (self.flop_line, self.decision):
            choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self.refresh)

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        line, grouping = self._chosen_line(scope), self.grouping.value()
        # Turns that were only read are kept for one line. Those that were solved are all kept.
        source = (scope.batch.key, None if scope.batch.plan.quick else line)
        self._known = {key: kept for key, kept in self._known.items() if key == source or key[1] is None}
        known, may_solve, scheduler = self._known.setdefault(source, {}), self._may_solve, self._scheduler

        def read(progress: ProgressToken) -> _BoardRows | _UnsolvedTurns | None:
            if line is None:
                raise InputError("Nobody acts on the turn in this spot.")
            if not (flops := scope.report().flops):
                return None
            unsolved = unsolved_turns(
                scope.batch, scope.snapshot.results[scope.batch.path], flops, line, known
            )
            if unsolved and not may_solve:
                return _UnsolvedTurns(len(unsolved))
            report = turn_report(scope.batch, flops, line, known, progress, lambda: scheduler.threads)
            is_by_card = isinstance(grouping, RunoutGrouping)
            rows = turn_table(report, grouping) if is_by_card else report.table(grouping)
            return _BoardRows(report, rows, len(flops))

        return (line, grouping), read

    def job(self, scope: ReportScope) -> Job:
        if not self._may_solve:
            return super().job(scope)
        return Job(self._scheduler, "Turns", scope.batch.path.name, is_long=True)

    def _solve_turns(self) -> None:
        self._asked, self._may_solve = None, True
        self.refresh()
        self._may_solve = False
        self._explain("Solving the turns", "If you cancel or leave this tab, finished flops are kept.")

    def _accept(self, result: Any) -> None:
        if not isinstance(result, _UnsolvedTurns):
            super()._accept(result)
            return
        self.result = None
        self._explain(
            "These turns are not solved yet",
            "A quick solve holds only its flop. Solving the turns after this line takes about a second for "
            f"each card, on {result.flops:,} flop{'s' * (result.flops > 1)} with up to 49 cards each. "
            "Choose a texture above to solve fewer.",
        )
        self.solve_button.show()

    def _follow_cancel(self) -> None:
        was_solving = self.is_reading  # Only a long job is seen out.
        super()._follow_cancel()
        if was_solving:
            self._bar.clear()
            self.refresh()

    def _explain(self, title: str, text: str) -> None:
        super()._explain(title, text)
        self.solve_button.hide()

    def _chosen_line(self, scope: ReportScope) -> str | None:
        spot = scope.batch.plan.spot
        if self._tree is None or self._tree.spot is not spot:
            self._tree = BettingTree(spot)
        self.flop_line.offer(
            [
                (decision_name(spot, each).partition(" after ")[2], each.line)
                for each in turn_deals(self._tree)
            ]
        )
        ends = self.flop_line.value()
        nodes = [] if ends is None else with_a_choice(turn_decisions(self._tree.find(ends)))
        self.decision.offer([(decision_name(spot, node), node.line) for node in nodes])
        line: str | None = self.decision.value()
        return line


class HandsTab(ReportTab):
    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.player = DropDown("Player")
        self.measure = Segmented([(each.value, each) for each in Measure if each is not Measure.COST])
        self.grid, self.table = FigureView(), TableView()
        self.kinds = TableView()
        self.answer = ResultView({"Grid": splitter({self.grid: 6000, self.kinds: 4000}), TABLE: self.table})
        self.lay_out(hbox(Label("Hands of", "muted"), self.player, self.measure, None), self.answer)
        self.player.activated.connect(self.refresh)
        self.measure.changed.connect(self.refresh)

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        self.player.offer([("Whoever acts", None), *zip(scope.batch.plan.spot.names, PLAYERS, strict=True)])
        chosen = self.player.value()

        def read(progress: ProgressToken) -> AveragedHands | None:
            report = scope.report()
            player = (report.node.player or 0) if chosen is None else chosen
            return averaged_hands(scope.batch, report, player, progress) if report.flops else None

        return chosen, read

    def draw(self, scope: ReportScope, result: AveragedHands) -> None:
        report, measure = result.report, self.measure.value()
        labels = _labels_at(report.spot, report.node)
        title = scope.title(scope.subject(report.node), len(report.flops), report.is_quick)
        name = labels.player(result.player)
        self.grid.set_figure(
            AveragedGrid(f"{name} {measure.value}: {title}", result, labels, measure), report.spot
        )
        rows, title = result.category_table(), f"{name} categories: {title}"
        brief = tuple(each for each in rows.columns if each.name in ("Category", STRATEGY, "Share"))
        self.kinds.set_figure(TableFigure(title, replace(rows, columns=brief), labels), report.spot)
        self.table.set_figure(TableFigure(title, rows, labels), report.spot)
        self.answer.say(hands_answer(result, labels))

    def figures(self) -> Sequence[Figure | None]:
        return self.grid.figure, self.table.figure


class SizesTab(ReportTab):
    further_requested = Signal(object)  # with the candidates' names

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.can_solve = True
        self.texture = DropDown("Texture", [("Nothing", None), *((each.value, each) for each in Texture)])
        self.chart, self.table, self._close = FigureView(), TableView(), list[str]()
        self.further_button = button("", lambda: self.further_requested.emit(self._close))
        breakdown = hbox(Label("Break down by", "muted"), self.texture, None)
        self.answer = ResultView({CHART: self.chart, TABLE: container(vbox(breakdown, self.table))})
        self.answer.buttons.addWidget(self.further_button)
        self.lay_out(hbox(), self.answer)
        self.texture.set_value(Texture.PAIRING)
        self.texture.activated.connect(self.refresh)

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        def read(_: ProgressToken) -> Standings | None:
            if not isinstance(work := scope.snapshot.work, SizeComparison):
                return None
            standings = compute_standings(work, scope.snapshot.results, scope.kinds)
            return standings if standings.flops else None

        return None, read

    def draw(self, scope: ReportScope, result: Standings) -> None:
        spot, texture = scope.batch.plan.spot, self.texture.value()
        title = scope.title(
            f"{spot.names[result.comparison.player]} bet sizes", len(result.flops), result.is_quick
        )
        self.chart.set_figure(size_chart(f"EV loss of {title}", result), spot)
        self.table.set_figure(TableFigure(title, result.table(texture), Labels.for_spot(spot)), spot)
        self._summarise(result, texture)

    def figures(self) -> Sequence[Figure | None]:
        return self.chart.figure, self.table.figure

    def _summarise(self, result: Standings, texture: Texture | None) -> None:
        overall = result.too_close()
        close = self._close = overall or result.too_close(texture)
        remark = _FROM_QUICK if result.is_quick else bounds_caveat(result.comparison.plan.spot)
        if close and not overall:
            remark = f"On some textures it is too close to call: {'; '.join(close)}. {remark.strip()}"
        self.answer.say(sizes_answer(result), remark.strip())
        self.further_button.setVisible(bool(close) and self.can_solve and not result.is_quick)
        if close:
            self.further_button.setText(f"Solve these to {further_target(result.comparison, close):.2g}%")


def with_a_choice(nodes: Sequence[Node]) -> Sequence[Node]:
    """A node with one action is passed through, unless the street has no other kind."""
    return [node for node in nodes if not node.is_forced] or nodes


def decision_name(spot: Spot, node: Node) -> str:
    return Labels.for_spot(spot).node(node)


def _labels_at(spot: Spot, node: Node) -> Labels:
    return Labels(spot, preferences.money(spot, spot.money(node.pot)))
