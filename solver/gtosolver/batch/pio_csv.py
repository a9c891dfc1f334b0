"""A report as CSV, laid out like PioSOLVER's aggregation report."""

import math
from itertools import groupby

from gtosolver.arrays import Floats
from gtosolver.batch.figures import EQUITY, EV, FREQUENCIES, REACHED
from gtosolver.batch.report import Report
from gtosolver.poker.cards import card_name, cards_text
from gtosolver.poker.deck import PLAYER_KEYS, PLAYERS
from gtosolver.solution.reports.csv_text import as_number, as_text, rows_csv
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import Action, ActionKind, Node


def pio_csv(report: Report) -> str:
    """Three lines of preamble, the headings, a row for each board, and the totals under a blank flop."""
    spot, node, boards = report.spot, report.node, ["Flop"] if report.turns is None else ["Flop", "Turn"]
    figures = [f"{key.upper()} {name}" for key in PLAYER_KEYS for name in ("Equity", "EV", "EQR")]
    actions = [f"{_action_name(spot, action)} freq" for action in reversed(node.actions)]
    return rows_csv(
        [
            ["Aggregation analysis", "GTO Desk", " EV in chips"],
            ["File", as_text(" ".join(spot.title.split()))],
            ["Action Line", " ".join(_line_names(spot, node))],
            [*boards, "Global %", *figures, *actions],
            *(_flop_rows(report) if report.turns is None else _turn_rows(report, report.turns)),
            ["  ", *[""] * (len(boards) - 1), *_numbers(report, report.total)],
        ]
    )


def _flop_rows(report: Report) -> list[list[str]]:
    rows = zip(report.flops, report.figures, strict=True)
    return [[cards_text(flop.cards, " "), *_numbers(report, figures)] for flop, figures in rows]


def _turn_rows(report: Report, turns: tuple[int, ...]) -> list[list[str]]:
    """A row with an empty turn sums up its flop."""
    rows = []
    for flop, group in groupby(range(len(turns)), report.flops.__getitem__):
        places, name = list(group), cards_text(flop.cards, " ")
        own = Report(report.spot, report.node, (flop,) * len(places), report.figures[places])
        rows.append([name, "", *_numbers(report, own.total)])
        rows += [[name, card_name(turns[row]), *_numbers(report, report.figures[row])] for row in places]
    return rows


def _numbers(report: Report, figures: Floats) -> list[str]:
    node, numbers = report.node, [100 * figures[REACHED]]
    for player in PLAYERS:
        equity, ev = figures[EQUITY + player], figures[EV + player]
        # PioSOLVER leaves the other player's bet out of the pot that equity is a share of.
        pot = report.spot.money(node.pot - node.bets[1 - player])
        numbers += [100 * equity, ev, 100 * ev / (equity * pot) if equity > 0 else math.nan]
    numbers += list(100 * figures[FREQUENCIES:][::-1])
    return [as_number(number, 5) for number in numbers]


def _action_name(spot: Spot, action: Action) -> str:
    has_amount = action.kind in (ActionKind.BET, ActionKind.RAISE)
    return action.kind.name + (f" {spot.amount_text(action.amount)}" if has_amount else "")


def _line_names(spot: Spot, node: Node) -> list[str]:
    parent = node.parent
    if parent is None:
        return ["Root"]
    taken = [_action_name(spot, parent.actions[parent.children.index(node)])] if parent.actions else []
    return _line_names(spot, parent) + taken
