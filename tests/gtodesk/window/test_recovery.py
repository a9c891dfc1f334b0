import json
import shutil

import pytest

from gtodesk.model.draft import Draft
from gtodesk.model.simplifying import Simplifying
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import gui_poster
from gtodesk.widgets.job_bar import ProgressDialog
from gtodesk.window import recovery
from gtodesk.window.main_window import MainWindow
from gtosolver.files import data_folder
from gtosolver.io import SolveStore
from gtosolver.io.session import Session, SessionExtra, open_session, save_session
from gtosolver.simplify import simplify_results_from_json
from tests.support.solved import DATA
from tests.support.window import RIVER, click, open_table, solve, start_endless

pytestmark = pytest.mark.usefixtures("blank_pages")


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(recovery, "AUTOSAVE_MILLISECONDS", 10)
    monkeypatch.setattr("gtosolver.io.session.CHECKPOINT_SECONDS", 0.0)


def autosaves():
    return [open_session(path) for path in data_folder().glob("recovery/*/*.inputs")]


@pytest.fixture
def next_run(qtbot):
    """Starts another window. `crashed` first copies the recovery files, as a killed run would leave them."""

    def start(crashed):
        if crashed:
            (folder,) = (data_folder() / "recovery").iterdir()
            shutil.copytree(folder, folder.with_name("dead"), ignore=shutil.ignore_patterns("lock", "*.part"))
        windows.append(MainWindow(Workspace(gui_poster())))
        qtbot.addWidget(windows[-1], before_close_func=MainWindow.close_without_asking)
        windows[-1].show()
        return windows[-1]

    windows = []
    return start


def restore(qtbot, window):
    with qtbot.waitSignal(window.recovery.restored):
        click(qtbot, window.recovery.notice.buttons[0])
    (study,) = window.workspace.studies
    return study


@pytest.mark.parametrize("has_changed", [False, True])
def test_a_restored_tab_asks_only_if_its_file_has_changed(
    qtbot, window, next_run, answers, tmp_path, has_changed
):
    study, path = open_table(window, RIVER), tmp_path / "hand.gto"
    answers.give(path)
    window.saver.save(study)
    qtbot.waitUntil(lambda: study.path == path)
    study.set_note("", "Ours")
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    if has_changed:
        save_session(Session(RIVER, notes={"": "Theirs"}), path)
    after = next_run(crashed=True)
    after.saver.save(restore(qtbot, after))
    qtbot.waitUntil(lambda: not after.findChildren(ProgressDialog))
    assert open_session(path).notes == {"": "Theirs" if has_changed else "Ours"}


def test_an_autosave_that_failed_is_tried_again(qtbot, window):
    (folder,) = (data_folder() / "recovery").iterdir()
    window.recovery._lock.unlock()  # Windows renames no folder that holds an open file.
    away = folder.rename(folder.with_name("away"))
    open_table(window, RIVER).set_note("", "Keep me")
    qtbot.waitUntil(window.recovery.notice.isVisible)
    away.rename(folder)
    qtbot.waitUntil(lambda: [session.notes for session in autosaves()] == [{"": "Keep me"}])


def test_inputs_come_back_after_a_crash(qtbot, window, next_run):
    study = open_table(window, RIVER)
    study.draft.set("oop", "AK,half typed")
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    back = restore(qtbot, next_run(crashed=True))
    assert back.draft.table() == study.draft.table()
    assert back.is_modified


def test_a_long_solve_comes_back_from_its_checkpoint(qtbot, window, next_run):
    study = start_endless(qtbot, window)
    qtbot.waitUntil(lambda: any(saved.extras[0].data["checkpoint"] for saved in autosaves()), timeout=20_000)
    window.workspace.stop(study)
    back = restore(qtbot, next_run(crashed=True))
    assert back.solve.can_continue
    assert back.solve.iteration > 0
    assert not back.is_stale


def test_notes_on_a_saved_solve_come_back_with_it(qtbot, window, answers, next_run, tmp_path):
    study = solve(qtbot, window)
    answers.give("Everything", tmp_path / "a.gto")
    window.saver.save(study)
    qtbot.waitUntil(lambda: not study.is_modified)
    study.set_note("x", "Check back")
    qtbot.waitUntil(lambda: any(saved.notes for saved in autosaves()))
    back = restore(qtbot, next_run(crashed=True))
    assert (back.path, back.notes, back.solve.iteration) == (study.path, study.notes, study.solve.iteration)


def test_a_running_window_is_left_alone_and_a_clean_exit_leaves_no_autosave(qtbot, window, next_run):
    open_table(window, RIVER).draft.set("pot", 70)
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    assert next_run(crashed=False).recovery.notice.isHidden()
    assert len(autosaves()) == 1
    window.close_without_asking()
    assert autosaves() == []


def test_work_stays_on_offer_until_it_is_discarded(qtbot, window, next_run):
    open_table(window, RIVER).draft.set("pot", 70)
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    next_run(crashed=True).close()
    window.close_without_asking()
    click(qtbot, next_run(crashed=False).recovery.notice.buttons[1])
    assert autosaves() == []


@pytest.mark.parametrize("names", [["a.game"], ["a.inputs", "a.checkpoint"], ["whole.checkpoint"]])
def test_what_cannot_be_restored_is_kept(qtbot, answers, next_run, names):
    (dead := data_folder() / "recovery" / "dead").mkdir(parents=True)
    for name in names:
        (dead / name).write_text('{"version": 2}')
    if "whole.checkpoint" in names:
        origin = SessionExtra("origin", {"title": "A", "path": "", "checkpoint": True})
        save_session(Session(RIVER, extras=(origin,)), dead / "whole.inputs")
    window = next_run(crashed=False)
    click(qtbot, window.recovery.notice.buttons[0])
    qtbot.waitUntil(lambda: bool(answers.asked))
    window.close_without_asking()
    (folder,) = (data_folder() / "unrecovered").iterdir()
    assert f"is kept in {folder}" in answers.asked[0][1]
    assert {it.name: it.read_text() for it in folder.iterdir()} == dict.fromkeys(names, '{"version": 2}')


def reopen(qtbot, window):
    with qtbot.waitSignal(window.recovery.restored):
        window.recovery.reopen_tabs()
    return window.workspace.studies


@pytest.mark.parametrize("crashed", [False, True])
def test_results_of_simplifying_alone_are_work_to_bring_back(qtbot, window, next_run, crashed):
    found = simplify_results_from_json(json.loads((DATA / "simplify-1.json").read_text("utf-8"))).items[0]
    Simplifying(window.workspace.current).record(found)
    qtbot.waitUntil(lambda: bool(autosaves()))
    assert crashed or window.close()
    after = next_run(crashed)
    study = restore(qtbot, after) if crashed else reopen(qtbot, after)[-1]
    (back,) = Simplifying(study).results.items
    assert (back.rules, back.losses) == (found.rules, found.losses)


def test_tabs_come_back_with_their_page_line_and_solve(qtbot, window, next_run, answers, tmp_path):
    saved = solve(qtbot, window)
    answers.give("Everything", tmp_path / "a.gto")
    window.saver.save(saved)
    qtbot.waitUntil(lambda: not saved.is_modified)
    saved.set_line("b50")
    stored = solve(qtbot, window, RIVER | {"pot": 80})
    stored.set_line("x b40")
    stored.set_note("x", "Check back")
    stored.attach(SessionExtra("result", [1]))
    answers.give("Tuesday")
    window.top_bar.tabs.tabBarDoubleClicked.emit(1)
    window.show_page("sweeps")
    window.workspace.add(Study(Draft({"oop": "half typed"})), select=False)
    window.opener.new()
    window.workspace.select(stored)
    answers.asked.clear()
    assert window.close()
    assert answers.asked == []

    after = next_run(crashed=False)
    assert after.recovery.notice.isHidden()
    first, second, third = reopen(qtbot, after)
    assert (first.path, first.line, first.solve.can_continue, first.is_modified) == (
        saved.path,
        "b50",
        True,
        False,
    )
    assert (after.workspace.current, after.page_key, second.title) == (second, "sweeps", "Tuesday")
    qtbot.waitUntil(lambda: second.solve is not None)
    assert (second.line, second.notes, second.attachments) == ("x b40", stored.notes, stored.attachments)
    assert second.is_modified
    assert third.draft.table() == {"oop": "half typed"}


@pytest.mark.parametrize("case", ["not stored", "stale", "has a file"])
def test_quitting_asks_about_what_would_not_come_back(qtbot, window, next_run, answers, tmp_path, case):
    if case == "not stored":
        SolveStore().set_limit(0)
    study = solve(qtbot, window)
    if case == "has a file":
        answers.give("Everything", tmp_path / "a.gto")
        window.saver.save(study)
        qtbot.waitUntil(lambda: not study.is_modified)
    if case != "not stored":
        study.draft.set("pot", 70)
    assert not window.close()
    answers.give("Don't save")
    assert window.close()
    (back,) = reopen(qtbot, next_run(crashed=False))
    assert back.draft.get("pot") == (70 if case == "stale" else 100)


def test_a_chosen_preflop_game_comes_back_as_one_that_comes_solved(qtbot, window, next_run):
    part = window.workspace.current.preflop
    part.draft.edit({"preflop": {"players": 2, "stacks": 10}})
    qtbot.waitUntil(lambda: part.solution is not None)
    part.set_line("c")
    assert window.close()
    (back,) = reopen(qtbot, next_run(crashed=False))
    qtbot.waitUntil(lambda: back.preflop.solution is not None)
    assert (back.title, back.preflop.line, back.preflop.solved.is_shipped) == (part.title, "c", True)


def test_two_windows_tabs_come_back_once_and_outlive_a_crash(qtbot, window, next_run):
    other = next_run(crashed=False)
    for pot, each in ((70, window), (80, other)):
        open_table(each, RIVER | {"pot": pot})
        each.workspace.current.rename(f"Pot {pot}")
        assert each.close()
    next_run(crashed=False).close()  # before it has reopened them
    first, second = next_run(crashed=False), next_run(crashed=False)
    second.recovery.reopen_tabs()
    assert [study.is_example for study in second.workspace.studies] == [True]
    second.close()  # now, since it ends every task of the process
    assert [study.title for study in reopen(qtbot, first)] == ["Pot 70", "Pot 80"]
    qtbot.waitUntil(lambda: len(autosaves()) == 2)
    first.workspace.close(first.workspace.studies[0])
    qtbot.waitUntil(lambda: len(list(data_folder().glob("recovery/*/*.tab"))) == len(autosaves()) == 1)
    after = next_run(crashed=True)
    after.recovery.reopen_tabs()
    assert restore(qtbot, after).title == "Pot 80"


def test_a_tab_that_cannot_come_back_is_told_of(qtbot, window, next_run, answers, tmp_path):
    open_table(window, RIVER).mark_saved(window.workspace.current.contents(), tmp_path / "gone.gto")
    assert window.close()
    (folder,) = (data_folder() / "recovery").iterdir()
    (folder / "bad.tab").write_text("?")
    after = next_run(crashed=False)
    after.recovery.reopen_tabs()
    qtbot.waitUntil(lambda: bool(answers.asked))
    assert "gone.gto" in answers.asked[0][1]
    assert [path.name for path in data_folder().glob("unrecovered/*/*")] == ["bad.tab"]
    assert len(after.workspace.studies) == 1


def test_a_given_name_is_saved(qtbot, window, answers, tmp_path):
    study = open_table(window, RIVER)
    study.rename("  R&D\nlesson ")
    assert (study.is_modified, window.top_bar.tabs.tabText(0)) == (True, "R&&D lesson •")
    answers.give(tmp_path / "a.gto")
    window.saver.save(study)
    qtbot.waitUntil(lambda: not study.is_modified)
    window.workspace.close(study)
    window.opener.open(tmp_path / "a.gto")
    qtbot.waitUntil(lambda: window.workspace.current.path is not None)
    back = window.workspace.current
    assert (back.title, back.is_modified, back.attachments) == ("R&D lesson", False, {})
    back.rename("")
    assert back.title == "a"
