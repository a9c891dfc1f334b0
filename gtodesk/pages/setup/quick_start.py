"""Two seats and a kind of pot fill in the whole page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from gtodesk.pages.setup.fields import lazy_menu, lazy_menu_button
from gtodesk.pages.setup.shelf import Shelf
from gtodesk.state.draft import Draft
from gtodesk.state.library import Place
from gtodesk.state.starters import own_place, quick_start_changes, situation_of
from gtodesk.widgets.basics import ElidedLabel, Label, button, literal, plain_tip, row
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.spot.starters import SEATS, STARTER_NOTICE, PotType, Situation, StarterRange


class QuickStart(QWidget):
    filled = Signal(str)

    def __init__(self, draft: Draft, shelf: Shelf) -> None:
        super().__init__()
        self._draft, self._shelf = draft, shelf
        self.game, self.pot_type = QComboBox(), QComboBox()
        self.seats = (QComboBox(), QComboBox())
        self.game.addItems(list(SEATS))
        self.pot_type.addItems([pot_type.value.capitalize() for pot_type in PotType])
        names = ("Game", "First seat", "Second seat", "Kind of pot")
        for box, name in zip((self.game, *self.seats, self.pot_type), names, strict=True):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sources = lazy_menu_button("Ranges", self._fill_sources, "Use your own ranges in Quick start.")
        tip = "Fill in ranges, names, pot, stack and sizes for 100 big blinds. The earlier seat opens."
        self.fill = button("Fill in", self._fill, tip=tip)
        self.note = ElidedLabel(role="caption")
        self.note.setToolTip(plain_tip(STARTER_NOTICE))
        first, second = self.seats
        parts = (self.game, first, Label("vs", "muted"), second, self.pot_type, self.sources, self.fill)
        layout = row(Label("Quick start", "heading"), *parts)
        layout.addWidget(self.note, 1)
        self.setLayout(layout)
        self._show_seats()
        self._followed: Situation | None = None
        self._follow_draft()
        self.game.currentIndexChanged.connect(lambda: self._show_seats())
        self.pot_type.currentIndexChanged.connect(self._show_note)
        for box, other in (self.seats, self.seats[::-1]):
            box.currentIndexChanged.connect(partial(self._keep_apart, box, other))
        shelf.changed.connect(self._show_note)
        draft.changed.connect(self._follow_draft)

    @property
    def situation(self) -> Situation:
        first, second = (box.currentText() for box in self.seats)
        return Situation(
            self.game.currentText(), (first, second), list(PotType)[self.pot_type.currentIndex()]
        )

    def _follow_draft(self) -> None:
        """Show the spot's own seats and kind of pot. A choice not yet filled in outlasts other edits."""
        situation = situation_of(self._draft)
        if situation and situation != self._followed and situation.title != self.situation.title:
            self.game.setCurrentText(situation.game)
            self._show_seats((situation.opener, situation.defender))
            self.pot_type.setCurrentIndex(list(PotType).index(situation.pot_type))
        self._followed = situation

    def _show_seats(self, seats: tuple[str, str] = ("BTN", "BB")) -> None:
        for box, seat in zip(self.seats, seats, strict=True):
            with QSignalBlocker(box):
                box.clear()
                box.addItems(SEATS[self.game.currentText()])
                box.setCurrentText(seat)
        self._show_note()

    def _keep_apart(self, box: QComboBox, other: QComboBox, index: int) -> None:
        if other.currentIndex() == index:
            other.setCurrentIndex((index + 1) % box.count())
        self._show_note()

    def _is_own(self, starter: StarterRange) -> bool:
        return bool(self._shelf.items.get(own_place(starter)))

    def _show_note(self) -> None:
        pairs = zip(self.situation.names, self.situation.ranges, strict=True)
        own = [seat for seat, starter in pairs if self._is_own(starter)]
        mixed = f"Your {''.join(own)} range, and a rough starter."
        notes = ("Rough starter ranges, not solved.", mixed, "Your own ranges.")
        self.note.setText(notes[len(own)])

    def _fill(self) -> None:
        situation = self.situation
        self._draft.update(quick_start_changes(self._draft, situation, self._shelf.items), "Quick start")
        self.filled.emit(f"Filled in {situation.title}. {self.note.text()}")

    def _fill_sources(self, menu: QMenu) -> None:
        for key, seat, starter in zip(PLAYER_KEYS, self.situation.names, self.situation.ranges, strict=True):
            own, place = self._is_own(starter), own_place(starter)
            sources = menu.addMenu(f"{seat}: {starter.name} ({'yours' if own else 'starter'})")
            use = partial(self._use, place)
            sources.addAction(
                f"Use the range now in the {key.upper()} grid", partial(use, self._draft.text(key))
            )
            lazy_menu(sources.addMenu("Use one from the library"), partial(self._fill_folder, (), use))
            forget = sources.addAction(
                "Forget mine, and use the starter range", partial(self._shelf.delete, place)
            )
            forget.setEnabled(own)

    def _use(self, place: Place, text: str) -> None:
        self._shelf.save(place, text, replace=True)

    def _fill_folder(self, folder: Place, use: Callable[[str], None], menu: QMenu) -> None:
        for place, text in self._shelf.children_of(folder):
            if text is None:
                lazy_menu(menu.addMenu(literal(place[-1])), partial(self._fill_folder, place, use))
            else:
                menu.addAction(literal(place[-1]), partial(use, text))
        if menu.isEmpty():
            menu.addAction("Nothing is saved here").setEnabled(False)
