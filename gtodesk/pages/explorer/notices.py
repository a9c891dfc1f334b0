"""What the user must know before trusting the numbers of a node."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gtodesk.drawing.labels import percent
from gtodesk.pages.explorer.focus import Focus
from gtodesk.widgets.basics import Label, plain_tip
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.solution.view import NodeView, Origin


class NodeNotice(Label):
    """Lies over `place`. A banner would come and go from node to node, and move the whole page each time."""

    def __init__(self, focus: Focus, place: QWidget) -> None:
        super().__init__(role="caution", wrap=True)
        self._focus = focus
        self.setParent(place)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        place.installEventFilter(self)
        focus.changed.connect(self._update)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    def _update(self) -> None:
        view = self._focus.view
        text = " ".join(filter(None, (_reach_warning(view), _cut_warning(view)))) if view else ""
        self.setText(text)
        self.setToolTip(plain_tip(text))
        self.setVisible(bool(text))


def _reach_warning(view: NodeView) -> str:
    if not view.unreliable:
        return ""
    if view.line_frequency < 5e-6:
        return "This line is not reached, so its numbers are unreliable."
    often = percent(view.line_frequency, decimals=3)
    return f"This line is hardly reached ({often} of hands), so its numbers are unreliable."


def _cut_warning(view: NodeView) -> str:
    if view.origin is Origin.PENDING:
        return f"The session left out the {STREET_NAMES[view.node.street].lower()}. Solving it…"
    if view.origin is Origin.RESOLVED:
        return "Solved again, as it was not saved. The saved accuracy does not cover this result."
    return ""
