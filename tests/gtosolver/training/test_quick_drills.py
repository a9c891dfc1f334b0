"""Drills and hand reviews that rest on quick solves."""

from dataclasses import replace

import numpy as np
import pytest

from gtosolver.cards.decks import IP, OOP
from gtosolver.errors import InputError
from gtosolver.io.session import open_solution
from gtosolver.reports.hand_review import add_played_hand, review_hand
from gtosolver.solution.quick import solve_quickly
from gtosolver.training import range_painting, trainer
from gtosolver.training.drills import Drill, Grade, grade_decision
from gtosolver.training.range_painting import PaintedStrategy, loss_if_opponent_adapts
from gtosolver.training.trainer import OpenSolutions, Trainer
from tests.support.batches import LATER_SIZES, SPOT, solved_batch
from tests.support.solved import spot_of
from tests.support.training import follower, open_source, play_hand, save_quick

TABLE = {**SPOT, **LATER_SIZES, "board": "Qh7h2h"}

pytestmark = pytest.mark.usefixtures("quick_for_all")


@pytest.fixture
def session(tmp_path, quick_for_all):
    return save_quick(TABLE, tmp_path / "quick.gto")


@pytest.mark.parametrize("street", [0, 1, 2])
@pytest.mark.parametrize("kind", ["session", "batch"])
def test_playing_as_the_quick_solve_does_is_right_on_every_street(session, tmp_path, kind, street):
    path = session if kind == "session" else solved_batch(tmp_path / "b", quick=True, **LATER_SIZES).path
    source = open_source(path)
    assert source.is_quick
    with OpenSolutions(source, threads=lambda: 1) as solutions:
        drill, choose = Trainer(solutions, Drill(street=street), seed=1), follower(1)
        played = [each for _ in range(8) for each in play_hand(drill, choose)[1]]
    assert min(graded.view.node.street for _, graded in played) == street
    assert all(graded.view.is_quick and hand.quick for hand, graded in played)
    assert np.mean([graded.grade.is_right for _, graded in played]) > 0.9


@pytest.mark.parametrize(
    ("line", "loss", "grade"),
    [
        ("", 0.012, Grade.CORRECT),
        ("", 0.025, Grade.INACCURACY),
        ("", 0.035, Grade.MISTAKE),
        ("", 0.12, Grade.BLUNDER),
        ("x x 3c", 0.012, Grade.CORRECT),
        ("x x 3c x x 4d", 0.002, Grade.CORRECT),
        ("x x 3c x x 4d", 0.012, Grade.INACCURACY),
        ("x x 3c x x 4d", 0.025, Grade.MISTAKE),
    ],
)
def test_grades_allow_for_the_noise_before_the_river(session, line, loss, grade):
    with open_solution(session) as solution:
        view, quick = solution.view(line), solution.quick
    strategy, evs = np.zeros(view.strategy.shape), np.full(view.strategy.shape, -loss * view.pot)
    strategy[0], evs[0] = 1, 0
    graded = grade_decision(replace(view, strategy=strategy, action_ev=evs), 0, 1, quick=quick)
    assert graded.grade is grade
    assert graded.loss == pytest.approx(0 if grade.is_right else loss * view.pot)


def test_a_drill_against_a_model_solves_the_whole_tree_or_says_why_not(tmp_path, monkeypatch):
    source = open_source(save_quick({**SPOT, "board": "Qh7h2h"}, tmp_path / "small.gto"))
    with OpenSolutions(source, source.opponents[0], lambda: 1) as solutions:
        assert not Trainer(solutions, Drill(seat=OOP), seed=1).deal().view.is_quick
        monkeypatch.setattr(trainer, "free_memory", lambda: 0)
        with pytest.raises(InputError, match="quick solve is not enough"):
            Trainer(solutions, Drill(seat=IP), seed=1).deal()


def test_a_painting_is_priced_or_says_why_not(session, monkeypatch):
    with open_solution(session) as solution:
        blank = PaintedStrategy.blank(solution.view())
    painting = blank.painted(np.ones(blank.strategy.shape[1], bool), 1)
    assert loss_if_opponent_adapts(painting, 1).low > 0
    monkeypatch.setattr(range_painting, "spare_memory", lambda: 0)
    with pytest.raises(InputError, match="needs an exact solve"):
        loss_if_opponent_adapts(painting, 1)


@pytest.mark.parametrize("reduces_turns", [False, True])
def test_a_hand_is_reviewed_with_its_own_sizes_on_every_street(monkeypatch, reduces_turns):
    if reduces_turns:
        monkeypatch.setattr("gtosolver.engine.reduction._SMALL_TURN", 0)
    line = "check, bet 17, call, 3c, bet 23, call, 4d, check, bet 41, fold"
    spot = add_played_hand(spot_of(TABLE), line, "7c7d").spot
    with solve_quickly(spot, threads=1) as solution:
        review = review_hand(solution, spot.line, OOP, spot.hero)
    assert " ".join(each.action.word for each in review.decisions) == "x b17 c b23 c x b41 f"
    own = [each for each in review.decisions if each.player == OOP]
    assert all(each.cost >= 0 and each.best for each in own)
    assert own[-1].cost > 41  # A set is no fold at these odds.
    assert (review.is_quick, review.table().columns[4].name) == (True, "Cost (est.)")


def test_a_review_charges_nothing_within_the_noise(session):
    with open_solution(session) as solution:
        view = solution.view()
        gaps = view.action_ev.max(axis=0) - view.action_ev
        for action, hand in np.ndindex(gaps.shape):
            review = review_hand(solution, view.actions[action].word, OOP, view.ranges[OOP].names[hand])
            gap, is_noise = gaps[action, hand], 0 < gaps[action, hand] <= 0.01 * view.pot
            assert review.cost == pytest.approx(0 if is_noise else gap)
            assert (review.table().column("Best")[0] == "Too close") == is_noise
    assert 0 < gaps[gaps > 0].min() < 0.01 * view.pot < gaps.max()
