import csv
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gtosolver.cards.cards import cards_text
from gtosolver.cards.ranges import Range
from gtosolver.game.spot_file import spot_to_table
from gtosolver.io.session import Session, save_session
from gtosolver.solution.solution import solve
from gtosolver.solution.view import StrategyOrigin
from tests.support.explorer import Explorer
from tests.support.solved import TURN, spot_of


@pytest.mark.quick
def test_a_node_leaves_as_csv_json_and_range_text(turn, qtbot, answers, tmp_path):
    view, table, subtree = turn.go("b50"), tmp_path / "río.csv", tmp_path / "subtree.json"
    answers.give(table, subtree)
    turn.export("Every combo")
    turn.export("Subtree", "Through the turn")
    qtbot.waitUntil(lambda: table.exists() and subtree.exists())
    total = next(csv.DictReader(table.read_text("utf-8").splitlines()))
    assert [float(total["Call"]), float(total["Call EV"])] == pytest.approx(
        [view.frequencies[1], view.ranges[view.actor].mean(view.action_ev[1])], abs=1e-6
    )
    assert json.loads(subtree.read_bytes())["nodes"][0]["frequencies"] == pytest.approx(view.frequencies)
    turn.export("Copy an action's range", "Call")
    copied = Range.parse(QGuiApplication.clipboard().text())
    assert copied.total == pytest.approx(view.strategy[1] @ view.ranges[1].reach, abs=0.01)
    assert turn.grid.title == "BTN strategy"
    turn.export("BTN strategy", "Copy for a spreadsheet")
    assert "\nKJs\t" in QGuiApplication.clipboard().text()


def test_solve_from_here_opens_the_street_with_the_ranges_that_reach_it(turn, qtbot, workspace):
    start = turn.go("b50 c 2d")
    turn.go("b50 c 2d x")
    turn.press("Ctrl+D")
    qtbot.waitUntil(lambda: workspace.current is not turn.study)
    spot, reach = workspace.current.draft.spot, start.ranges[1].reach
    assert (cards_text(spot.deck.board), spot.money(spot.pot), spot.money(spot.stack)) == (
        "Kh8h5c3s2d",
        200,
        250,
    )
    assert spot.deck.weights(1).sum() == pytest.approx(reach.sum() / reach.max(), abs=1e-3)


def cut_at_the_turn(qtbot, window, path, table):
    with solve(spot_of(table), threads=1) as solution:
        save_session(Session(spot_to_table(solution.spot), solution), path, keep="turn")
    window.opener.open(path)
    qtbot.waitUntil(lambda: window.workspace.current.solve is not None)
    return Explorer(qtbot, window, window.workspace.current)


def test_walking_past_a_sessions_cut_solves_the_street_and_says_so(qtbot, window, tmp_path):
    explorer = cut_at_the_turn(qtbot, window, tmp_path / "cut.gto", TURN)
    assert not explorer.page.notice.isVisible()
    explorer.go("x x")
    assert explorer.rows(explorer.page.runouts)["2d"]["OOP EV"] == "–"
    assert explorer.page.runouts.notice.buttons[0].text() == "Solve every card"
    explorer.study.set_line("x x 2d")
    qtbot.waitUntil(lambda: explorer.view.origin is StrategyOrigin.RESOLVED and explorer.view.has_values)
    assert "solved again" in explorer.page.notice.text().lower()
    assert explorer.view.frequencies.sum() == pytest.approx(1)


def test_two_remarks_at_once_are_both_shown_whole(qtbot, window, tmp_path):
    rare_bet = {"line": "", "play": {"x": 0.9996, "b50": 0.0004}}
    explorer = cut_at_the_turn(qtbot, window, tmp_path / "cut.gto", {**TURN, "lock": [rare_bet]})
    explorer.study.set_line("b50 c 2d")
    qtbot.waitUntil(lambda: explorer.view.origin is StrategyOrigin.RESOLVED)
    notice = explorer.page.notice
    needed = notice.fontMetrics().boundingRect(notice.rect(), Qt.TextFlag.TextWordWrap, notice.text())
    assert notice.rect().contains(needed)
    assert "rare line" in notice.text()
    assert "solved again" in notice.text().lower()
    assert "from the saved values" in notice.toolTip()
    window.resize(1920, 1080)
    qtbot.waitUntil(lambda: "from the saved values" in notice.text())
