"""Painting a whole range's strategy at a node, and seeing it beside the drill's."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from gtodesk.figures.hand_grid import PaintedGrid
from gtodesk.model.drill_texts import DrillTexts
from gtodesk.model.labels import NodeLabels, percent
from gtodesk.model.preferences import DASH
from gtodesk.model.preflop_texts import story_text
from gtodesk.model.undo import UndoHistory
from gtodesk.pages.trainer.drill_tab import (
    ActionBar,
    DrillTab,
    TrainerController,
    hand_labels,
    real_chips_text,
)
from gtodesk.widgets.basics import (
    ElidedLabel,
    Label,
    StatRow,
    StatTile,
    button,
    container,
    hbox,
    stacked,
    vbox,
)
from gtodesk.widgets.card_grids import CardRow
from gtodesk.widgets.controls import PercentBox
from gtodesk.widgets.figure_views import ComparisonView, HandGridView
from gtosolver.analysis import BoundedEv
from gtosolver.progress import ProgressToken
from gtosolver.reports import CellLayout, FillMode
from gtosolver.solution import NodeView
from gtosolver.training import (
    AnyHand,
    DealtHand,
    Drill,
    DrillScope,
    PaintedStrategy,
    Trainer,
    loss_if_opponent_adapts,
)

_STATS = ("Same as {0.phrase}", "EV loss against {0.opponent}", "EV loss if they adapt")


class PaintTab(DrillTab):
    KEYS = (("Return", "Compare the painting, or go to the next spot"), ("Backspace", "Take back a stroke"))

    def __init__(self, controller: TrainerController) -> None:
        super().__init__(controller)
        self.hand: AnyHand | None = None
        self.is_compared = False
        self.adapted_loss: BoundedEv | None = None
        self._action = 1
        self._strokes: UndoHistory[PaintedStrategy | None] = UndoHistory(None)
        self.grid, self.bar, self.frequency = (
            HandGridView(),
            ActionBar(),
            PercentBox("Frequency to paint", 100),
        )
        self.comparison, self.stats = ComparisonView(), StatRow(*map(StatTile, _STATS))
        self.compare_button = button("Compare", self.compare, "primary")
        self.again_button = button("Paint again", self._paint_again)
        self.next_button = button("Next spot", self.deal)
        self.undo_button = button("Undo", self.undo)
        self.explore_button = button("Explore", lambda: controller.explore(self.hand) if self.hand else None)
        self._board = CardRow(height=36)
        self._title, self._line = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.comparison.table.hide()  # The three grids say it all, and need the room.
        self.grid.is_brush = True
        self.grid.cell_stroked.connect(self._paint)
        self.grid.stroke_ended.connect(self._strokes.end_gesture)
        self.grid.action_picked.connect(self._pick)
        self.bar.chosen.connect(self._pick)
        self._lay_out()

    @property
    def painting(self) -> PaintedStrategy | None:
        return self._strokes.value

    def invite(self, texts: DrillTexts) -> None:
        self.empty.set_text(
            "Paint a whole range",
            f"Say how every hand plays at one decision. Then compare that with {texts.phrase}, "
            "and see what you lose to an opponent who adapts.",
        )

    def adapt(self, drill: Drill) -> Drill:
        return replace(
            drill,
            scope=DrillScope.DECISION,
            category="",
            skips_trivial=False,
            skips_folds=False,
            repeats_misses=False,
        )

    def end(self) -> None:
        super().end()
        self.hand = None
        self._strokes.reset(None)

    def deal(self) -> None:
        if self.trainer is not None:
            self.wait_for("Choosing a spot", self.trainer.deal, self._begin)

    def compare(self) -> None:
        hand, painting, trainer = self.hand, self.painting, self.trainer
        if not (hand and painting and trainer):
            return

        self.is_compared, self.adapted_loss = True, None
        if isinstance(trainer, Trainer) and isinstance(hand, DealtHand):
            self._solve_rest(trainer, hand, painting)
        self.refresh()

    def _solve_rest(self, trainer: Trainer, hand: DealtHand, painting: PaintedStrategy) -> None:
        def work(progress: ProgressToken) -> BoundedEv:
            return trainer.solutions.run_for(
                hand, lambda solution: loss_if_opponent_adapts(painting, solution.threads, progress), progress
            )

        self.wait_for("Solving the rest of the hand", work, partial(setattr, self, "adapted_loss"))

    def undo(self) -> None:
        if not self.is_compared:
            self._strokes.undo()
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not event.isAutoRepeat() and not self.is_busy and not self.frequency.hasFocus():
                self._go_on()
        elif event.key() == Qt.Key.Key_Backspace:
            self.undo()
        elif not self.bar.press(event):
            super().keyPressEvent(event)

    def refresh(self) -> None:
        if self.hand is None or (painting := self.painting) is None:
            return
        view, labels = painting.solved, hand_labels(self.hand, painting.solved)
        if isinstance(view, NodeView):
            steps = (step for step in view.position.steps if step.node.actions)
            story = (
                " › ".join(labels.action(step.node.actions[step.choice]) for step in steps) or "First to act"
            )
        else:
            story = story_text(view.game, view.position) or "First in"
        self._board.set_cards(self.hand.board)
        self._board.setVisible(bool(self.hand.board))
        self._title.setText(
            f"{labels.player(painting.player)} to act · pot {real_chips_text(self.hand, view.pot)}"
        )
        self._line.setText(story)
        self.stats.tiles[_STATS[-1]].setVisible(isinstance(view, NodeView))
        self._line.setToolTip(view.line)
        self._views.setCurrentIndex(self.is_compared)
        self.compare_button.setVisible(not self.is_compared)
        self.again_button.setVisible(self.is_compared)
        self.explore_button.setVisible(self.is_compared)
        self.undo_button.setEnabled(self._strokes.undo_label is not None)
        if self.is_compared:
            self._show_comparison(painting, labels)
        else:
            self.bar.offer(view, labels, self._action)
            blind = painting.blind_view
            self.grid.set_figure(PaintedGrid(blind, labels, painting.player, height=FillMode.FULL), blind)

    def _lay_out(self) -> None:
        brush = (Label("How often", "muted"), self.frequency, self.undo_button)
        canvas = vbox(hbox(self.bar, *brush, spacing=10, grow=[self.bar]), self.grid, spacing=8)
        self._views = stacked(container(canvas), container(vbox(self.stats, self.comparison, spacing=8)))
        titles = vbox(self._title, self._line, spacing=0)
        buttons = (self.explore_button, self.again_button, self.next_button, self.compare_button)
        head = hbox(self._board, titles, *buttons, spacing=10, grow=[titles])
        self.content.setLayout(vbox(head, self._views, spacing=8, grow=[self._views]))

    def _show_comparison(self, painting: PaintedStrategy, labels: NodeLabels) -> None:
        adapted = "…" if self.is_busy else DASH
        if loss := self.adapted_loss:
            adapted = f"{labels.money.text(loss.ev)} ± {labels.money.text(loss.margin)}"
        for name, tile in self.stats.tiles.items():
            tile.name.setText(name.format(self.texts))
        self.comparison.set_views(
            painting.solved, painting.view, (self.texts.strategy, "Yours"), painting.player
        )
        agreement = percent(painting.agreement, decimals=0)
        self.stats.show_values(agreement, labels.money.text(painting.loss), adapted)

    def _go_on(self) -> None:
        if self.painting is None:
            self.start_requested.emit()
        elif self.is_compared:
            self.deal()
        else:
            self.compare()

    def _begin(self, hand: AnyHand) -> None:
        assert hand.view is not None
        self.hand, self.is_compared, self._action = hand, False, 1
        self._strokes.reset(PaintedStrategy.blank(hand.view))
        self.setFocus()

    def _paint_again(self) -> None:
        self.is_compared = False
        self.stop_waiting()
        self.refresh()

    def _pick(self, action: int) -> None:
        self._action = action
        self.refresh()

    def _paint(self, cell: int) -> None:
        if (painting := self.painting) is not None:
            hands = CellLayout.at(painting.solved, painting.player).of_hand == cell
            painted = painting.painted(hands, self._action, self.frequency.fraction())
            self._strokes.edit(painted, gesture="stroke")
            self.refresh()
