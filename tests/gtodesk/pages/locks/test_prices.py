import pytest

from tests.support.explorer import Explorer
from tests.support.window import PATIENCE, click
from tests.support.worked_spots import DRAWS


def open_prices(qtbot, window, table):
    explorer = Explorer.solving(qtbot, window, table)
    tabs, panel = explorer.page.side.tabs, explorer.page.side.prices
    explorer.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(panel)).center())
    return explorer, panel


def ask(qtbot, panel, button):
    qtbot.waitUntil(button.isVisible)
    click(qtbot, button)
    qtbot.waitUntil(lambda: not panel.bar.is_busy and not panel.is_behind, timeout=PATIENCE)
    return panel.headline.text()


def test_the_prices_of_the_draws_example(qtbot, window):
    _, panel = open_prices(qtbot, window, DRAWS)
    assert ask(qtbot, panel, panel.buttons[2, True]) == "Forbidding “All-in 150” costs OOP nothing."
    assert ask(qtbot, panel, panel.buttons[0, False]) == "Forcing “Check” costs OOP 3.2955 chips."
    assert (
        panel.details.text()
        == "EV 27.0833 as it is, and 23.7879 with the rule. Both games were solved exactly."
    )
    assert panel.buttons[0, False].text() == "Force: 3.2955"
    assert not panel.further_button.isVisible()
    click(qtbot, panel.open_button)
    qtbot.waitUntil(lambda: len(window.desk.studies) == 2, timeout=PATIENCE)
    view = Explorer(qtbot, window, window.desk.current).view
    assert (view.frequencies[0], view.ranges[0].total_ev) == pytest.approx((1, 23.7879), abs=1e-3)


def test_a_close_price_is_not_called_and_can_be_narrowed_or_cancelled(qtbot, window):
    _, panel = open_prices(qtbot, window, {**DRAWS, "stack": 151})
    qtbot.waitUntil(panel.buttons[0, False].isVisible)
    click(qtbot, panel.buttons[0, False])
    panel.bar.cancel_button.click()
    qtbot.waitUntil(lambda: not panel.bar.is_busy and not panel.is_behind, timeout=PATIENCE)
    assert not panel.prices

    assert ask(qtbot, panel, panel.buttons[2, True]) == "Forbidding “All-in 151”: too close to call."
    (first,) = panel.prices.values()
    ask(qtbot, panel, panel.further_button)
    (second,) = panel.prices.values()
    assert 0 < second.cost.high - second.cost.low < (first.cost.high - first.cost.low) / 2
    assert second.free.values[0].low < 26.9022 < second.free.values[0].high
    assert "best responses put the cost at" in panel.details.text()
