from dataclasses import replace

import numpy as np
import pytest

import gtosolver as gto
from gtosolver.cards.cards import card_name
from gtosolver.errors import Cancelled, InputError
from gtosolver.game.node_locking import LockLookup
from gtosolver.game.spot_file import parse_spot, spot_text
from gtosolver.game.tree import BettingTree, locate
from gtosolver.progress import ProgressToken
from gtosolver.simplify import find_rules, hero_decision, simplify_spot, with_rules
from gtosolver.simplify.rule_fitting import RuleFitter, RuleList, ValueModel, quarter_plays
from gtosolver.simplify.rule_search import find_shared_rules
from gtosolver.simplify.rules import action_text, rules_on_board
from tests.support.random_spots import random_spot, random_tournament
from tests.support.solved import FLOP, RIVER, TURN, lines_of, spot_of
from tests.support.worked_spots import POLAR

POT_BET = POLAR | {"stack": 100, "river": {"oop_bet": "allin"}}


def measured(result):
    return result.measured(threads=1)


def test_the_polar_river_has_its_textbook_rules():
    """A pot-sized bet bluffs half as often as it value bets, and wins 75 of the 100."""
    result = measured(simplify_spot(spot_of(POT_BET), gto.OOP, rules=8))
    assert [rule.play for rule in result.rules.rules] == [(("a100", 1),), (("x", 0.5), ("a100", 0.5))]
    assert [rule.text for rule in result.rules.rules] == [
        "Nuts: go all-in.",
        "The rest: go all-in half the time, else check.",
    ]
    assert result.loss.basis == "proven"
    assert result.loss.high < 0.001


def test_one_rule_costs_what_was_worked_by_hand():
    """Betting everything is called and wins 50, and so does checking: 25 less than the 75."""
    result = measured(simplify_spot(spot_of(POT_BET), gto.OOP, rules=1))
    assert [rule.group for rule in result.rules.rules] == ["Everything"]
    assert (result.loss.low, result.loss.percent, result.loss.high) == pytest.approx((25, 25, 25), abs=1e-3)
    assert result.curve.sets[0].estimated_loss == pytest.approx(25, abs=0.3)


def test_the_hands_that_a_rule_gets_wrong():
    curve = find_rules(spot_of(POT_BET), "", 1)
    checking = replace(curve.sets[0].rules[0], play=(("x", 1.0),))
    table = curve.mistakes(replace(curve.sets[0], rules=(checking,)))
    assert table.columns[0].values.tolist() == ["Nuts"]
    assert table.columns[1].values[0] == pytest.approx(50, abs=0.5)  # the call that it misses half the time


@pytest.mark.parametrize("seed", range(16))
def test_rules_are_playable_and_their_loss_is_that_of_the_written_spot(seed):
    kind, game = ("river", "turn", "toy", "river")[seed % 4], seed // 4
    spot = random_spot(seed, kind, symmetric=seed % 3 == 0, raked=game == 1, locked=game >= 2)
    spot = random_tournament(seed, spot) if game == 3 else spot
    tree = BettingTree(spot)
    lookup, rng = LockLookup(tree, spot.locks), np.random.default_rng(seed)
    positions = [
        locate(tree, line)
        for line in lines_of(tree, ("turn", "river", *map(card_name, spot.deck.next_cards(())[:2])))
    ]
    position = rng.choice(
        [it for it in positions if len(it.node.actions) > 1 and not lookup.at(it.node, it.dealt)[0].all()]
    )
    hero, most = position.node.player, int(rng.integers(1, 5))
    result = measured(simplify_spot(spot, hero, position.line, rules=most, threads=1))
    written = parse_spot(spot_text(result.spot))

    assert 1 <= len(result.rules.rules) <= most
    assert all(part * 4 in (1, 2, 3, 4) for rule in result.rules.rules for _, part in rule.play)
    losses = [each.estimated_loss for each in result.curve.sets]
    assert losses == sorted(losses, reverse=True)
    was_locked, before = lookup.at(position.node, position.dealt)
    anew = locate(other := BettingTree(written), position.line)
    is_locked, after = LockLookup(other, written.locks).at(anew.node, anew.dealt)
    alive = spot.deck.alive(hero, position.dealt)
    assert is_locked[alive].all()
    assert np.array_equal(after[:, was_locked & alive], before[:, was_locked & alive])
    assert result.curve.view(result.rules).strategy[:, alive] == pytest.approx(after[:, alive], abs=1e-4)

    assert result.loss.basis == ("proven" if spot.payoffs.is_constant_sum else "solved")
    if result.loss.basis == "proven":
        with gto.solve(spot, 0.002, 3000) as full, gto.solve(written, 0.002, 3000) as simple:
            loss = (full.accuracy.ev[hero] - simple.accuracy.ev[hero]) / spot.money(spot.pot) * 100
        assert result.loss.low - 0.01 <= loss <= result.loss.high + 0.01


def test_tuned_rules_lose_little_on_a_wide_river():
    ranges = {
        "oop": "22+,A2s+,K9s+,Q9s+,J9s+,T8s+,97s+,86s+,76s,ATo+,KJo+",
        "ip": "22+,A2s+,K2s+,Q8s+,T9s,A8o+,KTo+",
    }
    spot = spot_of(RIVER, **ranges, river={"oop_bet": "", "ip_bet": "33%, 75%, 150%", "raise": "allin"})
    result = measured(simplify_spot(spot, gto.IP, rules=6, threads=1))
    assert result.line == "x"
    assert result.loss.high < 0.5 < result.curve.sets[0].estimated_loss
    assert sum(result.curve.shares(result.rules)) == pytest.approx(1)


def test_a_line_that_is_never_taken_gets_rules_for_the_ranges_that_would_come():
    spot = gto.with_lock(spot_of(RIVER), "", {"x": 1})
    curve = find_rules(spot, "b50", 3)
    view = curve.view(curve.sets[-1])
    assert ("plays simple rules" in view.departure, curve.view().departure) == (True, "")
    assert curve.chance == 0
    assert view.strategy[0, view.ranges[gto.IP].names.index("5s5h")] == 0  # a set does not fold


def test_rules_against_a_bet_that_is_never_made_allow_for_its_being_made():
    """If IP folds everything to it, OOP shoves everything and takes the half of the pot that was IP's."""
    curve = find_rules(spot_of(RIVER, stack=2000, river={"bet": "50%, allin"}), "a2000", 2, threads=1)
    one, two = (with_rules(curve, each) for each in curve.sets)
    assert one.loss.low < measured(one).loss.percent == pytest.approx(49.93, abs=0.01)
    assert one.loss.high > 49.93 > 0.01 > measured(two).loss.high
    fold, call = curve.action_ev[:, curve.view().ranges[gto.IP].names.index("Ts9s")]
    assert (fold, call) == pytest.approx((0, -2000), abs=1)


def test_a_decision_that_the_solve_gives_no_weight_still_has_a_range():
    """OOP would never check, since IP is locked to pay the bet off."""
    hands = {"oop": [{"name": "Nuts", "strength": 3}], "ip": [{"name": name, "strength": 1} for name in "AB"]}
    spot = gto.make_spot(pot=100, stack=100, toy=hands, river={"bet": "allin"})
    curve = find_rules(gto.with_lock(spot, "a100", {"c": 1}), "x", 2)
    assert (curve.chance, curve.shares(curve.sets[0])) == (1, pytest.approx([1]))
    assert np.isnan(curve.action_ev).all()
    assert not len(curve.mistakes(curve.sets[0]))


def test_a_loss_on_a_later_street_says_what_it_is_the_loss_of():
    first, later = (simplify_spot(spot_of(TURN), gto.OOP, f"x x 2d{it}", rules=1) for it in ("", " x b50"))
    assert first.curve.chance == pytest.approx(later.curve.chance)
    assert first.loss_text.endswith("% of the starting pot each time that this comes up.")
    assert later.loss_text.endswith(
        f"{later.rules.estimated_loss:.2f}% of the starting pot each time that play gets to this river."
    )


def test_a_curve_builds_its_tree_once(monkeypatch):
    curve, built = find_rules(spot_of(POT_BET), "a100", 1), []
    monkeypatch.setattr(
        "gtosolver.simplify.rules.BettingTree", lambda spot: built.append(spot) or BettingTree(spot)
    )
    for _ in range(2):
        assert (curve.hero, curve.view().node.player) == (gto.IP, gto.IP)
        assert curve.occasion.startswith("each time that")
    assert len(built) == 1


def test_rules_on_a_later_street_bind_only_that_card():
    result = simplify_spot(spot_of(TURN), gto.OOP, "x x 2d", rules=3)
    assert {lock.line for lock in result.spot.locks} == {"x x 2d"}
    assert 0 < result.curve.chance < 1 / 47


def test_shared_rules_are_those_of_every_board():
    spots = [spot_of(FLOP, board=board) for board in ("Kh7h2h", "Qs8d8c")]
    found = find_shared_rules(spots, [1, 2], "", 3, threads=1)
    assert [len(each.advice) for each in found] == sorted({len(each.advice) for each in found})
    unseen = spot_of(FLOP, board="As9s3d")
    places = rules_on_board(unseen, "", found[-1].advice).places(unseen, gto.OOP)
    assert (places >= 0).all()


@pytest.mark.parametrize("is_separable", [False, True])
def test_the_fitter_values_an_insertion_as_it_values_the_list(is_separable):
    rng, plays = np.random.default_rng(0), quarter_plays(3).astype(np.float32)
    shapes, fixed = np.vstack([np.ones(40), rng.random((4, 40))]) / 40, np.zeros((3, 40))
    fixed[1, :5] = 1
    parts = (rng.dirichlet(np.ones(3), 40).T, fixed, rng.normal(size=(3, 3, 40)) / 40, rng.normal(size=3))
    model = ValueModel(rng.random((6, 40)) < 0.3, shapes, *parts, is_separable)
    pooled, rules = RuleFitter([model], np.zeros(6), ProgressToken())._boards[0], RuleList((1, 4), (0, 5, 2))
    for (place, play, group), value in np.ndenumerate(pooled.insertions(rules, plays)):
        longer = rules.inserting(place, group, play)
        assert value == pytest.approx(pooled.values(longer, plays[None, list(longer.plays)])[0], abs=1e-3)


def test_near_sizes_get_different_words():
    root = BettingTree(spot_of(RIVER, river={"bet": "33%, 33.3%, 75%, allin", "raise": "3x"})).root
    assert [action_text(root, at) for at in range(5)] == [
        "check",
        "bet 33%",
        "bet 33.3%",
        "bet 75%",
        "go all-in",
    ]
    assert action_text(root.children[1], 2) == "raise to 3x"


@pytest.mark.parametrize(
    ("hero", "line", "message"),
    [
        (gto.OOP, "x", "IP acts after"),
        (gto.OOP, "x x", "A card comes"),
        (gto.IP, "b50 f", "The hand is over"),
        (gto.IP, "b60", "There is no"),
    ],
)
def test_a_line_must_lead_to_the_hero(hero, line, message):
    with pytest.raises(InputError, match=message):
        hero_decision(spot_of(TURN), hero, line)


def test_what_cannot_have_rules_is_refused():
    spot = spot_of(RIVER)
    with pytest.raises(InputError, match="Every hand is locked"):
        find_rules(gto.with_lock(spot, "", {"x": 1}), "")
    with pytest.raises(InputError, match="Nobody has a choice"):
        find_rules(spot_of(RIVER, river={"ip_bet": "50%"}), "")
    with pytest.raises(InputError, match="from 1 to 20, not 21"):
        find_rules(spot, "", 21)


def test_the_search_reports_progress_and_can_be_cancelled():
    seen = []

    def on_report(fraction, text):
        seen.append(fraction)
        if fraction > 0.6:
            token.cancel()

    with pytest.raises(Cancelled):
        find_rules(spot_of(RIVER), "", progress=(token := ProgressToken(on_report)))
    assert seen == sorted(seen)
