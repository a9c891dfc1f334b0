"""PioSOLVER's way to write a line: for each action, the actor's total since the root."""

from collections.abc import Sequence

from gtosolver.errors import InputError
from gtosolver.spot.actions import Move, wager_text
from gtosolver.spot.betting import NodeKind, State, after_deal, after_move
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree, Node

Totals = tuple[int, ...]
"""In smallest chips. A check or a call repeats the highest total, and a fold stays below it."""


def line_of_totals(spot: Spot, totals: Sequence[int]) -> str:
    """The same line in our words. Only the spot's stack and streets matter, not its sizes."""
    state = State(spot.first_street)
    words = []
    for total in totals:
        while state.kind is NodeKind.DEAL:
            state = after_deal(spot, state)
        if state.kind is not NodeKind.DECISION:
            raise InputError("The line goes on after the hand is over.")
        move = _move(spot, state, min(total, spot.stack) - state.before)
        if isinstance(move, int):
            words.append(
                wager_text(spot.amount_text(move), raising=state.wagers > 0, all_in=total >= spot.stack)
            )
        else:
            words.append(move)
        state = after_move(spot, state, move)
    return " ".join(words)


def _move(spot: Spot, state: State, amount: int) -> Move:
    if amount > state.high:
        return amount
    if amount == state.high:
        return "c" if state.to_call else "x"
    if state.to_call and amount == state.bets[state.player]:
        return "f"
    paid = spot.amount_text(state.before + state.high)
    raise InputError(f"A total falls below the {paid} already put in: totals run across streets.")


def totals_of(node: Node) -> Totals:
    """The line that leads to a node."""
    totals = []
    while (parent := node.parent) is not None:
        if parent.kind is NodeKind.DECISION and parent.player is not None:
            totals.append(node.paid[parent.player])
        node = parent
    return tuple(reversed(totals))


def added_lines(tree: BettingTree) -> list[Totals]:
    """The arguments of `add_line` that build this tree: its longest lines, up to their last bet."""
    lines = {_to_last_wager(totals_of(node)) for node in tree.nodes() if node.is_terminal}
    shorter = {line[:length] for line in lines for length in range(len(line))}
    return sorted(line or (0, 0) for line in lines - shorter)


def _to_last_wager(totals: Totals) -> Totals:
    highest = max(totals)
    return totals[: totals.index(highest) + 1] if highest else ()


def removed_lines(tree: BettingTree) -> list[Totals]:
    """The arguments of `remove_line`: the checks, calls and folds that PioSOLVER would imply."""
    if not tree.spot.edits.remove:
        return []
    return [
        (*totals_of(node), node.paid[node.player] + (node.to_call if action.word == "c" else 0))
        for node in tree.nodes()
        for action in node.omitted
        if node.player is not None and action.word in ("f", "x", "c")
    ]
