"""Report tables: rows of numbers, held by column, for the screen, a picture or a CSV file."""

import csv
import enum
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Floats, Ints
from gtosolver.game.actions import Action
from gtosolver.game.bet_sizes import STREET_KEYS, rounded_text

_FORMULA_STARTS = ("=", "+", "-", "@")

STREET_NAMES = tuple(key.title() for key in STREET_KEYS)

COLUMN_HELP = {
    "Combos": "Combos that reach this node, each counted by its weight and by how often it plays this way.",
    "Share": "The share of the range's combos.",
    "Strategy": "How often each action is taken. The largest bet is on the left, and folding on the right.",
    "Equity": "The share of the pot won at a showdown against the opposing range here, with no more betting.",
    "EV": "Expected value from this node on. Folding now is worth 0.",
    "EQR": "Equity realisation: EV divided by equity times the pot. Above 100%, the play gains.",
}


class ColumnKind(enum.Enum):
    """What a column holds, which decides how it is shown."""

    TEXT = enum.auto()
    CARDS = enum.auto()
    """Text in which cards such as `Qs` may be shown with their suit's symbol."""
    GRADE = enum.auto()
    """The label of a trainer's grade, or empty."""
    MIX = enum.auto()
    """(rows, actions): a strategy bar. CSV leaves it out."""
    NUMBER = enum.auto()
    SHARE = enum.auto()
    SHARE_CHANGE = enum.auto()
    MONEY = enum.auto()
    MONEY_CHANGE = enum.auto()


@dataclass(frozen=True, eq=False)
class Column:
    """Shares are fractions, money is in chips, and NaN stands for what is undefined."""

    name: str
    kind: ColumnKind
    values: AnyArray
    meaning: str = ""
    action: int | None = None
    """The action that the column is about, if any."""

    @property
    def is_text(self) -> bool:
        return self.kind in (ColumnKind.TEXT, ColumnKind.CARDS, ColumnKind.GRADE)


def text_column(
    name: str, texts: Sequence[str], kind: ColumnKind = ColumnKind.TEXT, meaning: str = ""
) -> Column:
    return Column(name, kind, np.array(texts, object), meaning)


def estimated(column: Column, is_quick: bool) -> Column:
    """Marked in its heading if it comes from a quick solve, since a picture or a CSV file is read alone."""
    if not is_quick:
        return column
    return replace(
        column, name=f"{column.name} (est.)", meaning=f"{column.meaning} A quick solve's estimate."
    )


def action_columns(
    actions: Sequence[Action], kind: ColumnKind, rows: Floats, name: str, meaning: str
) -> list[Column]:
    """A column for each action. `name` and `meaning` hold `{}` where its label goes."""
    return [
        Column(name.format(action.label), kind, row, meaning.format(action.label), index)
        for index, (action, row) in enumerate(zip(actions, rows, strict=True))
    ]


@dataclass(frozen=True, eq=False)
class ReportTable:
    columns: tuple[Column, ...]
    actions: tuple[Action, ...] = ()
    totals: int = 0
    """The number of leading rows that sum up the others, and stay on top when sorting."""
    faint: Bools | None = None
    """The rows that are never reached. In a table with totals, they sort below the rows that count."""
    sections: Ints | None = None
    """A number for each row. Rows sort within their section."""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def column(self, name: str) -> AnyArray:
        return {column.name: column.values for column in self.columns}[name]

    def is_faint(self, row: int) -> bool:
        return self.faint is not None and bool(self.faint[row])

    def starts_section(self, row: int) -> bool:
        return self.sections is not None and row > 0 and bool(self.sections[row] != self.sections[row - 1])

    def order(self, column: int | None, descending: bool = False) -> Ints:
        """The rows sorted by a column, or as they are. Undefined values come last either way."""
        keys = np.arange(len(self), dtype=float) if column is None else self._keys(self.columns[column])
        faint = np.zeros(len(self), bool) if self.faint is None or not self.totals else self.faint
        is_detail = np.arange(len(self)) >= self.totals
        sections = np.zeros(len(self), int) if self.sections is None else self.sections
        return np.lexsort((-keys if descending else keys, faint & is_detail, sections, is_detail))

    def take(self, rows: Ints) -> "ReportTable":
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        faint = None if self.faint is None else self.faint[rows]
        sections = None if self.sections is None else self.sections[rows]
        return replace(self, columns=columns, faint=faint, sections=sections)

    def _keys(self, column: Column) -> Floats:
        if column.is_text:
            # Hands, cards and categories come in poker's order, which is of more use than the alphabet's.
            return -np.arange(len(self), dtype=float)
        if column.kind is ColumnKind.MIX:
            return np.asarray(column.values @ np.arange(column.values.shape[1]), float)
        return column.values.astype(float)


def table_csv(table: ReportTable, delimiter: str = ",") -> str:
    """Shares are fractions and money is in chips, whatever the screen shows. What is undefined is empty."""
    columns = [column for column in table.columns if column.kind is not ColumnKind.MIX]
    headings = [csv_text_cell(column.name) for column in columns]
    return rows_csv([headings, *zip(*map(_cells, columns), strict=True)], delimiter)


def rows_csv(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """The cells as they are: pass users' words through `csv_text_cell` first."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def csv_number_cell(value: float, decimals: int = 6) -> str:
    return rounded_text(value, decimals) if math.isfinite(value) else ""


def csv_text_cell(text: str) -> str:
    """Keep a spreadsheet from running a user's words as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _cells(column: Column) -> list[str]:
    if column.is_text:
        return [csv_text_cell(text) for text in column.values]
    return [csv_number_cell(value) for value in column.values.tolist()]
