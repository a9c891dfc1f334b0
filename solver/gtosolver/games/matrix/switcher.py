"""Repeated play by a switcher, who adapts to an opponent without ever leaving the equilibrium strategies.

Each round it plays the one that would have earned most against the choices seen so far, and the first on a
tie. The opponent draws from the same mix every round.
"""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats, Ints

_MOST_STATES = 2000
_MOST_SCORES = 50_000
_SAMPLED_RUNS = 1000
_TIE_DECIMALS = 9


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
    choices = _leaders(np.cumsum(leads[seen], axis=0) - leads[seen])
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
        means[index] = chances @ payoffs[_leaders(scores)]
        if is_exact and (len(scores) > _MOST_STATES or scores.size * len(steps) > _MOST_SCORES):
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


def _leaders(scores: Floats) -> Ints:
    leaders: Ints = scores.round(_TIE_DECIMALS).argmax(axis=1)
    return leaders


def _running(amounts: Floats) -> Floats:
    return np.append(0.0, np.cumsum(amounts))
