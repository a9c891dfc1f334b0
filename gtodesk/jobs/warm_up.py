"""Gets the solver ready while the user sets up, so that pressing Solve starts at once."""

import subprocess
from contextlib import suppress

from PySide6.QtCore import QObject

from gtodesk.jobs.task import Context, Task
from gtodesk.state.desk import Desk
from gtosolver.engine import warmup


def warm_up(owner: QObject, desk: Desk) -> Task:
    """On the first run, compile the kernels in a child process. Then load them, and release the queue."""
    task = Task(owner, _compile_and_load)
    task.ending.connect(lambda: desk.set_compiling(False))
    return task


def _compile_and_load(context: Context) -> None:
    if not warmup.kernels_ready():
        with warmup.compile_in_child() as child:
            try:
                while child.poll() is None:
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(0.1)
                    context.check()
            finally:
                child.kill()
    warmup.load_kernels()
