"""Spreadsheet text: rows and numbers as they are saved and copied, for payoff tables and flop lists."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.files import clean_text

TOTAL_LABEL = re.compile(r"((grand )?totals?|sum|average|avg|mean):?", re.IGNORECASE)

_LARGEST = 10**12
_SAMPLE_CHARACTERS = 10_000
# Excel's word on the delimiter, and the fence around text from a chat or a forum.
_NO_CELLS = re.compile(r'\A *"?sep=(.).*|^```\w*$', re.IGNORECASE | re.MULTILINE)
_ORNAMENTS = str.maketrans("−–％", "--%", "$€£¥")
# No pattern may retry from each digit or space of a run: a long cell would take minutes.
_SPACING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))|(?<=[+-])\s+|(?<!\s)\s+(?=%)")
_NUMBERS = {
    (mark, group): re.compile(
        rf"[+-]?([1-9]\d{{0,2}}(\{group}\d{{3}})+(\{mark}\d*)?|(\d+(\{mark}\d*)?|\{mark}\d+)(e[+-]?\d\d?)?)%?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, group in ((".", ","), (",", "."))
}
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?%?")  # most cells, which need no closer look


class CellNumber(NamedTuple):
    """`55%` has the value 0.55."""

    value: Decimal
    is_percent: bool


class NumberFormat(NamedTuple):
    """How to read a number that could have either mark, like 1,500. A mark in `in_doubt` is refused there."""

    decimal: str = "."
    in_doubt: str = ","

    @classmethod
    def of(cls, cells: Iterable[str], delimiter: str) -> "NumberFormat":
        """A table's other numbers settle it, if they agree."""
        parts = {part for cell in cells for part in cell.split("/") if "," in part or "." in part}
        if delimiter != ";" and all(map(_PLAIN.fullmatch, parts)):  # the usual case, and quick
            return cls()
        marks = {mark for found in map(_readings, parts) if len(found) == 1 for mark in found}
        if len(marks) == 1:
            return cls(marks.pop(), "")
        # Semicolons part the cells where the comma may be the decimal mark, so there a point is in doubt too.
        return cls(".", ".," if delimiter == ";" else ",")

    def plain(self, text: str) -> str:
        """A number with a decimal point and no ornaments. An error reads on from the quoted text."""
        if self.decimal == "." and "." not in self.in_doubt and _PLAIN.fullmatch(text):
            return text
        found = _readings(text)
        if not found:
            raise InputError("is not a number")
        if len(set(found.values())) > 1 and any(mark in text for mark in self.in_doubt):
            grouped, decimal = sorted(found.values(), key=len)
            sure = _without_three_decimals(decimal) if "." in self.in_doubt else decimal
            raise InputError(f"can be read two ways: write {grouped} or {sure}")
        return found.get(self.decimal) or found.popitem()[1]

    def number(self, text: str) -> CellNumber:
        plain = self.plain(text)
        is_percent = plain.endswith("%")
        value = Decimal(plain.removesuffix("%")).scaleb(-2 * is_percent)
        if abs(value) > _LARGEST:
            raise InputError(f"is too large: the limit is {_LARGEST:,}")
        return CellNumber(value, is_percent)


_ALONE = NumberFormat()


def parse_cell_number(text: str) -> CellNumber:
    """One number that has no table around it."""
    return _ALONE.number(text)


def is_numeric(cell: str) -> bool:
    """Whether the cell holds a number, or several with slashes between them."""
    return all(_PLAIN.fullmatch(part) or _readings(part) for part in cell.split("/"))


def read_rows(text: str, delimiter: str = "") -> tuple[dict[int, list[str]], str]:
    """Each row's cells by the number of its line, without the empty ones at its end; and the delimiter."""
    stated = _NO_CELLS.match(text := clean_text(text))
    text = _NO_CELLS.sub("", text)

    def fit(delimiter: str) -> tuple[bool, int, int, bool]:
        rows = [row for row in _split(text[:_SAMPLE_CHARACTERS], delimiter).values() if len(row) > 1]
        numbered = sum(any(map(is_numeric, row)) for row in rows)
        # Decimal commas split into numbers too, so a comma wins only where the others find under two rows.
        return delimiter != "," and numbered > 1, numbered, len(rows), delimiter in text

    delimiter = (stated and stated[1]) or delimiter or max("\t;,|", key=fit)
    return _split(text, delimiter), delimiter


def _split(text: str, delimiter: str) -> dict[int, list[str]]:
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = {reader.line_num: [cell.strip() for cell in row] for row in reader}  # noqa: B035
    except (csv.Error, ValueError) as error:
        raise InputError(f"The table cannot be read: {error}.") from None
    for row in rows.values():
        while row and not row[-1]:
            row.pop()
    return rows


def _without_three_decimals(number: str) -> str:
    """The same number, in a spelling that cannot be thousands: 12.5 for 12.500, and 1.1250 for 1.125."""
    shorter = re.sub(r"(?<=\d)0{1,2}(?=%?$)", "", number)
    return shorter if shorter != number else re.sub(r"(?<=\d)(?=%?$)", "0", number)


def _readings(text: str) -> dict[str, str]:
    """The plain spelling of a number, by each decimal mark that it can be read with."""
    text = _SPACING.sub("", text.translate(_ORNAMENTS).strip().removeprefix("'"))
    if text.startswith("(") and text.endswith(")"):  # an accountant's loss
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1]
    return {
        mark: text.replace(group, "").replace(mark, ".")
        for (mark, group), pattern in _NUMBERS.items()
        if pattern.fullmatch(text)
    }
