import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gtodesk.pages.lab.game_editor import DISCARD, SAVE
from gtodesk.pages.lab.page import LabPage
from gtodesk.widgets.style import style_window
from gtosolver.cards.decks import IP
from gtosolver.lab.matrix_games import load_matrix_game
from gtosolver.lab.skill_models import load_skill_file
from tests.support.lab import cells, paste, settle, type_cell
from tests.support.window import click, press, view_of, wait_for_end


@pytest.fixture
def lab(qtbot, workspace):
    page = LabPage(workspace)
    qtbot.addWidget(page)
    style_window(page)
    page.resize(1208, 680)
    assert page.tabs.currentWidget() is page.nuts_or_air
    page.tabs.setCurrentWidget(page.matrix)
    page.show()
    settle(qtbot, page)
    return page


def visit(qtbot, lab, tab):
    lab.tabs.setCurrentWidget(tab)
    settle(qtbot, lab)
    return tab


def drag(qtbot, strip, start, end):
    qtbot.mousePress(strip, Qt.MouseButton.LeftButton, pos=strip.point_of(start).toPoint())
    qtbot.mouseMove(strip, strip.point_of(end).toPoint())
    qtbot.mouseRelease(strip, Qt.MouseButton.LeftButton, pos=strip.point_of(end).toPoint())


@pytest.mark.quick
def test_a_table_is_pasted_edited_saved_and_undone(qtbot, lab, answers, tmp_path):
    editor, found = lab.matrix.editor, lab.matrix.equilibria
    paste(qtbot, editor.table, "\tCall\tFold\r\nBluff\t-1,5\t1\r\nCheck\t0\t0\r\n")
    settle(qtbot, lab)
    type_cell(qtbot, editor.table, 1, 1, "-1")
    settle(qtbot, lab)
    assert cells(found.table) == [["1", "28.57%", "71.43%", "57.14%", "42.86%", "-0.4286", "0.4286"]]
    answers.give(tmp_path / "game.csv")
    lab.save(ask=False)
    assert load_matrix_game(tmp_path / "game.csv").table(0).tolist() == [[-1.5, 1], [0, -1]]
    lab.history.undo()
    assert (editor.table.sheet.cells[1], editor.document.is_modified) == (("0", "0"), True)


def test_a_game_is_pasted_without_a_click_and_undo_brings_the_old_title_back(
    qtbot, window, answers, tmp_path
):
    window.show_page("lab")
    lab = window.page()
    visit(qtbot, lab, lab.matrix)
    document, text = lab.history, "\tCall\tFold\nBluff\t-1\t1\nCheck\t0\t{}\n"
    answers.give(path := tmp_path / "old.csv")
    lab.save(ask=False)

    def paste_by_key(text):
        QApplication.clipboard().setText(text)
        press(qtbot, window, "Ctrl+V")
        settle(qtbot, lab)

    assert window.focusWidget() is not lab.matrix.editor.table
    paste_by_key(text.format(0))
    assert (document.value.rows, document.title, document.path) == (("Bluff", "Check"), "Pasted game", None)
    document.undo()
    assert (document.title, document.path, document.is_modified) == ("old", path, False)
    document.redo()
    assert (document.title, document.path, document.is_modified) == ("Pasted game", None, True)
    answers.give(tmp_path / "new.csv")
    lab.save(ask=False)
    paste_by_key(text.format(5))
    assert (document.value.cells[1][1], document.title) == ("5", "new")
    lab.save(ask=False)


def test_cells_copy_and_paste_as_in_a_spreadsheet(qtbot, lab):
    table = lab.matrix.editor.table
    table.go_to(2, 2)
    paste(qtbot, table, "1%\t2%")
    settle(qtbot, lab)
    assert table.sheet.cells[2] == ("0%", "100%", "1%", "2%")
    assert 'row "Rock", column "Strategy 4" is empty' in lab.matrix.editor.notice.text()
    table.selectAll()
    paste(qtbot, table, "1\t2\n3\t4")
    settle(qtbot, lab)
    table.selectAll()
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "\tRock\tPaper\nRock\t1\t2\nPaper\t3\t4\n"


def test_a_bad_cell_is_named_and_hides_the_old_results(qtbot, lab, answers, tmp_path):
    editor = lab.matrix.editor
    type_cell(qtbot, editor.table, 0, 1, "<b>x")
    settle(qtbot, lab)
    assert 'row "Rock", column "Paper" holds "<b>x"' in editor.notice.text()
    assert not lab.matrix.results.isVisible()
    answers.give(SAVE, tmp_path / "game.csv")
    assert not lab.confirm_close()
    assert answers.asked[-1][0] == "Could not save game.csv"
    answers.give(DISCARD)
    assert lab.confirm_close()


def test_edits_survive_a_refused_file_and_a_cancelled_example(qtbot, lab, answers, tmp_path):
    editor = lab.matrix.editor
    click(qtbot, editor.add_row)
    (tmp_path / "ragged.csv").write_text(",L,R\nU,1\nD,1,2")
    editor.open_file(tmp_path / "ragged.csv", "ragged")
    settle(qtbot, lab)
    assert "ragged" in answers.asked[-1][1]
    editor.examples.actions()[1].trigger()
    settle(qtbot, lab)
    assert answers.asked[-1][0].startswith("Save the changes")
    assert lab.matrix.analysis.game.shape == (4, 3)


@pytest.mark.parametrize(
    "text",
    [
        ",L\nU,1",
        ",L,R\nU,2/1,0/0\nD,0/0,1/2",
        ",L,M,R\nU,1,0,2\nD,0,1,-1",
        ",L,M,R\nU,0,0,0\nM,0,0,0\nD,0,0,0",
        "," + ",".join(f"c{n}" for n in range(21)) + "\nU" + ",1/2" * 21,
    ],
    ids=["1x1", "square", "2x3", "all ties", "beyond the limit"],
)
def test_every_shape_is_drawn_and_exported(qtbot, lab, text):
    tab = lab.matrix
    paste(qtbot, tab.editor.table, text)
    settle(qtbot, lab)
    assert tab.equilibria.shortfall.isVisible() == (sum(tab.analysis.game.shape) > 20)
    for panel in (tab.equilibria, tab.against):
        tab.results.setCurrentWidget(panel)
        settle(qtbot, lab)
        for name in ("Table", "Evolution" if panel is tab.equilibria else "Blend", "Chart"):
            panel.answer.show_view(name)
            panel.grab()
        assert len(panel.table.rows)
    views = (tab.equilibria.mixes, tab.equilibria.dynamics, tab.against.blend, tab.against.totals)
    assert all(len(view.figure.table()) for view in views if view.figure)


def test_the_replies_follow_the_opponents_weights(qtbot, lab):
    against = lab.matrix.against
    lab.matrix.results.setCurrentWidget(against)
    settle(qtbot, lab)
    assert against.answer.sentence.text().startswith("One max exploit is Rock, which earns 50%")
    type_cell(qtbot, against.weights, 0, 0, "2")
    settle(qtbot, lab)
    assert cells(against.table)[0] == ["Max exploit", "Paper", "62.5%", "62.5", "0%"]
    assert against.answer.sentence.text() == (
        "The max exploit is Paper, which earns 62.5% a round. Without leaving GTO you can earn 50%."
    )
    type_cell(qtbot, against.weights, 0, 1, "-1")
    settle(qtbot, lab)
    assert 'column "Paper" holds "-1"' in against.notice.text()
    assert not against.answer.isVisible()


def test_a_skill_model_is_buffed_compared_saved_and_reopened(qtbot, lab, answers, tmp_path):
    tab = visit(qtbot, lab, lab.skill)
    assert [row[-1] for row in cells(tab.mixes.table)] == ["-355.95", "-84.58", "84.58", "355.95", "600.00"]
    for lead in (50, 120, 200):
        tab.lead.slider.setValue(lead)
    settle(qtbot, lab)
    tab.results.setCurrentWidget(tab.win_rates)
    assert tab.win_rates.answer.sentence.text().startswith("At a lead of 200, the row player wins 70.66%")
    assert cells(tab.win_rates.table)[1] == ["Standard", "59.27%", "75.97%", "82.59%", "34.83%", "68.22%"]
    tab.results.setCurrentWidget(tab.change)
    type_cell(qtbot, tab.editor.table, 0, 1, "90%")
    tab.lead.slider.setValue(0)
    settle(qtbot, lab)
    assert cells(tab.change.table)[1] == ["All-in", "33.33%", "15.38%", "-17.95%"]
    assert tab.change.answer.sentence.text().endswith("Defensive goes 16.67% → 61.54%.")
    answers.give(tmp_path / "buff.toml")
    lab.save(ask=False)
    saved = load_skill_file(tmp_path / "buff.toml")
    assert (saved.current.rates.cells[1][0], saved.before.rates.cells[1][0]) == ("10%", "45%")
    assert saved == tab.editor.document.value


def test_strategies_come_and_go_and_a_certain_win_is_refused(qtbot, lab, answers):
    tab = visit(qtbot, lab, lab.skill)
    tab.results.setCurrentWidget(tab.win_rates)
    click(qtbot, tab.editor.add)
    type_cell(qtbot, tab.editor.table, 3, 4, "2")
    answers.give("Macro")
    tab.editor.table.rename(-1, 3)
    tab.editor.table.go_to(0, 0)
    click(qtbot, tab.editor.remove)
    settle(qtbot, lab)
    assert [curve.name for curve in tab.win_rates.curves.figure.curves] == [
        "GTO",
        "Standard v Standard, Defensive v Defensive",
        "Macro v Macro",
    ]
    type_cell(qtbot, tab.editor.table, 2, 0, "100%")
    settle(qtbot, lab)
    assert 'row "Macro", column "Standard" holds "100%"' in tab.editor.notice.text()


def test_thresholds_are_dragged_and_locked(qtbot, lab, workspace):
    tab = visit(qtbot, lab, lab.zero_one)
    drag(qtbot, tab.bettor.strip, 7 / 9, 5 / 9)
    assert [row[1] for row in cells(tab.caller.table)] == ["49.3827", "49.3827", "47.5309", "50.2058"]
    assert tab.bettor.presets["Wide"].isChecked()
    drag(qtbot, tab.caller.strip, 7 / 9, 0.9)
    qtbot.keyClick(tab.caller.strip, Qt.Key.Key_Left)
    assert tab.caller.strip.figure.thresholds == pytest.approx((5 / 9, 7 / 9, 0.895))
    click(qtbot, tab.lock_bettor)
    wait_for_end(qtbot, workspace.current)
    assert view_of(workspace.current).ranges[IP].total_ev == pytest.approx(50.2058, abs=0.05)


def test_nuts_or_air_follows_the_share_of_nuts(qtbot, lab):
    tab = visit(qtbot, lab, lab.nuts_or_air)
    assert cells(tab.plans[2].table)[1] == ["River", "100.00", "42.86%", "66.67%", "16.67%"]
    assert tab.river.figure.dots[0][:2] == pytest.approx((56.25, 150))
    tab.nuts.slider.setValue(60)
    lab.grab()
    assert [panel.title.text().split()[-1] for panel in tab.plans.values()] == ["96.00", "100.00", "100.00"]
    click(qtbot, tab.answer.switch.button("River"))
    assert "never played" in tab.answer.sentence.text()
