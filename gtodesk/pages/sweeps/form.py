"""What to vary, over which values, and where to read the frequencies."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from gtodesk.pages.exploit.line_picker import LinePicker
from gtodesk.state.study import Study
from gtodesk.widgets.basics import Label, column, plain_tip, row
from gtodesk.widgets.number_boxes import PercentBox
from gtodesk.widgets.segmented import Segmented
from gtosolver.errors import InputError
from gtosolver.exploit.appraisal import DEFAULT_TARGET
from gtosolver.exploit.sweep_results import SweepResult
from gtosolver.exploit.sweep_values import parse_values, usual_values, values_text
from gtosolver.exploit.sweeps import Axis, Varied
from gtosolver.poker.deck import PLAYERS
from gtosolver.solution.reports.naming import STREET_NAMES, example_hands
from gtosolver.spot.spot import Spot

_NAMES = {
    Varied.BET_SIZE: "Bet size",
    Varied.STACK: "Stack",
    Varied.WEIGHT: "Hand weight",
    Varied.RAKE: "Rake",
}
_UNITS = {Varied.BET_SIZE: "% of pot", Varied.STACK: "chips", Varied.WEIGHT: "%", Varied.RAKE: "%"}
_VALUES_TIP = "A list such as 33, 50, 75, or a run such as 50 to 150 by 25."
_TARGET_TIP = "The exploitability that each point is solved to. Small games without rake are solved exactly."


class SweepForm(QWidget):
    """`actions_row` takes the owner's buttons."""

    submitted = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._typed: dict[Varied, str] = {}
        self.varied = Segmented([(name, varied) for varied, name in _NAMES.items()])
        self.player, self.street, self.bet = QComboBox(), QComboBox(), QComboBox()
        self.hands, self.values = QLineEdit(), QLineEdit()
        self.line, self.target = LinePicker(study, "The first decision"), PercentBox()
        self._unit = Label(role="muted")
        self._lay_out()
        self.varied.changed.connect(self.refresh)
        self.values.textEdited.connect(self._remember_values)
        for box in (self.player, self.street):
            box.activated.connect(self.refresh)
        for field in (self.hands, self.values):
            field.returnPressed.connect(self.submitted)

    def request(self, spot: Spot) -> SweepResult:
        """The sweep that the form asks for, with no point solved yet."""
        varied, position = self.varied.value(), self.line.position
        if position is None or not position.node.actions:
            raise InputError("Frequencies are read where a player acts: choose a line that ends there.")
        axis = Axis(varied)
        if varied is Varied.BET_SIZE:
            axis = Axis(varied, self.player.currentData(), self.street.currentData(), self.bet.currentData())
        elif varied is Varied.WEIGHT:
            axis = Axis(varied, self.player.currentData(), hands=self.hands.text().strip())
        return SweepResult(spot, axis, position.line, tuple(parse_values(self.values.text(), varied)))

    def show_request(self, result: SweepResult) -> None:
        axis = result.axis
        self._typed[axis.varied] = values_text(result.values, axis.varied)
        self.varied.set_value(axis.varied)
        self.hands.setText(axis.hands)
        self.line.suggest(result.line)
        for box, value in ((self.player, axis.player), (self.street, axis.street), (self.bet, axis.index)):
            self.refresh()
            if axis.varied is Varied.BET_SIZE or (axis.varied is Varied.WEIGHT and box is self.player):
                _pick(box, value)

    def refresh(self) -> None:
        varied, spot = self.varied.value(), self._study.draft.spot
        self.player.setVisible(varied in (Varied.BET_SIZE, Varied.WEIGHT))
        self.street.setVisible(varied is Varied.BET_SIZE)
        self.bet.setVisible(varied is Varied.BET_SIZE)
        self.hands.setVisible(varied is Varied.WEIGHT)
        self._unit.setText(self._unit_text(varied, spot))
        self.line.refresh()
        if spot is not None:
            self._list_choices(spot)
            if self.values.text() != (text := self._typed.get(varied, usual_values(spot, varied))):
                self.values.setText(text)

    def _unit_text(self, varied: Varied, spot: Spot | None) -> str:
        if varied is Varied.RAKE and spot is not None and spot.rake.cap is not None:
            return f"%, capped at {spot.money(float(spot.rake.cap)):g}"
        return _UNITS[varied]

    def _list_choices(self, spot: Spot) -> None:
        _offer(self.player, [*((spot.names[each][:24], each) for each in PLAYERS), ("Both players", None)])
        _offer(self.street, [(name, street) for street, name in enumerate(STREET_NAMES)][spot.first_street :])
        player, bets = self.player.currentData(), spot.sizes[self.street.currentData()].bets
        lists = bets if player is None else (bets[player],)
        count = max(map(len, lists))
        sizes = [dict.fromkeys(str(own[place]) for own in lists if own[place:]) for place in range(count)]
        names = [*(f"In place of {' and '.join(each)}" for each in sizes), "As a further size"]
        _offer(self.bet, [(name, place) for place, name in enumerate(names)])
        self.hands.setPlaceholderText(f"Hands, like {example_hands(spot, player or 0)}")

    def _remember_values(self, text: str) -> None:
        self._typed[self.varied.value()] = text

    def _lay_out(self) -> None:
        self.target.setValue(DEFAULT_TARGET)
        self.target.setSingleStep(0.05)
        self.target.setMinimum(0.01)
        self.target.setToolTip(plain_tip(_TARGET_TIP))
        fields = (self.player, self.street, self.bet, self.hands, self.values, self.target)
        names = ("Player", "Street", "Size to vary", "Hands", "Values", "Target")
        for field, name in zip(fields, names, strict=True):
            field.setAccessibleName(name)
        self.values.setToolTip(plain_tip(_VALUES_TIP))
        for box in (self.player, self.street, self.bet):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        parts = (self.varied, self.player, self.street, self.bet, self.hands)
        what = row(Label("Vary", "muted"), *parts, Label("over", "muted"), self.values, self._unit)
        self.actions_row = self.line.bar
        self.actions_row.addSpacing(12)
        self.actions_row.addWidget(Label("Target", "muted"))
        self.actions_row.addWidget(self.target)
        self.line.field.setToolTip(plain_tip("The decision whose frequencies are charted."))
        self.setLayout(column(what, self.line, spacing=8))


def _offer(box: QComboBox, options: Sequence[tuple[str, Any]]) -> None:
    """Change a box's entries, and keep its choice if that is still among them."""
    if list(options) != [(box.itemText(index), box.itemData(index)) for index in range(box.count())]:
        chosen = box.currentData() if box.count() else options[0][1]
        box.clear()
        for text, value in options:
            box.addItem(text, value)
        _pick(box, chosen)


def _pick(box: QComboBox, value: Any) -> None:
    box.setCurrentIndex(next((index for index in range(box.count()) if box.itemData(index) == value), 0))
