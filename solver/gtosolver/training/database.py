"""The SQLite file of results: its schema, and what is done when it cannot be used."""

import itertools
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from gtosolver.errors import InputError
from gtosolver.nested import LARGEST_FIGURE

_Result = TypeVar("_Result")
_APPLICATION_ID = 0x47544F44  # "GTOD"

# One step for each version. A released step never changes: a new version appends its own.
_STEPS = (
    (
        """CREATE TABLE sources (
            key TEXT PRIMARY KEY, title TEXT NOT NULL, path TEXT, used REAL NOT NULL)""",
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, deal INTEGER NOT NULL, source TEXT NOT NULL,
            board TEXT NOT NULL, opponent TEXT NOT NULL, seat INTEGER NOT NULL, line TEXT NOT NULL,
            hand TEXT NOT NULL, street TEXT NOT NULL, category TEXT NOT NULL, draw TEXT NOT NULL,
            kind TEXT NOT NULL, action TEXT NOT NULL, best TEXT NOT NULL, frequency REAL NOT NULL,
            grade TEXT NOT NULL, loss REAL NOT NULL, pot REAL NOT NULL, starting_pot REAL NOT NULL,
            big_blind REAL, is_repeat INTEGER NOT NULL)""",
        """CREATE TABLE misses (
            source TEXT NOT NULL, opponent TEXT NOT NULL, board TEXT NOT NULL, seat INTEGER NOT NULL,
            line TEXT NOT NULL, hand TEXT NOT NULL, owed INTEGER NOT NULL,
            PRIMARY KEY (source, opponent, board, seat, line, hand))""",
    ),
)
VERSION = len(_STEPS)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

# SQLite lets a cell hold any type, and its own check does not look at values.
_TEXTS = {
    "sources": ("key", "title", "coalesce(path, '')"),
    "decisions": ("street", "category", "draw", "kind", "grade"),
    "misses": ("board", "line", "hand"),
}
_LARGE, _SMALL = LARGEST_FIGURE, 1 / LARGEST_FIGURE
_RULES = (
    *((table, f"typeof({cell}) = 'text'") for table, cells in _TEXTS.items() for cell in cells),
    ("decisions", "street != ''"),
    ("decisions", f"loss BETWEEN {-_LARGE} AND {_LARGE}"),
    ("decisions", f"starting_pot BETWEEN {_SMALL} AND {_LARGE}"),
    ("decisions", f"coalesce(nullif(big_blind, 0), 1) BETWEEN {_SMALL} AND {_LARGE}"),
    ("misses", "seat IN (0, 1)"),
    ("misses", f"owed BETWEEN 1 AND {_LARGE}"),
)


class _Damaged(Exception):
    pass


class Database:
    """Each job is one transaction on a connection of its own, so any thread may run one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.set_aside: list[Path] = []
        """Where damaged files were moved to. The user must be told."""
        self._lock = threading.Lock()
        self._is_checked = False

    def run(self, job: Callable[[sqlite3.Connection], _Result]) -> _Result:
        with self._lock:
            try:
                try:
                    return self._run(job)
                except _Damaged:
                    self._move_aside()
                    return self._run(job)
            except (OSError, UnicodeEncodeError, sqlite3.Error, _Damaged) as error:
                raise InputError(f"The trainer's results in {self.path} cannot be used: {error}.") from error

    def _run(self, job: Callable[[sqlite3.Connection], _Result]) -> _Result:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                has_migrated = self._prepare(connection)
                result = job(connection)
                if has_migrated or connection.total_changes:  # even an empty commit may rewrite the header
                    connection.commit()
                return result
        except UnicodeDecodeError as error:  # SQLite's own message, quoting a garbled schema
            raise _Damaged(error) from error
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE or _is_misshapen(error):
                raise _Damaged(error) from error
            raise

    def _prepare(self, connection: sqlite3.Connection) -> bool:
        """Check the file and bring it up to date. Returns whether that changed it."""
        version, owner = (_pragma(connection, name) for name in ("user_version", "application_id"))
        is_empty = connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None
        if not is_empty and (owner != _APPLICATION_ID or version < 1):
            raise _Damaged("it is not a file of results")
        if not is_empty and version > VERSION:
            raise InputError(
                f"The trainer's results in {self.path} were written by a newer GTO Desk. "
                "They are left as they are: update to use them."
            )
        if not self._is_checked and connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise _Damaged("it fails SQLite's check")
        if is_behind := is_empty or version < VERSION:
            for statement in itertools.chain(*_STEPS[0 if is_empty else version :]):
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {VERSION}")
        if not self._is_checked:
            _check_cells(connection)
        self._is_checked = True
        return is_behind

    def _move_aside(self) -> None:
        names = (self.path.with_stem(f"{self.path.stem}-damaged-{number}") for number in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        self.path.rename(aside)
        if (journal := Path(f"{self.path}-journal")).exists():
            journal.rename(f"{aside}-journal")
        self.set_aside.append(aside)


def _check_cells(connection: sqlite3.Connection) -> None:
    for table in _TEXTS:
        rules = " AND ".join(rule for name, rule in _RULES if name == table)
        if connection.execute(f"SELECT 1 FROM {table} WHERE ({rules}) IS NOT 1").fetchone():
            raise _Damaged(f"its {table} hold an impossible value")


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _is_misshapen(error: sqlite3.Error) -> bool:
    """Damage that SQLite reports only as a plain error."""
    signs = (
        "no such table",
        "no such column",
        "has no column",
        "Could not decode",
        "unsupported file format",
    )
    return any(sign in str(error) for sign in signs)
