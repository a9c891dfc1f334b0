"""The grade of the last decision with each action's mix and EV."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.drawing.labels import Labels, percent
from gtodesk.drawing.shapes import action_colours, fill_rounded, outline
from gtodesk.drawing.text import CENTRE, RIGHT, columns_of, draw_cards_or_text, draw_text, rows_of, text_width
from gtodesk.pages.trainer.score import grade_colour
from gtodesk.state.units import DASH
from gtodesk.theme.colours import Theme, mix, text_on
from gtodesk.theme.style import current_theme
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.solution.reports.remarks import remarks
from gtosolver.solution.reports.table import Kind
from gtosolver.training.grading import Verdict, is_trained
from gtosolver.training.hand import Hand

_HEAD, _CAPTIONS, _ROW, _NOTE = 40, 20, 25, 20
_NUMBER_WIDTH = 62
_VISIBLE_GAP = 0.001


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.judged: tuple[Hand, Verdict] | None = None
        self.setMinimumWidth(290)
        self.show_verdict(None)

    def show_verdict(self, judged: tuple[Hand, Verdict] | None) -> None:
        self.judged = judged
        rows = max(3, len(judged[1].evs) if judged else 0)
        self.setFixedHeight(_HEAD + _CAPTIONS + rows * _ROW + _NOTE)
        self.setAccessibleName(f"{judged[1].grade.value}. {_loss_text(judged[1])}" if judged else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        with QPainter(self) as painter:
            if self.judged is None:
                draw_text(painter, box, "Act, and see how the solution plays it.", theme.muted, 13, CENTRE)
                return
            hand, verdict = self.judged
            head, rest = rows_of(box, _HEAD)
            _draw_head(painter, head, hand, verdict, theme)
            captions, rest = rows_of(rest, _CAPTIONS)
            for place, caption in zip(_columns(captions)[1:], ("Played", "EV", "Gap"), strict=True):
                draw_text(painter, place, caption, theme.muted, 11, RIGHT)
            for action in range(len(verdict.evs)):
                line, rest = rows_of(rest, _ROW)
                _draw_action(painter, line.adjusted(0, 1, 0, -1), verdict, action, theme)
            draw_text(painter, rows_of(rest, _NOTE)[0], _note(verdict), theme.warning, 11)


def _loss_text(verdict: Verdict) -> str:
    money = Labels.of(verdict.view).money
    return f"{money.text(verdict.loss)} of EV lost" if verdict.loss else "No EV lost"


def _note(verdict: Verdict) -> str:
    view = verdict.view
    if not is_trained(view, verdict.hand):
        return "The solve has not settled this rare spot yet: graded by EV alone."
    if verdict.roll is not None and verdict.best != verdict.action:
        return f"A roll of {verdict.roll} calls for: {Labels.of(view).action(view.actions[verdict.best])}"
    if verdict.grade.is_right and verdict.costs[verdict.action] > _VISIBLE_GAP * view.pot:
        return "The gap comes from the solve's own inaccuracy."
    return " ".join(remark.brief for remark in remarks(view))


def _draw_head(painter: QPainter, box: QRectF, hand: Hand, verdict: Verdict, theme: Theme) -> None:
    face, word = grade_colour(verdict.grade, theme), verdict.grade.value
    badge = QRectF(box.x(), box.y() + 2, max(84, text_width(word, 15, True) + 26), box.height() - 6)
    fill_rounded(painter, badge, face, 8)
    draw_text(painter, badge, word, text_on(face), 15, CENTRE, bold=True)
    upper, lower = rows_of(box.adjusted(badge.width() + 10, 1, 0, -3), 19)
    draw_text(painter, upper, _loss_text(verdict), theme.text, 14, bold=True)
    street = f"{STREET_NAMES[verdict.view.node.street]}, with "
    draw_text(painter, lower, street, theme.muted)
    draw_cards_or_text(painter, lower.adjusted(text_width(street), 0, 0, 0), hand.name(hand.seat), theme)


def _columns(line: QRectF) -> list[QRectF]:
    name = line.adjusted(8, 0, -3 * _NUMBER_WIDTH + 6, 0)
    numbers = QRectF(line.right() - 3 * _NUMBER_WIDTH - 8, line.y(), 3 * _NUMBER_WIDTH, line.height())
    return [name, *columns_of(numbers, 3)]


def _draw_action(painter: QPainter, line: QRectF, verdict: Verdict, action: int, theme: Theme) -> None:
    view, share, is_taken = verdict.view, float(verdict.frequencies[action]), action == verdict.action
    labels, colour = Labels.of(view), action_colours(view.actions, theme)[action]
    fill_rounded(painter, line, mix(theme.panel, theme.raised, 0.6), 5)
    fill_rounded(
        painter, line.adjusted(0, 0, (share - 1) * line.width(), 0), mix(theme.panel, colour, 0.45), 5
    )
    texts = (
        percent(share),
        labels.value(Kind.MONEY, verdict.evs[action]),
        labels.value(Kind.MONEY, -verdict.costs[action]) if verdict.costs[action] else DASH,
    )
    name, *places = _columns(line)
    draw_text(painter, name, labels.action(view.actions[action]), theme.text, bold=is_taken)
    for place, text in zip(places, texts, strict=True):
        draw_text(painter, place, text, theme.text, 12, RIGHT, is_taken)
    if is_taken:
        outline(painter, line, theme.text, 1.5, 5)
