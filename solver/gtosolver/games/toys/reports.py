"""The [0,1] game's figures as tables."""

import numpy as np

from gtosolver.games.toys.zero_one import Bettor, Caller, Outcome, ZeroOne
from gtosolver.poker.deck import IP, OOP
from gtosolver.solution.reports.table import Column, Kind, Table, text_column


def player_table(game: ZeroOne, outcome: Outcome) -> Table:
    return Table(
        (
            text_column("Player", ["Bettor", "Caller"]),
            Column("Bets or calls", Kind.SHARE, np.array(outcome.frequencies)),
            Column("EV", Kind.NUMBER, np.array(outcome.ev), "With these two strategies."),
            Column("Game value", Kind.NUMBER, np.array(game.value), "The EV in equilibrium."),
            Column("Guarantee", Kind.NUMBER, np.array(outcome.guarantee), "The EV against a best response."),
        )
    )


def caller_table(game: ZeroOne, bettor: Bettor, caller: Caller) -> Table:
    """The given caller, the two equilibrium callers and a best response, all against one bettor."""
    outcomes = {name: game.play(bettor, each) for name, each in {"Yours": caller, **game.callers()}.items()}
    evs = [*(each.ev[IP] for each in outcomes.values()), game.pot - outcomes["Yours"].guarantee[OOP]]
    risks = [*(each.exploitability[IP] for each in outcomes.values()), np.nan]
    return Table(
        (
            text_column("Caller", [*outcomes, "Best response"]),
            Column("EV against this bettor", Kind.NUMBER, np.array(evs)),
            Column("Exploitability", Kind.NUMBER, np.array(risks), "The game value less its guarantee."),
        )
    )
