"""The precision at which a session holds a solve.

Rare lines are refined from the solve as it would be saved, so they show the same numbers before and after.
"""

import math

import numpy as np

from gtosolver.arrays import AnyArray, Floats
from gtosolver.engine.rows import StreetRows
from gtosolver.poker.deck import PLAYERS, Deck

CURVED = "curve8"
"""Shares as bytes, in steps that are finest near 0 and 1: a line's range is built of such rare choices."""
_CODES = np.arange(256)
CURVE = np.rint(_CODES**2 * (765 - 2 * _CODES) * 257 / 255**2).astype(np.uint16)
NEAREST_CODE = np.searchsorted(CURVE[:-1] + np.diff(CURVE) / 2, np.arange(1 << 16)).astype(np.uint8)
_MOST_UNROUNDED, _MOST_AT_16_BITS = 1 << 16, 1 << 24  # numbers on a street
_VALUE_STEPS = 65530  # so that the rounded values still fit in 16 bits


def strategy_type(deck: Deck, rows: StreetRows, depth: int, runouts: int) -> str:
    """The widest type for a street. Only a large river is rounded to bytes: no other street builds on it."""
    if depth == 0:
        return "float32"
    numbers = runouts * sum(rows.tail_count(depth, player) * len(deck.weights(player)) for player in PLAYERS)
    if numbers > _MOST_AT_16_BITS and depth == deck.streets - 1:
        return CURVED
    return "uint16" if numbers > _MOST_UNROUNDED else "float32"


def round_tails(tails: AnyArray, widest: str) -> AnyArray:
    """Tails in a narrower type. They still give frequencies that sum to 1, and zeros stay exact."""
    if widest == CURVED:
        return CURVE.take(NEAREST_CODE.take(round_tails(tails, "uint16")))
    if tails.itemsize <= np.dtype(widest).itemsize:
        return tails
    rounded: AnyArray = tails * np.float32(whole(np.dtype(widest)) / whole(tails.dtype))
    return np.rint(rounded, out=rounded).astype(widest)


def decode_tails(tails: AnyArray) -> Floats:
    """One node's (actions, hands) frequencies, from its (actions - 1, hands) tails."""
    shares = np.minimum.accumulate(np.clip(tails.astype(np.float64) / whole(tails.dtype), 0, 1))
    return -np.diff(shares, axis=0, prepend=1, append=0) + 0.0


def whole(kind: np.dtype[np.generic]) -> int:
    """The number that stands for a share of 1."""
    return 1 if kind.kind == "f" else int(np.iinfo(kind.name).max)


def value_step(evs: Floats, steps: int) -> float:
    """A step that spans the EVs in so many. It is a power of two, so that rounding twice changes nothing."""
    defined = evs[~np.isnan(evs)]
    span = float(np.ptp(defined)) if defined.size else 0.0
    return float(2.0 ** math.ceil(math.log2(max(span, 1e-6) / steps)))


def round_values(evs: Floats, depth: int) -> Floats:
    """A street's EVs at its deals."""
    if depth == 0:
        return evs.astype(np.float32).astype(np.float64)
    step = value_step(evs, _VALUE_STEPS)
    return np.rint(evs / step) * step
