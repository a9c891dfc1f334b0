"""The Prices page: the EV loss of being known always, or never, to take an action."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from gtodesk.figures.estimate_answers import PricedAction, price_answer, price_chart
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.study import Study, is_same_game
from gtodesk.model.workspace import Workspace
from gtodesk.widgets.answer_view import CHART, TABLE, AnswerView
from gtodesk.widgets.basics import (
    ElidedLabel,
    EmptyState,
    Label,
    Notice,
    Panel,
    button,
    hbox,
    scrolled,
    stacked,
    vbox,
)
from gtodesk.widgets.decision_picker import DecisionPicker
from gtodesk.widgets.estimator_bar import EstimatorBar
from gtodesk.widgets.exports import ExportButton
from gtodesk.widgets.figure_views import FigureView, TableView
from gtosolver.analysis import ESTIMATE_TARGET, EvEstimator, Price, price_of_action
from gtosolver.game import Spot
from gtosolver.progress import ProgressToken

_HELP = (
    "What does a simple rule cost?",
    "Press Always or Never beside an action, to see the EV loss of playing the whole range so. "
    "The rule holds on every runout, and the opponent knows it.",
)
_RULES_WIDTH = 300


class PricesPage(QWidget):
    """It works from the inputs as they stand. `buttons` go by action, and by whether they forbid it."""

    def __init__(self, workspace: Workspace, study: Study) -> None:
        super().__init__()
        self.prices: dict[PricedAction, Price] = {}
        self.buttons: dict[tuple[int, bool], QPushButton] = {}
        self._workspace, self._study, self._names = workspace, study, list[str]()
        self._spot: Spot | None = None  # that the prices are of
        self._last: PricedAction | None = None
        self.decision, self.notice = DecisionPicker(study), Notice()
        self.bar = EstimatorBar(workspace, study, "Price")
        self.chart, self.table = FigureView(), TableView()
        self.answer = AnswerView({CHART: self.chart, TABLE: self.table})
        self.further_button = button("Solve further", self._solve_further, tip="Narrow the margin of error")
        self.open_button = button("Explore it", self._open, tip="Open the spot with this rule in a new tab")
        self._rules, self._stack = scrolled(QWidget()), stacked(EmptyState(*_HELP), self.answer)
        self._lay_out()
        for changed in (self.bar.changed, self.decision.changed, preferences.changed):
            changed.connect(self._refresh)
        study.draft.changed.connect(self._follow_inputs)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_inputs()

    def _lay_out(self) -> None:
        export = ExportButton(
            lambda: [(each.figure, None) for each in (self.chart, self.table) if each.figure]
        )
        self.first_row = hbox(Label("At", "muted"), self.decision, export, spacing=8, grow=[self.decision])
        self.answer.buttons.addLayout(hbox(self.further_button, self.open_button))
        rules, results = Panel(), Panel()
        self._rules_title = ElidedLabel(role="heading")
        rules.body.addLayout(vbox(self._rules_title, self._rules))
        rules.setFixedWidth(_RULES_WIDTH)
        results.body.addLayout(vbox(self.notice, self.bar, self._stack, grow=[self._stack]))
        body = hbox(rules, results, spacing=8)
        self.setLayout(vbox(self.first_row, body, spacing=8, grow=[body]))
        self.setContentsMargins(10, 8, 10, 10)

    def _follow_inputs(self) -> None:
        if self.isVisible():
            self.decision.suggest(self._study.line)
            self._refresh()

    def _refresh(self) -> None:
        draft, position, is_idle = self._study.draft, self.decision.position, not self.bar.is_busy
        names, title = [], "Nobody has a choice here"
        if draft.spot is not None and position is not None:
            labels = Labels.for_spot(draft.spot)
            names = [labels.action(action) for action in position.node.actions]
            title = f"A rule for {labels.player(position.node.player or 0)}'s whole range"
        self._rules_title.setText(title)
        if names != self._names:
            self._make_buttons(names)
        for each in (*self.buttons.values(), self.further_button, self.open_button):
            each.setEnabled(is_idle)
        if draft.errors:
            go = partial(self._workspace.show_page, "setup")
            self.notice.show_message(str(draft.errors[0]), "error", [("Set up", go)])
        elif self._last and self._spot and not is_same_game(draft.spot, self._spot):
            self.notice.show_message("The spot has changed. These prices are of the earlier one.", "warning")
        else:
            self.notice.clear()
        self._show_prices()

    def _show_prices(self) -> None:
        self._stack.setCurrentIndex(self._last is not None)
        if self._last is None or self._spot is None:
            self.chart.set_figure(None)
            self.table.set_figure(None)
            return
        self.answer.say(*price_answer(self._last, self.prices[self._last]))
        self.further_button.setVisible(not self.prices[self._last].exact)
        self.chart.set_figure(chart := price_chart(self.prices, self._last))
        self.table.set_figure(TableFigure("Prices", chart.rows, Labels.for_spot(self._spot)))

    def _make_buttons(self, names: list[str]) -> None:
        self._names, self.buttons, content = names, {}, QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setRowStretch(len(names), 1)
        grid.setColumnStretch(0, 1)
        for action, name in enumerate(names):
            grid.addWidget(ElidedLabel(name), action, 0)
            for forbid, text in ((False, "Always"), (True, "Never")):
                each = self.buttons[action, forbid] = button(text, partial(self._choose, action, forbid))
                each.setAccessibleDescription(name)
                grid.addWidget(each, action, 1 + forbid)
        self._rules.setWidget(content)
        content.setAutoFillBackground(False)

    def _choose(self, action: int, forbid: bool) -> None:
        spot, position = self._study.draft.spot, self.decision.position
        if spot is None or position is None or self.bar.is_busy:
            return
        if self._spot is None or not is_same_game(spot, self._spot):
            self._spot, self._last, self.prices = spot, None, {}
            self.bar.reset()
        priced = PricedAction(position.node.line, position.node.actions[action], forbid, position.line)
        if priced in self.prices:
            self._record(priced, self.prices[priced])
        else:
            self._estimate(priced, ESTIMATE_TARGET)

    def _solve_further(self) -> None:
        if self._last is not None:
            self._estimate(self._last, self.prices[self._last].further_target)

    def _estimate(self, priced: PricedAction, target: float) -> None:
        def work(estimator: EvEstimator, progress: ProgressToken) -> Price:
            line, word, forbid = priced.dealt_line, priced.action.word, priced.forbid
            return price_of_action(
                estimator, spot, line, word, forbid=forbid, target=target, progress=progress
            )

        assert self._spot is not None
        spot = self._spot
        self.bar.solve(spot, work, partial(self._record, priced))

    def _record(self, priced: PricedAction, price: Price) -> None:
        self.prices[priced], self._last = price, priced
        self._refresh()

    def _open(self) -> None:
        if self._last is not None and self._spot is not None:
            title = f"{self._study.title}, {self._last.text(Labels.for_spot(self._spot))}"
            self.bar.explore(self.prices[self._last].with_rule, title, self._last.dealt_line)
