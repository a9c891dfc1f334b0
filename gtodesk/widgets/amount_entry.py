"""The field for the amount of a bet or raise."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from gtodesk.model.draft import Draft
from gtodesk.model.preferences import Units, preferences
from gtodesk.widgets.basics import named
from gtodesk.widgets.style import current_theme
from gtosolver.game import MIN_BARE_BET, MIN_BARE_RAISE, number_text, parse_number, parse_share

_AMOUNT_HELP = "The player's total on this street, like 12.5 or 9bb; a share of the pot, like 50%; or all-in."
_BARE = re.compile(r"[0-9.,]+")
_UNIT_SUFFIXES = {Units.CHIPS: "", Units.BIG_BLINDS: "bb", Units.POT: "%"}


class AmountEntry(QLineEdit):
    """The amount of a bet or raise. A bare number is in the units on show, which are drawn after it."""

    def __init__(self, draft: Draft, name: str) -> None:
        super().__init__()
        self._draft = draft
        named(self, name, _AMOUNT_HELP)
        draft.changed.connect(self._name_units)
        preferences.changed.connect(self._name_units)
        self._name_units()

    def size_text(self, *, raising: bool = False) -> str:
        """With its unit. Raises `InputError` for a number that reads two ways."""
        text = self.text().strip()
        if not _BARE.fullmatch(text):
            return text
        if self._units is Units.POT:
            parse_share(text, MIN_BARE_RAISE if raising else MIN_BARE_BET)
        return number_text(parse_number(text)) + _UNIT_SUFFIXES[self._units]

    @property
    def implied_unit(self) -> str:
        """The size lists read a bare number as a percentage, so this field must say how it reads one."""
        return self._units.value if _BARE.fullmatch(self.text().strip()) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if unit := self.implied_unit:
            rest = self.fontMetrics().horizontalAdvance(self.text()[self.cursorPosition() :] + " ")
            box = self.rect().adjusted(self.cursorRect().center().x() + rest + 2, 0, -4, 0)
            with QPainter(self) as painter:
                painter.setPen(current_theme().muted)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, unit)

    @property
    def _units(self) -> Units:
        if preferences.units in (Units.CHIPS, Units.POT):
            return preferences.units
        return Units.BIG_BLINDS if self._draft.text("big_blind") else Units.CHIPS

    def _name_units(self) -> None:
        self.setPlaceholderText(
            f"Amount in {self._units.value}" + ", or 50%" * (self._units is not Units.POT)
        )
        self.update()
