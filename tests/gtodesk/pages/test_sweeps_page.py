import csv

import pytest
from PySide6.QtCore import Qt

from gtodesk.model import storage
from gtodesk.pages.sweeps import SweepsPage
from gtosolver.analysis.sweeps import SweptInput
from gtosolver.progress import NO_PROGRESS
from tests.support.explorer import Explorer
from tests.support.lab import fits_a_small_window
from tests.support.solved import RIVER, TURN
from tests.support.tournaments import on_bubble
from tests.support.window import PATIENCE, click, open_table, pick_item, type_into
from tests.support.worked_spots import DRAWS, POLAR


@pytest.fixture
def sweeps(qtbot, window):
    def start(table, varied, values):
        open_table(window, table)
        window.show_page("sweeps")
        page = window.page()
        vary(page, varied)
        type_into(qtbot, page.form.values, values)
        return page

    return start


def vary(page, varied):
    page.form.varied.set_value(varied)
    page.form.refresh()


def run(qtbot, page, button=None):
    click(qtbot, button or page.sweep_button)
    qtbot.waitUntil(lambda: not page.bar.is_busy, timeout=PATIENCE)
    return page.results.table.rows


def test_stacks_are_charted_opened_exported_and_kept(qtbot, window, answers, sweeps, tmp_path):
    page, study = sweeps(DRAWS, SweptInput.STACK, "149 to 151 by 1"), window.workspace.current
    rows, truth = run(qtbot, page), [27.2509, 27.0833, 26.9022]
    assert rows.column("OOP EV")[:2] == pytest.approx(truth[:2], abs=1e-3)
    assert rows.column("At least")[2] < truth[2] < rows.column("At most")[2]  # too large to be exact
    assert page.results.sentence.text() == "OOP earns most with a stack of 149 chips: 27.2509 chips."
    rows = run(qtbot, page, page.further_button)
    assert rows.column("OOP EV") == pytest.approx(truth, abs=0.02)
    assert rows.column("Bet 50%") == pytest.approx(1, abs=0.02)
    click(qtbot, page.results.player.button(1))
    assert page.results.sentence.text().startswith("IP earns most with a stack of 151 chips: 73.")

    menu, path = page.results.export_button.menu(), tmp_path / "sweep.csv"
    menu.aboutToShow.emit()
    answers.give(path)
    next(each for each in menu.actions()[0].menu().actions() if "CSV" in each.text()).trigger()
    qtbot.waitUntil(path.exists)
    assert [row[0] for row in csv.reader(path.read_text("utf-8-sig").splitlines())] == [
        "Stack",
        "149",
        "150",
        "151",
    ]

    storage.prepare_save(study, tmp_path / "sweep.gto", storage.FULL_DEPTH)(NO_PROGRESS)
    saved = storage.study_of_session(window.workspace, storage.read_file(tmp_path / "sweep.gto"))
    reopened = SweepsPage(window.workspace, saved)
    qtbot.addWidget(reopened)
    assert reopened.result.points == page.result.points
    assert reopened.form.values.text() == "149, 150, 151"

    chart = page.results.evs
    place = chart.figure.place_of(chart.box, 149, chart.figure.curves[0].y[0])
    assert "IP EV 72.7491 (exact)" in chart.figure.describe(chart.box, place)
    qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=place.toPoint())
    qtbot.waitUntil(lambda: window.workspace.current is not study, timeout=PATIENCE)
    view = Explorer(qtbot, window, window.workspace.current).view
    assert (view.spot.money(view.spot.stack), view.ranges[0].total_ev) == pytest.approx(
        (149, 27.2509), abs=1e-3
    )


def test_a_polar_range_likes_larger_bets_and_fewer_bluffs_in_it(qtbot, sweeps):
    page = sweeps(POLAR, SweptInput.BET_SIZE, "50, 100, 200")
    pick_item(page.form.decision.list, "River, after OOP bets 50%")
    rows = run(qtbot, page)
    assert rows.column("OOP EV") == pytest.approx(
        [50 * (1 + bet / (1 + bet)) for bet in (0.5, 1, 2)], abs=1e-3
    )
    assert rows.column("Call") == pytest.approx([2 / 3, 1 / 2, 1 / 3], abs=1e-3)

    vary(page, SweptInput.WEIGHT)
    type_into(qtbot, page.form.hands, "Nits")
    run(qtbot, page)
    assert 'no hand named "Nits"' in page.bar.problem.text()
    assert page.result.axis.varied is SweptInput.BET_SIZE
    type_into(qtbot, page.form.hands, "Air")
    assert run(qtbot, page).column("OOP EV") == pytest.approx(
        [100, 100, 800 / 9, 1600 / 21, 200 / 3], abs=1e-3
    )
    assert page.results.sentence.text() == "0% and 25% tie as OOP's best, at 100 chips."


def test_close_points_are_not_called_until_solved_further(qtbot, window, sweeps):
    page = sweeps(RIVER, SweptInput.RAKE, "2,5")
    run(qtbot, page)
    assert page.bar.problem.text() == 'Cannot read "2,5": write "2.5" or "2, 5".'
    type_into(qtbot, page.form.values, "2, 2.2")
    page.form.target.setValue(1)
    click(qtbot, page.sweep_button)
    page.bar.progress.cancel_button.click()
    qtbot.waitUntil(lambda: not page.bar.is_busy, timeout=PATIENCE)

    run(qtbot, page)
    assert page.results.sentence.text().startswith("Too close to call: any of 2% and 2.2% may be OOP's")
    for _ in range(6):
        if page.results.sentence.text().startswith("Too close"):
            run(qtbot, page, page.further_button)
    assert page.results.sentence.text().startswith("OOP earns most with a rake of 2%")
    assert "a guide and not a proof" in page.results.remark.text()
    window.workspace.current.draft.set("pot", 120)
    assert "spot has changed" in page.notice.text()


@pytest.mark.quick
def test_the_choice_of_player_uses_the_names_in_the_charts(qtbot, sweeps):
    page = sweeps({**RIVER, "names": ["BB", "BTN"]}, SweptInput.STACK, "100, 200")
    assert len(run(qtbot, page).column("BB EV")) == 2
    assert [page.results.player.button(each).text() for each in (0, 1)] == ["BB's EV", "BTN's EV"]
    assert page.results.frequencies.figure.title == "River, BB first to act: BB's strategy (%)"
    assert fits_a_small_window(qtbot, page.window())


def test_a_node_with_one_action_is_shown_only_where_the_sweep_adds_a_bet(qtbot, sweeps):
    ip_bets = {"oop_bet": "", "ip_bet": "50%"}
    page = sweeps(
        {**TURN, "names": ["BB", "BTN"], "turn": ip_bets, "river": ip_bets}, SweptInput.BET_SIZE, "50, 75"
    )
    form, decisions = page.form, page.form.decision.list
    assert (form.player.currentText(), decisions.currentText()) == ("BTN", "Turn, after BB checks")
    pick_item(form.player, "BB")
    assert decisions.currentText() == "Turn, BB first to act"
    form.decision.picker.field.textEdited.emit("x x 3c")
    assert decisions.currentText() == "River 3c, after BB checks"
    form.decision.picker.field.textEdited.emit("x x 3c x x")
    run(qtbot, page)
    assert page.bar.problem.text().startswith("Nobody has a choice on this line.")


def test_a_tournament_is_swept_in_chips_of_equal_worth(qtbot, sweeps):
    page = sweeps(on_bubble(), SweptInput.STACK, "100, 300")
    assert len(run(qtbot, page)) == 2
    assert page.results.evs.figure.title == "OOP EV (chips eq)"
    assert "In a tournament, these bounds are a guide" in page.results.remark.text()
