from tests.support.cli import run_cli
from tests.support.imports import HANDS


def test_a_hands_own_game_gives_its_ranges():
    path = HANDS / "hand-first-damaged.txt"
    nearest, own = (run_cli("convert", path, "--json", *flag).json for flag in ([], ["--solve-preflop"]))
    assert nearest["text"] != own["text"]
    assert "Heads-up, 100 bb" in " ".join(nearest["warnings"])
    assert "a solve of this hand's game" in " ".join(own["warnings"])


def test_only_a_hand_has_a_game_of_its_own():
    done = run_cli("solve", HANDS.parent / "spots" / "turn-wide.toml", "--solve-preflop")
    assert (done.code, "is for a hand history" in done.err) == (2, True)
