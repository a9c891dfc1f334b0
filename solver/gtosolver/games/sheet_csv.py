"""Tables as spreadsheets save and copy them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from gtosolver.errors import InputError
from gtosolver.files import clean_text
from gtosolver.games.cells import decimal_mark, is_ambiguous, is_numeric, parse_number, tidy
from gtosolver.games.sheet import Sheet, check_size, quoted
from gtosolver.solution.reports.csv_text import rows_csv

_Rows = list[list[str]]

_DELIMITERS = "\t;,|"
_STATED_DELIMITER = re.compile(r'\A\s*"?sep=(.)"?.*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 10_000
_TOTAL = re.compile(r"((grand )?totals?|sum|average|avg|mean):?", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t]")


def parse_sheet(text: str) -> Sheet:
    """Read a table whose first row and column are names, passing over titles, notes and blank rows."""
    rows, delimiter = _split(text)
    has_margin = not any(row[0] for row in rows if len(row) > 1)
    rows = _without_notes(_without_blank_columns(rows))
    header, *body = _without_blank_columns(rows[_header_index(rows) :]) if rows else [[]]
    body = [row or [""] for row in body]  # A lone cell in an otherwise blank column is gone.
    if len(header) < 2 or not body:
        raise InputError("No table was found: it needs a row of names, then a name and numbers on each row.")
    if is_numeric(header[0]) and all(map(is_numeric, header[1:])):
        raise InputError(
            f"The first row and column must name the strategies, but the first cell is {quoted(header[0])}."
        )
    _refuse_missing_names(header, body, has_margin)
    check_size(len(body), len(header) - 1)
    for row in body:
        _check_length(row, header)
    mark = _decimal_mark(body, delimiter)
    sheet = Sheet(
        tuple(_unguarded(row[0]) for row in body),
        tuple(map(_unguarded, header[1:])),
        tuple(tuple(tidy(_unguarded(cell), mark) for cell in row[1:]) for row in body),
    )
    if mark is None and delimiter == ";":
        _refuse_points_in_doubt(sheet)
    return _without_totals(sheet)


def parse_pasted(text: str) -> Sheet | _Rows:
    """A whole table, if the text has a row of names; otherwise a block of cells."""
    lines = [line.strip() for line in clean_text(text).split("\n") if line.strip()]
    if not lines:
        raise InputError("There is nothing to paste.")
    rows = [[line] for line in lines] if all(map(is_numeric, lines)) else _split(text)[0]
    rows = [row for row in rows if row]
    if len(rows) > 1 and max(map(len, rows)) > 1 and not any(is_numeric(row[0]) for row in rows[:2]):
        return parse_sheet(text)
    if len(rows) > 1 and not rows[0][0] and len(rows[0]) > 1 and not is_numeric(rows[0][1]):
        return parse_sheet(text)
    mark = decimal_mark(cell for row in rows for cell in row)
    return [[tidy(cell, mark) for cell in row] for row in rows] or [[""]]


def sheet_text(sheet: Sheet, delimiter: str = ",") -> str:
    body = [(name, *cells) for name, cells in zip(sheet.rows, sheet.cells, strict=True)]
    return block_text([("", *sheet.columns), *body], delimiter)


def block_text(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    return rows_csv(
        ([cell if is_numeric(cell) else _guarded(cell) for cell in row] for row in rows), delimiter
    )


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _split(text: str) -> tuple[_Rows, str]:
    text = clean_text(text)
    if stated := _STATED_DELIMITER.match(text):
        return _rows(text[stated.end() :], stated[1]), stated[1]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = _rows(text[:_SAMPLE_CHARACTERS], delimiter)
        return sum(any(map(is_numeric, row[1:])) for row in rows), sum(len(row) > 1 for row in rows[:1])

    # Decimal commas split into numbers too, so a comma wins only where the others find fewer than two rows.
    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best = max(
        _DELIMITERS, key=lambda delimiter: (delimiter != "," and fits[delimiter][0] > 1, fits[delimiter])
    )
    return _rows(text, best), best


def _rows(text: str, delimiter: str) -> _Rows:
    """Each row's cells, without the empty ones at its end."""
    try:
        lines = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except (csv.Error, ValueError) as error:
        raise InputError(f"The table cannot be read: {error}.") from None
    rows = [[cell.strip() for cell in line] for line in lines]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _without_blank_columns(rows: _Rows) -> _Rows:
    used = {index for row in rows if sum(map(bool, row)) > 1 for index, cell in enumerate(row) if cell}
    if not used:
        return rows
    return [[cell for index, cell in enumerate(row) if index in used or index > max(used)] for row in rows]


def _without_notes(rows: _Rows) -> _Rows:
    """Drop blank rows, comments, and lines of text that a blank row sets off below the table."""
    last = max((index for index, row in enumerate(rows) if any(map(is_numeric, row[1:]))), default=len(rows))
    end = next((index for index in range(last, len(rows)) if not any(rows[index])), len(rows))
    if any(len(row) > 1 for row in rows[end:]):
        end = len(rows)
    return [row for row in rows[:end] if any(row) and not (len(row) == 1 and row[0].startswith("#"))]


def _header_index(rows: _Rows) -> int:
    """Where the names of the columns are. Rows above them are titles."""
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    index = next(index for index, row in enumerate(rows) if len(row) >= usual)
    if rows[index][0] and any(map(is_numeric, rows[index][1:])):
        # Payoffs, unless the names are numbers. Several cells just above are a header that falls short.
        return index - 1 if index and len(rows[index - 1]) > 1 else index
    while index + 2 < len(rows) and _is_names(rows[index + 1]) and not rows[index + 1][0]:
        index += 1
    return index


def _is_names(row: list[str]) -> bool:
    return len(row) > 1 and not any(map(is_numeric, row[1:]))


def _refuse_missing_names(header: list[str], body: _Rows, has_margin: bool) -> None:
    """Numbers can name strategies, but not where they look like the first column of payoffs."""
    names = [row[0] for row in body]
    if header[0] and all(map(is_numeric, names)) and (has_margin or any(name[0] == "-" for name in names)):
        raise InputError(
            f"The rows need names, but the first starts with {quoted(names[0])}, under {quoted(header[0])}. "
            "If these numbers are the names, leave the cell above them empty."
        )


def _without_totals(sheet: Sheet) -> Sheet:
    """A last row or column that is named as a sum or a mean of the others, and is one, is no strategy."""
    height, width = sheet.shape
    rows = [height - 1] if _sums_up(sheet.rows[-1], zip(*sheet.cells, strict=True)) else []
    columns = [width - 1] if _sums_up(sheet.columns[-1], sheet.cells) else []
    return sheet.without(rows, columns)


def _sums_up(name: str, lines: Iterable[Sequence[str]]) -> bool:
    if not _TOTAL.fullmatch(name):
        return False
    try:
        numbers = [[parse_number(cell).value for cell in line] for line in lines]
    except InputError:
        return False

    def matches(line: list[Decimal], divisor: int) -> bool:
        rounding = Decimal(1).scaleb(int(line[-1].as_tuple().exponent)) / 2
        return abs(sum(line[:-1], Decimal()) / divisor - line[-1]) <= rounding

    others = len(numbers[0]) - 1
    return others > 1 and any(all(matches(line, divisor) for line in numbers) for divisor in (1, others))


def _check_length(row: list[str], header: list[str]) -> None:
    name = quoted(row[0])
    if len(row) > len(header):
        extra = next(cell for cell in row[len(header) :] if cell)
        raise InputError(
            f"The table is ragged: row {name} holds {quoted(extra)} after column {quoted(header[-1])}."
        )
    if len(row) < len(header):
        raise InputError(
            f'The table is ragged: the cell in row {name}, column {quoted(header[len(row)])} is empty (""). '
            f"The row ends with {quoted(row[-1])}."
        )


def _decimal_mark(body: _Rows, delimiter: str) -> str | None:
    cells = [cell for row in body for cell in row[1:]]
    mark = decimal_mark(cells)
    # Spreadsheets part cells by semicolons where the comma is taken for decimals.
    if mark is None and delimiter == ";" and not any("." in cell for cell in cells):
        return ","
    return mark


def _refuse_points_in_doubt(sheet: Sheet) -> None:
    def check(cell: str) -> None:
        if is_ambiguous(cell, "."):
            raise InputError(
                "can be read two ways beside semicolons: use a decimal comma, or no thousands mark"
            )

    sheet.read(check)
