"""Instructions that numba has no word for: prefetching, a shared counter, and flushing denormals."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from gtosolver.engine.kernels.target import IS_X86
from gtosolver.engine.kernels.vector import I32, primitive

FLUSH_DENORMALS = 0x8040  # in x86's MXCSR: flush results to zero, and read denormal inputs as zero


def _call(builder: Any, name: str, args: list[Any]) -> None:
    signature = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


@primitive
def prefetch(_: Any, pointer: Any) -> Any:
    """Start loading an item into the cache. Any address is harmless."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> None:
        _call(builder, "llvm.prefetch.p0", [args[0], I32(0), I32(3), I32(1)])

    return types.void(pointer), emit


@primitive
def keep_loops_rolled(_: Any) -> Any:
    """Stop LLVM unrolling the calling function's loops. On short loops that only adds branches.

    An `inline` function needs this to be unrolled *fully*: numba optimises it alone first, and a loop that
    LLVM has partly unrolled for an unknown count is never unrolled again for a caller's constant.
    """

    def emit(_: Any, builder: Any, __: Any, ___: Any) -> None:
        builder.function.attributes.add("optsize")

    return types.void(), emit


@primitive
def pointers_never_overlap(_: Any) -> Any:
    """Promise that of the calling function's pointer arguments, none reaches what another writes.

    Without that, each store makes LLVM load and convert again what it already holds in registers.
    """

    def emit(_: Any, builder: Any, __: Any, ___: Any) -> None:
        for argument in builder.function.args:
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")

    return types.void(), emit


@primitive
def take_ticket(_: Any, counter: Any) -> Any:
    """Add one to the int64 at `counter`, atomically, and return what it held."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        word = ir.IntType(64)
        return builder.atomic_rmw("add", builder.bitcast(args[0], word.as_pointer()), word(1), "monotonic")

    return types.int64(counter), emit


@primitive
def swap_denormal_mode(_: Any, mode: Any) -> Any:
    """Set this thread's FLUSH_DENORMALS bits to `mode`, and return them as they were.

    Decaying regrets and reaches pass through the denormals, on which Intel's CPUs stall.
    """

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        if not IS_X86:
            return args[0]
        register = cgutils.alloca_once(builder, I32)
        untyped = builder.bitcast(register, cgutils.voidptr_t)
        _call(builder, "llvm.x86.sse.stmxcsr", [untyped])
        before = builder.load(register)
        builder.store(builder.or_(builder.and_(before, I32(~FLUSH_DENORMALS)), args[0]), register)
        _call(builder, "llvm.x86.sse.ldmxcsr", [untyped])
        return builder.and_(before, I32(FLUSH_DENORMALS))

    return types.int32(types.int32), emit
