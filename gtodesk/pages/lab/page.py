"""The page: a tab for each kind of small game."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from gtodesk.pages.lab.matrix_tab import MatrixTab
from gtodesk.pages.lab.nuts_or_air_tab import NutsOrAirTab
from gtodesk.pages.lab.skill_tab import SkillTab
from gtodesk.pages.lab.zero_one_tab import ZeroOneTab
from gtodesk.state.desk import Desk
from gtodesk.state.document import Document
from gtodesk.widgets.basics import column
from gtosolver.games.lessons import LabGame
from gtosolver.games.sheet import Sheet
from gtosolver.games.skill.file import SkillFile
from gtosolver.games.toys.zero_one import ZeroOne


class LabPage(QWidget):
    history_changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.matrix, self.skill = MatrixTab(desk), SkillTab(desk)
        self.zero_one, self.nuts_or_air = ZeroOneTab(desk), NutsOrAirTab(desk)
        self.tabs = QTabWidget(documentMode=True)
        for tab, title in (
            (self.matrix, "Matrix games"),
            (self.skill, "Skill model"),
            (self.zero_one, "The [0,1] game"),
            (self.nuts_or_air, "Nuts or air"),
        ):
            tab.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(tab, title)
        self.setLayout(column(self.tabs))
        self.setContentsMargins(10, 4, 10, 10)
        desk.game_requested.connect(self.open)
        desk.game_recovered.connect(self._recover)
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
            self.skill.editor.open(game, title)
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
            self._desk.announce("To save this game, press Solve and explore, and save the tab that opens.")

    def confirm_close(self) -> bool:
        return self.matrix.editor.confirm_close() and self.skill.editor.confirm_close()

    def _announce_history(self) -> None:
        self.history_changed.emit()

    def _recover(self, game: Sheet | SkillFile, title: str) -> None:
        if isinstance(game, Sheet):
            self.tabs.setCurrentWidget(self.matrix)
            self.matrix.editor.document.recover(game, title)
        else:
            self.tabs.setCurrentWidget(self.skill)
            self.skill.editor.document.recover(game, title)
