"""Opponent models as data: tendencies that hold at every matching node, whatever the sizes."""

from dataclasses import dataclass

from gtosolver.errors import InputError
from gtosolver.spot.actions import ActionKind
from gtosolver.spot.locks import Lock
from gtosolver.spot.tree import Node, NodeKind

FACINGS = ("nothing", "bet", "raise")

_UNOPPOSED = (ActionKind.CHECK, ActionKind.BET)


@dataclass(frozen=True, slots=True)
class ModelRule:
    """Each shift is a signed share of the range that arrives: 0.15 for "+15%". None matches anything."""

    shifts: tuple[tuple[ActionKind, float], ...]
    street: int | None = None
    facing: str | None = None

    def __post_init__(self) -> None:
        if not self.shifts:
            raise InputError('A rule needs a shift, like { fold = "+15%" }.', "model")
        for kind, shift in self.shifts:
            if not -1 <= shift <= 1:
                raise InputError(f"The shift of {kind.value} must be from -100% to +100%.", "model")
            if self.facing and (self.facing == "nothing") != (kind in _UNOPPOSED):
                facing = "nothing" if self.facing == "nothing" else f"a {self.facing}"
                raise InputError(f"A player who faces {facing} cannot {kind.value}.", "model")

    def matches(self, node: Node) -> bool:
        """Whether the rule applies at this node, if the model's player acts there."""
        is_decision = node.kind is NodeKind.DECISION
        return is_decision and self.street in (None, node.street) and self.facing in (None, node.facing)


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    player: int
    rules: tuple[ModelRule, ...] = ()
    locks: tuple[Lock, ...] = ()

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("A model needs a name.", "model")
