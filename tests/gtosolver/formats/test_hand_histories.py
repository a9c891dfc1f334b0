import pytest

from gtosolver.errors import InputError
from gtosolver.formats.opening import open_any, open_text, spot_names
from gtosolver.spot.starters import SIX_MAX, PotType, Situation
from tests.support.imports import sample

STARS, GG = sample("pokerstars.txt"), sample("ggpoker.txt")
MULTIWAY = GG.replace("aa11bb: folds", "aa11bb: calls 7,800").replace("TM5000000001", "TM2")
HEADS_UP = """PokerStars Hand #7: Hold'em No Limit (€1/€2 EUR) - 2024/03/01 20:15:00 ET
Table 'Duo' 2-max Seat #2 is the button
Seat 1: Ann (€200 in chips)
Seat 2: Bob (€150 in chips)
Bob: posts small blind €1
Ann: posts big blind €2
*** HOLE CARDS ***
Bob: calls €1
Ann: checks
*** FLOP *** [Kd 7s 2h]
Ann: checks
Bob: folds
"""


def test_a_pokerstars_cash_hand():
    spot = open_text(STARS).spot()
    assert (spot.pot, spot.stack, spot.big_blind, spot.names) == (550, 9600, 100, ("BB", "BTN"))
    assert (spot.hero, spot.hero_player) == ("JhTh", 0)
    assert spot.line == "x b1.75 r7 c 4c b14.3 a89 c Kd"
    assert spot.edits.add == ("x b1.75 r7 c b14.3 a89",)
    starters = Situation(SIX_MAX, ("BTN", "BB"), PotType.SINGLE_RAISED).ranges
    assert spot.deck.ranges[1] == spot.deck.ranges[1].parse(starters[1].text)


def test_a_ggpoker_tournament_hand_with_antes_and_a_squeeze():
    imported = open_text(GG)
    spot = imported.spot()
    assert (spot.pot, spot.stack, spot.big_blind, spot.names) == (23_200, 78_000, 1000, ("BB", "CO"))
    assert (spot.line, spot.hero) == ("b6000 f", "7c2c")
    assert "7c2c" in spot.deck.hand_names(0)
    assert any("7c2c was not in BB's range" in warning for warning in imported.warnings)


def test_a_limped_heads_up_hand_without_a_hero():
    imported = open_text(HEADS_UP)
    table = imported.table
    assert (table["pot"], table["stack"], table["names"], table["line"]) == (4, 148, ["BB", "BTN"], "x")
    assert "hero" not in table
    assert "No starter ranges fit" in imported.warnings[0]


@pytest.mark.parametrize(
    ("post", "pot"),
    [
        ("Cora: posts big blind $1", 6.5),
        ("Cora: posts small & big blinds $1.50", 7),
        ("river rat: posts small blind $0.50", 6),
        ("Cash Drop to Pot : total $5", 10.5),
    ],
)
def test_other_money_before_the_flop_is_in_the_pot(post, pot):
    assert open_text(STARS.replace("*** HOLE", f"{post}\n*** HOLE")).table["pot"] == pot


def test_a_file_of_many_hands(tmp_path):
    path = tmp_path / "hands.txt"
    path.write_text("\n\n".join([MULTIWAY, STARS, GG]), "utf-8")
    assert spot_names(path) == ["240000000001", "TM5000000001"]
    assert open_any(path).table["pot"] == 5.5
    assert open_any(path, "TM5000000001").table["pot"] == 23_200


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MULTIWAY, "3 players saw the flop"),
        (GG.partition("*** FLOP")[0], "before the flop"),
        (GG.replace("88,125", "10,125"), "all-in before the flop"),
        (STARS.replace("Hold'em No Limit", "Omaha Pot Limit"), "no-limit hold'em"),
        (STARS.replace("Me (2): calls $1.50", "Me (2): checks"), "do not match"),
        (STARS.replace("Me (2): checks\n", ""), "out of turn"),
        (STARS.replace("bets $1.75", "bets"), "Line 22: The amount is missing"),
        (STARS.replace("Hal: folds", "Hank: folds"), "Line 14: .*nobody who has a seat"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_hand_that_cannot_be_reviewed_says_why(text, message):
    with pytest.raises(InputError, match=message):
        open_text(text)
