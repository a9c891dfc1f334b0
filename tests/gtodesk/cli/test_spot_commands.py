import os
import subprocess
import sys
import types

import pytest

from gtodesk.cli import COMMANDS
from gtodesk.cli.output import print_json
from gtosolver.game.spot_file import load_spot
from gtosolver.io.session import open_solution
from tests.support.cli import run_cli
from tests.support.imports import IMPORTS
from tests.support.solved import DATA
from tests.support.spot_tables import SPOTS

pytestmark = pytest.mark.quick

SPOT = SPOTS / "turn-wide.toml"


def test_range():
    assert run_cli("range", "77,AhQh:0.5", "--board", "Qc7d2s7h", "--json").json == {
        "combos": 2,
        "weight": 1.5,
        "weights": {"7s7c": 1, "AhQh": 0.5},
        "text": "7s7c,AhQh:0.5",
    }
    assert run_cli("range", "AA,KK").out.split() == ["Combos", "12", "Weight", "12", "Text", "KK+"]


def test_range_converts_a_file_and_warns_apart(tmp_path):
    (tmp_path / "range").write_text("KQs+:0.5")
    result = run_cli("range", "--file", tmp_path / "range", "--to", "gto+")
    assert result.out == "[50]AKs,KQs[/50]\n"
    assert result.err.startswith("Warning: KQs+")


def test_tree():
    result = run_cli("tree", SPOT, "--json").json
    assert result["lines"] == 251
    assert 1 < result["megabytes"] < 500
    lines = run_cli("tree", SPOT, "--lines").out.splitlines()
    assert sorted(lines) == sorted(SPOT.with_suffix(".lines").read_text().splitlines())


@pytest.mark.parametrize("name", ["pio-config.txt", "texassolver.txt", "ggpoker.txt"])
def test_a_converted_file_is_the_same_tree(tmp_path, name):
    assert run_cli("convert", IMPORTS / name, "-o", tmp_path / "spot.toml").code == 0
    assert (
        run_cli("tree", tmp_path / "spot.toml", "--lines").out
        == run_cli("tree", IMPORTS / name, "--lines").out
    )


def test_a_tree_without_cards_is_completed_by_flags(tmp_path):
    convert = ("convert", IMPORTS / "desktop-postflop.json", "--name", "Small", "-o", tmp_path / "spot.toml")
    assert "still needs board, oop, ip" in run_cli(*convert).err
    assert run_cli(*convert, "--board", "Kd8s3c", "--oop", "AA", "--ip", "QQ").code == 0
    assert load_spot(tmp_path / "spot.toml").pot == 60


def test_a_spot_becomes_a_script_but_never_replaces_its_source(tmp_path):
    assert "set_board Td9d6hQc\n" in run_cli("convert", SPOT, "--to", "pio").out
    (tmp_path / "spot").write_text(SPOT.read_text())
    assert run_cli("convert", tmp_path / "spot", "-o", tmp_path / "spot").code == 2
    assert (tmp_path / "spot").read_text() == SPOT.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("range", "AA,KQx"), '"KQx"'),
        (("range", "AA", "--board", "Kd8s"), "not 2"),
        (("range",), "Give one range"),
        (("tree", "absent.toml"), "absent.toml"),
        (("tree", IMPORTS / "desktop-postflop.json"), "board"),
        (("tree", SPOT, "--lnies"), "--lines"),
        (("convrt",), 'Did you mean "gtodesk convert"'),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(arguments, message):
    result = run_cli(*arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_an_interrupt_exits_with_130(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gtodesk.cli.tree.read_input", interrupt)
    assert run_cli("tree", SPOT).code == 130


def test_without_a_command_the_window_opens(monkeypatch):
    opened = []
    monkeypatch.setitem(sys.modules, "gtodesk.app", types.SimpleNamespace(run=opened.append))
    assert (run_cli().code, run_cli(SPOT).code) == (0, 0)
    assert opened == [None, SPOT]


def test_json_has_null_for_what_is_undefined(capsys):
    print_json({"ev": (float("nan"), 1.5)})
    assert capsys.readouterr().out == '{"ev": [null, 1.5]}\n'


def test_version():
    assert run_cli("--version").out.startswith("gtodesk ")


def test_help_lists_every_command_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "gtodesk", "--help"]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | paths)
    assert all(f"\n  {name} " in result.stdout for name in COMMANDS)
    assert not {"numba", "highspy", "PySide6"} & set(result.stderr.split())


def test_a_session_gives_its_inputs_as_a_spot(tmp_path):
    session = DATA / "sessions" / "1-river.gto"
    assert run_cli("convert", session, "-o", tmp_path / "spot.toml").code == 0
    assert load_spot(tmp_path / "spot.toml") == open_solution(session).spot
    assert run_cli("tree", session, "--lines") == run_cli("tree", tmp_path / "spot.toml", "--lines")


def test_a_bet_written_as_a_fraction_of_the_pot_is_refused():
    result = run_cli("tree", DATA / "faults" / "bet-fraction.toml")
    assert (result.code, "write 75%" in result.err) == (2, True)


def test_a_spot_file_is_counted_without_loading_importers_or_the_solver(tmp_path):
    (tmp_path / "a.toml").write_text(
        'board = "Ks9h5d4c2s"\npot = 10\nstack = 10\noop = "AA"\nip = "QQ"', "utf-8"
    )
    slow = {
        "gtosolver.io.hand_history",
        "gtosolver.io.pio",
        "gtosolver.solution.solution",
        "msgspec",
        "numba",
    }
    program = (
        f"import atexit, sys; sys.path[:] = {sys.path!r}; from gtodesk.cli.main import main; "
        f"atexit.register(lambda: print({slow!r} & set(sys.modules))); main()"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program, "tree", tmp_path / "a.toml"], encoding="utf-8"
    )
    assert output.endswith(" MB\nset()\n")
