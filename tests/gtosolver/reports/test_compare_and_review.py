import numpy as np
import pytest

from gtosolver.cards.cards import parse_cards
from gtosolver.errors import InputError
from gtosolver.game.tree import BettingTree, locate
from gtosolver.reports.compare import NodeComparison, matching_line
from gtosolver.reports.hand_review import hand_named, review_hand
from gtosolver.reports.node_report import blocker_report
from gtosolver.training.reviews import graded_review
from tests.support.solved import RIVER, TURN, spot_of

CALLS_WITH_ACES = {
    **RIVER,
    "oop": "88,76s",
    "ip": "AA,QQ",
    "lock": [
        {"line": "b50", "hands": "AA", "play": {"c": 1}},
        {"line": "b50", "hands": "QQ", "play": {"f": 1}},
    ],
}


def test_holding_a_calling_card_raises_the_folds(solved):
    report = blocker_report(solved(CALLS_WITH_ACES).view("b50"))
    ace, queen, blank, on_board = parse_cards("AsQs4c8d")
    assert report.baseline == pytest.approx(1 / 2)
    assert report.folds[[ace, queen, blank]] == pytest.approx([6 / 9, 3 / 9, 1 / 2])
    assert report.blocked[ace] == 3
    assert np.isnan(report.shift[on_board])
    assert len(report.table()) == 47


def test_a_review_prices_each_of_the_heros_decisions(solved):
    solution = solved(RIVER, lock=[{"line": "x", "play": {"b50": 1}}])
    review = review_hand(solution, "x b50 f", 0, "8s8h")
    _, bet, fold = review.decisions
    evs = solution.view("x b50").action_ev[:, solution.spot.deck.hand_names(0).index("8s8h")]
    assert evs[1] == pytest.approx(0.8 * 200 - 50)  # the set loses to four wheels among twenty combos
    assert (fold.cost, fold.best.word) == (pytest.approx(110), "c")
    assert (bet.player, bet.frequency, np.isnan(bet.cost)) == (1, pytest.approx(1), True)
    assert review.cost == pytest.approx(review.decisions[0].cost + fold.cost)
    assert review.surprises == ()


def test_a_review_is_graded_as_the_trainer_would(solved):
    solution = solved(RIVER, lock=[{"line": "x", "play": {"b50": 1}}])
    folded, called = (graded_review(solution, f"x b50 {code}", 0, "8s8h") for code in "fc")
    assert list(folded.table().column("Grade")[1:]) == ["", "Blunder"]
    assert folded.decisions[2].cost == pytest.approx(110)
    assert (called.decisions[2].grade, called.decisions[2].cost) == ("Best", 0)


def test_a_review_points_out_what_the_solver_never_does(solved):
    review = review_hand(solved(RIVER, lock=[{"line": "", "play": {"x": 1}}]), "b50 c", 1, "KhJh")
    assert [(each.line, each.action.word) for each in review.surprises] == [("", "b50")]
    assert review.decisions[1].cost >= 0
    assert review.decisions[1].best is not None


def test_a_hand_that_cannot_be_reviewed_is_named(turn):
    assert hand_named(turn.spot, "qs ks") == "KsQs"
    for text, cause in [("As", "two cards"), ("2c2d", "2d2c is in neither range"), ("Zz", "not a card")]:
        with pytest.raises(InputError, match=cause):
            hand_named(turn.spot, text)
    with pytest.raises(InputError, match="not in IP's range"):
        review_hand(turn, "x", 1, "KsQs")
    with pytest.raises(InputError, match="deals one of the cards of KsQs"):
        review_hand(turn, "x x Qs", 0, "KsQs")


def test_a_comparison_gives_the_second_minus_the_first(solved):
    first = solved(RIVER, lock=[{"line": "", "play": {"x": 1}}]).view()
    second = solved(RIVER, oop="AA,JJ", lock=[{"line": "", "play": {"x": 0.25, "b50": 0.75}}]).view()
    table = NodeComparison((first, second), 0).table
    changes = dict(zip(table.column("Hand"), table.column("Bet 50 change"), strict=True))
    assert [changes["All"], changes["AA"]] == pytest.approx([0.75, 0.75], abs=1e-4)
    assert np.isnan([changes["JJ"], changes["88"]]).all()
    assert table.column("EV change")[0] == pytest.approx(second.ranges[0].total_ev - first.ranges[0].total_ev)


def test_different_sizes_compare_as_one_bet(solved):
    views = (solved(RIVER).view(), solved(RIVER, river={"bet": "30%, 100%"}).view())
    table = NodeComparison(views, 0).table
    assert table.column("Bet or raise (2)")[0] == pytest.approx(views[1].frequencies[1:].sum())


@pytest.mark.parametrize(
    ("changes", "line", "matched"),
    [
        ({}, "b50 c 2d x", "b50 c 2d x"),
        ({"turn": {"bet": "20%, 60%"}}, "b50 c 2d", "b60 c 2d"),
        ({"turn": {"bet": ""}}, "b50", None),
        ({"board": "Kh8h5c2d"}, "x x 2d", None),
        ({"board": "Kh8h5c3s2d"}, "x x 2d b50", "b50"),
        ({"board": "Kh8h5c3s2d"}, "x", None),
        ({"board": "Kh8h5c"}, "x", None),
    ],
)
def test_a_line_is_found_in_another_tree(changes, line, matched):
    position = locate(BettingTree(spot_of(TURN)), line)
    assert matching_line(position, BettingTree(spot_of(TURN, **changes))) == matched
