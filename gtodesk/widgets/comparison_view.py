"""Two solves side by side, with the differences as a map and a table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from gtodesk.drawing.comparison import ComparisonFigure
from gtodesk.drawing.heat import Measure
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.tables import TableFigure
from gtodesk.state.preferences import preferences
from gtodesk.widgets.basics import Label, column, row, splitter
from gtodesk.widgets.figure_view import FigureView
from gtodesk.widgets.table_view import TableView
from gtosolver.solution.reports.compare import Comparison
from gtosolver.solution.view import NodeView


class ComparisonView(QWidget):
    """`header` has room for the owner's controls. The two views must both be hold'em, or both toy games."""

    def __init__(self) -> None:
        super().__init__()
        self.maps, self.table, self.change = FigureView(), TableView(), QComboBox()
        self.header = row()
        self._shown: tuple[Comparison, tuple[str, str], Measure] | None = None
        self.change.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.change.activated.connect(self._redraw)
        parts = splitter({self.maps: 7000, self.table: 2400}, Qt.Orientation.Vertical)
        self.setLayout(column(row(self.header, None, Label("Difference in", "muted"), self.change), parts))
        preferences.changed.connect(self._redraw)

    def set_views(
        self,
        first: NodeView,
        second: NodeView,
        names: tuple[str, str],
        player: int | None = None,
        measure: Measure = Measure.STRATEGY,
    ) -> None:
        """Differences are the second minus the first. Without a player, it shows the one to act."""
        comparison = Comparison((first, second), (second.actor or 0) if player is None else player)
        self._shown = (comparison, names, Measure.STRATEGY if measure is Measure.COST else measure)
        choices, chosen = list(comparison.cell_changes), self.change.currentText()
        if choices != [self.change.itemText(index) for index in range(self.change.count())]:
            self.change.clear()
            self.change.addItems(choices)
            # The last play comes just before equity, and EV stands in where nobody acts.
            self.change.setCurrentText(chosen if chosen in choices else choices[-2])
        self._redraw()

    def show_change(self, name: str) -> None:
        """Choose what the map of differences shows, if the views offer it."""
        self.change.setCurrentText(name)
        self._redraw()

    def clear(self) -> None:
        self._shown = None
        self.maps.set_figure(None)
        self.table.set_figure(None)

    def _redraw(self) -> None:
        if self._shown is None:
            return
        comparison, names, measure = self._shown
        first, second = comparison.views
        labels = (Labels.of(first), Labels.of(second))
        self.maps.set_figure(
            ComparisonFigure(comparison, labels, names, measure, self.change.currentText()), second
        )
        self.table.set_figure(TableFigure("Differences", comparison.table, labels[1]), second)
