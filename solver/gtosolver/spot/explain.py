"""Actions with their words, labels, and the reason for each amount."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from gtosolver.spot.actions import (
    PASSIVE_KINDS,
    Action,
    ActionKind,
    AmountText,
    Move,
    no_explanation,
    wager_text,
)
from gtosolver.spot.amounts import percent_text
from gtosolver.spot.betting import State, passive_moves, pot_after_call
from gtosolver.spot.offers import (
    Offer,
    Rule,
    geometric_streets,
    legal_offers,
    merged_amounts,
    moves_at,
    moves_from,
    offers,
    raise_cap,
)
from gtosolver.spot.rules import Sizing
from gtosolver.spot.sizes import Size, SizeKind

if TYPE_CHECKING:
    from gtosolver.spot.spot import Spot


def actions_at(spot: Spot, state: State) -> tuple[Action, ...]:
    offered = legal_offers(spot, state)
    return tuple(_action(spot, state, move, offered) for move in moves_from(spot, state, offered))


def omitted_at(spot: Spot, state: State) -> tuple[Action, ...]:
    """The actions that an edit or a rule took away."""
    offered = [offer for offer in offers(spot, state) if offer.amount > state.high]
    merged, kept = merged_amounts(spot, state, offered), moves_at(spot, state)
    moves: list[Move] = [*passive_moves(state), *sorted({offer.amount for offer in offered})]
    omitted = []
    for move in (move for move in moves if move not in kept):
        action = _action(spot, state, move, offered)
        if state.edits and move in state.edits.removed:
            action = _dropped(action, Rule.REMOVED, lambda _: "Removed by an edit.")
        elif isinstance(move, int) and move in merged:
            why = partial(_merge_text, spot, merged[move])
            action = _dropped(action, Rule.MERGE, why)
        omitted.append(action)
    return tuple(omitted)


def _dropped(action: Action, rule: Rule, why: Callable[[AmountText | None], str]) -> Action:
    return replace(
        action, rule=rule.value, explain=lambda text: f"{action.explain(text)} {why(text)}".strip()
    )


def _merge_text(spot: Spot, kept: int, text: AmountText | None) -> str:
    near = f"within {_percent(spot.rules.merge)} of {(text or spot.amount_text)(kept)}"
    return f"Dropped by the merge rule: it is {near}."


def _action(spot: Spot, state: State, move: Move, offered: list[Offer]) -> Action:
    most = spot.stack - state.before
    if isinstance(move, str):
        kind = PASSIVE_KINDS[move]
        amount = state.high if kind is ActionKind.CALL else state.bets[state.player]
        explain = partial(_call_text, spot, state) if kind is ActionKind.CALL else no_explanation
        return Action(kind, amount, amount == most, move, kind.value.capitalize(), explain=explain)
    kind = ActionKind.RAISE if state.wagers else ActionKind.BET
    verb = "All-in" if move == most else "Raise to" if state.wagers else "Bet"
    sources = [offer for offer in offered if offer.amount == move]
    # An all-in that a size already asks for owes nothing to the rule or edit that adds it again.
    sources = [offer for offer in sources if offer.size] or sources[:1]
    text = spot.amount_text(move)
    return Action(
        kind,
        move,
        move == most,
        word=wager_text(text, raising=state.wagers > 0, all_in=move == most),
        label=f"{verb} {text}",
        pot_share=(move - state.high) / pot_after_call(spot, state),
        rule=next((offer.rule.value for offer in sources if offer.rule), None),
        explain=partial(_amount_text, spot, state, sources),
    )


def _percent(share: Fraction | None) -> str:
    return percent_text(share or Fraction(0))


def _call_text(spot: Spot, state: State, text: AmountText | None) -> str:
    return f"{(text or spot.amount_text)(state.to_call)} more to call."


def _amount_text(spot: Spot, state: State, sources: list[Offer], text: AmountText | None) -> str:
    return " ".join(_offer_text(spot, state, offer, text or spot.amount_text) for offer in sources)


def _offer_text(spot: Spot, state: State, offer: Offer, text: AmountText) -> str:
    parts = [_size_text(spot, state, offer.size, offer.wanted, text)] if offer.size else []
    return " ".join([*parts, _rule_text(spot, state, offer.rule)] if offer.rule else parts)


def _size_text(spot: Spot, state: State, size: Size, wanted: int, text: AmountText) -> str:
    amount, pot = text(wanted), text(pot_after_call(spot, state))
    if size.kind is SizeKind.ALL_IN:
        return f"All-in is the whole stack, {amount}."
    if size.kind is SizeKind.GEOMETRIC:
        streets = geometric_streets(spot, state, size)
        limit = f", but at most {percent_text(size.limit)}," if size.limit else ""
        bets = f"{streets} bets" if streets > 1 else "one bet"
        return f"{size}: the equal share of the pot that is all-in after {bets}{limit} is {amount}."
    if size.kind is SizeKind.MULTIPLE:
        own = state.bets[state.player] if spot.rules.sizing is Sizing.PIO else 0
        start = f"{text(own)} plus " if own else ""
        return f"{start}{size} the opponent's {text(state.high - own)} is {amount}."
    if size.kind is not SizeKind.POT:
        return f"{size} makes a total of {amount}."
    share = percent_text(size.value)
    if state.wagers:
        return f"Call to {text(state.high)}, then add {share} of the pot of {pot}: {amount}."
    return f"{share} of the pot of {pot} is {amount}."


def _rule_text(spot: Spot, state: State, rule: Rule) -> str:
    rules = spot.rules
    return {
        Rule.MINIMUM: f"Lifted to the smallest legal {'raise' if state.wagers else 'bet'}.",
        Rule.STACK: "Cut to the stack.",
        Rule.FORCE_ALL_IN: (
            f"The force all-in rule applies: at most {_percent(rules.force_all_in)} of the pot would be left."
        ),
        Rule.ALL_IN_ABOVE: (
            f"The all-in threshold applies: it commits over {_percent(rules.all_in_above)} of the stack."
        ),
        Rule.MAX_RAISES: f"Made all-in by the raise cap, which is {raise_cap(spot, state)}.",
        Rule.ADD_ALL_IN: f"By the add all-in rule: it is at most {_percent(rules.add_all_in)} of the pot.",
        Rule.TOO_SMALL: "Dropped by TexasSolver's sizing, which offers nothing below a full raise.",
        Rule.ADDED: "Added by an edit, on this line only.",
    }[rule]
