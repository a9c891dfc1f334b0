"""Opening and saving a preflop game by itself: as a session, a game file, or the name of a common game."""

import os

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, FileKind, check_output
from gtosolver.game.spot_file import parse_table
from gtosolver.io.opening import game_text, is_game_name
from gtosolver.io.session import (
    PreflopSession,
    Session,
    check_nothing_lost,
    is_session,
    open_session,
    save_session,
)
from gtosolver.io.solved_games import common_games, common_solution
from gtosolver.preflop.game import BIG_BLIND, PreflopGame
from gtosolver.preflop.game_file import game_from_table
from gtosolver.preflop.solution import PreflopSolution


def common_game_name(game: PreflopGame) -> str:
    """Like "6max-100bb-raked"."""
    table = "hu" if game.players == 2 else f"{game.players}max"
    return f"{table}-{game.stacks[0] // BIG_BLIND}bb{'-raked' * bool(game.rake)}{'-antes' * bool(game.ante)}"


def named_game(name: AnyPath) -> PreflopGame:
    games, wanted = {common_game_name(game): game for game in common_games()}, os.fspath(name).lower()
    if wanted not in games:
        alike = [each for each in games if each.partition("-")[0] == wanted.partition("-")[0]]
        raise InputError(
            f'"{wanted[:60]}" is neither a file nor a game that comes solved. '
            f"Choose from: {', '.join(alike or games)}."
        )
    return games[wanted]


def game_of(preflop: PreflopSession) -> PreflopGame:
    """The game that was solved, or else the one that was typed."""
    return preflop.solution.game if preflop.solution else game_from_table(preflop.inputs)


def solution_of(preflop: PreflopSession, source: AnyPath) -> PreflopSolution:
    """Its own solve, or else that of the common game which it equals."""
    if solution := preflop.solution or common_solution(game_of(preflop)):
        return solution
    raise InputError(
        f"{source} holds a preflop game that has not been solved yet, and is none of those that come solved."
    )


def load_preflop(source: AnyPath) -> PreflopSolution:
    """The preflop solve in a session, or a common game's: by its name, or by a game file that equals it."""
    if is_game_name(source):
        preflop: PreflopSession | None = PreflopSession(named_game(source).table)
    elif not is_session(source) and (text := game_text(source)):
        preflop = PreflopSession(parse_table(text))
    else:
        preflop = open_session(source).preflop
    if not preflop:
        raise InputError(f"{source} holds no preflop game, only a spot after the flop.")
    return solution_of(preflop, source)


def save_preflop(solution: PreflopSolution, path: AnyPath) -> None:
    """Write a session that holds this alone."""
    session = Session({}, preflop=PreflopSession(solution.game.table, solution))
    check_output(path, FileKind.SESSION)
    check_nothing_lost(path, session)
    save_session(session, path)
