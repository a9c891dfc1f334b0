"""Walking down a solved preflop game with each seat's range, and which of its actions can be trusted.

A walk costs far less than a view at each step, and needs no equities.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gtosolver.arrays import Floats, weighted_mean
from gtosolver.game.actions import Action, ActionKind
from gtosolver.preflop.betting import PreflopState, action_of, after, first_state
from gtosolver.preflop.classes import CLASSES, PRIOR
from gtosolver.preflop.solution import PreflopSolution

SOUND_FREQUENCY = 0.01
"""The range of an action that is taken less often is mostly trembles, and what early iterations left."""
SOUND_CALL_SHARE = 0.1
"""Of the hands that go on. Fewer calls are the edge of a raise-or-fold strategy, and no calling range."""


@dataclass(frozen=True, eq=False)
class PreflopWalk:
    """One node. `reaches` is (seats, classes)."""

    solution: PreflopSolution
    node: int
    state: PreflopState
    reaches: Floats
    line: str = ""
    _taken: dict[int, "PreflopWalk"] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def start(cls, solution: PreflopSolution) -> "PreflopWalk":
        return cls(solution, 0, first_state(solution.game), np.ones((solution.game.players, CLASSES)))

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """From the most passive up, and none once the betting is over."""
        moves = self.solution.tree.move[self._children].tolist()
        return tuple(action_of(self.solution.game, self.state, move) for move in moves)

    @cached_property
    def strategy(self) -> Floats:
        """(actions, classes)"""
        return self.solution.strategy[self._children].astype(np.float64)

    @cached_property
    def frequencies(self) -> list[float]:
        combos = self.reaches[self.state.actor] * PRIOR
        return [weighted_mean(row, combos) for row in self.strategy]

    def of_kind(self, kind: ActionKind) -> list[int]:
        return [index for index, action in enumerate(self.actions) if action.kind is kind]

    def is_sound(self, action: int) -> bool:
        """Whether the solution takes an action often enough to have a range for it."""
        least = SOUND_FREQUENCY
        if self.actions[action].kind is ActionKind.CALL:
            least = max(least, SOUND_CALL_SHARE * (1 - self.frequencies[0]))
        return self.frequencies[action] >= least

    def take(self, action: int) -> "PreflopWalk":
        """Each step is kept, so that many hands can be followed from one start."""
        if action not in self._taken:
            self._taken[action] = self._step(action)
        return self._taken[action]

    def _step(self, action: int) -> "PreflopWalk":
        tree, child, reaches = self.solution.tree, self._children[action], self.reaches.copy()
        reaches[self.state.actor] *= self.strategy[action]
        state = after(tree.game, self.state, int(tree.move[child]))._replace(actor=int(tree.actor[child]))
        line = f"{self.line} {self.actions[action].word}".lstrip()
        return PreflopWalk(self.solution, child, state, reaches, line)

    def until(self, *seats: int) -> "PreflopWalk":
        """The other seats fold, or check where that is free, until one of these is to act."""
        walk = self
        while walk.actions and walk.state.actor not in seats:
            walk = walk.take(0)
        return walk

    @cached_property
    def _children(self) -> list[int]:
        return self.solution.tree.children(self.node)
