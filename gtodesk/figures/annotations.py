"""Annotations around a picture's figure: title, notes, board, stacks, line, one hand and the accuracy.

Each is a block, and blocks are stacked above and below the figure. A picture travels without the window's
notices, so it says itself how far its numbers can be trusted.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QTextLayout, QTextOption

from gtodesk.figures.charts import ThemeColour
from gtodesk.figures.drawing import (
    CENTRE,
    RIGHT,
    action_colours,
    draw_card,
    draw_card_text,
    draw_cards_or_text,
    draw_legend,
    draw_strategy_bar,
    draw_text,
    fill_rounded,
    legend_width,
    outline,
    split_rows,
    text_width,
)
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.theme import Theme, font, mix_colours
from gtodesk.model.labels import Labels, NodeLabels, percent, prize_text, short_number, tournament_text
from gtodesk.model.preflop_texts import outcome_text
from gtosolver.analysis import lock_groups
from gtosolver.arrays import Bools
from gtosolver.cards import PLAYER_KEYS, PLAYERS
from gtosolver.game import Action, ActionKind, Node, NodeKind, Spot, lock_to_table
from gtosolver.reports import (
    STREET_NAMES,
    AnyView,
    GroupStats,
    RunoutReport,
    group_hands,
    hands_named,
    origin_remark,
    rarity,
)
from gtosolver.solution import NodeView

BLOCK_GAP = 10
_NOTE_PADDING = 10
_CARD_WIDTH, _CARD_HEIGHT, _CARD_GAP = 38, 52, 4
_SPACING = 24
_PILL_HEIGHT, _PILL_GAP, _PILL_PADDING = 24, 5, 9
_MAX_NAME_WIDTH = 130
_LEGEND_ROW_HEIGHT = 18


class Annotation(Protocol):
    """A block that takes the whole width, and as much height as it then needs."""

    def height(self, width: float) -> float: ...

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None: ...


def stack_height(blocks: Sequence[Annotation], width: float) -> float:
    """The height of blocks one above another, with a gap for each."""
    return sum(block.height(width) + BLOCK_GAP for block in blocks)


def paint_stack(painter: QPainter, blocks: Sequence[Annotation], box: QRectF, theme: Theme) -> None:
    """Paint blocks from the top of the box down."""
    y = box.y()
    for block in blocks:
        height = block.height(box.width())
        block.paint(painter, QRectF(box.x(), y, box.width(), height), theme)
        y += height + BLOCK_GAP


def wrap(text: str, width: float, pixels: float, bold: bool = False) -> list[str]:
    """Break between words, and inside a word that is wider than a line."""
    lines = []
    for paragraph in text.strip().expandtabs(4).splitlines():
        layout = QTextLayout(paragraph, font(pixels, bold))
        options = layout.textOption()
        options.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(options)
        units = paragraph.encode("utf-16-le", "replace")  # Qt counts in UTF-16
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, end = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
            lines.append(units[start:end].decode("utf-16-le", "replace").rstrip())
        layout.endLayout()
    return lines


@dataclass(frozen=True)
class Paragraph:
    text: str
    pixels: int = 14
    colour: ThemeColour = lambda theme: theme.text
    bold: bool = False

    @property
    def line_height(self) -> int:
        return round(1.45 * self.pixels)

    def lines(self, width: float) -> list[str]:
        return wrap(self.text, width, self.pixels, self.bold)

    def height(self, width: float) -> float:
        return len(self.lines(width)) * self.line_height

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        for row, line in enumerate(self.lines(box.width())):
            rect = QRectF(box.x(), box.y() + row * self.line_height, box.width() + 4, self.line_height)
            draw_text(painter, rect, line, self.colour(theme), self.pixels, bold=self.bold)


@dataclass(frozen=True)
class UserNote:
    """The user's words, on a tint that sets them apart from the solver's."""

    text: str

    def height(self, width: float) -> float:
        return Paragraph(self.text).height(width - 2 * _NOTE_PADDING) + 2 * _NOTE_PADDING

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        fill_rounded(painter, box, mix_colours(theme.panel, theme.accent, 0.12), 6)
        inner = box.adjusted(_NOTE_PADDING, _NOTE_PADDING, -_NOTE_PADDING, -_NOTE_PADDING)
        Paragraph(self.text).paint(painter, inner, theme)


@dataclass(frozen=True)
class Headline:
    """A title, and lesser words in the room that it leaves on its right."""

    title: str
    aside: str = ""
    pixels: int = 20

    def height(self, width: float) -> float:
        return self.pixels + 6

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        draw_text(painter, box, self.title, theme.text, self.pixels, bold=True)
        rest = box.adjusted(text_width(self.title, self.pixels, True) + 20, 0, 0, 0)
        draw_text(painter, rest, self.aside, theme.muted, 13, RIGHT)


@dataclass(frozen=True, eq=False)
class BoardAndStacks:
    """The board on the left. On the right, the pot and each player's stack behind."""

    view: NodeView
    labels: Labels

    def height(self, width: float) -> float:
        return _CARD_HEIGHT

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        board, pitch = self.view.position.board, _CARD_WIDTH + _CARD_GAP
        for index, card in enumerate(board):
            rect = QRectF(box.x() + index * pitch, box.y(), _CARD_WIDTH, box.height())
            draw_card(painter, rect, card, theme)
        if not board:
            counts = " against ".join(str(len(hands.names)) for hands in self.view.ranges)
            upper, lower = split_rows(box.adjusted(0, 5, 0, -3), 18)
            draw_text(painter, upper, "Toy game", theme.muted, 12)
            draw_text(painter, lower, f"{counts} hands", theme.text, 15, bold=True)
        self._paint_amounts(painter, box.adjusted(pitch * (len(board) or 4), 5, 0, -3), theme)

    def _paint_amounts(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        node, chips = self.view.node, self.labels.chips
        amounts = [("Pot", chips(node.contested_pot), theme.muted)] + [
            (self._stack_name(p), chips(node.behind(p)), theme.player(p)) for p in PLAYERS
        ]
        widths = [max(text_width(name, 12, True), text_width(text, 20, True)) for name, text, _ in amounts]
        max_stack_width = (box.width() - widths[0] - 3 * _SPACING) / 2
        right = box.right()
        for (name, text, colour), wanted in reversed(list(zip(amounts, widths, strict=True))):
            width = min(wanted, max_stack_width)
            upper, lower = split_rows(QRectF(right - width, box.y(), width, box.height()), 18)
            draw_text(painter, upper, name, colour, 12, RIGHT, bold=True)
            pixels = min(20, int(20 * (width + 1) / text_width(text, 20, True)))
            draw_text(painter, lower, text, theme.text, pixels, RIGHT, bold=True)
            right -= width + _SPACING

    def _stack_name(self, player: int) -> str:
        name, seat = self.labels.player(player), PLAYER_KEYS[player].upper()
        if text_width(name, 12, True) > _MAX_NAME_WIDTH / 2:
            return f"{seat} stack: {name}"  # it may be cut short, so the name comes last
        return f"{name} stack" if name == seat else f"{name} ({seat}) stack"


@dataclass(frozen=True, slots=True)
class _Pill:
    width: float
    paint: Callable[[QPainter, QRectF, Theme], None]


@dataclass(frozen=True, eq=False)
class ActionLine:
    """Each street and action so far, and then what comes next, in as many rows as they need."""

    view: AnyView
    labels: NodeLabels

    def height(self, width: float) -> float:
        return self._laid_out(width)[-1][1].bottom()

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        for pill, rect in self._laid_out(box.width()):
            pill.paint(painter, rect.translated(box.topLeft()), theme)

    def _laid_out(self, width: float) -> list[tuple[_Pill, QRectF]]:
        placed, x, y = [], 0.0, 0.0
        for group in self._groups():
            if x and x + sum(pill.width + _PILL_GAP for pill in group) > width:
                x, y = 0, y + _PILL_HEIGHT + _PILL_GAP
            for pill in group:
                placed.append((pill, QRectF(x, y, pill.width, _PILL_HEIGHT)))
                x += round(pill.width) + _PILL_GAP
        return placed

    def _groups(self) -> Iterator[list[_Pill]]:
        """A street's name stays in one row with what follows it."""
        view = self.view
        if not isinstance(view, NodeView):
            for _, state, actions, taken in view.position.steps:
                if actions[taken].kind is not ActionKind.FOLD or state.entered >> state.actor & 1:
                    yield [self._action(state.actor, actions, taken)]
            yield [_next_pill(f"{outcome_text(view.game, view.position)} · pot {short_number(view.pot)} bb")]
            return
        group = [_street_pill(view.spot.first_street, None)]
        for node, _, choice in view.position.steps:
            if node.kind is NodeKind.DEAL:
                group.append(_street_pill(node.street + 1, choice if self.labels.has_cards else None))
            else:
                yield [*group, self._action(node.player or 0, node.actions, choice)]
                group = []
        yield [*group, _next_pill(next_step_text(view.node, self.labels))]

    def _action(self, player: int, actions: tuple[Action, ...], choice: int) -> _Pill:
        name, label = self.labels.player(player), self.labels.action(actions[choice])
        name_width = min(text_width(name), _MAX_NAME_WIDTH)

        def paint(painter: QPainter, box: QRectF, theme: Theme) -> None:
            fill_rounded(painter, box, _tint(action_colours(actions, theme)[choice], theme), 6)
            inner = box.adjusted(_PILL_PADDING, 0, 0, 0)
            draw_text(painter, QRectF(inner.x(), inner.y(), name_width, inner.height()), name, theme.text)
            draw_text(painter, inner.adjusted(name_width + 5, 0, 0, 0), label, theme.text, bold=True)

        return _Pill(name_width + 5 + text_width(label, 12, True) + 2 * _PILL_PADDING, paint)


def _next_pill(text: str) -> _Pill:
    def paint(painter: QPainter, box: QRectF, theme: Theme) -> None:
        outline(painter, box, theme.accent, 1.5, 6)
        draw_text(painter, box.adjusted(4, 0, -4, 0), text, theme.text, 12, CENTRE, bold=True)

    return _Pill(min(text_width(text, 12, True), 3 * _MAX_NAME_WIDTH) + 2 * _PILL_PADDING, paint)


def next_step_text(node: Node, labels: NodeLabels) -> str:
    if node.kind is NodeKind.DEAL:
        return f"{STREET_NAMES[node.street + 1]} to come"
    if node.player is None:
        return "Showdown"
    if node.actions:
        return f"{labels.player(node.player)} to act"
    return f"{labels.player(1 - node.player)} wins"


def _street_pill(street: int, card: int | None) -> _Pill:
    name = STREET_NAMES[street]
    name_width = text_width(name, 12, True) + 5

    def paint(painter: QPainter, box: QRectF, theme: Theme) -> None:
        draw_text(painter, box.adjusted(2, 0, 0, 0), name, theme.muted, bold=True)
        if card is not None:
            draw_card_text(painter, box.x() + 2 + name_width, box.center().y(), [card], theme)

    return _Pill(name_width + (0 if card is None else 26), paint)


def _tint(colour: QColor, theme: Theme) -> QColor:
    return mix_colours(theme.panel, colour, 0.36 if theme.is_dark else 0.24)


@dataclass(frozen=True, eq=False)
class HighlightedHand:
    """One hand's strategy, equity and EV, framed in the colour that outlines its cell."""

    grid: HandGrid
    name: str

    def height(self, width: float) -> float:
        return 34 + (_LEGEND_ROW_HEIGHT * len(self._legend_rows(width - 24)) + 14) * bool(self._frequencies)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        outline(painter, box, theme.warning, 1.5, 6)
        top, rest = split_rows(box.adjusted(12, 6, -12, -6), 22, gap=3)
        facts = self._facts()
        draw_cards_or_text(painter, top.adjusted(0, 0, -text_width(facts) - 12, 0), self.name, theme, 16)
        draw_text(painter, top, facts, theme.text, 12, RIGHT)
        if not self._frequencies:
            return
        colours = action_colours(self.grid.view.actions, theme)
        bar, rest = split_rows(rest, 8, gap=4)
        draw_strategy_bar(painter, bar, self._frequencies, colours)
        for actions in self._legend_rows(rest.width()):
            row, rest = split_rows(rest, _LEGEND_ROW_HEIGHT)
            draw_legend(painter, row, [(self._entry(action), colours[action]) for action in actions], theme)

    @cached_property
    def _hands(self) -> Bools:
        return hands_named(self.grid.view, self.grid.player, self.name)

    @cached_property
    def _group(self) -> GroupStats:
        return group_hands(self.grid.view, self.grid.player, (self.name,), self._hands[None])

    @property
    def _frequencies(self) -> list[float]:
        return [frequency for frequency in self._group.strategy[:, 0].tolist() if frequency >= 0]

    def _facts(self) -> str:
        ev, equity = self.grid.labels.money.text(self._group.ev[0]), percent(self._group.equity[0])
        is_reached = self.grid.view.ranges[self.grid.player].reached[self._hands].any()
        return f"{'' if is_reached else 'Almost never comes here · '}Equity {equity} · EV {ev}"

    def _entry(self, action: int) -> str:
        labels, group = self.grid.labels, self._group
        taken = f"{labels.action(self.grid.view.actions[action])}: {percent(group.strategy[action, 0])}"
        return f"{taken}, EV {labels.money.text(group.action_ev[action, 0])}"

    def _legend_rows(self, width: float) -> list[list[int]]:
        """The actions in the order of the bar."""
        rows: list[list[int]] = [[]]
        for action in reversed(range(len(self._frequencies))):
            if rows[-1] and legend_width(map(self._entry, [*rows[-1], action])) > width:
                rows.append([])
            rows[-1].append(action)
        return rows


def node_warnings(view: NodeView, shown: NodeView | RunoutReport) -> list[str]:
    """`shown` is what the figure draws, which for runouts is a street further than the view."""
    found = rarity(view), origin_remark(view, shown.origin, shown.node.street)
    return [remark.full for remark in found if remark]


def departures(subject: AnyView | Spot) -> list[str]:
    """How a node, or results from a spot, are not plain GTO. A quick solve has a warning of its own."""
    if isinstance(subject, Spot):
        count = len(lock_groups(list(map(lock_to_table, subject.locks))))
        return _lock_departures(count)
    if not isinstance(subject, NodeView):
        return _lock_departures(len(subject.game.locks))
    return [subject.departure] if subject.departure else departures(subject.spot)


def _lock_departures(count: int) -> list[str]:
    return [f"With {count} node lock{'s' * (count > 1)}. This is not plain GTO."] if count else []


def departure_blocks(lines: Iterable[str]) -> list[Annotation]:
    """They stand under the title, since small print is cropped or goes unread."""
    text = "\n".join(filter(None, lines))
    return [Paragraph(text, 14, lambda theme: theme.warning, bold=True)] if text else []


def accuracy_text(view: NodeView) -> str:
    """The exploitability reached, and whatever makes the game differ from a plain one."""
    spot, accuracy = view.spot, view.accuracy
    if view.is_quick:
        facts = ["Quick solve: exploitability not measured"]
    elif accuracy is None:
        facts = ["Exploitability not measured"]
    else:
        percent = accuracy.exploitability_percent
        reached = "under 0.001" if percent < 0.001 else f"{percent:.{3 if percent < 0.1 else 2}f}"
        facts = [f"Exploitability {reached}% of the starting pot"]
        if accuracy.iteration:
            facts[0] += f" at iteration {accuracy.iteration:,}"
    if spot.locks:
        count = len(lock_groups(list(map(lock_to_table, spot.locks))))
        facts.append(f"{count} lock{'s' * (count > 1)}")
    return " · ".join([*facts, *rake_facts(spot)])


def rake_facts(spot: Spot) -> list[str]:
    if not spot.rake:
        return []
    cap = "" if spot.rake.cap is None else f", cap {spot.amount_text(float(spot.rake.cap))}"
    return [f"rake {float(100 * spot.rake.rate):g}%{cap}"]


def prize_evs_text(view: NodeView) -> str:
    """What each range expects of the tournament. A quick solve's are estimates."""
    spot, prizes = view.spot, enumerate(view.prize_ev or ())
    texts = ", ".join(f"{spot.names[player]} {prize_text(spot, player, money)}" for player, money in prizes)
    return f"Prize EV{' (est.)' * view.is_quick}: {texts}"


def tournament_facts(view: NodeView) -> list[str]:
    spot = view.spot
    if not spot.tournament:
        return []
    units = (
        ""
        if spot.payoffs.is_constant_sum
        else " · EVs are prize money: in $, or in chips of equal worth (eq)"
    )
    return [tournament_text(spot), prize_evs_text(view) + units]


@dataclass(frozen=True)
class Footer:
    """Small print below a rule, with the product's name or a page number on the right."""

    text: str
    mark: str

    def height(self, width: float) -> float:
        return 7 + max(16, self._paragraph.height(width - self._mark_width))

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        painter.fillRect(QRectF(box.x(), box.y(), box.width(), 1), theme.border)
        self._paragraph.paint(painter, box.adjusted(0, 7, -self._mark_width, 0), theme)
        last_row = QRectF(box.x(), box.bottom() - 16, box.width(), 16)
        draw_text(painter, last_row, self.mark, theme.muted, 11, RIGHT, bold=True)

    @property
    def _paragraph(self) -> Paragraph:
        return Paragraph(self.text, 11, lambda theme: theme.muted)

    @property
    def _mark_width(self) -> float:
        return text_width(self.mark, 11, True) + 16
