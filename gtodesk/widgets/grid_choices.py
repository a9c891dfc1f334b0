"""The lists that choose what a hand grid and its tables show, before the flop and after it."""

from typing import NamedTuple

from PySide6.QtCore import Qt

from gtodesk.figures.hand_grid import Measure
from gtodesk.widgets.controls import DropDown
from gtosolver.reports import PerAction


class GridChoice(NamedTuple):
    measure: Measure
    with_evs: bool = False
    costed_action: int = 0


STRATEGY_AND_EV = GridChoice(Measure.STRATEGY, with_evs=True)
GRID_KEYS = {
    "S": ("Strategy", GridChoice(Measure.STRATEGY)),
    "V": ("Strategy + EV", STRATEGY_AND_EV),
    "E": ("EV", GridChoice(Measure.EV)),
    "Q": ("Equity", GridChoice(Measure.EQUITY)),
}


class GridList(DropDown):
    def __init__(self) -> None:
        super().__init__("What the grid shows", list(GRID_KEYS.values()))
        self.setFixedWidth(136)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click must leave the arrow keys to the line.


class PerActionList(DropDown):
    def __init__(self) -> None:
        options = [("Frequency", PerAction.FREQUENCY), ("EV", PerAction.EV), ("EV loss", PerAction.COST)]
        super().__init__("For each action", options)
        self.setToolTip("For each action: how often it is played, its EV, or what it loses against the best")
        self.setFixedWidth(112)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
