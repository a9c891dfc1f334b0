"""The heatmap of the current node."""

from gtodesk.drawing.hand_map import HandMap
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.widgets.basics import column
from gtodesk.widgets.hand_map_view import HandMapView
from gtosolver.solution.view import NodeView


class GridPanel(LivePanel):
    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self.map = HandMapView()
        self.map.hovered.connect(focus.hover)
        self.map.cell_picked.connect(self._pin)
        self.map.action_picked.connect(self._filter_by_action)
        self.setLayout(column(self.map))

    def refresh(self, view: NodeView) -> None:
        self.map.set_figure(self.focus.hand_map(view), view)

    def _pin(self, cell: int) -> None:
        assert isinstance(self.map.figure, HandMap)
        name = self.map.figure.cells.layout.names[cell]
        self.focus.choose(pinned=None if name == self.focus.choices.pinned else name)

    def _filter_by_action(self, action: int) -> None:
        if (
            self.map.view is not None
            and self.focus.view is not None
            and self.map.view.node is self.focus.view.node
        ):
            self.focus.filter_by(action=None if action == self.focus.choices.filter.action else action)
