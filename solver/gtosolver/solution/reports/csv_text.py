"""A table as CSV."""

import csv
import io
import math

from gtosolver.solution.reports.table import Column, Kind, Table

_FORMULA_STARTS = ("=", "+", "-", "@")


def table_csv(table: Table, delimiter: str = ",") -> str:
    """Shares are fractions and money is in chips, whatever the screen shows. What is undefined is empty."""
    columns = [column for column in table.columns if column.kind is not Kind.MIX]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(as_text(column.name) for column in columns)
    writer.writerows(zip(*map(_cells, columns), strict=True))
    return text.getvalue()


def as_text(text: str) -> str:
    """Keep a spreadsheet from running a user's words as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _cells(column: Column) -> list[str]:
    if column.is_text:
        return [as_text(text) for text in column.values]
    return [_number(value) for value in column.values.tolist()]


def _number(value: float) -> str:
    return f"{value:z.6f}".rstrip("0").removesuffix(".") if math.isfinite(value) else ""
