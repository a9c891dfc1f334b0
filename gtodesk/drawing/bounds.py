"""Values and their bounds as text, with the decimals that it takes to tell close ones apart."""

import math

from gtodesk.state.units import Money, Units
from gtosolver.exploit.appraisal import Estimate
from gtosolver.spot.amounts import rounded_text

RAKE_CAVEAT = "With rake, these bounds are a guide and not a proof."
_MOST_DECIMALS = 4


def fine_text(money: Money, estimate: Estimate, unit: bool = False) -> str:
    """Chips are named only if `unit` is set."""
    return _text(money, estimate.ev, estimate, unit)


def bounds_text(money: Money, estimate: Estimate) -> str:
    return f"{_text(money, estimate.low, estimate)} to {_text(money, estimate.high, estimate)}"


def _text(money: Money, amount: float, estimate: Estimate, unit: bool = False) -> str:
    """Two digits of the gap between the bounds are shown: more would claim what is not known."""
    gap = max(money.value(estimate.high - estimate.low), 10.0**-_MOST_DECIMALS)
    decimals = min(max(1 - math.floor(math.log10(gap)), 1), _MOST_DECIMALS)
    number = rounded_text(money.value(amount), decimals)
    if money.name == Units.POT.value:
        return f"{number}% of the pot" if unit else f"{number}%"
    return f"{number} {money.name}" if unit or money.name != Units.CHIPS.value else number
