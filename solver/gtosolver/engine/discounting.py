"""The rates of an iteration of discounted CFR (Brown and Sandholm, 2019), with two departures.

Regret matching circles the equilibrium. Both departures damp that by looking a little ahead, and both fade as
play settles, so the equilibria stay the same. Exploitability is measured exactly, and relies on neither.

- *Lean.* A player learns against the opponent's current play, pushed a little further from their average.
- *Foresight.* A decision passes up a value between that of its old play and that of its updated play, so the
  decisions before it need not wait an iteration to hear of the improvement.
"""

from typing import NamedTuple

from gtosolver.poker.deck import PLAYERS, Deck

FORESIGHT = 0.6
_GOLDEN_RATIO = 0.6180339887498949


class Pace(NamedTuple):
    """The paper's three exponents, and the lean."""

    alpha: float
    beta: float
    gamma: float
    lean: float


STEADY, BRISK = Pace(1.25, 0.5, 3, 0.15), Pace(1.15, 0.75, 4.5, 0.35)
_MANY_HANDS = 200


def pace_for(deck: Deck) -> Pace:
    """The swings of many hands cancel out, so wide ranges gain by forgetting sooner. Narrow ones lose."""
    return BRISK if min(len(deck.weights(player)) for player in PLAYERS) >= _MANY_HANDS else STEADY


class Rates(NamedTuple):
    keep_positive: float
    keep_negative: float
    lean: float
    inertia: float
    """What the average's reach, as the kernels carry it, is multiplied by to join this iteration's."""
    dither: float
    """Added to a 16-bit average before it is rounded down. It covers 0 to 1 evenly, so small steps add up."""
    foresight: float
    earlier: float
    """The share of the average that the iterations before this one keep."""


def rates_after(done: int, pace: Pace, wide: bool) -> Rates:
    """The rates of the iteration that follows `done` others."""
    alpha, beta, gamma, lean = pace
    earlier = (done / (done + 1)) ** (gamma + 1)
    return Rates(
        keep_positive=done**alpha / (done**alpha + 1),
        keep_negative=done**beta / (done**beta + 1),
        lean=lean if done else 0.0,
        inertia=1 + (1 + lean) / lean * earlier / (1 - earlier),
        dither=0.0 if wide else 0.02 + 0.96 * ((done * _GOLDEN_RATIO + 0.5) % 1),
        foresight=FORESIGHT,
        earlier=earlier,
    )


FIRST_RATES = rates_after(0, STEADY, wide=True)
