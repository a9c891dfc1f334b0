"""Grades before and after the flop, why some decisions have none, and the leaks that they add up to."""

import json

import pytest

from gtosolver.cards.cards import COMBO_NAMES
from gtosolver.engine.memory import TooLargeError
from gtosolver.errors import Cancelled, InputError
from gtosolver.game.tree import BettingTree, locate
from gtosolver.io import SolveStore, named_game, shipped_solution
from gtosolver.review import (
    Caveat,
    HandDatabase,
    HandFilter,
    HandStatus,
    LeakKind,
    OpenedPreflop,
    Reason,
    Stage,
    drill_leak,
    find_leaks,
    flop_grades,
    grade_hands,
    grading,
    hand_decisions,
    hand_totals,
    open_hand,
    set_structure,
)
from gtosolver.review.flop_grades import PlayedFlop
from gtosolver.review.stored_grades import read_task
from gtosolver.training import FlopSolutions, OpenSolutions, PreflopTrainer, Trainer, graded_review
from tests.support.played import STACK, history, reviewed, rows, three_bet_pot


def six_max(number, betting, hero, cards="AhAd", board="", **keys):
    return history(number, betting, hero, cards, board, **{"stack": STACK, **keys})


def played_flop(folder, text):
    with reviewed(folder, text).reading() as connection:
        return PlayedFlop.of(read_task(connection, 1)[0])


def test_a_preflop_cost_is_the_solved_games_and_opens_there(tmp_path):
    database = reviewed(tmp_path, six_max(1, "f f f r2.5 f f", "BB"), six_max(2, "f f f f f", "LJ", "7c2d"))
    view, aces = shipped_solution(named_game("6max-40bb")).view("f f f r2.5 f"), COMBO_NAMES.index("AhAd")
    assert [row.cost for row in rows(database)] == [pytest.approx(view.action_ev[:, aces].max()), 0]
    opened = open_hand(database, 1)
    assert isinstance(opened, OpenedPreflop)
    assert (opened.line, opened.seat, opened.combo) == ("f f f r2.5 f", 5, aces)
    assert (opened.decision.grade, opened.decision.action) == ("Blunder", "Fold")


@pytest.mark.parametrize(
    ("hand", "reasons"),
    [
        (six_max(1, "c f f r4 f f f", "BTN"), [Reason.OFF_LINE]),
        (six_max(1, "c f f r4 f f f", "LJ"), [Reason.NO_ACTION, Reason.OFF_LINE]),
        (six_max(1, "r12 f f f f f", "LJ"), [Reason.FAR_SIZE]),
        (six_max(1, "r12 f f f f f", "BB"), [Reason.OFF_LINE]),
        (six_max(1, "r3 f f f f f", "LJ", stack=3), [Reason.TOO_SHORT]),
        (six_max(1, "f f f f c f", "BB"), [Reason.FREE_FOLD]),
        (
            six_max(1, "r2 f f f f f", "BB").replace("No Limit", "Pot Limit Pre-Flop, No Limit Post-Flop"),
            [Reason.POT_LIMIT],
        ),
        (six_max(1, "f f f r2.5 c c / x x b3 f f", "BTN", board="Qs8s3s"), [None, Reason.MULTIWAY]),
    ],
)
def test_what_cannot_be_graded_has_its_true_reason(hand, reasons, tmp_path):
    database = reviewed(tmp_path, hand, through=Stage.OPPONENT_FLOPS)
    decisions = hand_decisions(database, 1)
    assert [each.reason for each in decisions] == [each.value if each else "" for each in reasons]
    assert all((each.cost is None) == bool(each.reason) for each in decisions)
    assert sum(hand_totals(database).ungraded.values()) == sum(map(bool, reasons))


def test_a_grade_says_what_it_rests_on(tmp_path):
    hands = six_max(1, "r3 f f f f f", "BB"), six_max(2, "f f f f f", "LJ", is_tournament=True)
    database = reviewed(tmp_path, *hands, six_max(3, "r2 f f f f f", "BB"))
    assert [row.caveat for row in rows(database)] == [Caveat.OTHER_SIZE.value, Caveat.CHIPS.value, ""]
    (limped := tmp_path / "limped").mkdir()
    assert played_flop(limped, six_max(1, "c f f f f x / b1 f", "BB", board="Qs8s3s")).is_guessed


def test_a_grade_says_that_a_deep_raiser_is_still_in_or_the_small_blind_is_another(tmp_path):
    squeezed = six_max(1, "f f r2 r20 f f f", "SB", stack=20)
    deep = squeezed.replace("#10000000001", "#10000000002")
    for name in ("CO", "Hero"):
        deep = deep.replace(f"{name} (2000", f"{name} (9000")
    third = six_max(3, "f f f f f", "SB").replace("small blind 50", "small blind 30")
    third = (
        third.replace("(50)", "(70)").replace("collected 100", "collected 60").replace("pot 100", "pot 60")
    )
    caveats = [row.caveat for row in rows(reviewed(tmp_path, squeezed, deep, third))]
    assert caveats == ["", Caveat.OTHER_DEPTH.value, Caveat.OTHER_POSTS.value]


def test_a_min_raise_at_ten_big_blinds_costs_nines_next_to_nothing(tmp_path):
    """Against untrained answers, where most of the table moves in, it would cost 1.9 bb."""
    small, all_in = (
        history(number, f"r{size} f f f f f f f", "UTG", "9c9d", players=8, stack=10)
        for number, size in enumerate((2, 10))
    )
    assert [row.cost for row in rows(reviewed(tmp_path, small, all_in))] == [pytest.approx(0, abs=0.1), 0]


def test_hands_that_are_chosen_by_their_grades_have_no_rate(tmp_path):
    database = reviewed(tmp_path, six_max(1, "f f f r2.5 f f", "BB"), six_max(2, "f f f f f", "LJ", "7c2d"))
    every, mistakes = hand_totals(database), hand_totals(database, HandFilter(status=HandStatus.MISTAKES))
    assert (every.rate, "bb/100" in every.headline) == (pytest.approx(50 * every.cost), True)
    assert (mistakes.cost, mistakes.rate) == (every.cost, None)
    assert mistakes.headline.endswith("in 1 hand, over 1 graded decision.")


def test_a_hand_that_ends_before_the_rake_is_graded_by_its_tables_game(tmp_path):
    database = reviewed(tmp_path, six_max(1, "f f f f f", "LJ"), three_bet_pot(2, "b7 f", rake=100))
    assert hand_decisions(database, 1)[0].game == "6max-40bb-raked"


def test_the_tree_has_the_sizes_that_were_bet(tmp_path):
    spot = played_flop(tmp_path, three_bet_pot(1, "b1 c / x b5 f", cards="7c2c")).spot()
    tree = BettingTree(spot)
    offered = [[action.word for action in locate(tree, line).node.actions] for line in ("", "b100 c 2h x")]
    assert offered == [["x", "b100", "a3000"], ["x", "b500", "b1518", "a2900"]]
    assert {"7c2c", "7d2d"} <= set(spot.deck.hand_names(1))


def test_cards_that_are_shown_never_join_a_range(tmp_path):
    holdings = {"LJ": "3c 4c", "HJ": "5c 6c", "CO": "3d 4d", "BTN": "5d 6d", "SB": "7c 2d", "BB": "3h 4h"}
    shown = "".join(f"Dealt to {seat} [{cards}]\n" for seat, cards in holdings.items())
    hidden = three_bet_pot(1, "b7 f", "", "")
    (other := tmp_path / "shown").mkdir()
    flop = played_flop(other, hidden.replace("LJ: folds", f"{shown}LJ: folds"))
    assert flop.table == played_flop(tmp_path, hidden).table


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A database that was stopped after each flop, with the totals at each stop."""
    database = reviewed(
        tmp_path_factory.mktemp("graded"),
        three_bet_pot(1, "b7 f", cards="AsKs"),
        three_bet_pot(2, "b7 c / x x / b23 f", cards="AsKs", day=1),
        three_bet_pot(3, "x f", day=1),
        six_max(4, "f f f f f", "LJ", day=1),
    )
    stops = []

    def stop(status):
        stops.append((status.hands, find_leaks(database)))
        raise Cancelled

    while hand_totals(database).waiting:
        with pytest.raises(Cancelled):
            grade_hands(database, Stage.HERO_FLOPS, on_stored=stop)
    return database, stops


def test_flops_go_from_the_largest_pot_and_resume(graded):
    database, stops = graded
    assert [hands for hands, _ in stops] == [(2,), (1,), (3,)]
    *earlier, fold = hand_decisions(database, 2)
    # The nut flush on a paired board, for 23 bb into 58.
    assert (fold.street, fold.grade, fold.best) == (3, "Blunder", "Call")
    assert 35 < fold.cost <= 58
    assert [each.cost for each in earlier if each.grade in ("Best", "Correct")].count(0) >= 2
    assert hand_decisions(database, 3)[-1].reason == Reason.FREE_FOLD.value


def test_leaks_add_up_and_are_never_scaled_up_from_the_largest_pots(graded):
    database, stops = graded
    first, found = stops[0][1], find_leaks(database)
    river = first.leaks[LeakKind.SITUATION][0]
    assert river.rate == pytest.approx(100 * hand_decisions(database, 2)[-1].cost / 4)
    assert river.sentence == (
        f"Folding on the river, facing a bet, cost about {river.rate:,.1f} bb/100 so far: "
        "1 mistake in 1 decision."
    )
    assert first.totals.rate < found.totals.rate
    assert "so far" not in found.totals.headline
    for leaks in found.leaks.values():
        assert sum(leak.rate for leak in leaks) == pytest.approx(found.totals.rate)
    assert [row.id for row in rows(database, river.hands)] == [2]
    costs = [row.cost for row in rows(database)]
    assert found.trend == [
        ("2026-01-01", 1, 0, pytest.approx(100 * costs[0])),
        ("2026-01-02", 3, 0, pytest.approx(100 * sum(costs[1:]) / 3)),
    ]


def assert_opens_as_listed(database, hand, line):
    before, opened = hand_decisions(database, hand), open_hand(database, hand)
    with opened.solution as solution:
        spot = opened.spot
        review = graded_review(solution, spot.line, spot.hero_player, spot.hero)
    assert (opened.line, spot.hero) == (line, "AsKs")
    assert review.cost / 100 == pytest.approx(sum(each.cost for each in before if each.street))
    assert hand_decisions(database, hand) == before


def test_a_hand_opens_at_its_mistake_with_the_lists_cost(graded):
    assert_opens_as_listed(graded[0], 2, "b700 c 2h x x 2d a2300")
    assert SolveStore().usage().solves == 0
    assert isinstance(open_hand(graded[0], 2, hand_decisions(graded[0], 2)[0].step), OpenedPreflop)


def test_a_quick_solve_of_a_mistake_opens_from_the_store(tmp_path, quick_for_all, monkeypatch):
    database = reviewed(
        tmp_path, three_bet_pot(1, "b7 c / x x / b23 f", cards="AsKs"), through=Stage.HERO_FLOPS
    )
    monkeypatch.delattr(flop_grades, "solve_quickly")
    assert_opens_as_listed(database, 1, "b700 c 2h x x 2d a2300")


def test_a_leak_becomes_a_drill(graded):
    database = graded[0]
    leaks = {leak.name: leak for leak in find_leaks(database).leaks[LeakKind.SITUATION]}
    source, drill, text = drill_leak(database, leaks["Folding on the river, facing a bet"])
    assert text == "BTN vs SB, three-bet pot: the river, on 1 flop of your mistakes"
    with OpenSolutions(source) as solutions:
        hand = Trainer(solutions, drill, seed=0).deal()
    assert (hand.spot.names[hand.seat], len(hand.board)) == ("BTN", 5)
    source, drill, text = drill_leak(database, leaks["Folding before the flop, first in"])
    hand = PreflopTrainer(FlopSolutions(source), drill, seed=0).deal()
    assert (text, hand.seat, hand.position.line) == ("Six-max, 40 bb: LJ, before the flop, first in", 0, "")
    with pytest.raises(InputError, match="no mistake"):
        drill_leak(database, leaks["Raising before the flop, first in"])


def test_a_structure_regrades_a_tournaments_flops_for_prizes(tmp_path, monkeypatch):
    monkeypatch.setattr(flop_grades, "FLOP_TARGET", 5)
    hand = three_bet_pot(1, "b30 c / /", cards="8c7c", is_tournament=True)
    database = reviewed(tmp_path, hand, through=Stage.HERO_FLOPS)
    in_chips = hand_decisions(database, 1)[-1]
    seats = {"prizes": [20, 20, 20, 20, 20]}
    assert [set_structure(database, 1, seats) for _ in range(2)] == [1, 0]
    grade_hands(database, Stage.HERO_FLOPS)
    *preflop, for_seats = hand_decisions(database, 1)
    assert for_seats.cost > in_chips.cost + 10
    assert [each.caveat.count(Caveat.CHIPS.value) for each in (in_chips, preflop[0], for_seats)] == [1, 1, 0]
    with database.reading() as connection:
        flop = PlayedFlop.of(read_task(connection, 1)[0])
    assert sorted(flop.spot(json.dumps(seats)).tournament.others) == [3900, 4000, 4000, 4000]
    bubble = {"contested": 200, "others": [135, 65], "prizes": [50, 30, 20]}
    assert flop.spot(json.dumps(bubble)).tournament.others == (5468, 2633)
    with pytest.raises(InputError, match="prizes rise"):
        set_structure(database, 1, {"prizes": [1, 2]})


def test_a_flop_that_does_not_fit_waits_and_holds_up_no_other(tmp_path, monkeypatch):
    database, errors = reviewed(tmp_path, three_bet_pot(1, "b7 f"), three_bet_pot(2, "b7 f")), []
    errors += [InputError("The spot is wrong."), TooLargeError(10**12, 10**9, [])]

    def fail(*_):
        raise errors.pop()

    monkeypatch.setattr(grading, "grade_flop", fail)
    with pytest.raises(InputError, match="1 flop could not be solved for now"):
        grade_hands(HandDatabase(database.path), Stage.HERO_FLOPS)
    assert [row.reason for row in rows(database)] == [Reason.WAITING.value, "The spot is wrong"]
