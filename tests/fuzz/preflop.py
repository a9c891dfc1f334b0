"""Preflop games, lines and sessions for the fuzzer to spoil, and readers that go to every part of them."""

import io
import json
from functools import cache

import numpy as np

from gtosolver.files import read_text
from gtosolver.game.spot_file import parse_table, table_text
from gtosolver.io import session_blocks
from gtosolver.io.opening import open_any
from gtosolver.io.preflop_export import preflop_json
from gtosolver.io.preflop_files import load_preflop
from gtosolver.preflop.game_file import game_from_table
from gtosolver.preflop.postflop import postflop_table, why_no_spot
from gtosolver.preflop.tree import estimate_nodes
from tests.fuzz.mutations import spoil_bytes, spoil_data
from tests.support.solved import DATA

FILES = sorted((DATA / "preflop").glob("*.gto"))
_SIZES = {"open": "2.2, 3bb", "three_bet": {"BB": "4x, allin<300%"}, "four_bet": "75%", "five_bet": "none"}
_CASH = {"players": 6, "stacks": 60, "small_blind": 0.4, "straddle": 2, "limpers": "all", **_SIZES}
_FINAL = {"players": 4, "stacks": [1, 8, 20.5, 200], "big_blind_ante": 1, "push_fold": True}
_BOUNTIES = {"bounties": [5, 8, 5, 12], "other_bounties": 4, "progressive": True}
GAMES = [
    (DATA / "preflop" / "game-1.toml").read_text("utf-8"),
    table_text({"preflop": _CASH | {"three_bet_callers": ["BB"]}, "rake": {"rate": "5%", "cap": 3}}),
    table_text(
        {
            "preflop": _FINAL,
            "tournament": {"players": 30, "average_stack": 40, "prizes": [50, 30, 20], **_BOUNTIES},
        }
    ),
]
LINES = ["r2.2 f c", "f c x", "f r2.5 a c", "R2.2 a9.375 f c", "f a9.375"]


def read_game(path):
    game = game_from_table(open_any(path, or_game=True).table)
    assert estimate_nodes(game, walks=20) >= 1
    assert game_from_table(parse_table(table_text(game.table))) == game, "the game is written otherwise"


@cache
def _solution():
    return load_preflop(FILES[0])


def read_line(path):
    position = _solution().tree.locate(read_text(path))
    assert _solution().tree.locate(position.line) == position, "the line is written otherwise"


def spoilt_session(random):
    """Mostly a change to the index or inside a block, with every checksum made right again."""
    data = (path := random.choice(FILES)).read_bytes()
    if random.random() < 0.1:
        return spoil_bytes(random, data)
    reader, writer = session_blocks.BlockReader(path), session_blocks.BlockWriter(file := io.BytesIO())
    file.write(data[session_blocks.HEADER_BYTES :])
    part = reader.index["preflop"]
    if random.random() < 0.4:
        key = random.choice(("tree", "strategy", "scales", "refined_sums"))
        block = session_blocks.BlockLocation(*part["solution"][key])
        spoilt = spoil_bytes(random, reader.read(block, block.size))
        part["solution"][key] = writer.add(session_blocks.pack_block(spoilt))
    elif random.random() < 0.8:
        part["solution"] = spoil_data(random, part["solution"])
    else:
        reader.index["preflop"] = spoil_data(random, part)
    writer.seal(session_blocks.pack_block(json.dumps(reader.index).encode()))
    return file.getvalue()


def read_session(path):
    """Along the second action of each decision, which is mostly a call."""
    solution, line = load_preflop(path), ""
    assert solution.prize_ev is None or np.isfinite(solution.prize_ev).all(), "a prize is not finite"
    while True:
        view = solution.view(line)
        assert np.all((view.strategy >= 0) & (view.strategy <= 1 + 1e-6)), "a frequency is not from 0 to 1"
        assert not any(np.isinf(hands.ev).any() for hands in view.ranges), "an EV is infinite"
        preflop_json(view)
        if not view.actions:
            return why_no_spot(view.game, view.position) or postflop_table(view)
        line += f" {view.actions[:2][-1].word}"
