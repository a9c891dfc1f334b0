"""The file that brings an edited lab game back after a crash: its cells as typed, mistakes included."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gtosolver.errors import InputError
from gtosolver.files import read_text, write_text
from gtosolver.games.sheet import Sheet, check_size
from gtosolver.games.skill.file import SkillFile
from gtosolver.games.skill.model import SkillSheet
from gtosolver.nested import parse_json
from gtosolver.spot.fields import as_list, as_text

SUFFIX = ".game"
_VERSION = 1
Game = Sheet | SkillFile


def keep_game(path: Path, game: Game | None, title: str) -> None:
    """None stands for a game with nothing unsaved."""
    if game is None:
        path.unlink(missing_ok=True)
    else:
        kind = "matrix" if isinstance(game, Sheet) else "skill"
        write_text(path, json.dumps({"version": _VERSION, "title": title, kind: asdict(game)}))


def recover_game(path: Path) -> tuple[Game, str]:
    text = read_text(path)
    with suppress(ValueError, LookupError, TypeError):
        kept = parse_json(text)
        if kept["version"] == _VERSION:
            return _sheet(kept["matrix"]) if "matrix" in kept else _skill(kept["skill"]), str(kept["title"])
    raise InputError(f"{path} is damaged, or needs a newer GTO Desk.")


def _sheet(kept: Any) -> Sheet:
    rows, columns, cells = _texts(kept["rows"]), _texts(kept["columns"]), tuple(map(_texts, kept["cells"]))
    check_size(len(rows), len(columns))
    if [len(line) for line in cells] != [len(columns)] * len(rows):
        raise ValueError("the table is ragged")
    return Sheet(rows, columns, cells)


def _skill(kept: Any) -> SkillFile:
    before = kept["before"]
    return SkillFile(_skill_sheet(kept["current"]), None if before is None else _skill_sheet(before))


def _skill_sheet(kept: Any) -> SkillSheet:
    rates, factors = _sheet(kept["rates"]), _texts(kept["factors"])
    if rates.shape != (len(factors), len(factors)):
        raise ValueError("the table is not square")
    return SkillSheet(rates, factors)


def _texts(kept: Any) -> tuple[str, ...]:
    if not as_list(kept):
        raise ValueError("the table is empty")
    return tuple(map(as_text, kept))
