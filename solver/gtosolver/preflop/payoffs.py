"""What the ends of a preflop tree pay: side pots, rake, prize money, and the value of a flop.

Results are in big blinds. In a tournament those are big blinds of equal worth: each seat's prize money, over
what a big blind was worth to it before the hand.
"""

from collections.abc import Mapping
from itertools import combinations, permutations

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.game.icm import Field
from gtosolver.preflop.betting import FOLD
from gtosolver.preflop.classes import CLASSES, PRIOR, class_equities, distribution, unblocked_share
from gtosolver.preflop.flop_model import FlopModel, FlopStakes
from gtosolver.preflop.game import BIG_BLIND, MAX_IN_POT, PreflopGame
from gtosolver.preflop.tree import PreflopTree
from gtosolver.progress import NO_PROGRESS, ProgressToken

_ORDERS = np.array(list(permutations(range(MAX_IN_POT))))
"""The places at a showdown, best first."""
_ORDER_NUMBERS = {tuple(order): number for number, order in enumerate(_ORDERS.tolist())}
_STACK_OFF_POWER = 1.65  # Under ICM, stacks go in after the flop with the chance (1 + SPR) to the minus this.
_RISK_LIMITS = 0.3, 1.5  # of what that risk may do to a share of the pot
_MAX_LEVERAGE = 100
_CHUNK = 2000


class TablePrizes:
    """Each seat's prize money for the stacks that a hand leaves, as in `TournamentPayoffs`."""

    def __init__(self, game: PreflopGame) -> None:
        tournament = game.tournament
        assert tournament
        self._game, self._tournament, self._stacks = game, tournament, np.array(game.stacks, float)
        others = tournament.field(0)[game.players - 2 :]
        self._field = Field(others, tournament.prizes, sum(game.stacks), game.players)
        self.start = self.money(self._stacks[None])[0]
        shifts = (np.eye(game.players) * game.players - 1) / (game.players - 1) * BIG_BLIND / 2
        up, down = (self.money(self._stacks + sign * shifts).diagonal() for sign in (1, -1))
        # A seat in a satellite can be so safe that a big blind is worth nothing to it.
        least = (
            np.maximum((self.start - self._field.least) / self._stacks / _MAX_LEVERAGE, 1e-300) * BIG_BLIND
        )
        self.blind_worth: Floats = np.maximum(up - down, least)

    def money(self, stacks: Floats, heads: Floats | None = None) -> Floats:
        """Both are (outcomes, seats). `heads` is the bounties of those whom each seat has knocked out."""
        distinct, outcome = np.unique(stacks, axis=0, return_inverse=True)
        money = self._field.table_values(distinct, self._stacks)[outcome]
        won = 0 * stacks if heads is None else heads / (2 if self._tournament.is_progressive else 1)
        left = self._tournament.bounty_pool - won.sum(axis=1, keepdims=True)
        total: Floats = money + won + stacks / self._field.total * left
        return total

    def blinds(self, results: Floats, knockers: Ints | None = None) -> Floats:
        """Results in chips as big blinds of equal worth. `knockers` has who would take each seat's bounty."""
        stacks, heads = np.maximum(self._stacks + results, 0), np.zeros(results.shape)
        if knockers is not None:
            rows, seats = np.nonzero(stacks == 0)
            np.add.at(heads, (rows, knockers[rows, seats]), np.array(self._game.bounties)[seats])
        return np.asarray((self.money(stacks, heads) - self.start) / self.blind_worth)


class PreflopPayoffs:
    """The arrays of `kernels.Game`. What depends on the ranges is filled by `follow`."""

    def __init__(self, tree: PreflopTree, progress: ProgressToken = NO_PROGRESS) -> None:
        self.tree, game, terminals = tree, tree.game, tree.terminals
        self.prizes = TablePrizes(game) if game.tournament else None
        self.is_icm = bool(game.tournament and not game.tournament.is_linear)
        live, self._bets = tree.live(terminals), tree.bets(terminals)
        order = np.argsort(~live, axis=1, kind="stable")[:, [0, 1, min(2, game.players - 1)]]
        self._is_in = np.arange(MAX_IN_POT) < live.sum(axis=1, keepdims=True)
        self.seats_in = np.where(self._is_in, order, -1).astype(np.int32, order="C")
        self._behind = np.take_along_axis(game.limits - self._bets, order, axis=1) * self._is_in
        self._sees_flop = (self._behind > 0).sum(axis=1) > 1
        self._pots = self._bets.sum(axis=1) + sum(game.antes)
        self.results = np.zeros((len(terminals), len(_ORDERS), game.players), np.float32)
        """(terminals, orders, seats), if any flop were checked down."""
        self._tie_gains = np.zeros(self.seats_in.shape, np.float32)
        self._risked = self.results.copy() if self.is_icm else self.results
        for first in range(0, len(terminals), _CHUNK):
            progress.check()
            self._settle(np.arange(first, min(first + _CHUNK, len(terminals))))
        rows = self._is_in.sum(axis=1) * self._sees_flop
        self.edge_row = np.where(rows, rows.cumsum() - rows, -1).astype(np.int32)
        self.edges = np.zeros((max(rows.sum(), 1), CLASSES), np.float32)
        self.terms = np.zeros((*self.seats_in.shape, 5), np.float32)
        self.fold_value = np.zeros(tree.size, np.float32)
        self._folds = np.flatnonzero(tree.move == FOLD)
        folders = tree.mover[self._folds]
        spent = tree.bets(self._folds)[np.arange(len(folders)), folders] + np.array(game.antes)[folders]
        self.fold_value[self._folds] = -spent / BIG_BLIND
        self._pot_worth, self._risks = np.zeros((2, *self.seats_in.shape), np.float32)
        self._fill_terms(np.full((len(terminals), MAX_IN_POT, MAX_IN_POT), 0.5))

    @property
    def needs_ranges(self) -> bool:
        return self.is_icm or bool(self._sees_flop.any())

    def follow(
        self, reach: AnyArray, model: FlopModel, corrections: Mapping[int, AnyArray], progress: ProgressToken
    ) -> None:
        """Value the flops for these ranges, and under ICM what the others' play does to one who folds.

        `reach` is (nodes, classes). `corrections` holds what refinement adds at a node, in pots.
        """
        tree = self.tree
        moves = np.take_along_axis(tree.last_moves[tree.terminals], np.maximum(self.seats_in, 0), axis=1)
        if self.is_icm:
            beats = _range_equities(reach, moves)
            self._fill_terms(beats)
            self._fill_fold_values(reach, beats)
        self.edges[:] = 0
        for one, other in combinations(range(MAX_IN_POT), 2):
            found = np.flatnonzero((self._behind[:, [one, other]] > 0).all(axis=1))
            for first in range(0, len(found), _CHUNK):
                progress.check()
                self._add_edges(found[first : first + _CHUNK], np.array([one, other]), reach, moves, model)
        for node, added in corrections.items():
            terminal, places = self._heads_up(node)
            self.edges[self.edge_row[terminal] + places] += added * self._pot_worth[terminal, places, None]

    def risks(self, node: int) -> AnyArray:
        """For OOP and IP at a heads-up flop: what ICM multiplies a value in chips by."""
        return np.asarray(self._risks[self._heads_up(node)])

    def _heads_up(self, node: int) -> tuple[int, Ints]:
        terminal = int(np.searchsorted(self.tree.terminals, node))
        return terminal, np.argsort(np.array(self.tree.game.positions)[self.seats_in[terminal, :2]])

    def _add_edges(self, found: Ints, pair: Ints, reach: AnyArray, moves: AnyArray, model: FlopModel) -> None:
        """Three-way, a seat has the mean of its two heads-up edges, and a third of each pair's rake."""
        game, rows, pots = self.tree.game, found[:, None], self._pots[found]
        places = pair[np.argsort(np.array(game.positions)[self.seats_in[rows, pair]], axis=1)]
        stakes = FlopStakes.of(pots, self._behind[rows, pair].min(axis=1), game.rake)
        edges, rakes = model.edges(reach[moves[rows, places]], stakes)
        has_third, all_play = self._is_in[found, 2], (self._behind[found] > 0).all(axis=1)
        shared = np.where(has_third, self._layers(found)[0] / pots, 0)
        added = edges * (1 - shared / 2)[:, None, None] - rakes * np.where(all_play, 1 / 3, 1)[:, None, None]
        self.edges[self.edge_row[rows] + places] += (
            added * (self._pot_worth * self._risks)[rows, places, None]
        )

    def _layers(self, found: Ints, bets: Ints | None = None) -> tuple[Ints, Ints, Ints, Ints]:
        """The main pot, the side pot, what the largest bet is sure of, and (terminals, 3) of the bets in."""
        bets = self._bets[found] if bets is None else bets
        own = np.where(self._is_in[found], np.take_along_axis(bets, self.seats_in[found], axis=1), -1)
        second = np.maximum(np.sort(own, axis=1)[:, 1], 0)
        least = np.where(self._is_in[found, 2], own.min(axis=1), second)
        main, matched = (np.minimum(bets, level[:, None]).sum(axis=1) for level in (least, second))
        return main + sum(self.tree.game.antes), matched - main, bets.sum(axis=1) - matched, own

    def _settle(self, found: Ints) -> None:
        for number, order in enumerate(_ORDERS):
            self.results[found, number] = self._blinds(found, order)
            if self.is_icm:
                self._risked[found, number] = self._with_stacking_off(
                    found, order, self.results[found, number]
                )
        if self.is_icm:
            ties = self._blinds(found, _ORDERS[0], is_tie=True) - self.results[found].mean(axis=1)
            is_all_in = (self._is_in[found].sum(axis=1) == 2) & ~self._sees_flop[found]
            self._tie_gains[found] = (
                np.take_along_axis(ties, self.seats_in[found], axis=1) * is_all_in[:, None]
            )

    def _blinds(self, found: Ints, order: Ints, bets: Ints | None = None, is_tie: bool = False) -> Floats:
        """(terminals, seats): the results if the hands of the places rank in that order."""
        game, rows, seats = self.tree.game, np.arange(len(found)), self.seats_in[found]
        main, side, rest, own = self._layers(found, bets)
        bets = self._bets[found] if bets is None else bets
        ranked, ranked_bets = seats[:, order], own[:, order]

        def best_covering(levels: Ints) -> Ints:
            return np.asarray(ranked[rows, (ranked_bets >= levels[:, None]).argmax(axis=1)])

        uncalled = np.diff(np.sort(bets, axis=1)[:, -2:])[:, 0]
        rake = FlopStakes.of(main + side + rest - uncalled, 0 * main, game.rake).rake_on(1)
        rake *= self._is_in[found, 1]
        results = -(bets + game.antes).astype(float)
        for winners in (
            (seats[:, 0], seats[rows, self._is_in[found, 1] * 1]) if is_tie else [best_covering(0 * main)]
        ):
            results[rows, winners] += main * (1 - rake) / (1 + is_tie)
        results[rows, best_covering(np.maximum(np.sort(own, axis=1)[:, 1], 0))] += side * (1 - rake)
        results[rows, seats[rows, own.argmax(axis=1)]] += rest - (rest - uncalled) * rake
        if not self.is_icm or not self.prizes:
            return np.asarray(results / BIG_BLIND)
        return self.prizes.blinds(results, np.column_stack([best_covering(levels) for levels in bets.T]))

    def _with_stacking_off(self, found: Ints, order: Ints, results: AnyArray) -> AnyArray:
        """The results if, now and then, the two best hands that have chips go all-in after the flop."""
        chosen = self._sees_flop[found]
        if not len(flops := found[chosen]):
            return results
        rows = np.arange(len(flops))[:, None]
        places = order[np.argsort(self._behind[flops][:, order] == 0, axis=1, kind="stable")[:, :2]]
        stacks, bets = self._behind[flops[:, None], places].min(axis=1), self._bets[flops]
        bets[rows, self.seats_in[flops[:, None], places]] += stacks[:, None]
        chances = (1 + stacks / self._pots[flops])[:, None] ** -_STACK_OFF_POWER
        results[chosen] += chances * (self._blinds(flops, order, bets) - results[chosen])
        return results

    def _fill_terms(self, beats: AnyArray) -> None:
        """`beats` is (terminals, 3, 3), by place."""
        rows, is_three_way = np.arange(len(self.seats_in)), self._is_in[:, 2]
        for place in range(MAX_IN_POT):
            one, other = (place + 1) % MAX_IN_POT, (place + 2) % MAX_IN_POT
            own, risked = (each[rows, :, self.seats_in[:, place]] for each in (self.results, self._risked))
            paid = {order: own[:, number] for order, number in _ORDER_NUMBERS.items()}
            chance = beats[:, one, other]
            first = chance * paid[place, one, other] + (1 - chance) * paid[place, other, one]
            last = chance * paid[one, other, place] + (1 - chance) * paid[other, one, place]
            over_one, over_other = paid[other, place, one] - last, paid[one, place, other] - last
            usual = own.mean(axis=1) - last
            risk = np.clip(1 + (risked - own).mean(axis=1) / np.maximum(usual, 1e-9), *_RISK_LIMITS)
            terms = self.terms[:, place]
            terms[:, 0], terms[:, 4] = last, self._tie_gains[:, place]
            terms[:, 1] = risk * np.where(is_three_way, over_one, first - last)
            terms[:, 2] = risk * over_other * is_three_way
            terms[:, 3] = risk * (first - last - over_one - over_other) * is_three_way
            self._pot_worth[:, place] = first - last if self.is_icm else self._pots / BIG_BLIND
            self._risks[:, place] = risk

    def _fill_fold_values(self, reach: AnyArray, beats: AnyArray) -> None:
        """By the ranges' own frequencies and equities, whatever the hand that was folded."""
        tree, rows = self.tree, np.arange(len(beats))[:, None]
        best = np.where(np.eye(MAX_IN_POT) + ~self._is_in[:, None], 1, beats).prod(axis=2) * self._is_in
        first, second, third = _ORDERS.T
        chances = best[rows, first] * beats[rows, second, third] / best.sum(axis=1, keepdims=True)
        values = np.zeros((tree.size, tree.game.players))
        values[tree.terminals] = np.einsum("to,tos->ts", chances, self._risked)
        frequencies = reach @ PRIOR
        frequencies /= np.bincount(tree.parent[1:], frequencies[1:], tree.size)[tree.parent] + 1e-300
        for nodes in tree.levels[:0:-1]:
            np.add.at(values, tree.parent[nodes], frequencies[nodes, None] * values[nodes])
        self.fold_value[self._folds] = values[self._folds, tree.mover[self._folds]]


def _range_equities(reach: AnyArray, moves: AnyArray) -> AnyArray:
    """(terminals, 3, 3): the equity of the range after one move against that after another."""
    beats = np.full((len(moves), MAX_IN_POT, MAX_IN_POT), 0.5, np.float32)
    for first in range(0, len(moves), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        for one, other in combinations(range(MAX_IN_POT), 2):
            own, opposing = reach[moves[chunk, one]], reach[moves[chunk, other]]
            weights = distribution(own * unblocked_share(opposing))
            beats[chunk, one, other] = (weights * class_equities(opposing)).sum(axis=1)
            beats[chunk, other, one] = 1 - beats[chunk, one, other]
    return beats
