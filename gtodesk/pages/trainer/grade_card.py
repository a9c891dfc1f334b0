"""A decision's grade, with how often the drill's strategy takes each action and what each is worth."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gtodesk.figures.drawing import (
    CENTRE,
    RIGHT,
    action_colours,
    draw_cards_or_text,
    draw_text,
    fill_rounded,
    outline,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, mix_colours, text_colour_on
from gtodesk.model.drill_texts import DrillTexts
from gtodesk.model.labels import NodeLabels, percent
from gtodesk.model.preferences import DASH
from gtodesk.pages.trainer.drill_tab import grade_colour, hand_labels
from gtodesk.widgets.style import current_theme
from gtosolver.reports import STREET_NAMES, ColumnKind, remarks
from gtosolver.solution import NodeView
from gtosolver.training import (
    PREFLOP,
    AnyHand,
    GradedDecision,
    is_trained,
)

GRADE_HEIGHT = 40
_CAPTIONS_HEIGHT, _ACTION_HEIGHT, _NOTE_HEIGHT = 18, 23, 18
_FREQUENCY_WIDTH, _NUMBER_WIDTH = 48, 62
_VISIBLE_GAP = 0.001


class GradeCard(QWidget):
    """The last decision's grade, and each action's frequency, EV and gap to the best."""

    def __init__(self) -> None:
        super().__init__()
        self.graded: tuple[AnyHand, GradedDecision] | None = None
        self.setMinimumWidth(310)
        self.show_grade(None, DrillTexts())

    def show_grade(self, graded: tuple[AnyHand, GradedDecision] | None, texts: DrillTexts) -> None:
        self.graded = graded
        self.prompt, self.captions = (
            f"Act, and see how {texts.phrase} plays it.",
            (texts.strategy, "EV", "EV loss"),
        )
        rows = max(3, len(graded[1].evs) if graded else 0)
        self.setFixedHeight(GRADE_HEIGHT + _CAPTIONS_HEIGHT + rows * _ACTION_HEIGHT + _NOTE_HEIGHT)
        self.setAccessibleName(f"{graded[1].grade.value}. {_loss_text(*graded)}" if graded else "")
        self.setAccessibleDescription(_grade_note(*graded) if graded else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        with QPainter(self) as painter:
            if self.graded is None:
                draw_text(painter, box, self.prompt, theme.muted, 13, CENTRE)
                return
            hand, decision = self.graded
            head, rest = split_rows(box, GRADE_HEIGHT)
            draw_grade(painter, head, hand, decision, _loss_text(hand, decision), theme)
            captions, rest = split_rows(rest, _CAPTIONS_HEIGHT)
            labels = hand_labels(hand, decision.view)
            width = _number_width(labels, decision)
            name, frequency, *amounts = _columns(captions, width)
            for slot, caption in zip((name.united(frequency), *amounts), self.captions, strict=True):
                draw_text(painter, slot, caption, theme.muted, 11, RIGHT)
            for action in range(len(decision.evs)):
                line, rest = split_rows(rest, _ACTION_HEIGHT)
                _draw_action(painter, line.adjusted(0, 1, 0, -1), labels, decision, action, theme)
            draw_text(
                painter, split_rows(rest, _NOTE_HEIGHT)[0], _grade_note(hand, decision), theme.muted, 11
            )


def _loss_text(hand: AnyHand, decision: GradedDecision) -> str:
    money = hand_labels(hand, decision.view).money
    return f"EV loss {money.text(decision.loss)}" if decision.loss else "No EV loss"


def _grade_note(hand: AnyHand, decision: GradedDecision) -> str:
    view = decision.view
    is_quick = isinstance(view, NodeView) and view.is_quick
    prefix = "Quick solve. " if is_quick else ""
    if not is_trained(view, decision.hand):
        why = "A rare spot, not solved yet" if isinstance(view, NodeView) else "Almost never reached"
        return f"{why}: graded by EV alone."
    if decision.roll is not None and decision.best != decision.action:
        called_for = hand_labels(hand, view).action(view.actions[decision.best])
        return f"{prefix}A roll of {decision.roll} calls for: {called_for}"
    if decision.grade.is_right and decision.costs[decision.action] > _VISIBLE_GAP * view.pot:
        return f"This small loss is the {'quick solve' if is_quick else 'solve'}'s own error."
    if not isinstance(view, NodeView):
        return "" if view.game.push_fold else "Preflop EVs are estimates."
    if is_quick and not view.unreliable:
        return "Graded by a quick solve: EVs are estimates."
    return " ".join(remark.brief for remark in remarks(view))


def draw_grade(
    painter: QPainter, box: QRectF, hand: AnyHand, decision: GradedDecision, verdict: str, theme: Theme
) -> None:
    fill, name = grade_colour(decision.grade, theme), decision.grade.value
    badge = QRectF(box.x(), box.y() + 2, max(84, text_width(name, 15, True) + 26), box.height() - 6)
    fill_rounded(painter, badge, fill, 8)
    draw_text(painter, badge, name, text_colour_on(fill), 15, CENTRE, bold=True)
    upper, lower = split_rows(box.adjusted(badge.width() + 10, 1, 0, -3), 19)
    draw_text(painter, upper, verdict, theme.text, 14, bold=True)
    view = decision.view
    street = f"{STREET_NAMES[view.node.street] if isinstance(view, NodeView) else PREFLOP}, with "
    draw_text(painter, lower, street, theme.muted)
    draw_cards_or_text(painter, lower.adjusted(text_width(street), 0, 0, 0), hand.name(hand.seat), theme)


def _number_width(labels: NodeLabels, decision: GradedDecision) -> float:
    texts = (labels.value(ColumnKind.MONEY, each) for each in (*decision.evs, *decision.costs))
    return max(_NUMBER_WIDTH, *(text_width(text, 12, True) + 6 for text in texts))


def _columns(line: QRectF, width: float) -> list[QRectF]:
    """The action's name, its frequency, and two amounts of that width."""
    amounts = QRectF(line.right() - 2 * width - 8, line.y(), 2 * width, line.height())
    frequency = QRectF(amounts.left() - _FREQUENCY_WIDTH, line.y(), _FREQUENCY_WIDTH, line.height())
    name = line.adjusted(8, 0, frequency.left() - line.right(), 0)
    return [name, frequency, *split_columns(amounts, 2)]


def _draw_action(
    painter: QPainter, line: QRectF, labels: NodeLabels, decision: GradedDecision, action: int, theme: Theme
) -> None:
    view, frequency, is_taken = decision.view, float(decision.frequencies[action]), action == decision.action
    colour = action_colours(view.actions, theme)[action]
    fill_rounded(painter, line, mix_colours(theme.panel, theme.raised, 0.6), 5)
    fill_rounded(
        painter,
        line.adjusted(0, 0, (frequency - 1) * line.width(), 0),
        mix_colours(theme.panel, colour, 0.45),
        5,
    )
    texts = (
        percent(frequency),
        labels.value(ColumnKind.MONEY, decision.evs[action]),
        labels.value(ColumnKind.MONEY, decision.costs[action]) if decision.costs[action] else DASH,
    )
    name, *slots = _columns(line, _number_width(labels, decision))
    draw_text(painter, name, labels.action(view.actions[action]), theme.text, bold=is_taken)
    for slot, text in zip(slots, texts, strict=True):
        draw_text(painter, slot, text, theme.text, 12, RIGHT, is_taken)
    if is_taken:
        outline(painter, line, theme.text, 1.5, 5)
