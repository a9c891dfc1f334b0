"""Explore's Compare view: this solve beside another tab's, such as the one from before its node locks."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedLayout

from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.pages.explore.node_selection import LivePanel, NodeSelection, ViewFeed
from gtodesk.widgets.basics import ElidedLabel, EmptyState, Label
from gtodesk.widgets.controls import DropDown
from gtodesk.widgets.figure_views import ComparisonView
from gtosolver.reports import (
    matching_line,
)
from gtosolver.solution import NodeView

_BEFORE_AND_AFTER = ("Before", "After")
_NO_OTHER = "Open or solve a second spot in another tab (Ctrl+T), and it can stand beside this one."


class ComparePanel(LivePanel):
    """The other tab follows this one's line as nearly as its tree allows, or else shows its own."""

    def __init__(self, selection: NodeSelection, workspace: Workspace) -> None:
        super().__init__(selection)
        self.comparison, self.others = ComparisonView(), DropDown("Compare with")
        self._workspace, self._remark = workspace, ElidedLabel(role="muted")
        self._chosen: Study | None = None
        self._before: Study | None = None
        self._first_change: str | None = None
        self._names = _BEFORE_AND_AFTER
        self._other: Study | None = None
        self._feed: ViewFeed | None = None
        self._line: str | None = None
        self._other_view: NodeView | None = None
        self.others.setFixedWidth(240)
        self.others.activated.connect(self._choose)
        for part in (Label("Compare with", "muted"), self.others, self._remark):
            self.comparison.header.addWidget(part)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(EmptyState("Nothing to compare with", _NO_OTHER))
        self._stack.addWidget(self.comparison)
        workspace.studies_changed.connect(self.refresh_soon)
        selection.study.solve_replaced.connect(self._forget_names)

    def refresh(self, view: NodeView) -> None:
        self._list_others(view)
        other: Study | None = self.others.value()
        self._stack.setCurrentIndex(other is not None)
        if other is not self._other:
            self._listen_to(other)
        if other is None or other.solve is None or self._feed is None:
            return
        matched = matching_line(view.position, other.solve.tree)
        line = other.line if matched is None else matched
        shown = "the same line" if line == view.line else f"the line “{line}”" if line else "its start"
        self._remark.setText(f"at {shown}" if matched is not None else f"which has no such line, at {shown}")
        if line != self._line:
            self._line, self._other_view = line, None
            self._feed.follow(line)
        if self._other_view is None:
            self.comparison.clear()
        else:
            self._compare(view, self._other_view, other)

    def set_before(self, study: Study, change: str, names: tuple[str, str] = _BEFORE_AND_AFTER) -> None:
        """Choose the tab that holds this one's earlier solve. It stands first, so changes read forwards."""
        self._before = self._chosen = study
        self._first_change, self._names = change, names
        self.refresh_soon()

    def hideEvent(self, event: QHideEvent) -> None:
        self._listen_to(None)

    def _compare(self, view: NodeView, other_view: NodeView, other: Study) -> None:
        look = (self.selection.player, self.selection.options.measure)
        if other is self._before:
            self.comparison.set_views(other_view, view, self._names, *look)
            if self._first_change is not None:
                self.comparison.show_change(self._first_change)
                self._first_change = None
        else:
            self.comparison.set_views(view, other_view, (self.selection.study.title, other.title), *look)

    def _forget_names(self) -> None:
        """The other tab is still from before, but no longer this game in chips."""
        self._names = _BEFORE_AND_AFTER

    def _choose(self) -> None:
        self._chosen = self.others.value()
        self.refresh_soon()

    def _list_others(self, view: NodeView) -> None:
        studies = [
            study
            for study in self._workspace.studies
            if study is not self.selection.study
            and study.solve
            and study.solve.spot.deck.has_cards == view.spot.deck.has_cards
        ]
        self.others.show_choice([(study.title, study) for study in studies], self._chosen)

    def _listen_to(self, other: Study | None) -> None:
        if self._feed is not None:
            self._feed.set_active(False)
            self._feed.deleteLater()
        if self._other is not None:
            self._other.solve_replaced.disconnect(self._start_over)
        self._other, self._line, self._other_view = other, None, None
        self._feed = None if other is None else ViewFeed(self, other)
        if other is not None and self._feed is not None:
            self._feed.view_ready.connect(self._receive)
            other.solve_replaced.connect(self._start_over)

    def _start_over(self) -> None:
        self._line, self._other_view = None, None
        self.refresh_soon()

    def _receive(self, view: NodeView) -> None:
        self._other_view = view
        self.refresh_soon()
