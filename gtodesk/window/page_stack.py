"""Builds pages on their first visit, shows one, and drops those of closed studies."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

from gtodesk.pages.registry import PageEntry
from gtodesk.state.desk import Desk
from gtodesk.state.study import Study
from gtodesk.widgets.basics import column, scrolled

_READY_MILLISECONDS = 200


class _Holder(QWidget):
    """Makes a page scroll only when it cannot shrink, not whenever wrapped text would like more room."""

    def __init__(self) -> None:
        super().__init__()
        self.content = column()
        self.setLayout(self.content)

    def heightForWidth(self, width: int) -> int:
        return self.minimumSizeHint().height()


class PageStack(QStackedWidget):
    history_changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._pages: dict[tuple[str, Study | None], tuple[QWidget, QWidget]] = {}
        desk.study_closed.connect(self._drop)

    def page(self, entry: PageEntry, study: Study | None) -> QWidget:
        return self._build(entry, study)[0]

    def show_page(self, entry: PageEntry, study: Study | None) -> None:
        page, area = self._build(entry, study)
        if area is not self.currentWidget():
            self.setCurrentWidget(area)
            page.setFocus()

    def keep_ready(self, entry: PageEntry) -> None:
        """From now on, build this page for each study soon after it is shown, ahead of the first visit."""
        timer = QTimer(self, singleShot=True, interval=_READY_MILLISECONDS)
        timer.timeout.connect(lambda: self.page(entry, self._desk.current).ensurePolished())
        self.currentChanged.connect(lambda: timer.start())
        timer.start()

    def built_pages(self) -> list[QWidget]:
        return [page for page, _ in self._pages.values()]

    def _build(self, entry: PageEntry, study: Study | None) -> tuple[QWidget, QWidget]:
        key = (entry.key, study if entry.of_study else None)
        if key not in self._pages:
            page = entry.load()(self._desk, study) if entry.of_study else entry.load()(self._desk)
            for field in (*page.findChildren(QLineEdit), *page.findChildren(QPlainTextEdit)):
                field.setAcceptDrops(False)  # a file dropped there is opened, not typed in as a path
            if hasattr(page, "history_changed"):
                page.history_changed.connect(self.history_changed)
            holder = _Holder()
            self._pages[key] = (page, scrolled(holder))
            self.addWidget(self._pages[key][1])
            holder.content.addWidget(page)  # last, since each change of parent restyles the whole page
            page.show()
        return self._pages[key]

    def _drop(self, study: Study) -> None:
        for key in [key for key in self._pages if key[1] is study]:
            _, area = self._pages.pop(key)
            self.removeWidget(area)
            area.deleteLater()
