"""How one flop suits each class, in features whose means over all flops are known.

They are control variates: what they explain of a solve's values is the luck of that flop, and is taken out.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Floats, frozen
from gtosolver.cards.cards import CARD_COUNT, CELL_OF_COMBO, COMBO_CARDS, unblocked
from gtosolver.cards.decks import card_masks
from gtosolver.cards.evaluator import hand_strengths
from gtosolver.cards.ranges import Range
from gtosolver.game.sampled_rivers import ALL_RIVERS
from gtosolver.preflop.classes import (
    CLASSES,
    COMBOS,
    COMPATIBLE,
    class_equities,
    distribution,
    unblocked_share,
)
from gtosolver.preflop.flop_model import FlopModel, FlopStakes, ModelInputs, model_inputs
from gtosolver.preflop.flop_solves import SAMPLED_RIVERS

SAMPLING = 4
"""The model's output for the bias of `SAMPLED_RIVERS`, which falls in proportion to their number."""

_OPPOSING = (
    "22+,A2+,K2s+,K6o+,Q2s+,Q8o+,J2s+,J8o+,T4s+,T8o+,95s+,98o,84s+,87o,74s+,76o,63s+,52s+,42s+",
    "33+,A2s+,K7s+,Q9s+,J9s+,T8s+,98s,87s,76s,65s,ATo+,KJo+,QJo",
    "99+,AJs+,A5s,KQs,AQo+",
)
_USUALLY_LEFT = 1176 / 1326
_STRIDE = 5  # One runout in so many is enough, as any features will do.


def flop_features(flop: tuple[int, ...]) -> tuple[Floats, Floats]:
    """(classes, features), and the share of each class that the flop leaves. Isomorphic flops are alike."""
    flop = _canonical(flop)
    live = np.flatnonzero(unblocked(flop))
    runouts = np.array(list(combinations(sorted(set(range(CARD_COUNT)) - set(flop)), 2)))[::_STRIDE]
    boards, hands = np.hstack([np.tile(flop, (len(runouts), 1)), runouts]), COMBO_CARDS[live]
    alive = ((card_masks(runouts)[:, None] & card_masks(hands)) == 0).astype(np.float32)
    river, now = hand_strengths(boards, hands), hand_strengths(np.array([flop]), hands)
    weights, features = [each[live] for each in _opposing()], []
    shares = _beaten(river, alive, weights), _beaten(now, np.ones(now.shape), weights)
    for beaten, (made,), whole in zip(*shares, weights[1:] + weights[:1], strict=True):
        fourth = np.square(np.square(beaten))
        powers = beaten, fourth, np.square(np.square(fourth))
        equity, strong, nuts = ((each * alive).sum(axis=0) / alive.sum(axis=0) for each in powers)
        features += [equity, strong, nuts, equity**3, equity**8, nuts**2, np.sqrt(nuts), made, made**8]
        features += [1 / (1 + np.exp(-14 * (equity - middle))) for middle in (0.25, 0.55)]
        features += [np.full(len(live), np.average(each, weights=whole)) for each in (equity, nuts)]
    combos = np.bincount(CELL_OF_COMBO[live], minlength=CLASSES)
    sums = np.array([np.bincount(CELL_OF_COMBO[live], each, CLASSES) for each in features]).T
    return sums / np.maximum(combos, 1)[:, None], combos / COMBOS


class Evidence(NamedTuple):
    """Solves of single flops, as the model sees them. Each array but `inputs` starts (flops, 2, classes)."""

    inputs: ModelInputs
    gains: AnyArray
    """Each value less the equity's share of the raked pot, in pots."""
    terms: AnyArray
    """What each of the model's outputs is multiplied by, to give a gain on that flop."""
    weights: AnyArray
    """How likely the flop is for the class, about 1. It is 0 for a class without a value."""

    @classmethod
    def of(
        cls,
        model: FlopModel,
        ranges: AnyArray,
        stakes: FlopStakes,
        solved: AnyArray,
        features: AnyArray,
        left: AnyArray,
        rivers: int,
    ) -> "Evidence":
        """`solved` stacks each flop's `FlopValues`, and the next two its `flop_features`."""
        value, equity = np.moveaxis(solved.astype(np.float32), 1, 0)
        inputs, opposing = model_inputs(ranges, stakes), ranges[:, ::-1].astype(np.float32)
        met = (
            (distribution(opposing) * left[:, None]) @ COMPATIBLE / unblocked_share(opposing) / _USUALLY_LEFT
        )
        scale, is_known = inputs.scale[:, None, None, None], np.isfinite(value)
        terms = np.empty((*ranges.shape, len(model.output_bias)), np.float32)
        terms[..., :1], terms[..., 1:4] = scale, -inputs.rakes[:, None, None]
        terms[..., SAMPLING, None] = (
            scale * (1 / rivers - 1 / ALL_RIVERS) / (1 / SAMPLED_RIVERS - 1 / ALL_RIVERS)
        )
        terms[..., 5:6] = scale * np.nan_to_num(equity - class_equities(opposing))[..., None]
        centred = (features - model.feature_means) @ model.feature_mixing
        terms[..., 6:] = scale * centred[:, None] / met[..., None]
        gains = np.nan_to_num(value - equity * (1 - stakes.rake_on(1))[:, None, None])
        weights = is_known * met * left[:, None] / _USUALLY_LEFT
        return cls(inputs, gains.astype(np.float32), terms, weights.astype(np.float32))

    def surprises(self, model: FlopModel) -> AnyArray:
        """The gains less the model's. Their weighted mean over random flops is the model's error."""
        outputs = model.layers(self.inputs)[2].reshape(self.terms.shape)
        imbalance = (outputs[..., 0] * self.terms[..., 0] * self.inputs.weights).sum(
            axis=(1, 2), keepdims=True
        )
        left: AnyArray = self.gains - (outputs * self.terms).sum(axis=-1) + imbalance / 2
        return left


def _canonical(flop: tuple[int, ...]) -> tuple[int, ...]:
    ranks = [sorted((card >> 2 for card in flop if card & 3 == suit), reverse=True) for suit in range(4)]
    return tuple(4 * rank + suit for suit, held in enumerate(sorted(ranks, reverse=True)) for rank in held)


@cache
def _opposing() -> list[Floats]:
    return [frozen(Range.parse(text).weights) for text in _OPPOSING]


def _beaten(strengths: AnyArray, alive: AnyArray, ranges: list[Floats]) -> list[AnyArray]:
    """For each range, (boards, hands): the share of it that a hand beats."""
    levels = (np.cumsum(np.bincount(strengths.ravel()) > 0) - 1)[strengths]
    count, shares = levels.max() + 1, []
    levels += count * np.arange(len(levels))[:, None]
    for weights in ranges:
        tied = np.bincount(levels.ravel(), (alive * weights).ravel(), count * len(levels)).reshape(-1, count)
        beaten = (tied.cumsum(axis=1) - tied / 2) / tied.sum(axis=1, keepdims=True)
        shares.append(beaten.astype(np.float32).ravel()[levels])
    return shares
