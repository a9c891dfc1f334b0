"""The Reports page: runs a batch of flops, and shows the aggregated report of its folder as it fills."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.cheat_sheet import CheatSheet
from gtodesk.figures.drawing import Figure
from gtodesk.figures.picture import Subject
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job, error_message
from gtodesk.model.storage import study_of_session
from gtodesk.model.workspace import Workspace
from gtodesk.pages.reports.batch_form import BatchForm, BatchPreview, TextureFilter
from gtodesk.pages.reports.report_tabs import (
    FlopsTab,
    HandsTab,
    ReportScope,
    ReportTab,
    SizesTab,
    TurnsTab,
    decision_name,
    with_a_choice,
)
from gtodesk.pages.reports.simplify_tab import SimplifyTab
from gtodesk.tasks import LatestTask, Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    ElidedLabel,
    EmptyState,
    Notice,
    NoticeAction,
    Panel,
    button,
    container,
    hbox,
    plain_tooltip,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.exports import ExportButton
from gtodesk.widgets.job_bar import JobBar
from gtosolver.batch import (
    TEXTURE_CLASSES,
    BatchSnapshot,
    BatchStatus,
    Flop,
    SizeComparison,
    Texture,
    add_further_batches,
    flop_decisions,
    pio_csv,
    reports_folder,
    run_batches,
)
from gtosolver.files import write_csv
from gtosolver.game import BettingTree
from gtosolver.io import Session, open_session
from gtosolver.progress import ProgressToken

STOP = "Stop and quit"
_FORM_WIDTH = 290
_POLL_MILLISECONDS = 1000
_LETTERS, _FEW_LETTERS = 24, 15  # of a decision's name: a comparison has one more tab, and one more choice
_WELCOME = "Solve one spot on many flops, and see how its strategy changes with the texture."


class ReportsPage(QWidget):
    """It watches the folder, so a batch that the command line is running fills in too."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.form, self.viewer, self.bar = BatchForm(workspace), ReportViewer(workspace), JobBar()
        self.bar.progress.cancel_button.setToolTip("Finished flops are kept.")
        self.notice, self.title, self.facts = Notice(), ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.open_button = button("Open a report…", self._choose_folder)
        self.form_button = button("", lambda: self._show_form(self.form.isHidden()))
        self._opening, self._polling, self._problem = LatestTask(self), LatestTask(self), ""
        self._welcome = EmptyState("Which flops do I bet?", _WELCOME)
        self._lay_out()
        self._show_form(True)
        self.form.start_requested.connect(self._start)
        workspace.size_comparison_requested.connect(self._offer_comparison)
        self.viewer.sizes.further_requested.connect(self._solve_further)
        self.viewer.failed.connect(self._show_error)
        self.bar.changed.connect(self._follow_run)
        timer = QTimer(self, interval=_POLL_MILLISECONDS)
        timer.timeout.connect(self._poll)
        timer.start()
        if last := preferences.recall("reports.folder", ""):
            self._opening.run(lambda _: BatchSnapshot.open(Path(last)), self._show_opened, lambda _: None)

    def open_folder(self, folder: Path) -> None:
        self._open(partial(BatchSnapshot.open, folder), self._show_opened)

    def confirm_close(self) -> bool:
        text = "Finished flops are kept, and starting it again carries on from them."
        return (
            not self.bar.is_busy
            or dialogs.ask(self, "A report is being solved", text, [STOP, "Cancel"]) == STOP
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._poll()

    def _lay_out(self) -> None:
        header = hbox(
            self.title,
            self.facts,
            self.form_button,
            self.open_button,
            self.viewer.export_button,
            grow=[self.facts],
        )
        results, views = Panel(), (self._welcome, self.viewer)
        results.body.addLayout(vbox(header, self.notice, *views, self.bar, spacing=6, grow=views))
        self.form.setFixedWidth(_FORM_WIDTH)
        self.setLayout(hbox(self.form, results, spacing=10))
        self.setContentsMargins(10, 10, 10, 10)

    def _show_form(self, is_shown: bool) -> None:
        """The form and the report take turns, so that the report has the whole page."""
        self.form.setVisible(is_shown)
        self._welcome.setVisible(is_shown)
        self.viewer.setHidden(is_shown)
        self.viewer.export_button.setHidden(is_shown)
        self.form_button.setText("Back to the report" if is_shown else "New report…")
        self.form_button.setVisible(self.viewer.snapshot is not None)

    def _offer_comparison(self, player: int | None) -> None:
        self._opening.cancel()  # of the last report, which would take the form's place
        self._show_form(True)
        self.form.player.set_value(player)
        self.form.mode.button(True).click()

    def _choose_folder(self) -> None:
        shown = self.viewer.snapshot
        start = shown.work.path.parent if shown else reports_folder()
        if folder := dialogs.folder_path(self, "Open a report's folder", start):
            self.open_folder(folder)

    def _start(self, preview: BatchPreview) -> None:
        self._open(lambda: BatchSnapshot.of(preview.request.start(preview.folder)), self._show_and_run)

    def _solve_rest(self) -> None:
        assert self.viewer.snapshot is not None
        self._open(partial(BatchSnapshot.open, self.viewer.snapshot.work.path), self._show_and_run)

    def _solve_further(self, names: list[str]) -> None:
        work = self.viewer.snapshot and self.viewer.snapshot.work
        if isinstance(work, SizeComparison):
            self._open(lambda: BatchSnapshot.of(add_further_batches(work, names)), self._show_and_run)

    def _open(self, read: Callable[[], BatchSnapshot], then: Callable[[BatchSnapshot], None]) -> None:
        self._problem = ""
        self._opening.run(lambda _: read(), then, self._show_error)

    def _show_and_run(self, snapshot: BatchSnapshot) -> None:
        if not self.bar.is_busy:
            self._run_batches(snapshot, self.form.address)
        self._show_opened(snapshot)

    def _show_opened(self, snapshot: BatchSnapshot) -> None:
        self._show(snapshot)
        self._show_form(False)

    def _run_batches(self, snapshot: BatchSnapshot, cluster: str | None) -> None:
        """A batch on a cluster takes none of this machine's cores, so it neither queues nor has Threads."""

        def work(progress: ProgressToken) -> BatchStatus:
            threads = None if cluster else scheduler.threads
            return run_batches(batches, scheduler=cluster, threads=threads, progress=progress)

        def memory() -> int:
            return max((batch.plan.memory_on(batch.plan.spot) for batch in batches), default=0)

        scheduler, batches, name = (
            self._workspace.scheduler,
            snapshot.to_run,
            snapshot.work.path.absolute().name,
        )
        job = Job(scheduler, "Batch", name, is_long=cluster is None, can_pause=True, memory=memory)
        self.bar.run(job, work, self._announce, self._show_error)

    def _announce(self, status: BatchStatus) -> None:
        if status.solved or status.failed:
            self._workspace.announce(
                f"The report is done: {status.solved:,} flops solved, {status.failed:,} failed"
            )

    def _follow_run(self) -> None:
        self.form.set_busy(self.bar.is_busy)
        if not self.bar.is_busy:
            self._reread()

    def _poll(self) -> None:
        if self.isVisible() and not self._polling.running:
            self._reread(only_if_changed=True)

    def _reread(self, only_if_changed: bool = False) -> None:
        def take(newer: BatchSnapshot) -> None:
            if newer is not shown or not only_if_changed:
                self._show(newer)

        if (shown := self.viewer.snapshot) is not None:
            self._polling.run(lambda _: shown.reread(), take, self._show_error)

    def _show(self, snapshot: BatchSnapshot) -> None:
        self._polling.cancel()
        folder, plan = snapshot.work.path, snapshot.work.plan
        preferences.remember("reports.folder", str(folder.absolute()))
        self.title.setText(folder.absolute().name)
        self.title.setToolTip(plain_tooltip(str(folder)))
        targets = sorted({batch.plan.target for batch in snapshot.to_run}, reverse=True)
        accuracy, amount = " or ".join(f"{target:g}%" for target in targets), Labels.for_spot(plan.spot).chips
        how = f"quickly (target {accuracy})" if plan.quick else f"to {accuracy}"
        self.facts.setText(
            f"{snapshot.solved:,} of {snapshot.total:,} solved {how}"
            f" · pot {amount(plan.spot.pot)}, stack {amount(plan.spot.stack)}"
        )
        self.viewer.sizes.can_solve = not self.bar.is_busy
        self.viewer.show_snapshot(snapshot)
        self._show_notice()

    def _show_error(self, error: Exception) -> None:
        self._problem = error_message(error)
        self._show_notice()

    def _show_notice(self) -> None:
        snapshot, actions = self.viewer.snapshot, list[NoticeAction]()
        troubles = [*snapshot.failures(), *snapshot.shortfalls()] if snapshot else []
        left = snapshot.total - snapshot.solved if snapshot and not self.bar.is_busy else 0
        sentences = [f"{left:,} left to solve: the totals cover only the finished flops."] if left else []
        if troubles:
            more = f" {len(troubles) - 1:,} more had trouble." if len(troubles) > 1 else ""
            sentences.append(troubles[0].partition("\n")[0] + more)
            actions.append(("Details", partial(dialogs.tell_all, self, "Flops that had trouble", troubles)))
        if left:
            actions.append(("Solve the rest", self._solve_rest))
        if self._problem:
            self.notice.show_message(self._problem, "error", [("Dismiss", self._dismiss)])
        else:
            self.notice.show_message(" ".join(sentences), "warning", actions)

    def _dismiss(self) -> None:
        self._problem = ""
        self._show_notice()


class ReportViewer(QWidget):
    """The report's tabs, under the choices that they share: textures, candidate sizes and decision."""

    failed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.snapshot: BatchSnapshot | None = None
        self.candidate, self.decision = DropDown("Sizes", letters=6), DropDown("Decision", letters=_LETTERS)
        self.textures, self.export_button = TextureFilter(), ExportButton(self._figures)
        self.flops, self.hands = FlopsTab(workspace.scheduler), HandsTab(workspace.scheduler)
        self.turns, self.sizes = TurnsTab(workspace.scheduler), SizesTab(workspace.scheduler)
        self.simplify = SimplifyTab(workspace.scheduler)
        tabs = {"Flops": self.flops, "Hands": self.hands, "Turns": self.turns, "Simplify": self.simplify}
        self.tabs = tabbed({**tabs, "Compare sizes": self.sizes})
        choices = hbox(self.decision, self.candidate, self.textures)
        choices.setContentsMargins(0, 0, 0, 2)
        self.tabs.setCornerWidget(container(choices))
        self.setLayout(vbox(self.tabs))
        for changed in (self.candidate.activated, self.decision.activated, self.textures.changed):
            changed.connect(self.refresh)
        for boards in (self.flops, self.turns):
            boards.flop_opened.connect(self._open_flop)
            boards.kind_opened.connect(self._narrow)
        self.tabs.currentChanged.connect(self.refresh)
        self.export_button.menu().aboutToShow.connect(self._offer_pio_csv)
        preferences.changed.connect(self.refresh)

    @property
    def tab(self) -> ReportTab:
        tab = self.tabs.currentWidget()
        assert isinstance(tab, ReportTab)
        return tab

    def show_snapshot(self, snapshot: BatchSnapshot) -> None:
        is_new = self.snapshot is None or self.snapshot.work.path != snapshot.work.path
        compares, self.snapshot = isinstance(snapshot.work, SizeComparison), snapshot
        self.candidate.offer([(name, name) for name in snapshot.shown])
        if is_new:
            Task(self, lambda _: snapshot.index())
            self.textures.choose(())
            self.tabs.setCurrentWidget(self.sizes if compares else self.flops)
            self.tabs.setTabVisible(self.tabs.indexOf(self.sizes), compares)
            self.decision.setMinimumContentsLength(_FEW_LETTERS if compares else _LETTERS)
        self.refresh()

    def refresh(self) -> None:
        if self.snapshot is None:
            return
        tab, candidate = self.tab, self.candidate.value()
        spot = self.snapshot.shown[candidate].plan.spot
        self.decision.offer(
            [
                (decision_name(spot, each), each.line)
                for each in with_a_choice(flop_decisions(BettingTree(spot)))
            ]
        )
        self.candidate.setVisible(bool(candidate) and tab is not self.sizes)
        self.decision.setVisible(tab in (self.flops, self.hands, self.simplify))
        for other in self.findChildren(ReportTab):
            if other is not tab:
                other.stop()
        tab.follow(ReportScope(self.snapshot, candidate, self.decision.value(), self.textures.kinds))

    def _figures(self) -> Sequence[tuple[Figure, Subject | None]]:
        if not (self.tab.result and self.tab.scope):
            return []
        spot = self.tab.scope.batch.plan.spot  # which a sheet describes by itself
        return [(it, None if isinstance(it, CheatSheet) else spot) for it in self.tab.figures() if it]

    def _offer_pio_csv(self) -> None:
        if self.tab.report() is not None:
            self.export_button.menu().addAction("Save as PioSOLVER's report…", self._save_pio_csv)

    def _save_pio_csv(self) -> None:
        report = self.tab.report()
        if report and (path := dialogs.save_path(self, "Save as CSV", "report.csv", "CSV tables (*.csv)")):
            Task(
                self,
                lambda _: write_csv(path, pio_csv(report)),
                lambda _: self._workspace.announce(f"Saved {path.name}"),
                self.failed.emit,
            )

    def _narrow(self, texture: Texture, kind: str) -> None:
        self.textures.choose(
            [kind, *(each for each in self.textures.kinds if each not in TEXTURE_CLASSES[texture])]
        )

    def _open_flop(self, flop: Flop, line: str) -> None:
        def show(session: Session) -> None:
            study = study_of_session(self._workspace, session)
            study.set_line(line)
            study.mark_saved(study.contents(), None)  # so that Save never replaces the batch's own file
            self._workspace.add(study)
            self._workspace.show_page("explore")

        assert self.tab.scope is not None
        path = self.tab.scope.batch.session_path(flop)
        Task(self, lambda _: open_session(path), show, self.failed.emit)
