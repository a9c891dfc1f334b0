"""Painting a range: the player's strategy for a whole range at one node, and the EV that it loses.

Against an opponent who adapts, the loss is that of node locking: both players play the rest of the hand anew.
The solution's later strategy would not do, since it suits other ranges, and has not trained the hands that
only the painting sends down a line.
"""

from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from gtosolver.analysis.equilibria import BoundedEv, bounded_evs
from gtosolver.analysis.opponent_models import locks_of
from gtosolver.analysis.restricted_response import default_budget
from gtosolver.arrays import Bools, Floats
from gtosolver.cards.decks import IP, OOP
from gtosolver.engine.convergence import MAX_ITERATIONS, SolveGoal
from gtosolver.engine.memory import bytes_text, estimate_memory, spare_memory
from gtosolver.errors import InputError
from gtosolver.game.tree import actor
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.node_report import AnyView
from gtosolver.solution.solution import LiveSolution, SolveRun
from gtosolver.solution.subgames import deck_at, rest_of_hand
from gtosolver.solution.view import NEVER_FREQUENCY, NodeView

_COARSER = 10  # than the target of an exploit's baseline, since the player is waiting


@dataclass(frozen=True, eq=False)
class PaintedStrategy:
    """The player's strategy for the range that acts in `solved`, shaped like the solution's."""

    solved: AnyView
    strategy: Floats

    @classmethod
    def blank(cls, view: AnyView) -> "PaintedStrategy":
        """Every hand starts on the most passive action."""
        strategy = np.zeros(view.strategy.shape)
        strategy[0] = view.strategy.any(axis=0)
        return cls(view, strategy)

    @property
    def player(self) -> int:
        assert self.solved.actor is not None
        return self.solved.actor

    def painted(self, hands: Bools, action: int, frequency: float = 1.0) -> "PaintedStrategy":
        """The hands share the rest among their other actions as before, or give it to the most passive."""
        rest = self.strategy.copy()
        rest[action] = 0
        rest[int(action == 0), ~rest.any(axis=0)] = 1
        rest *= (1 - frequency) / rest.sum(axis=0)
        rest[action] = frequency
        return replace(self, strategy=np.where(hands & self.strategy.any(axis=0), rest, self.strategy))

    @property
    def view(self) -> AnyView:
        """The node with the painted strategy, and the player's EVs against the solution."""
        return self._with(self.solved.action_ev)

    @property
    def blind_view(self) -> AnyView:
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

    def _with(self, action_ev: Floats) -> AnyView:
        ev = (self.strategy * action_ev).sum(axis=0)
        ranges: Any = tuple(
            replace(hands, ev=ev if player == self.player else np.full(len(hands.ev), np.nan))
            for player, hands in enumerate(self.solved.ranges)
        )
        return replace(self.solved, strategy=self.strategy, action_ev=action_ev, ranges=ranges)


def loss_if_opponent_adapts(
    painting: PaintedStrategy, threads: int | None = None, progress: ProgressToken = NO_PROGRESS
) -> BoundedEv:
    """The EV that the solution's strategy at the node secures, less what the painting secures.

    Both ranges arrive as they are shown. The opponent knows the strategy, is free of any locks, and wants
    only to lower the player's EV. The player's later decisions are the best that their own locks allow.
    """
    view = painting.solved
    if not isinstance(view, NodeView):
        raise InputError("The loss to an opponent who adapts is worked out only after the flop.")
    changed = np.flatnonzero((painting.strategy != view.strategy).any(axis=1)).tolist()
    solved, painted = (
        _secured_ev(view, strategy, changed, threads, progress.step(index, 2))
        for index, strategy in enumerate((view.strategy, painting.strategy))
    )
    return solved.minus(painted)


def _secured_ev(
    view: NodeView, strategy: Floats, actions: list[int], threads: int | None, progress: ProgressToken
) -> BoundedEv:
    """These actions' part of the range's EV. Each leads to a game of its own, since the opponent sees it."""
    hands, total = view.ranges[actor(view.node)], np.zeros(3)
    frequencies = {action: hands.mean(strategy[action]) for action in actions}
    taken = {action: often for action, often in frequencies.items() if often > NEVER_FREQUENCY}
    roots = sum(often**0.5 for often in taken.values())
    for index, (action, often) in enumerate(taken.items()):
        if view.node.children[action].past_deals().is_terminal:
            total += hands.mean(strategy[action] * view.action_ev[action])
        else:
            # A rare action's error counts for little. Weighted by frequency, these factors sum to 1.
            slack, step = 1 / (often**0.5 * roots), progress.step(index, len(taken))
            total += often * np.array(
                astuple(_ev_after(view, action, strategy[action], slack, threads, step))
            )
    return BoundedEv(*total.tolist())


def _ev_after(
    view: NodeView, action: int, taking: Floats, slack: float, threads: int | None, progress: ProgressToken
) -> BoundedEv:
    """What the hands that take an action secure by it, from a solve of the rest of the hand."""
    spot, player, start = view.spot, actor(view.node), view.position.child(view.actions[action].word)
    reaches = [view.ranges[OOP].reach, view.ranges[IP].reach]
    reaches[player] = reaches[player] * taking
    deck = deck_at(start, [reach / reach.max() for reach in reaches])
    game = rest_of_hand(replace(spot, locks=locks_of(spot, player)), start, deck)
    target = _COARSER * default_budget(game).target * slack * view.node.pot / spot.pot
    adversary = None if spot.payoffs.is_constant_sum else 1 - player
    if view.is_quick and (needed := estimate_memory(game)) > (spare := spare_memory()):
        raise InputError(
            "The loss if the opponent adapts needs an exact solve of the rest of the hand: about "
            f"{bytes_text(needed)} of memory, and {bytes_text(spare)} can be spared. The other figures stand."
        )
    with LiveSolution.start(game, threads, adversary=adversary, progress=progress) as solution:
        SolveRun(solution, SolveGoal(target, MAX_ITERATIONS)).finish(progress)
        net = bounded_evs(solution.measure(), game)[player]
    return BoundedEv(*(each + spot.money(view.node.sunk(player)) for each in astuple(net)))
