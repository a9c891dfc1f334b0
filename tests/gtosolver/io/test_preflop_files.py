"""The stored preflop files must open for ever: add to them, and never write them again."""

import json
import shutil
from contextlib import closing

import pytest

import gtosolver
from gtosolver.errors import InputError
from gtosolver.io.opening import open_any
from gtosolver.io.session import open_session
from gtosolver.upi.interpreter import Interpreter
from tests.support.solved import DATA

FOLDER = DATA / "preflop"
GAME, ALONE, BESIDE = (FOLDER / name for name in ("game-1.toml", "1-alone.gto", "1-beside.gto"))
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize(("path", "rounding"), [(ALONE, 1e-4), (BESIDE, 0.005)])
def test_a_session_shows_what_was_saved(path, rounding):
    """The figures were read from the solve itself. The second file is in bytes, as the common games are."""
    session = open_session(path)
    solution = session.preflop.solution
    assert (solution.game, session.preflop.line) == (gtosolver.load_game(GAME), "r2.2 f c")
    assert (session.is_preflop_only, solution.iteration, solution.refined_flops) == (path == ALONE, 16, 1)
    assert list(solution.accuracy.ev) == EXPECTED["ev"]
    assert list(solution.real_deal_gains) == EXPECTED["gains_real_deals"]
    for line, frequencies in EXPECTED["frequencies"].items():
        assert solution.view(line, values=False).frequencies == pytest.approx(frequencies, abs=rounding)


def test_the_game_file_reads_as_it_did():
    game = gtosolver.load_game(GAME)
    assert (game.title, game.stacks, game.ante) == ("Three seats on a bubble", (12000, 9500, 15000), 125)
    assert [len(lock.hands) for lock in game.locks] == [160, 1]


@pytest.mark.parametrize(
    ("read", "path", "cause"),
    [
        (open_any, GAME, "This is a preflop game"),
        (gtosolver.load_spot, GAME, "This is a preflop game"),
        (gtosolver.load_spot, ALONE, "is a session"),
        (gtosolver.load_game, ALONE, "is a session"),
        (gtosolver.load_solution, ALONE, "holds a preflop game"),
        (gtosolver.load_preflop, DATA / "sessions" / "1-river.gto", "holds no preflop game"),
        (gtosolver.load_game, DATA / "spots" / "turn-wide.toml", "no preflop game"),
    ],
)
def test_a_reader_of_another_kind_names_the_cause(read, path, cause):
    with pytest.raises(InputError, match=cause):
        read(path)


def test_python_saves_over_no_other_part(tmp_path):
    both = shutil.copy(BESIDE, tmp_path / "both.gto")
    with pytest.raises(InputError, match="holds a solved spot"):
        gtosolver.save_preflop(gtosolver.load_preflop(both), both)
    with pytest.raises(InputError, match="holds a solved preflop game"):
        gtosolver.save_solution(gtosolver.load_solution(both), both)
    assert both.read_bytes() == BESIDE.read_bytes()


def test_upi_refuses_a_preflop_game_alone_and_keeps_one_beside_its_tree(tmp_path):
    replies = []
    with closing(Interpreter(replies.append)) as upi:
        for line in (f'load_tree "{ALONE}"', f'load_tree "{BESIDE}"', f'dump_tree "{tmp_path / "a.gto"}"'):
            upi.run(line)
    assert "holds a preflop game" in replies[0]
    assert gtosolver.load_preflop(tmp_path / "a.gto").history == gtosolver.load_preflop(BESIDE).history
