"""The sources of play: regrets, a stored strategy, and the locks that overrule both.

A stored strategy holds, for each action but the first, the share of that action *or a later one*. That is
one number fewer than the actions, and however the numbers are rounded the shares still sum to exactly 1.
"""

from gtosolver.engine.kernels.jit import inline
from gtosolver.engine.kernels.machine import keep_loops_rolled, prefetch
from gtosolver.engine.kernels.pointers import Rows, certainty, rows_per_line
from gtosolver.engine.kernels.records import FREE, Buffer
from gtosolver.engine.kernels.vector import Vector, maximum, splat

LEAST_REGRET = 1e-18  # with no positive regret, the actions mix evenly


@inline
def prefetch_rows(rows: Rows, count: int) -> None:
    keep_loops_rolled()
    for row in range(count):
        if row % rows_per_line(rows) == 0:
            prefetch(rows + row)


@inline
def positive(regret: Vector) -> Vector:
    return maximum(regret, splat(LEAST_REGRET))


@inline
def stored_share(shares: Rows, action: int, actions: int) -> Vector:
    from_here = shares[action - 1] if action else certainty(shares)
    later = shares[action] if action < actions - 1 else splat(0.0)
    return (from_here - later) * (splat(1.0) / certainty(shares))


@inline
def find_lock(lock_starts: Buffer, lock: int, tile: int, actions: int) -> int:
    """The first of a tile's rows in the board's lock on a node, or FREE."""
    if lock == FREE or lock_starts[lock] == FREE:
        return FREE
    start: int = lock_starts[lock] + tile * actions
    return start
