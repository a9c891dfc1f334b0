"""What every kind of solution has in common: play that can be looked up, and values where cards are dealt."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.engine.accuracy import Accuracy
from gtosolver.engine.rows import StreetRows
from gtosolver.errors import InputError
from gtosolver.poker.deck import Runout
from gtosolver.solution.building import build_view
from gtosolver.solution.view import NodeView, Origin, Solution
from gtosolver.spot.lines import Position, locate
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree, Node

if TYPE_CHECKING:
    from gtosolver.solution.live import LiveSolution

OnFraction = Callable[[float], None]
"""Told what share of some long work is done. It may raise `Cancelled` to stop the work."""


class Play(ABC):
    """A `Solution` whose views are made from its strategies and from its values at the deals."""

    def __init__(self, tree: BettingTree, rows: StreetRows) -> None:
        self.tree = tree
        self.rows = rows
        self.last_depth = tree.spot.deck.streets - 1
        """How many cards are dealt before the last street that is held."""
        self.checks: tuple[Accuracy, ...] = ()
        """The scheduled measurements. Only these steer a solve, so a pause or a save changes nothing."""
        self.accuracy: Accuracy | None = None
        """The last measurement, scheduled or not."""
        self.seconds = 0.0
        """The time spent solving."""
        self.is_equilibrium = False
        """False for play that is not meant to be one, such as an exploit or a model's."""

    @property
    def spot(self) -> Spot:
        return self.tree.spot

    @property
    def history(self) -> tuple[Accuracy, ...]:
        checks, last = self.checks, self.accuracy
        is_extra = last is not None and (not checks or checks[-1].iteration < last.iteration)
        return (*checks, last) if last and is_extra else checks

    def view(self, line: str = "", values: bool = True) -> NodeView:
        """The node at the end of a line. Without `values` it is a quick look-up that has no EVs."""
        return build_view(self, locate(self.tree, line), values)

    def origin(self, position: Position, wait: bool) -> Origin:
        """Where the play at a position comes from. With `wait`, a street that was left out is solved."""
        return Origin.SOLVED

    def deal_evs_below(self, start: Node, dealt: Runout, player: int) -> dict[Node, Floats]:
        """`deal_evs` by node, for at least the deals that follow `start` on its street."""
        return dict(zip(self.rows.deals(len(dealt)), self.deal_evs(dealt, player), strict=True))

    @property
    def can_solve(self) -> bool:
        """Whether `resume` works."""
        return False

    def resume(self, threads: int | None = None, on_progress: OnFraction | None = None) -> LiveSolution:
        """A solution that goes on from this one's state."""
        raise InputError("This strategy is fixed, and cannot be solved further. Solve its spot instead.")

    def abort(self) -> None:  # noqa: B027
        """From any thread, before `close`: make long work raise `Cancelled`."""

    def close(self) -> None:  # noqa: B027
        """Free the memory that only this solution uses."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def iteration(self) -> int:
        """How many iterations led to this play."""

    @property
    @abstractmethod
    def swaps(self) -> Ints:
        """(swaps, 52): the renamings of cards under which the play is the same."""

    @abstractmethod
    def runouts(self, depth: int) -> tuple[Runout, ...]:
        """The runouts of that length from which the swaps give all others."""

    @abstractmethod
    def strategy(self, node: Node, dealt: Runout) -> Floats:
        """(actions, hands), with zeros for hands that hold a dealt card."""

    @abstractmethod
    def tails(self, dealt: Runout, player: int) -> AnyArray:
        """(rows, hands): all the player's decisions on the street that `dealt` opens.

        Each action but a node's first has a row: the frequency of that action or a later one, as a float or
        as a share of its integer type's highest value.
        """

    @abstractmethod
    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        """(deals, hands): the EV in smallest chips at each deal that ends the street; NaN if undefined."""


def as_play(solution: Solution) -> Play:
    if not isinstance(solution, Play):
        raise TypeError(f"Expected a solution made by this library, not a {type(solution).__name__}.")
    return solution
