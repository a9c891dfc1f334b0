"""The versioned JSON files that say what a batch's or a comparison's folder holds."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from gtosolver.errors import InputError, malformed_as
from gtosolver.files import read_text, write_text
from gtosolver.nested import parse_json, plain

VERSION = 1


def write_manifest(path: Path, entry: Mapping[str, Any]) -> None:
    write_text(path, json.dumps(plain({"version": VERSION, **entry}), indent=1) + "\n")


@contextmanager
def read_manifest(path: Path) -> Iterator[Any]:
    with parsing(path):
        entry = parse_json(read_text(path))
        if entry["version"] > VERSION:
            raise InputError(
                f"{path} was made by a newer GTO Desk, in format {entry['version']}; "
                f"this one reads up to format {VERSION}. Update GTO Desk to open it."
            )
        yield entry


def parsing(path: Path) -> AbstractContextManager[None]:
    return malformed_as(lambda cause: InputError(f"{path} is damaged ({cause})."))
