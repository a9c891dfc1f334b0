"""Lists of stacks, prizes and bounties, as they are typed or pasted from a lobby or a spreadsheet.

A list is one line of amounts, or a table with one amount in each row. What reads two ways is refused.
"""

import re
from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from gtosolver.errors import InputError
from gtosolver.files import clean_text
from gtosolver.game.bet_sizes import number_text
from gtosolver.game.icm import MAX_PLAYERS, check_players
from gtosolver.spreadsheet import TOTAL_LABEL, NumberFormat, is_numeric, read_rows

MAX_LIST_CHARACTERS = 1_000_000
_MAX_COLUMNS = 50
_SIGNS = "$€£¥₹₽"
_CURRENCY = rf"(?:[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP)"
_AMOUNT = re.compile(
    rf"\(?(?P<sign>[-−+]?)(?:{_CURRENCY} ?)?'?(?P<digits>-?[.,]?[0-9](?:[0-9.,'’ \u00a0\u202f]{{0,30}}[0-9])?"
    rf"(?:e[-+]?[0-9]{{1,2}})?)\s?(?P<times>[km]?)\s?(?P<unit>%|bbs?|chips|{_CURRENCY}|)\)?",
    re.IGNORECASE,
)
_TIMES = {"": 1, "k": 1000, "m": 1_000_000}
_ORDINAL = r"#?([0-9]{1,6})(?:st|nd|rd|th|\.)?"
_PLACES = re.compile(rf"{_ORDINAL}(?: ?(?:[-–—]|to) ?{_ORDINAL})?(?: places?)?[:)]?", re.IGNORECASE)
_NUMBER_LIKE = re.compile(rf"[-−{_SIGNS}]*[0-9]")
# Spaces that are part of a cell: in a range of places, after a currency sign, and before a suffix.
_INNER_SPACE = re.compile(
    r"(?<=[0-9])(?:st|nd|rd|th)? (?:[-–—]|to) (?=[0-9]{1,5}(?:st|nd|rd|th)?:? [^ ])"
    rf"|(?<=[{_SIGNS}])(?<![0-9][{_SIGNS}])(?<![0-9] [{_SIGNS}]) (?=[0-9])"
    r"|(?<=[0-9]) (?=(?:[km%]|bbs?)(?![^ )]))",
    re.IGNORECASE,
)
_SPACED_GROUPS = re.compile(rf"(?<![^ \n{_SIGNS}])[1-9][0-9]{{0,2}}(?: [0-9]{{3}})+(?![0-9])")
_PLACE_HEADING = re.compile(r"#|no\.?|(place|rank|pos|position|seat|table|finish)s?[.:]?", re.IGNORECASE)


class AmountKind(Enum):
    STACK = "stack"
    PRIZE = "prize"
    BOUNTY = "bounty"


_HEADINGS = {
    kind: re.compile(rf"(?<![a-z])({words})(?![a-z])", re.IGNORECASE)
    for kind, words in {
        AmountKind.STACK: "stacks?|chips?|chipcount",
        AmountKind.PRIZE: "prizes?|payouts?|pays|rewards?|winnings",
        AmountKind.BOUNTY: "bounty|bounties",
    }.items()
}


class AmountList(NamedTuple):
    amounts: tuple[Fraction, ...]
    names: tuple[str, ...]
    """What stands beside each amount. It may be empty."""
    is_headed: bool = False
    """Whether a heading says that the amounts are of the kind that was asked for."""


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def error(self, reason: str) -> InputError:
        return InputError(f"Line {self.line}: {reason}" if self.line else reason[0].upper() + reason[1:])


class _Entry(NamedTuple):
    row: _Row
    amount: str
    beside: list[str]


def read_amounts(text: str, kind: AmountKind) -> AmountList:
    """Prizes come first place first, with one for each place of a range.

    >>> [int(prize) for prize in read_amounts("1st $1.5k\\n2-3 $400", AmountKind.PRIZE).amounts]
    [1500, 400, 400]
    """
    if len(text) > MAX_LIST_CHARACTERS:
        raise InputError(f"A list has at most {MAX_LIST_CHARACTERS:,} characters.")
    text = clean_text(text)
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("```")]
    if len(lines) > 2 * MAX_PLAYERS:
        check_players(len(lines), "")
    if len(lines) <= 1 or _is_wrapped(lines):
        cells, delimiter = _cells_of_line(", ".join(line.removesuffix(",") for line in lines))
        entries, is_headed, is_csv = _along_row(_Row(0, cells), kind), False, False
    else:
        rows, delimiter = _rows(text, lines, kind)
        entries, is_headed = _down_column(rows, kind, delimiter)
        is_csv = delimiter == "," and sum(len(row.cells) > 1 for row in rows) > 1
    if not entries:
        raise InputError(f"There is no {kind.value} in this list.")
    check_players(len(entries), "")
    amounts = _numbers(entries, delimiter, is_csv)
    if kind is AmountKind.PRIZE:
        amounts = _by_place(entries, amounts)
        return AmountList(tuple(amounts), ("",) * len(amounts), is_headed)
    names = (" ".join(filter(_is_word, entry.beside)) for entry in entries)
    return AmountList(tuple(amounts), tuple(names), is_headed)


def prizes_text(prizes: Iterable[Fraction]) -> str:
    """A line for each run of equal prizes.

    >>> prizes_text(map(Fraction, (50, 20, 20)))
    '1: 50\\n2-3: 20'
    """
    lines, last = [], 0
    for prize, run in groupby(prizes):
        first, last = last + 1, last + len(list(run))
        lines.append(f"{first}{f'-{last}' * (last > first)}: {row_text([number_text(prize)])}")
    return "\n".join(lines)


def row_text(amounts: Iterable[object]) -> str:
    """A row that reads back one way: a fourth decimal keeps 1.125 from reading as thousands.

    >>> row_text([1.125, 40, "2.5"])
    '1.1250, 40, 2.5'
    """
    return ", ".join(re.sub(r"(?<=\.[0-9]{3})$", "0", str(amount)) for amount in amounts)


# From text to cells.


def _is_wrapped(lines: list[str]) -> bool:
    """Whether one list with commas goes on over several lines. A table's rows would be of one length."""
    rows = [line.removesuffix(",").split(", ") for line in lines]
    is_table = len(set(map(len, rows))) == 1 or _counts_up([row[0] for row in rows])
    return not is_table and all(_is_amount(cell) for row in rows for cell in row)


def _cells_of_line(line: str) -> tuple[list[str], str]:
    if delimiter := next((each for each in "\t;|" if each in line), "," if '",' in line else ""):
        items = [cell for row in read_rows(line, delimiter)[0].values() for cell in row]
        return [cell for item in items for cell in ([item] if _is_amount(item) else _words(item))], delimiter
    if re.search(r", |,$", line):
        items = re.split(r", |,$", line)
        if odd := next((item for item in items if re.search(r"[0-9],(?![0-9]{3}(?![0-9]))", item)), ""):
            raise InputError(f'"{odd[:40]}" reads two ways: put a space after each comma between amounts.')
    elif "," in line and (len(line.split()) == 1 or re.search(r"[^0-9],|,[^0-9]", line)):
        items = _split_at_commas(line)
    else:
        return _words(_joined_groups(line)), " "
    return [cell for item in items for cell in _words(_joined_groups(item.strip()))], ","


def _split_at_commas(line: str) -> list[str]:
    """Where no space follows them, they could be within the numbers too."""
    is_one = _is_amount(line)
    if is_one and re.search(f"[{_SIGNS}]", line):
        return [line]
    items = re.split(r"(?<![0-9]),|,(?![0-9])", line)
    if len(items) > 1 and all(_is_amount(item) or "," not in item for item in items) and "$" in line:
        return items
    could_group = re.search(r"[0-9],[0-9]{3}(?![0-9])", line) and not re.search(r"(?<![.0-9])[0-9]{4}", line)
    if is_one or could_group or re.search(r",0[0-9]", line):
        raise InputError(
            f'"{line[:40]}" reads two ways: put a space after each comma between amounts, and no comma '
            "within one."
        )
    return line.split(",")


def _rows(text: str, lines: list[str], kind: AmountKind) -> tuple[list[_Row], str]:
    text, lines = re.sub(r"(?m), *$", "", text), [line.removesuffix(",") for line in lines]
    delimiter = _delimiter(lines)
    if delimiter == ", ":
        text, delimiter = re.sub(r", +", "\t", text), "\t"
    if delimiter != " ":
        split, delimiter = read_rows(text, delimiter)
        return [_Row(line, cells) for line, cells in split.items() if cells], delimiter
    firsts = [re.fullmatch(r"([0-9]{1,5}),[0-9.]+", line) for line in lines]
    if all(firsts) and _counts_up([first[1] for first in firsts if first]):
        raise InputError(
            f'"{lines[0][:40]}" could be one number, or a place and a {kind.value}: add a line of headings, '
            "or leave out the commas."
        )
    text = re.sub(r"(?m)^```\w*$", "", text).replace("\t", " ")
    # Prizes do not rise, so "1 500" above "2 300" can only be places and prizes.
    if kind is not AmountKind.PRIZE or not re.search(r"(?m)^ *1 [0-9]{3}\b.*\n *2 ", text):
        text = _joined_groups(text)
    rows = (_Row(line, _words(each)) for line, each in enumerate(text.split("\n"), 1))
    return [row for row in rows if row.cells], delimiter


def _delimiter(lines: list[str]) -> str:
    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines)

    if lines[0].startswith("sep=") and len(lines[0]) == 5:
        return lines[0][-1]
    for delimiter in "\t;|":
        if mostly(re.escape(delimiter)):
            return delimiter
    if mostly(", ") and not any('"' in line for line in lines):
        return ", "
    has_headings = any(re.search(r"[^\W\d],[^\W\d]", line) for line in lines)
    return "," if has_headings or mostly(r'[^0-9],|,[^0-9]|^".*"$|[0-9]{4},|,[0-9]{4}') else " "


def _joined_groups(text: str) -> str:
    """Without the spaces between thousands. The other numbers tell whether that is what they are."""
    found = _SPACED_GROUPS.search(text)
    if not found or re.search(r"(?<![\w.,])[0-9]{4}|[0-9],[0-9]{3}", text):
        return text
    if not re.search(r"[0-9] 0[0-9]{2}", text):
        raise InputError(
            f'"{found[0][:40]}" could be one number or several: write {found[0][:40].replace(" ", "")} or '
            f"{found[0][:40].replace(' ', ', ')}."
        )
    return _SPACED_GROUPS.sub(lambda groups: groups[0].replace(" ", "\u00a0"), text)


def _words(text: str) -> list[str]:
    text = re.sub(r"(?<![0-9])[\u00a0\u202f]|[\u00a0\u202f](?![0-9]{3})|(?<=[:=])", " ", text)
    text = _INNER_SPACE.sub(lambda space: "-" * (len(space[0]) > 1), re.sub(r"[ \t]+", " ", text))
    return [word for word in text.split(" ") if word.strip()]


def _is_amount(cell: str) -> bool:
    found = _AMOUNT.fullmatch(cell)
    return bool(found and is_numeric(found["digits"]) and cell.startswith("(") == cell.endswith(")"))


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _is_amount(cell) and not _PLACES.fullmatch(cell)


def _is_mistyped(cell: str) -> bool:
    return bool(_NUMBER_LIKE.match(cell)) and not _is_amount(cell) and not _PLACES.fullmatch(cell)


def _counts_up(cells: list[str]) -> bool:
    """Whether these are places, each following on from the last. Two could be amounts, unless 1 is first."""
    spans = [span for cell in cells if (span := _places(cell)) is not None]
    if len(spans) < len(cells) or not spans:
        return False
    spans = spans[::-1] if spans[-1].start == 1 else spans
    return (len(spans) > 2 or spans[0].start == 1) and all(a.stop == b.start for a, b in pairwise(spans))


def _are_places(cells: list[str], kind: AmountKind) -> bool:
    # Prizes do not rise, so two rows tell a column of places from one of prizes.
    if kind is AmountKind.PRIZE and cells[0] == "1" and (second := _places(_cell(cells, 1))) is not None:
        return second.start > 1
    return _counts_up(cells)


def _places(cell: str) -> range | None:
    found = _PLACES.fullmatch(cell)
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else None


# From cells to the ones that hold the amounts.


def _along_row(row: _Row, kind: AmountKind) -> list[_Entry]:
    """Each amount takes the names and places before it."""
    cells = [cell for cell in row.cells if any(map(str.isalnum, cell))]
    if cells and _HEADINGS[kind].search(cells[0]) and not _NUMBER_LIKE.match(cells[0]):
        cells = cells[1:]
    entries: list[_Entry] = []
    beside: list[str] = []
    for cell in cells:
        if _is_amount(cell):
            entries.append(_Entry(row, cell, beside))
            beside = []
        elif _is_mistyped(cell):
            raise row.error(f'"{cell[:40]}" is not a number.')
        else:
            beside.append(cell)
    if beside:
        raise row.error(f'"{beside[-1][:40]}" is not a number.')
    is_named = [any(map(_is_word, entry.beside)) for entry in entries]
    if any(is_named) and not all(is_named):
        name = next(cell for cell in cells if _is_word(cell))
        raise row.error(f'"{name[:40]}" is not a number. Give every {kind.value} a name, or none.')
    return entries


def _down_column(rows: list[_Row], kind: AmountKind, delimiter: str) -> tuple[list[_Entry], bool]:
    headings, body = _without_margins(rows, kind)
    if not body:
        return [], False
    is_aligned = delimiter != " " or all(len(row.cells) == len(headings) for row in body)
    if len(body) == 1 and not any(_HEADINGS[kind].search(each) for each in headings[1:]):
        entries = _along_row(body[0], kind)
        if len(headings) == len(entries) > 1:
            entries = [entry._replace(beside=[name]) for entry, name in zip(entries, headings, strict=True)]
        return entries, False
    if wide := next((row for row in body if len(row.cells) > _MAX_COLUMNS), None):
        raise wide.error(f"a table has at most {_MAX_COLUMNS} columns. Put one {kind.value} on each line.")
    if not is_aligned:
        headings, body = [], _aligned(body, kind)
    column, is_headed = _column(headings, body, kind)
    entries = []
    for row in body:
        if not (cell := _cell(row.cells, column)):
            raise row.error(f"there is no {kind.value}.")
        if delimiter == "," and headings and len(row.cells) > len(headings):
            raise row.error("there are more cells than headings. Put a number with commas in quotes.")
        entries.append(_Entry(row, cell, row.cells[:column] + row.cells[column + 1 :]))
    return entries, is_headed


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _without_margins(rows: list[_Row], kind: AmountKind) -> tuple[list[str], list[_Row]]:
    """The headings, and the rows between any titles and totals."""

    def is_text(row: _Row) -> bool:
        return not any(_is_amount(cell) or _is_mistyped(cell) for cell in row.cells)

    start = next((index for index, row in enumerate(rows) if not is_text(row)), len(rows))
    for index, row in enumerate(rows[: start + 10]):  # A title above the headings may hold numbers.
        is_title = all(len(above.cells) != len(row.cells) for above in rows[start:index])
        if index > start and is_title and is_text(row) and any(map(_HEADINGS[kind].search, row.cells)):
            start = index + 1
            break
    headings = rows[start - 1].cells if start else []
    body = [
        row for row in rows[start:] if row.cells != headings and any(map(str.isalnum, "".join(row.cells)))
    ]
    if headings and not any(map(str.isalnum, "".join(headings))):  # a rule under them
        headings = rows[start - 2].cells if start > 1 else []
    while body and TOTAL_LABEL.fullmatch(next(filter(None, body[-1].cells))):
        body.pop()
    return headings, body


def _aligned(rows: list[_Row], kind: AmountKind) -> list[_Row]:
    """Rows of words as columns: the numbers in their order, and then the rest."""
    aligned, shapes = [], []
    for row in rows:
        cells = row.cells
        has_place = _places(cells[0]) is not None
        place, rest = (cells[0], cells[1:]) if has_place and any(map(_is_amount, cells[1:])) else ("", cells)
        numbers = [cell for cell in rest if _is_amount(cell)]
        # A name may begin with a digit, but it has letters too.
        odd = next((cell for cell in rest if _is_mistyped(cell) and not (numbers and _is_word(cell))), "")
        if odd or not numbers:
            raise row.error(f'"{odd[:40]}" is not a number.' if odd else f"there is no {kind.value}.")
        words = [cell for cell in rest if not _is_amount(cell)]
        shapes.append((len(numbers), bool(place), any(map(_is_word, words)) and not place))
        if shapes[-1] != shapes[0]:
            raise row.error(
                f"it is not laid out like line {rows[0].line}, so its {kind.value} is in doubt. Give each "
                "line the same columns, or part them with tabs."
            )
        aligned.append(_Row(row.line, [place, *numbers, *words]))
    return aligned


def _column(headings: list[str], rows: list[_Row], kind: AmountKind) -> tuple[int, bool]:
    """Which one holds the amounts, and whether its heading says so."""
    width = max(len(row.cells) for row in rows)
    columns = {index: [_cell(row.cells, index) for row in rows] for index in range(width)}
    found = [index for index, cells in columns.items() if 2 * sum(map(_is_amount, cells)) >= len(cells)]
    headed = [index for index in columns if _HEADINGS[kind].search(_cell(headings, index))]
    if len(headed) == 1 and (len(headings) > 1 or width == 1):
        return headed[0], True
    is_headed = bool(set(headed) & set(found)) and len(headings) > 1
    found = [index for index in found if index in headed or not is_headed]
    filled = [index for index, cells in columns.items() if any(cells)]
    for index in list(found):
        heading = _cell(headings, index)
        is_other = not is_headed and any(words.search(heading) for words in _HEADINGS.values())
        leads = index == filled[0] != filled[-1]
        is_place = _PLACE_HEADING.fullmatch(heading) or (leads and _are_places(columns[index], kind))
        if is_place or (is_other and index not in headed):
            found.remove(index)
    found = [index for index in found if not columns[index][0].rstrip(")").endswith("%")] or found
    if not found:
        odd = next(((row, cell) for row in rows for cell in row.cells if _is_mistyped(cell)), None)
        if odd:
            raise odd[0].error(f'"{odd[1][:40]}" is not a number.')
        raise InputError(f"No column holds the {kind.value} of each row.")
    if len(found) > 1:
        first, second = (columns[index][0][:40] for index in found[:2])
        raise rows[0].error(
            f'the {kind.value} could be "{first}" or "{second}". Give only that column, or head it '
            f'"{kind.value.capitalize()}".'
        )
    return found[0], is_headed


# From those cells to numbers.


def _numbers(entries: list[_Entry], delimiter: str, is_csv: bool) -> list[Fraction]:
    """Chips and money seldom have three decimals, so 1,500 is thousands. 1.500 is in doubt.

    Only a table of comma-separated values settles that: where the comma is the decimal mark, programs part
    cells with semicolons, but people part a row with commas everywhere.
    """
    parts = []
    for entry in entries:
        if not _is_amount(entry.amount) or not (found := _AMOUNT.fullmatch(entry.amount)):
            raise entry.row.error(f'"{entry.amount[:40]}" is not a number.')
        parts.append(found)
    if len({found["unit"] == "%" for found in parts}) > 1:
        raise InputError("Some amounts are percentages and some are not: use one or the other.")
    if len({found["unit"].lower().startswith("bb") for found in parts}) > 1:
        raise InputError("Some amounts are in big blinds and some are not: use one or the other.")
    whole = suffixed = NumberFormat.of((found["digits"] for found in parts), ";")
    if whole.in_doubt and delimiter != ";":
        whole, suffixed = NumberFormat(".", "" if is_csv else "."), NumberFormat()
    numbers = []
    for entry, found in zip(entries, parts, strict=True):
        has_no_thousands = found["times"] or found["unit"] == "%"
        try:
            number = Fraction((suffixed if has_no_thousands else whole).plain(found["digits"]))
        except InputError as error:
            raise entry.row.error(f'"{entry.amount}" {error}.') from None
        if number < 0 or found["sign"] not in "+":
            raise entry.row.error(f'"{entry.amount}" cannot be negative.')
        numbers.append(number * _TIMES[found["times"].lower()])
    return numbers


def _by_place(entries: list[_Entry], prizes: list[Fraction]) -> list[Fraction]:
    """A prize with no place beside it follows the one before. Places may be listed in any order."""
    spans, following = [], 1
    for entry in entries:
        stated = [span for cell in entry.beside if (span := _places(cell)) is not None]
        marked = [cell for cell in entry.beside if not cell.isdigit() and _places(cell) is not None]
        if odd := next((cell for cell in entry.beside[:1] if _is_mistyped(cell)), ""):
            raise entry.row.error(f'"{odd[:40]}" is not a place, like 3 or 10-18.')
        if len(marked) > 1 or (not marked and len(stated) > 1 and stated[0].start != following):
            raise entry.row.error("the place is in doubt. Write it like 3 or 10-18.")
        span = _places(marked[0]) if marked else stated[0] if stated else range(following, following + 1)
        if not span or not span.start:
            raise entry.row.error("places count up from 1, like 3 or 10-18.")
        check_players(span.stop - 1, "")
        spans.append(span)
        following = span.stop
    ordered: list[Fraction] = []
    for span, prize, entry in sorted(
        zip(spans, prizes, entries, strict=True), key=lambda each: each[0].start
    ):
        if span.start <= len(ordered):
            raise entry.row.error(f"place {span.start} has a prize already.")
        if span.start > len(ordered) + 1:
            raise entry.row.error(f"place {len(ordered) + 1} has no prize, but place {span.start} has.")
        ordered += [prize] * len(span)
    return ordered
