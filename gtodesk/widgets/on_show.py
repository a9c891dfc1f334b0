"""What a page has on show, to export."""

from PySide6.QtWidgets import QWidget

from gtodesk.drawing.figure import Figure
from gtodesk.widgets.figure_view import FigureView
from gtodesk.widgets.table_view import TableView
from gtosolver.solution.view import NodeView


def figures_on_show(owner: QWidget) -> list[tuple[Figure, NodeView | None]]:
    """Every visible chart and table in `owner`, with the node that it is about."""
    views: list[FigureView | TableView] = [*owner.findChildren(FigureView), *owner.findChildren(TableView)]
    return [(view.figure, view.view) for view in views if view.figure and view.isVisible()]
