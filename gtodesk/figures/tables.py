"""Tables: the painting of a cell, which the table widget shares, and a whole table as a figure."""

import functools
import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gtodesk.figures.drawing import (
    CENTRE,
    LEFT,
    RIGHT,
    action_colours,
    draw_cards_or_text,
    draw_strategy_bar,
    draw_text,
    fill_rounded,
    text_width,
    zoomed,
)
from gtodesk.figures.theme import Theme, mix_colours, text_colour_on
from gtodesk.model.labels import CHANGE_KINDS, MONEY_KINDS, PlainLabels, TableLabels
from gtosolver.reports import Column, ColumnKind, ReportTable

ROW_HEIGHT = 22
HEADING_HEIGHT = 31
PADDING = 4
_BAR_WIDTH = 44
_MEASURED_ROWS = 40
_GRADE_HEAT = {"Best": 1, "Correct": 0.82, "Inaccuracy": 0.5, "Mistake": 0.25, "Blunder": 0}
_DIGITS = frozenset("123456789")


@dataclass(frozen=True, eq=False)
class TableFigure:
    """As a picture it shows the first rows, and says how many it leaves out."""

    title: str
    rows: ReportTable
    labels: TableLabels

    @property
    def aspect(self) -> float:
        return max(0.5, sum(self._widths()) / (ROW_HEIGHT * (min(len(self.rows), _MEASURED_ROWS) + 2.5)))

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        widths = self._widths()
        with zoomed(painter, box, min(box.width() / max(1, sum(widths)), 1.0)) as inner:
            max_rows = int((inner.height() - HEADING_HEIGHT) // ROW_HEIGHT)
            shown = len(self.rows) if len(self.rows) <= max_rows else max(0, max_rows - 1)
            painter.translate(0, HEADING_HEIGHT)
            for row in range(-1, shown):
                self._paint_row(painter, row, [each * inner.width() / sum(widths) for each in widths], theme)
            if shown < len(self.rows):
                last = QRectF(0, shown * ROW_HEIGHT, inner.width(), ROW_HEIGHT)
                draw_text(painter, last, f"and {len(self.rows) - shown} more", theme.muted, 11, CENTRE)

    def table(self) -> ReportTable:
        return self.rows

    def describe(self, box: QRectF, point: QPointF) -> str:
        return ""

    def _widths(self) -> list[float]:
        return [column_width(self.rows, column, self.labels) for column in self.rows.columns]

    def _paint_row(self, painter: QPainter, row: int, widths: list[float], theme: Theme) -> None:
        """Row -1 is the headings."""
        x, y = 0.0, row * ROW_HEIGHT
        if row >= 0:
            painter.fillRect(QRectF(0, y, sum(widths), ROW_HEIGHT), row_colour(self.rows, row, theme))
        for column, width in zip(self.rows.columns, widths, strict=True):
            if row < 0:
                cell = QRectF(x, -HEADING_HEIGHT, width, HEADING_HEIGHT)
                draw_heading_cell(painter, cell, self.rows, column, self.labels, theme, theme.muted)
            else:
                draw_cell(
                    painter, QRectF(x, y, width, ROW_HEIGHT), self.rows, row, column, self.labels, theme
                )
            x += width


def column_width(table: ReportTable, column: Column, labels: TableLabels) -> float:
    """The narrowest that fits. It does not follow the values, which move while solving."""
    if column.kind is ColumnKind.MIX:
        content = float(_BAR_WIDTH)
    elif column.is_text:
        content = max((text_width(text, 12, True) for text in column.values[:_MEASURED_ROWS]), default=0)
        if column.kind is ColumnKind.CARDS:
            content = max(content + 8, 44)  # suits are wide
        content = min(content + 8 * (column.kind is ColumnKind.GRADE), 160)
    elif isinstance(labels, PlainLabels):
        texts = (labels.value(column.kind, value) for value in column.values[:_MEASURED_ROWS])
        content = max((text_width(_zeros(text), 12, True) for text in texts), default=0)
    elif column.kind in MONEY_KINDS:
        content = text_width("-" + _zeros(labels.value(ColumnKind.MONEY, 3 * labels.money.pot)), 12, True)
    else:
        content = text_width("000.00" if column.kind is ColumnKind.NUMBER else "100.0%", 12, True)
    heading = max(text_width(line, 11, True) for line in _in_two_lines(labels.heading(table, column)))
    return max(content, heading) + 2 * PADDING


@functools.lru_cache(maxsize=256)
def _in_two_lines(heading: str) -> tuple[str, ...]:
    """Broken at the space that makes it narrowest, though never between an amount and its unit."""
    spaces = [match.start() for match in re.finditer(r" (?!bb\b)", heading)]
    breaks = [(heading[:space], heading[space + 1 :]) for space in spaces]
    return min(
        breaks, key=lambda lines: max(text_width(line, 11, True) for line in lines), default=(heading,)
    )


def _zeros(text: str) -> str:
    return "".join("0" if letter.isdigit() else letter for letter in text)


def draw_heading_cell(
    painter: QPainter,
    box: QRectF,
    table: ReportTable,
    column: Column,
    labels: TableLabels,
    theme: Theme,
    text_colour: QColor,
) -> None:
    align = LEFT if column.is_text or column.kind is ColumnKind.MIX else RIGHT
    heading, width = labels.heading(table, column), box.width() - 2 * PADDING
    lines = (heading,) if text_width(heading, 11, True) <= width else _in_two_lines(heading)
    for above, line in enumerate(reversed(lines)):
        rect = QRectF(box.x() + PADDING, box.bottom() - 18 - 12 * above, width, 13)
        draw_text(painter, rect, line, text_colour, 11, align, bold=True)
    if column.action is None:
        painter.fillRect(QRectF(box.x(), box.bottom() - 1, box.width(), 1), theme.border)
    else:
        colour = action_colours(table.actions, theme)[column.action]
        painter.fillRect(QRectF(box.x() + 1, box.bottom() - 3, box.width() - 2, 3), colour)


def row_colour(table: ReportTable, row: int, theme: Theme) -> QColor:
    if row < table.totals:
        return theme.raised
    return _stripe(theme) if (row - table.totals) % 2 else theme.panel


@functools.cache
def _stripe(theme: Theme) -> QColor:
    return mix_colours(theme.panel, theme.raised, 0.35)


def draw_cell(
    painter: QPainter,
    box: QRectF,
    table: ReportTable,
    row: int,
    column: Column,
    labels: TableLabels,
    theme: Theme,
) -> None:
    inner, value, is_total = box.adjusted(PADDING, 0, -PADDING, 0), column.values[row], row < table.totals
    if table.starts_section(row):
        painter.fillRect(QRectF(box.x(), box.y(), box.width(), 1), theme.faint)
    painter.setOpacity(0.4 if table.is_faint(row) else 1)
    if column.kind is ColumnKind.MIX:
        bar = inner.adjusted(0, 5, 0, -5)
        painter.fillRect(bar, theme.empty)
        draw_strategy_bar(painter, bar, value.tolist(), action_colours(table.actions, theme))
    elif column.kind is ColumnKind.CARDS and not is_total:
        draw_cards_or_text(painter, inner, value, theme)
    elif column.kind is ColumnKind.GRADE and value:
        badge, fill = (
            inner.adjusted(0, 2, text_width(value, 12, True) + 10 - inner.width(), -2),
            grade_fill(value, theme),
        )
        fill_rounded(painter, badge, fill)
        draw_text(painter, badge, value, text_colour_on(fill), 12, CENTRE, bold=True)
    elif column.is_text:
        draw_text(painter, inner, value, theme.text, bold=is_total)
    else:
        text = labels.value(column.kind, value)
        colour = _value_colour(column.kind, text, theme)
        draw_text(painter, box.adjusted(0, 0, -PADDING, 0), text, colour, 12, RIGHT, is_total)
    painter.setOpacity(1)


def grade_fill(label: str, theme: Theme) -> QColor:
    return theme.heat(_GRADE_HEAT[label])


def _value_colour(kind: ColumnKind, text: str, theme: Theme) -> QColor:
    if _DIGITS.isdisjoint(text):
        return theme.faint
    if kind in CHANGE_KINDS:
        return mix_colours(theme.heat(float(not text.startswith("-"))), theme.text, 0.25)
    return theme.text
