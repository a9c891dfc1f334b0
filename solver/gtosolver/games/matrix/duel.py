"""A match of many rounds against an opponent whose mix is given."""

import math
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.games.matrix.equilibria import Equilibria
from gtosolver.games.matrix.game import MatrixGame, mix_text
from gtosolver.games.matrix.replies import Reply, opponent_mix, replies_to
from gtosolver.games.matrix.switcher import RepeatedPlay, repeated_play
from gtosolver.games.sheet import Sheet
from gtosolver.solution.reports.table import Column, Kind, Table, text_column
from gtosolver.spreadsheet import Number, parse_number

_MOST_ALIKE = 4  # best responses, or equilibrium strategies, that get a row of their own


@dataclass(frozen=True, slots=True, eq=False)
class Duel:
    """`fixed` has the first few strategies that the switcher chooses among. It needs an equilibrium.

    `ends` are two equilibrium strategies to slide between: the best and the worst, if there are many.
    """

    game: MatrixGame
    player: int
    opponent: Floats
    replies: tuple[tuple[str, Reply], ...]
    rounds: int
    fixed: tuple[Reply, ...] = ()
    switcher: RepeatedPlay | None = None
    ends: tuple[Reply, Reply] | None = None

    @classmethod
    def of(
        cls, game: MatrixGame, equilibria: Equilibria, player: int, opponent: Floats, rounds: int, seed: int
    ) -> "Duel":
        table, found = game.table(player), replies_to(game, equilibria, player, opponent)
        named = [("Best response", reply) for reply in found.best_responses[:_MOST_ALIKE]]
        if found.best_equilibrium is None or found.worst_equilibrium is None:
            return cls(game, player, opponent, tuple(named), rounds)
        partly = " found" if equilibria.shortfall and not game.is_zero_sum else ""
        named.append((f"Best equilibrium{partly}", found.best_equilibrium))
        named.append((f"Worst equilibrium{partly}", found.worst_equilibrium))
        corners = equilibria.strategies(player)
        if len(corners) > 1 and game.is_zero_sum:
            named.append(("Even blend of equilibria", Reply.of(corners.mean(axis=0), table, opponent)))
        fixed = tuple(Reply.of(mix, table, opponent) for mix in corners)
        switcher = repeated_play(table, corners, opponent, rounds, seed)
        ends = (fixed[0], fixed[1]) if len(fixed) > 1 else None
        if len(fixed) != 2 and not np.array_equal(found.best_equilibrium.mix, found.worst_equilibrium.mix):
            ends = found.best_equilibrium, found.worst_equilibrium
        return cls(game, player, opponent, tuple(named), rounds, fixed[:_MOST_ALIKE], switcher, ends)

    def text_of(self, reply: Reply) -> str:
        return mix_text(self.game.names[self.player], reply.mix)

    def table(self) -> Table:
        rows = [(name, self.text_of(reply), reply.payoff, reply.guarantee) for name, reply in self.replies]
        if self.switcher is not None:
            plays = "Adapts" if self.switcher.is_exact else "Adapts (mean of samples)"
            rows.append(("Switcher", plays, self.switcher.expected[-1] / self.rounds, math.nan))
        names, mixes, payoffs, guarantees = zip(*rows, strict=True)
        return Table(
            (
                text_column("Strategy", names),
                text_column("Plays", mixes),
                Column("Per round", Kind.NUMBER, np.array(payoffs), "The expected payoff against this mix."),
                Column("Total", Kind.MONEY, np.array(payoffs) * self.rounds, "Expected over all rounds."),
                Column("Guarantee", Kind.NUMBER, np.array(guarantees), "The least per round against anyone."),
            )
        )


def read_opponent(weights: Sheet) -> Floats:
    """The mix in a table of one row, whose weights may be on any scale."""
    (numbers,) = weights.read(_weight)
    bare = [(value, place) for place, (value, is_percent) in enumerate(numbers) if not is_percent]
    largest, place = max(bare, default=(0, 0))
    if 0 < largest <= 1 and len(bare) < len(numbers):
        meant = f"{float(largest):g}% or {float(100 * largest):g}%"
        raise weights.error(0, place, f"stands beside percentages, so it could mean {meant}: write one")
    # 30% weighs as much as 30, so that the two can stand side by side.
    return opponent_mix([float(value * 100 if is_percent else value) for value, is_percent in numbers])


def _weight(text: str) -> Number:
    if (number := parse_number(text)).value < 0:
        raise InputError("is below 0")
    return number
