"""Walking the game tree: the table, the steps of the action strip, and the outline of the whole tree.

The outline's branches are built as they are opened.
"""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from gtodesk.figures.drawing import (
    CENTRE,
    MARK_SIZE,
    action_colours,
    draw_card,
    draw_cards_or_text,
    draw_marks,
    draw_text,
    fill_rounded,
    outline,
    split_columns,
    split_rows,
    text_width,
)
from gtodesk.model.draft import FLOP_CARDS
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import preferences
from gtodesk.pages.explore.node_selection import NodeSelection, ReportRequester
from gtodesk.widgets.action_strip import ClickTarget, Step, StepsView, preflop_step
from gtodesk.widgets.basics import plain_tooltip
from gtodesk.widgets.figure_views import ItemIndex
from gtodesk.widgets.style import current_theme
from gtosolver.arrays import Floats
from gtosolver.cards import PLAYER_KEYS, PLAYERS
from gtosolver.game import ActionKind, NodeKind, Position
from gtosolver.reports import STREET_NAMES, frequencies_at
from gtosolver.solution import StrategyOrigin

_TABLE_WIDTH, _LOW_TABLE = 184, 70
_ROW_HEIGHT = 21
_ROW_WIDTH = 130
_WIDEST_NAME = 40


class TableBox(QWidget):
    """The board, the pot and the stacks at the current node. A click on a flop asks for another."""

    flop_clicked = Signal()

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__()
        self._navigator, self._study = selection.navigator, selection.study
        self.board: tuple[int, ...] = ()
        self.pot, self.stacks = "", list[tuple[str, str]]()
        self._is_flop = False
        self.setFixedWidth(_TABLE_WIDTH)
        selection.navigator.changed.connect(self._follow)
        preferences.changed.connect(self._follow)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        is_low = box.height() < _LOW_TABLE
        with QPainter(self) as painter:
            fill_rounded(painter, box, theme.panel, 7)
            outline(painter, box, theme.border, 1, 7)
            inner = box.adjusted(8, 4 if is_low else 8, -8, -2 if is_low else -5)
            cards, rest = split_rows(inner, 24 if is_low else 40, gap=1 if is_low else 4)
            if not self.board:
                draw_text(painter, cards, "Toy game", theme.muted, 12, CENTRE)
            for index, rect in enumerate(split_columns(cards, 5, gap=3) if self.board else ()):
                draw_card(painter, rect, self.board[index] if index < len(self.board) else None, theme)
            pot, stacks = split_rows(rest, rest.height() / 2)
            draw_text(painter, pot, self.pot, theme.text, 12 if is_low else 13, CENTRE, bold=True)
            for player, ((name, stack), rect) in enumerate(
                zip(self.stacks, split_columns(stacks, 2, 6), strict=False)
            ):
                room = max(0.0, rect.width() - text_width(stack, 11) - 3)
                width = min(room, text_width(name, 11, True))
                left = rect.adjusted((room - width) / 2, 0, 0, 0)
                draw_text(
                    painter,
                    left.adjusted(0, 0, width - left.width(), 0),
                    name,
                    theme.player(player),
                    11,
                    bold=True,
                )
                draw_text(painter, left.adjusted(width + 3, 0, 0, 0), stack, theme.text, 11)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_flop and event.button() == Qt.MouseButton.LeftButton:
            self.flop_clicked.emit()

    def _follow(self) -> None:
        if self._study.solve is None or not self._navigator.path:
            return
        position, labels = self._navigator.position, Labels.for_spot(self._study.solve.spot)
        self.board, self.pot = position.board, f"Pot {labels.chips(position.node.contested_pot)}"
        self.stacks = [(labels.player(p), labels.chips(position.node.behind(p))) for p in PLAYERS]
        self._is_flop = len(self._navigator.path[0].board) == FLOP_CARDS
        text = f"{self.pot}. Stacks: {', '.join(map(' '.join, self.stacks))}."
        self.setAccessibleName(text)
        self.setToolTip(plain_tooltip(text + "\nClick for another flop (O)" * self._is_flop))
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._is_flop else Qt.CursorShape.ArrowCursor)
        self.update()


class SpotSteps(StepsView):
    """The preflop actions that led to the spot, if known, are the steps below 0."""

    sizes_requested = Signal(object)  # with the position
    preflop_clicked = Signal(str)  # with the preflop line

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__()
        self._selection, self._navigator, self._study = selection, selection.navigator, selection.study
        self._frequencies: dict[str, list[float]] = {}
        self._source: object = None
        self._fresh: set[str] = set()  # the lines whose frequencies are the source's
        self._requester = ReportRequester(self, selection.study)
        self._requester.ready.connect(self._take_earlier)
        self._requester.due.connect(self._ask_for_earlier)
        self._requester.failed.connect(selection.failed)
        self._lead_up: list[tuple[Step, str]] = []
        self.picked.connect(self._obey)
        selection.navigator.changed.connect(self._lay_out)
        preferences.changed.connect(self._lay_out)
        selection.changed.connect(self._take_frequencies)
        selection.marks_changed.connect(self._lay_out)
        self._study.solve_replaced.connect(self._find_lead_up)
        self._study.preflop.solution_changed.connect(self._find_lead_up)
        self._find_lead_up()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        step = next((box.step for box in self.boxes if box.rect.contains(event.pos().toPointF())), None)
        if (
            step
            and step.number >= 0
            and (position := self._navigator.path[step.number]).node.kind is not NodeKind.DEAL
        ):
            self.sizes_requested.emit(position)

    def describe(self, target: ClickTarget) -> str:
        if target.step < 0:
            return "Go back to this preflop decision"
        position = self._navigator.path[target.step]
        if position.node.is_forced:
            return "The only action here, so it is passed through. Right-click to add a size."
        if target.cycle is not None:
            return "Another rank ( [ and ] )" if target.cycle[0] else "Another suit ( , and . )"
        if target.action is not None:
            return self._labels().explanation(position.node.actions[target.action])
        node, chips = position.node, self._labels().chips
        bets = f"without the uncalled {chips(node.uncalled)}" if node.uncalled else "bets included"
        pot = f"Pot {chips(node.contested_pot)}, {bets}."
        return "\n".join([pot, *filter(None, [self._study.notes.get(position.line)])])

    def _obey(self, target: ClickTarget) -> None:
        if target.step < 0:
            self.preflop_clicked.emit(self._lead_up[target.step][1])
        elif target.action is not None:
            self._navigator.take(target.action, target.step)
        elif target.cycle is not None:
            self._navigator.cycle_card(*target.cycle, target.step)
        else:
            self._navigator.go_to_step(target.step)

    def _labels(self) -> Labels:
        assert self._study.solve is not None
        return Labels.for_spot(self._study.solve.spot)

    def _find_lead_up(self) -> None:
        """Seats that only folded are left out."""
        study, self._lead_up = self._study, []
        if study.solve and (view := study.preflop.lead_up(study.draft, study.solve.spot)):
            for index, (_, state, actions, taken) in enumerate(view.position.steps):
                if actions[taken].kind is not ActionKind.FOLD or state.entered >> state.actor & 1:
                    step = replace(preflop_step(view, index), aside="", is_brief=True)
                    self._lead_up.append((step, " ".join(view.line.split()[:index])))
        self._lay_out()

    def _lay_out(self) -> None:
        path, steps = self._navigator.path, list[Step]()
        if path and self._study.solve:
            labels, choices = self._labels(), [*(step.choice for step in path[-1].steps), None]
            first = -len(self._lead_up)
            steps = [replace(step, number=number) for number, (step, _) in enumerate(self._lead_up, first)]
            steps += [self._step(number, choice, labels) for number, choice in enumerate(choices)]
        self.show_steps(steps, self._navigator.step)
        self.setAccessibleDescription(self._navigator.position.line if path else "")

    def _step(self, number: int, choice: int | None, labels: Labels) -> Step:
        position = self._navigator.path[number]
        node, deck = position.node, position.deck
        marks = self._selection.marks_at(position)
        if node.actions and node.player is not None:
            return Step(
                number,
                labels.player(node.player),
                player=node.player,
                aside=labels.chips(node.behind(node.player)),
                actions=node.actions,
                labels=[labels.action(action) for action in node.actions],
                choice=choice,
                frequencies=None if node.is_forced else self._frequencies.get(position.line),
                is_brief=node.is_forced,
                marks=marks,
            )
        step = Step(number, "End", stakes=_pot_and_stack_text(position, labels), marks=marks)
        if node.kind is NodeKind.DEAL:
            cards, can_cycle = (choice,) * deck.has_cards, deck.has_cards and choice is not None
            return replace(step, title=STREET_NAMES[node.street + 1], cards=cards, can_cycle=can_cycle)
        return replace(
            step, words=["Showdown"] if node.player is None else [labels.player(1 - node.player), "wins"]
        )

    def _take_frequencies(self) -> None:
        """While a solve runs, those of other nodes stay until newer ones have been read."""
        view = self._selection.view
        if view is None:
            self._frequencies, self._source = {}, None
        else:
            source = view.is_quick, view.iteration, view.origin is StrategyOrigin.SOLVING
            if source != self._source:
                on_path = {position.line for position in self._navigator.path}
                self._frequencies = {
                    line: each for line, each in self._frequencies.items() if line in on_path
                }
                self._source, self._fresh = source, set()
            if view.origin is not StrategyOrigin.PENDING:
                self._frequencies[view.line] = view.frequencies.tolist()
                self._fresh.add(view.line)
            self._ask_for_earlier()
        self._lay_out()

    def _ask_for_earlier(self) -> None:
        """Only once the current node has its EVs, which must not wait for this."""
        view, path = self._selection.view, self._navigator.path
        wanted = [each.line for each in path if len(each.node.actions) > 1 and each.line not in self._fresh]
        if wanted and view is not None and view.has_values and self.isVisible():
            source = self._source
            self._requester.request(
                "", (view.line, path[-1].line), lambda solution, _: (source, frequencies_at(solution, wanted))
            )

    def _take_earlier(self, report: tuple[object, dict[str, Floats]]) -> None:
        source, found = report
        self._frequencies |= {line: each.tolist() for line, each in found.items() if line not in self._fresh}
        if source == self._source:
            self._fresh |= set(found)
        self._ask_for_earlier()
        self._lay_out()


def _pot_and_stack_text(position: Position, labels: Labels) -> tuple[str, ...]:
    node = position.node
    pot = f"Pot {labels.chips(node.contested_pot)}"
    if node.is_terminal:
        return (pot, f"{labels.chips(node.uncalled)} returned") if node.uncalled else (pot,)
    if labels.spot.tournament:
        return pot, " / ".join(labels.chips(node.behind(player)) for player in PLAYERS)
    return pot, f"Stack {labels.chips(node.effective_stack)}"


class NodeItem(QTreeWidgetItem):
    """It is named after the step to `entry`, and stands for the first node from there that has a choice."""

    def __init__(self, entry: Position, level: int) -> None:
        super().__init__([entry.line or "Start"])
        self.entry, self.position, self.level = entry, entry.past_forced(), level
        if not self.position.node.is_terminal:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class GameTreeView(QTreeWidget):
    """The outline of the whole tree, cards included."""

    def __init__(self, selection: NodeSelection) -> None:
        super().__init__()
        self.branches: dict[str, NodeItem] = {}
        self._selection = selection
        self._opened: list[NodeItem] = []
        self._is_following = False
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setUniformRowHeights(True)
        self.setItemDelegate(_NodeDelegate(self, selection))
        self.setHorizontalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Game tree")
        self.itemExpanded.connect(self._grow)
        self.currentItemChanged.connect(self._visit)
        selection.navigator.changed.connect(self._follow)
        selection.marks_changed.connect(self.viewport().update)
        preferences.changed.connect(self._repaint)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()
        self._reveal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isdigit():
            event.ignore()  # the page takes an action, where the list would search for it
        else:
            super().keyPressEvent(event)

    def _repaint(self) -> None:
        self.viewport().update()

    def _grow(self, branch: NodeItem) -> None:
        position = branch.position
        if branch.childCount():
            return
        children = [NodeItem(position.child(code), branch.level + 1) for code in position.next_codes]
        self.branches |= {child.position.line: child for child in children}
        branch.addChildren(list(children))
        width = self._width_for(branch.level + 2)
        self.header().setMinimumSectionSize(max(self.header().minimumSectionSize(), width))

    def _width_for(self, levels: int) -> int:
        return levels * self.indentation() + _ROW_WIDTH

    def _visit(self, branch: NodeItem | None) -> None:
        if branch is not None and not self._is_following:
            self._opened = []
            self._selection.navigator.go_to_line(branch.position.line)

    def _follow(self) -> None:
        """Open the way to the current node, and close what was opened only for the last one."""
        if not self.isVisible():
            return
        way = self._selection.navigator.path[: self._selection.navigator.step + 1]
        self._is_following = True
        root = self.topLevelItem(0)
        if not way or not isinstance(root, NodeItem) or root.entry.node is not way[0].node:
            self._reset_roots(way[:1])
        current = self.currentItem()
        if way and not (isinstance(current, NodeItem) and current.position.line == way[-1].line):
            self._open(way)
        self._is_following = False

    def _reset_roots(self, roots: list[Position]) -> None:
        self.clear()
        self.branches, self._opened = {root.past_forced().line: NodeItem(root, 0) for root in roots}, []
        self.addTopLevelItems(list(self.branches.values()))

    def _open(self, way: list[Position]) -> None:
        lines = [position.line for position in way]
        for branch in self._opened:
            branch.setExpanded(branch.position.line in lines)
        self._opened = [branch for branch in self._opened if branch.isExpanded()]
        branch = next(iter(self.branches.values()))
        for line in lines:
            branch = self.branches.get(line, branch)
            self._grow(branch)
            if not branch.isExpanded():
                branch.setExpanded(True)
                self._opened.append(branch)
        self.header().setMinimumSectionSize(self._width_for(branch.level + 2))
        self.header().resizeSection(0, 0)
        self.setCurrentItem(branch)
        self._reveal()

    def _reveal(self) -> None:
        if isinstance(branch := self.currentItem(), NodeItem):
            self.updateGeometries()
            self.scrollToItem(branch, QTreeWidget.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(self._width_for(branch.level + 2) - self.viewport().width())


class _NodeDelegate(QAbstractItemDelegate):
    def __init__(self, tree: GameTreeView, selection: NodeSelection) -> None:
        super().__init__(tree)
        self._tree, self._selection = tree, selection

    def sizeHint(self, option: QStyleOptionViewItem, index: ItemIndex) -> QSize:
        return QSize(_ROW_WIDTH, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ItemIndex) -> None:
        solve, branch, theme = self._selection.study.solve, self._tree.itemFromIndex(index), current_theme()
        if solve is None or not isinstance(branch, NodeItem):
            return
        position, rect = branch.entry, QRectF(option.rect)
        if branch is self._tree.currentItem():
            painter.fillRect(rect, theme.accent_soft)
        marks = self._selection.marks_at(branch.position)
        rect.setRight(min(rect.right(), self._tree.viewport().width()) - 3)
        draw_marks(painter, rect, marks, theme)
        rect.adjust(4, 0, -MARK_SIZE * len(marks), 0)
        if not position.steps:
            draw_text(painter, rect, STREET_NAMES[position.node.street], theme.text, bold=True)
        elif position.steps[-1].node.kind is NodeKind.DEAL:
            draw_cards_or_text(painter, rect, position.line.split()[-1], theme)
        else:
            self._paint_action(painter, rect, position, Labels.for_spot(solve.spot))

    def _paint_action(self, painter: QPainter, rect: QRectF, position: Position, labels: Labels) -> None:
        (node, _, choice), theme = position.steps[-1], current_theme()
        colour, name = action_colours(node.actions, theme)[choice], labels.player(node.player or 0)
        fill_rounded(painter, QRectF(rect.x(), rect.center().y() - 4, 8, 8), colour, 2)
        if max(text_width(each, 11) for each in labels.spot.names) > _WIDEST_NAME:
            name = PLAYER_KEYS[node.player or 0].upper()
        label, rect = labels.action(node.actions[choice]), rect.adjusted(13, 0, 0, 0)
        if (width := text_width(name, 11) + 5) + text_width(label) > rect.width():
            label = labels.short_action(node.actions[choice])
        if width + text_width(label) <= rect.width():
            draw_text(painter, rect, name, theme.muted, 11)
            rect.adjust(width, 0, 0, 0)
        draw_text(painter, rect, label, theme.text)
