"""Preflop solves: times, memory, gains, how often each seat opens, and the play on seldom lines."""

import time

import numpy as np
from measuring import measured

from gtosolver.arrays import weighted_mean
from gtosolver.preflop import PreflopGame, PreflopSolution, make_game, solve_preflop

GAMES = (
    make_game(players=2, stacks=10, push_fold=True),
    make_game(players=9, stacks=7.5, ante=0.1, push_fold=True),
    make_game(players=6, stacks=100),
)
SELDOM = 0.01
STRAYING = 0.1
"""Added to the frequency of each action where lines are drawn."""


def node_losses(solution: PreflopSolution, lines: int = 1000) -> dict[str, list[float]]:
    """What the acting range loses against each hand's best action, in percent of the pot, on random lines."""
    rng, losses = np.random.default_rng(0), {"usual": list[float](), "seldom": list[float]()}
    known = dict[str, float]()
    for _ in range(lines):
        view, kind = solution.view("", False), "usual"
        while view.actor is not None:
            if view.line not in known:
                valued = solution.view(view.line)
                own = valued.ranges[view.actor]
                known[view.line] = (
                    100 * weighted_mean(valued.action_ev.max(axis=0) - own.ev, own.reach) / view.pot
                )
            losses[kind].append(known[view.line])
            chances = view.frequencies + STRAYING
            taken = rng.choice(len(chances), p=chances / chances.sum())
            kind = "seldom" if view.frequencies[taken] < SELDOM else kind
            view = solution.view(f"{view.line} {view.actions[taken].word}", False)
    return losses


def report(game: PreflopGame) -> None:
    began, charts = time.perf_counter(), []
    with measured() as cost:
        solution = solve_preflop(game, on_check=lambda _: charts.append(time.perf_counter() - began))
    opens = (100 * (1 - solution.view("f " * seat, False).frequencies[0]) for seat in range(game.players - 1))
    print(
        f"{game.title}: {solution.iteration} iterations, {cost.seconds:.1f} s, chart at {charts[0]:.1f} s, "
        f"{cost.megabytes:.0f} MB more. Gains {solution.history[-1].total_gain:.5f} bb, "
        f"on real deals {sum(solution.real_deal_gains or ()):.5f}. "
        f"First in: {', '.join(f'{share:.1f}' for share in opens)}."
    )
    for kind, losses in node_losses(solution).items():
        if losses:
            mean, most = np.mean(losses), np.quantile(losses, 0.95)
            print(f"  Node loss, {len(losses)} {kind} decisions: mean {mean:.3f}%, 95% under {most:.2f}%")


if __name__ == "__main__":
    for each in GAMES:
        report(each)
