"""What can be done to a whole range: clipboard, files, arithmetic and selection by category."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QAction, QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from gtodesk.pages.setup.fields import command, lazy_menu, lazy_menu_button
from gtodesk.pages.setup.range_editor import RangeEditor
from gtodesk.state.draft_cards import FLOP_CARDS, RIVER_CARDS, cards_of, name_of, range_of
from gtodesk.state.range_cells import EMPTY_RANGE, FULL_RANGE, number_text
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import literal
from gtodesk.widgets.exports import fill_export_menu
from gtosolver.arrays import Bools
from gtosolver.errors import InputError
from gtosolver.files import clean_text, read_text
from gtosolver.poker.dialects import Dialect
from gtosolver.poker.makeup import category_masks
from gtosolver.poker.ranges import Range, read_range
from gtosolver.poker.rankings import Ranking
from gtosolver.spot.amounts import parse_share

Operation = Callable[[Range, Range], Range]

COMBINATIONS: dict[str, Operation] = {
    "Add": Range.added,
    "Subtract": Range.subtracted,
    "Intersect with": Range.intersected,
}
_RANGE_SUFFIXES = (".txt", ".rng")


def combine(editor: RangeEditor, verb: str, other: Range) -> None:
    editor.store(COMBINATIONS[verb](editor.range, other), f"{verb} range")


def fill_category_actions(menu: QMenu, editor: RangeEditor, combos: Bools) -> None:
    """What can be done with the combos of one category."""

    def paint(inside: Range | None, outside: Range | None, label: str) -> None:
        weights = np.where(combos, (inside or editor.range).weights, (outside or editor.range).weights)
        editor.store(Range(weights), label)

    brush = FULL_RANGE.scaled(editor.grid.weight)
    menu.addAction("Keep only these", partial(paint, None, EMPTY_RANGE, "Keep category"))
    menu.addAction("Remove these", partial(paint, EMPTY_RANGE, None, "Remove category"))
    at_weight = f"Paint all of these at {number_text(100 * editor.grid.weight)}%"
    menu.addAction(at_weight, partial(paint, brush, None, "Paint category"))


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
        return command(self._editor.grid, text, QKeySequence(keys), partial(self._attempt, work))

    def _fill(self, menu: QMenu) -> None:
        editor = self._editor
        menu.addActions([self._copy_action, self._paste_action])
        copies = menu.addMenu("Copy for")
        for dialect in Dialect:
            self._add(copies, dialect.value, partial(self._copy, dialect))
        self._add(menu, "Open a range file…", self._open)
        self._add(menu, "Save to the library…", partial(self.save_wanted.emit, editor))
        figure = editor.grid.figure(name_of(editor.draft, editor.player))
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
            other = f"{name_of(editor.draft, 1 - editor.player)}'s range"
            self._add(sources, other, partial(self._combine_other, verb))
        self._add(menu, "Swap the two ranges", self._swap)
        menu.addSeparator()
        categories = lazy_menu(menu.addMenu("By category on this board"), self._fill_categories)
        categories.setEnabled(FLOP_CARDS <= len(cards_of(editor.draft, "board")) <= RIVER_CARDS)
        rankings = menu.addMenu("Rank top hands by")
        for ranking in Ranking:
            action = self._add(rankings, ranking.value, partial(setattr, editor, "ranking", ranking))
            action.setCheckable(True)
            action.setChecked(ranking is editor.ranking)

    def _fill_categories(self, menu: QMenu) -> None:
        for group in category_masks(cards_of(self._editor.draft, "board")):
            for name, combos in group.items():
                fill_category_actions(menu.addMenu(name), self._editor, combos)
            menu.addSeparator()

    def _add(self, menu: QMenu, text: str, work: Callable[[], object]) -> QAction:
        return menu.addAction(literal(text), partial(self._attempt, work))

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except InputError as error:
            self._editor.problem.say(str(error))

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
        self._editor.problem.say(self._editor.draft.error(self._editor.key), " ".join(warnings))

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
            raise InputError("Mend the other range first: it cannot be read.")
        combine(self._editor, verb, other.range)

    def _swap(self) -> None:
        draft = self._editor.draft
        draft.update({"oop": draft.text("ip"), "ip": draft.text("oop")}, "Swap ranges")


def _clipboard_text() -> str:
    text = clean_text(QGuiApplication.clipboard().text())
    if not text.strip():
        raise InputError("There is no text on the clipboard.")
    return text
