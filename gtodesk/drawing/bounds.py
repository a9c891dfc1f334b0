"""Values and their bounds as text, with the decimals that it takes to tell close ones apart."""

from gtodesk.state.units import Money, Units
from gtosolver.exploit.appraisal import Estimate

RAKE_CAVEAT = "With rake, these bounds are a guide and not a proof."


def fine_text(money: Money, amount: float, unit: bool = False) -> str:
    """Chips are named only if `unit` is set."""
    number = f"{money.value(amount):z.4f}".rstrip("0").removesuffix(".")
    if money.name == Units.POT.value:
        return f"{number}% of the pot" if unit else f"{number}%"
    return f"{number} {money.name}" if unit or money.name != Units.CHIPS.value else number


def bounds_text(money: Money, estimate: Estimate) -> str:
    return f"{fine_text(money, estimate.low)} to {fine_text(money, estimate.high)}"
