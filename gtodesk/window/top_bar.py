"""The top bar. Menus, tabs, jobs and units share one row, since laptop screens are short."""

from PySide6.QtCore import QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenuBar, QSizePolicy, QTabBar, QToolButton

from gtodesk.model.preferences import Units, preferences
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.solve import SolveStatus
from gtodesk.model.study import MAX_NAME_LENGTH, Study
from gtodesk.model.tab_names import short_name, tab_names
from gtodesk.model.workspace import Workspace
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import escape_ampersands, hbox, plain_tooltip
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.job_bar import JobsButton
from gtodesk.widgets.style import icon

_SPACING, _ANY_WIDTH = 4, 100_000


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
            plain_tooltip("The units of amounts and EVs. BB needs the spot's big blind, and $ a tournament.")
        )
        self.units.changed.connect(self._choose_units)
        self.jobs = JobsButton(workspace.scheduler)
        layout = hbox(self.menus, self.tabs, self.new_button, None, self.jobs, self.units, spacing=_SPACING)
        layout.setContentsMargins(4, 0, 8, 1)
        layout.setAlignment(self.menus, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(layout)
        self._shown_units = preferences.units
        self._show_units()
        preferences.changed.connect(self._show_units)

    def make_toast_room(self, wanted: int, least: int) -> QRect:
        """Left of the Jobs button. Tabs that leave less than `least` scroll, until `free_toast_room`."""
        right, button = self.jobs.x() - _SPACING, self.new_button.width() + 2 * _SPACING
        self.tabs.setMaximumWidth(max(right - least - button - self.tabs.x(), 1))
        left = max(self.new_button.geometry().right() + _SPACING, right - wanted)
        return QRect(left, 0, right - left, self.height() - 1)

    def free_toast_room(self) -> None:
        self.tabs.setMaximumWidth(_ANY_WIDTH)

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
                "This spot has no big blind, so it is shown in chips. Give it one in Spot."
            )
        elif units is Units.MONEY and study is not None and not study.draft.get("tournament"):
            shown = "big blinds" if study.draft.text("big_blind") else "chips"
            self._workspace.announce(f"Only a tournament has prize money, so this spot is shown in {shown}.")


class StudyTabs(QTabBar):
    """Mirrors the workspace's studies."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(movable=True, tabsClosable=True, expanding=False)
        self._workspace = workspace
        self._is_mirroring = False
        self.setElideMode(Qt.TextElideMode.ElideNone)  # Many tabs scroll, rather than shrink.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.currentChanged.connect(self._select)
        self.tabBarDoubleClicked.connect(self._rename_at)
        self.tabMoved.connect(lambda old, new: workspace.move(old, new))

    def refresh(self) -> None:
        studies = self._workspace.studies
        self._is_mirroring = True
        while self.count() > len(studies):
            self.removeTab(self.count() - 1)
        while self.count() < len(studies):
            self.addTab("")
        for index, (study, name) in enumerate(zip(studies, tab_names(studies), strict=True)):
            if self.tabText(index) != (text := escape_ampersands(_tab_text(study, name))):
                self.setTabText(index, text)
            self.setTabToolTip(index, plain_tooltip(f"{study.path or study.title}\nDouble-click to rename."))
        if self._workspace.current is not None:
            self.setCurrentIndex(studies.index(self._workspace.current))
        self._is_mirroring = False

    def rename(self, study: Study) -> None:
        text = f"Up to {MAX_NAME_LENGTH} letters. Leave it empty to name the tab after its spot or file."
        shown = study.given_name or short_name(study.title)
        name = dialogs.ask_text(self.window(), "Rename the tab", text, shown)
        if name is not None and name != shown:
            study.rename(name)

    def _rename_at(self, index: int) -> None:
        if index >= 0:
            self.rename(self._workspace.studies[index])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Qt stays scrolled as far as a narrower bar needed, which hides tabs beside empty room."""
        super().resizeEvent(event)
        if self.tabRect(0).left() < 0:
            with QSignalBlocker(self):
                for index in (0, self.currentIndex()):
                    self.setCurrentIndex(index)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() is Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)

    def _select(self, index: int) -> None:
        if not self._is_mirroring and index >= 0:
            self._workspace.select(self._workspace.studies[index])


def _tab_text(study: Study, title: str) -> str:
    solve = study.solve
    if study.preflop.job is not None:
        return f"{title} · {'refining' if study.preflop.work is PreflopWork.REFINE else 'solving'}"
    if solve is None or solve.status is SolveStatus.DONE:
        return f"{title} •" if study.is_modified else title
    if solve.is_working:
        # In steps of ten, or the tabs would shuffle at every iteration.
        return f"{title} · {int((solve.fraction_done or 0) * 10) * 10}%"
    return f"{title} · {solve.status.name.lower()}"
