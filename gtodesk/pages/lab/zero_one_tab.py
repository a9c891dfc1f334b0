"""The [0,1] game: drag both players' thresholds, and see every figure follow."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from gtodesk.drawing.lab.thresholds import bettor_chart, caller_chart
from gtodesk.pages.lab.controls import FOUR_DECIMALS, ShortTable, export_button, named
from gtodesk.pages.lab.threshold_view import ThresholdView
from gtodesk.state.desk import Desk
from gtodesk.widgets.basics import ElidedLabel, Panel, button, column, plain_tip, row
from gtodesk.widgets.figure_view import FigureView
from gtodesk.widgets.number_boxes import number_box
from gtosolver.games.toys.reports import caller_table, player_table
from gtosolver.games.toys.zero_one import Bettor, Caller, ZeroOne
from gtosolver.poker.toy import MOST_HANDS

_RULES = "Each player draws a number, and the higher one wins. Drag the thresholds."


class _Seat(Panel):
    """One player's strategy: a preset, which follows the pot and the bet, or thresholds set by hand."""

    def __init__(self, title: str, actions: tuple[str, str], presets: Mapping[str, object]) -> None:
        super().__init__(title)
        self.choice: str | tuple[float, ...] = next(iter(presets))
        self.strip, self.chart, self.table = ThresholdView(title, actions), FigureView(), ShortTable()
        self.presets = {name: QPushButton(name) for name in presets}
        for each in self.presets.values():
            each.setCheckable(True)
            self.header.addWidget(each)
        self.body.addWidget(self.strip)
        self.body.addWidget(self.chart, 1)
        self.body.addWidget(self.table)

    def show_choice(
        self, presets: Mapping[str, tuple[float, ...]], landmarks: list[float]
    ) -> tuple[float, ...]:
        thresholds = presets[self.choice] if isinstance(self.choice, str) else self.choice
        for name, each in self.presets.items():
            each.setChecked(presets[name] == thresholds)
        self.strip.set_thresholds(tuple(thresholds), landmarks)
        return thresholds


class ZeroOneTab(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, game = desk, ZeroOne()
        self.pot = number_box("Pot", 1, 1_000_000, game.pot, self._refresh)
        self.bet = number_box("Bet", 1, 1_000_000, game.bet, self._refresh)
        self.levels = number_box("Levels", 2, MOST_HANDS, 90, self._refresh)
        self.levels.setToolTip(plain_tip("The engine plays the game with this many equally likely hands."))
        self.bettor = _Seat("The bettor checks or bets", ("Bet", "Check"), game.bettors())
        self.caller = _Seat("The caller folds or calls", ("Fold", "Call"), game.callers())
        self.solve_button = button("Solve and explore", self._solve, "primary", "Open the game in a new tab.")
        self.lock_bettor = button("Lock this bettor and solve", partial(self._solve, lock_bettor=True))
        self.lock_caller = button("Lock this caller and solve", partial(self._solve, lock_caller=True))
        for seat, lock in ((self.bettor, self.lock_bettor), (self.caller, self.lock_caller)):
            seat.body.addLayout(row(None, lock))
            seat.strip.moved.connect(partial(self._choose, seat))
            for name, each in seat.presets.items():
                each.clicked.connect(partial(self._choose, seat, name))
        self._lay_out()
        self._refresh()

    @property
    def game(self) -> ZeroOne:
        return ZeroOne(self.pot.value(), self.bet.value())

    def open(self, game: ZeroOne) -> None:
        for seat in (self.bettor, self.caller):
            seat.choice = next(iter(seat.presets))
        self.pot.setValue(game.pot)
        self.bet.setValue(game.bet)
        self._refresh()

    def _lay_out(self) -> None:
        top, controls = Panel(), row(*named(self.pot), *named(self.bet), spacing=8)
        controls.addWidget(ElidedLabel(_RULES, "muted"), 1)
        controls.addLayout(row(*named(self.levels), self.solve_button, export_button(self), spacing=8))
        top.body.addLayout(controls)
        seats = row(spacing=8)
        for seat in (self.bettor, self.caller):
            seats.addWidget(seat, 1)
        self.setLayout(layout := column(top, spacing=8))
        layout.addLayout(seats, 1)

    def _choose(self, seat: _Seat, choice: str | tuple[float, ...], *_: object) -> None:
        seat.choice = choice
        self._refresh()

    def _refresh(self) -> None:
        game = self.game
        bettors, callers = game.bettors(), game.callers()
        landmarks = [mark for preset in (*bettors.values(), *callers.values()) for mark in preset]
        bettor = self._bettor = Bettor(*self.bettor.show_choice(bettors, landmarks))
        caller = self._caller = Caller(*self.caller.show_choice(callers, landmarks))
        outcome = game.play(bettor, caller)
        self.bettor.chart.set_figure(bettor_chart(outcome, bettor))
        self.caller.chart.set_figure(caller_chart(outcome, caller))
        self.caller.table.show_rows("Callers compared", caller_table(game, bettor, caller), FOUR_DECIMALS)
        self.bettor.table.show_rows("Both players", player_table(game, outcome), FOUR_DECIMALS)
        self.bettor.table.setFixedHeight(self.caller.table.height())  # so that the two charts line up

    def _solve(self, lock_bettor: bool = False, lock_caller: bool = False) -> None:
        locked = (self._bettor if lock_bettor else None, self._caller if lock_caller else None)
        self._desk.open_small_spot(self.game.spot(int(self.levels.value()), *locked))
