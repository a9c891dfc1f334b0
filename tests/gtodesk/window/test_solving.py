import threading

import pytest

from gtodesk.model.solve import SolveStatus
from gtodesk.window.solve_controller import KEEP, REPLACE, TooLargeDialog
from gtosolver.engine import memory
from tests.support.window import (
    RIVER,
    TURN,
    click,
    open_table,
    press,
    solve,
    start_endless,
    type_into,
    view_of,
    wait_for_end,
)

pytestmark = pytest.mark.usefixtures("blank_pages")


def test_solve_reaches_the_target_and_shows_the_results(qtbot, window):
    study = solve(qtbot, window)
    bar, accuracy = window.run_bar, study.solve.progress.accuracy
    assert accuracy.exploitability_percent <= 0.3
    assert window.page_key == "explore"
    assert bar.status.text() == "Solved to 0.3%"
    assert int(bar.iteration.text()) == study.solve.iteration
    assert float(bar.exploitability.text()[:-1]) == pytest.approx(accuracy.exploitability_percent, abs=5e-4)


def test_a_solve_that_met_its_target_goes_on_to_a_finer_one(qtbot, window):
    study = solve(qtbot, window)
    first, reached = study.solve, study.solve.progress.accuracy.exploitability_percent
    finer = float(window.run_bar.solve_button.text().removeprefix("Solve to ")[:-1])
    press(qtbot, window, "Ctrl+Return")
    assert wait_for_end(qtbot, study) is first
    assert first.progress.accuracy.exploitability_percent <= finer < reached


def test_the_limit_ends_a_solve_and_says_that_it_fell_short(qtbot, window):
    type_into(qtbot, window.run_bar.limit, "3")
    assert window.run_bar.advanced.text() == "Limit 3 ▾"
    type_into(qtbot, window.run_bar.target, "0,05")
    study = solve(qtbot, window)
    assert study.solve.iteration == 3
    assert window.run_bar.status.text() == "At the iteration limit, short of 0.05%"


@pytest.mark.quick
def test_pause_resume_and_stop(qtbot, window):
    running, bar = start_endless(qtbot, window).solve, window.run_bar
    click(qtbot, bar.pause_button)
    assert bar.status.text() == "Finishing this iteration…"
    qtbot.waitUntil(lambda: bar.pause_button.text() == "Resume")
    paused_at = running.iteration
    assert running.runner.submit(lambda solution: solution.iteration).result(10) == paused_at
    click(qtbot, bar.pause_button)
    qtbot.waitUntil(lambda: running.iteration > paused_at)
    click(qtbot, bar.stop_button)
    qtbot.waitUntil(lambda: running.status is SolveStatus.DONE)
    assert bar.solve_button.isEnabled()
    assert not bar.stop_button.isEnabled()


def test_bad_inputs_are_named_and_kept(qtbot, window, answers):
    study = open_table(window, {**RIVER, "oop": "AK,KQs:0,5"})
    click(qtbot, window.run_bar.solve_button)
    assert str(study.draft.errors[0]) in answers.asked[0][1]
    assert study.solve is None
    assert study.draft.text("oop") == "AK,KQs:0,5"


def test_an_edit_leaves_the_solve_under_its_own_inputs(qtbot, window):
    study = solve(qtbot, window)
    study.draft.set("title", "Only a label")
    assert window.notice.isHidden()
    study.draft.set("pot", 150)
    assert "earlier" in window.notice.text()
    assert view_of(study).pot == 100
    click(qtbot, window.notice.buttons[1])
    assert not study.is_stale
    assert window.notice.isHidden()
    press(qtbot, window, "Ctrl+Z")
    assert study.draft.spot.pot == 150


@pytest.mark.parametrize(("answer", "pots"), [(REPLACE, [150]), (KEEP, [150, 100]), (None, [100])])
def test_an_unsaved_solve_is_replaced_only_after_asking(qtbot, window, answers, answer, pots):
    study = solve(qtbot, window)
    study.set_line("x b50")
    study.draft.set("pot", 150)
    answers.give(answer)
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: bool(answers.asked))
    if answer:
        wait_for_end(qtbot, study)
    assert [view_of(each).pot for each in window.workspace.studies] == pots
    assert study.line == ("x" if answer else "x b50")


def test_solves_queue_and_a_pause_holds_the_queue(qtbot, window):
    first = start_endless(qtbot, window)
    second = open_table(window, RIVER)
    window.run_bar.target.setValue(1)
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: window.run_bar.status.text() == "Queued behind 1 other solve")
    first.solve.pause()
    qtbot.waitUntil(lambda: first.solve.status is SolveStatus.PAUSED)
    assert second.solve.status is SolveStatus.QUEUED
    window.workspace.stop(first)
    assert wait_for_end(qtbot, second).progress.converged


def test_solves_wait_for_the_first_compile(qtbot, window):
    window.workspace.scheduler.set_compiling(True)
    study = open_table(window, RIVER)
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: window.run_bar.status.text().startswith("Compiling"))
    assert study.solve.runner is None
    window.workspace.scheduler.set_compiling(False)
    assert wait_for_end(qtbot, study).progress.converged


def test_a_tree_too_large_is_refused_with_cuts(qtbot, window, monkeypatch):
    study = open_table(window, {**TURN, "river": {"bet": "25%, 50%, 100%", "raise": "50%, allin"}})
    needed = memory.estimate_memory(study.draft.spot)
    monkeypatch.setattr(memory, "free_memory", lambda: needed * 0.99)
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: window.findChild(TooLargeDialog) is not None)
    assert study.solve is None
    cuts = window.findChild(TooLargeDialog).simplify_buttons
    qtbot.waitUntil(lambda: bool(cuts) and cuts[0].isVisible())
    click(qtbot, cuts[0])
    assert memory.estimate_memory(wait_for_end(qtbot, study).spot) < needed
    study.draft.undo()
    assert memory.estimate_memory(study.draft.spot) == needed


def test_closing_mid_solve_ends_every_thread(qtbot, window, answers):
    before = set(threading.enumerate())
    start_endless(qtbot, window)
    answers.give("Don't save")
    assert window.close()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= before)
