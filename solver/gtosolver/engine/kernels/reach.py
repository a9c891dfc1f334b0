"""The way down, for one tile of the opponent's hands: their reach splits at each of their decisions."""

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.machine import prefetch
from gtosolver.engine.kernels.play import AHEAD, bound, find_lock, regret_scale, regret_share, stored_share
from gtosolver.engine.kernels.pointers import Rows, certainty
from gtosolver.engine.kernels.records import FREE, Buffer, Record
from gtosolver.engine.kernels.vector import Vector, minimum, splat

# Where no iteration has reached, all count alike, so that the average still says something sensible.
LEAST_REACH = 1e-12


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
    share: Vector,
    dither: Vector,
) -> None:
    """Split by the regrets, and move the stored average towards that play.

    The average weights each iteration by its reach. Its own reach, which flows down beside the iteration's,
    is the weight of all earlier iterations, so that weight needs no storing.
    """
    first, onward, whole = node.first, node.onward, certainty(shares)
    arriving, arrived = reach[node.reach], average_reach[node.reach]
    added = share * (arriving + splat(LEAST_REACH))
    pull = added / (added + (splat(1.0) - share) * (arrived + splat(LEAST_REACH)))
    keep, pull, arrived = splat(1.0) - pull, pull * whole, arrived * (splat(1.0) / whole)
    scale = regret_scale(regrets, actions)
    played = later = splat(0.0)
    for action in range(actions - 1, 0, -1):
        chance = bound(regret_share(regrets, action, scale), locks, lock, action)
        reach[first + action] = arriving * chance
        played += chance
        from_here = shares[action - 1]
        if action >= onward:
            average_reach[first + action] = arrived * (from_here - later)
        shares[action - 1] = minimum(from_here * keep + (played * pull + dither), whole)
        later = from_here
        if action & 1:
            prefetch(shares + (action - 1 + AHEAD))
    reach[first] = arriving * bound(regret_share(regrets, 0, scale), locks, lock, 0)
    if onward == 0:
        average_reach[first] = arrived * (whole - later)
    for action in range(0, actions, 2):
        prefetch(regrets + (action + AHEAD))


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
    share: float,
    dither: float,
) -> None:
    """Play by the regrets, and give that play the weight `share` in the average."""
    rest = (reach, average_reach, splat(share), splat(dither))
    for i in range(count):
        node = nodes[i]
        actions, tables = node.actions, (node, regrets + node.regret, shares + node.share, locks)
        lock = find_lock(lock_starts, node.lock, tile, actions)
        if lock == FREE and actions == 2:  # a constant count unrolls the loops
            _split_and_average(2, *tables, FREE, *rest)
        elif lock == FREE and actions == 3:
            _split_and_average(3, *tables, FREE, *rest)
        else:
            _split_and_average(actions, *tables, lock, *rest)


@subroutine
def split_by_strategy(nodes: Buffer, count: int, shares: Rows, reach: Rows) -> None:
    for i in range(count):
        node = nodes[i]
        actions, first, stored, arriving = node.actions, node.first, shares + node.share, reach[node.reach]
        prefetch(stored + AHEAD)
        for action in range(actions):
            reach[first + action] = arriving * stored_share(stored, action, actions)
