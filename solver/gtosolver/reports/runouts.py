"""The runouts report: one line on every card that a deal can bring."""

import enum
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Bools, Floats, ratio
from gtosolver.cards.cards import RANKS, card_name
from gtosolver.cards.evaluator import CardEffect, card_effects
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.tree import Node, Position, locate
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.reports.table import COLUMN_HELP, Column, ColumnKind, ReportTable, action_columns, text_column
from gtosolver.solution.solution import Solution
from gtosolver.solution.view import NodeView, StrategyOrigin

SUIT_NAMES = ("Clubs", "Diamonds", "Hearts", "Spades")


class RunoutGrouping(enum.Enum):
    CARD = "Card"
    RANK = "Rank"
    SUIT = "Suit"
    EFFECT = "Effect"


@dataclass(frozen=True, slots=True)
class LineAroundDeal:
    """The words of a line before and after one of its cards."""

    before: tuple[str, ...]
    after: tuple[str, ...]

    def line(self, card: int) -> str:
        return " ".join((*self.before, card_name(card), *self.after))


def last_deal(position: Position, past_forced: bool = False) -> LineAroundDeal | None:
    """The deal at this position, or else the latest one on the way here.

    With `past_forced`, a deal here is followed to its street's first real decision, if that has one.
    """
    words = tuple(position.line.split())
    if position.node.kind is NodeKind.DEAL:
        first = position.node.past_forced()
        goes_on = past_forced and first.actions and first.depth == position.node.depth + 1
        return LineAroundDeal(words, first.words[len(position.node.words) :] if goes_on else ())
    deals = [index for index, step in enumerate(position.steps) if step.node.kind is NodeKind.DEAL]
    return LineAroundDeal(words[: deals[-1]], words[deals[-1] + 1 :]) if deals else None


@dataclass(frozen=True, eq=False)
class RunoutReport:
    """Arrays end in an axis of `cards`, which run from the aces down. Pairs of rows are OOP's and IP's."""

    spot: Spot
    deal: LineAroundDeal
    node: Node
    """The node that each card leads to."""
    board: tuple[int, ...]
    """Before the deal."""
    cards: tuple[int, ...]
    chance: Floats
    """How often each card has come, given both ranges and the whole line."""
    ev: Floats
    equity: Floats
    frequencies: Floats
    pot_worths: tuple[float, ...]
    iteration: int
    origin: StrategyOrigin

    def members(self, grouping: RunoutGrouping) -> tuple[tuple[str, ...], Bools]:
        """The groups that hold a card, and which cards each holds. A card has its most telling effect."""
        names: tuple[str, ...]
        if grouping is RunoutGrouping.RANK:
            names, labels = tuple(RANKS[::-1]), [RANKS[card >> 2] for card in self.cards]
        elif grouping is RunoutGrouping.SUIT:
            names, labels = SUIT_NAMES[::-1], [SUIT_NAMES[card & 3] for card in self.cards]
        elif grouping is RunoutGrouping.EFFECT:
            names = tuple(effect.value for effect in CardEffect)
            labels = [card_effects(self.board, card)[0].value for card in self.cards]
        else:
            labels = [card_name(card) for card in self.cards]
            names = tuple(labels)
        members = np.array(names)[:, None] == np.array(labels)
        used = members.any(axis=1)
        return tuple(name for name, is_used in zip(names, used, strict=True) if is_used), members[used]

    @property
    def actor(self) -> int | None:
        return self.node.player if self.node.actions else None

    def table(self, player: int, grouping: RunoutGrouping = RunoutGrouping.CARD) -> ReportTable:
        """One player's numbers by group, below a row for all cards. Only the actor has a strategy."""
        names, members = self.members(grouping)
        weights = (np.vstack([np.ones(len(self.cards), bool), members]) * self.chance).T

        def means(values: Floats) -> Floats:
            return ratio(np.nan_to_num(values) @ weights, ~np.isnan(values) @ weights)

        name, ev, equity = self.spot.names[player], means(self.ev[player]), means(self.equity[player])
        actions = self.node.actions if player == self.actor else ()
        realisation = ratio(ev, equity * self.pot_worths[player])
        frequencies = means(self.frequencies[: len(actions)])
        strategy = Column("Strategy", ColumnKind.MIX, frequencies.T, COLUMN_HELP["Strategy"])
        columns = [
            text_column(grouping.value, ("All", *names), ColumnKind.CARDS),
            *([strategy] if actions else []),
            Column("Chance", ColumnKind.SHARE, weights.sum(axis=0), "How often it comes, given both ranges."),
            Column(f"{name} equity", ColumnKind.SHARE, equity, COLUMN_HELP["Equity"]),
            Column(f"{name} EV", ColumnKind.MONEY, ev, COLUMN_HELP["EV"]),
            Column(f"{name} EQR", ColumnKind.SHARE, realisation, COLUMN_HELP["EQR"]),
            *action_columns(actions, ColumnKind.SHARE, frequencies, "{}", "{}: how often it is played."),
        ]
        return ReportTable(tuple(columns), actions, totals=1)


def runout_report(
    solution: Solution, deal: LineAroundDeal, resolve: bool = False, progress: ProgressToken = NO_PROGRESS
) -> RunoutReport:
    """Read the line on every card. That takes a while, so run it on a worker.

    Where the line needs a solve of its own, only equity is known unless `resolve` allows one.
    """
    before = locate(solution.tree, " ".join(deal.before))
    solution.arrival(before, progress=progress)  # all cards share this much
    cards = before.deck.next_cards(before.dealt)[::-1]
    # Isomorphic cards have the same totals, so one stands for all.
    isomorphism = SuitIsomorphism(before.deck, solution.suit_permutations).keeping(before.dealt)
    canonical_cards = isomorphism.suit_permutations.max(axis=0)[list(cards)].tolist()
    read: dict[int, NodeView] = {}
    for card in (distinct := set(canonical_cards)):
        text = f"Solving card {len(read) + 1} of {len(distinct)}" if resolve else None
        step = progress.step(len(read), len(distinct), text)
        step.report()
        read[card] = solution.view(deal.line(card), resolve=resolve, progress=step)
    views = [read[card] for card in canonical_cards]
    frequencies = np.array([view.frequencies for view in views]).T
    is_taken = any(view.line_frequency for view in views)
    weights = np.array([view.weight if view.line_frequency or not is_taken else 0.0 for view in views])
    origins = {view.origin for view in views}
    return RunoutReport(
        solution.spot,
        deal,
        views[0].node,
        before.board,
        cards,
        np.nan_to_num(ratio(weights, np.array(weights.sum()))),
        np.array([[hands.total_ev for hands in view.ranges] for view in views]).T,
        np.array([[hands.total_equity for hands in view.ranges] for view in views]).T,
        frequencies,
        tuple(hands.pot_worth for hands in views[0].ranges),
        views[0].iteration,
        StrategyOrigin.PENDING if StrategyOrigin.PENDING in origins else views[0].origin,
    )
