"""The action strip: a box for each step of a line, before the flop and after it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from gtodesk.figures.drawing import (
    CENTRE,
    MARK_SIZE,
    RIGHT,
    NodeMark,
    action_colours,
    draw_card,
    draw_marks,
    draw_text,
    fill_polygon,
    fill_rounded,
    outline,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, mix_colours
from gtodesk.model.labels import percent, short_number
from gtodesk.widgets.basics import plain_tooltip
from gtodesk.widgets.style import current_theme
from gtosolver import preflop
from gtosolver.game import Action

LOW_PAGE = 520
"""A page that is lower than this has a strip of two rows, and folds away what it can."""
_SCROLL_BAR = 10
_STEP_HEADER_HEIGHT, _ACTION_HEIGHT, _STEP_GAP = 21, 17, 5
_ROWS, _COMPACT_ROWS = 4, 2
_CARD_WIDTH, _CARD_HEIGHT = 25, 34


@dataclass(frozen=True, eq=False)
class Step:
    """What a box shows: a decision's actions, or else cards or words above the pot and the stacks."""

    number: int
    title: str
    _: KW_ONLY
    player: int | None = None
    """Whose colour the title has."""
    aside: str = ""
    actions: tuple[Action, ...] = ()
    labels: Sequence[str] = ()
    choice: int | None = None
    frequencies: Sequence[float] | None = None
    is_brief: bool = False
    """Only the chosen action is shown, and cannot be changed here."""
    cards: Sequence[int | None] = ()
    can_cycle: bool = False
    is_flop: bool = False
    """A click on its cards asks for a flop."""
    words: Sequence[str] = ()
    stakes: Sequence[str] = ()
    marks: Collection[NodeMark] = ()

    def width(self, rows: int) -> float:
        if self.is_brief:
            return max(math.ceil(text_width(self.labels[self.choice or 0], 12, True)) + 16, 52)
        if not self.actions:
            texts = max((text_width(text, 11) for text in self.stakes), default=0)
            return max(texts + 14, 80, len(self.cards) * (_CARD_WIDTH + 2) + 12)
        widest = max(text_width(label, 12, True) for label in self.labels)
        return math.ceil(len(self.actions) / rows) * math.ceil(widest + 62) + 6


def preflop_step(view: "preflop.PreflopView", number: int) -> Step:
    """A decision on the view's line, or the one at its end."""
    position, choice, frequencies = view.position, None, view.frequencies
    state, actions = position.state, position.actions
    if number < len(position.steps):
        (_, state, actions, choice), frequencies = position.steps[number], view.taken[number]
    behind = (view.game.limits[state.actor] - state.bets[state.actor]) / preflop.BIG_BLIND
    return Step(
        number,
        view.game.seats[state.actor],
        aside=f"{short_number(behind)} bb",
        actions=actions,
        labels=[action.label for action in actions],
        choice=choice,
        frequencies=frequencies.tolist(),
    )


@dataclass(frozen=True, slots=True)
class ClickTarget:
    """A place to click. It leads to a step, takes an action there, or cycles its card by (ranks, suits)."""

    rect: QRectF
    step: int
    action: int | None = None
    cycle: tuple[int, int] | None = None
    is_flop: bool = False  # or it asks for another flop


@dataclass(frozen=True, eq=False)
class StepBox:
    step: Step
    rect: QRectF
    rows: int

    @property
    def is_compact(self) -> bool:
        return self.rows == _COMPACT_ROWS

    @property
    def card_rect(self) -> QRectF:
        top = self.rect.y() + (20 if self.is_compact else 24)
        return QRectF(self.rect.center().x() - _CARD_WIDTH / 2, top, _CARD_WIDTH, _CARD_HEIGHT)

    def targets(self) -> Iterator[ClickTarget]:
        """The parts of the box, and last the box itself."""
        step, card = self.step, self.card_rect
        if step.can_cycle:
            for x, cycles in ((card.left() - 19, ((1, 0), (-1, 0))), (card.right() + 2, ((0, 1), (0, -1)))):
                for row, cycle in enumerate(cycles):
                    yield ClickTarget(QRectF(x, card.y() + 17 * row, 17, 17), step.number, cycle=cycle)
        if step.is_flop:
            side = _CARD_WIDTH + 2
            yield ClickTarget(card.adjusted(-side, 0, side, 0), step.number, is_flop=True)
        count = 0 if step.is_brief else len(step.actions)
        for action in range(count):
            column, row = divmod(action, self.rows)
            width = (self.rect.width() - 6) / math.ceil(count / self.rows)
            x, y = 3 + column * width, _STEP_HEADER_HEIGHT + row * _ACTION_HEIGHT
            rect = QRectF(x, y, width, _ACTION_HEIGHT).translated(self.rect.topLeft())
            yield ClickTarget(rect, step.number, action)
        yield ClickTarget(self.rect, step.number)


class StepsView(QWidget):
    """The boxes of the action strip, and the clicks on them."""

    picked = Signal(object)  # with the `ClickTarget`
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[StepBox] = []
        self.current, self.rows = 0, _ROWS
        self._hovered: ClickTarget | None = None
        self.setMouseTracking(True)
        self.setAccessibleName("The line")

    @property
    def box_height(self) -> int:
        return _STEP_HEADER_HEIGHT + self.rows * _ACTION_HEIGHT + 3

    def show_steps(self, steps: Sequence[Step], current: int) -> None:
        """The steps are numbered one after another."""
        before, x = (self.current, [box.rect for box in self.boxes]), 0.0
        self.boxes, self.current = [], current
        for step in steps:
            self.boxes.append(StepBox(step, QRectF(x, 0, step.width(self.rows), self.box_height), self.rows))
            x = self.boxes[-1].rect.right() + _STEP_GAP
        self.resize(round(max(0, x - _STEP_GAP)), self.box_height)
        self.update()
        if before != (current, [box.rect for box in self.boxes]):
            self._hovered = None
            self.moved.emit()

    def box_of(self, step: int) -> StepBox:
        return self.boxes[step - self.boxes[0].step.number]

    def point_of(self, step: int, action: int | None = None, cycle: tuple[int, int] | None = None) -> QPoint:
        """Where to click for an action, for an arrow beside a card, or else for the step itself."""
        box = self.box_of(step)
        targets = (each for each in box.targets() if not each.is_flop)
        target = next(each for each in targets if (each.action, each.cycle) == (action, cycle))
        point = box.rect.topLeft() + QPointF(20, 10) if target.rect == box.rect else target.rect.center()
        return point.toPoint()

    def describe(self, target: ClickTarget) -> str:
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            steps = _StepPainter(painter, current_theme(), self.current, self._hovered)
            for box in self.boxes:
                if box.rect.intersects(event.rect().toRectF()):
                    steps.draw(box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._target_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (target := self._target_at(event.position())):
            self.picked.emit(target)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            target = self._target_at(event.pos().toPointF())
            QToolTip.showText(event.globalPos(), plain_tooltip(self.describe(target)) if target else "", self)
            return True
        return super().event(event)

    def _target_at(self, point: QPointF) -> ClickTarget | None:
        targets = (target for box in self.boxes if box.rect.contains(point) for target in box.targets())
        return next((target for target in targets if target.rect.contains(point)), None)

    def _hover(self, target: ClickTarget | None) -> None:
        if target != self._hovered:
            self._hovered = target
            self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
            self.update()


_Steps = TypeVar("_Steps", bound=StepsView)


class ActionStrip(QScrollArea, Generic[_Steps]):
    """Click an action to take it, or an earlier box to go back. It keeps the current step in sight."""

    def __init__(self, steps: _Steps) -> None:
        super().__init__()
        self.steps = steps
        self.setWidget(steps)
        steps.setAutoFillBackground(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(steps.box_height + _SCROLL_BAR)
        steps.moved.connect(self._reveal)

    def set_compact(self, is_compact: bool) -> None:
        steps = self.steps
        steps.rows = _COMPACT_ROWS if is_compact else _ROWS
        steps.show_steps([box.step for box in steps.boxes], steps.current)
        self.setFixedHeight(steps.box_height + _SCROLL_BAR)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, delta = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (delta.x() or delta.y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reveal()

    def _reveal(self) -> None:
        if self.steps.boxes:
            rect = self.steps.box_of(self.steps.current).rect
            self.ensureVisible(round(rect.center().x()), 0, round(rect.width() / 2) + 60, 0)


@dataclass(frozen=True, eq=False)
class _StepPainter:
    painter: QPainter
    theme: Theme
    current: int
    hovered: ClickTarget | None

    def draw(self, box: StepBox) -> None:
        painter, theme, step = self.painter, self.theme, box.step
        painter.setOpacity(0.6 if step.number > self.current else 1)
        is_hovered = self.hovered is not None and self.hovered.rect == box.rect
        fill_rounded(painter, box.rect, theme.raised if is_hovered else theme.panel, 7)
        is_current = step.number == self.current
        outline(painter, box.rect, theme.accent if is_current else theme.border, 1 + is_current, 7)
        header = split_rows(box.rect.adjusted(8, 3, -7, 0), _STEP_HEADER_HEIGHT - 3)[0]
        if step.actions and not step.is_brief:
            self._draw_decision(box, header.adjusted(0, 0, -MARK_SIZE * len(step.marks), 0))
        else:
            draw_text(painter, header, step.title, theme.muted, 11, CENTRE, bold=True)
            self._draw_choice(box) if step.is_brief else self._draw_street(box)
        draw_marks(painter, header, step.marks, theme)
        painter.setOpacity(1)

    def _draw_street(self, box: StepBox) -> None:
        step, rect = box.step, box.rect
        for index, card in enumerate(step.cards):
            shift = (index - (len(step.cards) - 1) / 2) * (_CARD_WIDTH + 2)
            draw_card(self.painter, box.card_rect.translated(round(shift), 0), card, self.theme)
        for row, text in enumerate(step.words):
            height = _CARD_HEIGHT / len(step.words)
            line = QRectF(rect.x() + 4, box.card_rect.y() + row * height, rect.width() - 8, height)
            draw_text(self.painter, line, text, self.theme.text, 12, CENTRE, bold=True)
        for target in box.targets():
            if target.cycle is not None:
                self._draw_arrow(target, upward=max(target.cycle) > 0)
            elif target.is_flop and target == self.hovered:
                outline(self.painter, target.rect.adjusted(-2, -2, 2, 2), self.theme.accent, 1.5, 5)
        for row, text in enumerate(() if box.is_compact else step.stakes):
            line = QRectF(rect.x(), rect.bottom() - 31 + 13 * row, rect.width(), 13)
            draw_text(self.painter, line, text, self.theme.muted if row else self.theme.text, 11, CENTRE)

    def _draw_choice(self, box: StepBox) -> None:
        step, theme, choice = box.step, self.theme, box.step.choice or 0
        pill = QRectF(box.rect.x() + 4, box.card_rect.center().y() - 11, box.rect.width() - 8, 22)
        fill_rounded(
            self.painter, pill, mix_colours(theme.panel, action_colours(step.actions, theme)[choice], 0.3)
        )
        draw_text(self.painter, pill, step.labels[choice], theme.text, 12, CENTRE, bold=True)
        if step.frequencies and not box.is_compact:
            below = QRectF(box.rect.x(), box.rect.bottom() - 31, box.rect.width(), 13)
            draw_text(self.painter, below, percent(step.frequencies[choice]), theme.muted, 11, CENTRE)

    def _draw_arrow(self, target: ClickTarget, upward: bool) -> None:
        centre, rise = target.rect.center(), -2.5 if upward else 2.5
        corners = [centre + QPointF(0, rise), centre + QPointF(-4, -rise), centre + QPointF(4, -rise)]
        fill_polygon(self.painter, corners, self.theme.text if target == self.hovered else self.theme.faint)

    def _draw_decision(self, box: StepBox, header: QRectF) -> None:
        step, theme = box.step, self.theme
        name = header.adjusted(0, 0, -text_width(step.aside, 11) - 4, 0)
        pen = theme.text if step.player is None else theme.player(step.player)
        draw_text(self.painter, name, step.title, pen, 11, bold=True)
        draw_text(self.painter, header, step.aside, theme.faint, 11, RIGHT)
        for target, colour in zip(box.targets(), action_colours(step.actions, theme), strict=False):
            self._draw_action(step, target, colour)

    def _draw_action(self, step: Step, target: ClickTarget, colour: QColor) -> None:
        assert target.action is not None
        painter, theme, rect = self.painter, self.theme, target.rect
        is_chosen = target.action == step.choice
        if is_chosen or target == self.hovered:
            fill_rounded(painter, rect, mix_colours(theme.panel, colour, 0.3) if is_chosen else theme.hover)
        is_lit = is_chosen or step.number == self.current
        swatch_colour, text_colour = (colour, theme.text) if is_lit else (theme.hover, theme.muted)
        fill_rounded(painter, QRectF(rect.x() + 5, rect.center().y() - 4, 8, 8), swatch_colour, 2)
        draw_text(
            painter, rect.adjusted(18, 0, 0, 0), step.labels[target.action], text_colour, 12, bold=is_chosen
        )
        if step.frequencies:
            frequency = percent(step.frequencies[target.action])
            draw_text(painter, rect.adjusted(0, 0, -4, 0), frequency, text_colour, 11, RIGHT)
