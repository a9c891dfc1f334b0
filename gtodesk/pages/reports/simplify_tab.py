"""A report's Simplify tab: a size and a few rules for each texture, and what they lose on held-out flops."""

import threading
from collections.abc import Hashable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.cheat_sheet import CheatSheet, Section, placed_sections
from gtodesk.figures.drawing import Figure
from gtodesk.figures.group_sheet import group_sheet
from gtodesk.figures.tables import TableFigure
from gtodesk.model.group_answers import groups_answer, groups_remark, work_text
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job, Scheduler
from gtodesk.pages.reports.report_tabs import ReportScope, ReportTab
from gtodesk.tasks import TaskFunction
from gtodesk.widgets.basics import Label, button, hbox, scrolled
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.figure_views import TableView
from gtodesk.widgets.job_bar import JobBar
from gtodesk.widgets.result_view import TABLE, ResultView
from gtodesk.widgets.style import current_theme
from gtosolver.batch import GROUP_RULES, GroupOptions, GroupPlan, SimplifiedBatch, Texture, simplify_batch
from gtosolver.game import BettingTree, actor
from gtosolver.progress import ProgressToken
from gtosolver.simplify import MAX_RULES

_LEAST_COLUMN, _TYPE, _MARGIN = 370, 13, 6
_SIZES = [("1 size", 1), ("2 sizes", 2), ("All sizes", None)]
_RULES = [(f"{count} rule{'s' * (count > 1)}", count) for count in range(1, MAX_RULES + 1)]


class _SectionsView(QWidget):
    """A cheat sheet's sections, in as many columns as fit. Unlike the sheet, it grows and never shrinks."""

    def __init__(self) -> None:
        super().__init__()
        self.sections: Sequence[Section] = ()

    def set_sections(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self.setAccessibleName("Each group's size and rules")
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for block, rect in placed_sections(self.sections, self._box, self._columns, _TYPE)[0]:
                block.paint(painter, rect, current_theme())

    @property
    def _box(self) -> QRectF:
        return QRectF(0, _MARGIN, max(self.width() - _MARGIN, _LEAST_COLUMN), 0)

    @property
    def _columns(self) -> int:
        return max(1, min(self.width() // _LEAST_COLUMN, max(2, len(self.sections))))

    def _fit(self) -> None:
        self.setMinimumHeight(round(placed_sections(self.sections, self._box, self._columns, _TYPE)[1]))


class SimplifyTab(ReportTab):
    """It shows what the folder holds for the choices. The work waits for a click, and outlasts the tab."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.texture = DropDown("Group by", [(each.value, each) for each in Texture], None)
        self.sizes, self.rules = DropDown("Sizes", _SIZES, None), DropDown("Rules", _RULES, None)
        self.start_button, self.job_bar = button("Simplify", self._start, "primary"), JobBar()
        self.job_bar.progress.cancel_button.setToolTip("Finished steps are kept.")
        self.cards, self.table, self.flop_table = _SectionsView(), TableView(), TableView()
        self.answer = ResultView({"Rules": scrolled(self.cards), TABLE: self.table, "Flops": self.flop_table})
        self._sheet: CheatSheet | None = None
        self._plan: GroupPlan | None = None
        self._has_news = threading.Event()
        choices = (Label("By", "muted"), self.texture, Label("At most", "muted"), self.sizes, self.rules)
        self.lay_out(hbox(*choices, self.start_button, None), self.answer, self.job_bar)
        self.rules.set_value(GROUP_RULES)
        for choice in self._choices:
            if 0 <= (index := preferences.recall(_key_of(choice), -1)) < choice.count():
                choice.setCurrentIndex(index)
            choice.activated.connect(self._follow_choice)
        self.job_bar.progressed.connect(self._follow_job)
        self.job_bar.changed.connect(self._follow_job)
        self._offer(None)

    def reading(self, scope: ReportScope) -> tuple[Hashable, TaskFunction]:
        hero = actor(BettingTree(scope.batch.plan.spot).find(scope.line))
        options = GroupOptions(
            hero, scope.line, self.sizes.value(), self.rules.value(), self.texture.value(), scope.kinds
        )

        def read(_: ProgressToken) -> SimplifiedBatch | None:
            plan = GroupPlan.of(scope.batch, options, scope.snapshot.results[scope.batch.path])
            return plan.read() if plan.groups else None

        return options, read

    def draw(self, scope: ReportScope, result: SimplifiedBatch) -> None:
        labels, subject = Labels.for_spot(scope.batch.plan.spot), scope.subject(result.plan.node)
        flops = result.choosing + result.tested
        self._sheet = group_sheet(result)
        self.cards.set_sections(self._sheet.sections)
        for view, name, rows in (
            (self.table, "group", result.table()),
            (self.flop_table, "flop", result.flop_table()),
        ):
            view.set_figure(
                TableFigure(scope.title(f"Loss by {name}: {subject}", flops, False), rows, labels),
                labels.spot,
            )
        self.answer.say(groups_answer(result), " ".join([groups_remark(result), *result.warnings]))

    def figures(self) -> Sequence[Figure | None]:
        return self._sheet, self.table.figure, self.flop_table.figure

    @property
    def _choices(self) -> tuple[DropDown, ...]:
        return self.texture, self.sizes, self.rules

    def _follow_choice(self) -> None:
        for choice in self._choices:
            preferences.remember(_key_of(choice), choice.currentIndex())
        self.refresh()

    def _accept(self, result: SimplifiedBatch | None) -> None:
        if result is None or result.chosen:
            super()._accept(result)
        else:
            self.result = None
            self._explain("A size and a few rules for each texture", work_text(result))
        self._offer(result.plan if result and not result.is_done else None)

    def _explain(self, title: str, text: str) -> None:
        super()._explain(title, text)
        self._offer(None)

    def _offer(self, plan: GroupPlan | None) -> None:
        self._plan = plan
        self.start_button.setText("Carry on" if plan and self.result else "Simplify")
        self.start_button.setEnabled(plan is not None and not self.job_bar.is_busy)

    def _start(self) -> None:
        if (plan := self._plan) is None:
            return
        scheduler, on_step = self._scheduler, self._has_news.set

        def work(progress: ProgressToken) -> SimplifiedBatch:
            return simplify_batch(plan, threads=scheduler.threads, progress=progress, on_step=on_step)

        name = plan.batch.path.absolute().name
        self.job_bar.run(Job(scheduler, "Simplify", name, is_long=True, memory=plan.memory), work)

    def _follow_job(self) -> None:
        self._offer(self._plan)
        if self._has_news.is_set():
            self._has_news.clear()
            self.reread()


def _key_of(choice: DropDown) -> str:
    return f"reports.simplify.{choice.accessibleName().lower()}"
