"""What each end of a preflop tree pays, for every order of the hands, against a plain settlement."""

from itertools import permutations
from random import Random

import numpy as np
import pytest

from gtosolver.game.icm import Field, icm_values
from gtosolver.preflop import game_from_table
from gtosolver.preflop.betting import FOLD, NOBODY, action_of, after, first_state
from gtosolver.preflop.payoffs import PreflopPayoffs
from gtosolver.preflop.tree import build_tree, estimate_nodes
from tests.support.preflop import Hand, harville, random_table


def random_ends(random, add_keys, games):
    """Some terminals of small random games: the payoffs, the terminal's number, its node and the hand."""
    for _ in range(games):
        table = random_table(random, 5)
        game = game_from_table(table := table | add_keys(table["preflop"]["players"]))
        if estimate_nodes(game, 20) > 1000:
            continue
        tree = build_tree(game)
        payoffs = PreflopPayoffs(tree)
        for _ in range(8):
            node, state, hand = 0, first_state(game), Hand(table)
            while tree.actor[node] != NOBODY:
                node = random.choice(tree.children(node))
                move = int(tree.move[node])
                state, hand = after(game, state, move), hand.play(action_of(game, state, move))
            yield payoffs, tree.terminals.tolist().index(node), node, hand


def orders_of(hand):
    """The strengths by seat, in the order of `PreflopPayoffs.results`."""
    for order in permutations(range(3)):
        yield {seat: -order.index(place) for place, seat in enumerate(hand.live)}


def test_chips_side_pots_and_rake():
    random, side_pots = Random(1), 0
    rakes = [{}, {"rake": {"rate": "5%"}}, {"rake": {"rate": "10%", "cap": 0.6}}]
    for payoffs, terminal, node, hand in random_ends(random, lambda _: random.choice(rakes), 120):
        side_pots += len({hand.bets[seat] for seat in hand.live}) == 3
        for strengths in orders_of(hand):
            expected, tree = hand.results(strengths), payoffs.tree
            for place, seat in enumerate(hand.live):
                rivals = hand.live[place + 1 :] + hand.live[:place]
                one, other = (*(strengths[seat] > strengths[rival] for rival in rivals), 0, 0)[:2]
                paid = payoffs.terms[terminal, place] @ [1, one, other, one * other, 0]
                assert paid == pytest.approx(expected[seat], abs=1e-4), hand.table
            for seat in set(hand.seats) - set(hand.live):
                fold = tree.last_moves[node, seat]
                assert tree.move[fold] == FOLD
                assert payoffs.fold_value[fold] == pytest.approx(expected[seat]), hand.table
    assert side_pots > 20


def test_prizes_knockouts_and_ties():
    random, double_knockouts, ties = Random(2), 0, 0

    def tournament(players):
        others = [random.choice([3, 25, 80]) for _ in range(random.randint(players == 2, 2))]
        prizes = random.choice([[50, 30, 20, 12, 8, 5, 4], [10, 10], [65, 35]])[: players + len(others)]
        keys = {"others": others, "prizes": prizes}
        if random.random() < 0.5:
            keys["bounties"] = [random.choice([2, 5, 11]) for _ in range(players)]
            keys |= {"other_bounties": [3, 7][: len(others)], "progressive": random.random() < 0.5}
        return {"tournament": keys}

    for payoffs, terminal, _, hand in random_ends(random, tournament, 60):
        start, worth = payoffs.prizes.start, payoffs.prizes.blind_worth
        for results, strengths in zip(payoffs.results[terminal], orders_of(hand), strict=True):
            assert start + worth * results == pytest.approx(hand.results(strengths), abs=1e-4), hand.table
            double_knockouts += hand.settle(strengths)[0].count(0) == 2
        if len(hand.live) == 2 and not all(hand.behind[seat] for seat in hand.live):
            ties += 1
            for place, seat in enumerate(hand.live):
                for strength, equity in ((-1, 0), (0, 0.5), (1, 1)):
                    paid = payoffs.terms[terminal, place] @ [1, equity, 0, 0, not strength]
                    expected = hand.results(dict.fromkeys(hand.live, 0) | {seat: strength})[seat]
                    assert start[seat] + worth[seat] * paid == pytest.approx(expected, abs=1e-4)
    assert min(double_knockouts, ties) > 20


def test_a_table_s_values_are_malmuth_harville_s():
    prizes, before = (40, 25, 15, 10, 6, 4), np.array([30.0, 10, 10, 50])
    outcomes = np.array([before, [0, 0, 0, 100], [99.5, 0.5, 0, 0]])
    values = Field((7, 200), prizes, 100, 4).table_values(outcomes, before)
    assert values[0] == pytest.approx(harville((*before, 7, 200), prizes)[:4])
    assert values[1] == pytest.approx([10, 5, 5, harville((100, 7, 200), prizes[:3])[0]])
    assert values[2] == pytest.approx([*harville((99.5, 0.5, 7, 200), prizes[:4])[:2], 4, 6])


def test_a_table_s_values_in_a_large_field():
    rng = np.random.default_rng(0)
    stacks, prizes = rng.integers(1, 200, 300).astype(float), (1000 / np.arange(1, 46)).tolist()
    values = Field(stacks[9:], prizes, stacks[:9].sum(), 9).table_values(stacks[None, :9], stacks[:9])
    assert values[0] == pytest.approx(icm_values(stacks.tolist(), prizes)[:9], rel=1e-8)
