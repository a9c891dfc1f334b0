"""Toy poker tabs: the [0,1] game with thresholds to drag, and nuts or air over one to three streets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QPushButton, QWidget

from gtodesk.figures.charts import (
    AXIS_WIDTH,
    LEFT_MARGIN,
    RIGHT_MARGIN,
    AxisScale,
    Chart,
    Curve,
    Dot,
    draw_y_axis,
    series_colour,
)
from gtodesk.figures.drawing import (
    CENTRE,
    draw_legend,
    draw_text,
    fill_rounded,
    outline,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, text_colour_on
from gtodesk.model.lab_answers import PLANS, nuts_or_air_answer, river_answer, zero_one_answer
from gtodesk.model.labels import PlainLabels, percent
from gtodesk.model.workspace import Workspace
from gtodesk.pages.lab.game_editor import (
    FOUR_DECIMALS,
    LEAST_CHART,
    NumberSlider,
    ShortTable,
    export_button,
    with_label,
)
from gtodesk.widgets.basics import (
    FittedLabel,
    Label,
    Panel,
    button,
    captioned,
    container,
    hbox,
    plain_tooltip,
    popup_button,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import Segmented, number_box
from gtodesk.widgets.figure_views import FigureView
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.cards import MAX_TOY_HANDS
from gtosolver.lab import (
    Bettor,
    Caller,
    NutsOrAir,
    NutsOrAirEquilibrium,
    ZeroOne,
    ZeroOneResult,
    caller_table,
    player_table,
)
from gtosolver.reports import Column, ColumnKind, ReportTable, text_column

_ZERO_ONE_RULES = "Each hand is a number, and the higher one wins."
_LOCK_TIP = "Node lock this player to these hands, and open the max exploit of them in a new tab."

_THRESHOLD_STEP = 0.005
_SNAP_PIXELS = 2
_MOVES: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_PICKS: dict[int, int] = {Qt.Key.Key_Down: -1, Qt.Key.Key_Up: 1}

_STRIP_HEIGHT = 58
_LABEL_WIDTH = 44

_RIVER = "River"
_NUTS_OR_AIR_RULES = (
    "The hero has the nuts or air, and bets geometric sizes. The villain has a bluff-catcher."
)


class _PlayerPanel(QWidget):
    """One player's strategy: a preset, which follows the pot and the bet, or thresholds set by hand."""

    def __init__(self, title: str, actions: tuple[str, str], presets: Mapping[str, object]) -> None:
        super().__init__()
        self.choice: str | tuple[float, ...] = next(iter(presets))
        self.strip, self.chart, self.table = ThresholdView(title, actions), FigureView(), ShortTable()
        self.chart.setMinimumSize(LEAST_CHART)
        self.presets = {name: QPushButton(name.replace("Equilibrium", "GTO")) for name in presets}
        for each in self.presets.values():
            each.setCheckable(True)
        self.header = hbox(Label(title, "heading"), *self.presets.values(), None)
        self.setLayout(vbox(self.header, self.strip, self.chart, spacing=2, grow=[self.chart]))

    def show_choice(
        self, presets: Mapping[str, tuple[float, ...]], landmarks: list[float]
    ) -> tuple[float, ...]:
        thresholds = presets[self.choice] if isinstance(self.choice, str) else self.choice
        for name, each in self.presets.items():
            each.setChecked(presets[name] == thresholds)
        self.strip.set_thresholds(tuple(thresholds), landmarks)
        return thresholds


class ZeroOneTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, game = workspace, ZeroOne()
        self.pot = number_box("Pot", 1, 1_000_000, game.pot, self._refresh)
        self.bet = number_box("Bet", 1, 1_000_000, game.bet, self._refresh)
        self.levels = number_box("Hands in each range", 2, MAX_TOY_HANDS, 90, self._refresh)
        self.levels.setToolTip(
            plain_tooltip("For Solve and explore, which plays the game with this many equally likely hands.")
        )
        self.bettor = _PlayerPanel("Bettor", ("Bet", "Check"), game.bettors())
        self.caller = _PlayerPanel("Caller", ("Fold", "Call"), game.callers())
        self.solve_button = button("Solve and explore", self._solve, "primary", "Open the game in a new tab.")
        self.lock_bettor = button("Lock and solve", partial(self._solve, lock_bettor=True), tip=_LOCK_TIP)
        self.lock_caller = button("Lock and solve", partial(self._solve, lock_caller=True), tip=_LOCK_TIP)
        seats = hbox(self.bettor, self.caller, spacing=16, grow=[self.bettor, self.caller])
        tables = vbox(self.bettor.table, self.caller.table, None)
        self.answer = ResultView({CHART: container(seats), TABLE: scrolled(container(tables))})
        for seat, lock in ((self.bettor, self.lock_bettor), (self.caller, self.lock_caller)):
            seat.header.addWidget(lock)
            seat.strip.moved.connect(partial(self._choose, seat))
            for name, each in seat.presets.items():
                each.clicked.connect(partial(self._choose, seat, name))
        self._lay_out()
        self._refresh()

    @property
    def game(self) -> ZeroOne:
        return ZeroOne(self.pot.value(), self.bet.value())

    def open(self, game: ZeroOne) -> None:
        for seat in (self.bettor, self.caller):
            seat.choice = next(iter(seat.presets))
        self.answer.show_view(CHART)
        self.pot.setValue(game.pot)
        self.bet.setValue(game.bet)
        self._refresh()

    def _lay_out(self) -> None:
        top, rules = Panel(), FittedLabel()
        rules.setText(_ZERO_ONE_RULES)
        left = (*with_label(self.pot), *with_label(self.bet))
        levels = container(hbox(*with_label(self.levels)))
        levels.setContentsMargins(10, 6, 10, 6)
        right = (popup_button("Advanced", levels), self.solve_button, export_button(self))
        top.body.addLayout(hbox(*left, rules, *right, spacing=8, grow=[rules]))
        top.body.addWidget(self.answer, 1)
        self.setLayout(vbox(top))

    def _choose(self, seat: _PlayerPanel, choice: str | tuple[float, ...], *_: object) -> None:
        seat.choice = choice
        self._refresh()

    def _refresh(self) -> None:
        game = self.game
        bettors, callers = game.bettors(), game.callers()
        landmarks = [mark for preset in (*bettors.values(), *callers.values()) for mark in preset]
        bettor = self._bettor = Bettor(*self.bettor.show_choice(bettors, landmarks))
        caller = self._caller = Caller(*self.caller.show_choice(callers, landmarks))
        outcome = game.play(bettor, caller)
        self.bettor.chart.set_figure(_bettor_chart(outcome, bettor))
        self.caller.chart.set_figure(_caller_chart(outcome, caller))
        self.caller.table.show_rows("Callers compared", caller_table(game, bettor, caller), FOUR_DECIMALS)
        self.bettor.table.show_rows("Both players", player_table(game, outcome), FOUR_DECIMALS)
        self.answer.say(*zero_one_answer(game, bettor, outcome))

    def _solve(self, lock_bettor: bool = False, lock_caller: bool = False) -> None:
        locked = (self._bettor if lock_bettor else None, self._caller if lock_caller else None)
        self._workspace.open_small_spot(self.game.spot(int(self.levels.value()), *locked))


class ThresholdView(FigureView):
    """A threshold pushes its neighbours along, and snaps to a landmark that it comes close to."""

    moved = Signal(object)

    KEYS = (("Up, Down", "Choose a handle of the [0,1] game"), ("Left, Right", "Move that handle"))

    def __init__(self, title: str, actions: tuple[str, str]) -> None:
        super().__init__()
        self._strip, self._picked = ThresholdStrip(title, actions, ()), 0
        self._landmarks: list[float] = []
        self._is_undecided = False
        self.setFixedHeight(_STRIP_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def set_thresholds(self, thresholds: tuple[float, ...], landmarks: Iterable[float]) -> None:
        self._strip, self._landmarks = replace(self._strip, thresholds=thresholds), list(landmarks)
        self._redraw()

    def point_of(self, hand: float) -> QPointF:
        bar = self._strip.bar(self.box)
        return QPointF(bar.x() + hand * bar.width(), bar.center().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            hand, thresholds = self._hand(event), self._strip.thresholds
            self._picked = min(range(len(thresholds)), key=lambda index: abs(thresholds[index] - hand))
            self._is_undecided = True
            self._redraw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        hand, thresholds = self._hand(event), self._strip.thresholds
        held = thresholds[self._picked]
        if self._is_undecided and hand != held:
            # Of thresholds that lie on one another, the drag takes the one on its side.
            alike = [index for index, threshold in enumerate(thresholds) if threshold == held]
            self._picked, self._is_undecided = alike[-1 if hand > held else 0], False
        self._move(hand)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self._move(_on_grid(self._strip.thresholds[self._picked] + _MOVES[event.key()] * _THRESHOLD_STEP))
        elif event.key() in _PICKS:
            self._picked = (self._picked + _PICKS[event.key()]) % len(self._strip.thresholds)
            self._redraw()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._redraw()

    def _redraw(self) -> None:
        self.set_figure(replace(self._strip, picked=self._picked if self.hasFocus() else None))

    def _hand(self, event: QMouseEvent) -> float:
        x, bar = event.position().x(), self._strip.bar(self.box)
        near = (mark for mark in self._landmarks if abs(self.point_of(mark).x() - x) <= _SNAP_PIXELS)
        return next(near, _on_grid((x - bar.x()) / bar.width()))

    def _move(self, hand: float) -> None:
        before, after = self._strip.thresholds[: self._picked], self._strip.thresholds[self._picked + 1 :]
        self.moved.emit((*(min(each, hand) for each in before), hand, *(max(each, hand) for each in after)))


def _on_grid(hand: float) -> float:
    return min(max(round(round(hand / _THRESHOLD_STEP) * _THRESHOLD_STEP, 6), 0.0), 1.0)


@dataclass(frozen=True, eq=False)
class ThresholdStrip:
    """The two `actions` take turns from the weakest hand up, changing at each threshold."""

    title: str
    actions: tuple[str, str]
    thresholds: tuple[float, ...]
    picked: int | None = None
    aspect: float = 2.6

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        bar = self.bar(box)
        for action, start, end in self._stretches():
            part = QRectF(bar.x() + start * bar.width(), bar.y(), (end - start) * bar.width(), bar.height())
            colour = theme.kind(action.lower())
            painter.fillRect(part, colour)
            if part.width() > text_width(action) + 12:
                draw_text(painter, part, action, text_colour_on(colour), 12, CENTRE)
        free = box.left()
        for index, threshold in enumerate(self.thresholds):
            x = bar.x() + threshold * bar.width()
            grip = QRectF(x - 4, bar.y() - 3, 8, bar.height() + 6)
            fill_rounded(painter, grip, theme.on_accent, 3)
            edge, width = (theme.accent, 2.5) if index == self.picked else (theme.faint, 1)
            outline(painter, grip, edge, width, 3)
            if threshold not in self.thresholds[:index]:
                left = max(free, min(x - _LABEL_WIDTH / 2, box.right() - _LABEL_WIDTH))
                label = QRectF(left, bar.bottom() + 4, _LABEL_WIDTH, 14)
                draw_text(painter, label, f"{threshold:.4f}", theme.muted, 11, CENTRE)
                free = label.right()

    def table(self) -> ReportTable:
        actions, starts, ends = zip(*(each for each in self._stretches() if each[2] > each[1]), strict=True)
        return ReportTable(
            (
                text_column("Action", actions),
                Column("From", ColumnKind.NUMBER, np.array(starts)),
                Column("To", ColumnKind.NUMBER, np.array(ends)),
            )
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        return "Drag a handle. With the keys, Up and Down choose one, and Left and Right move it."

    def bar(self, box: QRectF) -> QRectF:
        """It lines up with the plot of a chart beneath it."""
        return box.adjusted(LEFT_MARGIN, 4, -RIGHT_MARGIN, -19)

    def _stretches(self) -> list[tuple[str, float, float]]:
        edges = pairwise((0.0, *self.thresholds, 1.0))
        return [(self.actions[index % 2], start, end) for index, (start, end) in enumerate(edges)]


def _bettor_chart(outcome: ZeroOneResult, thresholds: tuple[float, ...]) -> Chart:
    curves = (
        Curve("Check", outcome.hands, outcome.check_ev, lambda theme: theme.kind("check")),
        Curve("Bet", outcome.hands, outcome.bet_ev, lambda theme: theme.kind("bet")),
    )
    return Chart("The bettor's EV by hand", "Hand", curves, rules=thresholds)


def _caller_chart(outcome: ZeroOneResult, thresholds: tuple[float, ...]) -> Chart:
    curves = (
        Curve("Fold", outcome.hands, np.zeros_like(outcome.hands), lambda theme: theme.kind("fold")),
        Curve("Call", outcome.hands, outcome.call_ev, lambda theme: theme.kind("call")),
    )
    return Chart("The caller's EV facing a bet", "Hand", curves, rules=thresholds)


class NutsOrAirTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, game = workspace, NutsOrAir()
        self.pot = number_box("Pot", 1, 1_000_000, game.pot, self._refresh)
        self.stack = number_box("Stack", 1, 1_000_000, game.stack, self._refresh)
        self.nuts = NumberSlider("Nuts (%)", 1, 99, 100 * game.nut_share)
        self.plans = {streets: _PlanPanel(name) for streets, name in PLANS.items()}
        self.solve_buttons = {
            streets: button(
                "Solve and explore", partial(self._solve, streets), tip="Open the game in a new tab."
            )
            for streets in PLANS
        }
        self.river_of = Segmented([(name, streets) for streets, name in PLANS.items()])
        self.river_of.set_value(2)
        self.river = FigureView()
        plans = list(self.plans.values())
        bars, tables = hbox(*plans, spacing=16, grow=plans), vbox()
        for name, plan in zip(PLANS.values(), plans, strict=True):
            tables.addLayout(captioned(name, plan.table))
        tables.addStretch(1)
        river = vbox(hbox(self.river_of, None), self.river)
        self.answer = ResultView(
            {CHART: container(bars), _RIVER: container(river), TABLE: scrolled(container(tables))}
        )
        self.answer.switch.changed.connect(self._refresh)
        self.nuts.changed.connect(self._refresh)
        self.river_of.changed.connect(self._refresh)
        self._lay_out()
        self._refresh()

    @property
    def game(self) -> NutsOrAir:
        return NutsOrAir(self.pot.value(), self.stack.value(), round(self.nuts.value / 100, 6))

    def open(self, game: NutsOrAir) -> None:
        self.answer.show_view(CHART)
        self.pot.setValue(game.pot)
        self.stack.setValue(game.stack)
        self.nuts.box.setValue(100 * game.nut_share)
        self._refresh()

    def _lay_out(self) -> None:
        top = Panel()
        controls = (*with_label(self.pot), *with_label(self.stack), self.nuts, export_button(self))
        top.body.addLayout(hbox(*controls, spacing=8, grow=[self.nuts]))
        top.body.addWidget(self.answer, 1)
        for streets, panel in self.plans.items():
            panel.body.addWidget(self.solve_buttons[streets])
        self.setLayout(vbox(top))

    def _refresh(self) -> None:
        game = self.game
        for streets, panel in self.plans.items():
            plan = game.plan(streets)
            bars = BettingPlanBars(f"{PLANS[streets]}: EV {plan.ev:.2f}", plan)
            panel.title.setText(bars.title)
            panel.bars.set_figure(bars)
            panel.table.show_rows(f"{PLANS[streets]}: frequencies", bars.table(), PlainLabels())
        streets = self.river_of.value()
        self.river.set_figure(_river_chart(game.river(streets)))
        is_river = self.answer.switch.value() == _RIVER
        self.answer.say(
            river_answer(game, streets) if is_river else nuts_or_air_answer(game), _NUTS_OR_AIR_RULES
        )

    def _solve(self, streets: int) -> None:
        self._workspace.open_small_spot(self.game.spot(streets))


class _PlanPanel(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.title, self.bars, self.table = Label(name, "heading"), FigureView(), ShortTable()
        self.body = vbox(self.title, self.bars, spacing=2, grow=[self.bars])
        self.setLayout(self.body)


@dataclass(frozen=True, eq=False)
class BettingPlanBars:
    title: str
    plan: NutsOrAirEquilibrium
    aspect: float = 1.5

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        colours = (theme.series(0), theme.series(1))
        entries = list(zip(("Value bets (%)", "Bluffs (%)"), colours, strict=True))
        draw_legend(painter, split_rows(box, 16)[0], entries, theme)
        plot = box.adjusted(AXIS_WIDTH - 10, 26, -4, -18)
        draw_y_axis(painter, plot, AxisScale(0, 100), theme)
        for street, slot in zip(self.plan.streets, split_columns(plot, len(self.plan.streets)), strict=True):
            width, floor = min(plot.width() / 4.2, 90), plot.bottom()
            for share, colour in zip((street.nuts, street.bluffs), colours, strict=True):
                bar = QRectF(
                    slot.center().x() - width / 2, floor - share * plot.height(), width, share * plot.height()
                )
                painter.fillRect(bar, colour)
                if bar.height() > 13:
                    draw_text(painter, bar, percent(share), text_colour_on(colour), 11, CENTRE)
                floor = bar.top()
            label = QRectF(slot.x(), plot.bottom() + 3, slot.width(), 14)
            draw_text(painter, label, street.name.capitalize(), theme.muted, 11, CENTRE)

    def table(self) -> ReportTable:
        streets = self.plan.streets
        shares = {
            "Air bets": ([each.air_bets for each in streets], "Of the air that has come this far."),
            "Villain calls": ([each.calls for each in streets], "Facing this bet."),
            "Bluffs": ([each.bluffs for each in streets], "Air that bets here, of the starting range."),
        }
        return ReportTable(
            (
                text_column("Street", [each.name.capitalize() for each in streets]),
                Column("Bet", ColumnKind.NUMBER, np.array([each.bet for each in streets])),
                *(
                    Column(name, ColumnKind.SHARE, np.array(values), tip)
                    for name, (values, tip) in shares.items()
                ),
            )
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        return "Shares of the hero's starting range that bet, once every earlier bet was called."


def _river_chart(river: NutsOrAir) -> Chart:
    shares = np.array([0, river.share_that_wins_all, 1])
    curves = (
        Curve("With bluffs", 100 * shares, np.array([0, river.pot, river.pot], float), series_colour(0)),
        Curve("Checked down", 100 * shares, river.pot * shares, lambda theme: theme.faint),
    )
    return Chart(
        f"The river's value to the hero: pot {river.pot:.6g}, bet {river.stack:.6g}",
        "Share of nuts on the river (%)",
        curves,
        rules=(100 * river.share_that_wins_all,),
        dots=(Dot(100 * river.nut_share, river.plan(1).ev),),
    )
