"""The trainer of a preflop game, whose whole hands go on with a quick solve of the flop that is dealt."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from gtosolver.arrays import Bools
from gtosolver.cards.cards import CELL_OF_COMBO, cards_text, parse_cards
from gtosolver.cards.decks import PLAYER_KEYS
from gtosolver.cards.ranges import Range
from gtosolver.errors import Cancelled, InputError
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import spot_from_table
from gtosolver.game.tree import locate
from gtosolver.game.usual_sizes import default_sizes
from gtosolver.io.store import SolveStore
from gtosolver.preflop.postflop import flop_start, postflop_table
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.quick import solve_quickly
from gtosolver.solution.solution import Solution
from gtosolver.training.drills import (
    DealtHand,
    Drill,
    DrillScope,
    NothingToDeal,
    dealt_again,
    matches_pattern,
    weighted_choice,
)
from gtosolver.training.history import MissedSpot
from gtosolver.training.preflop_drills import (
    AnyHand,
    FlopHand,
    PreflopDealer,
    PreflopHand,
    PreflopSource,
    follow_preflop_line,
)
from gtosolver.training.trainer import NOT_REPLAYED, REPEAT_SHARE

_Result = TypeVar("_Result")

FLOP_TARGET = 0.5
"""In percent of the pot."""
_STRAY_WEIGHT = 0.01  # of a class that a range lacks: it is solved like any other, and bends no narrow range
_MAX_OPEN = 2
_MAX_REPEAT_TRIES = 12
_POLL_SECONDS = 0.05


def flop_spot(hand: PreflopHand) -> Spot:
    """The spot on a hand's flop, with one bet size a street. Each range holds the hand that was dealt."""
    solution = hand.solution
    view = solution.view(hand.position.line, values=False)
    seats, ranges = flop_start(hand.game, hand.position.state).seats, list(view.ranges)
    # After an action that the solution never takes, the player keeps the range that they had before it.
    words = view.line.split()
    while not ranges[hand.seat].reach.any():
        words.pop()
        ranges[hand.seat] = solution.view(" ".join(words), values=False).ranges[hand.seat]
    table = postflop_table(replace(view, ranges=tuple(ranges)))
    for key, seat in zip(PLAYER_KEYS, seats, strict=True):
        weights = Range.parse(table[key]).weights
        if not weights[combo := hand.holdings[seat]]:  # All of its class, so that suits stay alike.
            table[key] = Range(weights + _STRAY_WEIGHT * (CELL_OF_COMBO[combo] == CELL_OF_COMBO)).text()
    sizes = default_sizes(oop_called=hand.position.state.raiser == seats[1], one_size=True)
    return spot_from_table(table | sizes | {"board": cards_text(hand.runout[:3])})


class FlopSolutions:
    """The last flops that whole hands came to. They run one job at a time, as `OpenSolutions` do."""

    opponent, opponent_name = None, ""

    def __init__(self, source: PreflopSource, threads: Callable[[], int | None] = lambda: None) -> None:
        self.source, self._threads, self._store = source, threads, SolveStore()
        self._open: dict[Spot, Solution] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._solving: tuple[Spot, threading.Event] | None = None
        self._done = 0.0

    def run(self, spot: Spot, job: Callable[[Solution], _Result], progress: ProgressToken) -> _Result:
        """A solve of this spot that is under way is waited for, and one of any other is cancelled."""
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            if (solving := self._solving) and solving[0] != spot:
                solving[1].set()
            progress.report(self._done if solving else 0)
        try:
            progress.until(self._closed).check()
            solution = self._open.pop(spot) if spot in self._open else self._make(spot, progress)
            self._open[spot] = solution
            solution.threads = self._threads()
            return job(solution)
        finally:
            self._lock.release()

    def keep(self, spot: Spot, progress: ProgressToken = NO_PROGRESS) -> None:
        """Put a solve in the store. Only those that are worth a second look go there, or it would flood."""
        if spot in self._open:
            self.run(spot, partial(self._store.add, progress=progress), progress)

    def give_away(self, spot: Spot, progress: ProgressToken = NO_PROGRESS) -> Solution:
        """It is the caller's to close. The drill finds it in the store, or solves it again."""

        def take(solution: Solution) -> Solution:
            self._store.add(solution, progress)
            return self._open.pop(spot)

        return self.run(spot, take, progress)

    def close(self) -> None:
        self._closed.set()
        for solution in list(self._open.values()):
            solution.abort()
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()

    def _make(self, spot: Spot, progress: ProgressToken) -> Solution:
        def on_report(done: float, text: str) -> None:
            self._done = done
            progress.report(done)

        while len(self._open) >= _MAX_OPEN:
            self._open.pop(next(iter(self._open))).close()  # the one least recently used
        self._solving, self._done = (spot, unwanted := threading.Event()), 0.0
        watched = (
            replace(progress, on_report=on_report, start=0.0, end=1.0).until(unwanted).until(self._closed)
        )
        try:
            found = self._store.find(spot)
            return found or solve_quickly(spot, FLOP_TARGET, threads=self._threads(), progress=watched)
        finally:
            self._solving = None


class PreflopTrainer:
    """Used as a `Trainer` is. A hand that `awaits_flop` goes on by `play_flop`, after its grade."""

    def __init__(
        self,
        solutions: FlopSolutions,
        drill: Drill,
        misses: Callable[[], Sequence[MissedSpot]] = tuple,
        seed: int | None = None,
    ) -> None:
        self.solutions, self.source, self.drill, self._misses = solutions, solutions.source, drill, misses
        self._pattern = tuple(follow_preflop_line(self.source.game, drill.line).line.split())
        self._rng, self._lock = np.random.default_rng(seed), threading.Lock()
        self._last: AnyHand | None = None
        self._missed: Spot | None = None

    def deal(self, progress: ProgressToken = NO_PROGRESS) -> AnyHand:
        with self._lock:
            is_repeat = self.drill.repeats_misses and self._rng.random() < REPEAT_SHARE
            hand = self._repeat(progress) if is_repeat else None
            self._last = hand = hand or self._dealer.deal(self.drill, self._rng, progress)
            return hand

    def replay(self, spot: MissedSpot, progress: ProgressToken = NO_PROGRESS) -> AnyHand:
        """A past decision, whatever the drill."""
        with self._lock:
            if hand := self._again(spot, progress):
                return hand
        raise NothingToDeal(NOT_REPLAYED)

    def act(self, hand: AnyHand, action: int, progress: ProgressToken = NO_PROGRESS) -> AnyHand:
        if isinstance(hand, PreflopHand):
            return hand.after(action, self.drill)
        if not hand.graded(action).grade.is_right:
            self._missed = hand.spot
        return self.solutions.run(hand.spot, partial(hand.after, action=action, drill=self.drill), progress)

    def play_flop(self, hand: PreflopHand, progress: ProgressToken = NO_PROGRESS) -> FlopHand:
        """At the player's first decision after the flop."""
        spot, seats = flop_spot(hand), flop_start(hand.game, hand.position.state).seats
        oop, ip = (spot.deck.hand_names(player).index(hand.name(seat)) for player, seat in enumerate(seats))

        def begin(solution: Solution) -> FlopHand:
            root, seat = locate(solution.tree, ""), seats.index(hand.seat)
            dealt = FlopHand(
                spot,
                seat,
                (oop, ip),
                hand.runout[3:],
                hand.seed,
                root,
                is_repeat=hand.is_repeat,
                preflop=hand,
            )
            return dealt.advanced(solution, self.drill)

        return self.solutions.run(spot, begin, progress)

    def work_ahead(self, hand: AnyHand, progress: ProgressToken = NO_PROGRESS) -> None:
        """Solve what the likeliest action but a fold leads to. Errors wait their turn."""
        assert hand.view is not None
        played = hand.view.strategy[:, hand.holdings[hand.seat]] * [
            it.word != "f" for it in hand.view.actions
        ]
        with suppress(InputError, Cancelled):
            if missed := self._missed:
                self.solutions.keep(missed, progress)
                self._missed = None
            if not played.any() or self.drill.scope is not DrillScope.HAND:
                return
            action = int(played.argmax())
            if isinstance(hand, DealtHand):
                self.solutions.run(hand.spot, partial(hand.after, action=action, drill=self.drill), progress)
            elif (after := hand.after(action, self.drill)).awaits_flop:
                self.play_flop(after, progress)

    @cached_property
    def _dealer(self) -> PreflopDealer:
        return PreflopDealer(self.source.load())

    @cached_property
    def _fits(self) -> Bools:
        return self._dealer.fitting(self.drill)

    def _repeat(self, progress: ProgressToken) -> AnyHand | None:
        due = [miss for miss in self._misses() if self._may_repeat(miss)]
        for _ in range(min(_MAX_REPEAT_TRIES, len(due))):
            miss = due.pop(weighted_choice(np.array([each.owed for each in due], float), self._rng))
            hand = self._again(miss, progress)
            if hand and (not isinstance(hand, PreflopHand) or self._fits[hand.position.node]):
                return hand
        return None

    def _may_repeat(self, miss: MissedSpot) -> bool:
        drill, last = self.drill, self._last
        if last and miss.hand == last.name(last.seat):
            return False
        if miss.board and (drill.scope is not DrillScope.HAND or drill.facing or drill.raiser is not None):
            return False
        return drill.seat in (None, miss.seat) and matches_pattern(miss.line, self._pattern)

    def _again(self, miss: MissedSpot, progress: ProgressToken) -> AnyHand | None:
        """None for a record that does not fit, which must not stop a drill."""
        line, _, rest = miss.line.partition(miss.board) if miss.board else (miss.line, "", "")
        try:
            flop = parse_cards(miss.board)
        except InputError:
            return None
        hand = (
            self._dealer.deal_again(miss.seat, line, miss.hand, flop, self._rng)
            if len(flop) in (0, 3)
            else None
        )
        if hand is None:
            return None
        state, actions = hand.position.state, hand.position.actions
        if not flop:
            is_choice = state.actor == miss.seat and len(actions) > 1
            return hand.advanced(DrillScope.DECISION, progress) if is_choice else None
        if actions or not (hand := hand.advanced(DrillScope.HAND)).awaits_flop:
            return None
        seats, spot = flop_start(hand.game, state).seats, flop_spot(hand)
        again = partial(dealt_again, seat=seats.index(miss.seat), line=rest, name=miss.hand, rng=self._rng)
        if (dealt := self.solutions.run(spot, again, progress.part(0, 1, "Solving the flop"))) is None:
            return None
        return replace(FlopHand(**vars(dealt), preflop=hand), spot=spot)
