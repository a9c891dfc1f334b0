"""Playing cards and suits. Suits are paths, so an exported picture needs no font that has them."""

import functools
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from gtodesk.theme.colours import Theme, mix
from gtodesk.theme.fonts import font
from gtosolver.poker.cards import RANKS

CARD_ASPECT = 0.74


def draw_suit(painter: QPainter, box: QRectF, suit: int, colour: QColor) -> None:
    """Fill the largest square centred in `box`."""
    side = min(box.width(), box.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.center() - QPointF(side, side) / 2)
    painter.scale(side / 100, side / 100)
    painter.fillPath(_suit_path(suit), colour)
    painter.restore()


def draw_card(painter: QPainter, box: QRectF, card: int | None, theme: Theme, dim: bool = False) -> None:
    """A card in its suit's colour, or an empty slot for None. In a wide box the suit is beside the rank."""
    radius = min(box.width(), box.height()) * 0.16
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if card is None:
        painter.setPen(QPen(theme.faint, 1, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    else:
        face = theme.card_face(card & 3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mix(theme.panel, face, 0.2) if dim else face)
        painter.drawRoundedRect(box, radius, radius)
        _draw_pips(painter, box, card, theme.faint if dim else QColor("white"))
    painter.restore()


def draw_card_text(
    painter: QPainter, x: float, centre_y: float, cards: Iterable[int], theme: Theme, pixels: float = 13
) -> float:
    """Write cards in a line of text, each in its suit's ink, and return where they end."""
    painter.save()
    painter.setFont(font(pixels, bold=True))
    metrics = QFontMetricsF(painter.font())
    side = metrics.capHeight() * 1.1
    for card in cards:
        rank, ink = RANKS[card >> 2], theme.suit(card & 3)
        painter.setPen(ink)
        painter.drawText(QPointF(x, centre_y + metrics.capHeight() / 2), rank)
        x += metrics.horizontalAdvance(rank) + 0.04 * pixels
        draw_suit(painter, QRectF(x, centre_y - side / 2, side, side), card & 3, ink)
        x += side + 0.14 * pixels
    painter.restore()
    return x


def _draw_pips(painter: QPainter, box: QRectF, card: int, ink: QColor) -> None:
    x, y, width, height = box.x(), box.y(), box.width(), box.height()
    if width > height:
        pixels = min(0.62 * height, 0.46 * width)
        rank_box = QRectF(x + width / 2 - 0.9 * pixels, y, pixels, height)
        suit_box = QRectF(x + width / 2 + 0.1 * pixels, y, 0.75 * pixels, height)
    else:
        pixels = 0.5 * height
        rank_box = QRectF(x, y + 0.02 * height, width, 0.56 * height)
        suit_box = QRectF(x, y + 0.57 * height, width, 0.33 * height)
    painter.setPen(ink)
    painter.setFont(font(pixels, bold=True))
    painter.drawText(rank_box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, RANKS[card >> 2])
    draw_suit(painter, suit_box, card & 3, ink)


@functools.cache
def _suit_path(suit: int) -> QPainterPath:
    """The outline in a square of side 100."""
    return (_club, _diamond, _heart, _spade)[suit]()


def _mirrored(top: float, *curves: tuple[float, float, float, float, float, float]) -> QPainterPath:
    """A symmetric shape from the cubic curves of its right half, which start and end on the axis."""
    path = QPainterPath(QPointF(50, top))
    starts = [(50.0, top)] + [curve[4:] for curve in curves[:-1]]
    for curve in curves:
        path.cubicTo(*curve)
    for (x1, y1, x2, y2, _, _), (x, y) in zip(reversed(curves), reversed(starts), strict=True):
        path.cubicTo(100 - x2, y2, 100 - x1, y1, 100 - x, y)
    return path


def _stem() -> QPainterPath:
    return _mirrored(45, (53, 70, 55, 88, 68, 100), (60, 100, 55, 100, 50, 100))


def _heart() -> QPainterPath:
    return _mirrored(24, (58, -4, 98, -2, 98, 33), (98, 58, 66, 74, 50, 98))


def _diamond() -> QPainterPath:
    return _mirrored(0, (62, 19, 76, 36, 91, 50), (76, 64, 62, 81, 50, 100))


def _spade() -> QPainterPath:
    return _mirrored(0, (64, 22, 96, 36, 96, 59), (96, 86, 60, 88, 50, 62)).united(_stem())


def _club() -> QPainterPath:
    path = _stem()
    for x, y, radius in ((50, 23, 23), (24, 58, 23), (76, 58, 23), (50, 50, 12)):
        leaf = QPainterPath()
        leaf.addEllipse(QPointF(x, y), radius, radius)
        path = path.united(leaf)
    return path
