"""A preflop solution: every seat's strategy with its measured accuracy, and views of its nodes."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Floats, frozen, weighted_mean
from gtosolver.cards.cards import CELL_OF_COMBO, COMBO_CARDS, COMBO_NAMES
from gtosolver.cards.ranges import Range
from gtosolver.engine.warmup import await_kernels
from gtosolver.game.actions import Action, ActionKind
from gtosolver.preflop.betting import NOBODY
from gtosolver.preflop.classes import (
    CLASSES,
    FIRST_COMBO,
    PRIOR,
    chart_range,
    class_equities,
    unblocked_share,
)
from gtosolver.preflop.game import BIG_BLIND, PreflopGame
from gtosolver.preflop.locks import locked_classes
from gtosolver.preflop.tree import PreflopPosition, PreflopTree
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.view import RangeView

if TYPE_CHECKING:
    from gtosolver.preflop.passes import PreflopPasses

RARE_ACTION = 1e-3
"""A line is rare once a range has taken an action less often than this."""

_TRUSTED_FLOPS = 25  # The model counts for as much as so many solves of single flops.


@dataclass(frozen=True, slots=True)
class PreflopAccuracy:
    """By seat, in big blinds: the net result of a hand, and what a best response would add in the model."""

    iteration: int
    ev: tuple[float, ...]
    gains: tuple[float, ...]

    @property
    def total_gain(self) -> float:
        return sum(self.gains)


class RefinedFlop(NamedTuple):
    """Further solves of one heads-up flop node. The arrays are (2, classes), OOP first."""

    solves: int
    surprises: AnyArray
    """How far the solves' values lay above the model's, in pots, times their weights and summed."""
    weights: AnyArray

    @property
    def correction(self) -> AnyArray:
        added: AnyArray = self.surprises / (self.weights + _TRUSTED_FLOPS)
        return added


@dataclass(frozen=True, eq=False)
class PreflopView:
    """A frozen copy of one node, over the 1,326 combos and in big blinds. See `by_class`.

    Where nobody acts, `strategy` and `action_ev` have no rows. As after the flop, folding now is worth 0.
    """

    game: PreflopGame
    position: PreflopPosition
    ranges: tuple[RangeView, ...]
    """By seat, with NaN for the EVs of one that has folded. Equity is against the seat's `rival`."""
    strategy: Floats
    action_ev: Floats
    taken: tuple[Floats, ...]
    """For each step of the line, the `frequencies` there."""
    iteration: int
    has_values: bool
    """False if EVs were not asked for. They are NaN then."""
    accuracy: PreflopAccuracy | None

    @property
    def line(self) -> str:
        return self.position.line

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.position.actions

    @property
    def actor(self) -> int | None:
        return None if self.position.state.actor == NOBODY else self.position.state.actor

    @property
    def pot(self) -> float:
        """As it stands, with bets and antes."""
        return self.ranges[0].pot

    @property
    def stacks(self) -> tuple[float, ...]:
        """What each seat has behind."""
        bets = self.position.state.bets
        return tuple((limit - bet) / BIG_BLIND for limit, bet in zip(self.game.limits, bets, strict=True))

    @cached_property
    def frequencies(self) -> Floats:
        """The share of the acting range's combos that takes each action, as charts count it."""
        reach = self.ranges[self.position.state.actor].reach
        return frozen(np.array([weighted_mean(row, reach) for row in self.strategy]))

    @property
    def line_frequency(self) -> float:
        """The product of the line's frequencies. It ignores card removal."""
        return float(np.nanprod(self._own_frequencies))  # NaN follows a 0 of the same seat's

    @property
    def is_rare(self) -> bool:
        return not all(frequency >= RARE_ACTION for frequency in self._own_frequencies)

    @cached_property
    def locked(self) -> Bools:
        """The acting seat's combos that a lock binds."""
        return frozen(locked_classes(self.game, self.position)[CELL_OF_COMBO])

    def rival(self, seat: int) -> int:
        return _rival(self.position, seat)

    def range_of(self, seat: int, action: int | None = None) -> Range:
        """A seat's range here, or the part of the actor's that takes an action, as `chart_range` has it."""
        return chart_range(
            by_class(self.ranges[seat].reach * (1 if action is None else self.strategy[action]))
        )

    @property
    def _own_frequencies(self) -> list[float]:
        return [each[step.taken] for step, each in zip(self.position.steps, self.taken, strict=True)]


def by_class(values: Floats) -> Floats:
    """A view's numbers for one combo of each class, in the order of the grid."""
    return values[..., FIRST_COMBO]


@dataclass(eq=False)
class PreflopSolution:
    """It never changes, and any thread may view it. A solve that goes on makes new ones."""

    tree: PreflopTree
    strategy: AnyArray
    """(nodes, classes): the frequency of the move that leads to each node."""
    iteration: int = 0
    seconds: float = 0.0
    history: tuple[PreflopAccuracy, ...] = ()
    real_deal_gains: tuple[float, ...] | None = None
    """By seat, once the solve has ended. Being sampled, they err upwards."""
    refined: Mapping[int, RefinedFlop] = field(default_factory=dict)
    """By node."""
    threads: int | None = None

    def __post_init__(self) -> None:
        self._passes: PreflopPasses | None = None
        self._mutex = threading.Lock()

    @property
    def game(self) -> PreflopGame:
        return self.tree.game

    @property
    def accuracy(self) -> PreflopAccuracy | None:
        return self.history[-1] if self.history else None

    @property
    def refined_flops(self) -> int:
        return sum(each.solves for each in self.refined.values())

    @cached_property
    def prize_ev(self) -> tuple[float, ...] | None:
        """In a tournament, the prize money that each seat expects, bounties included."""
        from gtosolver.preflop.payoffs import TablePrizes

        if not self.game.tournament or not self.accuracy:
            return None
        prizes = TablePrizes(self.game)
        return tuple((prizes.start + prizes.blind_worth * self.accuracy.ev).tolist())

    def view(
        self, line: str = "", values: bool = True, *, progress: ProgressToken = NO_PROGRESS
    ) -> PreflopView:
        """The node at the end of a line. Without `values` it is a look-up, which has no EVs."""
        game, position = self.game, self.tree.locate(line)
        reaches, taken = np.ones((game.players, CLASSES)), []
        for step in position.steps:
            played, reach = self.strategy[self.tree.children(step.node)], reaches[step.state.actor]
            taken.append(frozen(np.array([weighted_mean(row, reach * PRIOR) for row in played])))
            reach *= played[step.taken]
        strategy = self.strategy[self.tree.children(position.node)].astype(np.float64)
        evs, action_ev = np.full(reaches.shape, np.nan), np.full(strategy.shape, np.nan)
        if values:
            self._evaluate(position, reaches.max(axis=1) > 0, evs, action_ev, progress)
        pot = (sum(game.antes) + sum(position.state.bets)) / BIG_BLIND
        left = unblocked_share(reaches)
        ranges = []
        for seat, reach in enumerate(reaches):
            rival = reaches[_rival(position, seat)]
            equity = class_equities(rival) if rival.any() else np.full(CLASSES, np.nan)
            arrays = np.ones(CLASSES), reach, np.delete(left, seat, axis=0).prod(axis=0), equity, evs[seat]
            ranges.append(RangeView(COMBO_NAMES, COMBO_CARDS, *np.array(arrays)[:, CELL_OF_COMBO], pot, pot))  # type: ignore[call-arg]
        by_combo = (
            frozen((strategy / np.maximum(strategy.sum(axis=0), 1e-30))[:, CELL_OF_COMBO]),
            frozen(action_ev[:, CELL_OF_COMBO]),
        )
        return PreflopView(
            game, position, tuple(ranges), *by_combo, tuple(taken), self.iteration, values, self.accuracy
        )

    def passes(self, progress: ProgressToken = NO_PROGRESS) -> "PreflopPasses":
        """With the flops valued for this strategy. The first call takes a second or two."""
        if not self._passes:
            await_kernels(progress)
            from gtosolver.preflop.passes import PreflopPasses  # numba is slow to import

            passes = PreflopPasses(self.tree, self.threads, progress)
            passes.follow(
                self.strategy, {node: each.correction for node, each in self.refined.items()}, progress
            )
            self._passes = passes
        return self._passes

    def _evaluate(
        self,
        position: PreflopPosition,
        came: AnyArray,
        evs: Floats,
        action_ev: Floats,
        progress: ProgressToken,
    ) -> None:
        """`came` says which seats ever play the line. A seat that would meet nobody there has no EVs."""
        node, state = position.node, position.state
        with self._mutex:
            passes = self.passes(progress)
            for seat in state.seats_in:
                progress.check()
                if not np.delete(came, seat).all():
                    continue
                passes.values_given(node, seat, self.strategy)
                folded = np.array(-(self.game.antes[seat] + state.bets[seat]) / BIG_BLIND)
                if seat == state.actor:
                    action_ev[:] = passes.values[self.tree.children(node)]
                    if position.actions[0].kind is ActionKind.FOLD:  # Under ICM that is not the chips put in.
                        folded = action_ev[0].copy()
                    action_ev -= folded
                evs[seat] = passes.values[node] - folded


def _rival(position: PreflopPosition, seat: int) -> int:
    """The other seat with the largest bet, and of several the last raiser. It is the seat itself if alone."""
    state = position.state
    return max(
        state.seats_in, key=lambda other: (other != seat, state.bets[other], other == state.raiser, other)
    )
