"""`gtodesk upi`: PioSOLVER's text protocol (UPI) on standard input and output.

One client kills a solver that takes a second over its greeting or over `set_end_string`, so both are answered
before anything slow is imported.
"""

import io
import locale
import logging
import os
import signal
import sys
from contextlib import closing, suppress

from gtosolver.upi import GREETING, Interpreter, read_lines

_STANDARD_OUTPUT = 1


def command() -> None:
    """Speak PioSOLVER's text protocol on standard input and output."""
    outlet = _Outlet()  # gtodesk-upi starts here.
    with suppress(BrokenPipeError):
        outlet.write(GREETING)
    interpreter = Interpreter(outlet.write)
    lines = map(_decoded, read_lines(io.TextIOWrapper(sys.stdin.buffer, "utf-8", errors="surrogateescape")))
    try:
        line = next(lines, "")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    if line.startswith("set_end_string "):
        interpreter.run(line)
        line = ""
    from gtodesk.cli.output import failures_as_messages, report_output_failure

    with failures_as_messages("upi"), closing(interpreter):
        logging.getLogger().addHandler(_ErrorLog(logging.WARNING))
        logging.captureWarnings(True)
        interpreter.run(line)
        while not interpreter.has_exited and (line := next(lines, "")):
            interpreter.run(line)
        report_output_failure(outlet.failure)


def _decoded(line: str) -> str:
    """On Windows, clients write in the system's code page. Read as UTF-8, two names could become one."""
    data = line.encode(errors="surrogateescape")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(locale.getencoding(), "replace")


class _Outlet:
    """Standard output, with no buffer."""

    failure: OSError | None = None

    def write(self, text: str) -> None:
        data = memoryview(text.encode(errors="replace"))
        try:
            while data:
                data = data[os.write(_STANDARD_OUTPUT, data) :]
        except OSError as error:
            self.failure = error
            raise BrokenPipeError from error


class _ErrorLog(logging.Handler):
    """Clients never read standard error, so enough tracebacks there would block us, and them."""

    def emit(self, record: logging.LogRecord) -> None:
        from gtodesk.diagnostics import write_to_log

        write_to_log(self.format(record))
