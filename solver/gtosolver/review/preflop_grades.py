"""Preflop decisions in the nearest solved game: the hero's grades, and what the solver does in the others'.

Each decision is placed by what came before it alone: its game, its node, and any reason to leave it out. So
an opponent's own action never decides whether it counts.
"""

import math
from dataclasses import replace
from functools import lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.game.actions import ActionKind
from gtosolver.io.common_spots import shipped_solution
from gtosolver.io.preflop_files import common_game_name
from gtosolver.io.solved_games import nearest_common_game
from gtosolver.preflop.classes import PRIOR, unblocked_share
from gtosolver.preflop.game import BIG_BLIND, FACINGS, PreflopGame
from gtosolver.preflop.played import FAR_GAP, FollowedHand, PlayedPreflop, follow_to, size_gap
from gtosolver.preflop.walk import PreflopWalk
from gtosolver.progress import ProgressToken
from gtosolver.review.decisions import Caveat, Decision, Move, Reason, action_text, caveats_text
from gtosolver.review.tendencies import CALLS, CHOICE_OF_KIND, FOLDS, RAISES
from gtosolver.training.drills import grade_decision

_NEAR_SIZE, _NEAR_DEPTH = math.log(1.26), math.log(1.34)  # as 2.5 is to 2, and 80 to 60
_NEAR_ANTES, _NEAR_SMALL_BLIND = 0.5, 0.15  # big blinds
_KEPT_VIEWS, _KEPT_NODES = 100, 20_000


class Question(NamedTuple):
    """One preflop decision of a hand. `combo` is the hero's, and None for an opponent."""

    played: PlayedPreflop
    move: Move
    game: PreflopGame
    depth: float
    combo: int | None
    is_tournament: bool

    @classmethod
    def of(
        cls, played: PlayedPreflop, move: Move, combo: int | None, is_raked: bool, is_tournament: bool
    ) -> "Question":
        depth = _depth_at(played, move.step)
        return cls(played, move, game_for(played, depth, is_raked), depth, combo, is_tournament)


class PreflopSeen(NamedTuple):
    """An opponent's decision, as the table `seen` holds it."""

    facing: int
    taken: int
    folds: float
    raises: float


def game_for(played: PlayedPreflop, depth: float, is_raked: bool) -> PreflopGame:
    """`is_raked` is the table's. A hand's own rake would tell whether it saw a flop."""
    return _nearest(played.players, max(round(depth), 1), played.has_antes, is_raked)


@lru_cache(maxsize=10_000)
def _nearest(players: int, depth: int, has_antes: bool, is_raked: bool) -> PreflopGame:
    return nearest_common_game(players, depth, has_antes=has_antes, is_raked=is_raked)


def _depth_at(played: PlayedPreflop, index: int) -> float:
    """Against the last raiser or, before any raise, the middle stack of those who are still in."""
    seat, before = played.actions[index].seat, played.actions[:index]
    raisers = [each.seat for each in before if each.kind is ActionKind.RAISE and each.seat != seat]
    out = {seat, *(each.seat for each in before if each.kind is ActionKind.FOLD)}
    rivals = raisers[-1:] or [other for other in range(played.players) if other not in out] or [seat]
    return median(played.depth(seat, other) for other in rivals)


class PreflopJudge:
    """For the questions of one game. It keeps the nodes and the views that it last used."""

    def __init__(self, game: PreflopGame, threads: int | None, progress: ProgressToken) -> None:
        solution = shipped_solution(game)
        solution.threads, start = threads, PreflopWalk.start(solution)
        waiting = ProgressToken(lambda *_: progress.check())
        self._view = lru_cache(_KEPT_VIEWS)(lambda line: solution.view(line, progress=waiting))
        self._place = lru_cache(_KEPT_NODES)(lambda played: follow_to(played, len(played.actions) - 1, start))
        self._frequencies = lru_cache(_KEPT_NODES)(_frequencies)

    def graded(self, question: Question) -> Decision:
        assert question.combo is not None
        move, followed = question.move, self._followed(question)
        last = followed.decisions[-1]
        if (reason := _why_not_placed(question, followed)) or last.node is None:
            return Decision.of(move, reason or Reason.OFF_LINE)
        taken, is_raise = last.taken, move.kind is ActionKind.RAISE
        if taken is None and is_raise and last.action.all_in and last.node.actions[-1].all_in:
            taken, is_raise = len(last.node.actions) - 1, False  # A raise over an all-in is only a call.
        if taken is None:
            is_free = move.kind is ActionKind.FOLD
            return Decision.of(move, Reason.FREE_FOLD if is_free else Reason.NO_ACTION)
        gap = size_gap(last, taken, followed.unit) if is_raise else 0.0
        if gap > FAR_GAP:
            return Decision.of(move, Reason.FAR_SIZE)
        view = self._view(last.node.line)
        if np.isnan(view.action_ev[:, question.combo]).any():
            return Decision.of(move, Reason.NO_VALUE)
        found = grade_decision(view, question.combo, taken)
        best, caveats = view.actions[found.best], _differences(question, followed)
        caveats[Caveat.OTHER_SIZE] |= gap > _NEAR_SIZE
        return Decision.of(move)._replace(
            best=action_text(best.kind, best.amount / BIG_BLIND * followed.unit),
            frequency=float(found.frequencies[taken]),
            grade=found.grade.value,
            cost=found.loss * followed.unit,
            caveat=caveats_text({Caveat.CHIPS: question.is_tournament} | caveats),
            game=common_game_name(question.game),
            line=view.line,
        )

    def seen(self, question: Question) -> PreflopSeen | None:
        """None where the game is not close enough to the hand for its frequencies to be a yardstick."""
        followed = self._followed(question)
        node = followed.decisions[-1].node
        if node is None or _why_not_placed(question, followed):
            return None
        if any(_differences(question, followed).values()) or not (often := self._frequencies(node)).any():
            return None
        facing, taken = FACINGS.index(question.move.facing), CHOICE_OF_KIND[question.move.kind]
        if taken == RAISES and not node.of_kind(ActionKind.RAISE):  # A raise over an all-in is only a call.
            taken = CALLS
        return PreflopSeen(facing, taken, float(often[FOLDS]), float(often[RAISES]))

    def _followed(self, question: Question) -> FollowedHand:
        played, step = question.played, question.move.step
        # Only the seats and the actions so far matter, which many hands share.
        alike = PlayedPreflop((0.0,) * played.players, played.actions[: step + 1], played.small_blind)
        if played.straddle:
            alike = replace(alike, straddle=played.straddle, straddler=played.straddler)
        return self._place(alike)


def _why_not_placed(question: Question, followed: FollowedHand) -> Reason | None:
    *earlier, last = followed.decisions
    if _depth_gap(question.depth, question.game) < -FAR_GAP:
        return Reason.TOO_SHORT
    if any(each.followed is None and each.action.kind is not ActionKind.FOLD for each in earlier):
        return Reason.OFF_LINE
    if last.node is None:
        return Reason.OFF_LINE
    return Reason.NO_ACTION if len(last.node.actions) < 2 else None


def _depth_gap(depth: float, game: PreflopGame) -> float:
    return math.log(max(depth, 1e-9) * BIG_BLIND / game.stacks[0])


def _differences(question: Question, followed: FollowedHand) -> dict[Caveat, bool]:
    played, unit = question.played, followed.unit
    raises = [each for each in followed.decisions[:-1] if each.action.kind is ActionKind.RAISE]
    antes = (played.antes + played.dead) / unit - sum(question.game.antes) / BIG_BLIND
    *earlier, own = played.actions[: question.move.step + 1]
    latest = {each.seat: each.kind for each in earlier if each.seat != own.seat}
    depths = [played.depth(own.seat, seat) for seat, kind in latest.items() if kind is not ActionKind.FOLD]
    small = (played.small_blind or 0) - question.game.small_blind / BIG_BLIND
    return {
        Caveat.OTHER_DEPTH: any(
            abs(_depth_gap(depth, question.game)) > _NEAR_DEPTH for depth in (question.depth, *depths)
        ),
        Caveat.OTHER_SIZE: any(size_gap(each, each.followed, unit) > _NEAR_SIZE for each in raises),
        Caveat.OTHER_POSTS: abs(antes) > _NEAR_ANTES
        or bool(played.straddle)
        or abs(small) > _NEAR_SMALL_BLIND,
    }


def _frequencies(node: PreflopWalk) -> Floats:
    """By choice. A hand counts for less as it blocks what the other seats have shown."""
    seat = node.state.actor
    weights = node.reaches[seat] * PRIOR * np.delete(unblocked_share(node.reaches), seat, axis=0).prod(axis=0)
    choices = [CHOICE_OF_KIND[action.kind] for action in node.actions]
    often = np.bincount(choices, node.strategy @ weights, 3)
    return np.asarray(often / max(often.sum(), 1e-300), float)
