"""Lines of text. Nothing here reads markup, so users' words are safe to pass."""

import functools
import re
from typing import cast

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gtodesk.theme.cards import draw_card_text
from gtodesk.theme.colours import Theme
from gtodesk.theme.fonts import font
from gtosolver.poker.cards import parse_cards

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_cards_in = functools.cache(parse_cards)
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
    # A grid or a table has hundreds of these. Placing the baseline ourselves spares Qt a layout for each.
    pixels = round(pixels)
    face, metrics = _font(pixels, bold)
    left, top, room, height = cast(tuple[float, float, float, float], box.getRect())
    if text_width(text, pixels, bold) > room + 1:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 1)
    across, down, line_height, ascent = _placing(align, pixels, bold)
    x, y = (
        left + across * (room - text_width(text, pixels, bold)),
        top + down * (height - line_height) + ascent,
    )
    painter.setFont(face)
    painter.setPen(colour)
    painter.drawText(QPointF(x, round(y)), " ".join(text.splitlines()))


@functools.cache
def _placing(align: Qt.AlignmentFlag, pixels: int, bold: bool) -> tuple[float, float, float, float]:
    """The shares of the spare width and height that come before the text, then its height and ascent."""
    flag, metrics = Qt.AlignmentFlag, _font(pixels, bold)[1]
    across = 1.0 if align & flag.AlignRight else 0.5 if align & flag.AlignHCenter else 0.0
    down = 1.0 if align & flag.AlignBottom else 0.5 if align & flag.AlignVCenter else 0.0
    return across, down, metrics.height(), metrics.ascent()


def draw_cards_or_text(painter: QPainter, box: QRectF, text: str, theme: Theme, pixels: float = 12) -> None:
    if _CARDS.fullmatch(text):
        draw_card_text(painter, box.left(), box.center().y(), _cards_in(text), theme, pixels)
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
