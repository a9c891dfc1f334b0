"""Starts the window."""

import gc
import signal
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gtodesk.jobs.delivery import gui_poster
from gtodesk.jobs.task import Task, share_the_interpreter
from gtodesk.jobs.warm_up import warm_up
from gtodesk.pages.registry import PAGES
from gtodesk.state.desk import Desk
from gtodesk.state.preferences import preferences
from gtodesk.theme.icons import icon
from gtodesk.theme.style import install_look
from gtodesk.window.errors import ErrorReporter
from gtodesk.window.main_window import MainWindow
from gtosolver.engine.warmup import kernels_ready

_COLLECT_MILLISECONDS = 500
_CLASSES_AT_ONCE = 50


class Application(QApplication):
    file_requested = Signal(str)
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_requested.emit(event.file())
        return super().event(event)


def run(path: Path | None = None) -> int:
    """Open the window, with the file at `path` if there is one, and return the exit code once it closes."""
    app = make_application()
    window = open_window(path)
    app.file_requested.connect(lambda name: window.opener.open(Path(name)))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return app.exec()


def make_application() -> Application:
    app = Application(sys.argv[:1])
    app.setApplicationName("GTO Desk")
    app.setDesktopFileName("gtodesk")
    app.setWindowIcon(icon("gtodesk"))
    preferences.load()
    install_look(app)
    ErrorReporter().install()
    _collect_on_gui_thread(app)
    share_the_interpreter()
    return app


def open_window(path: Path | None = None) -> MainWindow:
    window = MainWindow(Desk(gui_poster()))
    window.desk.set_compiling(not kernels_ready())
    window.show()
    if path is not None:
        window.opener.open(path)
    QTimer.singleShot(50, window, lambda: _get_ready(window))
    return window


def _get_ready(window: MainWindow) -> None:
    """After the first paint, do what would otherwise delay the first solve."""

    def go_on(_: object) -> None:
        window.pages.keep_ready(explorer)
        warm_up(window, window.desk).ended.connect(gc.freeze)  # later collections then skip the libraries

    explorer = next(entry for entry in PAGES if entry.key == "explore")
    _make_qt_classes(window, lambda: Task(window, lambda _: explorer.load(), go_on))


def _make_qt_classes(owner: QObject, then: Callable[[], object]) -> None:
    """PySide makes each class at its first use, and crashes if another thread meets one that is half made.

    Importing pyqtgraph uses them all, so they are made on this thread first, a few between events.
    """
    classes = (getattr(module, name) for module in (QtCore, QtGui, QtWidgets) for name in dir(module))

    def make_some() -> None:
        if list(islice(classes, _CLASSES_AT_ONCE)):
            QTimer.singleShot(0, owner, make_some)
        else:
            then()

    make_some()


def _collect_on_gui_thread(owner: QObject) -> None:
    """Python collects cycles on whichever thread is allocating, and a Qt object must die on its own."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    gc.disable()
    timer = QTimer(owner, interval=_COLLECT_MILLISECONDS)
    timer.timeout.connect(collect)
    timer.start()
