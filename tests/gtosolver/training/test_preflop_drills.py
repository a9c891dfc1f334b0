import csv
import io
import shutil
import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gtosolver.cards.cards import CELL_NAMES, CELL_OF_COMBO, COMBO_CARDS, COMBO_NAMES, parse_cards
from gtosolver.errors import Cancelled, InputError
from gtosolver.io.session import PreflopSession, Session, open_solution, save_session
from gtosolver.io.store import SolveStore
from gtosolver.preflop.game import FACINGS
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.preflop.solver import solve_preflop
from gtosolver.preflop.tree import build_tree
from gtosolver.progress import ProgressToken
from gtosolver.training import preflop_trainer
from gtosolver.training.catalogue import stored_solves
from gtosolver.training.drills import Drill, DrillScope, Grade, NothingToDeal, grade_decision
from gtosolver.training.history import LeakGrouping, LossUnit, MissedSpot, TrainingHistory, leak_report
from gtosolver.training.preflop_drills import PreflopDealer, PreflopSource, common_sources, obvious_folds
from gtosolver.training.preflop_trainer import FlopSolutions, PreflopTrainer, flop_spot
from gtosolver.training.range_painting import PaintedStrategy
from gtosolver.training.table import table_state
from gtosolver.training.trainer import locate_source, open_sources
from tests.support.solved import DATA
from tests.support.training import (
    assert_counts_fit,
    assert_mean_is,
    follower,
    open_source,
    play_hand,
    short_game,
)

LJ, HJ, CO, BTN, SB, BB = range(6)
SIX_MAX = next(each for each in common_sources() if each.title == "Six-max, 100 bb")


def trainer_of(source=SIX_MAX, misses=tuple, **drill):
    return PreflopTrainer(FlopSolutions(source, lambda: 1), Drill(**drill), misses, seed=1)


def index_of(hand, word):
    return [action.word for action in hand.view.actions].index(word)


def uniform(**keys):
    tree = build_tree(make_game(**keys))
    return PreflopSolution(tree, tree.normalised(np.ones((tree.size, 169), np.float32)))


def ended(solution, line, seat, hands, board="2c7d9hJs3s"):
    hand = PreflopDealer(solution).deal_again(seat, "", "AsAh", (), np.random.default_rng(0))
    holdings = tuple(map(COMBO_NAMES.index, hands.split()))
    hand = replace(hand, holdings=holdings, runout=parse_cards(board), position=solution.tree.locate(line))
    return hand.advanced(DrillScope.HAND)


@pytest.fixture(scope="module")
def push_fold():
    return solve_preflop(make_game(players=3, stacks=8, push_fold=True), iterations=200, deals=0, threads=1)


@pytest.mark.parametrize("facing", FACINGS)
def test_a_deal_faces_what_was_chosen_and_comes_from_one_deck(facing):
    solution = uniform(players=4, stacks=200)
    dealer, rng = PreflopDealer(solution), np.random.default_rng(0)
    fits = dealer.fitting(Drill(facing=facing))
    for node in rng.choice(np.flatnonzero(solution.tree.actor >= 0), 100).tolist():
        has_choice = len(solution.tree.children(node)) > 1
        assert fits[node] == (has_choice and solution.tree.state_at(node).facing == facing)
    hand = dealer.deal(Drill(facing=facing), rng)
    assert (hand.view.position.state.facing, hand.view.actor) == (facing, hand.seat)
    assert len({*COMBO_CARDS[list(hand.holdings)].ravel(), *hand.runout}) == 13


def test_seats_and_lines_are_kept_to_and_the_impossible_is_refused():
    trainer = trainer_of(seat=BB, facing="open", raiser=CO)
    states = [trainer.deal().position.state for _ in range(5)]
    assert {(state.actor, state.raiser, state.raises) for state in states} == {(BB, CO, 1)}
    assert trainer_of(line="f f f r2.5", scope=DrillScope.DECISION).deal().seat == SB
    with pytest.raises(NothingToDeal, match="No decision"):
        trainer_of(seat=LJ, facing="open").deal()
    with pytest.raises(InputError, match="nothing to decide"):
        trainer_of(line="f f f f f")


def test_the_others_hold_what_their_strategy_plays(push_fold):
    dealer, rng = PreflopDealer(push_fold), np.random.default_rng(0)
    hands = [dealer.deal(Drill(seat=2, raiser=0), rng) for _ in range(300)]
    shoving = push_fold.view("a", values=False).ranges[0].reach
    expected = dict(enumerate(np.bincount(COMBO_CARDS[:, 0] >> 2, shoving)))
    assert_counts_fit(Counter(hand.cards(0)[0] >> 2 for hand in hands), expected)


def test_results_average_to_the_solved_ev(push_fold):
    trainer, view = trainer_of(PreflopSource.of(push_fold, ""), seat=2, line="a f"), push_fold.view("a f")
    hands = [play_hand(trainer, follower(seed))[0] for seed in range(300)]
    assert_mean_is([hand.settlement.won + 1 for hand in hands], view.ranges[2].total_ev)
    assert {len(hand.board) for hand in hands} == {0, 5}


def test_obvious_folds_are_left_out_but_not_those_at_the_edge_of_the_range():
    view = SIX_MAX.load().view("", values=False)
    obvious, folds = obvious_folds(view), view.strategy[0] >= 0.98
    assert obvious[COMBO_NAMES.index("7s2h")]
    assert not (obvious & ~folds).any()
    assert (folds & ~obvious).sum() > 40
    trainer = trainer_of(seat=LJ, skips_folds=True)
    assert not obvious[[trainer.deal().holdings[LJ] for _ in range(20)]].any()


def test_grades_suit_a_pot_of_blinds():
    view, aces = SIX_MAX.load().view(""), COMBO_NAMES.index("AsAh")
    assert grade_decision(view, aces, 0).grade is Grade.BLUNDER
    assert grade_decision(view, aces, 0).loss == pytest.approx(view.action_ev[:, aces].max())

    def fold(loss, frequency):
        pair = np.ones((2, 1326))
        changed = replace(
            view,
            accuracy=None,
            action_ev=pair * [[0], [loss]],
            strategy=pair * [[frequency], [1 - frequency]],
        )
        return grade_decision(changed, aces, 0).grade.value

    assert [fold(loss, 0) for loss in (0.005, 0.05, 0.3, 0.6)] == [
        "Correct",
        "Inaccuracy",
        "Mistake",
        "Blunder",
    ]
    assert [fold(0.04, 0.05), fold(0.2, 0.3), fold(0.01, 0.6)] == ["Correct", "Correct", "Best"]


@pytest.mark.parametrize(
    ("hands", "won"),
    [
        # The main pot is 3 x 4.5 and the antes, and the side pot 2 x 5, less a tenth of both.
        ("AsAh KsKh QsQh", (13.5 - 5, 9 - 10, -10)),
        ("QsQh KsKh AsAh", (-5, -10, 22.5 - 10)),
        ("QsQh AdAc AsAh", (-5, 11.25 - 10, 11.25 - 10)),
    ],
)
def test_all_ins_are_run_out_with_side_pots_antes_and_rake(hands, won):
    solution = uniform(players=3, stacks=[5, 10, 20], ante=0.5, push_fold=True, rake={"rate": "10%"})
    assert [ended(solution, "a a c", seat, hands).settlement.won for seat in range(3)] == pytest.approx(won)
    assert ended(solution, "a f f", 0, hands).settlement == (1, 2.5, None)
    assert ended(solution, "a f", 1, hands).settlement == (0, -1, None)


def test_a_tournament_ends_in_prize_money_and_is_recorded_so():
    solution = uniform(players=3, stacks=10, push_fold=True, tournament={"prizes": [50, 30, 20]})
    prizes = [ended(solution, "a f c", seat, "AsAh QsQh KsKh").settlement.prize_ev for seat in (0, 2)]
    assert prizes == pytest.approx([30 + 20 * 20.5 / 30, 20])
    hand, results = trainer_of(PreflopSource.of(solution, "")).deal(), TrainingHistory()
    results.record("key", "", hand, hand.graded(0))
    assert leak_report(results, LossUnit.BIG_BLINDS).tournament_decisions == 1


def test_a_three_way_flop_ends_the_hand_without_a_result():
    hand = ended(uniform(players=3, stacks=100), "r2.5 c c", 0, "AsAh QsQh KsKh")
    assert (hand.settlement, hand.awaits_flop, hand.view) == (None, False, None)
    assert "BTN, SB and BB all see this flop" in hand.note


def test_a_forced_fold_is_passed_through():
    hand = ended(uniform(players=4, stacks=10, push_fold=True), "a c c", 3, "AsAh QsQh KsKh 8s8h")
    assert (hand.view, hand.position.line, hand.settlement.won) == (None, "a10 c c f", -1)


def test_hands_that_no_range_holds_are_played_and_graded_after_the_flop():
    trainer = trainer_of(PreflopSource.of(short_game(), ""))
    # The small blind never limps, and the big blind would have shoved this hand.
    hand = ended(short_game(), "c x", 0, "7s2h 8s3h", "Kc9c4cJs3s")
    flop = trainer.play_flop(hand)
    assert (flop.name(flop.seat), flop.name(1 - flop.seat)) == ("7s2h", "8s3h")
    assert np.isfinite(flop.graded(0).evs).all()
    raised = flop_spot(ended(short_game(), "r2 c", 0, "7s2h AsAh", "Kc7d9hJs3s")).deck.ranges[1].weights
    assert set(raised[CELL_NAMES.index("72o") == CELL_OF_COMBO]) == {0.01}
    trainer.solutions.close()


def test_a_whole_hand_is_recorded_by_street_and_its_mistake_is_replayed_from_the_store(tmp_path):
    results = TrainingHistory(shutil.copy(DATA / "training" / "1.sqlite", tmp_path / "trainer.sqlite"))
    before, source = results.csv_text(), PreflopSource.of(short_game(), "Short")
    trainer = trainer_of(source)
    first = replace(ended(short_game(), "r2", 1, "KsKh AsAh", "Ac7d2hJs3s"), is_repeat=False)
    results.record(source.key, "", first, first.graded(index_of(first, "c")))
    hand = trainer.play_flop(trainer.act(first, index_of(first, "c")))
    assert (hand.board, hand.view.pot, hand.seed) == (first.runout[:3], 4, first.seed)
    last = trainer.replay(MissedSpot("Ac7d2h", 1, "r2 c Ac7d2h x b1.32", "AsAh", 1))
    last = replace(last, seed=first.seed, is_repeat=False)
    results.record(source.key, "", last, last.graded(0))
    table = table_state(trainer.act(last, 0))
    assert [(seat.behind, seat.has_folded) for seat in table.seats] == [(4.68, False), (6, True)]
    assert table.settlement == (0, -2, None)

    rows = list(csv.DictReader(io.StringIO(results.csv_text())))[before.count("\n") - 1 :]
    assert results.csv_text().startswith(before)
    assert [(row["seat"], row["street"]) for row in rows[:2]] == [("bb", "Preflop"), ("bb", "Flop")]
    report = leak_report(results, LossUnit.BIG_BLINDS)
    assert len(report.losses) == 13
    assert sum(leak.rate for leak in report.leaks[LeakGrouping.STREET]) == pytest.approx(report.rate)
    past, *older = results.past_hands()
    assert (len(older), past.loss) == (12, pytest.approx(report.losses[-1]))
    assert past.grade is Grade.BLUNDER
    assert results.past_hands(only_misses=True)[0] == past

    trainer.work_ahead(last)
    assert [open_source(each.path).key == each.key for each in stored_solves()] == [True]
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(preflop_trainer, "solve_quickly")
        again = trainer_of(source).replay(past.spot)
    assert (again.name(again.seat), again.view.line) == (
        "AsAh",
        "x b1.32",
    )
    assert again.is_repeat
    trainer.solutions.close()


def test_a_preflop_mistake_comes_back_and_a_bad_record_is_passed_over():
    bad = [
        ("", BB, "zz", "AsAh"),
        ("", BB, "f", "AsAh"),
        ("", 8, "f", "AsAh"),
        ("", HJ, "f", "x"),
        ("As", HJ, "f As", "KsKh"),
        ("AsKsQs", HJ, "f AsKsQs", "KdKh"),
    ]
    due = [MissedSpot(*each, 2) for each in bad]
    trainer = trainer_of(misses=lambda: due)
    for miss in due:
        with pytest.raises(NothingToDeal, match="cannot be dealt again"):
            trainer.replay(miss)
    due.append(MissedSpot("", BB, "f f f r2.5 f", "AsAh", 2))
    repeats = [hand for hand in (trainer.deal() for _ in range(20)) if hand.is_repeat]
    assert {(hand.position.line, hand.name(BB)) for hand in repeats} == {("f f f r2.5 f", "AsAh")}


def test_a_flop_that_is_solved_ahead_gives_way_to_the_one_that_comes(monkeypatch):
    solving, outcomes = threading.Event(), []
    wanted, other = (
        flop_spot(ended(short_game(), "r2 c", 0, "KsKh AsAh", it)) for it in ("Ac7d2hJs3s", "Qc7d2hJs3s")
    )

    def solve(spot, target, threads, progress):
        while spot == other:
            solving.set()
            progress.cancelled.wait(0.01)
            progress.check()
        return open_solution(DATA / "sessions" / "1-full.gto")

    def ahead():
        with pytest.raises(Cancelled):
            solutions.run(other, id, ProgressToken())
        outcomes.append("gave way")

    monkeypatch.setattr(preflop_trainer, "solve_quickly", solve)
    solutions, thread = FlopSolutions(SIX_MAX), threading.Thread(target=ahead, daemon=True)
    thread.start()
    solving.wait()
    assert solutions.run(wanted, lambda solution: solution.is_solved, ProgressToken())
    thread.join()
    assert (outcomes, SolveStore().usage().solves) == (["gave way"], 0)


def test_a_session_offers_its_spot_and_its_preflop_game(push_fold, river_file, tmp_path):
    preflop = PreflopSession(push_fold.game.table, push_fold)
    save_session(
        Session({}, open_solution(river_file), preflop=preflop),
        both := tmp_path / "both.gto",
        resumable=False,
    )
    spot, game = open_sources(both)
    assert (spot.title, game.title, game.key) == (
        "both",
        "both, preflop",
        PreflopSource.of(push_fold, "").key,
    )
    assert locate_source(game.key, both).game == push_fold.game
    save_session(Session({}, preflop=replace(preflop, solution=None)), both)
    with pytest.raises(InputError, match="preflop game that has not been solved"):
        open_sources(both)


def test_a_painted_preflop_range_loses_what_it_folds():
    view = SIX_MAX.load().view("")
    blank, hands = PaintedStrategy.blank(view), view.ranges[LJ]
    assert blank.loss == pytest.approx(hands.total_ev, abs=1e-4)
    aces = CELL_NAMES.index("AA") == CELL_OF_COMBO
    assert blank.loss - blank.painted(aces, 1).loss == pytest.approx(hands.mean(view.action_ev[1] * aces))
