"""What a node and a position tell of the way to them, and of what can come next."""

import pytest

from gtosolver.cards.cards import card_name, parse_cards
from gtosolver.game.tree import BettingTree, locate, positions_along
from tests.support.solved import spot_of

pytestmark = pytest.mark.quick

SIZES = {"bet": "50%", "raise": "a"}
TABLE = {"board": "Ks9h5d", "oop": "AA", "ip": "QQ", "pot": 100, "stack": 900}
TABLE |= dict.fromkeys(("flop", "turn", "river"), SIZES)


@pytest.fixture(scope="module")
def tree():
    return BettingTree(spot_of(TABLE))


def test_pot_odds_and_the_effective_stack(tree):
    node = tree.find("x b50")
    assert (node.pot_odds, tree.spot.money(node.effective_stack)) == (0.25, 850)


def test_street_actions_start_at_the_last_deal(tree):
    assert [action.word for _, action in tree.find("b50 c x b100").street_actions()] == ["x", "b100"]
    assert tree.root.street_actions() == []


def test_what_can_come_next(tree):
    assert (locate(tree, "").next_codes, locate(tree, "").next_cards) == (["x", "b50"], ())
    deal = locate(tree, "x x")
    assert (len(deal.next_cards), deal.next_codes[0], deal.next_codes[-1]) == (49, "As", "2c")
    assert locate(tree, "b50 f").next_codes == []


def test_bets_in_reach_are_the_one_faced_and_those_an_action_away(tree):
    assert [each.line for each in locate(tree, "x").bets_in_reach()] == ["x b50"]
    faced, raised = locate(tree, "b50").bets_in_reach()
    assert (faced.line, raised.node.effective_stack) == ("b50", 0)


def test_only_the_cards_of_the_runout_are_dealt_unasked(tree):
    deal = locate(tree, "x x")
    assert deal.past_forced(tuple(parse_cards("Td2c"))).line == "x x Td"
    assert deal.past_forced(()) is deal


def test_a_neighbouring_card_passes_over_those_that_are_out(tree):
    end = locate(tree, "x x Qs x x As")
    assert card_name(end.neighbouring_card(2, 1, 0)) == "2s"
    assert card_name(end.neighbouring_card(2, 0, 1)) == "Qc"


def test_a_path_ends_where_the_tree_lacks_the_line(tree):
    assert [each.line for each in positions_along(tree, "x b50 b7 c")] == ["", "x", "x b50"]


def test_spots_that_differ_only_in_locks(tree):
    locked = spot_of(TABLE, lock=[{"line": "b50", "play": {"f": 1}}], title="Locked")
    assert tree.spot.differs_only_in_locks(locked)
    assert not locked.differs_only_in_locks(spot_of(TABLE, stack=800))
    assert not locked.differs_only_in_locks(None)


def test_a_node_with_one_action_is_passed_through():
    tree = BettingTree(spot_of(TABLE, turn={**SIZES, "donk": ""}))
    deal = locate(tree, "x b50 c")
    assert deal.past_forced() is deal
    assert deal.child("Td").node.is_forced
    assert (
        deal.child("Td").past_forced().line
        == deal.past_forced(tuple(parse_cards("Td"))).line
        == "x b50 c Td x"
    )
    assert deal.node.past_forced() is tree.find("x b50 c x")
