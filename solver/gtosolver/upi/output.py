"""Replies and the solver's own announcements, which share one stream and never interrupt each other."""

import threading
import time
from collections.abc import Callable, Iterable

from gtosolver.solution.progress import Progress, State
from gtosolver.spot.spot import Spot
from gtosolver.upi.readings import results

_BLOCK_SECONDS = 5


class Output:
    def __init__(self, write: Callable[[str], None]) -> None:
        self.end_string: str | None = None
        self._write = write
        self._lock = threading.Lock()
        self._block_at = 0.0

    def reply(self, lines: Iterable[str]) -> None:
        self._send([*lines, self.end_string] if self.end_string else lines)

    def started(self) -> None:
        self._block_at = time.monotonic()
        self._send(["SOLVER: started"])

    def announce(self, spot: Spot, progress: Progress, failure: Exception | None) -> None:
        """A block of results now and then, and at the end one more and the reason for stopping."""
        has_ended = progress.state in (State.FINISHED, State.STOPPED, State.FAILED)
        is_due = progress.state is State.SOLVING and time.monotonic() > self._block_at + _BLOCK_SECONDS
        if progress.accuracy and (has_ended or is_due):
            self._block_at = time.monotonic()
            self.reply(["SOLVER:", *results(spot, progress.accuracy, progress.seconds)])
        if has_ended:
            reason = "required accuracy reached" if progress.converged else "requested"
            self._send([f"SOLVER: stopped ({error_line(failure) if failure else reason})"])

    def _send(self, lines: Iterable[str]) -> None:
        text = "".join(f"{line}\n" for line in lines)
        with self._lock:
            self._write(text)


def error_line(error: Exception) -> str:
    """One line. It ends in a full stop, as a client stops reading at any line that ends in its end string."""
    return f"ERROR: {' '.join(str(error).split()).removesuffix('.')}."
