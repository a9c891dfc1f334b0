"""The common preflop games, which come solved. `solver/scripts/solve_common_games.py` solves them."""

import math
from functools import cache, lru_cache
from pathlib import Path

from gtosolver.files import resource_path
from gtosolver.io.session import SESSION_SUFFIX, open_session
from gtosolver.preflop.game import BIG_BLIND, PreflopGame
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.solution import PreflopSolution

_CASH_DEPTHS = {2: (10, 20, 40, 60, 100, 150, 200), 6: (20, 40, 60, 100, 150), 9: (40, 60, 100)}
_ANTE_DEPTHS = (10, 15, 20, 25, 30, 40, 60, 100)
_RAKE = {"rate": "5%", "cap": 3}


@cache
def common_games() -> tuple[PreflopGame, ...]:
    cash = (
        make_game(players=players, stacks=depth, rake=rake)
        for players, depths in _CASH_DEPTHS.items()
        for rake in (None, _RAKE)
        for depth in depths
    )
    return (*cash, *(make_game(players=8, stacks=depth, ante=0.125) for depth in _ANTE_DEPTHS))


def common_game_path(game: PreflopGame) -> Path:
    kind = "-raked" if game.rake else "-antes" if game.ante else ""
    return resource_path(
        "preflop", "games", f"{game.players}-{game.stacks[0] // BIG_BLIND}{kind}{SESSION_SUFFIX}"
    )


@lru_cache(maxsize=3)
def common_solution(game: PreflopGame) -> PreflopSolution | None:
    """None unless it is one of `common_games`, whatever its title."""
    preflop = open_session(common_game_path(game)).preflop if game in common_games() else None
    return preflop.solution if preflop else None


def nearest_common_game(players: int, depth: float, *, has_antes: bool, is_raked: bool) -> PreflopGame:
    """A larger table will do: once its first seats have folded, it is much like the smaller one."""

    def distance(game: PreflopGame) -> float:
        seats = 0.02 * (game.players - players) + 0.6 * (players > game.players) * (
            players - game.players + 0.2
        )
        apart = 10 * ((game.players == 2) != (players == 2)) + abs(
            math.log(game.stacks[0] / BIG_BLIND / depth)
        )
        return apart + seats + 0.7 * (bool(game.ante) != has_antes) + 0.1 * (bool(game.rake) != is_raked)

    return min(common_games(), key=distance)
