"""The tables of the 169 classes, against counting and against real deals that phevaluator ranks."""

from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from gtosolver.cards.cards import CELL_NAMES, CELL_OF_COMBO, COMBO_CARDS, parse_cards
from gtosolver.cards.ranges import Range
from gtosolver.preflop.classes import COMPATIBLE, class_equities, equity_tables, whole_classes
from tests.support.preflop import solved

cell = CELL_NAMES.index


def showdowns(ranges, deals, dead=""):
    """The first range's share of the pot in each of some random deals."""
    rng, gone = np.random.default_rng(0), parse_cards(dead)
    weights = [Range.parse(text).weights for text in ranges]
    held = np.hstack([COMBO_CARDS[rng.choice(1326, 4 * deals, p=each / each.sum())] for each in weights])
    held = held[(np.diff(np.sort(held)) > 0).all(axis=1) & ~np.isin(held, gone).any(axis=1)][:deals]
    order = rng.random((deals, 52))
    order[np.arange(deals)[:, None], held] = order[:, gone] = 2
    ranks = np.array(
        [
            [evaluate_cards(*board, *cards[at : at + 2]) for at in range(0, len(cards), 2)]
            for board, cards in zip(order.argsort(axis=1)[:, :5].tolist(), held.tolist(), strict=True)
        ]
    )
    is_best = ranks == ranks.min(axis=1, keepdims=True)
    return is_best[:, 0] / is_best.sum(axis=1)


def test_card_removal_is_counted_exactly():
    is_apart = (COMBO_CARDS[:, None, :, None] != COMBO_CARDS[None, :, None]).all(axis=(2, 3))
    members = np.eye(169)[CELL_OF_COMBO] / np.bincount(CELL_OF_COMBO)
    assert np.allclose(members.T @ is_apart @ members, COMPATIBLE)


def test_the_two_shares_of_a_pot_add_up():
    tables = equity_tables()
    assert np.allclose(tables.equity + tables.equity.T, 1, atol=1e-5)
    assert np.allclose(tables.ties, tables.ties.T, atol=1e-5)
    assert np.allclose(tables.dead + tables.dead.transpose(0, 2, 1), 0, atol=1e-4)


def test_aces_against_aces_over_every_board():
    """Only a flush parts them, so each board needs four of the first hand's suit, or is a tie."""
    mine, theirs = parse_cards("AsAh"), parse_cards("AdAc")
    spades, rest = list(range(3, 48, 4)), [card for card in range(48) if card % 4 != 3]
    boards = [*combinations(spades, 5), *((*four, last) for four in combinations(spades, 4) for last in rest)]
    wins = sum(evaluate_cards(*board, *mine) < evaluate_cards(*board, *theirs) for board in boards)
    assert equity_tables().ties[0, 0] == pytest.approx(1 - 4 * wins / 1_712_304, abs=1e-5)


@pytest.mark.parametrize(("hero", "opponent"), [("AKs", "QQ"), ("A2o", "A5s"), ("76s", "KJo")])
def test_heads_up_equities_and_ties(hero, opponent):
    shares, tables, at = showdowns((hero, opponent), 30_000), equity_tables(), (cell(hero), cell(opponent))
    assert (tables.equity[at], tables.ties[at]) == pytest.approx(
        (shares.mean(), (shares == 0.5).mean()), abs=0.008
    )


def test_the_equity_against_a_range_counts_blockers():
    expected = showdowns(("AJo", "JJ+,AK,76s"), 30_000).mean()
    found = class_equities(whole_classes(Range.parse("JJ+,AK,76s")))[cell("AJo")]
    assert found == pytest.approx(expected, abs=0.007)


@pytest.mark.parametrize("dead", ["Ad", "7c"])
def test_a_dead_card_shifts_the_equity(dead):
    tables, at = equity_tables(), (cell("AKo"), cell("77"))
    shift = tables.dead["AKQJT98765432".index(dead[0])][at]
    assert abs(shift) > 0.025
    assert tables.equity[at] + shift == pytest.approx(
        showdowns(("AKo", "77"), 30_000, dead).mean(), abs=0.008
    )


@pytest.mark.parametrize("hero", ["AA", "AQo", "66", "98s"])
def test_three_way_shares_of_realistic_ranges(hero):
    first, second = "22+,A2s+,A8o+,KTs+,KJo+,QTs+,JTs", "77+,ATs+,AJo+,KQs"
    locks = [
        {"line": "", "except": first, "play": {"f": 1}},
        {"line": "", "hands": first, "play": {"a": 1}},
        {"line": "a", "except": second, "play": {"f": 1}},
        {"line": "a", "hands": second, "play": {"c": 1}},
    ]
    view = solved(3, 10, 1, push_fold=True, lock=locks).view("a c c")
    share = view.ranges[2].ev[CELL_OF_COMBO.tolist().index(cell(hero))] / 30
    assert share == pytest.approx(showdowns((hero, first, second), 25_000).mean(), abs=0.01)
