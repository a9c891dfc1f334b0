"""How long the Train page takes to show the next decision.

    python benchmarks/trainer.py [SPOT-OR-SESSION] [--target PCT] [--hands N] [--think SECONDS]

A spot is solved and saved in full first. By default the player takes no time to think, so nothing can be got
ready ahead. Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if the slowest wait misses the
goal. Starting a drill, which opens the session, has none.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from window import DEFAULT_SPOT, run_until

from gtodesk import app
from gtosolver.session.save import save_session
from gtosolver.session.session import Session
from gtosolver.solution.live import solve
from gtosolver.spot.file import load_spot, spot_to_table
from gtosolver.training.dealing import draw

GOAL = 0.2
START = "starting"


def full_session(path, target, folder):
    if path.suffix == ".gto":
        return path
    spot = load_spot(path)
    with solve(spot, target) as solution:
        save_session(Session(spot_to_table(spot), solution), folder / "full.gto")
    return folder / "full.gto"


def play_hands(window, page, count, think):
    """Each wait, from the key until the window is painted, in seconds and in seconds of CPU."""
    play, waits, rng = page.play, defaultdict(list), np.random.default_rng(1)

    def timed(name, act):
        began, cpu_began = time.perf_counter(), time.process_time()
        act()
        run_until(lambda: not play.is_busy, 60)
        window.repaint()
        waits[name].append((time.perf_counter() - began, time.process_time() - cpu_began))
        if think:
            run_until(seconds=think)

    timed(START, page.start)
    while len(play.tally.deals) < count:
        if (hand := play.hand).view is None:
            timed("going on" if hand.share_won is None else "next hand", play.go_on)
        else:
            action = draw(hand.view.strategy[:, hand.holdings[hand.seat]], rng)
            timed("after an action", partial(play.act, action))
    return waits


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.3)
    parser.add_argument("--hands", type=int, default=100)
    parser.add_argument("--think", type=float, default=0.0)
    options = parser.parse_args()
    path = full_session(options.path, options.target, folder)
    app.make_application()
    window = app.open_window()
    window.showNormal()
    window.resize(1920, 1080)
    window.show_page("trainer")
    page = window.page()
    page.coach.seed = 1
    page.picker.open(path)
    run_until(lambda: page.picker.source and not window.desk.is_compiling)
    run_until(seconds=3)
    waits = play_hands(window, page, options.hands, options.think)
    window.close_without_asking()
    for name, pairs in waits.items():
        (median, cpu_median), (most, cpu_most) = np.median(pairs, axis=0), np.max(pairs, axis=0)
        verdict = "" if name == START else f"goal {GOAL} s" + ("  MISSED" if most > GOAL else "")
        print(
            f"{name:<16}{len(pairs):4} times   median {median:.3f} s ({cpu_median:.3f} of CPU)   "
            f"slowest {most:.3f} s ({cpu_most:.3f} of CPU)   {verdict}"
        )
    return any(seconds > GOAL for name, pairs in waits.items() if name != START for seconds, _ in pairs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["GTODESK_DATA"] = data
        sys.exit(main(Path(data)))
