"""Turning 16 rows by 16 lanes on their side, in registers."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from gtosolver.engine.kernels.jit import subroutine
from gtosolver.engine.kernels.pointers import Rows, address
from gtosolver.engine.kernels.records import LANES, Buffer
from gtosolver.engine.kernels.target import WIDEST_TRANSPOSE
from gtosolver.engine.kernels.vector import lane_order, primitive

_WORD = ir.IntType(64)


def _part(builder: Any, row: Any, first_lane: int, lanes: int) -> Any:
    """The address of some of a row's lanes."""
    start = builder.gep(builder.bitcast(row, ir.FloatType().as_pointer()), [_WORD(first_lane)], inbounds=True)
    return builder.bitcast(start, ir.VectorType(ir.FloatType(), lanes).as_pointer())


def _load_square(builder: Any, rows: list[Any], first_lane: int) -> list[Any]:
    """Load a square with its upper right and lower left quarters swapped, which costs no shuffle."""
    half = len(rows) // 2
    return [
        builder.shuffle_vector(
            builder.load(_part(builder, rows[i], lane, half), align=4),
            builder.load(_part(builder, rows[i + half], lane, half), align=4),
            lane_order(range(2 * half)),
        )
        for lane in (first_lane, first_lane + half)
        for i in range(half)
    ]


def _transpose_quarters(builder: Any, rows: list[Any]) -> list[Any]:
    """Transpose each quarter of a square: 4x4 inside each 128 bits first, then whole blocks."""
    size = len(rows)

    def mix(a: Any, b: Any, pattern: tuple[int, ...]) -> Any:
        picks = (block + i % 4 + size * (i // 4) for block in range(0, size, 4) for i in pattern)
        return builder.shuffle_vector(a, b, lane_order(picks))

    out = []
    for first in range(0, size, 4):
        a, b, c, d = rows[first : first + 4]
        for pattern in ((0, 4, 1, 5), (2, 6, 3, 7)):
            ab, cd = mix(a, b, pattern), mix(c, d, pattern)
            out += [mix(ab, cd, (0, 1, 4, 5)), mix(ab, cd, (2, 3, 6, 7))]
    if size == 16:
        for i in (i for i in range(size) if not i & 4):
            a, b = out[i], out[i + 4]
            out[i] = builder.shuffle_vector(
                a, b, lane_order(size + j - 4 if j & 4 else j for j in range(size))
            )
            out[i + 4] = builder.shuffle_vector(
                a, b, lane_order(size + j if j & 4 else j + 4 for j in range(size))
            )
    return out


def _mover(picks_source: bool, size: int) -> Callable[[Rows, Buffer, Rows], None]:
    def move(_: Any, table: Any, picks: Any, block: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
            def picked_row(i: int) -> Any:
                pick = builder.load(address(context, builder, picks, args[1], _WORD(i)))
                return address(context, builder, table, args[0], builder.zext(pick, _WORD))

            for row in range(0, LANES, size):
                picked = [picked_row(row + i) for i in range(size)]
                for lane in range(0, LANES, size):
                    plain = [address(context, builder, block, args[2], _WORD(lane + i)) for i in range(size)]
                    ends = (picked, lane), (plain, row)
                    source, (target, target_lane) = ends if picks_source else ends[::-1]
                    square = _transpose_quarters(builder, _load_square(builder, *source))
                    for value, at in zip(square, target, strict=True):
                        builder.store(value, _part(builder, at, target_lane, size), align=4)

        return types.void(table, picks, block), emit

    return primitive(move)


_gather, _scatter = _mover(True, WIDEST_TRANSPOSE), _mover(False, WIDEST_TRANSPOSE)


@subroutine
def gather(table: Rows, picks: Buffer, block: Rows) -> None:
    """Row `table[picks[i]]` becomes lane i of the 16 rows at `block`."""
    _gather(table, picks, block)


@subroutine
def scatter(table: Rows, picks: Buffer, block: Rows) -> None:
    """Lane i of the 16 rows at `block` becomes row `table[picks[i]]`."""
    _scatter(table, picks, block)
