"""What a preflop solve came to: each seat's result and accuracy, and what its locks changed."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.charts import preflop_convergence_chart
from gtodesk.figures.tables import HEADING_HEIGHT, ROW_HEIGHT, TableFigure
from gtodesk.model.labels import PlainLabels
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.preflop_texts import lock_effect_text
from gtodesk.model.scheduler import Job, error_message
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.preflop.selection import PreflopSelection
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import ElidedLabel, EmptyState, Label, button, stacked, vbox
from gtodesk.widgets.figure_views import ComparisonView, TableView
from gtodesk.widgets.live_chart import LiveChart
from gtosolver.errors import InputError
from gtosolver.preflop import PreflopView
from gtosolver.reports import seat_table

_NAMES = ("Without locks", "With locks")


class ResultsPanel(QWidget):
    def __init__(self, selection: PreflopSelection) -> None:
        super().__init__()
        self._selection = selection
        self.table, self.basis = TableView(), Label(role="caption", wrap=True)
        self.chart = LiveChart("By iteration: what best responses would gain, summed over the seats.")
        self._shown: object = None
        self.setLayout(layout := vbox(self.table, self.basis, self.chart, grow=[self.chart]))
        layout.setStretch(0, 10)
        selection.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        part = self._selection.part
        solution, unlocked = part.solution, part.unlocked
        if solution is None or not self.isVisible() or (solution, unlocked) == self._shown:
            return
        self._shown, game, start = (solution, unlocked), solution.game, solution.view(values=False)
        labels = PlainLabels(lambda value: f"{value:z.4f}")
        self.table.set_figure(
            TableFigure("Each seat's result", seat_table(solution, unlocked), labels), start
        )
        self.table.setMaximumHeight(HEADING_HEIGHT + ROW_HEIGHT * game.players + 4)
        self.table.setMinimumHeight(HEADING_HEIGHT + ROW_HEIGHT * min(game.players, 3) + 4)
        self.chart.set_figure(preflop_convergence_chart(solution.history), start)
        unit = f"In big blinds{' of equal worth' * bool(game.tournament)} a hand."
        model = " Flops are valued by a model: EVs are estimates, and gains hold in that model."
        self.basis.setText(unit + model * (not game.push_fold))


class ComparePanel(QWidget):
    """The node on show, with the locks and without."""

    def __init__(self, selection: PreflopSelection, workspace: Workspace, study: Study) -> None:
        super().__init__()
        self._selection, self._scheduler = selection, workspace.scheduler
        self.comparison, self.headline = ComparisonView(), ElidedLabel(role="heading")
        self.comparison.header.addWidget(self.headline)
        self.missing = EmptyState(
            "Nothing to compare with yet", "That takes a solve of this game without its locks."
        )
        self.solve_button = button(
            "Solve it without locks", lambda: workspace.request_preflop(study, PreflopWork.COMPARE), "primary"
        )
        self.missing.buttons.addWidget(self.solve_button)
        self._stack = stacked(self.missing, self.comparison)
        self.setLayout(vbox(self._stack))
        self._reading = LatestTask(self)
        self._shown: object = None
        selection.changed.connect(self._refresh)
        selection.part.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        selection, part = self._selection, self._selection.part
        view, solution, unlocked = selection.view, part.solution, part.unlocked
        self.solve_button.setEnabled(part.job is None)
        if view is None or solution is None or not self.isVisible():
            return
        if (wanted := (view, unlocked, selection.seat, selection.measure)) == self._shown:
            return
        self._shown = wanted
        self._reading.cancel()
        self._stack.setCurrentWidget(self.comparison if unlocked else self.missing)
        if unlocked is None:
            return
        self.headline.setText(lock_effect_text(unlocked, solution))
        try:
            self._show(unlocked.view(view.line, values=False))
        except InputError as error:  # A file's tree may be from other defaults.
            self.comparison.clear()
            self.headline.setText(str(error))
            return
        if view.has_values:
            self._reading.run(
                lambda progress: unlocked.view(view.line, progress=progress),
                self._show,
                lambda error: self.headline.setText(error_message(error)),
                Job(self._scheduler, "Preflop EVs", unlocked.game.title, text="Valuing the hands"),
            )

    def _show(self, before: PreflopView) -> None:
        selection = self._selection
        assert selection.view is not None
        self.comparison.set_views(before, selection.view, _NAMES, selection.seat, selection.measure)
