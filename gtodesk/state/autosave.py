"""The files that bring a study back after a crash. Both kinds are ordinary sessions.

`<key>.inputs` holds what was typed, and says where the latest solve is: in `<key>.checkpoint`, or in the
study's own file.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gtodesk.state.study import Study
from gtosolver.errors import InputError, malformed_as
from gtosolver.paths import data_folder
from gtosolver.session.load import open_session
from gtosolver.session.session import Extra, Session

INPUTS, CHECKPOINT = ".inputs", ".checkpoint"


@dataclass(frozen=True, slots=True)
class Recovered:
    session: Session
    title: str
    path: Path | None
    has_checkpoint: bool = False
    problem: str = ""
    fingerprint: str = ""


def inputs_session(study: Study, has_checkpoint: bool) -> Session:
    origin = {
        "title": study.inputs_title,
        "path": str(study.path or ""),
        "fingerprint": study.fingerprint,
        "checkpoint": has_checkpoint,
    }
    return Session(study.contents().inputs, None, study.line, study.notes, (Extra("origin", origin),))


def recover(inputs_path: Path) -> Recovered:
    """The inputs come back even if the solve cannot be read."""
    typed = open_session(inputs_path)
    title = "Untitled"
    try:
        with malformed_as(lambda _: InputError("The note of where it was kept is damaged.")):
            origin = typed.extras[0].data
            title, path = str(origin["title"]), Path(origin["path"]) if origin["path"] else None
            has_checkpoint, fingerprint = bool(origin["checkpoint"]), str(origin.get("fingerprint", ""))
        source = inputs_path.with_suffix(CHECKPOINT) if has_checkpoint else path
        solved = open_session(source) if source else Session({})
    except InputError as error:
        problem = f"The inputs of “{title}” are back, but not its solve. {error}"
        return Recovered(replace(typed, extras=()), title, None, problem=problem)
    whole = replace(typed, solution=solved.solution, extras=solved.extras)
    return Recovered(whole, title, path, has_checkpoint, fingerprint=fingerprint)


def set_aside(paths: Iterable[Path]) -> str:
    """Keep files that could not be read out of the next clean-up. Returns a sentence that says where."""
    folder, kept = data_folder() / "unrecovered" / secrets.token_hex(6), []
    for path in filter(Path.exists, paths):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            kept.append(path.replace(folder / path.name))
    return f" What could not be restored is kept in {folder}." if kept else ""
