"""`gtodesk upi`: PioSOLVER's text protocol on standard input and output."""

import io
import sys
from contextlib import closing, suppress

from gtosolver.upi.interpreter import Interpreter


def command() -> None:
    """Speak PioSOLVER's text protocol on standard input and output."""
    with closing(Interpreter(_write)) as interpreter, suppress(BrokenPipeError):
        for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8", errors="replace"):
            interpreter.run(line)
            if interpreter.has_exited:
                break


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()
