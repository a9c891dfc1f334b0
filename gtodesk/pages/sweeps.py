"""The Sweeps page: one input varied, such as a bet size, and what it does to EVs and frequencies."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from gtodesk.figures.analysis_charts import SweepChart, sweep_charts
from gtodesk.figures.estimate_answers import sweep_answer
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.study import Study, is_same_game
from gtodesk.model.workspace import Workspace
from gtodesk.widgets.basics import (
    EmptyState,
    Label,
    Notice,
    Panel,
    button,
    container,
    escape_ampersands,
    hbox,
    named,
    plain_tooltip,
    popup_button,
    stacked,
    vbox,
)
from gtodesk.widgets.controls import DropDown, PercentBox, Segmented
from gtodesk.widgets.decision_picker import DecisionPicker
from gtodesk.widgets.estimator_bar import EstimatorBar
from gtodesk.widgets.exports import ExportButton
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.analysis import (
    ESTIMATE_TARGET,
    SWEEP_EXTRA,
    EvEstimator,
    SweepAxis,
    SweepPoint,
    SweepResult,
    SweptInput,
    best_points,
    default_sweep_values,
    parse_sweep_values,
    sweep,
    sweep_from_json,
    sweep_to_json,
    sweep_values_text,
)
from gtosolver.cards import IP, OOP, PLAYERS
from gtosolver.errors import InputError
from gtosolver.game import BettingTree, Node, Spot
from gtosolver.io import SessionExtra
from gtosolver.progress import ProgressToken
from gtosolver.reports import STREET_NAMES, example_hands

_SWEEP_HELP = (
    "How much does one input matter?",
    "Choose what to vary and press Sweep. The spot is solved once for each value. "
    "To learn which size is best, go to Simplify.",
)

_VARIED_NAMES = {
    SweptInput.BET_SIZE: "Bet size",
    SweptInput.STACK: "Stack",
    SweptInput.WEIGHT: "Hand weight",
    SweptInput.RAKE: "Rake",
}
_UNITS = {
    SweptInput.BET_SIZE: "% of pot",
    SweptInput.STACK: "chips",
    SweptInput.WEIGHT: "%",
    SweptInput.RAKE: "%",
}
_VALUES_TIP = "A list such as 33, 50, 75, or a run such as 50 to 150 by 25."
_TARGET_TIP = "The exploitability that each value is solved to. Small spots without rake or ICM are exact."
_TRIAL_SIZE = 50  # any size shows whether a player could then bet


class SweepsPage(QWidget):
    """It works from the inputs as they stand, and needs no solve."""

    def __init__(self, workspace: Workspace, study: Study) -> None:
        super().__init__()
        self.result: SweepResult | None = None
        self._workspace, self._study = workspace, study
        self._asked: SweepResult | None = None  # takes the place of `result` once it has a point
        self._arrived: deque[SweepPoint] = deque()
        self.form, self.results = SweepForm(study), SweepResults()
        self.bar, self.notice = EstimatorBar(workspace, study, "Sweep"), Notice()
        self.sweep_button = button("Sweep", self._start, "primary", "Solve the spot for each value")
        self.further_button = button("Solve further", self._solve_further)
        self._stack = stacked(EmptyState(*_SWEEP_HELP), self.results)
        self._lay_out()
        self.form.submitted.connect(self._start)
        self.results.picked.connect(self._open)
        self.results.player.changed.connect(self._refresh)
        self.bar.progressed.connect(self._collect)
        self.bar.changed.connect(self._collect)
        self.bar.changed.connect(self._refresh)
        study.draft.changed.connect(self._follow_inputs)
        preferences.changed.connect(self._refresh)
        self._restore()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_inputs()

    def _lay_out(self) -> None:
        self.first_row = self.form.first_row
        self.form.actions_row.addWidget(self.sweep_button)
        self.first_row.addWidget(self.results.export_button)
        self.results.buttons.insertWidget(0, self.further_button)
        below = Panel()
        below.body.addLayout(vbox(self.notice, self.bar, self._stack, grow=[self._stack]))
        self.setLayout(vbox(self.form, below, spacing=8, grow=[below]))
        self.setContentsMargins(10, 8, 10, 10)

    def _restore(self) -> None:
        if saved := self._study.attachments.get(SWEEP_EXTRA):
            try:
                self.result = self._asked = sweep_from_json(saved.data)
            except InputError as error:
                self.bar.show_error(error)
            else:
                self.form.show_request(self.result)
                self.results.player.set_value(self.result.axis.player or OOP)

    def _follow_inputs(self) -> None:
        if self.isVisible():
            self.form.refresh()
            self._refresh()

    def _refresh(self) -> None:
        result, is_idle = self.result, not self.bar.is_busy
        self.sweep_button.setEnabled(is_idle and self._study.draft.spot is not None)
        self._stack.setCurrentIndex(bool(result and result.points))
        if result and result.points:
            self.results.show_result(result)
            can_narrow = bool(result.worth_solving_further(self.results.player.value()))
            self.further_button.setText("Solve the rest" if result.missing else "Solve further")
            self.further_button.setVisible(can_narrow or bool(result.missing))
            self.further_button.setEnabled(is_idle)
        if errors := self._study.draft.errors:
            self.notice.show_message(
                str(errors[0]), "error", [("Set up", lambda: self._workspace.show_page("setup"))]
            )
        elif result and not is_same_game(self._study.draft.spot, result.spot):
            self.notice.show_message("The spot has changed. This sweep is of the earlier one.", "warning")
        else:
            self.notice.clear()

    def _start(self) -> None:
        if (spot := self._study.draft.spot) is None or self.bar.is_busy:
            return
        try:
            asked = self.form.request(spot)
        except InputError as error:
            self.bar.show_error(error)
            return
        self.bar.reset()
        if asked.axis.player is not None:
            self.results.player.set_value(asked.axis.player)
        self._solve(asked, asked.values, self.form.target.value())

    def _solve_further(self) -> None:
        assert self.result is not None
        if self.result.missing:
            self._solve(self.result, self.result.missing, self.form.target.value())
        elif points := self.result.worth_solving_further(self.results.player.value()):
            target = max(0.0, *(point.estimate.further_target for point in points))
            self._solve(self.result, [point.value for point in points], target)

    def _solve(self, asked: SweepResult, values: Sequence[float], target: float) -> None:
        def work(estimator: EvEstimator, progress: ProgressToken) -> None:
            spot, axis, line = asked.spot, asked.axis, asked.line
            for point in sweep(estimator, spot, axis, values, line=line, target=target, progress=progress):
                arrived.append(point)

        self._asked, arrived = asked, self._arrived
        self.bar.solve(asked.spot, work)

    def _collect(self) -> None:
        """Take in the points solved since the last look. A cancelled sweep keeps them."""
        points = [self._arrived.popleft() for _ in range(len(self._arrived))]
        if points and self._asked is not None:
            self.result = self._asked = self._asked.with_points(points)
            self._study.attach(SessionExtra(SWEEP_EXTRA, sweep_to_json(self.result)))
            self._refresh()

    def _open(self, index: int) -> None:
        assert self.result is not None
        if self.bar.is_busy:
            self._workspace.announce("Points open once the sweep has ended. Cancel it to open one now.")
            return
        result, point = self.result, self.result.points[index]
        title = f"{self._study.title}, {result.subject} {result.value_text(point.value)}"
        self.bar.explore(point.estimate, title, point.line or "")


class SweepForm(QWidget):
    """What to vary, over which values, and where to read frequencies. `actions_row` takes buttons."""

    submitted = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._typed: dict[SweptInput, str] = {}
        self.varied = DropDown("Vary", [(name, varied) for varied, name in _VARIED_NAMES.items()], None)
        self.player, self.street = DropDown("Player", letters=None), DropDown("Street", letters=None)
        self.bet = DropDown("Size to vary", letters=None)
        self.hands, self.values = named(QLineEdit(), "Hands"), named(QLineEdit(), "Values", _VALUES_TIP)
        self.decision = DecisionPicker(study, self._gains_a_choice)
        self.target = named(PercentBox(), "Accuracy", _TARGET_TIP)
        self._unit = Label(role="muted")
        self._lay_out()
        self.values.textEdited.connect(self._remember_values)
        for box in (self.varied, self.player, self.street, self.bet):
            box.activated.connect(self.refresh)
        for field in (self.hands, self.values):
            field.returnPressed.connect(self.submitted)

    def request(self, spot: Spot) -> SweepResult:
        """The sweep that the form asks for, with no point solved yet."""
        if (position := self.decision.position) is None:
            raise InputError("Nobody has a choice on this line. Choose another under “Other line”.")
        values = parse_sweep_values(self.values.text(), self.varied.value())
        return SweepResult(spot, self._axis(), position.line, tuple(values))

    def show_request(self, result: SweepResult) -> None:
        axis = result.axis
        self._typed[axis.varied] = sweep_values_text(result.values, axis.varied)
        self.varied.set_value(axis.varied)
        self.hands.setText(axis.hands)
        self.decision.suggest(result.line)
        self.refresh()
        if axis.varied in (SweptInput.BET_SIZE, SweptInput.WEIGHT):
            self.player.set_value(axis.player)
        if axis.varied is SweptInput.BET_SIZE:
            self.street.set_value(axis.street)
            self.refresh()  # lists that player's sizes on that street
            self.bet.set_value(axis.index)
        self.refresh()

    def refresh(self) -> None:
        varied, spot = self.varied.value(), self._study.draft.spot
        self.player.setVisible(varied in (SweptInput.BET_SIZE, SweptInput.WEIGHT))
        self.street.setVisible(varied is SweptInput.BET_SIZE)
        self.bet.setVisible(varied is SweptInput.BET_SIZE)
        self.hands.setVisible(varied is SweptInput.WEIGHT)
        self._unit.setText(self._unit_text(varied, spot))
        if spot is not None:
            self._list_choices(spot)
            if self.values.text() != (text := self._typed.get(varied, default_sweep_values(spot, varied))):
                self.values.setText(text)
                self.values.home(False)
        self.decision.refresh()

    def _axis(self) -> SweepAxis:
        varied = self.varied.value()
        if varied is SweptInput.BET_SIZE:
            return SweepAxis(varied, self.player.value(), self.street.value(), self.bet.value())
        if varied is SweptInput.WEIGHT:
            return SweepAxis(varied, self.player.value(), hands=self.hands.text().strip())
        return SweepAxis(varied)

    def _gains_a_choice(self, node: Node) -> bool:
        """Whether the varied size gives a bet to a player who can now only check."""
        spot = self._study.draft.spot
        if spot is None or self.varied.value() is not SweptInput.BET_SIZE or self.street.value() is None:
            return False
        try:
            return (
                not BettingTree(self._axis().spot_at(spot, _TRIAL_SIZE))
                .find(node.line)
                .past_deals()
                .is_forced
            )
        except InputError:
            return False

    def _unit_text(self, varied: SweptInput, spot: Spot | None) -> str:
        if varied is SweptInput.RAKE and spot is not None and spot.rake.cap is not None:
            return f"%, capped at {spot.money(float(spot.rake.cap)):g}"
        return _UNITS[varied]

    def _list_choices(self, spot: Spot) -> None:
        is_new = not self.player.count()
        self.player.offer([*((spot.names[each][:24], each) for each in PLAYERS), ("Both", None)])
        self.street.offer([(name, street) for street, name in enumerate(STREET_NAMES)][spot.first_street :])
        if is_new:
            self.player.set_value(BettingTree(spot).root.past_forced().player or OOP)
        player, bets = self.player.value(), spot.sizes[self.street.value()].bets
        lists = bets if player is None else (bets[player],)
        count = max(map(len, lists))
        sizes = [dict.fromkeys(str(own[index]) for own in lists if own[index:]) for index in range(count)]
        names = [*(f"In place of {' and '.join(each)}" for each in sizes), "As a further size"]
        self.bet.offer([(name, index) for index, name in enumerate(names)])
        self.hands.setPlaceholderText(f"Hands, like {example_hands(spot, player or 0)}")

    def _remember_values(self, text: str) -> None:
        self._typed[self.varied.value()] = text

    def _lay_out(self) -> None:
        self.target.setValue(ESTIMATE_TARGET)
        self.target.setSingleStep(0.05)
        self.target.setMinimum(0.01)
        accuracy = container(hbox(Label("Accuracy, as exploitability", "muted"), self.target))
        accuracy.setContentsMargins(10, 6, 10, 6)
        self.decision.list.setToolTip(plain_tooltip("The decision whose strategy is charted."))
        watched = (Label("Show", "muted"), self.decision, popup_button("Advanced", accuracy))
        self.first_row = hbox(*watched, spacing=8, grow=[self.decision])
        parts = (self.varied, self.player, self.street, self.bet, self.hands)
        self.actions_row = hbox(
            Label("Vary", "muted"), *parts, Label("over", "muted"), self.values, self._unit
        )
        self.setLayout(vbox(self.first_row, self.actions_row, spacing=8))


class SweepResults(ResultView):
    """The charts and the table. `picked` carries the index of a point to open."""

    picked = Signal(int)

    def __init__(self) -> None:
        evs, frequencies, table = FigureView(), FigureView(), TableView()
        super().__init__({CHART: container(hbox(evs, frequencies, spacing=20)), TABLE: table})
        self.evs, self.frequencies, self.table = evs, frequencies, table
        self.player = Segmented([("OOP's EV", OOP), ("IP's EV", IP)])
        self.export_button = ExportButton(
            lambda: [
                (part.figure, part.view) for part in (self.evs, self.frequencies, self.table) if part.figure
            ]
        )
        self.buttons.addWidget(self.player)
        for chart in (self.evs, self.frequencies):
            chart.clicked.connect(partial(self._pick_at, chart))
        self.table.row_picked.connect(self.picked)

    def show_result(self, result: SweepResult) -> None:
        player, money = self.player.value(), preferences.money(result.spot)
        for each in PLAYERS:
            self.player.button(each).setText(escape_ampersands(f"{result.spot.names[each][:24]}'s EV"))
        evs, frequencies = sweep_charts(result, player, money)
        self.evs.set_figure(evs, result.spot)
        self.frequencies.set_figure(frequencies, result.spot)
        title = f"Sweep of {result.subject}"
        self.table.ticked = [result.value_text(point.value) for point in best_points(result.points, player)]
        self.table.set_figure(
            TableFigure(title, result.table(player), Labels(result.spot, money)), result.spot
        )
        self.say(*sweep_answer(result, player, money))

    def _pick_at(self, chart: FigureView, point: QPointF) -> None:
        figure = chart.figure
        if isinstance(figure, SweepChart) and (index := figure.point_at(chart.box, point)) is not None:
            self.picked.emit(index)
