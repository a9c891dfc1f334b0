"""How long each view of the Explore page takes to show on a solved spot, and a game that was solved before.

    python benchmarks/explorer.py [SPOT-OR-SESSION] [--target PCT] [--recall-only]

Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a measurement misses its goal.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from harness import (
    DEFAULT_SPOT,
    Call,
    Goals,
    empty_data_folder,
    explorer_of,
    real_window,
    run_until,
    until_painted,
)

from gtodesk.figures.hand_grid import Measure
from gtodesk.model.draft import Draft
from gtodesk.model.study import Study
from gtodesk.pages.explore.node_selection import LivePanel
from gtodesk.pages.explore.page import ViewMode
from gtodesk.window.main_window import MainWindow
from gtosolver.game.spot import NodeKind
from gtosolver.game.spot_file import load_spot, spot_to_table
from gtosolver.io.session import open_solution
from gtosolver.io.store import SolveStore
from gtosolver.solution.solution import Solution, solve

VIEW_GOAL, RUNOUTS_GOAL, RECALL_GOAL = 0.3, 1.5, 0.5


class Bench:
    def __init__(self, window: MainWindow, study: Study) -> None:
        self.window, self.study, self.page = window, study, explorer_of(window)
        self.goals = Goals()
        # Found once: searching at each poll would take the interpreter from the work that is timed.
        self.panels = [panel for panel in self.page.findChildren(LivePanel) if panel is not self.page.charts]

    def time(self, name: str, act: Call, is_ready: Call = lambda: True, goal: float = VIEW_GOAL) -> None:
        """From the act until the node's EVs have come, every panel has caught up, and it is painted."""
        wait = until_painted(self.window, act, lambda: self._is_current() and is_ready(), 60)
        self.goals.report_wait(name, wait, goal)
        run_until(seconds=0.5)

    def _is_current(self) -> bool:
        view = self.page.selection.view
        is_here = view is not None and view.line == self.study.line and view.has_values
        return is_here and not any(panel.is_behind for panel in self.panels)

    def visit_every_view(self, where: str) -> None:
        page = self.page
        for measure in (Measure.EV, Measure.EQUITY, Measure.COST, Measure.STRATEGY):
            self.time(f"{where}: {measure.value} grid", partial(page.selection.choose, measure=measure))
        for name in ("categories", "combos", "reasons"):
            self.time(f"{where}: {name}", partial(page.side.tabs.setCurrentWidget, getattr(page.side, name)))
        self.time(f"{where}: both ranges", partial(page.set_mode, ViewMode.RANGES))
        self.time(
            f"{where}: blockers",
            partial(page.set_mode, ViewMode.BLOCKERS),
            lambda: page.blockers.chart.figure,
        )
        page.set_mode(ViewMode.HANDS)

    def walk_to_the_river(self) -> None:
        """Along the most frequent action that does not end the hand."""
        page = self.page
        self.visit_every_view("start")
        while (view := page.selection.view) and not view.node.is_terminal:
            node, position = view.node, view.position
            if node.kind is NodeKind.DEAL:
                cards = position.deck.next_cards(position.dealt)
                word = position.deck.card_name(cards[len(cards) // 2])
            else:
                goes_on = [action.word != "f" and not action.all_in for action in node.actions]
                word = node.actions[int(np.argmax(view.frequencies * goes_on))].word
            child = position.child(word)
            is_deal = child.node.kind is NodeKind.DEAL
            name = f"{len(child.deck.next_cards(child.dealt))}-card report" if is_deal else "node"
            has_report = (lambda: page.runouts.chart.figure) if is_deal else (lambda: True)
            act = partial(self.study.set_line, child.line)
            self.time(f"{name} at {child.line}", act, has_report, RUNOUTS_GOAL if is_deal else VIEW_GOAL)
            if node.kind is NodeKind.DEAL:
                self.visit_every_view(word)


def time_recall(window: MainWindow, solution: Solution, goals: Goals) -> None:
    """From setting up a stored game in other suits, or switching to its flop, until Explore is painted."""
    began = time.perf_counter()
    SolveStore().add(solution)
    size = f"{SolveStore().usage().size / 1e6:.1f} MB"
    goals.report("storing it, in the background", time.perf_counter() - began, "s", note=size)
    table = spot_to_table(solution.spot)
    study = window.workspace.add(Study(Draft({**table, "board": ""})))
    window.show_page("explore")
    bench = Bench(window, study)
    bench.goals = goals

    def set_up(board: str) -> None:
        study.draft.set("board", board)

    def switch(board: str) -> None:
        window.workspace.request_flop(study, {**table, "board": board})

    for suits, act in (("dhsc", set_up), ("hscd", set_up), ("scdh", switch), ("cdhs", switch)):
        run_until(seconds=1)
        board, before = table["board"].translate(str.maketrans("cdhs", suits)), study.solve
        name = f"a game solved before: {act.__name__.replace('_', ' ')}, {board}"
        bench.time(name, partial(act, board), partial(_has_other_solve, study, before), RECALL_GOAL)


def _has_other_solve(study: Study, before: object) -> bool:
    return study.solve is not before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", nargs="?", type=Path, default=DEFAULT_SPOT)
    parser.add_argument("--target", type=float, default=0.3)
    parser.add_argument("--recall-only", action="store_true", help="time only a game solved before")
    options = parser.parse_args()
    is_session = options.path.suffix == ".gto"
    solution = open_solution(options.path) if is_session else solve(load_spot(options.path), options.target)
    with empty_data_folder(), real_window() as window:
        run_until(seconds=3)
        bench = Bench(window, window.workspace.open_solution(solution))
        run_until(lambda: bench.page.selection.view and bench.page.selection.view.has_values)
        if not options.recall_only:
            bench.walk_to_the_river()
        time_recall(window, solution, bench.goals)
    return bench.goals.exit_code


if __name__ == "__main__":
    sys.exit(main())
