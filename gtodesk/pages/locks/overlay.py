"""The draft's locks on the explorer's solve: marks on the tree, and the locked play on the grid."""

from collections.abc import Sequence
from dataclasses import replace

from gtodesk.drawing.hand_map import HandMap
from gtodesk.drawing.marks import Mark
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.locks.book import lock_tables
from gtosolver.exploit.lock_sheet import LockSheet
from gtosolver.solution.view import NodeView
from gtosolver.spot.locks import Lock


class Overlay:
    """The grid shows play that is not solved yet only while the study `is_locking`."""

    def __init__(self, focus: Focus) -> None:
        self._focus, self._study = focus, focus.study
        self._sheet = LockSheet(None)
        focus.restyle_map = self._restyle
        self._study.draft.changed.connect(self._follow_draft)
        self._study.solve_replaced.connect(self._follow_solve)
        self._follow_solve()

    def drafted(self, view: NodeView) -> NodeView:
        return self._sheet.laid_over(view)[0]

    def preview(self, locks: Sequence[Lock]) -> None:
        """Show locks on top of the draft's, until it changes."""
        self._sheet.read(self._tables_with(locks))
        self._focus.redraw()

    def add(self, locks: Sequence[Lock], label: str) -> None:
        self._study.draft.set("lock", self._tables_with(locks), label)
        self._follow_draft()

    def _tables_with(self, locks: Sequence[Lock]) -> list[object]:
        self._sheet.read(lock_tables(self._study.draft))
        return self._sheet.tables_with(locks)

    def _follow_solve(self) -> None:
        self._sheet = LockSheet(self._study.solve.tree if self._study.solve else None)
        self._follow_draft()

    def _follow_draft(self) -> None:
        sheet = self._sheet
        sheet.read(lock_tables(self._study.draft))
        self._focus.set_mark(Mark.LOCK, lambda position: bool(sheet.locks_at(position)))
        self._focus.redraw()

    def _restyle(self, shown: HandMap) -> HandMap:
        if shown.player != shown.view.actor or not self._sheet.locks_at(shown.view.position):
            return shown
        view, locked = self._sheet.laid_over(shown.view)
        held = shown.view.ranges[shown.player].start > 0
        return replace(shown, view=view if self._study.is_locking else shown.view, marked=locked & held)
