"""How quick the real window is: launch, a live solve, clicks, reopening and refusing.

    python benchmarks/window.py [SPOT] [--target PCT] [--repeats N]

Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a figure misses its goal.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from gtodesk import app
from gtodesk.state import storage
from gtodesk.window.too_large import TooLargeDialog
from gtosolver.engine import warmup
from gtosolver.spot.file import load_spot
from gtosolver.spot.tree import NodeKind

DEFAULT_SPOT = Path(__file__).parents[1] / "tests/data/spots/flop-3bet-pot.toml"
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


def run_until(condition=lambda: False, seconds=3600.0, poll_milliseconds=2):
    """Run the event loop as the application does, and return how long that took."""
    loop, timer, began = QEventLoop(), QTimer(interval=poll_milliseconds), time.perf_counter()
    timer.timeout.connect(lambda: (condition() or time.perf_counter() > began + seconds) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return time.perf_counter() - began


class Pulse:
    """Beats every 5 ms while the event loop is free. The longest gap is the longest stall."""

    def __enter__(self):
        self.beats = [time.perf_counter()]
        self.timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats.append(time.perf_counter()))
        self.timer.start()
        return self

    def __exit__(self, *_):
        self.timer.stop()
        self.longest = max(after - before for before, after in itertools.pairwise(self.beats))


def seconds_until_drawn(window, act, is_wanted):
    """From `act` until the explorer has painted a view that `is_wanted`."""

    def has_arrived():
        view = window.page_key == "explore" and window.page().focus.view
        return view and view.line == window.desk.current.line and is_wanted(view)

    began = time.perf_counter()
    act()
    run_until(has_arrived)
    page = window.page()
    for part in (page.strip.steps, page.grid.map):
        part.repaint()
    return time.perf_counter() - began


def start_solve(window, spot, target):
    """Open the spot and press Solve. Returns the study, and the time to the first heatmap."""
    earlier = list(window.desk.studies)
    study = window.desk.open_spot(spot)
    for other in earlier:
        window.desk.close(other)
    window.run_bar.target.setValue(target)
    run_until(seconds=SET_UP_SECONDS)
    return study, lambda: seconds_until_drawn(
        window, window.run_bar.solve_button.click, lambda v: v.iteration
    )


def click_onward(page, chance):
    """Take a random action in the strip, deal a random card, or go back from the end of a line."""
    route, steps = page.focus.route, page.strip.steps
    position = route.position
    if position.node.kind is NodeKind.DEAL:
        route.deal(chance.choice(position.deck.next_cards(position.dealt)), route.step)
        return
    actions = [index for index, action in enumerate(position.node.actions) if action.word != "f"]
    place = steps.place_of(route.step, chance.choice(actions)) if actions else steps.place_of(0)
    QTest.mouseClick(steps, Qt.MouseButton.LeftButton, pos=place)


def solve_with_clicks(window, spot, target):
    study, press_solve = start_solve(window, spot, target)
    chance, clicks = random.Random(1), []
    with Pulse() as pulse:
        first = press_solve()
        while study.solve.is_under_way or not clicks:
            run_until(seconds=SECONDS_BETWEEN_CLICKS, poll_milliseconds=50)
            clicks.append(seconds_until_drawn(window, lambda: click_onward(window.page(), chance), bool))
    return [
        ("First heatmap after Solve", first, 3, "s"),
        (f"Slowest of {len(clicks)} clicks while solving", max(clicks), 0.5, "s"),
        ("Longest stall of the event loop", pulse.longest * 1000, 100, "ms"),
    ]


def reopen(window, folder):
    study, path = window.desk.current, folder / "solve.gto"
    storage.prepare_save(study, path, storage.default_depth(study))(lambda _: None)
    window.desk.close(study)
    run_until(seconds=1)
    seconds = seconds_until_drawn(window, lambda: window.opener.open(path), bool)
    return [("Saved node on screen after Open", seconds, 1, "s")]


def refuse(window, spot):
    study = window.desk.open_spot(spot)
    sizes = {"bet": "25%, 50%, 75%, 100%, 150%", "raise": "50%, 100%, 3x"}
    study.draft.update({"stack": 40 * spot.money(spot.pot), "flop": sizes, "turn": sizes, "river": sizes})
    window.run_bar.solve_button.click()
    seconds = run_until(lambda: window.findChild(TooLargeDialog), seconds=30)
    window.findChild(TooLargeDialog).reject()
    return [("Refusal of a tree too large", seconds, 2, "s")]


def live_view_cost(window, path, target, repeats):
    """Alternates with the command line, so that both meet the same noise."""
    command = [sys.executable, "-m", "gtodesk", "solve", str(path), "--target", str(target), "--json"]
    ratios = []
    for _ in range(repeats):
        study, press_solve = start_solve(window, load_spot(path), target)
        press_solve()
        run_until(lambda study=study: not study.solve.is_under_way, poll_milliseconds=200)
        in_window = study.solve.progress.seconds
        window.desk.close(study)
        run_until(seconds=SET_UP_SECONDS)
        alone = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        ratios.append(in_window / alone["seconds"])
    return [
        ("Solving with live views, over the command line", 100 * (statistics.median(ratios) - 1), 10, "%")
    ]


def launch():
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", LAUNCH], check=True, capture_output=True)
        seconds.append(time.perf_counter() - began)
    return [("Launch to a usable window", statistics.median(seconds), 2, "s")]


def measure(options, folder):
    warmup.compile_in_child().wait()
    yield from launch()
    app.make_application()
    window = app.open_window()
    window.showNormal()
    window.resize(1920, 1080)
    spot = load_spot(options.spot)
    yield from solve_with_clicks(window, spot, options.target)
    yield from reopen(window, folder)
    if spot.first_street == 0:
        yield from refuse(window, spot)
    if options.repeats:
        yield from live_view_cost(window, options.spot, options.target, options.repeats)
    window.close_without_asking()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spot", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.1)
    parser.add_argument("--repeats", type=int, default=3, help="of the comparison with the command line")
    options, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GTODESK_DATA"] = folder
        for name, value, goal, unit in measure(options, Path(folder)):
            missed |= value > goal
            verdict = "MISSED" if value > goal else ""
            print(f"{name:<50}{value:8.2f} {unit:<3} goal {goal:g} {unit} {verdict}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
