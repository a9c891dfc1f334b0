"""The choices of a drill: how far, which seat, against what, and from where."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from gtodesk.model.drill_texts import drill_texts
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.widgets.basics import (
    Label,
    container,
    escape_ampersands,
    hbox,
    lazy_menu,
    menu_button,
    vbox,
)
from gtodesk.widgets.controls import DropDown, LineField, Segmented
from gtosolver.cards import PLAYERS
from gtosolver.game import BettingTree, Node
from gtosolver.preflop import FACINGS, PreflopGame, PreflopPosition, locate_line
from gtosolver.reports import CATEGORIES, STREET_NAMES
from gtosolver.training import (
    PREFLOP,
    AnySource,
    Drill,
    DrillOpponent,
    DrillScope,
    PreflopSource,
    RuleSource,
    follow_line,
    follow_preflop_line,
)

_FACING_NAMES = ("Nothing: first in", "A limp", "An open", "A three-bet", "A four-bet or more")


class DrillOptions(QWidget):
    """`changed` follows a change of the drill. The roll and the pauses apply at once, by `pacing_changed`."""

    changed = Signal()
    pacing_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._game: BettingTree | PreflopGame | None = None
        self._end: Node | PreflopPosition | None = None
        self._is_for_hands, self._is_for_rules = True, False
        self.opponents: list[DrillOpponent] = []
        self.scope = Segmented([(scope.value, scope) for scope in DrillScope])
        self.opponent_box, self.seat, self.street, self.category, self.raiser = (
            DropDown(name, letters=0)
            for name in ("Opponent", "Your seat", "First street", "Your hand", "Raiser")
        )
        self.facing = DropDown("Facing", [("Anything", ""), *zip(_FACING_NAMES, FACINGS, strict=True)], 0)
        tip = "The actions that every hand starts with, like f r2.5 or x b94 c. Cards may be named."
        self.line, self.line_menu = LineField("Line", "Any", tip), lazy_menu(QMenu(self), self._fill_menu)
        self.menu = QMenu(self)
        self.skips_folds = self._option("Leave out obvious preflop folds", "skips_folds", True)
        self.skips = self._option("Skip obvious postflop decisions", "skips", False)
        self.repeats = self._option("Bring mistakes back", "repeats", True)
        self.rolls = self._option("Roll a number to mix by", "rolls", False)
        self.mistakes_only = self._option("Pause only on mistakes", "mistakes_only", False)
        self.menu_button = menu_button("Options", self.menu)
        self.scope.set_value(
            DrillScope.__members__.get(preferences.recall("trainer.scope", ""), DrillScope.HAND)
        )
        self._lay_out()
        self.scope.changed.connect(self._follow_scope)
        self.line.textChanged.connect(self._follow_line)
        self.opponent_box.activated.connect(self._offer_seats)
        self.facing.activated.connect(self._show_rows)
        for combo in (self.opponent_box, self.seat, self.street, self.category, self.facing, self.raiser):
            combo.activated.connect(self.changed)
        for option in (self.skips_folds, self.skips, self.repeats):
            option.toggled.connect(self.changed)
        for option in (self.rolls, self.mistakes_only):
            option.toggled.connect(self.pacing_changed)

    @property
    def opponent(self) -> DrillOpponent | None:
        opponent: DrillOpponent | None = self.opponent_box.value()
        return opponent

    @property
    def drill(self) -> Drill | None:
        """None while the line has a mistake."""
        if self._is_for_rules:
            return Drill(repeats_misses=self.repeats.isChecked())
        if self._end is None:
            return None
        drill = Drill(
            self.seat.value(),
            self.scope.value(),
            self.line.text(),
            skips_trivial=self.skips.isChecked(),
            repeats_misses=self.repeats.isChecked(),
        )
        if isinstance(self._end, Node):
            return replace(drill, street=self.street.value(), category=self.category.value())
        raiser = self.raiser.value() if self._has_raiser else None
        return replace(
            drill, facing=self.facing.value(), raiser=raiser, skips_folds=self.skips_folds.isChecked()
        )

    def follow(self, source: AnySource, saved: Sequence[DrillOpponent] = ()) -> None:
        """Offer what the source has and the library's `saved` opponents, and keep each choice still there."""
        was_preflop, self.opponents = isinstance(self._game, PreflopGame), []
        self._is_for_rules = isinstance(source, RuleSource)
        if isinstance(source, RuleSource):  # They are for one decision, which leaves nothing to choose.
            self._game = None
        elif isinstance(source, PreflopSource):
            self._game = source.game
            self.raiser.offer([("Anyone", None), *_numbered(source.game.seats)], by_text=True)
        else:
            self._game, first, own = BettingTree(source.spot), source.spot.first_street, source.opponents
            self.opponents = [*own, *(each for each in saved if all(each.name != it.name for it in own))]
            street = self.street.value() if self.street.currentIndex() > 0 else first
            self.street.show_choice(_numbered(STREET_NAMES)[first:], street)
            categories = CATEGORIES if source.spot.deck.has_cards else ()
            self.category.offer([("Any", ""), *((name, name) for name in categories)])
        self.opponent_box.offer(
            [(drill_texts(source, None).strategy, None), *((each.name, each) for each in self.opponents)],
            by_text=True,
        )
        self._offer_seats()
        self._show_rows()
        if self._is_for_rules or was_preflop != isinstance(source, PreflopSource):
            self.line.clear()
        self._follow_line()

    def choose_opponent(self, opponent: DrillOpponent | None) -> None:
        self.opponent_box.set_value(opponent)
        self._offer_seats()

    def choose_drill(self, drill: Drill) -> None:
        """Against no model. What is under Options stays the user's."""
        self.choose_opponent(None)
        self.scope.set_value(drill.scope)
        for box, value in (
            (self.seat, drill.seat),
            (self.street, drill.street),
            (self.category, drill.category),
            (self.facing, drill.facing),
            (self.raiser, drill.raiser),
        ):
            box.set_value(value)
        self.line.setText(drill.line)
        self._show_rows()

    def show_hand_options(self, are_shown: bool) -> None:
        """Most options mean nothing to a painted range."""
        self._is_for_hands = are_shown
        self._show_rows()

    @property
    def _has_raiser(self) -> bool:
        return self.facing.value() not in FACINGS[:2]

    def _lay_out(self) -> None:
        add = menu_button("Add", self.line_menu, tip="Add an action to the line.")
        self._form = QFormLayout(verticalSpacing=6, horizontalSpacing=8)
        rows = {
            "Against": self.opponent_box,
            "Seat": self.seat,
            "Facing": self.facing,
            "Raiser": self.raiser,
            "From": self.street,
            "Holding": self.category,
        }
        for name, field in rows.items():
            self._form.addRow(Label(name, "muted"), field)
        self._form.addRow(Label("Line", "muted"), hbox(self.line, add, spacing=4))
        self._fields = container(vbox(self.scope, self._form, self.line.error, spacing=8))
        self.setLayout(vbox(self._fields))

    def _show_rows(self) -> None:
        is_preflop = isinstance(self._game, PreflopGame)
        rows = {
            self.opponent_box: not is_preflop,
            self.facing: is_preflop,
            self.raiser: is_preflop and self._has_raiser,
            self.street: not is_preflop,
            self.category: not is_preflop and self._is_for_hands,
        }
        for field, is_shown in rows.items():
            self._form.setRowVisible(field, is_shown)
        self.scope.button(DrillScope.STREET).setText(PREFLOP if is_preflop else DrillScope.STREET.value)
        self.scope.setVisible(self._is_for_hands)
        self.menu_button.setEnabled(self._is_for_hands or self._is_for_rules)
        self._fields.setHidden(self._is_for_rules)
        self.skips.setVisible(not self._is_for_rules)
        self.skips_folds.setVisible(is_preflop)

    def _option(self, text: str, key: str, default: bool) -> QAction:
        option = self.menu.addAction(text)
        option.setCheckable(True)
        option.setChecked(preferences.recall(f"trainer.{key}", default))
        option.toggled.connect(partial(preferences.remember, f"trainer.{key}"))
        return option

    def _follow_scope(self, scope: DrillScope) -> None:
        preferences.remember("trainer.scope", scope.name)
        self.changed.emit()

    def _offer_seats(self) -> None:
        if isinstance(self._game, BettingTree):
            seats = self.opponent.seats_left if self.opponent else PLAYERS
            options = [(self._game.spot.names[seat], seat) for seat in seats]
        else:
            options = _numbered(self._game.seats if self._game else ())
        self.seat.offer(options if len(options) == 1 else [("Any", None), *options], by_text=True)

    def _follow_line(self) -> None:
        def follow(line: str) -> Node | PreflopPosition | None:
            if isinstance(self._game, BettingTree):
                return follow_line(self._game, line)[1]
            return follow_preflop_line(self._game, line) if self._game else None

        self._end = self.line.read(follow)
        self.changed.emit()

    def _fill_menu(self, menu: QMenu) -> None:
        line = self.line
        for text, word in self._next_steps():
            menu.addAction(escape_ampersands(text), partial(line.setText, line.with_step(word)))
        menu.addSeparator()
        back = menu.addAction("Take back the last", partial(line.setText, line.without_last_step()))
        back.setEnabled(bool(line.text().strip()))

    def _next_steps(self) -> list[tuple[str, str]]:
        """Those that leave something to decide."""
        game, end = self._game, self._end
        if isinstance(game, PreflopGame) and isinstance(end, PreflopPosition):
            actions = (each for each in end.actions if locate_line(game, f"{end.line} {each.word}").actions)
            return [(f"{game.seats[end.state.actor]}: {action.label}", action.word) for action in actions]
        if not (isinstance(game, BettingTree) and isinstance(end, Node)) or end.player is None:
            return []
        labels = Labels.for_spot(game.spot)
        return [
            (f"{labels.player(end.player)}: {labels.action(action)}", action.word)
            for action, child in zip(end.actions, end.children, strict=True)
            if not child.past_deals().is_terminal
        ]


def _numbered(names: Sequence[str]) -> list[tuple[str, int]]:
    return [(name, index) for index, name in enumerate(names)]
