"""The Hands view: the strategy grid and, beside it, the answer, its reasons, tables, filters and notes."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QToolButton, QWidget

from gtodesk.figures.drawing import draw_suit
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.reasons import ReasonsFigure
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.node_answers import answer_at, situation_text
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_locking import LocksPanel
from gtodesk.pages.explore.node_selection import LivePanel, NodeSelection
from gtodesk.pages.explore.review_view import HandReviewPanel
from gtodesk.widgets.basics import (
    Label,
    button,
    container,
    hbox,
    named,
    plain_tooltip,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import SpanSlider
from gtodesk.widgets.figure_views import FigureView, HandGridView, TableView
from gtodesk.widgets.grid_choices import PerActionList
from gtodesk.widgets.keys import activate_on_return
from gtodesk.widgets.node_answer_view import NodeAnswerView
from gtodesk.widgets.style import current_theme
from gtosolver.errors import InputError
from gtosolver.game import locate
from gtosolver.reports import (
    CATEGORIES,
    KICKERS,
    SUIT_NAMES,
    HandFilter,
    ReportTable,
    category_table,
    hand_table,
    hero_of,
)
from gtosolver.solution import NodeView

_TOOL_HEIGHT, _TABS_WIDTH = 100, 385


class GridPanel(LivePanel):
    """The strategy grid. A click pins a cell, or draws the range of an action in the legend."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.hands = HandGridView()
        self.hands.setMinimumSize(240, 170)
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
    """The answer, the tabs and the filters beside the grid."""

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__()
        self._selection = selection
        self.answer, self.reasons = AnswerPanel(selection), ReasonsPanel(selection)
        self.filters = FilterBar(selection)
        self.combos, self.categories = ComboPanel(selection), CategoryPanel(selection)
        self.review, self.notes = HandReviewPanel(selection, workspace), NotesPanel(selection)
        self.locks = LocksPanel(selection, workspace)
        # It takes the charts' room while on show, so the page need not keep its full height free.
        self.locks.setMinimumHeight(_TOOL_HEIGHT)
        tables = {"Why": self.reasons, "Combos": self.combos, "Categories": self.categories}
        tools = {"Node lock": self.locks, "Review": self.review, "Notes": self.notes}
        self.tabs = tabbed({**tables, **tools}, flat=False)
        self.tabs.setMinimumWidth(_TABS_WIDTH)
        self.per_action = PerActionList()
        self.per_action.activated.connect(lambda: selection.choose(per_action=self.per_action.value()))
        self.tabs.currentChanged.connect(self._follow)
        self.details = container(vbox(self.tabs, hbox(self.filters, self.per_action), spacing=3))
        self.setLayout(vbox(self.answer, self.details, spacing=2, grow=[self.details]))
        self._pinned: str | None = None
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
        pinned, self._pinned = self._pinned, self._selection.options.pinned
        if self._pinned not in (None, pinned) and self.tabs.currentWidget() is self.reasons:
            self.tabs.setCurrentWidget(self.combos)
        self.per_action.set_value(self._selection.options.per_action)
        self.per_action.setVisible(self.tabs.currentWidget() in (self.combos, self.categories))

    def _show_tabs_for_spot(self) -> None:
        if (solve := self._selection.study.solve) is None:
            return
        for panel in (self.categories, self.review):
            self.tabs.setTabVisible(self.tabs.indexOf(panel), solve.spot.deck.has_cards)
        self.tabs.setTabText(
            self.tabs.indexOf(self.combos), "Combos" if solve.spot.deck.has_cards else "Hands"
        )
        if solve.spot.hero and solve.spot.line:
            self.tabs.setCurrentWidget(self.review)


class AnswerPanel(LivePanel):
    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.text = NodeAnswerView()
        self.setLayout(vbox(self.text))

    def refresh(self, view: NodeView) -> None:
        # While locking, the grid shows play that is not solved yet, which the answer would contradict.
        self.text.setHidden(self.selection.study.is_locking)
        player, labels = self.selection.player, Labels.of(view, self.selection.player)
        answer = answer_at(view, labels, player, self.selection.options.filter.action)
        self.text.show_answer(situation_text(view, labels), answer)


class ReasonsPanel(LivePanel):
    DELAY_MILLISECONDS = 25

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.chart = FigureView()
        self.chart.setMinimumHeight(_TOOL_HEIGHT)
        self.setLayout(vbox(self.chart))
        self.setContentsMargins(0, 4, 0, 0)

    def refresh(self, view: NodeView) -> None:
        self.chart.set_figure(
            ReasonsFigure(view, Labels.of(view), self.selection.options.filter.action), view
        )


class FilterBar(LivePanel):
    def __init__(self, selection: NodeSelection) -> None:
        super().__init__(selection)
        self.suits = [_SuitButton(suit) for suit in range(4)]
        self.equity = named(SpanSlider(), "Equity filter", "Only hands whose equity lies between the handles")
        self._equity_text = Label(role="caption")
        self.clear = button("Clear", self.clear_all, "quiet")
        for suit, each in enumerate(self.suits):
            each.clicked.connect(partial(self._toggle_suit, suit))
        self.equity.setMinimumWidth(50)
        self.equity.moved.connect(self._filter_by_equity)
        self._equity_text.setFixedWidth(88)
        suits = hbox(*self.suits[::-1], spacing=2)
        self.setLayout(hbox(suits, self._equity_text, self.equity, self.clear))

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
        names = [*sorted(category.value for category in wanted.categories), *filter(None, [options.pinned])]
        self.clear.setEnabled(wanted != HandFilter() or bool(names))
        self.clear.setToolTip(plain_tooltip("\n".join(["Clear the filters and the pin (Esc)", *names])))

    def _toggle_suit(self, suit: int) -> None:
        self.selection.filter_by(suits=self.selection.options.filter.suits ^ {suit})

    def _filter_by_equity(self, low: float, high: float) -> None:
        self.selection.filter_by(equity=(low / 100, high / 100))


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


class _CategoryFigure(TableFigure):
    def table(self) -> ReportTable:
        """A spreadsheet gets each hand once, under the names that commands use."""
        return self.rows.take(np.flatnonzero(~np.isin(self.rows.column("Category"), list(KICKERS))))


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
            view, selection.player, [selection.options.per_action], others, wanted.categories, by_kicker=True
        )
        self._names = rows.column("Category").tolist()
        self.table.ticked = {category.value for category in wanted.categories}
        self.table.set_figure(
            _CategoryFigure(f"{labels.player(selection.player)} categories", rows, labels), view
        )

    def _toggle(self, row: int) -> None:
        self.selection.filter_by(
            categories=self.selection.options.filter.categories ^ {(CATEGORIES | KICKERS)[self._names[row]]}
        )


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
        activate_on_return(self.list)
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
            item = QListWidgetItem(f"{self._place(line)}:  {' '.join(text.split())}", self.list)
            item.setToolTip(plain_tooltip(line))
            item.setData(Qt.ItemDataRole.UserRole, line)
        for part in (self._caption, self.list):
            part.setVisible(bool(self._study.notes))

    def _place(self, line: str) -> str:
        if (solve := self._study.solve) is None or not self._exists(line):
            return f"{line or 'Start'} (not in this tree)"
        position = locate(solve.tree, line)
        cards = map(solve.spot.deck.card_name, position.dealt if position.board else ())
        return Labels.for_spot(solve.spot).node(position.node, " ".join(cards))

    def _exists(self, line: str) -> bool:
        try:
            return self._study.solve is not None and locate(self._study.solve.tree, line).line == line
        except InputError:
            return False

    def _open(self, item: QListWidgetItem) -> None:
        if self._exists(line := item.data(Qt.ItemDataRole.UserRole)):
            self._study.set_line(line)
