"""What is known about a matrix game, as tables and sentences for the window and the command."""

from dataclasses import dataclass

import numpy as np

from gtosolver.games.matrix.dominance import Dominated, dominated_strategies
from gtosolver.games.matrix.equilibria import Equilibria, Equilibrium, find_equilibria
from gtosolver.games.matrix.game import COLUMN, ROW, MatrixGame
from gtosolver.solution.reports.table import Column, Kind, Table, text_column

SIDES = ("Row", "Column")
_STABILITY = {True: "yes", False: "no", None: ""}


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    game: MatrixGame
    equilibria: Equilibria
    dominated: tuple[Dominated, ...]

    @classmethod
    def of(cls, game: MatrixGame) -> "Analysis":
        return cls(game, find_equilibria(game), dominated_strategies(game))

    @property
    def summary(self) -> str:
        game, found = self.game, self.equilibria.found
        kind = "{}×{}, ".format(*game.shape) + ("zero-sum" if game.is_zero_sum else "not zero-sum")
        sentences = [kind + ", symmetric" * game.is_symmetric]
        if game.is_zero_sum:
            sentences.append(f"The value to the row player is {game.payoff_text(found[0].payoffs[ROW])}")
        if not self.equilibria.shortfall:
            sentences.append(f"It has {_count_text(found)}")
        return ". ".join(sentences) + "."

    def domination(self) -> list[str]:
        return [f"{SIDES[each.player]} {each.text(self.game)}." for each in self.dominated]

    def table(self) -> Table:
        """A row for each equilibrium or, beyond the limit, for each strategy that one uses."""
        return self._by_strategy() if self.equilibria.shortfall else self._by_equilibrium()

    def _by_equilibrium(self) -> Table:
        found = self.equilibria.found
        columns = [text_column("#", [str(number) for number in range(1, len(found) + 1)])]
        if any(each.continuum for each in found):
            meaning = "Rows with the same number are corners of one connected set of equilibria."
            numbers = [str(each.continuum or "") for each in found]
            columns.append(text_column("Corner of continuum", numbers, meaning=meaning))
        if self.game.is_symmetric:
            meaning = "Evolutionarily stable: a population that plays this mix drives out any that deviate."
            stable = [_STABILITY[each.is_stable] for each in found]
            columns.append(text_column("Stable (ESS)", stable, meaning=meaning))
        for player, side in enumerate(SIDES):
            mixes = np.array([each.mixes[player] for each in found]).T
            columns += [
                Column(f"{side}: {name}", Kind.SHARE, shares, f"How often this player chooses {name}.")
                for name, shares in zip(self.game.names[player], mixes, strict=True)
                if shares.any()
            ]
        for player, side in enumerate(SIDES):
            payoffs = np.array([each.payoffs[player] for each in found])
            columns.append(Column(f"{side}'s payoff", Kind.NUMBER, payoffs))
        return Table(tuple(columns))

    def _by_strategy(self) -> Table:
        used = [
            (number, each, player, index)
            for number, each in enumerate(self.equilibria.found, 1)
            for player in (ROW, COLUMN)
            for index in np.flatnonzero(each.mixes[player]).tolist()
        ]
        return Table(
            (
                text_column("#", [str(number) for number, *_ in used]),
                text_column("Player", [SIDES[player] for _, _, player, _ in used]),
                text_column("Strategy", [self.game.names[player][index] for *_, player, index in used]),
                Column("Share", Kind.SHARE, np.array([each.mixes[side][at] for _, each, side, at in used])),
                Column("Payoff", Kind.NUMBER, np.array([each.payoffs[side] for _, each, side, _ in used])),
            )
        )


def _count_text(found: tuple[Equilibrium, ...]) -> str:
    isolated = sum(each.continuum is None for each in found)
    continua = len({each.continuum for each in found} - {None})
    singles = f"{isolated} {'isolated ' * bool(continua)}{'equilibrium' if isolated == 1 else 'equilibria'}"
    if not continua:
        return singles
    sets = f"{continua} {'continuum' if continua == 1 else 'continua'} of equilibria"
    return f"{singles}, and " * bool(isolated) + f"{sets} with {len(found) - isolated} corners"
