"""Reports on a whole preflop solution: each seat's result, and the decisions that are worth a chart."""

from typing import NamedTuple

import numpy as np

from gtosolver.errors import InputError
from gtosolver.preflop.betting import NOBODY, PreflopState
from gtosolver.preflop.classes import CLASSES, PRIOR
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column

CHART_THRESHOLD = 0.001
MIN_CHART_THRESHOLD = 1e-5

_SECTIONS = (
    "Opens",
    "Against an open",
    "Against an open and a call",
    "Against a three-bet",
    "Against a three-bet, cold",
    "Against a four-bet or more",
    "Limped pots",
)


class ChartLine(NamedTuple):
    section: str
    line: str
    frequency: float
    """The share of hands in which the decision comes up, ignoring card removal."""


def seat_table(solution: PreflopSolution, unlocked: PreflopSolution | None = None) -> ReportTable:
    """In big blinds a hand. With `unlocked`, it also has what the locks changed."""
    game, accuracy = solution.game, solution.accuracy
    unknown, estimate = np.full(game.players, np.nan), " (est.)" * (not game.push_fold)

    def column(name: str, values: object, meaning: str) -> Column:
        return Column(name, ColumnKind.NUMBER, unknown if values is None else np.array(values), meaning)

    evs = column(
        f"EV{estimate}", accuracy and accuracy.ev, "The net result of a hand, with blinds and antes."
    )
    columns = [text_column("Seat", game.seats), evs]
    if unlocked and unlocked.accuracy:
        changes = evs.values - unlocked.accuracy.ev
        columns.append(column("Change by locks", changes, "Against the solve of this game without locks."))
    if solution.prize_ev:
        columns.append(column(f"Prize EV{estimate}", solution.prize_ev, "In the money of the prizes."))
    real = "The same, checked on dealt cards. Being sampled, it errs upwards."
    return ReportTable(
        (
            *columns,
            column(
                "Best response gains", accuracy and accuracy.gains, "What perfect play against the rest adds."
            ),
            column("On real deals", solution.real_deal_gains, real),
        )
    )


def chart_lines(solution: PreflopSolution, threshold: float = CHART_THRESHOLD) -> list[ChartLine]:
    """Every choice that comes up that often, as a player looks it up: by what is faced, seat and raiser."""
    if not MIN_CHART_THRESHOLD <= threshold <= 1:
        raise InputError(f"A chart's threshold is from {MIN_CHART_THRESHOLD:.3%} to 100% of hands.")
    tree, found = solution.tree, []
    waiting = [("", np.ones((solution.game.players, CLASSES)))]
    while waiting:
        line, reaches = waiting.pop()
        if (frequency := float((reaches @ PRIOR).prod())) < threshold * (1 - 1e-9):
            continue
        position = tree.locate(line)
        state, children = position.state, tree.children(position.node)
        if len(children) > 1:
            has_limp = any(not it.state.raises and it.actions[it.taken].word == "c" for it in position.steps)
            section = len(_SECTIONS) - 1 if has_limp else _section(state)
            order = (
                section,
                state.raises,
                state.actor,
                state.entered.bit_count(),
                state.raiser,
                -position.node,
            )
            found.append((order, ChartLine(_SECTIONS[section], line, frequency)))
        for child, action in zip(children, position.actions, strict=True):
            if tree.actor[child] != NOBODY:
                after = reaches.copy()
                after[state.actor] *= solution.strategy[child]
                waiting.append((f"{line} {action.word}".strip(), after))
    return [chart for _, chart in sorted(found)]


def _section(state: PreflopState) -> int:
    if state.raises == 1:
        return 1 + bool(state.calls)
    if state.raises == 2:
        return 3 if state.entered >> state.actor & 1 else 4
    return 5 if state.raises else 0
