"""The skill model's file: TOML with the cells as typed, so that a model with a mistake saves too."""

from dataclasses import dataclass
from typing import Any

import tomli_w

from gtosolver.errors import InputError
from gtosolver.files import AnyPath, read_text, write_text
from gtosolver.games.sheet import Sheet, check_size, quoted
from gtosolver.games.skill.model import SkillSheet
from gtosolver.nested import parse_toml

_FORMAT = 1
FORMAT_KEY = "skill_model"
_STRATEGY_KEYS = ("name", "randomness", "wins")


@dataclass(frozen=True, slots=True)
class SkillFile:
    """A model, and perhaps the one before a change, to compare it with."""

    current: SkillSheet
    before: SkillSheet | None = None


def save_skill_file(file: SkillFile, path: AnyPath) -> None:
    table: dict[str, Any] = {FORMAT_KEY: _FORMAT, "strategy": _tables(file.current)}
    if file.before:
        table["before"] = _tables(file.before)
    write_text(path, tomli_w.dumps(table))


def load_skill_file(path: AnyPath) -> SkillFile:
    text = read_text(path)
    try:
        table = parse_toml(text)
    except ValueError as error:
        raise InputError(f"{path} is not a skill model: {error}.") from None
    if FORMAT_KEY not in table:
        raise InputError(f"{path} is not a skill model: it lacks the line {FORMAT_KEY} = {_FORMAT}.")
    if str(table[FORMAT_KEY]) not in (f"{_FORMAT}", f"{_FORMAT}.0"):
        raise InputError(f"{path} has format {table[FORMAT_KEY]}, which needs a newer GTO Desk.")
    _refuse_unknown(table, (FORMAT_KEY, "strategy", "before"))
    return SkillFile(_sheet(table, "strategy"), _sheet(table, "before") if "before" in table else None)


def _tables(sheet: SkillSheet) -> list[dict[str, Any]]:
    strategies = zip(sheet.rates.rows, sheet.factors, sheet.rates.cells, strict=True)
    return [dict(zip(_STRATEGY_KEYS, strategy, strict=True)) for strategy in strategies]


def _sheet(table: dict[str, Any], key: str) -> SkillSheet:
    strategies = table.get(key)
    if not (
        strategies and isinstance(strategies, list) and all(isinstance(item, dict) for item in strategies)
    ):
        raise InputError(f"A skill model needs a [[{key}]] table for each strategy.")
    size = len(strategies)
    check_size(size, size)
    names = tuple(str(strategy.get("name", "")) for strategy in strategies)
    for name, strategy in zip(names, strategies, strict=True):
        _refuse_unknown(strategy, _STRATEGY_KEYS)
        wins = strategy.get("wins", [])
        if not isinstance(wins, list) or len(wins) != size:
            raise InputError(
                f"The table is ragged: row {quoted(name)} needs {size} win rates, and has {wins}."
            )
    cells = tuple(tuple(map(str, strategy["wins"])) for strategy in strategies)
    factors = tuple(str(strategy.get("randomness", 1)) for strategy in strategies)
    return SkillSheet(Sheet(names, names, cells), factors)


def _refuse_unknown(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise InputError(f"Unknown key {quoted(key)} in a skill model: use {', '.join(known)}.")
