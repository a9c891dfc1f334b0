"""Hands as players name them, judged by what the hole cards add to the board.

A pair on the board is nobody's pair, and four hearts on it are nobody's draw. Each hand has exactly one made
hand and one draw, so the shares of either kind add up to the whole range.
"""

from enum import Enum
from typing import TypeVar

import numpy as np

from gtosolver.arrays import Bools, Ints
from gtosolver.poker.strength import (
    BEST_STRAIGHT,
    RANK_BITS,
    STRAIGHTS,
    HandKind,
    kinds,
    rank_counts,
    strengths,
    suit_masks,
)

_KING, _ACE = 11, 12
_FLOP, _RIVER = 3, 5


class MadeHand(Enum):
    """From the strongest down. Each value is a label."""

    STRAIGHT_FLUSH = "Straight flush"
    QUADS = "Quads"
    FULL_HOUSE = "Full house"
    FLUSH = "Flush"
    STRAIGHT = "Straight"
    SET = "Set"
    TRIPS = "Trips"
    TWO_PAIR = "Two pair"
    OVERPAIR = "Overpair"
    TOP_PAIR = "Top pair"
    MIDDLE_POCKET_PAIR = "Middle pocket pair"
    SECOND_PAIR = "Second pair"
    LOW_POCKET_PAIR = "Low pocket pair"
    WEAK_PAIR = "Weak pair"
    ACE_HIGH = "Ace high"
    KING_HIGH = "King high"
    PLAYS_THE_BOARD = "Plays the board"
    NOTHING = "No made hand"


class Draw(Enum):
    """From the strongest down. A double gutshot counts as open-ended, having as many outs."""

    COMBO = "Combo draw"
    NUT_FLUSH = "Nut flush draw"
    FLUSH = "Flush draw"
    OPEN_ENDED = "Open-ended"
    GUTSHOT = "Gutshot"
    BACKDOOR_FLUSH = "Backdoor flush draw"
    NONE = "No draw"


class Effect(Enum):
    """What a dealt card does to the board, from the most telling down."""

    COMPLETES_FLUSH = "Completes a flush"
    PAIRS_BOARD = "Pairs the board"
    COMPLETES_STRAIGHT = "Completes a straight"
    OVERCARD = "Overcard"
    BRINGS_FLUSH_DRAW = "Brings a flush draw"
    BLANK = "Blank"


_Category = TypeVar("_Category", MadeHand, Draw)


def made_hands(board: tuple[int, ...], hands: Ints) -> dict[MadeHand, Bools]:
    """Which of the (hands, 2) fall in each category. One that shares a card with the board is in none."""
    cards = np.array([board])
    strength = strengths(cards, hands)[0]
    of_board = strengths(cards, np.empty((1, 0), np.int64))[0, 0]
    kind, ranks = kinds(strength), rank_counts(hands)
    pocket = ranks.max(axis=1) == 2
    # A better kicker makes nobody's trips or quads, but a higher card does make a better straight or flush.
    improves = np.where(
        np.isin(kind, (HandKind.THREE_OF_A_KIND, HandKind.FOUR_OF_A_KIND)),
        kind > kinds(of_board),
        strength > of_board,
    )
    own = np.where(improves, kind, HandKind.HIGH_CARD)
    board_is_made = len(board) == _RIVER and kinds(of_board) >= HandKind.STRAIGHT
    tests = {
        MadeHand.PLAYS_THE_BOARD: (strength == of_board) & board_is_made,
        MadeHand.STRAIGHT_FLUSH: own == HandKind.STRAIGHT_FLUSH,
        MadeHand.QUADS: own == HandKind.FOUR_OF_A_KIND,
        MadeHand.FULL_HOUSE: own == HandKind.FULL_HOUSE,
        MadeHand.FLUSH: own == HandKind.FLUSH,
        MadeHand.STRAIGHT: own == HandKind.STRAIGHT,
        MadeHand.SET: (own == HandKind.THREE_OF_A_KIND) & pocket,
        MadeHand.TRIPS: own == HandKind.THREE_OF_A_KIND,
        **_pairs(rank_counts(cards)[0], ranks, pocket, kind <= HandKind.TWO_PAIR),
        MadeHand.ACE_HIGH: ranks[:, _ACE] > 0,
        MadeHand.KING_HIGH: ranks[:, _KING] > 0,
    }
    return _first_that_holds(tests, MadeHand.NOTHING, _live(board, hands))


def draws(board: tuple[int, ...], hands: Ints) -> dict[Draw, Bools]:
    """Like `made_hands`. Nothing draws on the river, or to a kind of hand that it already has or beats."""
    cards = np.array([board])
    kind = kinds(strengths(cards, hands)[0])
    to_come = len(board) < _RIVER
    suited, nut = _best_suit(cards, hands)
    wants_flush = (kind < HandKind.FLUSH) & to_come
    flush = wants_flush & (suited == 4)
    outs = _straight_outs(cards, hands) * ((kind < HandKind.STRAIGHT) & to_come)
    tests = {
        Draw.COMBO: flush & (outs > 0),
        Draw.NUT_FLUSH: flush & nut,
        Draw.FLUSH: flush,
        Draw.OPEN_ENDED: outs > 1,
        Draw.GUTSHOT: outs > 0,
        Draw.BACKDOOR_FLUSH: wants_flush & (suited == 3) & (len(board) == _FLOP),
    }
    return _first_that_holds(tests, Draw.NONE, _live(board, hands))


def card_effects(board: tuple[int, ...], card: int) -> tuple[Effect, ...]:
    """Everything that the card does to a flop or turn, the most telling first."""
    ranks = sum({1 << (other >> 2) for other in board})
    rank = 1 << (card >> 2)
    of_suit = sum(other & 3 == card & 3 for other in board)
    holds = {
        Effect.COMPLETES_FLUSH: of_suit >= 2,
        Effect.PAIRS_BOARD: ranks & rank,
        Effect.COMPLETES_STRAIGHT: any(
            rank & straight & ~ranks and (ranks & straight).bit_count() >= 2 for straight in STRAIGHTS
        ),
        Effect.OVERCARD: rank > ranks,
        Effect.BRINGS_FLUSH_DRAW: of_suit == 1 and len(board) == _FLOP,
    }
    return tuple(effect for effect, applies in holds.items() if applies) or (Effect.BLANK,)


def _pairs(board: Ints, hands: Ints, pocket: Bools, pairs_play: Bools) -> dict[MadeHand, Bools]:
    """Tests for pairs, from counts by rank. Only the best two pairs play: a third is counterfeited."""
    paired = board + hands == 2
    own = paired & (hands > 0) & (_count_above(paired) < 2) & pairs_play[:, None]
    higher_on_board = np.where(own, _count_above(board > 0), 0).sum(axis=1)
    one = own.sum(axis=1) == 1
    return {
        MadeHand.TWO_PAIR: own.sum(axis=1) == 2,
        MadeHand.OVERPAIR: one & pocket & (higher_on_board == 0),
        MadeHand.MIDDLE_POCKET_PAIR: one & pocket & (higher_on_board == 1),
        MadeHand.LOW_POCKET_PAIR: one & pocket,
        MadeHand.TOP_PAIR: one & (higher_on_board == 0),
        MadeHand.SECOND_PAIR: one & (higher_on_board == 1),
        MadeHand.WEAK_PAIR: one,
    }


def _count_above(by_rank: Bools) -> Ints:
    above: Ints = by_rank.sum(axis=-1, keepdims=True) - by_rank.cumsum(axis=-1)
    return above


def _best_suit(board: Ints, hands: Ints) -> tuple[Ints, Bools]:
    """The most cards of a suit that a hole card is part of, and whether it has that suit's best free card."""
    most, nut = np.zeros(len(hands), np.int64), np.zeros(len(hands), bool)
    for suit in range(4):
        shared, own = suit_masks(board, suit)[0], suit_masks(hands, suit)
        count = np.bitwise_count(shared | own) * (own > 0)
        best_free = RANK_BITS[(RANK_BITS & shared) == 0].max()
        nut = np.where(count > most, (own & best_free) > 0, nut)
        most = np.maximum(most, count)
    return most, nut


def _straight_outs(board: Ints, hands: Ints) -> Ints:
    """How many ranks would give each hand a better straight than the board's own."""
    next_boards = (rank_counts(board) > 0) @ RANK_BITS | RANK_BITS
    own = (rank_counts(hands) > 0) @ RANK_BITS
    outs: Ints = (BEST_STRAIGHT[own[:, None] | next_boards] > BEST_STRAIGHT[next_boards]).sum(axis=1)
    return outs


def _live(board: tuple[int, ...], hands: Ints) -> Bools:
    return np.asarray(~np.isin(hands, board).any(axis=1))


def _first_that_holds(
    tests: dict[_Category, Bools], otherwise: _Category, live: Bools
) -> dict[_Category, Bools]:
    found, left = {}, live
    for category, holds in tests.items():
        found[category] = left & holds
        left = left & ~holds
    found[otherwise] = left
    return {category: found[category] for category in type(otherwise)}
