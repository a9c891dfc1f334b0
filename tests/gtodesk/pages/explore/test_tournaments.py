import pytest

from gtodesk.figures.hand_grid import Measure
from gtodesk.model.preferences import Units, preferences
from gtodesk.pages.explore.page import ViewMode
from gtosolver.analysis import compare_with_chips
from tests.support.solved import RIVER
from tests.support.tournaments import chip_worth, on_bubble, prize
from tests.support.window import PATIENCE, click


@pytest.fixture
def bubble(explore):
    return explore(on_bubble({**RIVER, "big_blind": 10}))


def test_evs_are_money_at_each_players_rate_or_marked_as_of_equal_worth(bubble):
    view = bubble.go("b50")
    for player, pot in enumerate([prize(400) - prize(250), prize(650) - prize(500)]):
        ev, found = view.ranges[player].total_ev, {}
        bubble.page.selection.choose(player=player)
        for preferences.units in Units:
            found[preferences.units] = bubble.rows(bubble.page.side.combos)["All"]["EV"]
            labels = bubble.grid.labels
            assert labels.chips(view.node.pot) == ("150" if preferences.units is Units.CHIPS else "15 bb")
        assert found == {
            Units.CHIPS: f"{ev:.2f} eq",
            Units.BIG_BLINDS: f"{ev / 10:.2f} bb eq",
            Units.POT: f"{ev * chip_worth(player) / pot:.1%}",
            Units.MONEY: f"${ev * chip_worth(player):.3f}",
        }
        assert labels.action(view.actions[-1]) == "Eff. all-in (30 bb)"


def test_both_ranges_share_one_scale_of_money(bubble):
    preferences.units = Units.MONEY
    bubble.page.selection.choose(measure=Measure.EV)
    bubble.page.set_mode(ViewMode.RANGES)
    grids = bubble.page.ranges.ranges.figure.grids
    assert [grid.labels.money.value(1.0) for grid in grids] == pytest.approx([chip_worth(0), chip_worth(1)])
    assert grids[0].heatmap.high * chip_worth(0) == pytest.approx(grids[1].heatmap.high * chip_worth(1))


def test_the_bar_gives_the_prizes_and_what_a_call_needs(bubble):
    bar = bubble.page.tournament
    bubble.go("b50 f")
    assert bar.prizes.text() == f"Prize EV: OOP ${prize(400):.3f}, IP ${prize(500):.3f}"
    bubble.go("b50 a300")
    needed, factor = prize(250) / prize(700), prize(350) / (prize(700) - prize(350))
    assert bar.facts.text().startswith(
        f"A call needs {needed:.1%} equity (in chips, 35.7%) · eq: chips of equal worth · "
        f"ICM, 4 left, 3 paid · bubble factors OOP {factor:.2f}"
    )


def test_a_cash_game_has_no_bar_and_shows_chips_for_money(explore):
    preferences.units = Units.MONEY
    user = explore(RIVER)
    assert user.page.tournament.isHidden()
    assert user.rows(user.page.side.combos)["All"]["EV"] == f"{user.view.ranges[0].total_ev:.2f}"


def test_one_click_compares_with_chips_and_gives_the_cost(qtbot, workspace, bubble):
    page, bar = bubble.page, bubble.page.tournament
    click(qtbot, bar.compare_button)
    assert [job.kind for job in workspace.scheduler.jobs] == ["Compare with chips"]
    qtbot.waitUntil(lambda: page.compare.comparison.grids.figure is not None, timeout=PATIENCE)
    figure = page.compare.comparison.grids.figure
    assert (page.mode, figure.names) == (ViewMode.COMPARE, ("In chips", "Tournament"))
    assert [view.spot.tournament for view in figure.comparison.views] == [None, bubble.view.spot.tournament]
    expected = compare_with_chips(bubble.view.spot, bubble.view.accuracy.exploitability_percent)
    expected.chips.close()
    cost = expected.cost[0]
    text = f"Against the tournament strategy: OOP loses ${cost * chip_worth(0):.3f} ({cost:.2f}% of the pot)"
    assert text in bar.cost.text()
    bubble.go("b50 c")
    click(qtbot, page.compare.comparison.details_button)
    qtbot.waitUntil(lambda: getattr(page.compare.comparison.grids.figure, "change", "") == "Equity")
    page.set_mode(ViewMode.HANDS)
    click(qtbot, bar.compare_button)
    assert (page.mode, len(workspace.studies), bar.bar.is_busy) == (ViewMode.COMPARE, 2, False)
    workspace.drop_solve(bubble.study)
    assert not bar.cost.text()
    bubble.study.draft.set("pot", 120)
    workspace.solve(bubble.study)
    grids = page.compare.comparison.grids
    qtbot.waitUntil(lambda: getattr(grids.figure, "names", ()) == ("Before", "After"), timeout=PATIENCE)
