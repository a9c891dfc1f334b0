"""The preflop kernels: one seat's pass over the 169 classes, and the same values from real deals.

A pass values the leaves on its way down (`descend`) and mixes them on its way up (`ascend`). A value is what
the hero wins, times the chance that the others play to that node given the hero's class.

Card removal is exact between two hands. With more, each range is tilted by what all the other ranges block,
folded ones included, and the ranks that were folded shift the equities.
"""

from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.engine.kernels.jit import inline, kernel, subroutine
from gtosolver.engine.kernels.records import LANES
from gtosolver.engine.kernels.simd import as_pointers, splat

UPDATE_REGRETS, EVALUATE, BEST_RESPONSE = range(3)
CONSTANT, ONE, OTHER, BOTH, TIE = range(5)
"""The terms of a payoff: what a seat gets anyway, and for beating the next seat in, the third, and both."""
BLOCK = 4 * LANES
"""The rows of `Equities` are padded to a multiple of this."""

_CLASSES, _RANKS, _FOLD = 169, 13, -1
_DEAD_AT, _DEAD_RANK, _THREE_WAY_AT, _THREE_WAY_RANK = 169, 16, 185, 24
_WIDTH = _THREE_WAY_AT + _THREE_WAY_RANK
_NEGLIGIBLE = np.float32(1e-20)
_ZERO, _ONE, _QUARTER = np.float32(0), np.float32(1), np.float32(0.25)
_UNBLOCKED = np.float32(1225 / 1326)
_OWN_FLOOR = np.float32(1e-3)  # so that a hand which never comes still shows what it has learnt
_SMALL_LOSS = np.float32(0.1)  # of the range's mean: a hand that loses so much trembles a quarter as often
_MAX_TREMBLE = np.float32(0.1)  # of one hand
_ROW, _COLUMN = np.divmod(np.arange(_CLASSES), _RANKS)
_COMBOS = np.select([_ROW == _COLUMN, _ROW < _COLUMN], [6, 4], 12).astype(np.float32)
_SUITS_HELD = np.array([mask.bit_count() for mask in range(16)], np.int32)


class Game(NamedTuple):
    """The tree, with what it pays in big blinds. The first eight arrays have an entry for each node."""

    depth: AnyArray
    end: AnyArray
    actor: AnyArray
    mover: AnyArray
    move: AnyArray
    lock_row: AnyArray
    terminal: AnyArray
    fold_value: AnyArray
    locks: AnyArray
    seats_in: AnyArray
    """(terminals, 3), padded with -1."""
    terms: AnyArray
    """(terminals, 3, 5)."""
    edge_row: AnyArray
    """For a terminal that sees a flop, the row of its first seat in `edges`, and else -1."""
    edges: AnyArray
    """What the play after the flop adds to each class's share."""


class Equities(NamedTuple):
    """Each has the opponent before the hero."""

    shares: AnyArray
    """For each class: the equities times the chance that the two hands can be dealt, then both bases."""
    ties: AnyArray
    dead_core: AnyArray
    three_way_core: AnyArray
    """One row for each pair of basis vectors."""
    equity: AnyArray
    plain_ties: AnyArray
    dead: AnyArray


class Scratch(NamedTuple):
    """One thread's. The first six have an entry for each depth; `slot` says at which a seat last moved."""

    slot: AnyArray
    reach: AnyArray
    unblocked: AnyArray
    ranks: AnyArray
    chance: AnyArray
    strategy: AnyArray
    """(depths, actions, classes)."""
    tilted: AnyArray
    taken: AnyArray
    work: AnyArray
    """(8, 320)."""
    chosen: AnyArray


def new_scratch(depths: int, seats: int, actions: int) -> Scratch:
    def floats(*shape: int) -> AnyArray:
        return np.zeros(shape, np.float32)

    return Scratch(
        slot=np.zeros((depths, seats), np.int32),
        reach=floats(depths, _CLASSES),
        unblocked=floats(depths, _CLASSES),
        ranks=floats(depths, _RANKS),
        chance=floats(depths, _CLASSES),
        strategy=floats(depths, actions, _CLASSES),
        tilted=floats(depths, 2, _CLASSES),
        taken=np.zeros(depths, np.int32),
        work=floats(8, 320),
        chosen=np.zeros(320, np.int32),
    )


def compile_kernels() -> None:
    """By calling each with nothing to do."""
    row, table, cube = (np.zeros((1,) * axes, np.float32) for axes in (1, 2, 3))
    none, seats, visited = np.full(1, -1, np.int32), np.zeros((1, 1), np.int32), np.zeros(1, np.uint8)
    game = Game(none, none, none, none, none, none, none, row, table, seats, cube, none, table)
    tables, scratch = Equities(table, table, table, table, table, table, cube), new_scratch(_RANKS, 2, 1)
    descend(game, tables, table, table, 0.0, 0.0, table, visited, 0, 0, 0, 0, scratch)
    ascend(game, table, table, visited, 0, none[:0], EVALUATE, np.ones(2, np.float32), scratch)
    normalise(game, table, table, scratch)
    deal(game, tables, table, np.zeros((1, 1)), 0, 0, np.zeros(1, np.uint64), scratch)


@kernel
def descend(
    game: Game,
    tables: Equities,
    source: AnyArray,
    average: AnyArray,
    weight: float,
    tremble: float,
    values: AnyArray,
    visited: AnyArray,
    hero: int,
    first: int,
    last: int,
    given: int,
    scratch: Scratch,
) -> None:
    """Value the leaves numbered from `first` to before `last`, and mark the decisions there that are reached.

    `source` is regrets or an average, and with a `tremble` it must be regrets. With a `weight`, the hero's
    strategy is added to `average`. Values are given that the node `given` is reached.
    """
    visited[first:last] = 0
    for cell in range(_CLASSES):
        scratch.reach[0, cell] = scratch.unblocked[0, cell] = scratch.chance[0, cell] = _ONE
    scratch.slot[0, :] = 0
    scratch.ranks[0, :] = 2 / _RANKS
    node = 0
    while node < last:
        depth, is_own = game.depth[node], node >= first
        if depth:
            scratch.taken[depth - 1] += 1
        if game.end[node] <= first:
            node = game.end[node]
            continue
        is_reached = not depth or _enter(game, node, hero, scratch)
        if node <= given:
            scratch.chance[depth, :] = _ONE
        if weight and is_own and depth and game.mover[node] == hero:
            own, played = (
                scratch.reach[scratch.slot[depth - 1, hero]],
                scratch.strategy[depth - 1, scratch.taken[depth - 1]],
            )
            for cell in range(_CLASSES):
                average[node, cell] += np.float32(weight) * (own[cell] + _OWN_FLOOR) * played[cell]
        if not is_reached or (game.mover[node] == hero and game.move[node] == _FOLD):
            if is_own:
                value = game.fold_value[node] if is_reached else _ZERO
                for cell in range(_CLASSES):
                    values[node, cell] = value * scratch.chance[depth, cell]
            node = game.end[node]
            continue
        if game.actor[node] < 0:
            _value_terminal(game, tables, node, hero, values[node], scratch)
        else:
            _decide(game, source, node, hero, scratch)
            if tremble:
                _tremble(game, source, node, np.float32(tremble), scratch)
            if is_own:
                visited[node] = 1
        node += 1


@subroutine
def _decide(game: Game, source: AnyArray, node: int, hero: int, scratch: Scratch) -> None:
    depth, seat = game.depth[node], game.actor[node]
    scratch.taken[depth] = -1
    _strategy(game, source, node, scratch.strategy[depth], scratch.work)
    if seat != hero:
        tilted, per_whole = scratch.tilted[depth, 0], scratch.tilted[depth, 1]
        _tilt(scratch, depth, seat, hero, tilted)
        _remove_cards(tilted, per_whole, scratch.work[0])
        for cell in range(_CLASSES):
            per_whole[cell] = scratch.chance[depth, cell] / max(per_whole[cell], _NEGLIGIBLE)


@subroutine
def _tremble(game: Game, regrets: AnyArray, node: int, least: np.float32, scratch: Scratch) -> None:
    """Have the `least` share of the range take each move that needs an answer, led by hands that lose least.

    A negative regret is soon forgotten, so it stands for what the move has lately lost.
    """
    depth, combos, added = game.depth[node], scratch.work[0], scratch.work[1]
    played, reach = scratch.strategy[depth], scratch.reach[scratch.slot[depth, game.actor[node]]]
    for cell in range(_CLASSES):
        combos[cell] = reach[cell] * _COMBOS[cell]
    total = _dot(reach, _COMBOS)
    action, child = 0, node + 1
    while child < game.end[node] and total > _NEGLIGIBLE:
        lacking = least * total - _dot(combos, played[action]) if game.actor[child] >= 0 else _ZERO
        if lacking > 0:
            lock = game.locks[game.lock_row[child]]
            for cell in range(_CLASSES):
                added[cell] = max(-regrets[child, cell], _ZERO)
            small = _SMALL_LOSS * _dot(combos, added) / total + np.float32(1e-30)
            for cell in range(_CLASSES):
                nearness = small / (small + added[cell])
                added[cell] = nearness * nearness if lock[cell] < 0 else _ZERO
            scale = lacking / max(_dot(combos, added), _NEGLIGIBLE * total)
            for cell in range(_CLASSES):
                added[cell] = min(scale * added[cell], _MAX_TREMBLE)
            for other in range(len(played)):
                for cell in range(_CLASSES):
                    played[other, cell] += added[cell] * (np.float32(other == action) - played[other, cell])
        action, child = action + 1, game.end[child]


@inline
def _dot(one: AnyArray, other: AnyArray) -> np.float32:
    """Over the classes, in four sums that need not wait for each other."""
    a, b, c, d = one[_CLASSES - 1] * other[_CLASSES - 1], _ZERO, _ZERO, _ZERO
    for cell in range(0, _CLASSES - 1, 4):
        a, b = a + one[cell] * other[cell], b + one[cell + 1] * other[cell + 1]
        c, d = c + one[cell + 2] * other[cell + 2], d + one[cell + 3] * other[cell + 3]
    return np.float32((a + b) + (c + d))


@subroutine
def _enter(game: Game, node: int, hero: int, scratch: Scratch) -> bool:
    """Follow the move to a node. False if its seat never makes it."""
    depth, seat = game.depth[node], game.mover[node]
    for each in range(scratch.slot.shape[1]):
        scratch.slot[depth, each] = scratch.slot[depth - 1, each]
    scratch.slot[depth, seat] = depth
    played, before = (
        scratch.strategy[depth - 1, scratch.taken[depth - 1]],
        scratch.reach[scratch.slot[depth - 1, seat]],
    )
    reach, chance, combos, ranks = (
        scratch.reach[depth],
        scratch.chance[depth],
        scratch.work[1],
        scratch.work[0],
    )
    for cell in range(_CLASSES):
        reach[cell] = before[cell] * played[cell]
        combos[cell] = reach[cell] * _COMBOS[cell]
        chance[cell] = scratch.chance[depth - 1, cell]
    if seat == hero:
        return True
    total = _remove_cards(combos, scratch.unblocked[depth], ranks)
    if total < _NEGLIGIBLE:
        return False
    scale = _ONE / total
    for rank in range(_RANKS):
        scratch.ranks[depth, rank] = ranks[rank] * scale
    for cell in range(_CLASSES):
        reach[cell] *= scale  # Only an opposing range's shape counts, and deep lines would underflow.
        scratch.unblocked[depth, cell] *= scale / _UNBLOCKED
        combos[cell] = scratch.tilted[depth - 1, 0, cell] * played[cell]
    _remove_cards(combos, chance, ranks)
    for cell in range(_CLASSES):
        share = chance[cell] * scratch.tilted[depth - 1, 1, cell]
        chance[cell] = share if share > _NEGLIGIBLE else _ZERO
    return True


@subroutine
def _tilt(scratch: Scratch, depth: int, seat: int, hero: int, out: AnyArray) -> None:
    """The seat's combos by class, given what the other opponents have done."""
    reach = scratch.reach[scratch.slot[depth, seat]]
    for cell in range(_CLASSES):
        out[cell] = reach[cell] * _COMBOS[cell]
    for other in range(scratch.slot.shape[1]):
        if other not in (np.int64(seat), np.int64(hero)) and scratch.slot[depth, other]:
            unblocked = scratch.unblocked[scratch.slot[depth, other]]
            for cell in range(_CLASSES):
                out[cell] *= unblocked[cell]


@subroutine
def _remove_cards(combos: AnyArray, out: AnyArray, ranks: AnyArray) -> np.float32:
    """The sum of a range. `out` gets what each class leaves of it, and `ranks` its cards of each rank."""
    for rank in range(_RANKS):
        held = _ZERO
        for other in range(_RANKS):
            held += combos[_RANKS * rank + other] + combos[_RANKS * other + rank]
        ranks[rank] = held
    total = _ZERO
    for rank in range(_RANKS):
        total += ranks[rank] * np.float32(0.5)
    for row in range(_RANKS):
        left = total - _QUARTER * ranks[row]
        for column in range(_RANKS):
            out[_RANKS * row + column] = left - _QUARTER * ranks[column]
    for cell in range(_CLASSES):
        out[cell] += combos[cell] / _COMBOS[cell]
    return total


@subroutine
def _strategy(game: Game, source: AnyArray, node: int, out: AnyArray, work: AnyArray) -> None:
    """In proportion to the positive entries of the children's rows, or evenly, within the locks."""
    total, spare = work[2], work[3]
    total[:] = _ZERO
    spare[:] = _ONE
    action, child = 0, node + 1
    while child < game.end[node]:
        lock = game.locks[game.lock_row[child]]
        for cell in range(_CLASSES):
            out[action, cell] = max(source[child, cell], np.float32(1e-30)) if lock[cell] < 0 else _ZERO
            total[cell] += out[action, cell]
            spare[cell] -= max(lock[cell], _ZERO)
        action, child = action + 1, game.end[child]
    for cell in range(_CLASSES):
        total[cell] = spare[cell] / max(total[cell], np.float32(1e-30))
    action, child = 0, node + 1
    while child < game.end[node]:
        lock = game.locks[game.lock_row[child]]
        for cell in range(_CLASSES):
            weight = (
                out[action, cell] if out[action, cell] > np.float32(1e-30) or total[cell] > 1e28 else _ZERO
            )
            out[action, cell] = weight * total[cell] + max(lock[cell], _ZERO)
        action, child = action + 1, game.end[child]


@subroutine
def _combine(table: AnyArray, weights: AnyArray, width: int, out: AnyArray, chosen: AnyArray) -> None:
    """The weighted sum of the table's rows, a `BLOCK` at a time in registers. Ranges are sparse."""
    count = 0
    for row in range(len(table)):
        chosen[count] = row
        count += weights[row] != 0
    vectors, sums, stride = as_pointers(table), as_pointers(out), table.shape[1] // LANES
    for first in range(0, (width + LANES - 1) // LANES, BLOCK // LANES):
        a = b = c = d = splat(0.0)
        for at in range(count):
            weight, block = splat(weights[chosen[at]]), vectors + (stride * chosen[at] + first)
            a, b = a + weight * block[0], b + weight * block[1]
            c, d = c + weight * block[2], d + weight * block[3]
        sums[first], sums[first + 1], sums[first + 2], sums[first + 3] = a, b, c, d


@inline
def _seat_index(game: Game, terminal: int, hero: int) -> tuple[int, int]:
    """The hero's place among the seats that are in, and their number."""
    seats = game.seats_in[terminal]
    return (seats[1] == hero) + 2 * (seats[2] == hero), 1 + (seats[1] >= 0) + (seats[2] >= 0)


@subroutine
def _value_terminal(
    game: Game, tables: Equities, node: int, hero: int, out: AnyArray, scratch: Scratch
) -> None:
    terminal, depth, work = game.terminal[node], game.depth[node], scratch.work
    place, count = _seat_index(game, terminal, hero)
    for rival in range(1, count):
        _equities_against(
            game,
            tables,
            node,
            hero,
            game.seats_in[terminal, (place + rival) % count],
            work[5 + rival],
            scratch,
        )
    if count == 2 and game.terms[terminal, place, TIE]:
        _combine(tables.ties, work[1], _CLASSES, work[7], scratch.chosen)
        for cell in range(_CLASSES):
            work[7, cell] /= work[2, cell]
    _pay(game, tables, terminal, hero, scratch)
    for cell in range(_CLASSES):
        out[cell] = work[5, cell] * scratch.chance[depth, cell]


@subroutine
def _equities_against(
    game: Game, tables: Equities, node: int, hero: int, seat: int, out: AnyArray, scratch: Scratch
) -> None:
    """Each class's equity, then the range on the bases. Work rows 1 and 2 keep the range and matchups."""
    depth, seats_in, work = game.depth[node], game.seats_in[game.terminal[node]], scratch.work
    combos, left, dead, weights, shift = work[1], work[2], work[0], work[3], work[4]
    _tilt(scratch, depth, seat, hero, combos)
    scale = _ONE / _remove_cards(combos, left, dead)
    _combine(tables.shares, combos, _THREE_WAY_AT if seats_in[2] < 0 else _WIDTH, out, scratch.chosen)
    dead[:_RANKS] = _ZERO
    folded = 0
    for other in range(scratch.slot.shape[1]):
        if other not in (seats_in[0], seats_in[1], seats_in[2]):
            folded += 1
            for rank in range(_RANKS):
                dead[rank] += scratch.ranks[scratch.slot[depth, other], rank] - np.float32(2 / _RANKS)
    if folded:
        thinning = np.float32(50 / (48 - 2 * folded))
        for rank in range(_RANKS):
            for vector in range(_DEAD_RANK):
                weights[_DEAD_RANK * rank + vector] = thinning * dead[rank] * out[_DEAD_AT + vector]
        _combine(tables.dead_core, weights, _CLASSES, shift, scratch.chosen)
        for cell in range(_CLASSES):
            out[cell] += shift[cell]
    for cell in range(_CLASSES):
        out[cell] /= left[cell]
    for cell in range(_THREE_WAY_AT, _WIDTH if seats_in[2] >= 0 else 0):
        out[cell] *= scale


@subroutine
def _pay(game: Game, tables: Equities, terminal: int, hero: int, scratch: Scratch) -> None:
    """Into work row 5, from the equities in rows 6 and 7. Heads-up, row 7 holds the ties."""
    place, count = _seat_index(game, terminal, hero)
    terms, out, one, other = game.terms[terminal, place], scratch.work[5], scratch.work[6], scratch.work[7]
    constant, first = terms[CONSTANT], terms[ONE]
    if count == 1:
        out[:_CLASSES] = constant
    elif count == 2:
        tie = terms[TIE]
        for cell in range(_CLASSES):
            out[cell] = constant + first * one[cell] + tie * other[cell]
    else:
        weights, pair, second, both = scratch.work[3], 0, terms[OTHER], terms[BOTH]
        for i in range(_THREE_WAY_AT, _THREE_WAY_AT + _THREE_WAY_RANK):
            for j in range(_THREE_WAY_AT, i + 1):
                weights[pair] = one[i] * other[j] + one[j] * other[i]
                pair += 1
        _combine(tables.three_way_core, weights, _CLASSES, out, scratch.chosen)
        for cell in range(_CLASSES):
            best = out[cell] + one[cell] * other[cell]
            out[cell] = constant + first * one[cell] + second * other[cell] + both * best
    if game.edge_row[terminal] >= 0:
        edges = game.edges[game.edge_row[terminal] + place]
        for cell in range(_CLASSES):
            out[cell] += edges[cell]


@kernel
def ascend(
    game: Game,
    source: AnyArray,
    values: AnyArray,
    visited: AnyArray,
    hero: int,
    nodes: AnyArray,
    mode: int,
    discounts: AnyArray,
    scratch: Scratch,
) -> None:
    """Value these decisions from the last back. Regrets get one of two discounts, by their sign."""
    played, best = scratch.strategy[0], scratch.work[4]
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        if not visited[node]:
            continue
        out, is_own = values[node], game.actor[node] == hero
        out[:] = _ZERO
        if is_own:
            _strategy(game, source, node, played, scratch.work)
            best[:] = -np.inf
        action, child = 0, node + 1
        while child < game.end[node]:
            below, lock = values[child], game.locks[game.lock_row[child]]
            if not is_own:
                for cell in range(_CLASSES):
                    out[cell] += below[cell]
            else:
                for cell in range(_CLASSES):
                    out[cell] += played[action, cell] * below[cell]
                    best[cell] = max(best[cell], below[cell]) if lock[cell] < 0 else best[cell]
            action, child = action + 1, game.end[child]
        if is_own and mode == BEST_RESPONSE:  # A hand's lock fixes all its frequencies, or only zeros.
            for cell in range(_CLASSES):
                out[cell] = max(out[cell], best[cell])
        child, positive, negative = node + 1, discounts[0], discounts[1]
        while is_own and mode == UPDATE_REGRETS and child < game.end[node]:
            regrets, below = source[child], values[child]
            for cell in range(_CLASSES):
                regret = regrets[cell] * (positive if regrets[cell] > 0 else negative) + (
                    below[cell] - out[cell]
                )
                regrets[cell] = regret if abs(regret) > np.float32(1e-25) else _ZERO
            child = game.end[child]


@kernel
def normalise(game: Game, source: AnyArray, out: AnyArray, scratch: Scratch) -> None:
    """The strategy that regrets or an average stand for, as a frequency in each child's row."""
    out[0, :] = _ONE
    for node in range(len(out)):
        if game.actor[node] >= 0:
            _strategy(game, source, node, scratch.strategy[0], scratch.work)
            action, child = 0, node + 1
            while child < game.end[node]:
                for cell in range(_CLASSES):
                    out[child, cell] = scratch.strategy[0, action, cell]
                action, child = action + 1, game.end[child]


@kernel
def deal(
    game: Game,
    tables: Equities,
    strategy: AnyArray,
    sums: AnyArray,
    hero: int,
    deals: int,
    random: AnyArray,
    scratch: Scratch,
) -> None:
    """Add to the leaves' `sums` over that many deals of the opponents' cards from a real deck.

    Their actions are drawn. The hero takes every action with every combo that the deal leaves.
    """
    seats, possible = scratch.slot.shape[1], scratch.chance[0]
    held, stack, suits, cards = (
        scratch.slot[0],
        scratch.slot.reshape(-1)[seats:],
        scratch.taken,
        scratch.chosen,
    )
    for _ in range(deals):
        for card in range(52):
            cards[card] = card
        suits[:_RANKS] = 15
        for seat in range(seats):
            if seat != hero:
                held[seat] = _deal_hand(cards, 2 * (seat - (seat > hero)), suits, random)
        _count_combos(suits, possible)
        stack[0], waiting = 0, 1
        while waiting:
            waiting -= 1
            node = stack[waiting]
            while game.actor[node] >= 0 and game.actor[node] != hero:
                left, child, cell = _uniform(random), node + 1, held[game.actor[node]]
                while game.end[child] < game.end[node] and left >= strategy[child, cell]:
                    left, child = left - strategy[child, cell], game.end[child]
                node = child
            child = node + 1
            while child < game.end[node]:
                if game.move[child] == _FOLD:
                    for cell in range(_CLASSES):
                        sums[child, cell] += game.fold_value[child] * possible[cell]
                else:
                    stack[waiting] = child
                    waiting += 1
                child = game.end[child]
            if game.actor[node] < 0:
                _show_down(game, tables, game.terminal[node], hero, held, scratch)
                for cell in range(_CLASSES):
                    sums[node, cell] += scratch.work[5, cell] * possible[cell]


@inline
def _uniform(random: AnyArray) -> float:
    """Knuth's linear congruential generator, of which only the high bits are used."""
    random[0] = random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(random[0] >> np.uint64(32)) / 2**32


@subroutine
def _deal_hand(cards: AnyArray, dealt: int, suits: AnyArray, random: AnyArray) -> int:
    """The class of the next two cards, which leave `suits`. Here rank 0 is the ace."""
    for at in range(dealt, dealt + 2):
        drawn = at + int(_uniform(random) * (52 - at))
        cards[at], cards[drawn] = cards[drawn], cards[at]
        suits[cards[at] >> 2] &= ~(1 << (cards[at] & 3))
    high, low = min(cards[dealt], cards[dealt + 1]), max(cards[dealt], cards[dealt + 1])
    return int(
        _RANKS * (high >> 2) + (low >> 2) if high & 3 == low & 3 else _RANKS * (low >> 2) + (high >> 2)
    )


@subroutine
def _count_combos(suits: AnyArray, out: AnyArray) -> None:
    """The share of each class's combos that can be made of what is left."""
    for high in range(_RANKS):
        count = _SUITS_HELD[suits[high]]
        out[(_RANKS + 1) * high] = count * (count - 1) * (1 / 12)
        for low in range(high + 1, _RANKS):
            suited = _SUITS_HELD[suits[high] & suits[low]]
            out[_RANKS * high + low] = suited * 0.25
            out[_RANKS * low + high] = (count * _SUITS_HELD[suits[low]] - suited) * (1 / 12)


@subroutine
def _show_down(
    game: Game, tables: Equities, terminal: int, hero: int, held: AnyArray, scratch: Scratch
) -> None:
    place, count = _seat_index(game, terminal, hero)
    seats_in = game.seats_in[terminal]
    thinning = np.float32(47 / (48 - 2 * (len(held) - count)))
    for rival in range(1, count):
        opposing, out = held[seats_in[(place + rival) % count]], scratch.work[5 + rival]
        for cell in range(_CLASSES):
            out[cell] = tables.equity[opposing, cell]
        for cell in range(_CLASSES, _WIDTH):
            out[cell] = tables.shares[opposing, cell]
        for other in range(len(held)):
            if other not in (seats_in[0], seats_in[1], seats_in[2]):
                one, two = (
                    tables.dead[opposing, held[other] // _RANKS],
                    tables.dead[opposing, held[other] % _RANKS],
                )
                for cell in range(_CLASSES):
                    out[cell] += thinning * (one[cell] + two[cell])
        if count == 2:
            for cell in range(_CLASSES):
                scratch.work[7, cell] = tables.plain_ties[opposing, cell]
    _pay(game, tables, terminal, hero, scratch)
