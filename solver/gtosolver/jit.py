"""Compiling with numba, and keeping the result between runs.

numba's own cache misses an edit to a function that a cached one calls, and raises where it finds no folder
to write to. Ours is keyed on every source file beside the kernel, and is simply off if it cannot be written.
"""

import contextlib
import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from gtosolver.paths import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It releases the GIL, cannot allocate and checks no bounds."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no folder to write to: compile on each start instead
        dispatcher._cache = _Cache(function)
    return cast(_Function, dispatcher)


def subroutine(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    return cast(_Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function))


def inline(function: _Function) -> _Function:
    """Like `subroutine`, but copied into each caller, where constant arguments unroll its loops."""
    return cast(_Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function))


@functools.cache
def _digest(source: Path) -> str:
    """A hash of all the code that a kernel in `source` can call: its `kernels` package, or its own file."""
    files = sorted(source.parent.glob("*.py")) if source.parent.name == "kernels" else [source]
    digest = hashlib.sha256(f"{numba.__version__} {sys.version_info[:2]} {_OPTIONS}".encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, source: str) -> None:
        self._py_file = source

    def get_source_stamp(self) -> str:
        return _digest(Path(self._py_file))

    def get_cache_path(self) -> str:
        return str(cache_folder() / "kernels" / self.get_source_stamp())

    def get_disambiguator(self) -> str:
        return "kernel"

    @classmethod
    def from_function(cls, _: object, source: str) -> "_Locator | None":
        locator = cls(source)
        try:
            locator.ensure_cache_path()
        except OSError:
            return None
        return locator


class _CacheFormat(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheFormat
