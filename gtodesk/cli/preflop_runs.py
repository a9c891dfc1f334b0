"""What `gtodesk solve` does with a preflop game: solving it, and refining it round by round."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace

import typer

from gtodesk.cli.long_runs import progress_bar, save_result, stopping_on_ctrl_c
from gtodesk.cli.output import warn
from gtodesk.cli.preflop_text import print_result
from gtosolver.errors import Cancelled, InputError
from gtosolver.files import TrackedFile
from gtosolver.io import PreflopSession, Session, common_solution, game_of, open_session
from gtosolver.preflop import PreflopSolution, default_target, read_game_table, refine_preflop, solve_preflop
from gtosolver.progress import ProgressToken


@dataclass
class PreflopRun:
    """`preflop` is the session's. Each result goes into `file`, with the rest of the session."""

    session: Session
    preflop: PreflopSession
    file: TrackedFile | None
    target: float | None
    threads: int | None
    as_json: bool

    def __post_init__(self) -> None:
        self._game = game_of(self.preflop)
        if self.preflop.solution and read_game_table(self.preflop.inputs) != (self._game, []):
            warn(["The session's game was edited after its solve. This goes on with the solved one."])

    def solve(self, iterations: int | None) -> None:
        saved = self.preflop.solution
        if saved and saved.accuracy and iterations == 0:
            self._finish(saved, 0.0)
            return
        with progress_bar() as token, stopping_on_ctrl_c(token.hurried.set) as interrupted:
            solution = self._solved(iterations, token)
        was_limited = interrupted.is_set() or iterations is not None or self.target is not None
        if saved and was_limited and _total_gain(saved) < _total_gain(solution):
            warn(["A preflop solve starts afresh, and this one ended short of the session's, which is kept."])
            self._finish(saved, solution.seconds)
        else:
            self._finish(solution, solution.seconds)
        if interrupted.is_set():
            raise Cancelled

    def refine(self, flops: int) -> None:
        if self._game.push_fold:
            raise InputError("A game of all-in or fold has no flops to solve, so there is nothing to refine.")
        began = time.perf_counter()
        self._take_up_output()
        with progress_bar() as token:

            def stop() -> None:
                token.hurried.set()
                typer.echo("Ending this round with the flops so far. Ctrl-C again gives it up.", err=True)

            with stopping_on_ctrl_c(stop) as interrupted:
                solution = self.preflop.solution or common_solution(self._game) or self._solved(None, token)
                self._save(solution, token)
                solution = refine_preflop(
                    solution,
                    flops,
                    self.target,
                    threads=self.threads,
                    progress=token,
                    on_round=lambda each: self._save(each, token),
                )
        if solution.accuracy:
            self._report(solution, time.perf_counter() - began)
        if interrupted.is_set():
            raise Cancelled

    def _take_up_output(self) -> None:
        """So that the same command, given again, goes on from its last round."""
        if self.file and not self.preflop.solution:
            with suppress(InputError):
                held = open_session(self.file.path).preflop
                if held and held.solution and held.solution.game == self._game:
                    self.preflop = replace(self.preflop, solution=held.solution)

    def _solved(self, iterations: int | None, token: ProgressToken) -> PreflopSolution:
        saved = self.preflop.solution
        refined, tree = (saved.refined, saved.tree) if saved else (None, None)
        return solve_preflop(
            self._game,
            self.target,
            iterations,
            threads=self.threads,
            progress=token,
            refined=refined,
            tree=tree,
        )

    def _finish(self, solution: PreflopSolution, seconds: float) -> None:
        self._report(solution, seconds)
        self._save(solution)

    def _report(self, solution: PreflopSolution, seconds: float) -> None:
        target = default_target(self._game) if self.target is None else self.target
        print_result(solution, target, seconds, self.as_json)

    def _save(self, solution: PreflopSolution, token: ProgressToken | None = None) -> None:
        if self.file:
            session = replace(self.session, preflop=replace(self.preflop, solution=solution))
            save_result(session, self.file, token=token)


def _total_gain(solution: PreflopSolution) -> float:
    return solution.accuracy.total_gain if solution.accuracy else math.inf
