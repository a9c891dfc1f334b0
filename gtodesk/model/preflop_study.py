"""The preflop part of a study: its game, the solution on show, the line, and the spot that it leads to."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from gtodesk.model.draft import DraftTable, TableDraft
from gtodesk.model.events import Event
from gtodesk.model.game_draft import GameDraft
from gtodesk.model.scheduler import Job
from gtosolver import io, preflop  # Their modules load on first use, which keeps them out of the start-up.
from gtosolver.cards import HoldemDeck, Range
from gtosolver.errors import InputError
from gtosolver.game import SET_ASIDE, Spot

SPOT_LINE = f"{SET_ASIDE}.preflop_line"
"""In a spot's draft, the line that it was made from. So that is undone and saved with the spot."""

_MAX_EARLIER = 3
_SAME_WEIGHT = 0.02  # Saving rounds a strategy, and a range leaves out its faintest hands.

_numbers = itertools.count()


class PreflopWork(enum.Enum):
    SOLVE = "Solve preflop"
    REFINE = "Refine preflop"
    COMPARE = "Solve preflop without locks"


class PreflopContents(NamedTuple):
    """What would be lost with the study. A game that comes solved is not."""

    inputs: Mapping[str, Any] | None = None
    number: int | None = None


@dataclass(frozen=True, eq=False)
class Solved:
    solution: preflop.PreflopSolution
    is_shipped: bool = False
    number: int = field(default_factory=lambda: next(_numbers))


class PreflopStudy:
    """Editing the game leaves the solution on show. An earlier one comes back with its game, as by Undo."""

    def __init__(self) -> None:
        self.changed = Event()
        self.solution_changed = Event()
        self.line_changed = Event()
        self.hand_requested = Event()  # with a combo of the seat to act, to pin
        self.draft = GameDraft()
        self.solved: Solved | None = None
        self.line = ""
        self.job: Job | None = None  # while one is under way
        self.work: PreflopWork | None = None
        self.is_halting = False
        self.error = ""
        self._earlier: list[Solved] = []
        self._is_common: bool | None = None
        self.draft.changed.connect(self._edited)

    @property
    def is_used(self) -> bool:
        return bool(self.draft.value)

    @property
    def title(self) -> str:
        game = self.draft.fitting_game
        return " ".join(game.title.split()) if game else "Preflop game"

    @property
    def solution(self) -> preflop.PreflopSolution | None:
        return self.solved.solution if self.solved else None

    @property
    def own_solution(self) -> preflop.PreflopSolution | None:
        return None if self.solved is None or self.solved.is_shipped else self.solved.solution

    @property
    def is_stale(self) -> bool:
        return self.solution is not None and self.solution.game != self.draft.game

    @property
    def is_common(self) -> bool:
        """Whether the game is one that comes solved."""
        if self._is_common is None:
            self._is_common = (game := self.draft.game) is not None and game in io.common_games()
        return self._is_common

    @property
    def wants_shipped(self) -> bool:
        return self.is_common and (self.solved is None or self.is_stale) and self._may_give_way

    @property
    def is_finished(self) -> bool:
        """Whether solving the game again would bring nothing."""
        if self.solved is None or self.is_stale:
            return False
        return self.solved.is_shipped or self.solved.solution.real_deal_gains is not None

    @property
    def can_solve(self) -> bool:
        """A solve that ended at an iteration limit may be made again."""
        if self.job or self.wants_shipped:
            return False
        own = self.own_solution
        is_short = own and own.accuracy and own.accuracy.total_gain > preflop.default_target(own.game)
        return not self.is_finished or bool(is_short)

    @property
    def unlocked(self) -> preflop.PreflopSolution | None:
        """The solution on show without its locks, if that is at hand."""
        if (solution := self.solution) is None or not solution.game.locks:
            return None
        wanted = replace(solution.game, locks=()), solution.refined_flops
        kept = (it.solution for it in self._earlier if it.is_shipped or it.solution.real_deal_gains)
        return next((each for each in kept if (each.game, each.refined_flops) == wanted), None)

    def contents(self) -> PreflopContents:
        is_own = self.is_used and (not self.is_common or self.draft.has("title"))
        number = self.solved.number if self.solved and not self.solved.is_shipped else None
        return PreflopContents(self.draft.value if is_own else None, number)

    def session(self) -> io.PreflopSession | None:
        return io.PreflopSession(self.draft.table(), self.solution, self.line) if self.is_used else None

    def open(self, session: io.PreflopSession | None) -> None:
        if session is not None:
            self.line = session.line
            self.draft.reset(dict(session.inputs))
            if session.solution:
                self.show(Solved(session.solution, is_shipped(session.solution)))

    def copy_from(self, other: PreflopStudy) -> None:
        """Solutions never change, so two tabs can share one."""
        self.line = other.line
        self.draft.reset(other.draft.table())
        self._earlier = list(other._earlier)
        if other.solved:
            self.show(other.solved)

    def show(self, solved: Solved) -> None:
        """Take a solution, and as much of the line as its tree has."""
        before, self.solved = self.solved, solved
        is_same_table = before is None or before.solution.game.players == solved.solution.game.players
        self.line = _fitted_line(solved.solution, self.line if is_same_table else "")
        if before and before.solution.game != solved.solution.game:
            self.keep(before)
        self.solution_changed.emit()
        self.changed.emit()

    def keep(self, solved: Solved) -> None:
        """The game on show without its locks is the last to go."""
        game = self.solution and replace(self.solution.game, locks=())
        others = [each for each in self._earlier if each.solution.game != solved.solution.game]
        self._earlier = sorted([*others, solved], key=lambda it: it.solution.game == game)[-_MAX_EARLIER:]
        self.changed.emit()

    def set_line(self, line: str) -> None:
        if line != self.line:
            self.line = line
            self.line_changed.emit()

    def set_work(self, work: PreflopWork | None, job: Job | None) -> None:
        self.work, self.job, self.is_halting = work, job, False
        if job is None:
            self._bring_back()
        else:
            job.changed.connect(self.changed.emit)
        self.changed.emit()

    def set_error(self, text: str = "") -> None:
        self.error = text
        self.changed.emit()

    def spot_inputs(self) -> DraftTable:
        """The spot that the line leads to, without a board."""
        assert self.solution is not None
        table = preflop.postflop_table(self.solution.view(self.line, values=False))
        return table | {SET_ASIDE: {SPOT_LINE.partition(".")[2]: self.line}}

    def lead_up(self, draft: TableDraft, spot: Spot) -> preflop.PreflopView | None:
        """The end of the line that the spot was made from, while the spot still has its pot and ranges."""
        deck, solution = spot.deck, self.solution
        if solution is None or not draft.has(SPOT_LINE) or not isinstance(deck, HoldemDeck):
            return None
        with suppress(InputError):
            view = solution.view(draft.text(SPOT_LINE), values=False)
            table = preflop.postflop_table(view)
            made = np.array([Range.parse(table[key]).weights for key in ("oop", "ip")])
            is_same = np.allclose(made, [each.weights for each in deck.ranges], atol=_SAME_WEIGHT)
            return view if is_same and np.isclose(table["pot"], spot.money(spot.pot)) else None
        return None

    @property
    def _may_give_way(self) -> bool:
        """Refining can take hours, so only Solve replaces its result."""
        return self.job is None and not (self.own_solution and self.own_solution.refined)

    def _edited(self) -> None:
        self._is_common, self.error = None, ""
        self._bring_back()
        self.changed.emit()

    def _bring_back(self) -> None:
        back = next((each for each in self._earlier if each.solution.game == self.draft.game), None)
        if back and self.is_stale and self._may_give_way:
            self._earlier.remove(back)
            self.show(back)


def is_shipped(solution: preflop.PreflopSolution) -> bool:
    """A session holds a copy, whose strategy may be rounded. The record of its solve tells it apart."""
    shipped = None if solution.refined else io.common_solution(solution.game)
    record = attrgetter("iteration", "seconds", "accuracy")
    return shipped is not None and record(shipped) == record(solution)


def _fitted_line(solution: preflop.PreflopSolution, line: str) -> str:
    """The same actions as far as the tree has them, with another size for one that it lacks."""
    position = solution.tree.locate("")
    for word in line.split():
        offered = [action.word for action in position.actions]
        alike = [each for each in offered if each == word] or [it for it in offered if it[0] == word[0]]
        if not alike:
            break
        position = solution.tree.locate(f"{position.line} {alike[0]}")
    return position.line
