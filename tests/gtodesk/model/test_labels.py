import numpy as np
import pytest

from gtodesk.model.labels import Labels
from gtodesk.model.preferences import Units
from gtosolver import make_spot
from gtosolver.game import BettingTree, locate
from gtosolver.reports import Column, ColumnKind, ReportTable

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


def test_a_cost_is_headed_as_an_ev_loss():
    table, labels = ReportTable((), TREE.find("x").actions), Labels.for_spot(SPOT)
    for name, action, heading in (
        ("Cost", None, "EV loss"),
        ("Cost (est.)", None, "EV loss (est.)"),
        ("Check cost", 0, "Check EV loss"),
        ("Costa EV", None, "Costa EV"),
    ):
        assert labels.heading(table, Column(name, ColumnKind.MONEY, np.zeros(0), action=action)) == heading


def test_actions_and_nodes_in_words():
    labels, node = Labels.for_spot(SPOT), TREE.find("x b18")
    assert {"Fold", "Call", "Raise 60% (7.3 bb)", "All-in (97.5 bb)"} <= set(map(labels.action, node.actions))
    assert labels.node(TREE.root) == "Turn, BB first to act"
    assert labels.node(TREE.find("x b18 a")) == "Turn, after BB checks, BTN bets 33%, BB goes all-in"
    assert labels.node(locate(TREE, "x x Th x").node, "Th") == "River Th, after BB checks"
