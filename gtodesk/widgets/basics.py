"""The small parts that every page is built from."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

_Box = TypeVar("_Box", bound=QBoxLayout)


class Label(QLabel):
    """Shows its text as it is, never as markup."""

    def __init__(self, text: str = "", role: str = "body", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)


class ElidedLabel(Label):
    """One line that ends in an ellipsis rather than widen the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width() + 1)
            painter.drawText(box, self.alignment(), text)


class Panel(QFrame):
    """A card on the page, with an optional title, and room for controls beside it."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = Label(title, "heading")
        self.header = row(self.title, None) if title else row()
        self.body = column()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 10)
        layout.setSpacing(6)
        layout.addLayout(self.header)
        layout.addLayout(self.body, 1)


class EmptyState(QWidget):
    """Stands in the middle of a page that has nothing to show yet, and says what to do."""

    def __init__(self, title: str = "", text: str = "") -> None:
        super().__init__()
        self._title, self._text = Label(title, "title"), Label(text, "muted", wrap=True)
        for label in (self._title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = row()
        layout = column(None, self._title, self._text, row(None, self.buttons, None), None, spacing=10)
        layout.setContentsMargins(40, 10, 40, 10)
        self.setLayout(layout)

    def set_text(self, title: str, text: str) -> None:
        self._title.setText(title)
        self._text.setText(text)


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is, wrapped."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button, tab or menu, in which Qt would take & to mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, on_click: Callable[[], object], role: str | None = None, tip: str = "") -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setToolTip(plain_tip(tip))
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click())
    return result


def menu_button(text: str, menu: QMenu, role: str | None = None, tip: str = "") -> QPushButton:
    result = button(f"{text}  ", lambda: None, role, tip)
    result.setMenu(menu)
    return result


def rule(width: int, height: int) -> QFrame:
    """A dividing line."""
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedSize(width, height)
    return line


def row(*parts: QWidget | QLayout | None, spacing: int = 6) -> QHBoxLayout:
    """Parts side by side, without margins. None is a stretch."""
    return _fill(QHBoxLayout(), parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 6) -> QVBoxLayout:
    """Parts one above another, without margins. None is a stretch."""
    return _fill(QVBoxLayout(), parts, spacing)


def splitter(parts: Mapping[QWidget, int], way: Qt.Orientation = Qt.Orientation.Horizontal) -> QSplitter:
    """Parts that the user can resize, each with the size that it starts from."""
    result = QSplitter(way, childrenCollapsible=False)
    for part in parts:
        result.addWidget(part)
    result.setSizes(list(parts.values()))
    return result


def scrolled(content: QWidget) -> QScrollArea:
    """Lets `content` scroll where the screen is too small for it."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def _fill(layout: _Box, parts: tuple[QWidget | QLayout | None, ...], spacing: int) -> _Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
