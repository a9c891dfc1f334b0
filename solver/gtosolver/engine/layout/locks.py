"""Laying the locks of one street out board by board."""

from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.engine.kernels.records import FREE, LANES
from gtosolver.engine.layout.boards import BoardTables
from gtosolver.engine.symmetry import UNBOUND, locked_play
from gtosolver.spot.locks import ResolvedLock
from gtosolver.spot.tree import Node


@dataclass(frozen=True)
class LockTables:
    numbers: dict[Node, int]
    starts: AnyArray  # (boards, locked nodes)
    rows: AnyArray  # by tile and action


def tabulate_locks(locks: dict[Node, list[ResolvedLock]], tables: BoardTables) -> LockTables:
    starts = np.full((len(tables.index), len(locks)), FREE, np.int64)
    blocks, used = [np.zeros((0, LANES), np.float32)], 0
    for number, (node, node_locks) in enumerate(locks.items()):
        assert node.player is not None
        for dealt, board in tables.index.items():
            play = locked_play(node_locks, dealt)
            if play is None:
                continue
            places, tiles = tables.places[node.player][board, :-1], tables.sides["tiles"][board, node.player]
            by_place = np.full((len(play), tiles * LANES), UNBOUND, np.float32)
            alive = places < tiles * LANES
            by_place[:, places[alive]] = play[:, alive]
            blocks.append(by_place.reshape(len(play), tiles, LANES).transpose(1, 0, 2).reshape(-1, LANES))
            starts[board, number], used = used, used + len(blocks[-1])
    return LockTables({node: number for number, node in enumerate(locks)}, starts, np.concatenate(blocks))
