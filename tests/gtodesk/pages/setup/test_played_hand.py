import pytest

from gtodesk.model.preferences import Units, preferences
from gtodesk.pages.setup.played_hand import PlayedHandPanel
from gtosolver.game.tree import BettingTree
from tests.support.setup_page import enter, pick, submit
from tests.support.window import TURN, click


@pytest.fixture(autouse=True)
def in_chips(answers):
    """These tests type amounts as bare numbers."""
    preferences.units = Units.CHIPS


@pytest.fixture
def review(show, draft):
    draft.replace(TURN)
    return show(PlayedHandPanel(draft))


def words(draft, line):
    return [action.word for action in BettingTree(draft.spot).find(line).past_deals().actions]


def test_a_typed_line_adds_its_sizes_on_that_line_only(qtbot, review, draft):
    submit(qtbot, review.line, "check, bet 37, call, Th, bet 61")
    assert draft.spot.line == review.line.text() == "x b37 c Th b61"
    assert (words(draft, ""), words(draft, "x")) == (["x", "b50"], ["x", "b37", "b50"])
    assert (words(draft, "x b37 c"), words(draft, "x b50 c")) == (["x", "b61", "b87"], ["x", "b100"])
    submit(qtbot, review.line, "x b40")
    assert words(draft, "x") == ["x", "b40", "b50"]


def test_a_line_is_clicked_together_and_taken_back(qtbot, review, draft):
    enter(qtbot, review.hero, "AhKh")
    submit(qtbot, review.amount, "30")
    assert [choice.text() for choice in review.step_buttons] == ["Fold", "Call"]
    review.step_buttons[1].click()
    pick(qtbot, review.picker, "Ks Ah Td")
    assert (draft.spot.line, draft.spot.hero, draft.spot.hero_player) == ("b30 c Td", "AhKh", 0)
    assert review.line_in_words.text().startswith("Turn: OOP bet 30% (30) (added), IP call\nRiver Td")
    click(qtbot, review.back)
    assert draft.spot.line == "b30 c"
    click(qtbot, review.clear)
    assert draft.table() == TURN


@pytest.mark.parametrize(("text", "cause"), [("b3", "smallest bet is 10"), ("x x Ks", "cannot be dealt")])
def test_a_line_that_cannot_be_played_stays_typed(qtbot, review, draft, text, cause):
    submit(qtbot, review.line, text)
    assert cause in review.problem.text()
    draft.set("title", "Another edit")
    assert (review.line.text(), draft.spot.line) == (text, "")


def test_a_hero_outside_the_range_can_be_added(qtbot, review, draft):
    click(qtbot, review.seat.button(1))
    enter(qtbot, review.hero, "AhKh")
    assert "not in IP's range" in review.hero_notice.text()
    review.hero_notice.buttons[0].click()
    assert draft.spot.deck.ranges[1].total == 16 + 6 + 4 + 0.1
    assert not review.hero_notice.isVisible()


def test_sizes_near_the_played_ones_can_be_removed_and_come_back(qtbot, review, draft):
    submit(qtbot, review.line, "x b48 c Th b95")
    assert "also has Bet 50% (50), Bet 50% (98)." in review.near_sizes_notice.text()
    review.near_sizes_notice.buttons[0].click()
    submit(qtbot, review.line, "x b48 c Td b95 c")
    assert [words(draft, line) for line in ("", "x", "x b48 c")] == [["x", "b50"], ["x", "b48"], ["x", "b95"]]
    assert not review.near_sizes_notice.isVisible()
    submit(qtbot, review.line, "x b25")
    assert (words(draft, "x"), review.near_sizes_notice.isVisible()) == (["x", "b25", "b50"], False)


def test_the_hand_is_told_and_entered_in_the_chosen_units(qtbot, review, draft):
    preferences.units = Units.BIG_BLINDS
    assert [choice.text() for choice in review.step_buttons] == ["Check", "Bet 50% (5 bb)"]
    submit(qtbot, review.amount, "3")
    assert review.prompt.text() == "IP to act, pot 13 bb"
    review.step_buttons[1].click()
    pick(qtbot, review.picker, "Td")
    assert review.line_in_words.text() == "Turn: OOP bet 30% (3 bb) (added), IP call\nRiver Td"
    preferences.units = Units.POT
    submit(qtbot, review.line, "b50 c Td")
    review.step_buttons[1].click()
    assert draft.spot.line == "b50 c Td b100"
