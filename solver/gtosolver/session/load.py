"""Opening a session. Only the header and the index are read until a node is asked for."""

from typing import Any, TypeVar

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, open_to_read
from gtosolver.session.container import MAGIC, Reader
from gtosolver.session.session import SUFFIX, Extra, Session
from gtosolver.session.stored import StoredSolution
from gtosolver.solution.play import Play, as_play
from gtosolver.spot.reading import with_percent_signs

_Value = TypeVar("_Value")


def is_session(path: AnyPath) -> bool:
    """Whether a file is meant to be a session, by its name or its first bytes."""
    if str(path).lower().endswith(SUFFIX):
        return True
    with open_to_read(path) as file:
        return file.seekable() and file.read(len(MAGIC)) == MAGIC


def open_session(path: AnyPath) -> Session:
    reader = Reader(path)
    index = reader.index
    with reader.parsing():
        inputs = _expect(dict, index["inputs"])
        return Session(
            inputs=inputs if "inputs_version" in index else with_percent_signs(inputs),
            solution=_solution(reader, index["solution"]),
            line=_expect(str, index["line"]),
            notes={line: _expect(str, note) for line, note in index["notes"].items()},
            extras=tuple(
                Extra(_expect(str, extra["name"]), extra["data"], _solution(reader, extra["solution"]))
                for extra in index["extras"]
            ),
        )


def open_solution(path: AnyPath) -> Play:
    """A session's solve."""
    solution = open_session(path).solution
    if solution is None:
        raise InputError(f"{path} holds a spot that has not been solved yet.")
    return as_play(solution)


def _solution(reader: Reader, entry: Any) -> StoredSolution | None:
    return None if entry is None else StoredSolution(reader, entry)


def _expect(kind: type[_Value], value: object) -> _Value:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value
