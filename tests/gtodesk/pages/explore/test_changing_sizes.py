import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent

from gtodesk.model import storage
from gtodesk.model.draft import Draft
from gtodesk.model.preferences import Units, preferences
from gtodesk.model.size_changes import change_sizes
from gtodesk.model.study import Study
from gtodesk.pages.explore.sizes_dialog import DROP_MISFITS, SOLVE, SizesDialog
from gtodesk.window.file_actions import DISCARD, SHOW_EARLIER
from gtosolver.errors import InputError
from gtosolver.game import locate
from gtosolver.solution import runner
from tests.support.explorer import Explorer
from tests.support.window import PATIENCE, RIVER, TURN, WIDE_FLOP, start_endless, wait_for_end


@pytest.fixture(autouse=True)
def in_chips(answers):
    """These tests type amounts as bare numbers."""
    preferences.units = Units.CHIPS


def open_dialog(explorer):
    explorer.press("Z")
    return shown_dialog(explorer)


def shown_dialog(explorer):
    return next(each for each in explorer.page.findChildren(SizesDialog) if each.isVisible())


def change(explorer, amount="", remove=(), take=True, dialog=None):
    dialog = dialog or open_dialog(explorer)
    for code in remove:
        dialog.sizes[code].click()
    dialog.take.setChecked(take)
    explorer.qtbot.keyClicks(dialog.amount, amount)
    explorer.qtbot.keyClick(dialog.amount, Qt.Key.Key_Return)
    return dialog


def solved(explorer):
    wait_for_end(explorer.qtbot, explorer.study)
    return explorer.settle()


def words(view):
    return [action.word for action in view.actions]


def test_an_odd_bet_is_answered_in_place_and_undo_shows_the_earlier_solve(qtbot, window, answers):
    explorer = Explorer.solving(qtbot, window, {**TURN, "line": "b50 f"})
    study, first = explorer.study, explorer.study.solve
    before = explorer.go("x x 2s x")
    change(explorer, "37%")
    assert (solved(explorer).line, explorer.view.pot) == ("x x 2s x b37", 137)
    assert study.draft.get("edits.add") == ["x x x b37"]
    second = study.solve
    explorer.press("Ctrl+Z")
    assert (study.solve, study.is_stale, first.job) == (first, False, None)
    assert explorer.settle().line == before.line
    assert explorer.view.strategy.tolist() == before.strategy.tolist()
    explorer.press("Ctrl+Shift+Z")
    assert (study.solve, study.line) == (second, "x x 2s x b37")
    assert (answers.asked, window.workspace.studies) == ([], [study])


def test_a_size_on_the_way_is_swapped_and_comes_back(qtbot, window):
    explorer = Explorer.solving(qtbot, window, RIVER)
    first, steps = explorer.study.solve, explorer.page.strip.steps
    explorer.go("x b50")
    at = steps.point_of(1)
    steps.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, steps.mapToGlobal(at)))
    change(explorer, "8bb", remove=["b50"], take=False, dialog=shown_dialog(explorer))
    assert (solved(explorer).line, words(explorer.view)) == ("x", ["x", "b80"])
    change(explorer, remove=["b50", "b80"])  # the first was unticked
    assert (explorer.study.solve, explorer.study.draft.get("edits")) == (first, None)


def test_a_bet_that_the_tree_has_needs_no_solve_and_a_bad_one_is_named(qtbot, window):
    explorer = Explorer.solving(qtbot, window, RIVER)
    first = explorer.study.solve
    dialog = change(explorer, "3")
    assert "the smallest bet is 10" in dialog.problem.text()
    dialog.amount.setText("50")
    dialog.choose(SOLVE)
    assert (explorer.study.solve, explorer.study.line, explorer.study.earlier) == (first, "b50", [])
    explorer.go("b50 c")
    explorer.press("Z")
    assert window.toast.text() == "Nobody can bet or raise here."
    explorer.go("")
    explorer.study.draft.set("pot", 120)
    explorer.press("Z")
    assert "inputs have changed" in window.toast.text()


def test_locks_that_no_longer_fit_go_only_if_the_user_agrees(qtbot, window, answers):
    explorer = Explorer.solving(qtbot, window, RIVER)
    study, first = explorer.study, explorer.study.solve
    locks = [{"line": "b50", "play": {"f": 1}}, {"line": "x", "play": {"x": 1}}]
    study.draft.set("lock", locks)
    dialog = change(explorer, remove=["b50"])
    assert "b50" in answers.asked[-1][1]
    assert (study.solve, study.draft.get("lock")) == (first, locks)
    answers.give(DROP_MISFITS)
    dialog.choose(SOLVE)
    assert [lock.line for lock in solved(explorer).spot.locks] == ["x"]
    for key in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Z"):
        explorer.press(key)
    assert (study.solve, study.draft.get("lock")) == (first, locks)


def test_closing_asks_about_a_solve_that_was_set_aside(qtbot, window, answers, tmp_path):
    explorer = Explorer.solving(qtbot, window, RIVER)
    study, first = explorer.study, explorer.study.solve
    change(explorer, "75")
    solved(explorer)
    study.mark_saved(None, tmp_path / "hand.gto")
    study.depth = storage.FULL_DEPTH
    answers.give("Save", SHOW_EARLIER)
    window.saver.close(study)
    qtbot.waitUntil(lambda: len(window.workspace.studies) == 2, timeout=PATIENCE)
    kept = window.workspace.studies[1]
    assert (kept.solve, kept.has_unsaved_strategy) == (first, True)
    change(explorer, "200", take=False)
    solved(explorer)
    assert not study.unsaved_earlier  # It is the one in the file.
    explorer.press("Ctrl+Z")
    assert not study.is_modified
    second = study.earlier[0].solve
    answers.give(DISCARD)
    window.saver.close(study)
    assert (window.workspace.studies, second.runner) == ([kept], None)


def test_a_change_during_a_solve_keeps_its_quick_one_and_frees_the_rest(
    qtbot, window, monkeypatch, quick_for_all
):
    monkeypatch.setattr(runner, "TAKEOVER_EXPLOITABILITY", -1.0)
    explorer = Explorer(qtbot, window, start_endless(qtbot, window, WIDE_FLOP))
    study, first = explorer.study, explorer.study.solve
    change(explorer, "80")
    qtbot.waitUntil(lambda: study.solve is not None and study.solve.iteration > 0, timeout=PATIENCE)
    assert (explorer.settle().line, explorer.view.is_quick) == ("b80", True)
    assert not first.holds_tables
    explorer.press("Ctrl+Z")
    assert (study.solve, words(explorer.settle())) == (first, ["x", "b50"])
    qtbot.waitUntil(lambda: not window.workspace.scheduler.jobs, timeout=PATIENCE)


def test_a_player_keeps_an_action(qtbot, workspace):
    study = workspace.solve(workspace.add(Study(Draft({**RIVER, "edits": {"remove": ["x"]}}))))
    with pytest.raises(InputError, match="no action"):
        change_sizes(study, locate(study.solve.tree, ""), [])
