"""Exporting from the current node: files, range text, a study sheet, and a subgame as a new spot."""

from collections.abc import Collection
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from gtodesk.figures.annotations import next_step_text
from gtodesk.figures.study_sheet import PAPER, StudySheet, noted_lines
from gtodesk.figures.tables import TableFigure
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job, error_message
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_selection import NodeSelection
from gtodesk.tasks import Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import button, captioned, hbox, lazy_menu, vbox
from gtodesk.widgets.exports import PreviewDialog, add_figures, copy_text, file_stem, save_csv
from gtodesk.widgets.job_bar import JobBar, ProgressDialog
from gtodesk.widgets.live_chart import figures_on_show
from gtosolver.game import STREET_KEYS, Spot, in_tree_order, locate, street_lines
from gtosolver.io import action_range_text, write_subtree
from gtosolver.progress import ProgressToken
from gtosolver.reports import STREET_NAMES, hand_table
from gtosolver.solution import NodeView, StrategyOrigin, subgame_spot

_CHECKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class NodeMenu(QMenu):
    """Explore's Export menu, filled each time it opens."""

    def __init__(self, page: QWidget, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__(page)
        self._page, self._selection, self._workspace = page, selection, workspace
        lazy_menu(self, lambda _: self._fill())

    def _fill(self) -> None:
        view = self._selection.view
        if view is None:
            return
        add_figures(self, self._page, figures_on_show(self._page))
        self.addSeparator()
        self.addAction(
            "Study sheet…", lambda: StudySheetDialog(self._page, self._workspace, self._selection).open()
        )
        self.addAction("Every combo and action as CSV…", partial(self._save_combos, view))
        subtree = self.addMenu("Subtree as JSON")
        for street in range(view.node.street, len(STREET_NAMES)):
            subtree.addAction(
                f"Through the {STREET_KEYS[street]}…", partial(self._save_subtree, view, street)
            )
        ranges, labels = self.addMenu("Copy an action's range"), Labels.of(view)
        ranges.setEnabled(bool(view.actions) and view.origin is not StrategyOrigin.PENDING)
        for index, action in enumerate(view.actions):
            ranges.addAction(labels.action(action), partial(self._copy_range, view, index))
        self.addAction("Copy the line", partial(copy_text, view.line))

    def solve_from_here(self) -> None:
        """Open the current street as a new spot, with the ranges that reach its first decision."""
        solve = self._selection.study.solve
        if solve is not None and solve.runner is not None:
            line = self._selection.navigator.street_start().line
            future = solve.runner.submit(lambda solution: subgame_spot(solution.view(line)))
            job = Job(solve.scheduler, "Solve from here", line, text="Reading the ranges")
            Task(self, lambda _: future.result(), self._open_spot, self._explain, job=job)

    def _explain(self, error: Exception) -> None:
        self._workspace.announce(error_message(error))

    def _open_spot(self, spot: Spot) -> None:
        self._workspace.open_spot(spot)
        street = STREET_KEYS[spot.first_street]
        self._workspace.announce(
            f"A new spot with the ranges that start the {street}. Change its sizes, and solve."
        )

    def _save_combos(self, view: NodeView) -> None:
        player, labels = self._selection.player, Labels.of(view, self._selection.player)
        title = f"{labels.player(player)} combos {view.line}"
        save_csv(self._page, TableFigure(title, hand_table(view, player), labels), view)

    def _copy_range(self, view: NodeView, action: int) -> None:
        text = action_range_text(view, action)
        if text:
            copy_text(text)
        label = view.actions[action].label
        self._workspace.announce(
            f"Copied the range of {label}." if text else f"No hand plays {label}: nothing was copied."
        )

    def _save_subtree(self, view: NodeView, street: int) -> None:
        name = f"{file_stem(f'{self._selection.study.title} {view.line}')}.json"
        if path := dialogs.save_path(self._page, "Save the subtree", name, "JSON (*.json)"):
            self._write_subtree(path, view.line, STREET_KEYS[street])

    def _write_subtree(self, path: Path, line: str, through: str) -> None:
        solve = self._selection.study.solve
        if solve is None or (runner := solve.runner) is None:
            return

        def work(progress: ProgressToken) -> None:
            runner.submit(lambda solution: write_subtree(solution, line, path, through, progress)).result()

        ProgressDialog(
            self._page,
            f"Saving {path.name}",
            work,
            lambda _: self._workspace.announce(f"Saved {path.name}."),
            job=Job(solve.scheduler, "Subtree", path.name, text="Saving"),
        )


class StudySheetDialog(PreviewDialog):
    """Offers this street's decisions, those on the way here, and every node with a note."""

    def __init__(self, parent: QWidget, workspace: Workspace, selection: NodeSelection) -> None:
        super().__init__(parent, "Study sheet", dark=preferences.recall("sheet.dark", False))
        study, solve = selection.study, selection.study.solve
        assert solve is not None
        assert solve.runner is not None
        self._workspace, self._study, self._runner = workspace, study, solve.runner
        self._line: str | None = None  # of the page on show
        self._view: NodeView | None = None  # of that line, once it has been read
        self.job_bar = JobBar()
        self.job_bar.cancelled.connect(self._follow_cancel)
        groups = {
            "This street": street_lines(solve.tree, selection.navigator.position.line),
            "This line": [each.line for each in selection.navigator.path if each.node.actions],
            "With notes": noted_lines(solve.tree, study.notes),
            "None": [],
        }
        self.lines = in_tree_order(solve.tree, [line for lines in groups.values() for line in lines])
        self.nodes = QListWidget()
        self.nodes.setUniformItemSizes(True)
        self.nodes.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.nodes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        labels = Labels.for_spot(solve.spot)
        for line in self.lines:
            where = f"{line or 'Start'}: {next_step_text(locate(solve.tree, line).node, labels)}"
            QListWidgetItem(where + " (note)" * (line in study.notes), self.nodes)
        self.pickers = {name: button(name, partial(self.tick, lines)) for name, lines in groups.items()}
        self.pickers["With notes"].setEnabled(bool(groups["With notes"]))
        self.save_button = button("Save…", self.save, "primary")
        self._arrange()
        self.tick(groups["This street"])
        self.nodes.itemChanged.connect(self._count)
        self.nodes.currentRowChanged.connect(self.redraw)
        self.nodes.setCurrentRow(self.lines.index(study.line) if study.line in self.lines else 0)

    @property
    def ticked(self) -> list[str]:
        return [
            line for row, line in enumerate(self.lines) if self.nodes.item(row).checkState() == _CHECKS[True]
        ]

    def tick(self, lines: Collection[str]) -> None:
        wanted = set(lines)
        with QSignalBlocker(self.nodes):
            for index, line in enumerate(self.lines):
                self.nodes.item(index).setCheckState(_CHECKS[line in wanted])
        self._count()

    def redraw(self) -> None:
        if (row := self.nodes.currentRow()) < 0:
            return
        if (line := self.lines[row]) != self._line:
            self._line, self._view = line, None
            job = Job(self._workspace.scheduler, "Study sheet", line, text="Reading the node")
            self.job_bar.run(job, lambda progress: self._view_of(progress, line), self._take_view)
        elif view := self._view:
            sheet, number = self._sheet(), 1 + len(set(self.ticked) & set(self.lines[:row]))
            self.preview.show_page(lambda: (next(sheet.pages(view, count(number))), PAPER), self.theme)

    def save(self) -> None:
        name = f"{file_stem(self._study.title)} study sheet.pdf"
        if path := dialogs.save_path(self, "Save the study sheet", name, "PDF (*.pdf)"):
            preferences.remember("sheet.dark", self.look.value())
            sheet, lines, theme = self._sheet(), self.ticked, self.theme

            def save(progress: ProgressToken) -> None:
                sheet.save(path, lines, partial(self._view_of, progress), theme, progress)

            job = Job(self._workspace.scheduler, "Study sheet", path.name, text="Saving")
            ProgressDialog(
                self, f"Saving {path.name}", save, lambda _: self._finish(path), self.show_error, job
            )

    def _arrange(self) -> None:
        self.arrange(
            vbox(captioned("Pages", self.nodes), hbox(*self.pickers.values(), spacing=4)),
            captioned("Caption on every page", self.caption),
            captioned("Theme", self.look, None),
            self.job_bar,
            buttons=hbox(None, button("Close", self.reject), self.save_button, spacing=8),
        )
        self.save_button.setDefault(True)
        self.nodes.setFocus()

    def _sheet(self) -> StudySheet:
        return StudySheet(dict(self._study.notes), preferences.units, self.caption.text())

    def _view_of(self, progress: ProgressToken, line: str) -> NodeView:
        """For workers. A node at a time, so that a running solve goes on between pages. It may re-solve."""
        cancel_only = ProgressToken().until(progress.cancelled)
        return self._runner.submit(lambda solution: solution.view(line, progress=cancel_only)).result()

    def _take_view(self, view: NodeView) -> None:
        self._view = view
        self.redraw()

    def _follow_cancel(self) -> None:
        self._line = None
        self.preview.clear()

    def _count(self) -> None:
        chosen = len(self.ticked)
        self.show_text(f"{chosen} of {len(self.lines)} nodes, on A4 pages.")
        self.save_button.setEnabled(chosen > 0)

    def _finish(self, path: Path) -> None:
        self._workspace.announce(f"Saved {path.name}.")
        self.accept()
