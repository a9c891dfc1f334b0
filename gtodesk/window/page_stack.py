"""The stack of pages. A page is built on its first visit, and dropped when its study closes."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.registry import PageEntry, sections_of
from gtodesk.widgets.basics import hbox, named, scrolled, vbox
from gtodesk.widgets.controls import Segmented

_PREBUILD_MILLISECONDS = 200


class PageStack(QStackedWidget):
    """The pages that have been built: one of each for every study, and one of each that is of no study."""

    history_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._pages: dict[tuple[str, Study | None], tuple[QWidget, QWidget]] = {}
        workspace.study_closed.connect(self._drop)

    def page(self, entry: PageEntry, study: Study | None) -> QWidget:
        return self._build(entry, study)[0]

    def show_page(self, entry: PageEntry, study: Study | None) -> None:
        page, area = self._build(entry, study)
        if area is not self.currentWidget():
            self.setCurrentWidget(area)
            page.setFocus()

    def prebuild(self, entry: PageEntry) -> None:
        """From now on, build this page for each study soon after it is shown, ahead of the first visit."""
        timer = QTimer(self, singleShot=True, interval=_PREBUILD_MILLISECONDS)
        timer.timeout.connect(lambda: self.page(entry, self._workspace.current).ensurePolished())
        self.currentChanged.connect(lambda: timer.start())
        timer.start()

    def built_pages(self) -> list[QWidget]:
        return [page for page, _ in self._pages.values()]

    def _build(self, entry: PageEntry, study: Study | None) -> tuple[QWidget, QWidget]:
        key = (entry.key, study if entry.of_study else None)
        if key not in self._pages:
            page = entry.load()(self._workspace, study) if entry.of_study else entry.load()(self._workspace)
            for field in (*page.findChildren(QLineEdit), *page.findChildren(QPlainTextEdit)):
                field.setAcceptDrops(False)  # a file dropped there is opened, not typed in as a path
            if hasattr(page, "history_changed"):
                page.history_changed.connect(self.history_changed)
            holder = _PageHolder()
            self._pages[key] = (page, scrolled(holder))
            self.addWidget(self._pages[key][1])
            self._add_switch(entry, page, holder)
            holder.content.addWidget(page, 1)  # last, since each change of parent restyles the whole page
            page.show()
        return self._pages[key]

    def _add_switch(self, entry: PageEntry, page: QWidget, holder: "_PageHolder") -> None:
        """Between the pages that share an entry of the rail."""

        def choose(key: str) -> None:
            switch.set_value(entry.key)
            self._workspace.show_page(key)

        if len(sections := sections_of(entry)) < 2:
            return
        switch = named(Segmented([(each.section, each.key) for each in sections]), "Section")
        switch.setObjectName("sections")
        switch.set_value(entry.key)
        switch.changed.connect(choose)
        if hasattr(page, "first_row"):
            page.first_row.insertWidget(0, switch)
        else:
            holder.content.addLayout(row := hbox(switch, None))
            row.setContentsMargins(10, 8, 10, 0)

    def _drop(self, study: Study) -> None:
        for key in [key for key in self._pages if key[1] is study]:
            _, area = self._pages.pop(key)
            self.removeWidget(area)
            area.deleteLater()


class _PageHolder(QWidget):
    """Makes a page scroll only when it cannot shrink, not whenever wrapped text would like more room."""

    def __init__(self) -> None:
        super().__init__()
        self.content = vbox(spacing=0)
        self.setLayout(self.content)

    def heightForWidth(self, width: int) -> int:
        return self.minimumSizeHint().height()
