"""Lines of text. Nothing here reads markup, so users' words are safe to pass."""

import functools
import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gtodesk.theme.cards import draw_card_text
from gtodesk.theme.colours import Theme
from gtodesk.theme.fonts import font
from gtosolver.poker.cards import parse_cards

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_CARDS = re.compile(r"([2-9TJQKA][cdhs])+")


@functools.cache
def _font(pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    made = font(pixels, bold)
    return made, QFontMetricsF(made)


@functools.lru_cache(maxsize=4096)
def text_width(text: str, pixels: float = 12, bold: bool = False) -> float:
    return _font(round(pixels), bold)[1].horizontalAdvance(text)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: QColor,
    pixels: float = 12,
    align: Qt.AlignmentFlag = LEFT,
    bold: bool = False,
) -> None:
    """One line, cut short with an ellipsis where it does not fit."""
    face, metrics = _font(round(pixels), bold)
    if text_width(text, round(pixels), bold) > box.width() + 1:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.setFont(face)
    painter.setPen(colour)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, text)


def draw_cards_or_text(painter: QPainter, box: QRectF, text: str, theme: Theme, pixels: float = 12) -> None:
    if _CARDS.fullmatch(text):
        draw_card_text(painter, box.left(), box.center().y(), parse_cards(text), theme, pixels)
    else:
        draw_text(painter, box, text, theme.text, pixels)


def rows_of(box: QRectF, height: float, gap: float = 0) -> tuple[QRectF, QRectF]:
    """Split into an upper and a lower part. A negative height is that of the lower one."""
    upper = height if height >= 0 else box.height() + height - gap
    return QRectF(box.x(), box.y(), box.width(), upper), box.adjusted(0, upper + gap, 0, 0)


def columns_of(box: QRectF, count: int, gap: float = 0) -> list[QRectF]:
    """Split into equal parts side by side."""
    pitch = (box.width() + gap) / count
    return [QRectF(box.x() + index * pitch, box.y(), pitch - gap, box.height()) for index in range(count)]
