"""The cases that the flop model is fitted to: two ranges, stacks, a rake and a flop, and their solves.

Most ranges come from random preflop games, solved with the model as it is, and are then shaken. The rest are
made up, so that the model also knows ranges which only a lock would give. With no model yet, all are.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Floats
from gtosolver.batch.flops import canonical_flop
from gtosolver.cards.cards import CARD_COUNT
from gtosolver.game.payoffs import Rake
from gtosolver.preflop.classes import CLASSES, COMBOS, HIGH_RANK, LOW_RANK, PRIOR, class_equities
from gtosolver.preflop.flop_model import MAX_SPR
from gtosolver.preflop.flop_solves import SAMPLED_RIVERS, solve_flop, valuing_spot, with_outside_hands
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.passes import leaf_ranges
from gtosolver.preflop.solver import solve_preflop

PIECE_SIZE, PAIRED = 100, 5
"""The first `PAIRED` cases of a piece are solved again with `MORE_RIVERS`, to measure the bias of few."""
MORE_RIVERS = 16
FIRST_NARROW_PIECE = 32
"""From here on, pieces are of narrow ranges as the solver leaves them: it seeks out the model's errors."""
HELD_OUT_SEATS = ({"HJ", "BB"}, {"CO", "SB"})
"""No line between these is fitted, so the audit can use them."""

_GAMES, _CASES_A_GAME = 4, 20
_POT = 1000
_IS_SUITED = COMBOS == 4
_TRAITS = np.array(
    [
        HIGH_RANK == LOW_RANK,
        _IS_SUITED,
        HIGH_RANK == 12,
        _IS_SUITED * np.clip(4 - HIGH_RANK + LOW_RANK, 0, 3) / 3,
        LOW_RANK >= 8,
    ]
)


class Case(NamedTuple):
    ranges: AnyArray
    spr: float
    rate: float = 0.0
    cap: float = 0.0


@cache
def held_out_flops() -> list[tuple[int, ...]]:
    """Random flops, of whose classes none is fitted."""
    rng = np.random.default_rng(1755)
    return [_random_flop(rng) for _ in range(32)]


def _random_flop(rng: np.random.Generator) -> tuple[int, ...]:
    return canonical_flop(tuple(rng.choice(CARD_COUNT, 3, replace=False).tolist()))


def solve_case(case: Case, flop: tuple[int, ...], rivers: int) -> AnyArray:
    """(2, 2, classes): `FlopValues`."""
    rake = Rake(Fraction(round(case.rate * 1000), 1000), Fraction(round(case.cap * _POT)))
    spot = valuing_spot(flop, case.ranges.astype(np.float64), _POT, round(case.spr * _POT), rake)
    return np.array(solve_flop(spot, rivers, threads=1), np.float16)


def make_piece(number: int, has_model: bool) -> dict[str, AnyArray]:
    rng = np.random.default_rng(number)
    is_narrow, drawn, flops = number >= FIRST_NARROW_PIECE, list[Case](), list[tuple[int, ...]]()
    for _ in range((_GAMES + is_narrow) * has_model):
        drawn += _from_game(rng, _CASES_A_GAME, is_narrow)
    drawn += [_made_up(rng) for _ in range(PIECE_SIZE - len(drawn))]
    cases = [_finished(drawn[index], rng) for index in rng.permutation(PIECE_SIZE)]
    while len(flops) < PIECE_SIZE:
        if (flop := _random_flop(rng)) not in held_out_flops():
            flops.append(flop)
    pairs = list(zip(cases, flops, strict=True))
    return {
        "flops": np.array(flops, np.uint8),
        "ranges": np.array([case.ranges for case in cases]),
        "stakes": np.array([case[1:] for case in cases], np.float32),
        "solved": _rounded(np.array([solve_case(*pair, SAMPLED_RIVERS) for pair in pairs])),
        "solved_again": _rounded(np.array([solve_case(*pair, MORE_RIVERS) for pair in pairs[:PAIRED]])),
    }


def _rounded(values: AnyArray) -> AnyArray:
    """Far below the noise of one flop, and half as large on disk."""
    return np.asarray((values * 128).round() / 128)


def _finished(case: Case, rng: np.random.Generator) -> Case:
    ranges = np.array(
        [with_outside_hands(each.round(2) * (each > 0.06), rng) for each in case.ranges], np.float16
    )
    rate = rng.choice([0, 0, 0, 0, 0.05, 0.05, rng.uniform(0.02, 0.1)])
    cap = np.exp(rng.uniform(np.log(0.015), np.log(2)))
    return Case(ranges, round(min(max(case.spr, 0.1), MAX_SPR), 3), round(rate, 3), round(cap, 3))


def _from_game(rng: np.random.Generator, count: int, is_narrow: bool) -> Iterator[Case]:
    stacks = round(
        np.clip(np.exp(rng.normal(np.log(30 if is_narrow else 65), 0.65)), 12 + 4 * is_narrow, 200)
    )
    players = int(
        rng.choice([3, 3, 4, 4, 5] if is_narrow else [2, 3, 4, 5, 6, 6][: 6 if stacks < 120 else 4])
    )
    game = make_game(players=players, stacks=stacks, big_blind_ante=int(rng.random() < 0.35))
    solution = solve_preflop(game, iterations=120 if is_narrow else 50, threads=1, deals=0)
    tree = solution.tree
    reach = leaf_ranges(tree, solution.strategy)
    bets, live, moves = tree.bets(tree.terminals), tree.live(tree.terminals), tree.last_moves[tree.terminals]
    pots, widths = bets.sum(axis=1) + sum(game.antes), (reach @ PRIOR)[moves]
    behind = np.where(live, game.limits - bets, np.inf).min(axis=1)
    # Rarer lines count for more than their share, and three-way flops lend two of their seats.
    weights = (widths.prod(axis=1) * pots) ** 0.85 * (behind > 0) * np.array([0, 0, 1, 0.3])[live.sum(axis=1)]
    if is_narrow:
        weights *= behind / (behind + 2 * pots) / (np.where(live, widths, 1).min(axis=1) + 0.01) ** 1.5
    while count:
        leaf = rng.choice(len(weights), p=weights / weights.sum())
        seats = sorted(
            rng.choice(np.flatnonzero(live[leaf]), 2, replace=False), key=game.positions.__getitem__
        )
        if {game.seats[seat] for seat in seats} not in HELD_OUT_SEATS:
            ranges = reach[moves[leaf, seats]] / reach[moves[leaf, seats]].max(axis=1, keepdims=True)
            if not is_narrow or rng.random() < 0.3:
                ranges = np.array([_shaken(each, rng) for each in ranges])
            yield Case(ranges, behind[leaf] / pots[leaf] * np.exp(0.2 * rng.normal()))
            count -= 1


def _shaken(weights: AnyArray, rng: np.random.Generator) -> Floats:
    """With more or less of some kinds of hands, and of their neighbours in the grid."""
    grid = np.pad((weights / weights.max()).reshape(13, 13), 1, "edge")
    around = (grid[:-2, :-2] + grid[2:, 2:] + grid[1:-1, 2:] * _IS_SUITED.reshape(13, 13)).ravel() / 3
    blurred = grid[1:-1, 1:-1].ravel() + rng.uniform(0, 0.5) * rng.random(CLASSES) * (
        around - grid[1:-1, 1:-1].ravel()
    )
    strength = class_equities(np.ones(CLASSES)) - 0.55
    tilt = rng.normal(size=len(_TRAITS)) @ _TRAITS + 7 * rng.normal() * strength
    shaken = np.minimum(blurred * np.exp(rng.uniform(0, 0.6) * tilt), 1)
    return np.asarray(shaken / shaken.max())


def _made_up(rng: np.random.Generator) -> Case:
    spr = np.exp(rng.uniform(np.log(0.25), np.log(MAX_SPR)))
    width = np.clip(np.exp(rng.normal(np.log(0.1) + np.log(spr) / 3, 0.65)), 0.015, 0.9)
    return Case(np.array([_band(min(width * np.exp(0.45 * rng.normal()), 1.1), rng) for _ in range(2)]), spr)


def _band(width: float, rng: np.random.Generator) -> Floats:
    """The best hands by some player's taste, maybe without the very best, or with bluffs."""
    taste = (0.1, 0.15, 0, 0.45, 0) + rng.normal(size=len(_TRAITS)) * (0.35, 0.15, 0.2, 0.35, 0.15)
    order = np.argsort(
        -10 * class_equities(np.ones(CLASSES)) - taste @ _TRAITS + 0.08 * rng.normal(size=CLASSES)
    )
    place = (np.cumsum(PRIOR[order]) - PRIOR[order] / 2)[np.argsort(order)]

    def top(share: float, softness: float) -> Floats:
        return np.asarray(1 / (1 + np.exp(np.clip(np.log(place / share) / softness, -30, 30))))

    cut = rng.uniform(0.08, 0.45) * width * (rng.random() < 0.5)
    weights = top(width + cut, rng.uniform(0.03, 0.2))
    if cut:
        weights *= 1 - rng.uniform(0.6, 1) * top(cut, rng.uniform(0.05, 0.4))
    elif rng.random() < 0.5:
        bluffs = (
            rng.uniform(0.1, 0.6) * np.maximum(rng.uniform(-1, 1, CLASSES), 0) * top(min(4 * width, 1), 0.1)
        )
        weights = np.maximum(weights, bluffs)
    return np.asarray(weights / weights.max())
