"""The 169 classes of starting hands: how they block each other, and their equities all-in.

Classes and the tables' ranks are in the order of the grid. A range is the frequency of one combo of
each class. `solver/scripts/preflop_equities.py` makes the tables.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Floats, frozen
from gtosolver.cards.cards import CELL_COMBOS, CELL_NAMES, CELL_OF_COMBO, COMBO_CARDS, COMBO_COUNT
from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.files import resource_path

CLASSES = len(CELL_NAMES)
COMBOS = frozen(np.bincount(CELL_OF_COMBO).astype(np.float64))
PRIOR = frozen(COMBOS / COMBO_COUNT)
FIRST_COMBO = frozen(np.array([combos[0] for combos in CELL_COMBOS]))
LOW_RANK, HIGH_RANK = frozen(COMBO_CARDS[FIRST_COMBO].T[::-1] >> 2)
"""Of each class, from 0 for a deuce as in `cards`."""
RANK_COUNTS = frozen((np.eye(13)[12 - HIGH_RANK] + np.eye(13)[12 - LOW_RANK]).T)
"""(ranks, classes): how many cards of the rank the class holds."""
COMPATIBLE = frozen(1 - RANK_COUNTS.T @ RANK_COUNTS / 4 + np.diag(1 / COMBOS))
"""(classes, classes): the chance that a combo of each shares no card with the other."""

_LEAST_WEIGHT = 0.005  # of a range's highest; less is what is left of early iterations


class EquityTables(NamedTuple):
    equity: AnyArray
    """(hero, opponent): the share of the pot, over every board."""
    ties: AnyArray
    dead: AnyArray
    """(rank, hero, opponent): what one dead card of that rank adds to the equity."""
    dead_basis: AnyArray
    dead_core: AnyArray
    """(rank, basis, hero): `dead` for a range, times the chance that the hands and the card can be dealt."""
    three_way_basis: AnyArray
    three_way_core: AnyArray
    """(basis, basis, hero): the share of a three-way pot, less the product of the two heads-up equities."""


@cache
def equity_tables() -> EquityTables:
    with np.load(resource_path("preflop", "equities.npz")) as arrays:
        return EquityTables(**{name: frozen(array.astype(np.float32)) for name, array in arrays.items()})


def unblocked_share(ranges: AnyArray) -> AnyArray:
    """For each class, the share of a range that its cards leave. Takes (k, classes) stacks too."""
    left: AnyArray = distribution(ranges) @ COMPATIBLE.astype(ranges.dtype)
    return left


def class_equities(ranges: AnyArray) -> AnyArray:
    """Each class's equity against a range that is not empty. Takes (k, classes) stacks too."""
    equities: AnyArray = distribution(ranges) @ _shares() / unblocked_share(ranges)
    return equities


def distribution(ranges: AnyArray) -> AnyArray:
    """The chance of each class in a range."""
    combos = ranges * COMBOS.astype(ranges.dtype)
    chances: AnyArray = combos / np.maximum(combos.sum(axis=-1, keepdims=True), 1e-37)
    return chances


@cache
def _shares() -> AnyArray:
    return frozen((equity_tables().equity * COMPATIBLE).T.astype(np.float32))


def to_range(frequencies: Floats) -> Range:
    return Range(np.clip(frequencies, 0, 1)[CELL_OF_COMBO])


def chart_range(frequencies: Floats) -> Range:
    """To three decimals. Where no hand comes even half the time, the likeliest is scaled up to weight 1."""
    weights = frequencies / frequencies.max() if 0 < frequencies.max() < 0.5 else frequencies
    return to_range(np.where(weights >= _LEAST_WEIGHT * weights.max(), weights.round(3), 0))


def whole_classes(hands: Range) -> Floats:
    """A range that treats all suits alike, by class."""
    frequencies = hands.weights[FIRST_COMBO]
    if len(uneven := CELL_OF_COMBO[hands.weights != frequencies[CELL_OF_COMBO]]):
        raise InputError(
            f"Before the flop all suits are alike: name all of {CELL_NAMES[uneven[0]]}, or none."
        )
    return np.asarray(frequencies)
