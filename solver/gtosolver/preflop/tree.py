"""The preflop betting tree as arrays, and lines through it.

Nodes are numbered in preorder, so a subtree is a run of numbers. A table has a row for each node, which is
about the move that leads there.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import AnyArray, Ints
from gtosolver.errors import InputError
from gtosolver.game.actions import Action, find_action
from gtosolver.preflop.betting import FOLD, NOBODY, PreflopState, action_of, after, first_state, moves
from gtosolver.preflop.game import MAX_IN_POT, PreflopGame, RaiseKind

MAX_NODES = 600_000
MAX_DEPTH, MAX_ACTIONS = 96, 8


class PreflopStep(NamedTuple):
    """A decision on the way, and the index of the action taken there."""

    node: int
    state: PreflopState
    actions: tuple[Action, ...]
    taken: int


@dataclass(frozen=True)
class PreflopPosition:
    """The end of a line. It has no actions where the betting is over."""

    steps: tuple[PreflopStep, ...]
    node: int
    state: PreflopState
    actions: tuple[Action, ...]

    @property
    def line(self) -> str:
        return " ".join(step.actions[step.taken].word for step in self.steps)


class PreflopTree:
    """Built by `build_tree`, or from a file, whose arrays are checked since kernels will trust them."""

    def __init__(self, game: PreflopGame, depth: AnyArray, actor: AnyArray, move: AnyArray) -> None:
        self.game, self.size = game, len(depth)
        self.depth, self.actor, self.move = (np.array(each, np.int32) for each in (depth, actor, move))
        self._check_shape()
        self.levels = [np.flatnonzero(self.depth == level) for level in range(self.depth.max() + 1)]
        self.parent, self.end = np.zeros(self.size, np.int32), np.arange(1, self.size + 1, dtype=np.int32)
        for above, nodes in reversed(list(zip(self.levels, self.levels[1:], strict=False))):
            self.parent[nodes] = above[np.searchsorted(above, nodes) - 1]
            np.maximum.at(self.end, self.parent[nodes], self.end[nodes])
        self.mover = np.where(self.depth > 0, self.actor[self.parent], NOBODY).astype(np.int32)
        self.terminals = np.flatnonzero(self.actor == NOBODY)
        self._check_play()

    def with_locks_of(self, game: PreflopGame) -> "PreflopTree":
        """The same nodes, for a game that differs only in its locks."""
        return PreflopTree(game, self.depth, self.actor, self.move)

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.end[node]:
            found.append(child)
            child = int(self.end[child])
        return found

    @cached_property
    def last_moves(self) -> AnyArray:
        """(nodes, seats): the node that each seat's last move led to, or the root if it has made none."""
        last = np.zeros((self.size, self.game.players), np.int32)
        for nodes in self.levels[1:]:
            last[nodes] = last[self.parent[nodes]]
            last[nodes, self.mover[nodes]] = nodes
        return last

    def bets(self, nodes: Ints) -> Ints:
        """(nodes, seats), without antes."""
        last = self.last_moves[nodes]
        before = self.last_moves[self.parent[last], np.arange(self.game.players)]
        last = np.where(self.move[last] == FOLD, before, last)
        return np.where(last > 0, self.move[last], self.game.blinds).astype(np.int64)

    def live(self, nodes: Ints) -> AnyArray:
        """(nodes, seats): who has not folded."""
        found: AnyArray = self.move[self.last_moves[nodes]] != FOLD
        return found

    @cached_property
    def heads_up_flops(self) -> Ints:
        """The terminals at which two seats are in, and both have chips."""
        live = self.live(self.terminals)
        with_chips = live & (self.bets(self.terminals) < self.game.limits)
        return np.asarray(self.terminals[(live.sum(axis=1) == 2) & (with_chips.sum(axis=1) == 2)])

    def state_at(self, node: int) -> PreflopState:
        if not node:
            return first_state(self.game)
        return after(self.game, self.state_at(int(self.parent[node])), int(self.move[node]))

    def normalised(self, weights: AnyArray) -> AnyArray:
        """Scale a table in place, so that each class's rows sum to 1 at each decision."""
        sums, child = (
            np.zeros((self.size, weights.shape[1]), np.float32),
            np.flatnonzero(self.actor != NOBODY) + 1,
        )
        while len(child):
            sums[self.parent[child]] += weights[child]
            child = self.end[child][self.end[child] < self.end[self.parent[child]]].astype(np.int64)
        if not (sums[self.actor != NOBODY] > 0).all():
            raise ValueError("a hand has no action")
        weights[0] = 1
        weights[1:] /= sums[self.parent[1:]]
        return weights

    def reaches(self, strategy: AnyArray) -> AnyArray:
        """Turn a strategy, in place, into the range of the seat that has just moved at each node."""
        strategy[0] = 1
        for nodes in self.levels[1:]:
            strategy[nodes] *= strategy[self.last_moves[self.parent[nodes], self.mover[nodes]]]
        return strategy

    def locate(self, line: str) -> PreflopPosition:
        return _follow(self.game, line, self)

    def _check_shape(self) -> None:
        depth, actor = self.depth, self.actor
        if not (depth.shape == actor.shape == self.move.shape == (self.size,) and 0 < self.size <= MAX_NODES):
            raise ValueError("its tree has the wrong size")
        descends = np.diff(depth, append=0)
        is_ordered = (
            depth[0] == 0 and (depth[1:] > 0).all() and depth.max() < MAX_DEPTH and descends.max() <= 1
        )
        is_seated = (actor < self.game.players).all() and np.array_equal(
            np.minimum(actor, 0), (descends == 1) - 1
        )
        if not is_ordered or not is_seated or self.move[0] or self.move.min() < FOLD:
            raise ValueError("its tree is out of order")

    def _check_play(self) -> None:
        counts, decisions = self.live(self.terminals).sum(axis=1), np.flatnonzero(self.actor != NOBODY)
        if (
            np.bincount(self.parent[1:], minlength=1).max() > MAX_ACTIONS
            or not 1 <= counts.min() <= counts.max() <= MAX_IN_POT
            or (self.move[self.last_moves[decisions, self.actor[decisions]]] == FOLD).any()
            or (self.move[1:] > np.array(self.game.limits)[self.mover[1:]]).any()
        ):
            raise ValueError("its tree does not fit its game")


def build_tree(game: PreflopGame) -> PreflopTree:
    """A tree beyond `MAX_NODES` is refused."""
    rows, waiting = [], [(0, 0, first_state(game))]
    while waiting:
        depth, move, state = waiting.pop()
        rows.append((depth, state.actor, move))
        if state.actor != NOBODY:
            waiting += [(depth + 1, each, after(game, state, each)) for each in reversed(moves(game, state))]
        if len(rows) > MAX_NODES or depth + 1 >= MAX_DEPTH:
            raise InputError(f"This game has over {MAX_NODES:,} nodes. {what_to_cut(game)}", "preflop")
    return PreflopTree(game, *np.array(rows, np.int32).T)


def estimate_nodes(game: PreflopGame, walks: int = 1000) -> float:
    """Within about a quarter, from random walks (Knuth, 1975). It takes a tenth of a second for any tree."""
    rng, total, root = np.random.default_rng(0), 0.0, first_state(game)
    for draws in rng.random((walks, MAX_DEPTH)).tolist():
        state, width = root, 1
        while state.actor != NOBODY and draws:
            offered = moves(game, state)
            width *= len(offered)
            total += width
            state = after(game, state, offered[int(draws.pop() * len(offered))])
    return 1 + total / walks


def what_to_cut(game: PreflopGame) -> str:
    several = [
        kind.value
        for kind, row in zip(RaiseKind, game.sizes, strict=True)
        if any(len(s or ()) > 1 for s in row)
    ]
    cuts = (
        several and f"keep one size for {' and '.join(several)}",
        min(game.limpers, default=game.players) < game.players - 2 and "let only the blinds limp (limpers)",
        game.three_bet_callers and "let nobody call a three-bet cold (three_bet_callers)",
        len(game.callers) > 3 and 'let fewer seats call an open, like callers = ["BTN", "SB", "BB"]',
    )
    advice = [cut for cut in cuts if isinstance(cut, str)] or ["seat fewer players"]
    return f"To make it smaller, {', or '.join(advice)}."


def locate_line(game: PreflopGame, line: str) -> PreflopPosition:
    """By the rules alone, so its nodes are all 0."""
    return _follow(game, line, None)


def _follow(game: PreflopGame, line: str, tree: PreflopTree | None) -> PreflopPosition:
    steps, node, state = list[PreflopStep](), 0, first_state(game)
    for word in (*line.split(maxsplit=MAX_DEPTH), None):
        children = tree.children(node) if tree else []
        if tree:
            state = state._replace(actor=int(tree.actor[node]))
        offered = (
            tree.move[children].tolist() if tree else [] if state.actor == NOBODY else moves(game, state)
        )
        actions = tuple(action_of(game, state, move) for move in offered)
        if word is None:
            break
        if (taken := find_action(actions, word)) is None:
            so_far = PreflopPosition(tuple(steps), node, state, actions).line
            where = f'after "{so_far}"' if so_far else "at the start"
            if not actions:
                raise InputError(
                    f'The preflop betting is over {where}, so "{word[:40]}" cannot follow.', "line"
                )
            words = ", ".join(action.word for action in actions)
            raise InputError(
                f'{game.seats[state.actor]} cannot play "{word[:40]}" {where}. Choose from: {words}.', "line"
            )
        steps.append(PreflopStep(node, state, actions, taken))
        node, state = children[taken] if tree else 0, after(game, state, offered[taken])
    return PreflopPosition(tuple(steps), node, state, actions)
