"""Arrays that vector instructions can use at full speed."""

import numpy as np
from numpy.typing import DTypeLike

from gtosolver.arrays import AnyArray
from gtosolver.engine.kernels.records import LANES

_CACHE_LINE = 64


def zero_rows(count: int, kind: DTypeLike = np.float32) -> AnyArray:
    """(count, 16) zeros that start on a cache line. Pages that are never written take no memory."""
    size = count * LANES * np.dtype(kind).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(kind).reshape(count, LANES)


def tiles_for(count: int) -> int:
    return -(-count // LANES)
