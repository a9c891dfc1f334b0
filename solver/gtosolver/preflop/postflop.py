"""From a preflop line to the spot on its flop: ranges, pot, stacks, rake and tournament."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from gtosolver.errors import InputError
from gtosolver.game.bet_sizes import percent_text
from gtosolver.game.table_fields import plain_number
from gtosolver.game.tournament import Tournament
from gtosolver.game.tournament_table import tournament_to_table
from gtosolver.game.usual_sizes import default_sizes
from gtosolver.preflop.betting import PreflopState
from gtosolver.preflop.game import BIG_BLIND, CHIP, PreflopGame
from gtosolver.preflop.solution import PreflopView
from gtosolver.preflop.tree import PreflopPosition

POT_TYPES = ("limped pot", "single-raised pot", "three-bet pot", "four-bet pot", "five-bet pot")
"""By the number of raises."""


class FlopStart(NamedTuple):
    """Amounts are in the game's smallest chips."""

    seats: tuple[int, int]
    """OOP's and IP's."""
    pot: int
    stacks: tuple[int, int]
    tournament: Tournament | None


def pot_type_text(raises: int) -> str:
    """
    >>> pot_type_text(2), pot_type_text(5)
    ('three-bet pot', '6-bet pot')
    """
    return POT_TYPES[raises] if raises < len(POT_TYPES) else f"{raises + 1}-bet pot"


def why_no_spot(game: PreflopGame, position: PreflopPosition) -> str | None:
    """None if the line ends with two players on a flop, who both have chips."""
    state = position.state
    names = [game.seats[seat] for seat in state.seats_in]
    if position.actions:
        return f"The preflop betting is not over: {game.seats[state.actor]} is to act."
    if len(names) == 1:
        return f"There is no flop: {names[0]} wins the pot."
    if sum(state.bets[seat] < game.limits[seat] for seat in state.seats_in) < 2:
        return f"{_listed(names)} go to a showdown all-in, with no more betting."
    return (
        f"{_listed(names)} all see this flop, and the postflop solver is heads-up."
        if len(names) > 2
        else None
    )


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def flop_start(game: PreflopGame, state: PreflopState) -> FlopStart:
    oop, ip = sorted(state.seats_in, key=game.positions.__getitem__)
    behind = [limit - bet for limit, bet in zip(game.limits, state.bets, strict=True)]
    stacks, tournament = (behind[oop], behind[ip]), game.tournament
    if tournament:
        folded = [stack for seat, stack in enumerate(behind) if seat not in (oop, ip)]
        own, rest = (game.bounties[oop], game.bounties[ip]), tournament.players_left - 2
        others = (tournament.bounty_pool - sum(own)) / rest if rest else 0
        tournament = replace(
            tournament,
            stacks=stacks,
            others=(*folded, *tournament.others[game.players - 2 :]),
            bounties=own,
            other_bounties=(max(round(others, 9), 0),) if rest and tournament.bounty_pool else (),
        )
    return FlopStart((oop, ip), sum(game.antes) + sum(state.bets), stacks, tournament)


def postflop_table(view: PreflopView) -> dict[str, Any]:
    """A spot file's keys in big blinds, all but the board, with the default sizes."""
    game, state = view.game, view.position.state
    if reason := why_no_spot(game, view.position):
        raise InputError(reason, "line")
    start, chip = flop_start(game, state), Fraction(CHIP)
    names, ranges = [game.seats[seat] for seat in start.seats], [view.range_of(seat) for seat in start.seats]
    for name, hands in zip(names, ranges, strict=True):
        if not hands.combos:
            raise InputError(f"No hand of {name} takes this line.", "line")
    amounts = start.pot, *start.stacks, *(start.tournament.others if start.tournament else ())
    table = {
        "title": f"{names[0]} vs {names[1]}, {pot_type_text(state.raises)}",
        "names": names,
        "pot": plain_number(start.pot * chip),
        "stack": plain_number(min(start.stacks) * chip),
        "chip": float(next(size * chip for size in (10, 5, 1) if not any(each % size for each in amounts))),
        "big_blind": plain_number(BIG_BLIND * chip),
        "oop": ranges[0].text(),
        "ip": ranges[1].text(),
        **default_sizes(oop_called=state.raiser == start.seats[1]),
    }
    if game.rake:
        cap = {} if game.rake.cap is None else {"cap": plain_number(game.rake.cap * chip)}
        table["rake"] = {"rate": percent_text(game.rake.rate), **cap}
    if start.tournament:
        table["tournament"] = tournament_to_table(start.tournament, chip)
        del table["stack"]
    return table
