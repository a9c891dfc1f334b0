"""Best-response polytopes, walked in exact integer arithmetic so that ties are never a matter of tolerance.

For positive payoffs M, the polytope is {z >= 0 : M z <= 1}. Scaled to sum to 1, z is a mix of M's columns,
and the rows where M z = 1 are the best responses to it. The lexicographic ratio test keeps pivots well
defined where a game is degenerate.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gtosolver.arrays import Floats

Exact = Sequence[Sequence[Fraction]]


@dataclass(frozen=True, slots=True)
class Vertex:
    """`support` has a bit for each column in the mix, and `responses` for each best row against it."""

    mix: tuple[Fraction, ...]
    support: int
    responses: int


@dataclass(frozen=True, slots=True)
class Tableau:
    """One basis. The variables are numbered from the columns on to the rows' slacks.

    Row i says: determinant * basic[i] + sum over j of rows[i][j] * free[j] = rows[i][-1].
    """

    rows: list[list[int]]
    basic: tuple[int, ...]
    free: tuple[int, ...]
    determinant: int = 1

    @classmethod
    def at_origin(cls, payoffs: Exact) -> "Tableau":
        scale = math.lcm(*(payoff.denominator for row in payoffs for payoff in row))
        lowest = min(map(min, payoffs))
        rows = [[*(int((payoff - lowest) * scale) + 1 for payoff in row), 1] for row in payoffs]
        width = len(payoffs[0])
        return cls(rows, tuple(range(width, width + len(rows))), tuple(range(width)))

    def leaving_row(self, entering: int) -> int:
        """The row whose variable first reaches zero as the free one at that place grows."""
        tied = [index for index, row in enumerate(self.rows) if row[entering] > 0]
        for column in self._tie_breakers():
            best = tied[:1]
            for index in tied[1:]:
                order = (
                    column[index] * self.rows[best[0]][entering]
                    - column[best[0]] * self.rows[index][entering]
                )
                if order <= 0:
                    best = [index] if order < 0 else [*best, index]
            tied = best
            if len(tied) == 1:
                break
        return tied[0]

    def pivot(self, leaving: int, entering: int) -> "Tableau":
        source, old = self.rows[leaving], self.determinant
        new = source[entering]
        rows = []
        for index, row in enumerate(self.rows):
            factor = row[entering]
            if index == leaving:
                updated = list(row)
            else:
                updated = [
                    (own * new - factor * other) // old for own, other in zip(row, source, strict=True)
                ]
            updated[entering] = old if index == leaving else -factor
            rows.append(updated)
        basic, free = list(self.basic), list(self.free)
        basic[leaving], free[entering] = free[entering], basic[leaving]
        return Tableau(rows, tuple(basic), tuple(free), new)

    def positive(self) -> int:
        """A bit for each variable above zero. Bases with the same bits are the same vertex."""
        return sum(1 << variable for variable, row in zip(self.basic, self.rows, strict=True) if row[-1])

    def vertex(self) -> Vertex:
        """Not for the origin, which is no mix."""
        width, positive = len(self.free), self.positive()
        values = dict(zip(self.basic, (row[-1] for row in self.rows), strict=True))
        weights = [values.get(column, 0) for column in range(width)]
        total = sum(weights)
        responses = ~(positive >> width) & ((1 << len(self.rows)) - 1)
        return Vertex(
            tuple(Fraction(weight, total) for weight in weights), positive % (1 << width), responses
        )

    def _tie_breakers(self) -> Iterator[list[int]]:
        yield [row[-1] for row in self.rows]
        for slack in range(len(self.free), len(self.free) + len(self.rows)):
            if slack in self.free:
                place = self.free.index(slack)
                yield [row[place] for row in self.rows]
            else:
                yield [self.determinant * (variable == slack) for variable in self.basic]


def exact(payoffs: Floats) -> Exact:
    """The decimals as they were typed: 0.1 is a tenth."""
    return [[Fraction(repr(payoff)) for payoff in row] for row in payoffs.tolist()]


def vertices(payoffs: Exact) -> list[Vertex]:
    """Every vertex but the origin."""
    origin = Tableau.at_origin(payoffs)
    waiting, seen = [origin], {frozenset(origin.basic)}
    found: dict[int, Vertex] = {}
    while waiting:
        tableau = waiting.pop()
        if tableau is not origin and tableau.positive() not in found:
            found[tableau.positive()] = tableau.vertex()
        for entering, variable in enumerate(tableau.free):
            leaving = tableau.leaving_row(entering)
            basis = frozenset(tableau.basic) ^ {variable, tableau.basic[leaving]}
            if basis not in seen:
                seen.add(basis)
                waiting.append(tableau.pivot(leaving, entering))
    return list(found.values())


def lemke_howson(row_table: Exact, column_table: Exact, most_pivots: int) -> tuple[Vertex, Vertex] | None:
    """One equilibrium, or None if the path to it is too long. Each table's rows are its own player's."""
    tableaus = [Tableau.at_origin(column_table), Tableau.at_origin(row_table)]
    side = variable = 0
    for _ in range(most_pivots):
        tableau = tableaus[side]
        entering = tableau.free.index(variable)
        leaving = tableau.leaving_row(entering)
        tableaus[side] = tableau.pivot(leaving, entering)
        # A strategy's weight in one polytope pairs with its slack in the other.
        variable = (tableau.basic[leaving] - len(tableau.free)) % (len(tableau.free) + len(tableau.rows))
        side = 1 - side
        if (side, variable) in ((0, 0), (1, len(column_table))):
            return tableaus[0].vertex(), tableaus[1].vertex()
    return None
