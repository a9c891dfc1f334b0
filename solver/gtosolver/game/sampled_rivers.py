"""Sampled rivers: the few that a quick solve deals after each turn, chosen by what they do to the hands.

The rivers of a turn are chosen so that each hand's mean strength over them is near its mean over all 48, and
so that what is left of the difference cancels out over the turns.
"""

from collections.abc import Sequence

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.cards import CARD_COUNT
from gtosolver.cards.decks import PLAYERS, Runout
from gtosolver.cards.evaluator import hand_strengths
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.node_locking import ResolvedLock

ALL_RIVERS = 48

_JUDGING_HANDS = 250
_ROUNDS = 3
_ACROSS_TURNS = 0.5  # the weight of an error in the sum over all turns, beside the same error on one turn
_POWERS = (1, 6)  # of a hand's percentile: it wins the pot by the first, and a stack by the second


class SampledRivers(SuitIsomorphism):
    """A flop's runouts, with about `count` rivers solved for each turn. One that a lock names always is."""

    def __init__(self, whole: SuitIsomorphism, count: int, locks: Sequence[ResolvedLock] = ()) -> None:
        super().__init__(whole.deck, whole.suit_permutations)
        self._shares = _choose_rivers(whole, count, locks)

    def next_cards(self, dealt: Runout) -> dict[int, float]:
        return self._shares[dealt[0]] if len(dealt) == 1 else super().next_cards(dealt)

    def hand_scales(self, depth: int, player: int) -> Floats | None:
        """A hand that holds a sampled river sees fewer than one that does not, so each counts for more."""
        if depth != 1:
            return None
        turns, hands = self.runouts(1), self.deck.hands(player)
        chances = np.zeros((len(turns), CARD_COUNT))
        for row, dealt in zip(chances, turns, strict=True):
            permutations, shares = self.suit_permutations[self.keeps(dealt)], self.next_cards(dealt)
            row[list(shares)] = list(shares.values())
            row[:] = row[permutations].mean(axis=0)
        cards = chances[0].sum()
        scales: Floats = (cards - 2) / np.maximum(cards - chances[:, hands].sum(axis=2), 1)
        return scales


def _choose_rivers(
    whole: SuitIsomorphism, count: int, locks: Sequence[ResolvedLock]
) -> dict[int, dict[int, float]]:
    """For each solved turn, its solved rivers, each with the number of cards that it stands for."""
    turns = whole.next_cards(())
    rivers = {turn: whole.next_cards((turn,)) for turn in turns}
    named = {turn: _named_rivers(whole, turn, locks) for turn in turns}
    free = {turn: [card for card in rivers[turn] if card not in named[turn]] for turn in turns}
    local, overall = _river_effects(whole, free)
    picks: dict[int, list[int]] = {turn: [] for turn in turns}
    total = np.zeros(next(iter(overall.values())).shape[1], np.float32)
    gram = {t: local[t] @ local[t].T + _ACROSS_TURNS * turns[t] * overall[t] @ overall[t].T for t in turns}
    for _ in range(_ROUNDS):
        for turn, weight in turns.items():
            total -= weight * overall[turn][picks[turn]].sum(axis=0)
            picks[turn] = _herd(gram[turn], _ACROSS_TURNS * overall[turn] @ total, count, picks[turn])
            total += weight * overall[turn][picks[turn]].sum(axis=0)
    shares = {}
    for turn, chosen in picks.items():
        each = sum(rivers[turn][card] for card in free[turn]) / max(len(chosen), 1)
        solved = {free[turn][index]: each for index in chosen} | {c: rivers[turn][c] for c in named[turn]}
        shares[turn] = dict(sorted(solved.items())) if len(free[turn]) > count else rivers[turn]
    return shares


def _named_rivers(whole: SuitIsomorphism, turn: int, locks: Sequence[ResolvedLock]) -> set[int]:
    cards = {lock.cards[1] for lock in locks if len(lock.cards) == 2 and lock.cards[0] in (None, turn)}
    return {card for card in whole.next_cards((turn,)) if card in cards}


def _herd(gram: AnyArray, pull: AnyArray, count: int, picks: list[int]) -> list[int]:
    """The rows whose sum is shortest: fill the places greedily, then choose each again given the others."""
    picks, own = list(picks), gram.diagonal() / 2 + pull
    if len(own) <= count:
        return list(range(len(own)))
    for _ in range(2 * count - len(picks)):
        others = picks[1:] if len(picks) == count else picks
        costs = own + gram[others].sum(axis=0)
        costs[others] = np.inf
        picks = [*others, int(costs.argmin())]
    return picks


def _river_effects(
    whole: SuitIsomorphism, rivers: dict[int, list[int]]
) -> tuple[dict[int, AnyArray], dict[int, AnyArray]]:
    """By turn, (rivers, features): how far each river moves each hand from its mean on that turn.

    First as the mean over the rivers that it stands for, and then over the isomorphic turns too.
    """
    hands, weights, images = _judging_hands(whole)
    runouts = np.array([(turn, card) for turn, cards in rivers.items() for card in cards]).reshape(-1, 2)
    percentiles, alive = _percentiles(whole.deck.board, runouts, hands, weights)
    features = np.stack([percentiles**power for power in _POWERS], axis=1) * alive[:, None]
    local, overall, first = {}, {}, 0
    for turn, cards in rivers.items():
        rows, first = slice(first, first + len(cards)), first + len(cards)
        kept, sizes = images[whole.keeps((turn,))], whole.next_cards((turn,))
        chances = np.array([sizes[card] for card in cards], np.float32)
        values, seen = features[rows][..., kept].mean(axis=2), alive[rows][:, None, kept].mean(axis=2)
        mean = np.tensordot(chances, values, 1) / np.maximum(np.tensordot(chances, seen, 1), 1e-9)
        effects = ((values - seen * mean) * np.sqrt(weights)).astype(np.float32)
        local[turn] = effects.reshape(len(cards), len(_POWERS) * len(hands))
        overall[turn] = effects[..., images].mean(axis=2).reshape(local[turn].shape)
    return local, overall


def _judging_hands(whole: SuitIsomorphism) -> tuple[Ints, Floats, Ints]:
    """Some hands of either range, their weights, and (permutations, hands) of what each becomes."""
    deck = whole.deck
    both = np.zeros((CARD_COUNT, CARD_COUNT))
    for player in PLAYERS:
        both[tuple(deck.hands(player).T)] += deck.weights(player) / deck.weights(player).sum()
    held = np.argwhere(both)
    isomorphs = np.sort(whole.suit_permutations[:, held], axis=2) @ (1, CARD_COUNT)
    classes = np.unique(isomorphs.min(axis=0))
    wanted = -(-len(classes) * _JUDGING_HANDS // len(held))
    is_kept = np.isin(isomorphs.min(axis=0), np.random.default_rng(0).permutation(classes)[:wanted])
    hands, isomorphs = held[is_kept], isomorphs[:, is_kept]
    return hands, both[tuple(hands.T)], np.searchsorted(isomorphs[0], isomorphs)


def _percentiles(
    board: tuple[int, ...], runouts: Ints, hands: Ints, weights: Floats
) -> tuple[AnyArray, AnyArray]:
    """(runouts, hands): the share of the live weight that each hand beats, and whether it is alive."""
    is_dealt = np.zeros((len(runouts), CARD_COUNT), bool)
    rows = np.arange(len(runouts))[:, None]
    is_dealt[rows, runouts] = True
    alive = ~(is_dealt[:, hands[:, 0]] | is_dealt[:, hands[:, 1]])
    strengths = hand_strengths(np.hstack([np.tile(board, (len(runouts), 1)), runouts]), hands)
    order = strengths.argsort(axis=1)
    starts = np.diff(strengths[rows, order], axis=1, prepend=-1) != 0
    levels = np.empty(order.shape, np.int64)
    levels[rows, order] = np.cumsum(starts, axis=1) - 1 + rows * len(hands)
    tied = np.bincount(levels.ravel(), (alive * weights).ravel(), levels.size).reshape(levels.shape)
    beaten = (np.cumsum(tied, axis=1) - tied / 2) / np.maximum(tied.sum(axis=1, keepdims=True), 1e-300)
    return beaten.ravel()[levels].astype(np.float32), alive.astype(np.float32)
