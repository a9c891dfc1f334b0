"""Strategies that another strategy, or a mix, does at least as well as whatever the opponent plays."""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.games.linear import best_mix, solve_zero_sum, unit_scaled
from gtosolver.games.matrix.equilibria import is_listable
from gtosolver.games.matrix.game import COLUMN, ROW, MatrixGame, mix_text

_MARGIN = 1e-6  # of the range of payoffs: a mix that gains less is taken for rounding


@dataclass(frozen=True, slots=True, eq=False)
class Dominated:
    """`by` does better against everything if `is_strict`, and otherwise against something."""

    player: int
    strategy: int
    by: Floats
    is_strict: bool

    def text(self, game: MatrixGame) -> str:
        names = game.names[self.player]
        how = "strictly" if self.is_strict else "weakly"
        return f"{names[self.strategy]} is {how} dominated by {mix_text(names, self.by)}"


def dominated_strategies(game: MatrixGame) -> tuple[Dominated, ...]:
    """Mixes are tried only in games small enough to list all equilibria."""
    found = []
    for player in (ROW, COLUMN):
        table = game.table(player)
        for strategy in range(len(table)):
            candidates = _by_pure(table, strategy)
            if is_listable(game) and not any(is_strict for _, is_strict in candidates):
                candidates += _by_mix(unit_scaled(table), strategy)
            if candidates:
                found.append(Dominated(player, strategy, *max(candidates, key=lambda pair: pair[1])))
    return tuple(found)


def _by_pure(table: Floats, strategy: int) -> list[tuple[Floats, bool]]:
    gains = table - table[strategy]
    least = gains.min(axis=1)
    better = np.flatnonzero((least >= 0) & gains.any(axis=1))
    if not len(better):
        return []
    best = better[least[better].argmax()]
    return [(np.eye(1, len(table), best)[0], bool(least[best] > 0))]


def _by_mix(table: Floats, strategy: int) -> list[tuple[Floats, bool]]:
    gains = table - table[strategy]
    safest = solve_zero_sum(gains)
    if safest.value > _MARGIN:
        return [(safest.row, True)]
    mix = best_mix(gains.sum(axis=1), table, table[strategy])
    return [(mix, False)] if (mix @ gains).sum() > _MARGIN else []
