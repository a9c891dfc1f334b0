import pytest

from gtosolver.cards.decks import IP, OOP
from gtosolver.files import resource_path
from tests.support.lab import cells, fits_a_small_window, settle
from tests.support.window import PATIENCE, click, view_of, wait_for_end


def test_every_lesson_stays_beside_its_solved_example(qtbot, window):
    learn, lab, opened = window.page("learn"), window.page("lab"), set()

    def open_lesson(number, example=0):
        window.show_page("learn")
        click(qtbot, learn.buttons[number - 1])
        if example:
            window.lesson.examples.actions()[example].trigger()
        settle(qtbot, lab)
        opened.add(learn.lessons[number - 1].examples[example])
        assert window.page_key != "learn"
        assert all(part.isVisible() for part in window.lesson.parts)
        assert window.lesson.geometry().left() > window.pages.geometry().right()
        area = window.pages.currentWidget()
        assert area.horizontalScrollBar().maximum() == area.verticalScrollBar().maximum() == 0
        return learn.lessons[number - 1].figures

    def solved_as(figure, player):
        wait_for_end(qtbot, window.workspace.current)
        assert (window.page_key, window.lesson.isVisible()) == ("explore", True)
        assert view_of(window.workspace.current).ranges[player].total_ev == pytest.approx(
            float(figure), abs=0.05
        )

    assert open_lesson(1)["tossed"] == cells(lab.matrix.equilibria.table)[2][-1]
    assert open_lesson(1, 1)["value"] == cells(lab.matrix.equilibria.table)[0][-1]
    open_lesson(2)
    assert [row[3] for row in cells(lab.matrix.against.table)] == ["30", "30", "10", "20", "29.5012"]
    figures = open_lesson(3)
    click(qtbot, lab.zero_one.solve_button)
    solved_as(figures["game_value"], OOP)
    figures = open_lesson(4)
    click(qtbot, lab.nuts_or_air.solve_buttons[3])
    solved_as(figures["ev_three"], OOP)
    solved_as(open_lesson(5)["value"], OOP)
    solved_as(open_lesson(6)["value"], IP)
    assert open_lesson(7)["inner"] == cells(lab.skill.mixes.table)[2][-1]
    assert opened == {example for lesson in learn.lessons for example in lesson.examples}
    assert window.rail.minimumSizeHint().height() <= window.rail.height() < window.height() == 720


def test_a_small_window_has_the_lesson_above_the_game_one_part_at_a_time(qtbot, window):
    window.show_page("learn")
    assert fits_a_small_window(qtbot, window)
    click(qtbot, window.page().buttons[3])
    pane, lab = window.lesson, window.page()
    click(qtbot, pane.next_button)
    assert [part.isVisible() for part in pane.parts] == [False, True, False, False, False]
    for index in range(lab.tabs.count()):
        lab.tabs.setCurrentIndex(index)
        settle(qtbot, lab)
        assert fits_a_small_window(qtbot, window)
    assert pane.geometry().bottom() < window.pages.geometry().top()
    click(qtbot, pane.close_button)
    assert not pane.isVisible()


@pytest.mark.quick
def test_the_window_opens_a_games_file_in_the_lab(qtbot, window):
    for name, tab in (("elo.toml", "skill"), ("hawk-dove.csv", "matrix")):
        window.opener.open(path := resource_path("games", name))
        editor = getattr(window.page("lab"), tab).editor
        qtbot.waitUntil(lambda: editor.document.title == path.stem, timeout=PATIENCE)  # noqa: B023
        assert editor.isVisible()
        assert editor.document.path is None
