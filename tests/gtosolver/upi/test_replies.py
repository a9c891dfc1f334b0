"""Replies on hands and lines, and changes of a strategy, against values that were worked out by hand."""

import numpy as np
import pytest

from gtosolver.cards.cards import CELL_NAMES, COMBO_NAMES
from gtosolver.io.pio import pio_script
from tests.support.solved import FLOP, spot_of
from tests.support.upi import everywhere, fault

SOLVE = ("go 30 steps", "wait_for_solver")
# On the river AA bets the pot, with a bluff for every two such bets, and KK calls half the time.
POLAR = (
    *("set_range OOP AsAh,QsQh", "set_range IP KsKh", "set_board 2c3d7h8s9d", "set_pot 0 0 100"),
    *("set_eff_stack 100", "clear_lines", "add_line 100", "build_tree", "set_accuracy 0.01"),
)


def of(hand, numbers):
    return numbers[..., COMBO_NAMES.index(hand)]


@pytest.mark.parametrize(
    ("board", "hands"),
    [
        ("Kd8s3c", "AsAh overpair no_draw, AdKs top_pair no_draw, QhQd underpair no_draw"),
        ("Kd8s3c", "9d8d 2nd-pair bdfd_2card, 5h5d 3rd-pair no_draw, 4h3h 3rd-pair no_draw"),
        ("Kd8s3c", "2h2d low_pair no_draw, Ks8h two_pair no_draw, 8h8d set no_draw, Ah2h ace_high no_draw"),
        ("9h8h2c", "JhTh nothing combo_draw, AhKh ace_high flush_draw, Kh3d king_high bdfd_1card"),
        ("9h8h2c", "JsTd nothing 8out_straight_draw, QsJd nothing 4out_straight_draw"),
        ("Kc7h7dJh", "KsJs top_pair no_draw, As7s trips no_draw, Ks7s fullhouse no_draw, 7s7c quads no_draw"),
        ("Kc7h7dJh", "2d2c low_pair no_draw, 8d8c 3rd-pair no_draw, AhQh ace_high combo_draw"),
        ("KsQsJsTs9s", "As2c straight_flush no_draw, AhAd nothing no_draw"),
        ("9c8d7h6s5c", "9d2c straight no_draw, AhKd nothing no_draw"),
        ("KhKd4c4s", "3d3c nothing no_draw, AsAh overpair no_draw, Ac4h fullhouse no_draw"),
        ("AsAdAh", "KcQd king_high no_draw, 2d2c fullhouse no_draw, Ac2d quads no_draw"),
    ],
)
def test_categories_follow_pios_rules(upi, board, hands):
    names, numbers = (
        [line.split() for line in upi("show_category_names")],
        upi.numbers(f"show_categories {board}"),
    )
    assert list(map(len, names)) == [19, 7]
    for hand, *wanted in map(str.split, hands.split(", ")):
        assert [kind[int(place)] for kind, place in zip(names, of(hand, numbers), strict=True)] == wanted, (
            hand
        )
    blocked = [board[:2] in name for name in COMBO_NAMES]
    assert ((0, -(len(board) < 10)) == numbers[:, blocked].T).all()


def test_equities_need_no_tree_and_count_each_runout(upi):
    upi("free_tree", "set_range OOP AsAh:0.5", "set_range IP KsKh", "set_board 2c3d7h8s")
    assert of("AsAh", upi.numbers("calc_eq OOP")) == pytest.approx([42 / 44, 0.5 * 44])
    assert upi("calc_eq_pp IP") == ["EV: 4.545455", "KsKh: 4.55; 22.00", ""]
    assert of("KsKh", upi.numbers("calc_eq IP"))[0] == pytest.approx(2 / 44)
    assert upi("build_tree", "calc_eq_node IP r:0")[:2] == upi("calc_eq IP")
    assert upi("calc_eq_pp IP r:0:c:c:Kd")[0] == "EV: 100.000000"
    upi("set_board 2c3d7h")
    assert of("AsAh", upi.numbers("calc_eq OOP"))[1] == 0.5 * 45 * 44


def test_preflop_equities_come_in_pios_order(upi):
    order = upi("show_preflop_order")[0].split()
    assert " ".join(order[:9]) == "AA AKs AKo KK AQs AQo KQo KQs QQ"
    assert sorted(order) == sorted(CELL_NAMES)
    *rows, total = upi("set_range OOP AA,AsKs:0.5", "set_range IP KK", "calc_eq_preflop OOP")
    equity, matchups = np.array([row.split() for row in rows], float)
    assert equity[:2] == pytest.approx([0.81946, 0.34106], abs=1e-5)  # as in every published table
    assert (matchups[:3].tolist(), np.isnan(equity[2:]).all()) == ([36, 1.5, 0], True)
    assert float(total) == pytest.approx(equity[:2] @ [36, 1.5] / 37.5)
    assert "all suits alike" in upi("set_range IP KhKd", "calc_eq_preflop OOP")[0]


def test_settings_show_what_was_set(upi):
    assert upi("set_accuracy 0.25", "set_threads 1", "show_settings") == [
        *("accuracy: 0.250000", "accuracy mode: chips", "thread_no: 1")
    ]


def test_listings_for_people(upi):
    upi(*POLAR, f"set_strategy r:0 {everywhere(0.25, 0.75)}")
    assert upi("show_strategy_pp r:0") == ["AsAh:   0.250000  0.750000", "QsQh:   0.250000  0.750000", ""]
    # KK calls half the time: AA wins 100 or 200, and QQ wins 100 or loses 100.
    assert upi("calc_ev_pp OOP r:0:b100") == ["EV: 75.000000", "AsAh: 150.00; 0.25", "QsQh: 0.00; 0.25", ""]


def test_a_lines_frequency_and_matchups_are_over_every_runout(upi):
    upi("clear_lines", *fault("global-freq"), "add_line 0 0 30", "build_tree")
    for line in ("r:0:c:c:?:b30", "r:0:c:c:As:b30", "r:0:c:c:b30"):
        assert upi.numbers(f"calc_line_freq {line}").item() == pytest.approx(0.25)
        assert upi.numbers(f"calc_matchups_line {line}").item() == pytest.approx(241 / 4)
    assert upi("calc_line_freq r") == ["1"]
    assert upi.numbers("calc_matchups_line r:0:c:c:As").item() == pytest.approx(241 / 2)
    upi(*SOLVE)
    cards = upi("show_children r:0:c:c")[1::8]
    each = sum(upi.numbers(f"calc_global_freq {card}:b30").item() for card in cards)
    assert upi.numbers("calc_line_freq r:0:c:c:?:b30").item() == pytest.approx(each / 44)
    assert upi.numbers("calc_matchups_line r:0:c:c:?:b30").item() == pytest.approx(241 * each / 44)


def test_rounding_goes_by_the_largest_remainder_on_one_street_for_one_player(upi):
    facing, river = "r:0:b50", "r:0:b50:c:Ah:b150"
    upi(*(f"set_strategy {node} {everywhere(0.15, 0.3, 0.55)}" for node in (facing, river)))
    upi(
        f"set_strategy r:0 {everywhere(0.3, 0.7)}",
        f"set_strategy r:0:c {everywhere(0.4, 0.6)}",
        "lock_node r:0:c",
    )

    def shown():
        hands = (("r:0", "8d8c"), ("r:0:c", "9d9c"), (facing, "9d9c"), (river, "9d9c"))
        return np.concatenate([of(hand, upi.numbers(f"show_strategy {node}")) for node, hand in hands])

    assert upi("round_up_to IP 4 turn") == ["round_up_to ok!"]
    assert shown() == pytest.approx([0.3, 0.7, 0.4, 0.6, 0.25, 0.25, 0.5, 0.15, 0.3, 0.55], abs=1e-6)
    upi("round_up_to IP 1 river")
    assert shown()[-6:] == pytest.approx([0.25, 0.25, 0.5, 0, 0, 1], abs=1e-6)
    upi("set_equal_strats")
    assert shown() == pytest.approx([1 / 2] * 4 + [1 / 3] * 6, abs=1e-6)


def test_a_combo_lock_holds_its_hands_and_no_others(upi):
    queens = " ".join(str(int(name == "QsQh")) for name in COMBO_NAMES)
    upi(*POLAR, f"combo_lock_node r:0 {queens}", f"set_strategy r:0 {everywhere(0.25, 0.75)}")
    assert (upi("show_locked_combos r:0"), upi("show_node r:0")[5]) == ([queens, ""], "flags: COMBO_LOCKED")
    upi(f"set_strategy r:0 {everywhere(0.9, 0.1)}", "go", "wait_for_solver")
    bets = upi.numbers("show_strategy r:0")[0]
    assert [of("QsQh", bets), of("AsAh", bets)] == pytest.approx([0.9, 1], abs=1e-3)
    upi(f"combo_lock_node r:0 {everywhere(0)}", "go", "wait_for_solver")
    assert of("QsQh", upi.numbers("show_strategy r:0")[0]) == pytest.approx(0.5, abs=0.01)


def test_a_partial_solve_answers_the_ranges_that_come_and_changes_nothing_above(upi):
    assert upi(*POLAR, "solve_partial r:0") == ["solve_partial ok!"]
    assert of("KsKh", upi.numbers("show_strategy r:0:b100")) == pytest.approx([0.5, 0.5], abs=0.01)
    upi(f"set_strategy r:0 {everywhere(0.25, 0.75)}")  # Half the bets are bluffs.
    assert upi("solve_partial r:0:b100") == ["solve_partial ok!"]
    assert of("KsKh", upi.numbers("show_strategy r:0:b100")) == pytest.approx([1, 0], abs=1e-3)
    assert of("AsAh", upi.numbers("show_strategy r:0")) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize(("node", "other"), [("r:0:c:c:2d", 0.5), ("r:0:c:c", 1)])
def test_a_partial_solve_of_a_later_street(upi, node, other):
    upi(
        *POLAR, "set_board 3c3d7h8s", "clear_lines", "add_line 0 0 100", "build_tree", f"solve_partial {node}"
    )
    bets = upi.numbers("show_strategy r:0:c:c:2d")[0]
    assert [of("AsAh", bets), of("QsQh", bets)] == pytest.approx([1, 0.5], abs=0.01)
    assert of("AsAh", upi.numbers("show_strategy r:0:c:c:2c")[0]) == pytest.approx(other, abs=0.01)


def test_a_partial_solve_on_a_flop_is_the_solve_of_that_turn(upi):
    upi(*pio_script(spot_of(FLOP)).text.splitlines(), "set_accuracy 0.02", "solve_partial r:0:c:c:Qs")
    evs, matchups = upi.numbers("calc_ev OOP r:0:c:c:Qs")
    upi(*pio_script(spot_of(FLOP, board="Kh7h2hQs", flop=None, turn={"bet": "allin"})).text.splitlines())
    upi("go", "wait_for_solver")
    assert np.nansum(evs * matchups) / matchups.sum() == pytest.approx(upi.results()["EV OOP"], abs=0.1)
