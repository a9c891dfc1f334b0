"""Builds pages on their first visit, shows one, and drops those of closed studies."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from gtodesk.pages.registry import PageEntry
from gtodesk.state.desk import Desk
from gtodesk.state.study import Study
from gtodesk.widgets.basics import column, scrolled


class _Holder(QWidget):
    """Makes a page scroll only when it cannot shrink, not whenever wrapped text would like more room."""

    def __init__(self, page: QWidget) -> None:
        super().__init__()
        self.setLayout(column(page))

    def heightForWidth(self, width: int) -> int:
        return self.minimumSizeHint().height()


class PageStack(QStackedWidget):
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

    def prepare(self, entry: PageEntry, study: Study | None) -> None:
        """Build and style a page ahead of its first visit."""
        for widget in self.page(entry, study).findChildren(QWidget):
            widget.ensurePolished()

    def built_pages(self) -> list[QWidget]:
        return [page for page, _ in self._pages.values()]

    def _build(self, entry: PageEntry, study: Study | None) -> tuple[QWidget, QWidget]:
        key = (entry.key, study if entry.of_study else None)
        if key not in self._pages:
            page = entry.load()(self._desk, study) if entry.of_study else entry.load()(self._desk)
            self._pages[key] = (page, scrolled(_Holder(page)))
            self.addWidget(self._pages[key][1])
        return self._pages[key]

    def _drop(self, study: Study) -> None:
        for key in [key for key in self._pages if key[1] is study]:
            _, area = self._pages.pop(key)
            self.removeWidget(area)
            area.deleteLater()
