"""Solves the common games into resources/preflop/games. Those that are there already are kept.

python solver/scripts/solve_common_games.py

It takes about 40 minutes of one core. Run `first_example.py` afterwards.
"""

from dataclasses import replace

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.io.session import PreflopSession, Session, save_session
from gtosolver.io.solved_games import common_game_path, common_games
from gtosolver.preflop.classes import PRIOR
from gtosolver.preflop.passes import leaf_ranges
from gtosolver.preflop.solution import PreflopAccuracy, PreflopSolution
from gtosolver.preflop.solver import REAL_DEALS, solve_preflop
from gtosolver.progress import NO_PROGRESS

STEPS = ((1e-4, 240), (1e-5, 48), (1e-6, 12), (0, 4))
"""A decision that is reached this often has frequencies in so many steps, which keeps the files small."""
SELDOM = 0.005


def rounded(solution: PreflopSolution) -> AnyArray:
    """A hand that seldom comes to a decision keeps only its likeliest action."""
    tree, strategy = solution.tree, solution.strategy
    reach, parents = leaf_ranges(tree, strategy), tree.parent
    often = (reach @ PRIOR)[tree.last_moves].prod(axis=1)[parents]
    steps = np.select([often >= least for least, _ in STEPS], [count for _, count in STEPS])[:, None]
    own, most = reach[tree.last_moves[parents, tree.mover]], np.zeros_like(strategy)
    np.maximum.at(most, parents[1:], strategy[1:])
    scales, is_most = strategy.max(axis=1, keepdims=True) + 1e-30, strategy >= most[parents]
    kept = np.maximum((strategy / scales * steps).round(), is_most) / steps * scales
    return tree.normalised(
        np.where(own < SELDOM * own.max(axis=1, keepdims=True), is_most * scales, kept).astype("f4")
    )


def main() -> None:
    for game in common_games():
        if (path := common_game_path(game)).exists():
            continue
        solved = solve_preflop(game, deals=0)
        solution = replace(solved, strategy=rounded(solved))
        # What is stated is measured on what is stored.
        passes = solution.passes()
        evs, gains = (tuple(each.tolist()) for each in passes.gains(solution.strategy, NO_PROGRESS))
        solution.history = (*solved.history[:-1], PreflopAccuracy(solved.iteration, evs, gains))
        solution.real_deal_gains = passes.real_deal_gains(solution.strategy, REAL_DEALS, NO_PROGRESS)
        save_session(Session({}, preflop=PreflopSession(game.table, solution)), path, compact=True)
        print(
            f"{game.title}: {solved.iteration} iterations in {solved.seconds:.0f} s, "
            f"{path.stat().st_size / 1e6:.2f} MB. Gains {solved.history[-1].total_gain:.4f}, "
            f"rounded {sum(gains):.4f}, on real deals {sum(solution.real_deal_gains or ()):.4f}.",
            flush=True,
        )


if __name__ == "__main__":
    main()
