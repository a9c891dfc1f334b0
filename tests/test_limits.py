"""Each limit admits its documented figure, refuses one more, and stands in docs/limits.md."""

import json
import tracemalloc
from pathlib import Path

import pytest

from gtodesk.pictures.size import Size
from gtodesk.state.library import MAX_LIBRARY_BYTES, Library
from gtosolver.engine.memory import TooLargeError
from gtosolver.errors import InputError
from gtosolver.files import read_text
from gtosolver.formats import libraries
from gtosolver.games.sheet import check_size
from gtosolver.nested import parse_json, parse_toml
from gtosolver.poker.ranges import Range
from gtosolver.session.container import MAX_JSON_BYTES
from gtosolver.solution.live import solve
from gtosolver.spot.checks import MAX_WAGERS
from gtosolver.spot.size import MAX_LISTED_LINES, listable_tree
from gtosolver.spot.sizes import parse_sizes
from gtosolver.upi.interpreter import Interpreter
from tests.support.solved import FLOP, RIVER, TOY, spot_of

MANUAL = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")
MANY = {"bet": "10, 20, 33, 50, 75", "raise": "20, 30, 60, 100"}
VAST = {**FLOP, "stack": 100_000, "flop": MANY, "turn": MANY, "river": MANY}


def documented(row):
    """The first number of that row's limit."""
    line = next(line for line in MANUAL.splitlines() if line.startswith(f"| {row}"))
    number, unit, *_ = [*line.split("|")[2].split(), ""]
    return int(number.replace(",", "")) * (1_000_000 if unit == "MB" else 1)


def text_file(size):
    Path("text").write_bytes(b"a" * size)
    read_text("text")


def nested_scripts(depth):
    for level in range(1, depth + 1):
        Path(f"{level}").write_text(f"load_script_silent {level - 1}" if level > 1 else "is_ready", "utf-8")
    Interpreter((heard := []).append).run(f"load_script {depth}")
    if "ERROR" in heard[-1]:
        raise InputError(heard[-1])


@pytest.mark.parametrize(
    ("row", "attempt"),
    [
        ("A text file", text_file),
        ("A range", lambda count: Range.parse("AA".ljust(count, ","))),
        ("Nesting in TOML", lambda depth: parse_toml("a = " + "[" * (depth - 1) + "]" * (depth - 1))),
        ("Nesting in TOML", lambda depth: parse_toml(".".join("a" * depth) + " = 1")),
        ("Nesting in JSON", lambda depth: parse_json("[" * depth + "]" * depth)),
        ("Nesting of folders", lambda depth: Library(Path("library"), str).save(("a",) * depth, "AA")),
        ("Nesting of UPI scripts", nested_scripts),
        ("Sizes in one list", lambda count: parse_sizes(",".join(f"{size + 10}%" for size in range(count)))),
        ("Pot or stack", lambda chips: spot_of(RIVER, chip=1, stack=chips)),
        ("Hands of a toy game", lambda count: spot_of(TOY, toy={"streets": 2, "oop": count, "ip": 2})),
        ("Strategies in a matrix game", lambda count: check_size(2, count)),
        ("A side of a picture", Size),
    ],
)
def test_a_limit_is_where_the_manual_says(row, attempt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    attempt(documented(row))
    with pytest.raises(ValueError, match=r"limit|most|over|more than|too|pixels"):
        attempt(documented(row) + 1)


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("The library of ranges", MAX_LIBRARY_BYTES),
        ("A session's index", MAX_JSON_BYTES),
        ("A folder of ranges", libraries.MAX_FILES),
        ("Raises on one street", MAX_WAGERS),
        ("Lines that can be listed", MAX_LISTED_LINES),
    ],
)
def test_the_manual_has_the_limits_that_are_too_costly_to_reach(row, limit):
    assert documented(row) == limit


def test_too_many_files_are_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "MAX_FILES", 2)
    monkeypatch.setattr(libraries, "read_text", None)
    for name in "abc":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="too many files"):
        libraries.read_library(tmp_path)


def test_a_vast_tree_is_refused_without_being_built():
    spot = spot_of(VAST)
    with pytest.raises(InputError, match="can be listed"):
        listable_tree(spot)
    with pytest.raises(TooLargeError):
        solve(spot)


def test_a_huge_file_is_refused_without_being_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(500_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="too large"):
            read_text(tmp_path / "huge")
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def test_text_that_only_looks_like_a_dotted_key_is_read():
    weights = ", ".join(["0.5"] * 1326)
    assert parse_toml(f"oop = {json.dumps(weights)}\n# {'.' * 80}") == {"oop": weights}
