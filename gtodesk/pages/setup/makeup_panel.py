"""Range against range, without solving: equity, and what each range holds on the board."""

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.tables import TableFigure
from gtodesk.jobs.task import Latest
from gtodesk.pages.setup.fields import lazy_menu, lazy_menu_button
from gtodesk.pages.setup.range_editor import RangeEditor
from gtodesk.pages.setup.range_tools import fill_category_actions
from gtodesk.state.draft import Draft
from gtodesk.state.draft_cards import cards_of, name_of
from gtodesk.widgets.basics import Label, column, literal, row
from gtodesk.widgets.exports import fill_export_menu
from gtodesk.widgets.table_view import TableView
from gtosolver.poker.deck import PLAYERS
from gtosolver.poker.holdem import HoldemDeck
from gtosolver.poker.makeup import Makeup, category_masks, makeup_of
from gtosolver.solution.reports.table import Column, Kind, Table, text_column
from gtosolver.spot.spot import Spot

_SETTLE_MS = 120  # A flop's equities are too much work for every cell of a stroke.
_FIGURES = (
    ("combos", "{}", Kind.NUMBER, "{}'s combos, each counted by its weight."),
    ("share", "{} %", Kind.SHARE, "The share of {}'s range."),
    ("equity", "{} eq.", Kind.SHARE, "The equity of these hands of {} against the whole opposing range."),
)


class MakeupPanel(QWidget):
    """A click on a category offers to keep, remove or paint it in either range."""

    measured = Signal(object)
    """With a Makeup, or None while there is none for the inputs."""

    def __init__(self, draft: Draft, editors: tuple[RangeEditor, ...]) -> None:
        super().__init__()
        self._draft, self._editors = draft, editors
        self._deck: HoldemDeck | None = None
        self.makeup: Makeup | None = None
        self.table = TableView()
        self.note = Label(role="caption", wrap=True)
        self.export = lazy_menu_button("Export", self._fill_export)
        self.menu = lazy_menu(QMenu(self), self._fill_choices)
        self._category = ""
        heading = row(self.note, self.export)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.table))
        self._work = Latest(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._measure)
        self.table.row_picked.connect(self._offer_choices)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        spot = self._draft.fitting_spot
        deck = spot.deck if spot and isinstance(spot.deck, HoldemDeck) else None
        if deck != self._deck:
            self._deck = deck
            self._work.cancel()
            self._timer.start()
            self._show(None)
        else:
            self._show(self.makeup)

    def _measure(self) -> None:
        if deck := self._deck:
            self._work.run(lambda _: makeup_of(deck), self._show)

    def _show(self, makeup: Makeup | None) -> None:
        self.makeup, spot = makeup, self._draft.fitting_spot
        if makeup and spot:
            self.table.set_figure(TableFigure("Range make-up", _table(spot, makeup), Labels.for_spot(spot)))
        elif self._deck is None:
            self.table.set_figure(None)
        waiting = (
            "Working it out…" if self._deck else "This needs a board and two ranges, with nothing in red."
        )
        self.note.setText("Click a category to keep, remove or paint it in a range." if makeup else waiting)
        self.export.setEnabled(makeup is not None)
        self.measured.emit(makeup)

    def _fill_export(self, menu: QMenu) -> None:
        if self.table.figure:
            fill_export_menu(menu, self, self.table.figure, None)

    def _offer_choices(self, place: int) -> None:
        if self.makeup and place:
            self._category = [*self.makeup.made, *self.makeup.draws][place - 1]
            self.menu.popup(QCursor.pos())

    def _fill_choices(self, menu: QMenu) -> None:
        made, draws = category_masks(cards_of(self._draft, "board"))
        for editor in self._editors:
            title = f"{self._category} in {name_of(self._draft, editor.player)}'s range"
            fill_category_actions(menu.addMenu(literal(title)), editor, (made | draws)[self._category])


def _table(spot: Spot, makeup: Makeup) -> Table:
    rows = {"Whole range": makeup.whole, **makeup.made, **makeup.draws}
    columns = [
        Column(
            title.format(spot.names[player]),
            kind,
            np.array([getattr(pair[player], figure) for pair in rows.values()]),
            meaning.format(spot.names[player]),
        )
        for player in PLAYERS
        for figure, title, kind, meaning in _FIGURES
    ]
    sections = np.array([name in makeup.draws for name in rows], np.int64)
    return Table((text_column("Category", list(rows)), *columns), totals=1, sections=sections)
