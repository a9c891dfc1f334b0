"""Says that a node's line is rare, or where its play comes from."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gtodesk.pages.explorer.focus import Focus
from gtodesk.widgets.basics import Label, plain_tip
from gtosolver.solution.reports.remarks import Remark, remarks

_TWO_LINES = 28


class NodeNotice(Label):
    """Lies over `place`. A banner would come and go from node to node, and move the whole page each time."""

    def __init__(self, focus: Focus, place: QWidget) -> None:
        super().__init__(role="remark", wrap=True)
        self._focus = focus
        self._remarks: list[Remark] = []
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
        self._remarks = remarks(view) if view else []
        self._fit()
        self.setVisible(bool(self._remarks))

    def _fit(self) -> None:
        text = " ".join(each.full for each in self._remarks)
        self.setToolTip(plain_tip(text))
        self.ensurePolished()
        needed = self.fontMetrics().boundingRect(self.contentsRect(), Qt.TextFlag.TextWordWrap, text)
        if needed.height() > self.height():
            text = "\n".join(each.brief for each in self._remarks)
        self.setText(text)
