"""How long each view of the Explore page takes to show on a solved spot.

    python benchmarks/explorer.py [SPOT-OR-SESSION] [--target PCT]

Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a figure misses its goal.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from window import DEFAULT_SPOT, run_until

from gtodesk import app
from gtodesk.drawing.heat import Measure
from gtodesk.pages.explorer.live_panel import LivePanel
from gtodesk.pages.explorer.toolbar import Mode
from gtosolver.session.load import open_session
from gtosolver.solution.live import solve
from gtosolver.spot.file import load_spot
from gtosolver.spot.tree import NodeKind

VIEW_GOAL, RUNOUTS_GOAL = 0.3, 1.5


class Bench:
    def __init__(self, window, study):
        self.window, self.study, self.page = window, study, window.page("explore")
        self.results = []

    def time(self, name, act, is_ready=lambda: True, goal=VIEW_GOAL):
        """From the act until the node's EVs have come, every panel has caught up, and it is painted."""
        began, cpu_began = time.perf_counter(), time.process_time()
        act()
        run_until(lambda: self._is_current() and is_ready(), 60)
        self.window.repaint()
        self.results.append((name, time.perf_counter() - began, time.process_time() - cpu_began, goal))
        run_until(seconds=0.5)

    def _is_current(self):
        view = self.page.focus.view
        panels = [panel for panel in self.page.findChildren(LivePanel) if panel is not self.page.charts]
        is_here = view is not None and view.line == self.study.line and view.has_values
        return is_here and not any(panel.is_behind for panel in panels)

    def visit_every_view(self, where):
        page = self.page
        for measure in (Measure.EV, Measure.EQUITY, Measure.COST, Measure.STRATEGY):
            self.time(f"{where}: {measure.value} grid", partial(page.focus.choose, measure=measure))
        for panel, name in ((page.side.categories, "categories"), (page.side.combos, "combos")):
            self.time(f"{where}: {name}", partial(page.side.tabs.setCurrentWidget, panel))
        self.time(f"{where}: both ranges", partial(page.set_mode, Mode.RANGES))
        self.time(
            f"{where}: blockers", partial(page.set_mode, Mode.BLOCKERS), lambda: page.blockers.chart.figure
        )
        page.set_mode(Mode.HANDS)

    def walk_to_the_river(self):
        """Along the most frequent action that does not end the hand."""
        page = self.page
        self.visit_every_view("start")
        while not (node := page.focus.view.node).is_terminal:
            position = page.focus.view.position
            if node.kind is NodeKind.DEAL:
                cards = position.deck.next_cards(position.dealt)
                word = position.deck.card_name(cards[len(cards) // 2])
            else:
                goes_on = [action.word != "f" and not action.all_in for action in node.actions]
                word = node.actions[int(np.argmax(page.focus.view.frequencies * goes_on))].word
            child = position.child(word)
            is_deal = child.node.kind is NodeKind.DEAL
            name = f"{len(child.deck.next_cards(child.dealt))}-card report" if is_deal else "node"
            has_report = (lambda: page.runouts.chart.figure) if is_deal else (lambda: True)
            act = partial(self.study.set_line, child.line)
            self.time(f"{name} at {child.line}", act, has_report, RUNOUTS_GOAL if is_deal else VIEW_GOAL)
            if node.kind is NodeKind.DEAL:
                self.visit_every_view(word)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.3)
    options = parser.parse_args()
    is_session = options.path.suffix == ".gto"
    solution = (
        open_session(options.path).solution if is_session else solve(load_spot(options.path), options.target)
    )
    app.make_application()
    window = app.open_window()
    window.showNormal()
    window.resize(1920, 1080)
    run_until(seconds=3)
    bench = Bench(window, window.desk.open_solution(solution))
    run_until(lambda: bench.page.focus.view and bench.page.focus.view.has_values)
    bench.walk_to_the_river()
    window.close_without_asking()
    for name, seconds, cpu_seconds, goal in bench.results:
        verdict = "" if seconds <= goal else "  MISSED"
        print(f"{name:<48}{seconds:7.3f} s{cpu_seconds:7.3f} s of CPU   goal {goal} s{verdict}")
    return any(seconds > goal for _, seconds, _, goal in bench.results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GTODESK_DATA"] = folder
        sys.exit(main())
