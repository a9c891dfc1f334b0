"""`gtodesk show`: one node of a session, as text, JSON, CSV or a range; or a subtree as a JSON file."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gtodesk.cli.inputs import PreflopFlag, chosen_preflop, first_given
from gtodesk.cli.output import DialectName, JsonFlag, cell, print_facts, print_json, print_rows, prize_text
from gtosolver.cards import OOP, Dialect
from gtosolver.errors import InputError
from gtosolver.files import FileKind, check_output
from gtosolver.io import action_range_text, is_game_name, is_session, node_json, open_session, write_subtree
from gtosolver.reports import hand_table, node_csv, remarks
from gtosolver.solution import NodeView


def command(
    path: Annotated[
        Path, typer.Argument(metavar="SESSION", help="A .gto file, or a preflop game that comes solved.")
    ],
    line: Annotated[
        str, typer.Option(help='Such as "x b94 c Th", or "f f f r2.5 f". Default: the root.')
    ] = "",
    as_json: JsonFlag = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the combo table as CSV.")] = False,
    action: Annotated[
        str | None, typer.Option("--range", metavar="ACTION", help="Print the range that takes this action.")
    ] = None,
    seat: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print this seat's preflop range here.")
    ] = None,
    to: Annotated[DialectName | None, typer.Option(help="Write the range for this tool.")] = None,
    preflop: PreflopFlag = False,
    subtree: Annotated[Path | None, typer.Option(help="Write every node from here on as JSON.")] = None,
    through: Annotated[
        str | None, typer.Option(metavar="STREET", help="The subtree's last street. Default: this one.")
    ] = None,
) -> None:
    """Print a node of a solved session."""
    if as_json + as_csv + (action is not None) + (seat is not None) + (subtree is not None) > 1:
        raise InputError("Choose one of --json, --csv, --range, --seat and --subtree.")
    if to and action is None and seat is None:
        raise InputError("--to goes with --range or --seat.")
    if through and not subtree:
        raise InputError("--through goes with --subtree.")
    if subtree:
        check_output(subtree, FileKind.SUBTREE)
    dialect, flag = Dialect[to.name] if to else None, first_given({"--seat": seat, "--preflop": preflop})
    session = open_session(path) if not is_game_name(path) and is_session(path) else None
    part = chosen_preflop(session, path, flag) if session else None
    if not session or part:
        from gtodesk.cli.preflop_text import show_node
        from gtosolver.io import load_preflop, solution_of

        solved = solution_of(part, path) if part else load_preflop(path)
        if subtree:
            raise InputError("--subtree is for a spot after the flop, and this is a preflop game.")
        show_node(solved, line, as_json, as_csv, action, seat, dialect)
        return
    advice = " For its preflop game, add --preflop." * bool(session.preflop)
    if not session.solution:
        raise InputError(f"{path} holds a spot that has not been solved yet.{advice}")
    with session.solution as solution:
        try:
            view = solution.view(line)
        except InputError as error:
            raise InputError(f"{error}{advice}", error.field) from error
        for remark in remarks(view):
            typer.echo(remark.full, err=True)
        if subtree:
            from gtodesk.cli.long_runs import progress_bar  # slow to load

            with progress_bar("Writing") as progress:
                write_subtree(solution, line, subtree, through, progress)
        elif action is not None:
            typer.echo(action_range_text(view, view.node.action_index(action), dialect))
        elif as_csv:
            typer.echo(node_csv(hand_table(view, view.actor or OOP), view).replace("\r\n", "\n"), nl=False)
        elif as_json:
            print_json(node_json(view))
        else:
            _print_node(view)


def _print_node(view: NodeView) -> None:
    names, node, amount = view.spot.names, view.node, view.spot.amount_text
    facts = {"Line": view.line or "(root)", "Pot": amount(node.contested_pot)}
    if node.uncalled and node.player is not None:
        facts["Uncalled"] = f"{amount(node.uncalled)}, returned to {names[1 - node.player]}"
    unit = " eq" if view.spot.tournament and not view.spot.payoffs.is_constant_sum else ""
    if view.spot.tournament:
        from gtodesk.model.labels import tournament_text  # It loads the preferences.

        facts["Stacks"] = ", ".join(f"{name} {amount(node.behind(each))}" for each, name in enumerate(names))
        facts["Tournament"] = tournament_text(view.spot)
    if unit:
        facts["eq"] = "chips of equal worth, the unit of every EV but the prize EV"
    for name, hands in zip(names, view.ranges, strict=True):
        ev, equity = cell(hands.total_ev, "z.3f"), cell(hands.total_equity, ".2%")
        facts[f"{name} "] = f"EV {ev}{unit}, equity {equity}, {hands.combos:,.1f} combos"
    if view.prize_ev and view.weight:
        facts["Prize EV"] = prize_text(names, view.prize_ev)
    facts["Next"] = node.kind.value if view.actor is None else f"{names[view.actor]} acts"
    if view.spot.tournament and view.actor is not None and node.to_call:
        facts["A call needs"] = f"{cell(node.equity_needed, '.1%')} equity (pot odds {node.pot_odds:.1%})"
    for action, frequency in zip(view.actions, view.frequencies, strict=True):
        facts[f"  {action.word}"] = f"{cell(frequency, '.1%'):>6}  {action.label}"
    print_facts(facts)
    if view.actor is not None:
        _print_hands(view, view.actor)


def _print_hands(view: NodeView, actor: int) -> None:
    hands = view.ranges[actor]
    rows = [["Hand", "Reach", "Equity", "EV", *(action.word for action in view.actions)]]
    for hand in np.flatnonzero(hands.reached)[::-1]:
        numbers = (
            cell(hands.reach[hand], ".3f"),
            cell(hands.equity[hand], ".1%"),
            cell(hands.ev[hand], "z.2f"),
        )
        rows.append([hands.names[hand], *numbers, *(f"{each:.1%}" for each in view.strategy[:, hand])])
    print_rows(rows)
