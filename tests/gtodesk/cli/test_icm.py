"""`gtodesk icm`, and the prize money that `solve` and `show` give."""

import pytest

from gtosolver.game.icm import icm_values
from gtosolver.game.spot_file import table_text
from tests.support.cli import run_cli
from tests.support.solved import RIVER

pytestmark = pytest.mark.quick

VALUES = pytest.approx([38.392857, 32.75, 28.857143])


def values(stacks, prizes="50,30,20"):
    return run_cli("icm", "--stacks", stacks, "--prizes", prizes, "--json").json["values"]


@pytest.mark.parametrize(
    "stacks", ["5000,3000,2000", "500,300,200", "5k,3k,2k", "5,000, 3,000, 2,000", "2.5,1.5,1", "5.000,3,2"]
)
def test_it_gives_the_values_in_the_order_of_the_stacks(stacks):
    assert values(stacks) == VALUES


def test_a_thousand_players_are_read_as_listed():
    stacks = range(1, 1001)
    assert values(",".join(map(str, stacks)), "1") == pytest.approx([each / sum(stacks) for each in stacks])
    assert values(",".join(["100"] * 1000), "1-150: 20") == pytest.approx([3] * 1000)


def test_lists_come_from_files_with_their_names(tmp_path):
    (stacks := tmp_path / "lobby.txt").write_text(
        "Player\tChips\nAnn\t5,000\nBo\t3,000\nCy\t2,000\n", "utf-16"
    )
    (prizes := tmp_path / "prizes.csv").write_text("Place,Prize\n1st,$50\n2nd,$30\n3rd,$20\n", "utf-8")
    assert values(f"@{stacks}", f"@{prizes}") == VALUES
    printed = run_cli("icm", "--stacks", f"@{stacks}", "--prizes", f"@{prizes}").out
    assert printed.splitlines()[0].split() == ["1.", "Ann", "5,000", "38.3929"]


@pytest.mark.parametrize(
    ("stacks", "prizes", "cause"),
    [
        ("5,000,300", "1", '--stacks: "5,000,300" reads two ways'),
        ("12.500, 3.000, 8.250", "1", '--stacks: "12.500" can be read two ways: write 12500 or 12.5.'),
        ("5000,x", "1", '--stacks: "x" is not a number'),
        ("5000,0", "1", "Stack 2 is empty"),
        ("5000,3000", "30,50", "The prizes rise"),
        ("5000,3000", "3,2,1", "more prizes than players"),
        ("5000,3000", "@nowhere.txt", "nowhere.txt"),
    ],
)
def test_bad_lists_name_their_cause(stacks, prizes, cause):
    result = run_cli("icm", "--stacks", stacks, "--prizes", prizes)
    assert (result.code, result.out, cause in result.err) == (2, "", True), result.err


def test_solve_and_show_give_each_players_prize_money(tmp_path):
    others, prizes = [150, 900], [50, 30, 20]
    tournament = {"stacks": [300, 500], "others": others, "prizes": prizes}
    table = {**RIVER, "oop": "AA", "ip": "QQ", "tournament": tournament}
    (spot := tmp_path / "bubble.toml").write_text(table_text(table), "utf-8")
    session = tmp_path / "bubble.gto"
    # Aces always win the pot, and queens put nothing more in.
    expected = pytest.approx(icm_values([400, 500, *others], prizes)[:2], abs=0.01)
    assert run_cli("solve", spot, "-o", session, "--target", 0.01, "--json").json["prize_ev"] == expected
    assert run_cli("show", session, "--json").json["prize_ev"] == expected
    assert "Prize EV" in run_cli("show", session).out
    assert "Prize EV" in run_cli("solve", spot).out
    spot.write_text(table_text(RIVER), "utf-8")
    assert "prize_ev" not in run_cli("solve", spot, "--json").json
