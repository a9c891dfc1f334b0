"""The main window: its study tabs, navigation rail and stack of pages, kept in step with the workspace.

Menus, tabs, jobs and units share one row, since laptop screens are short. A page is built on its first
visit, and dropped when its study closes.
"""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QMouseEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QMainWindow,
    QMenuBar,
    QPlainTextEdit,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QWidget,
)

from gtodesk.model.preferences import Units, preferences
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.study import SolveStatus, Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.registry import PAGES, PageEntry
from gtodesk.tasks import stop_all_tasks
from gtodesk.widgets.basics import (
    ElidedLabel,
    container,
    divider,
    escape_ampersands,
    hbox,
    plain_tooltip,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.job_bar import JobsButton
from gtodesk.widgets.style import icon, style_window
from gtodesk.window.file_actions import Opener, Saver
from gtodesk.window.menus import (
    Menus,
    ShortcutsDialog,
    add_command,
    shortcut_text,
    shortcuts_of_actions,
    shortcuts_of_page,
    show_about,
)
from gtodesk.window.preflop_jobs import PreflopJobs
from gtodesk.window.recall import Recall, StoreDialog
from gtodesk.window.recovery import Recovery
from gtodesk.window.run_bar import RunBar, SolveController, StudyNotice

_FIRST_SIZE = (1500, 900)
_MAX_TITLE_LENGTH = 34
_MIN_TAB_WIDTH = 190
_PREBUILD_MILLISECONDS = 200
_TOAST_MILLISECONDS = 4000


class MainWindow(QMainWindow):
    """Always holds at least one study: the example, until another is opened."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        style_window(self)
        self.workspace = workspace
        self.opener, self.saver = Opener(self, workspace), Saver(self, workspace)
        self.recovery, self.recall = Recovery(self, workspace), Recall(self, workspace)
        self.top_bar, self.rail, self.run_bar = TopBar(workspace), Rail(), RunBar(workspace)
        self.notice, self.pages = StudyNotice(workspace), PageStack(workspace)
        self.menus = Menus(self.top_bar.menus, workspace, self.opener, self.saver)
        self._entries = {entry.key: entry for entry in PAGES}
        self._page_of_study: dict[Study, str] = {}
        self._page_of_no_study: str | None = None
        self._shown_study: Study | None = None
        self._may_close = False
        self._lay_out()
        self._add_commands()
        self._connect()
        self._restore_geometry()
        self.setAcceptDrops(True)
        self._follow_studies()

    @property
    def page_key(self) -> str:
        current = self.workspace.current
        return self._page_of_no_study or (current and self._page_of_study.get(current)) or "setup"

    def page(self, key: str | None = None) -> QWidget:
        """A page as the current study has it; the one on show unless `key` names another."""
        return self.pages.page(self._entries[key or self.page_key], self.workspace.current)

    def show_page(self, key: str) -> None:
        is_of_study = self._entries[key].of_study
        self._page_of_no_study = None if is_of_study else key
        if is_of_study and self.workspace.current is not None:
            self._page_of_study[self.workspace.current] = key
        self._show_current_page()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_close or self._confirm_close()):
            event.ignore()
            return
        preferences.remember("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.hide()
        self.recovery.stop()
        self.workspace.shut_down()
        stop_all_tasks()
        self.recovery.clear()
        preferences.save()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for path in _local_paths(event.mimeData()):
            self.opener.open(path)
        event.acceptProposedAction()

    def _lay_out(self) -> None:
        self._notices = vbox(self.recovery.notice, self.notice)
        body = vbox(self._notices, self.pages, self.run_bar, spacing=0, grow=[self.pages])
        centre = container(vbox(self.top_bar, hbox(self.rail, body, spacing=0), spacing=0))
        self.setCentralWidget(centre)
        self.toast = Toast(centre)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _add_commands(self) -> None:
        menus, bar = self.menus, self.run_bar
        add_command(menus.file, "&Quit", self.close, "Ctrl+Q")
        menus.solve.addActions([bar.solve_action, bar.pause_action, bar.stop_action])
        add_command(menus.solve, "&Jobs", self.top_bar.jobs.open, "Ctrl+J")
        add_command(menus.solve, "S&tored solves…", lambda: StoreDialog(self).open())
        menus.view.addActions(self.rail.page_actions.actions())
        add_command(menus.help, "&Keyboard shortcuts", self._show_shortcuts, "F1")
        add_command(menus.help, "&About GTO Desk", lambda: show_about(self))

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.studies_changed.connect(self._follow_studies)
        workspace.scheduler.queue_changed.connect(self._refresh)
        workspace.page_requested.connect(self.show_page)
        workspace.paste_requested.connect(self.opener.paste)
        workspace.announced.connect(self.toast.show_message)
        self.pages.history_changed.connect(self._refresh)
        self.rail.chosen.connect(self.show_page)
        self.top_bar.new_requested.connect(self.opener.new)
        self.top_bar.tabs.tabCloseRequested.connect(self._close_tab)
        self.top_bar.tabs.tabBarClicked.connect(self._return_to_study)
        self.recovery.notice_changed.connect(self._refresh)
        self.recovery.restored.connect(self.opener.drop_example)
        PreflopJobs(self, workspace, self.run_bar)
        SolveController(self, workspace, self.run_bar.goal).started.connect(self._show_results)

    def _restore_geometry(self) -> None:
        saved = QByteArray.fromBase64(preferences.recall("geometry", "").encode(errors="ignore"))
        if not self.restoreGeometry(saved):
            room = self.screen().availableSize()
            self.resize(min(_FIRST_SIZE[0], room.width()), min(_FIRST_SIZE[1], room.height()))
            if room.width() < _FIRST_SIZE[0] or room.height() < _FIRST_SIZE[1] + 40:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _follow_studies(self) -> None:
        if not self.workspace.studies:
            self.opener.new()
            return
        for study in self.workspace.studies:
            if study not in self._page_of_study:
                study.changed.connect(self._refresh)
        self._page_of_study = {
            study: self._page_of_study.get(study) or _first_page(study) for study in self.workspace.studies
        }
        if self.workspace.current is not self._shown_study:
            self._shown_study, self._page_of_no_study = self.workspace.current, None
        self._show_current_page()

    def _show_current_page(self) -> None:
        self._refresh()
        self.rail.mark(self.page_key)
        self.pages.show_page(self._entry, self.workspace.current)

    @property
    def _entry(self) -> PageEntry:
        return self._entries[self.page_key]

    def _refresh(self) -> None:
        study = self.workspace.current if self._entry.of_study else None
        is_preflop = self.page_key == "preflop"
        self.top_bar.tabs.refresh()
        self.top_bar.units.setEnabled(not is_preflop)
        self.menus.refresh(study, None if self._entry.of_study else self.page(), is_preflop)
        self.run_bar.refresh(study, is_preflop)
        self.run_bar.setVisible(study is not None)
        self.notice.refresh(study, shows_results=self.page_key == "explore")
        has_notice = not (self.notice.isHidden() and self.recovery.notice.isHidden())
        self._notices.setContentsMargins(10, 8 if has_notice else 0, 10, 0)
        title = study.title if study else self._entry.title
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – GTO Desk")
        self.setWindowModified(study is not None and study.is_modified)

    def _show_results(self, study: Study) -> None:
        if study is self.workspace.current and self.page_key == "setup":
            self.show_page("explore")

    def _return_to_study(self, index: int) -> None:
        if index >= 0 and self.workspace.studies[index] is self.workspace.current:
            self._page_of_no_study = None
            self._show_current_page()

    def _close_tab(self, index: int) -> None:
        self.saver.close(self.workspace.studies[index])

    def _confirm_close(self) -> bool:
        """False too while a save is under way, after which the window closes."""
        pages = [page for page in self.pages.built_pages() if hasattr(page, "confirm_close")]
        if not all(page.confirm_close() for page in pages):
            return False
        return self.saver.confirm_close(list(self.workspace.studies), later=self.close_without_asking)

    def _show_shortcuts(self) -> None:
        entries = [self._entry, *(entry for entry in PAGES if entry.of_study)]
        groups = {entry.title: shortcuts_of_page(self.page(entry.key)) for entry in entries}
        groups |= {
            menu.menuAction().iconText(): shortcuts_of_actions(menu.actions()) for menu in self.menus.all
        }
        ShortcutsDialog(self, groups).open()


def _first_page(study: Study) -> str:
    return "explore" if study.solve else "preflop" if study.is_preflop_only else "setup"


def _local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class TopBar(QFrame):
    """The menus, the tabs, the Jobs button and the choice of units."""

    new_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.menus = QMenuBar(self)
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.tabs = StudyTabs(workspace)
        self.new_button = QToolButton()
        self.new_button.setIcon(icon("plus"))
        self.new_button.setText("New spot")
        self.new_button.setToolTip("New spot")
        self.new_button.setProperty("role", "quiet")
        self.new_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.new_button.clicked.connect(self.new_requested)
        self.units = Segmented(
            [("Chips", Units.CHIPS), ("BB", Units.BIG_BLINDS), ("% pot", Units.POT), ("$", Units.MONEY)]
        )
        self.units.setToolTip(
            plain_tooltip(
                "The units of results. Big blinds need the spot's big blind, and money a tournament."
            )
        )
        self.units.changed.connect(self._choose_units)
        self.jobs = JobsButton(workspace.scheduler)
        layout = hbox(self.menus, self.tabs, self.new_button, None, self.jobs, self.units, spacing=8)
        layout.setContentsMargins(6, 0, 10, 1)
        layout.setAlignment(self.menus, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(layout)
        self._shown_units = preferences.units
        self._show_units()
        preferences.changed.connect(self._show_units)

    def _choose_units(self, units: Units) -> None:
        preferences.units = units

    def _show_units(self) -> None:
        units, study = preferences.units, self._workspace.current
        is_new = units is not self._shown_units
        self._shown_units = units
        self.units.set_value(units)
        if not is_new:
            return
        if units is Units.BIG_BLINDS and study is not None and not study.draft.text("big_blind"):
            self._workspace.announce(
                "This spot has no big blind, so it is shown in chips. Give it one in Set up."
            )
        elif units is Units.MONEY and study is not None and not study.draft.get("tournament"):
            self._workspace.announce("Only a tournament has prize money, so this spot is shown in chips.")


class StudyTabs(QTabBar):
    """Mirrors the workspace's studies."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(movable=True, tabsClosable=True, expanding=False)
        self._workspace = workspace
        self._is_mirroring = False
        self.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.currentChanged.connect(self._select)
        self.tabMoved.connect(lambda old, new: workspace.move(old, new))

    def refresh(self) -> None:
        studies = self._workspace.studies
        self._is_mirroring = True
        while self.count() > len(studies):
            self.removeTab(self.count() - 1)
        while self.count() < len(studies):
            self.addTab("")
        for index, study in enumerate(studies):
            if self.tabText(index) != (text := escape_ampersands(_tab_text(study))):
                self.setTabText(index, text)
            self.setTabToolTip(index, plain_tooltip(str(study.path or study.title)))
        if self._workspace.current is not None:
            self.setCurrentIndex(studies.index(self._workspace.current))
        self._is_mirroring = False

    def minimumTabSizeHint(self, index: int) -> QSize:
        """Many tabs scroll, rather than shrink until none can be told apart."""
        whole = self.tabSizeHint(index)
        return QSize(min(whole.width(), _MIN_TAB_WIDTH), whole.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() is Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)

    def _select(self, index: int) -> None:
        if not self._is_mirroring and index >= 0:
            self._workspace.select(self._workspace.studies[index])


def _tab_text(study: Study) -> str:
    title = study.title
    if len(title) > _MAX_TITLE_LENGTH:
        title = f"{title[: _MAX_TITLE_LENGTH - 9].rstrip()}…{title[-8:]}"
    solve = study.solve
    if study.preflop.job is not None:
        return f"{title} · {'refining' if study.preflop.work is PreflopWork.REFINE else 'solving'}"
    if solve is None or solve.status is SolveStatus.DONE:
        return f"{title} •" if study.is_modified else title
    if solve.is_working:
        # In steps of ten, or the tabs would shuffle at every iteration.
        return f"{title} · {int((solve.fraction_done or 0) * 10) * 10}%"
    return f"{title} · {solve.status.name.lower()}"


class Rail(QFrame):
    """The navigation rail: a button for each page."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.page_actions = QActionGroup(self)
        layout = vbox(spacing=4)
        layout.setContentsMargins(5, 10, 6, 10)
        for index, entry in enumerate(PAGES):
            if index and entry.of_study != PAGES[index - 1].of_study:
                layout.addWidget(divider(60, 1))
            self.buttons[entry.key] = self._button(entry, index + 1)
            layout.addWidget(self.buttons[entry.key])
        layout.addStretch(1)
        self.setLayout(layout)

    def mark(self, key: str) -> None:
        self.buttons[key].defaultAction().setChecked(True)

    def _button(self, entry: PageEntry, number: int) -> QToolButton:
        action = QAction(icon(entry.key), entry.title, self.page_actions)
        action.setCheckable(True)
        action.setIconVisibleInMenu(False)
        action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        action.setToolTip(f"{entry.title} ({shortcut_text(action)})")
        action.triggered.connect(lambda: self.chosen.emit(entry.key))
        button = QToolButton()
        button.setDefaultAction(action)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setIconSize(QSize(22, 22))
        button.setFixedSize(60, 54)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button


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
            holder.content.addWidget(page)  # last, since each change of parent restyles the whole page
            page.show()
        return self._pages[key]

    def _drop(self, study: Study) -> None:
        for key in [key for key in self._pages if key[1] is study]:
            _, area = self._pages.pop(key)
            self.removeWidget(area)
            area.deleteLater()


class _PageHolder(QWidget):
    """Makes a page scroll only when it cannot shrink, not whenever wrapped text would like more room."""

    def __init__(self) -> None:
        super().__init__()
        self.content = vbox()
        self.setLayout(self.content)

    def heightForWidth(self, width: int) -> int:
        return self.minimumSizeHint().height()


class Toast(ElidedLabel):
    """A message that floats over the page for a few seconds."""

    def __init__(self, area: QWidget) -> None:
        super().__init__()
        self._area = area
        self.setParent(area)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_TOAST_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_message(self, text: str) -> None:
        self.setText(text)
        self.resize(min(self.sizeHint().width() + 8, self._area.width() - 40), self.sizeHint().height())
        self.move((self._area.width() - self.width()) // 2, self._area.height() - self.height() - 76)
        self.show()
        self.raise_()
        self._timer.start()
