"""One way to open any file that describes a spot."""

from gtosolver.files import AnyPath, read_text
from gtosolver.formats.imported import Imported
from gtosolver.spot.file import parse_table
from gtosolver.spot.reading import read_table


def open_text(text: str) -> Imported:
    table = parse_table(text)
    return Imported(table, read_table(table).warnings)


def open_any(path: AnyPath) -> Imported:
    return open_text(read_text(path))
