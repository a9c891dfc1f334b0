"""Which runouts are the same but for the names of the suits, so that one of them can stand for all."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from gtosolver.arrays import Floats, Ints, frozen
from gtosolver.poker.cards import CARD_COUNT
from gtosolver.poker.deck import PLAYERS, Deck, Runout
from gtosolver.spot.locks import ResolvedLock
from gtosolver.spot.tree import BettingTree, Node

UNBOUND = -1.0


def locked_play(locks: Sequence[ResolvedLock], dealt: Sequence[int | None]) -> Floats | None:
    """(actions, hands): what one node's locks demand on a runout, UNBOUND for free hands. The later wins."""
    play = None
    for lock in locks:
        if all(named in (None, card) for named, card in zip(lock.cards, dealt, strict=True)):
            if play is None:
                play = np.full((len(lock.play), len(lock.hands)), UNBOUND)
            play[:, lock.hands] = lock.play[:, None]
    return play


def locks_by_node(locks: Sequence[ResolvedLock]) -> dict[Node, list[ResolvedLock]]:
    by_node: dict[Node, list[ResolvedLock]] = {}
    for lock in locks:
        by_node.setdefault(lock.node, []).append(lock)
    return by_node


class Symmetry:
    """A group of suit swaps that leave a game as it is. `swaps` is (swaps, 52), the identity first."""

    def __init__(self, deck: Deck, swaps: Ints) -> None:
        self.deck = deck
        self.swaps = frozen(np.array(swaps, np.int64))
        self._runouts: list[tuple[Runout, ...]] = [((),)]

    @classmethod
    def of(cls, tree: BettingTree, locks: Sequence[ResolvedLock] = ()) -> "Symmetry":
        """The swaps that preserve the board, both ranges and the locks."""
        whole = cls(tree.spot.deck, tree.spot.deck.suit_swaps())
        by_node = locks_by_node(locks).values()
        kept = [i for i in range(len(whole.swaps)) if all(whole._preserves(i, group) for group in by_node)]
        return cls(whole.deck, whole.swaps[kept])

    @cached_property
    def hand_images(self) -> tuple[Ints, ...]:
        """For each player, (swaps, hands): the hand that each hand becomes."""
        if len(self.swaps) == 1:  # the hands of a toy deck cannot be told apart by their cards
            return tuple(frozen(np.arange(len(self.deck.hands(player)))[None]) for player in PLAYERS)
        return tuple(frozen(self._hand_images(player)) for player in PLAYERS)

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        """The runouts of `depth` cards that are solved, in rising order. Each one's start is solved too."""
        known = self._runouts
        while len(known) <= depth:
            deeper = tuple((*dealt, card) for dealt in known[-1] for card in self.next_cards(dealt))
            self._runouts = known = [*known, deeper]
        return known[depth]

    def next_cards(self, dealt: Runout) -> dict[int, int]:
        """The cards that are solved after a solved runout, each with the number of cards it stands for."""
        images = self.swaps[(self.swaps[:, list(dealt)] == dealt).all(axis=1)]
        lowest = images.min(axis=0)
        stands_for = np.bincount(lowest, minlength=CARD_COUNT).tolist()
        return {card: stands_for[card] for card in self.deck.next_cards(dealt) if stands_for[card]}

    def canonical(self, dealt: Runout) -> tuple[Runout, tuple[Ints, Ints]]:
        """The solved runout like `dealt`, and each player's index that turns its arrays into `dealt`'s."""
        swap = self.canonical_swap(dealt)
        solved = tuple(self.swaps[swap, list(dealt)].tolist())
        return solved, (self.hand_images[0][swap], self.hand_images[1][swap])

    def canonical_swap(self, dealt: Runout) -> int:
        """The number of the swap that turns `dealt` into a solved runout."""
        images: list[list[int]] = self.swaps[:, list(dealt)].tolist()
        return images.index(min(images))

    def _hand_images(self, player: int) -> Ints:
        hands = self.deck.hands(player)
        index = np.zeros((CARD_COUNT, CARD_COUNT), np.int64)
        index[hands[:, 0], hands[:, 1]] = index[hands[:, 1], hands[:, 0]] = np.arange(len(hands))
        return index[self.swaps[:, hands[:, 0]], self.swaps[:, hands[:, 1]]]

    def _preserves(self, swap: int, locks: list[ResolvedLock]) -> bool:
        """Whether one node's locks, taken together, demand the same after the swap."""
        node = locks[0].node
        assert node.player is not None
        rename, image = self.swaps[swap].tolist(), self.hand_images[node.player][swap]
        named = [
            [card for card in cards if card is not None]
            for cards in zip(*(k.cards for k in locks), strict=True)
        ]
        for dealt in product(*([None, *np.unique(self.swaps[:, cards]).tolist()] for cards in named)):
            before = locked_play(locks, dealt)
            after = locked_play(locks, [None if card is None else rename[card] for card in dealt])
            if before is None or after is None:
                if before is not after:
                    return False
                continue
            alive = self.deck.alive(node.player, (*(card for card in dealt if card is not None),))
            if not np.array_equal(before[:, alive], after[:, image][:, alive]):
                return False
        return True
