"""How the commands print a preflop game: its tree, a solve's result, and a node."""

import numpy as np
import typer

from gtodesk.cli.output import cell, print_facts, print_json, print_rows, prize_text, warn
from gtosolver.cards import CELL_NAMES, Dialect
from gtosolver.errors import InputError
from gtosolver.game import ActionKind
from gtosolver.io import preflop_json
from gtosolver.preflop import (
    PreflopGame,
    PreflopSolution,
    PreflopView,
    by_class,
    count_game,
    main_decisions,
    read_seat,
    terminal_lines,
    why_no_spot,
)
from gtosolver.reports import hand_table, node_csv, remarks


def print_tree(game: PreflopGame, lines: bool, as_json: bool) -> None:
    size = count_game(game)
    if size.refusal and lines:
        raise size.refusal
    warn([str(size.refusal)] if size.refusal else [])
    if lines and not as_json:
        typer.echo("\n".join(terminal_lines(game)))
        return
    sizes = [
        (each.line, game.seats[each.state.actor], each.state.facing, [action.word for action in each.actions])
        for each in main_decisions(game)
    ]
    if as_json:
        result = {
            "seats": game.seats,
            "nodes": size.nodes,
            "lines": size.lines,
            "megabytes": size.memory / 1e6,
            "exact": not size.refusal,
            "sizes": [dict(zip(("line", "player", "facing", "actions"), row, strict=True)) for row in sizes],
        }
        print_json(result | ({"terminal_lines": list(terminal_lines(game))} if lines else {}))
        return
    counts = {"Nodes": f"{size.nodes:,}", "Lines": f"{size.lines:,}"} if size.lines else {}
    counts = counts or {"Nodes": f"about {size.nodes:,}"}
    print_facts({"Game": game.title, **counts, "Memory": f"{size.memory / 1e6:,.1f} MB"})
    rows = ([line or "(root)", seat, facing, " ".join(words)] for line, seat, facing, words in sizes)
    print_rows([["Line", "Seat", "Facing", "Actions"], *rows], str.ljust)


def print_result(solution: PreflopSolution, target: float, seconds: float, as_json: bool) -> None:
    game, accuracy, real = solution.game, solution.accuracy, solution.real_deal_gains
    assert accuracy
    converged = accuracy.total_gain <= target
    if as_json:
        result = {
            "seats": game.seats,
            "ev": accuracy.ev,
            "gains": accuracy.gains,
            "gains_real_deals": real,
            "seconds": seconds,
            "iterations": solution.iteration,
            "target": target,
            "converged": converged,
            "refined_flops": solution.refined_flops,
        }
        print_json(result | ({"prize_ev": solution.prize_ev} if solution.prize_ev else {}))
        return
    verdict = f"target {target:g} {'reached' if converged else 'not reached'}"
    facts = {
        "Game": game.title,
        "Gains in the model": f"{accuracy.total_gain:.2g} bb ({verdict})",
        "Gains on real deals": f"{sum(real):.2g} bb (sampled, so it errs upwards)" if real else "not checked",
        "Iterations": f"{solution.iteration:,} in {seconds:.1f} s",
    }
    if solution.refined_flops:
        facts["Flops refined"] = f"{solution.refined_flops:,}"
    if solution.prize_ev:
        facts["Prize EV"] = prize_text(game.seats, solution.prize_ev)
    print_facts(facts | {"EVs": _ev_basis(game, "net over the whole hand")})
    seats = zip(game.seats, accuracy.ev, accuracy.gains, real or [np.nan] * game.players, strict=True)
    rows = ([name, f"{ev:+z.4f}", f"{gain:.5f}", cell(dealt, ".5f")] for name, ev, gain, dealt in seats)
    print_rows([["Seat", "EV", "Gain", "On real deals"], *rows])


def show_node(
    solution: PreflopSolution,
    line: str,
    as_json: bool,
    as_csv: bool,
    action: str | None,
    seat: str | None,
    dialect: Dialect | None,
) -> None:
    """A range is a look-up, which does not wait for the EVs."""
    view = solution.view(line, values=action is None and seat is None)
    for remark in remarks(view):
        typer.echo(remark.full, err=True)
    if seat is not None:
        typer.echo(view.range_of(read_seat(seat, view.game.seats)).text(dialect))
    elif view.actor is None and (as_csv or action is not None):
        raise InputError("Nobody acts here, as the preflop betting is over. --seat gives a seat's range.")
    elif view.actor is not None and action is not None:
        steps = solution.tree.locate(f"{view.line} {action}").steps[len(view.position.steps) :]
        if len(steps) != 1:
            raise InputError(f"--range takes one action: {', '.join(each.word for each in view.actions)}.")
        typer.echo(view.range_of(view.actor, steps[0].taken).text(dialect))
    elif view.actor is not None and as_csv:
        typer.echo(node_csv(hand_table(view, view.actor), view).replace("\r\n", "\n"), nl=False)
    elif as_json:
        print_json(preflop_json(view))
    else:
        _print_node(view)


def _print_node(view: PreflopView) -> None:
    game, state, actor = view.game, view.position.state, view.actor
    facts = {
        "Game": game.title,
        "Line": view.line or "(root)",
        "Pot": f"{view.pot:g} bb",
        "EVs": _ev_basis(game, "over folding now"),
    }
    for seat in state.seats_in:
        hands = view.ranges[seat]
        behind = f"{view.stacks[seat]:g} bb behind"
        facts[game.seats[seat]] = f"EV {cell(hands.total_ev, 'z.3f')}, {hands.combos:,.1f} combos, {behind}"
    if actor is None:
        print_facts(facts | {"Next": why_no_spot(game, view.position) or "The flop"})
        return
    facts["Next"] = f"{game.seats[actor]} acts"
    for action, frequency in zip(view.actions, view.frequencies, strict=True):
        facts[f"  {action.word}"] = f"{cell(frequency, '.1%'):>6}  {action.label}"
    if state.raises and not any(action.kind is ActionKind.CALL for action in view.actions):
        facts["No call"] = "The tree takes at most three players to a flop, and limits who calls cold."
    print_facts(facts)
    _print_classes(view, actor)


def _print_classes(view: PreflopView, actor: int) -> None:
    hands = view.ranges[actor]
    present, locked = (by_class(each.astype(float)) for each in (hands.present, view.locked))
    reach, equity, ev, strategy = map(by_class, (hands.reach, hands.equity, hands.ev, view.strategy))
    rows = [["Hand", "Reach", "Equity", "EV", *(action.word for action in view.actions), ""]]
    for hand in np.flatnonzero(present):
        numbers = cell(reach[hand], ".3f"), cell(equity[hand], ".1%"), cell(ev[hand], "z.2f")
        played = (f"{each:.1%}" for each in strategy[:, hand])
        rows.append([CELL_NAMES[hand], *numbers, *played, "locked" if locked[hand] else ""])
    print_rows(rows)


def _ev_basis(game: PreflopGame, counted: str) -> str:
    unit = "big blinds of equal worth" if game.tournament else "big blinds"
    return f"{unit}, {counted}{'' if game.push_fold else '; flops are estimated by a model'}"
