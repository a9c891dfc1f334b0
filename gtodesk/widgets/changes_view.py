"""Two strategies side by side, with the kinds of hands that changed. The details are a click away."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent

from gtodesk.figures.tables import TableFigure
from gtodesk.model.changes import kinds_table, place_text
from gtodesk.model.labels import Labels
from gtodesk.widgets.basics import ElidedLabel, Label, button, container, hbox, plain_tooltip, splitter, vbox
from gtodesk.widgets.figure_views import ComparisonView, TableView
from gtosolver.reports import NodeComparison
from gtosolver.solution import NodeView

_SIDE_WIDTHS = (350, 440)
_SIDE_SHARE = 0.3
_LEAST_WIDTH_WITH_SIDE = 720


class Headline(ElidedLabel):
    """A view's answer in one sentence. Its tooltip has all of it, where the window is too narrow."""

    def __init__(self) -> None:
        super().__init__(role="title")

    def say(self, text: str, meaning: str = "") -> None:
        self.setText(text)
        self.setToolTip(plain_tooltip(f"{text}\n{meaning}".strip()))


class ChangesView(ComparisonView):
    """`side` holds the table of kinds, and has room for the owner's. An owner that `fills_kinds` sets it."""

    def __init__(self, fills_kinds: bool = False) -> None:
        self._fills_kinds = fills_kinds
        super().__init__()

    @property
    def comparison(self) -> NodeComparison | None:
        return self._shown[0] if self._shown else None

    def clear(self) -> None:
        super().clear()
        self.kinds.set_figure(None)
        self.place.clear()

    def minimumSizeHint(self) -> QSize:
        """The side gives way in a narrow window, so it must not hold the window wide."""
        return QSize(self._top.minimumSize().width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _lay_out(self) -> None:
        self.place, self.kinds = ElidedLabel(role="muted"), TableView()
        tip = "Show each hand's difference, as a grid and a table"
        self.details_button = button("Details", self._toggle, "quiet", tip)
        self.details_button.setCheckable(True)
        self.side = vbox(self.kinds, grow=[self.kinds])
        self._side, self._choice = (
            container(self.side),
            container(hbox(Label("Difference in", "muted"), self.change)),
        )
        top = self._top = hbox(self.place, self.header, self._choice, self.details_button, grow=[self.place])
        above = container(hbox(self.grids, self._side, spacing=12, grow=[self.grids]))
        parts = splitter({above: 7000, self.table: 2400}, Qt.Orientation.Vertical)
        self.setLayout(vbox(top, parts, spacing=2, grow=[parts]))
        self._fit()

    def _toggle(self) -> None:
        self._fit()
        self.show_change("")

    def _fit(self) -> None:
        has_details, (least, most) = self.details_button.isChecked(), _SIDE_WIDTHS
        for part in (self.table, self._choice):
            part.setHidden(not has_details)
        self._side.setHidden(has_details or self.width() < _LEAST_WIDTH_WITH_SIDE)
        self._side.setFixedWidth(min(max(round(_SIDE_SHARE * self.width()), least), most))

    def _difference(self) -> str | None:
        return super()._difference() if self.details_button.isChecked() else None

    def _redraw(self) -> None:
        super()._redraw()
        if (comparison := self.comparison) and isinstance(view := comparison.views[1], NodeView):
            labels = Labels.of(view, comparison.player)
            self.place.setText(place_text(view.position, labels))
            self.place.setToolTip(plain_tooltip(self.place.text()))
            if not self._fills_kinds:
                self.kinds.set_figure(
                    TableFigure("Hands that changed", kinds_table(comparison, labels), labels), view
                )
