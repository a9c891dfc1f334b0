"""The file of hands and grades: its tables, its version, and transactions on it.

SQLite's write-ahead log lets the command and the window use it at once, and undoes whatever a kill or a full
disk leaves unfinished. A file that is damaged or newer is refused, and never written to.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, data_folder, database_failure, file_lock, make_folders

_Record = TypeVar("_Record")

SCHEMA_VERSION = 1
_APPLICATION_ID = 0x47544F48  # "GTOH"
_BUSY_SECONDS = 60
_CACHE_KILOBYTES = 64_000
_NOT_DAMAGE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_NOMEM),
    *(sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_TOOBIG),
)

_OF_HAND = "hand INTEGER NOT NULL REFERENCES hands ON DELETE CASCADE"
# Money is in big blinds, and streets count from 0 before the flop. A released statement never changes.
_SCHEMA = (
    """CREATE TABLE imports (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
        is_complete INTEGER NOT NULL)""",
    """CREATE TABLE skips (
        import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE, cause TEXT NOT NULL,
        count INTEGER NOT NULL, example TEXT NOT NULL, PRIMARY KEY (import, cause))""",
    # Its rows are short, since every list and total scans them. `edition` rises when grades are thrown away.
    """CREATE TABLE hands (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE, site TEXT NOT NULL,
        number TEXT NOT NULL, time TEXT NOT NULL, big_blind REAL NOT NULL, is_tournament INTEGER NOT NULL,
        is_raked INTEGER NOT NULL, hero TEXT NOT NULL, cards TEXT NOT NULL, holding TEXT NOT NULL,
        board TEXT NOT NULL, seat TEXT NOT NULL, seats TEXT NOT NULL, opponent TEXT NOT NULL,
        pot_kind TEXT NOT NULL, pot REAL NOT NULL, result REAL, choices INTEGER NOT NULL,
        edition INTEGER NOT NULL DEFAULT 0, is_placed INTEGER NOT NULL DEFAULT 0,
        is_waiting INTEGER NOT NULL DEFAULT 1, cost REAL, reason TEXT NOT NULL DEFAULT '',
        caveat TEXT NOT NULL DEFAULT '')""",
    f"""CREATE TABLE histories (
        {_OF_HAND} PRIMARY KEY, file TEXT NOT NULL, data BLOB NOT NULL, structure TEXT)""",
    f"""CREATE TABLE brought (
        {_OF_HAND}, import INTEGER NOT NULL, PRIMARY KEY (hand, import)) WITHOUT ROWID""",
    f"""CREATE TABLE decisions (
        {_OF_HAND}, step INTEGER NOT NULL, street INTEGER NOT NULL, pot_kind TEXT NOT NULL,
        facing TEXT NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL, best TEXT NOT NULL, frequency REAL,
        grade TEXT NOT NULL, cost REAL, reason TEXT NOT NULL, caveat TEXT NOT NULL, game TEXT NOT NULL,
        line TEXT NOT NULL, PRIMARY KEY (hand, step)) WITHOUT ROWID""",
    """CREATE TABLE players (
        id INTEGER PRIMARY KEY AUTOINCREMENT, site TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (site, name))""",
    # A heads-up flop. `oop` and `ip` are players, or NULL for the hero.
    f"""CREATE TABLE flops (
        {_OF_HAND} PRIMARY KEY, oop INTEGER, ip INTEGER, is_raked INTEGER NOT NULL, lot INTEGER NOT NULL,
        is_watched INTEGER NOT NULL, left_out TEXT NOT NULL)""",
    # An opponent's preflop decision, with how often the solver's range folds there, and raises.
    f"""CREATE TABLE seen (
        {_OF_HAND}, step INTEGER NOT NULL, player INTEGER NOT NULL, facing INTEGER NOT NULL,
        taken INTEGER NOT NULL, folds REAL NOT NULL, raises REAL NOT NULL,
        PRIMARY KEY (hand, step)) WITHOUT ROWID""",
    f"""CREATE TABLE trails (
        {_OF_HAND}, side INTEGER NOT NULL, player INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (hand, side))""",
)


class Damaged(Exception):
    """What was read from the file makes no sense. A transaction turns it into an `InputError`."""


class HandDatabase:
    """Each transaction has a connection of its own, so any thread may run one. All of them block."""

    def __init__(self, path: AnyPath | None = None) -> None:
        self.path = data_folder() / "hands.sqlite" if path is None else Path(path)
        self._is_checked = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One state of the file, whatever is written meanwhile. Without a file, the tables are empty."""
        with self._errors_explained():
            if os.path.exists(self.path):
                with self._connected() as connection:
                    connection.execute("BEGIN")
                    if self._has_tables(connection):
                        yield connection
                        return
            with closing(_empty()) as connection:
                yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it has reached the disk when the block ends well. Otherwise none of it has."""
        make_folders(self.path.parent)
        with self._errors_explained(), self._connected() as connection:
            if not self._is_checked:
                self._prepare(connection)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("BEGIN IMMEDIATE")
            if not self._has_tables(connection):
                _create(connection)
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None)) as connection:
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            yield connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        """Before the first write. A change of journal does not wait for another's, so they take turns."""
        with file_lock(self.path):
            connection.execute("BEGIN")
            self._has_tables(connection)
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise Damaged("it fails SQLite's check")
            connection.execute("ROLLBACK")
            connection.execute("PRAGMA journal_mode = WAL")
        self._is_checked = True

    def _has_tables(self, connection: sqlite3.Connection) -> bool:
        if not (tables := _tables(connection)):
            return False
        owner, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if owner != _APPLICATION_ID:
            raise InputError(f"{self.path} is not a file of hands. It is left as it is: move it away.")
        if version > SCHEMA_VERSION:
            raise InputError(
                f"The hands in {self.path} were stored by a newer GTO Desk. "
                "They are left as they are: update to use them."
            )
        if tables != _own_tables():
            raise Damaged("its tables are not those of its version")
        return True

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, Damaged, msgspec.DecodeError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
                raise InputError(
                    f"The hands in {self.path} cannot be used: {database_failure(error, self.path)}. "
                    "Nothing that was stored is lost."
                ) from error
            raise InputError(
                f"The hands in {self.path} are damaged: {error}. The file is left as it is. "
                "Move it away, and import the histories again."
            ) from error


def records(
    connection: sqlite3.Connection, kind: type[_Record], query: str, values: Sequence[Any] = ()
) -> Iterator[_Record]:
    """A query's rows as tuples of that type. SQLite lets a cell hold anything, so each is checked."""
    return (msgspec.convert(row, kind, strict=False) for row in connection.execute(query, values))


def storable(text: str) -> str:
    """A file's name may hold bytes that are no text."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _create(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _empty() -> sqlite3.Connection:
    _create(connection := sqlite3.connect(":memory:"))
    return connection


def _tables(connection: sqlite3.Connection) -> set[str]:
    """Indexes and statistics that a user's own tool has added do no harm."""
    query = "SELECT sql FROM sqlite_master WHERE type IN ('table', 'trigger') AND name NOT LIKE 'sqlite%'"
    return {"".join(str(sql).split()) for (sql,) in connection.execute(query)}


@cache
def _own_tables() -> set[str]:
    with closing(_empty()) as connection:
        return _tables(connection)
