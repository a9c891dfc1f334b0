"""Comparing two nodes, usually the same line of two solves: one player's strategy, EV and equity at each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.game.actions import PASSIVE_KINDS, Action
from gtosolver.game.spot import NodeKind
from gtosolver.game.tree import BettingTree, Position, locate
from gtosolver.reports.node_report import AnyView, GroupStats, grid_cells, group_hands, hand_column
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column
from gtosolver.solution.view import NodeView

_CHANGE_OF = {ColumnKind.SHARE: ColumnKind.SHARE_CHANGE, ColumnKind.MONEY: ColumnKind.MONEY_CHANGE}


@dataclass(frozen=True, eq=False)
class NodeComparison:
    """Changes are the second view's number minus the first's. Hands are matched by name."""

    views: tuple[AnyView, AnyView]
    player: int

    @cached_property
    def has_one_unit(self) -> bool:
        """Whether the EVs can be subtracted. Each tournament spot has its own chips of equal worth."""
        return _ev_unit(self.views[0]) == _ev_unit(self.views[1])

    @cached_property
    def cell_changes(self) -> dict[str, Column]:
        """The change of each statistic in each cell of the second view."""
        cells = self._cells
        return {
            after.name: _change(before, after)
            for before, after in self._paired_columns(cells, cells[1].names)
        }

    @property
    def most_changed(self) -> str:
        """The action whose frequency differs most over the whole range, or else the first statistic."""
        actions = self._action_groups(self.views[1])
        changes = {name: np.nan_to_num(abs(self.table.column(f"{name} change")[0])) for name in actions}
        return max(reversed(changes), key=changes.__getitem__, default=next(iter(self.cell_changes)))

    @cached_property
    def table(self) -> ReportTable:
        """The whole range, and then each cell that either view reaches."""
        cells = self._cells
        reached = {
            name for side in cells for name, combos in zip(side.names, side.combos, strict=True) if combos
        }
        names = tuple(name for name in dict.fromkeys(cells[1].names + cells[0].names) if name in reached)
        totals = self._paired_columns([self._total(view) for view in self.views], ("All",))
        view, rows = self.views[1], ("All", *names)
        columns = [
            hand_column(view.spot.deck, rows) if isinstance(view, NodeView) else text_column("Hand", rows)
        ]
        for of_all, of_cells in zip(totals, self._paired_columns(cells, names), strict=True):
            before, after = (
                replace(part, values=np.concatenate([total.values, part.values]))
                for total, part in zip(of_all, of_cells, strict=True)
            )
            columns += [replace(before, name=f"{before.name} (1)"), replace(after, name=f"{after.name} (2)")]
            columns.append(replace(_change(before, after), name=f"{after.name} change"))
        return ReportTable(tuple(columns), totals=1)

    @cached_property
    def _cells(self) -> list[GroupStats]:
        return [grid_cells(view, self.player).groups for view in self.views]

    def _total(self, view: AnyView) -> GroupStats:
        return group_hands(
            view, self.player, ("All",), np.ones((1, len(view.ranges[self.player].names)), bool)
        )

    def _paired_columns(self, sides: list[GroupStats], names: tuple[str, ...]) -> list[tuple[Column, Column]]:
        first, second = (
            self._columns(view, side, names) for view, side in zip(self.views, sides, strict=True)
        )
        return list(zip(first, second, strict=True))

    def _columns(self, view: AnyView, groups: GroupStats, names: tuple[str, ...]) -> list[Column]:
        row_of = {name: row for row, name in enumerate(groups.names)}
        rows = np.array([row_of.get(name, -1) for name in names], int)

        def column(name: str, kind: ColumnKind, values: Floats, meaning: str) -> Column:
            return Column(name, kind, np.append(values, np.nan)[rows], meaning)

        frequencies = [
            column(
                name,
                ColumnKind.SHARE,
                np.array(taken, float) @ groups.strategy,
                f"{name}: how often it is played.",
            )
            for name, taken in self._action_groups(view).items()
        ]
        ev = column("EV", ColumnKind.MONEY, groups.ev, "EV in the first solve (1) and the second (2).")
        return [
            *([ev] if self.has_one_unit else []),
            *frequencies,
            column(
                "Equity", ColumnKind.SHARE, groups.equity, "Equity in the first solve (1) and the second (2)."
            ),
        ]

    def _action_groups(self, view: AnyView) -> dict[str, list[bool]]:
        """The view's actions under each heading. Where the sizes differ, all bets count as one."""
        first, second = self.views
        if not first.actor == second.actor == self.player:
            return {}
        if [action.word for action in first.actions] == [action.word for action in second.actions]:
            return {one.label: [action.word == one.word for action in view.actions] for one in second.actions}
        kinds = [action.kind for action in view.actions]
        passive = dict.fromkeys(
            action.kind for action in (*first.actions, *second.actions) if action.word in PASSIVE_KINDS
        )
        groups = {one.name.title(): [kind is one for kind in kinds] for one in passive}
        return {**groups, "Bet or raise": [kind not in passive for kind in kinds]}


def _ev_unit(view: AnyView) -> object:
    if not isinstance(view, NodeView):
        return view.game.tournament
    spot = view.spot
    return (spot.tournament, spot.pot, spot.chip) if spot.tournament else None


def _change(before: Column, after: Column) -> Column:
    return replace(after, kind=_CHANGE_OF[after.kind], values=after.values - before.values)


def _nearest_size(taken: Action, _beside: Sequence[Action], options: Sequence[Action]) -> Action:
    return min(options, key=lambda action: abs(action.pot_share - taken.pot_share))


def matching_line(
    position: Position,
    tree: BettingTree,
    choose: Callable[[Action, Sequence[Action], Sequence[Action]], Action] = _nearest_size,
) -> str | None:
    """The line of another tree that plays the same way, less the streets before that tree's first.

    `choose` is given each action that was taken, all those of its node, and the other tree's of its kind.
    """
    other = locate(tree, "")
    for node, _, choice in position.steps:
        if node.street < tree.root.street:
            continue
        if (other.node.kind, other.node.street) != (node.kind, node.street):
            return None
        if node.kind is NodeKind.DEAL:
            if choice not in other.deck.next_cards(other.dealt):
                return None
            other = other.child(position.deck.card_name(choice))
        elif alike := [action for action in other.node.actions if action.kind is node.actions[choice].kind]:
            other = other.child(choose(node.actions[choice], node.actions, alike).word)
        else:
            return None
    return other.line if other.node.street == position.node.street else None
