"""What the end of a hand is worth to one player, in the kernels' units."""

from gtosolver.arrays import Floats
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import Node

_LARGEST_VALUE = 4096  # leaves half-float regrets room both to grow and to be small


def value_scale(spot: Spot, player: int) -> float:
    """What the kernels multiply the player's counterfactual values, in smallest chips, by."""
    return _LARGEST_VALUE / (spot.pot + 2 * spot.stack) / float(spot.deck.weights(1 - player).sum())


def prize(spot: Spot, node: Node) -> float:
    """What the winner collects if the betting ends at this node, in smallest chips."""
    return node.pot - spot.rake_of(spot.pot + 2 * min(node.paid))


def root_reach(spot: Spot, player: int) -> Floats:
    """The player's weights with the largest made 1, so that the kernels' floors suit any range."""
    weights = spot.deck.weights(player)
    reach: Floats = weights / weights.max()
    return reach


class Payoffs:
    """Chips collected less chips put in since the root.

    An adversary gets the rake back, which makes their gain exactly the other player's loss.
    """

    def __init__(self, spot: Spot, player: int, adversary: bool) -> None:
        self._spot, self._player, self._adversary = spot, player, adversary
        self._scale = value_scale(spot, player) * float(spot.deck.weights(1 - player).max())

    def fold(self, node: Node) -> float:
        lose, half_pot = self.showdown(node)
        return lose if node.player == self._player else lose + 2 * half_pot

    def showdown(self, node: Node) -> tuple[float, float]:
        """The payoff of a loss, and what each half of the pot adds to it."""
        matched = min(node.paid)
        pot = self._spot.pot + 2 * matched
        rake = self._spot.rake_of(pot)
        return (rake * self._adversary - matched) * self._scale, (pot - rake) / 2 * self._scale
