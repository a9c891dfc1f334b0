"""The lessons in `resources/lessons`, and the games that they open.

A lesson's text names each number as `{name}` and gives it under `[figures]`, where a test can check it.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gtosolver.games.opening import open_lab_file
from gtosolver.games.sheet import Sheet
from gtosolver.games.skill.file import SkillFile
from gtosolver.games.toys.nuts_or_air import NutsOrAir
from gtosolver.games.toys.zero_one import ZeroOne
from gtosolver.paths import resource_path
from gtosolver.spot.file import load_spot
from gtosolver.spot.spot import Spot

LabGame = Sheet | SkillFile | ZeroOne | NutsOrAir

_PRESETS: dict[str, LabGame] = {"zero-one": ZeroOne(), "nuts-or-air": NutsOrAir()}


@dataclass(frozen=True, slots=True)
class Example:
    """`game` is a preset, or a file in `resources/games`. `opponent` has weights for a table's columns."""

    title: str
    game: str
    opponent: tuple[str, ...] = ()

    def load(self) -> LabGame | Spot:
        if self.game in _PRESETS:
            return _PRESETS[self.game]
        path = resource_path("games", self.game)
        return open_lab_file(path) or load_spot(path)


@dataclass(frozen=True, slots=True)
class Step:
    change: str
    notice: str


@dataclass(frozen=True, slots=True)
class Lesson:
    key: str
    title: str
    question: str
    setting: str
    examples: tuple[Example, ...]
    steps: tuple[Step, ...]
    moral: str
    figures: Mapping[str, str]


def lesson_paths() -> list[Path]:
    return sorted(resource_path("lessons").glob("*.toml"))


def load_lesson(path: Path) -> Lesson:
    table = tomllib.loads(path.read_text("utf-8"))

    def filled(text: str) -> str:
        return " ".join(text.format_map(table["figures"]).split())

    return Lesson(
        key=path.stem.partition("-")[2],
        title=table["title"],
        question=filled(table["question"]),
        setting=filled(table["setting"]),
        examples=tuple(
            Example(each["title"], each["game"], tuple(each.get("opponent", ()))) for each in table["example"]
        ),
        steps=tuple(Step(filled(each["change"]), filled(each["notice"])) for each in table["step"]),
        moral=filled(table["moral"]),
        figures=table["figures"],
    )
