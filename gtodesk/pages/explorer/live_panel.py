"""A part of the page that redraws when the focus changes, and only if it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.jobs.turns import Redraw
from gtodesk.pages.explorer.focus import Focus
from gtosolver.solution.view import NodeView


class LivePanel(QWidget):
    """Panels take turns to redraw, and those that matter less wait longer."""

    DELAY_MILLISECONDS = 0

    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.focus = focus
        self._redraw = Redraw(self, self._refresh_now)
        focus.changed.connect(self.refresh_soon)

    @property
    def is_behind(self) -> bool:
        """Whether a redraw is waiting."""
        return self._redraw.is_waiting

    def refresh(self, view: NodeView) -> None:
        raise NotImplementedError

    def refresh_soon(self) -> None:
        if self.isVisible():
            self._redraw.ask(self.DELAY_MILLISECONDS)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_now()

    def _refresh_now(self) -> None:
        if self.focus.view is not None:
            self.refresh(self.focus.view)
