"""From a spot's sizes and rules to the amounts that a player may bet or raise to."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from gtosolver.spot.actions import Move
from gtosolver.spot.amounts import round_half_up
from gtosolver.spot.betting import State, passive_moves, pot_after_call, wager_bounds
from gtosolver.spot.rules import Sizing
from gtosolver.spot.sizes import RIVER, Size, SizeKind, Sizes

if TYPE_CHECKING:
    from gtosolver.spot.spot import Spot


class Rule(Enum):
    """What can make an amount differ from its size, add an action, or take one away."""

    MINIMUM = "minimum"
    STACK = "stack"
    FORCE_ALL_IN = "force_all_in"
    ALL_IN_ABOVE = "all_in_above"
    MAX_RAISES = "max_raises"
    ADD_ALL_IN = "add_all_in"
    ADDED = "edits.add"
    MERGE = "merge"
    TOO_SMALL = "sizing"
    REMOVED = "edits.remove"


class Offer(NamedTuple):
    """A street total: `wanted` by the size, and `amount` once the rules have had their say."""

    amount: int
    wanted: int
    size: Size | None
    rule: Rule | None


def sizes_at(spot: Spot, state: State) -> Sizes:
    street, rules = spot.sizes[state.street], spot.rules
    if state.wagers:
        unified = rules.raise_after_raise if state.raised else None
        sizes = street.raises[state.player] if unified is None else unified
        return tuple(size for size in sizes if not size.max_raises or state.wagers <= size.max_raises)
    if state.oop_called and street.donk == ():
        return ()
    if state.raised and rules.bet_after_raise is not None:
        return rules.bet_after_raise
    return street.donk if state.oop_called and street.donk else street.bets[state.player]


def raise_cap(spot: Spot, state: State) -> int | None:
    own = spot.sizes[state.street].max_raises
    return spot.rules.max_raises if own is None else own


def geometric_streets(spot: Spot, state: State, size: Size) -> int:
    streets = int(size.value) or RIVER + 1 - state.street
    return streets if spot.rules.sizing is Sizing.PIO else max(1, streets - max(0, state.wagers - 1))


def _geometric(pot: int, left: int, streets: int) -> int:
    """The bet that, called that many times, is all-in. A root is never a half, so there are no ties."""
    grown = (pot + 2 * left) * pot ** (streets - 1)
    bet = max(0, int(pot * ((1 + 2 * left / pot) ** (1 / streets) - 1) / 2) - 1)
    while (pot + 2 * bet + 1) ** streets <= grown:
        bet += 1
    return bet


def _plus(spot: Spot, state: State, base: int, share: Fraction, chips: int = 1) -> int:
    """`base` plus a share of `chips`, rounded as the spot's tool rounds."""
    if spot.rules.sizing is Sizing.PIO:
        return round(state.before + base + share * chips) - state.before
    if spot.rules.sizing is Sizing.TEXAS:
        unit = _whole_unit(spot)
        return base + unit * round_half_up(share / unit, chips)
    return base + round_half_up(share, chips)


def _whole_unit(spot: Spot) -> int:
    """One of the user's units, in smallest chips: TexasSolver bets nothing smaller."""
    return max(1, int(1 / spot.chip))


def _wanted(spot: Spot, state: State, size: Size, pot: int) -> int:
    high, kind = state.high, size.kind
    if kind is SizeKind.POT:
        return _plus(spot, state, high, size.value, pot)
    if kind is SizeKind.ALL_IN:
        return spot.stack - state.before
    if kind is SizeKind.MULTIPLE:
        own = state.bets[state.player] if spot.rules.sizing is Sizing.PIO else 0
        return _plus(spot, state, own, size.value, high - own)
    if kind is SizeKind.GEOMETRIC:
        total = high + _geometric(pot, spot.stack - state.before - high, geometric_streets(spot, state, size))
        return total if size.limit is None else min(total, _plus(spot, state, high, size.limit, pot))
    base = high if kind in (SizeKind.CHIPS, SizeKind.BLINDS) else 0
    if kind in (SizeKind.CHIPS, SizeKind.TO_CHIPS):
        return _plus(spot, state, base, size.value / Fraction(spot.chip))
    return _plus(spot, state, base, size.value, spot.big_blind or 1)


def _all_in_rule(spot: Spot, state: State, amount: int) -> Rule | None:
    rules, paid = spot.rules, state.before + amount
    cap = raise_cap(spot, state)
    if cap is not None and state.wagers > cap:
        return Rule.MAX_RAISES
    force, above = rules.force_all_in, rules.all_in_above
    if force is not None and spot.stack - paid <= round_half_up(force, spot.pot + 2 * paid):
        return Rule.FORCE_ALL_IN
    # TexasSolver counts half of the starting pot as each player's own.
    start = spot.pot if rules.sizing is Sizing.TEXAS else 0
    if above is not None and (2 * paid + start) * above.denominator > above.numerator * (
        2 * spot.stack + start
    ):
        return Rule.ALL_IN_ABOVE
    return None


def _legal_offer(spot: Spot, state: State, size: Size, wanted: int) -> Offer:
    least, most = wager_bounds(spot, state)
    is_texas = spot.rules.sizing is Sizing.TEXAS
    amount = min(wanted if is_texas else max(wanted, least), most)
    rule = Rule.MINIMUM if wanted < amount else Rule.STACK if wanted > amount else None
    if amount < most and (all_in_rule := _all_in_rule(spot, state, amount)):
        amount, rule = most, all_in_rule
    if is_texas:
        amount -= (amount - state.bets[state.player]) % _whole_unit(spot)
        if amount < state.high + max(state.to_call, 1):
            rule = Rule.TOO_SMALL
    return Offer(amount, wanted, size, rule)


def offers(spot: Spot, state: State) -> Iterator[Offer]:
    """Every bet or raise that the sizes, rules and edits ask for. Amounts may repeat."""
    least, most = wager_bounds(spot, state)
    left, pot = most - state.high, pot_after_call(spot, state)
    if left <= 0:
        return
    for size in sizes_at(spot, state):
        if size.kind is SizeKind.ALL_IN and size.limit is not None and left >= size.limit * pot:
            continue
        yield _legal_offer(spot, state, size, _wanted(spot, state, size, pot))
    if spot.rules.add_all_in is not None and left <= round_half_up(spot.rules.add_all_in, pot):
        yield Offer(most, most, None, Rule.ADD_ALL_IN)
    for move in state.edits.added if state.edits else ():
        if isinstance(move, int) and least <= move <= most:
            yield Offer(move, move, None, Rule.ADDED)


def merged_amounts(spot: Spot, state: State, offered: list[Offer]) -> dict[int, int]:
    """The amounts that the merge rule drops, each with the larger one that stands in for it."""
    if not spot.rules.merge:
        return {}
    added = {offer.amount for offer in offered if offer.rule is Rule.ADDED}
    sized = sorted({offer.amount for offer in offered if offer.rule is not Rule.ADDED}, reverse=True)
    base = pot_after_call(spot, state) - state.high
    merged: dict[int, int] = {}
    kept = None
    for amount in sized:
        reach = (base + amount) * (1 + spot.rules.merge) - base
        if kept is None or kept > reach or (kept == reach and spot.rules.sizing is Sizing.PIO):
            kept = amount
        elif amount not in added:
            merged[amount] = kept
    return merged


def legal_offers(spot: Spot, state: State) -> list[Offer]:
    return [offer for offer in offers(spot, state) if offer.rule is not Rule.TOO_SMALL]


def moves_at(spot: Spot, state: State) -> list[Move]:
    """A decision's moves: fold, check or call, then by amount."""
    return moves_from(spot, state, legal_offers(spot, state))


def moves_from(spot: Spot, state: State, offered: list[Offer]) -> list[Move]:
    amounts = {offer.amount for offer in offered}.difference(merged_amounts(spot, state, offered))
    moves: list[Move] = [*passive_moves(state), *sorted(amounts)]
    return [move for move in moves if move not in state.edits.removed] if state.edits else moves
