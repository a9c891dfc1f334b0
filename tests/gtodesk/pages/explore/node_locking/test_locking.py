import numpy as np
import pytest
from PySide6.QtCore import Qt

from gtodesk.figures.drawing import NodeMark
from gtodesk.model import storage
from gtodesk.pages.explore.node_locking import LockTool
from gtosolver.game.tree import locate
from tests.support.explorer import Explorer
from tests.support.solved import RIVER, TOY, TURN
from tests.support.window import PATIENCE, centre_of_hand, click, type_into, wait_for_end
from tests.support.worked_spots import DRAWS, POLAR

LEFT = Qt.MouseButton.LeftButton


def listed(panel):
    rows = panel.list.rows
    return [
        [rows.topLevelItem(row).text(part) for part in range(4)] for row in range(rows.topLevelItemCount())
    ]


def play_of(view, hand):
    return view.strategy[:, view.ranges[view.actor].names.index(hand)]


def choose_action(qtbot, panel, steps_down):
    for _ in range(steps_down):
        qtbot.keyClick(panel.tools.action, Qt.Key.Key_Down)


def resolve(qtbot, explorer, panel):
    qtbot.waitUntil(lambda: not panel.is_behind)
    click(qtbot, panel.resolve_button)
    wait_for_end(qtbot, explorer.study)
    return explorer.settle()


def test_a_stroke_is_one_edit_that_shows_undoes_solves_and_is_saved(qtbot, window, locking, tmp_path):
    explorer, panel = locking(RIVER, "b50")
    study, grid = explorer.study, explorer.page.grid.hands
    choose_action(qtbot, panel, 1)
    type_into(qtbot, panel.tools.frequency, "75")
    qtbot.mousePress(grid, LEFT, pos=centre_of_hand(grid, "T9s"))
    for cell in ("99", "22"):
        qtbot.mouseMove(grid, centre_of_hand(grid, cell))
    qtbot.waitUntil(lambda: play_of(explorer.grid.view, "Ts9s")[1] == pytest.approx(0.75))
    assert study.draft.get("lock") is None
    assert explorer.grid.view.departure == "With node locks that are not solved yet. This is not GTO."
    qtbot.mouseRelease(grid, LEFT, pos=centre_of_hand(grid, "22"))
    marked = np.array(explorer.view.ranges[1].names)[explorer.grid.marked]
    assert {hand[::2] for hand in marked} == {"T9", "99", "55"}  # the drag to 22 jumped over 55
    assert listed(panel) == [["River, after OOP bets 50%", "IP", f"{len(marked)} combos", "Call: 75% each"]]
    solved = play_of(explorer.view, "Ts9s")
    painted = pytest.approx(
        [0.25 * solved[0] / (1 - solved[1]), 0.75, 0.25 * solved[2] / (1 - solved[1])], abs=1e-3
    )
    assert explorer.page.selection.marks_at(explorer.view.position) == [NodeMark.LOCK]
    assert explorer.page.selection.marks_at(locate(study.solve.tree, "x")) == []

    locks = study.draft.get("lock")
    explorer.press("Ctrl+Z")
    assert (listed(panel), explorer.grid.marked, study.is_stale) == ([], None, False)
    explorer.press("Ctrl+Shift+Z")
    assert play_of(resolve(qtbot, explorer, panel), "Ts9s") == painted

    locks.append({"line": "b60", "play": {"f": 1}})  # an orphan is saved too
    study.draft.set("lock", locks)
    path = tmp_path / "locked.gto"
    study.mark_saved(None, path)
    study.depth = storage.FULL_DEPTH
    explorer.press("Ctrl+S")
    qtbot.waitUntil(lambda: not study.is_modified, timeout=PATIENCE)
    window.workspace.close(study)
    window.opener.open(path)
    qtbot.waitUntil(lambda: window.workspace.current.path == path, timeout=PATIENCE)
    again = Explorer(qtbot, window, window.workspace.current)
    assert again.study.draft.get("lock") == locks
    assert again.page.selection.marks_at(again.view.position) == [NodeMark.LOCK]


def test_before_and_after_a_forced_check(qtbot, window, answers, locking):
    window.run_bar.target.setValue(0.01)
    explorer, panel = locking(DRAWS)
    assert not panel.resolve_button.isEnabled()
    click(qtbot, panel.tools.tool.button(LockTool.FORCE))
    click(qtbot, panel.tools.apply_button)
    assert explorer.study.draft.get("lock") == [{"line": "", "play": {"x": 1}}]
    resolve(qtbot, explorer, panel)
    table = explorer.page.compare.comparison.table

    def total(name):
        return table.rows.column(name)[0] if table.figure else None

    def ev_changes_by(amount):
        assert total("EV change") == pytest.approx(amount, abs=0.05)

    qtbot.waitUntil(lambda: ev_changes_by(-3.2955), timeout=PATIENCE)
    assert total("EV (1)") == pytest.approx(27.0833, abs=0.05)
    assert total("Check change") == pytest.approx(1, abs=0.01)
    click(qtbot, explorer.page.compare.comparison.details_button)
    assert explorer.page.compare.comparison.change.currentText() == "Check"

    explorer.press("K")
    choose_action(qtbot, panel, 2)
    click(qtbot, panel.tools.apply_button)
    assert listed(panel) == [["Turn, OOP first to act", "OOP", "Whole range", "All-in 100%"]]
    answers.give("Replace it")
    resolve(qtbot, explorer, panel)
    qtbot.waitUntil(lambda: ev_changes_by(16.6667 - 27.0833), timeout=PATIENCE)
    assert len(window.workspace.studies) == 2


def test_an_over_folder_is_locked_in_one_click_and_the_comparison_says_what_to_change(qtbot, window, locking):
    """The catcher folds a third and 15 points. All air then bluffs, and the range gains 50 * 0.15."""
    window.run_bar.target.setValue(0.001)
    explorer, panel = locking(POLAR)
    assert panel.leak_buttons["over-folds"].text() == "IP over-folds"
    click(qtbot, panel.leak_buttons["over-folds"])
    qtbot.waitUntil(lambda: explorer.study.line == "b50")
    click(qtbot, window.notice.buttons[0])
    compare = explorer.page.compare
    qtbot.waitUntil(lambda: compare.headline.text() == "OOP gains 7.5: bets 67% → 100%", timeout=PATIENCE)
    assert explorer.study.line == ""
    assert [compare.comparison.kinds.cell_text(0, at) for at in range(3)] == [
        "Air",
        "50.0%",
        "bets 33% → 100%",
    ]
    assert not compare.comparison.table.isVisible()
    explorer.go("b50")
    qtbot.waitUntil(lambda: compare.headline.text() == "OOP gains 7.5: IP folds 33% → 48%")


def test_a_leak_against_every_size_is_one_entry_that_is_removed_whole(qtbot, locking):
    explorer, panel = locking({**RIVER, "river": {"bet": "50%, 100%"}})
    click(qtbot, panel.leak_buttons["over-calls"])
    qtbot.waitUntil(lambda: explorer.study.is_stale)
    assert {"b50", "b100"} <= {lock["line"] for lock in explorer.study.draft.get("lock")}
    assert [row[1:] for row in listed(panel)] == [["IP", "Whole range", "Over-calls"]]
    panel.list.rows.topLevelItem(0).setSelected(True)
    click(qtbot, panel.list.remove_button)
    assert not explorer.study.draft.get("lock")


def test_a_played_hand_does_not_draw_the_comparison_away_from_the_locks(qtbot, locking):
    explorer, panel = locking({**RIVER, "line": "x x"}, "b50")
    click(qtbot, panel.leak_buttons["over-folds"])
    qtbot.waitUntil(lambda: explorer.study.is_stale)
    resolve(qtbot, explorer, panel)
    compare = explorer.page.compare
    qtbot.waitUntil(lambda: compare.effect is not None)
    qtbot.waitUntil(lambda: explorer.study.line == compare.effect.line)


def test_numbers_for_typed_or_pinned_hands_on_one_runout_or_all(qtbot, locking):
    explorer, panel = locking(TURN, "x x 2d b50")
    tools, draft, tree = panel.tools, explorer.study.draft, explorer.study.solve.tree
    click(qtbot, tools.tool.button(LockTool.NUMBERS))
    type_into(qtbot, tools.hands, "9s9h")
    qtbot.waitUntil(lambda: panel.hint.text().startswith("For the hands that are typed"))
    for box, text in zip(tools.numbers, ("20", "70", "0"), strict=True):
        type_into(qtbot, box, text)
    explorer.press("Return")
    assert (panel.hint.text(), draft.get("lock")) == (
        "These frequencies sum to 90%, but must sum to 100%.",
        None,
    )
    type_into(qtbot, tools.numbers[2], "10")
    explorer.press("Return")
    assert draft.get("lock") == [
        {"line": "x x 2d b50", "hands": "9s9h", "play": {"f": 0.2, "c": 0.7, "a300": 0.1}}
    ]
    assert explorer.page.selection.marks_at(locate(tree, "x x Qs b50")) == []

    tools.hands.clear()
    explorer.click(explorer.page.grid.hands, centre_of_hand(explorer.page.grid.hands, "KJs"))
    qtbot.waitUntil(lambda: "the 3 selected combos" in panel.hint.text())
    click(qtbot, tools.tool.button(LockTool.FORCE))
    qtbot.keyClick(tools.all_runouts, Qt.Key.Key_Space)
    click(qtbot, tools.apply_button)
    assert draft.get("lock")[1] == {"line": "x x * b50", "hands": "KJs", "play": {"f": 1}}
    assert explorer.page.selection.marks_at(locate(tree, "x x Qs b50")) == [NodeMark.LOCK]

    explorer.go("x x Qs")
    rows = panel.list.rows
    explorer.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(1)).center())
    assert explorer.study.line == "x x Qs b50"
    explorer.press("Del")
    assert [row[2] for row in listed(panel)] == ["9s9h"]
    explorer.go("x x")
    qtbot.waitUntil(lambda: not tools.isEnabled())


@pytest.mark.parametrize("card", ["2d", "*"])
def test_a_lock_on_a_streets_first_decision_leaves_the_deal_before_it_alone(qtbot, locking, card):
    explorer, _ = locking({**TURN, "lock": [{"line": f"x x {card}", "play": {"x": 1}}]}, "x x 2d")
    selection, tree = explorer.page.selection, explorer.study.solve.tree
    assert selection.marks_at(locate(tree, "x x 2d")) == [NodeMark.LOCK]
    assert selection.marks_at(locate(tree, "x x")) == []
    assert selection.hand_grid(explorer.go("x x")).marked is None


@pytest.mark.quick
def test_a_toy_range_is_shifted_and_painted_within_a_filter(qtbot, locking):
    explorer, panel = locking({**TOY, "toy": {"streets": 2, "oop": 10, "ip": 10}}, "b5")
    click(qtbot, panel.tools.tool.button(LockTool.SHIFT))
    assert panel.tools.target.value() == round(100 * explorer.view.frequencies[0])
    type_into(qtbot, panel.tools.target, "75")
    explorer.press("Return")
    shown = explorer.grid.view
    assert shown.frequencies[0] == pytest.approx(0.75, abs=1e-3)
    assert play_of(shown, "10")[0] == pytest.approx(0, abs=1e-3)

    click(qtbot, panel.list.clear_button)
    click(qtbot, panel.tools.tool.button(LockTool.PAINT))
    explorer.page.selection.filter_by(equity=(0, explorer.view.ranges[1].equity.min() + 1e-6))
    explorer.press("H")
    for _ in range(10):
        explorer.press("Space", "Right")
    assert [row[2:] for row in listed(panel)] == [["1", "Fold 100%"]]


def test_a_category_is_forced_and_stays_when_a_review_forces_a_rare_action(qtbot, answers, locking):
    explorer, panel = locking({**RIVER, "oop": "QQ", "ip": "88,76s", "line": "b50 f", "hero": "8s8h"}, "x")
    side, study = explorer.page.side, explorer.study
    side.tabs.setCurrentWidget(side.categories)
    explorer.rows(side.categories)
    explorer.click_row(side.categories.table, "Set")
    explorer.press("K")
    click(qtbot, panel.tools.tool.button(LockTool.FORCE))
    assert "the 3 selected combos" in panel.hint.text()
    click(qtbot, panel.tools.apply_button)
    painted = {"line": "x", "hands": "88", "play": {"x": 1}}
    assert study.draft.get("lock") == [painted]

    side.tabs.setCurrentWidget(side.review)
    qtbot.waitUntil(lambda: side.review.notice.isVisible() and bool(side.review.notice.buttons))
    answers.give("Replace it")
    click(qtbot, side.review.notice.buttons[0])
    assert len(wait_for_end(qtbot, study).spot.locks) == 2
    assert study.draft.get("lock") == [painted, {"line": "", "play": {"b50": 1}}]
    assert explorer.go("").frequencies[1] == pytest.approx(1)


def test_the_grid_stays_under_the_pointer_when_the_first_stroke_changes_the_inputs(qtbot, window, locking):
    explorer, _ = locking(RIVER, "b50")
    grid = explorer.page.grid.hands
    qtbot.wait(20)
    before = (grid.mapTo(window, grid.rect().topLeft()), grid.size())
    explorer.click(grid, centre_of_hand(grid, "99"))
    qtbot.wait(20)
    assert "not solved yet" in window.notice.text()
    assert (grid.mapTo(window, grid.rect().topLeft()), grid.size()) == before


def test_the_list_has_room_for_a_play_of_three_actions(locking):
    lock = {"line": "b50", "hands": "99", "play": {"f": 0.25, "c": 0.5, "a300": 0.25}}
    rows = locking({**RIVER, "lock": [lock]})[1].list.rows
    assert rows.topLevelItem(0).text(3) == "Fold 25%, Call 50%, All-in 25%"
    assert all(rows.columnWidth(index) >= rows.sizeHintForColumn(index) for index in range(4))
    assert rows.horizontalScrollBar().maximum() == 0


@pytest.mark.parametrize(("is_mac", "locks", "line"), [(True, 0, "x"), (False, 1, "")])
def test_backspace_in_the_list_deletes_on_a_mac_and_elsewhere_goes_back(
    locking, monkeypatch, is_mac, locks, line
):
    monkeypatch.setattr("gtodesk.widgets.keys.IS_MAC", is_mac)
    explorer, panel = locking({**TURN, "lock": [{"line": "x", "play": {"x": 1}}]})
    rows = panel.list.rows
    explorer.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(0)).center())
    assert explorer.press("Backspace") == line
    assert len(listed(panel)) == locks
