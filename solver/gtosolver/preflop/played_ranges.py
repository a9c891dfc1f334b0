"""The ranges with which the players of a real hand see the flop, and the notes that say where they come from.

An action that the solved game has no sound range for gets an estimate, built on what the game plays there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.ranges import PreflopRanking, Range, combo_percentiles
from gtosolver.game.actions import ActionKind
from gtosolver.game.bet_sizes import percent_text
from gtosolver.preflop.classes import CLASSES, FIRST_COMBO, PRIOR, chart_range
from gtosolver.preflop.game import BIG_BLIND, PreflopGame
from gtosolver.preflop.played import FollowedHand, PlayedDecision, PlayedPreflop, follow_hand
from gtosolver.preflop.solution import PreflopSolution

_RAISING_SHARE, _MOST_RAISES = 0.25, 0.12  # of the hands that go on, and of the whole range
_TRAPS = 0.25  # how often a hand that could raise only calls
_LEAST_SHARE = 0.005
_NEAR = 0.1  # Amounts that differ by less than this share are not worth a note.
_CALLS = ("limp", "call", "call of a three-bet", "call of a four-bet")
_RAISES = ("raise", "three-bet", "four-bet", "five-bet")


class PlayedRanges(NamedTuple):
    """`notes` name the game and the line, how the hand differs from them, and each estimate."""

    ranges: list[Range]
    notes: list[str]


def played_ranges(hand: PlayedPreflop, solution: PreflopSolution, seats: Sequence[int]) -> PlayedRanges:
    """For these seats, which did not fold."""
    followed, game = follow_hand(hand, solution), solution.game
    reaches, unlike = np.ones((hand.players, CLASSES)), []
    estimated: dict[int, list[str]] = {seat: [] for seat in seats}
    bets, raises = _blinds(hand), 0
    for decision in followed.decisions:
        seat, kind, total, _ = decision.action
        name = _action_name(kind, raises)
        words = f"{hand.names[seat]}'s {name}"
        if decision.node and decision.followed is not None:
            node, taken = decision.node, decision.followed
            # Where the size that was bet is a rare one, its bettor may hold any hand that raises.
            reaches[seat] *= node.strategy[[taken] if taken == decision.taken else node.of_kind(kind)].sum(
                axis=0
            )
            offered = node.actions[taken].amount / BIG_BLIND * followed.unit
            if kind is ActionKind.RAISE and _differ(total, offered):
                unlike.append(f"{words} to {total:.3g} bb, not {offered:.3g}")
        elif kind is not ActionKind.FOLD and seat in seats:
            if estimated[seat] and kind is ActionKind.RAISE:  # It was a trap after all.
                reaches[seat] = np.minimum(reaches[seat] / _TRAPS, 1)
            reaches[seat] = _estimate(decision, reaches[seat], _defended_share(hand, bets, seat))
            estimated[seat].append(name)
        elif kind is ActionKind.CALL and decision.node:
            unlike.append(f"{words}, which counts as a fold")
        bets[seat], raises = total, raises + (kind is ActionKind.RAISE)
    line = f', on the line "{followed.line}"' if followed.line.strip("f ") else ""
    notes = [f"The ranges come from {_game_name(game)}{line}."]
    if differences := [*_differences(hand, game, followed), *unlike]:
        notes.append(f"Unlike that game, the hand has {'; '.join(differences)}.")
    notes += [_estimate_note(hand.names[seat], names) for seat, names in estimated.items() if names]
    return PlayedRanges([chart_range(reaches[seat]) for seat in seats], notes)


def _estimate(decision: PlayedDecision, reach: Floats, defended: float) -> Floats:
    """A raise has the best of the hands that go on, and a call has them all, but seldom the best.

    Whoever calls where the solution raises or folds plays more hands than it does. So the next best join
    them: that share of the folds which the solution plays of all hands. Without a node, pot odds decide.
    """
    node = decision.node
    solved = reach * (1 - node.strategy[node.of_kind(ActionKind.FOLD)].sum(axis=0)) if node else 0 * reach
    going_on = (
        np.maximum(solved, 0) if solved @ PRIOR > _LEAST_SHARE * (reach @ PRIOR) else _best(reach, defended)
    )
    share = float(going_on @ PRIOR / (reach @ PRIOR))
    raising = _best(going_on, min(_RAISING_SHARE, _MOST_RAISES / share))
    if decision.action.kind is ActionKind.RAISE:
        return raising
    return going_on + _best(reach - going_on, share if node else 0) - (1 - _TRAPS) * raising


def _best(reach: Floats, share: float) -> Floats:
    """That share of a range, from its strongest hand down."""
    order = np.argsort(combo_percentiles(PreflopRanking.THREE)[FIRST_COMBO])
    combos, kept = (reach * PRIOR)[order], np.empty(CLASSES)
    kept[order] = np.clip(share * combos.sum() - (combos.cumsum() - combos), 0, combos)
    return kept / PRIOR


def _blinds(hand: PlayedPreflop) -> list[float]:
    bets = [*[0.0] * (hand.players - 2), hand.small_blind or 0, 1.0]
    bets[hand.straddler] = hand.straddle or bets[hand.straddler]
    return bets


def _defended_share(hand: PlayedPreflop, bets: list[float], seat: int) -> float:
    """The minimum defence frequency: as if the seat's price were a bet into the rest of the pot."""
    return max(1 - (max(bets) - bets[seat]) / (sum(bets) + hand.antes + hand.dead), _LEAST_SHARE)


def _action_name(kind: ActionKind, raises: int) -> str:
    names = {ActionKind.CALL: _CALLS, ActionKind.RAISE: _RAISES}.get(kind, ())
    return names[raises] if raises < len(names) else kind.value


def _estimate_note(seat: str, actions: list[str]) -> str:
    how = "every hand" if actions[-1] == ActionKind.CHECK.value else "the hands worth playing"
    how = f"the best of {how}" if actions[-1] in _RAISES else f"{how}, but seldom the strongest"
    return f"That game has no sound range for {seat}'s {' and '.join(actions)}, so it is an estimate: {how}."


def _game_name(game: PreflopGame) -> str:
    if not game.table.get("title"):
        return f'the solved game "{game.title}"'
    if not game.rake:
        return "a solve of this hand's game"
    cap = f" up to {float(game.rake.cap) / BIG_BLIND:g} bb" if game.rake.cap else ""
    return f"a solve of this hand's game, with its rake taken to be {percent_text(game.rake.rate)}{cap}"


def _differ(real: float, solved: float) -> bool:
    return abs(real - solved) > _NEAR * max(real, solved)


def _differences(hand: PlayedPreflop, game: PreflopGame, followed: FollowedHand) -> list[str]:
    folded = {action.seat for action in hand.actions if action.kind is ActionKind.FOLD}
    scale, depth = (
        followed.unit / BIG_BLIND,
        min(hand.stacks[seat] for seat in {*range(hand.players)} - folded),
    )
    antes = sum(game.antes) * scale
    found = (
        hand.players != game.players and f"{hand.players} players",
        all(_differ(depth, stack * scale) for stack in game.stacks) and f"{depth:,.0f} bb effective",
        hand.straddle and not game.straddle and "a straddle, which counts as the big blind",
        hand.small_blind is None and "no small blind",
        _differ(hand.antes, antes) and (f"antes of {hand.antes:.2g} bb in all" if hand.antes else "no antes"),
        hand.dead and f"{hand.dead:.3g} bb of other posts",
        bool(hand.rake) != bool(game.rake) and ("rake" if hand.rake else "no rake"),
    )
    return [each for each in found if isinstance(each, str)]
