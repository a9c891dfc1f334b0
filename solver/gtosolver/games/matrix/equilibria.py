"""The Nash equilibria of a matrix game."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.games.linear import solve_zero_sum
from gtosolver.games.matrix.game import COLUMN, ROW, MatrixGame
from gtosolver.games.matrix.polytope import Vertex, exact, lemke_howson, vertices
from gtosolver.games.matrix.stability import is_stable

LISTING_LIMIT = 20
"""All equilibria are listed for games with this many strategies, both players' together."""

_MOST_PURE = 100
_PIVOT_BUDGET = 3_000_000  # cells updated on a Lemke-Howson path, before their numbers' growth is counted


@dataclass(frozen=True, slots=True, eq=False)
class Equilibrium:
    """Corners that a continuum of equilibria connects share a `continuum`, numbered from 1.

    `is_stable` is None unless the game is symmetric, all is listed, and both players use the same mix.
    """

    mixes: tuple[Floats, Floats]
    payoffs: tuple[float, float]
    continuum: int | None = None
    is_stable: bool | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Equilibria:
    """`shortfall` says what the list leaves out, for a game beyond the limit."""

    found: tuple[Equilibrium, ...]
    shortfall: str | None = None

    def strategies(self, player: int) -> Floats:
        """The player's different mixes, in the order of the list."""
        return np.array(list(dict.fromkeys(tuple(equilibrium.mixes[player]) for equilibrium in self.found)))


def is_listable(game: MatrixGame) -> bool:
    return sum(game.shape) <= LISTING_LIMIT


def find_equilibria(game: MatrixGame) -> Equilibria:
    """Every isolated equilibrium and every corner of a continuum; beyond the limit, some equilibria."""
    if is_listable(game):
        return Equilibria(_all_corners(game))
    if game.is_zero_sum:
        row, column, _ = solve_zero_sum(game.table(ROW))
        mixes, listed = [(row, column)], "Here is one, found by linear programming. All others pay the same."
    elif mixes := _pure_equilibria(game):
        listed = f"Here are the pure ones (the first {_MOST_PURE} at most). There may be mixed ones too."
    elif mixes := _one_by_pivoting(game):
        listed = "None is pure. Here is one mixed equilibrium, and there may be more."
    else:
        listed = "None is pure, and the search for a mixed one was too long to finish."
    rows, columns = game.shape
    return Equilibria(
        tuple(Equilibrium(pair, game.payoffs_of(*pair)) for pair in mixes),
        f"This {rows}×{columns} game is too large to list all equilibria: the limit is {LISTING_LIMIT} "
        f"strategies in all, such as {LISTING_LIMIT // 2}×{LISTING_LIMIT // 2}. {listed}",
    )


def _all_corners(game: MatrixGame) -> tuple[Equilibrium, ...]:
    row_table = exact(game.table(ROW))
    pairs = _matching_pairs(vertices(exact(game.table(COLUMN))), vertices(row_table))
    pairs.sort(key=lambda pair: (pair[ROW].mix, pair[COLUMN].mix), reverse=True)
    pairs.sort(key=lambda pair: pair[ROW].support.bit_count() + pair[COLUMN].support.bit_count())
    symmetric = game.is_symmetric
    corners = []
    for (row, column), continuum in zip(pairs, _continua(pairs), strict=True):
        mixes = _floats(row), _floats(column)
        stable = is_stable(row_table, column) if symmetric and row.mix == column.mix else None
        corners.append(Equilibrium(mixes, game.payoffs_of(*mixes), continuum, stable))
    return tuple(corners)


def _matching_pairs(rows: list[Vertex], columns: list[Vertex]) -> list[tuple[Vertex, Vertex]]:
    """The pairs in which each mix uses only best responses to the other."""
    supports, responses = np.array([(column.support, column.responses) for column in columns]).T
    return [
        (row, columns[index])
        for row in rows
        for index in np.flatnonzero((supports & ~row.responses | row.support & ~responses) == 0)
    ]


def _continua(pairs: list[tuple[Vertex, Vertex]]) -> list[int | None]:
    """Two corners that share a player's mix have equilibria all along the line between them."""
    leaders: dict[int, int] = {}

    def leader(vertex: int) -> int:
        while (above := leaders.get(vertex, vertex)) != vertex:
            leaders[vertex] = leaders.get(above, above)
            vertex = above
        return vertex

    for row, column in pairs:
        leaders[leader(id(row))] = leader(id(column))
    groups = [leader(id(row)) for row, _ in pairs]
    shared = [group for group, size in Counter(groups).items() if size > 1]
    numbers = {group: number for number, group in enumerate(shared, 1)}
    return [numbers.get(group) for group in groups]


def _pure_equilibria(game: MatrixGame) -> list[tuple[Floats, Floats]]:
    first, second = game.payoffs
    cells = np.argwhere((first == first.max(axis=0)) & (second == second.max(axis=1, keepdims=True)))
    rows, columns = map(np.identity, game.shape)
    return [(rows[row], columns[column]) for row, column in cells[:_MOST_PURE]]


def _one_by_pivoting(game: MatrixGame) -> list[tuple[Floats, Floats]]:
    pair = lemke_howson(
        exact(game.table(ROW)), exact(game.table(COLUMN)), _PIVOT_BUDGET // game.payoffs[0].size
    )
    return [(_floats(pair[ROW]), _floats(pair[COLUMN]))] if pair else []


def _floats(vertex: Vertex) -> Floats:
    return np.array(vertex.mix, np.float64)
