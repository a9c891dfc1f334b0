"""What the window and pictures say of a preflop node: its line in words, its accuracy and its limits."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from gtosolver import preflop
from gtosolver.errors import InputError
from gtosolver.game import Action, ActionKind, rounded_text

if TYPE_CHECKING:
    from gtosolver.preflop import PreflopGame, PreflopPosition, PreflopSolution, PreflopView

FACING_TEXTS = {
    "nothing": "first in",
    "limp": "against a limp",
    "open": "against an open",
    "three-bet": "against a three-bet",
    "four-bet": "against a four-bet or more",
    None: "anywhere",
}
_VERBS = {"fold": "folds", "call": "calls", "raise": "raises", "allin": "shoves"}
_VERBS_FACING = {
    "nothing": {"call": "limps", "raise": "opens"},
    "open": {"raise": "three-bets"},
    "three-bet": {"raise": "four-bets"},
}

_LOCK_HANDS = {"hands": "with", "except": "except with"}
_RAISES = ("opens to", "three-bets to", "four-bets to", "five-bets to", "raises to")


def gain_text(gain: float) -> str:
    """In big blinds a hand. It is never rounded down to nothing."""
    return "under 0.0001 bb" if gain < 0.0001 else f"{gain:.4f} bb"


def story_text(game: PreflopGame, position: PreflopPosition, brief: bool = False) -> str:
    """The line as a player tells it, like "CO opens to 2.3, BTN calls". Who was never in is left out."""
    told = []
    for _, state, actions, taken in position.steps:
        action, size = actions[taken], actions[taken].word[1:]
        if action.kind is ActionKind.RAISE:
            verb = "raises to" if state.facing == "limp" else _RAISES[min(state.raises, len(_RAISES) - 1)]
            words = "shoves" if action.all_in else "to" if brief else verb
            told.append(f"{game.seats[state.actor]} {words} {size}")
        elif action.kind is not ActionKind.FOLD or state.entered >> state.actor & 1:
            told.append(f"{game.seats[state.actor]} {action_verb(action)}")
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


def never_texts(facing: str | None) -> dict[str, str]:
    """What a lock can bar, by its word in a game file."""
    return _VERBS | _VERBS_FACING.get(facing or "", {})


def lock_text(game: PreflopGame | None, lock: object) -> str:
    """A lock of a game file, as a sentence. It need not be valid."""
    if not isinstance(lock, dict):
        return str(lock)
    facing, actions = str(lock.get("facing")).strip().lower(), dict[str, str]()
    who, where = str(lock.get("seat", "The seat")), FACING_TEXTS.get(facing, "anywhere")
    if "line" in lock:
        where = f'after "{lock["line"]}"'
        with suppress(InputError):
            if game and (position := preflop.locate_line(game, str(lock["line"]))).actions:
                story, who = story_text(game, position), game.seats[position.state.actor]
                where, facing = f"after {story}" if story else "first in", position.state.facing
                actions = {action.word: action_verb(action) for action in position.actions}
    if isinstance(play := lock.get("play"), dict):
        shares = [
            f"{actions.get(word, word)}{f' ({share})' * (len(play) > 1)}" for word, share in play.items()
        ]
        does = "always " * (len(play) == 1) + " or ".join(shares)
    else:
        verbs, words = never_texts(facing), re.findall("[a-z]+", str(lock.get("never", "")).lower())
        does = "never " + " or ".join(verbs.get(word, word) for word in words)
    hands = [f", {word} {lock[key]}" for key, word in _LOCK_HANDS.items() if lock.get(key)]
    return f"{who} {does} {where}{''.join(hands)}"


def action_verb(action: Action) -> str:
    if action.kind is not ActionKind.RAISE:
        return f"{action.label.lower()}s"
    return "shoves" if action.all_in else f"raises to {action.word[1:]}"


def lock_effect_text(unlocked: PreflopSolution, locked: PreflopSolution) -> str:
    """The seats that gain and lose most, over all hands."""
    if not unlocked.accuracy or not locked.accuracy:
        return ""
    changes = [
        100 * (after - before) for before, after in zip(unlocked.accuracy.ev, locked.accuracy.ev, strict=True)
    ]
    seats = dict.fromkeys(changes.index(pick(changes)) for pick in (max, min))
    told = [
        f"{locked.game.seats[it]} {'loses' if changes[it] < 0 else 'gains'} about {abs(changes[it]):.1f}"
        for it in seats
    ]
    return f"{', '.join(told)} bb/100"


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
