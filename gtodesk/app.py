"""Start-up of the window: the Qt application, its exception hook, and the solver's warm-up.

The hook is the last resort for exceptions, which Qt would only print: it logs them, and tells the user. The
solver is made ready while the user sets up, so that pressing Solve starts at once. What PySide needs before
Python threads can work beside the window is also set up here.
"""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import TracebackType

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QEvent, QObject, QTimer, QtMsgType, Signal, qInstallMessageHandler, qWarning
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from gtodesk.diagnostics import facts_text, log_error, log_path, software_facts
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import error_message
from gtodesk.model.workspace import Workspace
from gtodesk.pages.registry import PAGES
from gtodesk.tasks import (
    Task,
    gui_poster,
    shorten_gil_switch_interval,
)
from gtodesk.widgets import dialogs
from gtodesk.widgets.style import icon, install_theme
from gtodesk.window.main_window import MainWindow
from gtosolver.engine import (
    await_kernels,
    kernels_ready,
    load_kernels,
    release_freed_memory,
    use_one_malloc_arena,
)
from gtosolver.errors import InputError
from gtosolver.progress import ProgressToken

_FREE_MILLISECONDS = 500
_SAVE_MILLISECONDS = 1000
_COLLECT_MILLISECONDS = 500
_CLASSES_AT_ONCE = 50
_DISPLAY_SETTINGS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_NO_WINDOW = (
    "Error: The window cannot open: {}\n"
    "The commands, such as gtodesk solve, need no display: see gtodesk --help."
)


class Application(QApplication):
    file_requested = Signal(str)
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_requested.emit(event.file())
        return super().event(event)


def run(path: Path | None = None) -> int:
    """Open the window, with the file at `path` if there is one, and return the exit code once it closes."""
    with _exiting_without_display():
        app = make_application()
    window = open_window(path)
    app.file_requested.connect(lambda name: window.opener.open(Path(name)))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return app.exec()


@contextmanager
def _exiting_without_display() -> Iterator[None]:
    """Qt aborts as soon as its handler returns from a fatal message, and lets no exception out."""
    messages: list[str] = []

    def on_message(kind: QtMsgType, _: object, text: str) -> None:
        messages.append(text.strip())
        if kind is QtMsgType.QtFatalMsg:
            is_headless = sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_SETTINGS))
            # What follows Qt's first complaint is guesswork.
            cause = "there is no display." if is_headless else f"Qt cannot use the display. {messages[0]}"
            print(_NO_WINDOW.format(cause), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(on_message)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
    for text in messages:
        qWarning(text)


def make_application() -> Application:
    use_one_malloc_arena()
    app = Application(sys.argv[:1])
    app.setApplicationName("GTO Desk")
    app.setDesktopFileName("gtodesk")
    app.setWindowIcon(icon("gtodesk"))
    preferences.load()
    install_theme(app)
    ErrorReporter().install()
    _collect_on_gui_thread(app)
    shorten_gil_switch_interval()
    return app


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


def open_window(path: Path | None = None) -> MainWindow:
    window = MainWindow(Workspace(gui_poster()))
    window.workspace.scheduler.set_compiling(not kernels_ready())
    free_closed_tabs(window)
    PreferenceSaver(window)
    window.show()
    if path is not None:
        window.opener.open(path)
    QTimer.singleShot(50, window, lambda: _get_ready(window))
    return window


class PreferenceSaver(QTimer):
    """Saves the settings soon after each change, so that they survive a crash."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, singleShot=True, interval=_SAVE_MILLISECONDS)
        self.timeout.connect(self._save)
        preferences.edited.connect(self._restart)

    def _restart(self) -> None:
        self.start()

    def _save(self) -> None:
        Task(self, lambda _: preferences.save())


def free_closed_tabs(window: MainWindow) -> None:
    """A tab's pages hold megabytes of pictures in old cycles, which Python would not look at for hours."""

    def free() -> None:
        gc.collect()
        release_freed_memory()

    timer = QTimer(window, singleShot=True, interval=_FREE_MILLISECONDS)
    timer.timeout.connect(free)
    window.workspace.study_closed.connect(lambda _: timer.start())


def _get_ready(window: MainWindow) -> None:
    """After the first paint, reopen the kept tabs, and do what would delay the first solve."""

    def go_on(_: object) -> None:
        window.pages.prebuild(explore)
        task = warm_up(window, window.workspace)
        task.ended.connect(gc.freeze)  # later collections then skip the libraries

    window.recovery.reopen_tabs()
    explore = next(entry for entry in PAGES if entry.key == "explore")
    _preload_qt_classes(window, lambda: Task(window, lambda _: explore.load(), go_on))


def _preload_qt_classes(owner: QObject, then: Callable[[], object]) -> None:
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


def warm_up(owner: QObject, workspace: Workspace) -> Task:
    """On the first run, compile the kernels in a child process. Then load them, and release the queue."""
    task = Task(owner, _compile_and_load)
    task.ending.connect(lambda: workspace.scheduler.set_compiling(False))
    return task


def _compile_and_load(progress: ProgressToken) -> None:
    await_kernels(progress)
    load_kernels()


class ErrorReporter:
    """The exception hook. Each fault is told once, or one in a paint event would bury the window."""

    def __init__(self) -> None:
        self._post = gui_poster()
        self._seen: set[str] = set()

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda fault: self.report(fault.exc_type, fault.exc_value, fault.exc_traceback)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError | MemoryError):
            self._tell("That did not work", error_message(error))
            return
        details = "".join(traceback.format_exception(kind, error, trace))
        details += "\n" + facts_text(software_facts())
        if isinstance(error, OSError):
            log_error(details)
            self._tell("That did not work", str(error), details)
            return
        origin = "".join(traceback.format_tb(trace)[-1:]) + kind.__name__
        if origin in self._seen:
            return
        self._seen.add(origin)
        text = (
            "This is a fault in GTO Desk, not in what you entered. Your work is still open, and it would be "
            "wise to save it."
        )
        if log_error(details):
            text += f" The details below are also in {log_path()}"
        self._tell("Something went wrong", text, details)

    def _tell(self, title: str, text: str, details: str = "") -> None:
        self._post(lambda: dialogs.tell(_top_level_window(), title, text, details))


def _top_level_window() -> QWidget | None:
    """Not a progress dialog, which would take the message with it when its work ends."""
    window = QApplication.activeWindow()
    while window is not None and window.parentWidget() is not None:
        window = window.parentWidget()
    return window
