"""What each of the lab's games comes to, in a sentence."""

import numpy as np

from gtodesk.model.labels import percent, short_number
from gtosolver.arrays import Floats
from gtosolver.lab import (
    COLUMN,
    ROW,
    Bettor,
    MatrixAnalysis,
    Names,
    NutsOrAir,
    RepeatedMatch,
    SaddlePoint,
    ZeroOne,
    ZeroOneResult,
    mix_text,
)

PLANS = {1: "One street", 2: "Two streets", 3: "Three streets"}
_MOST_NAMED = 4
_ROUNDING = 1e-9


def nuts_or_air_answer(game: NutsOrAir) -> str:
    evs = {streets: game.plan(streets).ev for streets in PLANS}
    best, pot = max(evs, key=evs.__getitem__), short_number(game.pot)
    if best == 1:
        return f"With so many nuts, one all-in takes the whole pot of {pot}: the villain always folds."
    return (
        f"Betting the stack over {PLANS[best].lower()} wins {short_number(evs[best])} of a pot of {pot}. "
        f"One all-in wins {short_number(evs[1])}."
    )


def river_answer(game: NutsOrAir, streets: int) -> str:
    if not game.plan(streets).streets[-1].nuts:
        return "The villain folds to the first bet, so this river is never played."
    river = game.river(streets)
    return (
        f"The hero comes to the river with {percent(river.nut_share, decimals=2)} nuts, "
        f"which wins {short_number(river.plan(1).ev)} of a pot of {short_number(river.pot)}."
    )


def zero_one_answer(game: ZeroOne, bettor: Bettor, outcome: ZeroOneResult) -> tuple[str, str]:
    """The play, and what it is worth."""
    leaks = [
        f"Against a max exploit, the {name}'s EV loss is {loss:.3g}."
        for name, loss in zip(("bettor", "caller"), outcome.exploitability, strict=True)
        if loss > _ROUNDING * game.pot
    ]
    return (
        f"The bettor bets the top {percent(1 - bettor.bets_above)} and bluffs the bottom "
        f"{percent(bettor.bluffs_below)}. The caller calls {percent(outcome.frequencies[1])}.",
        f"The bettor wins {short_number(outcome.ev[0])} of a pot of {short_number(game.pot)}. "
        + (" ".join(leaks) or "Both play GTO."),
    )


def matrix_answer(analysis: MatrixAnalysis) -> str:
    """Only a zero-sum game has a strategy that promises anything, so only there is it called GTO."""
    game, equilibria = analysis.game, analysis.equilibria
    if not equilibria.found:
        return "No equilibrium was found."
    first = equilibria.found[0]
    row, column = (_mix(game.names[player], first.mixes[player]) for player in (ROW, COLUMN))
    if game.is_zero_sum:
        is_only = not equilibria.shortfall and len(equilibria.strategies(ROW)) == 1
        which, value = "GTO" if is_only else "One GTO strategy", game.payoff_text(first.payoffs[ROW])
        return f"{which} for the row player is {row}. It is sure of {value} against anyone."
    if len(equilibria.found) > 1:
        return "The game has several equilibria, so what to play depends on what the other player expects."
    which = "one" if equilibria.shortfall else "the only"
    return f"In {which} equilibrium, the row player plays {row} and the column player {column}."


def match_answer(match: RepeatedMatch) -> str:
    game, (kind, exploit) = match.game, match.responses[0]
    is_only = [name for name, _ in match.responses].count(kind) == 1
    name, earns = _mix(game.names[match.player], exploit.mix), game.payoff_text
    text = (
        f"{'The' if is_only else 'One'} max exploit is {name}, which earns {earns(exploit.payoff)} a round."
    )
    if game.is_zero_sum and (safe := dict(match.responses).get("Best equilibrium")):
        text += f" Without leaving GTO you can earn {earns(safe.payoff)}."
    return text


def skill_answer(names: Names, lead: float, saddle: SaddlePoint) -> str:
    wins = percent(saddle.value, decimals=2)
    return f"At a lead of {lead:zg}, the row player wins {wins} with {_mix(names, saddle.row)}."


def change_answer(lead: float, before: tuple[Names, SaddlePoint], after: tuple[Names, SaddlePoint]) -> str:
    """The strategy whose share of the row player's mix moved most."""
    old, new = (dict(zip(names, saddle.row.tolist(), strict=True)) for names, saddle in (before, after))
    shares = {name: (old.get(name, 0.0), new.get(name, 0.0)) for name in old | new}
    name = max(shares, key=lambda name: abs(shares[name][1] - shares[name][0]))
    was, now = (percent(share, decimals=2) for share in shares[name])
    change = (
        "the row player's mix stays the same" if was == now else f"the row player's {name} goes {was} → {now}"
    )
    return f"At a lead of {lead:zg}, {change}."


def _mix(names: Names, mix: Floats) -> str:
    count = np.count_nonzero(mix)
    return mix_text(names, mix) if count <= _MOST_NAMED else f"a mix of {count} strategies"
