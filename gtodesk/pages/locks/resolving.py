"""Solving again with the locks, while the solve from before them stays to be compared with."""

from dataclasses import replace

from gtodesk.state.desk import Desk
from gtodesk.state.study import Study, is_same_game
from gtosolver.spot.spot import Spot


class Resolver:
    """The first solve stays the "before" through later rounds of locks, for as long as its tab is open."""

    def __init__(self, desk: Desk, study: Study) -> None:
        self._desk, self._study = desk, study
        self._before: Study | None = None

    @property
    def can_run(self) -> bool:
        study = self._study
        return study.draft.spot is not None and (study.is_stale or self._kept() is not None)

    def run(self) -> Study | None:
        """Returns the tab to compare with."""
        study, solve, self._before = self._study, self._study.solve, self._kept()
        if study.is_stale:
            if self._before is None and solve is not None and solve.has_strategy and not solve.is_fixed:
                solve.stop()  # or the new solve would queue behind it
                self._before = self._desk.keep_solve(study)
            self._desk.request_solve(study)
        return self._before

    def _kept(self) -> Study | None:
        before, spot = self._before, self._study.draft.spot
        if before not in self._desk.studies or before is None or before.solve is None:
            return None
        return before if differ_only_in_locks(spot, before.solve.spot) else None


def differ_only_in_locks(first: Spot | None, second: Spot) -> bool:
    return is_same_game(first and replace(first, locks=second.locks), second)
