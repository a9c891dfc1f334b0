"""The commands on preflop games. Shipped solves may change, so nothing rests on their frequencies."""

import csv
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

import gtosolver
from gtodesk.cli import preflop_runs
from gtosolver.cards.cards import CELL_NAMES, CELL_OF_COMBO
from gtosolver.cards.ranges import Range
from gtosolver.game.spot_file import load_spot, table_text
from gtosolver.io.session import PreflopSession, Session, open_session, save_session
from gtosolver.preflop import refining
from gtosolver.preflop.solution import RefinedFlop
from tests.support.cli import run_cli
from tests.support.solved import DATA, RIVER

PUSH_FOLD = "[preflop]\nplayers = 2\nstacks = 10\npush_fold = true\n"
TO_THE_FLOP = ("--line", "f f f r2.5 f c", "--board", "Qs9h6h")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    """In the working folder, with few real deals to a solve."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(gtosolver.solve_preflop.__kwdefaults__, "deals", 20_000)
    (tmp_path / "game.toml").write_text(PUSH_FOLD, "utf-8")
    (tmp_path / "spot.toml").write_text(table_text(RIVER), "utf-8")
    shutil.copy(DATA / "preflop" / "1-alone.gto", "alone.gto")
    shutil.copy(DATA / "preflop" / "1-beside.gto", "both.gto")
    shutil.copy(DATA / "sessions" / "1-river.gto", "river.gto")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def preflop_of(name):
    return open_session(name).preflop.solution


def ctrl_c():
    signal.getsignal(signal.SIGINT)(signal.SIGINT, None)


@pytest.mark.quick
def test_a_game_is_solved_saved_and_shown():
    solved = run_cli("solve", "game.toml", "-o", "a.gto", "--threads", 1, "--json").json
    assert (solved["seats"], solved["converged"], solved["seconds"] > 0) == (["SB", "BB"], True, True)
    assert solved["ev"] == pytest.approx([-0.0454, 0.0454], abs=3e-4)
    assert sum(solved["gains"]) <= solved["target"] < sum(solved["gains_real_deals"]) + 1e-4 < 0.05

    node = run_cli("show", "a.gto", "--line", "a10", "--json").json
    assert (node["player"], node["actions"], list(node["hands"])) == ("BB", ["f", "c"], list(CELL_NAMES))
    assert node["frequencies"] == pytest.approx([0.626, 0.374], abs=0.01)
    aces, trash = node["hands"]["AA"], node["hands"]["72o"]
    assert (aces["reach"], aces["strategy"][1], trash["strategy"][0]) == pytest.approx((1, 1, 1), abs=0.01)
    assert aces["action_ev"] == pytest.approx([0, 20 * aces["equity"] - 9], abs=1e-3)


def test_the_text_names_units_locks_and_what_is_estimated():
    solved = run_cli("solve", "alone.gto", "--iterations", 0).out
    assert all(words in solved for words in ("of equal worth", "estimated by a model", "Prize EV", "BTN"))
    node = run_cli("show", "alone.gto", "--line", "r2.2 f").out
    rows = {row.split()[0]: row for row in node.splitlines() if row}
    assert ("BB acts" in node, "locked" in rows["72o"], "locked" in rows["AA"]) == (True, True, False)
    assert "No call" in run_cli("show", "alone.gto", "--line", "r2.2").out
    assert "BB wins the pot" in run_cli("show", "alone.gto", "--line", "f f").out


@pytest.mark.parametrize(("line", "kind"), [("f f", "fold"), ("f c x", "deal"), ("f a c", "showdown")])
def test_where_nobody_acts_there_are_no_hands(line, kind):
    node = run_cli("show", "alone.gto", "--line", line, "--json").json
    assert (node["kind"], node["player"], node["actions"], node["hands"]) == (kind, None, [], {})
    assert (node["folded"][0], node["ev"][0]) == (True, None)


def test_ranges_and_the_table_agree_with_the_json():
    show = ("show", "alone.gto", "--line", "f")
    hands = run_cli(*show, "--json").json["hands"]
    limps = [hands[CELL_NAMES[cell]]["strategy"][1] for cell in CELL_OF_COMBO]
    texts = [run_cli(*show, "--range", "c", *to).out for to in ((), ("--to", "gto+"), ("--to", "numbers"))]
    texts.append(run_cli("show", "alone.gto", "--line", "f c", "--seat", "sb", "--to", "pio").out)
    assert len(set(texts)) == 4
    for text in texts:
        assert Range.parse(text).weights == pytest.approx(limps, abs=0.006)
    table = {
        row["Hand"]: float(row["Limp"]) for row in csv.DictReader(run_cli(*show, "--csv").out.split("\n"))
    }
    assert [table[name] for name in hands] == pytest.approx(
        [each["strategy"][1] for each in hands.values()], abs=1e-4
    )


def test_a_postflop_range_is_written_for_another_tool_too():
    plain, numbers = (
        run_cli("show", "river.gto", "--range", "x", *to).out for to in ((), ("--to", "numbers"))
    )
    assert (len(numbers.split()), Range.parse(numbers)) == (1326, Range.parse(plain))


def test_a_line_of_a_common_game_becomes_a_spot_by_name_or_by_file():
    assert run_cli("convert", "6max-100bb-raked", "--to", "game", "-o", "game.toml").code == 0
    assert run_cli("convert", "game.toml", *TO_THE_FLOP, "-o", "spot.toml").code == 0
    assert run_cli("convert", "6MAX-100bb-raked", *TO_THE_FLOP).out == run_cli("convert", "spot.toml").out
    spot = load_spot("spot.toml")
    amounts = [float(each) * float(spot.chip) for each in (spot.pot, spot.stack, spot.rake.cap)]
    assert (spot.names, amounts, float(spot.rake.rate)) == (("BB", "BTN"), [5.5, 97.5, 3], 0.05)
    opened = run_cli("show", "game.toml", "--line", "f f f", "--range", "r2.5").out
    assert spot.deck.ranges[1].weights == pytest.approx(Range.parse(opened).weights, abs=0.006)
    assert "set_board Qs9h6h" in run_cli("convert", "game.toml", *TO_THE_FLOP, "--to", "pio").out
    assert "still needs board" in run_cli("convert", "game.toml", *TO_THE_FLOP[:2]).err


def test_a_tournament_goes_on_to_the_flop():
    assert run_cli("convert", "both.gto", "--line", "r2.2 f c", "--board", "Qs9h6h", "-o", "b.toml").code == 0
    spot = load_spot("b.toml")
    stacks = [
        float(each * spot.chip) for each in (spot.pot, *spot.tournament.stacks, *spot.tournament.others)
    ]
    assert stacks == [5.275, 12.675, 9.675, 8.875, 20]


def test_every_listed_name_gives_its_game():
    games = run_cli("preflop", "--json").json["games"]
    assert len({each["name"] for each in games}) == len(games) == len(run_cli("preflop").out.splitlines())
    for each in games[::6]:
        assert run_cli("convert", each["name"], "--to", "game").out == table_text(each["game"])


def test_a_common_game_is_really_solved():
    solved = run_cli("solve", "hu-10bb", "--iterations", 3, "--json").json
    assert (solved["iterations"], solved["converged"]) == (3, False)


def test_the_tree_has_its_size_and_sizes(tmp_path):
    tree = run_cli("tree", "game.toml", "--lines", "--json").json
    assert (tree["nodes"], tree["lines"], tree["terminal_lines"]) == (5, 3, ["f", "a10 f", "a10 c"])
    assert tree["sizes"][1] == {"line": "a10", "player": "BB", "facing": "open", "actions": ["f", "c"]}
    assert "f c r2.5 a9.375" in run_cli("tree", "both.gto", "--preflop").out
    vast = '[preflop]\nplayers = 9\nstacks = 200\nlimpers = "all"\nopen = "2, 2.5, 3"\nthree_bet = "3x, 4x"'
    (tmp_path / "vast.toml").write_text(vast + '\nthree_bet_callers = "all"\nisolate = "3x, 4x, 5x"', "utf-8")
    counted, solved = run_cli("tree", "vast.toml", "--json"), run_cli("solve", "vast.toml")
    assert (counted.json["exact"], counted.json["lines"], solved.code) == (False, None, 2)
    assert all("keep one size for open" in each.err for each in (counted, solved))


def test_both_parts_of_a_session_are_reached_and_kept():
    before = open_session("both.gto")
    assert run_cli("show", "both.gto", "--json").json["player"] == "oop"
    assert run_cli("show", "both.gto", "--preflop", "--json").json["player"] == "BTN"
    assert run_cli("solve", "both.gto", "--target", 0, "--iterations", 2, "-o", "both.gto").code == 0
    assert run_cli("solve", "both.gto", "--preflop", "--iterations", 30, "-o", "both.gto").code == 0
    after = open_session("both.gto")
    assert (after.solution.iteration, after.preflop.solution.iteration) == (before.solution.iteration + 2, 30)
    assert (after.notes, after.preflop.line) == (before.notes, before.preflop.line)
    locked = after.inputs | {"lock": [{"line": "", "play": {"x": 1}}]}
    save_session(replace(after, inputs=locked), "both.gto")
    assert run_cli("exploit", "both.gto", "--hero", "ip", "-o", "both.gto").code == 0
    assert preflop_of("both.gto").history == after.preflop.solution.history


def test_ctrl_c_keeps_what_there_is_but_not_in_place_of_a_better_solve(monkeypatch):
    def interrupted(*arguments, **keys):
        return gtosolver.solve_preflop(*arguments, **keys, on_check=lambda _: ctrl_c())

    assert run_cli("solve", "game.toml", "-o", "whole.gto").code == 0
    monkeypatch.setattr(preflop_runs, "solve_preflop", interrupted)
    result = run_cli("solve", "game.toml", "-o", "a.gto")
    assert (result.code, "not checked" in result.out, preflop_of("a.gto").iteration > 0) == (130, True, True)
    before = preflop_of("whole.gto").history
    result = run_cli("solve", "whole.gto", "-o", "whole.gto")
    assert (result.code, "is kept" in result.err, preflop_of("whole.gto").history) == (130, True, before)


def test_refining_saves_each_round_and_goes_on_after_a_stop(monkeypatch):
    saved = []

    def flops(solution, count, threads, progress):
        """Flops that bear the model out. Ctrl-C comes after the first one of the second round."""
        saved.append(preflop_of("a.gto").refined_flops)
        if len(saved) == 2:
            count = ctrl_c() or 1
        nothing = 0 * solution.strategy[:2]
        return {int(solution.tree.heads_up_flops[0]): RefinedFlop(saved[-1] + count, nothing, nothing)}

    monkeypatch.setattr(refining, "_solve_flops", flops)
    refine = ("--target", 0.1, "--json", "--refine")
    assert run_cli("solve", "hu-10bb", "-o", "a.gto", *refine, 500).code == 130
    assert run_cli("solve", "hu-10bb", "-o", "a.gto", *refine, 4).json["refined_flops"] == 105
    assert run_cli("solve", "a.gto", *refine, 5).json["refined_flops"] == 110
    assert run_cli("solve", "a.gto", "-o", "a.gto", "--iterations", 40, "--json").json["refined_flops"] == 110
    assert (saved, preflop_of("a.gto").refined_flops) == ([0, 100, 101, 105], 110)


def test_a_session_without_a_solve_is_solved_or_read_as_a_common_game():
    save_session(Session({}, preflop=PreflopSession({"preflop": {"players": 2, "stacks": 20}})), "a.gto")
    assert run_cli("show", "a.gto", "--range", "f").out == run_cli("show", "hu-20bb", "--range", "f").out
    assert run_cli("solve", "a.gto", "--iterations", 2, "-o", "a.gto").code == 0
    assert preflop_of("a.gto").iteration == 2


def test_commands_on_a_spot_load_nothing_of_the_preflop_solver():
    program = (
        f"import atexit, sys; sys.path[:] = {sys.path!r}; from gtodesk.cli import convert, solve, tree; "
        "from gtodesk.cli.main import main; "
        "atexit.register(lambda: print([name for name in sys.modules if 'preflop' in name])); main()"
    )
    shown = subprocess.check_output([sys.executable, "-c", program, "show", "river.gto"], encoding="utf-8")
    assert shown.endswith("\n[]\n")


NEEDS_A_SPOT = "a preflop game, and this needs a spot after the flop"
REFUSALS = {
    "solve game.toml --quick": "--quick is for a spot",
    "solve game.toml --keep turn": "--keep is for a spot",
    "solve game.toml --view-only": "--view-only is for a spot",
    "solve game.toml --target -1": "gains in big blinds",
    "solve game.toml --iterations -1": "0 or more",
    "solve game.toml --refine 5": "add -o",
    "solve game.toml --refine 5 -o a.gto": "nothing to refine",
    "solve alone.gto --refine 5 --iterations 5": "leave out --iterations",
    "solve river.gto --refine 5": "--refine is for a preflop game",
    "solve spot.toml --preflop": "--preflop is for a preflop game",
    "solve game.toml -o game.toml": "is a preflop game file",
    "solve game.toml -o spot.toml": "is a spot file",
    "solve game.toml -o river.gto": "holds a solved spot",
    "solve game.toml -o both.gto": "holds a solved spot",
    "solve game.toml -o no/a.gto": "Cannot write",
    "solve spot.toml -o game.toml": "is a preflop game file",
    "solve spot.toml -o alone.gto": "holds a solved preflop game",
    "solve river.gto -o both.gto": "holds a solved preflop game",
    "exploit spot.toml --hero ip -o both.gto": "holds a solved preflop game",
    "show game.toml": "has not been solved yet",
    "show 6max-99bb": "Choose from: 6max-20bb",
    "show alone.gto --line r7": 'BTN cannot play "r7"',
    "show alone.gto --range x": 'BTN cannot play "x"',
    "show alone.gto --range=": "takes one action",
    "show alone.gto --seat CO": "not a seat of this table",
    "show alone.gto --to pio": "--to goes with",
    "show alone.gto --subtree a.json": "--subtree is for a spot",
    "show both.gto --line f": "add --preflop",
    "show river.gto --seat BB": "--seat is for a preflop game",
    "convert alone.gto --board Qs9h6h": "give the --line",
    "convert alone.gto --line f --board Qs9h6h": "SB is to act",
    "convert alone.gto --to game --board Qs9h6h": "writes the whole game",
    "convert alone.gto --to game -o spot.toml": "is a spot file",
    "convert spot.toml -o game.toml": "is a preflop game file",
    "convert spot.toml --line f": "--line is for a preflop game",
    **{
        f"{command} {source}": NEEDS_A_SPOT
        for command in ("cost", "exploit --hero ip", "batch --flops 25 -o out")
        for source in ("game.toml", "alone.gto", "hu-10bb")
    },
}


@pytest.mark.parametrize("command", REFUSALS)
def test_bad_input_names_its_cause_and_changes_no_file(command, tmp_path):
    before, result = contents(tmp_path), run_cli(*command.split())
    assert (result.code, result.out, contents(tmp_path)) == (2, "", before)
    assert REFUSALS[command] in result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[preflop]\nplayers = 2\nstacks = 10,5", "The game file is not valid TOML"),
        (PUSH_FOLD + 'three_bet = "allin."', "write sizes like 3x, 9bb, 75% or allin."),
        ("players = 6\nstacks = 100", "no [preflop] section"),
        ("[preflop]\nplayers = 2\nstack = 10", 'Did you mean "stacks"'),
        ("[preflop]\nplayers = 10\nstacks = 10", "preflop.players: A table has 2 to 9"),
    ],
)
def test_a_faulty_game_file_is_not_taken_for_a_spot(text, cause, tmp_path):
    (tmp_path / "game.toml").write_text(text, "utf-8")
    assert all(cause in run_cli(command, "game.toml").err for command in ("solve", "tree", "show"))
