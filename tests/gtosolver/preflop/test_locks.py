"""Preflop locks: where each form holds, how they combine, and that the best response keeps to them."""

import numpy as np
import pytest

from gtosolver.cards.cards import CELL_NAMES
from gtosolver.errors import InputError
from gtosolver.preflop import by_class, make_game
from tests.support.preflop import lines_of, solved


def play(solution, hand, line=""):
    return by_class(solution.view(line, values=False).strategy)[:, CELL_NAMES.index(hand)]


def test_a_play_is_fixed_and_other_hands_stay_free():
    lock = {"line": "", "hands": "AA,72o", "play": {"f": 0.25, "a": 0.75}}
    solution = solved(2, 10, push_fold=True, lock=[lock])
    assert [play(solution, hand)[1] for hand in ("AA", "72o", "KK", "82o")] == pytest.approx(
        [0.75, 0.75, 1, 0], abs=1e-3
    )
    assert (solution.view(values=False).locked.sum(), solution.view("a", values=False).locked.sum()) == (
        18,
        0,
    )


def test_the_big_blind_never_three_bets_light():
    lock = {"seat": "BB", "facing": "open", "never": "raise", "except": "TT+,AQ+"}
    solution, bound = solved(3, 30, 20, lock=[lock]), []
    for line in lines_of(solution):
        view = solution.view(line, values=False)
        raises = [action.kind.value == "raise" for action in view.actions]
        if view.actor == 2 and view.position.state.raises == 1 and any(raises):
            bound.append(line)
            assert view.locked.sum() == 1326 - 62
            assert not view.strategy[raises][:, view.locked].any()
        else:
            assert not view.locked.any()
    assert {"r2 f", "r2 c", "f r3"} <= set(bound)
    assert play(solution, "KK", "r2 f")[2:].sum() > 0


@pytest.mark.parametrize(
    ("never", "barred"),
    [("fold", [0]), ("call", [1]), ("raise", [2, 3]), ("allin", [3]), ("fold, allin", [0, 3])],
)
def test_each_word_bars_its_actions(never, barred):
    solution = solved(2, 12, 0, lock=[{"line": "", "never": never}])
    assert np.flatnonzero(play(solution, "T9s") == 0).tolist() == barred


def test_a_seat_s_lock_yields_where_it_would_leave_no_action():
    solution = solved(2, 12, 0, lock=[{"seat": "BB", "never": "fold, call"}])
    assert play(solution, "72o", "r2").tolist() == [0, 0, 1]
    assert play(solution, "72o", "a").tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"never": "fold"}, {"never": "allin"}, [0, 0.5, 0.5, 0]),
        ({"never": "fold, call"}, {"never": "raise"}, [0.5, 0.5, 0, 0]),
        ({"never": "fold"}, {"play": {"f": 1}}, [1, 0, 0, 0]),
        ({"play": {"c": 1}}, {"play": {"r2": 0.5, "a": 0.5}}, [0, 0, 0.5, 0.5]),
        ({"play": {"r2": 1}}, {"never": "fold"}, [0, 0, 1, 0]),
        ({"play": {"f": 0.2, "c": 0.2, "r2": 0.6}}, {"never": "fold"}, [0, 0.25, 0.75, 0]),
        ({"play": {"a": 1}}, {"never": "raise"}, [0.5, 0.5, 0, 0]),
    ],
)
def test_overlapping_locks(first, second, expected):
    solution = solved(2, 12, 0, lock=[{"line": "", **first}, {"line": "", "hands": "KK+", **second}])
    alone = solved(2, 12, 0, lock=[{"line": "", **first}])
    assert play(solution, "AA") == pytest.approx(expected)
    assert play(solution, "QQ") == pytest.approx(play(alone, "QQ"))


@pytest.mark.parametrize("lock", [{"line": "a", "play": {"f": 1}}, {"seat": "BB", "never": "call"}])
def test_a_locked_seat_is_exploited_and_has_nothing_to_gain(lock):
    solution = solved(2, 10, push_fold=True, lock=[lock])
    assert solution.accuracy.ev == pytest.approx((1, -1), abs=1e-4)
    assert solution.accuracy.gains == pytest.approx((0, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ({"line": "f", "never": "fold"}, "Nobody acts there"),
        ({"line": "a", "never": "raise"}, "bars none"),
        ({"line": "", "play": {"r9": 1}}, "is not one of f, c, r2"),
        ({"line": "", "hands": "AsKs", "never": "fold"}, "all suits are alike"),
        ({"seat": "BB", "hands": "AA", "except": "KK+", "never": "fold"}, "no hand to lock"),
    ],
)
def test_a_lock_that_does_not_fit_is_refused(lock, message):
    with pytest.raises(InputError, match=message):
        make_game(players=2, stacks=12, lock=[lock])


@pytest.mark.parametrize(
    "lock",
    [
        {"seat": "SB", "facing": "limp", "never": "fold"},
        {"seat": "BB", "never": "raise"},
        {"seat": "BB", "never": "fold, call"},
    ],
    ids=["no such decision", "bars nothing", "bars all"],
)
def test_a_seat_s_lock_that_applies_nowhere_is_refused(lock):
    with pytest.raises(InputError, match=f"Lock 2 applies nowhere: {lock['seat']} has no decision"):
        solved(2, 10, 0, push_fold=True, lock=[{"seat": "SB", "never": "fold"}, lock])
