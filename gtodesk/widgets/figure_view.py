"""Shows any figure, with its tooltips and a menu to export it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from gtodesk.drawing.figure import Figure
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import plain_tip
from gtodesk.widgets.exports import show_export_menu
from gtosolver.solution.view import NodeView


class FigureView(QWidget):
    """It keeps the painted figure, so that a repaint for the pointer or a menu costs next to nothing."""

    clicked = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.view: NodeView | None = None
        self._picture = QPixmap()
        self._painted_for: tuple[object, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 110)

    @property
    def box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(1, 1, -1, -1)

    def set_figure(self, figure: Figure | None, view: NodeView | None = None) -> None:
        self.figure, self.view, self._painted_for = figure, view, ()
        self.setAccessibleName(figure.title if figure else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure is None:
            return
        wanted = (current_theme(), self.size(), self.devicePixelRatioF())
        if wanted != self._painted_for:
            self._picture, self._painted_for = self._paint(self.figure), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            show_export_menu(self, event.globalPos(), self.figure, self.view)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figure is not None:
            tip = self.figure.describe(self.box, event.pos().toPointF())
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().event(event)

    def _paint(self, figure: Figure) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(current_theme().panel)
        with QPainter(picture) as painter:
            figure.paint(painter, self.box, current_theme())
        return picture
