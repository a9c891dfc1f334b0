"""The tables beside the grid: combo by combo, and by category."""

from dataclasses import replace

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.tables import TableFigure
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.widgets.basics import column
from gtodesk.widgets.table_view import TableView
from gtosolver.solution.reports.categories import CATEGORIES, category_table
from gtosolver.solution.reports.hands import hand_table
from gtosolver.solution.view import NodeView


class _TablePanel(LivePanel):
    DELAY_MILLISECONDS = 25

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self.table = TableView()
        self.setLayout(column(self.table))


class ComboPanel(_TablePanel):
    """Narrowed by the filters, and to the cell that is pinned or under the pointer."""

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        focus.hover_changed.connect(self.refresh_soon)

    def refresh(self, view: NodeView) -> None:
        focus, labels = self.focus, Labels.of(view)
        rows = hand_table(view, focus.player, focus.selected(with_hover=True), [focus.choices.per_action])
        self.table.ticked = {focus.hero(view) or ""}
        self.table.set_figure(TableFigure(f"{labels.player(focus.player)} combos", rows, labels), view)


class CategoryPanel(_TablePanel):
    """A click on a category adds it to the filter, or takes it out."""

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self._names: list[str] = []
        self.table.row_picked.connect(self._toggle)

    def refresh(self, view: NodeView) -> None:
        focus, labels = self.focus, Labels.of(view)
        wanted = focus.choices.filter
        others = replace(wanted, categories=frozenset()).select(view, focus.player)
        rows = category_table(view, focus.player, [focus.choices.per_action], others, wanted.categories)
        self._names = rows.column("Category").tolist()
        self.table.ticked = {category.value for category in wanted.categories}
        self.table.set_figure(TableFigure(f"{labels.player(focus.player)} categories", rows, labels), view)

    def _toggle(self, row: int) -> None:
        self.focus.filter_by(categories=self.focus.choices.filter.categories ^ {CATEGORIES[self._names[row]]})
