"""The small signs that stand beside a node."""

import enum
from collections.abc import Collection

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.shapes import fill_rounded, outline
from gtodesk.theme.colours import Theme

MARK_SIZE = 13


class Mark(enum.Enum):
    NOTE = "Has a note"
    LOCK = "Locked"


def draw_marks(painter: QPainter, box: QRectF, marks: Collection[Mark], theme: Theme) -> None:
    """At the right end of `box`."""
    for index, mark in enumerate(marks, 1):
        x, y = round(box.right()) - index * MARK_SIZE + 4, round(box.center().y()) - 5
        if mark is Mark.LOCK:
            outline(painter, QRectF(x + 1, y - 1, 7, 9), theme.warning, 1.4, 3)
            fill_rounded(painter, QRectF(x, y + 4, 9, 7), theme.warning, 1.5)
        else:
            fill_rounded(painter, QRectF(x, y, 9, 11), theme.accent, 1.5)
            painter.setPen(theme.on_accent)
            painter.drawLines([QLineF(x + 2, y + down, x + 6, y + down) for down in (3, 5, 7)])
