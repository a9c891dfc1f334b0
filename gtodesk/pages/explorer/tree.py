"""The whole tree as an outline, with the cards at each deal. Branches are built as they are opened."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize
from PySide6.QtGui import QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.marks import MARK_SIZE, draw_marks
from gtodesk.drawing.shapes import action_colours, fill_rounded
from gtodesk.drawing.text import draw_cards_or_text, draw_text, text_width
from gtodesk.pages.explorer.focus import Focus
from gtodesk.state.preferences import preferences
from gtodesk.theme.style import current_theme
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.spot.lines import Position
from gtosolver.spot.tree import NodeKind

_Index = QModelIndex | QPersistentModelIndex
_ROW_HEIGHT = 21
_ROW_WIDTH = 110
_WIDEST_NAME = 40


class Branch(QTreeWidgetItem):
    def __init__(self, position: Position) -> None:
        super().__init__([position.line or "Start"])
        self.position = position
        if not position.node.is_terminal:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class TreeView(QTreeWidget):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self.branches: dict[str, Branch] = {}
        self._focus = focus
        self._opened: list[Branch] = []
        self._is_following = False
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setUniformRowHeights(True)
        self.setItemDelegate(_Rows(self, focus))
        self.setHorizontalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Game tree")
        self.itemExpanded.connect(self._grow)
        self.currentItemChanged.connect(self._visit)
        focus.route.changed.connect(self._follow)
        focus.marks_changed.connect(self.viewport().update)
        preferences.changed.connect(self._repaint)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reveal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdigit():
            event.ignore()  # the page takes an action, where the list would search for it
        else:
            super().keyPressEvent(event)

    def _repaint(self) -> None:
        self.viewport().update()

    def _grow(self, branch: Branch) -> None:
        position = branch.position
        if branch.childCount():
            return
        words = [action.word for action in position.node.actions]
        if position.node.kind is NodeKind.DEAL:
            words = [position.deck.card_name(card) for card in position.deck.next_cards(position.dealt)[::-1]]
        children = [Branch(position.child(word)) for word in words]
        self.branches |= {child.position.line: child for child in children}
        branch.addChildren(list(children))
        self._make_room(len(position.steps) + 2)

    def _make_room(self, levels: int) -> None:
        self.header().setMinimumSectionSize(max(self.header().minimumSectionSize(), self._width_for(levels)))

    def _width_for(self, levels: int) -> int:
        return levels * self.indentation() + _ROW_WIDTH

    def _visit(self, branch: Branch | None) -> None:
        if branch is not None and not self._is_following:
            self._opened = []
            self._focus.route.go_to_line(branch.position.line)

    def _follow(self) -> None:
        """Open the way to the current node, and close what was opened only for the last one."""
        route = self._focus.route
        self._is_following = True
        if (
            not route.path
            or "" not in self.branches
            or self.branches[""].position.node is not route.path[0].node
        ):
            self._replant(route.path[:1])
        current = self.currentItem()
        if route.path and not (isinstance(current, Branch) and current.position.line == route.position.line):
            self._open(route.path[: route.step + 1])
        self._is_following = False

    def _replant(self, roots: list[Position]) -> None:
        self.clear()
        self.branches, self._opened = {root.line: Branch(root) for root in roots}, []
        self.addTopLevelItems(list(self.branches.values()))

    def _open(self, way: list[Position]) -> None:
        lines = [position.line for position in way]
        for branch in self._opened:
            branch.setExpanded(branch.position.line in lines)
        self._opened = [branch for branch in self._opened if branch.isExpanded()]
        for line in lines:
            branch = self.branches[line]
            self._grow(branch)
            if not branch.isExpanded():
                branch.setExpanded(True)
                self._opened.append(branch)
        self.header().setMinimumSectionSize(self._width_for(len(way) + 1))
        self.header().resizeSection(0, 0)
        self.setCurrentItem(branch)
        self._reveal()

    def _reveal(self) -> None:
        if isinstance(branch := self.currentItem(), Branch):
            self.updateGeometries()
            self.scrollToItem(branch, QTreeWidget.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(
                self._width_for(len(branch.position.steps) + 2) - self.viewport().width()
            )


class _Rows(QAbstractItemDelegate):
    def __init__(self, tree: TreeView, focus: Focus) -> None:
        super().__init__(tree)
        self._tree, self._focus = tree, focus

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(_ROW_WIDTH, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        solve, branch, theme = self._focus.study.solve, self._tree.itemFromIndex(index), current_theme()
        if solve is None or not isinstance(branch, Branch):
            return
        position, box = branch.position, QRectF(option.rect)
        if branch is self._tree.currentItem():
            painter.fillRect(box, theme.accent_soft)
        marks = self._focus.marks_at(position)
        box.setRight(min(box.right(), self._tree.viewport().width()) - 3)
        draw_marks(painter, box, marks, theme)
        box.adjust(4, 0, -MARK_SIZE * len(marks), 0)
        if not position.steps:
            draw_text(painter, box, STREET_NAMES[position.node.street], theme.text, bold=True)
        elif position.steps[-1].node.kind is NodeKind.DEAL:
            draw_cards_or_text(painter, box, position.line.split()[-1], theme)
        else:
            self._paint_action(painter, box, position, Labels.for_spot(solve.spot))

    def _paint_action(self, painter: QPainter, box: QRectF, position: Position, labels: Labels) -> None:
        (node, _, choice), theme = position.steps[-1], current_theme()
        colour, name = action_colours(node.actions, theme)[choice], labels.player(node.player or 0)
        fill_rounded(painter, QRectF(box.x(), box.center().y() - 4, 8, 8), colour, 2)
        if max(text_width(each, 11) for each in labels.spot.names) > _WIDEST_NAME:
            name = PLAYER_KEYS[node.player or 0].upper()
        label, box = labels.action(node.actions[choice]), box.adjusted(13, 0, 0, 0)
        if (width := text_width(name, 11) + 5) + text_width(label) <= box.width():
            draw_text(painter, box, name, theme.muted, 11)
            box.adjust(width, 0, 0, 0)
        draw_text(painter, box, label, theme.text)
