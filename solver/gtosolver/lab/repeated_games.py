"""Repeated matrix games: responses to a known opponent, a match of many rounds, and replicator dynamics.

The *switcher* adapts without ever leaving the equilibrium strategies. Each round it plays the one that would
have earned most against the choices seen so far, and the first on a tie. The opponent draws from the same mix
every round.

In replicator dynamics, each strategy's share of a population grows as it earns more than the average.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from gtosolver.arrays import Floats, Ints
from gtosolver.errors import InputError
from gtosolver.lab.matrix_games import COLUMN, ROW, Equilibria, MatrixGame, best_mix, mix_text, unit_scaled
from gtosolver.lab.sheets import Sheet
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column
from gtosolver.spreadsheet import CellNumber, parse_cell_number

_SAME_MIX = 1e-4

_MAX_STATES = 2000
_MAX_SCORES = 50_000
_SAMPLED_RUNS = 1000
_TIE_DECIMALS = 9

_MAX_LISTED = 4  # best responses, or equilibrium strategies, that get a row of their own

REPLICATOR_DURATION = 30.0
"""How long populations are followed, in units in which the payoffs span 1."""

_REPLICATOR_STEPS = 300


@dataclass(frozen=True, slots=True, eq=False)
class EvaluatedMix:
    """A mix, what it earns against the opponent, and the least that it earns against anyone."""

    mix: Floats
    payoff: float
    guarantee: float

    @classmethod
    def of(cls, mix: Floats, table: Floats, opponent: Floats) -> "EvaluatedMix":
        return cls(mix, float(mix @ table @ opponent), float((mix @ table).min()))


@dataclass(frozen=True, slots=True, eq=False)
class Responses:
    """Ways to play against one opponent. The equilibria are None if the game is too large to find one."""

    best_responses: tuple[EvaluatedMix, ...]
    best_equilibrium: EvaluatedMix | None
    worst_equilibrium: EvaluatedMix | None


def opponent_mix(weights: Sequence[float]) -> Floats:
    """Weights on any scale as probabilities."""
    mix = np.array(weights, np.float64)
    if not (np.isfinite(mix).all() and (mix >= 0).all() and mix.any()):
        raise InputError("The opponent needs a weight above 0 on some strategy, and none below 0.")
    return mix / float(mix.sum())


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


def _weight(text: str) -> CellNumber:
    if (number := parse_cell_number(text)).value < 0:
        raise InputError("is below 0")
    return number


def responses_to(game: MatrixGame, equilibria: Equilibria, player: int, opponent: Floats) -> Responses:
    """A payoff is linear in the mix, so the best and worst equilibrium strategies are among the corners."""
    table = game.table(player)
    gains = table @ opponent

    def evaluate(mix: Floats) -> EvaluatedMix:
        return EvaluatedMix.of(mix, table, opponent)

    best = np.flatnonzero(gains >= gains.max() - 1e-12 * np.abs(table).max())
    responses = tuple(evaluate(pure) for pure in np.identity(len(table))[best])
    if not equilibria.found:
        return Responses(responses, None, None)
    corners = equilibria.strategies(player)
    if equilibria.shortfall and game.is_zero_sum:
        scaled = unit_scaled(table)
        floors = np.full(len(opponent), (corners[0] @ scaled).min())
        extremes = np.array([best_mix(sign * gains, scaled, floors) for sign in (1, -1)])
        # The program's tolerance lets even a unique equilibrium move a little.
        corners = corners if np.allclose(extremes, corners[0], atol=_SAME_MIX) else extremes
    earned = (corners @ unit_scaled(table) @ opponent).round(12)  # so that the first listed wins a tie
    return Responses(responses, evaluate(corners[earned.argmax()]), evaluate(corners[earned.argmin()]))


@dataclass(frozen=True, slots=True, eq=False)
class RepeatedPlay:
    """Running totals, from 0 before the first round, and which strategy the sample run chose in each.

    `is_exact` is false where the histories were too many, so that `expected` is a mean over sampled ones.
    """

    expected: Floats
    is_exact: bool
    sample: Floats
    choices: Ints

    @property
    def switches(self) -> Ints:
        """The rounds, counted from 1, after which the sample run changed its strategy."""
        return np.flatnonzero(np.diff(self.choices)) + 1


def repeated_play(
    table: Floats, strategies: Floats, opponent: Floats, rounds: int, seed: int
) -> RepeatedPlay:
    """`table` has a row for each of the switcher's choices, and `strategies` for each mix that it uses."""
    random = np.random.default_rng(seed)
    earned = strategies @ table
    leads = (earned - earned[0]).T / (np.ptp(table) or 1.0)
    seen = random.choice(len(opponent), rounds, p=opponent)
    choices = _best_so_far(np.cumsum(leads[seen], axis=0) - leads[seen])
    played = [random.choice(len(table), p=strategies[choice]) for choice in choices]
    means, is_exact = _expected_payoffs(leads, earned @ opponent, opponent, rounds)
    return RepeatedPlay(_running(means), is_exact, _running(table[played, seen]), choices)


def _expected_payoffs(leads: Floats, payoffs: Floats, opponent: Floats, rounds: int) -> tuple[Floats, bool]:
    """Follow the distribution of each strategy's lead over the first, round by round."""
    random = np.random.default_rng(0)
    steps, odds = _merged(leads[opponent > 0], opponent[opponent > 0])
    scores, chances = np.zeros((1, len(payoffs))), np.ones(1)
    means, is_exact = np.zeros(rounds), True
    for index in range(rounds):
        means[index] = chances @ payoffs[_best_so_far(scores)]
        if is_exact and (len(scores) > _MAX_STATES or scores.size * len(steps) > _MAX_SCORES):
            scores, is_exact = random.choice(scores, _SAMPLED_RUNS, p=chances), False
            chances = np.full(_SAMPLED_RUNS, 1 / _SAMPLED_RUNS)
        if is_exact:
            following = (scores[:, None] + steps).reshape(-1, len(payoffs))
            scores, chances = _merged(following, np.outer(chances, odds).ravel())
        else:
            scores += random.choice(steps, _SAMPLED_RUNS, p=odds)
    return means, is_exact


def _merged(scores: Floats, chances: Floats) -> tuple[Floats, Floats]:
    _, first, group = np.unique(
        scores.round(_TIE_DECIMALS) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    return scores[first], np.bincount(group.ravel(), chances).astype(np.float64)


def _best_so_far(scores: Floats) -> Ints:
    best: Ints = scores.round(_TIE_DECIMALS).argmax(axis=1)
    return best


def _running(amounts: Floats) -> Floats:
    return np.append(0.0, np.cumsum(amounts))


@dataclass(frozen=True, slots=True, eq=False)
class RepeatedMatch:
    """A match of many rounds against one opponent.

    `fixed` has the first few strategies that the switcher chooses among, which needs an equilibrium.
    `ends` are two equilibrium strategies to slide between: the best and the worst, if there are many.
    """

    game: MatrixGame
    player: int
    opponent: Floats
    responses: tuple[tuple[str, EvaluatedMix], ...]
    rounds: int
    fixed: tuple[EvaluatedMix, ...] = ()
    switcher: RepeatedPlay | None = None
    ends: tuple[EvaluatedMix, EvaluatedMix] | None = None

    @classmethod
    def of(
        cls, game: MatrixGame, equilibria: Equilibria, player: int, opponent: Floats, rounds: int, seed: int
    ) -> "RepeatedMatch":
        table, found = game.table(player), responses_to(game, equilibria, player, opponent)
        named = [("Max exploit", response) for response in found.best_responses[:_MAX_LISTED]]
        if found.best_equilibrium is None or found.worst_equilibrium is None:
            return cls(game, player, opponent, tuple(named), rounds)
        partly = " found" if equilibria.shortfall and not game.is_zero_sum else ""
        named.append((f"Best equilibrium{partly}", found.best_equilibrium))
        named.append((f"Worst equilibrium{partly}", found.worst_equilibrium))
        corners = equilibria.strategies(player)
        if len(corners) > 1 and game.is_zero_sum:
            named.append(("Even blend of equilibria", EvaluatedMix.of(corners.mean(axis=0), table, opponent)))
        fixed = tuple(EvaluatedMix.of(mix, table, opponent) for mix in corners)
        switcher = repeated_play(table, corners, opponent, rounds, seed)
        ends = (fixed[0], fixed[1]) if len(fixed) > 1 else None
        if len(fixed) != 2 and not np.array_equal(found.best_equilibrium.mix, found.worst_equilibrium.mix):
            ends = found.best_equilibrium, found.worst_equilibrium
        return cls(game, player, opponent, tuple(named), rounds, fixed[:_MAX_LISTED], switcher, ends)

    def text_of(self, response: EvaluatedMix) -> str:
        return mix_text(self.game.names[self.player], response.mix)

    def table(self) -> ReportTable:
        rows = [
            (name, self.text_of(response), response.payoff, response.guarantee)
            for name, response in self.responses
        ]
        if self.switcher is not None:
            plays = "Adapts" if self.switcher.is_exact else "Adapts (mean of samples)"
            rows.append(("Switcher", plays, self.switcher.expected[-1] / self.rounds, math.nan))
        names, mixes, payoffs, guarantees = zip(*rows, strict=True)
        columns = (
            text_column("Strategy", names),
            text_column("Plays", mixes),
            Column(
                "Per round", ColumnKind.NUMBER, np.array(payoffs), "The expected payoff against this mix."
            ),
            Column("Total", ColumnKind.MONEY, np.array(payoffs) * self.rounds, "Expected over all rounds."),
            Column(
                "Guarantee", ColumnKind.NUMBER, np.array(guarantees), "The least per round against anyone."
            ),
        )
        return ReportTable(columns)


def replicator_trajectories(game: MatrixGame) -> tuple[Floats, Floats] | None:
    """Each player's (starts, times, strategies) shares; None unless each has two or three strategies.

    A symmetric game has one population that plays against itself, so the two arrays are equal.
    """
    if not set(game.shape) <= {2, 3}:
        return None
    tables = [unit_scaled(game.table(player)) for player in (ROW, COLUMN)]
    if game.is_symmetric:
        shares = _integrate([tables[ROW]], [_starts(game.shape[ROW], 11)])[0]
        return shares, shares
    pairs = list(product(*(_starts(size, 5) for size in game.shape)))
    row, column = _integrate(tables, [np.array(starts) for starts in zip(*pairs, strict=True)])
    return row, column


def _starts(size: int, parts: int) -> Floats:
    """Mixes spread evenly inside the simplex."""
    parts = parts if size == 2 else (parts + 3) // 2
    counts = [point for point in product(range(1, parts), repeat=size) if sum(point) == parts]
    starts: Floats = np.array(counts) / parts
    return starts


def _integrate(tables: list[Floats], starts: list[Floats]) -> list[Floats]:
    """Runge-Kutta steps on the logarithms of the shares, which keeps them inside the simplex."""
    splits = np.cumsum([len(table) for table in tables])[:-1]

    def shares(logs: Floats) -> list[Floats]:
        weights = np.split(np.exp(logs), splits, axis=-1)
        return [part / part.sum(axis=-1, keepdims=True) for part in weights]

    def growth(logs: Floats) -> Floats:
        return np.hstack([other @ table.T for table, other in zip(tables, shares(logs)[::-1], strict=True)])

    step, path = REPLICATOR_DURATION / _REPLICATOR_STEPS, [np.log(np.hstack(starts))]
    for _ in range(_REPLICATOR_STEPS):
        first = growth(path[-1])
        second = growth(path[-1] + step / 2 * first)
        third = growth(path[-1] + step / 2 * second)
        fourth = growth(path[-1] + step * third)
        path.append(path[-1] + step / 6 * (first + 2 * second + 2 * third + fourth))
    return shares(np.stack(path, axis=1))
