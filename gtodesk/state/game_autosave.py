"""The file that brings an edited lab game back after a crash: its cells as typed, mistakes included."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gtosolver.errors import InputError
from gtosolver.files import read_text, write_text
from gtosolver.games.sheet import Sheet
from gtosolver.games.skill.file import SkillFile
from gtosolver.games.skill.model import SkillSheet
from gtosolver.nested import parse_json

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
    return Sheet(tuple(kept["rows"]), tuple(kept["columns"]), tuple(map(tuple, kept["cells"])))


def _skill(kept: Any) -> SkillFile:
    sheets = (kept["current"], kept["before"])
    return SkillFile(*(each and SkillSheet(_sheet(each["rates"]), tuple(each["factors"])) for each in sheets))
