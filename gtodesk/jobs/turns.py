"""Spreads redraws over several turns of the event loop, so that clicks and keys get in between."""

import functools
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer
from shiboken6 import isValid

_GAP_MILLISECONDS = 8


class Redraw(QObject):
    """Work that waits for its delay, and then for the work before it to be done and painted.

    Delays alone would not do: after one slow paint, all that fell due meanwhile would be painted at once.
    """

    def __init__(self, owner: QObject, work: Callable[[], object]) -> None:
        super().__init__(owner)
        self.is_waiting = False
        self._work = work
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._join_queue)

    def ask(self, milliseconds: int = 0) -> None:
        if not self.is_waiting:
            self.is_waiting = True
            self._delay.start(milliseconds)

    def run(self) -> None:
        self.is_waiting = False
        self._work()

    def _join_queue(self) -> None:
        _queue().add(self)


class _Queue(QObject):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self._waiting: deque[Redraw] = deque()
        self._gap = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._gap.timeout.connect(self._run_next)

    def add(self, redraw: Redraw) -> None:
        self._waiting.append(redraw)
        if not self._gap.isActive():
            self._gap.start(_GAP_MILLISECONDS)

    def _run_next(self) -> None:
        redraw = self._waiting.popleft()
        try:
            if isValid(redraw):
                redraw.run()
        finally:
            if self._waiting:
                self._gap.start(_GAP_MILLISECONDS)


_queue = functools.cache(_Queue)
