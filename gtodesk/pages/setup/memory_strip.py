"""How large the tree is, whether it fits in memory, and the cuts that would shrink it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.jobs.task import Latest
from gtodesk.pages.setup.fields import Problem, lazy_menu_button
from gtodesk.state.study import Study
from gtodesk.widgets.basics import ElidedLabel, Label, button, column, plain_tip, row
from gtosolver.engine import memory
from gtosolver.engine.memory import Saving, size_text
from gtosolver.spot.size import tree_size
from gtosolver.spot.spot import Spot

_SETTLE_MS = 60  # Strokes and keys that come faster than this share one estimate.
_CUTS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Footprint:
    lines: int
    exact: bool
    needed: int
    free: int

    @classmethod
    def of(cls, spot: Spot, held: Spot | None) -> "Footprint":
        """`held` is the spot of the solve that this one would replace, whose memory then comes free."""
        size = tree_size(spot)
        free = memory.spare_memory() + (memory.estimate_memory(held) if held else 0)
        return cls(size.lines, size.exact, memory.estimate_memory(spot), free)

    @property
    def fits(self) -> bool:
        return self.needed <= self.free


class CutRow(QWidget):
    def __init__(self, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.label, self.button = ElidedLabel(role="caption"), button("", on_click)
        layout = row(self.label, self.button)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class MemoryStrip(QWidget):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study, self._draft = study, study.draft
        self.footprint: Footprint | None = None
        self.savings: list[Saving] | None = None
        self.needed = Label(role="heading")
        self.needed.setToolTip(plain_tip("The memory that solving this tree takes, known before it starts."))
        self.detail = ElidedLabel(role="caption")
        self.shrink = lazy_menu_button("Shrink", self._fill_cuts, "Ways to make the tree smaller.")
        self.problem = Problem()
        self.cuts = [CutRow(partial(self._cut_at, place)) for place in range(_CUTS_SHOWN)]
        summary = row(self.needed, self.detail, self.shrink, spacing=8)
        summary.setStretch(1, 1)
        self.setLayout(column(summary, self.problem, *self.cuts, spacing=3))
        self._work = Latest(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._estimate)
        self._draft.changed.connect(self._edited)
        self._show(None)
        self._edited()

    def _edited(self) -> None:
        self._work.cancel()
        self.footprint = self.savings = None
        for control in (self.shrink, *self.cuts):
            control.setEnabled(False)
        self._timer.start()

    def _estimate(self) -> None:
        spot, solve = self._draft.fitting_spot, self._study.solve
        if spot is None:
            self._show(None)
            return
        held = solve.spot if solve and solve.can_go_further and not self._study.stored_depth else None
        self._work.run(lambda _: Footprint.of(spot, held), partial(self._estimated, spot))

    def _estimated(self, spot: Spot, footprint: Footprint) -> None:
        self._show(footprint)
        self._work.run(lambda _: memory.savings(spot), self._offer)

    def _show(self, footprint: Footprint | None) -> None:
        self.footprint = footprint
        if footprint is None:
            self.needed.setText("Memory: –")
            self.detail.clear()
        else:
            lines = f"{'' if footprint.exact else 'about '}{footprint.lines:,} lines"
            self.needed.setText(f"Memory: {size_text(footprint.needed)}")
            self.detail.setText(f"of {size_text(footprint.free)} free · {lines}")
        advice = "This tree is too large. Use fewer turn and river sizes, or narrower ranges."
        is_too_large = footprint is not None and not footprint.fits
        self.problem.say(advice if is_too_large else None)
        for cut in self.cuts if not is_too_large else ():
            cut.hide()

    def _offer(self, savings: list[Saving]) -> None:
        footprint = self.footprint
        assert footprint is not None
        # The gentlest cuts that are enough come first, then the others from the largest down.
        enough = [
            cut for cut in savings if not footprint.fits and footprint.needed - cut.saved <= footprint.free
        ]
        self.savings = enough[::-1] + savings[len(enough) :]
        self.shrink.setEnabled(bool(savings))
        for place, control in enumerate(self.cuts):
            control.setVisible(place < len(savings) and not footprint.fits)
            if place < len(savings):
                control.label.setText(self.savings[place].label)
                control.button.setText(_effect(self.savings[place], footprint))
                control.setEnabled(True)

    def _fill_cuts(self, menu: QMenu) -> None:
        for place, saving in enumerate(self.savings or ()):
            assert self.footprint is not None
            menu.addAction(f"{saving.label}\t{_effect(saving, self.footprint)}", partial(self._cut_at, place))

    def _cut_at(self, place: int) -> None:
        if self.savings:
            self._draft.adopt(self.savings[place].spot, self.savings[place].label)


def _effect(saving: Saving, footprint: Footprint) -> str:
    return f"Saves {size_text(saving.saved)}, leaves {size_text(footprint.needed - saving.saved)}"
