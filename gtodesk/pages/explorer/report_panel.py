"""The frame of a view that shows a report as a figure beside a table."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QSplitter, QStackedLayout, QWidget

from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.pages.explorer.reporter import Reporter
from gtodesk.widgets.basics import EmptyState
from gtodesk.widgets.figure_view import FigureView
from gtodesk.widgets.notice import Notice
from gtodesk.widgets.table_view import TableView


class ReportPanel(LivePanel):
    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self.chart, self.table, self.notice, self.empty = FigureView(), TableView(), Notice(), EmptyState()
        self.reporter = Reporter(self, focus.study)
        self.reporter.ready.connect(self.refresh_soon)
        self.reporter.due.connect(self.refresh_soon)
        self.reporter.failed.connect(self._complain)
        self._parts = QSplitter(childrenCollapsible=False)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._parts)
        self._stack.addWidget(self.empty)

    def arrange(self, left: QLayout, right: QLayout, sizes: list[int]) -> None:
        for layout in (left, right):
            side = QWidget()
            side.setLayout(layout)
            self._parts.addWidget(side)
        self._parts.setHandleWidth(14)
        self._parts.setSizes(sizes)

    def explain(self, title: str, text: str) -> None:
        """Say why there is no report here."""
        self.reporter.forget()
        self.blank()
        self.empty.set_text(title, text)
        self._stack.setCurrentWidget(self.empty)

    def show_parts(self) -> None:
        self._stack.setCurrentWidget(self._parts)

    def blank(self) -> None:
        self.chart.set_figure(None)
        self.table.set_figure(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.reporter.stop()

    def _complain(self, text: str) -> None:
        self.notice.show_message(text, "error")
