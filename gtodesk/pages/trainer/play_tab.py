"""Playing a drill's hands: dealing, acting, and showing each decision's grade and chart."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent

from gtodesk.figures.hand_grid import HandGrid
from gtodesk.model.drill_texts import DrillTexts
from gtodesk.model.scheduler import Job
from gtodesk.pages.trainer.drill_tab import (
    ActionBar,
    DrillTab,
    ScoreLine,
    TrainerController,
    hand_labels,
)
from gtodesk.pages.trainer.grade_card import GradeCard
from gtodesk.pages.trainer.poker_table import PokerTable
from gtodesk.pages.trainer.rule_card import RuleCard
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import button, container, hbox, vbox
from gtodesk.widgets.figure_views import FigureView
from gtosolver.reports import AnyView
from gtosolver.solution import NodeView
from gtosolver.training import (
    AnyHand,
    FlopHand,
    GradedDecision,
    MissedSpot,
    PreflopHand,
    PreflopTrainer,
    RuleHand,
    SittingScore,
)

_AUTO_DEAL_MILLISECONDS = 1100
_PAINT_MILLISECONDS = 80  # work that began sooner would slow the painting of the new decision


class PlayTab(DrillTab):
    """`hand` is what the table shows. While a grade is read, the hand's next decision is held back."""

    KEYS = (
        ("1 to 9", "Take that action"),
        ("F, C or X, A", "Fold, call or check, go all-in"),
        ("Space", "Go on, or deal the next hand"),
        ("E", "Open the last decision in Explore"),
        ("R", "In a drill of rules, pin or unpin their list"),
    )

    def __init__(self, controller: TrainerController) -> None:
        super().__init__(controller)
        self.hand: AnyHand | None = None
        self.graded: tuple[AnyHand, GradedDecision] | None = None
        self.score = SittingScore()
        self.rolls, self.pauses_always = False, True
        self._held: AnyHand | None = None
        self._flop_job: Job | None = None
        self._waits_for_reader = False
        self._ahead = LatestTask(self)
        self._auto_deal = QTimer(self, singleShot=True, interval=_AUTO_DEAL_MILLISECONDS)
        self._painted = QTimer(self, singleShot=True, interval=_PAINT_MILLISECONDS)
        self._painted.timeout.connect(self._work_ahead)
        self.poker_table, self.bar, self.range = PokerTable(), ActionBar(), FigureView()
        self.score_line, self.grade_card = ScoreLine(), GradeCard()
        self.explore_button = button(
            "Explore", self.explore, "quiet", "Open the last decision in Explore (E)"
        )
        self.rule_card, self._wants_rules = RuleCard(), False
        self.rules_button = button(
            "", self._toggle_rules, "quiet", "Keep the list in view while you decide (R)"
        )
        self.rule_card.hide()
        self.rules_button.hide()
        self.header = container(hbox(self.score_line, self.explore_button, self.rules_button, spacing=10))
        self._auto_deal.timeout.connect(lambda: self.go_on() if self.isVisible() else None)
        self.bar.chosen.connect(self.act)
        self.bar.went_on.connect(self.go_on)
        side = vbox(self.grade_card, self.range, self.rule_card, spacing=2, grow=[self.range, self.rule_card])
        layout = hbox(vbox(self.poker_table, self.bar, spacing=8), side, spacing=14)
        layout.setStretch(0, 9)
        layout.setStretch(1, 5)
        self.content.setLayout(layout)

    def invite(self, texts: DrillTexts) -> None:
        self.empty.set_text(texts.title, texts.invitation)

    def end(self) -> None:
        super().end()
        self._ahead.cancel()
        self._auto_deal.stop()
        self.hand, self.graded, self._held, self.score = None, None, None, SittingScore()

    def deal(self) -> None:
        if self.trainer is not None:
            self._ahead.cancel()
            self.wait_for("Dealing", self.trainer.deal, self._begin)

    def replay(self, spot: MissedSpot) -> None:
        if self.trainer is not None:
            self.wait_for("Dealing", partial(self.trainer.replay, spot), self._begin)

    def act(self, action: int) -> None:
        hand, trainer = self.hand, self.trainer
        if trainer and hand and hand.view and not self.is_busy:
            if not isinstance(trainer, PreflopTrainer):  # That one may be solving just what comes next.
                self._ahead.cancel()
            self.wait_for(
                "Solving the next street",
                partial(trainer.act, hand, action),
                partial(self._acted, hand, action),
            )

    def go_on(self) -> None:
        self._auto_deal.stop()
        if self._held is not None:
            self.hand, self._held = self._held, None
            self.refresh()
        elif self._is_solving_flop:
            self._waits_for_reader = False
        elif self.hand and self.hand.view is None and not self.is_busy:
            self.deal()

    def explore(self) -> None:
        if self.graded is not None and not isinstance(self.hand, RuleHand):
            self._auto_deal.stop()
            self.controller.explore(self.graded[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.hand or self.is_busy:
                self.go_on()
            else:
                self.start_requested.emit()
        elif event.key() == Qt.Key.Key_E:
            self.explore()
        elif event.key() == Qt.Key.Key_R and isinstance(self.hand, RuleHand):
            self._toggle_rules()
        elif not self.bar.press(event):
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if (hand := self.hand) is None or self.trainer is None:
            return
        goes_on = self._held is not None or self._is_solving_flop
        self.poker_table.show_hand(hand, self.trainer.solutions.opponent_name, self.rolls, not goes_on)
        if hand.view is not None:
            self.bar.offer(hand.view, hand_labels(hand, hand.view))
        else:
            self.bar.offer_to_go_on("Go on" if goes_on else "Next hand")
        self.score_line.show_score(self.score, hand)
        self.explore_button.setEnabled(self.graded is not None)
        by_rules = isinstance(hand, RuleHand)
        for part in (self.grade_card, self.range, self.explore_button):
            part.setHidden(by_rules)
        self.rule_card.setVisible(by_rules)
        self.rules_button.setVisible(by_rules)
        self._show_rules(hand) if isinstance(hand, RuleHand) else self._show_grade()

    @property
    def _is_solving_flop(self) -> bool:
        return self.is_busy and self.job_bar.progress.job is self._flop_job

    def _toggle_rules(self) -> None:
        self._wants_rules = not self._wants_rules
        self.refresh()
        self.setFocus()

    def _show_rules(self, hand: RuleHand) -> None:
        last, decision = self.graded or (None, None)
        is_answered = isinstance(last, RuleHand) and last.seed == hand.seed
        graded = (hand, decision) if is_answered and decision else None
        self.rule_card.show_rules(hand, graded, self._wants_rules)
        self.rules_button.setText("Unpin the rules" if self._wants_rules else "Pin the rules")

    def _show_grade(self) -> None:
        self.grade_card.show_grade(self.graded, self.texts)
        waiting = self.hand.view if self.hand else None
        # The grid of the node that now waits would give the answer away.
        if self.graded is None or (waiting and _is_same_node(waiting, self.graded[1].view)):
            self.range.set_figure(None)
            return
        hand, view = self.graded[0], self.graded[1].view
        self.range.set_figure(
            HandGrid(view, hand_labels(hand, view), hand.seat, highlight=hand.name(hand.seat)), view
        )

    def _begin(self, hand: AnyHand) -> None:
        self.hand = hand
        if self.pauses_always or (self.graded and not self.graded[1].grade.is_right):
            self.graded = None  # it has been read
        self._painted.start()

    def _acted(self, before: AnyHand, action: int, after: AnyHand) -> None:
        trainer = self.trainer
        assert trainer is not None
        solutions, decision = trainer.solutions, before.graded(action, self.rolls)
        self.controller.with_results(
            lambda results: results.record(solutions.source.key, solutions.opponent_name, before, decision)
        )
        self.score.add(before, decision)
        self.hand, self.graded = after, (before, decision)
        pauses = self.pauses_always or not decision.grade.is_right
        if after.view is not None:
            self._painted.start()
            if pauses:
                self.hand, self._held = before.moved(action), after
        elif isinstance(after, PreflopHand) and after.awaits_flop and isinstance(trainer, PreflopTrainer):
            self.wait_for("Solving the flop", partial(trainer.play_flop, after), self._reach_flop)
            self._flop_job, self._waits_for_reader = self.job_bar.progress.job, pauses
        elif not pauses:
            self._auto_deal.start()

    def _reach_flop(self, hand: FlopHand) -> None:
        if self._waits_for_reader:
            self._held = hand
        else:
            self.hand = hand
        self._painted.start()

    def _work_ahead(self) -> None:
        hand, trainer = self._held or self.hand, self.trainer
        if trainer and hand and hand.view and not self.is_busy:
            job = self.controller.job("Working ahead")
            self._ahead.run(partial(trainer.work_ahead, hand), lambda _: None, job=job)


def _is_same_node(one: AnyView, other: AnyView) -> bool:
    if isinstance(one, NodeView) and isinstance(other, NodeView):
        return one.node is other.node
    return type(one) is type(other) and one.line == other.line
