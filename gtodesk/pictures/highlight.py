"""One hand singled out below the grid, with its own strategy and value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gtodesk.drawing.hand_map import HandMap
from gtodesk.drawing.labels import percent
from gtodesk.drawing.shapes import action_colours, draw_key, draw_mix, outline
from gtodesk.drawing.text import RIGHT, draw_cards_or_text, draw_text, rows_of, text_width
from gtodesk.theme.colours import Theme
from gtosolver.arrays import Bools
from gtosolver.errors import InputError
from gtosolver.poker.cards import SUIT_LETTERS
from gtosolver.solution.reports.groups import Cells, Groups, group_hands
from gtosolver.solution.view import NodeView

_KEY_HEIGHT = 18


def find_hand(view: NodeView, player: int, text: str) -> str:
    """The proper name of a hand or a cell of the player's, however its cards are ordered or spelt."""
    names = _live_names(view, player)
    wanted = "".join(text.split()).translate(SUIT_LETTERS).replace("10", "T").lower()
    spellings = (wanted, wanted[2:] + wanted[:2], wanted[1::-1] + wanted[2:])
    if text.strip() in names:
        return text.strip()
    by_spelling = {name.lower(): name for name in names}
    is_grid = Cells.of(view.spot.deck, player).is_grid
    for spelling in spellings if is_grid else (text.strip().lower(),):
        if spelling in by_spelling:
            return by_spelling[spelling]
    example = " or ".join(dict.fromkeys((names[0], names[-1]))) if names else "another"
    raise InputError(f'{view.spot.names[player]} cannot hold "{text[:40]}" here. Name a hand like {example}.')


def holds(view: NodeView, player: int, name: str | None) -> bool:
    """Whether the range has that hand or cell, and the board leaves any of it."""
    return name is not None and bool(_members(view, player, name).any())


def hero_of(view: NodeView, player: int) -> str | None:
    spot = view.spot
    return spot.hero if spot.hero_player in (None, player) and holds(view, player, spot.hero) else None


def _live_names(view: NodeView, player: int) -> list[str]:
    hands, cells = view.ranges[player], Cells.of(view.spot.deck, player)
    live = np.flatnonzero(hands.start)[::-1].tolist()
    return [hands.names[hand] for hand in live] + [cells.names[cells.of_hand[hand]] for hand in live]


def _members(view: NodeView, player: int, name: str) -> Bools:
    hands, cells = view.ranges[player], Cells.of(view.spot.deck, player)
    named = (np.array(hands.names) == name) | (np.array(cells.names)[cells.of_hand] == name)
    members: Bools = named & (hands.start > 0)
    return members


@dataclass(frozen=True, eq=False)
class Highlight:
    """Framed in the colour that outlines the hand's cell."""

    shown: HandMap
    name: str

    def height(self, width: float) -> float:
        return 34 + (_KEY_HEIGHT * len(self._key_rows(width - 24)) + 14) * bool(self._shares)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme) -> None:
        outline(painter, box, theme.warning, 1.5, 6)
        top, rest = rows_of(box.adjusted(12, 6, -12, -6), 22, gap=3)
        facts = self._facts()
        draw_cards_or_text(painter, top.adjusted(0, 0, -text_width(facts) - 12, 0), self.name, theme, 16)
        draw_text(painter, top, facts, theme.text, 12, RIGHT)
        if not self._shares:
            return
        colours = action_colours(self.shown.view.actions, theme)
        bar, rest = rows_of(rest, 8, gap=4)
        draw_mix(painter, bar, self._shares, colours)
        for actions in self._key_rows(rest.width()):
            row, rest = rows_of(rest, _KEY_HEIGHT)
            draw_key(painter, row, [(self._entry(action), colours[action]) for action in actions], theme)

    @cached_property
    def _hands(self) -> Bools:
        return _members(self.shown.view, self.shown.player, self.name)

    @cached_property
    def _group(self) -> Groups:
        return group_hands(self.shown.view, self.shown.player, (self.name,), self._hands[None])

    @property
    def _shares(self) -> list[float]:
        return [share for share in self._group.strategy[:, 0].tolist() if share >= 0]

    def _facts(self) -> str:
        ev, equity = self.shown.labels.money.text(self._group.ev[0]), percent(self._group.equity[0])
        is_reached = self.shown.view.ranges[self.shown.player].reached[self._hands].any()
        return f"{'' if is_reached else 'Almost never comes here · '}Equity {equity} · EV {ev}"

    def _entry(self, action: int) -> str:
        labels, group = self.shown.labels, self._group
        play = f"{labels.action(self.shown.view.actions[action])}: {percent(group.strategy[action, 0])}"
        return f"{play}, EV {labels.money.text(group.action_ev[action, 0])}"

    def _key_rows(self, width: float) -> list[list[int]]:
        """The actions in the order of the bar."""
        rows: list[list[int]] = [[]]
        for action in reversed(range(len(self._shares))):
            if (
                rows[-1]
                and sum(text_width(self._entry(each), 11) + 26 for each in [*rows[-1], action]) > width
            ):
                rows.append([])
            rows[-1].append(action)
        return rows
