"""The rules of betting: which moves a state allows, and where each one leads."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from gtosolver.poker.deck import IP, OOP
from gtosolver.spot.actions import Move
from gtosolver.spot.edits import EditNode
from gtosolver.spot.sizes import RIVER

if TYPE_CHECKING:
    from gtosolver.spot.spot import Spot


class NodeKind(Enum):
    DECISION = "decision"
    DEAL = "deal"
    FOLD = "fold"
    SHOWDOWN = "showdown"


class State(NamedTuple):
    """All that the rest of the betting depends on, so equal states have equal subtrees."""

    street: int
    kind: NodeKind = NodeKind.DECISION
    player: int = OOP
    before: int = 0  # Each player's chips on earlier streets.
    bets: tuple[int, int] = (0, 0)
    wagers: int = 0  # Bets and raises on this street.
    oop_called: bool = False  # OOP's call ended the last round, so a lead now is a donk bet.
    raised: bool = False  # Someone has raised in this hand; kept only where a rule asks.
    edits: EditNode | None = None

    @property
    def high(self) -> int:
        return max(self.bets)

    @property
    def to_call(self) -> int:
        return abs(self.bets[OOP] - self.bets[IP])


def first_state(spot: Spot) -> State:
    return spot.start or State(spot.first_street, edits=spot.edit_trie)


def pot_after_call(spot: Spot, state: State) -> int:
    return spot.pot + 2 * (state.before + state.high)


def wager_bounds(spot: Spot, state: State) -> tuple[int, int]:
    """The least and the most that a bet or raise may total on this street. A short all-in is legal."""
    most = spot.stack - state.before
    return min(most, state.high + max(state.to_call, spot.big_blind or 1)), most


def passive_moves(state: State) -> tuple[str, ...]:
    return ("f", "c") if state.to_call else ("x",)


def after_move(spot: Spot, state: State, move: Move) -> State:
    street, _, player, before, bets, wagers, _, raised, edits = state
    edits = edits and edits.below.get(move)
    if isinstance(move, int):
        bets = (move, bets[IP]) if player == OOP else (bets[OOP], move)
        asked = spot.rules.bet_after_raise is not None or spot.rules.raise_after_raise is not None
        raised = raised or (asked and wagers > 0)
        return State(street, NodeKind.DECISION, 1 - player, before, bets, wagers + 1, False, raised, edits)
    if move == "f":
        return State(street, NodeKind.FOLD, player, before, bets)
    if move == "x" and player == OOP:
        return State(street, NodeKind.DECISION, IP, before, bets, 0, False, raised, edits)
    kind = NodeKind.SHOWDOWN if street == RIVER else NodeKind.DEAL
    return State(street, kind, OOP, before, (max(bets), max(bets)), 0, player == OOP, raised, edits)


def after_deal(spot: Spot, state: State) -> State:
    street, before = state.street + 1, state.before + state.high
    if before == spot.stack:
        return State(street, NodeKind.SHOWDOWN if street == RIVER else NodeKind.DEAL, OOP, before)
    return state._replace(street=street, kind=NodeKind.DECISION, before=before, bets=(0, 0))
