"""Reading the spot or the preflop game that a command is given."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gtodesk.cli.output import warn
from gtosolver.errors import InputError
from gtosolver.files import read_text
from gtosolver.game import AmountKind, Spot, parse_number, read_amounts
from gtosolver.io import ImportedSpot, is_game_name, open_any
from gtosolver.progress import ProgressToken

if TYPE_CHECKING:
    from gtosolver.io import PreflopSession, Session

PreflopFlag = Annotated[
    bool, typer.Option("--preflop", help="Take the preflop game of a session that holds a spot too.")
]
SolvePreflopFlag = Annotated[
    bool, typer.Option("--solve-preflop", help="Take a played hand's ranges from a solve of its own game.")
]

# On a command line, commas part plain numbers even where they could be thousands: 500,300,200.
_PLAIN_NUMBER = re.compile(r" *(?!0[0-9])[-+0-9.][-+0-9.eE]* *")


def read_input(path: Path, name: str | None = None) -> "ImportedSpot | Session":
    """A spot's file, or a session. A preflop game, by file or name, comes as a session without a solve."""
    if path.suffix.lower() == ".gto":
        from gtosolver.io import open_session  # It loads the engine, which a spot's file can do without.

        return open_session(path)
    if is_game_name(path):
        from gtosolver.io import named_game

        imported = ImportedSpot(dict(named_game(path).table))
    else:
        imported = open_any(path, name, or_game=True)
    if not imported.is_game:
        return _with_own_ranges(imported)
    from gtosolver.io import PreflopSession, Session

    return Session({}, preflop=PreflopSession(imported.table))


def chosen_preflop(source: "ImportedSpot | Session", path: Path, flag: str = "") -> "PreflopSession | None":
    """The preflop game if there is nothing else, or if `flag` asks for it."""
    if not isinstance(source, ImportedSpot) and source.preflop and (flag or source.is_preflop_only):
        return source.preflop
    if flag:
        raise InputError(f"{flag} is for a preflop game, and {path} holds only a spot after the flop.")
    return None


def with_own_game(
    source: "ImportedSpot | Session", path: Path, threads: int | None, progress: ProgressToken
) -> ImportedSpot:
    from gtosolver.io import ImportedHand

    if not isinstance(source, ImportedHand):
        raise InputError(f"--solve-preflop is for a hand history, and {path} is not one.")
    return source.with_own_game(threads, progress)


def first_given(flags: dict[str, object]) -> str:
    """The name of the first flag that is set, if any is."""
    return next((flag for flag, value in flags.items() if value is not None and value is not False), "")


def as_imported(source: "ImportedSpot | Session", path: Path) -> ImportedSpot:
    return source if isinstance(source, ImportedSpot) else ImportedSpot(dict(source.spot_inputs(path)))


def whole_spot(source: "ImportedSpot | Session", path: Path) -> Spot:
    """Warnings are printed."""
    imported = as_imported(source, path)
    spot = imported.spot()
    warn(imported.warnings)
    return spot


def read_source(path: Path) -> ImportedSpot:
    """A spot file, another tool's file, or the inputs of a session."""
    return as_imported(read_input(path), path)


def read_spot(path: Path) -> Spot:
    return whole_spot(read_input(path), path)


def _with_own_ranges(imported: ImportedSpot) -> ImportedSpot:
    if type(imported) is ImportedSpot:  # Only a hand needs the range library, which is slow to load.
        return imported
    from gtodesk.model.library import with_own_ranges

    return with_own_ranges(imported)


def read_amount_list(text: str, kind: AmountKind) -> tuple[list[float], tuple[str, ...]]:
    items = text.split(",")
    # With spaces after its commas, it is a row as people write it, whose marks may group thousands.
    may_group = ", " in text and re.search(r"[0-9],[0-9]|[0-9]\.[0-9]{3}(?![0-9eE])", text)
    if all(map(_PLAIN_NUMBER.fullmatch, items)) and not may_group and not re.search(r"[0-9]-", text):
        return [float(parse_number(each)) for each in items], ("",) * len(items)
    found = read_amounts(read_text(text[1:]) if text.startswith("@") else text, kind)
    return list(map(float, found.amounts)), found.names
