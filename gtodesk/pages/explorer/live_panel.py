"""A part of the page that redraws when the focus changes, and only if it can be seen."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.pages.explorer.focus import Focus
from gtosolver.solution.view import NodeView


class LivePanel(QWidget):
    """Panels wait for different times, so that no one turn of the event loop has to paint them all."""

    DELAY_MILLISECONDS = 0

    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.focus = focus
        self._timer = QTimer(self, singleShot=True, interval=self.DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._refresh_now)
        focus.changed.connect(self.refresh_soon)

    @property
    def is_behind(self) -> bool:
        """Whether a redraw is waiting."""
        return self._timer.isActive()

    def refresh(self, view: NodeView) -> None:
        raise NotImplementedError

    def refresh_soon(self) -> None:
        if self.isVisible() and not self.is_behind:
            self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_now()

    def _refresh_now(self) -> None:
        if self.focus.view is not None:
            self.refresh(self.focus.view)
