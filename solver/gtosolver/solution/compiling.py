"""Waiting for the kernels to be compiled, in a way that can be given up."""

import subprocess
from collections.abc import Callable
from contextlib import suppress

from gtosolver.engine import warmup


def await_kernels(check_wanted: Callable[[], object]) -> None:
    """Compile in another process, which neither holds the GIL nor delays a stop. `check_wanted` may raise."""
    if warmup.kernels_ready():
        return
    with warmup.compile_in_child() as child:
        try:
            while child.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.1)
                check_wanted()
        finally:
            child.kill()
