"""How far a picture's numbers can be trusted. A picture travels without the window's notices."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.text import RIGHT, draw_text, text_width
from gtodesk.pictures.blocks import Paragraph
from gtodesk.theme.colours import Theme
from gtosolver.solution.reports.remarks import origin_remark, rarity
from gtosolver.solution.reports.runouts import Runouts
from gtosolver.solution.view import NodeView


def cautions(view: NodeView, shown: NodeView | Runouts) -> list[str]:
    """`shown` is what the figure draws, which for runouts is a street further than the view."""
    found = rarity(view), origin_remark(view, shown.origin, shown.node.street)
    return [remark.full for remark in found if remark]


def accuracy_text(view: NodeView) -> str:
    """The exploitability reached, and whatever makes the game differ from a plain one."""
    spot, accuracy = view.spot, view.accuracy
    if accuracy is None:
        facts = ["Exploitability not measured"]
    else:
        percent = accuracy.exploitability_percent
        reached = "under 0.001" if percent < 0.001 else f"{percent:.{3 if percent < 0.1 else 2}f}"
        facts = [f"Exploitability {reached}% of the starting pot"]
        if accuracy.iteration:
            facts[0] += f" at iteration {accuracy.iteration:,}"
    if spot.locks:
        facts.append(f"{len(spot.locks)} lock{'s' * (len(spot.locks) > 1)}")
    if spot.rake:
        cap = "" if spot.rake.cap is None else f", cap {spot.amount_text(float(spot.rake.cap))}"
        facts.append(f"rake {float(100 * spot.rake.rate):g}%{cap}")
    return " · ".join(facts)


@dataclass(frozen=True)
class Footer:
    """Small print below a rule, with the product's name or a page number on the right."""

    text: str
    mark: str

    def height(self, width: float) -> float:
        return 7 + max(16, self._words.height(width - self._mark_width))

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        painter.fillRect(QRectF(box.x(), box.y(), box.width(), 1), theme.border)
        self._words.paint(painter, box.adjusted(0, 7, -self._mark_width, 0), theme)
        last_row = QRectF(box.x(), box.bottom() - 16, box.width(), 16)
        draw_text(painter, last_row, self.mark, theme.muted, 11, RIGHT, bold=True)

    @property
    def _words(self) -> Paragraph:
        return Paragraph(self.text, 11, lambda theme: theme.muted)

    @property
    def _mark_width(self) -> float:
        return text_width(self.mark, 11, True) + 16
