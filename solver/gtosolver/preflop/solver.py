"""Solving a preflop game: discounted CFR over the 169 classes, one seat after another.

The flops are valued again now and then, for the ranges of the average strategy. So the solve looks for a
fixed point: ranges that are an equilibrium for the values which they lead to.

Plain CFR stops training the answers to a move once all hands give it up. Poor answers then misprice the move,
and can keep a good one out for ever. So each range trembles into every move, and regrets fade as their line
grows rarer, or those of the first iterations would outweigh all that the trembles teach.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from gtosolver.engine.memory import spare_memory
from gtosolver.engine.warmup import await_kernels
from gtosolver.errors import Cancelled, InputError
from gtosolver.preflop.classes import CLASSES
from gtosolver.preflop.game import BIG_BLIND, PreflopGame
from gtosolver.preflop.locks import check_locks_apply
from gtosolver.preflop.solution import RARE_ACTION, PreflopAccuracy, PreflopSolution, RefinedFlop
from gtosolver.preflop.tree import MAX_NODES, PreflopTree, build_tree, estimate_nodes, what_to_cut
from gtosolver.progress import NO_PROGRESS, ProgressToken

MAX_PREFLOP_ITERATIONS = 2000
"""Where a solve ends by default. With three players or more it need not converge."""
REAL_DEALS = 1_000_000
"""For each seat."""

_ALPHA, _BETA, _GAMMA = 1.5, 0.3, 3.0
_TREMBLE = RARE_ACTION / 2  # A line that lives by trembles alone is marked as rare.
# The iterations of full trembles, and the power by which they then shrink, since the gains count their cost.
_CHIP_TREMBLES = 160, 1.5  # as the gains do
_ICM_TREMBLES = 60, 6.0  # On a bubble, a wrong all-in can cost 100 times its chips.
_CHECK_GROWTH, _MIN_CHECK_GAP, _MAX_CHECK_GAP = 0.2, 4, 36
# In iterations. Fresh values settle sooner, but cost a large tree dear.
_MIN_VALUING_GAP, _MAX_VALUING_GAP = 2, 12
_OPTIMISM = 0.2  # The average lags. Without some of the current strategy, ranges and their values circle.
_TABLES = 10  # of a float for each node and class, at the peak
_ESTIMATE_SLACK = 1.5
_SOLVING_SHARE = 0.85  # of the progress bar

OnCheck = Callable[[PreflopSolution], None]


def default_target(game: PreflopGame) -> float:
    """For the sum of the seats' gains, in big blinds. Small games are cheap to solve finely."""
    if game.push_fold:
        return 1e-5 * game.players
    depth = sorted(game.stacks)[-2] / BIG_BLIND
    return float(f"{1e-4 * game.players * math.sqrt(depth):.1g}")


def memory_needed(nodes: int) -> int:
    """In bytes."""
    return 4 * _TABLES * CLASSES * nodes


def check_size(game: PreflopGame) -> int:
    """About how many nodes the tree has. A game that is too large is refused at once, with what to cut."""
    nodes = round(float(f"{estimate_nodes(game):.2g}"))
    needed, free = memory_needed(nodes), spare_memory()
    if nodes > _ESTIMATE_SLACK * MAX_NODES:
        reason = f"This game has about {nodes:,} nodes, and the limit is {MAX_NODES:,}."
    elif needed > free:
        reason = f"This game needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free."
    else:
        return nodes
    raise InputError(f"{reason} {what_to_cut(game)}", "preflop")


def solve_preflop(
    game: PreflopGame,
    target: float | None = None,
    iterations: int | None = None,
    *,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
    on_check: OnCheck | None = None,
    deals: int = REAL_DEALS,
    refined: Mapping[int, RefinedFlop] | None = None,
    tree: PreflopTree | None = None,
) -> PreflopSolution:
    """Solve until the seats' gains sum to `target` big blinds, and then check them on `deals` real deals.

    `on_check` gets the solution so far at each measurement. A hurried solve ends at once, with no real deals.
    `refined` is by node, so give its solution's `tree` too: a stored one may have older default sizes.
    """
    target = default_target(game) if target is None else target
    if not 0 <= target < math.inf:
        raise InputError(
            f"The target is the sum of the seats' gains in big blinds, like 0.005, not {target:g}."
        )
    for what, count in (("iterations", iterations or 0), ("deals", deals)):
        if count < 0:
            raise InputError(f"The number of {what} must be 0 or more, not {count}.")
    check_size(game)
    await_kernels(progress)
    from gtosolver.engine.kernels.preflop import UPDATE_REGRETS  # numba is slow to import
    from gtosolver.preflop.passes import PreflopPasses, opposing_frequencies

    began, limit = time.perf_counter(), MAX_PREFLOP_ITERATIONS if iterations is None else iterations
    tree, refined = tree or build_tree(game), refined or {}
    check_locks_apply(tree)
    passes = PreflopPasses(tree, threads, progress)
    corrections = {node: each.correction for node, each in refined.items()}
    regrets, average = passes.new_table(), passes.new_table()
    history, done, due, fraction = tuple[PreflopAccuracy, ...](), 0, 0, 0.0
    often, valuing_gap = np.ones(tree.size), min(max(tree.size // 100, _MIN_VALUING_GAP), _MAX_VALUING_GAP)
    full_trembles, shrinking = _ICM_TREMBLES if passes.payoffs.is_icm else _CHIP_TREMBLES
    try:
        while True:
            is_last = done == limit or progress.hurried.is_set()
            if is_last and not done and limit:
                raise Cancelled
            if is_last or done == due:
                strategy = passes.strategy(average)
                passes.follow(strategy, corrections, progress)
                evs, gains = (tuple(each.tolist()) for each in passes.gains(strategy, progress))
                history += (PreflopAccuracy(done, evs, gains),)
                seconds = time.perf_counter() - began
                solution = PreflopSolution(tree, strategy, done, seconds, history, None, refined, threads)
                if is_last or (done and sum(gains) <= target):
                    break
                if on_check and done:
                    on_check(solution)
                due += min(max(int(_CHECK_GROWTH * done), _MIN_CHECK_GAP), _MAX_CHECK_GAP)
                before, often = often, opposing_frequencies(tree, strategy) + 1e-300
                regrets *= np.minimum(often / before, 1).astype(np.float32)[:, None]
            if done and (done - history[-1].iteration) % valuing_gap == 0 and passes.payoffs.needs_ranges:
                ahead = (1 - _OPTIMISM) * passes.strategy(average) + _OPTIMISM * passes.strategy(regrets)
                passes.follow(ahead, corrections, progress)
            # The gains fall about as the iterations to the minus 1.5.
            expected = (
                history[-1].iteration * (history[-1].total_gain / target) ** (2 / 3) if target else limit
            )
            fraction = max(fraction, done / min(max(expected, 20 * done**0.5, 1), limit))
            progress.report(_SOLVING_SHARE * fraction, "Solving")
            discounts = np.array([done**power / (done**power + 1) for power in (_ALPHA, _BETA)], np.float32)
            done += 1
            weight, tremble = (done / 100) ** _GAMMA, _TREMBLE * min(full_trembles / done, 1) ** shrinking
            for seat in range(game.players):
                passes.run(seat, regrets, UPDATE_REGRETS, average, weight, discounts, tremble)
        if not deals or progress.hurried.is_set():
            return solution
        if on_check:
            on_check(solution)
        real = passes.real_deal_gains(
            strategy, deals, progress.part(_SOLVING_SHARE, 1, "Checking on real deals")
        )
        return replace(solution, real_deal_gains=real, seconds=time.perf_counter() - began)
    finally:
        passes.close()
