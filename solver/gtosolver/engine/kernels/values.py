"""The way up, for one tile of the player's hands: values merge at each of their decisions."""

from typing import NamedTuple

from gtosolver.engine.kernels.jit import inline, subroutine
from gtosolver.engine.kernels.machine import keep_loops_rolled, pointers_never_overlap
from gtosolver.engine.kernels.play import find_lock, positive, prefetch_rows, stored_share
from gtosolver.engine.kernels.pointers import Rows, certainty
from gtosolver.engine.kernels.records import FREE, LARGEST_REGRET, Buffer, Record
from gtosolver.engine.kernels.vector import Vector, if_greater, maximum, minimum, splat


class _Rates(NamedTuple):
    keep: Vector
    keep_more: Vector  # of a positive regret
    foresight: Vector
    ahead: int


@inline
def _unless_locked(mean: Vector, actions: int, values: Rows, locks: Rows, lock: int) -> Vector:
    """`mean`, or the value of the locked play for the hands that a lock binds."""
    if lock == FREE:
        return mean
    forced = splat(0.0)
    for action in range(actions):
        forced += locks[lock + action] * values[action]
    return if_greater(splat(0.0), locks[lock], mean, forced)


@inline
def _learn(
    actions: int, lock: int, node: Record, regrets: Rows, value: Rows, locks: Rows, rates: _Rates
) -> None:
    """Update a node's regrets. Its value looks ahead, part of the way, to the play that they now give."""
    keep_loops_rolled()
    values = value + node.first
    total = weighted = splat(-0.0)
    for action in range(actions):
        total += positive(regrets[action])
        weighted += positive(regrets[action]) * values[action]
    mean = weighted / total
    total = weighted = splat(-0.0)
    for action in range(actions):
        old = regrets[action]
        new = (old * rates.keep + (positive(old) * rates.keep_more + values[action])) - mean
        regrets[action] = maximum(minimum(new, splat(LARGEST_REGRET)), splat(-LARGEST_REGRET))
        total += positive(new)
        weighted += positive(new) * values[action]
    prefetch_rows(regrets + rates.ahead, actions)
    foreseen = mean + rates.foresight * (weighted / total - mean)
    value[node.target] = _unless_locked(foreseen, actions, values, locks, lock) + value[node.addend]


@subroutine
def merge_and_learn(
    nodes: Buffer,
    count: int,
    regrets: Rows,
    ahead: int,
    locks: Rows,
    lock_starts: Buffer,
    tile: int,
    value: Rows,
    step: Record,
) -> None:
    pointers_never_overlap()
    rates = _Rates(
        splat(step.keep_negative),
        splat(step.keep_positive - step.keep_negative),
        splat(step.foresight),
        ahead,
    )
    for i in range(count):
        node = nodes[i]
        actions, rest = node.actions, (node, regrets + node.regret, value, locks, rates)
        free_actions = actions if node.lock == FREE else 0
        if free_actions == 2:  # a constant count unrolls the loops
            _learn(2, FREE, *rest)
        elif free_actions == 3:
            _learn(3, FREE, *rest)
        elif free_actions == 4:
            _learn(4, FREE, *rest)
        elif free_actions == 5:
            _learn(5, FREE, *rest)
        elif actions == 1:
            value[node.target] = value[node.first] + value[node.addend]
        else:
            _learn(actions, find_lock(lock_starts, node.lock, tile, actions), *rest)


@subroutine
def merge_by_strategy(nodes: Buffer, count: int, shares: Rows, ahead: int, value: Rows) -> None:
    pointers_never_overlap()
    keep_loops_rolled()
    for i in range(count):
        node = nodes[i]
        actions, first, stored, mean = node.actions, node.first, shares + node.share, value[node.addend]
        prefetch_rows(stored + ahead, actions - 1)
        for action in range(actions):
            mean += stored_share(stored, action, actions) * value[first + action]
        value[node.target] = mean


@subroutine
def merge_best(nodes: Buffer, count: int, locks: Rows, lock_starts: Buffer, tile: int, value: Rows) -> None:
    """Take each hand's best action, unless a lock binds it."""
    pointers_never_overlap()
    keep_loops_rolled()
    for i in range(count):
        node = nodes[i]
        actions, values = node.actions, value + node.first
        best = values[0]
        for action in range(1, actions):
            best = maximum(best, values[action])
        lock = find_lock(lock_starts, node.lock, tile, actions)
        value[node.target] = _unless_locked(best, actions, values, locks, lock) + value[node.addend]


@subroutine
def record_best(
    nodes: Buffer, count: int, shares: Rows, locks: Rows, lock_starts: Buffer, tile: int, value: Rows
) -> None:
    """Store the play that `merge_best` chose: of equal actions, the first."""
    pointers_never_overlap()
    whole = certainty(shares)
    for i in range(count):
        node = nodes[i]
        actions, values = node.actions, value + node.first
        lock = find_lock(lock_starts, node.lock, tile, actions)
        best_later, forced = values[actions - 1], splat(0.0)
        for action in range(actions - 1, 0, -1):
            best_later, best_earlier = maximum(best_later, values[action]), values[0]
            for earlier in range(1, action):
                best_earlier = maximum(best_earlier, values[earlier])
            from_here = if_greater(best_later, best_earlier, whole, splat(0.0))
            if lock != FREE:
                forced += locks[lock + action] * whole
                from_here = if_greater(splat(0.0), locks[lock], from_here, minimum(forced, whole))
            shares[node.share + action - 1] = from_here
