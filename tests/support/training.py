"""Small solved spots to drill, and players who play them."""

from dataclasses import replace
from functools import cache

import numpy as np

from gtosolver.cards.cards import CELL_NAMES
from gtosolver.game.spot_file import spot_to_table
from gtosolver.io.session import Session, open_solution, save_session
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.preflop.tree import build_tree
from gtosolver.solution.quick import solve_quickly
from gtosolver.solution.solution import solve
from gtosolver.training.drills import Drill, weighted_choice
from gtosolver.training.trainer import OpenSolutions, OwnedSolution, Trainer, open_sources
from tests.support.solved import spot_of


def save_solved(table, path, keep="river", target=0.05):
    spot = spot_of(table)
    with solve(spot, target, threads=1) as solution:
        save_session(Session(spot_to_table(spot), solution), path, keep=keep, resumable=False)
    return path


def trainer_of(path, seed=1, misses=tuple, **drill):
    source = open_source(path)
    source = replace(source, open=lambda board, files=source.files: OwnedSolution(remembering(files[board])))
    return Trainer(OpenSolutions(source), Drill(**drill), misses, seed)


@cache
def remembering(path):
    """A solution that works nothing out twice, for tests that play hundreds of hands."""
    play = open_solution(path)
    play.view, play.strategy = cache(play.view), cache(play.strategy)
    return play


def follower(seed):
    rng = np.random.default_rng(seed)
    return lambda hand: weighted_choice(hand.view.strategy[:, hand.holdings[hand.seat]], rng)


def play_hand(trainer, choose):
    """The hand at its end, and each decision with its verdict."""
    hand, decisions = trainer.deal(), []
    while hand.view is not None:
        action = choose(hand)
        decisions.append((hand, hand.graded(action)))
        hand = trainer.act(hand, action)
    return hand, decisions


def assert_counts_fit(counts, probabilities):
    """Pearson's statistic, within four of its standard deviations. Rare outcomes are pooled."""
    assert all(probabilities.get(outcome, 0) > 0 for outcome in counts)
    total, scale = sum(counts.values()), sum(probabilities.values())
    expected = np.array([total * each / scale for each in probabilities.values()])
    found = np.array([counts.get(outcome, 0) for outcome in probabilities])
    common = expected >= 5
    assert common.sum() > 1
    statistic = ((found - expected)[common] ** 2 / expected[common]).sum()
    statistic += (found - expected)[~common].sum() ** 2 / max(expected[~common].sum(), 5)
    assert statistic < common.sum() + 4 * np.sqrt(2 * common.sum())


def assert_mean_is(samples, expected):
    assert abs(np.mean(samples) - expected) < 3.5 * np.std(samples) / np.sqrt(len(samples)) + 1e-6


def save_quick(table, path):
    """Only under `quick_for_all` is a tiny flop not solved exactly."""
    spot = spot_of(table)
    with solve_quickly(spot, threads=1) as solution:
        save_session(Session(spot_to_table(spot), solution), path)
    return path


@cache
def short_game():
    """Heads-up at 8 bb, played by rule so that its flops are tiny: big pairs raise, call and check."""
    tree = build_tree(make_game(players=2, stacks=8, open="2bb", three_bet="allin", isolate="allin"))
    weights = np.ones((tree.size, len(CELL_NAMES)), np.float32)
    is_big = np.isin(CELL_NAMES, ("AA", "KK", "QQ", "JJ"))
    plays = {
        "f": ~is_big,
        "c": 0,
        "r2": is_big,
        "c x": is_big,
        "c a": ~is_big,
        "r2 f": ~is_big,
        "r2 c": is_big,
        "r2 a": 0,
    }
    for line, often in plays.items():
        weights[tree.locate(line).node] = often
    return PreflopSolution(tree, tree.normalised(weights))


def open_source(path):
    return open_sources(path)[0]
