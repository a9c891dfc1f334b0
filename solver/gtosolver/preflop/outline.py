"""A preflop game's tree in outline: its size, its lines, and the decisions that show its sizes."""

from collections.abc import Iterator
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.game.actions import ActionKind
from gtosolver.preflop.betting import NOBODY, action_of, after, first_state, moves
from gtosolver.preflop.game import PreflopGame
from gtosolver.preflop.solver import check_size, memory_needed
from gtosolver.preflop.tree import PreflopPosition, build_tree, estimate_nodes, locate_line


class PreflopSize(NamedTuple):
    """A game that cannot be solved here has a `refusal`, an estimate of its nodes, and no count of lines."""

    nodes: int
    lines: int | None
    memory: int
    """In bytes."""
    refusal: InputError | None = None


def count_game(game: PreflopGame) -> PreflopSize:
    try:
        check_size(game)
        tree = build_tree(game)
    except InputError as refusal:
        nodes = round(float(f"{estimate_nodes(game):.2g}"))
        return PreflopSize(nodes, None, memory_needed(nodes), refusal)
    return PreflopSize(tree.size, len(tree.terminals), memory_needed(tree.size))


def terminal_lines(game: PreflopGame) -> Iterator[str]:
    """Depth first. Count the game before."""
    waiting = [("", first_state(game))]
    while waiting:
        line, state = waiting.pop()
        if state.actor == NOBODY:
            yield line.lstrip()
            continue
        for move in reversed(moves(game, state)):
            waiting.append((f"{line} {action_of(game, state, move).word}", after(game, state, move)))


def main_decisions(game: PreflopGame, line: str = "") -> Iterator[PreflopPosition]:
    """Each seat first in, each later seat against it, and its answer to a raise. Raises are the smallest."""
    position = locate_line(game, line)
    state, actions = position.state, position.actions
    if not actions:
        return
    entrants, is_cold = state.entered.bit_count(), not state.entered >> state.actor & 1
    if entrants < 2 or not is_cold:
        yield position
    followed = (ActionKind.CALL, ActionKind.RAISE, ActionKind.FOLD)[min(entrants, 2) :] if is_cold else ()
    for kind in followed:
        if word := next((action.word for action in actions if action.kind is kind), None):
            yield from main_decisions(game, f"{line} {word}")
