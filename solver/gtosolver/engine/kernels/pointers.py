"""Bare pointers for numba: `pointer[i]` reads or writes an item, and `pointer + i` moves on by items.

An array is seven words and tests every index for being negative; a pointer is one word and tests nothing.
An item is a number, a record or a whole row. Rows of any storage read and write as a `Vector`.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from gtosolver.engine.kernels.records import LANES, Buffer
from gtosolver.engine.kernels.target import HAS_HALF_FLOATS
from gtosolver.engine.kernels.vector import FLOATS, I32, Vector, define_operator, primitive, vector

SINGLES, HALVES, FRACTIONS = "float32 rows", "half-float rows", "16-bit fixed-point rows"
WHOLE_FRACTION = 65535.0

_BYTES = ir.IntType(8).as_pointer()
_INTS = ir.VectorType(I32, LANES)
_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_STORED = {SINGLES: FLOATS, HALVES: ir.VectorType(ir.HalfType(), LANES), FRACTIONS: _SHORTS}


class Rows(Protocol):
    def __getitem__(self, row: int) -> Vector: ...
    def __setitem__(self, row: int, value: Vector) -> None: ...
    def __add__(self, rows: int) -> "Rows": ...


class PointerType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Pointer({item})")


class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _BYTES)


register_model(PointerType)(_PointerModel)


def address(context: Any, builder: Any, pointer_type: PointerType, pointer: Any, index: Any) -> Any:
    """The typed LLVM address of an item."""
    stored = _STORED.get(pointer_type.item) or context.get_data_type(pointer_type.item)
    return builder.gep(builder.bitcast(pointer, stored.as_pointer()), [index], inbounds=True)


def _item_address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return address(context, builder, signature.args[0], args[0], index)


def _emit_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(_item_address(context, builder, signature, args), _BYTES)


def _emit_read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    item, at = signature.args[0].item, _item_address(context, builder, signature, args)
    if isinstance(item, types.Record):
        return at
    if item not in _STORED:
        return builder.load(at)
    row = builder.load(at, align=2)
    if item == HALVES:
        return builder.fpext(row, FLOATS)
    return builder.uitofp(row, FLOATS) if item == FRACTIONS else row


def _emit_write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    item, row = signature.args[0].item, args[2]
    if item == HALVES:
        row = builder.fptrunc(row, _STORED[HALVES])
    elif item == FRACTIONS:  # rounds down; LLVM turns the clamps into one saturating pack
        row = builder.fptosi(row, _INTS)
        for comparison, bound in ((">", 0), ("<", int(WHOLE_FRACTION))):
            bounds = ir.Constant(_INTS, [bound] * LANES)
            row = builder.select(builder.icmp_signed(comparison, row, bounds), row, bounds)
        row = builder.trunc(row, _SHORTS)
    builder.store(row, _item_address(context, builder, signature, args), align=2)
    return context.get_dummy_value()


def _is_indexed(pointer: Any, index: Any) -> bool:
    return isinstance(pointer, PointerType) and isinstance(index, types.Integer)


def _type_add(pointer: Any, index: Any) -> Any:
    return pointer if _is_indexed(pointer, index) else None


def _type_read(pointer: Any, index: Any) -> Any:
    if not _is_indexed(pointer, index):
        return None
    return vector if pointer.item in _STORED else pointer.item


def _type_write(pointer: Any, index: Any, value: Any) -> Any:
    return types.none if _type_read(pointer, index) == value == vector else None


define_operator(operator.add, (PointerType, types.Integer), _type_add, _emit_add)
define_operator(operator.getitem, (PointerType, types.Integer), _type_read, _emit_read)
define_operator(operator.setitem, (PointerType, types.Integer, types.Any), _type_write, _emit_write)


def _pointer_type(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        return PointerType(SINGLES if kind.dtype == types.float32 else kind.dtype)
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types([_pointer_type(field) for field in kind], kind.instance_class)
    return kind


def _emit_pointers(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return builder.bitcast(context.make_array(kind)(context, builder, value).data, _BYTES)
    if isinstance(kind, types.BaseNamedTuple):
        fields = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        converted = [_emit_pointers(context, builder, *field) for field in fields]
        return context.make_tuple(builder, _pointer_type(kind), converted)
    return value


@primitive
def as_pointers(_: Any, kind: Any) -> Any:
    """An array as a pointer, or a named tuple with all its arrays so. float32 arrays become rows."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _emit_pointers(context, builder, kind, args[0])

    return _pointer_type(kind)(kind), emit


def _viewer(item: str) -> Callable[[Buffer], Rows]:
    def view(_: Any, pointer: Any) -> Any:
        return PointerType(item)(pointer), lambda _, __, ___, args: args[0]

    return primitive(view)


singles, fractions = _viewer(SINGLES), _viewer(FRACTIONS)
# Without half floats no table holds them, but the branch that would read them must still compile.
halves = _viewer(HALVES if HAS_HALF_FLOATS else FRACTIONS)


def _certainty(_: Any, shares: Any) -> Any:
    whole = WHOLE_FRACTION if shares.item == FRACTIONS else 1.0
    return vector(shares), lambda *_: ir.Constant(FLOATS, [whole] * LANES)


def _capped(_: Any, shares: Any, share: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        if shares.item == FRACTIONS:  # storing them saturates
            return args[1]
        one = ir.Constant(FLOATS, [1.0] * LANES)
        return builder.select(builder.fcmp_ordered("<", args[1], one), args[1], one)

    return vector(shares, vector), emit


capped: Callable[[Rows, Vector], Vector] = primitive(_capped)
"""A share made fit to store in these rows, though rounding took it past 1."""

certainty: Callable[[Rows], Vector] = primitive(_certainty)
"""The number that stands for a share of 1 in these rows."""


def _rows_per_line(_: Any, rows: Any) -> Any:
    return types.intp(rows), lambda *_: ir.IntType(64)(1 if rows.item == SINGLES else 2)


rows_per_line: Callable[[Rows], int] = primitive(_rows_per_line)
"""How many of these rows fill a cache line."""
