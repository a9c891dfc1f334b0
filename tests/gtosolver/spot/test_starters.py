import numpy as np
import pytest

from gtosolver.errors import InputError
from gtosolver.poker.ranges import read_range
from gtosolver.spot.file import spot_from_table
from gtosolver.spot.starters import HEADS_UP, SIX_MAX, PotType, Situation, situations, starter_ranges


@pytest.mark.parametrize(
    ("game", "seats", "pot_type", "expected"),
    [
        (SIX_MAX, ("BTN", "BB"), PotType.SINGLE_RAISED, (("BB", "BTN"), 5.5, 97.5, "Call BTN open")),
        (SIX_MAX, ("BB", "SB"), PotType.SINGLE_RAISED, (("SB", "BB"), 6, 97, "Open")),
        (SIX_MAX, ("CO", "BTN"), PotType.THREE_BET, (("CO", "BTN"), 16.5, 92.5, "Call BTN three-bet")),
        (SIX_MAX, ("UTG", "SB"), PotType.FOUR_BET, (("SB", "UTG"), 49, 76, "Call UTG four-bet")),
        (HEADS_UP, ("BTN", "BB"), PotType.THREE_BET, (("BB", "BTN"), 20, 90, "Three-bet BTN")),
    ],
)
def test_positions_pot_and_stack(game, seats, pot_type, expected):
    situation = Situation(game, seats, pot_type)
    assert (situation.names, situation.pot, situation.stack, situation.ranges[0].name) == expected


def test_every_situation_is_a_spot():
    spots = [spot_from_table(situation.table() | {"board": "Kd8s3c2h2d"}) for situation in situations()]
    assert len({spot.title for spot in spots}) == 16 * 3


def test_no_hand_goes_on_more_often_than_it_arrives():
    reads = {(each.game, each.seat, each.name): read_range(each.text) for each in starter_ranges()}
    assert not any(read.warnings for read in reads.values())
    weights = {key: read.range.weights for key, read in reads.items()}
    for each in situations():
        opener, defender = (each.game, each.opener), (each.game, each.defender)
        three_bets = weights[*defender, f"Three-bet {each.opener}"]
        continues = weights[*opener, f"Call {each.defender} three-bet"]
        for arrives, goes_on in (
            (1, weights[*defender, f"Call {each.opener} open"] + three_bets),
            (weights[*opener, "Open"], continues + weights[*opener, f"Four-bet {each.defender}"]),
            (three_bets, weights[*defender, f"Call {each.opener} four-bet"]),
        ):
            assert np.all(goes_on <= arrives + 1e-9)


def test_seats_must_differ():
    with pytest.raises(InputError, match="two different seats"):
        Situation(SIX_MAX, ("BB", "BB"), PotType.THREE_BET)
