"""Rows of figures, held by column, for a table on screen, in a picture or in a CSV file."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gtosolver.arrays import AnyArray, Bools, Floats, Ints
from gtosolver.spot.tree import Action


class Kind(enum.Enum):
    """What a column holds, which decides how it is shown."""

    TEXT = enum.auto()
    CARDS = enum.auto()
    """Text in which cards such as `Qs` may be shown with their suit's symbol."""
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
    kind: Kind
    values: AnyArray
    meaning: str = ""
    action: int | None = None
    """The action that the column is about, if any."""

    @property
    def is_text(self) -> bool:
        return self.kind in (Kind.TEXT, Kind.CARDS)


def text_column(name: str, texts: Sequence[str], kind: Kind = Kind.TEXT, meaning: str = "") -> Column:
    return Column(name, kind, np.array(texts, object), meaning)


def action_columns(
    actions: Sequence[Action], kind: Kind, rows: Floats, name: str, meaning: str
) -> list[Column]:
    """A column for each action. `name` and `meaning` hold `{}` where its label goes."""
    return [
        Column(name.format(action.label), kind, row, meaning.format(action.label), index)
        for index, (action, row) in enumerate(zip(actions, rows, strict=True))
    ]


@dataclass(frozen=True, eq=False)
class Table:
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

    def take(self, rows: Ints) -> "Table":
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        faint = None if self.faint is None else self.faint[rows]
        sections = None if self.sections is None else self.sections[rows]
        return replace(self, columns=columns, faint=faint, sections=sections)

    def _keys(self, column: Column) -> Floats:
        if column.is_text:
            # Hands, cards and categories come in poker's order, which is of more use than the alphabet's.
            return -np.arange(len(self), dtype=float)
        if column.kind is Kind.MIX:
            return np.asarray(column.values @ np.arange(column.values.shape[1]), float)
        return column.values.astype(float)
