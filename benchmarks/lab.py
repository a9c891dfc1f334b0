"""How quickly the Lab page answers: large matrix games, and the skill model's charts after an edit.

    python benchmarks/lab.py

Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a measurement misses its goal.
"""

import sys
from collections.abc import Iterable
from functools import partial
from typing import cast

import numpy as np
from harness import (
    Call,
    Goals,
    empty_data_folder,
    real_window,
    run_until,
    slowest,
    until_painted,
)

from gtodesk.pages.lab.page import LabPage
from gtodesk.window.main_window import MainWindow
from gtosolver.lab.matrix_games import MatrixGame, find_equilibria
from gtosolver.lab.sheets import Sheet
from gtosolver.lab.skill_models import SkillFile, SkillSheet

LP_GOAL, CHART_GOAL = 2.0, 0.3
REPEATS = 5


def sheet_of(cells: list[list[str]]) -> Sheet:
    names = tuple(f"s{index}" for index in range(len(cells)))
    return Sheet(names, names, tuple(map(tuple, cells)))


def random_game(size: int, seed: int, zero_sum: bool = True) -> Sheet:
    payoffs = np.random.default_rng(seed).uniform(-100, 100, (size, size, 1 if zero_sum else 2))
    return sheet_of([["/".join(f"{each:.4f}" for each in cell) for cell in row] for row in payoffs])


def random_model(size: int) -> SkillFile:
    random = np.random.default_rng(size)
    leads = np.triu(random.integers(-15, 16, (size, size)), 1)
    rates = sheet_of([[f"{50 + lead}%" for lead in row] for row in leads - leads.T])
    return SkillFile(SkillSheet(rates, tuple(f"{each:.2f}" for each in random.uniform(0.4, 1.2, size))))


class Bench:
    def __init__(self, window: MainWindow) -> None:
        window.show_page("lab")
        self.window, self.page, self.goals = window, cast(LabPage, window.page()), Goals()

    def time(self, name: str, acts: Iterable[Call], goal: float | None = None) -> None:
        """The slowest of the acts, each until its result is painted."""
        until_painted(self.window, lambda: None, self._is_idle)
        waits = [until_painted(self.window, act, self._is_idle) for act in acts]
        self.goals.report_wait(name, slowest(waits), goal)

    def _is_idle(self) -> bool:
        return not (self.page.matrix.is_busy or self.page.skill.is_busy)

    def matrix_games(self) -> None:
        large = [random_game(200, seed) for seed in range(REPEATS)]
        games = [MatrixGame.from_sheet(sheet) for sheet in large]
        self.page.tabs.setCurrentWidget(self.page.matrix)
        edit = self.page.matrix.editor.document.edit
        self.time(
            "200×200 zero-sum, the LP alone", [partial(find_equilibria, each) for each in games], LP_GOAL
        )
        self.time(
            "200×200 zero-sum, from an edit to the page", [partial(edit, each) for each in large], LP_GOAL
        )
        for size in (8, 10):
            sheets = [random_game(size, seed, zero_sum=False) for seed in range(REPEATS)]
            self.time(f"{size}×{size}, all equilibria on the page", [partial(edit, each) for each in sheets])

    def skill_models(self) -> None:
        tab = self.page.skill
        self.page.tabs.setCurrentWidget(tab)
        for file in (tab.editor.document.value, random_model(6), random_model(12)):
            tab.editor.document.open(file, "Model")
            size = len(file.current.factors)
            for index in range(tab.results.count()):
                tab.results.setCurrentIndex(index)
                rates = [f"{56 + REPEATS * index + step}%" for step in range(REPEATS)]
                edits = [partial(tab.editor.table.edited.emit, 0, 1, rate) for rate in rates]
                self.time(f"{size} strategies, {tab.results.tabText(index)}: an edit", edits, CHART_GOAL)
            moves = [partial(tab.lead.slider.setValue, 40 * step + size) for step in range(REPEATS)]
            self.time(f"{size} strategies: a move of the slider", moves, CHART_GOAL)


def main() -> int:
    with empty_data_folder(), real_window(size=None) as window:
        run_until(seconds=4)
        run_until(lambda: not window.workspace.scheduler.is_compiling)
        bench = Bench(window)
        bench.matrix_games()
        bench.skill_models()
    return bench.goals.exit_code


if __name__ == "__main__":
    sys.exit(main())
