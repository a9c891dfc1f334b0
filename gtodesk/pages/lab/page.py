"""The Lab page: a tab for each kind of small game. It opens on poker."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from gtodesk.model.undo import Document
from gtodesk.model.workspace import Workspace
from gtodesk.pages.lab.matrix_games import MatrixTab
from gtodesk.pages.lab.skill_model import SkillTab
from gtodesk.pages.lab.toy_games import NutsOrAirTab, ZeroOneTab
from gtodesk.widgets.basics import container, hbox, tabbed, vbox
from gtosolver.lab import LabGame, Sheet, SkillFile, ZeroOne


class LabPage(QWidget):
    history_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.matrix, self.skill = MatrixTab(workspace), SkillTab(workspace)
        self.zero_one, self.nuts_or_air = ZeroOneTab(workspace), NutsOrAirTab(workspace)
        titles = ("Nuts or air", "The [0,1] game", "Matrix games", "Skill model")
        tabs = (self.nuts_or_air, self.zero_one, self.matrix, self.skill)
        self.tabs = tabbed(dict(zip(titles, tabs, strict=True)))
        for tab in tabs:
            tab.setContentsMargins(0, 6, 0, 0)
        self.first_row = hbox()
        self.first_row.setContentsMargins(0, 0, 12, 2)
        self.tabs.setCornerWidget(container(self.first_row), Qt.Corner.TopLeftCorner)
        self.setLayout(vbox(self.tabs))
        self.setContentsMargins(10, 4, 10, 10)
        workspace.game_requested.connect(self.open)
        workspace.game_recovered.connect(self._recover)
        self.tabs.currentChanged.connect(self._announce_history)
        self.matrix.editor.document.changed.connect(self._announce_history)
        self.skill.editor.document.changed.connect(self._announce_history)

    @property
    def history(self) -> Document[Sheet] | Document[SkillFile] | None:
        tab = self.tabs.currentWidget()
        return tab.editor.document if isinstance(tab, MatrixTab | SkillTab) else None

    def open(self, game: LabGame, title: str, opponent: tuple[str, ...] = ()) -> None:
        if isinstance(game, Sheet):
            self.tabs.setCurrentWidget(self.matrix)
            self.matrix.open(game, title, opponent)
        elif isinstance(game, SkillFile):
            self.tabs.setCurrentWidget(self.skill)
            if self.skill.editor.open(game, title):
                self.skill.results.setCurrentWidget(self.skill.mixes)
        elif isinstance(game, ZeroOne):
            self.tabs.setCurrentWidget(self.zero_one)
            self.zero_one.open(game)
        else:
            self.tabs.setCurrentWidget(self.nuts_or_air)
            self.nuts_or_air.open(game)

    def save(self, ask: bool) -> None:
        if isinstance(tab := self.tabs.currentWidget(), MatrixTab | SkillTab):
            tab.editor.save(ask)
        else:
            self._workspace.announce(
                "To save this game, press Solve and explore, and save the tab that opens."
            )

    def confirm_close(self) -> bool:
        return self.matrix.editor.confirm_close() and self.skill.editor.confirm_close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The table shows a selected cell even while the keyboard is elsewhere."""
        tab = self.tabs.currentWidget()
        if event.matches(QKeySequence.StandardKey.Paste) and isinstance(tab, MatrixTab | SkillTab):
            tab.editor.table.setFocus()
            tab.editor.table.paste()
        else:
            super().keyPressEvent(event)

    def _announce_history(self) -> None:
        self.history_changed.emit()

    def _recover(self, game: Sheet | SkillFile, title: str) -> None:
        if isinstance(game, Sheet):
            self.tabs.setCurrentWidget(self.matrix)
            self.matrix.editor.document.replace(game, title)
        else:
            self.tabs.setCurrentWidget(self.skill)
            self.skill.editor.document.replace(game, title)
