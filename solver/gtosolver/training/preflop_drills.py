"""Preflop drills: dealing a whole table from one deck, playing it on, and settling the pot.

Cards are drawn first and every seat then plays its strategy for them, so the cards of those who fold count.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from gtosolver.arrays import Bools, Floats, Ints
from gtosolver.cards.cards import CARD_COUNT, CELL_OF_COMBO, COMBO_CARDS, COMBO_NAMES
from gtosolver.cards.decks import card_masks
from gtosolver.cards.evaluator import hand_strengths
from gtosolver.errors import InputError
from gtosolver.io.solved_games import common_games, common_solution
from gtosolver.preflop.betting import FOLD, NOBODY
from gtosolver.preflop.game import BIG_BLIND, FACINGS, PreflopGame
from gtosolver.preflop.payoffs import TablePrizes
from gtosolver.preflop.postflop import why_no_spot
from gtosolver.preflop.solution import PreflopSolution, PreflopView, by_class
from gtosolver.preflop.tree import PreflopPosition, PreflopTree, locate_line
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.training.drills import (
    ACTING,
    PURE_FREQUENCY,
    ROLLING,
    DealtHand,
    Drill,
    DrillScope,
    GradedDecision,
    NothingToDeal,
    grade_decision,
    luck,
    weighted_choice,
)

PREFLOP = "Preflop"

_BATCH, _MAX_BATCHES = 1500, 700
_MAX_OBVIOUS = 3000  # folds in a row, before a drill is taken to have nothing else
_KEPT_VIEWS = 60
_SELDOM = 0.01  # of the likeliest hand's frequency


def table_key(table: Mapping[str, Any], *ignored: str) -> str:
    """Names a game by the keys of its file. Results are stored under it."""
    kept = {key: value for key, value in table.items() if key not in ignored}
    return hashlib.sha256(json.dumps(kept, sort_keys=True, default=str).encode()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class PreflopSource:
    """A solved preflop game to drill. `load` may take a while."""

    title: str
    game: PreflopGame
    load: Callable[[], PreflopSolution]
    path: Path | None = None

    @classmethod
    def of(cls, solution: PreflopSolution, title: str, path: Path | None = None) -> Self:
        return cls(title, solution.game, lambda: solution, path)

    @cached_property
    def key(self) -> str:
        game = next((each for each in common_games() if each == self.game), self.game)
        return table_key(game.table, "title")


@cache
def common_sources() -> tuple[PreflopSource, ...]:
    def load(game: PreflopGame) -> PreflopSolution:
        if (solution := common_solution(game)) is None:
            raise InputError(f"The solution of {game.title} is missing. Install GTO Desk again.")
        return solution

    return tuple(PreflopSource(game.title, game, partial(load, game)) for game in common_games())


def follow_preflop_line(game: PreflopGame, line: str) -> PreflopPosition:
    position = locate_line(game, line)
    if not position.actions:
        raise InputError(
            "The preflop betting is over after this line, so it leaves nothing to decide.", "line"
        )
    return position


class Settlement(NamedTuple):
    """How a hand ended for the player, in big blinds."""

    share: float
    """1 for a win, 0 for a loss and 0.5 for anything between, as with a side pot."""
    won: float
    prize_ev: float | None = None


@dataclass(frozen=True, eq=False)
class PreflopHand:
    """As with a `DealtHand`, all its luck is settled at the deal."""

    dealer: "PreflopDealer"
    seat: int
    holdings: tuple[int, ...]
    """Each seat's combo."""
    runout: tuple[int, ...]
    """All five cards."""
    seed: int
    position: PreflopPosition
    view: PreflopView | None = None
    """The decision that waits for the player."""
    is_repeat: bool = False
    board: tuple[int, ...] = ()
    """Three cards where play goes on after the flop, and five after an all-in."""
    settlement: Settlement | None = None
    note: str = ""
    """Why a hand that should go on does not."""

    @property
    def solution(self) -> PreflopSolution:
        return self.dealer.solution

    @property
    def game(self) -> PreflopGame:
        return self.solution.game

    @property
    def awaits_flop(self) -> bool:
        return len(self.board) == 3

    @property
    def roll(self) -> int:
        return int(luck(self.seed, ROLLING, self.position.line).integers(1, 101))

    def name(self, seat: int) -> str:
        return COMBO_NAMES[self.holdings[seat]]

    def cards(self, seat: int) -> tuple[int, ...]:
        return tuple(COMBO_CARDS[self.holdings[seat]].tolist())

    def paid(self, seat: int) -> float:
        return (self.game.antes[seat] + self.position.state.bets[seat]) / BIG_BLIND

    def graded(self, action: int, is_rolled: bool = False) -> GradedDecision:
        assert self.view is not None
        return grade_decision(self.view, self.holdings[self.seat], action, self.roll if is_rolled else None)

    def moved(self, action: int) -> Self:
        """Just after an action, before anyone answers it."""
        line = f"{self.position.line} {self.position.actions[action].word}"
        return replace(self, position=self.solution.tree.locate(line), view=None)

    def after(self, action: int, drill: Drill) -> Self:
        hand = self.moved(action)
        return hand if drill.scope is DrillScope.DECISION else hand.advanced(drill.scope)

    def advanced(self, scope: DrillScope, progress: ProgressToken = NO_PROGRESS) -> Self:
        """At the player's next choice, or where the preflop betting ends for them."""
        hand, solution = self, self.solution
        while (position := hand.position).actions and self.seat in position.state.seats_in:
            actor = position.state.actor
            if actor == self.seat and len(position.actions) > 1:
                return replace(hand, view=self.dealer.view(position.line, progress))
            played = solution.strategy[solution.tree.children(position.node)]
            rng = luck(self.seed, ACTING, position.line)
            hand = hand.moved(weighted_choice(played[:, CELL_OF_COMBO[self.holdings[actor]]], rng))
        return hand._ended(scope)

    def _ended(self, scope: DrillScope) -> Self:
        state, limits = self.position.state, self.game.limits
        if self.seat not in state.seats_in:
            return replace(self, settlement=Settlement(0.0, -self.paid(self.seat)))
        if sum(state.bets[seat] < limits[seat] for seat in state.seats_in) < 2:
            board = self.runout if len(state.seats_in) > 1 else ()
            return replace(self, board=board, settlement=self._settled())
        if scope is not DrillScope.HAND:
            return self
        if reason := why_no_spot(self.game, self.position):
            return replace(self, note=reason)
        return replace(self, board=self.runout[:3])

    def _settled(self) -> Settlement:
        """Each layer of the bets goes to the best hands that paid all of it. Antes are in the lowest."""
        game, seats, bets = (
            self.game,
            np.array(self.position.state.seats_in),
            np.array(self.position.state.bets),
        )
        strengths = hand_strengths(np.array([self.runout]), COMBO_CARDS[list(self.holdings)])[0]
        matched = np.minimum(bets, np.sort(bets)[-2])
        pot = sum(game.antes) + int(matched.sum())
        kept = 1 - game.rake.taken_from(pot) / pot if len(seats) > 1 else 1  # No flop, no drop.
        won, heads, below, shares = np.zeros(game.players), np.zeros(game.players), 0, []
        takers = {}
        for level in np.unique(matched[seats]):
            is_top = level == matched[seats].max()
            upto = pot if is_top else sum(game.antes) + int(np.minimum(matched, level).sum())
            rivals = seats[matched[seats] >= level]
            takers[level] = best = rivals[strengths[rivals] == strengths[rivals].max()]
            won[best] += kept * (upto - below) / len(best)
            below = upto
            shares += [(self.seat in best) / len(best)] if self.seat in rivals else []
        results = won - matched - game.antes
        share = shares[0] if set(shares) in ({0}, {1}) else 0.5
        settlement = Settlement(float(share), float(results[self.seat]) / BIG_BLIND)
        if self.dealer.prizes is None:
            return settlement
        stacks = np.maximum(game.stacks + results, 0)
        for seat in seats[stacks[seats] == 0]:
            heads[takers[matched[seat]]] += game.bounties[seat] / len(takers[matched[seat]])
        return settlement._replace(
            prize_ev=float(self.dealer.prizes.money(stacks[None], heads[None])[0, self.seat])
        )


@dataclass(frozen=True, eq=False)
class FlopHand(DealtHand):
    """The rest of a hand that began before the flop. Its spot is in big blinds."""

    preflop: PreflopHand = field(kw_only=True)

    @property
    def chips_won(self) -> float | None:
        """Over the whole hand."""
        won = super().chips_won
        return None if won is None else won - self.preflop.paid(self.preflop.seat)


AnyHand = DealtHand | PreflopHand


def obvious_folds(view: PreflopView) -> Bools:
    """The combos that always fold, as do their neighbours in the chart: suited, offsuit or pairs like them.

    EVs would not tell: before the flop even the worst hand loses little by playing.
    """
    if view.actions[0].word != "f":
        return np.zeros(len(COMBO_NAMES), bool)
    reach = by_class(view.ranges[view.position.state.actor].reach)
    folds = by_class(view.strategy[0]) >= PURE_FREQUENCY
    obvious: Bools = folds & ~(_neighbours() @ (~folds & (reach >= _SELDOM * reach.max())))
    return obvious[CELL_OF_COMBO]


@cache
def _neighbours() -> Bools:
    rows, columns = np.divmod(np.arange(13 * 13), 13)
    down, across, kind = (np.abs(each[:, None] - each) for each in (rows, columns, np.sign(rows - columns)))
    return np.asarray((down <= 1) & (across <= 1) & (kind == 0))


class PreflopDealer:
    """Deals the hands of one solution."""

    def __init__(self, solution: PreflopSolution) -> None:
        self.solution = solution
        self.prizes = TablePrizes(solution.game) if solution.game.tournament else None
        self._facings, self._raisers = _faced(solution.tree)
        self._views: dict[str, PreflopView] = {}

    def view(self, line: str, progress: ProgressToken = NO_PROGRESS) -> PreflopView:
        """The last few are kept, since the commonest decisions have the most tree below them to value."""
        view = self._views.get(line) or self.solution.view(line, progress=progress)
        others = [each for each in self._views.items() if each[0] != line]
        self._views = dict([*others[-_KEPT_VIEWS:], (line, view)])
        return view

    def fitting(self, drill: Drill) -> Bools:
        """The nodes at which the drill can start."""
        tree = self.solution.tree
        start, nodes = tree.locate(drill.line), np.arange(tree.size)
        has_choice = (tree.actor != NOBODY) & (np.roll(tree.end, -1) < tree.end)
        fits = has_choice & (start.node <= nodes) & (nodes < tree.end[start.node])
        if drill.seat is not None:
            fits &= tree.actor == drill.seat
        if drill.facing:
            fits &= self._facings == FACINGS.index(drill.facing)
        if drill.raiser is not None:
            fits &= self._raisers == drill.raiser
        is_named = start.steps and drill.seat is None and not drill.facing and drill.raiser is None
        if is_named and drill.scope is DrillScope.DECISION and fits[start.node]:
            fits &= nodes == start.node
        return np.asarray(fits)

    def deal(self, drill: Drill, rng: Generator, progress: ProgressToken = NO_PROGRESS) -> PreflopHand:
        """At a decision that fits, as often as it comes in play. A longer hand starts at a seat's first."""
        solution, fits = self.solution, self.fitting(drill)
        if not fits.any():
            raise NothingToDeal(
                "No decision of this game fits the drill. Change the seats, line or action faced."
            )
        start = solution.view(drill.line, values=False)
        reaches = [hands.reach for hands in start.ranges]
        for name, reach in zip(solution.game.seats, reaches, strict=True):
            if not reach.any():
                raise NothingToDeal(f"No hand of {name} takes this line, so there is none to deal.", "line")
        obvious, skipped = cache(lambda node: obvious_folds(solution.view(self._line(node), values=False))), 0
        for _ in range(_MAX_BATCHES):
            deals = _draw_tables(reaches, (), rng)
            found = self._walk(deals, start.position.node, fits, drill.scope is not DrillScope.DECISION, rng)
            for row, node in rng.permutation(found).tolist():
                progress.report()
                seat = int(solution.tree.actor[node])
                if not (drill.skips_folds and obvious(node)[deals[row, seat]]):
                    hand = self._hand(seat, deals[row], self._line(node), (), rng)
                    return hand.advanced(drill.scope, progress)
                skipped += 1
            if skipped > _MAX_OBVIOUS:
                break
            progress.report()
        if skipped:
            raise NothingToDeal(
                "Nearly every hand of this drill is an obvious fold. Let them in, or widen it."
            )
        raise NothingToDeal(
            "The solution almost never comes to this decision. To drill it anyway, give its line."
        )

    def deal_again(
        self, seat: int, line: str, name: str, flop: tuple[int, ...], rng: Generator
    ) -> PreflopHand | None:
        """The seat's cards at the end of a line, with new ones for the others. None if that cannot be."""
        try:
            view = self.solution.view(line, values=False)
        except InputError:
            return None
        reaches = [hands.reach for hands in view.ranges]
        if name not in COMBO_NAMES or seat not in view.position.state.seats_in:
            return None
        reaches[seat] = (np.array(COMBO_NAMES) == name) * 1.0
        for _ in range(_MAX_BATCHES if all(reach.any() for reach in reaches) else 0):
            if len(deals := _draw_tables(reaches, flop, rng)):
                return replace(self._hand(seat, deals[0], line, flop, rng), is_repeat=True)
        return None

    def _hand(self, seat: int, combos: Ints, line: str, flop: tuple[int, ...], rng: Generator) -> PreflopHand:
        stub = np.setdiff1d(np.arange(CARD_COUNT), [*COMBO_CARDS[combos].ravel(), *flop])
        drawn = rng.choice(stub, 5 - len(flop), replace=False).tolist()
        cards = (*flop, *drawn)
        runout = (*sorted(cards[:3], reverse=True), *cards[3:])
        position, seed = self.solution.tree.locate(line), int(rng.integers(2**63))
        return PreflopHand(self, seat, tuple(combos.tolist()), runout, seed, position)

    def _walk(self, deals: Ints, start: int, fits: Bools, only_first: bool, rng: Generator) -> Ints:
        """Play all the deals at once. Returns (row, node) for each fitting decision that one comes to."""
        tree, strategy = self.solution.tree, self.solution.strategy
        rows, nodes = np.arange(len(deals)), np.full(len(deals), start)
        is_done, found = np.zeros(deals.shape, bool), [np.empty((0, 2), np.int64)]
        while (going := tree.actor[nodes] != NOBODY).any():
            rows, nodes = rows[going], nodes[going]
            seats = tree.actor[nodes]
            hits = fits[nodes] & ~is_done[rows, seats]
            found.append(np.column_stack([rows[hits], nodes[hits]]))
            is_done[rows, seats] |= hits & only_first
            classes, child, left = CELL_OF_COMBO[deals[rows, seats]], nodes + 1, rng.random(len(rows))
            taken, is_open = child, np.ones(len(rows), bool)
            while is_open.any():
                often = strategy[child, classes] * is_open
                taken, left = np.where(often > 0, child, taken), left - often
                is_open &= (left >= 0) & (tree.end[child] < tree.end[nodes])
                child = np.where(is_open, tree.end[child], child)
            nodes = taken
        return np.concatenate(found)

    def _line(self, node: int) -> str:
        tree, way = self.solution.tree, []
        while node:
            way.append(tree.children(parent := int(tree.parent[node])).index(node))
            node = parent
        line = ""
        for action in reversed(way):
            line = f"{line} {tree.locate(line).actions[action].word}".lstrip()
        return line


def _draw_tables(reaches: list[Floats], board: tuple[int, ...], rng: Generator) -> Ints:
    """(deals, seats): combos in proportion to the product of their reaches, with no card twice."""
    combos = np.column_stack([rng.choice(len(each), _BATCH, p=each / each.sum()) for each in reaches])
    masks = card_masks(COMBO_CARDS)[combos]
    held, out = np.bitwise_or.reduce(masks, axis=1), sum(1 << card for card in board)
    return np.asarray(combos[(masks.sum(axis=1) == held) & (held & out == 0)])


def _faced(tree: PreflopTree) -> tuple[Ints, Ints]:
    """For every node at once, the index of `PreflopState.facing`, and its `raiser`."""
    high = np.full(tree.size, tree.game.straddle or BIG_BLIND)
    facings, raisers = np.zeros(tree.size, np.int64), np.full(tree.size, NOBODY)
    for nodes in tree.levels[1:]:
        above, moves = tree.parent[nodes], tree.move[nodes]
        raises, before = moves > high[above], facings[above]
        high[nodes] = np.maximum(high[above], moves)
        facings[nodes] = np.where(
            raises, np.clip(before + 1, 2, len(FACINGS) - 1), np.maximum(before, moves != FOLD)
        )
        raisers[nodes] = np.where(raises, tree.mover[nodes], raisers[above])
    return facings, raisers
