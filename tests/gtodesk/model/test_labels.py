import pytest

from gtodesk.model.labels import Labels
from gtodesk.model.preferences import Units
from gtosolver import make_spot
from gtosolver.game import BettingTree, locate

pytestmark = pytest.mark.quick

SPOT = make_spot(
    board="Kh 7d 3c 2s",
    oop="AA",
    ip="QQ",
    pot=55,
    stack=975,
    big_blind=10,
    names=["BB", "BTN"],
    edits={"add": ["x b18 r73", "x b18 a975"], "remove": []},
)
TREE = BettingTree(SPOT)


@pytest.mark.parametrize("units", Units)
def test_an_action_has_its_share_and_its_amount_in_any_units(units):
    labels, node = Labels.for_spot(SPOT, units=units), TREE.find("x")
    bet = node.actions[node.action_index("b18")]
    assert labels.action(bet) == ("Bet 33% (18)" if units is Units.CHIPS else "Bet 33% (1.8 bb)")


def test_actions_and_nodes_in_words():
    labels, node = Labels.for_spot(SPOT), TREE.find("x b18")
    assert {"Fold", "Call", "Raise 60% (7.3 bb)", "All-in (97.5 bb)"} <= set(map(labels.action, node.actions))
    assert labels.node(TREE.root) == "Turn, BB first to act"
    assert labels.node(TREE.find("x b18 a")) == "Turn, after BB checks, BTN bets 33%, BB goes all-in"
    assert labels.node(locate(TREE, "x x Th x").node, "Th") == "River Th, after BB checks"
