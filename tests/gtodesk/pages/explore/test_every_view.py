import csv

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QSplitter, QToolTip

from gtodesk.figures.theme import make_theme
from gtodesk.model.draft import Draft
from gtodesk.model.preferences import preferences
from gtodesk.model.storage import read_file, study_of_session
from gtodesk.model.study import Study
from gtodesk.pages.explore.page import ViewMode
from gtodesk.widgets.exports import PictureDialog
from gtosolver.engine.convergence import SolveGoal
from gtosolver.io.session import Session, save_session
from gtosolver.solution.solution import solve
from tests.support.explorer import Explorer, page_of
from tests.support.pictures import svg_texts
from tests.support.solved import TURN, spot_of
from tests.support.window import PATIENCE, centre_of_hand, click

HAND = {**TURN, "line": "x x Ts x b50 c", "hero": "AsAh"}
CALLS_ALL = {"line": "x x Ts x b50", "play": {"c": 1}}
# Each view, with the number of figures that it adds to those before it.
VIEWS = [
    (ViewMode.HANDS, "reasons", 5),
    (ViewMode.HANDS, "combos", 1),
    (ViewMode.HANDS, "categories", 1),
    (ViewMode.HANDS, "review", 1),
    (ViewMode.RANGES, "combos", 1),
    (ViewMode.RUNOUTS, "combos", 2),
    (ViewMode.BLOCKERS, "combos", 2),
    (ViewMode.COMPARE, "combos", 2),
]


def pictured(menu):
    menu.aboutToShow.emit()
    submenus = [action.menu() for action in menu.actions() if action.menu()]
    return {each.title() for each in submenus if "Save picture…" in [a.text() for a in each.actions()]}


def export_both(qtbot, answers, page, title, folder):
    """The texts of the figure's picture, and the rows of its CSV file."""
    picture, table = folder / "a.svg", folder / "a.csv"
    answers.give(picture, table)
    for start in ("Save picture", "Save as CSV"):
        page.menu.aboutToShow.emit()
        menu = next(each for each in page.menu.actions() if each.text() == title).menu()
        next(each for each in menu.actions() if each.text().startswith(start)).trigger()
        for dialog in filter(PictureDialog.isVisible, page.findChildren(PictureDialog)):
            with qtbot.waitSignal(dialog.accepted, timeout=PATIENCE):
                dialog.save_button.click()
    qtbot.waitUntil(table.exists, timeout=PATIENCE)
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
    table.unlink()
    return svg_texts(picture.read_bytes()), rows


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "opened"])
def test_every_view_exports_as_a_picture_and_as_csv(qtbot, workspace, answers, tmp_path, is_running):
    # The first tab is the one compared with. It calls every river bet, so that some hands have changed.
    for name, table in {"a.gto": HAND | {"lock": [CALLS_ALL]}, "b.gto": HAND}.items():
        with solve(spot_of(table), threads=1) as solution:
            save_session(Session(table, solution, "x x Ts x b50"), tmp_path / name)
        opened = workspace.add(study_of_session(workspace, read_file(tmp_path / name)))
    study = workspace.add(Study(Draft(HAND))) if is_running else opened
    if is_running:
        preferences.remember("threads", 1)
        workspace.solve(study, SolveGoal(0))
        qtbot.waitUntil(lambda: study.solve.iteration > 0, timeout=PATIENCE)
    page, titles = page_of(qtbot, workspace, study), set()
    study.set_line("x x Ts x b50")
    assert page.toolbar.charts.isChecked() == is_running
    page.toolbar.charts.setChecked(True)
    for mode, tab, count in VIEWS:
        page.set_mode(mode)
        page.side.tabs.setCurrentWidget(getattr(page.side, tab))
        qtbot.waitUntil(lambda count=count: len(pictured(page.menu) - titles) == count, timeout=20_000)
        for title in pictured(page.menu) - titles:
            texts, rows = export_both(qtbot, answers, page, title, tmp_path)
            assert any(text.startswith(title) for text in texts)
            assert len(rows) > 1, title
            assert {len(row) for row in rows} == {len(rows[0])}
            assert not {"nan", "inf"} & {cell for row in rows for cell in row}
            titles.add(title)
    assert study.solve.is_working == is_running


def test_the_grid_follows_the_theme_and_the_palette(turn):
    grid, bet = turn.page.grid.hands, turn.view.actions[1]
    for dark, colour_blind in [(True, False), (True, True), (False, True)]:
        preferences.dark, preferences.colour_blind = dark, colour_blind
        assert turn.grid is not None
        image, theme = grid.grab().toImage(), make_theme(dark, colour_blind)
        assert image.pixelColor(0, 0) == theme.panel
        assert image.pixelColor(8, image.height() - 8).name() == theme.action(bet).name()


def test_every_figure_of_a_table_is_explained_and_a_cell_gives_its_numbers(turn):
    page, side = turn.page, turn.page.side
    modes = {page.runouts: ViewMode.RUNOUTS, page.blockers: ViewMode.BLOCKERS}
    for panel in (side.combos, side.categories, *modes):
        turn.go("x x Ts")
        page.set_mode(modes.get(panel, ViewMode.HANDS))
        side.tabs.setCurrentWidget(panel)
        turn.rows(panel)
        for index, column in enumerate(panel.table.rows.columns):
            tip = panel.table.model().headerData(
                index, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole
            )
            assert column.is_text or (column.meaning and tip), column.name
    turn.page.set_mode(ViewMode.HANDS)
    grid, hands = turn.page.grid.hands, turn.go("").ranges[0]
    assert turn.grid is not None
    place = centre_of_hand(grid, "AA")
    QApplication.sendEvent(grid, QHelpEvent(QEvent.Type.ToolTip, place, grid.mapToGlobal(place)))
    aces = [name[0] == name[2] == "A" for name in hands.names]
    assert f"{hands.equity[aces] @ hands.weights[aces] / hands.weights[aces].sum():.1%}" in QToolTip.text()


def test_the_layout_is_remembered(turn, qtbot, workspace):
    click(qtbot, turn.page.toolbar.tree)
    splitter = turn.page.grid.parentWidget().parentWidget()
    assert isinstance(splitter, QSplitter)
    splitter.moveSplitter(450, 1)
    preferences.save()
    preferences.load()
    again = Explorer(qtbot, page_of(qtbot, workspace, turn.study), turn.study).page
    assert again.tree.isVisible()
    assert again.grid.width() == pytest.approx(turn.page.grid.width(), abs=3)
