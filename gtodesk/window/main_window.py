"""The main window: its tabs, rail, pages and run bar, kept in step with the workspace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QRect, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from gtodesk.model.kept_tabs import comes_back_whole
from gtodesk.model.preferences import preferences
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.registry import PAGES, PageEntry
from gtodesk.tasks import stop_all_tasks
from gtodesk.widgets.basics import container, hbox, screen_room, vbox
from gtodesk.widgets.exports import PictureDialog, strategy_first
from gtodesk.widgets.figure_views import visible_figures
from gtodesk.widgets.style import style_window
from gtodesk.window.file_actions import Opener, Saver
from gtodesk.window.lesson_pane import LessonPane
from gtodesk.window.menus import (
    Menus,
    ShortcutsDialog,
    add_command,
    shortcuts_of_actions,
    shortcuts_of_page,
    show_about,
)
from gtodesk.window.page_stack import PageStack
from gtodesk.window.preflop_jobs import PreflopJobs
from gtodesk.window.rail import Rail
from gtodesk.window.recall import Recall, StoreDialog
from gtodesk.window.recovery import Recovery
from gtodesk.window.run_bar import RunBar
from gtodesk.window.solve_controller import SolveController
from gtodesk.window.study_notice import StudyNotice
from gtodesk.window.toast import Toast
from gtodesk.window.top_bar import TopBar

_FIRST_SIZE = QSize(1500, 900)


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
        self.lesson = LessonPane(workspace)
        self.menus = Menus(self.top_bar.menus, workspace, self.opener, self.saver)
        self._entries = {entry.key: entry for entry in PAGES}
        self._page_of_study: dict[Study, str] = {}
        self._page_of_no_study: str | None = None
        self._last_section: dict[tuple[str, Study | None], str] = {}  # by the entry of the rail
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
        if self.workspace.is_shut_down:
            return
        if not (self._may_close or self._confirm_close()):
            event.ignore()
            return
        preferences.remember("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.hide()
        self.recovery.stop()
        self.recovery.keep_tabs(self._page_of_study.__getitem__)
        self.workspace.shut_down()
        stop_all_tasks()
        self.recovery.clear()
        preferences.save()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.lesson.fit(self._beside, self.width())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_dropped(_local_paths(event.mimeData()), imports_one_hand=self.page_key == "hands")
        event.acceptProposedAction()

    def _lay_out(self) -> None:
        self._notices = vbox(self.recovery.notice, self.notice)
        self._beside = beside = hbox(self.pages, self.lesson, spacing=0, grow=[self.pages])
        body = hbox(self.rail, vbox(self._notices, beside, spacing=0, grow=[beside]), spacing=0)
        centre = container(vbox(self.top_bar, body, self.run_bar, spacing=0, grow=[body]))
        self.setCentralWidget(centre)
        self.toast = Toast(centre, self._toast_room)
        self.toast.follow(self.run_bar, self.run_bar.report, self.top_bar.jobs, self.top_bar.new_button)
        self.toast.ended.connect(self.top_bar.free_toast_room)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _add_commands(self) -> None:
        menus, bar = self.menus, self.run_bar
        menus.export_picture.triggered.connect(self._export_picture)
        rename = add_command(menus.edit, "Re&name tab…", self._rename_tab, "Shift+F2")
        menus.edit.insertSeparator(rename)
        add_command(menus.file, "&Quit", self.close, "Ctrl+Q")
        menus.solve.addActions([bar.solve_action, bar.pause_action, bar.stop_action])
        add_command(menus.solve, "&Jobs", self.top_bar.jobs.open, "Ctrl+J")
        add_command(menus.solve, "S&tored solves…", lambda: StoreDialog(self).open())
        menus.view.addActions(self.rail.page_actions.actions())
        for entry in PAGES:
            if entry.within:
                add_command(menus.view, entry.title, partial(self.show_page, entry.key))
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
        self.rail.chosen.connect(self._return_to_entry)
        self.top_bar.new_requested.connect(self.opener.new)
        self.top_bar.tabs.tabCloseRequested.connect(self._close_tab)
        self.top_bar.tabs.tabBarClicked.connect(self._return_to_study)
        self.recovery.notice_changed.connect(self._refresh)
        self.recovery.restored.connect(self.opener.drop_example)
        self.recovery.tab_reopened.connect(self._place_tab)
        PreflopJobs(self, workspace, self.run_bar)
        SolveController(self, workspace, self.run_bar.goal).started.connect(self._show_results)

    def _restore_geometry(self) -> None:
        saved = QByteArray.fromBase64(preferences.recall("geometry", "").encode(errors="ignore"))
        if not self.restoreGeometry(saved):
            self.resize(_FIRST_SIZE)
        if (fitting := self.size().boundedTo(screen_room(self))) != self.size():
            self.resize(fitting)
            self.move(self.screen().availableGeometry().topLeft())
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _toast_room(self, wanted: int, least: int) -> QRect:
        if self.run_bar.isHidden():
            return self.top_bar.make_toast_room(wanted, least)
        self.top_bar.free_toast_room()
        return self.run_bar.report.geometry().translated(self.run_bar.pos())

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
        owners = (None, *self.workspace.studies)
        self._last_section = {place: key for place, key in self._last_section.items() if place[1] in owners}
        if self.workspace.current is not self._shown_study:
            self._shown_study, self._page_of_no_study = self.workspace.current, None
        self._show_current_page()

    def _return_to_entry(self, key: str) -> None:
        """At the section where it was left, or from within it at its first."""
        last = self._last_section.get(self._place_in_rail(key), key)
        self.show_page(key if last == self.page_key else last)

    def _place_in_rail(self, key: str) -> tuple[str, Study | None]:
        return key, self.workspace.current if self._entries[key].of_study else None

    def _show_current_page(self) -> None:
        self._last_section[self._place_in_rail(self._entry.within or self.page_key)] = self.page_key
        self._refresh()
        self.rail.mark(self._entry)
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

    def _export_picture(self) -> None:
        if figures := strategy_first(visible_figures(self.page())):
            PictureDialog(self.page(), *figures[0]).open()
        else:
            self.workspace.announce("No strategy or chart is on show. Go to one in Explore first.")

    def _rename_tab(self) -> None:
        if study := self.workspace.current:
            self.top_bar.tabs.rename(study)

    def _place_tab(self, study: Study, page: str, was_current: bool) -> None:
        """It comes to the front only if the user has not started on anything."""
        if page in self._entries and self._entries[page].of_study:
            self._page_of_study[study] = page
        if was_current and self._page_of_no_study is None and self.opener.is_on_example:
            self.workspace.select(study)

    def _close_tab(self, index: int) -> None:
        self.saver.close(self.workspace.studies[index])

    def _confirm_close(self) -> bool:
        """False too while a save is under way, after which the window closes."""
        pages = [page for page in self.pages.built_pages() if hasattr(page, "confirm_close")]
        if not all(page.confirm_close() for page in pages):
            return False
        are_kept = self.recovery.keep_tabs(self._page_of_study.__getitem__)
        studies = [study for study in self.workspace.studies if not (are_kept and comes_back_whole(study))]
        return self.saver.confirm_close(studies, self.close_without_asking, are_kept)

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
