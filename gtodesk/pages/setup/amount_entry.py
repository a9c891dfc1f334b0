"""A field for one bet or raise, in which a bare number is in the units on show."""

import re

from PySide6.QtWidgets import QLineEdit

from gtodesk.state.draft import Draft
from gtodesk.state.preferences import preferences
from gtodesk.state.units import Units
from gtosolver.spot.amounts import number_text, parse_number, parse_share
from gtosolver.spot.sizes import LEAST_BARE_BET, LEAST_BARE_RAISE

_HELP = "The player's total on this street, like 12.5 or 9bb; a share of the pot, like 50%; or all-in."
_SUFFIXES = {Units.CHIPS: "", Units.BIG_BLINDS: "bb", Units.POT: "%"}


class AmountEntry(QLineEdit):
    def __init__(self, draft: Draft, name: str) -> None:
        super().__init__()
        self._draft = draft
        self.setAccessibleName(name)
        self.setToolTip(_HELP)
        draft.changed.connect(self._name_units)
        preferences.changed.connect(self._name_units)
        self._name_units()

    def size_text(self, *, raising: bool = False) -> str:
        """With its unit. Raises `InputError` for a number that reads two ways."""
        text = self.text().strip()
        if not re.fullmatch(r"[0-9.,]+", text):
            return text
        if self._units is Units.POT:
            parse_share(text, LEAST_BARE_RAISE if raising else LEAST_BARE_BET)
        return number_text(parse_number(text)) + _SUFFIXES[self._units]

    @property
    def _units(self) -> Units:
        lacks_blind = preferences.units is Units.BIG_BLINDS and not self._draft.text("big_blind")
        return Units.CHIPS if lacks_blind else preferences.units

    def _name_units(self) -> None:
        self.setPlaceholderText(f"Amount in {self._units.value}")
