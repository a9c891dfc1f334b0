"""The Preflop page: choosing a game, walking its seats' actions, and going on to a flop."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import PreflopLabels, short_number
from gtodesk.model.node_answers import answer_at
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.preflop_texts import limit_text
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.preflop.exporting import PreflopMenu
from gtodesk.pages.preflop.game_form import GameForm, GamePicker
from gtodesk.pages.preflop.locks_panel import LocksPanel
from gtodesk.pages.preflop.results import ComparePanel, ResultsPanel
from gtodesk.pages.preflop.selection import PreflopSelection, PreflopSteps
from gtodesk.tasks import DeferredRedraw
from gtodesk.widgets.action_strip import LOW_PAGE, ActionStrip
from gtodesk.widgets.basics import (
    ElidedLabel,
    EmptyState,
    Notice,
    add_shortcut,
    button,
    container,
    framed,
    hbox,
    menu_button,
    plain_tooltip,
    splitter,
    stacked,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.figure_views import HandGridView, TableView
from gtodesk.widgets.flop_picker import FlopPicker
from gtodesk.widgets.grid_choices import GRID_KEYS, GridChoice, GridList, PerActionList
from gtodesk.widgets.node_answer_view import NodeAnswerView
from gtosolver.cards import CELL_NAMES, CELL_OF_COMBO
from gtosolver.errors import InputError
from gtosolver.preflop import PreflopView, why_no_spot
from gtosolver.reports import hand_table, hands_named, remarks

FIRST_GAME = {"preflop": {"players": 6, "stacks": 100}}

_TABLE_MILLISECONDS = 25


class PreflopPage(QWidget):
    KEYS = (("Left / Right", "Go back, or on to the next seat"), ("1 … 9", "Take that action"))

    def __init__(self, workspace: Workspace, study: Study) -> None:
        super().__init__()
        self._workspace, self._study, self._part = workspace, study, study.preflop
        selection = self.selection = PreflopSelection(self, self._part, workspace.scheduler)
        self.strip, self.picker = ActionStrip(PreflopSteps(selection)), GamePicker(self._part)
        self.grid, self.hands, self.waiting = HandGridView(), TableView(), EmptyState()
        self.form, self.locks = GameForm(self._part.draft), LocksPanel(selection)
        self.results, self.compare = ResultsPanel(selection), ComparePanel(selection, workspace, study)
        self.answer = NodeAnswerView()
        self._answered = container(vbox(self.answer, self.hands, spacing=3))
        self._answered.setContentsMargins(0, 4, 0, 0)
        self.tabs = tabbed(
            {"Hands": self._answered, "Game": self.form, "Locks": self.locks, "Results": self.results}, False
        )
        self.notice, self.remark = Notice(), ElidedLabel(role="caption")
        self.measure = GridList()
        self.per_action, self.seat = PerActionList(), DropDown("Whose hands", letters=9)
        self.compare_button = button(
            "What locks changed", self._follow, "quiet", "Against the game without them."
        )
        self.flop_button = button(
            "Pick a flop…", self.pick_flop, tip="Go on to this line's postflop spot (O)"
        )
        self.restart_button = button(
            "Start over", partial(self.strip.steps.go_to, 0), "quiet", tip="The first seat (Home)"
        )
        self.menu = PreflopMenu(self, selection, workspace)
        self.export_button = menu_button("Export", self.menu)
        self._fill_table = DeferredRedraw(self, self._show_hands)
        self._was_solving = False
        self._arrange()
        self._connect()
        self._add_shortcuts()
        self._follow()

    def pick_flop(self) -> None:
        if self._part.solution is not None:
            try:
                FlopPicker(self, self._workspace, self._study, self._part.spot_inputs()).open()
            except InputError as error:
                self._workspace.announce(str(error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps, key = self.strip.steps, event.key()
        ends: dict[int, int] = {Qt.Key.Key_Home: -steps.current, Qt.Key.Key_End: len(steps.boxes)}
        moves: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, **ends}
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            super().keyPressEvent(event)
        elif key in moves:
            steps.go_to(steps.current + moves[key])
        elif Qt.Key.Key_1 <= key <= Qt.Key.Key_9:
            steps.take(key - Qt.Key.Key_1)
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._part.is_used:
            self._part.draft.reset(FIRST_GAME)
        elif self._part.solution is None and not self._part.is_common:
            self.tabs.setCurrentWidget(self.form)
        self.selection.set_active(True)
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.selection.set_active(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.set_compact(self.height() < LOW_PAGE)
        self.answer.set_compact(self.height() < LOW_PAGE)

    def _arrange(self) -> None:
        self.compare_button.setCheckable(True)
        self.measure.setToolTip("Equity is all-in, against the opponent with the largest bet")
        self.grid.setMinimumSize(240, 170)
        self.tabs.setCornerWidget(self.per_action)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._grid_or_waiting = stacked(self.waiting, self.grid)
        # The notice is below, where its coming and going moves no field.
        side = container(vbox(self.tabs, self.notice, grow=[self.tabs]))
        parts = splitter({framed(self._grid_or_waiting, 6): 5400, framed(side): 4600})
        self._bodies = stacked(parts, framed(self.compare, margin=10))
        buttons = vbox(self.flop_button, self.export_button, None, spacing=3)
        tools = hbox(
            self.picker,
            self.restart_button,
            self.remark,
            self.compare_button,
            self.measure,
            self.seat,
            grow=[self.remark],
        )
        self.setLayout(
            vbox(tools, hbox(self.strip, buttons, spacing=8), self._bodies, spacing=4, grow=[self._bodies])
        )
        self.setContentsMargins(10, 6, 10, 6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _connect(self) -> None:
        selection = self.selection
        selection.changed.connect(self._follow)
        self._part.changed.connect(self._follow_work)
        self._part.hand_requested.connect(self._show_hand)
        self.strip.steps.flop_clicked.connect(self.pick_flop)
        self.measure.activated.connect(lambda: self._choose_grid(self.measure.value()))
        self.seat.activated.connect(lambda: selection.choose(chosen_seat=self.seat.value()))
        self.per_action.activated.connect(self._follow)
        self.tabs.currentChanged.connect(self._follow)
        self.locks.hands.textChanged.connect(self._follow)
        self.grid.cell_picked.connect(self._pin)
        self.grid.cell_stroked.connect(self.locks.toggle)
        self.grid.action_picked.connect(
            lambda it: selection.choose(action=None if it == selection.action else it)
        )
        self.form.announced.connect(self._workspace.announce)

    def _add_shortcuts(self) -> None:
        for key, (name, choice) in GRID_KEYS.items():
            add_shortcut(self, f"Show: {name}", key, partial(self._choose_grid, choice))
        for key, text, letters in (("F", "Fold", "f"), ("C", "Check or call", "xc"), ("B", "Raise", "ra")):
            add_shortcut(self, text, key, partial(self._take_first, letters))
        add_shortcut(self, "Pick a flop", "O", self.flop_button.click)
        add_shortcut(self, "Lock hands", "K", partial(self.tabs.setCurrentWidget, self.locks))
        add_shortcut(self, "Clear the filter and the pin", "Esc", self._let_go)
        add_shortcut(self, "Export", "Ctrl+E", self.export_button.showMenu)

    def _choose_grid(self, choice: GridChoice) -> None:
        self.measure.set_value(choice)
        self.selection.choose(measure=choice.measure, with_evs=choice.with_evs)

    def _let_go(self) -> None:
        self.selection.choose(action=None, pinned=None)
        self.setFocus()

    def _take_first(self, letters: str) -> None:
        actions = self.selection.view.actions if self.selection.view else ()
        matches = (index for index, action in enumerate(actions) if action.word[0] in letters)
        self.strip.steps.take(next(matches, len(actions)))

    def _show_hand(self, combo: int) -> None:
        self.selection.choose(chosen_seat=None, action=None, pinned=CELL_NAMES[CELL_OF_COMBO[combo]])

    def _pin(self, cell: int) -> None:
        self.selection.choose(pinned=None if CELL_NAMES[cell] == self.selection.pinned else CELL_NAMES[cell])

    def _follow(self, *_: object) -> None:
        selection, view = self.selection, self.selection.view
        has_locks = view is not None and bool(view.game.locks)
        self.compare_button.setVisible(has_locks)
        self.compare_button.setChecked(has_locks and self.compare_button.isChecked())
        self._bodies.setCurrentIndex(self.compare_button.isChecked())
        self._grid_or_waiting.setCurrentIndex(view is not None)
        self.per_action.setVisible(self.tabs.currentWidget() is self._answered)
        self.answer.setVisible(view is not None)
        self.flop_button.setEnabled(view is not None and not why_no_spot(view.game, view.position))
        for part in (self.measure, self.seat, self.restart_button):
            part.setEnabled(view is not None)
        self._follow_work()
        if view is None:
            return
        seats = [(f"{name}'s range", seat) for seat, name in enumerate(view.game.seats)]
        self.seat.show_choice([("Seat to act", None), *seats], selection.chosen_seat)
        grid = selection.hand_grid(view)
        self.grid.is_brush = self.tabs.currentWidget() is self.locks and self.locks.hands.isEnabled()
        if self.grid.is_brush and (picked := self.locks.picked):
            grid = replace(grid, chosen=picked.weights > 0)
        self.grid.set_figure(grid, view)
        answer = answer_at(view, grid.labels, selection.seat, selection.action)
        self.answer.show_answer(f"Preflop, pot {short_number(view.pot)} bb", answer)
        self._fill_table.ask(_TABLE_MILLISECONDS)

    def _show_hands(self) -> None:
        selection = self.selection
        if (view := selection.view) is not None and self.tabs.currentWidget() is self._answered:
            seat, labels = selection.seat, PreflopLabels.of(view)
            chosen = hands_named(view, seat, selection.pinned) if selection.pinned else selection.filtered()
            rows = hand_table(view, seat, chosen, [self.per_action.value()])
            self.hands.set_figure(TableFigure(f"{labels.player(seat)} hands", rows, labels), view)

    def _follow_work(self) -> None:
        part, view = self._part, self.selection.view
        was_solving, self._was_solving = self._was_solving, self.selection.is_solving
        if self._was_solving and not was_solving:
            self.tabs.setCurrentWidget(self.results)
        if part.job is not None:
            self.waiting.set_text("Solving", "The first chart shows in a few seconds.")
        elif part.wants_shipped or not part.is_used:
            self.waiting.set_text("Opening the game", "")
        else:
            self.waiting.set_text(
                "This game is not solved yet", "Press Solve, or choose a solved game above."
            )
        text = self._remark(view) if view else ""
        self.remark.setText(text)
        self.remark.setToolTip(plain_tooltip(text))
        self._show_notice(view)

    def _remark(self, view: PreflopView) -> str:
        if self.selection.is_solving:
            return "EVs show once the solve has stopped."
        usual = "EVs are a model's estimates." * (not view.game.push_fold)
        return " ".join(filter(None, [limit_text(view), *(each.full for each in remarks(view))])) or usual

    def _show_notice(self, view: PreflopView | None) -> None:
        part, solution = self._part, self._part.solution
        if part.error:
            self.notice.show_message(part.error, "error", [("Dismiss", part.set_error)])
        elif solution and part.is_stale and not part.wants_shipped:
            solve = partial(self._workspace.request_preflop, self._study, PreflopWork.SOLVE)
            restore = partial(part.draft.edit, dict(solution.game.table), "Restore the game")
            actions = [] if part.job else [("Solve", solve), ("Restore", restore)]
            self.notice.show_message(
                "The game has changed. The charts are still the earlier one's.", "warning", actions
            )
        elif view is None or view.actions:
            self.notice.clear()
        elif reason := why_no_spot(view.game, view.position):
            self.notice.show_message(reason)
        else:
            names = " and ".join(view.game.seats[seat] for seat in view.position.state.seats_in)
            text = f"{names} see a flop, with {short_number(view.pot)} bb in the pot."
            self.notice.show_message(text, actions=[("Pick a flop…", self.pick_flop)])
