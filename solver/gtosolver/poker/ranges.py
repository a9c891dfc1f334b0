"""A weight for each of the 1,326 combos."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gtosolver.arrays import Floats, frozen
from gtosolver.errors import InputError
from gtosolver.poker.cards import COMBO_COUNT, unblocked
from gtosolver.poker.dialects import Dialect, entries_text, read_weights, write_weights
from gtosolver.poker.notation import range_entries

_DIGITS = 12  # Arithmetic is rounded to these, so that 1 - 0.9 is written 0.1.


class Range:
    """A frozen, hashable range: weights from 0 to 1, in the standard order of combos.

    >>> Range.parse("AKs,AQs,AJs:0.5").text()
    'AQs+,AJs:0.5'
    """

    __slots__ = ("_weights",)

    def __init__(self, weights: ArrayLike) -> None:
        values = np.asarray(weights, np.float64) + 0.0  # A copy, without negative zeros.
        if values.shape != (COMBO_COUNT,):
            raise InputError(f"A range has 1,326 weights, not an array shaped {values.shape}.")
        if not ((values >= 0) & (values <= 1)).all():
            raise InputError("Every weight of a range is a number from 0 to 1.")
        self._weights: Floats = frozen(values)

    @staticmethod
    def parse(text: str) -> "Range":
        """Read any dialect. `read_range` also gives the warnings."""
        return read_range(text).range

    @property
    def weights(self) -> Floats:
        return self._weights

    @property
    def combos(self) -> int:
        """How many combos have any weight."""
        return int(np.count_nonzero(self._weights))

    @property
    def total(self) -> float:
        """The sum of the weights."""
        return round(float(self._weights.sum()), 10)

    def text(self, dialect: Dialect | None = None) -> str:
        """The shortest form, or the form that another tool reads."""
        if dialect:
            return write_weights(self._weights, dialect)
        return _shortest_text(self)

    def without(self, cards: Iterable[int]) -> "Range":
        """The combos that hold none of these cards."""
        return Range(self._weights * unblocked(cards))

    def inverted(self) -> "Range":
        return _rounded(1 - self._weights)

    def scaled(self, factor: float) -> "Range":
        """Every weight times `factor`, up to 1."""
        if not 0 <= factor < np.inf:
            raise InputError(f"Cannot scale a range by {factor:g}: use a factor of 0 or more.")
        return _rounded(self._weights * factor)

    def added(self, other: "Range") -> "Range":
        """The sum of the weights, up to 1: a calling range and a raising range make the continuing range."""
        return _rounded(self._weights + other._weights)

    def subtracted(self, other: "Range") -> "Range":
        """The difference of the weights, down to 0."""
        return _rounded(self._weights - other._weights)

    def intersected(self, other: "Range") -> "Range":
        """The lower of each combo's two weights."""
        return Range(np.minimum(self._weights, other._weights))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def __reduce__(self) -> tuple[type["Range"], tuple[Floats]]:
        return Range, (self._weights,)

    def __repr__(self) -> str:
        return f"Range.parse({self.text()!r})"


class RangeRead(NamedTuple):
    """A range, and where its text could have meant something else."""

    range: Range
    warnings: tuple[str, ...]


@lru_cache(maxsize=256)
def read_range(text: str, *, first_wins: bool = False) -> RangeRead:
    weights, warnings = read_weights(text, first_wins=first_wins)
    return RangeRead(Range(weights), warnings)


@lru_cache(maxsize=32)
def _shortest_text(hands: Range) -> str:
    return entries_text(range_entries(hands.weights))


def _rounded(weights: Floats) -> Range:
    return Range(np.clip(weights, 0, 1).round(_DIGITS))
