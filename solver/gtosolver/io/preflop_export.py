"""Exporting a preflop node: as JSON, and as the spot on its flop."""

from typing import Any

from gtosolver.cards.cards import CELL_NAMES
from gtosolver.game.spot import NodeKind, Spot
from gtosolver.game.spot_file import spot_from_table
from gtosolver.parsing import to_json_data
from gtosolver.preflop.postflop import postflop_table
from gtosolver.preflop.solution import PreflopSolution, PreflopView, by_class


def postflop_spot(solution: PreflopSolution, line: str, board: str) -> Spot:
    """The spot where a line takes two players to that board, in big blinds and with the default sizes."""
    return spot_from_table(postflop_table(solution.view(line, values=False)) | {"board": board})


def preflop_json(view: PreflopView) -> dict[str, Any]:
    """What `gtodesk show --json` prints. Lists by seat are in the order of `seats`."""
    seats, live = view.game.seats, view.position.state.seats_in
    node = {
        "line": view.line,
        "kind": _kind(view).value,
        "player": None if view.actor is None else seats[view.actor],
        "seats": seats,
        "folded": [seat not in live for seat in range(len(seats))],
        "pot": view.pot,
        "stacks": view.stacks,
        "ev": [hands.total_ev for hands in view.ranges],
        "ranges": [view.range_of(seat).text() for seat in range(len(seats))],
        "actions": [action.word for action in view.actions],
        "frequencies": view.frequencies,
        "line_frequency": view.line_frequency,
        "unreliable": view.is_rare,
        "hands": _classes(view),
    }
    return dict(to_json_data(node))


def _kind(view: PreflopView) -> NodeKind:
    if view.actor is not None:
        return NodeKind.DECISION
    behind = [view.stacks[seat] for seat in view.position.state.seats_in]
    if len(behind) == 1:
        return NodeKind.FOLD
    return NodeKind.DEAL if sum(map(bool, behind)) > 1 else NodeKind.SHOWDOWN


def _classes(view: PreflopView) -> dict[str, dict[str, Any]]:
    if view.actor is None:
        return {}
    hands = view.ranges[view.actor]
    columns: dict[str, Any] = {
        "reach": hands.reach,
        "ev": hands.ev,
        "equity": hands.equity,
        "strategy": view.strategy,
        "action_ev": view.action_ev,
        "locked": view.locked,
    }
    rows = zip(*(by_class(column).T.tolist() for column in columns.values()), strict=True)
    return {name: dict(zip(columns, row, strict=True)) for name, row in zip(CELL_NAMES, rows, strict=True)}
