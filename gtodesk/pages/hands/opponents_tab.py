"""The Opponents tab: a player or the pool against the solver, and the models that are made of them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu

from gtodesk.figures.drawing import Figure
from gtodesk.figures.tables import TableFigure
from gtodesk.model.hand_answers import opponent_remark, players_remark
from gtodesk.model.labels import PlainLabels, short_number
from gtodesk.model.library import LibraryPath, opponent_library, save_opponent
from gtodesk.pages.hands.controller import HandsController
from gtodesk.pages.hands.figures import TendencyChart
from gtodesk.pages.hands.live_query import LiveQuery, LiveWidget
from gtodesk.tasks import TaskFunction
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    Label,
    Notice,
    NoticeAction,
    button,
    container,
    escape_ampersands,
    hbox,
    lazy_menu,
    menu_button,
    named,
    plain_tooltip,
    scrolled,
    vbox,
)
from gtodesk.widgets.figure_views import FigureView, TableView
from gtodesk.widgets.library_access import LibraryController
from gtodesk.widgets.result_view import CHART, TABLE, ResultView
from gtosolver.cards import IP
from gtosolver.review import POOL_NAME, Opponent, OpponentReport, counted, list_opponents, opponent_report

DELETE = "Delete"
_LIST_WIDTH = 190
_MAX_SEARCH_LENGTH = 100


class OpponentsTab(LiveWidget):
    """`player` is None for the pool."""

    def __init__(self, controller: HandsController) -> None:
        super().__init__()
        self._controller, self._workspace = controller, controller.workspace
        self.player: Opponent | None = None
        self.report: OpponentReport | None = None
        self._players: list[Opponent | None] = []
        self.library = LibraryController(self, opponent_library())
        self.search = named(
            QLineEdit(placeholderText="Find a player", maxLength=_MAX_SEARCH_LENGTH), "Player"
        )
        self.players = named(QListWidget(), "Opponents")
        self.players_note = Label(role="caption", wrap=True)
        self.leaks, self.chart, self.table = Label(wrap=True), FigureView(), TableView()
        self._picture = container(vbox(self.leaks, self.chart, None, spacing=10))
        self.answer, self.notice = ResultView({CHART: scrolled(self._picture), TABLE: self.table}), Notice()
        self.measure_button = button(
            "Measure next",
            lambda: controller.grade(self.player),
            tip="Take this player's flops before the other opponents'. Your own still come first.",
        )
        self.model_button = button(
            "Make a model", self._make_model, "primary", "Keep the leaks after the flop in the library."
        )
        self.saved_menu = lazy_menu(QMenu(self), self._list_saved)
        self.listing = LiveQuery(self, controller, self._ask_players, self._show_players)
        self.reporting = LiveQuery(self, controller, self._ask_report, self._show_report)
        self._lay_out()
        self._show_players([])
        self._show_report(None)
        self.search.textChanged.connect(self.listing.renew)
        self.players.currentRowChanged.connect(self._choose)
        self.library.failed.connect(controller.failed)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.library.reload()

    def figures(self) -> list[Figure]:
        return [self.chart.figure] if self.chart.figure else []

    def _lay_out(self) -> None:
        saved = menu_button("Saved models", self.saved_menu, tip="The opponents in the library")
        side = container(vbox(self.search, self.players, self.players_note, saved))
        side.setFixedWidth(_LIST_WIDTH)
        self.players.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._picture.setContentsMargins(0, 4, 8, 0)
        for each in (self.measure_button, self.model_button):
            self.answer.buttons.addWidget(each)
        body = vbox(self.notice, self.answer, grow=[self.answer])
        self.setLayout(hbox(side, body, spacing=14, grow=[body]))

    def _ask_players(self) -> TaskFunction:
        search = self.search.text().strip()
        return lambda _: list_opponents(self._controller.database, search)

    def _show_players(self, found: list[Opponent]) -> None:
        """The chosen player stays chosen, unless their hands are gone."""
        players: list[Opponent | None] = [None, *found]
        if players == self._players:
            return
        self.players_note.setText(players_remark(bool(found)))
        self._players, place = players, self.players.verticalScrollBar().value()
        rows = [row for row, each in enumerate(players) if _id_of(each) == _id_of(self.player)]
        with QSignalBlocker(self.players):
            self.players.clear()
            self.players.addItem(POOL_NAME)
            for row, each in enumerate(found, 1):
                self.players.addItem(f"{each.name}  ({each.decisions:,})")
                seen = (
                    f"{counted(each.decisions, 'preflop decision')}, {counted(each.flops, 'heads-up flop')}"
                )
                self.players.item(row).setToolTip(plain_tooltip(f"{each.name}, {each.site}\n{seen}"))
            self.players.setCurrentRow(rows[0] if rows else -1)
        self.players.doItemsLayout()
        self.players.verticalScrollBar().setValue(place)
        if not rows and not self.search.text():
            self.players.setCurrentRow(0)

    def _choose(self, row: int) -> None:
        if row >= 0 and _id_of(self._players[row]) != _id_of(self.player):
            self.player = self._players[row]
            self.notice.clear()
            self._show_report(None)
            self.reporting.renew()

    def _ask_report(self) -> TaskFunction:
        return partial(opponent_report, self._controller.database, self.player)

    def _show_report(self, report: OpponentReport | None) -> None:
        self.report = report
        self.answer.say(*(report.headline, opponent_remark(report)) if report else ("Measuring…", ""))
        self.leaks.setText("\n".join(f"• {each.sentence}" for each in report.supported) if report else "")
        self.leaks.setVisible(bool(self.leaks.text()))
        chart = TendencyChart(report.tendencies) if report and report.tendencies else None
        self.chart.set_figure(chart)
        self.chart.setFixedHeight(chart.height if chart else 0)
        labels = PlainLabels(short_number, decimals=1)
        self.table.set_figure(TableFigure(chart.title, chart.table(), labels) if chart else None)
        self.model_button.setEnabled(bool(report and report.rules))
        self.measure_button.setVisible(bool(report and report.waiting and self.player))

    def _make_model(self) -> None:
        def saved(_: object) -> None:
            self.notice.show_message(f"“{name}” is in the library.", "info", self._uses(name))

        assert self.report is not None
        name = f"{self.player.name} ({self.player.site})".strip() if self.player else POOL_NAME
        model = self.report.model(IP, name)
        self.library.change(lambda _: save_opponent(model), saved)

    def _uses(self, name: str) -> list[NoticeAction]:
        return [("Exploit", partial(self._exploit, name)), ("Train against", partial(self._train, name))]

    def _exploit(self, name: str) -> None:
        """In the spot of the current tab."""
        study, table = self._workspace.current, self.library.items.get((name,))
        if study and table:
            self._workspace.show_page("exploit")
            self._workspace.opponent_requested.emit(study, table | {"name": name})

    def _train(self, name: str) -> None:
        self._workspace.show_page("trainer")
        self._workspace.training_opponent_requested.emit(name)

    def _list_saved(self, menu: QMenu) -> None:
        for path, table in self.library.children_of(()):
            if table is not None:
                inner = menu.addMenu(escape_ampersands(path[-1]))
                for text, use in self._uses(path[-1]):
                    inner.addAction(text, use)
                inner.addAction("Delete…", partial(self._delete, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _delete(self, path: LibraryPath) -> None:
        text = "Spots that it was added to keep their copy."
        if dialogs.ask(self, f"Delete the model “{path[-1]}”?", text, [DELETE, "Cancel"]) == DELETE:
            self.notice.clear()
            self.library.delete(path)


def _id_of(player: Opponent | None) -> int | None:
    return player.id if player else None
