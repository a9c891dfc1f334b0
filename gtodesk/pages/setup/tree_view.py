"""A betting tree with its real amounts. Rows are made as they are opened, so any tree can be shown."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.tables import TableFigure
from gtodesk.drawing.text import RIGHT
from gtodesk.state.preferences import preferences
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import plain_tip
from gtodesk.widgets.exports import show_export_menu
from gtosolver.solution.reports.table import Column, Kind, Table, text_column
from gtosolver.spot.sizes import STREET_KEYS
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import Action, BettingTree, Node, NodeKind

Route = tuple[str, ...]
"""The way to a row, in terms that survive a change of amounts: "x", "c", "f", or which bet by rank."""

_RULE_NAMES = {
    "minimum": "Minimum",
    "stack": "Stack",
    "force_all_in": "Force all-in",
    "all_in_above": "All-in threshold",
    "max_raises": "Raise cap",
    "add_all_in": "Add all-in",
    "merge": "Merge sizes",
    "edits.add": "Added",
    "edits.remove": "Removed",
}


def rule_name(rule: str) -> str:
    return _RULE_NAMES.get(rule, rule)


class ActionRow(QTreeWidgetItem):
    """An action at `node`. `child` is None for one that a rule or an edit took away."""

    def __init__(self, labels: Labels, node: Node, action: Action, child: Node | None, route: Route) -> None:
        super().__init__()
        self.node, self.action, self.next, self.route = node, action, child, route
        self.line = f"{node.line} {action.word}".lstrip()
        self.explanation = labels.explanation(action)
        assert node.player is not None
        opens_street = node.parent is not None and node.parent.kind is NodeKind.DEAL
        street = f"{STREET_KEYS[node.street].capitalize()}: " if opens_street else ""
        self.setText(0, f"{street}{labels.player(node.player)}  {labels.action(action)}")
        self.setText(1, labels.chips(child.contested_pot) if child else "")
        self.setTextAlignment(1, RIGHT)
        self.setText(2, f"  {self._note()}")
        for column in range(3):
            self.setToolTip(column, plain_tip(self.explanation))
        if child and not child.past_deals().is_terminal:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self._colour()

    def _note(self) -> str:
        name = rule_name(self.action.rule or "")
        if not self.explanation.startswith(name):
            return f"{name} · {self.explanation}"
        if self.next and self.next.past_deals().kind is NodeKind.SHOWDOWN:
            return f"{self.explanation} Showdown.".lstrip()
        return self.explanation

    def _colour(self) -> None:
        theme = current_theme()
        self.setIcon(0, _chip(theme.action(self.action) if self.next else theme.faint))
        self.setForeground(2, theme.warning if self.action.rule else theme.muted)
        if self.next is None:
            struck = self.font(0)
            struck.setStrikeOut(True)
            self.setFont(0, struck)
            self.setForeground(0, theme.faint)


class TreeView(QTreeWidget):
    """The rows that were open, and the current one, stay so when the amounts change."""

    def __init__(self) -> None:
        super().__init__()
        self.tree: BettingTree | None = None
        self._open: set[Route] = {("x",), ("0",)}
        self.setAccessibleName("Betting tree")
        self.setHeaderLabels(["Action", "Pot", "  Why"])
        self.headerItem().setTextAlignment(1, RIGHT)
        self.setIndentation(13)
        self.setUniformRowHeights(True)
        for column in (0, 1):
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        self.itemExpanded.connect(self._opened)
        self.itemCollapsed.connect(self._closed)
        preferences.changed.connect(self._rebuild)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 92)

    @property
    def current_row(self) -> ActionRow | None:
        item = self.currentItem()
        return item if isinstance(item, ActionRow) else None

    def show_spot(self, spot: Spot) -> None:
        if self.tree is None or _betting(spot) != _betting(self.tree.spot):
            self.tree = BettingTree(spot)
            self._rebuild()

    def rows(self, parent: QTreeWidgetItem | None = None) -> list[ActionRow]:
        parent = parent or self.invisibleRootItem()
        items = (parent.child(index) for index in range(parent.childCount()))
        return [item for item in items if isinstance(item, ActionRow)]

    def go_to(self, line: str) -> ActionRow | None:
        """Open the way along a line without cards, and make its last action current."""
        found = None
        for word in line.split():
            if found:
                found.setExpanded(True)
            found = next((row for row in self.rows(found) if row.action.word == word), None)
            if found is None:
                return None
        if found:
            self.setCurrentItem(found)
        return found

    def figure(self) -> TableFigure:
        """The rows that are open, to export."""
        assert self.tree is not None
        labels, rows = Labels.for_spot(self.tree.spot), list(self._open_rows())
        money = self.tree.spot.money
        pots = np.array([money(row.next.contested_pot) if row.next else np.nan for row in rows])
        columns = (
            text_column("Line", [row.line for row in rows]),
            text_column("Action", [" ".join(row.text(0).split()) for row in rows]),
            Column("Pot", Kind.MONEY, pots),
            text_column("Rule", [rule_name(row.action.rule or "") for row in rows]),
        )
        return TableFigure("Betting tree", Table(columns, faint=np.isnan(pots)), labels)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.tree is not None:
            show_export_menu(self, event.globalPos(), self.figure(), None)

    def _open_rows(self, parent: ActionRow | None = None) -> Iterator[ActionRow]:
        for row in self.rows(parent):
            yield row
            if row.isExpanded():
                yield from self._open_rows(row)

    def _rebuild(self) -> None:
        if self.tree is None:
            return
        route, scroll = self.current_row and self.current_row.route, self.verticalScrollBar().value()
        self.clear()
        self._fill(self.invisibleRootItem(), self.tree.root, ())
        found = None
        for depth in range(len(route or ())):
            rows = (row for row in self.rows(found) if route and row.route == route[: depth + 1])
            found = next(rows, found)
        if found:
            self.setCurrentItem(found)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll)

    def _fill(self, parent: QTreeWidgetItem, node: Node, route: Route) -> None:
        assert self.tree is not None
        entries: list[tuple[Action, Node | None]] = [*zip(node.actions, node.children, strict=True)]
        entries += [(action, None) for action in node.omitted]
        entries.sort(key=lambda entry: (entry[0].amount, entry[0].word != "f"))
        wagers = [action.word for action, _ in entries if action.pot_share]
        for action, child in entries:
            step = str(wagers.index(action.word)) if action.pot_share else action.word
            row = ActionRow(Labels.for_spot(self.tree.spot), node, action, child, (*route, step))
            parent.addChild(row)
            if row.route in self._open:
                self._opened(row)
                row.setExpanded(True)

    def _opened(self, row: ActionRow) -> None:
        self._open.add(row.route)
        if row.next and not row.childCount():
            self._fill(row, row.next.past_deals(), row.route)

    def _closed(self, row: ActionRow) -> None:
        self._open.discard(row.route)


def _betting(spot: Spot) -> tuple[object, ...]:
    money = (spot.pot, spot.stack, spot.chip, spot.big_blind)
    return (*money, spot.first_street, spot.sizes, spot.rules, spot.edits, spot.names)


def _chip(colour: QColor) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(QRectF(6, 6, 20, 20), 5, 5)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
