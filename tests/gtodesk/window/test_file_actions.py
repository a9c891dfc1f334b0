import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from gtodesk.model import kept_tabs, storage
from gtodesk.model.preferences import recent_paths
from gtodesk.model.study import SaveDepth
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import Label
from gtodesk.widgets.dialogs import OVERWRITE, SAVE_COPY
from gtodesk.widgets.job_bar import ProgressDialog
from gtodesk.window.file_actions import DISCARD, SAVE
from gtosolver.api import find_exploit
from gtosolver.errors import InputError
from gtosolver.game.spot_file import load_spot, spot_from_table, table_text
from gtosolver.io.session import Session, SessionExtra, open_session, save_session
from gtosolver.progress import NO_PROGRESS
from tests.support.disks import read_only_folder
from tests.support.window import (
    RIVER,
    TURN,
    click,
    open_table,
    press,
    solve,
    start_endless,
    view_of,
    wait_for_end,
)

pytestmark = pytest.mark.usefixtures("blank_pages")


def wait_for_files(qtbot, window):
    qtbot.waitUntil(lambda: not window.findChildren(ProgressDialog), timeout=30_000)


def save(qtbot, window, answers, *replies):
    answers.give(*replies)
    press(qtbot, window, "Ctrl+S")
    wait_for_files(qtbot, window)


def reopen(qtbot, window, path):
    press(qtbot, window, "Ctrl+W")
    window.opener.open(path)
    wait_for_files(qtbot, window)
    return window.workspace.current


@pytest.mark.quick
def test_a_session_reopens_as_it_was_left_and_solves_further(qtbot, window, answers, tmp_path):
    path = tmp_path / "牌谱 é" / "río 1.gto"
    path.parent.mkdir()
    study = solve(qtbot, window)
    study.set_line("x")
    study.set_note("x", "Bet <b>thin</b>")
    study.attach(SessionExtra("a result", {"ev": 1.5}))
    before, iteration = view_of(study, "x"), study.solve.iteration
    assert window.isWindowModified()
    save(qtbot, window, answers, "Everything", path)
    assert not window.isWindowModified()

    again = reopen(qtbot, window, path)
    assert window.workspace.studies == [again]
    assert (again.title, again.line, again.notes) == ("río 1", "x", {"x": "Bet <b>thin</b>"})
    assert again.attachments["a result"].data == {"ev": 1.5}
    assert (window.page_key, again.is_modified, recent_paths()) == ("explore", False, [path])
    np.testing.assert_allclose(view_of(again, "x").strategy, before.strategy, atol=1e-4)
    click(qtbot, window.run_bar.solve_button)
    assert wait_for_end(qtbot, again).iteration > iteration
    assert again.is_modified


def test_a_file_keeps_its_depth(qtbot, window, answers, tmp_path):
    path = tmp_path / "turn.gto"
    solve(qtbot, window, TURN)
    save(qtbot, window, answers, "Through the turn", path)
    again = reopen(qtbot, window, path)
    assert storage.save_depths(again) == [SaveDepth("turn")]
    assert window.run_bar.solve_button.text() == "Solve again"
    again.set_note("", "Still here")
    save(qtbot, window, answers)
    saved = open_session(path)
    assert (saved.solution.keep, saved.notes) == ("turn", {"": "Still here"})


def test_unfinished_inputs_save_without_a_solve(qtbot, window, answers, tmp_path):
    study = open_table(window, RIVER)
    study.draft.set("oop", "AK,Q")
    save(qtbot, window, answers, tmp_path / "draft.gto")
    assert reopen(qtbot, window, tmp_path / "draft.gto").draft.table() == study.draft.table()


def test_saving_during_a_solve_lets_it_go_on(qtbot, window, answers, tmp_path):
    study = start_endless(qtbot, window)
    save(qtbot, window, answers, "Everything", tmp_path / "live.gto")
    saved_at = open_session(tmp_path / "live.gto").solution.iteration
    qtbot.waitUntil(lambda: study.solve.iteration > saved_at > 0)
    assert study.is_modified


def test_a_failed_save_is_told_and_loses_nothing(qtbot, window, answers, tmp_path):
    study = solve(qtbot, window)
    answers.give(SAVE, "Everything", tmp_path / "no such folder" / "a.gto")
    press(qtbot, window, "Ctrl+W")
    wait_for_files(qtbot, window)
    assert answers.asked[-1][0] == "Could not save a.gto"
    assert window.workspace.studies == [study]
    assert study.is_modified
    assert view_of(study).has_values


@pytest.fixture
def overtaken(qtbot, window, answers, tmp_path):
    """An opened session with a new note, whose file someone else has saved meanwhile."""
    path = tmp_path / "hand.gto"
    solve(qtbot, window)
    save(qtbot, window, answers, "Everything", path)
    study = reopen(qtbot, window, path)
    study.set_note("", "Ours")
    save_session(Session(RIVER, notes={"": "Theirs"}), path)
    return study


@pytest.mark.parametrize(
    ("replies", "kept"),
    [
        (["Cancel"], {"hand.gto": "Theirs"}),
        ([SAVE_COPY, None], {"hand.gto": "Theirs"}),
        ([SAVE_COPY, "copy.gto"], {"hand.gto": "Theirs", "copy.gto": "Ours"}),
        ([SAVE_COPY, "hand.gto", "Cancel"], {"hand.gto": "Theirs"}),
        ([OVERWRITE], {"hand.gto": "Ours"}),
    ],
)
def test_saving_over_someone_elses_changes_asks(qtbot, window, answers, tmp_path, overtaken, replies, kept):
    answers.asked.clear()
    save(qtbot, window, answers, *(tmp_path / each if each in kept else each for each in replies))
    assert answers.asked[0][0] == "“hand.gto” has changed"
    assert {path.name: open_session(path).notes[""] for path in tmp_path.glob("*.gto")} == kept
    assert overtaken.is_modified == ("Ours" not in kept.values())


def test_a_tab_stays_open_until_its_clash_is_settled(qtbot, window, answers, overtaken):
    for choice, is_open in (("Cancel", True), (OVERWRITE, False)):
        answers.give(SAVE, choice)
        press(qtbot, window, "Ctrl+W")
        wait_for_files(qtbot, window)
        assert (overtaken in window.workspace.studies) == is_open


def test_neither_a_save_nor_an_export_replaces_another_kind(qtbot, window, answers, tmp_path):
    study, hand, spot = open_table(window, RIVER), tmp_path / "hand.gto", tmp_path / "spot.toml"
    save_session(Session(TURN), hand)
    spot.write_text(table_text(TURN), "utf-8")
    saver = window.saver
    for command, path in ((saver.export_spot, hand), (saver.export_pio_script, spot), (saver.save_as, spot)):
        before = path.read_bytes()
        answers.give(path)
        command(study)
        wait_for_files(qtbot, window)
        assert ("choose another name" in answers.asked[-1][1], path.read_bytes()) == (True, before)


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("is_reopened", [False, True])
def test_solving_leaves_an_exploit_in_its_tab(qtbot, window, answers, tmp_path, is_reopened, is_edited):
    spot = spot_from_table({**RIVER, "lock": [{"line": "b50", "play": {"f": 1}}]})
    study = window.workspace.open_solution(find_exploit(spot, 0, risk=10).solution, "Exploit")
    if is_reopened:
        storage.prepare_save(study, tmp_path / "Exploit.gto", SaveDepth("river"))(NO_PROGRESS)
        study = reopen(qtbot, window, tmp_path / "Exploit.gto")
    if is_edited:
        study.draft.set("ip", "KQ,TT")
    strategy = study.solve
    assert window.run_bar.solve_button.text() == "Solve in new tab"
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: window.workspace.current is not study)
    fresh = window.workspace.current
    assert wait_for_end(qtbot, fresh).spot == study.draft.spot
    assert (fresh.title, fresh.path, window.page_key) == (RIVER["board"], None, "explore")
    assert (study.title, study.solve, study.inputs_title) == ("Exploit", strategy, RIVER["board"])


def test_a_cancelled_save_leaves_the_old_file(qtbot, window, answers, tmp_path):
    path, gate = tmp_path / "a.gto", threading.Event()
    study = solve(qtbot, window)
    save(qtbot, window, answers, "Everything", path)
    old = path.read_bytes()
    study.set_note("", "New")
    study.solve.runner.submit(lambda _: gate.wait(10))
    press(qtbot, window, "Ctrl+S")
    dialog = window.findChild(ProgressDialog)
    qtbot.waitUntil(dialog.isVisible)
    click(qtbot, dialog.cancel_button)
    gate.set()
    wait_for_files(qtbot, window)
    assert path.read_bytes() == old
    assert study.is_modified


def test_each_choice_of_a_save_shows_its_size(qtbot, window, answers, monkeypatch, tmp_path):
    def choose(parent, title, text, options, default, accept, annotate):
        for name in options:
            annotate(name, labels.setdefault(name, Label()))
        qtbot.waitUntil(lambda: all(label.text() != "…" for label in labels.values()))
        return "Everything"

    study, labels, path = solve(qtbot, window), {}, tmp_path / "a.gto"
    monkeypatch.setattr(dialogs, "choose", choose)
    answers.give(path)
    window.saver.save(study)
    qtbot.waitUntil(lambda: study.path == path)
    assert list(labels) == ["Everything", "Every street, to view"]
    assert labels["Everything"].text() == storage.file_size_text(path.stat().st_size)


def test_quitting_asks_about_each_unsaved_tab_if_none_can_be_kept(
    qtbot, window, answers, tmp_path, monkeypatch
):
    def fail(*_):
        raise InputError("The disk is full.")

    monkeypatch.setattr(kept_tabs, "save_session", fail)
    for pot in (110, 120):
        open_table(window, RIVER).draft.set("pot", pot)
    answers.give(DISCARD, "Cancel")
    assert not window.close()
    assert len(window.workspace.studies) == 2
    answers.give(SAVE, tmp_path / "first.gto", DISCARD)
    window.close()
    qtbot.waitUntil(window.isHidden)
    assert open_session(tmp_path / "first.gto").inputs["pot"] == 110


def test_a_dropped_spot_opens_and_is_never_saved_over(qtbot, window, answers, tmp_path):
    path = tmp_path / "R&D.toml"
    path.write_text(table_text(RIVER), "utf-16")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    wait_for_files(qtbot, window)
    study = window.workspace.current
    assert (study.path, window.top_bar.tabs.tabText(0)) == (None, "R&&D")
    answers.give(tmp_path / "copy.toml")
    window.saver.export_spot(study)
    wait_for_files(qtbot, window)
    assert load_spot(tmp_path / "copy.toml") == load_spot(path) == study.draft.spot


@pytest.mark.parametrize("content", [b"", b"not a session", None])
def test_a_bad_file_is_named_and_changes_nothing(qtbot, window, answers, tmp_path, content):
    path, before = tmp_path / "bad.gto", list(window.workspace.studies)
    if content is not None:
        path.write_bytes(content)
    answers.give(path)
    press(qtbot, window, "Ctrl+O")
    wait_for_files(qtbot, window)
    assert answers.asked[-1][0] == "Could not open bad.gto"
    assert (window.workspace.studies, recent_paths()) == (before, [])


def test_open_recent_finds_a_file_that_is_already_open(qtbot, window, answers, tmp_path):
    first = open_table(window, RIVER)
    save(qtbot, window, answers, tmp_path / "a.gto")
    press(qtbot, window, "Ctrl+N")
    window.menus.recent.aboutToShow.emit()
    window.menus.recent.actions()[0].trigger()
    wait_for_files(qtbot, window)
    assert (window.workspace.current, len(window.workspace.studies)) == (first, 2)


def test_a_saved_solve_is_not_overwritten_by_bare_inputs(qtbot, window, answers, tmp_path):
    study = solve(qtbot, window)
    save(qtbot, window, answers, "Everything", tmp_path / "a.gto")
    study.draft.set("pot", 150)
    window.workspace.scheduler.set_compiling(True)
    window.workspace.solve(study)
    save(qtbot, window, answers, None)
    assert open_session(tmp_path / "a.gto").solution.spot.pot == 100


def test_the_clipboard_opens_as_a_spot_or_is_refused_by_name(qtbot, qapp, window, answers):
    for text in ("AA,KK", table_text(RIVER)):
        qapp.clipboard().setText(text)
        press(qtbot, window, "Ctrl+Shift+V")
        wait_for_files(qtbot, window)
    assert "a range, not a spot" in answers.asked[0][1]
    assert [study.draft.spot for study in window.workspace.studies] == [spot_from_table(RIVER)]


def test_a_read_only_folder_is_told_and_the_solve_stays(qtbot, window, answers, tmp_path):
    study = solve(qtbot, window)
    save(qtbot, window, answers, "Everything", tmp_path / "a.gto")
    study.set_note("", "New")
    with read_only_folder({}) as folder:
        answers.give("Everything", folder / "b.gto")
        press(qtbot, window, "Ctrl+Shift+S")
        wait_for_files(qtbot, window)
    assert answers.asked[-1][0] == "Could not save b.gto"
    assert "Permission denied" in answers.asked[-1][1]
    assert study.is_modified
    assert view_of(study).has_values
