"""`gtodesk preflop`: the preflop games that come solved."""

from gtodesk.cli.output import JsonFlag, print_facts, print_json
from gtosolver.io import common_game_name, common_games


def command(as_json: JsonFlag = False) -> None:
    """List the preflop games that come solved. Give one's name to show, convert, tree or solve."""
    games = {common_game_name(game): game for game in common_games()}
    if as_json:
        listed = [{"name": name, "title": game.title, "game": game.table} for name, game in games.items()]
        print_json({"games": listed})
    else:
        print_facts({name: game.title for name, game in games.items()})
