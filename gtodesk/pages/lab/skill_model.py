"""The Skill model tab: win rates at equal skill, and how the equilibrium moves with the rating lead.

The table has each strategy's randomness factor as its last column. A view of the results is drawn for one
rating lead, and only while it is on show.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from gtodesk.figures.charts import AxisScale, Chart, Curve, series_colour
from gtodesk.figures.tables import TableFigure
from gtodesk.model.lab_answers import change_answer, skill_answer
from gtodesk.model.labels import PlainLabels
from gtodesk.model.scheduler import Job
from gtodesk.model.workspace import Workspace
from gtodesk.pages.lab.game_editor import LEAST_CHART, GameEditor, GameTab, NumberSlider, Pasted, with_label
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import (
    Label,
    button,
    container,
    hbox,
    plain_tooltip,
    popup_button,
    vbox,
)
from gtodesk.widgets.controls import DropDown, number_box
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, read_text
from gtosolver.lab import (
    COLUMN,
    EVEN,
    ROW,
    SIDE_NAMES,
    SaddlePoint,
    Sheet,
    SkillAnalysis,
    SkillFile,
    SkillSheet,
    change_table,
    equilibrium_at,
    load_skill_file,
    parse_sheet,
    save_skill_file,
    win_rate_table,
)
from gtosolver.progress import ProgressToken
from gtosolver.reports import ReportTable

_SPAN = 600
_SolvedModels = dict[tuple[SkillSheet, float], SkillAnalysis]

_HINT = (
    "A cell is the row strategy's win rate between equals. Both players' randomness factors multiply the "
    "rating lead: 1 leaves it whole, and 0 leaves the game to chance."
)

_X_LABEL = "The row player's rating lead"
_PERCENT = AxisScale(0, 100)
_TABLE_WIDTH = 388  # for three strategies and their randomness
_CLICK_HINT = "Click a chart to choose the lead."


@dataclass(frozen=True, slots=True, eq=False)
class SkillResults:
    """Pairs are before and after the change. `caution` says why the first is only a copy of the second."""

    analyses: tuple[SkillAnalysis, SkillAnalysis]
    lead: float
    saddles: tuple[SaddlePoint, SaddlePoint]
    caution: str


class SkillTab(GameTab):
    def __init__(self, workspace: Workspace) -> None:
        self.editor = SkillEditor(workspace)
        self.mixes, self.win_rates, self.change = MixesPanel(), WinRatesPanel(), ChangePanel()
        self._panels = {"Mixes": self.mixes, "Win rates": self.win_rates, "Before and after": self.change}
        super().__init__(workspace.scheduler, self.editor, self._panels)
        self.at_lead: SkillResults | None = None
        self._known: _SolvedModels = {}
        self._lead_solver = LatestTask(self)
        self.lead = NumberSlider("Rating lead", -_SPAN, _SPAN, 0)
        self.span = number_box("Chart leads up to ±", 10, 5000, _SPAN, self._change_span)
        self.span.setSingleStep(100)
        self.editor.advanced.addLayout(hbox(*with_label(self.span)))
        self.editor.body.addWidget(self.lead)
        self._lead_solver.cancelled.connect(self._restore_lead)
        self.lead.changed.connect(self._follow_lead)
        self.change.keep_asked.connect(self.editor.keep_as_before)
        for panel in self._panels.values():
            panel.lead_picked.connect(self.lead.box.setValue)

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self._lead_solver.running

    def solve(self) -> None:
        file, span, lead, known = self.editor.document.value, self.span.value(), self.lead.value, self._known
        self._lead_solver.cancel()
        self.at_lead = None
        self.run(lambda progress: _solve_skill_model(file, span, lead, known, progress), self._solved)

    def _change_span(self) -> None:
        self.solve()
        self.lead.set_range(-int(self.span.value()), int(self.span.value()))

    def _solved(self, result: tuple[SkillResults, _SolvedModels]) -> None:
        results, self._known = result
        self._show(results)

    def _follow_lead(self) -> None:
        """A drag may outrun the solver, so one that is under way is let finish."""
        results, lead = self.at_lead, self.lead.value
        if results is not None and results.lead != lead and not self._lead_solver.running:
            self._solve_at(results, lead)

    def _solve_at(self, results: SkillResults, lead: float) -> None:
        job = Job(self._scheduler, "Lab", text="Solving at the rating lead")
        self._lead_solver.run(
            lambda _: _results_at(results.analyses, lead, results.caution), self._show, job=job
        )

    def _restore_lead(self) -> None:
        """Put the slider back to the lead whose results are on show."""
        if self.at_lead is not None:
            self.lead.box.setValue(self.at_lead.lead)

    def _show(self, results: SkillResults) -> None:
        self.at_lead = results
        for panel in self._panels.values():
            panel.set_results(results)
        if results.lead != self.lead.value:
            self._solve_at(results, self.lead.value)


def _solve_skill_model(
    file: SkillFile, span: float, lead: float, known: _SolvedModels, progress: ProgressToken
) -> tuple[SkillResults, _SolvedModels]:
    """An edit leaves the model before it as it was, so its curves are kept."""
    kept: _SolvedModels = {}

    def analyse(sheet: SkillSheet) -> SkillAnalysis:
        key = (sheet, span)
        kept[key] = kept.get(key) or known.get(key) or SkillAnalysis.of(sheet.model(), span, progress)
        return kept[key]

    after, caution = analyse(file.current), ""
    try:
        before = analyse(file.before or file.current)
    except InputError as error:
        before, caution = after, f"The model before the change cannot be solved. {error}"
    return _results_at((before, after), lead, caution), kept


def _results_at(analyses: tuple[SkillAnalysis, SkillAnalysis], lead: float, caution: str) -> SkillResults:
    before, after = (equilibrium_at(analysis.model, lead) for analysis in analyses)
    return SkillResults(analyses, lead, (before, after), caution)


class SkillEditor(GameEditor[SkillFile]):
    EXAMPLES = MappingProxyType({"The Elo game": "elo.toml"})
    BLANK = SkillFile(SkillSheet.from_table(Sheet((), (), ()).grown(2, 2, EVEN)))
    OPEN_FILTER = "Skill models and tables of win rates (*.toml *.csv *.tsv)"
    SAVE_FILTER, SUFFIX = "Skill models (*.toml)", ".toml"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Win rates at equal skill")
        self.add = button(
            "Add strategy", partial(self.change, lambda: self._with(self._sheet.with_another()))
        )
        self.remove = button("Remove", lambda: self.change(self.without, [self.table.current_cell[0]], []))
        self.mirror = QCheckBox("Mirror edits")
        self.mirror.setChecked(True)
        self.mirror.setToolTip(plain_tooltip("Give the reverse pairing the rest of 100%."))
        self.advanced = vbox(self.mirror)
        self.advanced.setContentsMargins(10, 6, 10, 6)
        self.table.setMinimumWidth(_TABLE_WIDTH)
        self.lay_out(
            hbox(self.add, self.remove, None, popup_button("Advanced", container(self.advanced))), _HINT
        )

    def read(self, path: Path) -> SkillFile:
        if path.suffix.lower() not in (".csv", ".tsv"):
            return load_skill_file(path)
        return SkillFile(SkillSheet.from_table(parse_sheet(read_text(path))))

    def write(self, path: AnyPath) -> None:
        save_skill_file(self.document.value, path)

    def shown(self) -> Sheet:
        return self._sheet.table()

    def keep_as_before(self) -> None:
        self.document.edit(SkillFile(self._sheet, self._sheet))

    def with_text(self, row: int, column: int, text: str) -> SkillFile:
        sheet = self._sheet
        if column == len(sheet.factors):
            return self._with(sheet.with_factor(row, text) if row >= 0 else sheet)
        if min(row, column) < 0:
            return self._with(sheet.with_name(max(row, column), text))
        return self._with(sheet.with_rate(row, column, text, self.mirror.isChecked()))

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> SkillFile:
        if isinstance(pasted, Sheet):
            return self._with(SkillSheet.from_table(pasted, like=self._sheet))
        if row >= 0 and [len(line) for line in pasted] == [1]:
            return self.with_text(row, column, pasted[0][0])
        return self._with(self._sheet.with_block(row, column, pasted))

    def without(self, rows: list[int], columns: list[int]) -> SkillFile:
        return self._with(self._sheet.without(rows + columns))

    @property
    def _sheet(self) -> SkillSheet:
        return self.document.value.current

    def _with(self, sheet: SkillSheet) -> SkillFile:
        """The first edit keeps the model as it was, to compare with."""
        file = self.document.value
        before = file.before or file.current
        return file if sheet == file.current else replace(file, current=sheet, before=before)


class SkillPanel(QWidget):
    """One view of the results, drawn only while it is on show."""

    lead_picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._results: SkillResults | None = None
        self.table = TableView()

    def lay_out(self, charts: QLayout) -> None:
        self.answer = ResultView({CHART: container(charts), TABLE: self.table})
        self.setLayout(vbox(self.answer))

    def show_answer(self, sentence: str, remark: str, title: str, rows: ReportTable) -> None:
        self.answer.say(sentence, remark)
        self.table.set_figure(TableFigure(title, rows, PlainLabels()))

    def set_results(self, results: SkillResults) -> None:
        self._results = results
        self.refresh()

    def refresh(self) -> None:
        if self._results is not None and self.isVisible():
            self.draw(self._results)

    def draw(self, results: SkillResults) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def chart(self) -> FigureView:
        """A view in which a click sets the rating lead."""

        def pick(point: QPointF) -> None:
            if isinstance(view.figure, Chart) and (x := view.figure.x_at(view.box, point)) is not None:
                self.lead_picked.emit(x)

        view = FigureView()
        view.setMinimumSize(LEAST_CHART)
        view.clicked.connect(pick)
        return view


class MixesPanel(SkillPanel):
    def __init__(self) -> None:
        super().__init__()
        self.charts = (self.chart(), self.chart())
        self.lay_out(vbox(*self.charts))

    def draw(self, results: SkillResults) -> None:
        analysis = results.analyses[1]
        for player, view in enumerate(self.charts):
            view.set_figure(
                _mix_chart(
                    f"The {SIDE_NAMES[player].lower()} player's mix (%)", analysis, player, results.lead
                )
            )
        sentence = skill_answer(analysis.model.names, results.lead, results.saddles[1])
        self.show_answer(sentence, _CLICK_HINT, "Phases", analysis.phase_table())


class WinRatesPanel(SkillPanel):
    def __init__(self) -> None:
        super().__init__()
        self.pairings, self.curves = DropDown("Pairings"), self.chart()
        self.pairings.setMinimumWidth(220)
        self.pairings.activated.connect(self.refresh)
        self.lay_out(vbox(hbox(Label("Pairings", "muted"), self.pairings, None), self.curves, spacing=10))

    def draw(self, results: SkillResults) -> None:
        names = results.analyses[1].model.names
        rows = [(f"{name} against each", index) for index, name in enumerate(names)]
        self.pairings.offer([("Mirror matches", None), *rows])
        own = self.pairings.value()
        pairings = [(other if own is None else own, other) for other in range(len(names))]
        self.curves.set_figure(_win_rate_chart(results.analyses[1], pairings, results.lead))
        table = win_rate_table(results.analyses[1].model, results.lead, results.saddles[1])
        sentence = skill_answer(names, results.lead, results.saddles[1])
        self.show_answer(sentence, _CLICK_HINT, f"Win rates at a lead of {results.lead:zg}", table)


class ChangePanel(SkillPanel):
    keep_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.charts = [[self.chart(), self.chart()] for _ in (ROW, COLUMN)]
        self._drawn: dict[str, tuple[SkillAnalysis, float]] = {}
        self.keep = button(
            "Make this “before”", self.keep_asked.emit, tip="Compare later edits with this model."
        )
        self.lay_out(vbox(*(hbox(*pair, spacing=12) for pair in self.charts)))
        self.answer.buttons.addWidget(self.keep)

    def draw(self, results: SkillResults) -> None:
        before, after = results.analyses
        for player, pair in enumerate(self.charts):
            for when, analysis, view in zip(("Before", "After"), results.analyses, pair, strict=True):
                title = f"{when}: {SIDE_NAMES[player].lower()} player (%)"
                if self._drawn.get(title) != (analysis, results.lead):  # an edit leaves two of the four alone
                    self._drawn[title] = (analysis, results.lead)
                    view.set_figure(_mix_chart(title, analysis, player, results.lead))
        rows = change_table((before.model, results.saddles[0]), (after.model, results.saddles[1]))
        mixes = ((before.model.names, results.saddles[0]), (after.model.names, results.saddles[1]))
        sentence = (
            "Edit the table, and the effect shows here."
            if before is after
            else change_answer(results.lead, *mixes)
        )
        self.show_answer(sentence, results.caution, f"Before and after at a lead of {results.lead:zg}", rows)


def _mix_chart(title: str, analysis: SkillAnalysis, player: int, lead: float) -> Chart:
    curves = analysis.curves
    areas = tuple(
        Curve(name, curves.differences, 100 * curves.mixes[player][:, index], series_colour(index))
        for index, name in enumerate(analysis.model.names)
    )
    edges = tuple(phase.start for phase in curves.phases[1:])
    return Chart(title, _X_LABEL, areas, y_scale=_PERCENT, stacked=True, rules=edges, cursor=lead)


def _win_rate_chart(analysis: SkillAnalysis, pairings: Sequence[tuple[int, int]], lead: float) -> Chart:
    names, leads = analysis.model.names, analysis.curves.differences
    rates = 100 * analysis.model.win_rates(leads)
    curves = [Curve("GTO", leads, 100 * analysis.curves.win_rates, lambda theme: theme.text)]
    # Pairings with the same curve share one, since the upper would hide the others.
    alike: dict[bytes, list[tuple[int, int]]] = {}
    for row, column in pairings:
        alike.setdefault(rates[:, row, column].tobytes(), []).append((row, column))
    for index, group in enumerate(alike.values()):
        name = ", ".join(f"{names[row]} v {names[column]}" for row, column in group)
        curves.append(Curve(name, leads, rates[:, *group[0]], series_colour(index)))
    return Chart("The row player's win rate (%)", _X_LABEL, tuple(curves), y_scale=_PERCENT, cursor=lead)
