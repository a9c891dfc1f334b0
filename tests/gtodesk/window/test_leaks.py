import gc
import weakref

from gtodesk.app import free_closed_tabs
from gtodesk.state import solve as solve_module
from tests.support.window import solve


def test_the_pages_of_a_closed_tab_are_freed_soon(qtbot, window):
    free_closed_tabs(window)
    window.opener.new()
    page = weakref.ref(window.page("explore"))
    gc.collect(1)  # makes them old
    window.desk.close(window.desk.current)
    qtbot.waitUntil(lambda: page() is None)


def test_the_memory_of_a_closed_solve_goes_back_to_the_system(qtbot, window, blank_pages, monkeypatch):
    released, release = [], solve_module.release_freed_memory
    monkeypatch.setattr(solve_module, "release_freed_memory", lambda: released.append(release()))
    window.desk.close(solve(qtbot, window))
    qtbot.waitUntil(lambda: len(released) == 1)
