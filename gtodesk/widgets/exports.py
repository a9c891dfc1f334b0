"""The ways to take a figure out of the window."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from gtodesk.drawing.figure import Figure
from gtodesk.jobs.task import Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import literal
from gtodesk.widgets.picture_dialog import PictureDialog, copy_as_last_time
from gtosolver.files import write_csv
from gtosolver.poker.cards import card_name
from gtosolver.solution.reports.csv_text import table_csv
from gtosolver.solution.reports.naming import board_of
from gtosolver.solution.view import NodeView


class ExportButton(QPushButton):
    """`figures` is asked each time the menu opens, for what is on show and the node that each is about."""

    def __init__(self, figures: Callable[[], Sequence[tuple[Figure, NodeView | None]]]) -> None:
        super().__init__("Export  ")
        self._figures, self._menu = figures, QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _fill(self) -> None:
        for submenu in self._menu.findChildren(QMenu):
            submenu.deleteLater()
        self._menu.clear()
        figures = self._figures()
        for figure, view in figures:
            menu = self._menu if len(figures) == 1 else self._menu.addMenu(literal(figure.title))
            fill_export_menu(menu, self, figure, view)
        if not figures:
            self._menu.addAction("Nothing to export yet").setEnabled(False)


def fill_export_menu(menu: QMenu, parent: QWidget, figure: Figure, view: NodeView | None) -> None:
    """`view` is the node that the figure is about, if there is one."""
    menu.addAction(
        "Save picture…", lambda: PictureDialog(parent, figure, view, _picture_name(figure, view)).open()
    )
    menu.addAction("Copy picture", lambda: copy_as_last_time(parent, figure, view))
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
        Task(parent, lambda _: write_csv(path, table_csv(table)))


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(text)


def file_stem(title: str) -> str:
    """A title without the characters that some system forbids in a file's name."""
    return " ".join("".join(each if each.isalnum() or each == "." else " " for each in title).split())[:80]


def _picture_name(figure: Figure, view: NodeView | None) -> str:
    """With the board and the line, so that pictures of different nodes do not replace one another."""
    if view is None:
        return file_stem(figure.title)
    return file_stem(f"{''.join(map(card_name, board_of(view)))} {view.line} {figure.title}")
