"""The action strip across the top of the page."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.steps import STRIP_HEIGHT, StepBox, StepPainter, Target, lay_out_steps
from gtodesk.pages.explorer.focus import Focus
from gtodesk.state.preferences import preferences
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import plain_tip

_SCROLL_BAR = 10


class ActionStrip(QScrollArea):
    """Click an action to take it, or an earlier box to go back. It keeps the current step in sight."""

    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.steps = Steps(focus)
        self._route = focus.route
        self.setWidget(self.steps)
        self.steps.setAutoFillBackground(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(STRIP_HEIGHT + _SCROLL_BAR)
        focus.route.changed.connect(self._reveal)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reveal()

    def _reveal(self) -> None:
        if self.steps.boxes:
            box = self.steps.boxes[self._route.step + 1].box
            self.ensureVisible(round(box.center().x()), 0, round(box.width() / 2) + 60, 0)


class Steps(QWidget):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.boxes: list[StepBox] = []
        self._focus, self._route = focus, focus.route
        self._hovered: Target | None = None
        self._frequencies: dict[str, list[float]] = {}
        self._iteration = -1
        self.setMouseTracking(True)
        self.setAccessibleName("The line")
        focus.route.changed.connect(self._lay_out)
        preferences.changed.connect(self._lay_out)
        focus.changed.connect(self._take_frequencies)
        focus.marks_changed.connect(self.update)
        self._lay_out()

    def place_of(self, step: int, action: int | None = None, turn: tuple[int, int] | None = None) -> QPoint:
        """Where to click for an action, for an arrow beside a card, or else for the step itself."""
        box = self.boxes[step + 1]
        target = next(each for each in box.targets() if (each.action, each.turn) == (action, turn))
        return (
            target.box.center() if target.box != box.box else box.box.topLeft() + QPointF(20, 10)
        ).toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.boxes:
            return
        with QPainter(self) as painter:
            steps = StepPainter(painter, self._labels(), current_theme(), self._route.step, self._hovered)
            for box in self.boxes:
                if box.box.intersects(event.rect().toRectF()):
                    marks = self._focus.marks_at(box.position) if box.step >= 0 else []
                    steps.draw(box, self._frequencies.get(box.position.line), marks)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._target_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event.position())
        if target is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if target.action is not None:
            self._route.take(target.action, target.step)
        elif target.turn is not None:
            self._route.turn_card(*target.turn, target.step)
        else:
            self._route.go_to_step(target.step)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            target = self._target_at(event.pos().toPointF())
            QToolTip.showText(event.globalPos(), plain_tip(self._describe(target)) if target else "", self)
            return True
        return super().event(event)

    def _describe(self, target: Target) -> str:
        position = self._route.path[target.step]
        if target.turn is not None:
            return "Another rank ( [ and ] )" if target.turn[0] else "Another suit ( , and . )"
        if target.action is not None:
            return self._labels().explanation(position.node.actions[target.action])
        node, chips = position.node, self._labels().chips
        bets = f"without the uncalled {chips(node.uncalled)}" if node.uncalled else "bets included"
        pot = f"Pot {chips(node.contested_pot)}, {bets}."
        return "\n".join([pot, *filter(None, [self._focus.study.notes.get(position.line)])])

    def _labels(self) -> Labels:
        assert self._focus.study.solve is not None
        spot = self._focus.study.solve.spot
        return Labels.for_spot(spot)

    def _lay_out(self) -> None:
        path = self._route.path
        self.boxes, self._hovered = lay_out_steps(path, self._labels()) if path else [], None
        self.resize(round(self.boxes[-1].box.right()) if path else 0, STRIP_HEIGHT)
        self.setAccessibleDescription(self._route.position.line if path else "")
        self.update()

    def _take_frequencies(self) -> None:
        """Those of other nodes stay for as long as the solve stands still."""
        view = self._focus.view
        if view is None or view.iteration != self._iteration:
            self._frequencies = {}
        if view is not None:
            self._iteration, self._frequencies[view.line] = view.iteration, view.frequencies.tolist()
        self.update()

    def _target_at(self, point: QPointF) -> Target | None:
        targets = (target for box in self.boxes if box.box.contains(point) for target in box.targets())
        return next((target for target in targets if target.box.contains(point)), None)

    def _hover(self, target: Target | None) -> None:
        if target != self._hovered:
            self._hovered = target
            self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
            self.update()
