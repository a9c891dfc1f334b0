"""A range as the 13x13 editor sees it, and what painting does to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from gtosolver.arrays import Ints
from gtosolver.poker.cards import CELL_NAMES, CELL_OF_COMBO, COMBO_COUNT, COMBO_NAMES
from gtosolver.poker.ranges import Range
from gtosolver.spot.amounts import rounded_text

EMPTY_RANGE = Range(np.zeros(COMBO_COUNT))
FULL_RANGE = EMPTY_RANGE.inverted()

CELL_COMBOS: tuple[Ints, ...] = tuple(np.flatnonzero(cell == CELL_OF_COMBO)[::-1] for cell in range(169))
"""Each cell's combos, spades first."""


@dataclass(frozen=True)
class Cell:
    """One hand class. `weights` are those of the combos that the board leaves."""

    name: str
    combos: Ints
    weights: list[float]
    blocked: int

    @cached_property
    def weight(self) -> float:
        return fmean(self.weights) if self.weights else 0.0

    @cached_property
    def suits_differ(self) -> bool:
        return len(set(self.weights)) > 1

    @property
    def blocked_share(self) -> float:
        return self.blocked / (self.blocked + len(self.combos))

    @property
    def summary(self) -> str:
        lines = [f"{self.name}: {number_text(sum(self.weights))} of {len(self.combos)} combos"]
        if self.blocked:
            lines.append(f"{self.blocked} more blocked by the board")
        if self.suits_differ:
            pairs = zip(self.combos, self.weights, strict=True)
            lines += [f"{COMBO_NAMES[combo]}  {number_text(100 * weight)}%" for combo, weight in pairs]
        return "\n".join(lines)


def number_text(number: float) -> str:
    """At most two decimals, with a point in every locale."""
    return rounded_text(number, 2)


def cells_of(hands: Range, board: Iterable[int]) -> list[Cell]:
    is_live = FULL_RANGE.without(board).weights > 0
    cells = []
    for name, combos in zip(CELL_NAMES, CELL_COMBOS, strict=True):
        live = combos[is_live[combos]]
        cells.append(Cell(name, live, hands.weights[live].tolist(), len(combos) - len(live)))
    return cells


def painted(hands: Range, combos: ArrayLike, weight: float) -> Range:
    weights = hands.weights.copy()
    weights[np.asarray(combos)] = weight
    return Range(weights)


def stroke_weight(hands: Range, combos: ArrayLike, weight: float) -> float:
    """What a stroke that starts on these combos paints: it erases if they already have the weight."""
    return 0.0 if np.allclose(hands.weights[np.asarray(combos)], weight) else weight


def count_text(hands: Range, board: Iterable[int]) -> str:
    """The weighted combos that the board leaves, and the whole range's share of all hands."""
    return f"{number_text(hands.without(board).total)} combos · {hands.total / COMBO_COUNT:.1%}"
