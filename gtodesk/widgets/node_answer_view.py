"""The answer that leads a node: where the hand stands, a headline, and a few lines below it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.drawing import draw_text, split_rows, text_width
from gtodesk.model.node_answers import Answer
from gtodesk.widgets.basics import plain_tooltip
from gtodesk.widgets.style import current_theme

_LINE = 17


class NodeAnswerView(QWidget):
    """Its height does not follow its text, so that nothing below it moves from node to node."""

    def __init__(self) -> None:
        super().__init__()
        self.situation, self.answer = "", Answer("", [])
        self.set_compact(False)

    def set_compact(self, is_compact: bool) -> None:
        self._is_compact = is_compact
        self.setFixedHeight(18 + 3 * (_LINE - 2) if is_compact else 42 + 4 * _LINE)

    def show_answer(self, situation: str, answer: Answer) -> None:
        self.situation, self.answer = situation, answer
        text = "\n".join(filter(None, [situation, answer.headline, *answer.lines]))
        self.setAccessibleName(text)
        self.setToolTip(plain_tooltip(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, rest, (headline, lines) = current_theme(), QRectF(self.rect()), self.answer
        is_compact = self._is_compact
        with QPainter(self) as painter:
            if not is_compact:
                row, rest = split_rows(rest, 15)
                draw_text(painter, row, self.situation, theme.muted, 11)
            row, rest = split_rows(rest, 18 if is_compact else 27)
            sizes = range(14 if is_compact else 18, 11, -1)
            pixels = next((size for size in sizes if text_width(headline, size, True) <= row.width()), 12)
            draw_text(painter, row, headline, theme.text, pixels, bold=True)
            for line in lines[: 3 if is_compact else 4]:
                row, rest = split_rows(rest, _LINE - 2 * is_compact)
                draw_text(painter, row, _cut(line, row.width(), 12 - is_compact), theme.text, 12 - is_compact)


def _cut(line: str, width: float, pixels: int) -> str:
    """A list loses whole items."""
    while ", " in line and text_width(line, pixels) > width:
        line = line.rpartition(", ")[0] + "…"
    return line
