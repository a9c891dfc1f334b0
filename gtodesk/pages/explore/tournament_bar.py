"""Explore's row for a tournament: the prize EVs, and the comparison with the chip solution."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gtodesk.figures.annotations import prize_evs_text
from gtodesk.model.draft import Draft
from gtodesk.model.labels import Labels, chip_cost_basis, chip_cost_texts, percent, tournament_text
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job
from gtodesk.model.study import Study, is_same_game
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_selection import NodeSelection
from gtodesk.widgets.basics import ElidedLabel, Notice, button, hbox, plain_tooltip, vbox
from gtodesk.widgets.job_bar import JobBar
from gtosolver.analysis import ChipComparison, chip_comparison_memory, compare_with_chips
from gtosolver.progress import ProgressToken

_FINEST_TARGET = 0.01
_COMPARE = "Solve this spot for chips too, show both strategies, and measure what the chip one would cost"
_MILDER = "They adapt for their own prize, which can help yours."
_PRIZE_HELP = "The money that each range expects from the whole tournament at this node, bounties included."
_UNITS_HELP = (
    "EVs marked eq are chips of equal worth: prize money, at the rate at which winning the starting pot is "
    "worth that pot. Choose $ at the top right to see them as money. Pots, bets and stacks are real chips."
)


class TournamentBar(QWidget):
    compared = Signal(object)  # with the tab that holds the chip solution

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__()
        self._selection, self._workspace = selection, workspace
        self.comparison: ChipComparison | None = None
        self._chips: Study | None = None
        self._was_quick = False
        self.prizes, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.compare_button = button("Compare with chips", self.compare, tip=_COMPARE)
        self.bar, self.cost = JobBar(), Notice()
        row = hbox(self.prizes, self.facts, self.compare_button, spacing=12)
        row.setStretch(1, 1)
        self.setLayout(vbox(row, self.bar, self.cost, spacing=4))
        self.hide()
        selection.changed.connect(self._follow)
        selection.study.solve_replaced.connect(self._forget)
        self.bar.changed.connect(self._follow)

    def compare(self) -> None:
        study = self._selection.study
        if (solve := study.solve) is None:
            return
        if self._is_current(solve.is_quick):
            self._show()
            return
        spot, quick, scheduler = solve.spot, solve.is_quick, self._workspace.scheduler
        target, accuracy = preferences.target, solve.progress.accuracy
        if accuracy and not quick and not solve.is_under_way:  # A finer solve gets a comparison as fine.
            target = min(target, max(accuracy.exploitability_percent, _FINEST_TARGET))

        def work(progress: ProgressToken) -> ChipComparison:
            return compare_with_chips(spot, target, quick=quick, threads=scheduler.threads, progress=progress)

        # An estimate answers a click, and must not wait for the exact solve behind the quick one.
        memory = partial(chip_comparison_memory, spot, quick)
        job = Job(scheduler, "Compare with chips", study.title, is_long=not quick, memory=memory)
        self.bar.run(job, work, partial(self._take, quick))

    def _is_current(self, is_quick: bool) -> bool:
        chips, found = self._chips, self.comparison
        if not found or not chips or chips not in self._workspace.studies or chips.solve is None:
            return False
        return is_quick == self._was_quick and is_same_game(chips.solve.spot, found.chips.spot)

    def _take(self, was_quick: bool, found: ChipComparison) -> None:
        chips = Study(Draft.from_spot(found.chips.spot), f"{self._selection.study.title} in chips")
        chips.set_solve(self._workspace.adopt(found.chips))
        chips.mark_saved(chips.contents(), None)  # a click makes it again
        self.comparison, self._was_quick = found, was_quick
        self._chips = self._workspace.add(chips, select=False)
        self._show()

    def _show(self) -> None:
        assert self.comparison is not None
        costs = (f"{against}: {text}." for against, text in chip_cost_texts(self.comparison).items())
        heading = (
            f"What playing the chip strategy for the whole hand costs. {chip_cost_basis(self.comparison)}."
        )
        found, lines = self.comparison, [heading, *costs]
        if any(adapted < kept for kept, adapted in zip(found.cost, found.cost_if_adapted, strict=True)):
            lines[-1] += f" {_MILDER}"
        self.cost.show_message("\n".join(lines), "info", [("Hide", self.cost.clear)])
        self.compared.emit(self._chips)

    def _forget(self) -> None:
        self.comparison = self._chips = None
        self.bar.clear()
        self.cost.clear()

    def _follow(self) -> None:
        view, solve = self._selection.view, self._selection.study.solve
        self.setVisible(view is not None and view.spot.tournament is not None)
        if view is None or solve is None or not view.spot.tournament:
            return
        node, facts = view.node, [tournament_text(view.spot)]
        if view.actions and node.to_call:
            facts.insert(
                0, f"A call needs {percent(node.equity_needed)} equity (in chips, {percent(node.pot_odds)})"
            )
        if Labels.of(view, self._selection.player).money.name.endswith("eq"):
            facts.insert(-1, "eq: chips of equal worth")  # The end of the row may be cut off.
        self.prizes.setText(prize_evs_text(view))
        self.prizes.setToolTip(plain_tooltip(f"{prize_evs_text(view)}\n{_PRIZE_HELP}"))
        self.facts.setText(" · ".join(facts))
        self.facts.setToolTip(plain_tooltip("\n".join([*facts, _UNITS_HELP])))
        self.compare_button.setEnabled(not self.bar.is_busy and not solve.is_fixed)
