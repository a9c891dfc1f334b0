"""Ranges and board on the left; sizes, the tree that they make and its memory on the right."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSplitter, QTabWidget, QWidget

from gtodesk.pages.setup.board_panel import BoardPanel
from gtodesk.pages.setup.fields import Field
from gtodesk.pages.setup.library_panel import LibraryPanel
from gtodesk.pages.setup.makeup_panel import MakeupPanel
from gtodesk.pages.setup.memory_strip import MemoryStrip
from gtodesk.pages.setup.misfit_notice import MisfitNotice
from gtodesk.pages.setup.quick_start import QuickStart
from gtodesk.pages.setup.range_editor import RangeEditor
from gtodesk.pages.setup.range_tools import RangeTools
from gtodesk.pages.setup.review_panel import ReviewPanel
from gtodesk.pages.setup.shelf import Shelf
from gtodesk.pages.setup.sizes_form import SizesForm
from gtodesk.pages.setup.toy_panel import ToyPanel
from gtodesk.pages.setup.tree_editor import TreeEditor
from gtodesk.state.desk import Desk
from gtodesk.state.library import range_library
from gtodesk.state.preferences import preferences
from gtodesk.state.study import Study
from gtodesk.widgets.basics import Panel, button, column, row, scrolled
from gtosolver.poker.deck import PLAYERS
from gtosolver.poker.makeup import Makeup

_SIDE_WIDTH = 476
_PASTE_HELP = "Open a PokerStars or GGPoker hand history, or another tool's tree, from the clipboard."


class SetupPage(QWidget):
    KEYS = (
        ("Arrows", "Move in a range grid or the card picker"),
        ("Space", "Paint or erase the cell, or pick the card"),
        ("S", "Edit the cell suit by suit"),
        ("Shift+Arrows", "Move the lower handle of the Top slider"),
    )

    def __init__(self, desk: Desk, study: Study) -> None:
        super().__init__()
        draft = self._draft = study.draft
        self.shelf = Shelf(self, range_library())
        self.quick_start = QuickStart(draft, self.shelf)
        self.title = Field(draft, "title", "Title", "The spot's name in tabs, files and pictures.")
        self.paste = button("Paste a hand", desk.paste_requested.emit, tip=_PASTE_HELP)
        self.editors = tuple(RangeEditor(draft, player) for player in PLAYERS)
        self.tools = tuple(RangeTools(editor, desk.announce) for editor in self.editors)
        self.toys = tuple(ToyPanel(draft, player) for player in PLAYERS)
        self.board = BoardPanel(draft)
        self.sizes, self.tree = SizesForm(draft), TreeEditor(draft)
        self.review = ReviewPanel(draft)
        self.makeup = MakeupPanel(draft, self.editors)
        self.library = LibraryPanel(draft, self.editors, self.shelf)
        self.memory = MemoryStrip(study)
        self.misfits = MisfitNotice(draft, self._shown_keys)
        self.tabs = QTabWidget()
        self._lay_out()
        self.quick_start.filled.connect(desk.announce)
        self.tabs.currentChanged.connect(self.misfits.refresh)
        self.misfits.models_wanted.connect(lambda: desk.show_page("exploit"))
        self.misfits.refresh()
        self.makeup.measured.connect(self._show_equities)
        for tools in self.tools:
            tools.save_wanted.connect(self._save_range)
        draft.changed.connect(self._show_kind_of_game)
        self._show_kind_of_game()
        if draft.text("hero"):
            self._show_tab(self.review)

    def showEvent(self, event: QShowEvent) -> None:
        self.shelf.reload()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self._splitter.width()
        side = round(width * preferences.recall("setup.side", 0.0)) or max(_SIDE_WIDTH, width // 3)
        self._splitter.setSizes([width - side, side])

    def _keep_split(self) -> None:
        preferences.remember("setup.side", self._splitter.sizes()[1] / self._splitter.width())

    def _shown_keys(self) -> set[str]:
        fields = [self.board.field, *self.board.money.values(), *self.sizes.fields.values(), self.review.hero]
        keys = {key for field in fields if field.isVisibleTo(self) for key in field.sources}
        panels = self.editors if self._draft.get("toy") is None else self.toys
        return keys | {panel.key for panel in panels}

    def _lay_out(self) -> None:
        self.title.setPlaceholderText("Title")
        self.title.setFixedWidth(200)
        top = row(self.quick_start, self.title, self.paste)
        top.setStretch(0, 1)
        cards = column(row(*self.editors, *self.toys, spacing=8), self.board, spacing=8)
        cards.setStretch(0, 1)
        betting = column(self.sizes, self.tree, spacing=4)
        betting.setStretch(1, 1)
        self.tabs.addTab(_tab(betting), "Tree")
        self.tabs.addTab(_tab(column(self.makeup)), "Equity and make-up")
        self.tabs.addTab(_tab(column(self.review)), "Review a hand")
        self.tabs.addTab(_tab(column(self.library)), "Library")
        side = Panel()
        side.body.addWidget(self.tabs, 1)
        side.body.addWidget(self.memory)
        side.setMinimumWidth(400)
        splitter = self._splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        splitter.addWidget(scrolled(_holding(cards)))
        splitter.addWidget(side)
        splitter.splitterMoved.connect(self._keep_split)
        layout = column(top, self.misfits, splitter, spacing=8)
        layout.setStretchFactor(splitter, 1)
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)

    def _show_kind_of_game(self) -> None:
        is_toy = self._draft.get("toy") is not None
        for editor, toy in zip(self.editors, self.toys, strict=True):
            editor.setVisible(not is_toy)
            toy.setVisible(is_toy)

    def _show_equities(self, makeup: Makeup | None) -> None:
        for editor in self.editors:
            editor.show_equity(makeup.whole[editor.player].equity if makeup else None)

    def _show_tab(self, part: QWidget) -> None:
        tabs = (self.tabs.widget(index) for index in range(self.tabs.count()))
        self.tabs.setCurrentWidget(next(tab for tab in tabs if tab and tab.isAncestorOf(part)))

    def _save_range(self, editor: RangeEditor) -> None:
        self._show_tab(self.library)
        self.library.save_range(editor)


def _holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _tab(layout: QLayout) -> QWidget:
    layout.setContentsMargins(0, 6, 0, 0)
    return scrolled(_holding(layout))
