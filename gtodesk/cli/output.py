"""A command's output, warnings, error messages and exit codes.

Results go to standard output, and everything else to standard error. A program that cannot go on ends with
one message that names the cause.
"""

import errno
import io
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Annotated, Any

import typer

from gtosolver.engine import address_limit, address_limit_note, use_one_malloc_arena
from gtosolver.errors import Cancelled, InputError
from gtosolver.parsing import to_json_data

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

BAD_INPUT, INTERRUPTED = 2, 130

# Short of address space, numpy, LLVM and Qt abort as they load, so the limit has to be judged beforehand.
# These are the peaks of each with a small spot and a first compile, and a margin, in megabytes.
_WITH_NUMPY, _WITH_ENGINE = 200, 500
_MIN_MEGABYTES = {
    **dict.fromkeys(("solve", "show", "exploit", "simplify", "cost", "batch", "review", "upi"), _WITH_ENGINE),
    "image": 650,
    "selftest": 900,
    "window": 900,
}


class DialectName(Enum):
    """The names are those of `Dialect`."""

    PIO = "pio"
    GTO_PLUS = "gto+"
    TEXAS = "texassolver"
    NUMBERS = "numbers"


def print_json(result: Mapping[str, Any]) -> None:
    """One object. Arrays become lists, and NaN and infinities null."""
    typer.echo(json.dumps(to_json_data(result), allow_nan=False))


def print_facts(facts: Mapping[str, object]) -> None:
    """Names and values in two columns."""
    width = max(map(len, facts))
    for name, value in facts.items():
        typer.echo(f"{name:<{width}}  {value}")


def print_rows(rows: Sequence[Sequence[str]], align: Callable[[str, int], str] = str.rjust) -> None:
    """A table, after an empty line."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    typer.echo("\n" + "\n".join("  ".join(map(align, row, widths)).rstrip() for row in rows))


def printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else "?" for each in text)


def cell(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def prize_text(names: Iterable[str], prize_ev: Iterable[float]) -> str:
    return ", ".join(f"{name} {money:,.4f}" for name, money in zip(names, prize_ev, strict=True))


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        typer.echo(f"Warning: {message}", err=True)


def output_failure() -> OSError | None:
    """Why standard output takes no more, if it does not."""
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return raw.failure if isinstance(raw, _DeferredErrorStream) else None


@contextmanager
def failures_as_messages(program: str) -> Iterator[None]:
    """`program` is a command's name, or "window". Import what it needs inside the block."""
    _prepare_streams()
    try:
        check_address_space(program)
        try:
            yield
        except SystemExit as ending:
            if not ending.code:
                _check_output()
            raise
        _check_output()
    except InputError as error:
        _fail(f"{error.field}: {error}" if error.field else str(error))
    except MemoryError:
        _fail(f"There is too little memory to go on.{address_limit_note()}")
    except RuntimeError as error:
        if str(error) != "can't start new thread":
            raise
        _fail(f"The system refused another thread. Try fewer --threads.{address_limit_note()}")
    except (KeyboardInterrupt, Cancelled):
        sys.exit(INTERRUPTED)


def _fail(message: str) -> None:
    typer.echo(f"Error: {message}", err=True)
    sys.exit(BAD_INPUT)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None or stream is not getattr(sys, f"__{name}__"):
            continue
        if stream.isatty():
            stream.reconfigure(errors="replace")
        else:  # Windows would write a pipe or a file in its code page, and turn each \r\n into \r\r\n.
            outlet = io.BufferedWriter(_DeferredErrorStream(stream.fileno(), "w", closefd=False))
            setattr(sys, name, io.TextIOWrapper(outlet, "utf-8", "replace", "\n", line_buffering=True))


def _check_output() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()
    report_output_failure(output_failure())


def report_output_failure(failure: OSError | None) -> None:
    """A reader that has seen enough, such as `head`, is no failure. Windows calls it an invalid argument."""
    if failure is None or (sys.platform == "win32" and failure.errno == errno.EINVAL):
        return
    if not isinstance(failure, BrokenPipeError):
        raise InputError(f"Cannot write standard output: {failure.strerror}.")


def check_address_space(program: str) -> None:
    if (limit := address_limit()) is None:
        return
    needed = _MIN_MEGABYTES.get(program, _WITH_NUMPY)
    if limit < needed * 1e6:
        raise InputError(f"This needs at least {needed} MB of memory to start.{address_limit_note()}")
    use_one_malloc_arena()  # Or each thread would set 64 MB of the address space aside.


class _DeferredErrorStream(io.FileIO):
    """A redirected stream that keeps its first failure for later, so that a solve still gets saved."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)
