from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from gtosolver.api import with_lock
from gtosolver.cards.decks import IP, OOP
from gtosolver.engine.solver import Solver
from gtosolver.game.spot import NodeKind
from gtosolver.game.tree import locate
from gtosolver.io.session import open_solution
from gtosolver.solution.solution import LiveSolution
from gtosolver.training.range_painting import PaintedStrategy, loss_if_opponent_adapts
from gtosolver.training.trainer import OpenSolutions
from tests.support.reference import Reference
from tests.support.solved import FLOP, RIVER, TOY, TURN, spot_of
from tests.support.training import open_source, save_solved


def best_response_ev(solution, painting):
    """Against the shown later play, by brute force over pairs of hands. The player's are the rows."""
    view, player, deck = painting.solved, painting.player, solution.spot.deck
    own, other = view.ranges[player], view.ranges[1 - player]
    apart = ~(own.cards[:, None, :, None] == other.cards[None, :, None, :]).any(axis=(2, 3))

    @cache
    def strengths(dealt):
        return [deck.strengths(p, np.array([dealt]))[0] * 1.0 for p in (player, 1 - player)]

    def solved(position):
        return solution.arrival(position).source.strategy(position.node, position.dealt)

    def value(position, pairs):
        node, dealt = position.node, position.dealt
        if node.kind is NodeKind.DEAL:
            children = [position.child(deck.card_name(card)) for card in deck.next_cards(dealt)]
            alive = [
                np.outer(*(deck.alive(p, each.dealt) for p in (player, 1 - player))) for each in children
            ]
            chance = 1 / np.maximum(sum(alive), 1)
            return sum(value(each, pairs * live * chance) for each, live in zip(children, alive, strict=True))
        if node.is_terminal:
            won = float(node.player == player)
            if node.kind is NodeKind.SHOWDOWN:
                mine, theirs = strengths(dealt)
                won = (np.sign(theirs - mine[:, None]) + 1) / 2
            return (pairs * solution.spot.money(won * node.pot - node.paid[1 - player])).sum(axis=0)
        children = [position.child(action.word) for action in node.actions]
        if node.player != player:
            return np.max([value(child, pairs) for child in children], axis=0)
        strategy = painting.strategy if position.line == view.line else solved(position)
        return sum(value(each, pairs * row[:, None]) for each, row in zip(children, strategy, strict=True))

    return value(view.position, apart * own.reach[:, None]) @ other.reach / view.weight


def secured_ev(solution, painting):
    """The reference's bounds on the EV at the node, when it and all decisions before it are locked."""
    view, player, spot = painting.solved, painting.player, solution.spot
    words = view.line.split()
    earlier = [solution.view(" ".join(words[:count])) for count in range(len(words))]
    for each in (*(each for each in earlier if each.actions), painting.view):
        for name, mix in zip(each.ranges[each.actor].names, each.strategy.T, strict=True):
            if mix.any():
                play = {action.word: often for action, often in zip(each.actions, mix, strict=True)}
                spot = with_lock(spot, each.line, play, name)
    with LiveSolution.start(spot, 1, adversary=1 - player) as locked:
        for _ in range(600):
            locked.solver.iterate()
        reference, position = Reference(spot, locked.tree), locate(locked.tree, view.line)
        strategy, place = cache(locked.strategy), (position.node, position.dealt)
        # The opponent minimises the player's EV, which with rake is not their own best response.
        response = locked.solver.best_response(1 - player)
        worst = cache(
            lambda node, dealt: (
                strategy(node, dealt) if node.player == player else response.strategy(node, dealt)
            )
        )
        values = reference.values(worst, player), reference.best_response_values(strategy, player)
    return [spot.money(view.ranges[player].reach @ each[place] / view.weight) for each in values]


def half_painted(view, least_equity=0.4):
    return PaintedStrategy.blank(view).painted(view.ranges[view.actor].equity > least_equity, 1, 0.75)


@pytest.mark.parametrize(
    ("table", "line"),
    [
        (TURN, ""),
        (TURN, "b50"),
        (TURN, "b50 c 2d x"),
        ({**RIVER, "rake": {"rate": "10%", "cap": 30}}, "x"),
        (TOY, ""),
        (TOY, "x x river x"),
    ],
)
def test_the_loss_to_an_opponent_who_adapts_is_that_of_locking_the_node(tmp_path, table, line):
    with open_solution(save_solved(table, tmp_path / "spot.gto")) as solution:
        view = solution.view(line)
        painting = half_painted(view)
        solved, painted = (
            secured_ev(solution, each) for each in (PaintedStrategy(view, view.strategy), painting)
        )
    # Solved to the last digit, the two bounds differ only by rounding, either way.
    least, most = solved[0] - painted[1], solved[1] - painted[0] + 1e-12
    loss, close = loss_if_opponent_adapts(painting, 1), view.pot / 1000
    assert close < least <= most < least + close
    assert max(least, loss.low) <= min(most, loss.high)
    assert loss.margin < 2 * close
    assert loss.ev == pytest.approx((least + most) / 2, abs=close / 2)


@pytest.mark.parametrize("line", ["", "b50", "b50 c 2d x"])
def test_it_lies_between_not_adapting_and_a_best_response_to_the_shown_later_play(turn_file, line):
    solution = open_solution(turn_file)
    view = solution.view(line)
    painting, same = half_painted(view, 0.6), PaintedStrategy(view, view.strategy)
    gain = best_response_ev(solution, painting) - best_response_ev(solution, same)
    loss, close = loss_if_opponent_adapts(painting, 1), view.pot / 1000
    assert gain > 1
    assert painting.loss - close < loss.ev < gain + close


def test_the_later_streets_of_the_solution_do_not_matter(tmp_path):
    def loss(keep):
        with open_solution(save_solved(TURN, tmp_path / "spot.gto", keep)) as solution:
            return loss_if_opponent_adapts(half_painted(solution.view("")), 1)

    assert loss("turn") == loss("river")


def test_the_opponent_is_free_of_locks(tmp_path):
    table = {**RIVER, "lock": [{"line": "b50", "play": {"f": 1}}]}
    with open_solution(save_solved(table, tmp_path / "spot.gto")) as solution:
        view = solution.view("")
    painting = PaintedStrategy.blank(view)
    free = replace(painting, solved=replace(view, spot=spot_of(RIVER)))
    assert loss_if_opponent_adapts(painting, 1) == loss_if_opponent_adapts(free, 1)
    assert loss_if_opponent_adapts(painting, 1).high < painting.loss


def test_locks_bind_on_the_streets_that_a_save_left_out(tmp_path):
    def gain(table, keep):
        with open_solution(save_solved(table, tmp_path / "spot.gto", keep, 0.02)) as solution:
            return loss_if_opponent_adapts(half_painted(solution.view("b50"))).ev

    locked = {**TURN, "lock": [{"line": "b50 c * x", "play": {"x": 1}}]}
    whole = gain(locked, "river")
    assert gain(locked, "turn") == pytest.approx(whole, abs=0.04)
    assert abs(gain(TURN, "river") - whole) > 1


@pytest.mark.parametrize(("table", "keep"), [(FLOP, "flop"), (FLOP, "turn"), (TOY, "river")])
def test_the_solution_itself_gives_nothing_away(tmp_path, table, keep):
    with open_solution(save_solved(table, tmp_path / "spot.gto", keep, 0.5)) as solution:
        view = solution.view("x")
        same = PaintedStrategy(view, view.strategy)
        assert (same.agreement, same.loss) == pytest.approx((1, 0), abs=1e-6)
        assert loss_if_opponent_adapts(same).ev == pytest.approx(0, abs=1e-3)


def test_every_solver_of_a_drill_keeps_to_the_threads_given(tmp_path, monkeypatch):
    def price(solution):
        return loss_if_opponent_adapts(half_painted(solution.view("b50")), solution.threads)

    def start(solver, spot, *, threads=None, **options):
        counts.append(threads)
        usual(solver, spot, threads=threads, **options)

    source = open_source(save_solved(TURN, tmp_path / "spot.gto", "turn", 0.5))
    counts, usual = [], Solver.__init__
    monkeypatch.setattr(Solver, "__init__", start)
    with OpenSolutions(source, threads=lambda: 1) as games:
        games.run(TURN["board"], IP, price)
    assert set(counts) == {1}


def test_painting_keeps_each_hand_whole_and_hides_the_evs(river_file):
    view = open_solution(river_file).view("b50")
    everything = np.ones(view.strategy.shape[1], bool)
    blank = PaintedStrategy.blank(view)
    assert blank.loss == pytest.approx(view.ranges[IP].total_ev)
    painting = blank.painted(everything, 1, 0.5).painted(everything, 2, 0.2)
    assert painting.view.frequencies == pytest.approx([0.4, 0.4, 0.2])
    blind = painting.blind_view
    assert np.isnan([*blind.action_ev.flat, *blind.ranges[IP].ev, *blind.ranges[OOP].ev]).all()
