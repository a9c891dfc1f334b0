"""Passes over a preflop tree, on threads: updating regrets, evaluating, and checking on real deals."""

import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np

from gtosolver.arrays import AnyArray, Floats
from gtosolver.engine.kernels import preflop as kernels
from gtosolver.engine.kernels.records import LANES, zero_rows
from gtosolver.engine.machine import usable_cores
from gtosolver.preflop.classes import CLASSES, COMBOS, COMPATIBLE, PRIOR, class_equities, equity_tables
from gtosolver.preflop.flop_model import flop_model
from gtosolver.preflop.locks import lock_tables
from gtosolver.preflop.payoffs import PreflopPayoffs
from gtosolver.preflop.tree import MAX_ACTIONS, PreflopTree
from gtosolver.progress import NO_PROGRESS, ProgressToken

_TASKS_A_THREAD, _MIN_TASK = 5, 400  # nodes
_DEALS_A_CALL, _MAX_DEALERS = 20_000, 4
_SLIP = 0.003
_NO_DISCOUNTS = np.ones(2, np.float32)


class PreflopPasses:
    """One pass runs at a time. It leaves the hero's values for each node in `values`."""

    def __init__(self, tree: PreflopTree, threads: int | None, progress: ProgressToken = NO_PROGRESS) -> None:
        self.tree, self.payoffs = tree, PreflopPayoffs(tree, progress)
        payoffs, (lock_row, locks) = self.payoffs, lock_tables(tree)
        self._game = kernels.Game(
            *(tree.depth, tree.end, tree.actor, tree.mover, tree.move, lock_row),
            terminal=np.cumsum(tree.actor < 0, dtype=np.int32) - 1,
            fold_value=payoffs.fold_value,
            locks=locks,
            seats_in=payoffs.seats_in,
            terms=payoffs.terms,
            edge_row=payoffs.edge_row,
            edges=payoffs.edges,
        )
        self.values, self._visited = self.new_table(), np.zeros(tree.size, np.uint8)
        self._threads = threads or usable_cores()
        self._pool, self._local = ThreadPoolExecutor(self._threads, "preflop"), threading.local()
        tasks = min(_TASKS_A_THREAD * self._threads, tree.size // _MIN_TASK) if self._threads > 1 else 1
        bounds = np.linspace(0, tree.size, max(tasks, 1) + 1).astype(int)
        decisions = np.flatnonzero(tree.actor >= 0).astype(np.int32)
        is_inside = tree.end[decisions] <= bounds[np.searchsorted(bounds, decisions, "right")]
        self._decisions, self._spanning, inside = decisions, decisions[~is_inside], decisions[is_inside]
        self._tasks = [(a, b, inside[(inside >= a) & (inside < b)]) for a, b in pairwise(bounds.tolist())]

    def new_table(self) -> AnyArray:
        return np.zeros((self.tree.size, CLASSES), np.float32)

    def strategy(self, source: AnyArray) -> AnyArray:
        out = self.new_table()
        kernels.normalise(self._game, source, out, self._scratch())
        return out

    def follow(
        self, strategy: AnyArray, corrections: Mapping[int, AnyArray], progress: ProgressToken
    ) -> None:
        """Value the flops for the ranges that this strategy brings to them."""
        if self.payoffs.needs_ranges:
            self.payoffs.follow(leaf_ranges(self.tree, strategy), flop_model(), corrections, progress)

    def run(
        self,
        hero: int,
        source: AnyArray,
        mode: int,
        average: AnyArray | None = None,
        weight: float = 0.0,
        discounts: AnyArray = _NO_DISCOUNTS,
        tremble: float = 0.0,
    ) -> float:
        """The hero's EV, if at least the share `tremble` of each range takes each move."""
        game, tables, shared = self._game, _equities(), (self.values, self._visited, hero)
        played = source, source if average is None else average, weight, tremble

        def work(task: tuple[int, int, AnyArray]) -> None:
            first, last, decisions = task
            kernels.descend(game, tables, *played, *shared, first, last, 0, self._scratch())
            kernels.ascend(game, source, *shared, decisions, mode, discounts, self._scratch())

        list((self._pool.map if len(self._tasks) > 1 else map)(work, self._tasks))
        return self._ascend(hero, source, self._spanning, mode, discounts)

    def gains(self, strategy: AnyArray, progress: ProgressToken) -> tuple[Floats, Floats]:
        """Each seat's EV, and what a best response would add."""
        evs, best = [], []
        for seat in range(self.tree.game.players):
            progress.check()
            evs.append(self.run(seat, strategy, kernels.EVALUATE))
            best.append(self._ascend(seat, strategy, self._decisions, kernels.BEST_RESPONSE))
        return np.array(evs), np.maximum(np.array(best) - evs, 0)

    def values_given(self, node: int, seat: int, strategy: AnyArray) -> None:
        """The seat's EVs at a node, and at its children if it acts there."""
        last, decisions = int(self.tree.end[node]), self._decisions
        self.values[[node, *self.tree.children(node)]] = np.nan  # for a line too rare to show in a float
        shared = self.values, self._visited, seat, node, last, node, self._scratch()
        kernels.descend(self._game, _equities(), strategy, strategy, 0.0, 0.0, *shared)
        self._ascend(
            seat, strategy, decisions[slice(*np.searchsorted(decisions, (node, last)))], kernels.EVALUATE
        )

    def real_deal_gains(
        self, strategy: AnyArray, deals: int, progress: ProgressToken
    ) -> tuple[float, ...] | None:
        """Each best response's gain on the deals that chose it, so luck adds to it. None if hurried."""
        players, turn, done = self.tree.game.players, threading.Lock(), list[int]()
        # The chance that the other hands leave a given combo.
        left = (54 - 2 * players) * (53 - 2 * players) / (52 * 51)
        calls, dealers = -(-deals // _DEALS_A_CALL), threading.Semaphore(_MAX_DEALERS)

        def gain(seat: int) -> float:
            with dealers:  # Each holds a table of doubles.
                sums, random = np.zeros(self.values.shape), np.array([seat + 1], np.uint64)
                for _ in range(calls):
                    if progress.hurried.is_set():
                        return 0.0
                    with turn:
                        progress.report(len(done) / (players * calls))
                        done.append(seat)
                    kernels.deal(
                        self._game, _equities(), strategy, sums, seat, _DEALS_A_CALL, random, self._scratch()
                    )
                with turn:
                    np.divide(sums, left * calls * _DEALS_A_CALL, out=self.values, casting="unsafe")
                    self._visited[:] = ~self._is_past_fold(seat)
                    modes = kernels.BEST_RESPONSE, kernels.EVALUATE
                    best, ev = (self._ascend(seat, strategy, self._decisions, mode) for mode in modes)
            return max(best - ev, 0.0)

        gains = tuple(self._pool.map(gain, range(players)))
        return None if progress.hurried.is_set() else gains

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _is_past_fold(self, seat: int) -> AnyArray:
        return np.asarray(self.tree.move[self.tree.last_moves[:, seat]] < 0)

    def _ascend(
        self, hero: int, source: AnyArray, nodes: AnyArray, mode: int, discounts: AnyArray = _NO_DISCOUNTS
    ) -> float:
        kernels.ascend(
            self._game, source, self.values, self._visited, hero, nodes, mode, discounts, self._scratch()
        )
        return float(self.values[0] @ PRIOR)

    def _scratch(self) -> kernels.Scratch:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = kernels.new_scratch(
                len(self.tree.levels) + 32, self.tree.game.players, MAX_ACTIONS
            )
        scratch: kernels.Scratch = self._local.scratch
        return scratch


def leaf_ranges(tree: PreflopTree, strategy: AnyArray) -> AnyArray:
    """(nodes, classes): the range of the seat that has just moved, as flops are valued for it.

    Playable hands slip into every action now and then, so that a rare line has a range that the model knows.
    """
    strength = class_equities(np.ones(CLASSES, np.float32))
    return tree.reaches(strategy + (_SLIP * np.clip(10 * strength - 4.8, 0.02, 1)).astype(np.float32))


def opposing_frequencies(tree: PreflopTree, strategy: AnyArray) -> Floats:
    """For each move, how often the other seats play to its decision. It ignores card removal."""
    shares = (tree.reaches(strategy.copy()) @ PRIOR.astype(np.float32))[tree.last_moves]
    shares[np.arange(tree.size), tree.mover] = 1
    return np.asarray(shares.prod(axis=1, dtype=np.float64))


@cache
def _equities() -> kernels.Equities:
    tables = equity_tables()
    columns = np.vstack([tables.equity * COMPATIBLE, tables.dead_basis, tables.three_way_basis]).T
    i, j = np.tril_indices(len(tables.three_way_basis))
    arrays = (
        columns,
        tables.ties * COMPATIBLE,
        tables.dead_core.reshape(-1, len(COMBOS)),
        tables.three_way_core[i, j] / (1 + (i == j))[:, None],
        tables.equity.T,
        tables.ties,
        tables.dead.transpose(2, 0, 1),
    )
    return kernels.Equities(*map(_padded, arrays))


def _padded(table: AnyArray) -> AnyArray:
    width = table.shape[-1]
    blocks = -(-width // kernels.BLOCK)
    padded = zero_rows(table.size // width * blocks * kernels.BLOCK // LANES).reshape(*table.shape[:-1], -1)
    padded[..., :width] = table
    return padded
