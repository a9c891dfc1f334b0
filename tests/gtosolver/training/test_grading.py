from dataclasses import replace

import numpy as np
import pytest

from gtosolver.analysis.exploit import Exploiter
from gtosolver.cards.decks import IP, OOP
from gtosolver.io.session import open_solution
from gtosolver.solution.view import StrategyOrigin
from gtosolver.training.drills import Drill, Grade, ev_tolerance, grade_decision
from gtosolver.training.history import SittingScore
from gtosolver.training.trainer import OpenSolutions, Trainer
from tests.support.solved import TURN
from tests.support.training import assert_mean_is, follower, open_source, play_hand, save_solved, trainer_of


@pytest.mark.parametrize(("seat", "rake"), [(OOP, "0%"), (IP, "10%")])
def test_a_player_who_follows_the_solution_averages_its_ev(tmp_path, seat, rake):
    path = save_solved({**TURN, "rake": {"rate": rake}}, tmp_path / "turn.gto")
    trainer, choose, tally, results = trainer_of(path, seat=seat), follower(2), SittingScore(), []
    for _ in range(500):
        end, decisions = play_hand(trainer, choose)
        results.append(end.result)
        for decision in decisions:
            tally.add(*decision)
    assert_mean_is(results, open_solution(path).view().ranges[seat].total_ev)
    assert tally.share_right > 0.99


def test_a_player_who_always_folds_loses_what_the_solver_says(river_file):
    trainer = trainer_of(river_file, seat=IP, line="b50")
    plays = [play_hand(trainer, lambda _: 0) for _ in range(500)]
    assert {end.result for end, _ in plays} == {0}
    value = open_solution(river_file).view("b50").ranges[IP].total_ev
    assert value > 10
    assert_mean_is([verdict.loss for _, [(_, verdict)] in plays], value)


def test_the_losses_of_checking_and_folding_add_up_to_the_ev_given_away(turn_file):
    trainer = trainer_of(turn_file, seat=OOP)
    plays = [play_hand(trainer, lambda _: 0) for _ in range(400)]
    value = open_solution(turn_file).view().ranges[OOP].total_ev
    assert np.mean([end.result for end, _ in plays]) < 0.7 * value
    assert_mean_is([end.result + sum(each.loss for _, each in verdicts) for end, verdicts in plays], value)


def with_play(view, frequencies, evs):
    hands = view.strategy.shape[1]
    strategy, action_ev = (np.repeat(np.array(each, float)[:, None], hands, 1) for each in (frequencies, evs))
    return replace(view, strategy=strategy, action_ev=action_ev)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("frequencies", "cost", "mark"),
    [
        ((0.7, 0.3), 3, Grade.CORRECT),
        ((0.3, 0.7), 3, Grade.BEST),
        ((1, 0), 0.09, Grade.CORRECT),
        ((0.95, 0.05), 0.4, Grade.CORRECT),
        ((1, 0), 0.4, Grade.INACCURACY),
        ((1, 0), 3, Grade.MISTAKE),
        ((1, 0), 11, Grade.BLUNDER),
        ((0, 1), 11, Grade.BLUNDER),
    ],
)
def test_grades_follow_the_ev_lost(river_file, frequencies, cost, mark):
    verdict = grade_decision(with_play(open_solution(river_file).view(), frequencies, (50, 50 - cost)), 0, 1)
    assert verdict.grade is mark
    assert verdict.loss == pytest.approx(0 if mark.is_right else cost)


@pytest.mark.quick
def test_a_rough_solve_allows_more(tmp_path):
    view = open_solution(save_solved(TURN, tmp_path / "rough.gto", target=5)).view()
    assert ev_tolerance(view) == pytest.approx(view.accuracy.exploitability_percent)
    assert (
        grade_decision(with_play(view, (1, 0), (50, 50 - 0.9 * ev_tolerance(view))), 0, 1).grade
        is Grade.CORRECT
    )


def test_the_mix_of_a_hand_that_never_comes_here_excuses_nothing_while_solving(river_file):
    view = with_play(open_solution(river_file).view(), (0.5, 0.5), (45, 50))
    absent = replace(view.ranges[OOP], reach=np.zeros(view.strategy.shape[1]))
    verdict = grade_decision(
        replace(view, ranges=(absent, view.ranges[IP]), origin=StrategyOrigin.SOLVING), 0, 0
    )
    assert (verdict.grade, verdict.best) == (Grade.MISTAKE, 1)


def test_rolls_call_for_each_action_as_often_as_it_is_played(river_file):
    view = with_play(open_solution(river_file).view(), (0.3, 0.7), (50, 50))
    marks = [grade_decision(view, 0, 0, roll).grade for roll in range(1, 101)]
    assert marks == [Grade.BEST] * 30 + [Grade.CORRECT] * 70


def test_against_a_model_the_exploiting_strategy_is_the_answer(river_file):
    source = open_source(river_file)
    with OpenSolutions(
        source, next(each for each in source.opponents if each.name == "Folds too much")
    ) as games:
        trainer, choose = Trainer(games, Drill(IP), seed=1), follower(1)
        root, checked, facing = games.run(
            "Ks8d5c3h2d", IP, lambda play: [*map(play.view, ("", "x", "x b50"))]
        )
        results = [play_hand(trainer, choose)[0].result for _ in range(150)]
    with Exploiter(replace(source.spot, models=games.opponent.models[:IP]), IP) as exploiter:
        answer = exploiter.answer("Folds too much")
        baseline = exploiter.model_solutions("Folds too much")[0].view("x b50")
    folds = baseline.ranges[OOP].mean(facing.strategy[0])
    assert folds == pytest.approx(baseline.frequencies[0] + 0.15, abs=1e-3)
    assert root.ranges[IP].total_ev == pytest.approx(answer.best_response_ev, abs=0.01)
    assert answer.best_response_ev > answer.baseline.ev + 1
    assert not grade_decision(checked, checked.ranges[IP].names.index("Th9h"), 0).grade.is_right
    assert_mean_is(results, root.ranges[IP].total_ev)
