"""Comparing two nodes, usually the same line of two solves: one player's strategy, EV and equity at each.

What changed is put as a player would: one action's frequency, for the range and for each kind of hand.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gtosolver.arrays import Bools, Floats
from gtosolver.cards.decks import Deck, HoldemDeck
from gtosolver.cards.evaluator import Draw, MadeHand
from gtosolver.game.actions import PASSIVE_KINDS, Action, ActionKind
from gtosolver.game.spot import NodeKind
from gtosolver.game.tree import BettingTree, Position, locate, street_lines
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.node_report import (
    CATEGORIES,
    AnyView,
    GroupStats,
    categories_on,
    grid_cells,
    group_hands,
    hand_column,
)
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import NodeView

_CHANGE_OF = {ColumnKind.SHARE: ColumnKind.SHARE_CHANGE, ColumnKind.MONEY: ColumnKind.MONEY_CHANGE}
_UNPAIRED = (MadeHand.ACE_HIGH, MadeHand.KING_HIGH, MadeHand.NOTHING)
_DRAWS = (Draw.COMBO, Draw.NUT_FLUSH, Draw.FLUSH, Draw.OPEN_ENDED, Draw.GUTSHOT)
_SIZE_MATTERS = 2  # a size is named once it moves this many times as far as any kind of action


def hand_kinds(deck: Deck, board: tuple[int, ...], player: int) -> tuple[tuple[str, ...], Bools]:
    """Names and (kinds, hands). Each hand is of one kind: its made hand or, if it is unpaired, its draw."""
    if not isinstance(deck, HoldemDeck):
        return deck.hand_names(player), np.eye(len(deck.hand_names(player)), dtype=bool)
    of = dict(zip(CATEGORIES.values(), categories_on(board)[:, deck.combo_indices(player)], strict=True))
    unpaired, draws = (np.any([of[each] for each in kinds], axis=0) for kinds in (_UNPAIRED, _DRAWS))
    rows = {each.value: of[each] & ~(unpaired & draws) for each in MadeHand}
    rows |= {each.value: of[each] & unpaired for each in _DRAWS}
    return tuple(rows), np.array(list(rows.values()))


@dataclass(frozen=True, slots=True)
class PlayChange:
    """How often a kind of action was and is taken. `size` is set where the change is from size to size."""

    kind: ActionKind
    before: float
    after: float
    size: Action | None = None


@dataclass(frozen=True, slots=True)
class KindChange:
    """`share` is of the range, as the mean of the two views. `play` is None unless both have such hands."""

    name: str
    share: float
    play: PlayChange | None

    @property
    def moved(self) -> float:
        """The share of the whole range that this change moves."""
        return self.share * abs(self.play.after - self.play.before) if self.play else 0.0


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
        changes = {name: np.nan_to_num(self.table.column(f"{name} change")[0]) for name in actions}
        return max(
            reversed(changes),
            key=lambda name: (round(abs(changes[name]), 2), changes[name] > 0),
            default=next(iter(self.cell_changes)),
        )

    @cached_property
    def play_change(self) -> PlayChange | None:
        """The range's largest change. None unless the player has a choice in both views."""
        return self._play_change(*(self._total(view).strategy[:, 0] for view in self.views))

    @cached_property
    def kind_changes(self) -> tuple[KindChange, ...]:
        """The kinds of hands that come here, with the one that moves most of the range first."""
        sides = []
        for view in self.views:
            if not isinstance(view, NodeView):
                return ()
            kinds = group_hands(
                view, self.player, *hand_kinds(view.spot.deck, view.position.board, self.player)
            )
            sides.append(
                {
                    name: (kinds.share[at], kinds.strategy[:, at])
                    for at, name in enumerate(kinds.names)
                    if kinds.combos[at]
                }
            )
        changes = (self._kind_change(name, sides) for name in sides[1] | sides[0])
        return tuple(sorted(changes, key=lambda change: -change.moved))

    def _kind_change(self, name: str, sides: Sequence[Mapping[str, tuple[float, Floats]]]) -> KindChange:
        found = [side[name] for side in sides if name in side]
        play = self._play_change(found[0][1], found[1][1]) if len(found) == len(sides) else None
        return KindChange(name, float(sum(share for share, _ in found)) / len(sides), play)

    def _play_change(self, before: Floats, after: Floats) -> PlayChange | None:
        if min(len(before), len(after)) < 2 or not np.isfinite([*before, *after]).all():
            return None
        old, new = (view.actions for view in self.views)

        def change(kind: ActionKind) -> PlayChange:
            was, now = ([action.kind is kind for action in actions] for actions in (old, new))
            return PlayChange(kind, float(before[was].sum()), float(after[now].sum()))

        # Checks mirror bets. Of two actions that trade places, the one that gains is named.
        kinds = dict.fromkeys(action.kind for action in (*new, *old) if action.kind is not ActionKind.CHECK)
        most = max(
            map(change, kinds),
            key=lambda each: (round(abs(each.after - each.before), 2), each.after > each.before),
        )
        if [action.word for action in old] == [action.word for action in new]:
            at = int((after - before).argmax())
            if (
                new[at].pot_share
                and after[at] - before[at] > _SIZE_MATTERS * abs(most.after - most.before) + 0.01
            ):
                return PlayChange(new[at].kind, float(before[at]), float(after[at]), new[at])
        return most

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


@dataclass(frozen=True, eq=False)
class LockEffect:
    """What new locks on one player do for the other, the `hero`. `roots` are the start before and after."""

    hero: int
    roots: tuple[NodeView, NodeView]
    line: str | None
    """The hero's decision that changed most, if the hero has any on the way to the locks or beside them."""

    @property
    def gain(self) -> float:
        """Over the whole game, in chips."""
        before, after = (root.ranges[self.hero].total_ev for root in self.roots)
        return after - before

    @property
    def is_estimate(self) -> bool:
        """Whether a solve is quick, or the gain is no more than the two solves' exploitabilities."""
        errors = [root.accuracy.exploitability_percent if root.accuracy else np.inf for root in self.roots]
        return abs(self.gain) <= sum(errors) / 100 * self.roots[0].pot


def decision_views(
    solution: Solution, locked: Sequence[str], hero: int, progress: ProgressToken = NO_PROGRESS
) -> dict[str, NodeView]:
    """By line: the start, the locked decisions, and the hero's choices on the streets that lead to them."""
    views = {line: solution.view(line, not line, resolve=True, progress=progress) for line in ("", *locked)}
    for line in locked:
        words, steps = line.split(), locate(solution.tree, line).steps
        ends = [index for index, step in enumerate(steps) if step.node.kind is NodeKind.DEAL]
        for end in (*ends, len(words)):
            for other in street_lines(solution.tree, " ".join(words[:end])):
                node = locate(solution.tree, other).node
                if other not in views and node.player == hero and len(node.actions) > 1:
                    views[other] = solution.view(other, False, progress=progress)
                    progress.report(0)
    return views


def lock_effect(
    before: Mapping[str, NodeView], after: Mapping[str, NodeView], locked: Sequence[str], hero: int
) -> LockEffect:
    """From the `decision_views` of two solves. A change counts by how often its decision comes."""
    # No decision counts for more than the locks' own, or noise at the start would outweigh a rare line.
    most = max((views[line].line_frequency for views in (before, after) for line in locked), default=1.0)
    scores = {}
    for line, view in after.items():
        comparison = NodeComparison((before[line], view), hero)
        if comparison.play_change:
            often = min((before[line].line_frequency + view.line_frequency) / 2, most)
            scores[line] = often * sum(change.moved for change in comparison.kind_changes)
    return LockEffect(hero, (before[""], after[""]), max(scores, key=scores.__getitem__, default=None))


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
