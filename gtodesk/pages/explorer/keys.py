"""The page's keyboard shortcuts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from gtodesk.drawing.heat import Measure
from gtodesk.pages.explorer.focus import Focus
from gtodesk.pages.explorer.toolbar import Mode
from gtosolver.solution.reports.hands import PerAction

if TYPE_CHECKING:
    from gtodesk.pages.explorer.page import ExplorerPage

_MEASURE_KEYS = {
    Measure.STRATEGY: "S",
    Measure.EV: "E",
    Measure.EQUITY: "Q",
    Measure.REALISATION: "R",
    Measure.COST: "M",
}
_Shortcut = tuple[str, str, Callable[[], object]]


def add_shortcuts(page: ExplorerPage) -> None:
    for key, text, obey in (*_moves(page.focus), *_views(page)):
        action = QAction(text, page)
        action.setShortcut(QKeySequence(key))
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.triggered.connect(partial(_obey, page.focus, obey))
        page.addAction(action)


def _obey(focus: Focus, obey: Callable[[], object]) -> None:
    if focus.view is not None:
        obey()


def press(focus: Focus, key: int) -> bool:
    """Obey a key that no list or field had a use for. False if the page has none either."""
    route = focus.route
    moves: dict[int, Callable[[], object]] = {
        Qt.Key.Key_Left: partial(route.move, -1),
        Qt.Key.Key_Right: partial(_go_on, focus),
        Qt.Key.Key_Up: partial(_swap_action, focus, -1),
        Qt.Key.Key_Down: partial(_swap_action, focus, 1),
        Qt.Key.Key_Home: partial(route.go_to_step, 0),
        Qt.Key.Key_End: partial(route.go_to_step, len(route.path)),
        **{Qt.Key.Key_1 + index: partial(_take, focus, index) for index in range(9)},
    }
    if key in moves:
        _obey(focus, moves[key])
    return key in moves


def _moves(focus: Focus) -> Iterator[_Shortcut]:
    route = focus.route
    yield "Backspace", "Go back a step", partial(route.move, -1)
    yield "F", "Fold", partial(_take_first, focus, "f")
    yield "C", "Check or call", partial(_take_first, focus, "xc")
    yield "B", "Make the smallest bet or raise", partial(_take_first, focus, "bra")
    yield "]", "Deal the next higher rank instead", partial(route.turn_card, 1, 0)
    yield "[", "Deal the next lower rank instead", partial(route.turn_card, -1, 0)
    yield ".", "Deal the next suit instead", partial(route.turn_card, 0, 1)
    yield ",", "Deal the previous suit instead", partial(route.turn_card, 0, -1)


def _views(page: ExplorerPage) -> Iterator[_Shortcut]:
    focus, toolbar = page.focus, page.toolbar
    for measure, key in _MEASURE_KEYS.items():
        yield key, f"Show: {measure.value}", toolbar.measure.button(measure).click
    for number, mode in enumerate(Mode, 1):
        yield f"Alt+{number}", f"View: {mode.value}", partial(page.set_mode, mode)
    yield "P", "Show the other player, or the one to act", partial(_swap_player, focus)
    yield "A", "Tables: each action's frequency, EV or cost", partial(_next_figure, focus)
    yield "L", "Next tab beside the grid", page.side.next_tab
    yield "H", "Move over the hands with the arrow keys", page.grid.map.setFocus
    yield "N", "Write a note", page.write_note
    yield "K", "Lock hands", page.edit_locks
    yield "T", "Show or hide the tree", toolbar.tree.click
    yield "G", "Show or hide the charts", toolbar.charts.click
    yield "Esc", "Clear the filters and the pin", page.let_go
    yield "Ctrl+E", "Export", page.export_button.showMenu
    yield "Ctrl+D", "Solve from here", page.solve_here_button.click


def _take(focus: Focus, action: int) -> None:
    if action < len(focus.route.position.node.actions):
        focus.route.take(action)


def _take_first(focus: Focus, letters: str) -> None:
    actions = focus.route.position.node.actions
    _take(focus, next((index for index, each in enumerate(actions) if each.word[0] in letters), len(actions)))


def _go_on(focus: Focus) -> None:
    """Along the line ahead, or else by the most frequent action."""
    route, view = focus.route, focus.view
    if route.step + 1 < len(route.path):
        route.move(1)
    elif view is not None and view.line == route.position.line and view.actions:
        route.take(int(np.nan_to_num(view.frequencies).argmax()))


def _swap_action(focus: Focus, by: int) -> None:
    steps = focus.route.position.steps
    if steps and steps[-1].node.actions:
        focus.route.take((steps[-1].choice + by) % len(steps[-1].node.actions), len(steps) - 1)
    else:
        focus.route.turn_card(-by, 0)


def _swap_player(focus: Focus) -> None:
    focus.choose(player=1 - focus.player if focus.choices.player is None else None)


def _next_figure(focus: Focus) -> None:
    figures = list(PerAction)
    focus.choose(per_action=figures[(figures.index(focus.choices.per_action) + 1) % len(figures)])
