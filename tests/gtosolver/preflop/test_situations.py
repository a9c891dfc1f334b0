from itertools import combinations, product

import numpy as np
import pytest

from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.game.spot_file import spot_from_table
from gtosolver.game.tree import BettingTree
from gtosolver.io.common_spots import nearest_situation, shipped_solution
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.situations import PotType, PreflopSituation, named_ranges

SIX, RAKED = make_game(players=6, stacks=100), make_game(players=6, stacks=40, rake={"rate": "5%", "cap": 3})
HEADS_UP, NINE = make_game(players=2, stacks=100), make_game(players=9, stacks=100)
ANTES = make_game(players=8, stacks=20, ante=0.125)
LIMPED, RAISED, THREE_BET, FOUR_BET = PotType


def table_of(game, seats, pot_type):
    return PreflopSituation(game, seats, pot_type).table(shipped_solution(game))


@pytest.mark.parametrize(
    ("game", "seats", "pot_type", "expected"),
    [
        (SIX, ("BTN", "BB"), RAISED, (["BB", "BTN"], 5.5, 97.5, None)),
        (SIX, ("BB", "SB"), LIMPED, (["SB", "BB"], 2, 99, None)),
        (SIX, ("BTN", "BB"), THREE_BET, (["BB", "BTN"], 23.5, 88.5, None)),
        (RAKED, ("LJ", "BB"), RAISED, (["BB", "LJ"], 4.5, 38, {"rate": "5%", "cap": 3})),
        (HEADS_UP, ("SB", "BB"), RAISED, (["BB", "SB"], 5, 97.5, None)),
        (ANTES, ("UTG", "BB"), RAISED, (["BB", "UTG"], 5.5, 17.875, None)),
    ],
)
def test_seats_pot_stack_and_rake_are_those_of_the_line(game, seats, pot_type, expected):
    table = table_of(game, seats, pot_type)
    assert (table["names"], table["pot"], table["stack"], table.get("rake")) == expected
    found = nearest_situation(table["title"], table["names"], table["pot"], table["stack"], "rake" in table)
    assert (found.game, set(found.seats), found.pot_type) == (game, set(seats), pot_type)


@pytest.mark.parametrize(
    ("game", "seats", "pot_type"),
    [(SIX, ("BTN", "BB"), LIMPED), (SIX, ("CO", "BTN"), LIMPED), (ANTES, ("BTN", "BB"), FOUR_BET)],
)
def test_a_line_that_the_game_lacks_or_plays_all_in_is_not_offered(game, seats, pot_type):
    with pytest.raises(InputError, match="too rare"):
        table_of(game, seats, pot_type)


def test_a_line_is_not_offered_once_its_call_is_residue():
    solved = shipped_solution(HEADS_UP)
    fold, call = solved.tree.children(solved.tree.locate("r2.5").node)[:2]
    strategy = solved.strategy.copy()
    strategy[fold] += 0.999 * strategy[call]
    strategy[call] *= 0.001
    situation = PreflopSituation(HEADS_UP, ("SB", "BB"), RAISED)
    assert (situation.line(solved), situation.line(type(solved)(solved.tree, strategy))) == ("r2.5 c", None)
    lines = [situation.line(type(solved)(solved.tree, strategy), [given]) for given in ("SB", "BB")]
    assert lines == [None, "r2.5 c"]


def test_every_choice_has_two_places_for_own_ranges():
    for seats, pot_type in product(combinations(NINE.seats, 2), PotType):
        assert len(PreflopSituation(NINE, seats, pot_type).slots) == 2


@pytest.mark.parametrize(
    ("seats", "pot_type", "leads"),
    [
        (("BTN", "BB"), RAISED, False),
        (("BTN", "BB"), THREE_BET, True),
        (("BTN", "BB"), FOUR_BET, False),
        (("CO", "BTN"), THREE_BET, False),
        (("SB", "BB"), LIMPED, True),
    ],
)
def test_the_caller_of_a_raise_has_no_flop_lead(seats, pot_type, leads):
    table = table_of(SIX, seats, pot_type) | {"board": "Kd8s3c"}
    table["rules"]["add_all_in"] = 0
    assert (len(BettingTree(spot_from_table(table)).root.actions) > 1) == leads


@pytest.mark.quick
@pytest.mark.parametrize(
    ("game", "seats", "pot_type", "stored"),
    [
        (SIX, ("LJ", "BB"), RAISED, "Six-max/BB/Call UTG open, Six-max/UTG/Open"),
        (RAKED, ("LJ", "CO"), THREE_BET, "Six-max/UTG/Call CO three-bet, Six-max/CO/Three-bet UTG"),
        (SIX, ("BTN", "SB"), FOUR_BET, "Six-max/SB/Call BTN four-bet, Six-max/BTN/Four-bet SB"),
        (HEADS_UP, ("SB", "BB"), RAISED, "Heads-up/BB/Call BTN open, Heads-up/BTN/Open"),
        (NINE, ("LJ", "BB"), RAISED, "Six-max/BB/Call UTG open, Six-max/UTG/Open"),
        (NINE, ("UTG1", "LJ"), RAISED, "Full ring/EP/Open, Full ring/LJ/Call EP open"),
        (ANTES, ("UTG", "UTG1"), THREE_BET, "Full ring/EP/Call EP three-bet, Full ring/EP/Three-bet EP"),
        (SIX, ("SB", "BB"), LIMPED, "Six-max/SB/Limp, Six-max/BB/Check SB limp"),
    ],
)
def test_own_ranges_keep_the_names_that_libraries_store(game, seats, pot_type, stored):
    assert ", ".join(map("/".join, PreflopSituation(game, seats, pot_type).slots)) == stored


def test_the_named_ranges_are_those_of_the_spots():
    found = named_ranges(shipped_solution(SIX))
    ranges = {(seat, name): hands for seat, name, hands in found}
    assert len(ranges) == len(found)
    table = table_of(SIX, ("CO", "BB"), THREE_BET)
    for key, name in (("oop", ("BB", "Three-bet CO")), ("ip", ("CO", "Call BB three-bet"))):
        assert np.allclose(ranges[name].weights, Range.parse(table[key]).weights, atol=1.1e-3)
    assert ranges["LJ", "Open"].total < ranges["BTN", "Open"].total
    assert ("LJ", "Limp") not in ranges


@pytest.mark.parametrize(
    ("title", "names", "pot", "expected"),
    [
        ("BB vs UTG, three-bet pot", ("BB", "UTG"), 5, (SIX, ("LJ", "BB"), THREE_BET)),
        ("BB vs BTN, heads-up single-raised pot", ("BB", "BTN"), 5, (HEADS_UP, ("SB", "BB"), RAISED)),
        ("BB vs UTG+1, full-ring five-bet pot", ("BB", "UTG+1"), 3, (NINE, ("UTG1", "BB"), FOUR_BET)),
        ("", ("BB", "SB"), 2, (HEADS_UP, ("SB", "BB"), LIMPED)),
        ("", ("SB", "BB"), 18, (SIX, ("SB", "BB"), THREE_BET)),
    ],
)
def test_a_spot_is_traced_back_by_old_names_too(title, names, pot, expected):
    assert nearest_situation(title, names, pot, None, False) == PreflopSituation(*expected)


def test_other_names_are_no_situation():
    assert nearest_situation("", ("Ann", "BB"), 5, 100, False) is None
    with pytest.raises(InputError, match="two different seats"):
        PreflopSituation(SIX, ("BB", "BB"), THREE_BET)
