"""How quick the real window is: launch, a live solve, clicks, reopening and refusing.

    python benchmarks/window.py [SPOT] [--target PCT] [--repeats N]
    python benchmarks/window.py solver/benchmarks/flop-large.toml --clicks-for 120

Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a measurement misses its goal.
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self
from unittest import mock

from harness import (
    DEFAULT_SPOT,
    Call,
    Goals,
    empty_data_folder,
    explorer_of,
    real_window,
    run_until,
    study_of,
)
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from gtodesk.model import storage
from gtodesk.model.study import Study
from gtodesk.window.main_window import MainWindow
from gtodesk.window.solve_controller import TooLargeDialog
from gtosolver.engine import warmup
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.spot_file import load_spot
from gtosolver.progress import NO_PROGRESS
from gtosolver.solution.view import NodeView

SET_UP_SECONDS = 4  # a user takes longer, and the window gets ready meanwhile
SECONDS_BETWEEN_CLICKS = 0.4
LAUNCH = """
import os
from PySide6.QtCore import QTimer
import gtodesk.cli.main
from gtodesk import app
application = app.make_application()
window = app.open_window()
QTimer.singleShot(0, lambda: (window.repaint(), os._exit(0)))
application.exec()
"""

Measurements = list[tuple[str, float, str, float]]
"""Each has a name, a value, its unit and its goal."""


class Pulse:
    """Beats every 5 ms while the event loop is free. The longest gap is the longest stall."""

    def __enter__(self) -> Self:
        self.beats = [time.perf_counter()]
        self.timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats.append(time.perf_counter()))
        self.timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.timer.stop()
        self.longest = max(after - before for before, after in itertools.pairwise(self.beats))


def seconds_until_drawn(window: MainWindow, act: Call, is_wanted: Callable[[NodeView], object]) -> float:
    """From `act` until the explorer has painted a view that `is_wanted`."""

    def has_arrived() -> object:
        view = window.page_key == "explore" and explorer_of(window).selection.view
        return view and view.line == study_of(window).line and is_wanted(view)

    began = time.perf_counter()
    act()
    run_until(has_arrived)
    page = explorer_of(window)
    run_until(page.grid.updatesEnabled)
    for part in (page.strip.steps, page.grid.hands):
        part.repaint()
    return time.perf_counter() - began


def start_solve(window: MainWindow, spot: Spot, target: float) -> tuple[Study, Callable[[], float]]:
    """Open the spot and press Solve. Returns the study, and the time to the first heatmap."""
    earlier = list(window.workspace.studies)
    study = window.workspace.open_spot(spot)
    for other in earlier:
        window.workspace.close(other)
    window.run_bar.target.setValue(target)
    run_until(seconds=SET_UP_SECONDS)
    return study, lambda: seconds_until_drawn(
        window, window.run_bar.solve_button.click, lambda v: v.iteration
    )


def is_solving(study: Study) -> bool:
    return study.solve is None or study.solve.is_under_way


def click_onward(window: MainWindow, chance: random.Random) -> None:
    """Take a random action in the strip, deal a random card, or go back from the end of a line."""
    page = explorer_of(window)
    navigator, steps = page.selection.navigator, page.strip.steps
    position = navigator.position
    assert position is not None
    if position.node.kind is NodeKind.DEAL:
        navigator.deal(chance.choice(position.deck.next_cards(position.dealt)), navigator.step)
        return
    actions = [index for index, action in enumerate(position.node.actions) if action.word != "f"]
    place = steps.point_of(navigator.step, chance.choice(actions)) if actions else steps.point_of(0)
    QTest.mouseClick(steps, Qt.MouseButton.LeftButton, pos=place)


def time_clicks(window: MainWindow, goes_on: Callable[[], bool]) -> list[float]:
    chance, clicks = random.Random(1), list[float]()
    while goes_on() or not clicks:
        run_until(seconds=SECONDS_BETWEEN_CLICKS, poll_milliseconds=50)
        clicks.append(seconds_until_drawn(window, lambda: click_onward(window, chance), bool))
    return clicks


def click_for(window: MainWindow, spot: Spot, seconds: float) -> Measurements:
    """For a tree that takes too long to solve to the end."""
    study, press_solve = start_solve(window, spot, target=0)
    press_solve()
    end = time.perf_counter() + seconds
    clicks = time_clicks(window, lambda: is_solving(study) and time.perf_counter() < end)
    return [(f"Slowest of {len(clicks)} clicks while solving", max(clicks), "s", 1)]


def solve_with_clicks(window: MainWindow, spot: Spot, target: float) -> Measurements:
    study, press_solve = start_solve(window, spot, target)
    with Pulse() as pulse:
        first = press_solve()
        clicks = time_clicks(window, lambda: is_solving(study))
    return [
        ("First heatmap after Solve", first, "s", 3),
        (f"Slowest of {len(clicks)} clicks while solving", max(clicks), "s", 0.5),
        ("Longest stall of the event loop", pulse.longest * 1000, "ms", 100),
    ]


def reopen(window: MainWindow, folder: Path) -> Measurements:
    study, path = study_of(window), folder / "solve.gto"
    storage.prepare_save(study, path, storage.default_depth(study))(NO_PROGRESS)
    window.workspace.close(study)
    run_until(seconds=1)
    seconds = seconds_until_drawn(window, lambda: window.opener.open(path), bool)
    return [("Saved node on screen after Open", seconds, "s", 1)]


def refuse(window: MainWindow, spot: Spot) -> Measurements:
    study = window.workspace.open_spot(spot)
    sizes = {"bet": "25%, 50%, 75%, 100%, 150%", "raise": "50%, 100%, 3x"}
    study.draft.update({"oop": "random", "ip": "random"})
    study.draft.update({"stack": 40 * spot.money(spot.pot), "flop": sizes, "turn": sizes, "river": sizes})
    with mock.patch("gtosolver.engine.memory.free_memory", return_value=0):  # or it gets a quick solve
        window.run_bar.solve_button.click()
        seconds = run_until(lambda: window.findChild(TooLargeDialog), seconds=30)
    (dialog,) = window.findChildren(TooLargeDialog)
    dialog.reject()
    return [("Refusal of a tree too large", seconds, "s", 2)]


def seconds_to_solve(window: MainWindow, spot: Spot, target: float) -> float:
    study, press_solve = start_solve(window, spot, target)
    press_solve()
    run_until(lambda: not is_solving(study), poll_milliseconds=200)
    assert study.solve is not None
    seconds = study.solve.progress.seconds
    window.workspace.close(study)
    return seconds


def live_view_cost(window: MainWindow, path: Path, target: float, repeats: int) -> Measurements:
    """Alternates with the command line, so that both meet the same noise."""
    command = [sys.executable, "-m", "gtodesk", "solve", str(path), "--target", str(target), "--json"]
    ratios = []
    for _ in range(repeats):
        in_window = seconds_to_solve(window, load_spot(path), target)
        run_until(seconds=SET_UP_SECONDS)
        alone = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        ratios.append(in_window / alone["seconds"])
    return [
        ("Solving with live views, over the command line", 100 * (statistics.median(ratios) - 1), "%", 10)
    ]


def launch() -> Measurements:
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", LAUNCH], check=True, capture_output=True)
        seconds.append(time.perf_counter() - began)
    return [("Launch to a usable window", statistics.median(seconds), "s", 2)]


def measure(options: argparse.Namespace, folder: Path) -> Iterator[Measurements]:
    warmup.compile_in_child().wait()
    spot = load_spot(options.spot)
    if options.clicks_for:
        with real_window() as window:
            yield click_for(window, spot, options.clicks_for)
        return
    yield launch()
    with real_window() as window:
        yield solve_with_clicks(window, spot, options.target)
        yield reopen(window, folder)
        if spot.first_street == 0:
            yield refuse(window, spot)
        if options.repeats:
            yield live_view_cost(window, options.spot, options.target, options.repeats)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spot", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.1)
    parser.add_argument("--repeats", type=int, default=3, help="of the comparison with the command line")
    parser.add_argument("--clicks-for", type=float, metavar="SECONDS", help="only time clicks, for this long")
    options, goals = parser.parse_args(), Goals()
    with empty_data_folder() as folder:
        for measurement in itertools.chain.from_iterable(measure(options, folder)):
            goals.report(*measurement)
    return goals.exit_code


if __name__ == "__main__":
    sys.exit(main())
