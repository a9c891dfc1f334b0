"""Tabulating each solved runout: its live hands in order of strength, and how they meet the opponent's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Ints
from gtosolver.engine.kernels.records import BOARD, HAND, LANES, NO_CARD, ORBIT, RANK, SIDE
from gtosolver.engine.layout.buffers import tiles_for
from gtosolver.engine.symmetry import Symmetry
from gtosolver.poker.cards import CARD_COUNT
from gtosolver.poker.deck import PLAYERS, Deck, Runout

_INDEX_BITS = 12
_DEAD = 1 << 32  # a strength above all real ones, which sorts blocked hands last
_HANDS_AT_ONCE = 50_000  # bounds the temporary arrays


@dataclass(frozen=True)
class BoardTables:
    """The boards of one street. See `kernels.records` for the record types."""

    index: dict[Runout, int]
    boards: AnyArray
    sides: AnyArray  # (boards, 2)
    hands: AnyArray
    above: AnyArray
    orbits: AnyArray
    ranks: AnyArray
    places: tuple[AnyArray, ...]
    """For each player, (boards, hands + 1): a hand's place on a board, or the zero row if it is blocked."""

    @cached_property
    def tiles(self) -> Ints:
        total: Ints = self.sides["tiles"].sum(axis=0)
        return total


def stride_for(deck: Deck) -> int:
    """Rows in a list of hands: whole tiles for the wider range, and one row that stays zero."""
    return max(tiles_for(len(deck.weights(player))) for player in PLAYERS) * LANES + 1


class _Sorted:
    """One player's hands on some boards, weakest first. Hand number `n` pads each board to whole tiles."""

    def __init__(self, deck: Deck, player: int, runouts: Ints, zero_row: int) -> None:
        hands = deck.hands(player)
        n, boards = len(hands), np.arange(len(runouts))[:, None]
        dealt = np.zeros((len(runouts), CARD_COUNT), bool)
        dealt[boards, runouts] = True
        dead = dealt[:, hands[:, 0]] | dealt[:, hands[:, 1]]
        strengths = deck.strengths(player, runouts) if runouts.shape[1] == deck.streets - 1 else 0
        keys = np.full((len(runouts), tiles_for(n) * LANES), _DEAD << _INDEX_BITS | n)
        # Hands with the same XOR share no card. So a sweep over ties seldom waits for a card's last sum.
        tie_order = np.append(np.argsort(hands[:, 0] ^ hands[:, 1], kind="stable"), n)
        np.copyto(keys[:, :n], strengths << _INDEX_BITS | np.argsort(tie_order[:n]), where=~dead)
        keys.sort(axis=1)
        columns = np.arange(keys.shape[1])
        self.count = n - dead.sum(axis=1)
        self.width = -(-self.count // LANES) * LANES
        self.strengths = keys >> _INDEX_BITS | boards << 33  # rises over all boards
        order = tie_order[keys & (1 << _INDEX_BITS) - 1]
        self.places = np.full((len(runouts), n + 1), zero_row, np.uint16)
        self.places[boards, order] = columns
        self.places[:, n] = zero_row
        kept: Bools = columns < self.width[:, None]
        self.hand, self.board = order[kept], np.repeat(boards[:, 0], self.width)

    def ranks_against(self, them: "_Sorted") -> tuple[AnyArray, Ints]:
        """The RANK records of all boards, and how many each board has."""
        is_last = np.diff(self.strengths, axis=1, append=-1) != 0
        board, column = np.nonzero(is_last & (self.strengths & _DEAD == 0))
        own, start = self.strengths[board, column], board * them.strengths.shape[1]
        weaker = np.searchsorted(them.strengths.ravel(), own) - start
        no_stronger = np.searchsorted(them.strengths.ravel(), own, "right") - start
        ends_board = np.diff(board, append=-1) != 0
        kept = ends_board | (np.diff(weaker, append=-1) != 0) | (np.diff(no_stronger, append=-1) != 0)
        ranks = np.zeros(np.count_nonzero(kept), RANK)
        ranks["weaker"], ranks["no_stronger"] = weaker[kept], no_stronger[kept]
        ranks["end"] = np.where(ends_board, self.width[board], column + 1)[kept]
        return ranks, np.bincount(board[kept], minlength=len(self.count))


def _twins(deck: Deck, player: int) -> Ints:
    """For each hand and the padding, the opponent's hand of the same two cards, or their padding."""
    mine, theirs = deck.hands(player), deck.hands(1 - player)
    index = np.full((CARD_COUNT, CARD_COUNT), len(theirs))
    index[theirs[:, 0], theirs[:, 1]] = np.arange(len(theirs))
    return np.append(index[mine[:, 0], mine[:, 1]], len(theirs))


def _orbits(symmetry: Symmetry, player: int, runouts: Ints, side: _Sorted) -> tuple[Ints, Ints]:
    """For each listed hand, the first hand that is like it on its board, and how many are."""
    images = symmetry.hand_images[player]
    images = np.column_stack([images, np.full(len(images), images.shape[1])])
    keeps_board = (symmetry.swaps[:, runouts] == runouts).all(axis=2)
    subgroups, subgroup = np.unique((1 << np.arange(len(images))) @ keeps_board, return_inverse=True)
    leaders = np.array([images[bits >> np.arange(len(images)) & 1 == 1].min(axis=0) for bits in subgroups])
    sizes = np.array([np.bincount(row)[row] for row in leaders])
    at = subgroup[side.board] * leaders.shape[1] + side.hand
    return leaders.ravel()[at], sizes.ravel()[at]


def _look_up(places: AnyArray, board: Ints, hand: Ints) -> AnyArray:
    found: AnyArray = places.ravel()[board * places.shape[1] + hand]
    return found


def _board_records(symmetry: Symmetry, depth: int) -> AnyArray:
    if not depth:
        return np.array([(1.0, 0, 0, 0)], BOARD)
    chance = symmetry.deck.chance(depth - 1)
    parents = enumerate(symmetry.runouts(depth - 1))
    return np.array(
        [
            (n * chance, parent, 0, 0)
            for parent, dealt in parents
            for n in symmetry.next_cards(dealt).values()
        ],
        BOARD,
    )


def tabulate_boards(symmetry: Symmetry, depth: int, before: BoardTables | None) -> BoardTables:
    deck, solved = symmetry.deck, symmetry.runouts(depth)
    zero_row, boards = stride_for(deck) - 1, _board_records(symmetry, depth)
    all_runouts = np.array(solved, np.int64).reshape(len(solved), depth)
    cards = [
        np.vstack([deck.hands(player), (NO_CARD, NO_CARD)]).astype(np.uint8).T.copy() for player in PLAYERS
    ]
    twins = [_twins(deck, player) for player in PLAYERS]
    root_places = [np.append(np.arange(len(twin) - 1), zero_row)[None].astype(np.uint16) for twin in twins]
    places_before = before.places if before else root_places
    sides = np.zeros((len(solved), 2), SIDE)
    parts: dict[str, tuple[list[AnyArray], ...]] = {
        name: ([], []) for name in ("hands", "above", "orbits", "ranks", "places")
    }
    step = max(1, _HANDS_AT_ONCE // zero_row)
    for chunk in (slice(first, first + step) for first in range(0, len(solved), step)):
        runouts = all_runouts[chunk]
        pair = [_Sorted(deck, player, runouts, zero_row) for player in PLAYERS]
        for player, (me, them) in enumerate((pair, pair[::-1])):
            leader, orbit_size = _orbits(symmetry, player, runouts, me)
            hands, (high, low) = np.zeros(len(me.hand), HAND), cards[player]
            hands["high"], hands["low"] = high[me.hand], low[me.hand]
            hands["read_high"], hands["read_low"] = high[leader], low[leader]
            hands["twin"] = _look_up(them.places, me.board, twins[player][leader])
            orbits = np.zeros(len(hands) if depth < deck.streets - 1 else 0, ORBIT)
            if len(orbits):
                orbits["leader"], orbits["size"] = _look_up(me.places, me.board, leader), orbit_size
            ranks, sides["ranks"][chunk, player] = me.ranks_against(them)
            sides["count"][chunk, player], sides["tiles"][chunk, player] = me.count, me.width // LANES
            above = _look_up(places_before[player], boards["parent"][chunk][me.board], me.hand)
            for part, array in zip(parts.values(), (hands, above, orbits, ranks, me.places), strict=True):
                part[player].append(array)
    _number_sides(sides)
    places = tuple(np.concatenate(arrays) for arrays in parts.pop("places"))
    joined = {name: np.concatenate(oop + ip) for name, (oop, ip) in parts.items()}
    return BoardTables({dealt: i for i, dealt in enumerate(solved)}, boards, sides, places=places, **joined)


def _number_sides(sides: AnyArray) -> None:
    """Say where each side's records start: all of OOP's come first, board by board."""

    def starts(lengths: Ints) -> Ints:
        before: Ints = np.cumsum(lengths.T).reshape(2, -1).T - lengths
        return before

    sides["tiles_before"] = np.cumsum(sides["tiles"], axis=0) - sides["tiles"]
    sides["first_hand"], sides["first_rank"] = starts(sides["tiles"] * LANES), starts(sides["ranks"])
