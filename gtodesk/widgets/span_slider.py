"""A slider with two handles, for a span of percentages."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from gtodesk.theme.style import current_theme

_RADIUS = 7
_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageDown: -10,
    Qt.Key.Key_PageUp: 10,
}


class SpanSlider(QWidget):
    """From 0 to 100 in halves. Arrows move the upper handle, and with Shift the lower one."""

    moved = Signal(float, float)
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.span = (0.0, 0.0)
        self._handle = 1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * _RADIUS + 4)

    def set_span(self, low: float, high: float) -> None:
        self.span = (low, high)
        self.update()

    def point_of(self, percent: float) -> QPointF:
        return QPointF(_RADIUS + self._track() * percent / 100, self.height() / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for (low, high), colour in (((0.0, 100.0), theme.hover), (self.span, theme.accent)):
                painter.setBrush(colour)
                groove = QRectF(self.point_of(low), self.point_of(high))
                painter.drawRoundedRect(groove.adjusted(0, -2, 0, 2), 2, 2)
            painter.setPen(QPen(theme.accent if self.hasFocus() else theme.faint))
            painter.setBrush(theme.on_accent)
            for percent in self.span:
                painter.drawEllipse(self.point_of(percent), _RADIUS - 0.5, _RADIUS - 0.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._handle = int(self._percent(event) >= sum(self.span) / 2 or self.span[1] == 0)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(self._handle, self._percent(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        handle = 0 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        self._move(handle, round(self.span[handle]) + _STEPS[event.key()])

    def _track(self) -> float:
        return self.width() - 2 * _RADIUS

    def _percent(self, event: QMouseEvent) -> float:
        return round(200 * (event.position().x() - _RADIUS) / self._track()) / 2

    def _move(self, handle: int, percent: float) -> None:
        """One handle pushes the other along."""
        percent = min(max(percent, 0.0), 100.0)
        low, high = self.span
        span = (min(low, percent), percent) if handle else (percent, max(high, percent))
        if span != self.span:
            self.set_span(*span)
            self.moved.emit(*span)
