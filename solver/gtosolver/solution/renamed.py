"""A solution in other suits: one game's solve, read as that of a game that differs only in their names."""

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.decks import PLAYERS, Runout, card_masks
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.spot import Spot
from gtosolver.game.tree import BettingTree, StreetRows
from gtosolver.solution.solution import Solution


class RenamedSolution(Solution):
    """`renaming` gives the card of `solved` that each of the spot's stands for. It closes `solved`.

    Only what is held is renamed. Rare lines and the streets after `last_depth` are worked out from that in
    the spot's own suits, as for any other solution.
    """

    def __init__(self, spot: Spot, solved: Solution, renaming: Ints, last_depth: int) -> None:
        tree = BettingTree(spot)
        super().__init__(tree, StreetRows(tree))
        self._solved, self._renaming = solved, renaming
        self.last_depth, self.is_equilibrium = min(last_depth, solved.last_depth), solved.is_equilibrium
        self.checks, self.accuracy, self.quick = solved.checks, solved.accuracy, solved.quick
        self.seconds, self.departure = solved.seconds, solved.departure
        # Hands are in the standard order, which is also that of their masks.
        self._hands = [
            np.searchsorted(card_masks(solved.spot.deck.hands(p)), card_masks(renaming[spot.deck.hands(p)]))
            for p in PLAYERS
        ]
        own = np.argsort(renaming)[solved.suit_permutations[:, renaming]]
        self._isomorphism = SuitIsomorphism(
            spot.deck, np.unique(own, axis=0)
        )  # sorted, so the identity first

    @property
    def iteration(self) -> int:
        return self._solved.iteration

    @property
    def suit_permutations(self) -> Ints:
        return self._isomorphism.suit_permutations

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        return self._isomorphism.runouts(depth)

    def cumulative(self, dealt: Runout, player: int) -> AnyArray:
        return self._solved.cumulative(self._renamed(dealt), player)[:, self._hands[player]]

    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        return self._solved.deal_evs(self._renamed(dealt), player)[:, self._hands[player]]

    def turn_evs(self, turn: int, player: int) -> Floats:
        return self._solved.turn_evs(int(self._renaming[turn]), player)[:, self._hands[player]]

    def close(self) -> None:
        super().close()
        self._solved.close()

    def _renamed(self, dealt: Runout) -> Runout:
        return tuple(self._renaming[list(dealt)].tolist())
