"""A file of each kind and version. They must open for ever: add to them, and never write them again.

The expected figures were read from the solver that each file was saved from.
"""

import json

import pytest

from gtosolver.io.session import Session, open_session, save_session
from gtosolver.solution.solution import solve
from tests.support.solved import DATA, by_hand

pytestmark = pytest.mark.quick

FOLDER = DATA / "sessions"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_it_shows_what_was_saved(name):
    session = open_session(FOLDER / f"{name}.gto")
    assert (session.notes, session.solution.iteration) == ({"x": "Checks the nuts too."}, 8)
    for line, expected in EXPECTED[name].items():
        view = session.solution.view(line)
        in_bytes = view.node.depth == 2
        chips, share = (0.2, 1.5 / 255) if in_bytes else (0.005, 1e-4)
        assert view.frequencies == pytest.approx(expected["frequencies"], abs=share)
        assert [hands.total_ev for hands in view.ranges] == pytest.approx(expected["ev"], abs=chips)
        assert by_hand(view, 0, "ev")[expected["hand"]] == pytest.approx(expected["hand_ev"], abs=chips)


def test_the_full_one_keeps_its_extra_and_solves_further():
    session = open_session(FOLDER / "1-full.gto")
    (extra,), saved = session.extras, session.solution.accuracy
    assert extra.data == {"risk": 1.5}
    assert extra.solution.view().ranges[0].total_ev == pytest.approx(saved.best_response[0], abs=0.01)
    with solve(session.solution, 0, 40) as further:
        assert further.iteration == 48
        assert further.accuracy.exploitability_percent < saved.exploitability_percent / 4


def test_an_exploit_that_did_not_say_what_it_is_does_not_pass_for_gto(tmp_path):
    session, said = (
        open_session(FOLDER / "1-full.gto"),
        "A fixed strategy, such as an exploit. This is not GTO.",
    )
    exploit = session.extras[0].solution
    assert (exploit.view("x").departure, session.solution.view("x").departure) == (said, "")
    save_session(Session({}, exploit), tmp_path / "again.gto")
    assert open_session(tmp_path / "again.gto").solution.view().departure == said
