"""The preflop betting against a plain dealer, the default sizes, and the size of the tree."""

from random import Random

import pytest

from gtosolver.errors import InputError
from gtosolver.preflop import check_size, game_from_table, locate_line, make_game, solve_preflop
from gtosolver.preflop.betting import NOBODY, action_of, after, first_state, moves
from gtosolver.preflop.tree import build_tree, estimate_nodes
from tests.support.preflop import Hand, random_table, solved


def words(game, line):
    return " ".join(action.word for action in locate_line(game, line).actions)


@pytest.mark.parametrize("seed", range(4))
def test_random_hands_keep_to_the_rules(seed):
    random = Random(seed)
    for _ in range(150):
        game = game_from_table(table := random_table(random))
        for _ in range(10):
            state, hand, line = first_state(game), Hand(table), []
            while state.actor != NOBODY:
                offered = moves(game, state)
                actions = [action_of(game, state, move) for move in offered]
                assert state.actor == hand.actor, (table, line)
                assert len({action.word for action in actions}) == len(actions) > 0
                hands, taken = [hand.play(action) for action in actions], random.randrange(len(actions))
                state, hand = after(game, state, offered[taken]), hands[taken]
                line.append(actions[taken].word)
            assert hand.actor is None, (table, line)
            assert (list(state.bets), state.seats_in, sum(game.antes)) == (hand.bets, hand.live, hand.dead)
            assert 1 <= len(hand.live) <= 3, (table, line)
            assert sum(hand.results([random.randrange(3) for _ in hand.seats])) == pytest.approx(0)


def test_random_games_build():
    """Building checks each line's end for a fourth player."""
    random, sizes = Random(7), []
    for _ in range(250):
        game = game_from_table(random_table(random, 6))
        if estimate_nodes(game, 20) < 2000:
            sizes.append(build_tree(game).size)
    assert len(sizes) > 180
    assert min(sizes) == 1


@pytest.mark.quick
def test_a_short_all_in_does_not_reopen_the_betting():
    game = make_game(players=3, stacks=[100, 5.999, 100], open="3.5bb")
    assert words(game, "r3.5 a c") == "f c"
    assert words(make_game(game, stacks=[100, 6, 100]), "r3.5 a c").startswith("f c r")


def test_a_size_below_the_least_raise_is_lifted_to_it():
    game = make_game(players=2, stacks=100, open="4bb", three_bet="5bb, 9bb")
    assert words(game, "r4") == "f c r7 r9"


def test_heads_up_the_small_blind_acts_first_and_then_has_position():
    game = make_game(players=2, stacks=100)
    assert game.seats[locate_line(game, "").state.actor] == "SB"
    assert game.positions == (1, 0)


def test_the_straddle_acts_last_and_may_raise():
    game = make_game(players=4, stacks=100, straddle=2)
    position = locate_line(game, "f f c")
    assert [game.seats[step.state.actor] for step in position.steps] == ["BTN", "SB", "BB"]
    assert (position.state.actor, words(game, "f f c")[:3]) == (0, "x r")


@pytest.mark.parametrize("keys", [{}, {"tournament": {"others": [5], "prizes": [3, 2]}}])
def test_a_game_without_a_decision_is_a_showdown(keys):
    game = make_game(players=2, stacks=1, ante=0.5, **keys)
    solution = solve_preflop(game, deals=1)
    view = solution.view()
    assert (view.actor, view.pot, view.stacks, solution.real_deal_gains) == (None, 2, (0, 0), (0, 0))
    assert solution.accuracy.ev[0] == pytest.approx(solution.accuracy.ev[1])
    assert keys or solution.accuracy.ev[0] == pytest.approx(0, abs=1e-4)


def test_the_default_opens():
    game = make_game(players=6, stacks=100)
    assert [words(game, "f " * seat) for seat in range(5)] == ["f r2", "f r2", "f r2.3", "f r2.5", "f c r3"]


@pytest.mark.parametrize("depth", [3, 8, 15, 25, 40, 100, 200])
def test_by_default_no_raise_short_of_all_in_commits_the_stack(depth):
    tree = build_tree(make_game(players=4, stacks=depth))
    assert not ((tree.move > 400 * depth) & (tree.move < 1000 * depth)).any()


def test_a_seat_can_play_on_unless_the_pot_is_full():
    """With equal stacks a fold is forced only by three all-ins, or after four others have come in."""
    tree, forced = build_tree(make_game(players=6, stacks=40)), 0
    for node in (tree.actor != NOBODY).nonzero()[0].tolist():
        if tree.move[tree.children(node)].tolist() == [-1]:
            state, forced = tree.state_at(node), forced + 1
            is_fifth = state.entered.bit_count() >= 4 and not state.entered >> state.actor & 1
            assert is_fifth or state.bets.count(40_000) == 3
    assert forced


def test_a_tree_offers_what_the_rules_do():
    solution = solved(3, [30, 12, 50], 0)
    for line in ("", "r2", "r2 a", "f c", "f c x"):
        assert solution.tree.locate(line).actions == locate_line(solution.game, line).actions


@pytest.mark.parametrize(
    ("line", "message"),
    [("r7", 'BTN cannot play "r7" at the start. Choose from: f, r2.5'), ("f f x", "is over")],
)
def test_a_wrong_line_says_why(line, message):
    with pytest.raises(InputError, match=message):
        locate_line(make_game(players=3, stacks=100), line)


@pytest.mark.parametrize(
    "keys",
    [
        {"players": 6, "stacks": 100},
        {"players": 8, "stacks": 15, "ante": 0.125},
        {"players": 3, "stacks": 200, "open": "2, 3", "three_bet": "3x, 4x, allin", "limpers": "all"},
    ],
)
def test_the_estimate_is_within_a_quarter(keys):
    game = make_game(**keys)
    assert estimate_nodes(game) == pytest.approx(build_tree(game).size, rel=0.25)


@pytest.mark.parametrize("keys", [{}, {"ante": 0.5, "big_blind_ante": 5}, {"ante": 0.125, "straddle": 2}])
def test_the_largest_default_games_are_accepted(keys, monkeypatch):
    monkeypatch.setattr("gtosolver.preflop.solver.spare_memory", lambda: 3e9)
    assert 30_000 < check_size(make_game(players=9, stacks=200, **keys)) < 400_000


def test_too_large_a_game_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("gtosolver.preflop.solver.build_tree", None)
    game = make_game(players=9, stacks=200, open="2, 3", three_bet="3x, 4x", four_bet="2x, 3x", limpers="all")
    with pytest.raises(InputError, match=r"about [\d,]+ nodes.*one size for open and three_bet.*limpers"):
        solve_preflop(game)
    monkeypatch.setattr("gtosolver.preflop.solver.spare_memory", lambda: 1e7)
    with pytest.raises(InputError, match="GB of memory"):
        solve_preflop(make_game(players=6, stacks=100))
