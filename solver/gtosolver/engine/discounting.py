"""The rates of an iteration of discounted CFR (Brown and Sandholm, 2019), with two departures.

Regret matching circles the equilibrium. Both departures damp that by looking a little ahead, and both fade as
play settles, so the equilibria stay the same. Exploitability is measured exactly, and relies on neither.

- *Lean.* A player learns against the opponent's current play, pushed a little further from their average.
- *Foresight.* A decision passes up a value between that of its old play and that of its updated play, so the
  decisions before it need not wait an iteration to hear of the improvement.
"""

from typing import NamedTuple

ALPHA, BETA, GAMMA = 1.25, 0.5, 3
LEAN, FORESIGHT = 0.15, 0.6
_GOLDEN_RATIO = 0.6180339887498949


class Rates(NamedTuple):
    keep_positive: float
    keep_negative: float
    lean: float
    inertia: float
    """What the average's reach, as the kernels carry it, is multiplied by to join this iteration's."""
    dither: float
    """Added to a 16-bit average before it is rounded down. It covers 0 to 1 evenly, so small steps add up."""
    foresight: float


def rates_after(done: int, wide: bool) -> Rates:
    """The rates of the iteration that follows `done` others."""
    earlier = (done / (done + 1)) ** (GAMMA + 1)  # their share of the average
    return Rates(
        keep_positive=done**ALPHA / (done**ALPHA + 1),
        keep_negative=done**BETA / (done**BETA + 1),
        lean=LEAN if done else 0.0,
        inertia=1 + (1 + LEAN) / LEAN * earlier / (1 - earlier),
        dither=0.0 if wide else 0.02 + 0.96 * ((done * _GOLDEN_RATIO + 0.5) % 1),
        foresight=FORESIGHT,
    )


FIRST_RATES = rates_after(0, wide=True)
