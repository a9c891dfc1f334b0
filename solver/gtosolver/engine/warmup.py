"""Compiling the kernels ahead of their first use, in a child process, with a wait that can be cancelled."""

import hashlib
import os
import platform
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from gtosolver.engine.kernel_cache import kernel_cache_folder
from gtosolver.progress import NO_PROGRESS, ProgressToken

COMPILE_FLAG = "--compile-kernels"
"""A bundle has no Python to run, so its own program takes this."""
_CPU_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")


def kernels_ready() -> bool:
    """Whether the cache holds compiled kernels, judged without importing numba."""
    return _marker().exists()


def compile_in_child() -> "subprocess.Popen[bytes]":
    """Compiling holds the GIL for long stretches, so a window leaves it to another process."""
    program = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import load_kernels; load_kernels()"
    arguments = [COMPILE_FLAG] if getattr(sys, "frozen", False) else ["-c", program]
    silent = subprocess.DEVNULL
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(
        [sys.executable, *arguments], stdin=silent, stdout=silent, stderr=silent, creationflags=no_console
    )


def load_kernels() -> None:
    """Load the kernels from the cache, or compile them, by starting the smallest of solves."""
    from gtosolver.engine.solver import Solver
    from gtosolver.game.spot_file import spot_from_table

    spot = spot_from_table({"board": "2c3d4h9sTs", "pot": 1, "stack": 1, "oop": "AcAd", "ip": "KcKd"})
    with Solver(spot, threads=1) as solver:
        if not kernels_ready():  # Only compiled here. A solve that is never looked at need not load it.
            from gtosolver.engine.kernels.preflop import compile_kernels
            from gtosolver.engine.quantal import QuantalRiver

            prior = partial(solver.average.strategy, dealt=())
            river = QuantalRiver(solver.tree.root, solver.isomorphism, solver.ranges, prior, lambda _: None)
            river.refine(1.0, NO_PROGRESS)
            compile_kernels()
    with suppress(OSError):
        _marker().touch()


def await_kernels(progress: ProgressToken) -> None:
    """Compile in another process, which neither holds the GIL nor delays a stop."""
    if kernels_ready():
        return
    with compile_in_child() as child:
        try:
            while child.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.1)
                progress.check()
        finally:
            child.kill()


def _marker() -> Path:
    """A file that says that the kernels were compiled for this machine."""
    setting = hashlib.sha256(repr([platform.node(), *map(os.environ.get, _CPU_SETTINGS)]).encode())
    return kernel_cache_folder() / f"ready-{setting.hexdigest()[:8]}"
