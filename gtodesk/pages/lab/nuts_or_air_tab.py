"""Nuts or air: the same stack bet over one, two and three streets, side by side."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gtodesk.drawing.lab.bluffs import PlanBars, river_chart
from gtodesk.drawing.labels import PlainLabels, percent
from gtodesk.pages.lab.controls import NumberSlider, ShortTable, export_button, named
from gtodesk.state.desk import Desk
from gtodesk.widgets.basics import Label, Panel, button, column, row
from gtodesk.widgets.figure_view import FigureView
from gtodesk.widgets.number_boxes import number_box
from gtodesk.widgets.segmented import Segmented
from gtosolver.games.toys.nuts_or_air import NutsOrAir

_PLANS = {1: "One street", 2: "Two streets", 3: "Three streets"}
_RULES = (
    "The hero has the nuts or air, and bets the stack in equal shares of the pot. The villain beats only air."
)


class _PlanPanel(Panel):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bars, self.table = FigureView(), ShortTable()
        self.body.addWidget(self.bars, 1)
        self.body.addWidget(self.table)


class NutsOrAirTab(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, game = desk, NutsOrAir()
        self.pot = number_box("Pot", 1, 1_000_000, game.pot, self._refresh)
        self.stack = number_box("Stack", 1, 1_000_000, game.stack, self._refresh)
        self.nuts = NumberSlider("Share of nuts (%)", 1, 99, 100 * game.nut_share)
        self.plans = {streets: _PlanPanel(name) for streets, name in _PLANS.items()}
        self.solve_buttons = {
            streets: button(
                "Solve and explore", partial(self._solve, streets), tip="Open the game in a new tab."
            )
            for streets in _PLANS
        }
        self.river_of, self.river = (
            Segmented([(name, streets) for streets, name in _PLANS.items()]),
            FigureView(),
        )
        self.river_of.set_value(2)
        self.arrival = Label(wrap=True)
        self.nuts.changed.connect(self._refresh)
        self.river_of.changed.connect(self._refresh)
        self._lay_out()
        self._refresh()

    @property
    def game(self) -> NutsOrAir:
        return NutsOrAir(self.pot.value(), self.stack.value(), round(self.nuts.value / 100, 6))

    def open(self, game: NutsOrAir) -> None:
        self.pot.setValue(game.pot)
        self.stack.setValue(game.stack)
        self.nuts.box.setValue(100 * game.nut_share)

    def _lay_out(self) -> None:
        top, bottom, plans = Panel(), Panel(), row(spacing=8)
        controls = row(*named(self.pot), *named(self.stack), spacing=8)
        controls.addWidget(self.nuts, 1)
        controls.addWidget(export_button(self))
        top.body.addLayout(controls)
        top.body.addWidget(Label(_RULES, "caption", wrap=True))
        for streets, panel in self.plans.items():
            panel.header.addWidget(self.solve_buttons[streets])
            plans.addWidget(panel, 1)
        bottom.body.addLayout(
            row(
                self.river,
                column(Label("The river of", "muted"), self.river_of, self.arrival, None),
                spacing=12,
            )
        )
        self.setLayout(layout := column(top, spacing=8))
        layout.addLayout(plans, 8)
        layout.addWidget(bottom, 5)

    def _refresh(self) -> None:
        game = self.game
        for streets, panel in self.plans.items():
            plan = game.plan(streets)
            bars = PlanBars(f"{_PLANS[streets]}: EV {plan.ev:.2f}", plan)
            panel.title.setText(bars.title)
            panel.bars.set_figure(bars)
            panel.table.show_rows(f"{_PLANS[streets]}: frequencies", bars.table(), PlainLabels())
        for panel in self.plans.values():
            panel.table.setFixedHeight(self.plans[3].table.height())  # so that the bars line up
        streets = self.river_of.value()
        river = game.river(streets)
        self.river.set_figure(river_chart(river))
        self.arrival.setText(
            f"The hero brings {percent(river.nut_share, decimals=2)} nuts, worth {river.plan(1).ev:.2f}."
            if game.plan(streets).streets[-1].nuts
            else "The villain folds to the first bet, so this river is never played."
        )

    def _solve(self, streets: int) -> None:
        self._desk.open_small_spot(self.game.spot(streets))
