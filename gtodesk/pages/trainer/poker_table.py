"""The poker table, for two to nine seats, and the strip of what has been played."""

import math
import textwrap
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QSizePolicy, QWidget

from gtodesk.figures.drawing import (
    CARD_ASPECT,
    CENTRE,
    draw_card,
    draw_suit,
    draw_text,
    fill_rounded,
    outline,
    split_rows,
    text_width,
)
from gtodesk.figures.theme import Theme, mix_colours, text_colour_on, with_alpha
from gtodesk.model.labels import percent, prize_text
from gtodesk.model.preflop_texts import limit_text
from gtodesk.pages.trainer.drill_tab import (
    hand_labels,
    real_chips_text,
)
from gtodesk.widgets.style import current_theme
from gtosolver.cards import cards_text
from gtosolver.game import Action, ActionKind
from gtosolver.training import (
    PREFLOP,
    AnyHand,
    PreflopHand,
    TableMove,
    TableState,
    table_state,
)

# In the table's own units, about its centre. It stretches between these sizes, and is scaled beyond them.
_LEAST_SIZE, _MOST_SIZE = (540, 350), (660, 440)
_PLATE_WIDTH, _PLATE_HEIGHT = 96, 38
_CROWD = 8  # seats, which need smaller cards and a taller table
_HISTORY_ROW, _ROOM_FOR_TWO_ROWS = 25, 420
_WHITE, _BLACK = QColor("white"), QColor("black")
_ENDINGS = {0.0: "You lose", 0.5: "You split the pot", 1.0: "You win"}


class PokerTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: TablePicture | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(380, 240)

    def show_hand(self, hand: AnyHand, opponent: str, rolls: bool, may_reveal: bool) -> None:
        state = table_state(hand)
        self.shown = TablePicture(hand, state, opponent, rolls, may_reveal and hand.view is None)
        board = cards_text(hand.board, " ")
        self.setAccessibleName(f"You hold {hand.name(hand.seat)}. {board}. {hand.position.line}")
        self.setAccessibleDescription(" ".join((self.shown.headline, *self.shown.notes)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.shown.paint(painter, QRectF(self.rect()), current_theme())


@dataclass(frozen=True, eq=False)
class TablePicture:
    hand: AnyHand
    state: TableState
    opponent: str
    rolls: bool
    is_over: bool

    @property
    def headline(self) -> str:
        """The pot and the price of a call, or how the hand ended. Results are in real chips."""
        state, hand = self.state, self.hand
        if end := state.settlement:
            text = "You fold" if state.seats[state.hero].has_folded else _ENDINGS[end.share]
            text += f": {self._amount(end.won, signed=True)}" if end.won else ""
            if end.prize_ev is None:
                return text
            if isinstance(hand, PreflopHand):
                return f"{text} · prize EV ${end.prize_ev:,.2f}"
            return f"{text} · prize EV {prize_text(hand.spot, hand.seat, end.prize_ev)}"
        pot, odds = f"Pot {self._amount(state.pot)}", percent(state.pot_odds, decimals=0)
        if not state.to_call:
            return pot
        call = f"{pot} · call {self._amount(state.to_call)}"
        if state.equity_needed is None:
            return f"{call}, odds {odds}"
        return f"{call}, needs {percent(state.equity_needed, decimals=0)} (chips: {odds})"

    @property
    def notes(self) -> list[str]:
        """For the middle of a table that has no board."""
        if self.state.note:
            return ["A three-way flop ends the hand:", "it is solved only heads-up."]
        hand = self.hand
        limit = limit_text(hand.view) if isinstance(hand, PreflopHand) and hand.view else ""
        return textwrap.wrap(limit, 34)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        rows = 1 + (box.height() >= _ROOM_FOR_TWO_ROWS)
        history, table = split_rows(box, _HISTORY_ROW * rows + 6, gap=4)
        self._draw_history(painter, history, theme)
        least_height = _LEAST_SIZE[1] + 30 * (len(self.state.seats) >= _CROWD)
        scale = min(table.width() / _LEAST_SIZE[0], table.height() / least_height)
        width, height = min(table.width() / scale, _MOST_SIZE[0]), min(table.height() / scale, _MOST_SIZE[1])
        painter.translate(table.center())
        painter.scale(scale, scale)
        # The plates' centres lie on this ring, with room for cards above the highest.
        ring = QRectF(-width / 2 + 52, -height / 2 + 64, width - 104, height - 85)
        self._draw_cloth(painter, ring.adjusted(-16, -8, 16, -8), theme)
        self._draw_middle(painter, ring.center().y() - 14, theme)
        for seat in range(count := len(self.state.seats)):
            turn = 2 * math.pi * (seat - self.state.hero) / count
            # Further out than on an ellipse, as the cloth's edge is.
            x, y = -math.copysign(abs(round(math.sin(turn), 6)) ** 0.8, math.sin(turn)), math.cos(turn)
            self._draw_seat(
                painter, seat, ring.center() + QPointF(x * ring.width(), y * ring.height()) / 2, theme
            )
        if self.hand.is_repeat:
            draw_text(
                painter, QRectF(-width / 2 + 4, -height / 2, 120, 18), "Played before", theme.warning, 13
            )

    def _amount(self, chips: float, signed: bool = False) -> str:
        return real_chips_text(self.hand, chips, signed)

    def _action(self, move: TableMove) -> str:
        return move.action.label if move.street == PREFLOP else hand_labels(self.hand).action(move.action)

    def _draw_history(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        """The latest moves that fit. Those who folded at once are left out."""
        fill_rounded(painter, box, mix_colours(theme.panel, theme.raised, 0.6), 8)
        state, entries, seen, street = self.state, list[tuple[str, Action | None]](), {self.state.hero}, ""
        for move in state.moves:
            if move.street != PREFLOP or move.action.kind is not ActionKind.FOLD or move.seat in seen:
                entries += [(move.street, None)] * (move.street != street)
                name = "You" if move.seat == state.hero else state.seats[move.seat].name[:12]
                entries.append((f"{name}: {self._action(move)}", move.action))
                street = move.street
                seen.add(move.seat)
        entries += [(state.street, None)] * (state.street != street)
        while (places := _flowed(entries, box.adjusted(4, 3, -4, 0)))[-1].bottom() > box.bottom() and len(
            entries
        ) > 2:
            entries[:2] = [("…", None)]
        for (text, action), place in zip(entries, places, strict=True):
            if action:
                fill_rounded(painter, place, mix_colours(theme.panel, theme.action(action), 0.35), 5)
            draw_text(painter, place, text, theme.text, 12, CENTRE, bold=action is None)

    def _draw_cloth(self, painter: QPainter, rim: QRectF, theme: Theme) -> None:
        cloth, glow = rim.adjusted(11, 11, -11, -11), QRadialGradient(rim.center(), rim.width() / 2)
        glow.setColorAt(0, theme.felt.lighter(130))
        glow.setColorAt(1, theme.felt.darker(135))
        fill_rounded(painter, rim, theme.border, rim.height() / 2)
        painter.setPen(QPen(with_alpha(_BLACK, 0.35), 2))
        painter.setBrush(glow)
        painter.drawRoundedRect(cloth, cloth.height() / 2, cloth.height() / 2)

    def _draw_middle(self, painter: QPainter, y: float, theme: Theme) -> None:
        board, notes = self.state.board, self.notes
        for slot in range(5 if board else 0):
            card = QRectF(-118 + 48 * slot, y - 26, 44, 44 / CARD_ASPECT)
            if slot < len(board):
                _draw_raised_card(painter, card, board[slot], theme)
            else:
                fill_rounded(painter, card, with_alpha(_BLACK, 0.16), 8)
        for index, note in enumerate(notes):
            draw_text(painter, QRectF(-130, y - 18 + 19 * index, 260, 19), note, _WHITE, 14, CENTRE)
        centre = QPointF(0, y - 44 if board or notes else y - 14)
        pixels = 14 if text_width(self.headline, 14, True) < 250 else 12
        _draw_pill(painter, centre, self.headline, with_alpha(_BLACK, 0.4), pixels)

    def _draw_seat(self, painter: QPainter, index: int, centre: QPointF, theme: Theme) -> None:
        state, seat, is_own = self.state, self.state.seats[index], index == self.state.hero
        name = " · ".join(filter(None, ("You" if is_own else self.opponent, seat.name)))
        plate = QRectF(0, 0, min(max(_PLATE_WIDTH, text_width(name) + 20), 220), _PLATE_HEIGHT)
        plate.moveCenter(centre)
        is_out = seat.has_folded and not is_own and len(state.seats) > 2
        width, is_open = 46 if is_own else 32 if len(state.seats) < _CROWD else 27, is_own or self.is_over
        top = plate.y() - width / CARD_ASPECT - 2
        for place, card in enumerate(() if is_out else seat.cards):
            box = QRectF(centre.x() + (1 if place else -width - 1), top, width, width / CARD_ASPECT)
            _draw_raised_card(painter, box, card if is_open else None, theme)
            if seat.has_folded:
                fill_rounded(painter, box, with_alpha(theme.panel, 0.55), width * 0.16)
        if not seat.cards:
            _draw_pill(
                painter, QPointF(centre.x(), plate.y() - 20), seat.hand if is_open else "?", theme.accent, 17
            )
        is_to_act = is_own and self.hand.view is not None
        fill_rounded(painter, plate, theme.panel if is_out else theme.raised, 10)
        edge = theme.accent if is_to_act else theme.border if is_out else theme.faint
        outline(painter, plate, edge, 2 if is_to_act else 1, 10)
        upper, lower = split_rows(plate.adjusted(5, 2, -5, -3), 16)
        stack = "Folded" if is_out else self._amount(seat.behind) if seat.behind else "All-in"
        draw_text(painter, upper, name, theme.muted, 12, CENTRE)
        draw_text(
            painter,
            lower,
            stack,
            theme.muted if is_out else theme.text,
            12 if is_out else 14,
            CENTRE,
            not is_out,
        )
        if index == state.button:
            disc = QRectF(plate.right() - 12, plate.y() - 7, 18, 18)
            fill_rounded(painter, disc, _WHITE, 9)
            outline(painter, disc, theme.faint, 1, 9)
            draw_text(painter, disc, "D", _BLACK, 11, CENTRE, bold=True)
        if not is_out:
            self._draw_move(
                painter, index, QPointF(centre.x(), top - 13 if is_own else plate.bottom() + 8), theme
            )

    def _draw_move(self, painter: QPainter, index: int, centre: QPointF, theme: Theme) -> None:
        """What the seat last did on this street, or has posted. The player's own has the roll."""
        state, seat = self.state, self.state.seats[index]
        moves = [move for move in state.moves if (move.seat, move.street) == (index, state.street)]
        if index == state.hero and self.rolls and self.hand.view is not None:
            _draw_pill(painter, centre, f"Roll {self.hand.roll}", theme.accent, 12, 8)
        elif moves:
            _draw_pill(painter, centre, self._action(moves[-1]), theme.action(moves[-1].action), 12, 8)
        elif seat.bet:
            _draw_pill(painter, centre, self._amount(seat.bet), mix_colours(theme.felt, _BLACK, 0.6), 12, 8)


def _flowed(entries: list[tuple[str, Action | None]], box: QRectF) -> list[QRectF]:
    places, x, y = [], box.x(), box.y()
    for text, action in entries:
        width = text_width(text, 12, action is None) + 14
        if x + width > box.right():
            x, y = box.x(), y + _HISTORY_ROW
        places.append(QRectF(x, y + 2, width, _HISTORY_ROW - 4))
        x += width + 4
    return places


def _draw_pill(
    painter: QPainter, centre: QPointF, text: str, fill: QColor, pixels: int, margin: int = 12
) -> None:
    box = QRectF(0, 0, text_width(text, pixels, True) + 2 * margin, pixels + margin)
    box.moveCenter(centre)
    fill_rounded(painter, box, fill, box.height() / 2)
    draw_text(painter, box, text, text_colour_on(fill), pixels, CENTRE, bold=True)


def _draw_raised_card(painter: QPainter, box: QRectF, card: int | None, theme: Theme) -> None:
    """Face down for None. The edge keeps a club apart from the cloth."""
    radius = box.width() * 0.16
    fill_rounded(painter, box.translated(0, 2.5), with_alpha(_BLACK, 0.3), radius)
    if card is None:
        fill_rounded(painter, box, theme.accent.darker(190), radius)
        outline(painter, box.adjusted(4, 4, -4, -4), with_alpha(_WHITE, 0.25), 1, radius - 3)
        draw_suit(painter, box.adjusted(9, 9, -9, -9), 3, with_alpha(_WHITE, 0.25))
    else:
        draw_card(painter, box, card, theme)
    outline(painter, box, with_alpha(_WHITE, 0.55), 1.2, radius - 0.6)
