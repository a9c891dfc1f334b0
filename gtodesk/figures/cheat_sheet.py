"""The cheat sheet: one page with the sizes and the rules of a decision, or of several groups of flops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gtodesk.figures.annotations import Annotation, Paragraph, departures, rake_facts
from gtodesk.figures.drawing import (
    CARD_ASPECT,
    RIGHT,
    action_colours,
    draw_card,
    draw_strategy_bar,
    draw_text,
    split_columns,
    text_width,
    zoomed,
)
from gtodesk.figures.hand_grid import HandGrid
from gtodesk.figures.picture import Canvas, Picture, PictureFormat, encode_picture
from gtodesk.figures.theme import Theme, make_theme, mix_colours
from gtodesk.model.labels import WAGER_KINDS, Labels, tournament_text
from gtodesk.model.preferences import Units
from gtodesk.model.simplify_answers import share_text
from gtosolver.cards import PLAYER_KEYS, PLAYERS
from gtosolver.files import atomic_write
from gtosolver.game import Action, BettingTree, Node, locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports import Column, ColumnKind, ReportTable
from gtosolver.simplify import Rule, Simplification, StreetMenu, without_rules

PAPER = Canvas(794, 1123, 1.0)
"""A4 upright."""

_PRINT_ZOOM = 3  # 288 dots an inch
_PAGE_WIDTH, _PAGE_HEIGHT = 754, 1014  # what the paper leaves inside a picture's frame
_GAP = 18
_LEAST_GRID, _WIDEST_GRID = 440, 1.35
_LARGE_TYPE, _SMALL_TYPE = 18, 13
_SHRINK, _MOST_SHRINKS = 0.97, 60
_FIRST_FIT = "Follow the first rule that fits. On the right is its share of the range."


@dataclass(frozen=True)
class SheetRule:
    group: str
    play: str
    mix: tuple[float, ...]
    """How often it takes each of its section's actions."""
    share: float
    """Of the range. NaN is left blank."""


def sheet_rules(node: Node, rules: Sequence[Rule], shares: Sequence[float]) -> tuple[SheetRule, ...]:
    """Of rules that hold at `node`, whose actions are then the section's."""

    def mix(rule: Rule) -> tuple[float, ...]:
        parts = {node.action_index(word): part for word, part in rule.play}
        return tuple(parts.get(index, 0.0) for index in range(len(node.actions)))

    return tuple(
        SheetRule(rule.group, rule.play_text, mix(rule), share)
        for rule, share in zip(rules, shares, strict=True)
    )


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    """A decision, or a texture."""
    size: str
    actions: tuple[Action, ...]
    rules: tuple[SheetRule, ...]
    loss: str
    """A sentence that says how sure the figure is."""
    board: tuple[int, ...] = ()
    """The board, or an example of the texture."""
    grid: HandGrid | None = None
    """Drawn only on a sheet of one section."""


@dataclass(frozen=True, eq=False)
class CheatSheet:
    """A `Figure`. Its type shrinks until everything fits, so nothing is ever left out."""

    title: str
    facts: str
    sections: tuple[Section, ...]
    notes: str = ""
    """Small print at the foot."""

    @property
    def aspect(self) -> float:
        return _PAGE_WIDTH / _PAGE_HEIGHT

    def save(self, path: Path, theme: Theme | None = None, progress: ProgressToken = NO_PROGRESS) -> None:
        """As an A4 page, by default on white, in the format that the path's ending names."""
        form = PictureFormat.of(path)
        zoom = _PRINT_ZOOM if form is PictureFormat.PNG else 1
        canvas = Canvas(PAPER.width * zoom, PAPER.height * zoom, zoom)
        data = encode_picture(Picture(self), form, canvas, theme or make_theme(dark=False))
        with atomic_write(path) as file:
            file.write(data)
            progress.report(1)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        if box.isEmpty():
            return
        zoom = min(box.width() / _PAGE_WIDTH, 1.5 * box.height() / _PAGE_HEIGHT)
        for _ in range(_MOST_SHRINKS):
            placed, grid_box = self._laid_out(box.width() / zoom, box.height() / zoom)
            if grid_box.height() >= (_LEAST_GRID if self._grid else 0):
                break
            zoom *= _SHRINK
        with zoomed(painter, box, zoom):
            for block, rect in placed:
                block.paint(painter, rect, theme)
            if self._grid:
                spare = max(0, grid_box.width() - _WIDEST_GRID * grid_box.height()) // 2
                tallest = grid_box.width() / self._grid.aspect
                grid_box.setHeight(min(grid_box.height(), tallest))
                self._grid.paint(painter, grid_box.adjusted(spare, 0, -spare, 0), theme)

    def table(self) -> ReportTable:
        rows = [(section, rule) for section in self.sections for rule in section.rules]
        texts = {
            "Where": [section.title for section, _ in rows],
            "Hands": [rule.group for _, rule in rows],
            "Play": [rule.play for _, rule in rows],
        }
        return ReportTable(
            (
                *(Column(name, ColumnKind.TEXT, np.array(each, object)) for name, each in texts.items()),
                Column("Share", ColumnKind.SHARE, np.array([rule.share for _, rule in rows], float)),
            )
        )

    def describe(self, box: QRectF, point: QPointF) -> str:
        return ""

    @property
    def _grid(self) -> HandGrid | None:
        return self.sections[0].grid if len(self.sections) == 1 else None

    def _laid_out(self, width: float, height: float) -> tuple[list[tuple[Annotation, QRectF]], QRectF]:
        """Each block's place, and the room that is left between the sections and the notes."""
        has_order = any(len(section.rules) > 1 for section in self.sections)
        facts = Paragraph(self.facts, 14, _muted)
        notes = Paragraph(f"{_FIRST_FIT * has_order} {self.notes}", 12, _muted)
        foot = height - notes.height(width)
        placed: list[tuple[Annotation, QRectF]] = [
            (facts, QRectF(0, 0, width, facts.height(width))),
            (notes, QRectF(0, foot, width, height - foot)),
        ]
        count = 2 if len(self.sections) > 3 else 1
        box = QRectF(0, facts.height(width) + _GAP, width, 0)
        blocks, top = placed_sections(self.sections, box, count, _LARGE_TYPE if count == 1 else _SMALL_TYPE)
        return [*placed, *blocks], QRectF(0, top, width, foot - 8 - top)


def placed_sections(
    sections: Sequence[Section], box: QRectF, count: int, pixels: int
) -> tuple[list[tuple[Annotation, QRectF]], float]:
    """Each block's place, in `count` columns from the top of `box` down, and where they end."""
    columns, top, placed = split_columns(box, count, _GAP + 6), box.top(), list[tuple[Annotation, QRectF]]()
    for start in range(0, len(sections), count):
        bottoms = []
        for section, column in zip(sections[start : start + count], columns, strict=False):
            y = top
            for block in _blocks(section, pixels):
                placed.append((block, QRectF(column.x(), y, column.width(), block.height(column.width()))))
                y = placed[-1][1].bottom() + pixels // 6
            bottoms.append(y)
        top = max(bottoms) + _GAP - 4
    return placed, top


def cheat_sheet(result: Simplification, units: Units | None = None) -> CheatSheet:
    """Of one decision. Without `units`, amounts are in those that the user has chosen."""
    spot = without_rules(result.spot, result.line)  # so that only the user's own locks are counted
    hero, curve, rules = result.hero, result.curve, result.rules
    position, labels = locate(BettingTree(spot), result.line), Labels.for_spot(spot, None, units)
    node, rows, grid, notes = position.node, tuple[SheetRule, ...](), None, []
    if curve and rules:
        rows, view = sheet_rules(node, rules.rules, curve.shares(rules)), curve.view(rules)
        grid = HandGrid(view, Labels.of(view, hero, units), hero)
        if (view.ranges[hero].reached & (rules.places(spot, hero) < 0)).any():
            notes.append("Hands that the spot locks keep their play, and follow no rule.")
    wagers = [
        labels.action(action)
        for index, action in enumerate(node.actions)
        if action.kind in WAGER_KINDS and (not rows or any(row.mix[index] for row in rows))
    ]
    size = " or ".join(wagers) or ("No raise" if node.to_call else "No bet")
    if choice := result.sizes:
        if isinstance(choice.menu, StreetMenu):
            size += ", chosen for the whole street"
        if choice.rivals:
            notes.append(f"Too close to call against: {'; '.join(choice.rivals)}.")
        notes += filter(None, [choice.caveat])
    notes.append("The loss is against an opponent who knows this strategy and adapts.")
    title = f"{labels.player(hero)}: {labels.path(node)}"
    section = Section(title, size, node.actions, rows, result.loss_text, position.board, grid)
    return CheatSheet(
        spot.title or " vs ".join(spot.names), spot_facts(labels, node), (section,), " ".join(notes)
    )


def spot_facts(labels: Labels, node: Node) -> str:
    """The pot and the stacks at a decision, the rake or the tournament, and any locks."""
    spot, chips = labels.spot, labels.chips
    facts = ["Simplified play, not GTO", f"Pot {chips(node.contested_pot)}"]
    for player in PLAYERS:
        name, seat = labels.player(player), PLAYER_KEYS[player].upper()
        facts.append(f"{name if name == seat else f'{name} ({seat})'} {chips(node.behind(player))} behind")
    facts += [f"{chips(node.to_call)} to call"] if node.to_call else []
    return " · ".join(filter(None, [*facts, *rake_facts(spot), tournament_text(spot), *departures(spot)]))


def _muted(theme: Theme) -> QColor:
    return theme.muted


def _blocks(section: Section, pixels: int) -> list[Annotation]:
    rows = [RuleRow(rule, section.actions, pixels) for rule in section.rules]
    return [_Heading(section, pixels), *rows, Paragraph(section.loss, round(0.85 * pixels))]


@dataclass(frozen=True, eq=False)
class _Heading:
    """The board, and beside it the title over the size."""

    section: Section
    pixels: int

    def height(self, width: float) -> float:
        texts = sum(each.height(width - self._indent) for each in self._paragraphs)
        return max(texts, self._card_height) + self.pixels // 3

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        for index, card in enumerate(self.section.board):
            rect = QRectF(box.x() + index * self._pitch, box.y(), self._pitch - 3, self._card_height)
            draw_card(painter, rect, card, theme)
        rest = box.adjusted(self._indent, 0, 0, 0)
        for each in self._paragraphs:
            each.paint(painter, rest, theme)
            rest.setTop(rest.top() + each.height(rest.width()))

    @property
    def _paragraphs(self) -> tuple[Paragraph, Paragraph]:
        return Paragraph(self.section.title, self.pixels, bold=True), Paragraph(
            self.section.size, self.pixels
        )

    @property
    def _card_height(self) -> int:
        return round(2.9 * self.pixels)

    @property
    def _pitch(self) -> int:
        return round(CARD_ASPECT * self._card_height) + 3

    @property
    def _indent(self) -> float:
        return len(self.section.board) * self._pitch + 10 * bool(self.section.board)


@dataclass(frozen=True, eq=False)
class RuleRow:
    """A swatch of the mix, the hands, the play and the share. The words alone do in black and white."""

    rule: SheetRule
    actions: tuple[Action, ...]
    pixels: int

    def height(self, width: float) -> float:
        return max(text.height(room) for text, _, room in self._columns(width)) + 2 * self._padding

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        colours, mix = action_colours(self.actions, theme), self.rule.mix
        main = colours[mix.index(max(mix))]
        painter.fillRect(box, mix_colours(theme.panel, main, 0.12) if max(mix) == 1 else theme.raised)
        draw_strategy_bar(painter, QRectF(box.x(), box.y(), self._swatch, box.height()), mix, colours)
        for text, left, room in self._columns(box.width()):
            top = box.y() + (box.height() - text.height(room)) // 2
            text.paint(painter, QRectF(box.x() + left, top, room, 0), theme)
        share = self.rule.share
        text_of_share = "" if math.isnan(share) else share_text(share)
        draw_text(painter, box.adjusted(0, 0, -6, 0), text_of_share, theme.muted, self.pixels - 2, RIGHT)

    def _columns(self, width: float) -> list[tuple[Paragraph, float, float]]:
        left = self._swatch + self.pixels // 2
        half = (width - left - text_width("100%", self.pixels - 2) - 10) / 2
        group, play = (
            Paragraph(self.rule.group, self.pixels, bold=True),
            Paragraph(self.rule.play, self.pixels),
        )
        return [(group, left, half - 8), (play, left + half, half)]

    @property
    def _swatch(self) -> int:
        return 4 * round(0.45 * self.pixels)

    @property
    def _padding(self) -> int:
        return 4 if self.pixels == _LARGE_TYPE else 1
