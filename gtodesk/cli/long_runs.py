"""What keeps the work of a long command from being lost."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gtosolver.errors import Cancelled, InputError
from gtosolver.files import atomic_write
from gtosolver.session.load import is_session


def check_output(output: Path, source: Path) -> None:
    """Before the solve, so that it is not wasted."""
    if output.exists() and output.samefile(source) and not is_session(source):
        raise InputError(f"Saving to {output} would replace the spot file: choose a name that ends in .gto.")
    with suppress(Cancelled), atomic_write(output):
        raise Cancelled  # It can be written, and stays as it is for now.


@contextmanager
def stopping_on_ctrl_c(stop: Callable[[], None]) -> Iterator[threading.Event]:
    """The first Ctrl-C asks for a stop, and another one interrupts as usual."""
    interrupted = threading.Event()

    def on_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupted.set()
        stop()

    usual = signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
