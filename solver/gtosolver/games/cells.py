"""The numbers in a table's cells, as people type them and spreadsheets save them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from gtosolver.errors import InputError

_LARGEST = 10**12
# No pattern may retry from each digit or space of a run: a long cell would take minutes.
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?%?", re.ASCII | re.IGNORECASE)
_ORNAMENTS = str.maketrans("−–％", "--%", "$€£¥")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_SPACE_BY_A_SIGN = re.compile(r"(?<=[+-])\s+|(?<!\s)\s+(?=%)")
_EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}%?")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?%?"),
}


class Number(NamedTuple):
    """`55%` has the value 0.55."""

    value: Decimal
    is_percent: bool


def parse_number(text: str) -> Number:
    """Read one number. The message of its InputError reads on from the quoted text."""
    plain = text if _PLAIN.fullmatch(text) else _respell(text, None)
    if plain is None:
        raise InputError("is not a number")
    if _is_ambiguous(text, ","):
        raise InputError(f"can be read two ways: write {plain} or {_bare(text).replace(',', '.')}")
    is_percent = plain.endswith("%")
    value = Decimal(plain.removesuffix("%")).scaleb(-2 * is_percent)
    if abs(value) > _LARGEST:
        raise InputError(f"is too large: the limit is {_LARGEST:,}")
    return Number(value, is_percent)


def is_numeric(cell: str) -> bool:
    """Whether the cell holds a number, or several with slashes between them."""
    return all(_PLAIN.fullmatch(part) or _respell(part, None) for part in cell.split("/"))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of a table, if some of its numbers can be read with that one only."""
    parts = {part for cell in cells for part in cell.split("/") if "," in part or "." in part}
    if not any("," in part or _is_ambiguous(part, ".") for part in parts):
        return "." if parts else None
    marks = set()
    for part in parts:
        readable = [mark for mark in ".," if _respell(part, mark)]
        if len(readable) == 1:
            marks.add(readable[0])
    return marks.pop() if len(marks) == 1 else None


def is_ambiguous(cell: str, mark: str) -> bool:
    """Whether the mark could as well part thousands as decimals, as in 1.500."""
    return any(_is_ambiguous(part, mark) for part in cell.split("/"))


def tidy(cell: str, mark: str | None) -> str:
    """A numeric cell with a decimal point and no ornaments. Any other cell stays as it is."""
    if mark != "," and _PLAIN.fullmatch(cell):
        return cell
    if mark is None and is_ambiguous(cell, ","):
        return cell
    parts = [_respell(part, mark) for part in cell.split("/")]
    return "/".join(filter(None, parts)) if all(parts) else cell


def _is_ambiguous(text: str, mark: str) -> bool:
    return mark in text and _EITHER_MARK.fullmatch(_bare(text)) is not None


def _bare(text: str) -> str:
    """Without currency signs, spaces, and the brackets or trailing minus of an accountant's loss."""
    text = text.translate(_ORNAMENTS).strip().removeprefix("'")
    text = _SPACE_BY_A_SIGN.sub("", _SPACED_THOUSANDS.sub("", text))
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1].strip()
    return "-" + text[:-1] if text.endswith("-") else text


def _respell(text: str, mark: str | None) -> str | None:
    """The plain spelling of a number that has this decimal mark, or either; None if it is no number."""
    if mark is None:
        return _respell(text, ".") or _respell(text, ",")
    text, grouping = _bare(text), "," if mark == "." else "."
    if _GROUPED[mark].fullmatch(text):
        text = text.replace(grouping, "")
    plain = text.replace(mark, ".")
    return plain if grouping not in text and _PLAIN.fullmatch(plain) else None
