"""Node views: a frozen copy of one node's ranges, strategy and EVs, and how one is made from any solution.

Every picture, table, export and protocol reply is made from a view. Its EVs come from a float64 pass over the
rest of the node's street, which starts from the engine's values at the deals.
"""

from __future__ import annotations

import dataclasses
import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from gtosolver.arrays import Bools, Floats, Ints, frozen, ratio, weighted_mean
from gtosolver.cards.decks import IP, OOP, PLAYERS, Runout
from gtosolver.cards.equity import equities, matchups, showdown_shares
from gtosolver.engine.convergence import Accuracy
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.tree import Node, Position, actor, is_decision, walk_reach

if TYPE_CHECKING:
    from gtosolver.engine.solver import Solver
    from gtosolver.engine.tables import StrategyTable
    from gtosolver.game.actions import Action


RARE_FREQUENCY = 1e-3
"""A line or a hand that is reached less often than this is rare."""
NEVER_FREQUENCY = 1e-9
"""A line that no hand takes more often than this is never taken."""

_SELDOM = 0.01  # a hand that comes to a deal less often than this has not learnt what follows


class StrategyOrigin(enum.Enum):
    """Where a view's strategy comes from."""

    SOLVED = enum.auto()
    SOLVING = enum.auto()
    """A solve that is under way, whose rare lines are refined only once it halts."""
    RESOLVED = enum.auto()
    """A street that the file left out, solved again."""
    PENDING = enum.auto()
    """Such a street or a pruned action's line, not solved yet. The strategy is NaN."""


@dataclass(frozen=True, eq=False)
class RangeView:
    """One player's hands at a node, in the deck's order. Money is in the user's units.

    `ev` and `equity` are NaN for a hand that a dealt card removes or that meets no opposing hand. A hand
    that merely never comes here has them: they say what it would be worth if it did.
    """

    names: tuple[str, ...]
    cards: Ints
    """(hands, 2)."""
    start: Floats
    """The weight in the starting range; 0 if a dealt card removes the hand."""
    reach: Floats
    """`start` times the player's own frequencies. On a line never taken, the range that would lose least."""
    matchups: Floats
    """The opposing reach that the hand does not block."""
    equity: Floats
    ev: Floats
    """From this node on: folding now is worth 0."""
    pot: float
    pot_worth: float
    """The pot in the units of `ev`. In a tournament those are the player's chips of equal worth."""

    def __post_init__(self) -> None:
        for array in (self.start, self.reach, self.matchups, self.equity, self.ev):
            frozen(array)

    @cached_property
    def weights(self) -> Floats:
        """What each hand counts for in a range average."""
        return frozen(self.reach * self.matchups)

    @cached_property
    def present(self) -> Bools:
        """The hands that make up the range, however rare the line: not the residue of early iterations."""
        often = np.nan_to_num(ratio(self.reach, self.start))
        return frozen((often > 0) & (often >= RARE_FREQUENCY * often.max()))

    @cached_property
    def reached(self) -> Bools:
        """The present hands that can meet an opposing one."""
        return frozen(self.present & (self.weights > 0))

    @cached_property
    def realisation(self) -> Floats:
        """EV as a multiple of the hand's equity in the pot."""
        return frozen(ratio(self.ev, self.equity * self.pot_worth))

    def mean(self, values: Floats, hands: Bools | None = None) -> float:
        """The range average of one number per hand, over all hands or the chosen ones."""
        return weighted_mean(values, self.weights if hands is None else self.weights * hands)

    @property
    def combos(self) -> float:
        return float(self.reach.sum())

    @property
    def total_ev(self) -> float:
        return self.mean(self.ev)

    @property
    def total_equity(self) -> float:
        return self.mean(self.equity)

    @property
    def total_realisation(self) -> float:
        equity = self.total_equity * self.pot_worth
        return self.total_ev / equity if equity > 0 else math.nan


@dataclass(frozen=True, eq=False)
class NodeView:
    """A node of any kind. Where nobody acts, `strategy` and `action_ev` are shaped (0, 0)."""

    spot: Spot
    position: Position
    ranges: tuple[RangeView, RangeView]
    strategy: Floats
    """(actions, the actor's hands). A column sums to 1, or is all 0 if a dealt card removes the hand."""
    action_ev: Floats
    """Shaped like `strategy`."""
    line_frequency: float
    """How often the players take this line's actions, given its cards."""
    iteration: int
    """The iteration that the reach, strategy and equity were read at."""
    values_iteration: int | None
    """The iteration of the EVs. None if they were not asked for or are not known yet: they are NaN then."""
    accuracy: Accuracy | None
    """The solve's last measurement."""
    origin: StrategyOrigin = StrategyOrigin.SOLVED
    is_quick: bool = False
    """From a quick solve, which has no `accuracy`. Its first street's EVs are estimates."""
    departure: str = ""
    """Where the strategy is not a solve's, such as an exploit, a sentence that says what it is."""

    def __post_init__(self) -> None:
        frozen(self.strategy)
        frozen(self.action_ev)

    @property
    def node(self) -> Node:
        return self.position.node

    @property
    def line(self) -> str:
        return self.position.line

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.node.actions

    @property
    def actor(self) -> int | None:
        """The player to act. None at a deal and where the hand has ended."""
        return self.node.player if self.actions else None

    @property
    def pot(self) -> float:
        """The pot as it stands, bets included."""
        return self.ranges[0].pot

    @property
    def has_values(self) -> bool:
        return self.values_iteration is not None

    @property
    def weight(self) -> float:
        """The summed weight of all pairs of hands that are shown here."""
        return float(self.ranges[0].weights.sum())

    @property
    def unreliable(self) -> bool:
        """Whether the line is rare. The name is public, but such a line's numbers are as sound as any."""
        return not self.line_frequency >= RARE_FREQUENCY

    @property
    def prize_ev(self) -> tuple[float, float] | None:
        """In a tournament, the prize money that each range expects, bounties included."""
        evs, sunk = [hands.total_ev for hands in self.ranges], [self.node.sunk(player) for player in PLAYERS]
        return self.spot.prize_ev(evs, sunk)

    @cached_property
    def frequencies(self) -> Floats:
        """How often the actor's range takes each action. NaN where no two hands meet."""
        return frozen(np.array([self.ranges[actor(self.node)].mean(row) for row in self.strategy]))


class StrategySource(Protocol):
    """A strategy for both players that can be read down to the street after `last_depth` cards."""

    last_depth: int

    @property
    def spot(self) -> Spot: ...

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        """(actions, hands), with zeros for hands that hold a dealt card."""

    def deal_evs_at(self, deals: Sequence[Node], dealt: Runout, player: int) -> Floats:
        """(deals, hands): the EV in smallest chips at these deals of one street; NaN if undefined."""


@dataclass(frozen=True, eq=False)
class LineState:
    """The ranges at the end of a line, and the source of the strategy from there on, unless it is pending."""

    reaches: tuple[Floats, Floats]
    source: StrategySource | None
    origin: StrategyOrigin
    is_taken: bool = True
    """False where the equilibrium never comes. The ranges are then those that would lose least by coming."""


def build_view(
    spot: Spot,
    position: Position,
    state: LineState,
    iteration: int,
    accuracy: Accuracy | None,
    is_quick: bool,
    values: bool,
    departure: str = "",
) -> NodeView:
    oop, ip = (_range_view(spot, position, player, state.reaches) for player in PLAYERS)
    if payoffs := spot.tournament_payoffs:
        payoffs.chip_worth(OOP)  # The first use is slow, and must not fall to whoever paints the view.
    strategy = _strategy(state.source, position)
    all_pairs = oop.start @ matchups(spot.deck, OOP, ip.start)
    is_taken = state.is_taken and all_pairs > 0
    view = NodeView(
        spot=spot,
        position=position,
        ranges=(oop, ip),
        strategy=strategy,
        action_ev=np.full(strategy.shape, np.nan),
        line_frequency=min(1.0, float(oop.weights.sum() / all_pairs)) if is_taken else 0.0,
        iteration=iteration,
        values_iteration=None,
        accuracy=accuracy,
        origin=state.origin,
        is_quick=is_quick,
        departure=departure,
    )
    return _evaluated(state.source, view) if values and state.source else view


def with_values_of(view: NodeView, older: NodeView) -> NodeView:
    """A fresh look-up that keeps the EVs, and their stamp, of an earlier view of the same node."""
    return _with_values(view, [hands.ev for hands in older.ranges], older.action_ev, older.values_iteration)


def _with_values(view: NodeView, evs: list[Floats], action_ev: Floats, iteration: int | None) -> NodeView:
    oop, ip = (dataclasses.replace(hands, ev=ev) for hands, ev in zip(view.ranges, evs, strict=True))
    return dataclasses.replace(view, ranges=(oop, ip), action_ev=action_ev, values_iteration=iteration)


def _range_view(spot: Spot, position: Position, player: int, reaches: tuple[Floats, Floats]) -> RangeView:
    deck, opponent_reach = spot.deck, reaches[IP - player]
    alive = deck.alive(player, position.dealt)
    return RangeView(
        names=deck.hand_names(player),
        cards=deck.hands(player),
        start=deck.weights(player) * alive,
        reach=reaches[player],
        matchups=matchups(deck, player, opponent_reach) * alive,
        equity=equities(deck, position.dealt, player, opponent_reach),
        ev=np.full(len(alive), np.nan),
        pot=spot.money(position.node.pot),
        pot_worth=spot.money(position.node.pot_worth(player)),
    )


def _strategy(source: StrategySource | None, position: Position) -> Floats:
    node = position.node
    if node.kind is not NodeKind.DECISION or node.player is None:
        return np.empty((0, 0))
    if source is None:
        return np.full((len(node.actions), len(position.deck.weights(node.player))), np.nan)
    return source.strategy(node, position.dealt)


def _evaluated(source: StrategySource, view: NodeView) -> NodeView:
    node, chip = view.node, view.spot.money(1)
    evs, action_ev = [], view.action_ev
    for player, hands in enumerate(view.ranges):
        street = StreetPass(source, node, view.position.dealt, player, view.ranges[IP - player].reach)
        evs.append(ratio(street.value(node), hands.matchups) * chip)
        if player == view.actor:
            action_ev = ratio(street.child_values(node), hands.matchups) * chip
    return _with_values(view, evs, action_ev, view.iteration)


def only_showdown_is_left(node: Node) -> bool:
    return node.past_deals().kind is NodeKind.SHOWDOWN


class StreetPass:
    """One player's counterfactual values from `start` on: EV in smallest chips times matchups."""

    def __init__(
        self, source: StrategySource, start: Node, dealt: Runout, player: int, opponent_reach: Floats
    ) -> None:
        self._source, self._start, self._dealt, self._player = source, start, dealt, player
        self._deck = source.spot.deck
        walk = walk_reach(start, opponent_reach, IP - player, self._strategy, self._descends)
        self._leaves = {node: reach for node, reach in walk if not self._descends(node)}
        self._values = self._value_leaves()

    def value(self, node: Node) -> Floats:
        """The player's own strategy at a node is read only when its value is first asked for."""
        node = self._past_blanks(node)
        if node not in self._values:
            children = self.child_values(node)
            if node.player == self._player:
                children *= self._strategy(node)
            self._values[node] = children.sum(axis=0)
        return self._values[node]

    def child_values(self, node: Node) -> Floats:
        return np.array([self.value(child) for child in node.children])

    def _strategy(self, node: Node) -> Floats:
        return self._source.strategy(node, self._deck.with_blanks(self._dealt, node.depth))

    def _past_blanks(self, node: Node) -> Node:
        """A toy game's cards change nothing, so the pass goes on through them."""
        return node if self._deck.has_cards else node.past_deals()

    def _descends(self, node: Node) -> bool:
        return is_decision(node) or self._past_blanks(node) is not node

    def _value_leaves(self) -> dict[Node, Floats]:
        player, sunk = self._player, self._start.sunk(self._player)
        met = matchups(self._deck, player, np.array(list(self._leaves.values())))
        winnings, deal_evs = self._showdown_winnings(), self._deal_evs()
        values = {}
        for node, opponents in zip(self._leaves, met, strict=True):
            if node in deal_evs:
                values[node] = (np.nan_to_num(deal_evs[node]) + (sunk - node.sunk(player))) * opponents
            else:
                values[node] = (node.payoff(player).loss + sunk) * opponents + winnings.get(node, 0)
        return values

    def _showdown_winnings(self) -> dict[Node, Floats]:
        """What wins and ties add to a loss."""
        payoffs = {node: node.payoff(self._player) for node in self._leaves if only_showdown_is_left(node)}
        if not payoffs:
            return {}
        reaches = np.array([self._leaves[node] for node in payoffs])
        ties = np.array([[payoff.tie_share] for payoff in payoffs.values()])
        shares = showdown_shares(self._deck, self._dealt, self._player, reaches, ties)
        return {node: payoffs[node].swing * row for node, row in zip(payoffs, shares, strict=True)}

    def _deal_evs(self) -> dict[Node, Floats]:
        deals = [node for node in self._leaves if not node.past_deals().is_terminal]
        evs = self._source.deal_evs_at(deals, self._dealt, self._player) if deals else ()
        return dict(zip(deals, evs, strict=True))


def deal_evs(
    solver: Solver, tables: Sequence[StrategyTable], dealt: Runout, player: int, responding: bool = False
) -> Floats:
    """(deals, hands): EVs in smallest chips where a solver's street ends. See `Solver.deal_values`."""
    spot, opponent = solver.spot, IP - player
    met = matchups(spot.deck, player, _reaches_at_deals(solver, tables[opponent], dealt, opponent))
    values = solver.deal_values(dealt, player, tables[player], tables[opponent], responding)
    sunk = np.array([[node.sunk(player)] for node in solver.rows.deals(len(dealt))])
    net = ratio(values, met * spot.deck.alive(player, dealt))
    # The engine subtracts blockers in float32, which is noise for a hand that blocks nearly all it meets.
    evs: Floats = np.clip(net, *spot.payoffs.bounds(player)) + sunk
    return evs


def refined_deal_evs(solver: Solver, tables: Sequence[StrategyTable], dealt: Runout, player: int) -> Floats:
    """The same, but a hand that seldom comes to a deal makes a best response, as it does when shown."""
    often = _reaches_at_deals(solver, tables[player], dealt, player) / solver.spot.deck.weights(player)
    followed, best = (deal_evs(solver, tables, dealt, player, responding) for responding in (False, True))
    evs: Floats = followed + (best - followed) * np.maximum(1 - often / _SELDOM, 0) ** 2
    return evs


def turn_evs(solver: Solver, tables: Sequence[StrategyTable], player: int) -> dict[int, Floats]:
    """By solved turn, (deals, hands): a best response's EVs after each of a flop's deals and that card."""
    deck, opponent = solver.spot.deck, IP - player
    reaches = _reaches_at_deals(solver, tables[opponent], (), opponent)
    sunk = np.array([[node.sunk(player)] for node in solver.rows.deals(0)])
    evs = {}
    for dealt, values in zip(
        solver.isomorphism.runouts(1), solver.turn_values(player, tables[opponent]), strict=True
    ):
        met = matchups(deck, player, reaches * deck.alive(opponent, dealt)) * deck.alive(player, dealt)
        evs[dealt[0]] = np.clip(ratio(values, met), *solver.spot.payoffs.bounds(player)) + sunk
    return evs


def _reaches_at_deals(solver: Solver, table: StrategyTable, dealt: Runout, player: int) -> Floats:
    """(deals, hands): the player's reach at every deal that ends the street which `dealt` opens."""
    streets = [table.read(dealt[:depth], player) for depth in range(len(dealt) + 1)]
    found = dict(
        walk_reach(
            solver.tree.root,
            solver.ranges[player] * solver.spot.deck.alive(player, dealt),
            player,
            lambda node: streets[node.depth][solver.rows.span(node)],
            lambda node: is_decision(node) or node.depth < len(dealt),
        )
    )
    return np.array([found[node] for node in solver.rows.deals(len(dealt))])
