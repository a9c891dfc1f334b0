"""Telling the files of the game lab from spots and sessions."""

import re
from pathlib import Path

from gtosolver.files import read_text
from gtosolver.games.sheet import Sheet
from gtosolver.games.sheet_csv import parse_sheet
from gtosolver.games.skill.file import FORMAT_KEY, SkillFile, load_skill_file

_SKILL_MODEL = re.compile(rf"^[ \t]*{FORMAT_KEY}\s*=", re.MULTILINE)


def open_lab_file(path: Path) -> Sheet | SkillFile | None:
    """A payoff table or a skill model, as typed. None if the file is of neither kind."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return parse_sheet(read_text(path))
    if suffix == ".toml" and _SKILL_MODEL.search(read_text(path)):
        return load_skill_file(path)
    return None
