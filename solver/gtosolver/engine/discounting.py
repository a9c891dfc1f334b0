"""How much each iteration forgets: discounted CFR (Brown and Sandholm, 2019)."""

from typing import NamedTuple

ALPHA, BETA, GAMMA = 1.25, 0.5, 4
_GOLDEN_RATIO = 0.6180339887498949


class Discounts(NamedTuple):
    keep_positive: float
    keep_negative: float
    share: float
    """This iteration's weight in the average."""
    dither: float
    """Added to a 16-bit average before it is rounded down. It covers 0 to 1 evenly, so small steps add up."""


def discounts(done: int, wide: bool) -> Discounts:
    """The discounts of the iteration that follows `done` others."""
    return Discounts(
        keep_positive=done**ALPHA / (done**ALPHA + 1),
        keep_negative=done**BETA / (done**BETA + 1),
        share=1 - (done / (done + 1)) ** (GAMMA + 1),
        dither=0.0 if wide else 0.02 + 0.96 * ((done * _GOLDEN_RATIO + 0.5) % 1),
    )
