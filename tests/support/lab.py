"""Driving the Lab page as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gtodesk.tasks import LatestTask
from tests.support.window import PATIENCE


def settle(qtbot, page):
    """Until no paste is being read and no game solved."""
    workers = page.findChildren(LatestTask)
    qtbot.waitUntil(lambda: not any(worker.running for worker in workers), timeout=PATIENCE)


def cells(table):
    return [
        [table.cell_text(row, column) for column in range(len(table.rows.columns))]
        for row in range(len(table.rows))
    ]


def type_cell(qtbot, table, row, column, text):
    table.setFocus()
    table.go_to(row, column)
    qtbot.keyClick(table, Qt.Key.Key_F2)
    field = table.indexWidget(table.currentIndex())
    field.clear()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: table.sheet.text(row, column) == text)


def paste(qtbot, table, text):
    QApplication.clipboard().setText(text)
    qtbot.keyClick(table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)


def fits_a_small_window(qtbot, window):
    """Whether the page on show needs no scrolling on a 1366x768 screen at 150%."""
    window.resize(910, 480)
    qtbot.wait(20)
    area = window.pages.currentWidget()
    return window.size().toTuple() == (910, 480) and not (
        area.horizontalScrollBar().maximum() or area.verticalScrollBar().maximum()
    )
