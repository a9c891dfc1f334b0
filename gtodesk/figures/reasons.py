"""The reasons for a node's play: the price of the bet, both ranges by equity, and the kinds of hands."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gtodesk.figures.drawing import (
    CENTRE,
    RIGHT,
    action_colours,
    draw_strategy_bar,
    draw_text,
    fill_rounded,
    split_columns,
    split_rows,
)
from gtodesk.figures.theme import Theme
from gtodesk.model.labels import Labels, percent
from gtodesk.model.node_answers import Fact, price_facts, whole_percent
from gtosolver.cards import PLAYERS
from gtosolver.reports import (
    EQUITY_BUCKETS,
    Column,
    ColumnKind,
    GroupStats,
    ReportTable,
    equity_buckets,
    kinds_of_hands,
    text_column,
)
from gtosolver.solution import NodeView

_FACTS_HEIGHT, _LOW_FACTS_HEIGHT = 76, 34
_LEAST_ROW, _MOST_ROW = 17, 30
_NAME_WIDTH, _SHARE_WIDTH = 122, 36
_BUCKET_ROWS = len(EQUITY_BUCKETS) + 1
_LEAST_KINDS, _GAP = 3, 6


@dataclass(frozen=True, eq=False)
class _Row:
    """Without an `index` it is the heading of `groups`, which are both players'."""

    groups: list[GroupStats]
    index: int | None
    rect: QRectF


@dataclass(frozen=True, eq=False)
class ReasonsFigure:
    """Its rows of kinds of hands are the largest that there is room for."""

    view: NodeView
    labels: Labels
    action: int | None = None
    """The bet to price, in place of the one that is faced or made most."""
    title: str = "Why"
    aspect: float = 1.2

    @cached_property
    def facts(self) -> tuple[str, list[Fact]]:
        return price_facts(self.view, self.labels, self.action)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        about, facts = self.facts
        if facts:
            top = self._facts_box(box)
            fill_rounded(painter, top, theme.raised, 6)
            heading, rest = split_rows(top.adjusted(4, 2, -4, -2), 16)
            draw_text(painter, heading, about, theme.muted, 11, CENTRE)
            if top.height() < _FACTS_HEIGHT:
                line = "  ·  ".join(f"{fact.name} {fact.value}" for fact in facts)
                draw_text(painter, rest, line, theme.text, 11, CENTRE, bold=True)
            else:
                for fact, rect in zip(facts, split_columns(rest, len(facts)), strict=True):
                    _draw_fact(painter, rect, fact, theme)
        for row in self._rows(box):
            self._draw_row(painter, row, theme)

    def table(self) -> ReportTable:
        columns = [text_column("Hands", [*self._buckets[0].names, *self._kind_names])]
        for player in PLAYERS:
            shares = [
                *self._buckets[player].share,
                *(_share(self._kinds[player], it) for it in self._kind_names),
            ]
            columns.append(Column(self.labels.player(player), ColumnKind.SHARE, np.array(shares)))
        return ReportTable(tuple(columns))

    def describe(self, box: QRectF, point: QPointF) -> str:
        about, facts = self.facts
        for fact, rect in zip(facts, split_columns(self._facts_box(box), max(1, len(facts))), strict=False):
            if rect.contains(point):
                return f"{about}. {fact.name}: {fact.value}, {fact.remark}.\n{fact.meaning}"
        row = next((row for row in self._rows(box) if row.rect.contains(point)), None)
        if row is None or row.index is None:
            return "Each range's share of such hands, and how the player to act plays them." * bool(row)
        name = self._name(row)
        lines = [name, *(f"{self.labels.player(p)}: {percent(_share(row.groups[p], name))}" for p in PLAYERS)]
        mix = zip(self.view.actions, self._strategy(row), strict=False)
        return "\n".join(lines + [f"{self.labels.action(action)}: {percent(often)}" for action, often in mix])

    @cached_property
    def _buckets(self) -> list[GroupStats]:
        return [equity_buckets(self.view, player) for player in PLAYERS]

    @cached_property
    def _kinds(self) -> list[GroupStats]:
        return [kinds_of_hands(self.view, player) for player in PLAYERS]

    @cached_property
    def _kind_names(self) -> list[str]:
        """Those that either range holds. A toy game's players share no kinds."""
        if not self.labels.has_cards:
            return []
        held = np.nan_to_num([kinds.share for kinds in self._kinds]).max(axis=0) >= 0.005
        return [name for name, is_held in zip(self._kinds[0].names, held, strict=True) if is_held]

    def _facts_box(self, box: QRectF) -> QRectF:
        is_low = box.height() < _FACTS_HEIGHT + 6 + _BUCKET_ROWS * _LEAST_ROW
        return split_rows(box, _LOW_FACTS_HEIGHT if is_low else _FACTS_HEIGHT)[0]

    def _rows(self, box: QRectF) -> Iterator[_Row]:
        rest = box.adjusted(0, self._facts_box(box).height() + 4, 0, 0) if self.facts[1] else box
        listed: list[tuple[list[GroupStats], int | None]]
        listed = [(self._buckets, index) for index in (None, *range(len(EQUITY_BUCKETS)))]
        room = int((rest.height() - _GAP) // _LEAST_ROW) - _BUCKET_ROWS - 1
        if room >= _LEAST_KINDS and self._kind_names:
            sizes = {name: sum(_share(kinds, name) for kinds in self._kinds) for name in self._kind_names}
            largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:room]
            rows = sorted(map(self._kinds[0].names.index, largest))
            listed += [(self._kinds, index) for index in (None, *rows)]
        height = min(_MOST_ROW, (rest.height() - _GAP * (len(listed) > _BUCKET_ROWS)) // len(listed))
        for number, (groups, index) in enumerate(listed):
            top = rest.y() + number * height + _GAP * (number >= _BUCKET_ROWS)
            yield _Row(groups, index, QRectF(rest.x(), top, rest.width(), height))

    def _name(self, row: _Row) -> str:
        return row.groups[0].names[row.index or 0]

    def _strategy(self, row: _Row) -> list[float]:
        actor = self.view.actor
        if actor is None or not _share(row.groups[actor], self._name(row)) >= 0.0005:
            return []
        return list(row.groups[actor].strategy[:, row.index])

    def _draw_row(self, painter: QPainter, row: _Row, theme: Theme) -> None:
        view, name = self.view, QRectF(row.rect.x(), row.rect.y(), _NAME_WIDTH - 4, row.rect.height())
        cells = split_columns(row.rect.adjusted(_NAME_WIDTH, 0, 0, 0), 2 + (view.actor is not None), gap=10)
        if row.index is None:
            is_equity = row.groups is self._buckets
            draw_text(painter, name, "By equity" if is_equity else "Main hands", theme.muted, 11, bold=True)
            for player in PLAYERS:
                equity = f" · {whole_percent(view.ranges[player].total_equity)}" * is_equity
                text = self.labels.player(player) + equity
                draw_text(painter, cells[player], text, theme.player(player), 11, bold=True)
            if view.actor is not None:
                draw_text(
                    painter, cells[2], f"{self.labels.player(view.actor)} plays", theme.muted, 11, bold=True
                )
            return
        draw_text(painter, name, self._name(row), theme.text, 12)
        scale = float(np.nan_to_num([groups.share for groups in row.groups]).max()) or 1
        for player in PLAYERS:
            share = _share(row.groups[player], self._name(row))
            _draw_share(painter, cells[player], share, scale, theme.player(player), theme)
        if strategy := self._strategy(row):
            draw_strategy_bar(painter, _bar(cells[2], 14), strategy, action_colours(view.actions, theme))


def _share(groups: GroupStats, name: str) -> float:
    return float(groups.share[groups.names.index(name)])


def _bar(cell: QRectF, thickness: float) -> QRectF:
    thickness = min(thickness, cell.height() - 4)
    return QRectF(cell.x(), round(cell.center().y() - thickness / 2), cell.width(), thickness)


def _draw_share(
    painter: QPainter, cell: QRectF, share: float, scale: float, colour: QColor, theme: Theme
) -> None:
    text = QRectF(cell.x(), cell.y(), _SHARE_WIDTH - 4, cell.height())
    draw_text(painter, text, whole_percent(share), theme.text, 11, RIGHT)
    if share > 0:
        bar = _bar(cell.adjusted(_SHARE_WIDTH, 0, 0, 0), 8)
        bar.setWidth(bar.width() * share / scale)
        fill_rounded(painter, bar, colour, 2)


def _draw_fact(painter: QPainter, box: QRectF, fact: Fact, theme: Theme) -> None:
    name, rest = split_rows(box.adjusted(0, 2, 0, 0), 15)
    value, remark = split_rows(rest, 22)
    draw_text(painter, name, fact.name, theme.muted, 11, CENTRE, bold=True)
    draw_text(painter, value, fact.value, theme.text, 18, CENTRE, bold=True)
    draw_text(painter, remark, fact.remark, theme.muted, 11, CENTRE)
