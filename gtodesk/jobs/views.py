"""Brings a page the views of one line of a study, however its solve advances or is replaced."""

from PySide6.QtCore import QObject, Signal

from gtodesk.state.solve import Solve
from gtodesk.state.study import Study
from gtosolver.errors import InputError
from gtosolver.solution.view import NodeView
from gtosolver.spot.lines import locate


class ViewFeed(QObject):
    """`view_ready` brings a view without EVs at once, then one with them, then newer ones while solving."""

    view_ready = Signal(object)
    failed = Signal(str)

    def __init__(self, owner: QObject, study: Study) -> None:
        super().__init__(owner)
        self._study = study
        self._line: str | None = None
        self._is_active = True
        watch = self._watch = _Watch()
        self.destroyed.connect(lambda: watch.move(None))
        study.solve_replaced.connect(self._resubscribe)

    def follow(self, line: str) -> None:
        self._line = line
        self._resubscribe()

    def set_active(self, is_active: bool) -> None:
        """A hidden page should cost the solve nothing."""
        if is_active != self._is_active:
            self._is_active = is_active
            self._resubscribe()

    def _resubscribe(self) -> None:
        if self._watch.solve is not None:
            self._watch.solve.viewed.disconnect(self._deliver)
        self._watch.move(None)
        solve = self._study.solve
        if solve is None or self._line is None or not self._is_active:
            return
        try:
            line = locate(solve.tree, self._line).line
        except InputError as error:
            self.failed.emit(str(error))
        else:
            solve.viewed.connect(self._deliver)
            self._watch.move(solve, line)

    def _deliver(self, view: NodeView) -> None:
        if view.line == self._watch.line:
            self.view_ready.emit(view)


class _Watch:
    """A feed's claim on a line, kept apart so that it can be dropped once the feed is destroyed."""

    def __init__(self) -> None:
        self.solve: Solve | None = None
        self.line = ""

    def move(self, solve: Solve | None, line: str = "") -> None:
        if self.solve is not None:
            self.solve.unwatch(self.line)
        self.solve, self.line = solve, line
        if solve is not None:
            solve.watch(line)
