"""The flop model: what each class makes of a heads-up pot over all flops, given both ranges and the stacks.

It is a small network, fitted to solves of single flops by `solver/scripts/flop_values.py`. It gives a class's
edge, which is its value less its equity, and the rake that it pays on later bets. It also gives the slope of
a value on each feature of one flop, so that a solve of that flop can be compared with it.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, frozen
from gtosolver.files import resource_path
from gtosolver.game.payoffs import Rake
from gtosolver.preflop.classes import (
    CLASSES,
    COMBOS,
    HIGH_RANK,
    LOW_RANK,
    PRIOR,
    RANK_COUNTS,
    class_equities,
    distribution,
    unblocked_share,
)
from gtosolver.preflop.flop_solves import OUTSIDE_SHARE

MAX_SPR = 60.0
"""Deeper flops are valued as this deep."""
RAKED_POTS = (2.0, 5.0, 16.0)
"""The rake on final pots of these sizes stands for the rake on all."""

_IS_PAIR, _IS_SUITED = COMBOS == 6, COMBOS == 4
_SHARED_RANKS = (RANK_COUNTS.T @ RANK_COUNTS / 2).astype(np.float32)
_BATCH = 16  # flops, whose hidden layers then stay in the cache


class FlopStakes(NamedTuple):
    """An entry for each flop. The stack and the cap are in pots."""

    spr: AnyArray
    rate: AnyArray
    cap: AnyArray

    @classmethod
    def of(cls, pots: AnyArray, stacks: AnyArray, rake: Rake) -> "FlopStakes":
        cap = np.inf if rake.cap is None else float(rake.cap)
        return cls(stacks / pots, np.full(len(pots), float(rake.rate)), cap / pots)

    def rake_on(self, pots: float) -> AnyArray:
        """The rake, in pots, once the pot is that many times as large or the stacks are in."""
        rake: AnyArray = np.minimum(self.rate * np.minimum(pots, 1 + 2 * self.spr), self.cap)
        return rake


class ModelInputs(NamedTuple):
    """For (flops, 2) players, OOP first."""

    context: AnyArray
    """(flops, 2, features): the position, the stacks and both ranges."""
    hands: AnyArray
    """(flops, 2, classes, features): each class's equities, and how much of its own range is like it."""
    weights: AnyArray
    """(flops, 2, classes): the chance of each class."""
    scale: AnyArray
    """(flops,): about how large edges are. With no stack behind there are none."""
    rakes: AnyArray
    """(flops, 3): what the rake grows by up to each of `RAKED_POTS`."""


def model_inputs(ranges: AnyArray, stakes: FlopStakes) -> ModelInputs:
    """`ranges` is (flops, 2, classes)."""
    flops, ranges = len(ranges), ranges.astype(np.float32)
    own, opposing = ranges.reshape(-1, CLASSES), ranges[:, ::-1].reshape(-1, CLASSES)
    equity, among_own = class_equities(opposing), class_equities(own)
    weights, chances = distribution(own * unblocked_share(opposing)), distribution(own)
    # The top of a range is what plays for stacks.
    top = class_equities(opposing * np.exp(np.float32(12) * equity))
    # An opponent plays around the hands and ranks that a range is full of.
    shared = chances @ _SHARED_RANKS
    crowding = 0.4 + np.sqrt(chances), 0.25 + shared / 2
    hands = np.stack([equity, top, among_own, *crowding], axis=-1).reshape(flops, 2, CLASSES, -1)
    width = -(chances * np.log(chances / PRIOR + 1e-20)).sum(axis=1, keepdims=True)
    mean = (weights * equity).sum(axis=1, keepdims=True)
    spread = np.sqrt((weights * (equity - mean) ** 2).sum(axis=1, keepdims=True))
    summary = np.hstack([np.sqrt(chances @ _range_traits() + 0.01), width / 8, 2 * mean, 3 * spread])
    summary = summary.reshape(flops, 2, -1)
    spr = np.minimum(stakes.spr, MAX_SPR)[:, None, None]
    depth = np.broadcast_to(spr / (spr + np.array([0.7, 3, 12])), (flops, 2, 3))
    position = np.broadcast_to(np.array([[-0.25], [0.25]]), (flops, 2, 1))
    context = 4 * np.concatenate([position, depth - 0.5, summary - 0.4, summary[:, ::-1] - 0.4], axis=2)
    rakes = np.diff([stakes.rake_on(pots) for pots in (1, *RAKED_POTS)], axis=0).T
    scale = (spr / (spr + 1.5))[:, 0, 0]
    arrays = context, 6 * (hands - np.float32(0.45)), weights.reshape(ranges.shape), scale, rakes
    return ModelInputs(*(each.astype(np.float32) for each in arrays))


@cache
def _range_traits() -> AnyArray:
    """(classes, traits), whose shares sum up a range."""
    is_connected = _IS_SUITED & (HIGH_RANK - LOW_RANK <= 2) & (HIGH_RANK <= 9)
    traits = (
        *(
            _IS_PAIR & (HIGH_RANK >= 11),
            _IS_PAIR & (HIGH_RANK >= 8) & (HIGH_RANK < 11),
            _IS_PAIR & (HIGH_RANK < 8),
        ),
        *(
            (HIGH_RANK == 12) & (LOW_RANK >= 10) & ~_IS_PAIR,
            (HIGH_RANK == 12) & (LOW_RANK < 10),
            (HIGH_RANK < 12) & (LOW_RANK >= 8) & ~_IS_PAIR,
        ),
        *(_IS_SUITED, is_connected, (HIGH_RANK <= 7) & ~_IS_PAIR, (COMBOS == 12) & (LOW_RANK < 7)),
    )
    return frozen(np.array(traits, np.float32).T)


@dataclass(frozen=True)
class FlopModel:
    """Two hidden layers. The outputs are the edge, a slope for each rake, and one for each flop feature."""

    of_class: AnyArray
    of_context: AnyArray
    of_hand: AnyArray
    hidden: AnyArray
    hidden_of_context: AnyArray
    output: AnyArray
    output_bias: AnyArray
    feature_means: AnyArray
    """(classes, features) over all flops, which `flop_features` are measured from."""
    feature_mixing: AnyArray
    """Makes those features uncorrelated."""

    def layers(self, inputs: ModelInputs, outputs: int | None = None) -> tuple[AnyArray, AnyArray, AnyArray]:
        """Both hidden layers and the first so many outputs, each (players, classes, units)."""
        context = inputs.context.reshape(-1, inputs.context.shape[-1])
        shape = len(context), CLASSES, -1
        first = (inputs.hands.reshape(-1, len(self.of_hand)) @ self.of_hand).reshape(shape)
        first += self.of_class
        first += (context @ self.of_context)[:, None]
        np.maximum(first, 0, out=first)
        second = (first.reshape(-1, len(self.hidden)) @ self.hidden).reshape(shape)
        second += (context @ self.hidden_of_context)[:, None]
        np.maximum(second, 0, out=second)
        last = second.reshape(-1, len(self.output)) @ self.output[:, :outputs] + self.output_bias[:outputs]
        return first, second, last.reshape(shape)

    def edges(self, ranges: AnyArray, stakes: FlopStakes) -> tuple[AnyArray, AnyArray]:
        """Each (flops, 2, classes), in pots: the edges, which cancel over both ranges, and the later rake."""
        inputs = model_inputs(floored(ranges), stakes)
        outputs = np.concatenate(
            [
                self.layers(ModelInputs(*(each[at : at + _BATCH] for each in inputs)), 1 + len(RAKED_POTS))[2]
                for at in range(0, len(ranges), _BATCH)
            ]
        ).reshape(*ranges.shape, -1)
        edges = outputs[..., 0] * inputs.scale[:, None, None]
        edges -= (edges * inputs.weights).sum(axis=(1, 2), keepdims=True) / 2
        return edges, np.einsum("fpck,fk->fpc", outputs[..., 1:], inputs.rakes)


def floored(ranges: AnyArray) -> AnyArray:
    """With a little of every hand, as in the solves that the model was fitted to."""
    mass = (ranges @ PRIOR)[..., None]
    result: AnyArray = ranges / np.maximum(mass, 1e-30) + OUTSIDE_SHARE
    return result


@cache
def flop_model() -> FlopModel:
    with np.load(resource_path("preflop", "flop_model.npz")) as arrays:
        return FlopModel(**{name: frozen(array) for name, array in arrays.items()})
