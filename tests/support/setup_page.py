"""Driving the Set up page as a user does."""

from PySide6.QtCore import Qt

from gtosolver.cards.cards import CELL_NAMES, parse_cards
from tests.support.window import centre_of_card, centre_of_cell

LEFT = Qt.MouseButton.LeftButton


def drag(qtbot, grid, *hands):
    """Press on the first hand, move straight through the others, and let go."""
    points = [centre_of_cell(grid, CELL_NAMES.index(hand)) for hand in hands]
    qtbot.mousePress(grid, LEFT, pos=points[0])
    for point in points[1:]:
        qtbot.mouseMove(grid, point)
    qtbot.mouseRelease(grid, LEFT, pos=points[-1])


def pick(qtbot, picker, cards):
    for card in parse_cards(cards):
        qtbot.mouseClick(picker, LEFT, pos=centre_of_card(picker, card))


def enter(qtbot, field, text):
    field.setFocus()
    field.selectAll()
    qtbot.keyClick(field, Qt.Key.Key_Backspace)
    qtbot.keyClicks(field, text)


def submit(qtbot, field, text):
    enter(qtbot, field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def choose(menu, *path):
    """Trigger the entry that is reached through entries starting with these words."""
    for start in path:
        menu.aboutToShow.emit()
        actions = menu.actions()
        matches = [action for action in actions if action.text().startswith(start)]
        assert matches, f"No {start!r} among {[action.text() for action in actions]}"
        assert matches[0].isEnabled()
        menu = matches[0].menu()
    matches[0].trigger()


def fill_in(qtbot, quick_start):
    quick_start.fill.click()
    qtbot.waitUntil(lambda: not quick_start.is_opening)
