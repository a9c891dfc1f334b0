"""The strength of the best five-card hand, for many boards and hands at once.

A set of ranks is a 13-bit mask. A strength is a number below 2**16 that is higher for the better hand:
its kind times 4096, plus its place among the hands of that kind.
"""

from enum import IntEnum

import numpy as np

from gtosolver.arrays import Ints, frozen

_KIND_SHIFT = 12
RANK_BITS = 1 << np.arange(13)
_MASKS = np.arange(1 << 13)
_SIZES = np.bitwise_count(_MASKS)

STRAIGHTS = (0b1000000001111, *(0b11111 << low for low in range(9)))
"""The ranks of each straight, from the five-high one up."""


class HandKind(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


def strengths(boards: Ints, hands: Ints) -> Ints:
    """(boards, hands): the strength of each two-card hand on each board of three to five cards.

    The number of a hand that shares a card with the board means nothing.
    """
    board_ranks, board_class = _rank_classes(boards)
    hand_ranks, hand_class = _rank_classes(hands)
    by_ranks = _strength_of_ranks(board_ranks[:, None] + hand_ranks[None])
    result: Ints = by_ranks[:, hand_class][board_class]
    for suit in range(4):
        on_board = suit_masks(boards, suit)
        rows = np.flatnonzero(_SIZES[on_board] >= 3)
        result[rows] = np.maximum(result[rows], _FLUSH[on_board[rows, None] | suit_masks(hands, suit)])
    return result


def kinds(strength: Ints) -> Ints:
    """The `HandKind` of each strength."""
    return strength >> _KIND_SHIFT


def rank_counts(cards: Ints) -> Ints:
    """(rows, 13): how many cards of each rank are in each row of cards."""
    counts: Ints = (cards[:, :, None] >> 2 == np.arange(13)).sum(axis=1)
    return counts


def suit_masks(cards: Ints, suit: int) -> Ints:
    """The ranks that each row of cards holds in one suit."""
    masks: Ints = np.bitwise_or.reduce(np.where(cards & 3 == suit, 1 << (cards >> 2), 0), axis=1)
    return masks


def _rank_classes(cards: Ints) -> tuple[Ints, Ints]:
    """The distinct counts by rank among rows of cards, and which of them each row has."""
    keys = (1 << 3 * (cards.astype(np.int64) >> 2)).sum(axis=1)  # numbers sort far faster than rows do
    _, first, row_class = np.unique(keys, return_index=True, return_inverse=True)
    return rank_counts(cards[first]), row_class


def _strength_of_ranks(counts: Ints) -> Ints:
    """The strength, flushes aside, of cards given as (..., 13) counts by rank."""
    held, pairs, trips, quads = ((counts >= least) @ RANK_BITS for least in range(1, 5))
    candidates = (
        _made(HandKind.HIGH_CARD, held, 5),
        _made(HandKind.PAIR, pairs, 1, held, 3),
        _made(HandKind.TWO_PAIR, pairs, 2, held, 1),
        _made(HandKind.THREE_OF_A_KIND, trips, 1, held, 2),
        _straight(HandKind.STRAIGHT, held),
        _made(HandKind.FULL_HOUSE, trips, 1, pairs, 1) * (_SIZES[pairs] >= 2),
        _made(HandKind.FOUR_OF_A_KIND, quads, 1, held, 1),
    )
    best: Ints = np.max(candidates, axis=0)
    return best


def _made(kind: HandKind, ranks: Ints, count: int, others: Ints | int = 0, kickers: int = 0) -> Ints:
    """The strength of the top `count` ranks with the best kickers among the others; 0 if too few ranks."""
    main = _TOP[count, ranks]
    place = _PLACE[main] * np.count_nonzero(kickers == _SIZES) + _PLACE[_TOP[kickers, others & ~main]]
    return np.where(_SIZES[ranks] >= count, (kind << _KIND_SHIFT) + place, 0)


def _straight(kind: HandKind, ranks: Ints) -> Ints:
    return np.where(BEST_STRAIGHT[ranks] > 0, (kind << _KIND_SHIFT) + BEST_STRAIGHT[ranks], 0)


def _top_ranks() -> Ints:
    """(count, mask): the highest `count` ranks of each mask."""
    table = np.tile(_MASKS, (6, 1))
    for count, masks in enumerate(table):
        while (too_many := _SIZES[masks] > count).any():
            masks[too_many] &= masks[too_many] - 1
    return table


def _places() -> Ints:
    """Each mask's place among the masks with as many ranks."""
    table = np.zeros_like(_MASKS)
    for size in range(6):
        table[size == _SIZES] = np.arange(np.count_nonzero(size == _SIZES))
    return table


_TOP = frozen(_top_ranks())
_PLACE = frozen(_places())
BEST_STRAIGHT: Ints = frozen(
    np.max([(_MASKS & ranks == ranks) * place for place, ranks in enumerate(STRAIGHTS, 1)], axis=0)
)
"""For each mask, the place from 1 to 10 of its best straight, or 0."""

_FLUSH = frozen(np.maximum(_made(HandKind.FLUSH, _MASKS, 5), _straight(HandKind.STRAIGHT_FLUSH, _MASKS)))
