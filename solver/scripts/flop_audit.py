"""Audits the flop model against exact solves of flops and lines that it was not fitted to.

python solver/scripts/flop_audit.py [--flops N]

It solves what flop_audit/ lacks of N flops for each line, and prints the table of docs/flop-values.md. A line
keeps the ranges that it began with. Stop at any time. Two smaller checks follow, which take a few minutes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from flop_cases import Case, held_out_flops, solve_case
from flop_values import save_arrays

from gtosolver.arrays import AnyArray, ratio
from gtosolver.game.actions import ActionKind
from gtosolver.game.sampled_rivers import ALL_RIVERS
from gtosolver.game.spot_file import spot_from_table
from gtosolver.game.usual_sizes import default_sizes
from gtosolver.io.solved_games import common_solution
from gtosolver.preflop.classes import COMBOS
from gtosolver.preflop.flop_features import Evidence, flop_features
from gtosolver.preflop.flop_model import FlopStakes, flop_model
from gtosolver.preflop.flop_solves import solve_flop, valuing_spot, with_outside_hands
from gtosolver.preflop.game_file import make_game
from gtosolver.preflop.passes import leaf_ranges
from gtosolver.preflop.postflop import flop_start
from gtosolver.preflop.refining import refine_preflop
from gtosolver.preflop.solution import by_class
from gtosolver.preflop.solver import solve_preflop

FOLDER = Path(__file__).with_suffix("")
# In six-max. "r" is the smallest raise.
LINES = (
    (100, "HJ opens, BB calls", "f r f f f c"),
    (100, "CO opens, SB three-bets, CO calls", "f f r f r f c"),
    (40, "HJ opens, BB calls", "f r f f f c"),
    (40, "CO opens, SB three-bets, CO calls", "f f r f r f c"),
    (20, "HJ opens, BB calls", "f r f f f c"),
    (20, "CO opens, SB calls", "f f r f c f"),
)
IN_RANGE = 0.05
_ANY_SPOT = {"board": "2c3d4h", "pot": 1, "stack": 1, "oop": "AA", "ip": "KK"}


def line_case(depth: int, words: str) -> Case:
    solution, line = common_solution(make_game(players=6, stacks=depth)), ""
    assert solution
    for word in words.split():
        raises = [each.word for each in solution.view(line, False).actions if each.kind is ActionKind.RAISE]
        line += f" {raises[0] if word == 'r' else word}"
    view = solution.view(line, False)
    start = flop_start(view.game, view.position.state)
    ranges = np.array([by_class(view.range_of(seat).weights) for seat in start.seats])
    return Case(ranges / ranges.max(axis=1, keepdims=True), round(min(start.stacks) / start.pot, 3))


def solved_line(number: int, flops: int) -> dict[str, AnyArray]:
    depth, _, words = LINES[number]
    if (path := FOLDER / f"{number}.npz").exists():
        stored = dict(np.load(path))
    else:
        case = line_case(depth, words)
        stored = {"line": case.ranges, "spr": np.array(case.spr)}
    for done in range(len(stored.get("flops", ())), flops):
        rng, flop = np.random.default_rng([number, done]), np.roll(held_out_flops(), 11 * number, 0)[done]
        ranges = np.array([with_outside_hands(each, rng) for each in stored["line"]], np.float16)
        solved = solve_case(Case(ranges, float(stored["spr"])), tuple(flop.tolist()), ALL_RIVERS)
        for key, added in (("flops", flop), ("ranges", ranges), ("solved", solved)):
            stored[key] = np.array([*stored.get(key, ()), added])
        save_arrays(path, stored)
    return stored


def errors(stored: dict[str, AnyArray]) -> list[str]:
    """In percent of the pot, each with its standard error from leaving out one flop at a time."""
    model, flops = flop_model(), len(stored["flops"])
    features, left = (
        np.array(each) for each in zip(*map(flop_features, stored["flops"].tolist()), strict=True)
    )
    stakes = FlopStakes(np.full(flops, stored["spr"]), np.zeros(flops), np.zeros(flops))
    evidence = Evidence.of(model, stored["ranges"], stakes, stored["solved"], features, left, ALL_RIVERS)
    weights, is_in = evidence.weights.astype(float), stored["line"] >= IN_RANGE
    misses, chances = -100 * weights * evidence.surprises(model), evidence.inputs.weights.mean(axis=0) * is_in
    whole = ratio(misses.sum(axis=0), weights.sum(axis=0))
    without = ratio(misses.sum(axis=0) - misses, weights.sum(axis=0) - weights)

    def of_range(by_class: AnyArray) -> AnyArray:
        return np.asarray(np.nansum(by_class * chances, axis=-1) / chances.sum(axis=-1))

    spread, range_spread = (each.std(axis=0) * np.sqrt(flops - 1) for each in (without, of_range(without)))
    is_out = ~is_in & ((weights > 0).sum(axis=0) >= flops / 4)
    return [
        str(flops),
        *(f"{miss:+.1f} ± {error:.1f}" for miss, error in zip(of_range(whole), range_spread, strict=True)),
        *(f"{np.abs(whole[chosen]).mean():.1f} ({spread[chosen].mean():.1f})" for chosen in (is_in, is_out)),
    ]


def print_more_sizes(flops: int) -> None:
    """What the first line's ranges gain if both players have a spot's default sizes, on sampled rivers."""
    stored, richer = solved_line(0, flops), spot_from_table(_ANY_SPOT | default_sizes(oop_called=True))
    gains, weights = [], stored["line"] * COMBOS
    for flop, ranges in zip(stored["flops"].tolist(), stored["ranges"].astype(float), strict=True):
        spot = valuing_spot(tuple(flop), ranges, 1000, round(1000 * float(stored["spr"])))
        gains.append(
            solve_flop(replace(spot, sizes=richer.sizes, rules=richer.rules)).value - solve_flop(spot).value
        )
    left = np.array([flop_features(flop)[1] for flop in stored["flops"].tolist()])[:, None]
    means = 100 * np.nansum(left * gains, axis=0) / left.sum(axis=0)
    whole = (means * weights).sum(axis=1) / weights.sum(axis=1)
    classes = np.abs(means[stored["line"] >= IN_RANGE]).mean()
    print(f"Default sizes: ranges {whole.round(1)}, a class {classes:.1f}, aces {means[:, 0].round()}")


def print_tournaments(flops: int) -> None:
    """The estimate under ICM less solves with the real payoffs, on each game's main line."""
    for stacks in ([15, 25, 40], [70, 45, 60], [35, 12, 18]):
        tournament = {"prizes": [40, 27, 19, 14], "others": [20, 35]}
        solution = solve_preflop(
            make_game(players=3, stacks=stacks, ante=0.125, tournament=tournament), deals=0
        )
        node, refined = max(refine_preflop(solution, flops).refined.items(), key=lambda each: each[1].solves)
        tree = solution.tree
        seats = flop_start(tree.game, tree.state_at(node)).seats
        weights = leaf_ranges(tree, solution.strategy)[tree.last_moves[node, seats]] * COMBOS
        misses = -100 * (weights * refined.surprises).sum(axis=1) / (weights * refined.weights).sum(axis=1)
        print(
            f"ICM, stacks {stacks}: {refined.solves} flops, OOP {misses[0]:+.0f}, IP {misses[1]:+.0f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--flops", type=int, default=16, choices=range(2, len(held_out_flops()) + 1), metavar="N"
    )
    flops = parser.parse_args().flops
    for number, (depth, name, _) in enumerate(LINES):
        print(f"| {depth} bb | {name} | {' | '.join(errors(solved_line(number, flops)))} |", flush=True)
    print_more_sizes(flops)
    print_tournaments(flops)


if __name__ == "__main__":
    main()
