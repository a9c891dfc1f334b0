"""Refining a preflop solution: solving flops of its own lines, to correct the flop model for that game."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.cards import CARD_COUNT
from gtosolver.errors import InputError
from gtosolver.preflop.classes import PRIOR
from gtosolver.preflop.flop_features import Evidence, flop_features
from gtosolver.preflop.flop_model import FlopStakes, flop_model
from gtosolver.preflop.flop_solves import SAMPLED_RIVERS, solve_flop, valuing_spot, with_outside_hands
from gtosolver.preflop.postflop import flop_start
from gtosolver.preflop.solution import PreflopSolution, RefinedFlop
from gtosolver.preflop.solver import OnCheck, solve_preflop
from gtosolver.progress import NO_PROGRESS, ProgressToken

_FIRST_ROUND, _LONGEST_ROUND = 100, 1000  # flops, after which the game is solved again


def refine_preflop(
    solution: PreflopSolution,
    flops: int | None = None,
    target: float | None = None,
    *,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
    on_round: Callable[[PreflopSolution], None] | None = None,
    on_check: OnCheck | None = None,
) -> PreflopSolution:
    """Solve that many more flops, or go on until hurried, and solve the game again after each round of them.

    Hurrying ends the flops, but the game is still solved for those that are done. `on_round` gets each
    result, so cancelling loses only the last round.
    """
    if flops is not None and flops < 1:
        raise InputError(f"The number of flops must be 1 or more, not {flops}.")
    last = math.inf if flops is None else solution.refined_flops + flops
    while (done := solution.refined_flops) < last and not progress.hurried.is_set():
        count = int(min(max(_FIRST_ROUND, done), _LONGEST_ROUND, last - done))
        refined = _solve_flops(solution, count, threads, progress.part(0, 0.8))
        if sum(each.solves for each in refined.values()) == done:
            break
        unhurried = replace(progress.part(0.8, 1), hurried=threading.Event())
        solution = solve_preflop(
            solution.game,
            target,
            threads=threads,
            progress=unhurried,
            on_check=on_check,
            refined=refined,
            tree=solution.tree,
        )
        if on_round:
            on_round(solution)
    return solution


def _solve_flops(
    solution: PreflopSolution, count: int, threads: int | None, progress: ProgressToken
) -> dict[int, RefinedFlop]:
    """Each node gets solves in proportion to the chips that pass through it."""
    from gtosolver.preflop.passes import leaf_ranges  # numba is slow to import

    tree, game, model = solution.tree, solution.game, flop_model()
    payoffs, refined = solution.passes(progress).payoffs, dict(solution.refined)
    if not len(nodes := tree.heads_up_flops):
        raise InputError("This game has no heads-up flops with chips behind, so there is nothing to refine.")
    reach, moves = leaf_ranges(tree, solution.strategy), tree.last_moves[nodes]
    stakes: Floats = (reach @ PRIOR)[moves].prod(axis=1) * (tree.bets(nodes).sum(axis=1) + sum(game.antes))
    solves = np.array([refined[node].solves if node in refined else 0 for node in nodes.tolist()])
    for done in range(count):
        if progress.hurried.is_set():
            break
        progress.report(done / count, f"Solving flop {solves.sum() + 1:,}")
        index, rng = (stakes / (solves + 1)).argmax(), np.random.default_rng(solves.sum())
        node = int(nodes[index])
        start = flop_start(game, tree.state_at(node))
        ranges = np.array(
            [with_outside_hands(reach[moves[index, seat]], rng) for seat in start.seats], np.float64
        )
        flop = tuple(rng.choice(CARD_COUNT, 3, replace=False).tolist())
        spot = valuing_spot(flop, ranges, start.pot, min(start.stacks), game.rake, start.tournament)
        values = solve_flop(spot, threads=threads, progress=progress)
        depth = FlopStakes.of(np.array([spot.pot]), np.array([spot.stack]), game.rake)
        features, left = flop_features(flop)
        evidence = Evidence.of(
            model, ranges[None], depth, np.array([values]), features[None], left[None], SAMPLED_RIVERS
        )
        # Under ICM the model's values count for less, or more, than they do in chips.
        expected = values.value - (surprises := evidence.surprises(model)[0])
        surprises += (1 - payoffs.risks(node)[:, None]) * np.nan_to_num(expected)
        before, weights = refined.get(node, (0, 0, 0)), evidence.weights[0]
        refined[node] = RefinedFlop(before[0] + 1, before[1] + weights * surprises, before[2] + weights)
        solves[index] += 1
    return refined
