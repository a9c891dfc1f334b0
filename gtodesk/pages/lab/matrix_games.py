"""The Matrix games tab: Nash equilibria, replicator dynamics, and best responses to an opponent's mix."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import MappingProxyType

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.figures.charts import Chart, Curve, Dot, series_colour
from gtodesk.figures.drawing import (
    CENTRE,
    LEFT,
    RIGHT,
    draw_text,
    fill_polygon,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.figures.tables import TableFigure
from gtodesk.figures.theme import Theme, text_colour_on, with_alpha
from gtodesk.model.lab_answers import match_answer, matrix_answer
from gtodesk.model.labels import PlainLabels, percent
from gtodesk.model.scheduler import Job, Scheduler
from gtodesk.model.workspace import Workspace
from gtodesk.pages.lab.game_editor import (
    LEAST_CHART,
    PAYOFF_ROW_HEIGHT,
    GameEditor,
    GameTab,
    Pasted,
    PayoffTableView,
    ShortTable,
    with_label,
)
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import (
    Label,
    Notice,
    button,
    container,
    hbox,
    menu_button,
    plain_tooltip,
    popup_button,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import Segmented, number_box
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.keys import key_name
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, read_text, write_csv
from gtosolver.lab import (
    COLUMN,
    REPLICATOR_DURATION,
    ROW,
    SIDE_NAMES,
    MatrixAnalysis,
    MatrixGame,
    Names,
    RepeatedMatch,
    Sheet,
    parse_pasted,
    parse_sheet,
    read_opponent,
    replicator_trajectories,
    sheet_text,
)
from gtosolver.progress import ProgressToken
from gtosolver.reports import Column, ColumnKind, ReportTable

_MOST_NOTES = 100
_Solved = tuple[MatrixAnalysis, "ReplicatorFigure | None"]

_HINT = (
    "A cell is the row player's payoff (2), a win rate (55%), or both players' payoffs (3/-1). "
    f"Double-click a name to change it. {key_name('Ctrl+V')} pastes from a spreadsheet."
)

_WEIGHTS = ("Villain's mix",)
_SWITCHER = "The switcher plays the equilibrium that would have earned most so far."

_EVOLUTION, _BLEND = "Evolution", "Blend"
_MAX_OPPONENT_CURVES = 8
_BAR_PITCH, _LEAST_PITCH, _SIDE_WIDTH = 40, 20, 56

_ARROW_AFTER = 26  # pixels along a path


class MatrixTab(GameTab):
    def __init__(self, workspace: Workspace) -> None:
        self.editor, self.equilibria = MatrixEditor(workspace), EquilibriaPanel()
        self.against = AgainstOpponentPanel(workspace.scheduler)
        panels = {"Solution": self.equilibria, "Against an opponent": self.against}
        super().__init__(workspace.scheduler, self.editor, panels)
        self.analysis: MatrixAnalysis | None = None

    def open(self, sheet: Sheet, title: str, opponent: tuple[str, ...]) -> None:
        if self.editor.open(sheet, title):
            self.results.setCurrentWidget(self.against if opponent else self.equilibria)
            if opponent:
                self.against.set_opponent(sheet.columns, opponent)

    def solve(self) -> None:
        sheet = self.editor.document.value
        self.run(lambda progress: _solve_matrix_game(sheet, progress), self._show)

    def _show(self, solved: _Solved) -> None:
        self.analysis = solved[0]
        self.equilibria.show_analysis(*solved)
        self.against.set_analysis(self.analysis)


def _solve_matrix_game(sheet: Sheet, progress: ProgressToken) -> _Solved:
    game = MatrixGame.from_sheet(sheet)
    progress.check()
    analysis, paths = MatrixAnalysis.of(game), replicator_trajectories(game)
    return analysis, paths and ReplicatorFigure(analysis, paths)


class MatrixEditor(GameEditor[Sheet]):
    EXAMPLES = MappingProxyType(
        {
            "Rock, paper, scissors": "rock-paper-scissors.csv",
            "Swerve": "swerve.csv",
            "The AB game": "ab-game.csv",
            "Hawk and dove": "hawk-dove.csv",
            "Bluff or not": "bluff-or-not.csv",
        }
    )
    BLANK = Sheet((), (), ()).grown(2, 2, "0")
    OPEN_FILTER, SAVE_FILTER, SUFFIX = "Tables (*.csv *.tsv *.txt)", "CSV tables (*.csv)", ".csv"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Payoffs")
        self.add_row = button("Add row", partial(self.change, self._grown, 1, 0))
        self.add_column = button("Add column", partial(self.change, self._grown, 0, 1))
        remove = QMenu(self)
        remove.addAction("This row", lambda: self.change(self.without, [self.table.current_cell[0]], []))
        remove.addAction("This column", lambda: self.change(self.without, [], [self.table.current_cell[1]]))
        self.lay_out(hbox(self.add_row, self.add_column, None, menu_button("Remove", remove)), _HINT)

    def read(self, path: Path) -> Sheet:
        return parse_sheet(read_text(path))

    def write(self, path: AnyPath) -> None:
        MatrixGame.from_sheet(self.shown())  # a table with a gap might not open again
        write_csv(path, sheet_text(self.shown()))

    def shown(self) -> Sheet:
        return self.document.value

    def with_text(self, row: int, column: int, text: str) -> Sheet:
        return self.shown().with_text(row, column, text)

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> Sheet:
        if isinstance(pasted, Sheet):
            return pasted
        if row < 0:
            return self.shown().with_cells(pasted)
        return self.shown().with_block(row, column, pasted, "")

    def without(self, rows: list[int], columns: list[int]) -> Sheet:
        return self.shown().without(rows, columns)

    def _grown(self, rows: int, columns: int) -> Sheet:
        sheet = self.shown()
        return sheet.grown(
            len(sheet.rows) + rows, len(sheet.columns) + columns, "50%" if "%" in sheet.cells[0][0] else "0"
        )


class EquilibriaPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shortfall, self.dominated = Notice(), Label(role="muted", wrap=True)
        self.mixes, self.table, self.dynamics = FigureView(), ShortTable(16), FigureView()
        details = scrolled(container(vbox(self.table, self.dominated, None)))
        self.answer = ResultView({CHART: self.mixes, _EVOLUTION: self.dynamics, TABLE: details})
        self.setLayout(vbox(self.answer, self.shortfall))

    def show_analysis(self, analysis: MatrixAnalysis, dynamics: ReplicatorFigure | None) -> None:
        self.answer.say(matrix_answer(analysis), analysis.summary)
        shortfall = analysis.equilibria.shortfall
        self.shortfall.show_message(shortfall or "")
        self.mixes.set_figure(MixBars(analysis))
        self.table.show_rows("Equilibria", analysis.table(), PlainLabels(analysis.game.payoff_text))
        notes = analysis.domination()
        more = f"\nAnd {len(notes) - _MOST_NOTES} more." * (len(notes) > _MOST_NOTES)
        none = f"No strategy is dominated{' by a single other one' * bool(shortfall)}."
        self.dominated.setText("\n".join(notes[:_MOST_NOTES]) + more or none)
        self.dynamics.set_figure(dynamics)
        self.answer.offer(_EVOLUTION, dynamics is not None)


class AgainstOpponentPanel(QWidget):
    """The best responses to an opponent's typed weights, and a repeated match against them."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        self._scheduler = scheduler
        self.match: RepeatedMatch | None = None
        self._analysis: MatrixAnalysis | None = None
        self._match_solver = LatestTask(self)
        self._typed: dict[tuple[int, Names], tuple[str, ...]] = {}
        self.side = Segmented([("Row", ROW), ("Column", COLUMN)])
        self.rounds = number_box("Rounds", 1, 1000, 100, self._play)
        self.seed = number_box("Seed", 0, 99_999, 1, self._play)
        self.seed.setToolTip(plain_tooltip("The same seed gives the same sample run."))
        self.weights, self.notice = PayoffTableView(_WEIGHTS[0], is_fixed=True), Notice()
        self.table, self.blend, self.totals = TableView(), FigureView(), FigureView()
        self.answer = ResultView({CHART: self.totals, _BLEND: self.blend, TABLE: self.table})
        self._lay_out()
        self.side.changed.connect(self._show_weights)
        self.weights.edited.connect(lambda *edit: self._edit(lambda sheet: sheet.with_text(*edit)))
        self.weights.pasted.connect(self._paste)
        self._match_solver.cancelled.connect(self._follow_cancel)

    def set_analysis(self, analysis: MatrixAnalysis) -> None:
        if not self.isVisible() or self.match is None or self.match.game.names != analysis.game.names:
            self.answer.hide()  # until there are some for this game
        self._analysis = analysis
        self._show_weights()

    def set_opponent(self, columns: Names, weights: tuple[str, ...]) -> None:
        self.side.set_value(ROW)
        self._typed[ROW, columns] = weights

    def showEvent(self, event: QShowEvent) -> None:
        self._play()

    def _lay_out(self) -> None:
        self.weights.setFixedHeight(2 * PAYOFF_ROW_HEIGHT + 10)
        for chart in (self.blend, self.totals):
            chart.setMinimumSize(LEAST_CHART)
        match = container(hbox(*with_label(self.rounds), *with_label(self.seed)))
        match.setContentsMargins(10, 6, 10, 6)
        controls = hbox(Label("You play", "muted"), self.side, None, popup_button("Advanced", match))
        layout = vbox(controls, self.weights, self.notice)
        layout.addWidget(self.answer, 1000)
        layout.addStretch(1)
        self.setLayout(layout)

    def _show_weights(self) -> None:
        if self._analysis is not None:
            names = self._analysis.game.names[1 - self.side.value()]
            weights = self._typed.get((self.side.value(), names), ("1",) * len(names))
            self.weights.set_sheet(Sheet(_WEIGHTS, names, (weights,)))
            self._play()

    def _edit(self, change: Callable[[Sheet], Sheet]) -> None:
        sheet = change(self.weights.sheet)
        self._typed[self.side.value(), sheet.columns] = sheet.cells[0]
        self._show_weights()

    def _paste(self, row: int, column: int, text: str) -> None:
        try:
            block, room = parse_pasted(text), len(self.weights.sheet.columns) - column
            if isinstance(block, Sheet) or len(cells := [cell for line in block for cell in line]) > room:
                raise InputError(f"Paste only numbers here, and at most {room} from this cell on.")
        except InputError as error:
            self.notice.show_message(str(error), "error")
        else:
            self._edit(lambda sheet: sheet.with_block(0, column, [cells], ""))

    def _play(self) -> None:
        analysis, weights, player = self._analysis, self.weights.sheet, self.side.value()
        if analysis is None or not self.isVisible() or weights.columns != analysis.game.names[1 - player]:
            return
        game, run = analysis.game, (int(self.rounds.value()), int(self.seed.value()))
        self._match_solver.run(
            lambda _: RepeatedMatch.of(game, analysis.equilibria, player, read_opponent(weights), *run),
            self._show,
            self._fail,
            Job(self._scheduler, "Lab", text="Playing the match"),
        )

    def _follow_cancel(self) -> None:
        self.answer.hide()
        self.notice.show_message("The match was cancelled.", actions=[("Play it", self._play)])

    def _show(self, match: RepeatedMatch) -> None:
        self.match = match
        self.weights.mark(None)
        self.notice.clear()
        self.table.set_figure(TableFigure("Replies", match.table(), PlainLabels(match.game.payoff_text)))
        for view, chart in ((self.blend, _blend_chart(match)), (self.totals, _rounds_chart(match))):
            view.set_figure(chart)
        self.answer.offer(_BLEND, self.blend.figure is not None)
        self.answer.say(match_answer(match), _SWITCHER if match.switcher else "")
        if self.totals.figure is None:
            self.answer.show_view(TABLE)
        self.answer.show()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError | ArithmeticError):
            raise error
        self.weights.mark(error)
        self.notice.show_message(str(error), "error")
        self.answer.hide()


def _blend_chart(match: RepeatedMatch) -> Chart | None:
    """None where the player has only one equilibrium strategy."""
    if (ends := match.ends) is None:
        return None
    game, x = match.game, np.array([0.0, 100.0])
    gains = np.array([reply.mix for reply in ends]) @ game.table(match.player)
    names = game.names[1 - match.player]
    curves = [
        Curve(f"v {names[index]}", x, gains[:, index], series_colour(order + 1))
        for order, index in enumerate(np.flatnonzero(gains[0] != gains[1])[:_MAX_OPPONENT_CURVES].tolist())
    ]
    curves.append(Curve("v this mix", x, gains @ match.opponent, lambda theme: theme.text))
    first, second = map(match.text_of, ends)
    return Chart("Payoff as your mix slides", f"From {first} to {second} (%)", tuple(curves))


def _rounds_chart(match: RepeatedMatch) -> Chart | None:
    play = match.switcher
    if play is None:
        return None
    rounds = np.arange(match.rounds + 1.0)
    curves = [
        Curve(match.text_of(reply), rounds, rounds * reply.payoff, series_colour(index + 1))
        for index, reply in enumerate(match.fixed if len(match.fixed) > 1 else ())
    ]
    curves.append(Curve("Switcher", rounds, play.expected, series_colour(0)))
    curves.append(Curve("Sample run", rounds, play.sample, lambda theme: theme.text))
    dots = tuple(Dot(index, play.sample[index]) for index in play.switches.tolist())
    return Chart("Total by round", "Round" + "; circles are switches" * bool(dots), tuple(curves), dots=dots)


@dataclass(frozen=True, eq=False)
class MixBars:
    """Both players' mixes in each equilibrium, for as many as fit."""

    analysis: MatrixAnalysis
    title: str = "How each player mixes"
    aspect: float = 2.2

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        game, found = self.analysis.game, self.analysis.equilibria.found
        shown = found[: max(1, int(box.height() // (3 * _LEAST_PITCH)))]
        pitch = min(_BAR_PITCH, box.height() / (3 * len(shown) or 1))
        for index, each in enumerate(shown):
            line = QRectF(box.x(), box.y() + 3 * index * pitch, box.width(), pitch)
            payoffs = " and ".join(map(game.payoff_text, each.payoffs))
            name = f"{index + 1} of {len(found)}" if len(found) > 1 else "The equilibrium"
            draw_text(painter, line, f"{name} pays {payoffs}", theme.muted, 11)
            for side, names, mix in zip(SIDE_NAMES, game.names, each.mixes, strict=True):
                line.translate(0, pitch)
                draw_text(painter, line, side, theme.text)
                self._draw_mix(painter, line.adjusted(_SIDE_WIDTH, 1, 0, -1), names, mix, theme)

    def table(self) -> ReportTable:
        return self.analysis.table()

    def describe(self, box: QRectF, point: QPointF) -> str:
        return "The table lists every equilibrium that was found."

    def _draw_mix(self, painter: QPainter, bar: QRectF, names: Names, mix: Floats, theme: Theme) -> None:
        edges = bar.x() + bar.width() * np.append(0, mix.cumsum())
        for index in np.flatnonzero(mix).tolist():
            part = QRectF(edges[index], bar.y(), edges[index + 1] - edges[index], bar.height())
            painter.fillRect(part, colour := series_colour(index)(theme))
            if part.width() > text_width("100%") * 2:
                text = f"{percent(mix[index], decimals=0)} {names[index]}"
                draw_text(painter, part.adjusted(3, 0, -3, 0), text, text_colour_on(colour), 12, CENTRE)


@dataclass(frozen=True, eq=False)
class ReplicatorFigure:
    """Three strategies make a triangle. Two make a share over time or, for two populations, a square."""

    analysis: MatrixAnalysis
    paths: tuple[Floats, Floats]
    title: str = "How a player pool evolves"
    aspect: float = 1.7

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        game, (heading, rest) = self.analysis.game, split_rows(box, 16, gap=4)
        body, caption = split_rows(rest, -14, gap=4)
        draw_text(painter, heading, self.title, theme.text, 12, bold=True)
        marks = "Circles are equilibria" + ", filled if stable" * game.is_symmetric
        draw_text(painter, caption, f"What earns more spreads. {marks}.", theme.muted, 11, CENTRE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if game.shape == (2, 2) and not game.is_symmetric:
            self._draw_square(painter, body, theme)
        else:
            players = (ROW,) if game.is_symmetric else (ROW, COLUMN)
            for player, part in zip(players, split_columns(body, len(players), 12), strict=True):
                draw = self._draw_triangle if game.shape[player] == 3 else self._draw_timeline
                draw(painter, part, player, theme)
        painter.restore()

    def table(self) -> ReportTable:
        starts, times, _ = self.paths[ROW].shape
        columns = [
            Column("Start", ColumnKind.NUMBER, np.repeat(np.arange(1.0, starts + 1), times)),
            Column("Time", ColumnKind.NUMBER, np.tile(np.linspace(0, REPLICATOR_DURATION, times), starts)),
        ]
        for side, names, shares in zip(SIDE_NAMES, self.analysis.game.names, self.paths, strict=True):
            columns += [
                Column(f"{side}: {name}", ColumnKind.SHARE, shares[..., index].ravel())
                for index, name in enumerate(names)
            ]
        return ReportTable(tuple(columns))

    def describe(self, box: QRectF, point: QPointF) -> str:
        return ""

    def _name(self, player: int, index: int) -> str:
        game = self.analysis.game
        return f"{SIDE_NAMES[player]}: " * (not game.is_symmetric) + game.names[player][index]

    def _resting(self, player: int) -> Floats:
        """One population can rest only where both players use the same mix."""
        found, alone = self.analysis.equilibria.found, self.analysis.game.is_symmetric
        return np.array([each.mixes[player] for each in found if each.is_stable is not None or not alone])

    def _draw_triangle(self, painter: QPainter, box: QRectF, player: int, theme: Theme) -> None:
        side = min(box.width() - 20, (box.height() - 44) * 2 / math.sqrt(3))
        x, height = box.center().x(), side * math.sqrt(3) / 2
        top = box.center().y() - height / 2
        corners = np.array([(x, top), (x - side / 2, top + height), (x + side / 2, top + height)])
        painter.setPen(theme.faint)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(_polygon(corners))
        below = QRectF(x - side / 2 - 10, top + height + 6, side / 2 + 8, 16)
        labels = (QRectF(x - side / 2, top - 22, side, 16), below, below.translated(side / 2 + 12, 0))
        for index, (label, align) in enumerate(zip(labels, (CENTRE, LEFT, RIGHT), strict=True)):
            draw_text(painter, label, self._name(player, index), theme.muted, 11, align)
        self._draw_flow(painter, self.paths[player] @ corners, self._resting(player) @ corners, theme)

    def _draw_timeline(self, painter: QPainter, box: QRectF, player: int, theme: Theme) -> None:
        plot = box.adjusted(8, 22, -8, -22)
        self._draw_frame(painter, plot, player, theme)
        draw_text(
            painter, QRectF(plot.x(), plot.bottom() + 4, plot.width(), 16), "Time →", theme.faint, 11, RIGHT
        )
        shares, resting = self.paths[player][..., 0], self._resting(player)[:, 0]
        times = np.broadcast_to(np.linspace(0, 1, shares.shape[1]), shares.shape)
        self._draw_flow(
            painter, _plot_points(plot, times, shares), _plot_points(plot, resting * 0 + 1, resting), theme
        )

    def _draw_square(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        side = min(box.height() - 44, box.width() / 2)
        plot = QRectF(box.center().x() - side / 2, box.center().y() - side / 2, side, side)
        self._draw_frame(painter, plot, ROW, theme)
        room = (box.width() - side) / 2 - 10
        for index, (x, align) in enumerate(((plot.right() + 10, LEFT), (box.left(), RIGHT))):
            label = QRectF(x, plot.center().y() - 8, room, 16)
            text = f"Column: all {self.analysis.game.names[COLUMN][index]}"
            draw_text(painter, label, text, theme.muted, 11, align)
        paths = _plot_points(plot, self.paths[COLUMN][..., 0], self.paths[ROW][..., 0])
        self._draw_flow(
            painter, paths, _plot_points(plot, self._resting(COLUMN)[:, 0], self._resting(ROW)[:, 0]), theme
        )

    def _draw_frame(self, painter: QPainter, plot: QRectF, player: int, theme: Theme) -> None:
        game = self.analysis.game
        painter.setPen(theme.border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot)
        for name, y in zip(game.names[player], (plot.top() - 20, plot.bottom() + 4), strict=True):
            text = f"All {name}" if game.is_symmetric else f"{SIDE_NAMES[player]}: all {name}"
            draw_text(painter, QRectF(plot.x(), y, plot.width(), 16), text, theme.muted, 11, CENTRE)

    def _draw_flow(self, painter: QPainter, paths: Floats, resting: Floats, theme: Theme) -> None:
        for path in paths:
            painter.setPen(QPen(with_alpha(theme.series(0), 0.75), 1))
            painter.drawPolyline(_polygon(path))
            _draw_arrow(painter, path, theme)
        found, alone = self.analysis.equilibria.found, self.analysis.game.is_symmetric
        stable = [each.is_stable for each in found if each.is_stable is not None or not alone]
        painter.setPen(QPen(theme.series(1), 2))
        for (x, y), is_stable in zip(resting.tolist(), stable, strict=True):
            painter.setBrush(theme.series(1) if is_stable else theme.panel)
            painter.drawEllipse(QPointF(x, y), 5, 5)


def _plot_points(plot: QRectF, across: Floats, up: Floats) -> Floats:
    return np.stack([plot.left() + across * plot.width(), plot.bottom() - up * plot.height()], axis=-1)


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _draw_arrow(painter: QPainter, path: Floats, theme: Theme) -> None:
    travelled = np.cumsum(np.hypot(*np.diff(path, axis=0).T))
    if travelled[-1] < 6:
        return
    index = int(np.searchsorted(travelled, min(_ARROW_AFTER, travelled[-1] / 2)))
    step = QLineF(*path[index : index + 2].ravel().tolist())
    wings = [step.p2() + QLineF.fromPolar(8, step.angle() + angle).p2() for angle in (155, 205)]
    fill_polygon(painter, [step.p2(), *wings], theme.series(0))
