"""Toasts. They lie over the frame's bars, and never over a page."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer
from PySide6.QtWidgets import QWidget

from gtodesk.widgets.basics import FittedLabel

_MILLISECONDS, _MILLISECONDS_A_LETTER = 2500, 45
_PADDING = 28


class Toast(FittedLabel):
    """A message that shows until it is read, in the part of `area` that `room` gives for its width."""

    def __init__(self, area: QWidget, room: Callable[[int], QRect]) -> None:
        super().__init__()
        self._room = room
        self.setParent(area)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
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

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Move, kinds.Resize, kinds.Show, kinds.Hide) and not self.isHidden():
            self._place()
        return False

    def _place(self) -> None:
        wanted = self.fontMetrics().horizontalAdvance(self.text()) + _PADDING
        self.setGeometry(self._room(wanted))
