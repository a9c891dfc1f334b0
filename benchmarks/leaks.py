"""Fifty solves in one window must leave its memory, threads and widgets flat.

    python benchmarks/leaks.py [SPOT] [--solves 50] [--iterations 20]

Each solve is of other inputs, and is looked at. Every fifth is in a new tab, and the old tab is closed.
Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if anything grows.
"""

import argparse
import gc
import random
import statistics
import sys
from pathlib import Path
from unittest import mock

import psutil
from harness import (
    SPOTS,
    Goals,
    empty_data_folder,
    explorer_of,
    real_window,
    run_until,
    study_of,
)
from PySide6.QtWidgets import QApplication
from window import click_onward, is_solving

from gtodesk.model.solve import Solve
from gtodesk.pages.explore.page import ViewMode
from gtodesk.widgets import dialogs
from gtodesk.window.main_window import MainWindow
from gtodesk.window.solve_controller import REPLACE
from gtosolver.engine import warmup
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import load_spot

DEFAULT_SPOT = SPOTS / "turn-wide.toml"
SOLVES_IN_A_TAB = 5
MEASURES = {"Megabytes": 10, "Threads": 0, "Open files": 0, "Widgets": 20, "Solves held": 0}
"""How much each may grow from the second ten solves to the last ten. The first ten fill caches."""


def solve_and_look(window: MainWindow, spot: Spot, number: int) -> None:
    def is_shown() -> object:
        view = explorer_of(window).selection.view
        return (
            view and study.solve and (view.line, view.values_iteration) == (study.line, study.solve.iteration)
        )

    if number % SOLVES_IN_A_TAB == 0:
        earlier = study_of(window)
        window.workspace.open_spot(spot)
        window.workspace.close(earlier)
    study, chance = study_of(window), random.Random(number)
    study.set_line("")
    study.draft.set("pot", spot.money(spot.pot + number + 1))
    window.run_bar.solve_button.click()
    run_until(lambda: not (study.is_stale or is_solving(study)), poll_milliseconds=20)
    for mode in (*ViewMode, ViewMode.HANDS):
        run_until(is_shown, poll_milliseconds=10)
        explorer_of(window).set_mode(mode)
        run_until(seconds=0.05, poll_milliseconds=10)
        click_onward(window, chance)
    run_until(seconds=0.6, poll_milliseconds=50)


def take_measures() -> tuple[float, ...]:
    """Nothing is collected by force: what counts is what the application frees by itself."""
    process = psutil.Process()
    return (
        process.memory_info().rss / 1e6,
        process.num_threads(),
        len(process.open_files()),
        len(QApplication.allWidgets()),
        sum(type(each) is Solve and each.runner is not None for each in gc.get_objects()),
    )


def measure(window: MainWindow, options: argparse.Namespace) -> list[tuple[float, ...]]:
    window.run_bar.target.setValue(0)
    window.run_bar.limit.setValue(options.iterations)
    run_until(seconds=4, poll_milliseconds=100)
    spot, rows = load_spot(options.spot), []
    print("Solves", *(f"{name:>13}" for name in MEASURES))
    for number in range(options.solves):
        solve_and_look(window, spot, number)
        rows.append(take_measures())
        if (number + 1) % SOLVES_IN_A_TAB == 0:
            print(f"{number + 1:6}", *(f"{value:13.0f}" for value in rows[-1]), flush=True)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spot", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--solves", type=int, default=50, help="at least 30")
    parser.add_argument("--iterations", type=int, default=20, help="of each solve")
    options, goals = parser.parse_args(), Goals()
    if options.solves < 30:
        parser.error("--solves must be at least 30")
    with empty_data_folder(), mock.patch.object(dialogs, "ask", return_value=REPLACE):
        warmup.load_kernels()
        with real_window(size=None) as window:
            rows = measure(window, options)
    for (name, allowed), values in zip(MEASURES.items(), zip(*rows, strict=True), strict=True):
        growth = statistics.median(values[-10:]) - statistics.median(values[10:20])
        goals.report(f"{name}, growth", growth, "", allowed)
    return goals.exit_code


if __name__ == "__main__":
    sys.exit(main())
