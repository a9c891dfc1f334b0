"""The score of a sitting."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.drawing.labels import percent
from gtodesk.drawing.shapes import draw_mix, fill_rounded
from gtodesk.drawing.text import CENTRE, columns_of, draw_text, rows_of
from gtodesk.state.preferences import preferences
from gtodesk.state.units import DASH
from gtodesk.theme.colours import Theme, mix
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import plain_tip
from gtosolver.spot.spot import Spot
from gtosolver.training.grading import Grade
from gtosolver.training.leaks import Tally


def grade_colour(grade: Grade, theme: Theme) -> QColor:
    levels = {
        Grade.BEST: 1,
        Grade.CORRECT: 0.82,
        Grade.INACCURACY: 0.5,
        Grade.MISTAKE: 0.25,
        Grade.BLUNDER: 0,
    }
    return theme.heat(levels[grade])


class Figures(QWidget):
    """A few large numbers, each under its caption."""

    def __init__(self) -> None:
        super().__init__()
        self.figures: dict[str, str] = {}
        self.setFixedHeight(58)

    def show_figures(self, figures: dict[str, str]) -> None:
        self.figures = figures
        self.setAccessibleName(". ".join(f"{name}: {value}" for name, value in figures.items()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        with QPainter(self) as painter:
            fill_rounded(painter, box, mix(theme.panel, theme.raised, 0.6), 8)
            places = columns_of(box.adjusted(4, 7, -4, -10), max(1, len(self.figures)))
            for place, (name, value) in zip(places, self.figures.items(), strict=False):
                upper, lower = rows_of(place, 16)
                draw_text(painter, upper, name, theme.muted, 11, CENTRE)
                draw_text(painter, lower, value, theme.text, 17, CENTRE, bold=True)


class ScoreCard(Figures):
    """With a bar of the grades along its foot."""

    def __init__(self) -> None:
        super().__init__()
        self._shares: Sequence[float] = [0.0] * len(Grade)

    def show_tally(self, tally: Tally, spot: Spot) -> None:
        count = tally.grades.total()
        self._shares = [tally.grades[grade] / max(1, count) for grade in reversed(Grade)]
        self.setToolTip(plain_tip("\n".join(f"{grade.value}: {tally.grades[grade]}" for grade in Grade)))
        self.show_figures(
            {
                "Hands": f"{len(tally.deals):,}",
                "Right": percent(tally.share_right, decimals=0) if count else DASH,
                "Lost per 100": preferences.money(spot).text(tally.rate) if count else DASH,
            }
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours = [grade_colour(grade, current_theme()) for grade in reversed(Grade)]
        with QPainter(self) as painter:
            draw_mix(painter, QRectF(10, self.height() - 8, self.width() - 20, 3), self._shares, colours)
