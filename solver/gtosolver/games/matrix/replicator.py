"""Replicator dynamics: each strategy's share of a population grows as it earns more than the average."""

from itertools import product

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.games.linear import unit_scaled
from gtosolver.games.matrix.game import COLUMN, ROW, MatrixGame

DURATION = 30.0
"""How long populations are followed, in units in which the payoffs span 1."""

_STEPS = 300


def trajectories(game: MatrixGame) -> tuple[Floats, Floats] | None:
    """Each player's (starts, times, strategies) shares; None unless each has two or three strategies.

    A symmetric game has one population that plays against itself, so the two arrays are equal.
    """
    if not set(game.shape) <= {2, 3}:
        return None
    tables = [unit_scaled(game.table(player)) for player in (ROW, COLUMN)]
    if game.is_symmetric:
        shares = _follow([tables[ROW]], [_starts(game.shape[ROW], 11)])[0]
        return shares, shares
    pairs = list(product(*(_starts(size, 5) for size in game.shape)))
    row, column = _follow(tables, [np.array(starts) for starts in zip(*pairs, strict=True)])
    return row, column


def _starts(size: int, parts: int) -> Floats:
    """Mixes spread evenly inside the simplex."""
    parts = parts if size == 2 else (parts + 3) // 2
    counts = [point for point in product(range(1, parts), repeat=size) if sum(point) == parts]
    starts: Floats = np.array(counts) / parts
    return starts


def _follow(tables: list[Floats], starts: list[Floats]) -> list[Floats]:
    """Runge-Kutta steps on the logarithms of the shares, which keeps them inside the simplex."""
    cuts = np.cumsum([len(table) for table in tables])[:-1]

    def shares(logs: Floats) -> list[Floats]:
        weights = np.split(np.exp(logs), cuts, axis=-1)
        return [part / part.sum(axis=-1, keepdims=True) for part in weights]

    def growth(logs: Floats) -> Floats:
        return np.hstack([other @ table.T for table, other in zip(tables, shares(logs)[::-1], strict=True)])

    step, path = DURATION / _STEPS, [np.log(np.hstack(starts))]
    for _ in range(_STEPS):
        first = growth(path[-1])
        second = growth(path[-1] + step / 2 * first)
        third = growth(path[-1] + step / 2 * second)
        fourth = growth(path[-1] + step * third)
        path.append(path[-1] + step / 6 * (first + 2 * second + 2 * third + fourth))
    return shares(np.stack(path, axis=1))
