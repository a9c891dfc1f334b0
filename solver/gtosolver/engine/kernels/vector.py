"""A 16-lane float32 vector for numba. LLVM lowers it to AVX-512, AVX2, SSE or NEON."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Protocol, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from gtosolver.engine.kernels.records import LANES

I32 = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), LANES)


class Vector(Protocol):
    def __add__(self, other: "Vector") -> "Vector": ...
    def __sub__(self, other: "Vector") -> "Vector": ...
    def __mul__(self, other: "Vector") -> "Vector": ...
    def __truediv__(self, other: "Vector") -> "Vector": ...


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Vector")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, FLOATS)


register_model(VectorType)(_VectorModel)
vector = VectorType()


def primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A numba intrinsic: given argument types, `definition` returns a signature and a code emitter."""
    return cast(Callable[..., Any], intrinsic(definition))


def define_operator(
    python_operator: Any, operands: tuple[Any, ...], typer: Callable[..., Any], emit: Callable[..., Any]
) -> None:
    """Make an operator emit instructions in place. An overload would compile a function for each."""
    type_callable(python_operator)(lambda _: typer)
    lower_builtin(python_operator, *operands)(emit)


def lane_order(lanes: Iterable[int]) -> Any:
    picks = list(lanes)
    return ir.Constant(ir.VectorType(I32, len(picks)), picks)


def _define_arithmetic(python_operator: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return vector if left == right == vector else None

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args, flags=("contract",))

    define_operator(python_operator, (VectorType, VectorType), typer, emit)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_arithmetic(getattr(operator, _name), _instruction)
    _define_arithmetic(getattr(operator, "i" + _name), _instruction)


def _splat(_: Any, number: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        one = builder.insert_element(ir.Constant(FLOATS, ir.Undefined), args[0], I32(0))
        return builder.shuffle_vector(one, one, lane_order([0] * LANES))

    return vector(types.float32), emit


def _if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], args[1]), args[2], args[3])

    return vector(vector, vector, vector, vector), emit


def _sum_lanes(_: Any, row: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        total = args[0]
        for distance in (8, 4, 2, 1):
            across = builder.shuffle_vector(
                total, total, lane_order(lane ^ distance for lane in range(LANES))
            )
            total = builder.fadd(total, across)
        return total

    return vector(vector), emit


def _first_lane(_: Any, row: Any) -> Any:
    return types.float32(vector), lambda _, builder, __, args: builder.extract_element(args[0], I32(0))


def _chooser(comparison: str) -> Callable[[Vector, Vector], Vector]:
    def choose(_: Any, left: Any, right: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
            return builder.select(builder.fcmp_ordered(comparison, *args), *args)

        return vector(vector, vector), emit

    return primitive(choose)


splat: Callable[[float], Vector] = primitive(_splat)
if_greater: Callable[[Vector, Vector, Vector, Vector], Vector] = primitive(_if_greater)
sum_lanes: Callable[[Vector], Vector] = primitive(_sum_lanes)
"""The sum of a row, in every lane."""
first_lane: Callable[[Vector], float] = primitive(_first_lane)
maximum, minimum = _chooser(">"), _chooser("<")
