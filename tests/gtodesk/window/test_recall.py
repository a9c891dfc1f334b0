"""Never solving twice: what the window keeps and shows again, switching the flop, and the store's dialog."""

import threading

import pytest
from PySide6.QtCore import Qt

import gtosolver as gto
from gtodesk.model import storage
from gtodesk.model.draft import Draft, on_flop
from gtodesk.model.study import SaveDepth, Study
from gtodesk.widgets.flop_picker import FlopPicker
from gtodesk.window.recall import StoreDialog
from gtodesk.window.solve_controller import KEEP
from gtosolver.cards.cards import parse_cards
from gtosolver.io.session import open_solution
from gtosolver.io.store import SolveStore
from gtosolver.solution.quick import solve_quickly
from tests.support.disks import room_for
from tests.support.explorer import Explorer
from tests.support.solved import FLOP, spot_of
from tests.support.window import (
    PATIENCE,
    RIVER,
    TURN,
    centre_of_card,
    click,
    open_table,
    solve,
    start_endless,
    view_of,
    wait_for_end,
)

OTHER = {**RIVER, "pot": 120}


def stored(table, target=0.2):
    with gto.solve(spot_of(table), target, threads=1) as solution:
        assert SolveStore().add(solution)
        return solution.accuracy


def settle(qtbot, window):
    qtbot.waitUntil(lambda: not window.recall.is_busy, timeout=PATIENCE)


def recalled(qtbot, study):
    qtbot.waitUntil(lambda: bool(study.solve and study.solve.is_recalled and not study.is_stale))
    return study.solve


@pytest.mark.quick
def test_a_game_solved_before_shows_at_once_in_the_users_suits(qtbot, window, answers):
    first = solve(qtbot, window)
    assert first.solve.keeping.is_held()
    study = window.workspace.add(Study(Draft({**RIVER, "board": "9sKh5c4d2h", "title": "Again"})))
    assert recalled(qtbot, study).progress.accuracy == first.solve.progress.accuracy
    view = Explorer(qtbot, window, study).view
    assert view.spot == study.draft.spot
    assert view.ranges[0].total_ev == pytest.approx(view_of(first).ranges[0].total_ev, abs=0.01)
    assert window.run_bar.status.text() == "Solved before"
    assert not study.is_modified
    window.saver.close(study)
    assert not answers.asked


@pytest.mark.usefixtures("blank_pages")
class TestTheFrame:
    def test_solve_takes_it_to_a_finer_target(self, qtbot, window, answers):
        before = stored(TURN).exploitability_percent
        recalled(qtbot, study := open_table(window, TURN))
        assert 0.1 < before <= 0.2
        assert window.run_bar.solve_button.text() == "Solve to 0.1%"
        click(qtbot, window.run_bar.solve_button)
        qtbot.waitUntil(lambda: not study.solve.is_recalled)
        assert wait_for_end(qtbot, study).keeping.is_held()
        assert SolveStore().find(study.draft.spot).accuracy.exploitability_percent <= 0.1
        assert not answers.asked

    def test_undo_and_redo_find_both_solves(self, qtbot, window, answers):
        study = solve(qtbot, window)
        first = study.solve.progress.accuracy
        study.draft.set("pot", 120)
        answers.give("Replace it")
        click(qtbot, window.run_bar.solve_button)
        second = wait_for_end(qtbot, study).progress.accuracy
        study.draft.undo()
        assert recalled(qtbot, study).progress.accuracy == first
        study.draft.redo()
        assert recalled(qtbot, study).progress.accuracy == second

    def test_a_solve_that_the_store_lacks_stays_until_the_user_is_asked(self, qtbot, window, answers):
        study = solve(qtbot, window)
        assert study.solve.keeping.is_held()
        SolveStore().clear()
        mine, accuracy = study.solve, stored(OTHER)
        study.draft.replace(OTHER)
        settle(qtbot, window)
        assert study.solve is mine
        answers.give(KEEP)
        click(qtbot, window.run_bar.solve_button)
        assert recalled(qtbot, study).progress.accuracy == accuracy
        assert window.workspace.studies[-1].solve is mine

    def test_a_change_of_size_to_a_solved_game_keeps_the_line(self, qtbot, window):
        changed = {**RIVER, "line": "b50", "edits": {"add": ["x b20"]}}
        accuracy, study = stored(changed), solve(qtbot, window, {**RIVER, "line": "b50"})
        mine = study.solve
        window.workspace.solve_in_place(study, changed, "Add a size", "x b20")
        assert recalled(qtbot, study).progress.accuracy == accuracy
        settle(qtbot, window)
        assert study.line == "x b20"
        study.draft.undo()
        settle(qtbot, window)
        assert study.solve is mine

    def test_a_running_solve_stays(self, qtbot, window):
        stored(OTHER)
        running = (study := start_endless(qtbot, window)).solve
        study.draft.replace(OTHER)
        settle(qtbot, window)
        assert study.solve is running
        assert running.is_working

    def test_a_more_accurate_solve_stays(self, qtbot, window):
        stored(RIVER, 1)
        with gto.solve(spot_of(RIVER), 0.01) as fine:
            mine = (study := window.workspace.open_solution(fine)).solve
            study.draft.set("title", "Mine")
            settle(qtbot, window)
            assert study.solve is mine
            window.workspace.close(study)

    def test_solve_does_not_settle_for_a_rougher_one(self, qtbot, window):
        study = open_table(window, TURN)
        settle(qtbot, window)
        assert stored(TURN, 3).exploitability_percent > 0.3
        click(qtbot, window.run_bar.solve_button)
        assert wait_for_end(qtbot, study).progress.accuracy.exploitability_percent <= 0.3

    def test_a_saved_session_is_found_and_its_tab_keeps_its_solve(self, qtbot, window, answers, tmp_path):
        stored(OTHER)
        study, path = solve(qtbot, window), tmp_path / "mine.gto"
        answers.give("Everything", path)
        window.saver.save(study)
        qtbot.waitUntil(lambda: study.path == path)
        mine = study.solve
        study.draft.replace(OTHER)
        settle(qtbot, window)
        assert study.solve is mine
        assert mine.keeping.is_held()
        SolveStore().set_limit(0)
        assert recalled(qtbot, open_table(window, RIVER)).progress.accuracy == mine.progress.accuracy

    def test_an_opened_session_is_found(self, qtbot, window, tmp_path):
        with gto.solve(spot_of(RIVER)) as solution:
            gto.save_solution(solution, tmp_path / "old.gto")
        window.opener.open(tmp_path / "old.gto")
        qtbot.waitUntil(lambda: window.workspace.current.path is not None)
        assert SolveStore().holds(solution)
        assert SolveStore().usage().solves == 0

    def test_it_saves_as_what_it_holds(self, qtbot, window, answers, tmp_path):
        accuracy = stored(FLOP, 1)
        recalled(qtbot, study := open_table(window, {**FLOP, "board": "2sKs7s"}))
        assert storage.save_depths(study) == [SaveDepth("turn"), SaveDepth("flop")]
        answers.give("Through the turn", tmp_path / "mine.gto")
        window.saver.save(study)
        qtbot.waitUntil(lambda: study.path is not None)
        saved = open_solution(study.path)
        assert (saved.spot, saved.accuracy) == (study.draft.spot, accuracy)

    def test_a_played_hand_that_is_entered_later_shows(self, qtbot, window):
        stored(RIVER)
        recalled(qtbot, study := open_table(window, RIVER))
        study.draft.update({"line": "x b50", "hero": "AhKh"})
        qtbot.waitUntil(lambda: study.solve.spot.hero == "AhKh")
        assert study.line == "x b50"

    def test_a_quick_solve_keeps_its_label_until_the_exact_one_is_made(self, qtbot, window, quick_for_all):
        SolveStore().add(solve_quickly(spot_of(FLOP), threads=1))
        shown = recalled(qtbot, study := open_table(window, FLOP))
        assert (shown.is_quick, window.run_bar.status.text()) == (True, "Quick solve, made before")
        click(qtbot, window.run_bar.solve_button)
        qtbot.waitUntil(lambda: not shown.is_quick and not shown.is_under_way, timeout=PATIENCE)
        assert study.has_unsaved_strategy
        assert shown.keeping.is_held()
        assert SolveStore().find(study.draft.spot).quick is None

    def test_the_quick_solve_of_a_tree_too_large_is_kept(self, qtbot, window, quick_for_all, monkeypatch):
        monkeypatch.setattr("gtodesk.model.planning.estimate_memory", lambda _: 10**15)
        study = solve(qtbot, window, FLOP)
        assert study.solve.keeping.is_held()
        assert SolveStore().find(study.draft.spot).quick == study.solve.progress.quick

    def test_storing_holds_up_no_view_and_outlasts_the_tab(self, qtbot, window, monkeypatch):
        may_go_on, add = threading.Event(), SolveStore.add
        monkeypatch.setattr(SolveStore, "add", lambda *given: may_go_on.wait(60) and add(*given))
        study = solve(qtbot, window, TURN)
        assert view_of(study, "x").has_values
        keeping = study.solve.keeping
        window.workspace.close(study)
        may_go_on.set()
        assert keeping.is_held()

    def test_solving_further_gives_the_storing_up(self, qtbot, window, monkeypatch):
        kept, add = [], SolveStore.add

        def add_late(store, solution, progress):
            if not kept:
                kept.append(progress.cancelled.wait(60) and solution.iteration)
            return add(store, solution, progress)

        monkeypatch.setattr(SolveStore, "add", add_late)
        first = (study := solve(qtbot, window, TURN)).solve.iteration
        click(qtbot, window.run_bar.solve_button)
        qtbot.waitUntil(lambda: study.solve.iteration > first and not study.solve.is_under_way)
        assert study.solve.keeping.is_held()
        assert kept == [first]

    def test_a_full_disk_is_harmless(self, qtbot, window, answers):
        gto.solve(spot_of(OTHER)).close()  # The kernels are loaded while there is room.
        with room_for(500):
            study = solve(qtbot, window)
            assert not study.solve.keeping.is_held()
        assert (study.solve.error, answers.asked) == ("", [])
        assert view_of(study).has_values

    def test_the_dialog_shows_changes_and_clears_the_store(self, qtbot, window):
        def opened():
            next(each for each in window.menus.solve.actions() if "solves" in each.text()).trigger()
            dialog = next(each for each in window.findChildren(StoreDialog) if each.isVisible())
            qtbot.waitUntil(dialog.limit.isEnabled)
            return dialog

        stored(RIVER)
        dialog = opened()
        assert dialog.usage.text() == "1 solve: 1 MB of 2.0 GB"
        dialog.limit.setValue(0)
        click(qtbot, dialog.buttons["Cancel"])
        (dialog := opened()).limit.setValue(0.5)
        with qtbot.waitSignal(dialog.accepted):
            click(qtbot, dialog.buttons["OK"])
        assert SolveStore().usage()[::2] == (1, 500_000_000)
        click(qtbot, (dialog := opened()).clear_button)
        qtbot.waitUntil(lambda: dialog.usage.text() == "0 solves: 0 MB of 500 MB")
        dialog.reject()


# Switching the flop.


def picker_of(qtbot, explorer):
    explorer.click(explorer.page.table, explorer.page.table.rect().center())
    picker = next(each for each in explorer.page.findChildren(FlopPicker) if each.isVisible())
    qtbot.waitUntil(lambda: bool(picker.listed))
    return picker


def pick(qtbot, picker, cards):
    for card in parse_cards(cards):
        qtbot.mouseClick(picker.cards, Qt.MouseButton.LeftButton, pos=centre_of_card(picker.cards, card))


def test_the_flop_switches_to_a_solved_one_and_to_a_new_one(qtbot, window, answers):
    stored(FLOP, 1)
    accuracy = stored({**FLOP, "board": "Ts8s3s"}, 1)
    recalled(qtbot, study := open_table(window, FLOP))
    explorer = Explorer(qtbot, window, study)
    explorer.go("x b30")
    picker = picker_of(qtbot, explorer)
    assert picker.listed == ["Kh 7h 2h", "Ts 8s 3s"]
    pick(qtbot, picker, "8d")
    assert (picker.listed, picker.cards.marked) == (["Td 8d 3d"], set(parse_cards("Td8d3d")))
    first = picker.flops.visualRect(picker.flops.model().index(0)).center()
    qtbot.mouseClick(picker.flops.viewport(), Qt.MouseButton.LeftButton, pos=first)
    qtbot.waitUntil(lambda: study.solve.spot.deck.board == parse_cards("Td8d3d"))
    assert (study.solve.progress.accuracy, explorer.settle().line) == (accuracy, "x b30")

    picker = picker_of(qtbot, explorer)
    assert picker.listed[1] == "Td 8d 3d"  # in the suits that the user knows it by
    pick(qtbot, picker, "4c5c6c")
    assert picker.status.text().startswith("Not solved yet")
    click(qtbot, picker.buttons["Switch"])
    qtbot.waitUntil(lambda: study.draft.text("board") == "6c 5c 4c")
    assert wait_for_end(qtbot, study).progress.converged
    assert explorer.settle().line == "x b30"
    study.draft.undo()
    assert recalled(qtbot, study).progress.accuracy == accuracy
    assert (window.workspace.studies, answers.asked) == ([study], [])


def test_a_tab_with_notes_keeps_its_flop_and_an_impossible_one_is_refused(qtbot, window):
    table = {**FLOP, "lock": [{"line": "x x Td", "play": {"x": 1}}]}
    stored(table, 1)
    shown = recalled(qtbot, study := open_table(window, table))
    study.set_note("", "Check the sets")
    picker = picker_of(qtbot, Explorer(qtbot, window, study))
    pick(qtbot, picker, "Td8d3d")
    assert '"Td" cannot be dealt' in picker.status.text()
    assert not picker.buttons["Switch"].isEnabled()
    pick(qtbot, picker, "Ks7s2s")
    click(qtbot, picker.buttons["Switch"])
    qtbot.waitUntil(lambda: window.workspace.current is not study)
    assert recalled(qtbot, window.workspace.current).spot.deck.board == parse_cards("Ks7s2s")
    assert (study.solve, study.is_stale, window.page_key) == (shown, False, "explore")


def test_another_flop_drops_the_played_hand_and_mends_the_title():
    table = {**FLOP, "title": "Kh7h2h As played", "line": "x", "hero": "AsQs", "runout": "3c"}
    assert on_flop(table, parse_cards("AsKd3c")) == {
        **FLOP,
        "board": "As Kd 3c",
        "title": "As Kd 3c As played",
    }


def test_set_up_measures_another_flop_once_it_is_shown_again(qtbot, window):
    study, panel = open_table(window, FLOP), window.page("setup").makeup
    qtbot.waitUntil(lambda: panel.makeup is not None)
    before = panel.makeup.whole[0].equity
    window.show_page("explore")
    study.draft.set("board", "9s8d2c")
    qtbot.waitUntil(lambda: not panel._timer.isActive())
    assert panel.makeup is None
    window.show_page("setup")
    qtbot.waitUntil(lambda: panel.makeup is not None)
    assert panel.makeup.whole[0].equity < before
