"""Preflop node locking: fixing how some hands play, or barring them from some actions."""

from collections.abc import Iterator, Sequence

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.errors import InputError
from gtosolver.game.actions import Action, ActionKind, find_action
from gtosolver.preflop.betting import NOBODY, PreflopState, action_of, after, first_state
from gtosolver.preflop.classes import CLASSES
from gtosolver.preflop.game import PreflopGame, PreflopLock
from gtosolver.preflop.tree import PreflopPosition, PreflopTree, locate_line

NEVER_WORDS = ("fold", "call", "raise", "allin")
"""A limp is a call, and "raise" takes in a raise all-in, which "allin" names alone."""
FREE = -1.0
"""In place of a frequency, for an action that the solver may choose."""


def check_lock(game: PreflopGame, lock: PreflopLock, tree: PreflopTree | None = None) -> None:
    """Against the tree, or else the rules."""
    if not lock.hands or not (lock.play or lock.never):
        raise InputError("It names no action." if lock.hands else "It leaves no hand to lock.")
    if lock.line is not None:
        if not (actions := (tree.locate(lock.line) if tree else locate_line(game, lock.line)).actions):
            raise InputError("Nobody acts there.")
        if _frequencies(lock, actions) is None:
            raise InputError("It leaves no action there, or bars none.")


def check_locks_apply(tree: PreflopTree) -> None:
    """That each seat's lock binds somewhere. Only the whole tree can tell, so it waits for a solve."""
    game = tree.game
    idle = [lock for lock in game.locks if lock.line is None]
    for node, state in _decisions(tree):
        if not idle:
            return
        idle = [
            it for it in idle if not (_holds(it, state) and _frequencies(it, _actions(tree, node, state)))
        ]
    if idle:
        lock, number = idle[0], game.locks.index(idle[0]) + 1
        who, where = game.seats[lock.seat or 0], f' with facing = "{lock.facing}"' if lock.facing else ""
        raise InputError(
            f"Lock {number} applies nowhere: {who} has no decision{where} that offers "
            f"{' or '.join(lock.never)} and also something else. Change the lock, or remove it.",
            "lock",
        )


def _actions(tree: PreflopTree, node: int, state: PreflopState) -> list[Action]:
    return [action_of(tree.game, state, move) for move in tree.move[tree.children(node)].tolist()]


def _frequencies(lock: PreflopLock, actions: Sequence[Action]) -> list[float] | None:
    """For each action. None where the lock does not apply, since it would bar all of them or none."""
    if not lock.play:
        barred = [_is_barred(action, lock.never) for action in actions]
        return [0.0 if each else FREE for each in barred] if any(barred) and not all(barred) else None
    frequencies, total = [0.0] * len(actions), sum(frequency for _, frequency in lock.play)
    for code, frequency in lock.play:
        if (index := find_action(actions, code)) is None:
            raise InputError(f'"{code[:40]}" is not one of {", ".join(action.word for action in actions)}.')
        frequencies[index] += frequency / total
    return frequencies


def _is_barred(action: Action, never: tuple[str, ...]) -> bool:
    return action.kind.value in never or (
        action.kind is ActionKind.RAISE and action.all_in and "allin" in never
    )


def _holds(lock: PreflopLock, state: PreflopState) -> bool:
    return lock.seat == state.actor and lock.facing in (None, state.facing)


def locked_classes(game: PreflopGame, position: PreflopPosition) -> AnyArray:
    """Which classes some lock binds at a position."""
    bound = np.zeros(CLASSES, bool)
    for lock in game.locks:
        is_here = _holds(lock, position.state) if lock.line is None else _is_line_of(lock.line, position)
        bound[list(lock.hands)] |= bool(is_here and _frequencies(lock, position.actions))
    return bound


def _is_line_of(line: str, position: PreflopPosition) -> bool:
    words = line.split()
    return len(words) == len(position.steps) and all(
        find_action(step.actions, word) == step.taken
        for word, step in zip(words, position.steps, strict=True)
    )


def lock_tables(tree: PreflopTree) -> tuple[AnyArray, AnyArray]:
    """For each node its row, or 0 if the move there is not locked, and the rows of frequencies or `FREE`.

    A later `play` replaces what came before, and so does a `never` that would leave a hand no action.
    """
    game, tables = tree.game, dict[int, AnyArray]()
    decisions = list(_decisions(tree)) if any(lock.line is None for lock in game.locks) else []
    for lock in game.locks:
        if lock.line is None:
            places = [(node, state) for node, state in decisions if _holds(lock, state)]
        else:
            position = tree.locate(lock.line)
            places = [(position.node, position.state)]
        for node, state in places:
            actions = _actions(tree, node, state)
            if frequencies := _frequencies(lock, actions):
                table = tables.setdefault(node, np.full((len(actions), CLASSES), FREE, np.float32))
                table[:, lock.hands] = _overlaid(table[:, lock.hands], np.array(frequencies)[:, None])
    rows = np.zeros(tree.size, np.int32)
    children = [child for node in tables for child in tree.children(node)]
    rows[children] = np.arange(1, len(children) + 1)
    return rows, np.concatenate([np.full((1, CLASSES), FREE, np.float32), *tables.values()])


def _overlaid(earlier: AnyArray, later: AnyArray) -> AnyArray:
    """(actions, classes). What a `never` leaves of a `play` is scaled up to the whole."""
    left = np.where(later == FREE, earlier, 0)
    played = left.sum(axis=0)
    return np.where(left.any(axis=0), left / np.where(played > 0, played, 1), later)


def _decisions(tree: PreflopTree) -> Iterator[tuple[int, PreflopState]]:
    states = [first_state(tree.game)]
    for node in np.flatnonzero(tree.actor != NOBODY).tolist():
        if depth := int(tree.depth[node]):
            states[depth:] = [after(tree.game, states[depth - 1], int(tree.move[node]))]
        yield node, states[depth]
