"""Amounts as chips, big blinds or a share of the pot."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from gtosolver.arrays import Floats
from gtosolver.spot.amounts import rounded_text

DASH = "–"
_Amount = TypeVar("_Amount", float, Floats)


class Units(Enum):
    CHIPS = "chips"
    BIG_BLINDS = "bb"
    POT = "% of pot"


@dataclass(frozen=True, slots=True)
class Money:
    """Converts and formats amounts given in the user's chips. Without a big blind, big blinds are chips.

    >>> Money(Units.BIG_BLINDS, big_blind=2, pot=20).text(12.5)
    '6.25 bb'
    """

    units: Units
    big_blind: float | None
    pot: float

    @property
    def name(self) -> str:
        """The units really shown, for a column or an axis."""
        return self._shown.value

    def value(self, amount: _Amount) -> _Amount:
        if self._shown is Units.POT:
            return amount * 100 / self.pot
        if self._shown is Units.BIG_BLINDS and self.big_blind:
            return amount / self.big_blind
        return amount

    def text(self, amount: float, signed: bool = False) -> str:
        if not math.isfinite(amount):
            return DASH
        value, sign = self.value(float(amount)), "+" if signed else ""
        if self._shown is Units.POT:
            return f"{value:{sign}z.1f}%"
        # Micro stakes need a third decimal for an EV to say anything.
        decimals = 3 if self.value(self.pot) < 2 else 2
        number = rounded_text(value, decimals, signed)
        return f"{number} bb" if self._shown is Units.BIG_BLINDS else number

    @property
    def _shown(self) -> Units:
        return Units.CHIPS if self.units is Units.BIG_BLINDS and not self.big_blind else self.units
