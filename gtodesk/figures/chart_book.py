"""The book of preflop charts: a PDF of every decision that comes up often enough, six to a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gtodesk.figures.annotations import (
    Footer,
    Headline,
    departure_blocks,
    departures,
    paint_stack,
    stack_height,
)
from gtodesk.figures.drawing import RIGHT, draw_text, split_columns, split_rows, text_width
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.picture import PRODUCT, render_pdf
from gtodesk.figures.study_sheet import PAPER
from gtodesk.figures.theme import Theme
from gtodesk.model.labels import PreflopLabels, percent
from gtodesk.model.preflop_texts import accuracy_facts, story_text
from gtosolver.errors import InputError
from gtosolver.files import FileKind, atomic_write, check_output
from gtosolver.preflop import PreflopSolution, PreflopView
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports import ChartLine

_COLUMNS, _ROWS = 3, 2
_MARGIN, _GAP = 24, 14


@dataclass(frozen=True, eq=False)
class ChartBook:
    solution: PreflopSolution
    lines: Sequence[ChartLine]
    threshold: float
    """That `lines` were chosen by."""
    caption: str = ""

    @cached_property
    def pages(self) -> list[list[ChartLine]]:
        """Each section starts a page."""
        sections, size = (
            (list(each) for _, each in groupby(self.lines, lambda it: it.section)),
            _COLUMNS * _ROWS,
        )
        return [charts[start : start + size] for charts in sections for start in range(0, len(charts), size)]

    def page(self, index: int) -> "_ChartPage":
        charts = [(chart, self.solution.view(chart.line, values=False)) for chart in self.pages[index]]
        reach = f"Every decision that comes up in 1 hand in {1 / self.threshold:,.0f} or more."
        facts = " ".join([*(f"{fact.rstrip('.')}." for fact in accuracy_facts(charts[0][1])), reach])
        return _ChartPage(charts, Footer(f"{self.caption}\n{facts}".strip(), f"{PRODUCT} · {index + 1}"))

    def save(self, path: Path, theme: Theme, progress: ProgressToken = NO_PROGRESS) -> None:
        """Cancelling leaves `path` as it was."""
        if not self.lines:
            raise InputError("There would be no charts: nobody has a choice that often.")
        check_output(path, FileKind.PICTURE)

        def pages() -> Iterator[_ChartPage]:
            for index in range(len(self.pages)):
                progress.report(index / len(self.pages))
                yield self.page(index)

        with atomic_write(path) as file:
            file.write(render_pdf(pages(), f"{self.solution.game.title}: preflop charts", PAPER, theme))


@dataclass(frozen=True, eq=False)
class _ChartPage:
    charts: Sequence[tuple[ChartLine, PreflopView]]
    footer: Footer

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        box = box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        first, view = self.charts[0]
        above = [Headline(first.section, view.game.title), *departure_blocks(departures(view))]
        body = box.adjusted(0, stack_height(above, box.width()), 0, -stack_height([self.footer], box.width()))
        paint_stack(painter, above, box, theme)
        paint_stack(painter, [self.footer], body.translated(0, body.height() + 10), theme)
        rows = split_rows(body, (body.height() - _GAP) // _ROWS, gap=_GAP)
        places = [place for row in rows for place in split_columns(row, _COLUMNS, gap=_GAP)]
        for (chart, view), place in zip(self.charts, places, strict=False):
            heading, grid = split_rows(place, 20)
            seat = view.position.state.actor
            _draw_heading(painter, heading, view, chart.frequency, theme)
            HandGrid(view, PreflopLabels.of(view), seat, marked=view.locked).paint(painter, grid, theme)


def _draw_heading(painter: QPainter, box: QRectF, view: PreflopView, frequency: float, theme: Theme) -> None:
    """The line comes first for room: how often it happens is told only where that fits too."""
    name = view.game.seats[view.position.state.actor]
    draw_text(painter, box, name, theme.text, 14, bold=True)
    box = box.adjusted(text_width(name, 14, True) + 8, 0, 0, 0)
    full, brief = (story_text(view.game, view.position, is_brief) for is_brief in (False, True))
    story = f"after {full}" if full else "first in"
    story = story if text_width(story, 11) <= box.width() else f"after {brief}"
    draw_text(painter, box, story, theme.text, 11 if text_width(story, 11) <= box.width() else 9)
    often = f"{percent(frequency, decimals=1 + (frequency < 0.01))} of hands"
    if text_width(story, 11) + text_width(often, 10) + 10 <= box.width():
        draw_text(painter, box, often, theme.muted, 10, RIGHT)
