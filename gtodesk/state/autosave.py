"""The files that bring a study back after a crash. Both kinds are ordinary sessions.

`<key>.inputs` holds what was typed, and says where the latest solve is: in `<key>.checkpoint`, or in the
study's own file.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from gtodesk.state.study import Study
from gtosolver.errors import InputError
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


def inputs_session(study: Study, has_checkpoint: bool) -> Session:
    origin = {"title": study.title, "path": str(study.path or ""), "checkpoint": has_checkpoint}
    return Session(study.contents().inputs, None, study.line, study.notes, (Extra("origin", origin),))


def recover(inputs_path: Path) -> Recovered:
    """The inputs come back even if the solve cannot be read."""
    typed = open_session(inputs_path)
    origin = typed.extras[0].data
    path = Path(origin["path"]) if origin["path"] else None
    source = inputs_path.with_suffix(CHECKPOINT) if origin["checkpoint"] else path
    try:
        solved = open_session(source) if source else Session({})
    except InputError as error:
        problem = f"The inputs of “{origin['title']}” are back, but not its solve. {error}"
        return Recovered(replace(typed, extras=()), origin["title"], None, problem=problem)
    whole = replace(typed, solution=solved.solution, extras=solved.extras)
    return Recovered(whole, origin["title"], path, origin["checkpoint"])
