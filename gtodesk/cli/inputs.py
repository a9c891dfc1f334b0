"""The spot that a command is given."""

from pathlib import Path

from gtodesk.cli.output import warn
from gtodesk.state.starters import with_own_ranges
from gtosolver.formats.imported import Imported
from gtosolver.formats.opening import open_any
from gtosolver.spot.spot import Spot


def read_source(path: Path, name: str | None = None) -> Imported:
    """A spot file, another tool's file, or the inputs of a session."""
    if path.suffix.lower() != ".gto":
        return with_own_ranges(open_any(path, name))
    from gtosolver.session.load import open_session  # It loads the engine, which the others can do without.

    return Imported(dict(open_session(path).inputs))


def read_spot(path: Path) -> Spot:
    """Any source that makes a whole spot. Warnings are printed."""
    imported = read_source(path)
    spot = imported.spot()
    warn(imported.warnings)
    return spot
