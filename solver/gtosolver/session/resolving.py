"""Solving again, on demand, the streets that a file left out."""

import threading
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.engine.memory import estimate_memory
from gtosolver.errors import Cancelled
from gtosolver.poker.deck import IP, PLAYERS, Runout
from gtosolver.solution.building import reaches_at
from gtosolver.solution.live import LiveSolution, solve
from gtosolver.solution.play import Play
from gtosolver.solution.progress import Progress
from gtosolver.solution.subgame import spot_at
from gtosolver.solution.values import only_showdown_is_left
from gtosolver.solution.view import Origin
from gtosolver.spot.lines import Position, locate
from gtosolver.spot.tree import Node

_TARGET_PERCENT = 0.2
_MOST_ITERATIONS = 1000
_KEPT_BYTES = 400_000_000
_MOST_KEPT = 64
# Hands that never come here get this much weight, so that they too have a strategy and an EV.
_LEAST_WEIGHT = 1e-4


@dataclass(frozen=True)
class _Subgame:
    start: Position
    solution: LiveSolution
    size: int

    def twin(self, node: Node) -> Node:
        """The subgame's node for one of the whole game."""
        twin = self.solution.tree.find(" ".join(node.words[len(self.start.node.words) :]))
        while twin.street < node.street:
            twin = twin.children[0]
        return twin

    def spread(self, values: Floats, player: int, missing: float) -> Floats:
        """Numbers over the subgame's hands, as numbers over the whole game's."""
        alive = self.start.deck.alive(player, self.start.dealt)
        spread = np.full((*values.shape[:-1], len(alive)), missing)
        spread[..., alive] = values
        return spread


class Subgames:
    """The subgames just past the cut that were last asked for. Each goes on to the river."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._solved: dict[tuple[Node, Runout], _Subgame] = {}
        self._solving = threading.Lock()
        self._aborted = False

    def origin(self, position: Position, wait: bool) -> Origin:
        depth = self._play.last_depth + 1
        if position.node.depth < depth:
            return Origin.SOLVED
        key = self._key(position.node, position.dealt)
        if only_showdown_is_left(key[0]):
            return Origin.SOLVED
        if wait:
            with self._solving:
                # Put last, as the most recently used, without a moment at which a look-up would miss it.
                subgame = self._solved.get(key) or self._solve(position)
                self._solved = {**{k: v for k, v in self._solved.items() if k != key}, key: subgame}
                self._forget_oldest()
        return Origin.RESOLVED if key in self._solved else Origin.PENDING

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        subgame = self._solved[self._key(node, dealt)]
        strategy = subgame.solution.strategy(subgame.twin(node), dealt[len(subgame.start.dealt) :])
        return subgame.spread(strategy, int(node.player == IP), 0.0)

    def deal_evs_below(self, start: Node, dealt: Runout, player: int) -> dict[Node, Floats]:
        subgame = self._solved[self._key(start, dealt)]
        evs = subgame.solution.deal_evs_below(subgame.twin(start), dealt[len(subgame.start.dealt) :], player)
        tree, way = self._play.tree, subgame.start.node.line
        return {
            tree.find(f"{way} {deal.line}"): subgame.spread(ev, player, np.nan) for deal, ev in evs.items()
        }

    def abort(self) -> None:
        self._aborted = True

    def close(self) -> None:
        with self._solving:
            solved, self._solved, self._aborted = self._solved, {}, False
        for subgame in solved.values():
            subgame.solution.close()

    def _key(self, node: Node, dealt: Runout) -> tuple[Node, Runout]:
        while node.parent and node.parent.depth > self._play.last_depth:
            node = node.parent
        return node, dealt[: node.depth]

    def _solve(self, position: Position) -> _Subgame:
        play = self._play
        words = sum(step.node.depth <= play.last_depth for step in position.steps)
        start = locate(play.tree, " ".join(position.line.split()[:words]))
        reaches = reaches_at(play, start, play.last_depth)
        spot = spot_at(play.spot, start, [self._weights(start, p, reaches[p]) for p in PLAYERS])
        threads = 1 if spot.deck.streets == 1 else None  # Dozens of rivers are kept, each with its threads.
        solution = solve(
            spot, _TARGET_PERCENT, _MOST_ITERATIONS, threads=threads, on_progress=self._check_wanted
        )
        return _Subgame(start, solution, estimate_memory(spot))

    @staticmethod
    def _weights(start: Position, player: int, reach: Floats) -> Floats:
        weights = reach if reach.any() else start.deck.weights(player)
        floored: Floats = np.maximum(weights / weights.max(), _LEAST_WEIGHT)
        return floored * start.deck.alive(player, start.dealt)

    def _check_wanted(self, _: Progress) -> None:
        if self._aborted:
            raise Cancelled

    def _forget_oldest(self) -> None:
        while len(self._solved) > 1 and (
            len(self._solved) > _MOST_KEPT or sum(each.size for each in self._solved.values()) > _KEPT_BYTES
        ):
            self._solved.pop(next(iter(self._solved))).solution.close()
