"""A passing message, laid over the foot of the page."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from gtodesk.widgets.basics import ElidedLabel

_MILLISECONDS = 4000


class Toast(ElidedLabel):
    def __init__(self, area: QWidget) -> None:
        super().__init__()
        self._area = area
        self.setParent(area)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_message(self, text: str) -> None:
        self.setText(text)
        self.resize(min(self.sizeHint().width() + 8, self._area.width() - 40), self.sizeHint().height())
        self.move((self._area.width() - self.width()) // 2, self._area.height() - self.height() - 76)
        self.show()
        self.raise_()
        self._timer.start()
