"""How long the Train page takes to show the next decision.

    python benchmarks/trainer.py [SPOT-OR-SESSION] [--target PCT] [--hands N] [--think SECONDS]

A spot is solved and saved in full first. By default the player takes no time to think, so nothing can be got
ready ahead. Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if the slowest wait misses the
goal. Starting a drill, which opens the session, has none.
"""

import argparse
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from harness import (
    DEFAULT_SPOT,
    Call,
    Goals,
    Wait,
    empty_data_folder,
    real_window,
    run_until,
    slowest,
    until_painted,
)

from gtodesk.pages.trainer.page import TrainerPage
from gtodesk.window.main_window import MainWindow
from gtosolver.game.spot_file import load_spot, spot_to_table
from gtosolver.io.session import Session, save_session
from gtosolver.solution.solution import solve
from gtosolver.training.drills import DealtHand, weighted_choice

GOAL = 0.2
START = "starting"


def full_session(path: Path, target: float, folder: Path) -> Path:
    if path.suffix == ".gto":
        return path
    spot = load_spot(path)
    with solve(spot, target) as solution:
        save_session(Session(spot_to_table(spot), solution), folder / "full.gto")
    return folder / "full.gto"


def open_trainer(window: MainWindow, path: Path) -> TrainerPage:
    window.show_page("trainer")
    page = cast(TrainerPage, window.page())
    page.controller.seed = 1
    page.picker.open(path)
    run_until(lambda: page.picker.source.path and not window.workspace.scheduler.is_compiling)
    run_until(seconds=3)
    return page


def play_hands(window: MainWindow, page: TrainerPage, count: int, think: float) -> dict[str, list[Wait]]:
    """Each wait, from the key until the window is painted."""
    play, rng = page.play, np.random.default_rng(1)
    waits: dict[str, list[Wait]] = defaultdict(list)

    def timed(name: str, act: Call) -> None:
        waits[name].append(until_painted(window, act, lambda: not play.is_busy, 60))
        if think:
            run_until(seconds=think)

    timed(START, page.start)
    while len(play.score.deals) < count:
        hand = play.hand
        assert isinstance(hand, DealtHand)
        if hand.view is None:
            timed("going on" if hand.share_won is None else "next hand", play.go_on)
        else:
            action = weighted_choice(hand.view.strategy[:, hand.holdings[hand.seat]], rng)
            timed("after an action", partial(play.act, action))
    return waits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.3)
    parser.add_argument("--hands", type=int, default=100)
    parser.add_argument("--think", type=float, default=0.0)
    options, goals = parser.parse_args(), Goals()
    with empty_data_folder() as folder:
        path = full_session(options.path, options.target, folder)
        with real_window() as window:
            waits = play_hands(window, open_trainer(window, path), options.hands, options.think)
    for name, each in waits.items():
        goals.report_wait(f"{name}, median of {len(each)}", Wait(*np.median(each, axis=0)))
        goals.report_wait(f"{name}, slowest", slowest(each), None if name == START else GOAL)
    return goals.exit_code


if __name__ == "__main__":
    sys.exit(main())
