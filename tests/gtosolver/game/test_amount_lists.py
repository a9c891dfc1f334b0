"""Stacks and prizes as people type and paste them, lobbies, and structures."""

from fractions import Fraction

import pytest

from gtosolver.errors import InputError
from gtosolver.game.amount_lists import MAX_LIST_CHARACTERS, AmountKind, prizes_text, read_amounts, row_text
from gtosolver.game.lobby import Lobby, rows_of_players
from gtosolver.game.spot_file import read_spot_table
from gtosolver.game.structures import fitted_structure, structure_of, structure_text, typical_structures
from tests.support.solved import RIVER, spot_of

pytestmark = pytest.mark.quick

STACK, PRIZE = AmountKind.STACK, AmountKind.PRIZE
LOBBY = (
    "Rank\tPlayer\tChips\tBounty\n"
    "1\tAnn\t12,500\t$40\n2\tBo 2\t3,000\t$10\n3\t777\t800\t$12.50\n4\tDi\t0\t$0\n"
)
TYPICAL = {
    f"{group}/{name}": each for group, all_ in typical_structures().items() for name, each in all_.items()
}


def numbers(text, kind):
    return [float(each) for each in read_amounts(text, kind).amounts]


@pytest.mark.parametrize(
    "text",
    [
        "12500,3000,800",
        "12500, 3000, 800,",
        "12500 3000 800",
        "12500, 3000\n800",
        "12500, 3000,\n800",
        "12,500, 3,000, 800",
        "12,500 3,000 800",
        "12,500\t3,000\t800",
        '"12,500","3,000",800',
        "12.5k; 3K; 0.0008M",
        "12.5 k 3 k 800",
        "Stacks: 12500, 3000, 800",
        "Ann 12,500, Bo 3,000, Cy 800",
        "Ann,12500,Bo,3000,Cy,800",
        "Ann\tBo\tCy\n12500\t3000\t800",
        "\ufeff12500\r\n3000\r\n\r\n800\r\n",
        "12,500\t\n3,000\t\n800\t\n",
        "12500,\n3000,\n800",
        '"12,500"\n"3,000"\n"800"',
        "12 500\n3 000\n800",
        "12\u00a0500\n3\u202f000\n800",
        "12'500\n3'000\n800",
        "12.500,00\n3.000\n800",
        "Chips\n12,500\n3,000\n800\nTotal 16,300",
        "Sunday Special, day two\n12,500\n3,000\n800",
        "Ann Lee 12,500\nBo 3,000\nx99 800",
        "Ann, 12,500\nBo, 3,000\nCy, 800",
        "Ann: 12500\nBo:3000\nCy - 800",
        "Ann (12,500)\nBo (3,000)\nCy (800)",
        "1. Ann 12,500\n2. Bo B 3,000\n3. 888er 800",
        "41 Ann 12500\n42 Bo 3000\n43 Cy 800",
        "1,12500,\n2,3000,\n3,800,",
        "Rank,Player,Chips,\n1,Ann,12500,\n2,Bo,3000,\n3,Cy,800,",
        "1,12500\n2,3000\n3,800",
        "1\tAnn\t12 500\t76.7%\n2\t777\t3 000\t18.4%\n3\tCy\t800\t4.9%",
        'Player,Chips,BB\n"Lee, Ann","12,500",62.5\nBo,3000,15\nCy,800,4',
        "Rank Player Stack Table\n1 Ann 12500 7\n1 Bo 3000 2\n5 Cy 800 7",
        "Level 12\nPlayer\tChips\nAnn\t12500\nBo\t3000\nPlayer\tChips\nCy\t800\nAverage\t5433",
        "| Player | Chips |\n|---|---|\n| Ann | 12,500 |\n| Bo | 3,000 |\n| Cy | 800 |",
        "sep=;\nName;Stack\nAnn;12500,0\nBo;3000\nCy;800",
        "12500 BB\n3000 BB\n800bb",
    ],
)
def test_stacks_are_read_in_every_layout(text):
    assert numbers(text, STACK) == [12500, 3000, 800]


@pytest.mark.parametrize(
    "text",
    [
        "1500,400,400,90.5",
        "$1,500, $400, $400, $90.50",
        "$1,500,$400,$400,$90.50",
        "$ 1,500 $ 400 $ 400 $ 90.50",
        "1.500 €\n400 €\n400 €\n90,50 €",
        "1st $1.5k, 2nd-3rd $400, 4th $90.50",
        "1500, 2-3: 400, 90.5",
        "1st\t2nd\t3rd\t4th\n1500\t400\t400\t90.5",
        "1st place US$1,500\n2nd - 3rd place US$400\n4th place US$90.50",
        "1 1500\n2 to 3 400\n4 90.5",
        "1 - 1500\n2 - 3 400\n4 - 90.5",
        "Place\tPrize\n1\t$1,500.00\n2 – 3\t$400.00\n4\t$90.50\nTotal\t$2,390.50",
        "Place\tPlayers\tPrize\n1\t1\t1500\n2-3\t2\t400\n4\t1\t90.5",
        "#4 90.5\n#2-3 400\n#1 1500",
        "1\t62.7%\t1500\n2\t16.7%\t400\n3\t16.7%\t400\n4\t3.8%\t90.5",
    ],
)
def test_prizes_are_read_in_every_layout(text):
    assert numbers(text, PRIZE) == [1500, 400, 400, 90.5]


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("50%, 30%, 20%", PRIZE, [50, 30, 20]),
        ("50,30,20", PRIZE, [50, 30, 20]),
        ("1 500\n2 300\n3 200", PRIZE, [500, 300, 200]),
        ("$1,500", PRIZE, [1500]),
        ("1-3: 10", PRIZE, [10, 10, 10]),
        ("1\n2\n3", STACK, [1, 2, 3]),
        ("12.3450, 1e+16, 20", STACK, [12.345, 1e16, 20]),
        ("12.5, 3.000, 8.250", STACK, [12.5, 3, 8.25]),
        ("1.250.000, 3.000", STACK, [1_250_000, 3000]),
        ("0.125, 3.000", STACK, [0.125, 3]),
        ("66.667%, 33.333%", PRIZE, [66.667, 33.333]),
        ("Player,Chips\nAnn,12.500\nBo,3.000", STACK, [12.5, 3]),
        ("Ann,Bo\n12.500,3.000", STACK, [12.5, 3]),
        ("12.345\n7.5", STACK, [12.345, 7.5]),
        ("1.250M\n900k", STACK, [1_250_000, 900_000]),
        ("Player\tTable\tChips\nAnn\t4\t900", STACK, [900]),
    ],
)
def test_what_has_one_reading_is_taken(text, kind, expected):
    assert numbers(text, kind) == expected


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("5,000,300", STACK, "reads two ways"),
        ("1,500,2,500", STACK, "reads two ways"),
        ("5000,3,000", STACK, "reads two ways"),
        ("65,35", PRIZE, "reads two ways"),
        ("50,30, 20", PRIZE, "reads two ways"),
        ("150 900", STACK, "write 150900 or 150, 900"),
        ("1 500\n2 300", STACK, "one number or several"),
        ("1,500\n2,300\n3,200", STACK, "or a place and a stack"),
        ("5.000\n3.000", STACK, 'Line 1: "5.000" can be read two ways'),
        ("12.500, 3.000, 8.250", STACK, '"12.500" can be read two ways: write 12500 or 12.5.'),
        ("12.500,3.000,8.250", STACK, "write 12500 or 12.5."),
        ("12.500, 3.000,\n800", STACK, "write 12500 or 12.5."),
        ('"3.000","800"', STACK, "write 3000 or 3.0."),
        ('"3.000"\n"800"', STACK, "write 3000 or 3.0."),
        ("Ann 900, Bo 8.125", STACK, "write 8125 or 8.1250."),
        ("1.500 €, 400 €", PRIZE, "write 1500 or 1.5."),
        ("1,250k\n900k", STACK, "two ways"),
        ("Ann\t5000\t25\nBo\t3000\t15", STACK, 'could be "5000" or "25"'),
        ("Ann 5,000 (25 BB)\nBo 3,000 (15 BB)", STACK, "could be"),
        ("Ann\t5O00\t25\nBo\t3000\t15", STACK, "could be"),
        ("Chips\tStack (BB)\n5000\t25\n3000\t15", STACK, "could be"),
        ("Name,Chips\nAnn,5,000\nBo,3,000", STACK, "Line 2: there are more cells than headings"),
        ("1\tAnn\t5000", STACK, "a name, or none"),
        ("1\tAnn\n2\tBo\n3\tCy", STACK, "No column"),
        ("Place\tPrize\n1\t500\n2\t300", STACK, "No column"),
        ("Level 12\n5000\n3000", STACK, "Line 2: it is not laid out like line 1"),
        ("5O00\n3000\n2000", STACK, 'Line 1: "5O00" is not a number'),
        ("5000, 3o00, 2000", STACK, '"3o00" is not a number'),
        ("Ann\t5000\nBo\t\nCy\t900", STACK, "Line 2: there is no stack"),
        ("Ann 5o00 Bo 3000", STACK, '"5o00" is not a number'),
        ("Ann 5000, Bo 3000\nCy 800", STACK, 'Line 1: "5000," is not a number'),
        ("40, 25\n12, 9", STACK, "could be"),
        ("1, 5000\n2, 3000\n3,", STACK, "Line 3: there is no stack"),
        ("5000, -300", STACK, "negative"),
        ("5000\n25 BB", STACK, "big blinds"),
        ("Chips\nNames", STACK, "no stack"),
        ("50%, 30", PRIZE, "percentages"),
        ("1st 50\n3rd 20", PRIZE, "Line 2: place 2 has no prize"),
        ("1-3 50\n3-4 20", PRIZE, "place 3 has a prize already"),
        ("1 50\n9-2 20", PRIZE, "count up"),
        ("1\t50\n2\t40\n03-Apr\t20", PRIZE, "not a place"),
        ("1-999999: 5", PRIZE, "at most 10,000 players"),
        pytest.param("5\n" * 10_001, STACK, "at most 10,000 players", id="many"),
        pytest.param("5" * (MAX_LIST_CHARACTERS + 1), STACK, "at most 1,000,000 characters", id="long"),
    ],
)
def test_what_reads_two_ways_or_none_is_refused(text, kind, cause):
    with pytest.raises(InputError) as refusal:
        read_amounts(text, kind)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("prizes", [["1.125"], ["500", "300", "300"], ["2.125", "1.125", "1.125", "0"]])
def test_prizes_read_back_as_they_are_written(prizes):
    prizes = tuple(map(Fraction, prizes))
    assert read_amounts(prizes_text(prizes), PRIZE).amounts == prizes
    assert read_amounts(row_text(map(float, prizes)), PRIZE).amounts == prizes


def test_a_lobby_gives_the_two_players_their_own_rows():
    lobby = Lobby.parse(LOBBY)
    assert (lobby.names[:2], lobby.busted, lobby.row_named("bo 2")) == (("Ann", "Bo 2"), 1, 1)
    assert lobby.keys([1, 0], Fraction(1, 200), Fraction(1, 10), pot=Fraction(5)) == {
        "stacks": [12.5, 60],
        "others": [4],
        "bounties": [10, 40],
        "other_bounties": [12.5],
    }
    assert lobby.keys([None, None], 1, Fraction(1))["others"] == [12500, 3000, 800]
    assert rows_of_players([50, 30, 30, 25], [30, 20], 10) == [1, 3]
    with pytest.raises(InputError, match="same row"):
        lobby.keys([0, 0], 1, Fraction(1))
    with pytest.raises(InputError, match="Half the pot"):
        lobby.keys([0, 2], 1, Fraction(1), pot=Fraction(1600))


def test_a_spot_file_takes_pasted_lists_and_warns_of_players_listed_twice():
    def read(others):
        tournament = {"stacks": [300, 500], "others": others, "prizes": "1st $50\n2-3 $25"}
        return read_spot_table({**RIVER, "tournament": tournament})

    parsed = read("Cy 1.5k\nDi 900")
    tournament = parsed.spot.tournament
    assert (tournament.others, tournament.prizes, parsed.warnings) == ((150_000, 90_000), (50, 25, 25), [])
    assert "count twice" in read("Ann 350\nBo 550\nDi 900").warnings[0]


@pytest.mark.parametrize("name", TYPICAL)
@pytest.mark.parametrize(
    ("pot", "stacks", "chip"), [(5.5, [12, 80], "0.01"), (2, [1, 1], "1"), (9e5, [3e6, 4e6], "100")]
)
def test_every_typical_structure_fits_any_stacks(name, pot, stacks, chip):
    contested = Fraction(pot + sum(stacks))
    keys = fitted_structure(TYPICAL[name], contested, Fraction(chip))
    spot = spot_of(RIVER, pot=pot, stack=None, chip=chip, tournament={"stacks": stacks, **keys})
    field = spot.tournament.field(spot.pot)
    assert spot.money(sum(field) / len(field)) == pytest.approx(contested / 2, rel=0.21)
    assert structure_text(TYPICAL[name]).split(",")[0] in name
    again = fitted_structure(structure_of(spot), contested, Fraction(chip))
    assert spot_of(RIVER, pot=pot, stack=None, chip=chip, tournament={"stacks": stacks, **again}) == spot
