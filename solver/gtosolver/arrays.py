"""The array types that the library passes around, and arithmetic that gives NaN where it is undefined."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
AnyArray = NDArray[Any]

_Scalar = TypeVar("_Scalar", bound=np.generic)


def frozen(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Make an array read-only, so that it can be shared between threads and frozen values."""
    array.setflags(write=False)
    return array


def weighted_mean(values: Floats, weights: Floats) -> float:
    """The mean of the values that have weight. NaN if none has."""
    counted = weights > 0
    total = weights[counted].sum()
    return float(values[counted] @ weights[counted] / total) if total > 0 else math.nan


def ratio(numerators: Floats, denominators: Floats) -> Floats:
    """Divide, with NaN wherever the denominator is not above 0."""
    out = np.full(np.broadcast(numerators, denominators).shape, np.nan)
    np.divide(numerators, denominators, out=out, where=denominators > 0)
    return out
