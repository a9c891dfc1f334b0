"""Labels: actions, amounts, frequencies, exploitability and time as text, in the user's chosen units."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gtodesk.model.preferences import DASH, MoneyFormat, PlayerPot, Units, preferences
from gtosolver.cards import PLAYERS
from gtosolver.game import Action, ActionKind, Node, Spot, actor, rounded_text
from gtosolver.reports import STREET_NAMES, AnyView, Column, ColumnKind, ReportTable
from gtosolver.solution import NodeView

if TYPE_CHECKING:
    from gtosolver.analysis import ChipComparison
    from gtosolver.preflop import PreflopGame, PreflopView

MONEY_KINDS = (ColumnKind.MONEY, ColumnKind.MONEY_CHANGE)
CHANGE_KINDS = (ColumnKind.MONEY_CHANGE, ColumnKind.SHARE_CHANGE)
WAGER_KINDS = (ActionKind.BET, ActionKind.RAISE)
_COST = re.compile(r"(^Cost|(?<= )cost)(?=( \(est\.\))?$)")


def percent(fraction: float, signed: bool = False, decimals: int = 1) -> str:
    return f"{100 * fraction:{'+' if signed else ''}z.{decimals}f}%" if math.isfinite(fraction) else DASH


def number(value: float) -> str:
    """Always two decimals."""
    return f"{value:z.2f}" if math.isfinite(value) else DASH


def short_number(value: float) -> str:
    """At most two decimals, with a point in every locale."""
    return rounded_text(value, 2)


def exploitability_text(value: float) -> str:
    """Never rounded so far that a solve seems to have met a target that it has not."""
    decimals = 1 if value >= 10 else 2 if value >= 1 else 3 if value >= 0.01 else 4
    return f"{value:z.{decimals}f}%"


def duration_text(seconds: float) -> str:
    """
    >>> [duration_text(seconds) for seconds in (0.31, 42.2, 75, 3700)]
    ['0.3 s', '42 s', '1:15', '1:01:40']
    """
    if seconds < 59.5:
        return f"{round(seconds, 1 if seconds < 10 else 0):g} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def prize_text(spot: Spot, player: int, money: float) -> str:
    """A player's prize EV, with as many decimals as their EVs have in money."""
    money_format = Labels.for_spot(spot, player, Units.MONEY).money
    return money_format.with_unit(f"{money:z,.{money_format.decimals}f}") if math.isfinite(money) else DASH


def tournament_text(spot: Spot) -> str:
    """The field and both bubble factors. Use it only once the spot's payoffs are worked out."""
    tournament, payoffs = spot.tournament, spot.tournament_payoffs
    if tournament is None or payoffs is None:
        return ""
    paid = sum(prize > 0 for prize in tournament.prizes)
    field = (
        "ICM by given curves"
        if tournament.curves
        else f"ICM, {tournament.players_left:,} left, {paid:,} paid"
    )
    if tournament.bounty_pool:
        field += f", {'progressive ' * tournament.is_progressive}knockout"
    factors = [payoffs.risk_premium(player).bubble_factor for player in PLAYERS]
    texts = ("∞" if factor == math.inf else number(factor) for factor in factors)
    return f"{field} · bubble factors {', '.join(map(' '.join, zip(spot.names, texts, strict=True)))}"


def chip_cost_texts(found: ChipComparison) -> dict[str, str]:
    """By the opponent that they are measured against, both players' costs."""

    def text(player: int, cost: float) -> str:
        verb = ("loses" if cost >= 0 else "gains") + " about" * found.is_estimate
        money = prize_text(found.spot, player, abs(found.money(player, cost)))
        share = f"{abs(found.percent(cost)):.{1 if found.is_estimate else 2}f}%"
        return f"{found.spot.names[player]} {verb} {money} ({share} of the pot)"

    costs = {
        "Against the tournament strategy": found.cost,
        "Against an opponent who adapts": found.cost_if_adapted,
    }
    return {against: ", ".join(map(text, PLAYERS, pair)) for against, pair in costs.items()}


def chip_cost_basis(found: ChipComparison) -> str:
    if found.exploitability_percent is None:
        return "An estimate from quick solves, with fewer later sizes and rivers"
    return f"From two solves to {exploitability_text(found.exploitability_percent)} of the pot or better"


class NodeLabels:
    """Writes the players, actions and values of a node, before the flop or after it."""

    money: MoneyFormat

    @property
    def has_cards(self) -> bool:
        return True

    def player(self, player: int) -> str:
        raise NotImplementedError

    def action(self, action: Action) -> str:
        return action.label

    def short_action(self, action: Action) -> str:
        """Such as "Bet 33%", where there is no room for the amount."""
        return action.label

    def does(self, action: Action) -> str:
        """To follow a player's name: "checks", "bets 33%", "goes all-in"."""
        if action.all_in and action.kind in WAGER_KINDS:
            return "goes all-in"
        verb, space, size = self.short_action(action).partition(" ")
        return f"{verb.lower()}s{space}{size}"

    def value(self, kind: ColumnKind, value: float) -> str:
        if kind in MONEY_KINDS:
            return self.money.text(value, signed=kind in CHANGE_KINDS, aligned=True)
        return number(value) if kind is ColumnKind.NUMBER else percent(value, signed=kind in CHANGE_KINDS)

    def brief(self, kind: ColumnKind, value: float) -> str:
        """Three digits and no unit, to fit a cell of the grid."""
        if not math.isfinite(value):
            return DASH
        shown = float(self.scaled(kind, value))
        decimals = (abs(shown) < 99.95) + (abs(shown) < 9.995 and kind in MONEY_KINDS)
        if kind in MONEY_KINDS and self.money.name == Units.MONEY.value and abs(shown) < 0.9995:
            decimals = min(self.money.decimals, 4)
        sign = "+" if kind in CHANGE_KINDS else ""
        return f"{shown:{sign}z.{decimals}f}"

    def scaled(self, kind: ColumnKind, value: float) -> float:
        """A value in the units that `unit` names, for an axis."""
        if kind in MONEY_KINDS:
            return self.money.value(value)
        return value if kind is ColumnKind.NUMBER else 100 * value

    def unit(self, kind: ColumnKind) -> str:
        return self.money.name if kind in MONEY_KINDS else "%"

    def heading(self, table: ReportTable, column: Column) -> str:
        """In a player's words. A column's own name is its heading in CSV files, which scripts read."""
        name = _COST.sub("EV loss", "GTO" if column.name == "Solver" else column.name)
        if column.action is None:
            return name
        action = table.actions[column.action]
        short = self.short_action(action)
        is_clear = sum(self.short_action(each) == short for each in table.actions) == 1
        return name.replace(action.label, short if is_clear else self.action(action))


@dataclass(frozen=True, eq=False)
class Labels(NodeLabels):
    """Writes one spot's players, actions and values."""

    spot: Spot
    money: MoneyFormat

    @classmethod
    def of(cls, view: NodeView, player: int | None = None, units: Units | None = None) -> Labels:
        """Percentages are of the pot at the node. A tournament's EVs are money only for a `player`."""
        hands = None if player is None else PlayerPot(player, view.ranges[player].pot_worth)
        return cls(view.spot, MoneyFormat.of(view.spot, units or preferences.units, view.pot, hands))

    @classmethod
    def for_spot(cls, spot: Spot, player: int | None = None, units: Units | None = None) -> Labels:
        """Percentages are of the starting pot. Name a `player` only once the payoffs are worked out."""
        hands = None if player is None else PlayerPot(player, spot.money(spot.pot))
        return cls(spot, MoneyFormat.of(spot, units or preferences.units, None, hands))

    @property
    def has_cards(self) -> bool:
        return self.spot.deck.has_cards

    def player(self, player: int) -> str:
        return self.spot.names[player]

    def action(self, action: Action) -> str:
        """Such as "Bet 33% (1.8 bb)". The amount is the player's total on the street."""
        if action.kind not in WAGER_KINDS:
            return action.label
        return f"{self.short_action(action)} ({self.chips(action.amount)})"

    def short_action(self, action: Action) -> str:
        if action.kind not in WAGER_KINDS:
            return action.label
        if action.all_in:
            return action.label.rpartition(" ")[0]
        return f"{action.kind.value.capitalize()} {percent(float(action.pot_share), decimals=0)}"

    def node(self, node: Node, card: str = "") -> str:
        """Such as "Turn, after BB checks", or with a card "Turn Th, BB first to act"."""
        street = f"{STREET_NAMES[node.street]} {card}".rstrip()
        if steps := node.street_actions():
            done = (f"{self.player(actor(at))} {self.does(action)}" for at, action in steps)
            return f"{street}, after {', '.join(done)}"
        return f"{street}, {self.player(actor(node))} first to act" if node.actions else street

    def path(self, node: Node) -> str:
        """A node with the streets before it: "Flop, after BB checks, BTN checks; Turn, BB first to act"."""
        steps = node.street_actions()
        deal = (steps[0][0] if steps else node).parent
        return self.node(node) if deal is None else f"{self.path(deal)}; {self.node(node)}"

    def explanation(self, action: Action) -> str:
        return action.explain(self.chips)

    def chips(self, chips: int) -> str:
        """A pot, a stack or a bet, given in the smallest chips: in big blinds, unless chips are chosen."""
        if self.money.units is Units.CHIPS or not self.spot.big_blind:
            return self.spot.amount_text(chips)
        return f"{short_number(chips / self.spot.big_blind)} bb"


@dataclass(frozen=True, eq=False)
class PreflopLabels(NodeLabels):
    """Before the flop all amounts are big blinds, whatever units are chosen."""

    game: PreflopGame
    money: MoneyFormat

    @classmethod
    def of(cls, view: PreflopView) -> PreflopLabels:
        return cls(view.game, MoneyFormat(Units.BIG_BLINDS, 1, view.pot, bool(view.game.tournament)))

    def player(self, player: int) -> str:
        return self.game.seats[player]


def labels_of(view: AnyView, player: int | None = None, units: Units | None = None) -> NodeLabels:
    return Labels.of(view, player, units) if isinstance(view, NodeView) else PreflopLabels.of(view)


@dataclass(frozen=True, eq=False)
class PlainLabels:
    """For a table that belongs to no spot. `number_text` writes its plain numbers."""

    number_text: Callable[[float], str] = number
    decimals: int = 2

    def action(self, action: Action) -> str:
        return action.label

    def value(self, kind: ColumnKind, value: float) -> str:
        if kind in (ColumnKind.SHARE, ColumnKind.SHARE_CHANGE):
            return percent(value, kind is ColumnKind.SHARE_CHANGE, self.decimals)
        if not math.isfinite(value):
            return DASH
        if kind is ColumnKind.NUMBER:
            return self.number_text(value)
        return rounded_text(value, 4)

    def heading(self, table: ReportTable, column: Column) -> str:
        return column.name


TableLabels = NodeLabels | PlainLabels
