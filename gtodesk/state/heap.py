"""Keeps the process from swelling under glibc, which holds on to freed memory. Elsewhere it does nothing."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Each thread would get a heap whose free end is never released, and each solve has new threads."""
    _call("mallopt", _M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    _call("malloc_trim", ctypes.c_size_t(0))


def _call(name: str, *arguments: object) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
