"""Quick start: a solved game, two seats and a kind of pot fill in the whole Spot page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from gtodesk.model.draft import Draft
from gtodesk.model.library import LibraryPath, own_range_path
from gtodesk.model.quick_start import assigned_ranges, quick_start_changes, situation_of
from gtodesk.model.scheduler import error_message
from gtodesk.model.tournament_draft import is_tournament
from gtodesk.tasks import Task
from gtodesk.widgets.basics import (
    ElidedLabel,
    Label,
    button,
    escape_ampersands,
    hbox,
    lazy_menu,
    lazy_menu_button,
    plain_tooltip,
)
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.library_access import LibraryController
from gtodesk.widgets.style import set_property
from gtosolver.cards import PLAYER_KEYS
from gtosolver.io import common_games, shipped_solution
from gtosolver.preflop import PotType, PreflopSituation, PreflopSolution, make_game

_OPENING_DELAY = 300  # milliseconds, in which the window paints itself undisturbed


class QuickStart(QWidget):
    """The chosen game is opened on a worker. Until then every kind of pot is on offer, and Fill in waits."""

    filled = Signal(str)

    def __init__(self, draft: Draft, controller: LibraryController) -> None:
        super().__init__()
        self._draft, self._controller = draft, controller
        self._solution: PreflopSolution | None = None
        self._opening: Task | None = None
        self._followed: PreflopSituation | None = None
        self._problem, self._fills_when_open, self._is_showing = "", False, False
        self._is_compact = self._is_pending = False
        self._delay = QTimer(self, singleShot=True, interval=_OPENING_DELAY)
        self._delay.timeout.connect(self._open)
        self._delay.start()
        self.game = DropDown("Game", [(game.title, game) for game in common_games()], None)
        self.seats = (DropDown("First seat", letters=None), DropDown("Second seat", letters=None))
        self.pot_type = DropDown("Kind of pot", letters=13)
        tip = "Use your own ranges in Quick start and for imported hands, at any depth."
        self.sources = lazy_menu_button("My ranges", self._fill_sources, tip)
        tip = (
            "Fill in ranges, names, pot, stack, rake and sizes from the solved game. The earlier seat opens."
        )
        self.fill = button("Fill in", self._fill, tip=tip)
        self.note = ElidedLabel(role="caption")
        first, second = self.seats
        parts = (self.game, first, Label("vs", "muted"), second, self.pot_type, self.fill, self.sources)
        self._heading = Label("Quick start", "heading")
        self.setLayout(hbox(self._heading, *parts, self.note, grow=[self.note]))
        self.situation = PreflopSituation(
            make_game(players=6, stacks=100), ("BTN", "BB"), PotType.SINGLE_RAISED
        )
        self._follow_draft()
        self._show(self.situation)
        for box in (self.game, *self.seats, self.pot_type):
            box.currentIndexChanged.connect(partial(self._choose, box))
        controller.changed.connect(lambda: self._show(self.situation))
        draft.changed.connect(self._follow_draft)

    def set_compact(self, is_compact: bool) -> None:
        self._heading.setHidden(is_compact)
        self._is_compact = is_compact
        self._show_note()

    @property
    def is_opening(self) -> bool:
        return self._opening is not None or self._delay.isActive()

    def _follow_draft(self) -> None:
        """Show what the spot is most like. A choice not yet filled in outlasts other edits."""
        situation = situation_of(self._draft)
        if situation and situation != self._followed:
            self._is_pending = False
            self._show(situation)
        self._followed = situation

    def _choose(self, changed: DropDown, _: int) -> None:
        if self._is_showing:
            return
        game, seats = self.game.value(), [box.value() for box in self.seats]
        seats = [seat if seat in game.seats else game.seats[0] for seat in seats]
        if seats[0] == seats[1]:
            moved = 0 if changed is self.seats[1] else 1
            seats[moved] = game.seats[(game.seats.index(seats[0]) + 1) % game.players]
        self._is_pending = True
        pot_type = self.pot_type.value() or self.situation.pot_type
        self._show(PreflopSituation(game, (seats[0], seats[1]), pot_type))

    def _show(self, situation: PreflopSituation) -> None:
        game = situation.game
        if game != self.situation.game:
            self.situation, self._solution, self._problem = situation, None, ""
            self._fills_when_open = False
            if not self._delay.isActive():
                self._open()
        kinds = [each for each in PotType if self._is_offered(replace(situation, pot_type=each))]
        if kinds and situation.pot_type not in kinds:
            kind = PotType.SINGLE_RAISED if PotType.SINGLE_RAISED in kinds else kinds[0]
            situation = replace(situation, pot_type=kind)
        self._fills_when_open &= situation == self.situation
        self.situation, self._is_showing = situation, True
        self.game.set_value(game)
        for box, seat in zip(self.seats, situation.seats, strict=True):
            box.show_choice([(name, name) for name in game.seats], seat)
        self.pot_type.show_choice([(each.value.capitalize(), each) for each in kinds], situation.pot_type)
        self._is_showing = False
        for control in (self.pot_type, self.sources, self.fill):
            control.setEnabled(bool(kinds) and not self._problem)
        self._show_note()
        self._show_pending()

    def _show_pending(self) -> None:
        """A choice changes nothing until it is filled in, so the button stands out meanwhile."""
        set_property(self.fill, "role", "primary" if self._is_pending else None)

    def _open(self) -> None:
        game = self.situation.game
        self._delay.stop()
        if self._opening:
            self._opening.cancel()
        self._opening = Task(self, lambda _: shipped_solution(game), self._take_solution, self._fail)

    def _take_solution(self, solution: PreflopSolution) -> None:
        self._solution, self._opening, wanted = solution, None, self.situation
        is_asked = self._fills_when_open
        self._show(wanted)
        if is_asked and self._is_offered(wanted):
            self._fill()
        elif is_asked:
            self.filled.emit(f"Nothing was filled in: {wanted.title} is too rare in this game.")
        self._fills_when_open = False

    def _fail(self, error: Exception) -> None:
        self._opening, self._problem, self._fills_when_open = None, error_message(error), False
        self._show(self.situation)

    def _is_offered(self, situation: PreflopSituation) -> bool:
        own = assigned_ranges(situation, self._controller.items)
        return not self._solution or situation.line(self._solution, own) is not None

    def _show_note(self) -> None:
        own = assigned_ranges(self.situation, self._controller.items)
        notes = ("Solved ranges.", f"Your {''.join(own)} range, and a solved one.", "Your own ranges.")
        is_offered = self.pot_type.count() > 0
        self.note.setText(
            self._problem or (notes[len(own)] if is_offered else "These two seldom see a flop.")
        )
        # Where room is short, the reason why Fill in is greyed out stands in for the kind of pot.
        is_refused = bool(self._problem) or not is_offered
        self.note.setToolTip(plain_tooltip(self.note.text()))
        self.note.setVisible(is_refused or not self._is_compact)
        self.pot_type.setHidden(is_refused and self._is_compact)

    def _fill(self) -> None:
        situation, self._fills_when_open = self.situation, self._solution is None
        if self._solution is None:
            if self._delay.isActive():
                self._open()
            return
        changes = quick_start_changes(self._draft, situation, self._solution, self._controller.items)
        self._is_pending = False
        self._draft.update(changes, "Quick start")
        self._show(situation)  # A tournament keeps its own depth, which may be more like another game.
        kept = " They are solved for chips, and the tournament's stacks stay." * is_tournament(self._draft)
        self.filled.emit(f"Filled in {situation.title} from {situation.game.title}. {self.note.text()}{kept}")

    def _fill_sources(self, menu: QMenu) -> None:
        for key, seat, slot in zip(PLAYER_KEYS, self.situation.names, self.situation.slots, strict=True):
            own = bool(self._controller.items.get(path := own_range_path(slot)))
            sources = menu.addMenu(
                f"{seat}: {self.situation.range_name(seat)} ({'yours' if own else 'solved'})"
            )
            use = partial(self._use, path)
            sources.addAction(
                f"Use the range now in the {key.upper()} grid", partial(use, self._draft.text(key))
            )
            lazy_menu(sources.addMenu("Use one from the library"), partial(self._fill_folder, (), use))
            forget = sources.addAction(
                "Forget mine, and use the solved range", partial(self._controller.delete, path)
            )
            forget.setEnabled(own)

    def _use(self, path: LibraryPath, text: str) -> None:
        self._controller.save(path, text, replace=True)

    def _fill_folder(self, folder: LibraryPath, use: Callable[[str], None], menu: QMenu) -> None:
        for path, text in self._controller.children_of(folder):
            if text is None:
                lazy_menu(menu.addMenu(escape_ampersands(path[-1])), partial(self._fill_folder, path, use))
            else:
                menu.addAction(escape_ampersands(path[-1]), partial(use, text))
        if menu.isEmpty():
            menu.addAction("Nothing is saved here").setEnabled(False)
