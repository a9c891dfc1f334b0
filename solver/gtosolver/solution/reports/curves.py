"""A range sorted from its worst hand to its best, by any figure."""

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.solution.reports.groups import present_hands
from gtosolver.solution.view import RangeView


def sorted_curve(hands: RangeView, values: Floats) -> tuple[Floats, Floats]:
    """The corners of a staircase over the share of the range, from 0 to 1. Its area is the range's mean."""
    counted = np.flatnonzero(present_hands(hands) & (hands.weights > 0) & ~np.isnan(values))
    if not len(counted):
        return np.zeros(0), np.zeros(0)
    order = counted[np.argsort(values[counted], kind="stable")]
    edges = np.concatenate([[0], np.cumsum(hands.weights[order])])
    return np.repeat(edges / edges[-1], 2)[1:-1], np.repeat(values[order], 2)
