"""Both ranges at the current node."""

from gtodesk.drawing.heat import Measure
from gtodesk.drawing.labels import Labels
from gtodesk.drawing.ranges import RangesFigure
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.widgets.basics import column
from gtodesk.widgets.figure_view import FigureView
from gtosolver.solution.view import NodeView


class RangesPanel(LivePanel):
    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self.ranges = FigureView()
        self.setLayout(column(self.ranges))

    def refresh(self, view: NodeView) -> None:
        measure = self.focus.choices.measure
        shown = Measure.STRATEGY if measure is Measure.COST else measure
        self.ranges.set_figure(RangesFigure(view, Labels.of(view), shown), view)
