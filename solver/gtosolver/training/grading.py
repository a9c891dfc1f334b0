"""What an action cost, and how bad that is given how well the spot was solved."""

import enum
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.solution.view import NodeView, Origin

_LEAST_ERROR = 0.001
_MIXED, _SELDOM = 0.1, 0.01
_SELDOM_ALLOWANCES = 5
_INACCURACY, _MISTAKE = 0.02, 0.1
_PURE = 0.98


class Grade(enum.Enum):
    """From the best down. Each value is a label, and is stored with results."""

    BEST = "Best"
    CORRECT = "Correct"
    INACCURACY = "Inaccuracy"
    MISTAKE = "Mistake"
    BLUNDER = "Blunder"

    @property
    def is_right(self) -> bool:
        return self in (Grade.BEST, Grade.CORRECT)


@dataclass(frozen=True, eq=False)
class Verdict:
    """One hand's decision. Arrays are over the actions, and money is in the user's units."""

    view: NodeView
    hand: int
    action: int
    frequencies: Floats
    evs: Floats
    grade: Grade
    best: int
    """The action that the roll calls for or, without one, the most frequent of the right ones."""
    roll: int | None

    @property
    def costs(self) -> Floats:
        """How far each action's EV lies below the highest."""
        return np.asarray(self.evs.max() - self.evs, float)

    @property
    def loss(self) -> float:
        """A right action loses nothing: its gap is the solve's own error."""
        return 0.0 if self.grade.is_right else float(self.costs[self.action])


def allowance(view: NodeView) -> float:
    """The gap in EV that the solve cannot tell from none: its exploitability, as a share of this pot."""
    measured = view.accuracy.exploitability_percent / 100 if view.accuracy else 0.0
    return view.pot * max(measured, _LEAST_ERROR)


def is_trained(view: NodeView, hand: int) -> bool:
    """A solve that is under way has trained only the hands that it brings here."""
    assert view.actor is not None
    is_usual = bool(view.ranges[view.actor].reached[hand]) and not view.unreliable
    return is_usual or view.origin is not Origin.SOLVING


def grade(view: NodeView, hand: int, action: int, roll: int | None = None) -> Verdict:
    frequencies, evs = view.strategy[:, hand], view.action_ev[:, hand]
    costs, mix = evs.max() - evs, frequencies * is_trained(view, hand)
    # The actions of a true mix have one EV, so a gap between them, short of a blunder, measures the solve.
    allowed = allowance(view) * np.where(mix >= _SELDOM, _SELDOM_ALLOWANCES, 1)
    is_right = (costs <= allowed) | ((mix >= _MIXED) & (costs < _MISTAKE * view.pot))
    played = np.where(is_right & (mix >= _SELDOM), mix, 0)
    if not played.any():
        best = int(evs.argmax())
    else:
        best = int(played.argmax()) if roll is None else rolled_action(played, roll)
    if is_right[action]:
        mark = Grade.BEST if action == best else Grade.CORRECT
    else:
        mark = _grade_of_loss(costs[action] / view.pot)
    return Verdict(view, hand, action, frequencies, evs, mark, best, roll)


def _grade_of_loss(share_of_pot: float) -> Grade:
    if share_of_pot < _INACCURACY:
        return Grade.INACCURACY
    return Grade.MISTAKE if share_of_pot < _MISTAKE else Grade.BLUNDER


def rolled_action(frequencies: Floats, roll: int) -> int:
    """Low numbers go to the passive actions, and high ones to the largest bet."""
    sums = np.cumsum(frequencies)
    return int(np.searchsorted(sums, (roll - 0.5) / 100 * sums[-1]))


def is_trivial(view: NodeView, hand: int) -> bool:
    """Whether the hand has one action, which either the whole range takes or only blunders compete with."""
    action = int(view.strategy[:, hand].argmax())
    if view.strategy[action, hand] < _PURE or not is_trained(view, hand):
        return False
    evs = view.action_ev[:, hand]
    lead = evs[action] - np.delete(evs, action).max()
    return bool(view.frequencies[action] >= _PURE or lead >= _MISTAKE * view.pot)
