"""The Train page: the choice of a drill beside the tabs that play it and keep its record."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gtodesk.model.drill_texts import drill_texts
from gtodesk.model.library import saved_opponents
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.trainer.drill_options import DrillOptions
from gtodesk.pages.trainer.drill_tab import DrillTab, TrainerController
from gtodesk.pages.trainer.paint_tab import PaintTab
from gtodesk.pages.trainer.play_tab import PlayTab
from gtodesk.pages.trainer.progress_tab import PastHandsTab, ProgressTab
from gtodesk.pages.trainer.source_picker import SourcePicker
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import (
    Label,
    Notice,
    Panel,
    button,
    container,
    hbox,
    tabbed,
    vbox,
)
from gtodesk.widgets.controls import DropDown
from gtosolver.cards import PLAYERS
from gtosolver.training import (
    AnySource,
    Drill,
    DrillOpponent,
    PastHand,
    RuleSource,
)

_OPTIONS_WIDTH, _INVITATION_WIDTH = 270, 480
_ROOM_FOR_BOTH = 1120  # in a narrower page, the choices fold away while a drill is played


class TrainerPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._followed = workspace, list[Study]()
        self.controller, self.notice = TrainerController(self, workspace), Notice()
        self.options, self.picker = DrillOptions(), SourcePicker(workspace, self.controller, self.notice)
        self.play, self.paint = PlayTab(self.controller), PaintTab(self.controller)
        self.past, self.progress = PastHandsTab(self.controller), ProgressTab(self.controller)
        self.tabs = tabbed(
            {
                "Play": self.play,
                "Paint a range": self.paint,
                "Past hands": self.past,
                "Progress": self.progress,
            }
        )
        self.start_button = button("Start", self.start, "primary")
        self.choices_button = button("Change drill", self._toggle_choices, "quiet")
        self._choices, self._wants_choices = Panel("Drill"), False
        self._hint = Label("Start again to apply these choices.", "warning", wrap=True)
        self._saved, self._reading = list[DrillOpponent](), LatestTask(self)
        self._wanted_opponent = ""
        self._lay_out()
        for tab in (self.play, self.paint):
            tab.start_requested.connect(self.start)
            tab.parts_changed.connect(self._arrange)
            tab.failed.connect(self.picker.show_error)
        lists = (each.view() for each in self._choices.findChildren(DropDown))
        for popup in (*lists, self.picker.menu, self.options.menu, self.options.line_menu):
            popup.installEventFilter(self)
        self.picker.changed.connect(self._follow_source)
        self.past.replay_requested.connect(
            lambda hand: self.picker.choose_for(hand, partial(self._replay, hand))
        )
        self.options.changed.connect(self._refresh)
        self.options.pacing_changed.connect(self._follow_pacing)
        self.options.line.returnPressed.connect(self.start)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.controller.failed.connect(self.picker.show_error)
        self.controller.dismissed.connect(self._refresh)
        workspace.studies_changed.connect(self._follow_studies)
        workspace.drill_requested.connect(self._drill)
        workspace.training_opponent_requested.connect(self._train_against)
        self._follow_studies()
        self.options.follow(self.picker.source)
        self._follow_pacing()
        self._follow_tab()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_workspace()
        self._reading.run(_read_saved, self._take_saved, self.picker.show_error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            QTimer.singleShot(0, self, self._return_keys)  # after any choice that closed the list
        return False

    def start(self) -> None:
        if isinstance(self.picker.source, RuleSource):  # A painting is judged by EVs, which rules lack.
            self.tabs.setCurrentWidget(self.play)
        if (drill := self.options.drill) is not None:
            self._start(self._drill_tab, self.options.opponent, self._drill_tab.adapt(drill))

    def _drill(self, source: AnySource, drill: Drill) -> None:
        self._wanted_opponent = ""
        self.picker.use(source)
        self.options.choose_drill(drill)
        self.tabs.setCurrentWidget(self.play)
        self.start()

    def _train_against(self, name: str) -> None:
        """A model of the library. It starts on the flop, so a preflop game has to make way first."""

        def start(saved: list[DrillOpponent]) -> None:
            self._wanted_opponent = name
            self._take_saved(saved)
            self.tabs.setCurrentWidget(self.play)
            if not self._wanted_opponent:
                self.start()
                return
            self._wants_choices = True
            self._arrange()
            text = f"Choose a solved spot or a report, in the list or under More, to play against “{name}”."
            self.notice.show_message(text)

        self._reading.run(_read_saved, start, self.picker.show_error)

    def _take_saved(self, saved: list[DrillOpponent]) -> None:
        if saved != self._saved or self._wanted_opponent:
            self._saved = saved
            self._follow_source()

    def _follow_source(self) -> None:
        self.options.follow(self.picker.source, self._saved)
        if opponent := self._opponent_named(self._wanted_opponent):
            self._wanted_opponent = ""
            self.options.choose_opponent(opponent)
            self._refresh()

    def _opponent_named(self, name: str) -> DrillOpponent | None:
        return next((each for each in self.options.opponents if each.name == name), None)

    def _replay(self, hand: PastHand) -> None:
        """The drill that follows is the chosen one."""
        opponent = self._opponent_named(hand.opponent)
        if hand.opponent and opponent is None:
            self.notice.show_message(f"This spot no longer has the opponent “{hand.opponent}”.", "error")
            return
        self.options.choose_opponent(opponent)
        self._start(self.play, opponent, self.options.drill or Drill(), partial(self.play.replay, hand.spot))

    def _start(
        self,
        tab: DrillTab,
        opponent: DrillOpponent | None,
        drill: Drill,
        first: Callable[[], object] | None = None,
    ) -> None:
        source, self.picker.is_chosen, self._wants_choices = self.picker.source, True, False
        self.notice.clear()
        self.tabs.setCurrentWidget(tab)
        self.controller.with_results(lambda results: results.remember(source.key, source.title, source.path))
        tab.start(self.controller.trainer(source, self.picker.open_solve, opponent, drill), first)
        self._refresh()

    @property
    def _drill_tab(self) -> DrillTab:
        return self.paint if self.tabs.currentWidget() is self.paint else self.play

    def _lay_out(self) -> None:
        foot = hbox(self.options.menu_button, self.start_button, grow=[self.start_button])
        self._choices.body.addLayout(vbox(self.picker, self.options, foot, self._hint, None, spacing=8))
        self._choices.header.addWidget(self.picker.more_button)  # The list needs the whole width.
        self._choices.setFixedWidth(_OPTIONS_WIDTH)
        self._corner = container(hbox(self.play.header, self.choices_button, spacing=2))
        self.tabs.setCornerWidget(self._corner)
        self._main = Panel()
        self._main.body.addLayout(vbox(self.controller.notice, self.notice, self.tabs))
        self.setLayout(hbox(self._choices, self._main, spacing=10))
        self.setContentsMargins(10, 10, 10, 10)

    def _toggle_choices(self) -> None:
        self._wants_choices = not self._wants_choices
        self._arrange()
        self.setFocus()

    def _return_keys(self) -> None:
        """A list that closes with nothing changed leaves the keyboard to the drill."""
        if self._drill_tab.content.isVisible() and self._hint.isHidden():
            self.setFocus()

    def _arrange(self) -> None:
        tab = self._drill_tab
        is_drill, is_narrow = self.tabs.currentWidget() is tab, self.width() < _ROOM_FOR_BOTH
        must_choose = is_drill and tab.has_content and is_narrow
        is_cramped = must_choose and self._wants_choices
        if not is_drill or (must_choose and not is_cramped):
            self._choices.hide()  # first, so that the page never asks for room for both
        for each in (self.play, self.paint):
            each.set_cramped(is_cramped)
        self._choices.setVisible(is_drill and (is_cramped or not must_choose))
        # Beside the choices, a narrow page shows only an invitation, whatever its other tabs would need.
        self._main.setMinimumWidth(_INVITATION_WIDTH * (is_narrow and not self._choices.isHidden()))
        self.choices_button.setVisible(must_choose)
        self.choices_button.setText("Back to the drill" if is_cramped else "Change drill")
        self.play.header.setVisible(is_drill and tab is self.play and tab.has_content and not is_cramped)

    def _follow_studies(self) -> None:
        for study in self._workspace.studies:
            if study not in self._followed:
                study.changed.connect(self._soon)
                study.taken_over.connect(self._soon)
        self._followed = [*self._workspace.studies]
        self._follow_workspace()

    def _soon(self) -> None:
        """A solve that moves to another tab belongs to none for a moment."""
        QTimer.singleShot(0, self, self._follow_workspace)

    def _follow_workspace(self) -> None:
        self.controller.follow_solves()
        if self.isVisible():
            self.picker.refresh()

    def _follow_tab(self) -> None:
        self.options.show_hand_options(self._drill_tab is self.play)
        self._arrange()
        self.setFocusProxy(self.tabs.currentWidget())
        self.setFocus()
        self._refresh()

    def _follow_pacing(self) -> None:
        self.play.rolls = self.options.rolls.isChecked()
        self.play.pauses_always = not self.options.mistakes_only.isChecked()
        self.play.refresh()
        self.setFocus()

    def _refresh(self) -> None:
        tab, drill, source = self._drill_tab, self.options.drill, self.picker.source
        trainer, chosen = tab.trainer, (source, self.options.opponent, drill and tab.adapt(drill))
        tab.invite(drill_texts(source, self.options.opponent))
        self.start_button.setText("Start again" if trainer else "Start")
        self.start_button.setEnabled(drill is not None)
        tab.start_button.setEnabled(drill is not None)
        self._hint.setVisible(
            bool(trainer and (trainer.source, trainer.solutions.opponent, trainer.drill) != chosen)
        )


def _read_saved(_: object) -> list[DrillOpponent]:
    sides = zip(*map(saved_opponents, PLAYERS), strict=False)
    return [DrillOpponent(models[0].name, models) for models in sides]
