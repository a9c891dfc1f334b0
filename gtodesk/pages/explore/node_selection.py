"""The selection that Explore's panels share: the current line, its node view, and the filters.

Views of the line keep coming however the solve advances or is replaced. A panel redraws when the selection
changes, and only if it can be seen. A report that needs more than one node is worked out on the thread that
owns the solution.
"""

import time
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.drawing import NodeMark
from gtodesk.figures.hand_grid import HandGrid, Measure
from gtodesk.model.events import Event
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job, error_message
from gtodesk.model.study import Study
from gtodesk.tasks import DeferredRedraw, Task
from gtosolver.arrays import Bools
from gtosolver.cards import OOP, card_name
from gtosolver.errors import InputError
from gtosolver.game import Position, Spot, locate, positions_along
from gtosolver.progress import ProgressToken
from gtosolver.reports import CellLayout, FillMode, HandFilter, PerAction, hero_of, range_holds, seats_holding
from gtosolver.solution import NodeView, Solution

_MAX_SHARE_OF_SOLVE_TIME = 0.1
_SHORTEST_PAUSE = 1.0


@dataclass(frozen=True, slots=True)
class ViewOptions:
    """What the user has chosen to see of a node."""

    player: int | None = None
    """None follows the player to act."""
    measure: Measure = Measure.STRATEGY
    with_evs: bool = False
    costed_action: int = 0
    fill: FillMode = FillMode.NORMALISED
    per_action: PerAction = PerAction.FREQUENCY
    filter: HandFilter = HandFilter()  # noqa: RUF009 (frozen)
    pinned: str | None = None
    """A cell's name."""


class NodeSelection(QObject):
    """`view` is the newest one received. For a moment after a move, it is still that of the node before."""

    changed = Signal()
    hover_changed = Signal()
    marks_changed = Signal()
    failed = Signal(str)

    def __init__(self, owner: QObject, study: Study) -> None:
        super().__init__(owner)
        self.study = study
        self.navigator = LineNavigator(study)
        self.feed = ViewFeed(self, study)
        self.view: NodeView | None = None
        fill = FillMode.__members__.get(preferences.recall("height", ""), FillMode.NORMALISED)
        self.options = ViewOptions(fill=fill)
        self.hovered: int | None = None
        self.reviewed: tuple[int, str] | None = None
        """The seat and the hand under review, which is marked in place of the spot's own."""
        self.restyle_grid: Callable[[HandGrid], HandGrid] = lambda shown: shown
        """Lets an editor show its own version of the grid."""
        self._marks: dict[NodeMark, Callable[[Position], bool]] = {
            NodeMark.NOTE: lambda at: at.line in study.notes
        }
        self._followed: str | None = None
        self.feed.view_ready.connect(self._receive)
        self.feed.failed.connect(self.failed)
        self.navigator.changed.connect(self._follow_navigator)
        study.solve_replaced.connect(self._forget)
        study.hand_requested.connect(self._pin)
        study.notes_changed.connect(self._announce_marks)
        preferences.changed.connect(self.redraw)
        self._follow_navigator()

    @property
    def player(self) -> int:
        """Whose hands are shown. Where nobody acts, they are the hero's, or else OOP's."""
        if self.options.player is not None:
            return self.options.player
        if self.view is None:
            return OOP
        return (self.view.spot.hero_player or OOP) if self.view.actor is None else self.view.actor

    def choose(self, **changes: Any) -> None:
        """Change some of the `ViewOptions`."""
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            preferences.remember("height", options.fill.name)
            self.changed.emit()

    def filter_by(self, **changes: Any) -> None:
        self.choose(filter=replace(self.options.filter, **changes))

    def hover(self, cell: int | None) -> None:
        self.hovered = cell
        self.hover_changed.emit()

    def redraw(self) -> None:
        self.changed.emit()

    def filtered(self) -> Bools | None:
        """The shown player's hands that pass the filters, or None if there is no filter."""
        return self.options.filter.select(self.view, self.player) if self.view else None

    def selected(self, with_hover: bool = False) -> Bools | None:
        """The hands that pass the filters and lie in the pinned cell, or None if neither is set."""
        if self.view is None:
            return None
        cells = CellLayout.of(self.view.spot.deck, self.player)
        pinned, chosen = self.options.pinned, self.filtered()
        cell = cells.names.index(pinned) if pinned in cells.names else self.hovered if with_hover else None
        if cell is None:
            return chosen
        in_cell: Bools = cells.of_hand == cell
        return in_cell if chosen is None else in_cell & chosen

    def hand_grid(self, view: NodeView) -> HandGrid:
        options = self.options
        action = options.costed_action if options.measure is Measure.COST else options.filter.action
        hero = hero_of(view, self.player)
        if self.reviewed:
            seat, hand = self.reviewed
            hero = hand if seat == self.player and range_holds(view, seat, hand) else None
        wanted = options.filter
        if options.measure is Measure.STRATEGY:  # The grid weighs each hand by the action itself.
            wanted = replace(wanted, action=None)
        chosen = wanted.select(view, self.player)
        style = (options.measure, action, options.fill, chosen, options.pinned or hero)
        grid = HandGrid(view, Labels.of(view, self.player), self.player, *style, with_evs=options.with_evs)
        return self.restyle_grid(grid)

    def set_mark(self, mark: NodeMark, applies: Callable[[Position], bool]) -> None:
        self._marks[mark] = applies
        self._announce_marks()

    def marks_at(self, position: Position) -> list[NodeMark]:
        return [mark for mark, applies in self._marks.items() if applies(position)]

    def _announce_marks(self) -> None:
        self.marks_changed.emit()

    def _follow_navigator(self) -> None:
        if self.navigator.path and self.navigator.position.line != self._followed:
            self._followed = self.navigator.position.line
            self.feed.follow(self._followed)

    def _pin(self, player: int, hand: int) -> None:
        if self.study.solve is not None:
            cells = CellLayout.of(self.study.solve.spot.deck, player)
            self.choose(pinned=cells.names[cells.of_hand[hand]], player=None, filter=HandFilter())

    def _forget(self) -> None:
        self.view, self.hovered, self._followed = None, None, None
        if self.study.solve is not None and not self.study.solve.spot.deck.has_cards:
            self.options = replace(self.options, filter=HandFilter())
        self._follow_navigator()
        self.changed.emit()

    def _receive(self, view: NodeView) -> None:
        if self.view is None or view.node is not self.view.node:
            # These options are indices among one node's actions.
            options = self.options
            measure = Measure.STRATEGY if options.measure is Measure.COST else options.measure
            self.options = replace(
                options, measure=measure, costed_action=0, filter=replace(options.filter, action=None)
            )
        self.view = view
        self.changed.emit()


class LineNavigator:
    """Moves along the study's line. `path` runs from the root to its furthest point, given a solve.

    It never rests on a node with one action, unless the user has a note there.
    """

    def __init__(self, study: Study) -> None:
        self.changed = Event()
        self.path: list[Position] = []
        self.step = 0
        self._study = study
        study.solve_replaced.connect(self._start)
        study.line_changed.connect(self._follow_study)
        self._start()

    @property
    def position(self) -> Position:
        return self.path[self.step]

    def go_to_line(self, line: str) -> None:
        self._study.set_line(line)

    def go_to_step(self, step: int) -> None:
        self.go_to_line(self.path[min(max(step, 0), len(self.path) - 1)].line)

    def move(self, steps: int) -> None:
        """Along the path, passing over what offers no choice."""
        step = self.step + steps
        while 0 < step < len(self.path) - 1 and len(self.path[step].next_codes) == 1:
            step += steps
        self.go_to_step(step)

    def take(self, action: int, step: int | None = None) -> None:
        """Take an action here or at an earlier step, and go on through whatever leaves no choice."""
        assert self._study.solve is not None
        position = self.position if step is None else self.path[step]
        position = position.child(position.node.actions[action].word)
        self.go_to_line(position.past_forced(self._study.solve.spot.runout).line)

    def deal(self, card: int, step: int) -> None:
        """Put another card at a deal, and keep the later actions as far as they remain possible."""
        codes = self.path[-1].line.split()
        codes[step : step + 1] = [card_name(card)]
        self._lay_path(" ".join(codes))
        self.step = min(max(self.step, step + 1), len(self.path) - 1)
        self.go_to_line(self.position.line)
        self.changed.emit()

    def cycle_card(self, ranks: int, suits: int, step: int | None = None) -> None:
        """Step a dealt card's rank or suit, by default the latest, to the next one still free."""
        step = self.last_deal() if step is None else step
        if step is not None and step + 1 < len(self.path):
            self.deal(self.path[-1].neighbouring_card(step, ranks, suits), step)

    def last_deal(self) -> int | None:
        """The step of the deal here, or of the latest one before, if it has cards to choose from."""
        return next((step for step in range(self.step, -1, -1) if len(self.path[step].next_cards) > 1), None)

    def street_start(self) -> Position:
        return next(each for each in self.path if each.dealt == self.position.dealt)

    def _start(self) -> None:
        solve = self._study.solve
        ahead, self.path = self.path[-1].line if self.path else "", []
        if solve is not None:
            self._lay_path(solve.spot.line or ahead)
        is_on_played_line = solve is not None and self._study.line == solve.spot.line
        self._follow_study()
        if solve is not None and solve.spot.hero and is_on_played_line:
            self._go_to_last_hero_decision(solve.spot)

    def _go_to_last_hero_decision(self, spot: Spot) -> None:
        """Nobody acts at the end of a played hand, so open on the hero's last decision."""
        seats = seats_holding(spot, spot.hero) if spot.hero_player is None else (spot.hero_player,)
        decisions = [each for each in self.path if len(each.node.actions) > 1 and each.node.player in seats]
        if decisions and not self.position.node.actions:
            self.go_to_line(decisions[-1].line)

    def _follow_study(self) -> None:
        if self._study.solve is not None:
            if self._study.line not in [position.line for position in self.path]:
                self._lay_path(self._study.line)
            self.step = min(len(self._study.line.split()), len(self.path) - 1)
            here, line = self.position, self._study.line
            if here.node.is_forced and here.line == line and line not in self._study.notes:
                choices = (each for each in self.path[self.step :] if len(each.next_codes) != 1)
                self.go_to_line(next(choices, self.path[-1]).line)
                return
        self.changed.emit()

    def _lay_path(self, line: str) -> None:
        solve = self._study.solve
        assert solve is not None
        self.path = positions_along(solve.tree, line)
        if self.path[-1].node.is_forced:
            self.path = positions_along(solve.tree, self.path[-1].past_forced(solve.spot.runout).line)


class ViewFeed(QObject):
    """`view_ready` brings a view without EVs at once, then one with them, then newer ones while solving."""

    view_ready = Signal(object)
    failed = Signal(str)

    def __init__(self, owner: QObject, study: Study) -> None:
        super().__init__(owner)
        self._study = study
        self._line: str | None = None
        self._is_active = True
        watching = self._watching = ExitStack()
        self.destroyed.connect(lambda: watching.close())
        study.solve_replaced.connect(self._resubscribe)

    def follow(self, line: str) -> None:
        self._line = line
        self._resubscribe()

    def set_active(self, is_active: bool) -> None:
        """A hidden page should cost the solve nothing."""
        if is_active != self._is_active:
            self._is_active = is_active
            self._resubscribe()

    def _resubscribe(self) -> None:
        self._watching.close()
        solve = self._study.solve
        if solve is None or self._line is None or not self._is_active:
            return
        try:
            line = locate(solve.tree, self._line).line
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self._watching.callback(solve.watch(line, lambda view: self.view_ready.emit(view)))


class LivePanel(QWidget):
    """A panel that follows the selection. They redraw one by one, and those that matter less wait longer."""

    DELAY_MILLISECONDS = 0

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__()
        self.selection = selection
        self._redraw = DeferredRedraw(self, self._refresh_now)
        selection.changed.connect(self.refresh_soon)

    @property
    def is_behind(self) -> bool:
        """Whether a redraw is waiting."""
        return self._redraw.is_waiting

    def refresh(self, view: NodeView) -> None:
        raise NotImplementedError

    def refresh_soon(self) -> None:
        if self.isVisible():
            self._redraw.ask(self.DELAY_MILLISECONDS)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_now()

    def _refresh_now(self) -> None:
        if self.selection.view is not None:
            self.refresh(self.selection.view)


class ReportRequester(QObject):
    """Ask as often as you like: a report is made again only when the solve has moved on, and not so often
    that it takes more than a small share of the solve's time.
    """

    ready = Signal(object)
    failed = Signal(str)
    cancelled = Signal()  # from the list of jobs; the same request is then not taken up again
    due = Signal()
    """A request that was put off should be made again."""

    def __init__(self, owner: QObject, study: Study) -> None:
        super().__init__(owner)
        self.report: Any = None
        self._study = study
        self._key: Hashable = None
        self._iteration, self._next_at = -1, 0.0
        self._was_working = False  # Rare lines change when the solve halts, even at the same iteration.
        self._running: Task | None = None
        self.is_cancelled = False
        self._timer = QTimer(self, singleShot=True, interval=500)
        self._timer.timeout.connect(self.due)
        study.solve_replaced.connect(self.forget)
        study.taken_over.connect(self.forget)

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    @property
    def job(self) -> Job | None:
        return self._running.job if self._running else None

    def request(self, kind: str, key: Hashable, work: Callable[[Solution, ProgressToken], object]) -> None:
        """`key` says what the report is about. `report` is None until one about it has arrived.

        Without a `kind` it is a mere look-up, and is not listed as a job.
        """
        solve = self._study.solve
        if key != self._key:
            self.forget()
        if solve is None or (runner := solve.runner) is None or self.is_cancelled:
            return
        iteration, is_working = solve.shown_iteration, solve.is_shown_changing
        is_current = iteration == self._iteration and (is_working or not self._was_working)
        if is_current and not is_working:
            return
        # A working solve may be further on than it has said, and its last view may have come already.
        if self.is_busy or (is_working and (is_current or time.monotonic() < self._next_at)):
            self._timer.start()
            return
        self._key, self._iteration, self._was_working = key, iteration, is_working
        self._running = Task(
            self,
            lambda progress: runner.submit(lambda solution: work(solution, progress)).result(),
            partial(self._deliver, time.monotonic()),
            self._fail,
            job=Job(solve.scheduler, kind, self._study.title, text="Reading the solution") if kind else None,
        )
        self._running.cancelled.connect(self._follow_cancel)

    def stop(self) -> None:
        """Give up a report that nobody is waiting for."""
        self.is_cancelled = False
        if self._running is not None:
            self._running.cancel()
            self._running, self._iteration = None, -1

    def forget(self) -> None:
        self.stop()
        self.report, self._key, self._iteration, self._next_at = None, None, -1, 0.0

    def _deliver(self, began: float, report: object) -> None:
        now = time.monotonic()
        self._next_at = now + max(_SHORTEST_PAUSE, (now - began) / _MAX_SHARE_OF_SOLVE_TIME)
        self._running, self.report = None, report
        self.ready.emit(report)

    def _fail(self, error: Exception) -> None:
        self._running = None
        self.failed.emit(error_message(error))

    def _follow_cancel(self) -> None:
        self.stop()
        self.is_cancelled = True
        self.cancelled.emit()
