"""The Hands view: the strategy grid and, beside it, filters, combo and category tables, review and notes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QToolButton, QWidget

from gtodesk.figures.drawing import draw_suit
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels, percent
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_locking import LocksPanel
from gtodesk.pages.explore.node_selection import LivePanel, NodeSelection, ReportRequester
from gtodesk.widgets.basics import (
    ElidedLabel,
    Label,
    Notice,
    button,
    hbox,
    named,
    plain_tooltip,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import DropDown, Segmented, SpanSlider
from gtodesk.widgets.figure_views import HandGridView, TableView
from gtodesk.widgets.style import current_theme
from gtosolver.cards import IP, OOP
from gtosolver.errors import InputError
from gtosolver.game import Lock, locate, lock_to_table
from gtosolver.reports import (
    CATEGORIES,
    SUIT_NAMES,
    TAKES_ACTION,
    HandFilter,
    HandReview,
    PerAction,
    ReviewedDecision,
    category_table,
    hand_named,
    hand_table,
    hero_of,
    review_hand,
    seats_holding,
)
from gtosolver.solution import NodeView

_TOOL_HEIGHT = 150
_PER_ACTION = {
    PerAction.FREQUENCY: ("%", "Show how often each action is played"),
    PerAction.EV: ("EV", "Show each action's EV"),
    PerAction.COST: ("Cost", "Show what each action loses against the best one"),
}

_REVIEW_HELP = "Type your cards and walk the line that was played, to see what each of your decisions cost."


class GridPanel(LivePanel):
    """The strategy grid. A click pins a cell, or filters by an action of the legend."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.hands = HandGridView()
        self.hands.hovered.connect(selection.hover)
        self.hands.cell_picked.connect(self._pin)
        self.hands.action_picked.connect(self._filter_by_action)
        self.setLayout(vbox(self.hands))

    def refresh(self, view: NodeView) -> None:
        self.hands.set_figure(self.selection.hand_grid(view), view)

    def _pin(self, cell: int) -> None:
        assert isinstance(self.hands.figure, HandGrid)
        name = self.hands.figure.cells.layout.names[cell]
        self.selection.choose(pinned=None if name == self.selection.options.pinned else name)

    def _filter_by_action(self, action: int) -> None:
        selection, drawn = self.selection, self.hands.view
        if isinstance(drawn, NodeView) and selection.view is not None and drawn.node is selection.view.node:
            selection.filter_by(action=None if action == selection.options.filter.action else action)


class SidePanel(QWidget):
    """The filters, and the tabs beside the grid."""

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__()
        self._selection = selection
        self.filters = FilterBar(selection)
        self.combos, self.categories = ComboPanel(selection), CategoryPanel(selection)
        self.review, self.notes = HandReviewPanel(selection, workspace), NotesPanel(selection)
        self.locks = LocksPanel(selection, workspace)
        # It takes the charts' room while on show, so the page need not keep its full height free.
        self.locks.setMinimumHeight(_TOOL_HEIGHT)
        tables = {"Combos": self.combos, "Categories": self.categories}
        tools = {"Locks": self.locks, "Review": self.review, "Notes": self.notes}
        self.tabs = tabbed({**tables, **tools}, flat=False)
        self.per_action = Segmented([(name, shown) for shown, (name, _) in _PER_ACTION.items()])
        for shown, (_, tip) in _PER_ACTION.items():
            self.per_action.button(shown).setToolTip(tip)
        self.per_action.changed.connect(lambda shown: selection.choose(per_action=shown))
        self.tabs.setCornerWidget(self.per_action)
        self.tabs.currentChanged.connect(self._follow)
        self.setLayout(vbox(self.filters, self.tabs, spacing=4))
        selection.changed.connect(self._follow)
        selection.study.solve_replaced.connect(self._show_tabs_for_spot)
        self._show_tabs_for_spot()

    def next_tab(self) -> None:
        tabs = [index for index in range(self.tabs.count()) if self.tabs.isTabVisible(index)]
        self.tabs.setCurrentIndex(tabs[(tabs.index(self.tabs.currentIndex()) + 1) % len(tabs)])

    def _follow(self) -> None:
        ticked = len(self._selection.options.filter.categories)
        title = f"Categories ({ticked})" if ticked else "Categories"
        if self.tabs.tabText(index := self.tabs.indexOf(self.categories)) != title:
            self.tabs.setTabText(index, title)
        self.per_action.set_value(self._selection.options.per_action)
        self.per_action.setEnabled(self.tabs.currentWidget() in (self.combos, self.categories))

    def _show_tabs_for_spot(self) -> None:
        if (solve := self._selection.study.solve) is None:
            return
        for panel in (self.categories, self.review):
            self.tabs.setTabVisible(self.tabs.indexOf(panel), solve.spot.deck.has_cards)
        self.tabs.setTabText(0, "Combos" if solve.spot.deck.has_cards else "Hands")
        if solve.spot.hero and solve.spot.line:
            self.tabs.setCurrentWidget(self.review)


class FilterBar(LivePanel):
    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.suits = [_SuitButton(suit) for suit in range(4)]
        self.equity = named(SpanSlider(), "Equity filter", "Only hands whose equity lies between the handles")
        self._equity_text, self.action = Label(role="caption"), DropDown("Action filter")
        self.clear = button("Clear", self.clear_all, "quiet")
        for suit, each in enumerate(self.suits):
            each.clicked.connect(partial(self._toggle_suit, suit))
        self.equity.setMinimumWidth(60)
        self.equity.moved.connect(self._filter_by_equity)
        self._equity_text.setFixedWidth(88)
        self.action.setFixedWidth(112)
        self.action.setToolTip(f"Only hands that take this action at least {TAKES_ACTION:.0%} of the time")
        self.action.activated.connect(self._filter_by_action)
        suits = hbox(*self.suits[::-1], spacing=2)
        self.setLayout(hbox(suits, self._equity_text, self.equity, self.action, self.clear))

    def clear_all(self) -> None:
        self.selection.choose(filter=HandFilter(), pinned=None)

    def refresh(self, view: NodeView) -> None:
        options, labels = self.selection.options, Labels.of(view)
        wanted = options.filter
        for suit, each in enumerate(self.suits):
            each.setChecked(suit in wanted.suits)
            each.setVisible(labels.has_cards)
        low, high = (100 * end for end in wanted.equity)
        self.equity.set_span(low, high)
        self._equity_text.setText(f"Equity {low:.0f}–{high:.0f}%")
        actions = [(labels.action(action), index) for index, action in enumerate(view.actions)]
        self.action.show_choice([("Any action", None), *actions], wanted.action)
        self.action.setEnabled(self.selection.player == view.actor)
        names = [*sorted(category.value for category in wanted.categories), *filter(None, [options.pinned])]
        self.clear.setEnabled(wanted != HandFilter() or bool(names))
        self.clear.setToolTip(plain_tooltip("\n".join(["Clear the filters and the pin (Esc)", *names])))

    def _toggle_suit(self, suit: int) -> None:
        self.selection.filter_by(suits=self.selection.options.filter.suits ^ {suit})

    def _filter_by_equity(self, low: float, high: float) -> None:
        self.selection.filter_by(equity=(low / 100, high / 100))

    def _filter_by_action(self, index: int) -> None:
        if self.selection.view is not None and index <= len(self.selection.view.actions):
            self.selection.filter_by(action=index - 1 if index else None)


class _SuitButton(QToolButton):
    def __init__(self, suit: int) -> None:
        super().__init__()
        self._suit = suit
        self.setCheckable(True)
        self.setFixedSize(25, 25)
        named(self, SUIT_NAMES[suit], f"Only hands that hold {SUIT_NAMES[suit].lower()}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        rect = QRectF(self.rect()).adjusted(7, 7, -7, -7)
        with QPainter(self) as painter:
            draw_suit(painter, rect, self._suit, current_theme().suit(self._suit))


class _TablePanel(LivePanel):
    DELAY_MILLISECONDS = 25

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.table = TableView()
        self.setLayout(vbox(self.table))


class ComboPanel(_TablePanel):
    """Narrowed by the filters, and to the cell that is pinned or under the pointer."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        selection.hover_changed.connect(self.refresh_soon)

    def refresh(self, view: NodeView) -> None:
        selection, labels = self.selection, Labels.of(view, self.selection.player)
        rows = hand_table(
            view, selection.player, selection.selected(with_hover=True), [selection.options.per_action]
        )
        self.table.ticked = {hero_of(view, selection.player) or ""}
        self.table.set_figure(TableFigure(f"{labels.player(selection.player)} combos", rows, labels), view)


class CategoryPanel(_TablePanel):
    """A click on a category adds it to the filter, or takes it out."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self._names: list[str] = []
        self.table.row_picked.connect(self._toggle)

    def refresh(self, view: NodeView) -> None:
        selection, labels = self.selection, Labels.of(view, self.selection.player)
        wanted = selection.options.filter
        others = replace(wanted, categories=frozenset()).select(view, selection.player)
        rows = category_table(
            view, selection.player, [selection.options.per_action], others, wanted.categories
        )
        self._names = rows.column("Category").tolist()
        self.table.ticked = {category.value for category in wanted.categories}
        self.table.set_figure(
            TableFigure(f"{labels.player(selection.player)} categories", rows, labels), view
        )

    def _toggle(self, row: int) -> None:
        self.selection.filter_by(
            categories=self.selection.options.filter.categories ^ {CATEGORIES[self._names[row]]}
        )


class HandReviewPanel(LivePanel):
    """It reviews the spot's line if it names a hero, and else the line in the action strip."""

    DELAY_MILLISECONDS = 40

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__(selection)
        self._workspace = workspace
        self.hand, self.seat = QLineEdit(placeholderText="Your cards"), Segmented([("OOP", OOP), ("IP", IP)])
        self.summary, self.notice, self.table = ElidedLabel(role="heading"), Notice(), TableView()
        self._requester = ReportRequester(self, selection.study)
        self._requester.ready.connect(self.refresh_soon)
        self._requester.due.connect(self.refresh_soon)
        self._requester.failed.connect(self._show_error)
        self.hand.setFixedWidth(92)
        self.hand.textChanged.connect(self.refresh_soon)
        self.seat.setToolTip("Your seat")
        self.seat.changed.connect(self.refresh_soon)
        self.table.row_picked.connect(self._visit)
        top = hbox(self.hand, self.seat, self.summary, grow=[self.summary])
        self.setLayout(vbox(top, self.notice, self.table))
        self.setContentsMargins(0, 6, 0, 0)
        selection.study.solve_replaced.connect(self._take_hero)
        self._take_hero()

    @property
    def review(self) -> HandReview | None:
        review: HandReview | None = self._requester.report
        return review

    def refresh(self, view: NodeView) -> None:
        try:
            hand = hand_named(view.spot, self.hand.text())
        except InputError as error:
            self._show_error(str(error))
            return
        seats = seats_holding(view.spot, hand)
        if len(seats) == 1:
            self.seat.set_value(seats[0])
        for seat in (OOP, IP):
            self.seat.button(seat).setEnabled(seat in seats)
        line = view.spot.line if view.spot.hero and view.spot.line else self.selection.navigator.path[-1].line
        played = (line, self.seat.value(), hand)
        self._requester.request(
            "Review", played, lambda solution, progress: review_hand(solution, *played, progress)
        )
        if self.review is not None:
            self._show(self.review, view)
        else:
            self._blank()

    def hideEvent(self, event: QHideEvent) -> None:
        self._requester.stop()

    def _take_hero(self) -> None:
        solve = self.selection.study.solve
        if solve is not None and solve.spot.hero:
            self.hand.setText(solve.spot.hero)
            self.seat.set_value(solve.spot.hero_player or OOP)

    def _show_error(self, text: str) -> None:
        is_typed = bool(self.hand.text().strip())
        self.notice.show_message(text if is_typed else _REVIEW_HELP, "warning" if is_typed else "info")
        self._blank()

    def _blank(self) -> None:
        self.summary.clear()
        self.table.set_figure(None)

    def _show(self, review: HandReview, view: NodeView) -> None:
        labels = Labels.for_spot(review.spot, review.hero)
        total = labels.money.text(review.cost)
        self.summary.setText(
            f"Cost about {total} (quick solve)" if review.is_quick else f"Total cost {total}"
        )
        self.summary.setToolTip(
            "The EV that your decisions lost, each against the best action at that point."
            + " A gap within the quick solve's noise is too close to call, and costs 0." * review.is_quick
        )
        self.table.set_figure(
            TableFigure(f"Review of {review.hand}", review.table(labels.action), labels), view
        )
        if review.surprises:
            self._offer_to_force(review.surprises[0], labels)
        else:
            self.notice.show_message("" if review.decisions else _REVIEW_HELP)

    def _offer_to_force(self, decision: ReviewedDecision, labels: Labels) -> None:
        played = f"{labels.player(decision.player)}'s {labels.action(decision.action)}"
        text = (
            f"The solver plays {played} only {percent(decision.frequency)}. Later costs are against "
            "the hands that suit it best."
        )
        self.notice.show_message(text, "info", [("Force it and re-solve", partial(self._force, decision))])

    def _force(self, decision: ReviewedDecision) -> None:
        study, lock = self.selection.study, Lock(decision.line, ((decision.action.word, 1.0),))
        assert study.solve is not None
        if not study.solve.spot.differs_only_in_locks(study.draft.spot):
            spot = study.solve.spot
            study.draft.replace(replace(spot, locks=(*spot.locks, lock)), "Force an action")
        else:
            study.draft.set("lock", [*study.draft.get("lock", []), lock_to_table(lock)], "Force an action")
        self._workspace.request_solve(study)

    def _visit(self, row: int) -> None:
        if self.review is not None:
            self.selection.navigator.go_to_line(self.review.decisions[row].line)


class NotesPanel(QWidget):
    def __init__(self, selection: NodeSelection) -> None:
        super().__init__()
        self._study = selection.study
        self.editor, self.list = QPlainTextEdit(), QListWidget()
        self.editor.setPlaceholderText("Write a note on this node. It is saved with the session.")
        self.editor.setTabChangesFocus(True)
        self.editor.textChanged.connect(self._store)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._open)
        self.list.itemActivated.connect(self._open)
        self._caption = Label("All notes", "caption")
        self.setLayout(vbox(self.editor, self._caption, self.list))
        self.setContentsMargins(0, 6, 0, 0)
        for event in (self._study.line_changed, self._study.notes_changed, self._study.solve_replaced):
            event.connect(self._show)
        self._show()

    def _store(self) -> None:
        self._study.set_note(self._study.line, self.editor.toPlainText())

    def _show(self) -> None:
        note = self._study.notes.get(self._study.line, "")
        if note.strip() != self.editor.toPlainText().strip():
            self.editor.setPlainText(note)
        self.list.clear()
        for line, text in sorted(self._study.notes.items()):
            gone = "" if self._exists(line) else " (not in this tree)"
            item = QListWidgetItem(f"{line or 'Start'}{gone}:  {' '.join(text.split())}", self.list)
            item.setData(Qt.ItemDataRole.UserRole, line)
        for part in (self._caption, self.list):
            part.setVisible(bool(self._study.notes))

    def _exists(self, line: str) -> bool:
        try:
            return self._study.solve is not None and locate(self._study.solve.tree, line).line == line
        except InputError:
            return False

    def _open(self, item: QListWidgetItem) -> None:
        if self._exists(line := item.data(Qt.ItemDataRole.UserRole)):
            self._study.set_line(line)
