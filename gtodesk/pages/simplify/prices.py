"""Always/Never: the EV loss of being known always, or never, to take an action."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from gtodesk.figures.estimate_answers import price_answer, price_chart, priced_text
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.study import is_same_game
from gtodesk.pages.simplify.part import Desk, ResultFrame
from gtodesk.widgets.basics import ElidedLabel, EmptyState, Panel, button, hbox, scrolled, vbox
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.analysis import ESTIMATE_TARGET, EvEstimator, price_of_action
from gtosolver.game import Spot
from gtosolver.progress import ProgressToken
from gtosolver.simplify import PricedAction

_HELP = (
    "What does always, or never, cost?",
    "Press Always or Never beside an action, to see the EV loss of playing the whole range so. "
    "The rule holds on every runout, and the opponent knows it. Your locks still bind.",
)
_RULES_WIDTH = 300


class PricesPart(QWidget):
    """`buttons` go by action, and by whether they forbid it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.shown: PricedAction | None = None
        self.buttons: dict[tuple[int, bool], QPushButton] = {}
        self.desk, self._names = desk, list[str]()
        self.chart, self.table = FigureView(), TableView()
        self.answer = ResultView({CHART: self.chart, TABLE: self.table})
        self.further_button = button("Solve further", self._solve_further, tip="Narrow the margin of error")
        self.open_button = button("Explore it", self._open, tip="Open the spot with this rule in a new tab")
        self.frame = ResultFrame(desk, EmptyState(*_HELP), self.answer)
        self._rules, self._rules_title = scrolled(QWidget()), ElidedLabel(role="heading")
        self.answer.buttons.addLayout(hbox(self.further_button, self.open_button))
        rules = Panel()
        rules.body.addLayout(vbox(self._rules_title, self._rules))
        rules.setFixedWidth(_RULES_WIDTH)
        self.setLayout(hbox(rules, self.frame, spacing=8))

    def refresh(self) -> None:
        desk = self.desk
        spot, position = desk.study.draft.spot, desk.decision.position
        names, title = [], "Nobody has a choice here"
        if spot is not None and position is not None:
            labels = Labels.for_spot(spot)
            names = [labels.action(action) for action in position.node.actions]
            title = f"A rule for {labels.player(position.node.player or 0)}'s whole range"
        self._rules_title.setText(title)
        if names != self._names:
            self._make_buttons(names)
        for each in (*self.buttons.values(), self.further_button, self.open_button):
            each.setEnabled(desk.is_free)
        self._show_prices()

    def _show_prices(self) -> None:
        desk, position = self.desk, self.desk.decision.position
        prices = desk.model.results.of_kind(PricedAction)
        here = [
            it for it in prices if (it.node.line == position.node.line if position else it.line == desk.line)
        ]
        last = self.shown = desk.model.most_fitting(here)
        self.frame.follow(last)
        if last is not None:
            self.answer.say(*price_answer(last))
            self.further_button.setVisible(not last.price.exact)
            chart = price_chart([each for each in prices if is_same_game(each.spot, last.spot)], last)
            self.chart.set_figure(chart, last.spot)
            self.table.set_figure(TableFigure("Prices", chart.rows, Labels.for_spot(last.spot)), last.spot)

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
        model, spot, position = self.desk.model, self.desk.study.draft.spot, self.desk.decision.position
        if spot is None or position is None:
            return
        place = position.node.line, action, forbid
        known = (it for it in model.results.of_kind(PricedAction) if it.place == place)
        if priced := next((each for each in known if is_same_game(spot, each.spot)), None):
            model.record(priced)
        else:
            self._estimate(spot, position.line, position.node.actions[action].word, forbid, ESTIMATE_TARGET)

    def _solve_further(self) -> None:
        if last := self.shown:
            self._estimate(last.spot, last.line, last.word, last.forbid, last.price.further_target)

    def _estimate(self, spot: Spot, line: str, word: str, forbid: bool, target: float) -> None:
        def work(estimator: EvEstimator, progress: ProgressToken) -> PricedAction:
            price = price_of_action(
                estimator, spot, line, word, forbid=forbid, target=target, progress=progress
            )
            return PricedAction(line, word, forbid, price)

        self.desk.solve(spot, work, self.desk.model.record)

    def _open(self) -> None:
        if (last := self.shown) and self.desk.make_way():
            title = f"{self.desk.study.title}, {priced_text(last)}"
            self.desk.bar.explore(last.price.with_rule, title, last.line)
