"""A table as CSV."""

import csv
import io
import math
from collections.abc import Iterable

from gtosolver.solution.reports.table import Column, Kind, Table
from gtosolver.spot.amounts import rounded_text

_FORMULA_STARTS = ("=", "+", "-", "@")


def table_csv(table: Table, delimiter: str = ",") -> str:
    """Shares are fractions and money is in chips, whatever the screen shows. What is undefined is empty."""
    columns = [column for column in table.columns if column.kind is not Kind.MIX]
    headings = [as_text(column.name) for column in columns]
    return rows_csv([headings, *zip(*map(_cells, columns), strict=True)], delimiter)


def rows_csv(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """The cells as they are: pass users' words through `as_text` first."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_number(value: float, decimals: int = 6) -> str:
    return rounded_text(value, decimals) if math.isfinite(value) else ""


def as_text(text: str) -> str:
    """Keep a spreadsheet from running a user's words as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _cells(column: Column) -> list[str]:
    if column.is_text:
        return [as_text(text) for text in column.values]
    return [as_number(value) for value in column.values.tolist()]
