"""Saves a long solve as it goes, so that a crash or a kill costs only a few minutes."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gtodesk.cli.output import warn
from gtodesk.state.checkpoints import Pace
from gtosolver.errors import InputError
from gtosolver.session.save import save_session
from gtosolver.session.session import SUFFIX, Session
from gtosolver.solution.play import Play
from gtosolver.solution.progress import Progress, State
from gtosolver.solution.runner import Runner


class Checkpoints:
    """In a file beside the output, which itself stays as it was until the solve has ended."""

    def __init__(self, session: Session, output: Path, source: Path) -> None:
        self.path = output.with_name(f"{output.stem}.checkpoint{SUFFIX}")
        self._session, self._pace = session, Pace()
        self._due: float | None = None
        self._is_ours = self.path.exists() and self.path.samefile(source)
        if self.path.exists() and not self._is_ours:
            left = f"{self.path} is left from a solve that did not end, and a long solve replaces it."
            warn([f"{left} To go on from there, press Ctrl-C and solve that file."])

    def follow(self, runner: Runner, progress: Progress) -> None:
        """On the runner's thread, with each report."""
        if progress.state is not State.SOLVING:
            return
        if self._due is None:
            self._due = progress.seconds + self._pace.interval
        elif progress.seconds > self._due:
            self._due = None
            runner.submit(self._write)

    def remove(self) -> None:
        """Once the output is safely written."""
        if self._is_ours:
            with suppress(OSError):
                self.path.unlink()

    def _write(self, solution: Play) -> None:
        began = time.monotonic()
        try:
            save_session(replace(self._session, solution=solution), self.path)
            self._is_ours = True
        except InputError as error:
            warn([f"The solve goes on without a checkpoint. {error}"])
        self._pace.took(time.monotonic() - began)
