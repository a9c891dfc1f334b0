"""Packing a street's subtrees into groups that fill the lanes and fit the cache."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gtosolver.engine.kernels.records import LANES
from gtosolver.engine.layout.buffers import tiles_for
from gtosolver.spot.tree import Node, NodeKind

GROUP_LANES = 2 * LANES  # terminal lanes of each kind in a river group: keeps its rows in the L2 cache

_Shape = tuple[int, int, int]  # lanes in which OOP may fold, lanes in which IP may, and lone showdowns


@dataclass(frozen=True)
class Group:
    """Subtrees that start a street and are worked together."""

    entries: tuple[Node, ...]
    all_in: bool = False

    @property
    def ports(self) -> int:
        return tiles_for(len(self.entries))


def within_street(node: Node) -> Iterator[Node]:
    """A node and all below it on its street, parents first."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if node.kind is NodeKind.DECISION:
            waiting.extend(reversed(node.children))


def terminal_actions(node: Node) -> tuple[int | None, int | None]:
    """The indices of a decision's fold and of its action that leads to a showdown. They share a lane."""
    kinds = [child.kind for child in node.children]
    fold, showdown = (
        kinds.index(kind) if kind in kinds else None for kind in (NodeKind.FOLD, NodeKind.SHOWDOWN)
    )
    return fold, showdown


def _shape(entry: Node) -> _Shape:
    lanes = [0, 0, 0]
    for node in within_street(entry):
        if node.kind is NodeKind.DECISION and node.player is not None:
            fold, showdown = terminal_actions(node)
            lanes[node.player] += fold is not None
            lanes[2] += fold is None and showdown is not None
    return lanes[0], lanes[1], lanes[2]


def _spare_lanes(shape: _Shape) -> int:
    """The lanes left over in a group's batches. Lone showdowns fit a batch of either kind."""
    batches = max(tiles_for(shape[0]) + tiles_for(shape[1]), tiles_for(sum(shape)))
    return batches * LANES - sum(shape)


def pack_river(entries: Sequence[Node]) -> list[Group]:
    """Fill each group with the largest subtrees that still fit. Called all-ins take lanes that are left."""
    waiting: dict[_Shape, list[Node]] = {}
    for entry in reversed(entries):
        if entry.kind is NodeKind.DECISION:
            waiting.setdefault(_shape(entry), []).append(entry)
    packed: list[tuple[list[Node], int]] = []
    while waiting:
        members: list[Node] = []
        used = (0, 0, 0)
        for shape in sorted(waiting, key=sum, reverse=True):
            while waiting[shape] and len(members) < LANES:
                grown = (used[0] + shape[0], used[1] + shape[1], used[2] + shape[2])
                if members and (max(grown[:2]) > GROUP_LANES or sum(grown) > 2 * GROUP_LANES):
                    break
                members.append(waiting[shape].pop())
                used = grown
            if not waiting[shape]:
                del waiting[shape]
        packed.append((members, min(LANES - len(members), _spare_lanes(used))))
    all_ins = [entry for entry in entries if entry.kind is NodeKind.SHOWDOWN]
    if len(all_ins) % LANES <= sum(room for _, room in packed):  # which saves a whole sweep
        for members, room in packed:
            members += [all_ins.pop() for _ in range(min(room, len(all_ins) % LANES))]
    return [Group(tuple(members)) for members, _ in packed] + [
        Group(tuple(all_ins[i : i + LANES]), all_in=True) for i in range(0, len(all_ins), LANES)
    ]
