"""What a reader should be told about a node's line and where its play comes from, in every view alike."""

from typing import NamedTuple

from gtosolver.solution.view import NodeView, Origin
from gtosolver.spot.sizes import STREET_KEYS


class Remark(NamedTuple):
    full: str
    brief: str


def remarks(view: NodeView) -> list[Remark]:
    return [remark for remark in (rarity(view), origin_remark(view, view.origin, view.node.street)) if remark]


def rarity(view: NodeView) -> Remark | None:
    if not view.unreliable:
        return None
    if view.origin is Origin.SOLVING:
        return Remark(
            "This is a rare line. Its play is worked out once the solve stops.", "Rare, and not settled."
        )
    if view.line_frequency:
        often = f"{view.line_frequency:.3%}" if view.line_frequency >= 1e-5 else "under 0.001%"
        return Remark(f"This is a rare line: {often} of hands take it.", "A rare line.")
    if view.weight:
        return Remark(
            "This rare line is never taken. Its range is the one that would lose least.", "Never taken."
        )
    return Remark("This line is never taken.", "Never taken.")


def origin_remark(view: NodeView, origin: Origin, street: int) -> Remark | None:
    """About the play on a street at or after the view's."""
    name = STREET_KEYS[street]
    if origin is Origin.PENDING:
        return Remark(f"This {name} needs a solve of its own, which is not done yet.", f"Solving the {name}…")
    if origin is not Origin.RESOLVED:
        return None
    if view.accuracy is None:
        return Remark(
            f"The file lacks this strategy's {name}, so an equilibrium stands in. "
            "Make the strategy again to see its own.",
            "An equilibrium stands in.",
        )
    return Remark(f"The {name} was not saved, and was solved again from the saved values.", "Solved again.")
