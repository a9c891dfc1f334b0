import pytest
from PySide6.QtWidgets import QScrollArea

from gtosolver.cards.decks import IP, OOP
from gtosolver.files import resource_path
from tests.support.lab import cells, settle
from tests.support.window import PATIENCE, click, view_of, wait_for_end


def test_every_lesson_opens_and_solves_its_game(qtbot, window):
    learn, lab, opened = window.page("learn"), window.page("lab"), set()

    def open_lesson(number, example=0):
        window.show_page("learn")
        learn.contents.setCurrentRow(number - 1)
        qtbot.waitUntil(learn.view.isVisible)
        click(qtbot, learn.view.buttons[example])
        settle(qtbot, lab)
        opened.add(learn.lessons[number - 1].examples[example])
        area = window.pages.currentWidget()
        assert isinstance(area, QScrollArea)
        assert area.horizontalScrollBar().maximum() == area.verticalScrollBar().maximum() == 0
        return learn.lessons[number - 1].figures

    def shown(table):
        assert table.isVisible()
        return cells(table)

    def solved_as(figure, player):
        wait_for_end(qtbot, window.workspace.current)
        assert window.page_key == "explore"
        assert view_of(window.workspace.current).ranges[player].total_ev == pytest.approx(
            float(figure), abs=0.05
        )

    assert open_lesson(1)["tossed"] == shown(lab.matrix.equilibria.table)[2][-1]
    assert open_lesson(1, 1)["value"] == shown(lab.matrix.equilibria.table)[0][-1]
    open_lesson(2)
    assert [row[3] for row in shown(lab.matrix.against.table)] == ["30", "30", "10", "20", "29.5012"]
    figures = open_lesson(3)
    click(qtbot, lab.zero_one.solve_button)
    solved_as(figures["game_value"], OOP)
    figures = open_lesson(4)
    click(qtbot, lab.nuts_or_air.solve_buttons[3])
    solved_as(figures["ev_three"], OOP)
    solved_as(open_lesson(5)["value"], OOP)
    solved_as(open_lesson(6)["value"], IP)
    assert open_lesson(7)["inner"] == shown(lab.skill.mixes.phases)[2][-1]
    assert opened == {example for lesson in learn.lessons for example in lesson.examples}
    assert window.rail.minimumSizeHint().height() <= window.rail.height() < window.height() == 720


@pytest.mark.quick
def test_the_window_opens_a_games_file_in_the_lab(qtbot, window):
    for name, tab in (("elo.toml", "skill"), ("hawk-dove.csv", "matrix")):
        window.opener.open(path := resource_path("games", name))
        editor = getattr(window.page("lab"), tab).editor
        qtbot.waitUntil(lambda: editor.document.title == path.stem, timeout=PATIENCE)  # noqa: B023
        assert editor.isVisible()
        assert editor.document.path is None
