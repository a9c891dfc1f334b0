"""Opening a common game, and finding the situation in one that a spot is most like."""

import math
from collections.abc import Sequence

from gtosolver.io.solved_games import common_games, common_solution
from gtosolver.preflop.game import BIG_BLIND, PreflopGame, seat_names
from gtosolver.preflop.situations import TABLE_WORDS, PotType, PreflopSituation
from gtosolver.preflop.solution import PreflopSolution

_USUAL_DEPTH = 100
_USUAL_POTS = dict(zip(PotType, (2, 5.5, 20, 48), strict=True))
_OTHER_NAMES = {2: {"BTN": "SB"}, 6: {"UTG": "LJ"}, 9: {"UTG3": "UTG2"}}


def shipped_solution(game: PreflopGame) -> PreflopSolution:
    """Of one of `common_games`. A large one takes a good part of a second."""
    solution = common_solution(game)
    assert solution is not None
    return solution


def nearest_situation(
    title: str, names: Sequence[str], pot: float | None, stack: float | None, is_raked: bool
) -> PreflopSituation | None:
    """What a spot with these seats is most like: by its title, or else by its pot in big blinds."""
    named = [players for players, word in (*TABLE_WORDS.items(), (9, "full-ring ")) if word in title]
    plain = [name.replace("+", "") for name in names]
    for players in (*named, *[2] * (plain == ["BB", "SB"]), 6, 9):
        first, second = (_OTHER_NAMES.get(players, {}).get(name, name) for name in plain)
        if len({first, second} & set(seat_names(players))) == 2:
            break
    else:
        return None
    depth = stack + (pot or 0) / 2 if stack else _USUAL_DEPTH
    game = min(
        (game for game in common_games() if game.players == players),
        key=lambda game: (bool(game.rake) != is_raked, _apart(game.stacks[0] / BIG_BLIND, depth)),
    )
    first, second = sorted((first, second), key=game.seats.index)
    return PreflopSituation(game, (first, second), _pot_type(title, pot))


def _pot_type(title: str, pot: float | None) -> PotType:
    if named := [each for each in PotType if each.value in title]:
        return named[0]
    if "-bet pot" in title:
        return PotType.FOUR_BET
    return min(PotType, key=lambda each: _apart(_USUAL_POTS[each], pot)) if pot else PotType.SINGLE_RAISED


def _apart(first: float, second: float) -> float:
    return abs(math.log(first) - math.log(second))
