"""Games of all-in or fold, against published solutions and against a simulator that deals real cards."""

import numpy as np
import pytest

from gtosolver.preflop import locate_line, make_game, solve_preflop
from tests.support.preflop import BUBBLE, simulate, solved


def played(solution, line):
    return 100 * (1 - solution.view(line, values=False).frequencies[0])


@pytest.mark.parametrize(
    ("depth", "all_in", "call", "ev"),
    [(5, 71.5, 62.1, 0.056201), (10, 58.3, 37.4, -0.045371), (15, 45.7, 28.5, -0.127227)],
)
def test_heads_up(depth, all_in, call, ev):
    solution = solve_preflop(make_game(players=2, stacks=depth, push_fold=True), deals=0)
    assert solution.accuracy.ev == pytest.approx((ev, -ev), abs=0.0002)
    assert [played(solution, line) for line in ("", "a")] == pytest.approx([all_in, call], abs=0.5)


def test_three_players_as_ganzfried_and_sandholm():
    solution = solve_preflop(make_game(players=3, stacks=7.5, push_fold=True), deals=0)
    published = {"": 35.5, "f": 63.3, "a": 23.4, "a f": 30.8, "f a": 46.6, "a c": 19.7}
    assert {line: played(solution, line) for line in published} == pytest.approx(published, abs=2)


def test_nine_players_as_hrc_with_bunching():
    solution = solve_preflop(make_game(players=9, stacks=7.5, ante=0.1, push_fold=True), deals=0)
    lines = [*("f " * folds for folds in (0, 4, 5, 6, 7)), "f " * 7 + "a"]
    assert [played(solution, line) for line in lines] == pytest.approx(
        [17.3, 29.9, 32.8, 41.3, 69.3, 52.5], abs=2
    )


KNOCKOUT = BUBBLE | {"bounties": [10, 25, 5], "other_bounties": [5, 8], "progressive": True}


@pytest.mark.parametrize(
    ("stacks", "keys"),
    [
        ([8, 5], {"ante": 0.2, "rake": {"rate": "10%", "cap": 1}}),
        ([3, 9, 6], {"big_blind_ante": 1}),
        ([8, 5, 12, 7, 4, 9], {"ante": 0.25, "straddle": 2, "rake": {"rate": "5%"}}),
        ([9, 4, 14], {"ante": 0.125, "tournament": BUBBLE}),
        ([9, 4, 14], {"tournament": KNOCKOUT}),
    ],
)
def test_the_evs_are_those_of_real_deals(stacks, keys):
    """No two seats with chips may meet on a flop here: a call that keeps some back is locked away."""
    covering = [{"line": line, "never": "call"} for line in calls_that_keep_chips(stacks, keys)]
    solution = solved(len(stacks), stacks, 60, push_fold=True, **keys, lock=covering)
    results = simulate(solution)
    batches = results.reshape(100, -1, len(stacks)).mean(axis=1)  # Deals on one board are not independent.
    errors = batches.std(axis=0) / 10
    assert errors.max() < 0.015
    assert (abs(results.mean(axis=0) - (solution.prize_ev or solution.accuracy.ev)) < 3.5 * errors).all()


def calls_that_keep_chips(stacks, keys):
    game, waiting = make_game(players=len(stacks), stacks=stacks, push_fold=True, **keys), [""]
    while waiting:
        actions = locate_line(game, line := waiting.pop()).actions
        if any(action.word == "c" for action in actions) and actions[-1].word[0] == "a":
            yield line
            actions = actions[::2]
        waiting += [f"{line} {action.word}" for action in actions]


def test_the_check_on_real_deals_finds_a_known_leak():
    """After one iteration all play at random, so luck adds little to the large gains."""
    game = make_game(players=3, stacks=[10, 6, 6], push_fold=True)
    solution = solve_preflop(game, iterations=1, deals=60_000)
    assert min(solution.accuracy.gains) > 0.1
    assert np.array(solution.real_deal_gains) == pytest.approx(solution.accuracy.gains, rel=0.03)
