"""A preflop solution in a session file. Its tree is stored too, so that later defaults cannot change it."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from gtosolver.arrays import AnyArray
from gtosolver.errors import InputError
from gtosolver.io.session_blocks import BlockLocation, BlockReader, BlockWriter, pack_block
from gtosolver.parsing import to_json_data
from gtosolver.preflop.classes import CLASSES
from gtosolver.preflop.game_file import game_from_table
from gtosolver.preflop.locks import check_lock
from gtosolver.preflop.solution import PreflopAccuracy, PreflopSolution, RefinedFlop
from gtosolver.preflop.tree import MAX_NODES, PreflopTree
from gtosolver.stored_json import NonNegative, damage_reported_as, from_json, to_json

_Count = Annotated[int, Meta(ge=0, le=10**12)]
_Type = Literal["uint8", "uint16"]
_TYPES = {"uint8": "u1", "uint16": "<u2"}
_LEVELS = {"uint8": 19, "uint16": 3}  # of zstandard


class PreflopRecord(Struct):
    game: dict[str, Any]
    nodes: Annotated[int, Meta(ge=1, le=MAX_NODES)]
    tree: BlockLocation
    """(3, nodes) int32: depths, actors and moves."""
    type: _Type
    strategy: BlockLocation
    """(nodes, classes), each row in units of its scale. A rare action so keeps the shape of its range."""
    scales: BlockLocation
    iteration: _Count
    seconds: NonNegative
    history: tuple[PreflopAccuracy, ...]
    real_deal_gains: tuple[NonNegative, ...] | None
    refined: list[tuple[_Count, _Count]]
    """Nodes, each with its number of solves."""
    refined_sums: BlockLocation


def write_preflop(writer: BlockWriter, solution: PreflopSolution, compact: bool) -> Any:
    """The record for the index. `compact` rounds to a byte, and takes its time to compress."""
    tree, refined = solution.tree, solution.refined
    name: _Type = "uint8" if compact else "uint16"
    scales = solution.strategy.max(axis=1, keepdims=True) / np.float32(240 if compact else 65535)
    codes = np.divide(
        solution.strategy, scales, out=np.zeros_like(solution.strategy), where=scales > 1e-37
    ).round()

    def add(array: object, dtype: str) -> BlockLocation:
        planes = np.ascontiguousarray(array, dtype).reshape(-1, 1).view(np.uint8).T
        return writer.add(pack_block(planes.tobytes(), _LEVELS[name]))

    record = PreflopRecord(
        game=to_json_data(solution.game.table),
        nodes=tree.size,
        tree=add([tree.depth, tree.actor, tree.move], "<i4"),
        type=name,
        strategy=add(codes, _TYPES[name]),
        scales=add(scales, "<f4"),
        iteration=solution.iteration,
        seconds=solution.seconds,
        history=solution.history,
        real_deal_gains=solution.real_deal_gains,
        refined=[(node, each.solves) for node, each in refined.items()],
        refined_sums=add([each[1:] for each in refined.values()], "<f4"),
    )
    return to_json(record)


def read_preflop(reader: BlockReader, data: Any) -> PreflopSolution:
    record = from_json(data, PreflopRecord, reader.path)
    try:
        game = game_from_table(record.game, check_locks=False)
    except InputError as error:
        raise InputError(
            f"The preflop game that was solved in {reader.path} cannot be read: {error}"
        ) from error

    def read(block: BlockLocation, dtype: str, *shape: int) -> AnyArray:
        width = np.dtype(dtype).itemsize
        if block.size != width * math.prod(shape):
            raise reader.damaged("a block does not fit its place in the tree")
        planes = np.frombuffer(reader.read(block, block.size), np.uint8).reshape(width, -1)
        return np.stack(list(planes), axis=1).view(dtype).reshape(shape)

    nodes = record.nodes
    columns, scales = read(record.tree, "<i4", 3, nodes), read(record.scales, "<f4", nodes, 1)
    codes = read(record.strategy, _TYPES[record.type], nodes, CLASSES)
    sums = read(record.refined_sums, "<f4", len(record.refined), 2, 2, CLASSES)
    with damage_reported_as(reader.path):
        tree = PreflopTree(game, *columns)
        for lock in game.locks:
            check_lock(game, lock, tree)
        measured = [each for check in record.history for each in (check.ev, check.gains)]
        if any(len(each) != game.players for each in (*measured, record.real_deal_gains or game.stacks)):
            raise ValueError("its accuracy does not fit its game")
        if not ((scales >= 0) & (scales <= 1)).all() or not np.isfinite(sums).all() or (sums[:, 1] < 0).any():
            raise ValueError("it holds numbers that no solve gives")
        if record.refined and not {node for node, _ in record.refined} <= set(tree.heads_up_flops.tolist()):
            raise ValueError("its refined flops do not fit its tree")
        strategy = tree.normalised(codes * scales)
    return PreflopSolution(
        tree=tree,
        strategy=strategy,
        iteration=record.iteration,
        seconds=record.seconds,
        history=record.history,
        real_deal_gains=record.real_deal_gains,
        refined={
            node: RefinedFlop(solves, *each)
            for (node, solves), each in zip(record.refined, sums, strict=True)
        },
    )
