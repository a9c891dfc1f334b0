"""Solve on a tab that shows an exact solve which cannot go on."""

import pytest

import gtosolver as gto
from gtodesk.window.solve_controller import TooLargeDialog
from gtosolver.engine import memory
from tests.support.solved import spot_of
from tests.support.window import PATIENCE, WIDE_FLOP, click


@pytest.mark.usefixtures("blank_pages", "quick_for_all")
@pytest.mark.parametrize("is_rough", [False, True])
def test_a_quick_solve_replaces_only_a_rough_one(qtbot, window, tmp_path, monkeypatch, is_rough):
    """The session is from a larger machine, and a save after a quick solve would write over it."""
    spot, path = spot_of(WIDE_FLOP), tmp_path / "coach.gto"
    with gto.solve(spot, 0.3, 2 if is_rough else None) as solution:
        gto.save_solution(solution, path, keep="turn")
    needed = memory.estimate_memory(spot)
    monkeypatch.setattr(memory, "free_memory", lambda: needed)
    window.opener.open(path)
    qtbot.waitUntil(lambda: window.workspace.current.path == path, timeout=PATIENCE)
    study = window.workspace.current
    opened = study.solve
    click(qtbot, window.run_bar.solve_button)
    qtbot.waitUntil(lambda: study.solve.is_quick or bool(window.findChild(TooLargeDialog)), timeout=PATIENCE)
    assert (study.solve is opened, study.is_modified) == (not is_rough, is_rough)
