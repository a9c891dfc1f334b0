"""The drill of painting a whole range's strategy, and what the painting gives away."""

from dataclasses import dataclass, replace

import numpy as np

from gtosolver.arrays import Bools, Floats
from gtosolver.solution.view import NodeView


@dataclass(frozen=True, eq=False)
class Painting:
    """The player's strategy for the range that acts in `solved`, shaped like the solution's."""

    solved: NodeView
    strategy: Floats

    @classmethod
    def blank(cls, view: NodeView) -> "Painting":
        """Every hand starts on the most passive action."""
        strategy = np.zeros(view.strategy.shape)
        strategy[0] = view.strategy.any(axis=0)
        return cls(view, strategy)

    @property
    def player(self) -> int:
        assert self.solved.actor is not None
        return self.solved.actor

    def painted(self, hands: Bools, action: int, frequency: float = 1.0) -> "Painting":
        """The hands share the rest among their other actions as before, or give it to the most passive."""
        rest = self.strategy.copy()
        rest[action] = 0
        rest[int(action == 0), ~rest.any(axis=0)] = 1
        rest *= (1 - frequency) / rest.sum(axis=0)
        rest[action] = frequency
        return replace(self, strategy=np.where(hands & self.strategy.any(axis=0), rest, self.strategy))

    @property
    def view(self) -> NodeView:
        """The node with the painted play, and the player's EVs against the solution."""
        return self._with(self.solved.action_ev)

    @property
    def blind_view(self) -> NodeView:
        """The same without any EV, which would give the answer away."""
        return self._with(np.full(self.strategy.shape, np.nan))

    @property
    def agreement(self) -> float:
        """The share of the range's play that is the same as the solution's."""
        return self.solved.ranges[self.player].mean(
            np.minimum(self.strategy, self.solved.strategy).sum(axis=0)
        )

    @property
    def loss(self) -> float:
        """The EV lost against an opponent who keeps to the solution."""
        return self.solved.ranges[self.player].total_ev - self.view.ranges[self.player].total_ev

    def _with(self, action_ev: Floats) -> NodeView:
        ev = (self.strategy * action_ev).sum(axis=0)
        oop, ip = (
            replace(hands, ev=ev if player == self.player else np.full(len(hands.ev), np.nan))
            for player, hands in enumerate(self.solved.ranges)
        )
        return replace(self.solved, strategy=self.strategy, action_ev=action_ev, ranges=(oop, ip))
