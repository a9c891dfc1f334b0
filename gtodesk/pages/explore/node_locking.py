"""Node locking in Explore: the tab that paints, sets, shifts or forces play.

The draft's locks are laid over the solve, as marks on the tree and locked play on the grid. When the spot is
solved again with them, the solve from before stays to be compared with.
"""

import enum
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QIcon, QKeyEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSizePolicy, QWidget

from gtodesk.figures.drawing import NodeMark, action_colours
from gtodesk.figures.hand_grid import HandGrid, Measure
from gtodesk.model.labels import Labels, percent, short_number
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_selection import LivePanel, NodeSelection, ReportRequester
from gtodesk.widgets.basics import (
    Label,
    button,
    container,
    discard,
    escape_ampersands,
    hbox,
    named,
    plain_tooltip,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import DropDown, PercentBox, Segmented
from gtodesk.widgets.figure_views import HandGridView
from gtodesk.widgets.lock_list import DraftLocks, LockList, lock_tables
from gtodesk.widgets.style import current_theme, set_property
from gtosolver.analysis import (
    LEAKS,
    EditableLocks,
    example_line,
    leak_locks,
    lock_frequencies,
    paint_action,
    shift_frequency,
)
from gtosolver.arrays import Bools, Floats
from gtosolver.errors import InputError
from gtosolver.game import Lock, Position, actor, choose_hands
from gtosolver.reports import CellLayout, example_hands
from gtosolver.solution import NodeView, StrategyOrigin


class LockTool(enum.Enum):
    PAINT = "Paint"
    NUMBERS = "Numbers"
    SHIFT = "Shift"
    FORCE = "Force"


_RESOLVE_TIP = "Solve with the node locks, and see what changes. The present solve stays in a tab of its own."

_PER_ROW = 3

_TOOL_TIPS = {
    LockTool.PAINT: "Drag over the grid, and those hands take the action this often.",
    LockTool.NUMBERS: "Give the chosen hands a frequency for each action.",
    LockTool.SHIFT: "Move the action's overall frequency. The hands that lose least by it move first.",
    LockTool.FORCE: "The chosen hands always take the action.",
}
_TOOL_VERBS = {
    LockTool.PAINT: "Paint all",
    LockTool.NUMBERS: "Lock",
    LockTool.SHIFT: "Shift",
    LockTool.FORCE: "Force",
}


class LocksPanel(LivePanel):
    """The Node lock tab. `compared` carries the study solved before the locks."""

    compared = Signal(object)

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__(selection)
        self._draft_locks, self._overlay = DraftLocks(selection.study.draft), LockOverlay(selection)
        self._comparison = LockComparison(workspace, selection.study)
        self._grid: HandGridView | None = None
        self._stroke: Bools | None = None
        self._preview_timer = QTimer(self, singleShot=True)  # one drag event can cross many cells
        self._preview_timer.timeout.connect(self._preview)
        self._started_from: object = None
        self._error = ""
        self.tools, self.list = LockTools(), LockList(self._draft_locks)
        self.hint = Label(role="caption", wrap=True)
        self.resolve_button = button("Re-solve and compare", self._resolve, "primary", _RESOLVE_TIP)
        self.list.rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.leak_buttons = {leak: button(leak, partial(self._lock_leak, leak)) for leak in LEAKS}
        self._leaks = container(hbox(*self.leak_buttons.values(), None))
        self._requester = ReportRequester(self, selection.study)
        self._requester.ready.connect(self._add_leak)
        self._requester.failed.connect(self._show_error)
        parts = container(
            vbox(
                self._leaks,
                self.tools,
                self.hint,
                self.list,
                hbox(None, self.resolve_button),
                grow=[self.list],
            )
        )
        self.setLayout(vbox(scrolled(parts)))
        self.setContentsMargins(0, 6, 0, 0)
        self.tools.chosen.connect(self._start_afresh)
        self.tools.applied.connect(self._apply)
        self.tools.hands.textChanged.connect(lambda: self.refresh_soon())
        selection.study.comparison_requested.connect(self._resolve)
        self.list.picked.connect(self._go_to_lock)

    def paint_on(self, grid: HandGridView) -> None:
        self._grid = grid
        grid.cell_stroked.connect(self._extend_stroke)
        grid.stroke_ended.connect(self._end_stroke)

    def refresh(self, view: NodeView) -> None:
        obstacle = self._obstacle(view)
        self.tools.follow(view)
        self._offer_leaks(view)
        self.tools.setEnabled(not obstacle)
        self._hold_brush(not obstacle and self.tools.tool.value() is LockTool.PAINT)
        subject = (view.line, self._hands(view).tobytes())
        if not obstacle and subject != self._started_from:
            self._started_from, self._error = subject, ""
            self.tools.start_from(self._frequencies(view))
        self.hint.setText(obstacle or self._error or self._advice(view))
        set_property(self.hint, "role", "error" if self._error and not obstacle else "caption")
        is_solved = self._comparison.can_run and not self.selection.study.is_stale
        self.resolve_button.setText("Before and after" if is_solved else "Re-solve and compare")
        self.resolve_button.setEnabled(self._comparison.can_run)

    def showEvent(self, event: QShowEvent) -> None:
        self.selection.study.set_locking(True)
        self.selection.redraw()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_stroke()
        self._requester.forget()
        self.selection.study.set_locking(False)
        self._hold_brush(False)
        self.selection.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_typing = self.focusWidget() in (self.tools.target, *self.tools.numbers)
        if is_typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._apply()
        else:
            super().keyPressEvent(event)

    def _offer_leaks(self, view: NodeView) -> None:
        faced = _bets_faced(view)
        self._leaks.setVisible(bool(faced))
        for leak, each in self.leak_buttons.items() if faced else ():
            who, is_here = view.spot.names[actor(faced[0].node)], faced[0].line == view.line
            each.setText(escape_ampersands(f"{who[:12]} {leak}"))
            against = "this bet" if is_here else "each bet that can be made here"
            tip = f"Lock {who} to do so by 15 points against {against}. The hands that lose least move first."
            each.setToolTip(plain_tooltip(tip))

    def _lock_leak(self, leak: str) -> None:
        if self.selection.view is None:
            return
        lines = [position.line for position in _bets_faced(self.selection.view)]
        self._requester.forget()
        self._requester.request(
            "Node lock",
            leak,
            lambda solution, progress: (leak, [solution.view(line, progress=progress) for line in lines]),
        )

    def _add_leak(self, found: tuple[str, list[NodeView]]) -> None:
        leak, views = found
        try:
            locks = [lock for view in views for lock in leak_locks(self._overlay.drafted(view), leak)]
        except InputError as error:
            self._show_error(str(error))
            return
        if locks:
            self._overlay.add(locks, "Lock a leak", leak.capitalize())
            self.selection.choose(player=None, measure=Measure.STRATEGY)
            self.selection.navigator.go_to_line(max(views, key=lambda view: view.line_frequency).line)

    def _show_error(self, text: str) -> None:
        self._error = text
        self.refresh_soon()

    def _obstacle(self, view: NodeView) -> str:
        if len(view.actions) < 2:
            return "Nobody has a choice here. Go to a decision to lock it."
        if view.origin is StrategyOrigin.PENDING:
            return "Waiting for this street's strategy…"
        if self.selection.player != view.actor:
            return "The grid shows the player who is not to act. Choose To act, above it, to lock hands."
        return ""

    def _advice(self, view: NodeView) -> str:
        tool, hands = self.tools.tool.value(), self._hands(view)
        count, unit = int(hands.sum()), "combo" if view.spot.deck.has_cards else "hand"
        whom = f"the {count} selected {unit}{'s' * (count != 1)}"
        whom = "the whole range" if self.selection.selected() is None else whom
        if tool is LockTool.PAINT:
            return f"Drag over the grid to paint, or paint {whom} at once."
        if tool is LockTool.SHIFT:
            now = percent(self._frequencies(view)[self.tools.action.currentIndex()])
            runout = ", on this runout only" if view.spot.deck.has_cards and view.position.dealt else ""
            return f"Now {now} of {whom}. The hands that lose least move first{runout}."
        if tool is LockTool.NUMBERS and self.tools.hands.text().strip():
            return "For the hands that are typed, whatever is selected."
        return f"For {whom}. Select hands with the filters, or by a click on the grid."

    def _hands(self, view: NodeView) -> Bools:
        held, selected = view.ranges[self.selection.player].start > 0, self.selection.selected()
        return held if selected is None else held & selected

    def _frequencies(self, view: NodeView) -> Floats:
        hands, actor = self._hands(view), view.ranges[self.selection.player]
        return np.array([actor.mean(row, hands) for row in self._overlay.drafted(view).strategy])

    def _hold_brush(self, is_held: bool) -> None:
        if self._grid is not None and self._grid.is_brush != is_held:
            self._grid.is_brush = is_held
            self._grid.setCursor(Qt.CursorShape.CrossCursor if is_held else Qt.CursorShape.ArrowCursor)

    def _start_afresh(self) -> None:
        self._started_from = None
        self.selection.choose(measure=Measure.STRATEGY)
        if self.selection.view is not None:
            self.refresh(self.selection.view)

    def _resolve(self) -> None:
        if before := self._comparison.run():
            self.compared.emit(before)

    def _apply(self) -> None:
        self._lock(self._locks_of_tool, f"{self.tools.apply_button.text()} hands")

    def _locks_of_tool(self, view: NodeView) -> Sequence[Lock]:
        tools, hands = self.tools, self._hands(view)
        tool, action = tools.tool.value(), tools.action.currentIndex()
        if tool is LockTool.NUMBERS:
            if text := tools.hands.text().strip():
                hands = choose_hands(view.spot.deck, self.selection.player, text)
            if abs((total := sum(play := tools.play())) - 1) > 1e-9:
                raise InputError(f"These frequencies sum to {100 * total:.6g}%, but must sum to 100%.")
            return lock_frequencies(view, hands, play, tools.every_runout)
        if tool is LockTool.SHIFT:
            return shift_frequency(view, action, tools.target.fraction(), hands)
        if tool is LockTool.FORCE:
            return paint_action(view, hands, action, 1.0, tools.every_runout)
        return self._painted(view, hands)

    def _painted(self, view: NodeView, hands: Bools) -> Sequence[Lock]:
        tools = self.tools
        return paint_action(
            view, hands, tools.action.currentIndex(), tools.frequency.fraction(), tools.every_runout
        )

    def _lock(self, make: Callable[[NodeView], Sequence[Lock]], label: str) -> None:
        if (view := self.selection.view) is None or self._obstacle(view):
            return
        self._error = ""
        try:
            self._overlay.add(make(self._overlay.drafted(view)), label, self._edit_name(view))
        except InputError as error:
            self._error = str(error)
        self.refresh(view)

    def _edit_name(self, view: NodeView) -> str:
        tools = self.tools
        action = Labels.of(view).short_action(view.actions[tools.action.currentIndex()])
        box = tools.target if tools.tool.value() is LockTool.SHIFT else tools.frequency
        how = "overall" if box is tools.target else "each"
        return f"{action}: {short_number(100 * box.fraction())}% {how}"

    def _extend_stroke(self, cell: int) -> None:
        if (view := self.selection.view) is None or self._obstacle(view):
            return
        player, filtered = self.selection.player, self.selection.filtered()
        hands = (CellLayout.of(view.spot.deck, player).of_hand == cell) & (view.ranges[player].start > 0)
        hands = hands if filtered is None else hands & filtered
        if hands.any():
            self._stroke = hands if self._stroke is None else self._stroke | hands
            self._preview_timer.start()

    def _preview(self) -> None:
        if self._stroke is not None and (view := self.selection.view) and not self._obstacle(view):
            self._overlay.preview(self._painted(self._overlay.drafted(view), self._stroke))

    def _end_stroke(self) -> None:
        hands, self._stroke = self._stroke, None
        if hands is not None:
            self._lock(lambda view: self._painted(view, hands), "Paint hands")

    def _go_to_lock(self, index: int) -> None:
        lock, solve = self._draft_locks.editable.entries[index].lock, self.selection.study.solve
        navigator = self.selection.navigator
        if lock is not None and solve is not None:
            with suppress(InputError):  # the solve's tree lacks the line
                navigator.go_to_line(example_line(solve.tree, lock, navigator.position.dealt))


def _bets_faced(view: NodeView) -> list[Position]:
    """This decision if it faces a bet, and else those after each bet that can be made here."""
    faced = [position for position in view.position.bets_in_reach() if len(position.node.actions) > 1]
    return faced[:1] if faced and faced[0].line == view.line else faced


class LockTools(QWidget):
    """`chosen` follows a change of tool or action, and `applied` the button or Return."""

    chosen = Signal()
    applied = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool = Segmented([(tool.value, tool) for tool in LockTool])
        self.all_runouts = QCheckBox("All runouts")
        self.action, self.hands = DropDown("Action"), named(QLineEdit(), "Hands")
        self.frequency, self.target = (
            PercentBox("Frequency to paint", 100),
            PercentBox("New overall frequency"),
        )
        self.numbers: list[PercentBox] = []
        self.apply_button = button("", self.applied.emit)
        self._numbers = QWidget()
        self._offered: list[tuple[str, str]] = []
        self.action.setMinimumWidth(130)
        self.all_runouts.setToolTip(
            plain_tooltip("Lock this line whichever cards are dealt, not only these.")
        )
        for tool, tip in _TOOL_TIPS.items():
            self.tool.button(tool).setToolTip(plain_tooltip(tip))
        self.tool.changed.connect(lambda: self.chosen.emit())
        self.action.activated.connect(lambda: self.chosen.emit())
        self.hands.returnPressed.connect(self.applied)
        self._slot = vbox(self._numbers)
        controls = hbox(
            self.action, self.frequency, self.target, self.hands, self.apply_button, grow=[self.action]
        )
        self.setLayout(vbox(hbox(self.tool, None, self.all_runouts), controls, self._slot))

    @property
    def every_runout(self) -> bool:
        return self.all_runouts.isChecked()

    def play(self) -> list[float]:
        return [box.fraction() for box in self.numbers]

    def follow(self, view: NodeView) -> None:
        """Offer the view's actions, and only the controls of the tool in hand."""
        tool, labels = self.tool.value(), Labels.of(view)
        colours = action_colours(view.actions, current_theme())
        offered = [
            (labels.action(each), colour.name()) for each, colour in zip(view.actions, colours, strict=True)
        ]
        if offered != self._offered:
            self._offered = offered
            self._list_actions(offered)
            self._make_numbers([name for name, _ in offered])
        self.action.setVisible(tool is not LockTool.NUMBERS)
        self.frequency.setVisible(tool is LockTool.PAINT)
        self.target.setVisible(tool is LockTool.SHIFT)
        self.hands.setVisible(tool is LockTool.NUMBERS)
        self._numbers.setVisible(tool is LockTool.NUMBERS)
        has_runouts = view.spot.deck.has_cards and bool(view.position.dealt)
        self.all_runouts.setVisible(has_runouts and tool is not LockTool.SHIFT)
        example = example_hands(view.spot, view.actor or 0)
        self.hands.setPlaceholderText(f"The selected hands, or type some: {example}")
        self.apply_button.setText(_TOOL_VERBS[tool])

    def start_from(self, frequencies: Floats) -> None:
        """Fill in how the chosen hands play now, in whole percents that sum to 100."""
        if not len(frequencies) or not np.isfinite(frequencies).all():
            return
        whole = np.diff(np.rint(100 * frequencies.cumsum()), prepend=0)
        for box, value in zip(self.numbers, whole, strict=True):
            box.setValue(value)
        self.target.setValue(whole[self.action.currentIndex()])

    def _list_actions(self, offered: Sequence[tuple[str, str]]) -> None:
        self.action.offer([(name, name) for name, _ in offered])
        for index, (_, colour) in enumerate(offered):
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(colour))
            self.action.setItemIcon(index, QIcon(swatch))

    def _make_numbers(self, names: Sequence[str]) -> None:
        discard(self._numbers)
        self._numbers, self.numbers = QWidget(), [PercentBox(name) for name in names]
        grid = QGridLayout(self._numbers)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(2 * _PER_ROW, 1)
        for index, (name, box) in enumerate(zip(names, self.numbers, strict=True)):
            row, column = divmod(index, _PER_ROW)
            grid.addWidget(Label(name, "muted"), row, 2 * column)
            grid.addWidget(box, row, 2 * column + 1)
        self._slot.addWidget(self._numbers)
        chain = [self.hands, *self.numbers, self.apply_button]
        for first, second in pairwise(chain):
            QWidget.setTabOrder(first, second)


class LockOverlay:
    """Lays the draft's locks over the solve. Their play shows only while the study `is_locking`."""

    def __init__(self, selection: NodeSelection) -> None:
        self._selection, self._study = selection, selection.study
        self._locks = EditableLocks(None)
        selection.restyle_grid = self._restyle
        self._study.draft.changed.connect(self._follow_draft)
        self._study.solve_replaced.connect(self._follow_solve)
        self._follow_solve()

    def drafted(self, view: NodeView) -> NodeView:
        return self._locks.with_locks_applied(view)[0]

    def preview(self, locks: Sequence[Lock]) -> None:
        """Show locks on top of the draft's, until it changes."""
        self._locks.read(self._tables_with(locks))
        self._selection.redraw()

    def add(self, locks: Sequence[Lock], label: str, name: str) -> None:
        """`label` names the step of undo, and `name` the entry in the list."""
        self._study.draft.set("lock", self._tables_with(locks, name), label)
        self._follow_draft()

    def _tables_with(self, locks: Sequence[Lock], name: str = "") -> list[object]:
        self._locks.read(lock_tables(self._study.draft))
        return self._locks.tables_with(locks, name)

    def _follow_solve(self) -> None:
        self._locks = EditableLocks(self._study.solve.tree if self._study.solve else None)
        self._follow_draft()

    def _follow_draft(self) -> None:
        locks = self._locks
        locks.read(lock_tables(self._study.draft))
        self._selection.set_mark(NodeMark.LOCK, lambda position: bool(locks.locks_at(position)))
        self._selection.redraw()

    def _restyle(self, shown: HandGrid) -> HandGrid:
        assert isinstance(shown.view, NodeView)
        if shown.player != shown.view.actor or not self._locks.locks_at(shown.view.position):
            return shown
        view, locked = self._locks.with_locks_applied(shown.view)
        held = shown.view.ranges[shown.player].start > 0
        return replace(shown, view=view if self._study.is_locking else shown.view, marked=locked & held)


class LockComparison:
    """The first solve stays the "before" through later rounds of locks, for as long as its tab is open."""

    def __init__(self, workspace: Workspace, study: Study) -> None:
        self._workspace, self._study = workspace, study
        self._before: Study | None = None

    @property
    def can_run(self) -> bool:
        study = self._study
        return study.draft.spot is not None and (study.is_stale or self._kept() is not None)

    def run(self) -> Study | None:
        """Returns the tab to compare with."""
        study, solve, self._before = self._study, self._study.solve, self._kept()
        if study.is_stale:
            if self._before is None and solve is not None and solve.has_strategy and not solve.is_fixed:
                solve.stop()  # or the new solve would queue behind it
                self._before = self._workspace.keep_solve(study)
            study.keeps_line = True  # The comparison is about the locks, not about a played hand.
            self._workspace.request_solve(study)
        return self._before

    def _kept(self) -> Study | None:
        before, spot = self._before, self._study.draft.spot
        if before not in self._workspace.studies or before is None or before.solve is None:
            return None
        return before if before.solve.spot.differs_only_in_locks(spot) else None
