"""What PySide needs before Python threads can work beside the window."""

import gc
from collections.abc import Callable
from itertools import islice

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

_COLLECT_MILLISECONDS = 500
_CLASSES_AT_ONCE = 50


def make_qt_classes(owner: QObject, then: Callable[[], object]) -> None:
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


def collect_on_gui_thread(owner: QObject) -> None:
    """Python collects cycles on whichever thread is allocating, and a Qt object must die on its own."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    gc.disable()
    timer = QTimer(owner, interval=_COLLECT_MILLISECONDS)
    timer.timeout.connect(collect)
    timer.start()
