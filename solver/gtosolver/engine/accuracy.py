"""How near a solve is to an equilibrium, and when that is worth measuring."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

ROUGH = 1.0
"""A solve more exploitable than this, in percent, has trained nothing well, so no line is singled out."""
_FIRST_CHECK = 5
_USUAL_RATE = 1.7  # exploitability falls about as iterations to the minus this
_STALL_AFTER = 200


@dataclass(frozen=True, slots=True)
class Accuracy:
    """Each range's EV, and its EV with a best response, in the user's units."""

    iteration: int
    ev: tuple[float, float]
    best_response: tuple[float, float]
    exploitability_percent: float


@dataclass(frozen=True, slots=True)
class NodeLoss:
    """What the acting range loses at a decision against each hand's best action, in percent of that pot."""

    mean: float
    worst: float

    @classmethod
    def allowed(cls, exploitability_percent: float) -> "NodeLoss":
        """What the shown play aims for. Asking for less would move it further from the solve than is safe."""
        mean = math.inf if exploitability_percent > ROUGH else 0.04 + 0.42 * exploitability_percent
        return cls(mean, 10 * mean)


@dataclass(frozen=True, slots=True)
class CheckSchedule:
    """A check costs about an iteration, so checks are sparse until the trend says that the target is near."""

    target: float

    def is_due(self, iteration: int, history: Sequence[Accuracy]) -> bool:
        if not history or not history[-1].iteration:
            return iteration >= _FIRST_CHECK
        last = history[-1].iteration
        left = self.iterations_left(history)
        wait = 0.6 * last if left is None else min(0.6 * last, max(0.9 * left, 0.03 * last))
        return iteration >= last + max(wait, 3)

    def iterations_left(self, history: Sequence[Accuracy]) -> int | None:
        """An estimate, counted from the last check. None before the first check, or with a target of 0."""
        if not history or not history[-1].iteration:
            return None
        last = history[-1]
        if last.exploitability_percent <= self.target:
            return 0
        if self.target <= 0:
            return None
        growth: float = min(last.exploitability_percent / self.target, 1e12) ** (1 / _rate(history))
        return math.ceil(last.iteration * (growth - 1))


def _rate(history: Sequence[Accuracy]) -> float:
    """The recent slope of the log-log curve, kept within what solves really do."""
    last = history[-1]
    earlier = [check for check in history if 0 < check.iteration <= last.iteration / 2]
    if not earlier or earlier[-1].exploitability_percent <= 0:
        return _USUAL_RATE
    fall = math.log(earlier[-1].exploitability_percent / last.exploitability_percent)
    return min(max(fall / math.log(last.iteration / earlier[-1].iteration), 1.2), 2.5)


def has_stalled(history: Sequence[Accuracy]) -> bool:
    """Whether twice the iterations have brought almost nothing: the sign that 16 bits are too few."""
    if not history or history[-1].iteration < _STALL_AFTER:
        return False
    half = history[-1].iteration / 2
    earlier = [check.exploitability_percent for check in history if check.iteration <= half]
    later = [check.exploitability_percent for check in history if check.iteration > half]
    return bool(earlier) and min(later) > 0.8 * min(earlier)
