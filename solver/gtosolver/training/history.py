"""The player's history in SQLite: every decision, the spots that are due again, and where EV leaks.

A damaged file is set aside. Leaks and trends leave out the repeats of missed spots: being chosen as hard,
they would make progress look like decline.
"""

import enum
import itertools
import re
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.cards import cards_text
from gtosolver.cards.evaluator import Draw, MadeHand
from gtosolver.errors import InputError
from gtosolver.files import data_folder, database_failure
from gtosolver.game.bet_sizes import RIVER
from gtosolver.game.spot import Spot
from gtosolver.io.session import SESSION_SUFFIX
from gtosolver.io.store import STORED_SUFFIX
from gtosolver.parsing import MAX_STORED_NUMBER
from gtosolver.preflop.game import BIG_BLIND, MAX_PLAYERS
from gtosolver.reports.node_report import CATEGORIES, category_members
from gtosolver.reports.table import STREET_NAMES, csv_text_cell, rows_csv
from gtosolver.solution.view import NodeView
from gtosolver.training.drills import Grade, GradedDecision
from gtosolver.training.preflop_drills import PREFLOP, AnyHand, FlopHand, PreflopHand
from gtosolver.training.rule_drills import RuleHand

_Result = TypeVar("_Result")
_APPLICATION_ID = 0x47544F44  # "GTOD"
_CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")

# One step for each version. A released step never changes: a new version appends its own.
_MIGRATIONS = (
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
    (
        "ALTER TABLE decisions ADD COLUMN is_quick INTEGER",  # not known of earlier decisions
        "ALTER TABLE decisions ADD COLUMN chip_worth REAL",  # in money, and only in a tournament
    ),
    # A hand that began before the flop has a seat of the table, by number and by this name. Its line starts
    # there too, and has the flop as one word.
    ("ALTER TABLE decisions ADD COLUMN position TEXT",),
)
SCHEMA_VERSION = len(_MIGRATIONS)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

# SQLite lets a cell hold any type, and its own check does not look at values.
_TEXTS = {
    "sources": ("key", "title", "coalesce(path, '')"),
    "decisions": (
        *("street", "category", "draw", "kind", "grade", "source", "opponent", "board", "line", "hand"),
        *("action", "best", "coalesce(position, '')"),
    ),
    "misses": ("board", "line", "hand"),
}
_LARGE, _SMALL = MAX_STORED_NUMBER, 1 / MAX_STORED_NUMBER
_RULES = (
    *((table, f"typeof({cell}) = 'text'") for table, cells in _TEXTS.items() for cell in cells),
    ("decisions", "street != ''"),
    ("decisions", f"loss BETWEEN {-_LARGE} AND {_LARGE}"),
    ("decisions", f"starting_pot BETWEEN {_SMALL} AND {_LARGE}"),
    ("decisions", f"coalesce(nullif(big_blind, 0), 1) BETWEEN {_SMALL} AND {_LARGE}"),
    ("decisions", "coalesce(is_quick, 0) IN (0, 1)"),
    ("decisions", "coalesce(chip_worth, 0) BETWEEN 0 AND 1e100"),
    ("decisions", "time BETWEEN 0 AND 1e11"),
    ("decisions", f"grade IN {tuple(grade.value for grade in Grade)}"),
    *((table, f"seat IN {tuple(range(MAX_PLAYERS))}") for table in ("decisions", "misses")),
    ("misses", f"owed BETWEEN 1 AND {_LARGE}"),
)

_REPEATS_PER_MISS, _MAX_REPEATS = 2, 6
_MAX_LISTED, MAX_PAST_HANDS = 12, 500
_SAME_SPOT = " AND ".join(
    f"{key} = :{key}" for key in ("source", "opponent", "board", "seat", "line", "hand")
)
_SEAT = "coalesce(position, CASE seat WHEN 0 THEN 'OOP' ELSE 'IP' END)"
_EXPORT = f"""
    SELECT strftime('%Y-%m-%dT%H:%M:%SZ', time, 'unixepoch') AS time,
        min(id) OVER (PARTITION BY deal) AS deal, coalesce(title, '') AS source, opponent, board,
        lower({_SEAT}) AS seat, hand, line, street, category, draw, action, best,
        round(frequency, 4) AS frequency, grade, round(loss, 6) AS ev_lost, pot, starting_pot, big_blind,
        is_repeat AS repeat, CASE is_quick WHEN 1 THEN 'quick' WHEN 0 THEN 'exact' END AS solve,
        round(loss * chip_worth, 9) AS money_lost
    FROM decisions LEFT JOIN sources ON key = decisions.source ORDER BY id"""

TREND_WINDOW = 100
_MAX_POINTS = 400
_IS_MISS = f"grade NOT IN ('{Grade.BEST.value}', '{Grade.CORRECT.value}')"
# With one max(), SQLite takes the other columns from the row that has it.
_PAST_HANDS = f"""
    SELECT strftime('%Y-%m-%d %H:%M', time, 'unixepoch', 'localtime'), source, coalesce(title, ''), path,
        opponent, board, seat, line, hand, {_SEAT}, street, action, best, grade, sum(loss), big_blind,
        max(loss + (grade != '{Grade.BEST.value}') * 1e-9)
    FROM decisions LEFT JOIN sources ON key = source GROUP BY deal HAVING {_IS_MISS} OR NOT :only_misses
    ORDER BY decisions.id DESC LIMIT {MAX_PAST_HANDS}"""


class _Damaged(Exception):
    pass


class _Database:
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
                cause = database_failure(error, self.path)
                raise InputError(f"The trainer's results in {self.path} cannot be used: {cause}.") from error

    def _run(self, job: Callable[[sqlite3.Connection], _Result]) -> _Result:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                is_new = self._prepare(connection)
                result = job(connection)
                # Reading leaves the file as it was: even an empty commit may rewrite the header.
                if is_new or connection.total_changes:
                    connection.commit()
                return result
        except UnicodeDecodeError as error:  # SQLite's own message, quoting a garbled schema
            raise _Damaged(error) from error
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE or _is_misshapen(error):
                raise _Damaged(error) from error
            raise

    def _prepare(self, connection: sqlite3.Connection) -> bool:
        """Check the file and bring it up to date. Returns whether it was empty."""
        version, owner = (_pragma(connection, name) for name in ("user_version", "application_id"))
        is_empty = connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None
        if not is_empty and (owner != _APPLICATION_ID or version < 1):
            raise _Damaged("it is not a file of results")
        if not is_empty and version > SCHEMA_VERSION:
            raise InputError(
                f"The trainer's results in {self.path} were written by a newer GTO Desk. "
                "They are left as they are: update to use them."
            )
        if not self._is_checked and connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise _Damaged("it fails SQLite's check")
        if is_empty or version < SCHEMA_VERSION:
            for statement in itertools.chain(*_MIGRATIONS[0 if is_empty else version :]):
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        if not self._is_checked:
            _check_cells(connection)
        self._is_checked = True
        return is_empty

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
        "duplicate column",
        "error in table",
        "Could not decode",
        "unsupported file format",
    )
    return any(sign in str(error) for sign in signs)


class MissedSpot(NamedTuple):
    """A decision that comes back until it has been answered rightly `owed` more times."""

    board: str
    seat: int
    line: str
    hand: str
    owed: int


class RecentSource(NamedTuple):
    """A session or a batch that can be drilled."""

    key: str
    title: str
    path: Path

    @property
    def kind(self) -> str:
        """Told by the name, since the path may lead nowhere now. Only a folder's title is all of its name."""
        if self.path.name == self.title and self.path.suffix != SESSION_SUFFIX:
            return "report"
        return "stored" if self.path.suffix == STORED_SUFFIX else "session"


class PastHand(NamedTuple):
    """A hand, by its costliest decision."""

    time: str
    """Local, to the minute."""
    source: str
    title: str
    path: Path | None
    opponent: str
    spot: MissedSpot
    position: str
    street: str
    action: str
    best: str
    grade: Grade
    loss: float
    """Of the whole hand, in the spot's chips."""
    big_blind: float | None

    @property
    def board(self) -> str:
        """At the decision: the starting board, and the cards of its line."""
        return "".join((self.spot.board, *_CARD.findall(self.spot.line)))


def starting_board(spot: Spot) -> str:
    """What tells the flops of a batch apart."""
    return cards_text(spot.deck.board)


class TrainingHistory(_Database):
    """Every method blocks, and has reached the disk when it returns."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or data_folder() / "trainer.sqlite")

    def record(self, source: str, opponent: str, hand: AnyHand, decision: GradedDecision) -> None:
        """A hand that is graded by rules has no EV loss to count, so it is kept only if it is due again."""
        row = {"source": source, "opponent": opponent, **_row(hand, decision)}

        def write(connection: sqlite3.Connection) -> None:
            markers = ", ".join(f":{name}" for name in row)
            if not isinstance(hand, RuleHand):
                connection.execute(f"INSERT INTO decisions ({', '.join(row)}) VALUES ({markers})", row)
            if decision.grade.is_right:
                connection.execute(f"UPDATE misses SET owed = owed - 1 WHERE {_SAME_SPOT}", row)
                connection.execute(f"DELETE FROM misses WHERE owed < 1 AND {_SAME_SPOT}", row)
            else:
                connection.execute(
                    "INSERT INTO misses VALUES (:source, :opponent, :board, :seat, :line, :hand, "
                    f"{_REPEATS_PER_MISS}) ON CONFLICT (source, opponent, board, seat, line, hand) "
                    f"DO UPDATE SET owed = min(owed + {_REPEATS_PER_MISS}, {_MAX_REPEATS})",
                    row,
                )

        self.run(write)

    def misses(self, source: str, opponent: str) -> list[MissedSpot]:
        query = "SELECT board, seat, line, hand, owed FROM misses WHERE source = ? AND opponent = ?"
        return self.run(
            lambda connection: [MissedSpot(*row) for row in connection.execute(query, (source, opponent))]
        )

    def remember(self, key: str, title: str, path: Path | None) -> None:
        """Without a path, the one known before stays."""
        query = (
            "INSERT INTO sources VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE "
            "SET title = excluded.title, path = coalesce(excluded.path, path), used = excluded.used"
        )
        self.run(lambda connection: connection.execute(query, (key, title, path and str(path), time.time())))

    def known(self) -> list[RecentSource]:
        """The files and folders last drilled, newest first."""
        query = "SELECT key, title, path FROM sources WHERE path IS NOT NULL ORDER BY used DESC LIMIT ?"
        rows = self.run(lambda connection: connection.execute(query, (_MAX_LISTED,)).fetchall())
        return [RecentSource(key, title, Path(path)) for key, title, path in rows]

    def past_hands(self, only_misses: bool = False) -> list[PastHand]:
        """The last `MAX_PAST_HANDS`, newest first."""

        def past(row: Sequence[Any]) -> PastHand:
            path, spot = Path(row[3]) if row[3] else None, MissedSpot._make((*row[5:9], 1))
            return PastHand._make((*row[:3], path, row[4], spot, *row[9:13], Grade(row[13]), *row[14:16]))

        return self.run(lambda it: list(map(past, it.execute(_PAST_HANDS, {"only_misses": only_misses}))))

    def csv_text(self) -> str:
        """One row for each decision."""

        def write(connection: sqlite3.Connection) -> str:
            rows = connection.execute(_EXPORT)
            cells = ([csv_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
            return rows_csv(itertools.chain([[column[0] for column in rows.description]], cells))

        return self.run(write)


def _row(hand: AnyHand, decision: GradedDecision) -> dict[str, object]:
    view = decision.view
    action = view.actions[decision.action]
    row = {
        "time": time.time(),
        "deal": hand.seed,
        "seat": hand.seat,
        "line": view.line,
        "hand": hand.name(hand.seat),
        "kind": action.kind.value.title(),
        "action": action.word,
        "best": view.actions[decision.best].word,
        "frequency": float(decision.frequencies[decision.action]),
        "grade": decision.grade.value,
        "loss": decision.loss,
        "pot": view.pot,
        "is_repeat": hand.is_repeat,
        "chip_worth": _chip_worth(hand),
    }
    if isinstance(hand, PreflopHand):
        stakes = {"starting_pot": hand.game.pot / BIG_BLIND, "big_blind": 1}
        blanks = dict.fromkeys(("board", "category", "draw"), "")
        return row | stakes | blanks | {"street": PREFLOP, "position": hand.game.seats[hand.seat]}
    assert isinstance(view, NodeView)
    spot, members = hand.spot, category_members(view, hand.seat)[:, decision.hand]
    held = {
        type(each): each.value for each, is_held in zip(CATEGORIES.values(), members, strict=True) if is_held
    }
    row |= {
        "board": starting_board(spot),
        "street": STREET_NAMES[view.node.street],
        "category": held.get(MadeHand, ""),
        "draw": "" if view.node.street == RIVER else held.get(Draw, ""),
        "starting_pot": spot.money(spot.pot),
        "big_blind": spot.big_blind and spot.money(spot.big_blind),
        "is_quick": view.is_quick,
    }
    if isinstance(hand, FlopHand):
        line = f"{hand.preflop.position.line} {row['board']} {view.line}".strip()
        row |= {"seat": hand.preflop.seat, "position": spot.names[hand.seat], "line": line}
    return row


def _chip_worth(hand: AnyHand) -> float | None:
    if isinstance(hand, PreflopHand):
        return float(prizes.blind_worth[hand.seat]) if (prizes := hand.dealer.prizes) else None
    payoffs = hand.spot.tournament_payoffs
    return payoffs.chip_worth(hand.seat) / hand.spot.money(1) if payoffs else None


class LossUnit(enum.Enum):
    """What losses in different spots are measured in. Each value is a column of the decisions."""

    POTS = "starting_pot"
    BIG_BLINDS = "big_blind"


class LeakGrouping(enum.Enum):
    """Each value is an expression over the decisions, and is empty for those that it leaves out."""

    STREET = "street"
    ACTION = "kind"
    SEAT = _SEAT
    CATEGORY = "category"
    DRAW = f"replace(draw, '{Draw.NONE.value}', '')"
    DAY = "date(time, 'unixepoch', 'localtime')"


class Leak(NamedTuple):
    name: str
    decisions: int
    misses: int
    rate: float
    """The loss per hundred hands: of all hands, so that leaks add up, but for a day of that day's."""


@dataclass(frozen=True, eq=False)
class LeakReport:
    losses: Floats
    """Of each hand, oldest first."""
    leaks: dict[LeakGrouping, list[Leak]]
    """The costliest first, but days from the newest."""
    quick_decisions: int
    """How many of the decisions are known to have been graded by a quick solve."""
    tournament_decisions: int
    """How many were made in tournaments, where losses are in chips of equal worth."""

    @property
    def rate(self) -> float:
        return 100 * float(self.losses.mean())

    @property
    def decisions(self) -> int:
        return sum(leak.decisions for leak in self.leaks[LeakGrouping.STREET])

    @property
    def share_right(self) -> float:
        return 1 - sum(leak.misses for leak in self.leaks[LeakGrouping.STREET]) / self.decisions

    def trend(self) -> tuple[Floats, Floats]:
        """Numbers of hands played, and at each the loss per hundred over the last `TREND_WINDOW` hands."""
        sums, count = np.cumsum([0.0, *self.losses]), len(self.losses)
        first = min(10, (count + 1) // 2)  # a mean of fewer would only set the scale
        ends = np.unique(np.linspace(first, count, _MAX_POINTS).round().astype(int))
        starts = np.maximum(ends - TREND_WINDOW, 0)
        return ends.astype(float), 100 * (sums[ends] - sums[starts]) / (ends - starts)


def leak_report(history: TrainingHistory, unit: LossUnit) -> LeakReport | None:
    """None before the first hand. In big blinds, only spots that name one count."""
    loss, counted = f"sum(loss / {unit.value})", f"FROM decisions WHERE NOT is_repeat AND {unit.value} > 0"

    def leaks(connection: sqlite3.Connection, grouping: LeakGrouping, hands: int) -> list[Leak]:
        per, order = ("count(DISTINCT deal)", "1") if grouping is LeakGrouping.DAY else (hands, "4")
        rows = connection.execute(
            f"SELECT {grouping.value}, count(*), sum({_IS_MISS}), 100.0 * {loss} / {per} {counted} "
            f"AND {grouping.value} != '' GROUP BY 1 ORDER BY {order} DESC, 2 DESC"
        )
        return [Leak(*row) for row in rows]

    def read(connection: sqlite3.Connection) -> LeakReport | None:
        rows = connection.execute(f"SELECT {loss} {counted} GROUP BY deal ORDER BY min(id)").fetchall()
        if not rows:
            return None
        found = {each: leaks(connection, each, len(rows)) for each in LeakGrouping}
        kinds = connection.execute(f"SELECT count(nullif(is_quick, 0)), count(chip_worth) {counted}")
        return LeakReport(np.array(rows, float)[:, 0], found, *kinds.fetchone())

    return history.run(read)


@dataclass
class SittingScore:
    """The score of one sitting. Losses are in the user's chips."""

    grades: Counter[Grade] = field(default_factory=Counter)
    loss: float = 0.0
    money_lost: float = 0.0
    """The same in a tournament's prize money."""
    deals: set[int] = field(default_factory=set)

    def add(self, hand: AnyHand, decision: GradedDecision) -> None:
        self.grades[decision.grade] += 1
        self.loss += decision.loss
        self.money_lost += decision.loss * (_chip_worth(hand) or 0.0)
        self.deals.add(hand.seed)

    @property
    def share_right(self) -> float:
        return sum(count for grade, count in self.grades.items() if grade.is_right) / self.grades.total()

    @property
    def rate(self) -> float:
        """The loss per hundred hands."""
        return 100 * self.loss / len(self.deals)

    @property
    def money_rate(self) -> float:
        return 100 * self.money_lost / len(self.deals)
