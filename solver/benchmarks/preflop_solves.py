"""Preflop solves: the time to a first chart and to the end, memory, gains, and how often each seat opens."""

import time

from measuring import measured

from gtosolver.preflop import PreflopGame, make_game, solve_preflop

GAMES = (
    make_game(players=2, stacks=10, push_fold=True),
    make_game(players=9, stacks=7.5, ante=0.1, push_fold=True),
    make_game(players=6, stacks=100),
)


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


if __name__ == "__main__":
    for each in GAMES:
        report(each)
