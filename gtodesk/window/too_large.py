"""The refusal of a tree that does not fit in memory, with cuts that make it smaller."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from gtodesk.jobs.task import Task
from gtodesk.widgets.basics import Label, Panel, button, scrolled
from gtodesk.widgets.dialogs import Question
from gtosolver.engine.machine import limit_note
from gtosolver.engine.memory import Saving, savings, size_text
from gtosolver.spot.spot import Spot


class Shortfall(NamedTuple):
    needed: int
    free: int


class TooLargeDialog(Question):
    """Opens at once. The cuts follow, since each means sizing another tree."""

    def __init__(
        self, parent: QWidget, spot: Spot, shortfall: Shortfall, on_cut: Callable[[Saving], object]
    ) -> None:
        text = (
            f"It needs about {size_text(shortfall.needed)} of memory, and {size_text(shortfall.free)} can be "
            f"spared.{limit_note()} Use fewer sizes or narrower ranges, or take a cut below. "
            "Undo takes a cut back."
        )
        panel = Panel()
        super().__init__(
            parent, "This tree is too large to solve here", text, ["Keep editing"], scrolled(panel)
        )
        self.cut_buttons: list[QPushButton] = []
        self._shortfall, self._on_cut = shortfall, on_cut
        self._waiting = Label("Working out what each cut would save…", "muted")
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setColumnStretch(0, 1)
        panel.body.addWidget(self._waiting)
        panel.body.addLayout(self._grid)
        panel.body.addStretch(1)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(740, 540)
        Task(self, lambda _: savings(spot), self._list_cuts)

    def _list_cuts(self, cuts: list[Saving]) -> None:
        self._waiting.setText("No one-click cut makes this tree smaller.")
        self._waiting.setVisible(not cuts)
        # The cuts that are enough come first, the gentlest at the top; then the rest, the deepest first.
        enough = [cut for cut in reversed(cuts) if self._left(cut) <= self._shortfall.free]
        for index, cut in enumerate(enough + cuts[len(enough) :]):
            effect = f"saves {size_text(cut.saved)}, leaves {size_text(self._left(cut))}"
            control = button("Cut and solve" if index < len(enough) else "Cut", partial(self._cut, cut))
            self._grid.addWidget(Label(cut.label, wrap=True), index, 0)
            self._grid.addWidget(Label(effect, "muted"), index, 1, Qt.AlignmentFlag.AlignRight)
            self._grid.addWidget(control, index, 2)
            self.cut_buttons.append(control)

    def _left(self, cut: Saving) -> int:
        return self._shortfall.needed - cut.saved

    def _cut(self, cut: Saving) -> None:
        self.accept()
        self._on_cut(cut)
