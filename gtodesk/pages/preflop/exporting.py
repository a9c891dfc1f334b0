"""Exporting from the Preflop page: pictures and tables, ranges in other tools' notations, and all charts."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.figures.chart_book import ChartBook
from gtodesk.figures.study_sheet import PAPER
from gtodesk.model.library import (
    LibraryPath,
    UserLibrary,
    library_path_from_text,
    numbered_path,
    range_library,
)
from gtodesk.model.preferences import preferences
from gtodesk.model.preflop_texts import story_text
from gtodesk.model.workspace import Workspace
from gtodesk.pages.preflop.selection import PreflopSelection
from gtodesk.tasks import LatestTask
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import button, captioned, hbox, lazy_menu
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.exports import PreviewDialog, add_figures, copy_text, file_stem
from gtodesk.widgets.job_bar import ProgressDialog
from gtodesk.widgets.library_access import LibraryController
from gtodesk.widgets.live_chart import figures_on_show
from gtosolver.cards import Dialect, Range
from gtosolver.preflop import PreflopSolution, PreflopView
from gtosolver.reports import CHART_THRESHOLD, ChartLine, chart_lines

_THRESHOLDS = (0.01, CHART_THRESHOLD, 0.0001)


class PreflopMenu(QMenu):
    """The Export menu, filled each time it opens."""

    def __init__(self, page: QWidget, selection: PreflopSelection, workspace: Workspace) -> None:
        super().__init__(page)
        self._page, self._selection, self._workspace = page, selection, workspace
        self._library = LibraryController(page, range_library())
        self._library.failed.connect(workspace.announce)
        lazy_menu(self, lambda _: self._fill())

    def _fill(self) -> None:
        view, solution = self._selection.view, self._selection.part.solution
        if view is None or solution is None:
            self.addAction("Nothing to export yet").setEnabled(False)
            return
        add_figures(self, self._page, figures_on_show(self._page))
        self.addAction(
            "All charts as PDF…", lambda: ChartBookDialog(self._page, self._workspace, solution).open()
        )
        self.addSeparator()
        for index, action in enumerate(view.actions):
            self._add_range(view, f"{action.label} range", view.position.state.actor, index)
        for seat in view.position.state.seats_in:
            if view.position.state.entered >> seat & 1:
                self._add_range(view, "range", seat, None)
        self.addSeparator()
        self.addAction("Copy the line", partial(copy_text, view.line))

    def _add_range(self, view: PreflopView, what: str, seat: int, action: int | None) -> None:
        name, hands = f"{view.game.seats[seat]} {what.lower()}", view.range_of(seat, action)
        menu = self.addMenu(name)
        menu.setEnabled(hands.combos > 0)
        menu.addAction("Copy", partial(self._copy, hands, name, None))
        for dialect in Dialect:
            menu.addAction(f"Copy for {dialect.value}", partial(self._copy, hands, name, dialect))
        story = story_text(view.game, view.position)
        path = f"{view.game.title}/{name}" + f" after {story}" * bool(story)
        menu.addAction("Save to the library…", partial(self._save, hands, path))

    def _copy(self, hands: Range, name: str, dialect: Dialect | None) -> None:
        copy_text(hands.text(dialect))
        self._workspace.announce(f"Copied the {name}{f' for {dialect.value}' if dialect else ''}.")

    def _save(self, hands: Range, suggestion: str) -> None:
        def store(library: UserLibrary) -> LibraryPath:
            path = numbered_path(library_path_from_text(text or ""), library.items().__contains__)
            library.save(path, hands.text())
            return path

        tip = "A slash puts it in a folder, like Cash/BTN/Open."
        if (text := dialogs.ask_text(self._page, "Save the range", tip, suggestion)) is not None:
            self._library.change(store, lambda path: self._workspace.announce(f"Saved as {'/'.join(path)}."))


class ChartBookDialog(PreviewDialog):
    """Previews the first page."""

    def __init__(self, parent: QWidget, workspace: Workspace, solution: PreflopSolution) -> None:
        super().__init__(parent, "All charts", dark=preferences.recall("sheet.dark", False))
        self._workspace, self._solution = workspace, solution
        self.lines: list[ChartLine] = []
        self.threshold = DropDown("Threshold", [(f"1 hand in {1 / each:,.0f}", each) for each in _THRESHOLDS])
        self.threshold.set_value(CHART_THRESHOLD)
        self.threshold.activated.connect(self._list_charts)
        self.save_button = button("Save…", self.save, "primary")
        self._listing = LatestTask(self)
        self.arrange(
            captioned("Decisions that come up at least", self.threshold),
            captioned("Caption on every page", self.caption),
            captioned("Theme", self.look, None),
            None,
            buttons=hbox(None, button("Close", self.reject), self.save_button, spacing=8),
        )
        self.save_button.setDefault(True)
        self._list_charts()

    def redraw(self) -> None:
        if self.lines:
            book = self._book()
            self.preview.show_page(lambda: (book.page(0), PAPER), self.theme)

    def save(self) -> None:
        name = f"{file_stem(self._solution.game.title)} charts.pdf"
        if path := dialogs.save_path(self, "Save the charts", name, "PDF (*.pdf)"):
            preferences.remember("sheet.dark", self.look.value())
            save = partial(self._book().save, path, self.theme)
            ProgressDialog(self, f"Saving {path.name}", save, lambda _: self._finish(path), self.show_error)

    def _book(self) -> ChartBook:
        return ChartBook(self._solution, self.lines, self.threshold.value(), self.caption.text())

    def _list_charts(self) -> None:
        solution, threshold = self._solution, self.threshold.value()
        self.save_button.setEnabled(False)
        self._listing.run(lambda _: chart_lines(solution, threshold), self._take_lines)

    def _take_lines(self, lines: list[ChartLine]) -> None:
        self.lines = lines
        self.save_button.setEnabled(bool(lines))
        self.show_text(f"{len(lines):,} charts, on {len(self._book().pages):,} A4 pages.")
        self.redraw()

    def _finish(self, path: Path) -> None:
        self._workspace.announce(f"Saved {path.name}.")
        self.accept()
