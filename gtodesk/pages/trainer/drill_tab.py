"""What both drills share: the page's controller, the base tab, the action buttons and the score.

The controller holds the open solutions and the record of results, and opens a hand in Explore.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gtodesk.figures.drawing import (
    CENTRE,
    action_colours,
    draw_strategy_bar,
    draw_text,
    fill_rounded,
    outline,
    split_rows,
    text_width,
)
from gtodesk.figures.tables import grade_fill
from gtodesk.figures.theme import Theme, mix_colours, text_colour_on
from gtodesk.model import storage
from gtodesk.model.drill_texts import DrillTexts, drill_texts
from gtodesk.model.labels import Labels, NodeLabels, PreflopLabels, percent, prize_text
from gtodesk.model.preferences import MoneyFormat, Units, preferences
from gtodesk.model.scheduler import Job, Scheduler
from gtodesk.model.solve import Solve
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import Task, TaskFunction, wait_in_queue
from gtodesk.widgets.basics import (
    EmptyState,
    Label,
    Notice,
    button,
    escape_ampersands,
    hbox,
    plain_tooltip,
    vbox,
)
from gtodesk.widgets.job_bar import JobBar, ProgressDialog
from gtodesk.widgets.style import current_theme
from gtosolver.analysis import exploit_memory
from gtosolver.cards import OOP
from gtosolver.errors import InputError
from gtosolver.game import Action
from gtosolver.progress import ProgressToken
from gtosolver.reports import AnyView
from gtosolver.solution import NodeView, Solution
from gtosolver.training import (
    AnyHand,
    AnySource,
    DealtHand,
    Drill,
    DrillOpponent,
    FlopHand,
    FlopSolutions,
    Grade,
    MissedSpot,
    OpenRules,
    OpenSolutions,
    PreflopHand,
    PreflopSource,
    PreflopTrainer,
    RuleHand,
    RuleSource,
    RuleTrainer,
    SittingScore,
    Trainer,
    TrainingHistory,
    common_sources,
    copy_solution,
    is_same_game,
    reopen_session,
    starting_board,
)

_BUTTON_HEIGHT = 50
_USUAL_POT = 5  # in big blinds, for two decimals
_ACTION_KEYS = {"f": "f", "c": "cx", "x": "cx", "a": "a"}

AnyTrainer = Trainer | PreflopTrainer | RuleTrainer
_AnyOpened = OpenSolutions | FlopSolutions | OpenRules


def hand_labels(hand: AnyHand, view: AnyView | None = None) -> NodeLabels:
    """For the table, or for the player's EVs at a decision. A hand that began preflop is in big blinds."""
    if isinstance(hand, PreflopHand):
        money = MoneyFormat(Units.BIG_BLINDS, 1, _USUAL_POT, bool(hand.game.tournament))
        return PreflopLabels(hand.game, money)
    units = Units.BIG_BLINDS if isinstance(hand, FlopHand) else preferences.units
    if isinstance(view, NodeView):
        return Labels.of(view, hand.seat, units)
    return Labels.for_spot(hand.spot, units=units)


def real_chips_text(hand: AnyHand, chips: float, signed: bool = False) -> str:
    """A pot, a stack or a result. As a share of the pot it would say little."""
    money = hand_labels(hand).money.for_real_chips
    return (money if money.units is Units.CHIPS else replace(money, units=Units.BIG_BLINDS)).text(
        chips, signed
    )


class TrainerController(QObject):
    """`notice` is about the results' file. A drill goes on whatever happens to that."""

    dismissed = Signal()  # the solutions of the drills under way are gone
    failed = Signal(object)  # with the error that kept a hand from opening in the explorer

    def __init__(self, page: QWidget, workspace: Workspace) -> None:
        super().__init__(page)
        self.results, self.notice = TrainingHistory(), Notice()
        self.seed: int | None = None
        self._page, self._workspace = page, workspace
        self._solutions: list[_AnyOpened] = []
        self._open_solve: Solve | None = None
        self._shown: dict[tuple[str, int | None], Solve | None] = {}
        self._set_aside = 0
        self.destroyed.connect(
            lambda _=None, solutions=self._solutions: _close_solutions(workspace.scheduler, solutions)
        )

    def trainer(
        self, source: AnySource, open_solve: Solve | None, opponent: DrillOpponent | None, drill: Drill
    ) -> AnyTrainer:
        """`open_solve` is the open solve that the source stands for, if any."""
        if not any(each.source is source and each.opponent == opponent for each in self._solutions):
            self.dismiss()
            self._solutions.append(_opened(source, opponent, self._workspace.scheduler))
            self._open_solve = open_solve
        solutions = self._solutions[0]
        misses = partial(self._misses, solutions)
        if isinstance(solutions, FlopSolutions):
            return PreflopTrainer(solutions, drill, misses, self.seed)
        if isinstance(solutions, OpenRules):
            return RuleTrainer(solutions, drill, misses, self.seed)
        return Trainer(solutions, drill, misses, self.seed)

    def job(self, text: str) -> Job:
        """It answers a click, unless it comes to solve a flop against a model: then it joins the queue."""
        solutions, scheduler = self._solutions[0], self._workspace.scheduler
        if not isinstance(solutions, OpenSolutions):
            return Job(scheduler, "Train", solutions.source.title, text=text)
        memory = partial(exploit_memory, solutions.source.spot, solutions.seats[0])
        return Job(scheduler, "Train", solutions.source.title, memory=memory, text=text)

    def dismiss(self) -> None:
        _close_solutions(self._workspace.scheduler, self._solutions)
        self._open_solve, self._shown = None, {}
        self.dismissed.emit()

    def follow_solves(self) -> None:
        """End the drills of a solve that has been closed or replaced."""
        if self._open_solve is not None and self._study_of(self._open_solve) is None:
            self.dismiss()

    def with_results(
        self, work: Callable[[TrainingHistory], Any], then: Callable[[Any], object] = lambda _: None
    ) -> None:
        """Use the record of results on a worker, which runs to its end even while the window closes."""

        def done(outcome: object) -> None:
            self._show_damage()
            then(outcome)

        Task(self, lambda _: work(self.results), done, self._show_failure)

    def explore(self, hand: AnyHand) -> None:
        """Open the hand's decision in the explorer, with the strategy that it was graded by."""
        solutions = self._solutions[0]
        if isinstance(solutions, FlopSolutions):
            self._explore_whole_hand(solutions, hand)
        elif isinstance(solutions, OpenSolutions) and isinstance(hand, DealtHand):
            self._explore_spot(solutions, hand)

    def _explore_whole_hand(self, solutions: FlopSolutions, hand: AnyHand) -> None:
        if isinstance(hand, PreflopHand):
            combo, is_common = hand.holdings[hand.seat], solutions.source in common_sources()
            storage.show_preflop_decision(
                self._workspace, hand.solution, hand.position.line, combo, is_common
            )
            return
        key = (starting_board(hand.spot), hand.seed)
        if study := self._study_of(self._shown.get(key)):
            self._show(key, hand, study)
            return
        ProgressDialog(
            self._page,
            "Opening the flop",
            partial(solutions.give_away, hand.spot),
            lambda solution: self._show(key, hand, self._workspace.open_solution(solution)),
            self.failed.emit,
            self.job("Opening the flop"),
        )

    def _show(self, key: tuple[str, int | None], hand: DealtHand, study: Study) -> None:
        self._shown[key] = study.solve
        study.set_line(hand.position.line)
        self._workspace.select(study)
        self._workspace.show_page("explore")
        study.hand_requested.emit(hand.seat, hand.holdings[hand.seat])

    def _explore_spot(self, solutions: OpenSolutions, hand: DealtHand) -> None:
        board = starting_board(hand.spot)
        key, path = (board, hand.seat if solutions.opponent else None), solutions.source.files.get(board)
        study = self._study_of(self._shown.get(key))
        if study is None and solutions.opponent is None:
            saved = (each for each in self._workspace.studies if path and each.path == path)
            same = (each for each in saved if each.solve and is_same_game(each.solve.spot, hand.spot))
            unchanged = (each for each in same if not each.has_unsaved_strategy)
            study = self._study_of(self._open_solve) or next(unchanged, None)

        show = partial(self._show, key, hand)

        def copy(progress: ProgressToken) -> Solution:
            return solutions.run_for(hand, partial(copy_solution, progress=progress), progress)

        def show_session(session: Any) -> None:
            opened = storage.study_of_session(self._workspace, session)
            opened.mark_saved(opened.contents(), path)
            show(self._workspace.add(opened))

        if study is not None:
            show(study)
        elif solutions.opponent is not None:
            title = f"{board} against {solutions.opponent_name}".strip()
            ProgressDialog(
                self._page,
                "Opening the strategy",
                copy,
                lambda solution: show(self._workspace.open_solution(solution, title)),
                self.failed.emit,
                self.job("Opening the strategy"),
            )
        elif path is not None:
            ProgressDialog(
                self._page,
                f"Opening {path.name}",
                lambda _: storage.open_tracked(path, lambda each: reopen_session(each, hand.spot)),
                show_session,
                self.failed.emit,
            )

    def _study_of(self, solve: Solve | None) -> Study | None:
        return next((study for study in self._workspace.studies if solve and study.solve is solve), None)

    def _misses(self, solutions: _AnyOpened) -> list[MissedSpot]:
        try:
            return self.results.misses(solutions.source.key, solutions.opponent_name)
        except InputError:  # told when the next decision is recorded
            return []

    def _show_damage(self) -> None:
        if len(self.results.set_aside) > self._set_aside:
            self._set_aside = len(self.results.set_aside)
            text = (
                "Your file of results was damaged, so a new one has been started. "
                f"The old one is kept as {self.results.set_aside[-1]}"
            )
            self.notice.show_message(text, "warning", [("OK", self.notice.clear)])

    def _show_failure(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        text = f"{error} You can train, but nothing is recorded."
        self.notice.show_message(text, "error", [("OK", self.notice.clear)])


class DrillTab(QWidget):
    """A subclass lays out `content`, and draws it in `refresh`."""

    start_requested = Signal()
    parts_changed = Signal()
    failed = Signal(object)

    def __init__(self, controller: TrainerController) -> None:
        super().__init__()
        self.controller = controller
        self.trainer: AnyTrainer | None = None
        self.content, self.empty = QWidget(), EmptyState()
        self.start_button = button("Start", self.start_requested.emit, "primary")
        self.job_bar, self.has_content, self._is_cramped = JobBar(), False, False
        self.job_bar.changed.connect(lambda: self.start_button.setEnabled(not self.is_busy))
        self.job_bar.cancelled.connect(self.refresh)
        self.empty.buttons.addWidget(self.start_button)
        self.setLayout(vbox(self.empty, self.content, self.job_bar, grow=[self.empty, self.content]))
        self.content.hide()
        self.setContentsMargins(0, 8, 0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        controller.dismissed.connect(self.end)
        preferences.changed.connect(self.refresh)

    @property
    def is_busy(self) -> bool:
        return self.job_bar.is_busy

    @property
    def texts(self) -> DrillTexts:
        """Of the drill under way, whatever has been chosen since."""
        trainer = self.trainer
        return drill_texts(trainer.source, trainer.solutions.opponent) if trainer else DrillTexts()

    def invite(self, texts: DrillTexts) -> None:
        """Say what Start would begin."""
        raise NotImplementedError

    def adapt(self, drill: Drill) -> Drill:
        """The part of the chosen drill that applies to this tab."""
        return drill

    def start(self, trainer: AnyTrainer, first: Callable[[], object] | None = None) -> None:
        """`first` takes the place of the first deal."""
        self.end()
        self.trainer = trainer
        self.setFocus()
        (first or self.deal)()

    def end(self) -> None:
        self.stop_waiting()
        self.trainer, self.has_content = None, False
        self._show_parts()
        self.parts_changed.emit()

    def set_cramped(self, is_cramped: bool) -> None:
        """In a narrow window the drill makes way for its choices."""
        if is_cramped != self._is_cramped:
            self._is_cramped = is_cramped
            self._show_parts()

    def _show_parts(self) -> None:
        is_playing = self.has_content and not self._is_cramped
        self.empty.setHidden(is_playing)
        self.content.setVisible(is_playing)

    def deal(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def wait_for(self, text: str, work: TaskFunction, then: Callable[[Any], object]) -> None:
        def done(outcome: object) -> None:
            self.stop_waiting()
            then(outcome)
            if not self.has_content:
                self.has_content = True
                self.parts_changed.emit()
                self._show_parts()
            self.refresh()

        job = self.controller.job(text)
        self.job_bar.run(job, lambda progress: work(progress.part(0, 1, text)), done, self._fail)

    def stop_waiting(self) -> None:
        if self.is_busy:
            self.job_bar.clear()
            self.start_button.setEnabled(True)

    def _fail(self, error: Exception) -> None:
        self.stop_waiting()
        self.refresh()
        self.failed.emit(error)


class ActionBar(QWidget):
    """A button and a key for each action, or else one button to go on."""

    chosen = Signal(int)
    went_on = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[_ActionButton] = []
        self.go_on_button = _ActionButton("Space")
        self._actions: tuple[Action, ...] = ()
        self._row = hbox(self.go_on_button, spacing=8)
        self.go_on_button.clicked.connect(self.went_on)
        self.setLayout(self._row)
        self.setFixedHeight(_BUTTON_HEIGHT)

    def offer(self, view: AnyView, labels: NodeLabels, picked: int | None = None) -> None:
        """With `picked`, that action stands out from the others."""
        self._show(view.actions)
        for index, (each, action) in enumerate(zip(self.buttons, view.actions, strict=False)):
            each.action = (view.actions, index)
            each.setCheckable(picked is not None)
            each.setChecked(index == picked)
            each.set_label(labels.action(action))

    def offer_to_go_on(self, label: str) -> None:
        self.go_on_button.set_label(label)
        self._show(())

    def press(self, event: QKeyEvent) -> bool:
        """Choose the action that a key stands for. False if it stands for none."""
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            return False
        for index, action in enumerate(self._actions):
            if event.text().lower() in (str(index + 1), *_ACTION_KEYS.get(action.word[0], "")):
                self.chosen.emit(index)
                return True
        return False

    def _show(self, actions: tuple[Action, ...]) -> None:
        self._actions = actions
        for index in range(len(self.buttons), len(actions)):
            self.buttons.append(each := _ActionButton(str(index + 1) if index < 9 else ""))
            each.clicked.connect(partial(self._choose, index))
            self._row.addWidget(each)
        for index, each in enumerate(self.buttons):
            each.setVisible(index < len(actions))
        self.go_on_button.setVisible(not actions)

    def _choose(self, index: int, _: bool = False) -> None:
        self.chosen.emit(index)


class _ActionButton(QAbstractButton):
    """In an action's colour, or the accent's for None. It leaves the keyboard to its tab."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key, self.label = key, ""
        self.action: tuple[tuple[Action, ...], int] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(110, _BUTTON_HEIGHT)

    def set_label(self, label: str) -> None:
        self.label = label
        self.setText(escape_ampersands(label))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        fill = action_colours(self.action[0], theme)[self.action[1]] if self.action else theme.accent
        if self.isCheckable() and not self.isChecked():
            fill = mix_colours(theme.panel, fill, 0.45)
        fill = fill.darker(115) if self.isDown() else fill.lighter(108) if self.underMouse() else fill
        text_colour, (upper, lower) = text_colour_on(fill), split_rows(box.adjusted(4, 5, -4, -5), 24)
        pixels = 15 if text_width(self.label, 15, True) < upper.width() else 11
        with QPainter(self) as painter:
            fill_rounded(painter, box, fill, 8)
            draw_text(painter, upper, self.label, text_colour, pixels, CENTRE, bold=True)
            draw_text(painter, lower, self.key, mix_colours(fill, text_colour, 0.8), 11, CENTRE)
            if self.isChecked():
                outline(painter, box, theme.text, radius=7)


class ScoreLine(Label):
    """The score of this sitting, with a bar of the grades along its foot."""

    def __init__(self) -> None:
        super().__init__()
        self._fractions: Sequence[float] = ()

    def show_score(self, score: SittingScore, hand: AnyHand) -> None:
        count, hands = score.grades.total(), len(score.deals)
        self._fractions = [score.grades[grade] / count for grade in reversed(Grade)] if count else ()
        grades = (f"{grade.value}: {score.grades[grade]}" for grade in Grade)
        by_rules = isinstance(hand, RuleHand)
        meaning = (
            "Hands played by the rules" if by_rules else "Hands, decisions right, and EV loss per 100 hands"
        )
        self.setToolTip(plain_tooltip("\n".join((meaning, *grades))))
        if not count:
            self.clear()
            return
        money = hand_labels(hand).money
        lost = money.text(score.rate) + " chips" * (money.name == Units.CHIPS.value)
        # Money is summed as it is lost, since each seat has its own rate.
        if money.units is Units.MONEY and isinstance(hand, DealtHand) and hand.spot.tournament:
            lost = prize_text(hand.spot, OOP, score.money_rate)
        right = percent(score.share_right, decimals=0)
        played = f"{hands:,} hand{'s' * (hands > 1)} · {right} right"
        self.setText(played if by_rules else f"{played} · EV loss {lost}/100")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._fractions:
            colours = [grade_colour(grade, current_theme()) for grade in reversed(Grade)]
            with QPainter(self) as painter:
                draw_strategy_bar(
                    painter, QRectF(0, self.height() - 4, self.width(), 3), self._fractions, colours
                )


def grade_colour(grade: Grade, theme: Theme) -> QColor:
    return grade_fill(grade.value, theme)


def _opened(source: AnySource, opponent: DrillOpponent | None, scheduler: Scheduler) -> _AnyOpened:
    if isinstance(source, PreflopSource):
        return FlopSolutions(source, lambda: scheduler.threads)
    if isinstance(source, RuleSource):
        return OpenRules(source, lambda: scheduler.threads)
    return OpenSolutions(source, opponent, lambda: scheduler.threads, wait_in_queue)


def _close_solutions(scheduler: Scheduler, solutions: list[_AnyOpened]) -> None:
    while solutions:
        scheduler.free(solutions.pop().close)
