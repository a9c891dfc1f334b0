"""The way down, for one tile of the opponent's hands: their reach splits at each of their decisions.

In learning, two reaches flow side by side. `average_reach` is that of the average strategy, times the lean.
`reach` is what the other player learns against: the reach of the regrets' play, pushed away from the average
(see `discounting`). So their sum is the reach of the regrets' play, times one plus the lean.
"""

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.machine import prefetch
from gtosolver.engine.kernels.play import AHEAD, find_lock, positive, stored_share
from gtosolver.engine.kernels.pointers import Rows, capped, certainty
from gtosolver.engine.kernels.records import FREE, Buffer, Record
from gtosolver.engine.kernels.vector import Vector, if_greater, maximum, splat

# Where no iteration has reached, all count alike, so that the average still says something sensible.
LEAST_REACH = 1e-12


@inline
def _split(
    actions: int,
    node: Record,
    regrets: Rows,
    shares: Rows,
    locks: Rows,
    lock: int,
    reach: Rows,
    average_reach: Rows,
) -> None:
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
    prefetch(regrets + AHEAD)
    prefetch(regrets + (AHEAD + actions - 1))
    prefetch(shares + AHEAD)


@subroutine
def split_by_regrets(
    nodes: Buffer,
    count: int,
    regrets: Rows,
    shares: Rows,
    locks: Rows,
    lock_starts: Buffer,
    tile: int,
    reach: Rows,
    average_reach: Rows,
) -> None:
    for i in range(count):
        node = nodes[i]
        actions, tables = node.actions, (node, regrets + node.regret, shares + node.share, locks)
        if node.lock == FREE and actions == 2:  # a constant count unrolls the loops
            _split(2, *tables, FREE, reach, average_reach)
        elif node.lock == FREE and actions == 3:
            _split(3, *tables, FREE, reach, average_reach)
        else:
            _split(actions, *tables, find_lock(lock_starts, node.lock, tile, actions), reach, average_reach)


@inline
def _average(
    actions: int, shares: Rows, reach: Rows, average_reach: Rows, inertia: Vector, dither: Vector
) -> None:
    total = splat(-0.0)
    for action in range(actions - 1, -1, -1):
        total += average_reach[action] * inertia + reach[action]
    from_here = splat(-0.0)
    for action in range(actions - 1, 0, -1):
        from_here += average_reach[action] * inertia + reach[action]
        # A reciprocal would leave a crumb for a first action that a lock forbids.
        shares[action - 1] = capped(shares, from_here / total * certainty(shares) + dither)


@subroutine
def update_average(
    nodes: Buffer, count: int, shares: Rows, reach: Rows, average_reach: Rows, step: Record
) -> None:
    """After `split_by_regrets`: store the mix of the average's reach and this iteration's, as shares.

    The average's own reach stands for the weight of all earlier iterations, so that needs no storing.
    """
    rates = (splat(step.inertia), splat(step.dither))
    for i in range(count):
        node = nodes[i]
        rows = (shares + node.share, reach + node.first, average_reach + node.first)
        if node.actions == 2:
            _average(2, *rows, *rates)
        elif node.actions == 3:
            _average(3, *rows, *rates)
        else:
            _average(node.actions, *rows, *rates)


@subroutine
def split_by_strategy(nodes: Buffer, count: int, shares: Rows, reach: Rows) -> None:
    for i in range(count):
        node = nodes[i]
        actions, first, stored, arriving = node.actions, node.first, shares + node.share, reach[node.reach]
        prefetch(stored + AHEAD)
        for action in range(actions):
            reach[first + action] = arriving * stored_share(stored, action, actions)
