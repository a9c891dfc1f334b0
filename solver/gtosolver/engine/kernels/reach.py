"""The way down, for one tile of the opponent's hands: their reach splits at each of their decisions.

In learning, two reaches flow side by side. `average_reach` is that of the average strategy, times the lean.
`reach` is what the other player learns against: the reach of the regrets' play, pushed away from the average
(see `discounting`). So their sum is the reach of the regrets' play, times one plus the lean.
"""

from typing import NamedTuple

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.machine import keep_loops_rolled, pointers_never_overlap
from gtosolver.engine.kernels.play import find_lock, positive, prefetch_rows, stored_share
from gtosolver.engine.kernels.pointers import Rows, capped, certainty
from gtosolver.engine.kernels.records import FREE, Buffer, Record
from gtosolver.engine.kernels.vector import Vector, if_greater, maximum, splat

# Where no iteration has reached, all count alike, so that the average still says something sensible.
LEAST_REACH = 1e-12


class _Flow(NamedTuple):
    """What all nodes of a tile share."""

    reach: Rows
    average_reach: Rows
    locks: Rows
    averaging: int
    inertia: Vector
    dither: Vector
    ahead: int


@inline
def _average(actions: int, first: int, shares: Rows, flow: _Flow) -> None:
    """Store the mix of the average's reach and this iteration's, as shares.

    The average's own reach stands for the weight of all earlier iterations, so that needs no storing.
    """
    keep_loops_rolled()
    reach, average_reach, total = flow.reach + first, flow.average_reach + first, splat(-0.0)
    for action in range(actions - 1, -1, -1):
        total += average_reach[action] * flow.inertia + reach[action]
    from_here = splat(-0.0)
    for action in range(actions - 1, 0, -1):
        from_here += average_reach[action] * flow.inertia + reach[action]
        # A reciprocal would leave a crumb for a first action that a lock forbids.
        shares[action - 1] = capped(shares, from_here / total * certainty(shares) + flow.dither)


@inline
def _split(actions: int, lock: int, node: Record, regrets: Rows, shares: Rows, flow: _Flow) -> None:
    keep_loops_rolled()
    reach, average_reach, locks = flow.reach, flow.average_reach, flow.locks
    first, whole, total = node.first, certainty(shares), positive(regrets[0])
    for action in range(1, actions):
        total += positive(regrets[action])
    averaged = average_reach[node.reach]
    played = maximum(reach[node.reach] + averaged, splat(LEAST_REACH))
    per_regret, per_share = played / total, maximum(averaged, splat(LEAST_REACH)) * (splat(1.0) / whole)
    from_here = whole
    for action in range(actions):
        later = shares[action] if action < actions - 1 else splat(0.0)
        averaged, leaving = per_share * (from_here - later), per_regret * positive(regrets[action])
        if lock != FREE:
            leaving = if_greater(splat(0.0), locks[lock], leaving, played * locks[lock + action])
        average_reach[first + action] = averaged
        reach[first + action] = leaving - averaged
        from_here = later
    if flow.averaging:
        _average(actions, first, shares, flow)
    prefetch_rows(regrets + flow.ahead, actions)
    prefetch_rows(shares + flow.ahead, actions - 1)


@subroutine
def split_by_regrets(
    nodes: Buffer,
    count: int,
    regrets: Rows,
    shares: Rows,
    ahead: int,
    locks: Rows,
    lock_starts: Buffer,
    tile: int,
    reach: Rows,
    average_reach: Rows,
    step: Record,
) -> None:
    pointers_never_overlap()
    flow = _Flow(reach, average_reach, locks, step.averaging, splat(step.inertia), splat(step.dither), ahead)
    for i in range(count):
        node = nodes[i]
        free_actions = node.actions if node.lock == FREE else 0
        rest = (node, regrets + node.regret, shares + node.share, flow)
        if free_actions == 2:  # a constant count unrolls the loops
            _split(2, FREE, *rest)
        elif free_actions == 3:
            _split(3, FREE, *rest)
        elif free_actions == 4:
            _split(4, FREE, *rest)
        elif free_actions == 5:
            _split(5, FREE, *rest)
        else:
            _split(node.actions, find_lock(lock_starts, node.lock, tile, node.actions), *rest)


@inline
def _follow(actions: int, node: Record, stored: Rows, ahead: int, reach: Rows) -> None:
    keep_loops_rolled()
    first, arriving = node.first, reach[node.reach]
    prefetch_rows(stored + ahead, actions - 1)
    for action in range(actions):
        reach[first + action] = arriving * stored_share(stored, action, actions)


@subroutine
def split_by_strategy(nodes: Buffer, count: int, shares: Rows, ahead: int, reach: Rows) -> None:
    pointers_never_overlap()
    for i in range(count):
        node = nodes[i]
        rest = (node, shares + node.share, ahead, reach)
        if node.actions == 2:
            _follow(2, *rest)
        elif node.actions == 3:
            _follow(3, *rest)
        else:
            _follow(node.actions, *rest)
