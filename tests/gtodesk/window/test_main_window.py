import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QScrollArea, QWidget

from gtodesk.app import ErrorReporter
from gtodesk.diagnostics import log_path
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.model.preferences import Units, preferences
from gtodesk.pages.registry import PAGES
from gtodesk.widgets.controls import Segmented
from gtodesk.widgets.exports import PictureDialog
from gtodesk.widgets.figure_views import visible_figures
from gtodesk.widgets.style import current_theme
from gtodesk.window.main_window import MainWindow
from gtodesk.window.menus import ShortcutsDialog
from gtosolver.errors import InputError
from tests.support.window import RIVER, click, open_table, press, solve


def test_every_page_fits_a_small_screen(qtbot, window):
    solve(qtbot, window)
    window.resize(1280, 660)  # less a title bar and a task bar
    for entry in PAGES:
        click(qtbot, window.rail.buttons[entry.within or entry.key])
        if entry.within:
            click(qtbot, window.pages.currentWidget().findChild(Segmented, "sections").button(entry.key))
        qtbot.wait(1)
        area = window.pages.currentWidget()
        assert isinstance(area, QScrollArea)
        assert window.page(entry.key).isVisible()
        assert (area.horizontalScrollBar().maximum(), area.verticalScrollBar().maximum()) == (0, 0), entry.key
    assert (window.width(), window.height()) == (1280, 660)


def test_tabs_that_open_together_fill_the_bar(qtbot, blank_pages, window, workspace):
    window.resize(1280, 690)
    qtbot.wait(1)
    for number in range(4):
        workspace.current.draft.set("title", f"A spot with a long name, number {number}")
        window.opener.new()
    tabs = window.top_bar.tabs
    qtbot.waitUntil(lambda: tabs.width() > 600)
    assert (tabs.currentIndex(), workspace.current) == (4, workspace.studies[4])
    assert tabs.tabRect(0).left() < 0 < tabs.tabRect(3).left() < tabs.tabRect(4).right() < tabs.width()


def test_the_rail_returns_to_the_section_that_was_left(qtbot, blank_pages, window, workspace):
    def visit(*keys):
        for key in keys:
            click(qtbot, window.rail.buttons[key])
        return window.page_key

    first = workspace.current
    window.show_page("simplify")
    window.show_page("hands")
    assert (visit("setup"), visit("trainer", "reports")) == ("simplify", "hands")
    assert (visit("reports"), visit("lab", "reports")) == ("reports", "reports")
    first.draft.set("pot", 7)  # An untouched example would give way to the new tab.
    window.opener.new()
    assert workspace.current is not first
    assert visit("explore", "setup") == "setup"
    workspace.select(first)
    assert visit("explore", "setup") == "simplify"


@pytest.mark.parametrize("size", [(910, 480), (1280, 690), (1920, 1050)])
def test_the_frame_fits_and_a_toast_covers_no_control(qtbot, blank_pages, window, size):
    message = "The ranges were edited during the solve. To use it, undo that and press Solve its game."
    assert [each.text() for each in window.rail.buttons.values()] == [
        *("Preflop", "Spot", "Explore", "Exploit", "Reports", "Train", "Lab")
    ]
    for _ in range(3):
        window.opener.duplicate(window.workspace.current)
    window.workspace.announce(message)
    window.resize(*size)
    top, tab_widths = window.top_bar, []
    for key in ("setup", "reports"):
        window.show_page(key)
        qtbot.wait(1)
        assert window.size().toTuple() == size
        assert window.pages.height() >= size[1] - 72
        toast, bar = window.toast, window.run_bar
        assert " ".join(toast.lines()[1]) == message
        controls = [*bar.findChildren(QAbstractButton), *bar.findChildren(QAbstractSpinBox)]
        for part in (window.pages, top.units, top.menus, top.tabs, top.new_button, top.jobs, *controls):
            place = part.rect().translated(part.mapTo(window, part.rect().topLeft()))
            assert not (part.isVisible() and place.intersects(toast.geometry())), part
        tab_widths.append(top.tabs.width())
    window.toast.end()
    qtbot.waitUntil(lambda: top.tabs.width() == tab_widths[0])


def test_the_window_never_opens_larger_than_the_screen(qtbot, blank_pages, window, workspace):
    window.resize(3000, 2000)
    preferences.remember("geometry", bytes(window.saveGeometry().toBase64().data()).decode())
    later = MainWindow(workspace)
    qtbot.addWidget(later, before_close_func=MainWindow.close_without_asking)
    assert later.screen().availableGeometry().contains(later.geometry())


def test_each_tab_has_its_own_page_and_the_last_is_replaced_by_the_example(qtbot, window):
    first = open_table(window, RIVER)
    press(qtbot, window, "Ctrl+3")
    press(qtbot, window, "Ctrl+N")
    assert (window.top_bar.tabs.count(), window.page_key) == (2, "setup")
    press(qtbot, window, "Ctrl+Tab")
    assert (window.workspace.current, window.page_key) == (first, "explore")
    window.top_bar.tabs.moveTab(0, 1)
    assert window.workspace.studies[1] is window.workspace.current is first
    for _ in range(2):
        press(qtbot, window, "Ctrl+W")
    assert window.workspace.current.draft.spot is not None
    assert window.top_bar.tabs.count() == 1


@pytest.mark.quick
def test_units_and_theme_are_chosen_and_remembered(qtbot, window):
    press(qtbot, window, "Ctrl+U")
    assert window.top_bar.units.value() is Units.POT
    next(action for action in window.menus.view.actions() if action.text() == "Light theme").trigger()
    assert window.palette().window().color() == current_theme().window
    assert window.grab().toImage().pixelColor(3, 400).lightness() > 200
    assert window.close()
    preferences.load()
    assert (preferences.units, preferences.dark) == (Units.POT, False)
    assert preferences.recall("geometry", "")


def test_the_list_of_shortcuts_covers_the_frame_and_the_pages(qtbot, window):
    press(qtbot, window, "F1")
    groups = window.findChild(ShortcutsDialog).groups
    assert groups["File"]["Ctrl+Shift+S"] == "Save as"
    assert groups["Explore"]


def test_no_page_takes_a_key_that_the_frame_uses_there(qtbot, window):
    window.workspace.current.draft.set("pot", 30)  # so that Undo is on offer
    for entry in PAGES:
        window.show_page(entry.key)
        frame = [action for menu in window.menus.all for action in menu.actions() if action.isEnabled()]
        widgets = [window.page(), *window.page().findChildren(QWidget)]
        own = [action for widget in widgets for action in widget.actions()]
        taken = {key.toString() for action in frame for key in action.shortcuts()}
        assert not taken & {key.toString() for action in own for key in action.shortcuts()}, entry.key


def test_the_file_menu_exports_the_strategy_on_show(qtbot, window):
    window.menus.export_picture.trigger()
    assert window.toast.text().startswith("No strategy or chart")
    solve(qtbot, window)
    qtbot.waitUntil(lambda: any(isinstance(each, HandGrid) for each, _ in visible_figures(window.page())))
    window.menus.export_picture.trigger()
    assert window.findChild(PictureDialog)._plain.figure.title == "OOP strategy"


def test_a_fault_is_logged_and_told_once(qtbot, answers, capsys):
    requester = ErrorReporter()
    for error in (KeyError("lost"), KeyError("lost"), InputError("The disk is full.")):
        requester.report(type(error), error, None)
    qtbot.waitUntil(lambda: len(answers.asked) == 2)
    assert answers.asked[1][1] == "The disk is full."
    assert log_path().read_text().count("KeyError: 'lost'") == 1


def test_the_application_starts_light_and_exits_cleanly_mid_solve():
    script = """
import sys
from gtodesk import app
from gtodesk.widgets import dialogs

def close_once_solving():
    solve = study.solve
    if solve is not None and solve.iteration > 0:
        print("closing", solve.is_working)
        window.close()

application = app.make_application()
window = app.open_window()
print(sorted({"numba", "highspy", "pyqtgraph"} & set(sys.modules)))
dialogs.ask = lambda *_: "Don't save"
study = window.workspace.current
study.progressed.connect(close_once_solving)
window.run_bar.solve_button.click()
sys.exit(application.exec())
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=180)
    assert (run.returncode, run.stdout.splitlines()) == (0, ["[]", "closing True"]), run.stderr
    assert "Traceback" not in run.stderr
