"""The deck of a hold'em spot: a board and two ranges."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from gtosolver.arrays import Floats, Ints, frozen
from gtosolver.errors import InputError
from gtosolver.poker import strength
from gtosolver.poker.cards import CARD_COUNT, COMBO_CARDS, COMBO_NAMES, card_name, cards_text, unblocked
from gtosolver.poker.deck import IP, PLAYER_KEYS, PLAYERS, Deck, Runout
from gtosolver.poker.equity import ever_meet
from gtosolver.poker.ranges import Range

_FULL_BOARD = 5
_PRIVATE_CARDS = 4


@dataclass(frozen=True)
class HoldemDeck(Deck):
    """A player's hands are the combos with weight that miss the board, in the standard order."""

    board: tuple[int, ...]
    ranges: tuple[Range, Range]

    def __post_init__(self) -> None:
        check_board(self.board)
        for player in PLAYERS:
            check_range(self.ranges[player], self.board, player)
        if not ever_meet(self):
            raise InputError(
                "The two ranges can never meet: each OOP hand shares a card with each IP hand. "
                "Add hands to one of them.",
                PLAYER_KEYS[IP],
            )

    @property
    def streets(self) -> int:
        return _FULL_BOARD + 1 - len(self.board)

    def combo_indices(self, player: int) -> Ints:
        """Each of the player's hands as an index among the 1,326 combos."""
        return self._combo_indices[player]

    def hands(self, player: int) -> Ints:
        return COMBO_CARDS[self.combo_indices(player)]

    def weights(self, player: int) -> Floats:
        return self.ranges[player].weights[self.combo_indices(player)]

    def hand_names(self, player: int) -> tuple[str, ...]:
        return self._hand_names[player]

    def next_cards(self, dealt: Runout) -> tuple[int, ...]:
        seen = {*self.board, *dealt}
        if len(seen) == _FULL_BOARD:
            return ()
        return tuple(card for card in range(CARD_COUNT) if card not in seen)

    def chance(self, dealt_count: int) -> float:
        return 1 / (CARD_COUNT - _PRIVATE_CARDS - len(self.board) - dealt_count)

    def strengths(self, player: int, runouts: Ints) -> Ints:
        boards = np.hstack([np.tile(self.board, (len(runouts), 1)), runouts]).astype(np.int64)
        return strength.strengths(boards, self.hands(player))

    def card_name(self, card: int) -> str:
        return card_name(card)

    def suit_swaps(self) -> Ints:
        cards = np.arange(CARD_COUNT)
        swaps = (cards & ~3 | np.array(suits)[cards & 3] for suits in permutations(range(4)))
        return np.array([swap for swap in swaps if self._is_kept_by(swap)])

    def _is_kept_by(self, swap: Ints) -> bool:
        if set(swap[list(self.board)].tolist()) != set(self.board):
            return False
        return all(self._range_is_kept_by(swap, player) for player in PLAYERS)

    def _range_is_kept_by(self, swap: Ints, player: int) -> bool:
        low, high = np.sort(swap[self.hands(player)], axis=1).T
        return np.array_equal(self.ranges[player].weights[high * (high - 1) // 2 + low], self.weights(player))

    @cached_property
    def _combo_indices(self) -> tuple[Ints, ...]:
        return tuple(frozen(_live_combos(hands, self.board)) for hands in self.ranges)

    @cached_property
    def _hand_names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(COMBO_NAMES[combo] for combo in combos) for combos in self._combo_indices)


def check_board(board: tuple[int, ...]) -> None:
    """Refuse anything but three to five different cards."""
    if not 3 <= len(board) <= _FULL_BOARD:
        raise InputError(f"A board has three, four or five cards, not {len(board)}.", "board")
    for card in board:
        if not 0 <= card < CARD_COUNT:
            raise InputError(f"{card} is not a card: cards are numbered from 0 to 51.", "board")
        if board.count(card) > 1:
            raise InputError(f"The card {card_name(card)} appears twice on the board.", "board")


def check_range(hands: Range, board: tuple[int, ...], player: int) -> None:
    """Refuse a range that leaves the player no hand on this board."""
    key = PLAYER_KEYS[player]
    if not hands.weights.any():
        raise InputError(f"The {key.upper()} range is empty: add at least one hand.", key)
    if not len(_live_combos(hands, board)):
        raise InputError(
            f"The board {cards_text(board)} blocks every hand of the {key.upper()} range: add other hands.",
            key,
        )


def _live_combos(hands: Range, board: tuple[int, ...]) -> Ints:
    return np.flatnonzero((hands.weights > 0) & unblocked(board))
