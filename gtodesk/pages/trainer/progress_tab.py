"""The record of all sittings: the EV loss with its leaks, and the list of past hands."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from gtodesk.figures.charts import AxisScale, Chart, Curve
from gtodesk.figures.drawing import RIGHT, draw_text, fill_rounded
from gtodesk.figures.theme import mix_colours
from gtodesk.model.labels import percent
from gtodesk.model.preferences import DASH, preferences
from gtodesk.pages.trainer.drill_tab import TrainerController, grade_colour
from gtodesk.tasks import Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    EmptyState,
    Label,
    StatRow,
    StatTile,
    button,
    container,
    hbox,
    plain_tooltip,
    scrolled,
    stacked,
    vbox,
)
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.figure_views import FigureView
from gtodesk.widgets.keys import activate_on_return
from gtodesk.widgets.style import current_theme
from gtosolver.files import write_csv
from gtosolver.game import rounded_text
from gtosolver.training import (
    MAX_PAST_HANDS,
    TREND_WINDOW,
    Leak,
    LeakGrouping,
    LeakReport,
    LossUnit,
    PastHand,
    leak_report,
)

_LEAK_ROW_HEIGHT, _NUMBER_WIDTH = 23, 66
_PAST_COLUMNS = ("Grade", "EV loss", "Seat", "Hand", "Street", "You", "Best", "Game")
_VERBS = {"f": "Fold", "x": "Check", "c": "Call", "b": "Bet", "r": "Raise", "a": "All-in"}
_WAGER = re.compile(r"[bra]([0-9]{1,15}(?:\.[0-9]+)?)")
_UNITS = {LossUnit.POTS: "pots/100", LossUnit.BIG_BLINDS: "bb/100"}
_NO_RESULTS_TEXTS = {
    LossUnit.POTS: "Play some hands, and this shows how much EV you lose and where.",
    LossUnit.BIG_BLINDS: "No hand has been played in a spot that names its big blind. Pots/100 counts all.",
}
_GROUPINGS = {
    "Action": LeakGrouping.ACTION,
    "Seat": LeakGrouping.SEAT,
    "Made hand": LeakGrouping.CATEGORY,
    "Draw": LeakGrouping.DRAW,
    "Day": LeakGrouping.DAY,
}


class ProgressTab(QWidget):
    """The EV loss over all sittings, and the leaks by street, action, hand and day."""

    def __init__(self, controller: TrainerController) -> None:
        super().__init__()
        self.report: LeakReport | None = None
        self._controller = controller
        self.unit = Segmented([("bb/100", LossUnit.BIG_BLINDS), ("Pots/100", LossUnit.POTS)])
        self.grouping = Segmented(list(_GROUPINGS.items()))
        self._is_unit_chosen = False
        self.export_button = button("Export as CSV…", self._export, tip="Every decision, one to a row.")
        names = ("Hands", "Decisions right", "EV loss", f"Last {TREND_WINDOW} hands")
        self.stats, self.chart, self.empty = StatRow(*map(StatTile, names)), FigureView(), EmptyState()
        self.streets, self.others = LeakList("Street"), LeakList("")
        self.caveats = Label(role="caption", wrap=True)
        self.unit.changed.connect(self._choose_unit)
        self.grouping.changed.connect(self._show_leaks)
        self._lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_unit_chosen:
            self.unit.set_value(LossUnit.BIG_BLINDS)
        self._read()

    def _choose_unit(self) -> None:
        self._is_unit_chosen = True
        self._read()

    def _lay_out(self) -> None:
        left = vbox(self.chart, self.streets, spacing=6, grow=[self.chart])
        right = vbox(hbox(self.grouping, None), scrolled(self.others))
        parts = hbox(left, right, spacing=18, grow=[left, right])
        content = vbox(self.stats, self.caveats, parts, spacing=8, grow=[parts])
        self._stack = stacked(self.empty, container(content))
        head = hbox(Label("EV loss in", "muted"), self.unit, None, self.export_button)
        self.setLayout(vbox(head, self._stack, spacing=8))
        self.setContentsMargins(0, 8, 0, 0)

    def _read(self) -> None:
        stake = self.unit.value()
        self._controller.with_results(partial(leak_report, unit=stake), partial(self._show, stake))

    def _show(self, stake: LossUnit, report: LeakReport | None) -> None:
        if stake is not self.unit.value():
            return
        if report is None and stake is LossUnit.BIG_BLINDS and not self._is_unit_chosen:
            self.unit.set_value(LossUnit.POTS)
            self._read()
            return
        self.report, unit = report, _UNITS[stake]
        self._stack.setCurrentIndex(report is not None)
        if report is None:
            self.empty.set_text("No results yet", _NO_RESULTS_TEXTS[stake])
            return
        self.caveats.setText(_caveats(report))
        self.caveats.setVisible(bool(self.caveats.text()))
        hands, rates = report.trend()
        curve = Curve("EV loss", hands, rates)
        self.chart.set_figure(
            Chart(
                f"EV loss over the last {TREND_WINDOW} hands ({unit})",
                "Hands played",
                (curve,),
                x_scale=AxisScale(0, hands[-1], whole=True),
                y_scale=AxisScale(0, max(1.0, 1.05 * rates.max())),
                dots=curve.dots() if len(hands) < 20 else (),
            )
        )
        losses = (f"{rate:,.2f} {unit}" for rate in (report.rate, rates[-1]))
        self.stats.show_values(f"{len(report.losses):,}", percent(report.share_right, decimals=0), *losses)
        self._show_leaks()

    def _show_leaks(self) -> None:
        if self.report is not None:
            self.streets.show_leaks(self.report.leaks[LeakGrouping.STREET])
            self.others.show_leaks(self.report.leaks[self.grouping.value()])

    def _export(self) -> None:
        if path := dialogs.save_path(self, "Export the results", "Trainer results.csv", "CSV tables (*.csv)"):
            self._controller.with_results(
                lambda results: results.csv_text(), lambda text: Task(self, lambda _: write_csv(path, text))
            )


def _caveats(report: LeakReport) -> str:
    kinds = (
        (report.tournament_decisions, "In tournaments, where losses are in chips of equal worth"),
        (report.quick_decisions, "Graded by a quick solve, whose EVs are estimates"),
    )
    return " ".join(f"{what}: {count:,} of {report.decisions:,} decisions." for count, what in kinds if count)


class LeakList(QWidget):
    """A row for each leak, with a bar as long as its loss."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.leaks: Sequence[Leak] = ()
        self._title = title

    def show_leaks(self, leaks: Sequence[Leak]) -> None:
        self.leaks = leaks
        self.setMinimumHeight(_LEAK_ROW_HEIGHT * (len(leaks) + 1))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, most = current_theme(), max((leak.rate for leak in self.leaks), default=0) or 1
        rows = [(self._title, "Decisions", "Right", "EV loss")] + [
            (name, f"{count:,}", percent(1 - misses / count, decimals=0), f"{rate:,.2f}")
            for name, count, misses, rate in self.leaks
        ]
        with QPainter(self) as painter:
            for index, (name, *numbers) in enumerate(rows):
                line = QRectF(0, index * _LEAK_ROW_HEIGHT + 1, self.width(), _LEAK_ROW_HEIGHT - 2)
                colour = theme.text if index else theme.muted
                if index:
                    bar = line.adjusted(0, 0, (self.leaks[index - 1].rate / most - 1) * line.width(), 0)
                    fill_rounded(painter, line, mix_colours(theme.panel, theme.raised, 0.6))
                    fill_rounded(painter, bar, mix_colours(theme.panel, theme.heat(0), 0.35))
                draw_text(painter, line.adjusted(8, 0, -3 * _NUMBER_WIDTH, 0), name, colour)
                for column, text in enumerate(reversed(numbers)):
                    draw_text(
                        painter, line.adjusted(0, 0, -8 - column * _NUMBER_WIDTH, 0), text, colour, 12, RIGHT
                    )


class PastHandsTab(QWidget):
    """A row for each hand, by its costliest decision."""

    replay_requested = Signal(object)  # with the PastHand

    def __init__(self, controller: TrainerController) -> None:
        super().__init__()
        self.hands: list[PastHand] = []
        self._controller = controller
        self.which = Segmented([("All hands", False), ("Mistakes", True)])
        self.replay_button = button(
            "Replay", self._replay, "primary", "Deal this decision again, with your cards."
        )
        self.rows, self.empty = QTreeWidget(), EmptyState()
        self.rows.setHeaderLabels(_PAST_COLUMNS)
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        self.rows.setAccessibleName("Past hands")
        header = self.rows.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(len(_PAST_COLUMNS) - 1, QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(0)
        self._stack = stacked(self.empty, self.rows)
        self.which.changed.connect(self._read)
        self.rows.itemActivated.connect(self._replay)
        activate_on_return(self.rows)
        preferences.changed.connect(self._redraw)
        self.setLayout(vbox(hbox(self.which, None, self.replay_button), self._stack, spacing=8))
        self.setContentsMargins(0, 8, 0, 0)
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        only_misses = self.which.value()
        self._controller.with_results(
            lambda results: results.past_hands(only_misses), partial(self._show, only_misses)
        )

    def _show(self, only_misses: bool, hands: list[PastHand]) -> None:
        if only_misses == self.which.value():
            self.hands = hands
            self._redraw()

    def _redraw(self) -> None:
        what = "mistakes" if self.which.value() else "hands"
        self.empty.set_text(f"No {what} yet", f"Your last {MAX_PAST_HANDS} are listed here, to play again.")
        self._stack.setCurrentIndex(bool(self.hands))
        self.replay_button.setEnabled(bool(self.hands))
        self.rows.clear()
        for hand in self.hands:
            item, fill = (
                QTreeWidgetItem(self.rows, _past_cells(hand)),
                grade_colour(hand.grade, current_theme()),
            )
            item.setIcon(0, _dot(fill))
            item.setToolTip(
                len(_PAST_COLUMNS) - 1, plain_tooltip(f"{hand.time}\n{hand.title}\n{hand.spot.line}")
            )
        if first := self.rows.topLevelItem(0):
            self.rows.setCurrentItem(first)

    def _replay(self) -> None:
        if (row := self.rows.currentIndex().row()) >= 0:
            self.replay_requested.emit(self.hands[row])


def _dot(colour: QColor) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        fill_rounded(painter, QRectF(5, 5, 22, 22), colour, 11)
    return QIcon(pixmap)


def _past_cells(hand: PastHand) -> list[str]:
    def amount(chips: float) -> str:
        return f"{rounded_text(chips / hand.big_blind, 2)} bb" if hand.big_blind else rounded_text(chips, 2)

    def action(word: str) -> str:
        if size := _WAGER.fullmatch(word):
            return f"{_VERBS[word[0]]} {amount(float(size[1]))}"
        return _VERBS.get(word, word)

    source = f"{hand.title}, max exploit of “{hand.opponent}”" if hand.opponent else hand.title
    cards = (hand.spot.hand, " ".join(filter(None, (hand.street, hand.board))))
    loss = amount(hand.loss) if hand.loss else DASH
    return [hand.grade.value, loss, hand.position, *cards, action(hand.action), action(hand.best), source]
