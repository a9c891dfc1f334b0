"""The spot that a command is given."""

from pathlib import Path

from gtodesk.cli.output import warn
from gtosolver.formats.opening import open_any
from gtosolver.spot.spot import Spot


def read_spot(path: Path) -> Spot:
    """A spot file, or any other tool's file that makes a whole spot. Warnings are printed."""
    imported = open_any(path)
    spot = imported.spot()
    warn(imported.warnings)
    return spot
