"""Collections of ranges: a folder of files, a Power-Equilab ini, or a Desktop Postflop JSON."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, read_text
from gtosolver.formats.desktop_postflop import is_json, read_items
from gtosolver.poker.ranges import Range, read_range
from gtosolver.spot.fields import as_text

MAX_FILES = 20_000
RANGE_SUFFIXES = (".txt", ".rng", ".range", ".ini", ".json", "")

_EQUILAB_HEADER = re.compile(r"(?im)^[ \t]*\[Userdefined\]")


@dataclass(frozen=True, slots=True)
class NamedRange:
    """The names are the other tool's: they may repeat, and need not be fit for a file name."""

    folders: tuple[str, ...]
    name: str
    range: Range


@dataclass(frozen=True, slots=True)
class Library:
    """`warnings` names each range that was read with a doubt, and each file of a folder that was left out."""

    ranges: list[NamedRange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, path: tuple[str, ...], text: object, *, first_wins: bool = False) -> None:
        where = "/".join(path)
        try:
            hands, doubts = read_range(as_text(text), first_wins=first_wins)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        self.ranges.append(NamedRange(path[:-1], path[-1], hands))
        self.warnings.extend(f"{where}: {doubt}" for doubt in doubts)


def read_library(path: AnyPath) -> Library:
    """Every range in a file or below a folder."""
    source = Path(path)
    library = _read_folder(source) if source.is_dir() else _read_file(source, ())
    if not library.ranges:
        raise InputError(" ".join([f"{path} holds no range.", *library.warnings[:1]]))
    return library


def is_equilab_library(text: str) -> bool:
    return bool(_EQUILAB_HEADER.search(text))


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _read_folder(folder: Path) -> Library:
    files = list(islice(_files_below(folder), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} holds too many files: the limit is {MAX_FILES:,}.")
    library = Library()
    for file in files:
        relative = file.relative_to(folder)
        try:
            if file.suffix.lower() not in RANGE_SUFFIXES or not file.is_file():
                raise InputError("It is not a range file.")
            found = _read_file(file, relative.parent.parts)
        except InputError as error:
            library.warnings.append(f"Left out {relative.as_posix()}. {error}")
        else:
            library.ranges.extend(found.ranges)
            library.warnings.extend(found.warnings)
    return library


def _read_file(file: Path, folders: tuple[str, ...]) -> Library:
    text, library = read_text(file), Library()
    if is_equilab_library(text):
        for path, hands in _equilab_items(text):
            library.add(folders + path, hands)
    elif is_json(text):
        kind, items = read_items(text)
        if kind != "ranges":
            raise InputError(f"{file.name} holds tree configurations, not ranges: open it as a spot.")
        for path, hands in items:
            library.add(folders + path, hands, first_wins=True)
    elif text.strip():
        library.add((*folders, file.stem), text)
    else:
        raise InputError(f"{file.name} is empty.")
    return library


def _equilab_items(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Leading dots give an item's depth. The header and the title have none."""
    folders: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        item = line.lstrip(".")
        depth = len(line) - len(item)
        name, brace, hands = item.rpartition("{") if item.endswith("}") else (item, "", "")
        if not brace and "{" in item and ":" in item.rpartition("{")[2]:
            raise InputError(f'Line {number}: the range "{item[:40]}" is never closed with }}.')
        if brace:
            yield (*folders[: max(0, depth - 1)], name.strip() or "Unnamed"), brace + hands
        elif depth:
            folders[depth - 1 :] = [item.strip()]
