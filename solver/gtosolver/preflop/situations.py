"""The usual pots between two seats of a solved game, and the names of the ranges that lead to them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import cycle
from typing import Any, NamedTuple

from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.game.actions import ActionKind
from gtosolver.preflop.classes import chart_range
from gtosolver.preflop.game import PreflopGame
from gtosolver.preflop.postflop import postflop_table
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.preflop.walk import PreflopWalk

TABLE_WORDS = {2: "heads-up ", 8: "eight-max ", 9: "nine-max "}
"""What a spot's title says before the kind of pot."""

Entry = tuple[str, ActionKind]
"""A seat's check, call or raise."""

_RAISES = ("open", "three-bet", "four-bet", "five-bet")


class PotType(Enum):
    """In the order of the number of raises."""

    LIMPED = "limped pot"
    SINGLE_RAISED = "single-raised pot"
    THREE_BET = "three-bet pot"
    FOUR_BET = "four-bet pot"


class RangeSlot(NamedTuple):
    """The place of a user's own range, at any depth. Libraries store these names, so they never change."""

    table: str
    seat: str
    name: str


@dataclass(frozen=True, slots=True)
class PreflopSituation:
    """Two seats, in either order, and how much they raised. The seat that acts first opened or limped."""

    game: PreflopGame
    seats: tuple[str, str]
    pot_type: PotType

    def __post_init__(self) -> None:
        if len(set(self.seats) & set(self.game.seats)) != 2:
            raise InputError(f"Choose two different seats of {', '.join(self.game.seats)}.")

    @property
    def names(self) -> tuple[str, str]:
        """The seats out of position and in position."""
        oop, ip = sorted(self.seats, key=lambda name: self.game.positions[self.game.seats.index(name)])
        return oop, ip

    @property
    def title(self) -> str:
        oop, ip = self.names
        return f"{oop} vs {ip}, {TABLE_WORDS.get(self.game.players, '')}{self.pot_type.value}"

    @property
    def entries(self) -> list[Entry]:
        raises = list(PotType).index(self.pot_type)
        kinds = [*[ActionKind.RAISE] * raises, ActionKind.CALL, *[ActionKind.CHECK] * (not raises)]
        return list(zip(cycle(sorted(self.seats, key=self.game.seats.index)), kinds))

    @property
    def oop_called(self) -> bool:
        """Whether the last raise was IP's."""
        return self.entries[-1] == (self.names[0], ActionKind.CALL)

    @property
    def slots(self) -> list[RangeSlot]:
        """OOP's and IP's."""
        return [slot for name in self.names if (slot := range_slot(self.game.players, self.entries, name))]

    def range_name(self, seat: str) -> str:
        """Like "Call LJ open"."""
        name, rival = _range_name(_up_to_last(self.entries, seat)) or ("", "")
        return name.format(rival)

    def line(self, solution: PreflopSolution, given: Collection[str] = ()) -> str | None:
        """With the commonest sizes. None unless each action is sound, and leaves chips for the flop.

        The seats in `given` have ranges from elsewhere, so their actions may be rare, unless one is a raise
        that a solved range answers.
        """
        walk, seats = PreflopWalk.start(solution), [self.game.seats.index(name) for name in self.seats]
        for name, kind in self.entries:
            walk = walk.until(*seats)
            is_given = name in given and (kind is not ActionKind.RAISE or len(given) == len(seats))
            sound = [
                each
                for each in walk.of_kind(kind)
                if (walk.frequencies[each] > 0 if is_given else walk.is_sound(each))
            ]
            if not (playable := [each for each in sound if not walk.actions[each].all_in]):
                return None
            walk = walk.take(max(playable, key=walk.frequencies.__getitem__))
        walk = walk.until(*seats)
        return None if walk.actions or len(walk.state.seats_in) > 2 else walk.line

    def table(self, solution: PreflopSolution, given: Collection[str] = ()) -> dict[str, Any]:
        """A spot file's keys, all but the board."""
        if (line := self.line(solution, given)) is None:
            raise InputError(f"{self.title} is too rare to have sound ranges in {self.game.title}.")
        return postflop_table(solution.view(line, values=False)) | {"title": self.title}


def range_slot(players: int, entries: Sequence[Entry], seat: str) -> RangeSlot | None:
    """For all that a seat did, if that has a name. From the lojack on, every table is six-max."""
    if not (named := _range_name(_up_to_last(entries, seat))):
        return None
    name, rival = named
    early = {each: "EP" for each in (seat, rival) if each.startswith("UTG")}
    if players == 2:
        table, stored = "Heads-up", {"SB": "BTN"}
    else:
        table, stored = ("Full ring", early) if early else ("Six-max", {"LJ": "UTG"})
    return RangeSlot(table, stored.get(seat, seat), name.format(stored.get(rival, rival)))


def named_ranges(solution: PreflopSolution) -> list[tuple[str, str, Range]]:
    """Seat, name and hands of every sound range in pots that two seats enter, by seat."""
    seats = solution.game.seats

    def below(walk: PreflopWalk, entries: list[Entry]) -> Iterator[tuple[str, str, Range]]:
        entered = {seats.index(name) for name, _ in entries}
        walk = walk.until(*entered) if len(entered) == 2 else walk
        seat = walk.state.actor
        for index, action in enumerate(walk.actions):
            longer = [*entries, (seats[seat], action.kind)]
            if action.kind is not ActionKind.FOLD and walk.is_sound(index) and (named := _range_name(longer)):
                child, name = walk.take(index), named[0].format(named[1])
                yield seats[seat], name + " all-in" * action.all_in, chart_range(child.reaches[seat])
                yield from below(child, longer)
        if walk.of_kind(ActionKind.FOLD) and seat not in entered:
            yield from below(walk.take(0), entries)

    return sorted(below(PreflopWalk.start(solution), []), key=lambda each: seats.index(each[0]))


def _up_to_last(entries: Sequence[Entry], seat: str) -> Sequence[Entry]:
    return entries[: max((index + 1 for index, (name, _) in enumerate(entries) if name == seat), default=0)]


def _range_name(entries: Sequence[Entry]) -> tuple[str, str] | None:
    """The name of the last entry's range, with {} for the seat that it answers, and that seat."""
    if not entries:
        return None
    *before, (seat, kind) = entries
    raisers = [name for name, each in before if each is ActionKind.RAISE]
    own, is_raise = [each for name, each in before if name == seat], kind is ActionKind.RAISE
    if not raisers:
        if before and (seat == "BB" or kind is ActionKind.CHECK):
            return "Raise {} limp" if is_raise else "Check {} limp", before[0][0]
        return None if kind is ActionKind.CHECK else ("Open" if is_raise else "Limp", "")
    faced = len(raisers) - 1
    if not faced and own == [ActionKind.CALL]:
        return "Limp and three-bet {}" if is_raise else "Limp and call {} raise", raisers[0]
    if faced + 1 >= len(_RAISES) or own != [ActionKind.RAISE] * bool(faced):
        return None
    if faced and raisers[-2] != seat:
        return None
    return f"{_RAISES[faced + 1].capitalize()} {{}}" if is_raise else f"Call {{}} {_RAISES[faced]}", raisers[
        -1
    ]
