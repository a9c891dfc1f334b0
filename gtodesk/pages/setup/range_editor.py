"""The range editor: a grid to paint on and its text, the Tools menu, and range-against-range equity.

The tools act on a whole range: clipboard, files, arithmetic and selection by hand category. Equity and each
range's make-up on the board need no solve.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCursor, QDropEvent, QGuiApplication, QTextOption
from PySide6.QtWidgets import QBoxLayout, QMenu, QPlainTextEdit, QSlider, QToolButton, QWidget

from gtodesk.figures.range_grid import combo_count_text
from gtodesk.figures.tables import TableFigure
from gtodesk.figures.theme import font
from gtodesk.model.draft import FLOP_CARDS, RIVER_CARDS, Draft, cards_of, player_name, range_of, typed_names
from gtodesk.model.labels import Labels, short_number
from gtodesk.tasks import LatestTask
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    ElidedLabel,
    ErrorLabel,
    Label,
    Panel,
    add_shortcut,
    escape_ampersands,
    hbox,
    lazy_menu,
    lazy_menu_button,
    named,
    plain_tooltip,
    vbox,
)
from gtodesk.widgets.card_grids import RangeGrid, SuitPopup
from gtodesk.widgets.controls import PercentBox, SpanSlider
from gtodesk.widgets.draft_fields import DraftField, share_undo
from gtodesk.widgets.exports import fill_export_menu
from gtodesk.widgets.figure_views import TableView
from gtodesk.widgets.style import set_property
from gtosolver.arrays import Bools
from gtosolver.cards import (
    COMBO_COUNT,
    EMPTY_RANGE,
    FULL_RANGE,
    PLAYER_KEYS,
    PLAYERS,
    Dialect,
    HoldemDeck,
    PreflopRanking,
    Range,
    RangeComposition,
    category_masks,
    range_composition,
    read_range,
    top_range,
)
from gtosolver.errors import InputError
from gtosolver.files import clean_text, read_text
from gtosolver.game import Spot, parse_share
from gtosolver.reports import Column, ColumnKind, ReportTable, text_column

_WEIGHT_STEP = 5
_LEAST_GRID_HEIGHT = 156
_MIRROR_MILLISECONDS = 120  # The grid follows a stroke at once, and the rest of the page this often.
_GRID_HELP = "Drag to paint at this weight. A drag that starts on a cell of this weight erases."
_TOP_HELP = "Take the best hands before the flop. The left handle cuts off the very best."
_COUNT_HELP = "Weighted combos that the board leaves, and the whole range's share of all 1,326."

_RangeOperation = Callable[[Range, Range], Range]

COMBINATIONS: dict[str, _RangeOperation] = {
    "Add": Range.added,
    "Subtract": Range.subtracted,
    "Intersect with": Range.intersected,
}
_RANGE_SUFFIXES = (".txt", ".rng")

_DEBOUNCE_MILLISECONDS = 120  # A flop's equities are too much work for every cell of a stroke.
_MAKEUP_COLUMNS = (
    ("combos", "{}", ColumnKind.NUMBER, "{}'s combos, each counted by its weight."),
    ("share", "{} %", ColumnKind.SHARE, "The share of {}'s range."),
    (
        "equity",
        "{} eq.",
        ColumnKind.SHARE,
        "The equity of these hands of {} against the whole opposing range.",
    ),
)


class RangeEditor(Panel):
    """One player's range: the grid, the brush's weight, the Top slider and the text, kept in step."""

    def __init__(self, draft: Draft, player: int) -> None:
        self.key = PLAYER_KEYS[player]
        super().__init__(self.key.upper())
        self.draft, self.player = draft, player
        self.ranking = PreflopRanking.THREE
        self.name = NameField(draft, player)
        self.count = ElidedLabel(role="caption")
        self.equity = Label(role="caption")
        self.grid = RangeGrid(player)
        self.weight_slider = QSlider(Qt.Orientation.Horizontal)
        self.weight_slider.setMaximum(100 // _WEIGHT_STEP)
        self.weight_box = PercentBox()
        self.suits = QToolButton()
        self.suits.setText("Suits")
        self.suits.setCheckable(True)
        self.top = SpanSlider()
        self.top_text = Label(role="caption")
        self.text = RangeText()
        self.problem = ErrorLabel()
        self.popup: SuitPopup | None = None
        self._mirror = QTimer(self, singleShot=True, interval=_MIRROR_MILLISECONDS)
        self._top_range: Range | None = None
        self._lay_out()
        self._connect()
        self.weight_box.setValue(100)
        self.show_equity(None)
        self._refresh()

    @property
    def range(self) -> Range:
        """What the grid shows: the last range that could be read."""
        return self.grid.range

    def store(self, hands: Range | str, label: str, gesture: str | None = None) -> None:
        text = hands if isinstance(hands, str) else hands.text()
        self.draft.set(self.key, text, label, gesture=gesture and f"{self.key} {gesture}")

    def set_compact(self, is_compact: bool) -> None:
        """One row of controls and one line of text, for a panel that is wide and low."""
        ways = QBoxLayout.Direction
        self._controls.setDirection(ways.LeftToRight if is_compact else ways.TopToBottom)
        self._controls.setSpacing(10 if is_compact else 2)
        self.grid.setMinimumHeight(_LEAST_GRID_HEIGHT)
        self.weight_slider.setHidden(is_compact)
        self.text.set_lines(1 if is_compact else 2)

    def show_equity(self, equity: float | None) -> None:
        self.equity.setText("Equity –" if equity is None else f"Equity {equity:.1%}")

    def _lay_out(self) -> None:
        self.title.setToolTip(
            plain_tooltip(("Out of position: acts first.", "In position: acts last.")[self.player])
        )
        self.header.takeAt(1)
        self.header.addWidget(self.name)
        self.header.addLayout(vbox(self.count, self.equity, spacing=0), 1)
        self.suits.setToolTip(
            plain_tooltip("Click a cell to set its suits one by one. A right click does too.")
        )
        self.top_text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for widget, name, tip in (
            (self.grid, "range", ""),
            (self.text, "range as text", ""),
            (self.count, "combos", _COUNT_HELP),
            (self.equity, "equity", "Range against range on this board, with no more betting."),
            (self.weight_slider, "weight", _GRID_HELP),
            (self.weight_box, "weight", _GRID_HELP),
            (self.top, "top hands", _TOP_HELP),
        ):
            named(widget, f"{self.key.upper()} {name}", tip)
        self.top_text.setFixedWidth(46)
        brush = hbox(Label("Weight", "caption"), self.weight_slider, self.weight_box, self.suits)
        controls = self._controls = vbox(
            brush, hbox(Label("Top", "caption"), self.top, self.top_text), spacing=2
        )
        self.body.addLayout(vbox(self.grid, controls, self.text, self.problem, spacing=4, grow=[self.grid]))

    def _connect(self) -> None:
        self.grid.edited.connect(self._painted)
        self._mirror.timeout.connect(self._store_stroke)
        self.grid.stroke_ended.connect(self._end_stroke)
        self.grid.suits_wanted.connect(self._pick_suits)
        self.suits.toggled.connect(self._set_suit_mode)
        self.weight_slider.valueChanged.connect(lambda steps: self.weight_box.setValue(steps * _WEIGHT_STEP))
        self.weight_box.valueChanged.connect(self._set_weight)
        self.top.moved.connect(self._take_top)
        self.top.released.connect(self._end_gesture)
        self.text.textChanged.connect(lambda: self.store(self.text.toPlainText(), "Type range", "text"))
        self.draft.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (text := self.draft.text(self.key)) != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
        read, board = range_of(self.draft, self.player), cards_of(self.draft, "board")
        self.grid.set_range(read.range if read else self.range, board)
        self.count.setText(combo_count_text(self.range, board) if read else "Cannot be read")
        error = self.draft.error(self.key)
        if not self.grid.is_painting:  # A message that came or went would move the cells under the pointer.
            self.problem.show_text(error, " ".join(read.warnings) if read else None)
        set_property(self.text, "invalid", error is not None)
        if self.range != self._top_range:
            self.top.set_span(0, 100 * self.range.total / COMBO_COUNT)
        low, high = self.top.span
        self.top_text.setText(f"{low:.0f}–{high:.0f}%" if low else f"{high:.1f}%")

    def _painted(self) -> None:
        if not self._mirror.isActive():
            self._mirror.start()

    def _store_stroke(self) -> None:
        self.store(self.range, "Paint range", "paint")

    def _end_stroke(self) -> None:
        if self._mirror.isActive():
            self._mirror.stop()
            self._store_stroke()
        self._end_gesture()
        self._refresh()

    def _end_gesture(self) -> None:
        self.draft.end_gesture()

    def _set_suit_mode(self, on: bool) -> None:
        self.grid.picks_suits = on

    def _set_weight(self, percent: float) -> None:
        self.grid.weight = round(percent / 100, 4)
        with QSignalBlocker(self.weight_slider):
            self.weight_slider.setValue(round(percent / _WEIGHT_STEP))

    def _take_top(self, low: float, high: float) -> None:
        self._top_range = top_range(high, low, self.ranking).scaled(self.grid.weight)
        self.store(self._top_range, "Take top hands", "top")
        self._refresh()

    def _pick_suits(self, cell: int) -> None:
        self._end_gesture()
        popup = self.popup = SuitPopup(
            self, cell, self.range, cards_of(self.draft, "board"), self.grid.weight
        )
        popup.edited.connect(lambda hands: self.store(hands, "Edit suits", "suits"))
        popup.adjustSize()
        corner = self.grid.mapToGlobal(self.grid.grid.cell_rect(cell).bottomLeft().toPoint())
        screen = self.screen().availableGeometry()
        popup.move(
            min(corner.x(), screen.right() - popup.width()), min(corner.y(), screen.bottom() - popup.height())
        )
        popup.show()


class NameField(DraftField):
    def __init__(self, draft: Draft, player: int) -> None:
        self._player = player
        super().__init__(draft, "names", f"{PLAYER_KEYS[player].upper()} name", "The seat or name in labels.")
        self.setPlaceholderText("Name")
        self.setFixedWidth(62)

    def stored_text(self) -> str:
        return typed_names(self.draft)[self._player]

    def changes(self, text: str) -> dict[str, object]:
        names = typed_names(self.draft)
        names[self._player] = text
        return {"names": names if any(names) else None}


class RangeText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setFont(font(12))
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setPlaceholderText("Type or paste a range: QQ+, AKs, A5s:0.5")
        self.document().setDocumentMargin(0)
        self.set_lines(2)
        share_undo(self)

    def set_lines(self, count: int) -> None:
        self.setFixedHeight(count * self.fontMetrics().lineSpacing() + 10)


class RangeTools(QObject):
    """The Tools menu of an editor. Its failures are shown under the editor's text."""

    save_wanted = Signal(object)

    def __init__(self, editor: RangeEditor, announce: Callable[[str], object]) -> None:
        super().__init__(editor)
        self._editor, self._announce = editor, announce
        self.button = lazy_menu_button("Tools", self._fill)
        editor.header.addWidget(self.button)
        editor.grid.setAcceptDrops(True)
        editor.grid.installEventFilter(self)
        self._copy_action = self._shortcut("Copy range", "Ctrl+C", self._copy)
        self._paste_action = self._shortcut("Paste range", "Ctrl+V", self._paste)
        self._clear_action = self._shortcut("Clear range", "Del", self._clear)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A file dropped on the grid is opened as its range."""
        if not isinstance(event, QDropEvent):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(files) != 1 or not files[0].lower().endswith(_RANGE_SUFFIXES):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self._attempt(lambda: self._take(read_text(files[0]), "Open range"))
        return True

    def _shortcut(self, text: str, keys: str, work: Callable[[], None]) -> QAction:
        return add_shortcut(self._editor.grid, text, keys, partial(self._attempt, work))

    def _fill(self, menu: QMenu) -> None:
        editor = self._editor
        menu.addActions([self._copy_action, self._paste_action])
        copies = menu.addMenu("Copy for")
        for dialect in Dialect:
            self._add(copies, dialect.value, partial(self._copy, dialect))
        self._add(menu, "Open a range file…", self._open)
        self._add(menu, "Save to the library…", partial(self.save_wanted.emit, editor))
        figure = editor.grid.figure(player_name(editor.draft, editor.player))
        fill_export_menu(menu.addMenu("Export"), editor, figure, None)
        menu.addSeparator()
        menu.addAction(self._clear_action)
        self._add(menu, "Select all hands", lambda: editor.store(FULL_RANGE, "Select all hands"))
        self._add(menu, "Invert", lambda: editor.store(editor.range.inverted(), "Invert range"))
        self._add(menu, "Scale…", self._scale)
        for verb in COMBINATIONS:
            sources = menu.addMenu(verb)
            self._add(sources, "The range on the clipboard", partial(self._combine_clipboard, verb))
            self._add(sources, "A range that I type…", partial(self._combine_typed, verb))
            other = f"{player_name(editor.draft, 1 - editor.player)}'s range"
            self._add(sources, other, partial(self._combine_other, verb))
        self._add(menu, "Swap the two ranges", self._swap)
        menu.addSeparator()
        categories = lazy_menu(menu.addMenu("By category on this board"), self._fill_categories)
        categories.setEnabled(FLOP_CARDS <= len(cards_of(editor.draft, "board")) <= RIVER_CARDS)
        rankings = menu.addMenu("Rank top hands by")
        for ranking in PreflopRanking:
            action = self._add(rankings, ranking.value, partial(setattr, editor, "ranking", ranking))
            action.setCheckable(True)
            action.setChecked(ranking is editor.ranking)

    def _fill_categories(self, menu: QMenu) -> None:
        for group in category_masks(cards_of(self._editor.draft, "board")):
            for name, combos in group.items():
                _fill_category_actions(menu.addMenu(name), self._editor, combos)
            menu.addSeparator()

    def _add(self, menu: QMenu, text: str, work: Callable[[], object]) -> QAction:
        return menu.addAction(escape_ampersands(text), partial(self._attempt, work))

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except InputError as error:
            self._editor.problem.show_text(str(error))

    def _copy(self, dialect: Dialect | None = None) -> None:
        QGuiApplication.clipboard().setText(Range.parse(self._editor.text.toPlainText()).text(dialect))
        self._announce(f"Copied the range for {dialect.value}." if dialect else "Copied the range.")

    def _paste(self) -> None:
        self._take(_clipboard_text(), "Paste range")

    def _open(self) -> None:
        if path := dialogs.open_path(self._editor, "Open a range", "Ranges (*.txt *.rng);;All files (*)"):
            self._take(read_text(path), "Open range")

    def _take(self, text: str, label: str) -> None:
        """Replace the range with one in any dialect. Text that is no range leaves it as it was."""
        hands, warnings = read_range(text)
        self._editor.store(hands, label)
        self._warn(warnings)

    def _warn(self, warnings: tuple[str, ...]) -> None:
        self._editor.problem.show_text(self._editor.draft.error(self._editor.key), " ".join(warnings))

    def _clear(self) -> None:
        self._editor.store(EMPTY_RANGE, "Clear range")

    def _scale(self) -> None:
        text = dialogs.ask_text(self._editor, "Scale the range", "Multiply every weight by:", "50%")
        if text is not None:
            factor = parse_share(text, least_bare=20)  # a bare 2 could be meant to double
            self._editor.store(self._editor.range.scaled(float(factor)), "Scale range")

    def _combine_text(self, verb: str, text: str) -> None:
        hands, warnings = read_range(text)
        combine(self._editor, verb, hands)
        self._warn(warnings)

    def _combine_clipboard(self, verb: str) -> None:
        self._combine_text(verb, _clipboard_text())

    def _combine_typed(self, verb: str) -> None:
        text = dialogs.ask_text(self._editor, f"{verb} a range", "Write hands like QQ+, A5s-A2s or KQs:0.5.")
        if text is not None:
            self._combine_text(verb, text)

    def _combine_other(self, verb: str) -> None:
        other = range_of(self._editor.draft, 1 - self._editor.player)
        if other is None:
            raise InputError("Fix the other range first: it cannot be read.")
        combine(self._editor, verb, other.range)

    def _swap(self) -> None:
        draft = self._editor.draft
        draft.update({"oop": draft.text("ip"), "ip": draft.text("oop")}, "Swap ranges")


def combine(editor: RangeEditor, verb: str, other: Range) -> None:
    editor.store(COMBINATIONS[verb](editor.range, other), f"{verb} range")


def _fill_category_actions(menu: QMenu, editor: RangeEditor, combos: Bools) -> None:
    """What can be done with the combos of one category."""

    def paint(inside: Range | None, outside: Range | None, label: str) -> None:
        weights = np.where(combos, (inside or editor.range).weights, (outside or editor.range).weights)
        editor.store(Range(weights), label)

    brush = FULL_RANGE.scaled(editor.grid.weight)
    menu.addAction("Keep only these", partial(paint, None, EMPTY_RANGE, "Keep category"))
    menu.addAction("Remove these", partial(paint, EMPTY_RANGE, None, "Remove category"))
    at_weight = f"Paint all of these at {short_number(100 * editor.grid.weight)}%"
    menu.addAction(at_weight, partial(paint, brush, None, "Paint category"))


def _clipboard_text() -> str:
    text = clean_text(QGuiApplication.clipboard().text())
    if not text.strip():
        raise InputError("There is no text on the clipboard.")
    return text


class MakeupPanel(QWidget):
    """Equity and make-up of both ranges. A click on a category offers to keep, remove or paint it."""

    measured = Signal(object)
    """With a `RangeComposition`, or None while there is none for the inputs."""

    def __init__(self, draft: Draft, editors: tuple[RangeEditor, ...]) -> None:
        super().__init__()
        self._draft, self._editors = draft, editors
        self._deck: HoldemDeck | None = None
        self.makeup: RangeComposition | None = None
        self.table = TableView()
        self.note = Label(role="caption", wrap=True)
        self.export = lazy_menu_button("Export", self._fill_export)
        self.menu = lazy_menu(QMenu(self), self._fill_choices)
        self._category = ""
        self.setLayout(vbox(hbox(self.note, self.export, grow=[self.note]), self.table))
        self._work = LatestTask(self)
        self._timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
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

    def catch_up(self) -> None:
        if self.makeup is None:
            self._timer.start()

    def _measure(self) -> None:
        """Not while the page is hidden, where it would only slow a switch of the flop in Explore."""
        if (deck := self._deck) and (self.isVisible() or self._editors[0].isVisible()):
            self._work.run(lambda _: range_composition(deck), self._show)

    def _show(self, makeup: RangeComposition | None) -> None:
        self.makeup, spot = makeup, self._draft.fitting_spot
        if makeup and spot:
            self.table.set_figure(
                TableFigure("Range make-up", _makeup_table(spot, makeup), Labels.for_spot(spot))
            )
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

    def _offer_choices(self, row: int) -> None:
        if self.makeup and row:
            self._category = [*self.makeup.made, *self.makeup.draws][row - 1]
            self.menu.popup(QCursor.pos())

    def _fill_choices(self, menu: QMenu) -> None:
        made, draws = category_masks(cards_of(self._draft, "board"))
        for editor in self._editors:
            title = f"{self._category} in {player_name(self._draft, editor.player)}'s range"
            _fill_category_actions(
                menu.addMenu(escape_ampersands(title)), editor, (made | draws)[self._category]
            )


def _makeup_table(spot: Spot, makeup: RangeComposition) -> ReportTable:
    rows = {"Whole range": makeup.whole, **makeup.made, **makeup.draws}
    columns = [
        Column(
            title.format(spot.names[player]),
            kind,
            np.array([getattr(pair[player], stat) for pair in rows.values()]),
            meaning.format(spot.names[player]),
        )
        for player in PLAYERS
        for stat, title, kind, meaning in _MAKEUP_COLUMNS
    ]
    sections = np.array([name in makeup.draws for name in rows], np.int64)
    return ReportTable((text_column("Category", list(rows)), *columns), totals=1, sections=sections)
