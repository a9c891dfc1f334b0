import tracemalloc
from contextlib import closing

import numpy as np
import pytest

from gtosolver.cards.cards import COMBO_NAMES
from gtosolver.io.pio import pio_script
from gtosolver.io.session import Session, SessionExtra, save_session
from gtosolver.solution.quick import solve_quickly
from gtosolver.solution.solution import solve
from gtosolver.upi.arguments import read_lines
from gtosolver.upi.interpreter import Interpreter
from tests.support.reference import Reference, tournament_money
from tests.support.solved import FLOP, TURN, spot_of
from tests.support.upi import everywhere, fault


@pytest.mark.quick
def test_nodes_count_bets_across_streets(upi):
    assert upi("show_node r:0:b50:c:Ah:b150") == [
        *("r:0:b50:c:Ah:b150", "IP_DEC", "Kh 8h 5c 3s Ah"),
        *("150 50 100", "3 children", "flags:", ""),
    ]
    assert upi("show_children r:0:b50")[1::8] == ["r:0:b50:b300", "r:0:b50:c", "r:0:b50:f"]
    assert upi("show_children r:0:c:c")[1::8][:2] == ["r:0:c:c:As", "r:0:c:c:Ah"]
    types = [upi(f"show_node {node}")[1] for node in ("r", "r:0:c:c", "r:0:b50:f", "r:0:b50:b300:c")]
    assert types == ["ROOT", "SPLIT_NODE", "END_NODE", "END_NODE"]
    assert upi("show_all_lines")[:3] == ["r", "r:0", "r:0:b50"]


@pytest.mark.quick
def test_a_solve_announces_itself_between_replies(upi):
    upi("set_end_string END", "set_accuracy 0.005 fraction")
    upi.heard.clear()
    for command in ("go", "wait_for_solver"):
        upi.interpreter.run(command)
    lines = "".join(upi.heard).splitlines()
    assert lines[:4] == ["go ok!", "END", "SOLVER: started", "SOLVER:"]
    assert lines[-4:] == ["END", "SOLVER: stopped (required accuracy reached)", "wait_for_solver ok!", "END"]
    assert 0 < float(lines[-5].removeprefix("Exploitable for: ")) <= 0.5


@pytest.mark.quick
def test_it_answers_while_solving_and_stops_on_request_or_on_time(upi):
    upi("set_accuracy 0", "go")
    assert upi.numbers("show_strategy r:0").shape == (2, 1326)
    assert "solver is running" in upi("lock_node r:0")[0]
    assert upi("stop")[-2:] == ["SOLVER: stopped (requested)", "stop ok!"]
    assert upi("go 0.05 seconds", "wait_for_solver")[-1] == "wait_for_solver ok!"


@pytest.mark.quick
def test_evs_are_net_of_the_chips_put_in(upi):
    upi("go 30 steps", "wait_for_solver")
    totals = []
    for player in ("OOP", "IP"):
        evs, matchups = upi.numbers(f"calc_ev {player} r:0:c:b50")
        assert np.isnan(evs[COMBO_NAMES.index("3d2c")])
        totals.append(np.nansum(evs * matchups) / matchups.sum())
    assert sum(totals) == pytest.approx(100, abs=1e-3)


def test_a_set_strategy_shows_at_once_and_holds_only_if_locked(upi):
    node, aces = "r:0:c:c:2d", COMBO_NAMES.index("AsAd")
    upi("go 50 steps", "wait_for_solver")
    before, other = upi.numbers("show_strategy r:0"), upi.numbers("show_strategy r:0:c:c:2s")
    assert upi(f"set_strategy {node} {everywhere(0.25, 0.75)}") == ["set_strategy ok!"]
    assert upi.numbers(f"show_strategy {node}")[:, aces] == pytest.approx([0.25, 0.75])
    np.testing.assert_allclose(upi.numbers("show_strategy r:0"), before, atol=1e-6)
    np.testing.assert_allclose(upi.numbers("show_strategy r:0:c:c:2s"), other, atol=1e-6)
    upi(f"lock_node {node}", "go 50 steps", "wait_for_solver")
    assert upi.numbers(f"show_strategy {node}")[:, aces] == pytest.approx([0.25, 0.75], abs=1e-4)
    assert upi(f"show_node {node}")[5] == "flags: LOCKED"
    upi(f"unlock_node {node}", "go 50 steps", "wait_for_solver")
    np.testing.assert_allclose(upi.numbers("show_strategy r:0"), before, atol=1e-6)


@pytest.mark.quick
def test_rake_applies_to_a_tree_that_is_built(upi):
    upi("set_rake 0.05 3", "go 5 steps", "wait_for_solver")
    results = upi.results()
    assert results["EV OOP"] + results["EV IP"] == pytest.approx(97, abs=0.01)


@pytest.mark.parametrize("how", ["", "no_rivers"])
def test_a_dumped_tree_loads_again(upi, tmp_path, how):
    path = tmp_path / "my trée.gto"
    upi("add_info_line #Board#Kh 8h 5c 3s", "go 20 steps", "wait_for_solver")
    results, evs = upi.results(), upi.numbers("calc_ev IP r:0:c")
    assert upi(f'dump_tree "{path}" {how}', "free_tree", "reset_tree_info", "is_tree_present") == ["false"]
    assert upi(f'load_tree "{path}" fast', "show_tree_info") == ["#Board#Kh 8h 5c 3s"]
    assert upi.results() == results
    np.testing.assert_allclose(upi.numbers("calc_ev IP r:0:c"), evs, atol=1e-3)
    assert np.isfinite(upi.numbers("show_strategy r:0:c:c:2d")).all()
    assert upi("go 5 steps", "wait_for_solver")[-1] == "wait_for_solver ok!"


def test_a_file_with_damaged_info_is_refused(upi, tmp_path):
    save_session(Session(FLOP, extras=(SessionExtra("upi.info", 3),)), path := tmp_path / "a.gto")
    assert f"tree info in {path} is damaged: Expected `array`" in upi(f'load_tree "{path}"')[0]


def test_a_script_file_runs_until_its_first_error(upi, tmp_path):
    path = tmp_path / "script.txt"
    path.write_text(pio_script(spot_of(FLOP)).text, encoding="utf-16", newline="\r\n")
    assert upi(f'load_script_silent "{path}"', "show_board_no_iso") == ["Kh 7h 2h"]
    path.write_text(f'# again\nload_script "{path}"\nfree_tree')
    assert "deep" in upi(f'load_script "{path}"')[0]
    assert upi("show_effective_stack") == ["150"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fly END", 'Unknown command "fly"'),
        ("show_node", "wrong number of arguments"),
        ("show_node r:0:b51", "b50, c can come"),
        ("show_node r:0:c:c:Kh", "not out yet"),
        ("show_node x", "not a node id"),
        ("show_strategy r:0:c:c", "Nobody acts"),
        ("calc_ev BTN r:0", "oop or ip"),
        ("go many", "not a number"),
        ("go 100", "go 100 seconds or go 100 steps"),
        ("set_threads 0.5", "whole number"),
        ("show_node r:0:?", "b50, c can come"),
        ("add_line " + "1 " * 607, "limit is 606 actions"),
        ("go 1 years", "seconds or steps"),
        ("set_strategy r:0 1 0", "2 x 1326"),
        (f"set_strategy r:0 {everywhere(1, 1)}", "sum to 2"),
        ("set_board KhKh2c", "twice"),
        ('load_tree "open', "not closed"),
        ("round_up_to OOP 0 turn", "from 1 to"),
        ("round_up_to OOP 4 flop", "starts after the flop"),
        ("combo_lock_node r:0 1 0", "1326 numbers"),
        ("calc_line_freq r:0:c:c:?:b7", '"b7" cannot come'),
        ("show_categories Kh8h", "board"),
        ("force_line 7", "b7"),
        ("solve_all_splits rivers", "unsolved"),
        ("show_metadata missing.gto", "Cannot read"),
        ("load_script .", "not a file"),
        ("stdoutredi .", "not a file"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_command_answers_error_and_changes_nothing(upi, command, cause):
    error, end, *rest = upi("set_end_string END", command)
    assert rest == ["SOLVER: stopped (not started)"] * command.startswith("go ")
    assert (error.startswith("ERROR"), cause in error, end) == (True, True, "END")
    assert upi("", "# a comment") == []
    assert upi("show_node r:0")[1] == "OOP_DEC"


def test_a_line_that_is_added_again_comes_back_without_what_followed_it(upi):
    assert upi("clear_lines", *fault("add-after-remove"))[1::8] == ["r:0:c:b50", "r:0:c:c"]
    upi("add_line 0 50 150", "remove_line 0 50 0", "remove_line 0 50", "add_line 0 50 200", "build_tree")
    assert upi("show_children r:0:c:b50")[1::8] == ["r:0:c:b50:b200", "r:0:c:b50:c", "r:0:c:b50:f"]
    upi("remove_line 0 50 0", "add_line 0 50", "build_tree")
    assert upi("show_children r:0:c:b50")[1::8] == ["r:0:c:b50:b200", "r:0:c:b50:c"]


def test_a_rake_ends_with_the_tree_that_it_was_set_on(upi):
    def total(*commands):
        upi(*commands)
        return upi.results()["EV OOP"] + upi.results()["EV IP"]

    assert total("clear_lines", *fault("rake-carries-over")) == pytest.approx(100, abs=0.01)
    assert total("free_tree", "set_rake 0.1 4", "build_tree") == pytest.approx(96, abs=0.01)
    assert total("set_rake 0 0", "build_tree") == pytest.approx(100, abs=0.01)


def test_a_global_frequency_counts_what_the_dealt_cards_block(upi):
    shown = upi("clear_lines", *fault("global-freq"))
    assert shown[1:3] == ["OOP_DEC", "Kh 8h 5c 3s As"]
    assert upi("show_node r:0:b50:c:?:c")[1] == "IP_DEC"
    replies = ("calc_matchups_line r:0", "calc_global_freq r:0:c:c:?", "calc_global_freq r:0:c:c:As")
    assert [float(upi(command)[0]) for command in replies] == pytest.approx([241, 93 / 241, 93 / 241])


def test_quotes_around_a_whole_text_are_no_part_of_it(upi):
    assert upi('add_info_line #Note#a "b"', *fault("info-quotes")) == ['#Note#a "b"', "#Board#Kh 8h 5c"]
    assert upi('echo "a b"') == ["a b"]


def test_the_longest_line_of_actions_can_be_built_and_listed(upi):
    totals = " ".join(map(str, range(1, 607)))
    upi("clear_lines", "set_board Kh8h5c3s2d", "set_eff_stack 1000", f"add_line {totals}", "build_tree")
    assert max(line.count(":b") for line in upi("show_all_lines")) == 606
    assert upi("go 1 steps", "wait_for_solver", "calc_global_freq r:0") == ["1"]


def test_an_endless_line_is_refused_without_being_held(tmp_path):
    with (tmp_path / "input").open("wb") as file:
        file.seek(100_000_000)
        file.write(b"exit\necho " + b"a" * 1_999_995 + b"\nis_ready")
    heard = []
    tracemalloc.start()
    try:
        with (
            closing(Interpreter(heard.append)) as interpreter,
            (tmp_path / "input").open(encoding="utf-8") as stream,
        ):
            for line in read_lines(stream):
                interpreter.run(line)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()
    too_long = "ERROR: The line is too long: the limit is 2,000,000 characters.\n"
    assert heard == [too_long, "a" * 1_999_995 + "\n", "is_ready ok!\n"]


def test_a_quick_session_shows_its_nodes_but_no_results_until_go(upi, tmp_path, quick_for_all):
    save_session(Session(FLOP, solve_quickly(spot_of(FLOP))), tmp_path / "quick.gto")
    assert upi(f'load_tree "{tmp_path / "quick.gto"}"') == ["load_tree ok!"]
    assert upi.numbers("show_strategy r:0:c:c:3c").sum(axis=0).max() == pytest.approx(1, abs=1e-3)
    assert "quick solve" in upi("calc_results")[0]
    upi("go", "wait_for_solver")
    assert upi.results()["Exploitable for"] <= 0.003 * 60


BUBBLE = spot_of(
    TURN, chip=1, stack=None, tournament={"stacks": [300, 500], "others": [150, 900], "prizes": [50, 30, 20]}
)
RESET, *POINTS, SET_ICM = [line for line in pio_script(BUBBLE).text.splitlines() if "icm" in line]
SOLVE = ("go 20 steps", "wait_for_solver")


@pytest.fixture(scope="module")
def bubble():
    """The reference's EVs and best responses after 20 iterations, as money gained on the stack behind."""
    with solve(BUBBLE, 0, 20) as solution:
        reference = Reference(BUBBLE, solution.tree)
        worths = [reference.scale(player)[1] for player in (0, 1)]
        return (
            np.array([reference.ev(solution.strategy), reference.best_response_ev(solution.strategy)])
            * worths
        )


def total_ev(upi, *commands):
    upi(*commands)
    return upi.results()["EV OOP"] + upi.results()["EV IP"]


@pytest.mark.parametrize(
    "commands",
    [
        (RESET, *POINTS, SET_ICM),
        ("set_rake 0.05 3", SET_ICM, *POINTS, "set_rake 0 0"),
        ("free_tree", "set_rake 0.05 3", RESET, SET_ICM, *POINTS, "build_tree"),
        ("free_tree", SET_ICM, "build_tree", *POINTS),
        (*SOLVE, RESET, SET_ICM, *POINTS, "build_tree"),
        ("set_icm 900 900", *POINTS, *SOLVE, RESET, *POINTS, SET_ICM),
    ],
)
def test_icm_is_set_in_any_order_and_evs_are_money(upi, bubble, commands):
    for command in commands:
        assert "ERROR" not in "".join(upi(command)), command
    upi(*SOLVE)
    _, *figures, exploitable = upi.results().values()
    assert figures == pytest.approx(bubble.ravel(), abs=1e-3)
    assert exploitable == pytest.approx((bubble[1] - bubble[0]).mean(), abs=1e-3)


def test_under_icm_a_fold_costs_the_money_that_its_chips_were_worth(upi):
    upi(*POINTS, SET_ICM)
    evs, _ = upi.numbers("calc_ev OOP r:0:b50:b300:f")
    lost = tournament_money(BUBBLE, 0, 0, 50) - tournament_money(BUBBLE, 0, 0, 0)
    assert (np.nanmin(evs), np.nanmax(evs)) == pytest.approx((lost, lost), abs=1e-4)


def test_under_icm_an_accuracy_in_chips_is_money(upi):
    upi(*POINTS, SET_ICM, "set_accuracy 0.01", "go", "wait_for_solver")
    assert 0.001 < upi.results()["Exploitable for"] <= 0.01


def test_icm_ends_with_rake_a_reset_or_the_tree_that_it_was_solved_on(upi, tmp_path):
    in_money = total_ev(upi, *POINTS, SET_ICM, *SOLVE, f'dump_tree "{tmp_path / "a.gto"}"')
    assert in_money < 10
    assert total_ev(upi, "build_tree") == pytest.approx(100, abs=0.01)
    assert total_ev(upi, SET_ICM, "set_rake 0.05 3") == pytest.approx(97, abs=0.01)
    assert total_ev(upi, SET_ICM, *SOLVE, RESET) == pytest.approx(100, abs=0.01)
    assert total_ev(upi, f'load_tree "{tmp_path / "a.gto"}"') == pytest.approx(in_money, abs=1e-3)


def test_icm_that_is_not_whole_is_never_solved_as_chips(upi):
    assert "two points or more for OOP" in upi(SET_ICM, "go")[0]
    assert "effective stack is 300" in upi(*POINTS, "set_icm 200 500", "go")[0]
    assert upi("set_icm_point OOP 5")[0].startswith("ERROR")


def test_a_solve_that_stalls_says_so(upi, monkeypatch):
    monkeypatch.setattr("gtosolver.solution.solution.MAX_ITERATIONS", 3)
    upi(*POINTS, SET_ICM)
    for command in ("go", "wait_for_solver"):
        upi.interpreter.run(command)
    assert "SOLVER: stopped (iteration limit reached)\n" in upi.heard
