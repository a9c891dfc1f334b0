from gtosolver.io import shipped_solution
from gtosolver.preflop import PreflopSituation, make_game


def usual_table(pot_type, seats=("BTN", "BB")):
    game = make_game(players=6, stacks=100)
    return PreflopSituation(game, seats, pot_type).table(shipped_solution(game))
