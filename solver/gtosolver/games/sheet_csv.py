"""A table of strategies in CSV: finding it among titles, notes and totals, and writing it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from gtosolver.errors import InputError
from gtosolver.files import clean_text
from gtosolver.games.sheet import Sheet, check_size, quoted
from gtosolver.solution.reports.csv_text import rows_csv
from gtosolver.spreadsheet import TOTAL, Notation, is_numeric, parse_number, read_rows

_Rows = list[list[str]]

_FORMULA = re.compile(r"'*[=+\-@\t]")


def parse_sheet(text: str) -> Sheet:
    """Read a table whose first row and column are names."""
    rows, delimiter = read_rows(text)
    header, *body = _find_table(list(rows.values()))
    check_size(len(body), len(header) - 1)
    for row in body:
        _check_length(row, header)
    notation = Notation.of((cell for row in body for cell in row[1:]), delimiter)
    sheet = Sheet(
        tuple(_unguarded(row[0]) for row in body),
        tuple(map(_unguarded, header[1:])),
        tuple(tuple(_tidy(_unguarded(cell), notation) for cell in row[1:]) for row in body),
    )
    if "." in notation.in_doubt:  # A sheet forgets its delimiter, and would take the point for decimals.
        sheet.read(lambda cell: is_numeric(cell) and list(map(notation.plain, cell.split("/"))))
    height, width = sheet.shape
    return sheet.without(
        [height - 1] * _sums_up(sheet.rows[-1], zip(*sheet.cells, strict=True)),
        [width - 1] * _sums_up(sheet.columns[-1], sheet.cells),
    )


def parse_pasted(text: str) -> Sheet | _Rows:
    """A whole table, if the text has a row of names; otherwise a block of cells."""
    lines = [line.strip() for line in clean_text(text).split("\n") if line.strip()]
    if not lines:
        raise InputError("There is nothing to paste.")
    rows = [[line] for line in lines] if all(map(is_numeric, lines)) else read_rows(text)[0].values()
    block = [row for row in rows if row] or [[""]]
    if len(block) > 1 and max(map(len, block)) > 1:
        first, second = block[:2]
        if not is_numeric(first[0]) and (not is_numeric(second[0]) or _is_header(first[:2])):
            return parse_sheet(text)
    notation = Notation.of((cell for row in block for cell in row), "\t")
    return [[_tidy(cell, notation) for cell in row] for row in block]


def sheet_text(sheet: Sheet, delimiter: str = ",") -> str:
    body = [(name, *cells) for name, cells in zip(sheet.rows, sheet.cells, strict=True)]
    return block_text([("", *sheet.columns), *body], delimiter)


def block_text(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    return rows_csv((map(_guarded, row) for row in rows), delimiter)


def _guarded(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" + text if _FORMULA.match(text) and not is_numeric(text) else text


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _tidy(cell: str, notation: Notation) -> str:
    """What cannot be read stays as it is, to be mended in the editor."""
    try:
        return "/".join(map(notation.plain, cell.split("/")))
    except InputError:
        return cell


def _find_table(rows: _Rows) -> _Rows:
    """Without blank rows and columns, comments, titles above, and notes that a blank row sets off below."""
    has_margin = not any(row[0] for row in rows if len(row) > 1)
    last = max((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), default=0)
    end = next((index for index in range(last, len(rows)) if not rows[index]), len(rows))
    rows = _without_blank_columns([row for row in rows[:end] if row and (row[1:] or row[0][0] != "#")])
    header, *body = _without_blank_columns(rows[_header_index(rows) :]) if rows else [[]]
    if len(header) < 2 or not body:
        raise InputError("No table was found: it needs a row of names, then a name and numbers on each row.")
    if all(map(is_numeric, header)):
        raise InputError(
            f"The first row and column must name the strategies, but the first cell is {quoted(header[0])}."
        )
    # Numbers can name strategies, but not where they look like the first column of payoffs.
    names = [row[0] for row in body]
    if header[0] and all(map(is_numeric, names)) and (has_margin or any(name[0] == "-" for name in names)):
        raise InputError(
            f"The rows need names, but the first starts with {quoted(names[0])}, under {quoted(header[0])}. "
            "If these numbers are the names, leave the cell above them empty."
        )
    return [header, *body]


def _without_blank_columns(rows: _Rows) -> _Rows:
    used = {index for row in rows if sum(map(bool, row)) > 1 for index, cell in enumerate(row) if cell}
    blank = set(range(max(used, default=0))) - used
    return [[cell for index, cell in enumerate(row) if index not in blank] or [""] for row in rows]


def _header_index(rows: _Rows) -> int:
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    index = next(index for index, row in enumerate(rows) if len(row) >= usual)
    if rows[index][0] and any(map(is_numeric, rows[index][1:])):
        # Payoffs, unless the names are numbers. Several cells just above are a header that falls short.
        return index - 1 if index and len(rows[index - 1]) > 1 else index
    while index + 2 < len(rows) and _is_header(rows[index + 1]):
        index += 1
    return index


def _is_header(row: list[str]) -> bool:
    return not row[0] and any(map(str.isalpha, "".join(row))) and not any(map(is_numeric, row))


def _sums_up(name: str, lines: Iterable[Sequence[str]]) -> bool:
    """Whether a last row or column is named as a sum or a mean of the others, and is one."""
    if not TOTAL.fullmatch(name):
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
