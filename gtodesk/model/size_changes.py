"""Changing the sizes at one node of a solved tab: the inputs that result, and the line to stay on."""

from collections.abc import Sequence
from dataclasses import dataclass

from gtodesk.model.draft import Draft, DraftTable, edits_of, store_edits
from gtodesk.model.study import Study, is_same_game
from gtosolver.errors import InputError
from gtosolver.game import Action, BettingTree, Node, Position, positions_along, spot_to_table

_REMOVED_RULE = "edits.remove"


@dataclass(frozen=True, slots=True)
class SizeChange:
    table: DraftTable | None
    """None if the tree is like that already."""
    line: str
    misfits: tuple[str, ...] = ()
    """Why `table` lacks some locks, models or the played line. The user must agree to that."""


def sizes_at(node: Node) -> list[Action]:
    """The bets or raises there, and those that an edit took away, from the smallest."""
    removed = (action for action in node.omitted if action.rule == _REMOVED_RULE)
    return sorted(
        (each for each in (*node.actions, *removed) if each.pot_share), key=lambda each: each.amount
    )


def why_sizes_are_fixed(study: Study) -> str:
    """Empty if they can be changed in place. Locks that are not solved yet go along."""
    solve = study.solve
    if solve is None or solve.is_fixed:
        return "Only a solve's sizes can be changed here. Change those of this tab on the Spot page."
    if not solve.spot.differs_only_in_locks(study.draft.spot):
        return "The inputs have changed since this solve. Solve them or restore the earlier ones first."
    return ""


def change_sizes(study: Study, position: Position, wanted: Sequence[str], take: str = "") -> SizeChange:
    """`wanted` are the codes of all bets or raises that the node is to have. The line goes on with `take`."""
    if problem := why_sizes_are_fixed(study):
        raise InputError(problem)
    node, draft = position.node, Draft(study.draft.table())
    present = [action.word for action in node.actions if action.pot_share]
    if not wanted and len(present) == len(node.actions):
        raise InputError("That would leave the player no action here.")
    for code in wanted:
        if code not in present:
            store_edits(draft, edits_of(draft).with_added(f"{node.line} {code}".lstrip()), "")
    for code in present:
        if code not in wanted:
            store_edits(
                draft, _tree(draft).edits_without(f"{node.line} {code}".lstrip(), edits_of(draft)), ""
            )
    tree, errors = _tree(draft), draft.errors
    fitting = spot_to_table(tree.spot)
    draft.update({key: fitting.get(key) for key in {str(error.field).partition(".")[0] for error in errors}})
    line = positions_along(tree, f"{position.line} {take}" if take else study.line)[-1].line
    is_same = not errors and is_same_game(study.draft.spot, tree.spot)
    return SizeChange(None if is_same else draft.table(), line, tuple(map(str, errors)))


def _tree(draft: Draft) -> BettingTree:
    if draft.fitting_spot is None:
        raise draft.errors[0]
    return BettingTree(draft.fitting_spot)
