"""The JSON libraries of Desktop Postflop and WASM Postflop, and the tree configurations in them."""

import re
from collections.abc import Mapping
from typing import Any

from gtosolver.errors import InputError
from gtosolver.formats.imported import Imported
from gtosolver.nested import parse_json
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.spot.amounts import parse_number, percent_text
from gtosolver.spot.deck_tables import read_count
from gtosolver.spot.fields import Table, as_list, as_table, as_text
from gtosolver.spot.sizes import STREET_KEYS, parse_tool_sizes, sizes_text
from gtosolver.spot.writing import plain_number

_VERSION = 2
_RULES = {
    "add_all_in": "addAllInThreshold",
    "force_all_in": "forceAllInThreshold",
    "merge": "mergingThreshold",
}

Items = list[tuple[tuple[str, ...], Any]]
"""Each item's folders and name, and its value."""


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*["“]', text))


def read_items(text: str) -> tuple[str, Items]:
    """What the library holds, "ranges" or "configurations", and its items."""
    try:
        library = as_table(parse_json(text))
    except ValueError as error:
        raise InputError(f"This is not valid JSON: {error}.") from None
    if "startingPot" in library:
        return "configurations", [(("Configuration",), library)]
    if "node_type" in library:
        raise InputError(
            "This is a TexasSolver result, which has no ranges or board: open its parameter file."
        )
    if library.get("name") not in ("ranges", "configurations") or "data" not in library:
        raise InputError("This JSON is not a Desktop Postflop export of ranges or configurations.")
    if read_count(library.get("version", _VERSION)) > _VERSION:
        raise InputError(f"Desktop Postflop files of version {library['version']} are not supported.")
    entries = [as_table(entry) for entry in as_list(library["data"])]
    items = [
        (tuple(map(as_text, as_list(entry.get("path")))) or ("Unnamed",), entry.get("value"))
        for entry in entries
        if not entry.get("isGroup")
    ]
    return library["name"], items


def configuration_names(text: str) -> list[str]:
    kind, items = read_items(text)
    return ["/".join(path) for path, _ in items] if kind == "configurations" else []


def read_configuration(text: str, name: str | None = None) -> Imported:
    """The configuration of that name or path, or the first. It has neither a board nor ranges."""
    kind, items = read_items(text)
    if kind == "ranges" or not items:
        raise InputError(
            "This Desktop Postflop file holds no tree. Import its ranges into the range library."
        )
    names = ", ".join("/".join(path) for path, _ in items[:20])
    chosen = [(path, value) for path, value in items if name in (None, path[-1], "/".join(path))]
    if not chosen:
        raise InputError(f'There is no configuration "{name}". The file has: {names}.')
    path, value = chosen[0]
    warnings = [f'"{"/".join(path)}" was read. The file has: {names}.'] * (len(chosen) > 1)
    fields = dict(as_table(value))
    try:
        table = {"title": path[-1], **_table(fields, warnings)}
    except InputError as error:
        raise InputError(f'Configuration "{path[-1]}": {error}') from None
    warnings += [f"{key} is not supported and was left out." for key, left in fields.items() if left]
    return Imported(table, warnings)


def _table(fields: dict[str, Any], warnings: list[str]) -> Table:
    """Takes from `fields` each one that it understands."""
    numbers = {
        key: parse_number(fields.pop(key, 0) or 0)
        for key in ("startingPot", "effectiveStack", "rakePercent", "rakeCap", *_RULES.values())
    }
    table: Table = {
        "pot": plain_number(numbers["startingPot"]),
        "stack": plain_number(numbers["effectiveStack"]),
        "chip": 1,
    }
    has_donks = str(fields.pop("donkOption", 0)).lower() in ("1", "true")
    for street in STREET_KEYS:
        table[street] = _street_table(fields, street, has_donks=has_donks)
    table["rules"] = {rule: percent_text(numbers[key] / 100) for rule, key in _RULES.items() if numbers[key]}
    if numbers["rakePercent"] and numbers["rakeCap"]:
        rate, cap = numbers["rakePercent"] / 100, numbers["rakeCap"]
        table["rake"] = {"rate": percent_text(rate), "cap": plain_number(cap)}
    edits = {"add": _lines(fields.pop("addedLines", "")), "remove": _lines(fields.pop("removedLines", ""))}
    board_length = read_count(fields.pop("expectedBoardLength", 0) or 0)
    if any(edits.values()):
        table["edits"] = edits
        warnings += [f"The added and removed lines are for a board of {board_length} cards."] * bool(
            board_length
        )
    return table


def _street_table(fields: dict[str, Any], street: str, *, has_donks: bool) -> Mapping[str, str]:
    def sizes(player: str, kind: str) -> str:
        key = f"{player}{street.capitalize()}{kind.capitalize()}"
        try:
            return sizes_text(parse_tool_sizes(str(fields.pop(key, "")), raising=kind == "raise"))
        except InputError as error:
            raise InputError(f"{key}: {error}") from None

    table = {f"{player}_{kind}": sizes(player, kind) for kind in ("bet", "raise") for player in PLAYER_KEYS}
    donk = sizes("oop", "donk")
    return table | {"donk": donk} if has_donks and street != STREET_KEYS[0] else table


def _lines(value: object) -> list[str]:
    return [re.sub(r"[-|]", " ", line.strip().lower()) for line in as_text(value).split(",") if line.strip()]
