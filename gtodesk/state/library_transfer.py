"""Moving ranges between the user's library and other tools' files."""

from pathlib import Path

from gtodesk.state.library import (
    Library,
    Place,
    numbered,
)
from gtosolver.files import make_folders, safe_name, write_text
from gtosolver.formats.libraries import read_library
from gtosolver.poker.dialects import Dialect
from gtosolver.poker.ranges import Range


def import_ranges(source: Path, library: Library) -> tuple[Place, int, list[str]]:
    """Copy another tool's ranges into a new folder. Returns that, their number, and any warnings."""
    found = read_library(source)
    entries = [
        (tuple(name.strip() or "Unnamed" for name in (*named.folders, named.name)), named.range.text())
        for named in found.ranges
    ]
    return library.add_all(source.stem.strip() or "Imported", entries), len(entries), found.warnings


def export_ranges(folder: Path, library: Library) -> Path:
    """Write every range as PioSOLVER text, a file each, below a new folder in `folder`. Returns that."""
    paths: dict[Place, Path] = {(): _new_path(folder, "GTO Desk ranges", "")}
    make_folders(paths[()])
    for place, text in library.items().items():
        path = paths[place] = _new_path(paths[place[:-1]], place[-1], "" if text is None else ".txt")
        if text is None:
            make_folders(path)
        else:
            write_text(path, Range.parse(text).text(Dialect.PIO))
    return paths[()]


def _new_path(folder: Path, name: str, suffix: str) -> Path:
    """A path that is not taken."""
    (free,) = numbered((safe_name(name) or "Unnamed",), lambda place: (folder / (place[0] + suffix)).exists())
    return folder / (free + suffix)
