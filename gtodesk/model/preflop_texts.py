"""What the window and pictures say of a preflop node: its line in words, its accuracy and its limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gtosolver.game import ActionKind, rounded_text

if TYPE_CHECKING:
    from gtosolver.preflop import PreflopGame, PreflopPosition, PreflopView

_RAISES = ("opens to", "three-bets to", "four-bets to", "five-bets to", "raises to")


def gain_text(gain: float) -> str:
    """In big blinds a hand. It is never rounded down to nothing."""
    return "under 0.0001 bb" if gain < 0.0001 else f"{gain:.4f} bb"


def story_text(game: PreflopGame, position: PreflopPosition) -> str:
    """The line as a player tells it, like "CO opens to 2.3, BTN calls". Who was never in is left out."""
    told = []
    for _, state, actions, taken in position.steps:
        action, size = actions[taken], actions[taken].word[1:]
        if action.kind is ActionKind.RAISE:
            verb = "raises to" if state.facing == "limp" else _RAISES[min(state.raises, len(_RAISES) - 1)]
            told.append(f"{game.seats[state.actor]} {'shoves' if action.all_in else verb} {size}")
        elif action.kind is not ActionKind.FOLD or state.entered >> state.actor & 1:
            told.append(f"{game.seats[state.actor]} {action.label.lower()}s")
    return ", ".join(told)


def outcome_text(game: PreflopGame, position: PreflopPosition) -> str:
    """What comes next."""
    state = position.state
    if position.actions:
        return f"{game.seats[state.actor]} to act"
    if len(state.seats_in) == 1:
        return f"{game.seats[state.seats_in[0]]} wins"
    with_chips = sum(state.bets[seat] < game.limits[seat] for seat in state.seats_in)
    return "All-in" if with_chips < 2 else "Flop" if len(state.seats_in) == 2 else "Three-way flop"


def limit_text(view: PreflopView) -> str:
    """Why the seat to act cannot call, where it cannot."""
    kinds = {action.kind for action in view.actions}
    if ActionKind.FOLD not in kinds or ActionKind.CALL in kinds or view.game.push_fold:
        return ""
    state = view.position.state
    name, cold = view.game.seats[state.actor], not state.entered >> state.actor & 1
    if len(kinds) == 1 or not cold or state.entered.bit_count() >= 3:
        return f"{name} cannot call, since at most three players see a flop."
    return f"This game gives {name} no cold call here." if state.raises else ""


def accuracy_facts(view: PreflopView) -> list[str]:
    game, accuracy = view.game, view.accuracy
    facts = ["Accuracy not measured"]
    if accuracy is not None:
        gain = gain_text(accuracy.total_gain)
        facts = [f"Best responses gain {gain} a hand in all, in the model, at iteration {view.iteration:,}"]
    if game.locks:
        facts.append(f"{len(game.locks)} lock{'s' * (len(game.locks) > 1)}")
    if game.rake:
        cap = game.table["rake"].get("cap")
        facts.append(f"rake {rounded_text(float(100 * game.rake.rate), 3)}%" + f", cap {cap} bb" * bool(cap))
    notes = ["Flops are valued by a model, so EVs are estimates."] * (not game.push_fold)
    notes += ["EVs are prize money, in big blinds of equal worth (eq)."] * bool(game.tournament)
    return [" · ".join(facts), *filter(None, [" ".join(notes)])]
