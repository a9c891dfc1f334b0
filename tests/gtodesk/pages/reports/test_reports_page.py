"""The Reports page, driven as a user would."""

import shutil

import pytest
from PySide6.QtCore import Qt

from gtodesk.figures.picture import Picture, PictureSize, save_picture
from gtodesk.pages.reports.page import STOP
from gtodesk.widgets.style import current_theme
from gtosolver.batch.folder import open_batch
from gtosolver.io.store import SolveStore
from tests.support.batches import FLOPS, SPOT, TARGET, VAST, solved_batch
from tests.support.lab import fits_a_small_window
from tests.support.solved import DATA
from tests.support.tournaments import on_bubble
from tests.support.window import PATIENCE, click, open_table, pick_item, view_of

STORED = DATA / "batches" / "1"


@pytest.fixture
def page(window):
    open_table(window, {**SPOT, "board": "2c3d4h"})
    window.show_page("reports")
    return window.page()


def until(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def start(qtbot, page, flops=FLOPS, target=TARGET):
    pick_item(page.form.flop_set, "My own list")
    page.form.flop_list.setPlainText(flops)
    page.form.target.setValue(target)
    until(qtbot, page.form.start_button.isEnabled)
    click(qtbot, page.form.start_button)
    until(qtbot, lambda: page.viewer.snapshot)


def settled(qtbot, page):
    until(qtbot, lambda: page.viewer.tab.result and not page.viewer.tab.is_reading)
    return page.viewer.tab


def finished(qtbot, page):
    until(qtbot, lambda: not page.bar.is_busy and page.viewer.snapshot.solved == page.viewer.snapshot.total)
    return settled(qtbot, page)


def first_column(tab):
    return list(tab.table.rows.columns[0].values)


def double_click(qtbot, table, row):
    place = table.visualRect(table.model().index(row, 0)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    qtbot.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_from_set_up_to_the_explorer(qtbot, window, page, answers, tmp_path):
    until(qtbot, lambda: page.form.preview)
    assert page.form.estimate_text.text().startswith("25 to solve: roughly")
    start(qtbot, page)
    reader, tab = page.viewer, finished(qtbot, page)
    assert first_column(tab) == ["All", "AsKs2s", "7h7d3h", "Th9h8h"]
    assert page.notice.isHidden()
    assert window.size().toTuple() == (1280, 720)

    answers.give(tmp_path / "export.csv")
    menu = reader.export_button.menu()
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    until(qtbot, (tmp_path / "export.csv").exists)
    assert (tmp_path / "export.csv").read_text() == (reader.snapshot.work.path / "report.csv").read_text()

    pick_item(reader.decision, "Flop, after BB checks")
    pick_item(tab.grouping, "Suits")
    settled(qtbot, page)
    assert tab.answer.sentence.text().startswith("BTN bets ")
    assert (tab.chart.isVisible(), tab.table.isVisible(), page.form.isVisible()) == (True, False, False)
    click(qtbot, tab.answer.switch.button("Table"))
    assert first_column(settled(qtbot, page)) == ["All", "Two-tone", "Monotone"]
    double_click(qtbot, tab.table, 2)
    assert first_column(settled(qtbot, page)) == ["All", "AsKs2s", "Th9h8h"]
    assert reader.textures.kinds == ("Monotone",)

    tab.table.horizontalHeader().sectionClicked.emit(len(tab.table.rows.columns) - 1)
    assert list(tab.chart.figure.rows.column("Flop")) == first_column(tab) == ["All", "Th9h8h", "AsKs2s"]
    assert (
        tab.chart.figure.describe(tab.chart.box, tab.chart.figure.bar_rect(tab.chart.box, 2).center())[:6]
        == "AsKs2s"
    )
    ev = tab.table.rows.column("BB EV")[1]
    double_click(qtbot, tab.table, 1)
    until(qtbot, lambda: window.page_key == "explore")
    study = window.workspace.current
    assert (study.draft.text("board"), study.line, study.path, study.is_modified) == (
        "Th9h8h",
        "x",
        None,
        False,
    )
    assert view_of(study, "x").ranges[0].total_ev == pytest.approx(ev)


def test_pause_cancel_and_quit(qtbot, page, answers):
    start(qtbot, page, "Kc8d3h\nQc9d4h")
    click(qtbot, page.bar.progress.pause_button)
    until(qtbot, lambda: page.bar.progress.step.text().startswith("Paused"))
    assert not page.form.start_button.isEnabled()
    answers.give("Cancel", STOP)
    assert [page.confirm_close(), page.confirm_close()] == [False, True]
    click(qtbot, page.bar.progress.cancel_button)
    until(qtbot, lambda: "left to solve" in page.notice.text())
    click(qtbot, page.notice.buttons[-1])
    until(qtbot, lambda: page.viewer.snapshot.solved == 2)
    assert len(first_column(finished(qtbot, page))) == 3


@pytest.mark.quick
def test_mistakes_are_named(qtbot, page, answers, tmp_path):
    (tmp_path / "flops.txt").write_text("AsKd2c\nAsKd")
    pick_item(page.form.flop_set, "My own list")
    answers.give(tmp_path / "flops.txt", tmp_path)
    click(qtbot, page.form.open_list_button)
    until(qtbot, lambda: page.form.problem.text().startswith("Line 2"))
    assert not page.form.start_button.isEnabled()
    pick_item(page.form.flop_set, "25 weighted flops")
    page.form.folder.setText(str(STORED / "sizes-1"))
    until(qtbot, lambda: "never mixed" in page.form.problem.text())
    click(qtbot, page.open_button)
    until(qtbot, lambda: "not the folder of a batch" in page.notice.text())


def test_every_tab_of_a_stored_comparison_and_its_pictures(qtbot, page, tmp_path):
    folder, reader = shutil.copytree(STORED, tmp_path / "sizes"), page.viewer
    page.open_folder(folder)
    assert list(settled(qtbot, page).table.rows.column("Sizes")[:2]) == ["50%", "no bet"]
    assert "AsAhAd with 50% failed" in page.notice.text()
    loss = reader.sizes.table.rows.column("Gives up, bb/100")[1]
    assert reader.sizes.answer.sentence.text() == (
        f"BTN does best with “50%”. The other is “no bet”, at an EV loss of {loss:.2f} bb/100."
    )
    rows = {}
    for tab in (reader.sizes, reader.flops, reader.turns, reader.hands):
        reader.tabs.setCurrentWidget(tab)
        rows[tab] = first_column(settled(qtbot, page))
        assert fits_a_small_window(qtbot, page.window())
        for figure in tab.figures():
            save_picture(Picture(figure), tmp_path / "picture.svg", current_theme(), PictureSize(800))
            assert "on 2 flops" in (tmp_path / "picture.svg").read_text()
    assert "Completes a flush" in rows[reader.turns]
    assert "Low pocket pair" in rows[reader.hands]

    # The page follows the folder, whoever writes to it.
    reader.tabs.setCurrentWidget(reader.flops)
    (folder / "sizes-1" / "results" / "AsKs2s.json").unlink()
    until(qtbot, lambda: first_column(reader.flops) == ["All", "Th9h8h"])
    reader.textures.choose(["Trips"])
    until(qtbot, reader.flops.empty.isVisible)


def test_sizes_that_are_too_close_are_solved_further(qtbot, page):
    click(qtbot, page.form.mode.button(True))
    page.form.sizes.setPlainText("50%\n52%")
    start(qtbot, page, "Kh8h3h")
    tab = finished(qtbot, page)
    until(qtbot, tab.further_button.isVisible)
    assert tab.answer.sentence.text() == "Too close to call for BTN: “50%” or “52%”."
    assert tab.further_button.text() == "Solve these to 0.5%"
    click(qtbot, tab.further_button)
    until(qtbot, lambda: page.facts.text().startswith("2 of 2 solved to 0.5%"))


def test_a_tree_that_can_never_fit_cannot_be_started(qtbot, window):
    open_table(window, {**VAST, "board": "2c3d4h"})
    window.show_page("reports")
    form = window.page().form
    until(qtbot, form.problem.text)
    assert ("PB of memory" in form.problem.text(), form.start_button.isEnabled()) == (True, False)


def test_a_quick_batch_is_labelled_and_its_turns_are_solved_on_request(qtbot, window, page, quick_for_all):
    click(qtbot, page.form.quick.button(True))
    assert not page.form.keep.isVisibleTo(page.form.keep.parent().parent())
    start(qtbot, page, "AsKs2s\nTh9h8h")
    tab = finished(qtbot, page)
    assert page.facts.text().startswith("2 of 2 solved quickly")
    assert all(figure.title.endswith("by quick solves") for figure in tab.figures())
    turns = page.viewer.turns
    page.viewer.tabs.setCurrentWidget(turns)
    until(qtbot, turns.solve_button.isVisible)
    click(qtbot, turns.solve_button)
    (job,) = [job for job in window.workspace.scheduler.jobs if job.is_long]
    job.cancel()
    until(qtbot, turns.solve_button.isVisible)
    click(qtbot, turns.solve_button)
    assert len(settled(qtbot, page).result.report.turns) == 2 * 49
    pick_item(turns.decision, "Turn, after BB checks")
    assert settled(qtbot, page).result.report.node.player == 1
    assert turns.table.figure.title.endswith("by quick solves")


def test_a_quick_comparison_offers_no_proof(qtbot, page, quick_for_all):
    click(qtbot, page.form.quick.button(True))
    click(qtbot, page.form.mode.button(True))
    start(qtbot, page, "AsKs2s")
    tab = finished(qtbot, page)
    assert "no proof" in tab.answer.remark.text()
    assert not tab.further_button.isVisible()
    assert not tab.chart.grab().isNull()


def test_an_opened_batch_is_made_known_to_the_store(qtbot, page, tmp_path):
    folder = solved_batch(tmp_path / "first", "AsKs2s").path.rename(tmp_path / "moved")
    spot = open_batch(folder).plan.spot
    assert SolveStore().find(spot) is None
    page.open_folder(folder)
    until(qtbot, lambda: SolveStore().find(spot))


def test_a_tournament_is_reported_in_money_and_in_chips_of_equal_worth(qtbot, window):
    open_table(window, on_bubble({**SPOT, "board": "2c3d4h"}, stacks=[90, 200]))
    window.show_page("reports")
    start(qtbot, page := window.page(), "Th9h8h")
    table = finished(qtbot, page).table
    assert 0 < table.rows.column("BB prize EV")[0] < table.rows.column("BTN prize EV")[0] < 50
    assert table.figure.labels.money.name == "bb eq"
