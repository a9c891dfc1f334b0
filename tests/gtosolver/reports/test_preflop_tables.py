from itertools import groupby

import numpy as np
import pytest

from gtosolver.io import common_solution
from gtosolver.preflop import make_game
from gtosolver.reports import (
    NodeComparison,
    chart_lines,
    find_hand,
    grid_cells,
    hand_table,
    hands_named,
    node_csv,
)


@pytest.fixture(scope="module")
def view():
    return common_solution(make_game(players=2, stacks=100)).view("r2.5")


def test_a_preflop_hand_table_has_a_row_for_each_class_below_the_totals_of_the_tiles(view):
    table = hand_table(view, 1)
    assert table.column("Hand")[:4].tolist() == ["All", "AA", "AKs", "AKo"]
    assert table.column("Combos")[:4].tolist() == [1326, 6, 4, 12]
    assert len(table) == 170
    np.testing.assert_allclose(table.column("Strategy")[0], view.frequencies)
    assert table.column("Fold")[1] < 0.01 < table.column("EV")[1]
    assert hand_table(view, 1, hands_named(view, 1, "72o")).column("Hand").tolist() == ["These", "72o"]
    assert node_csv(table, view).splitlines()[1].endswith('"bb, estimated"')


def test_the_grid_and_a_comparison_serve_a_seat_that_is_not_acting(view):
    cells = grid_cells(view, 0)
    assert cells.groups.combos.sum() == pytest.approx(view.ranges[0].combos, abs=2)
    assert len(cells.groups.strategy) == 0
    assert find_hand(view, 0, "kas") == "AKs"
    assert NodeComparison((view, view), 0).table.column("EV change")[0] == 0


def test_charts_are_the_choices_that_come_up_often_enough_in_a_players_order():
    solution = common_solution(make_game(players=6, stacks=100))
    charts = chart_lines(solution, 0.01)
    assert [chart.line for chart in charts[:5]] == ["", "f", "f f", "f f f", "f f f f"]
    sections = [name for name, _ in groupby(chart.section for chart in charts)]
    assert len(sections) == len(set(sections))
    assert sections.index("Opens") < sections.index("Against an open") < sections.index("Against a three-bet")
    for chart in charts:
        view = solution.view(chart.line, values=False)
        assert view.line_frequency == pytest.approx(chart.frequency, rel=1e-4)
        assert chart.frequency >= 0.01
    assert {chart for chart in chart_lines(solution, 0.001) if chart.frequency >= 0.01} == set(charts)
