"""The spot file: TOML, as docs/spot-file.md describes it."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomli_w

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, clean_text, read_text, write_text
from gtosolver.nested import parse_toml
from gtosolver.spot.fields import Table
from gtosolver.spot.reading import FORMAT_VERSION, read_table
from gtosolver.spot.spot import Spot
from gtosolver.spot.writing import spot_to_table

__all__ = [
    "load_spot",
    "parse_spot",
    "parse_table",
    "save_spot",
    "spot_from_table",
    "spot_text",
    "spot_to_table",
    "table_errors",
    "table_text",
]

_WORD_PROCESSOR = str.maketrans("“”„‘’\u00a0\u202f\t", '"""\'\'   ', "\u200b")


def table_errors(table: Mapping[str, Any]) -> list[InputError]:
    """Every mistake in the table, each with the dotted key of its field."""
    return read_table(table).errors


def spot_from_table(table: Mapping[str, Any]) -> Spot:
    reading = read_table(table)
    if reading.errors or reading.spot is None:
        raise reading.errors[0]
    return reading.spot


def parse_table(text: str) -> Table:
    """The file's keys and values, not yet checked."""
    text = clean_text(text)
    try:
        return parse_toml(text)
    except tomllib.TOMLDecodeError as error:
        with suppress(ValueError):
            return parse_toml(text.translate(_WORD_PROCESSOR))
        raise InputError(
            f"The spot file is not valid TOML: {error}.{_quoted_line(text, str(error))}"
        ) from None
    except ValueError as error:
        raise InputError(f"This is not a spot file: {error}.") from None


def _quoted_line(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if re.search(r"=\s*[0-9]+,[0-9]+\s*$", line):
        return f" Write numbers with a decimal point and no commas: {line[:80]}"
    return f" The line is: {line[:80]}"


def parse_spot(text: str) -> Spot:
    return spot_from_table(parse_table(text))


def table_text(table: Mapping[str, Any]) -> str:
    text = tomli_w.dumps({"version": FORMAT_VERSION, **table})
    return text.replace("\ufeff", "\\uFEFF")  # Unescaped, it would be dropped as a byte-order mark.


def spot_text(spot: Spot) -> str:
    return table_text(spot_to_table(spot))


def load_spot(path: AnyPath) -> Spot:
    return parse_spot(read_text(path))


def save_spot(spot: Spot, path: AnyPath) -> None:
    write_text(path, spot_text(spot))
