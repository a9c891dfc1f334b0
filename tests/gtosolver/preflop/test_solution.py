"""Solving a preflop game, viewing it and storing it. All of this holds for any flop model."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from gtosolver.arrays import weighted_mean
from gtosolver.errors import Cancelled, InputError
from gtosolver.preflop import betting, by_class, game_from_table, make_game, solve_preflop
from gtosolver.preflop.solution import RARE_ACTION
from gtosolver.preflop.solver import default_target
from gtosolver.preflop.tree import estimate_nodes
from gtosolver.progress import ProgressToken
from tests.support.preflop import BUBBLE, lines_of, random_table, reopened, solved


@pytest.fixture(scope="module")
def three_way():
    return solved(3, [25, 9, 18], 70, ante=0.1)


def test_an_action_is_worth_its_node_less_what_it_costs(three_way):
    views = {line: three_way.view(line) for line in lines_of(three_way)}
    for line, view in views.items():
        if (seat := view.actor) is None:
            continue
        assert view.strategy.sum(axis=0) == pytest.approx(1)
        assert view.ranges[seat].ev == pytest.approx((view.strategy * view.action_ev).sum(axis=0), abs=1e-4)
        for action, ev in zip(view.actions, view.action_ev, strict=True):
            child = views[f"{line} {action.word}".strip()]
            if action.word == "f":
                assert not ev.any()
                assert np.isnan(child.ranges[seat].ev).all()
            else:
                assert ev == pytest.approx(child.ranges[seat].ev - (child.pot - view.pot), abs=1e-4)


def test_the_first_view_agrees_with_the_accuracy(three_way):
    evs = [
        each.ev.mean() - posted for each, posted in zip(three_way.view().ranges, (0.1, 0.6, 1.1), strict=True)
    ]
    assert evs == pytest.approx(three_way.accuracy.ev, abs=1e-5)
    assert sum(evs) == pytest.approx(0, abs=0.005)
    assert three_way.accuracy.total_gain < three_way.history[0].total_gain / 50
    assert by_class(three_way.view().strategy)[0, 0] < 1e-3


def test_the_last_seat_in_wins_the_pot(three_way):
    view = three_way.view("r2 f f")
    assert (view.actor, view.strategy.shape, view.stacks) == (None, (0, 1326), (22.9, 8.4, 16.9))
    assert view.ranges[0].ev == pytest.approx(3.8)


def test_an_all_in_is_worth_its_equity():
    view = solved(2, 10, push_fold=True).view("a c")
    for each in view.ranges:
        assert each.ev == pytest.approx(20 * each.equity, abs=1e-4)


def test_the_rake_is_all_that_leaves_the_table():
    free, raked = (solved(2, 30, rake={"rate": rate, "cap": 1}).accuracy.ev for rate in ("0%", "10%"))
    assert sum(free) == pytest.approx(0, abs=0.01)
    assert -1 < sum(raked) < -0.03


def test_a_line_that_is_locked_away_has_no_evs_for_those_who_would_meet_it():
    solution = solved(2, 30, 10, lock=[{"line": "", "never": "raise"}])
    for line in ("r2", "r2 c", "r2 a", "r2 a c"):
        view = solution.view(line)
        assert np.isnan(view.ranges[1].ev).all()
        assert np.isfinite(view.ranges[0].ev).all()
        assert (view.line_frequency, view.is_rare, view.range_of(0).combos) == (0, True, 0)
    assert np.isnan(solution.view("r2").action_ev).all()
    never_called = solved(2, 10, 5, push_fold=True, lock=[{"line": "a", "never": "call"}]).view("a c")
    assert np.isnan(never_called.ranges[0].ev).all()


@pytest.mark.parametrize(("players", "stacks", "ante"), [(4, 20, 0.125), (2, 7, 0)])
def test_a_move_that_no_hand_makes_is_well_answered(players, stacks, ante):
    solution = solved(players, stacks, 250, ante=ante)
    views = [solution.view(line) for line in lines_of(solution)]
    losses = [
        weighted_mean(view.action_ev.max(axis=0) - own.ev, own.reach) / view.pot
        for view in views
        if view.line_frequency < 0.01 and view.actions
        for own in [view.ranges[view.actor]]
    ]
    assert losses
    assert np.mean(losses) < 0.001
    assert max(losses) < 0.01


def test_trembles_come_from_the_hands_that_lose_least_and_keep_to_locks():
    view = solved(4, 20, 250, ante=0.125, lock=[{"line": "", "hands": "AQs", "never": "allin"}]).view()
    losses, moving_in = view.action_ev.max(axis=0) - view.action_ev[-1], view.strategy[-1]
    assert RARE_ACTION / 10 < view.frequencies[-1] < RARE_ACTION
    assert weighted_mean(losses, moving_in) < losses.mean() / 2
    assert not moving_in[view.locked].any()


@pytest.mark.parametrize("stacks", [[2, 40, 15, 10], [40, 40, 30, 10]])
def test_trembles_do_not_keep_a_satellite_from_its_target(stacks):
    game = make_game(players=4, stacks=stacks, push_fold=True, tournament={"prizes": [1, 1, 1]})
    assert solve_preflop(game, threads=1, deals=0).accuracy.total_gain <= default_target(game)


def test_random_games_solve_and_can_be_viewed_and_stored(tmp_path):
    random, count = Random(3), 0
    while count < 30:
        table = random_table(random, 6) | random.choice(
            [{}, {"rake": {"rate": "5%"}}, {"tournament": BUBBLE}]
        )
        if estimate_nodes(game := game_from_table(table), 20) > 500:
            continue
        solution, count = solve_preflop(game, 0, 12, threads=1, deals=0), count + 1
        assert solution.accuracy.total_gain <= solution.history[0].total_gain / 3 + 1e-4, table
        assert len(table) > 1 or abs(sum(solution.accuracy.ev)) < 0.01 * (1 + game.pot / 1000), table
        view = reopened(solution, tmp_path).view()
        while view.actions:
            assert np.isfinite(view.action_ev).all(), table
            (action,) = random.choices(view.actions, view.frequencies)
            view = solution.view(f"{view.line} {action.word}")


def test_threads_do_not_change_the_result():
    game = make_game(players=5, stacks=30)
    one, three = (solve_preflop(game, iterations=6, threads=threads, deals=1) for threads in (1, 3))
    assert one.tree.size > 1000
    assert np.array_equal(one.strategy, three.strategy)
    assert (one.history, one.real_deal_gains) == (three.history, three.real_deal_gains)


def test_hurrying_keeps_what_there_is_and_snapshots_stay_as_they_were():
    token, seen = ProgressToken(), []

    def on_check(solution):
        seen.append((solution, solution.strategy.copy()))
        token.hurried.set()

    game = make_game(players=2, stacks=20)
    solution = solve_preflop(game, 0, progress=token, on_check=on_check)
    ((early, strategy),) = seen
    assert early.iteration <= solution.iteration == solution.accuracy.iteration <= early.iteration + 1
    assert solution.real_deal_gains is None
    assert np.array_equal(early.strategy, strategy)
    with pytest.raises(Cancelled):
        solve_preflop(game, progress=token)


@pytest.mark.parametrize("stage", ["Solving", "Checking on real deals"])
def test_cancelling(stage):
    token = ProgressToken(lambda _, text: text == stage and token.cancel())
    with pytest.raises(Cancelled):
        solve_preflop(make_game(players=3, stacks=8), iterations=5, progress=token)


@pytest.mark.parametrize("keys", [{"target": -1}, {"target": np.nan}, {"iterations": -1}, {"deals": -1}])
def test_a_senseless_goal_is_refused(keys):
    with pytest.raises(InputError, match="not"):
        solve_preflop(make_game(players=2, stacks=8), **keys)


def test_winner_takes_all_is_played_as_chips(three_way):
    solution = solved(3, [25, 9, 18], 70, ante=0.1, tournament={"others": [48], "prizes": [1000]})
    assert np.array_equal(solution.strategy, three_way.strategy)
    assert solution.prize_ev == pytest.approx(10 * (np.array([25, 9, 18]) + three_way.accuracy.ev))


@pytest.mark.parametrize("keys", [{}, {"bounties": [10, 20, 5, 15], "progressive": True}])
def test_the_prizes_expected_add_up_to_the_pool(keys):
    solution = solved(4, [20, 6, 12, 15], tournament={"prizes": [50, 30, 20], **keys})
    assert sum(solution.prize_ev) == pytest.approx(100 + sum(keys.get("bounties", [])), rel=0.001)


@pytest.mark.parametrize("shortest", [0.5, 4])
def test_on_a_satellite_s_bubble_any_hand_goes_all_in_and_even_aces_fold(shortest):
    """It is an equilibrium too if the big blind would call at random and so is never asked to."""
    satellite = {"others": [20, 20, shortest], "prizes": [1, 1, 1, 1]}
    solution = solve_preflop(make_game(players=2, stacks=20, push_fold=True, tournament=satellite), deals=0)
    assert solution.view().frequencies[1] > 0.99
    assert solution.view("a").frequencies[1] < 0.001
    assert solution.accuracy.total_gain < 1e-4


def test_a_seat_that_is_all_but_safe_has_finite_evs():
    solution = solved(3, [200, 150, 2], 10, tournament={"others": [1] * 30, "prizes": [1] * 25})
    assert np.isfinite([*solution.accuracy.ev, *solution.accuracy.gains]).all()
    assert solution.prize_ev[:2] == pytest.approx((1, 1), abs=1e-3)


def test_in_a_field_of_a_thousand_the_bubble_tightens_a_call():
    def calls(paid):
        field = {
            "players": 1000,
            "average_stack": 25,
            "prizes": (300 + 1000 / np.arange(1, paid + 1)).tolist(),
        }
        return (
            solved(3, [30, 20, 10], push_fold=True, tournament=field).view("a f", values=False).frequencies[1]
        )

    assert calls(990) < calls(100) / 2


@pytest.mark.parametrize(("compact", "error"), [(False, 1e-4), (True, 0.01)])
def test_a_session_keeps_the_solution(compact, error, tmp_path):
    solution = solved(3, [12, 9, 18], tournament=BUBBLE, lock=[{"line": "", "hands": "AA", "play": {"a": 1}}])
    solution = replace(solution, real_deal_gains=(0.1, 0.2, 0.3))
    stored = reopened(solution, tmp_path, compact=compact)
    for name in ("game", "history", "iteration", "real_deal_gains", "prize_ev"):
        assert getattr(stored, name) == getattr(solution, name)
    assert abs(stored.strategy - solution.strategy).max() < error
    assert stored.view("r2").action_ev == pytest.approx(solution.view("r2").action_ev, abs=5 * error)
    assert by_class(stored.view().strategy)[:, 0].tolist() == [0, 0, 1]


def test_a_stored_game_keeps_its_lines_and_locks_when_default_sizes_change(tmp_path, monkeypatch):
    solution = solved(2, 50, 5, lock=[{"line": "r2.5", "hands": "AA", "play": {"c": 1}}])
    monkeypatch.setitem(betting._LATE_OPENS, "BTN", 2.2)
    view = reopened(solution, tmp_path).view("r2.5")
    assert view.locked.sum() == 6
    assert view.action_ev == pytest.approx(solution.view("r2.5").action_ev, abs=1e-3)
