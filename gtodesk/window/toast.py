"""Toasts. They lie over the frame's bars, and never over a page or a control."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from gtodesk.widgets.basics import FittedLabel

_MILLISECONDS, _MILLISECONDS_A_LETTER = 2500, 45
_PADDING = 28


class Toast(FittedLabel):
    """A message that shows until it is read, in the part of `area` that `room` gives it.

    `room` is told the width that the message would like, and the least that holds it.
    """

    ended = Signal()

    def __init__(self, area: QWidget, room: Callable[[int, int], QRect]) -> None:
        super().__init__()
        self._room = room
        self.setParent(area)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.end)
        self.hide()

    def follow(self, *parts: QWidget) -> None:
        """Move whenever one of these does."""
        for part in parts:
            part.installEventFilter(self)

    def show_message(self, text: str) -> None:
        self.setText(text)
        self._place()
        self.show()
        self.raise_()
        self._timer.start(_MILLISECONDS + _MILLISECONDS_A_LETTER * len(text))

    def end(self) -> None:
        self.hide()
        self.ended.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Move, kinds.Resize, kinds.Show, kinds.Hide) and not self.isHidden():
            self._place()
        return False

    def _place(self) -> None:
        wanted = self.fontMetrics().horizontalAdvance(self.text()) + _PADDING
        self.setGeometry(self._room(wanted, self.least_text_width() + _PADDING))
