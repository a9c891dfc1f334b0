"""The strips that are stacked above and below a figure, and the plainest of them: words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QTextLayout, QTextOption

from gtodesk.drawing.shapes import fill_rounded
from gtodesk.drawing.text import RIGHT, draw_text, text_width
from gtodesk.theme.colours import Theme, mix
from gtodesk.theme.fonts import font

GAP = 10
_NOTE_PADDING = 10


class Block(Protocol):
    def height(self, width: float) -> float: ...

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None: ...


def stack_height(blocks: Sequence[Block], width: float) -> float:
    """With a gap for each block."""
    return sum(block.height(width) + GAP for block in blocks)


def paint_stack(painter: QPainter, blocks: Sequence[Block], box: QRectF, theme: Theme) -> None:
    """From the top of the box down."""
    y = box.y()
    for block in blocks:
        height = block.height(box.width())
        block.paint(painter, QRectF(box.x(), y, box.width(), height), theme)
        y += height + GAP


def wrap(text: str, width: float, pixels: float) -> list[str]:
    """Break between words, and inside a word that is wider than a line."""
    lines = []
    for paragraph in text.strip().expandtabs(4).splitlines():
        layout = QTextLayout(paragraph, font(pixels))
        options = layout.textOption()
        options.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(options)
        units = paragraph.encode("utf-16-le", "replace")  # Qt counts in UTF-16
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, end = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
            lines.append(units[start:end].decode("utf-16-le", "replace").rstrip())
        layout.endLayout()
    return lines


@dataclass(frozen=True)
class Paragraph:
    text: str
    pixels: int = 14
    ink: Callable[[Theme], QColor] = lambda theme: theme.text

    @property
    def line_height(self) -> int:
        return round(1.45 * self.pixels)

    def lines(self, width: float) -> list[str]:
        return wrap(self.text, width, self.pixels)

    def height(self, width: float) -> float:
        return len(self.lines(width)) * self.line_height

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        for row, line in enumerate(self.lines(box.width())):
            place = QRectF(box.x(), box.y() + row * self.line_height, box.width() + 4, self.line_height)
            draw_text(painter, place, line, self.ink(theme), self.pixels)


@dataclass(frozen=True)
class Note:
    """The user's words, on a tint that sets them apart from the solver's."""

    text: str

    def height(self, width: float) -> float:
        return Paragraph(self.text).height(width - 2 * _NOTE_PADDING) + 2 * _NOTE_PADDING

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        fill_rounded(painter, box, mix(theme.panel, theme.accent, 0.12), 6)
        inner = box.adjusted(_NOTE_PADDING, _NOTE_PADDING, -_NOTE_PADDING, -_NOTE_PADDING)
        Paragraph(self.text).paint(painter, inner, theme)


@dataclass(frozen=True)
class Headline:
    """A title, and lesser words in the room that it leaves on its right."""

    title: str
    aside: str = ""
    pixels: int = 20

    def height(self, width: float) -> float:
        return self.pixels + 6

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        draw_text(painter, box, self.title, theme.text, self.pixels, bold=True)
        rest = box.adjusted(text_width(self.title, self.pixels, True) + 20, 0, 0, 0)
        draw_text(painter, rest, self.aside, theme.muted, 13, RIGHT)
