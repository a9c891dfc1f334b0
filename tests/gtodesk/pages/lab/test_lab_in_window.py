import shutil

import pytest

from gtodesk.model.storage import recover_game
from gtodesk.model.workspace import Workspace
from gtodesk.tasks import gui_poster
from gtodesk.widgets.dialogs import OVERWRITE, SAVE_COPY
from gtodesk.window.main_window import MainWindow
from gtosolver.errors import InputError
from gtosolver.files import data_folder
from gtosolver.lab.matrix_games import load_matrix_game
from tests.support.window import click, press


def autosaves():
    return sorted(data_folder().glob("recovery/*/*.game"))


def test_the_file_menu_saves_the_game_on_show_which_ends_its_autosave(qtbot, window, answers, tmp_path):
    window.show_page("lab")
    window.page().tabs.setCurrentWidget(window.page().matrix)
    window.page().matrix.editor.table.edited.emit(0, 0, "60%")
    qtbot.waitUntil(lambda: len(autosaves()) == 1)
    answers.give(tmp_path / "game.csv")
    press(qtbot, window, "Ctrl+S")
    assert load_matrix_game(tmp_path / "game.csv").table(0)[0, 0] == pytest.approx(0.6)
    qtbot.waitUntil(lambda: not autosaves())


@pytest.mark.parametrize(("choice", "name"), [(SAVE_COPY, "copy.csv"), (OVERWRITE, "game.csv")])
def test_saving_over_a_game_that_was_changed_elsewhere_asks(window, answers, tmp_path, choice, name):
    editor, path, theirs = window.page("lab").matrix.editor, tmp_path / "game.csv", ",a\nb,1\n"
    answers.give(path)
    for rate in ("60%", "70%"):
        editor.table.edited.emit(0, 0, rate)
        assert editor.save()
    path.write_text(theirs, "utf-8")
    assert (editor.save(), path.read_text("utf-8")) == (False, theirs)
    answers.give(choice, tmp_path / name)
    assert editor.save()
    assert load_matrix_game(tmp_path / name).table(0)[0, 0] == pytest.approx(0.7)
    assert (path.read_text("utf-8") == theirs) == (choice == SAVE_COPY)


def test_the_edit_menu_and_its_keys_follow_the_game_on_show(qtbot, window):
    def enabled():
        return [action.isEnabled() for action in window.menus.edit.actions()[:2]]

    draft = window.workspace.current.draft
    draft.set("pot", 31)
    window.show_page("lab")
    lab = window.page()
    lab.tabs.setCurrentWidget(lab.matrix)
    editor = lab.matrix.editor
    before = editor.table.sheet.text(0, 0)
    assert enabled() == [False, False]
    editor.table.edited.emit(0, 0, "60%")
    assert enabled() == [True, False]
    for other in (lab.skill, lab.zero_one):
        lab.tabs.setCurrentWidget(other)
        assert enabled() == [False, False]
    lab.tabs.setCurrentWidget(lab.matrix)
    window.menus.edit.actions()[0].trigger()
    assert (editor.table.sheet.text(0, 0), enabled()) == (before, [False, True])
    editor.table.setFocus()
    press(qtbot, window, "Ctrl+Shift+Z")
    assert editor.table.sheet.text(0, 0) == "60%"
    press(qtbot, window, "Ctrl+Z")
    assert (editor.table.sheet.text(0, 0), draft.get("pot")) == (before, 31)


def test_edited_games_come_back_after_a_crash_with_their_mistakes(qtbot, window):
    lab = window.page("lab")
    for tab in (lab.matrix, lab.skill):
        tab.editor.table.edited.emit(0, 1, "half typed")
    qtbot.waitUntil(lambda: len(autosaves()) == 2)
    folder = autosaves()[0].parent
    shutil.copytree(folder, folder.with_name("dead"), ignore=shutil.ignore_patterns("lock", "*.part"))
    after = MainWindow(Workspace(gui_poster()))
    qtbot.addWidget(after, before_close_func=MainWindow.close_without_asking)
    after.show()
    click(qtbot, after.recovery.notice.buttons[0])
    for lost, back in ((lab.matrix, after.page().matrix), (lab.skill, after.page().skill)):
        assert back.editor.document.value == lost.editor.document.value
        assert back.editor.document.is_modified


def test_an_autosave_of_version_1_opens_and_others_are_refused(tmp_path):
    path = tmp_path / "a.game"
    text = '{"version": 1, "title": "Mine", "matrix": {"rows": ["a"], "columns": ["b"], "cells": [["3"]]}}'
    path.write_text(text)
    sheet, title = recover_game(path)
    assert (sheet.cells, title) == ((("3",),), "Mine")
    for spoilt, cause in ((text.replace("1", "2"), "newer"), (text[:30], "damaged"), ("[]", "damaged")):
        path.write_text(spoilt)
        with pytest.raises(InputError, match=f"a.game .*{cause}"):
            recover_game(path)
