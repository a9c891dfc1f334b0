"""The small parts that the lab's tabs share."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from gtodesk.drawing.labels import PlainLabels
from gtodesk.drawing.tables import HEADING_HEIGHT, ROW_HEIGHT, TableFigure
from gtodesk.widgets.basics import Label, row
from gtodesk.widgets.exports import ExportButton
from gtodesk.widgets.number_boxes import number_box
from gtodesk.widgets.on_show import figures_on_show
from gtodesk.widgets.table_view import TableView
from gtosolver.solution.reports.table import Table

FOUR_DECIMALS = PlainLabels("{:z.4f}".format)
_SCROLL_BAR = 12


def named(box: QWidget) -> tuple[QWidget, QWidget]:
    return Label(box.accessibleName(), "muted"), box


class NumberSlider(QWidget):
    """A slider in whole steps, and a box for the exact value."""

    changed = Signal()

    def __init__(self, name: str, low: int, high: int, value: float) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(name)
        self.box = number_box(name, low, high, value, self._follow_box, decimals=2)
        self.set_range(low, high)
        self.slider.setValue(round(value))
        self.slider.valueChanged.connect(self.box.setValue)
        self.setLayout(row(Label(name, "muted"), self.slider, self.box, spacing=8))

    @property
    def value(self) -> float:
        return self.box.value()

    def set_range(self, low: int, high: int) -> None:
        self.slider.setRange(low, high)
        self.box.setRange(low, high)

    def _follow_box(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(self.value))
        self.changed.emit()


class ShortTable(TableView):
    """As high as its rows, up to `most_rows`."""

    def __init__(self, most_rows: int = 8) -> None:
        super().__init__()
        self.most_rows = most_rows
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_rows(self, title: str, rows: Table, labels: PlainLabels) -> None:
        self.set_figure(TableFigure(title, rows, labels))
        self.setFixedHeight(HEADING_HEIGHT + ROW_HEIGHT * min(len(rows), self.most_rows) + _SCROLL_BAR)


def export_button(owner: QWidget) -> ExportButton:
    """Offers every chart and table that is on show in `owner`."""

    return ExportButton(lambda: figures_on_show(owner))
