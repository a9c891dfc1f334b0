"""What the user must know before trusting the numbers of a node."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gtodesk.drawing.labels import percent
from gtodesk.pages.explorer.focus import Focus
from gtodesk.widgets.basics import Label, plain_tip
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.solution.view import NodeView, Origin

_TWO_LINES = 28


class _Warning(NamedTuple):
    full: str
    brief: str  # one line of the toolbar on a small screen


class NodeNotice(Label):
    """Lies over `place`. A banner would come and go from node to node, and move the whole page each time."""

    def __init__(self, focus: Focus, place: QWidget) -> None:
        super().__init__(role="caution", wrap=True)
        self._focus = focus
        self._warnings: list[_Warning] = []
        self.setParent(place)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        place.setMinimumHeight(_TWO_LINES)
        place.installEventFilter(self)
        focus.changed.connect(self._update)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
            self._fit()
        return False

    def _update(self) -> None:
        view = self._focus.view
        self._warnings = list(filter(None, (_reach_warning(view), _cut_warning(view)))) if view else []
        self._fit()
        self.setVisible(bool(self._warnings))

    def _fit(self) -> None:
        text = " ".join(each.full for each in self._warnings)
        self.setToolTip(plain_tip(text))
        self.ensurePolished()
        needed = self.fontMetrics().boundingRect(self.contentsRect(), Qt.TextFlag.TextWordWrap, text)
        if needed.height() > self.height():
            text = "\n".join(each.brief for each in self._warnings)
        self.setText(text)


def _reach_warning(view: NodeView) -> _Warning | None:
    if not view.unreliable:
        return None
    if view.line_frequency < 5e-6:
        return _Warning(
            "This line is not reached, so its numbers are unreliable.", "Not reached, so unreliable."
        )
    often = percent(view.line_frequency, decimals=3)
    return _Warning(
        f"This line is hardly reached ({often} of hands), so its numbers are unreliable.",
        "Hardly reached, so unreliable.",
    )


def _cut_warning(view: NodeView) -> _Warning | None:
    if view.origin is Origin.PENDING:
        street = STREET_NAMES[view.node.street].lower()
        return _Warning(f"The session left out the {street}. Solving it…", f"Solving the {street}…")
    if view.origin is Origin.RESOLVED:
        return _Warning(
            "Solved again, as it was not saved. The saved accuracy does not cover this result.",
            "Solved again, outside the saved accuracy.",
        )
    return None
