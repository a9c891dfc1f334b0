"""The sentences and numbers that lead Explore, against cases worked by hand."""

import numpy as np
import pytest

import gtosolver as gto
from gtodesk.model.labels import Labels
from gtodesk.model.node_answers import answer_at, price_facts
from gtosolver.reports import (
    HandFilter,
    Kicker,
    bet_price,
    category_table,
    equity_buckets,
    frequencies_at,
    grid_cells,
)
from tests.support.solved import TOY, TURN, spot_of
from tests.support.tournaments import on_bubble, prize

# Three sets and six busted hands against a bluff-catcher. A pot bet takes one bluff for two sets.
POLAR = {
    "board": "Ks8d5c3h2d",
    "pot": 100,
    "stack": 100,
    "oop": "88,T9s,JhTh,JcTc",
    "ip": "QQ",
    "names": ["BB", "BTN"],
    "river": {"bet": "100%"},
}
LOCKED = {**POLAR, "lock": [{"line": "a100", "play": {"f": 0.75, "c": 0.25}}]}


def said(view, player=None, action=None):
    return answer_at(view, Labels.of(view), view.actor if player is None else player, action)


def facts(view):
    return [(fact.value, fact.remark) for fact in price_facts(view, Labels.of(view))[1]]


def test_a_polar_river_in_words_and_numbers():
    with gto.solve(spot_of(POLAR), 0.01) as solution:
        root, facing = solution.view(""), solution.view("a100")
    assert said(root) == ("BB bets 50% and checks 50%", ["Bets sets 100%", "Checks no made hand 75%"])
    assert said(root, action=1) == (
        "BB goes all-in with 50% of the range",
        ["Made of 67% sets, 33% no made hand"],
    )
    assert said(root, 1).headline == "BTN has 67% equity, and an EV of 50.00"
    assert said(facing) == ("BTN calls 50% and folds 50%", ["Calls all kinds alike", "Folds all kinds alike"])
    assert facts(root) == [("33%", "2 to 1"), ("50%", "for BTN"), ("2 : 1", "33% bluffs")]
    assert facts(facing) == [("33%", "2 to 1"), ("50%", "BTN defends 50%"), ("2 : 1", "33% bluffs")]
    assert equity_buckets(root, 0).share == pytest.approx([1 / 3, 0, 0, 2 / 3])
    assert equity_buckets(root, 1).share == pytest.approx([0, 1, 0, 0])
    whole, betting = grid_cells(root, 0), grid_cells(root, 0, action=1)
    sets, busted = map(whole.layout.names.index, ("88", "T9s"))
    assert betting.fill[[sets, busted]] == pytest.approx([1, whole.groups.strategy[1, busted]], abs=1e-3)


def test_an_over_folder_is_bluffed_with_everything():
    with gto.solve(spot_of(LOCKED), 0.01) as solution:
        assert said(solution.view("")).headline == "BB bets the whole range"
        assert facts(solution.view("a100"))[1:] == [("50%", "BTN defends 25%"), ("1 : 2", "67% bluffs")]


def test_the_price_of_a_raise_counts_what_the_raiser_adds():
    with gto.solve(
        spot_of({**POLAR, "stack": 300, "river": {"bet": "50%", "raise": "allin"}}), 0, 2
    ) as solution:
        price = bet_price(solution.view("b50 a300"))
    assert (price.minimum_defence, price.facing.equity_needed) == pytest.approx((150 / 450, 250 / 700))


def test_the_price_allows_for_rake():
    with gto.solve(spot_of({**POLAR, "rake": {"rate": "10%", "cap": 1000}}), 0, 2) as solution:
        view = solution.view("a100")
    assert bet_price(view).minimum_defence == pytest.approx(90 / 190)
    assert facts(view)[0] == ("37%", "33% without rake")  # 100 for a pot of 270


def test_the_price_allows_for_prizes():
    with gto.solve(spot_of(on_bubble({**POLAR, "stack": 300, "river": {"bet": "50%"}})), 0, 2) as solution:
        price = bet_price(solution.view("b50"))
    assert price.minimum_defence == pytest.approx((prize(400) - prize(300)) / (prize(400) - prize(250)))


def test_a_toy_game_names_its_hands():
    toy = {"pot": 10, "stack": 10, "toy": {"streets": 1, "oop": 5, "ip": 4}, "river": TOY["river"]}
    with gto.solve(spot_of(toy), 0.01) as solution:
        assert said(solution.view("a10")).lines[0].endswith("“4” 100%")


def test_top_pair_splits_by_kicker_and_keeps_its_name():
    with gto.solve(spot_of({**POLAR, "oop": "AK,KQs,KTs,K9s,K8s,AA"}), 0, 2) as solution:
        view = solution.view("")
    table = category_table(view, 0, by_kicker=True)
    combos = dict(zip(table.column("Category"), table.column("Combos"), strict=True))
    assert [combos[name] for name in ("Top pair", *(each.value for each in Kicker))] == [21, 12, 6, 3]
    assert list(category_table(view, 0).column("Category")) == ["Two pair", "Overpair", "Top pair"]
    weak = HandFilter(frozenset([Kicker.WEAK])).select(view, 0)
    assert set(np.array(view.ranges[0].names)[weak]) == {"Kh9h", "Kd9d", "Kc9c"}


def test_frequencies_without_a_view_are_the_views():
    with gto.solve(spot_of(TURN), 1) as solution:
        views = [solution.view(line) for line in ("", "x b50", "x b50 c 2d x")]
        found = frequencies_at(solution, [view.line for view in views])
    for view in views:
        assert found[view.line] == pytest.approx(view.frequencies)
