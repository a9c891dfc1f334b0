"""Work on a thread of its own, with progress, that can be cancelled."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from gtodesk.jobs.delivery import OnError, gui_poster, hand_over
from gtosolver.errors import Cancelled

_REPORT_SECONDS = 0.04
_SWITCH_SECONDS = 0.0002
_working: dict[threading.Thread, "Context"] = {}


class Context:
    """What the work sees of its task."""

    def __init__(self, on_report: Callable[[float, str], None]) -> None:
        self._on_report = on_report
        self._cancelled = threading.Event()
        self._reported = (0.0, "")

    def cancel(self) -> None:
        self._cancelled.set()

    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled():
            raise Cancelled

    def report(self, fraction: float, text: str = "") -> None:
        """Tell how far the work is, from 0 to 1. Cheap enough for a tight loop."""
        self.check()
        last_time, last_text = self._reported
        if text != last_text or time.monotonic() - last_time > _REPORT_SECONDS:
            self._reported = (time.monotonic(), text)
            self._on_report(fraction, text)


Work = Callable[[Context], Any]


class Task(QObject):
    """Starts at once. Callbacks run on the GUI thread; after `cancel`, only the signals still come."""

    ending = Signal()  # before the callback
    ended = Signal()

    def __init__(
        self,
        owner: QObject,
        work: Work,
        on_done: Callable[[Any], object] | None = None,
        on_error: OnError | None = None,
        on_progress: Callable[[float, str], object] | None = None,
    ) -> None:
        super().__init__(owner)
        self.running = True
        self._on_done, self._on_error, self._on_progress = on_done, on_error, on_progress
        post = gui_poster()
        context = self._context = Context(lambda *report: post(lambda: self._report(*report)))
        self.destroyed.connect(lambda: context.cancel())
        self._outcome: Future[Any] = Future()
        self._outcome.add_done_callback(lambda _: post(self._end))
        thread = threading.Thread(target=_perform, args=(work, context, self._outcome), daemon=True)
        _working[thread] = context
        thread.start()

    def cancel(self) -> None:
        self._context.cancel()

    def _report(self, fraction: float, text: str) -> None:
        if self._on_progress and isValid(self) and not self._context.cancelled():
            self._on_progress(fraction, text)

    def _end(self) -> None:
        if not isValid(self):
            return
        self.running = False
        self.ending.emit()
        try:
            if not self._context.cancelled():
                hand_over(self._outcome, self._on_done, self._on_error)
        finally:
            if isValid(self):
                self.ended.emit()
                self.deleteLater()


class Latest(QObject):
    """Runs one piece of work at a time. A new request cancels the running one and replaces any that waits."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._task: Task | None = None
        self._waiting: tuple[Work, Callable[[Any], object], OnError | None] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None

    def run(self, work: Work, on_done: Callable[[Any], object], on_error: OnError | None = None) -> None:
        self.cancel()
        self._waiting = (work, on_done, on_error)
        if self._task is None:
            self._start_next()

    def cancel(self) -> None:
        self._waiting = None
        if self._task is not None:
            self._task.cancel()

    def _start_next(self) -> None:
        self._task = None
        if self._waiting is not None:
            self._task, self._waiting = Task(self, *self._waiting), None
            self._task.ended.connect(self._start_next)


def share_the_interpreter() -> None:
    """Make busy workers hand the GIL over sooner.

    The GUI thread gives it up at many Qt calls, hundreds of times in one paint, and by default waits up to
    5 ms each time to have it back.
    """
    sys.setswitchinterval(_SWITCH_SECONDS)


def stop_all_tasks(seconds: float = 10) -> None:
    """Cancel all work, and give it that long to reach a safe point."""
    deadline = time.monotonic() + seconds
    working = dict(_working)
    for context in working.values():
        context.cancel()
    for thread in working:
        thread.join(max(0.0, deadline - time.monotonic()))


def _perform(work: Work, context: Context, outcome: Future[Any]) -> None:
    try:
        outcome.set_result(work(context))
    except Exception as error:
        outcome.set_exception(error)
    finally:
        del _working[threading.current_thread()]
