"""Sizes: the best one or two of a menu, at a decision or for its street, and applying a candidate."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from gtodesk.figures.cost_chart import CostChart
from gtodesk.figures.simplify_charts import sizes_chart
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import PlainLabels
from gtodesk.model.simplify_answers import sizes_answer
from gtodesk.pages.simplify.part import Desk, ResultFrame
from gtodesk.widgets.basics import EmptyState, Label, button, hbox, named, vbox
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.analysis import EvEstimator
from gtosolver.errors import InputError
from gtosolver.progress import ProgressToken
from gtosolver.simplify import SizeMenu, SizesFound, StreetMenu, best_sizes, menu_at, usual_menu

_HELP = (
    "Which size is best here?",
    "Each size on the menu is solved as a game of its own, and set against having them all.",
)
_MENU_TIP = "The sizes to choose from, as in a list of bet sizes. Leave it empty for those of the tree."
_FLOPS_TIP = "Compare sizes across many flops, on the Reports page"


class SizesPart(QWidget):
    rules_requested = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.shown: SizesFound | None = None
        self.desk = desk
        self._menus = {raising: usual_menu(raising) for raising in (False, True)}
        self.count = DropDown("Sizes to keep", [("One size", 1), ("Two sizes", 2)], None)
        self.scope = DropDown("Where", [("At this decision", False), ("For the whole street", True)], None)
        self.menu = named(QLineEdit(placeholderText="The tree's own sizes"), "Menu of sizes", _MENU_TIP)
        self.find_button = button("Find sizes", self._find, "primary")
        self.flops_button = button("On many flops", self._compare_on_flops, "quiet", _FLOPS_TIP)
        self.further_button = button("Solve further", self._solve_further, tip="Narrow the margins of error")
        self.full_button = button(
            "Solve in full", self._solve_in_full, tip="Solve each candidate's whole tree"
        )
        self.apply_button = button(
            "Apply the best", lambda: self._apply(0), tip="Change the spot to these sizes"
        )
        self.chart, self.table = FigureView(), TableView()
        self.chart.setMinimumHeight(80)
        self.answer = ResultView({CHART: self.chart, TABLE: self.table})
        self.frame = ResultFrame(desk, EmptyState(*_HELP), self.answer)
        self._lay_out()
        self._restore()
        for box in (self.count, self.scope):
            box.activated.connect(self.refresh)
        self.menu.textEdited.connect(self._remember_menu)
        self.menu.returnPressed.connect(self._find)
        self.chart.clicked.connect(self._apply_at)
        self.table.row_picked.connect(self._apply)

    def refresh(self) -> None:
        desk, spot = self.desk, self.desk.study.draft.spot
        found = self.shown = desk.model.most_fitting(self._results_here())
        if self.menu.text() != (text := self._menus[self._is_raise]):
            self.menu.setText(text)
            self.menu.home(False)
        self.find_button.setEnabled(desk.can_start)
        self.flops_button.setVisible(spot is not None and spot.deck.has_cards and not spot.first_street)
        self.frame.follow(found, ("Find rules for it", self.rules_requested.emit))
        if found is not None:
            self._show(found)

    @property
    def _is_raise(self) -> bool:
        position = self.desk.decision.position
        return position is not None and position.node.to_call > 0

    def _lay_out(self) -> None:
        form = hbox(
            self.count,
            self.scope,
            Label("from", "muted"),
            self.menu,
            self.find_button,
            self.flops_button,
            grow=[self.menu],
        )
        self.answer.buttons.addLayout(hbox(self.further_button, self.full_button, self.apply_button))
        self.setLayout(vbox(form, self.frame, grow=[self.frame]))

    def _restore(self) -> None:
        for found in reversed(self.desk.model.results.of_kind(SizesFound)):
            self.count.set_value(found.count)
            self.scope.set_value(isinstance(found.choice.menu, StreetMenu))
            self._menus[found.is_raise] = found.choice.menu.text

    def _remember_menu(self, text: str) -> None:
        self._menus[self._is_raise] = text

    def _asked_menu(self) -> SizeMenu | None:
        spot, position = self.desk.study.draft.spot, self.desk.decision.position
        if spot is None or position is None:
            return None
        return menu_at(spot, position.line, self.menu.text(), self.scope.value())

    def _results_here(self) -> list[SizesFound]:
        results, menu = self.desk.model.results.of_kind(SizesFound), self._asked_menu()
        if menu is None:
            return [each for each in results if each.line == self.desk.line]
        place = SizesFound.place_of(menu, self.count.value())
        return [each for each in results if each.place == place]

    def _show(self, found: SizesFound) -> None:
        choice, desk = found.choice, self.desk
        can_apply, (sentence, remark) = not desk.model.standing(found).is_stale, sizes_answer(found)
        self.answer.say(sentence, remark + " Click a row to apply it." * can_apply)
        self.chart.set_figure(chart := sizes_chart(found), found.spot)
        self.chart.setCursor(Qt.CursorShape.PointingHandCursor if can_apply else Qt.CursorShape.ArrowCursor)
        self.table.set_figure(TableFigure(chart.title, chart.rows, PlainLabels("{:z.3f}".format)), found.spot)
        self.further_button.setVisible(bool(choice.further_target))
        self.full_button.setVisible(choice.is_quick)
        spot = desk.study.draft.spot
        self.apply_button.setEnabled(can_apply and spot is not None and found.applied_in(spot) != choice.best)
        for each in (self.further_button, self.full_button):
            each.setEnabled(desk.is_free)

    def _find(self) -> None:
        if (menu := self._asked_menu()) and (line := self.desk.line) is not None:
            self._search(menu, line, self.count.value())

    def _solve_further(self) -> None:
        if found := self.shown:
            choice = found.choice
            self._search(choice.menu, found.line, found.count, not choice.is_quick, choice.further_target)

    def _solve_in_full(self) -> None:
        if found := self.shown:
            self._search(found.choice.menu, found.line, found.count, exact=True)

    def _search(
        self, menu: SizeMenu, line: str, count: int, exact: bool = False, target: float | None = None
    ) -> None:
        def work(estimator: EvEstimator, progress: ProgressToken) -> SizesFound:
            estimator.close()  # The candidates need its memory.
            choice = best_sizes(menu, count, exact=exact, target=target, threads=threads, progress=progress)
            return SizesFound(line, count, choice)

        desk, threads = self.desk, self.desk.workspace.scheduler.threads
        desk.solve(menu.spot, work, desk.model.record, None if exact else desk.show_error)

    def _apply_at(self, point: QPointF) -> None:
        chart = self.chart.figure
        if isinstance(chart, CostChart) and (row := chart.row_at(self.chart.box, point)) is not None:
            self._apply(row)

    def _apply(self, row: int) -> None:
        if found := self.shown:
            try:
                warnings = self.desk.model.apply_sizes(found, found.choice.results[row].sizes)
            except InputError as error:
                warnings = [str(error)]
            if warnings:
                self.desk.workspace.announce(" ".join(warnings))

    def _compare_on_flops(self) -> None:
        workspace, position = self.desk.workspace, self.desk.decision.position
        workspace.show_page("reports")
        workspace.size_comparison_requested.emit(position.node.player if position else None)
