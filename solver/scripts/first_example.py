"""Writes the spot that the window starts on, so that starting opens no game. Run it when the games change.

python solver/scripts/first_example.py
"""

from typing import Any

from gtosolver.cards import PLAYER_KEYS, Range
from gtosolver.files import resource_path, write_text
from gtosolver.game import table_text
from gtosolver.io import shipped_solution
from gtosolver.preflop import PotType, PreflopSituation, make_game

LEAST_WEIGHT = 0.05
"""Rarer hands take as much memory as the others, and the example must fit on any laptop."""


def example_table() -> dict[str, Any]:
    game = make_game(players=6, stacks=100)
    table = PreflopSituation(game, ("BTN", "BB"), PotType.THREE_BET).table(shipped_solution(game))
    for key in PLAYER_KEYS:
        weights = Range.parse(table[key]).weights
        table[key] = Range(weights.round(2) * (weights >= LEAST_WEIGHT)).text()
    return table | {"board": "Th 8h 6s"}


if __name__ == "__main__":
    write_text(resource_path("preflop", "example.toml"), table_text(example_table()))
