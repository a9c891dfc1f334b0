"""Starter ranges for the usual preflop situations at 100 big blinds: rough starting points, not solved."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from itertools import combinations
from typing import Any

from gtosolver.errors import InputError
from gtosolver.files import resource_path
from gtosolver.game.usual_sizes import default_sizes

SIX_MAX, HEADS_UP, FULL_RING = "Six-max", "Heads-up", "Full ring"
_EARLY_SEATS = ("UTG", "UTG+1", "UTG+2", "UTG+3")
_LATE_SEATS = ("LJ", "HJ", "CO", "BTN")
SEATS = {
    SIX_MAX: ("UTG", "HJ", "CO", "BTN", "SB", "BB"),
    HEADS_UP: ("BTN", "BB"),
    FULL_RING: (*_EARLY_SEATS, *_LATE_SEATS, "SB", "BB"),
}
"""Each game's seats, in the order that they act before the flop."""

STARTING_STACK = 100.0
STARTER_NOTICE = "Starter ranges are rough starting points, not solved."

_POSTFLOP_ORDER = ("SB", "BB", *_EARLY_SEATS, *_LATE_SEATS)
_BLINDS = {game: dict(zip(seats[-2:], (0.5, 1.0), strict=True)) for game, seats in SEATS.items()}
_GAME_WORDS = {SIX_MAX: "", HEADS_UP: "heads-up ", FULL_RING: "full-ring "}


class PotType(Enum):
    SINGLE_RAISED = "single-raised pot"
    THREE_BET = "three-bet pot"
    FOUR_BET = "four-bet pot"


@dataclass(frozen=True, slots=True)
class StarterRange:
    game: str
    seat: str
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class PreflopSituation:
    """Two seats, in either order, and how much they raised. The seat that acts first opened."""

    game: str
    seats: tuple[str, str]
    pot_type: PotType

    def __post_init__(self) -> None:
        known = SEATS[self.game]
        if len(set(self.seats) & set(known)) != 2:
            raise InputError(f"Choose two different seats of {', '.join(known)}.")

    @property
    def opener(self) -> str:
        return min(self.seats, key=SEATS[self.game].index)

    @property
    def defender(self) -> str:
        return max(self.seats, key=SEATS[self.game].index)

    @property
    def names(self) -> tuple[str, str]:
        """The seats out of position and in position."""
        oop, ip = sorted(self.seats, key=_POSTFLOP_ORDER.index)
        return oop, ip

    @property
    def title(self) -> str:
        return self.titled(self.pot_type.value)

    def titled(self, kind_of_pot: str) -> str:
        oop, ip = self.names
        return f"{oop} vs {ip}, {_GAME_WORDS[self.game]}{kind_of_pot}"

    @property
    def oop_called(self) -> bool:
        """Whether the last raise was IP's."""
        return self.names[1] == (self.defender if self.pot_type is PotType.THREE_BET else self.opener)

    @property
    def invested(self) -> float:
        """The last raise, which both players have paid, in big blinds."""
        if self.game == HEADS_UP:
            raises = (2.5, 10.0, 24.0)
        elif self.opener == "SB":
            raises = (3.0, 9.0, 22.0)
        else:
            raises = (2.5, 11.0, 24.0) if self.defender in _BLINDS[self.game] else (2.5, 7.5, 20.0)
        return raises[list(PotType).index(self.pot_type)]

    @property
    def pot(self) -> float:
        dead = sum(blind for seat, blind in _BLINDS[self.game].items() if seat not in self.seats)
        return 2 * self.invested + dead

    @property
    def stack(self) -> float:
        return STARTING_STACK - self.invested

    @property
    def ranges(self) -> tuple[StarterRange, StarterRange]:
        """OOP's and IP's."""
        opening, defending = self._ranges_by_role()
        return (opening, defending) if self.names[0] == self.opener else (defending, opening)

    def table(self) -> dict[str, Any]:
        """A spot file's keys, all but the board."""
        oop, ip = self.ranges
        return {
            "title": self.title,
            "names": list(self.names),
            "pot": self.pot,
            "stack": self.stack,
            "big_blind": 1,
            "oop": oop.text,
            "ip": ip.text,
            **default_sizes(oop_called=self.oop_called),
        }

    def _ranges_by_role(self) -> tuple[StarterRange, StarterRange]:
        game, opener, defender = self._range_seats()
        texts = next(
            matchup
            for matchup in _starters()["matchup"]
            if matchup["game"] == game and opener in matchup["openers"] and defender in matchup["defenders"]
        )
        opening, defending = {
            PotType.SINGLE_RAISED: (
                ("Open", _starters()["open"][game][opener]),
                (f"Call {opener} open", texts["call"]),
            ),
            PotType.THREE_BET: (
                (f"Call {defender} three-bet", texts["call_three_bet"]),
                (f"Three-bet {opener}", texts["three_bet"]),
            ),
            PotType.FOUR_BET: (
                (f"Four-bet {defender}", texts["four_bet"]),
                (f"Call {opener} four-bet", texts["call_four_bet"]),
            ),
        }[self.pot_type]
        return StarterRange(game, opener, *opening), StarterRange(game, defender, *defending)

    def _range_seats(self) -> tuple[str, str, str]:
        """The game, opener and defender of the ranges. Once the early seats fold, a full ring is six-max."""
        opener, defender = self.opener, self.defender
        if self.game != FULL_RING:
            return self.game, opener, defender
        if opener in _EARLY_SEATS:
            return FULL_RING, "EP", "EP" if defender in _EARLY_SEATS else defender
        return SIX_MAX, "UTG" if opener == "LJ" else opener, defender


def table_seats(others: int, blinds: int) -> tuple[str, tuple[str, ...]]:
    """The game and the seats of a table with that many players outside and in the blinds."""
    if others + blinds == len(SEATS[HEADS_UP]):
        return HEADS_UP, SEATS[HEADS_UP]
    if (early := others - len(_LATE_SEATS)) > 0:
        return FULL_RING, (*_EARLY_SEATS[:early], *_LATE_SEATS, *("SB", "BB")[-blinds:])
    return SIX_MAX, (*SEATS[SIX_MAX][:-2][-others:], *("SB", "BB")[-blinds:])


def nearest_situation(title: str, names: Sequence[str], pot: float | None) -> PreflopSituation | None:
    """What a spot with these seats is most like: by its title, or else by its pot in big blinds."""
    games = [game for game, seats in SEATS.items() if len(set(names) & set(seats)) == 2]
    if not games:
        return None
    game = max(games, key=lambda game: (_GAME_WORDS[game] in title) * len(_GAME_WORDS[game]))
    choices = [PreflopSituation(game, (names[0], names[1]), pot_type) for pot_type in PotType]
    if named := [each for each in choices if each.pot_type.value in title]:
        return named[0]
    if "limped pot" in title or not pot:
        return choices[0]
    if "-bet pot" in title:
        return choices[-1]
    return min(choices, key=lambda each: max(each.pot / pot, pot / each.pot))


def situations() -> Iterator[PreflopSituation]:
    for game, seats in SEATS.items():
        for pair in combinations(seats, 2):
            for pot_type in PotType:
                yield PreflopSituation(game, pair, pot_type)


def starter_ranges() -> list[StarterRange]:
    """Every starter range once, by game and seat."""
    unique = dict.fromkeys(starter for situation in situations() for starter in situation.ranges)
    return sorted(unique, key=lambda r: (list(SEATS).index(r.game), ("EP", *SEATS[r.game]).index(r.seat)))


@cache
def _starters() -> dict[str, Any]:
    return tomllib.loads(resource_path("ranges", "starters.toml").read_text(encoding="utf-8"))
