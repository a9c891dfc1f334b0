import pytest

from gtodesk.figures.drawing import NodeMark
from gtodesk.model.draft import Draft
from gtodesk.model.study import Study
from gtodesk.pages.explore.page import ExplorePage, ViewMode
from gtodesk.widgets.basics import Label
from gtosolver.cards.cards import parse_cards
from tests.support.explorer import Explorer, page_of
from tests.support.solved import FLOP, RIVER, TOY, TURN
from tests.support.window import centre_of_card, centre_of_hand, click, view_of, wait_for_end


def card(name):
    return parse_cards(name)[0]


def test_the_strip_reaches_any_node_and_keeps_the_line_ahead(turn):
    page = turn.page
    assert turn.click_step(0, action=1) == "b50"
    assert turn.click_step(1, action=1) == "b50 c"
    turn.settle()
    assert page.mode is ViewMode.RUNOUTS
    picker = page.runouts.picker
    turn.click(picker, centre_of_card(picker, card("Kh")))
    assert turn.study.line == "b50 c"
    turn.click(picker, centre_of_card(picker, card("Qh")))
    assert turn.click_step(3, action=0) == "b50 c Qh x"
    assert turn.click_step(2, cycle=(1, 0)) == "b50 c Ah x"  # the king of hearts is on the board
    assert turn.click_step(2, cycle=(0, 1)) == "b50 c As x"
    assert turn.click_step(1) == "b50"
    assert turn.click_step(4) == "b50 c As x"
    assert turn.settle().line == turn.grid.view.line == "b50 c As x"


@pytest.mark.quick
def test_the_keyboard_walks_the_tree(turn):
    assert turn.press("2", "C") == "b50 c"
    turn.settle()
    turn.page.runouts.picker.setFocus()
    assert turn.press("Right", "Right", "Space") == "b50 c Qs"
    turn.settle()
    assert turn.press("B", "F") == "b50 c Qs b100 f"
    assert turn.press("Up") == "b50 c Qs b100 a250"
    assert turn.press("[", ",") == "b50 c Jh b100 a250"
    assert turn.press("Home") == ""
    assert turn.press("Right", "Right", "Left") == "b50"
    assert turn.press("End", "Backspace", "9") == "b50 c Jh b100"


def test_the_tree_opens_branches_and_follows_the_line(turn, qtbot):
    tree = turn.page.tree
    assert not tree.isVisible()
    click(qtbot, turn.page.toolbar.tree)
    turn.go("x x")
    assert tree.currentItem() is tree.branches["x x"]
    assert tree.branches["x x"].childCount() == 48
    tree.scrollToItem(tree.branches["x x Ad"])
    turn.click(tree.viewport(), tree.visualItemRect(tree.branches["x x Ad"]).center())
    assert turn.press("Right", "Down", "Down") == "x x Ad b50"
    click(qtbot, turn.page.toolbar.tree)
    assert not tree.isVisible()


NO_LEADS = {**TURN, "river": {"bet": "50%", "donk": ""}}


def test_a_node_with_one_action_is_passed_through_in_every_way(explore, qtbot):
    explorer = explore(NO_LEADS)
    page, navigator = explorer.page, explorer.page.selection.navigator
    explorer.go("x b50 c")
    qtbot.waitUntil(lambda: page.runouts.chart.figure is not None)
    assert page.runouts.chart.figure.report.actor == 1
    navigator.deal(card("2d"), 3)
    assert explorer.settle().line == "x b50 c 2d x"
    assert (page.table.board[-1], page.table.pot) == (card("2d"), "Pot 200")
    assert page.table.stacks == [("OOP", "250"), ("IP", "250")]
    assert explorer.press("Left") == "x b50 c"
    assert explorer.press("Right", "Up") == "x b50 c 3d x"
    assert explorer.click_step(4) == "x b50 c 3d x"
    assert explorer.go("x b50 c As").line == "x b50 c As x"
    click(qtbot, page.toolbar.tree)
    assert page.tree.currentItem().entry.line == "x b50 c As"
    assert "x b50 c As" not in page.tree.branches
    explorer.study.set_note("x b50 c Ad", "An old note stays within reach.")
    assert explorer.go("x b50 c Ad").line == "x b50 c Ad"


def test_a_solve_opens_on_a_real_decision_with_the_earlier_frequencies(qtbot, workspace):
    study = workspace.add(Study(Draft({**NO_LEADS, "line": "x b50 c 2d"})))
    workspace.solve(study)
    wait_for_end(qtbot, study)
    explorer = Explorer(qtbot, page_of(qtbot, workspace, study), study)
    assert study.line == "x b50 c 2d x"

    def shows_its_own():
        boxes = explorer.page.strip.steps.boxes[:3]
        wanted = [view_of(study, line).frequencies for line in ("", "x", "x b50")]
        return all(
            box.step.frequencies == pytest.approx(list(each)) for box, each in zip(boxes, wanted, strict=True)
        )

    qtbot.waitUntil(shows_its_own)
    study.draft.set("oop", "88,76s")
    workspace.solve(study)
    wait_for_end(qtbot, study)
    qtbot.waitUntil(shows_its_own)


def test_a_named_runout_is_dealt_by_itself_and_can_be_changed(explore):
    explorer = explore({**FLOP, "runout": "3c4d"})
    assert explorer.press("C", "C", "C", "C") == "x x 3c x x 4d"
    assert explorer.click_step(2, cycle=(0, 1)) == "x x 3d x x 4d"
    assert explorer.click_step(2, cycle=(1, 0)) == "x x 5d x x 4d"


@pytest.mark.parametrize("line", ["x b50 c", "x b50 f", "x b50 a300 c 2d"])
def test_a_played_hand_opens_on_the_heros_last_decision(explore, line):
    explorer = explore({**TURN, "line": line, "hero": "AsAh"})
    assert explorer.study.line == "x b50"
    assert explorer.page.side.review.isVisible()
    assert not explorer.page.charts.isVisible()
    assert explorer.press("End") == line


def test_a_toy_game_has_a_strip_and_no_cards_to_choose(explore):
    explorer = explore(TOY)
    assert explorer.grid.cells.layout.names == ("1", "2", "3", "4", "5")
    grid = explorer.page.grid.hands
    explorer.click(grid, centre_of_hand(grid, "5"))
    assert list(explorer.rows(explorer.page.side.combos)) == ["These", "5"]
    assert explorer.press("C", "C") == "x x river"
    assert explorer.press("Left") == "x"
    assert not explorer.page.toolbar.mode.button(ViewMode.RUNOUTS).isVisible()


def test_a_line_that_is_never_taken_is_labelled_and_has_its_numbers(explore):
    explorer = explore({**RIVER, "lock": [{"line": "", "play": {"x": 1}}]})
    assert not explorer.page.notice.isVisible()
    explorer.go("b50")
    assert "is never taken" in explorer.page.notice.toolTip()
    assert explorer.page.notice.isVisible()
    assert explorer.grid.cells.fill.any()
    assert explorer.rows(explorer.page.side.combos)["All"]["EV"] != "–"


def test_notes_belong_to_their_node(turn, qtbot):
    notes = turn.page.side.notes
    turn.press("C", "N")
    qtbot.keyClicks(notes.editor, "<b>fc 1</b>")
    assert turn.study.notes == {"x": "<b>fc 1</b>"}
    assert turn.page.selection.marks_at(turn.page.selection.navigator.position) == [NodeMark.NOTE]
    turn.go("b50")
    assert notes.editor.toPlainText() == ""
    turn.click(notes.list.viewport(), notes.list.visualItemRect(notes.list.item(0)).center())
    assert (turn.study.line, notes.editor.toPlainText()) == ("x", "<b>fc 1</b>")


def test_every_view_fits_a_small_screen_at_any_node(explore):
    sizes = {"bet": "20%, 33%, 50%, 75%, 125%, allin"}
    explorer = explore({**TURN, "oop": "AA,76s", "ip": "99", "turn": sizes, "names": ["W" * 60, "M" * 60]})
    for height in (500, 400):
        explorer.page.resize(840, height)
        explorer.qtbot.waitUntil(lambda height=height: explorer.page.minimumSizeHint().height() <= height)
    for line in ("", "b20 f", "x x", "a300 c 2d"):
        explorer.go(line)
        for mode in ViewMode:
            explorer.page.set_mode(mode)
            explorer.page.grab()
            least = explorer.page.minimumSizeHint()
            assert least.width() <= 840
            assert least.height() <= 400, (line, mode)


def test_the_page_says_what_it_is_waiting_for(qtbot, workspace):
    study = workspace.add(Study(Draft(RIVER)))
    page = ExplorePage(workspace, study)
    qtbot.addWidget(page)
    title = page.waiting.findChild(Label)
    assert title.text() == "Nothing is solved yet"
    workspace.scheduler.set_compiling(True)
    workspace.solve(study)
    assert title.text() == "Compiling the solver"
