"""What the Preflop page's panels share: the node on show, the steps around it, and the choice of hands."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from gtodesk.figures.drawing import NodeMark
from gtodesk.figures.hand_grid import HandGrid, Measure
from gtodesk.model.labels import PreflopLabels, short_number
from gtodesk.model.preflop_study import PreflopStudy, PreflopWork
from gtodesk.model.preflop_texts import outcome_text
from gtodesk.model.scheduler import Job, Scheduler, error_message
from gtodesk.tasks import LatestTask
from gtodesk.widgets.action_strip import ClickTarget, Step, StepsView, preflop_step
from gtosolver.arrays import Bools
from gtosolver.game import ActionKind
from gtosolver.preflop import PreflopSolution, PreflopView, why_no_spot
from gtosolver.reports import TAKES_ACTION


class PreflopSelection(QObject):
    """`view` is a look-up at once. Its EVs follow from a worker, unless a solve is about to outdate them."""

    changed = Signal()

    def __init__(self, owner: QObject, part: PreflopStudy, scheduler: Scheduler) -> None:
        super().__init__(owner)
        self.part, self._scheduler = part, scheduler
        self.view: PreflopView | None = None
        self.measure, self.with_evs = Measure.STRATEGY, False
        self.chosen_seat: int | None = None
        self.action: int | None = None  # whose hands alone are shown
        self.pinned: str | None = None
        self.values = LatestTask(self)
        self._shown: tuple[PreflopSolution | None, str] = (None, "")
        self._is_asked = self._is_active = False
        part.changed.connect(self._follow)
        part.line_changed.connect(self._follow)

    @property
    def seat(self) -> int:
        """Whose hands are shown. Where nobody acts, they are those of the last seat that is still in."""
        assert self.view is not None
        if self.chosen_seat is not None:
            return self.chosen_seat
        return self.view.position.state.seats_in[-1] if self.view.actor is None else self.view.actor

    @property
    def is_solving(self) -> bool:
        return self.part.work is PreflopWork.SOLVE

    def set_active(self, is_active: bool) -> None:
        """A hidden page should cost nothing."""
        self._is_active = is_active
        self._follow()

    def choose(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        self.changed.emit()

    def filtered(self) -> Bools | None:
        if self.view is None or self.action is None or self.seat != self.view.actor:
            return None
        takers: Bools = self.view.strategy[self.action] >= TAKES_ACTION
        return takers

    def hand_grid(self, view: PreflopView) -> HandGrid:
        grid = HandGrid(view, PreflopLabels.of(view), self.seat, self.measure, self.action)
        marked = view.locked if self.seat == view.actor else None
        chosen = None if self.measure is Measure.STRATEGY else self.filtered()
        return replace(grid, chosen=chosen, highlight=self.pinned, marked=marked, with_evs=self.with_evs)

    def _follow(self) -> None:
        solution, line = self.part.solution, self.part.line
        if solution is None or not self._is_active:
            return
        if (solution, line) != self._shown:
            before, view = self.view, solution.view(line, values=False)
            if before is None or (before.line, before.actions) != (view.line, view.actions):
                self.action = None
            if before is None or before.game.players != view.game.players:
                self.chosen_seat = None
            self._shown, self._is_asked = (solution, line), False
            self.values.cancel()
            self._show(view)
        if not self._is_asked and not self.is_solving:
            self._is_asked = True
            job = Job(self._scheduler, "Preflop EVs", solution.game.title, text="Valuing the hands")
            self.values.run(
                lambda progress: solution.view(line, progress=progress), self._show, self._fail, job
            )

    def _show(self, view: PreflopView) -> None:
        self.view = view
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.part.set_error(error_message(error))


class PreflopSteps(StepsView):
    """The line, what was ahead of it, and the seats yet to act, so that any of them is one click away."""

    flop_clicked = Signal()

    def __init__(self, selection: PreflopSelection) -> None:
        super().__init__()
        self._selection, self._part = selection, selection.part
        self._words: list[str] = []  # of the furthest line that the user has played
        self._shown: tuple[PreflopSolution | None, str] = (None, "")
        self._end: PreflopView | None = None
        self.picked.connect(self._obey)
        selection.changed.connect(self._lay_out)

    def go_to(self, step: int) -> None:
        if self._end is not None:
            while 0 < step < self.current and len(self.box_of(step).step.actions) == 1:
                step -= 1
            self._go_on_from(self._end.line.split()[: max(step, 0)])

    def take(self, action: int, step: int | None = None) -> None:
        if self._end is None:
            return
        step = self.current if step is None else step
        if action < len(actions := self.box_of(step).step.actions):
            self._go_on_from([*self._end.line.split()[:step], actions[action].word])

    def describe(self, target: ClickTarget) -> str:
        if self._end is None or self.box_of(target.step).step.actions:
            return "The seats before this one fold." * (target.step > len(self._words))
        return why_no_spot(self._end.game, self._end.position) or "Pick a flop (O)"

    def _go_on_from(self, words: list[str]) -> None:
        """A seat with one action is passed through."""
        solution = self._part.solution
        while solution and len(actions := solution.tree.locate(" ".join(words)).actions) == 1:
            words = [*words, actions[0].word]
        self._part.set_line(" ".join(words))

    def _obey(self, target: ClickTarget) -> None:
        self.go_to(target.step) if target.action is None else self.take(target.action, target.step)
        if target.is_flop:
            self.flop_clicked.emit()

    def _lay_out(self) -> None:
        solution, view = self._part.solution, self._selection.view
        if solution is None or view is None or (solution, view.line) == self._shown:
            return
        words = view.line.split()
        if solution is not self._shown[0] or self._words[: len(words)] != words:
            self._words = words
        self._shown = solution, view.line
        end = self._end = solution.view(_with_seats_to_act(solution, " ".join(self._words)), values=False)
        steps = [preflop_step(end, number) for number in range(len(end.position.steps))]
        steps.append(preflop_step(end, len(steps)) if end.actions else _ending(end))
        steps[len(self._words) :] = [replace(step, choice=None) for step in steps[len(self._words) :]]
        if view.actions and view.locked.any():
            steps[len(words)] = replace(steps[len(words)], marks=[NodeMark.LOCK])
        self.show_steps(steps, len(words))
        self.setAccessibleDescription(view.line)


def _with_seats_to_act(solution: PreflopSolution, line: str) -> str:
    """The line with folds added, up to the last seat that has not acted yet."""
    position = solution.tree.locate(line)
    while position.actions and position.actions[0].kind is ActionKind.FOLD:
        after = solution.tree.locate(f"{position.line} f")
        if not after.actions or after.state.entered >> after.state.actor & 1:
            break
        position = after
    return position.line


def _ending(view: PreflopView) -> Step:
    number, state = len(view.position.steps), view.position.state
    if not why_no_spot(view.game, view.position):
        stack = min(view.stacks[seat] for seat in state.seats_in)
        stakes = f"Pot {short_number(view.pot)} bb", f"Stack {short_number(stack)} bb"
        return Step(number, "Flop", cards=[None] * 3, is_flop=True, stakes=stakes)
    return Step(number, "End", words=outcome_text(view.game, view.position).split())
