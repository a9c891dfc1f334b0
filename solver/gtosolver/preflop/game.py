"""The preflop game: seats, stacks, blinds and antes, sizes, rake, tournament and locks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Any

from gtosolver.game.bet_sizes import BetSizes, number_text
from gtosolver.game.payoffs import Rake
from gtosolver.game.tournament import Tournament

MIN_PLAYERS, MAX_PLAYERS = 2, 9
MIN_STACK, MAX_STACK = 1, 200
MAX_IN_POT = 3
"""How many players may see a flop or a showdown."""
CHIP = Decimal("0.001")
BIG_BLIND = 1000
"""Amounts are whole numbers of `CHIP`, so that an ante of 0.125 is exact."""
FACINGS = ("nothing", "limp", "open", "three-bet", "four-bet")
"""What a seat can face. The last stands for all later raises too."""

_LATE_SEATS = ("LJ", "HJ", "CO", "BTN", "SB", "BB")
_EARLY_SEATS = ("UTG", "UTG1", "UTG2")
_TABLE_NAMES = {2: "Heads-up", 6: "Six-max", 8: "Eight-max", 9: "Nine-max"}


class RaiseKind(Enum):
    """Each value is the key of its sizes."""

    OPEN = "open"
    ISOLATE = "isolate"
    THREE_BET = "three_bet"
    SQUEEZE = "squeeze"
    FOUR_BET = "four_bet"
    FIVE_BET = "five_bet"


@dataclass(frozen=True, slots=True)
class PreflopLock:
    """Some hands `play` as given, or `never` take some actions and are free among the rest.

    It holds at the end of `line`, or else wherever `seat` acts while `facing` that.
    """

    hands: tuple[int, ...]
    """Classes."""
    line: str | None = None
    seat: int | None = None
    facing: str | None = None
    play: tuple[tuple[str, float], ...] = ()
    never: tuple[str, ...] = ()


@dataclass(frozen=True)
class PreflopGame:
    """A frozen, hashable value, made by `game_from_table`. Seats count from 0, as in `seat_names`."""

    stacks: tuple[int, ...]
    """Before blinds and antes."""
    small_blind: int
    ante: int
    big_blind_ante: int
    straddle: int
    push_fold: bool
    sizes: tuple[tuple[BetSizes | None, ...], ...]
    """By `RaiseKind` and seat. None is the default for the seat and depth."""
    limpers: frozenset[int]
    callers: frozenset[int]
    """Who may call an open cold."""
    three_bet_callers: frozenset[int]
    rake: Rake
    tournament: Tournament | None
    """Before the hand, with the first two seats as its players and the other seats first among its others."""
    bounties: tuple[float, ...]
    locks: tuple[PreflopLock, ...]
    table: Mapping[str, Any] = field(compare=False, repr=False)
    """The keys of its file."""

    @property
    def players(self) -> int:
        return len(self.stacks)

    @property
    def seats(self) -> tuple[str, ...]:
        return seat_names(self.players)

    @cached_property
    def antes(self) -> tuple[int, ...]:
        """What each seat pays of them. A big blind who is short posts the blind first."""
        last = self.ante + min(self.big_blind_ante, max(self.stacks[-1] - self.ante - BIG_BLIND, 0))
        return (*(self.ante,) * (self.players - 1), last)

    @cached_property
    def limits(self) -> tuple[int, ...]:
        """The most that each seat can bet."""
        return tuple(stack - ante for stack, ante in zip(self.stacks, self.antes, strict=True))

    @cached_property
    def blinds(self) -> tuple[int, ...]:
        due = [*(0,) * (self.players - 2), self.small_blind, BIG_BLIND]
        due[0] = self.straddle or due[0]
        return tuple(map(min, due, self.limits))

    @property
    def pot(self) -> int:
        return sum(self.antes) + sum(self.blinds)

    @cached_property
    def positions(self) -> tuple[int, ...]:
        """Each seat's turn after the flop, from 0. Heads-up the small blind has the button."""
        return (1, 0) if self.players == 2 else (*range(2, self.players), 0, 1)

    @property
    def title(self) -> str:
        """The user's own, or one like "Six-max, 100 bb, raked"."""
        low, high = min(self.stacks), max(self.stacks)
        words = (
            _TABLE_NAMES.get(self.players, f"{self.players} players"),
            f"{blinds_text(low)} bb" if low == high else f"{blinds_text(low)} to {blinds_text(high)} bb",
            any(self.antes) and "antes",
            self.straddle and "straddle",
            self.rake and "raked",
            self.tournament and "ICM",
            self.push_fold and "all-in or fold",
        )
        return str(self.table.get("title") or ", ".join(word for word in words if isinstance(word, str)))


def seat_names(players: int) -> tuple[str, ...]:
    """In the order of acting, but for a straddle, which is the first seat's and acts last."""
    return (*_EARLY_SEATS[: max(players - len(_LATE_SEATS), 0)], *_LATE_SEATS[-players:])


def blinds_text(chips: int) -> str:
    return number_text(chips * CHIP)
