"""A strategy along the hand axis, whose thresholds are dragged."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from gtodesk.drawing.lab.thresholds import STRIP_HEIGHT, ThresholdStrip
from gtodesk.widgets.figure_view import FigureView

_STEP = 0.005
_SNAP_PIXELS = 2
_MOVES: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_PICKS: dict[int, int] = {Qt.Key.Key_Down: -1, Qt.Key.Key_Up: 1}


class ThresholdView(FigureView):
    """A threshold pushes its neighbours along, and snaps to a landmark that it comes close to."""

    moved = Signal(object)

    KEYS = (("Up, Down", "Choose a threshold of the [0,1] game"), ("Left, Right", "Move that threshold"))

    def __init__(self, title: str, actions: tuple[str, str]) -> None:
        super().__init__()
        self._strip, self._picked = ThresholdStrip(title, actions, ()), 0
        self._landmarks: list[float] = []
        self._is_undecided = False
        self.setFixedHeight(STRIP_HEIGHT)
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
            self._move(_on_grid(self._strip.thresholds[self._picked] + _MOVES[event.key()] * _STEP))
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
    return min(max(round(round(hand / _STEP) * _STEP, 6), 0.0), 1.0)
