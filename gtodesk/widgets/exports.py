"""The ways to take a figure out of the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.drawing.figure import Figure
from gtodesk.jobs.task import Task
from gtodesk.widgets import dialogs
from gtosolver.files import write_text
from gtosolver.solution.reports.csv_text import table_csv
from gtosolver.solution.view import NodeView


def fill_export_menu(menu: QMenu, parent: QWidget, figure: Figure, view: NodeView | None) -> None:
    """`view` is the node that the figure is about, if there is one."""
    menu.addAction("Save as CSV…", lambda: save_csv(parent, figure))
    menu.addAction("Copy for a spreadsheet", lambda: copy_text(table_csv(figure.table(), "\t")))


def show_export_menu(parent: QWidget, place: QPoint, figure: Figure, view: NodeView | None) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_export_menu(menu, parent, figure, view)
    menu.popup(place)


def save_csv(parent: QWidget, figure: Figure) -> None:
    if path := dialogs.save_path(
        parent, "Save as CSV", f"{file_stem(figure.title)}.csv", "CSV tables (*.csv)"
    ):
        table = figure.table()
        Task(parent, lambda _: write_text(path, table_csv(table)))


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


def file_stem(title: str) -> str:
    """A title without the characters that some system forbids in a file's name."""
    return " ".join("".join(each if each.isalnum() or each == "." else " " for each in title).split())[:80]
