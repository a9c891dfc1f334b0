"""The table as the player sees it: cards, pot, stacks and bets, under the history of the hand."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QSizePolicy, QWidget

from gtodesk.drawing.labels import Labels, percent
from gtodesk.drawing.shapes import fill_rounded, outline
from gtodesk.drawing.text import CENTRE, RIGHT, draw_text, rows_of, text_width
from gtodesk.state.preferences import preferences
from gtodesk.theme.cards import CARD_ASPECT, draw_card, draw_suit
from gtodesk.theme.colours import Theme, mix, text_on, with_alpha
from gtodesk.theme.style import current_theme
from gtosolver.poker.cards import cards_text
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.spot.tree import Action, NodeKind
from gtosolver.training.hand import Hand

_WIDTH, _HEIGHT = 560, 440  # the table's own units, about its centre
_HISTORY_ROW = 25
_WHITE, _BLACK = QColor("white"), QColor("black")
_ENDINGS = {0.0: "You lose", 0.5: "You split the pot", 1.0: "You win"}
_Move = tuple[int, Action]


class Felt(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._scene: _Scene | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(380, 340)

    def show_hand(self, hand: Hand, opponent: str, rolls: bool, may_reveal: bool) -> None:
        labels = Labels(hand.spot, preferences.money(hand.spot))
        self._scene = _Scene(hand, labels, opponent, rolls, may_reveal and hand.view is None)
        board = cards_text(hand.board, " ")
        self.setAccessibleName(f"You hold {hand.name(hand.seat)}. {board}. {hand.position.line}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._scene is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._scene.paint(painter, QRectF(self.rect()), current_theme())


@dataclass(frozen=True, eq=False)
class _Scene:
    hand: Hand
    labels: Labels
    opponent: str
    rolls: bool
    is_over: bool

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        history, table = rows_of(box, _HISTORY_ROW * self.hand.spot.deck.streets + 8, gap=4)
        self._history(painter, history, theme)
        scale = min(table.width() / _WIDTH, table.height() / _HEIGHT)
        painter.translate(table.center())
        painter.scale(scale, scale)
        self._cloth(painter, theme)
        self._middle(painter, theme)
        for player in (self.hand.seat, 1 - self.hand.seat):
            self._seat(painter, player, theme)
            self._bet(painter, player, theme)
        self._corners(painter, theme)

    def _moves(self, street: int) -> list[_Move]:
        steps = (step for step in self.hand.position.steps if step.node.street == street)
        return [(node.player, node.actions[choice]) for node, _, choice in steps if node.player is not None]

    def _history(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        fill_rounded(painter, box, mix(theme.panel, theme.raised, 0.6), 8)
        for index, street in enumerate(range(self.hand.spot.first_street, len(STREET_NAMES))):
            line = QRectF(box.x() + 10, box.y() + 4 + index * _HISTORY_ROW, box.width() - 16, _HISTORY_ROW)
            is_reached = street <= self.hand.position.node.street
            draw_text(
                painter, line, STREET_NAMES[street], theme.text if is_reached else theme.faint, bold=True
            )
            moves = self._moves(street)
            texts = [f"{self._name(player)[:12]}: {self.labels.action(action)}" for player, action in moves]
            widths = [text_width(text) + 16 for text in texts]
            x, squeeze = line.x() + 46, min(1.0, (line.width() - 46) / (sum(widths) + 4 * len(widths) + 1))
            for (_, action), text, width in zip(moves, texts, widths, strict=True):
                pill = QRectF(x, line.y() + 2, width * squeeze, _HISTORY_ROW - 4)
                fill_rounded(painter, pill, mix(theme.panel, theme.action(action), 0.35), 5)
                draw_text(painter, pill, text, theme.text, 12 * max(squeeze, 0.75), CENTRE)
                x += (width + 4) * squeeze

    def _name(self, player: int) -> str:
        return "You" if player == self.hand.seat else self.labels.player(player)

    def _cloth(self, painter: QPainter, theme: Theme) -> None:
        rim = QRectF(-_WIDTH / 2 + 2, -150, _WIDTH - 4, 300)
        cloth, glow = rim.adjusted(13, 13, -13, -13), QRadialGradient(QPointF(), _WIDTH / 2)
        glow.setColorAt(0, theme.felt.lighter(130))
        glow.setColorAt(1, theme.felt.darker(135))
        fill_rounded(painter, rim, theme.border, rim.height() / 2)
        painter.setPen(QPen(with_alpha(_BLACK, 0.35), 2))
        painter.setBrush(glow)
        painter.drawRoundedRect(cloth, cloth.height() / 2, cloth.height() / 2)
        outline(painter, cloth.adjusted(14, 14, -14, -14), with_alpha(_WHITE, 0.09), 1.5, 122)

    def _middle(self, painter: QPainter, theme: Theme) -> None:
        hand, node = self.hand, self.hand.position.node
        for place in range(5 if hand.board else 0):
            card = QRectF(-137 + 56 * place, -32, 50, 50 / CARD_ASPECT)
            if place < len(hand.board):
                _raised_card(painter, card, hand.board[place], theme)
            else:
                fill_rounded(painter, card, with_alpha(_BLACK, 0.16), 8)
        text = f"Pot {self.labels.chips(node.pot)}"
        if hand.share_won is not None and hand.result is not None:
            has_folded = node.kind is NodeKind.FOLD and not hand.share_won
            text = "You fold" if has_folded else _ENDINGS[hand.share_won]
            text += f": {self.labels.money.text(hand.result, signed=True)}" if hand.result else ""
        _pill(painter, QPointF(0, -52 if hand.board else -10), text, with_alpha(_BLACK, 0.4), 14)

    def _seat(self, painter: QPainter, player: int, theme: Theme) -> None:
        hand, node, is_own = self.hand, self.hand.position.node, player == self.hand.seat
        plate = QRectF(-82, 168 if is_own else -154, 164, 44)
        width = 54 if is_own else 44
        has_folded = node.kind is NodeKind.FOLD and node.player == player
        top = plate.y() - width / CARD_ASPECT - 4
        for index, card in enumerate(hand.cards(player)):
            box = QRectF(2 if index else -width - 2, top, width, width / CARD_ASPECT)
            _raised_card(painter, box, card if is_own or self.is_over else None, theme)
            if has_folded:
                fill_rounded(painter, box, with_alpha(theme.panel, 0.55), width * 0.16)
        if not hand.cards(player):
            name = hand.name(player) if is_own or self.is_over else "?"
            _pill(painter, QPointF(0, plate.y() - 22), name, theme.accent, 17)
        is_to_act = is_own and hand.view is not None
        fill_rounded(painter, plate, theme.raised, 10)
        outline(painter, plate, theme.accent if is_to_act else theme.faint, 2 if is_to_act else 1, 10)
        upper, lower = rows_of(plate.adjusted(8, 4, -8, -4), 17)
        who = "You" if is_own else self.opponent
        name = " · ".join(filter(None, (who, self.labels.player(player))))
        behind = node.behind(player)
        draw_text(painter, upper, name, theme.muted, 12, CENTRE)
        draw_text(
            painter, lower, self.labels.chips(behind) if behind else "All-in", theme.text, 15, CENTRE, True
        )
        moves = [action for each, action in self._moves(node.street) if each == player]
        if moves and not is_to_act:
            text = self.labels.action(moves[-1])
            centre = QPointF(plate.right() + 20 + text_width(text, 13, True) / 2, plate.center().y())
            _pill(painter, centre, text, theme.action(moves[-1]), 13)

    def _bet(self, painter: QPainter, player: int, theme: Theme) -> None:
        node = self.hand.position.node
        if not node.bets[player] or node.is_terminal:
            return
        text, y = self.labels.chips(node.bets[player]), 63 if player == self.hand.seat else -87
        left = -(text_width(text, 14, True) + 26) / 2
        for lift in (3, 0):
            chip = QRectF(left, y - 11 + lift, 19, 19)
            fill_rounded(painter, chip, theme.kind("bet").darker(100 + 20 * lift), 9.5)
        painter.setPen(QPen(_WHITE, 2.2, Qt.PenStyle.DotLine, Qt.PenCapStyle.FlatCap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(chip.adjusted(2.5, 2.5, -2.5, -2.5))
        draw_text(painter, QRectF(left + 26, y - 10, 200, 20), text, _WHITE, 14, bold=True)

    def _corners(self, painter: QPainter, theme: Theme) -> None:
        hand, node = self.hand, self.hand.position.node
        if hand.is_repeat:
            draw_text(painter, QRectF(-275, -214, 180, 20), "You missed this one before", theme.warning, 12)
        if hand.view is None:
            return
        if node.to_call:
            odds = percent(node.to_call / (node.pot + node.to_call), decimals=0)
            draw_text(
                painter,
                QRectF(-275, 171, 180, 20),
                f"{self.labels.chips(node.to_call)} to call",
                theme.text,
                13,
                RIGHT,
                True,
            )
            draw_text(painter, QRectF(-275, 190, 180, 18), f"Pot odds {odds}", theme.muted, 12, RIGHT)
        if self.rolls:
            _pill(painter, QPointF(134, 190), f"Roll {hand.roll}", theme.accent, 15)


def _pill(painter: QPainter, centre: QPointF, text: str, face: QColor, pixels: int) -> None:
    box = QRectF(0, 0, text_width(text, pixels, True) + 22, pixels + 12)
    box.moveCenter(centre)
    fill_rounded(painter, box, face, box.height() / 2)
    draw_text(painter, box, text, text_on(face), pixels, CENTRE, bold=True)


def _raised_card(painter: QPainter, box: QRectF, card: int | None, theme: Theme) -> None:
    """Face down for None. The edge keeps a club apart from the cloth."""
    radius = box.width() * 0.16
    fill_rounded(painter, box.translated(0, 2.5), with_alpha(_BLACK, 0.3), radius)
    if card is None:
        fill_rounded(painter, box, theme.accent.darker(190), radius)
        outline(painter, box.adjusted(4, 4, -4, -4), with_alpha(_WHITE, 0.25), 1, radius - 3)
        draw_suit(painter, box.adjusted(14, 14, -14, -14), 3, with_alpha(_WHITE, 0.25))
    else:
        draw_card(painter, box, card, theme)
    outline(painter, box, with_alpha(_WHITE, 0.55), 1.2, radius - 0.6)
