"""Valuing one flop by solving it: what each class of hands makes of the pot there, and its equity."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats, ratio
from gtosolver.cards.cards import CELL_OF_COMBO
from gtosolver.cards.decks import IP, PLAYERS, HoldemDeck
from gtosolver.cards.equity import matchups
from gtosolver.cards.ranges import Range
from gtosolver.engine.convergence import SolveGoal
from gtosolver.game.bet_sizes import StreetSizes, TreeRules
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.payoffs import Rake
from gtosolver.game.sampled_rivers import ALL_RIVERS, SampledRivers
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import spot_from_table
from gtosolver.game.tournament import Tournament
from gtosolver.preflop.classes import CLASSES, COMBOS, class_equities
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.solution import LiveSolution, SolveRun

SAMPLED_RIVERS = 4
EXACT_TARGET = 0.5
OUTSIDE_SHARE = 0.01
"""The part of a range that is given to hands outside it, so that they get a value too."""

_ITERATIONS, _MAX_ITERATIONS = 30, 300
_INSIDE = 0.02  # of the range's highest weight
# Large raises and early all-ins give strong hands nearly what two sizes a street do, four times faster.
_SIZES = {
    "flop": {"bet": "3e45%", "raise": "80% 1r"},
    "turn": {"bet": "2e100%", "raise": "100% 1r", "donk": ""},
    "river": {"bet": "1e90%", "raise": "1e300% 1r", "donk": ""},
    "rules": {"add_all_in": "500%", "force_all_in": "30%"},
}


class FlopValues(NamedTuple):
    """(2, 169) for OOP and IP, in pots. NaN for a class that is left out, or that the flop removes."""

    value: Floats
    equity: Floats


def with_outside_hands(weights: Floats, rng: np.random.Generator | None = None) -> Floats:
    """A range of classes with a small weight outside it. With `rng` only for some hands, which is faster."""
    inside = np.where(weights >= _INSIDE * weights.max(), weights / weights.max(), 0)
    outside = inside == 0
    if rng:
        strength = class_equities(np.ones(CLASSES))
        is_near = (
            strength > np.quantile(strength, 0.1, weights=inside * COMBOS, method="inverted_cdf") - 0.035
        )
        outside &= rng.random(CLASSES) < np.where(is_near, 0.45, np.where(COMBOS == 12, 0.07, 0.3))
    each = min(OUTSIDE_SHARE * (inside @ COMBOS) / max(outside @ COMBOS, 1), _INSIDE)
    floored: Floats = inside + each * outside
    return floored


def valuing_spot(
    flop: tuple[int, ...],
    ranges: Floats,
    pot: int,
    stack: int,
    rake: Rake = Rake(Fraction(0)),  # noqa: B008 (frozen)
    tournament: Tournament | None = None,
) -> Spot:
    """The game by which flops are valued: one bet and one raise a street, and all-ins. OOP may lead."""
    oop, ip = (Range(weights[CELL_OF_COMBO]) for weights in ranges)
    deck = HoldemDeck(flop, (oop, ip))
    return replace(_template(), deck=deck, pot=pot, stack=stack, rake=rake, tournament=tournament)


def solve_flop(
    spot: Spot,
    rivers: int = SAMPLED_RIVERS,
    *,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
) -> FlopValues:
    """With that many rivers for each turn. The equity is over the same cards, so it errs alike.

    With `ALL_RIVERS` it is the exact game, solved to `EXACT_TARGET`.
    """
    isomorphism = SuitIsomorphism(spot.deck, spot.deck.isomorphisms())
    if rivers < ALL_RIVERS:
        isomorphism = SampledRivers(isomorphism, rivers)
    iterations = _ITERATIONS * (2 if spot.tournament else 1)  # Its plainer rates are slower.
    with LiveSolution.start(spot, threads, isomorphism=isomorphism, progress=progress) as solution:
        for _ in range(iterations):
            progress.check()
            solution.solver.iterate()
        if rivers == ALL_RIVERS:
            SolveRun(solution, SolveGoal(EXACT_TARGET, _MAX_ITERATIONS)).finish(progress)
        value = _class_values(solution)
    checked_down = replace(spot, sizes=(StreetSizes(),) * 3, rules=TreeRules(), rake=Rake(), tournament=None)
    with LiveSolution.start(checked_down, 1, isomorphism=isomorphism) as solution:
        return FlopValues(value, _class_values(solution))


def _class_values(solution: LiveSolution) -> Floats:
    spot, rows = solution.spot, []
    deck = spot.deck
    assert isinstance(deck, HoldemDeck)
    for player in PLAYERS:
        cells = CELL_OF_COMBO[deck.combo_indices(player)]
        won, met = (
            np.bincount(cells, each, CLASSES).astype(np.float64)
            for each in (
                solution.solver.hand_values(player),
                matchups(deck, player, deck.weights(IP - player)),
            )
        )
        rows.append(ratio(won, met) / spot.pot)
    return np.array(rows)


@cache
def _template() -> Spot:
    return spot_from_table({"board": "2c3d4h", "pot": 1, "stack": 1, "oop": "AA", "ip": "KK", **_SIZES})
