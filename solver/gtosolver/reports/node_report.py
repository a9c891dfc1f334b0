"""Reports on one node: a range by hand, grid cell and category, hand filters, distributions and blockers.

The remarks say what a reader should be told about a node's line and where its strategy comes from, in every
view alike.
"""

import enum
import functools
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, Union

import numpy as np

from gtosolver.arrays import Bools, Floats, Ints, frozen, ratio, weighted_mean
from gtosolver.cards.cards import (
    CARD_COUNT,
    CELL_NAMES,
    CELL_OF_COMBO,
    COMBO_CARDS,
    SUIT_LETTERS,
    card_name,
    unblocked,
)
from gtosolver.cards.decks import PLAYERS, Deck, HoldemDeck
from gtosolver.cards.evaluator import Draw, MadeHand, draws, made_hands
from gtosolver.errors import InputError
from gtosolver.game.actions import ActionKind
from gtosolver.game.bet_sizes import RIVER, STREET_KEYS
from gtosolver.game.spot import Spot
from gtosolver.game.tree import Node
from gtosolver.reports.table import (
    COLUMN_HELP,
    Column,
    ColumnKind,
    ReportTable,
    action_columns,
    table_csv,
    text_column,
)
from gtosolver.solution.view import NodeView, RangeView, StrategyOrigin

if TYPE_CHECKING:
    from gtosolver.preflop.solution import PreflopView

AnyView: TypeAlias = Union[NodeView, "PreflopView"]
"""What grids and hand tables are made from. Both have `ranges`, `actor`, `actions`, a strategy and EVs."""


class Kicker(enum.Enum):
    """The parts of top pair. They are not among the `CATEGORIES`, whose names files and commands use."""

    TOP = "Top pair: top kicker"
    GOOD = "Top pair: good kicker"
    WEAK = "Top pair: weak kicker"


KICKERS = {each.value: each for each in Kicker}
_GOOD_KICKERS = 3  # the ranks below the best one

Category = MadeHand | Draw
CATEGORIES: dict[str, Category] = {each.value: each for kind in (MadeHand, Draw) for each in kind}

TAKES_ACTION = 0.05
"""A hand counts as taking an action from here on. Less is mostly left over from early iterations."""

ANY_EQUITY = (0.0, 1.0)
_RESIDUE = 0.005  # a frequency that would read as 0%


@dataclass(frozen=True, eq=False)
class GroupStats:
    """One number per group, or a row of them per action. NaN where a group has no hand to average."""

    names: tuple[str, ...]
    combos: Floats
    share: Floats
    """Of the range's combos."""
    equity: Floats
    ev: Floats
    realisation: Floats
    strategy: Floats
    """(actions, groups). It has no rows for a player who is not acting."""
    action_ev: Floats
    cost: Floats
    """What taking each action loses against each hand's best one."""


def group_hands(view: AnyView, player: int, names: tuple[str, ...], members: Bools) -> GroupStats:
    """`members` is shaped (groups, hands). A hand may belong to several groups."""
    hands = view.ranges[player]
    group, hand = np.nonzero(members)
    # On a line that the opponent never takes, reach alone still gives a picture of the replies.
    weights = hands.weights if hands.weights.any() else hands.reach

    def sums(values: Floats) -> Floats:
        # Not a matrix product, whose threads would have to wait for cores that a solve is using.
        rows = [np.bincount(group, row[hand], len(members)) for row in np.atleast_2d(values)]
        return np.array(rows, float).reshape(*values.shape[:-1], len(members))

    def means(values: Floats, weights: Floats = weights) -> Floats:
        counted = np.where(np.isnan(values), 0.0, weights)
        return ratio(sums(np.nan_to_num(values) * counted), sums(counted))

    strategy, action_ev = own_actions(view, player)
    combos, equity, ev = sums(hands.reach), means(hands.equity), means(hands.ev)
    return GroupStats(
        names,
        combos,
        ratio(combos, np.array(hands.combos)),
        equity,
        ev,
        ratio(ev, equity * hands.pot_worth),
        means(strategy, weights if isinstance(view, NodeView) else hands.reach),  # as preflop charts count
        means(action_ev),
        means(_action_costs(action_ev)),
    )


def own_actions(view: AnyView, player: int) -> tuple[Floats, Floats]:
    """The player's strategy and action EVs, which have no rows unless it is their turn."""
    if player == view.actor:
        return view.strategy, view.action_ev
    none = np.zeros((0, len(view.ranges[player].names)))
    return none, none


def mean_action_cost(view: AnyView, player: int, action: int) -> float:
    """What the acting range loses if every hand takes this action in place of its best one."""
    return view.ranges[player].mean(_action_costs(view.action_ev)[action])


def _action_costs(action_ev: Floats) -> Floats:
    return np.asarray(action_ev.max(axis=0, initial=-np.inf) - action_ev)


@dataclass(frozen=True, eq=False)
class CellLayout:
    """How a player's hands are laid out: the 13x13 grid for hold'em, and one cell a hand for a toy deck."""

    names: tuple[str, ...]
    of_hand: Ints
    is_grid: bool

    @classmethod
    def of(cls, deck: Deck, player: int) -> "CellLayout":
        if isinstance(deck, HoldemDeck):
            return cls(CELL_NAMES, CELL_OF_COMBO[deck.combo_indices(player)], True)
        names = deck.hand_names(player)
        return cls(names, np.arange(len(names)), False)

    @classmethod
    def at(cls, view: AnyView, player: int) -> "CellLayout":
        if isinstance(view, NodeView):
            return cls.of(view.spot.deck, player)
        return cls(CELL_NAMES, CELL_OF_COMBO, True)

    @property
    def members(self) -> Bools:
        return np.asarray(np.arange(len(self.names))[:, None] == self.of_hand, bool)

    def sums(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.of_hand, values, len(self.names)).astype(float)


def find_hand(view: AnyView, player: int, text: str) -> str:
    """The proper name of a hand or a cell of the player's, however its cards are ordered or spelt."""
    names = _live_names(view, player)
    wanted = "".join(text.split()).translate(SUIT_LETTERS).replace("10", "T").lower()
    spellings = (wanted, wanted[2:] + wanted[:2], wanted[1::-1] + wanted[2:])
    if text.strip() in names:
        return text.strip()
    by_spelling = {name.lower(): name for name in names}
    is_grid = CellLayout.at(view, player).is_grid
    for spelling in spellings if is_grid else (text.strip().lower(),):
        if spelling in by_spelling:
            return by_spelling[spelling]
    example = " or ".join(dict.fromkeys((names[0], names[-1]))) if names else "another"
    who = (view.spot.names if isinstance(view, NodeView) else view.game.seats)[player]
    raise InputError(f'{who} cannot hold "{text[:40]}" here. Name a hand like {example}.')


def hands_named(view: AnyView, player: int, name: str) -> Bools:
    """Which hands a hand's or a cell's name stands for, without those that the board removes."""
    hands, cells = view.ranges[player], CellLayout.at(view, player)
    named = (np.array(hands.names) == name) | (np.array(cells.names)[cells.of_hand] == name)
    members: Bools = named & (hands.start > 0)
    return members


def range_holds(view: AnyView, player: int, name: str | None) -> bool:
    """Whether the range has that hand or cell, and the board leaves any of it."""
    return name is not None and bool(hands_named(view, player, name).any())


def hero_of(view: NodeView, player: int) -> str | None:
    """The spot's own hand, if it can be this player's here."""
    spot = view.spot
    return spot.hero if spot.hero_player in (None, player) and range_holds(view, player, spot.hero) else None


def _live_names(view: AnyView, player: int) -> list[str]:
    hands, cells = view.ranges[player], CellLayout.at(view, player)
    live = np.flatnonzero(hands.start)[::-1].tolist()
    return [hands.names[hand] for hand in live] + [cells.names[cells.of_hand[hand]] for hand in live]


def board_of(view: AnyView) -> tuple[int, ...]:
    return view.position.board if isinstance(view, NodeView) else ()


class FillMode(enum.Enum):
    """How a cell's fill follows the share of its combos that reach the node."""

    NORMALISED = "Normalised"
    ABSOLUTE = "Absolute"
    FULL = "Full"


@dataclass(frozen=True, eq=False)
class GridCells:
    layout: CellLayout
    groups: GroupStats
    fill: Floats
    """From 0 for an empty cell to 1."""


def grid_cells(
    view: AnyView,
    player: int,
    mode: FillMode = FillMode.NORMALISED,
    chosen: Bools | None = None,
    action: int | None = None,
) -> GridCells:
    """The cells of the range or of its part that takes `action`, or of the chosen hands on that scale."""
    layout, hands = CellLayout.at(view, player), view.ranges[player]
    shown = hands.present if chosen is None else hands.present & chosen
    capacity = np.ones(len(layout.names))
    if layout.is_grid:
        capacity = np.bincount(CELL_OF_COMBO, unblocked(board_of(view))).astype(float)
    reach = hands.reach
    if action is not None:
        reach = reach * np.where(view.strategy[action] >= _RESIDUE, view.strategy[action], 0)
    whole = layout.sums(reach * hands.present)
    scale = {
        FillMode.ABSOLUTE: capacity,
        FillMode.NORMALISED: capacity * np.nan_to_num(ratio(whole, capacity)).max(),
        FillMode.FULL: layout.sums(hands.reach * hands.present),
    }[mode]
    fill = np.nan_to_num(ratio(layout.sums(reach * shown), scale))
    return GridCells(layout, group_hands(view, player, layout.names, layout.members & shown), fill)


class PerAction(enum.Enum):
    """The number that a table gives for each action."""

    FREQUENCY = "Frequency"
    EV = "EV"
    COST = "Cost"


def hand_table(
    view: AnyView,
    player: int,
    chosen: Bools | None = None,
    per_action: Collection[PerAction] = tuple(PerAction),
) -> ReportTable:
    """The chosen hands that no card on the board removes, below a row of their totals.

    Before the flop suits make no difference, so a row is a class.
    """
    if not isinstance(view, NodeView):
        return _class_table(view, player, chosen, per_action)
    hands = view.ranges[player]
    listed = hands.start > 0 if chosen is None else (hands.start > 0) & chosen
    rows = _reading_order(view, player)
    rows = rows[listed[rows]]
    total = group_hands(view, player, ("All" if chosen is None else "These",), listed[None])
    strategy, action_ev = own_actions(view, player)
    if hands.weights.any():
        # A hand that blocks the whole opposing range is never dealt, so nothing has trained it.
        strategy = np.where(hands.matchups > 0, strategy, np.nan)

    def below(totals: Floats, values: Floats) -> Floats:
        return np.concatenate([totals, values[..., rows]], axis=-1)

    groups = GroupStats(
        (*total.names, *(hands.names[row] for row in rows)),
        below(total.combos, hands.reach),
        below(total.share, ratio(hands.reach, np.array(hands.combos))),
        below(total.equity, hands.equity),
        below(total.ev, hands.ev),
        below(total.realisation, hands.realisation),
        below(total.strategy, strategy),
        below(total.action_ev, action_ev),
        below(total.cost, _action_costs(action_ev)),
    )
    heading = "Combos" if view.spot.deck.has_cards else "Weight"
    amount = Column(heading, ColumnKind.NUMBER, groups.combos, COLUMN_HELP["Combos"])
    columns = (hand_column(view.spot.deck, groups.names), *_columns(view, groups, [amount], per_action))
    return ReportTable(columns, view.actions, totals=1, faint=np.concatenate([[False], ~hands.reached[rows]]))


def _class_table(
    view: "PreflopView", seat: int, chosen: Bools | None, per_action: Collection[PerAction]
) -> ReportTable:
    hands, layout = view.ranges[seat], CellLayout.at(view, seat)
    listed = hands.start > 0 if chosen is None else chosen
    cells = list(dict.fromkeys(CELL_OF_COMBO[[row for row in _reading_order(view, seat) if listed[row]]]))
    members = layout.members[cells]
    names = ("All" if chosen is None else "These", *(CELL_NAMES[cell] for cell in cells))
    groups, one = group_hands(view, seat, names, np.vstack([listed, members])), members.argmax(axis=1)

    def below(totals: Floats, values: Floats) -> Floats:
        """A class that never comes here has no mean, but each of its combos has a number."""
        return np.concatenate([totals[..., :1], values[..., one]], axis=-1)

    strategy, action_ev = own_actions(view, seat)
    groups = replace(
        groups,
        equity=below(groups.equity, hands.equity),
        ev=below(groups.ev, hands.ev),
        strategy=below(groups.strategy, strategy),
        action_ev=below(groups.action_ev, action_ev),
        cost=below(groups.cost, _action_costs(action_ev)),
    )
    amount = Column("Combos", ColumnKind.NUMBER, groups.combos, COLUMN_HELP["Combos"])
    columns = (text_column("Hand", names), *_columns(view, groups, [amount], per_action))
    return ReportTable(columns, view.actions, totals=1, faint=np.concatenate([[False], ~hands.present[one]]))


def hand_column(deck: Deck, names: tuple[str, ...]) -> Column:
    return text_column("Hand", names, ColumnKind.CARDS if deck.has_cards else ColumnKind.TEXT)


def group_table(
    view: AnyView, heading: str, groups: GroupStats, per_action: Collection[PerAction] = tuple(PerAction)
) -> ReportTable:
    amounts = [
        Column("Share", ColumnKind.SHARE, groups.share, COLUMN_HELP["Share"]),
        Column("Combos", ColumnKind.NUMBER, groups.combos, COLUMN_HELP["Combos"]),
    ]
    return ReportTable(
        (text_column(heading, groups.names), *_columns(view, groups, amounts, per_action)), view.actions
    )


def ranges_table(view: NodeView) -> ReportTable:
    """Both players' hands, each range below its totals."""
    tables = [hand_table(view, player, per_action=()) for player in PLAYERS]
    players = [view.spot.names[player] for player in PLAYERS for _ in range(len(tables[player]))]
    columns = [
        replace(column, values=np.concatenate([table.column(column.name) for table in tables]))
        for column in tables[0].columns
        if column.kind is not ColumnKind.MIX
    ]
    return ReportTable((text_column("Player", players), *columns))


def _columns(
    view: AnyView, groups: GroupStats, amounts: list[Column], per_action: Collection[PerAction]
) -> list[Column]:
    """The strategy bar, the given columns, the values, and then the numbers of each action."""
    acts = len(groups.strategy) > 0
    columns = [Column("Strategy", ColumnKind.MIX, groups.strategy.T, COLUMN_HELP["Strategy"])] if acts else []
    columns += [
        *amounts,
        Column("Equity", ColumnKind.SHARE, groups.equity, COLUMN_HELP["Equity"]),
        Column("EV", ColumnKind.MONEY, groups.ev, COLUMN_HELP["EV"]),
    ]
    if isinstance(view, NodeView):  # Before the flop, equity is against one seat of several.
        columns.append(Column("EQR", ColumnKind.SHARE, groups.realisation, COLUMN_HELP["EQR"]))
    choices = {
        PerAction.FREQUENCY: (ColumnKind.SHARE, groups.strategy, "{}", "{}: how often it is played."),
        PerAction.EV: (ColumnKind.MONEY, groups.action_ev, "{} EV", "{}: the EV of playing it."),
        PerAction.COST: (
            ColumnKind.MONEY,
            groups.cost,
            "{} cost",
            "{}: the EV lost against the best action.",
        ),
    }
    for choice in per_action if acts else ():
        columns += action_columns(view.actions, *choices[choice])
    return columns


def _reading_order(view: AnyView, player: int) -> Ints:
    """Hold'em hands by their ranks from the top, suited first. A toy deck keeps its own order."""
    high, low = view.ranges[player].cards.T
    if isinstance(view, NodeView) and not view.spot.deck.has_cards:
        return np.arange(len(high))
    return np.lexsort((-low, -high, high & 3 != low & 3, -(low >> 2), -(high >> 2)))


@functools.lru_cache(maxsize=64)
def categories_on(board: tuple[int, ...]) -> Bools:
    """(`CATEGORIES`, all combos)."""
    return frozen(np.array([*made_hands(board, COMBO_CARDS).values(), *draws(board, COMBO_CARDS).values()]))


def category_members(view: NodeView, player: int) -> Bools:
    """(`CATEGORIES`, hands). A toy deck's hands are in none."""
    deck = view.spot.deck
    if not isinstance(deck, HoldemDeck):
        return np.zeros((len(CATEGORIES), len(view.ranges[player].names)), bool)
    return categories_on(view.position.board)[:, deck.combo_indices(player)]


def _members_with_kickers(view: NodeView, player: int) -> dict[Category | Kicker, Bools]:
    """A kicker's place is counted among the ranks that are not on the board."""
    is_free = ~np.isin(np.arange(13), np.array(view.position.board, int) >> 2)
    place = np.where(is_free, np.cumsum(is_free[::-1])[::-1] - 1, 13)
    best = place[np.clip(view.ranges[player].cards >> 2, 0, 12)].min(axis=1)
    parts = (best == 0, (best > 0) & (best <= _GOOD_KICKERS), best > _GOOD_KICKERS)
    found: dict[Category | Kicker, Bools] = {}
    for category, members in zip(CATEGORIES.values(), category_members(view, player), strict=True):
        found[category] = members
        if category is MadeHand.TOP_PAIR:
            found |= {kicker: members & part for kicker, part in zip(Kicker, parts, strict=True)}
    return found


def category_table(
    view: NodeView,
    player: int,
    per_action: Collection[PerAction] = tuple(PerAction),
    chosen: Bools | None = None,
    listed: Collection[Category | Kicker] = (),
    by_kicker: bool = False,
) -> ReportTable:
    """The made hands and then the draws that the range holds. The shares of either kind sum to the range.

    With `chosen`, the numbers are those of the chosen hands, and shares are still of the whole range.
    The `listed` categories get a row even if the range has no such hand. `by_kicker` adds top pair's parts.
    """
    found = _members_with_kickers(view, player)
    kinds = [each for each in found if by_kicker or not isinstance(each, Kicker)]
    members, is_draw = (
        np.array([found[each] for each in kinds]),
        np.array([isinstance(each, Draw) for each in kinds]),
    )
    held = (members & view.ranges[player].present).any(axis=1) & ~(is_draw & (view.node.street == RIVER))
    rows = np.flatnonzero(held | [each in listed for each in kinds])
    names = tuple(each.value for each in kinds)
    groups = group_hands(view, player, names, members if chosen is None else members & chosen)
    table = group_table(view, "Category", groups, per_action).take(rows)
    return replace(table, sections=is_draw[rows].astype(np.int64))


@dataclass(frozen=True, slots=True)
class HandFilter:
    """A hand must pass every part that is set.

    It must be one of the made hands, have one of the draws, and hold a card of one of the suits.
    """

    categories: frozenset[Category | Kicker] = frozenset()
    suits: frozenset[int] = frozenset()
    equity: tuple[float, float] = ANY_EQUITY
    action: int | None = None
    """An index among the node's actions. It binds only the player to act."""

    def select(self, view: NodeView, player: int) -> Bools | None:
        """The hands that pass, or None if no part of the filter applies."""
        hands = view.ranges[player]
        tests = []
        members = _members_with_kickers(view, player) if self.categories else {}
        for is_draw in (False, True):
            if wanted := [members[each] for each in self.categories if isinstance(each, Draw) == is_draw]:
                tests.append(np.any(wanted, axis=0))
        if self.suits:
            tests.append(np.isin(hands.cards & 3, list(self.suits)).any(axis=1))
        if self.equity != ANY_EQUITY:
            equity = hands.equity.round(9)
            tests.append((equity >= self.equity[0]) & (equity <= self.equity[1]))
        if self.action is not None and player == view.actor:
            tests.append(view.strategy[self.action] >= TAKES_ACTION)
        return np.all([hands.start > 0, *tests], axis=0) if tests else None


def example_hands(spot: Spot, player: int) -> str:
    """What to suggest in a field that takes hands."""
    return "QQ+, AhKh" if spot.deck.has_cards else ", ".join(spot.deck.hand_names(player)[:2])


def distribution_curve(hands: RangeView, values: Floats) -> tuple[Floats, Floats]:
    """The corners of a staircase over the share of the range, from 0 to 1. Its area is the range's mean."""
    counted = np.flatnonzero(hands.reached & ~np.isnan(values))
    if not len(counted):
        return np.zeros(0), np.zeros(0)
    order = counted[np.argsort(values[counted], kind="stable")]
    edges = np.concatenate([[0], np.cumsum(hands.weights[order])])
    return np.repeat(edges / edges[-1], 2)[1:-1], np.repeat(values[order], 2)


@dataclass(frozen=True, eq=False)
class BlockerReport:
    """Arrays have one number for each of the 52 cards, NaN for those on the board."""

    folder: int
    baseline: float
    """How often the range folds with no card removed."""
    folds: Floats
    blocked: Floats
    """The combos of the folding player's range that hold the card."""

    @property
    def shift(self) -> Floats:
        return self.folds - self.baseline

    def table(self) -> ReportTable:
        cards = np.flatnonzero(~np.isnan(self.blocked))[::-1]
        return ReportTable(
            (
                text_column("Card", [card_name(card) for card in cards], ColumnKind.CARDS),
                Column(
                    "Folds",
                    ColumnKind.SHARE,
                    self.folds[cards],
                    "How often they fold when you hold the card.",
                ),
                Column(
                    "Shift", ColumnKind.SHARE_CHANGE, self.shift[cards], "Above 0, the card helps a bluff."
                ),
                Column("Blocks", ColumnKind.NUMBER, self.blocked[cards], "Their combos that hold the card."),
            )
        )


def faces_bet(node: Node) -> bool:
    return bool(node.actions) and node.actions[0].kind is ActionKind.FOLD


def blocker_report(view: NodeView) -> BlockerReport:
    """`view` is a hold'em node where the actor faces a bet."""
    if view.actor is None or not faces_bet(view.node):
        raise ValueError("Blockers are about a node where a player may fold.")
    hands, folding = view.ranges[view.actor], view.strategy[0]
    holds = (hands.cards[None] == np.arange(CARD_COUNT)[:, None, None]).any(axis=2)
    folds = ratio(~holds @ (hands.reach * folding), ~holds @ hands.reach)
    blocked = holds @ hands.reach
    folds[list(view.position.board)] = blocked[list(view.position.board)] = np.nan
    return BlockerReport(view.actor, weighted_mean(folding, hands.reach), folds, blocked)


def node_csv(table: ReportTable, view: AnyView | None, delimiter: str = ",") -> str:
    """A table about a node. Last columns tell of a tournament or a quick solve, as no remark goes along."""
    has_evs = any(column.kind in (ColumnKind.MONEY, ColumnKind.MONEY_CHANGE) for column in table.columns)
    if view is not None and not isinstance(view, NodeView):
        unit = (
            "bb" + " of equal worth" * bool(view.game.tournament) + ", estimated" * (not view.game.push_fold)
        )
        units = [text_column("EV unit", [unit] * len(table))] * has_evs
        return table_csv(replace(table, columns=(*table.columns, *units)), delimiter)
    if view is not None and has_evs and view.spot.tournament:
        table = replace(table, columns=(*table.columns, *_worth_columns(view.spot, len(table))))
    if view is not None and view.is_quick:
        table = replace(table, columns=(*table.columns, text_column("Solve", ["quick"] * len(table))))
    return table_csv(table, delimiter)


def _worth_columns(spot: Spot, rows: int) -> list[Column]:
    payoffs = spot.tournament_payoffs
    assert payoffs is not None
    columns = [text_column("EV unit", ["chips of equal worth"] * rows)]
    for player, name in enumerate(spot.names):
        # As text, since a chip can be worth less than the last decimal of a number's cell.
        worth = f"{payoffs.chip_worth(player) / spot.money(1):.7g}"
        columns.append(text_column(f"{name} money per chip", [worth] * rows))
    return columns


class Remark(NamedTuple):
    full: str
    brief: str


def remarks(view: AnyView) -> list[Remark]:
    if not isinstance(view, NodeView):
        rare = "This line is almost never played, so its numbers are rough."
        return [Remark(rare, "A rare line.")] * view.is_rare
    return [remark for remark in (rarity(view), origin_remark(view, view.origin, view.node.street)) if remark]


def rarity(view: NodeView) -> Remark | None:
    if not view.unreliable:
        return None
    if view.origin is StrategyOrigin.SOLVING:
        return Remark(
            "This is a rare line. Its play is worked out once the solve stops.", "Rare, and not settled."
        )
    if view.line_frequency:
        often = f"{view.line_frequency:.3%}" if view.line_frequency >= 1e-5 else "under 0.001%"
        return Remark(f"This is a rare line: {often} of hands take it.", "A rare line.")
    if view.weight:
        return Remark(
            "This rare line is never taken. Its range is the one that would lose least.", "Never taken."
        )
    return Remark("This line is never taken.", "Never taken.")


def origin_remark(view: NodeView, origin: StrategyOrigin, street: int) -> Remark | None:
    """About the strategy on a street at or after the view's."""
    name = STREET_KEYS[street]
    if origin is StrategyOrigin.PENDING:
        return Remark(f"This {name} needs a solve of its own, which is not done yet.", f"Solving the {name}…")
    if view.is_quick and origin is StrategyOrigin.RESOLVED:
        return Remark(f"After a quick solve, this {name} was solved on arrival.", "Quick solve.")
    if view.is_quick:
        return Remark(
            "This is a quick solve: its EVs are estimates, and its exploitability is not measured.",
            "Quick solve.",
        )
    if origin is not StrategyOrigin.RESOLVED:
        return None
    if view.accuracy is None:
        return Remark(
            f"The file lacks this strategy's {name}, so an equilibrium stands in. "
            "Make the strategy again to see its own.",
            "An equilibrium stands in.",
        )
    return Remark(f"The {name} was not saved, and was solved again from the saved values.", "Solved again.")
