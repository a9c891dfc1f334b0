"""What to play against a known opponent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.games.linear import best_mix, unit_scaled
from gtosolver.games.matrix.equilibria import Equilibria
from gtosolver.games.matrix.game import MatrixGame

_SAME_MIX = 1e-4


@dataclass(frozen=True, slots=True, eq=False)
class Reply:
    """A mix, what it earns against the opponent, and the least that it earns against anyone."""

    mix: Floats
    payoff: float
    guarantee: float

    @classmethod
    def of(cls, mix: Floats, table: Floats, opponent: Floats) -> "Reply":
        return cls(mix, float(mix @ table @ opponent), float((mix @ table).min()))


@dataclass(frozen=True, slots=True, eq=False)
class Replies:
    """The equilibria are None if the game is so large that none was found."""

    best_responses: tuple[Reply, ...]
    best_equilibrium: Reply | None
    worst_equilibrium: Reply | None


def opponent_mix(weights: Sequence[float]) -> Floats:
    """Weights on any scale as probabilities."""
    mix = np.array(weights, np.float64)
    if not (np.isfinite(mix).all() and (mix >= 0).all() and mix.any()):
        raise InputError("The opponent needs a weight above 0 on some strategy, and none below 0.")
    shares: Floats = mix / mix.sum()
    return shares


def replies_to(game: MatrixGame, equilibria: Equilibria, player: int, opponent: Floats) -> Replies:
    """A payoff is linear in the mix, so the best and worst equilibrium strategies are among the corners."""
    table = game.table(player)
    gains = table @ opponent

    def reply(mix: Floats) -> Reply:
        return Reply.of(mix, table, opponent)

    best = np.flatnonzero(gains >= gains.max() - 1e-12 * np.abs(table).max())
    responses = tuple(reply(pure) for pure in np.identity(len(table))[best])
    if not equilibria.found:
        return Replies(responses, None, None)
    corners = equilibria.strategies(player)
    if equilibria.shortfall and game.is_zero_sum:
        scaled = unit_scaled(table)
        floors = np.full(len(opponent), (corners[0] @ scaled).min())
        extremes = np.array([best_mix(sign * gains, scaled, floors) for sign in (1, -1)])
        # The program's tolerance lets even a unique equilibrium move a little.
        corners = corners if np.allclose(extremes, corners[0], atol=_SAME_MIX) else extremes
    earned = (corners @ unit_scaled(table) @ opponent).round(12)  # so that the first listed wins a tie
    return Replies(responses, reply(corners[earned.argmax()]), reply(corners[earned.argmin()]))
