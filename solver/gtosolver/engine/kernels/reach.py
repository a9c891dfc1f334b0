"""The way down, for one tile of the opponent's hands: their reach splits at each of their decisions."""

from typing import NamedTuple

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.machine import prefetch
from gtosolver.engine.kernels.play import AHEAD, bound, find_lock, regret_scale, regret_share, stored_share
from gtosolver.engine.kernels.pointers import Rows, capped, certainty
from gtosolver.engine.kernels.records import FREE, Buffer, Record
from gtosolver.engine.kernels.vector import Vector, maximum, splat

# Where no iteration has reached, all count alike, so that the average still says something sensible.
LEAST_REACH = 1e-12


class _Rates(NamedTuple):
    share: Vector
    dither: Vector
    lean: Vector


@inline
def _split_and_average(
    actions: int,
    node: Record,
    regrets: Rows,
    shares: Rows,
    locks: Rows,
    lock: int,
    reach: Rows,
    average_reach: Rows,
    rates: _Rates,
) -> None:
    """Split by the regrets, and move the stored average towards that play.

    The average weights each iteration by its reach. Its own reach, which flows down beside the iteration's,
    is the weight of all earlier iterations, so that weight needs no storing. `reach` holds the iteration's
    reach less `lean` times the average's: see `discounting`.
    """
    first, onward, whole = node.first, node.onward, certainty(shares)
    arrived = average_reach[node.reach]
    arriving = maximum(reach[node.reach] + rates.lean * arrived, splat(LEAST_REACH))
    added = rates.share * arriving
    earlier = (splat(1.0) - rates.share) * (splat(1.0) + rates.lean) * maximum(arrived, splat(LEAST_REACH))
    pull = added / (added + earlier)
    keep, pull, arrived = splat(1.0) - pull, pull * whole, arrived * (splat(1.0) / whole)
    scale = regret_scale(regrets, actions)
    played = later = splat(0.0)
    for action in range(actions - 1, -1, -1):
        chance = bound(regret_share(regrets, action, scale), locks, lock, action)
        from_here = shares[action - 1] if action else whole
        averaged = arrived * (from_here - later)
        reach[first + action] = arriving * chance - rates.lean * averaged
        if action >= onward:
            average_reach[first + action] = averaged
        if action:
            played += chance
            shares[action - 1] = capped(shares, from_here * keep + (played * pull + rates.dither))
        later = from_here
    for action in range(0, actions, 2):
        prefetch(regrets + (action + AHEAD))
    for action in range(0, actions - 1, 2):
        prefetch(shares + (action + AHEAD))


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
    step: Record,
) -> None:
    rest = (reach, average_reach, _Rates(splat(step.share), splat(step.dither), splat(step.lean)))
    for i in range(count):
        node = nodes[i]
        actions, tables = node.actions, (node, regrets + node.regret, shares + node.share, locks)
        if node.lock == FREE and actions == 2:  # a constant count unrolls the loops
            _split_and_average(2, *tables, FREE, *rest)
        elif node.lock == FREE and actions == 3:
            _split_and_average(3, *tables, FREE, *rest)
        else:
            _split_and_average(actions, *tables, find_lock(lock_starts, node.lock, tile, actions), *rest)


@subroutine
def split_by_strategy(nodes: Buffer, count: int, shares: Rows, reach: Rows) -> None:
    for i in range(count):
        node = nodes[i]
        actions, first, stored, arriving = node.actions, node.first, shares + node.share, reach[node.reach]
        prefetch(stored + AHEAD)
        for action in range(actions):
            reach[first + action] = arriving * stored_share(stored, action, actions)
