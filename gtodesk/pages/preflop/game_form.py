"""Choosing a preflop game: the list of those that come solved, and the form for any other."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from gtodesk.model.game_draft import (
    PLAYER_COUNTS,
    SEAT_LISTS,
    GameDraft,
    by_seat,
    is_seat_value_wrong,
    kind_changes,
    players_changes,
    seat_changes,
    structure_changes,
)
from gtodesk.model.library import structure_library
from gtodesk.model.preflop_study import PreflopStudy
from gtodesk.model.scheduler import error_message
from gtodesk.model.tournament_draft import is_tournament
from gtodesk.tasks import LatestTask
from gtodesk.widgets.basics import (
    ErrorLabel,
    Label,
    button,
    captioned,
    container,
    hbox,
    lazy_menu_button,
    named,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import DropDown, Segmented
from gtodesk.widgets.draft_fields import DraftField, ListField
from gtodesk.widgets.library_access import LibraryController, fill_structures
from gtosolver.errors import InputError
from gtosolver.game import STRUCTURES_NOTICE, AmountKind, Structure
from gtosolver.io import common_games
from gtosolver.preflop import BIG_BLIND, PreflopGame, RaiseKind, check_size, seat_names

_DEBOUNCE_MILLISECONDS = 200
_ALL_SEATS = seat_names(max(PLAYER_COUNTS))
_BLINDS = (
    ("preflop.small_blind", "Small blind", "0.5", "In big blinds, like every amount here."),
    ("preflop.ante", "Ante", "0", "From each player."),
    ("preflop.big_blind_ante", "Big-blind ante", "0", "Paid by the big blind for the whole table."),
    ("preflop.straddle", "Straddle", "none", "Posted by the first seat, which then acts last."),
)
_RAKE = (
    ("rake.rate", "Rake", "0%", "The share taken from the pot. No flop, no drop."),
    ("rake.cap", "Cap", "none", "The most that the rake can be, in big blinds."),
)
_FIELD = (
    ("tournament.players", "Players left", "as listed", "In the whole tournament, with this table."),
    (
        "tournament.average_stack",
        "Average stack",
        "as listed",
        "Players who are not listed get stacks that fit it.",
    ),
    (
        "tournament.bounties",
        "Bounties",
        "none",
        "In the money of the prizes: one for all seats, or one each.",
    ),
    ("tournament.other_bounties", "At other tables", "none", "The average bounty there, or one each."),
)
_SIZES = {
    RaiseKind.OPEN: "Open",
    RaiseKind.ISOLATE: "Over limps",
    RaiseKind.THREE_BET: "Three-bet",
    RaiseKind.SQUEEZE: "Squeeze",
    RaiseKind.FOUR_BET: "Four-bet",
    RaiseKind.FIVE_BET: "Five-bet",
}
_SIZE_TIP = "Like 3x, 9bb, 75%, allin, or none. Blank takes the usual size for the seat and depth."
_LIST_NAMES = ("May limp", "May call an open", "May cold-call a three-bet")


class GamePicker(QWidget):
    """The games that come solved, by table and depth."""

    def __init__(self, part: PreflopStudy) -> None:
        super().__init__()
        self._part = part
        self._games: dict[str, dict[int, PreflopGame]] = {}
        for game in common_games():
            table, _, *rest = game.title.split(", ")
            self._games.setdefault(", ".join([table, *rest]), {})[game.stacks[0] // BIG_BLIND] = game
        self.kind = DropDown("Solved game", [(name, name) for name in self._games], 13, "Your own game")
        self.stacks = DropDown("Stacks", letters=5, placeholder="Stacks")
        self.setToolTip("These games come solved. Make any other on the Game tab.")
        self.setLayout(hbox(self.kind, self.stacks))
        self.kind.activated.connect(self._choose)
        self.stacks.activated.connect(self._choose)
        part.draft.changed.connect(self._refresh)
        self._refresh()

    def _choose(self) -> None:
        games, depth = self._games[self.kind.value()], self.stacks.value() or 100
        game = games[min(games, key=lambda each: abs(each - depth))]
        self._part.draft.edit(dict(game.table), "Choose a game")

    def _refresh(self) -> None:
        game = self._part.draft.game
        kind = next((name for name, games in self._games.items() if game in games.values()), "")
        self.kind.set_value(kind)
        self.stacks.offer([(f"{depth} bb", depth) for depth in self._games.get(kind, ())])
        self.stacks.set_value(game.stacks[0] // BIG_BLIND if game else None)
        self.stacks.setEnabled(bool(kind))


class SeatField(DraftField):
    """The stacks or a kind of size, for one seat or else for all."""

    draft: GameDraft

    def __init__(self, draft: GameDraft, part: str, seat: str | None, name: str, tip: str) -> None:
        self._part, self._seat = part, seat
        super().__init__(draft, f"preflop.{part}", f"{seat} {name.lower()}" if seat else name, tip)

    @property
    def problem(self) -> str | None:
        problem, text = super().problem, self.text()
        is_by_seat = self._seat is None and not text and self.draft.has(self.key)
        return problem if problem and not is_by_seat and is_seat_value_wrong(self._part, text) else None

    def stored_text(self) -> str:
        texts = {seat: _text(value) for seat, value in by_seat(self.draft, self._part).items()}
        if self._seat is not None:
            return texts.get(self._seat, "")
        return next(iter(texts.values())) if len(set(texts.values())) == 1 else ""

    def changes(self, text: str) -> dict[str, object]:
        if self._seat is None:
            return super().changes(text)
        return seat_changes(self._part, by_seat(self.draft, self._part) | {self._seat: text})


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


class GameForm(QWidget):
    announced = Signal(str)

    def __init__(self, draft: GameDraft) -> None:
        super().__init__()
        self._draft = draft
        self.fields: dict[str, DraftField] = {}
        self.problems: dict[tuple[str, ...], ErrorLabel] = {}
        self._of_seat: dict[str, list[QWidget]] = {seat: [] for seat in _ALL_SEATS}
        self.players = DropDown("Players", [(str(count), count) for count in PLAYER_COUNTS], 3, "?")
        self.kind = Segmented([("Cash", False), ("Tournament", True)])
        self.push_fold, self.progressive = QCheckBox("All-in or fold"), QCheckBox("Progressive bounties")
        self.boxes = {(key, seat): QCheckBox() for key in SEAT_LISTS for seat in _ALL_SEATS}
        self.more = button("Sizes, limps and calls", self._refresh, "quiet")
        self.more.setCheckable(True)
        self.size_text, self.other_problem = Label(role="caption", wrap=True), ErrorLabel()
        self._structures = LibraryController(self, structure_library())
        self._rake, self._tournament = container(self._row(_RAKE)), self._tournament_part()
        self._betting = self._betting_part()
        self._lay_out()
        self.sizing, self._sized = LatestTask(self), draft.fitting_game
        self._refusal: str | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
        self._timer.timeout.connect(self._measure)
        self.players.activated.connect(self._choose_players)
        self.kind.changed.connect(lambda wanted: draft.update(kind_changes(draft, wanted), "Change the game"))
        self.push_fold.clicked.connect(lambda: self._flag("preflop.push_fold", self.push_fold.isChecked()))
        self.progressive.clicked.connect(
            lambda: self._flag("tournament.progressive", self.progressive.isChecked())
        )
        draft.changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._structures.reload()
        self._timer.start()

    def _lay_out(self) -> None:
        everyone = self._seat_field("stacks", None, "Stacks", "In big blinds, before blinds and antes.")
        everyone.setPlaceholderText("by seat")
        everyone.setFixedWidth(72)
        cells = []
        for seat in _ALL_SEATS:
            field = self._seat_field("stacks", seat, "Stack", f"{seat}'s stack, in big blinds.")
            cells.append(container(captioned(seat, field)))
            self._of_seat[seat].append(cells[-1])
        top = (
            captioned("Players", self.players),
            captioned("Stacks (bb)", everyone),
            captioned("Game", self.kind),
        )
        form = vbox(
            hbox(*top, captioned(" ", self.push_fold), None, spacing=12),
            hbox(*cells, spacing=4),
            self._problem("preflop.players", "preflop.stacks"),
            self._row(_BLINDS),
            self._rake,
            self._tournament,
            hbox(self.more, None),
            self._betting,
            None,
            spacing=8,
        )
        form.setContentsMargins(0, 8, 4, 0)
        self.setLayout(
            vbox(area := scrolled(container(form)), self.other_problem, self.size_text, grow=[area])
        )

    def _row(self, fields: Iterable[Sequence[str]]) -> QVBoxLayout:
        cells, keys = [], []
        for key, name, placeholder, tip in fields:
            self.fields[key] = DraftField(self._draft, key, name, tip)
            self.fields[key].setPlaceholderText(placeholder)
            cells.append(captioned(name, self.fields[key]))
            keys.append(key)
        row = hbox(*cells, *[None] * (len(_BLINDS) - len(cells)), grow=cells)
        return vbox(row, self._problem(*keys), spacing=3)

    def _tournament_part(self) -> QWidget:
        draft, tip = self._draft, "In big blinds. This table's stacks are above."
        self.others = ListField(draft, "others", AmountKind.STACK, "Stacks at other tables", tip, "None")
        tip = "Those still to be paid, first place first. A range of places, like 10-18, pays each of them."
        self.prizes = ListField(draft, "prizes", AmountKind.PRIZE, "Prizes", tip, "Like 50, 30, 20")
        self.others.table_pasted.connect(lambda text: draft.set(self.others.key, text, "Paste stacks"))
        fill = partial(fill_structures, saved=self._structures, use=self.use_structure)
        self.structures = lazy_menu_button("Choose a structure", fill, STRUCTURES_NOTICE)
        lists = hbox(*(captioned(box.accessibleName(), box) for box in (self.prizes, self.others)))
        problem = self._problem(self.others.key, self.prizes.key)
        return container(
            vbox(hbox(self.structures, None, self.progressive), lists, problem, self._row(_FIELD))
        )

    def _betting_part(self) -> QWidget:
        sizes, lists = QGridLayout(), QGridLayout()
        sizes.setSpacing(3)
        for row, seat in enumerate((None, *_ALL_SEATS), 1):
            parts: list[QWidget] = [Label(seat or "All", "caption")]
            for kind, name in _SIZES.items():
                parts.append(field := self._seat_field(kind.value, seat, name, _SIZE_TIP))
                field.setPlaceholderText("" if seat else "usual")
            for column, part in enumerate(parts):
                sizes.addWidget(part, row, column)
            self._of_seat.get(seat or "", []).extend(parts)
        for column, name in enumerate(_SIZES.values(), 1):
            sizes.addWidget(Label(name, "caption"), 0, column)
        for row, (key, name) in enumerate(zip(SEAT_LISTS, _LIST_NAMES, strict=True), 1):
            lists.addWidget(Label(name, "muted"), row, 0)
            for column, seat in enumerate(_ALL_SEATS, 1):
                lists.addWidget(box := named(self.boxes[key, seat], f"{seat} {name.lower()}"), row, column)
                box.clicked.connect(partial(self._store_list, key))
                self._of_seat[seat].append(box)
        for column, seat in enumerate(_ALL_SEATS, 1):
            lists.addWidget(heading := Label(seat, "caption"), 0, column)
            self._of_seat[seat].append(heading)
        note = Label(
            "At most three players see a flop. The last seat can always call an open.", "caption", True
        )
        self._betting_keys = tuple(
            f"preflop.{key}" for key in (*(kind.value for kind in _SIZES), *SEAT_LISTS)
        )
        return container(vbox(sizes, self._problem(*self._betting_keys), lists, note, spacing=8))

    def _seat_field(self, part: str, seat: str | None, name: str, tip: str) -> SeatField:
        field = self.fields[f"preflop.{part}.{seat}" if seat else f"preflop.{part}"] = SeatField(
            self._draft, part, seat, name, tip
        )
        return field

    def _problem(self, *keys: str) -> ErrorLabel:
        self.problems[keys] = ErrorLabel()
        return self.problems[keys]

    def use_structure(self, structure: Structure) -> None:
        try:
            self._draft.update(structure_changes(self._draft, structure), "Choose a structure")
        except InputError as error:
            self.announced.emit(f"This structure cannot be used. {error}")

    def _choose_players(self) -> None:
        self._draft.update(players_changes(self._draft, self.players.value()), "Change the players")

    def _flag(self, key: str, is_set: bool) -> None:
        self._draft.set(key, is_set or None, "Change the game")

    def _store_list(self, key: str, *_: object) -> None:
        seats = ", ".join(seat for seat in self._draft.seats if self.boxes[key, seat].isChecked())
        self._draft.set(f"preflop.{key}", seats, "Change who may call")
        self._refresh()

    def _refresh(self) -> None:
        draft, game, seats = self._draft, self._draft.fitting_game, self._draft.seats
        self.players.set_value(len(seats))
        self.kind.set_value(is_tournament(draft))
        self.push_fold.setChecked(is_push_fold := draft.get("preflop.push_fold") is True)
        self.progressive.setChecked(draft.get("tournament.progressive") is True)
        self._rake.setVisible(not is_tournament(draft) or draft.has("rake"))
        self._tournament.setVisible(is_tournament(draft))
        has_betting_error = draft.error(*self._betting_keys) is not None
        self.more.setVisible(not is_push_fold)
        self._betting.setVisible(has_betting_error or (self.more.isChecked() and not is_push_fold))
        self.more.setText(f"Sizes, limps and calls {'▸' if self._betting.isHidden() else '▾'}")
        for seat, parts in self._of_seat.items():
            for part in parts:
                part.setVisible(seat in seats)
        for (key, seat), box in self.boxes.items():
            box.setEnabled(game is not None)
            if game is not None and seat in seats:
                box.setChecked(seats.index(seat) in getattr(game, key))
        for keys, label in self.problems.items():
            label.show_text(draft.error(*keys))
        if game != self._sized:
            self._sized = game
            self.sizing.cancel()
            self._show_size("", None)
            self._timer.start()
        self._show_other_problem()

    def _show_other_problem(self) -> None:
        """Such as a file's unknown key, which has no field."""
        placed = {label.text() for label in self.problems.values()} | {self._draft.error("lock")}
        keys = {key for each in self.problems for key in each}
        others = (str(it) for it in self._draft.errors if it.field not in keys and str(it) not in placed)
        self.other_problem.show_text(next(others, self._refusal))

    def _measure(self) -> None:
        if (game := self._sized) is not None and self.isVisible():
            self.sizing.run(
                lambda _: check_size(game),
                lambda nodes: self._show_size(f"The tree has about {nodes:,} nodes.", None),
                lambda error: self._show_size("", error_message(error)),
            )

    def _show_size(self, text: str, refusal: str | None) -> None:
        self.size_text.setText(text)
        self._refusal = refusal
        self._show_other_problem()
