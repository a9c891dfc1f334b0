"""Validating a spot: its edits, locks, models and line against its betting, and warnings on its sizes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from gtosolver.cards.decks import PLAYER_KEYS, PLAYERS
from gtosolver.errors import InputError
from gtosolver.game.actions import TreeEdits
from gtosolver.game.bet_sizes import RIVER, STREET_KEYS
from gtosolver.game.betting import after_move, moves_at
from gtosolver.game.node_locking import resolve_lock
from gtosolver.game.spot import BettingState, OpponentModel, Spot
from gtosolver.game.tree import BettingTree, locate

_MAX_STREET_WAGERS = 200

_Item = TypeVar("_Item")


def validate_spot(spot: Spot) -> tuple[Spot, list[InputError]]:
    """The spot without the edits, locks, models and line that do not fit its betting, and why not."""
    errors: list[InputError] = []
    tree = _tree_with_valid_edits(spot, errors)
    locks = _valid(spot.locks, partial(resolve_lock, tree), errors)
    models = _valid(spot.models, partial(_check_model, tree), errors)
    try:
        line = locate(tree, spot.line).line
    except InputError as error:
        line = ""
        errors.append(InputError(f'The line "{spot.line[:200]}" does not fit. {error}', "line"))
    causes = {str(error): error for error in errors}  # A shift's dozens of locks all fail for one.
    return replace(tree.spot, locks=locks, models=models, line=line), list(causes.values())


def check_raise_depth(spot: Spot) -> None:
    """Refuse sizes so small against the stack that a street could go on almost for ever."""
    smallest_bet = min(spot.big_blind or 1, spot.stack)
    for street in range(spot.first_street, RIVER + 1):
        for player in PLAYERS:
            state = after_move(spot, BettingState(street, player=player), smallest_bet)
            while amounts := [move for move in moves_at(spot, state) if isinstance(move, int)]:
                state = after_move(spot, state, amounts[0])
                if state.wagers > _MAX_STREET_WAGERS:
                    raise InputError(
                        f"These sizes allow over {_MAX_STREET_WAGERS} raises on the {STREET_KEYS[street]}: "
                        "use larger ones, or set max_raises.",
                        f"{STREET_KEYS[street]}.raise",
                    )


def sizing_warnings(spot: Spot) -> list[str]:
    """A warning for each street whose sizes let nobody bet, or nobody raise, and one for stand-ins.

    Toy games usually have no raises on purpose.
    """
    warnings, wants_raises = stand_in_warnings(spot), spot.deck.has_cards
    ways = {"all-in when the stack is short": spot.rules.add_all_in, "on the added lines": spot.edits.add}
    others = " or ".join(way for way, is_open in ways.items() if is_open)
    exception = f" except {others}" if others else ""
    for street in range(spot.first_street, RIVER + 1):
        sizes, name = spot.sizes[street], STREET_KEYS[street]
        bets = sum(sizes.bets, sizes.donk or ())
        if not bets:
            warnings.append(f"Nobody can bet on the {name}{exception}: it has no bet size.")
        elif wants_raises and not any(sizes.raises) and any(str(size) != "allin" for size in bets):
            warnings.append(f"Nobody can raise on the {name}{exception}: it has no raise size.")
    return warnings


def stand_in_warnings(spot: Spot) -> list[str]:
    streets = " and the ".join(spot.auto_streets)
    return [
        f'The tree has a stand-in for each "auto" on the {streets}, until solving chooses the sizes.'
    ] * bool(streets)


def _tree_with_valid_edits(spot: Spot, errors: list[InputError]) -> BettingTree:
    try:
        return BettingTree(spot)
    except InputError:
        tree = BettingTree(replace(spot, edits=TreeEdits()))
    additions = [TreeEdits((line,)) for line in spot.edits.add]
    for edit in additions + [TreeEdits((), (line,)) for line in spot.edits.remove]:
        kept = tree.spot.edits
        try:
            tree = BettingTree(replace(spot, edits=TreeEdits(kept.add + edit.add, kept.remove + edit.remove)))
        except InputError as error:
            errors.append(error)
            if len(errors) >= 20:  # Each try walks every edit again, and nobody reads further.
                break
    return tree


def _valid(
    items: Iterable[_Item], check: Callable[[_Item], object], errors: list[InputError]
) -> tuple[_Item, ...]:
    kept = []
    for item in items:
        try:
            check(item)
            kept.append(item)
        except InputError as error:
            errors.append(error)
    return tuple(kept)


def _check_model(tree: BettingTree, model: OpponentModel) -> None:
    try:
        if sum(other.name == model.name for other in tree.spot.models) > 1:
            raise InputError("Another model has the same name.")
        for lock in model.locks:
            if resolve_lock(tree, lock).node.player != model.player:
                raise lock.error(f"{PLAYER_KEYS[model.player].upper()} does not act there.")
    except InputError as error:
        raise InputError(f'Model "{model.name}": {error}', "model") from None
