"""Toy poker: formulas for the [0,1] game and for nuts or air, and spots that put them on the engine.

In the [0,1] half-street game each player draws a number, OOP checks or bets, and IP calls or folds. Against a
strategy made of thresholds, what an action gains is piecewise linear in the hand. So every number of the
continuous game is an exact integral.

Nuts or air meets a bluff-catcher, and bets the stack in geometric sizes over some streets. A bet of f pots
can carry f / (1 + f) bluffs for each hand that counts as value. Every hand that will bet on the next street
counts as value on this one, so the betting range grows by the same factor for each street.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.cards.decks import IP, OOP
from gtosolver.errors import InputError
from gtosolver.game.bet_sizes import STREET_KEYS, rounded_text
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import SpotTable, spot_from_table
from gtosolver.game.tree import BettingTree
from gtosolver.reports.table import Column, ColumnKind, ReportTable, text_column

_Intervals = tuple[tuple[float, float], ...]


class Bettor(NamedTuple):
    """Bets the hands below the first threshold and above the second."""

    bluffs_below: float
    bets_above: float

    @property
    def intervals(self) -> _Intervals:
        return (0.0, self.bluffs_below), (self.bets_above, 1.0)


class Caller(NamedTuple):
    """Calls with the hands above the first threshold, but for a gap between the other two."""

    calls_above: float
    gap_from: float
    gap_to: float

    @property
    def intervals(self) -> _Intervals:
        return (self.calls_above, self.gap_from), (self.gap_to, 1.0)


@dataclass(frozen=True, slots=True, eq=False)
class ZeroOneResult:
    """Pairs are for OOP and IP. EVs by hand are linear between `hands`; a call's is NaN if nobody bets."""

    frequencies: tuple[float, float]
    ev: tuple[float, float]
    guarantee: tuple[float, float]
    exploitability: tuple[float, float]
    hands: Floats
    check_ev: Floats
    bet_ev: Floats
    call_ev: Floats


@dataclass(frozen=True, slots=True)
class ZeroOne:
    """The [0,1] half-street game."""

    pot: float = 100
    bet: float = 100

    def __post_init__(self) -> None:
        if not (0 < self.pot < np.inf and 0 < self.bet < np.inf):
            raise InputError("The pot and the bet must be above 0.")

    def bettors(self) -> dict[str, Bettor]:
        """The only equilibrium, and a bettor who bets every hand that the plain caller would call with."""
        bluff, call, value = self._thresholds()
        return {"Equilibrium": Bettor(bluff, value), "Wide": Bettor(bluff, call)}

    def callers(self) -> dict[str, Caller]:
        """Two of the many equilibria. The gapped one swaps some bluff-catchers for weaker ones."""
        bluff, call, value = self._thresholds()
        gap = min((value - call) / 2, (call - bluff) * self.pot / (self.pot + 2 * self.bet))
        return {"Plain": Caller(call, value, value), "Gapped": Caller(call - gap, call, call + gap)}

    @property
    def value(self) -> tuple[float, float]:
        """Both players' EVs in equilibrium."""
        oop = self.pot * (1 + self._thresholds()[0]) / 2
        return oop, self.pot - oop

    def play(self, bettor: Bettor, caller: Caller) -> ZeroOneResult:
        for thresholds in (bettor, caller):
            if not (np.diff([0, *thresholds, 1]) >= 0).all():
                raise InputError(f"Thresholds must rise from 0 to 1, unlike {tuple(thresholds)}.")
        hands = np.unique([0.0, *bettor, *caller, 1.0])
        bets, calls = _mass_below(bettor.intervals, hands), _mass_below(caller.intervals, hands)
        check_ev = self.pot * hands
        bet_ev = (1 - calls[-1]) * self.pot + self._showdown(calls)
        bet_gain, call_gain = bet_ev - check_ev, self._showdown(bets)
        oop = self.pot / 2 + _integral(bet_gain, bets)
        forgone = (
            _positive_area(bet_gain, hands) - _integral(bet_gain, bets),
            _positive_area(call_gain, hands) - _integral(call_gain, calls),
        )
        guarantee = oop - forgone[IP], self.pot - oop - forgone[OOP]
        return ZeroOneResult(
            frequencies=(float(bets[-1]), float(calls[-1])),
            ev=(oop, self.pot - oop),
            guarantee=guarantee,
            exploitability=(max(0, self.value[OOP] - guarantee[OOP]), max(0, self.value[IP] - guarantee[IP])),
            hands=hands,
            check_ev=check_ev,
            bet_ev=bet_ev,
            call_ev=call_gain / (bets[-1] or np.nan),
        )

    def spot(self, levels: int, bettor: Bettor | None = None, caller: Caller | None = None) -> Spot:
        """The game with equally likely levels. A player who is given is locked to those thresholds."""
        table: SpotTable = {
            "title": "The [0,1] game",
            "names": ["Bettor", "Caller"],
            "toy": {"oop": levels, "ip": levels},
            "pot": self.pot,
            "stack": self.bet,
            "river": {"oop_bet": "allin"},
        }
        bet = BettingTree(spot_from_table(table)).root.actions[-1].word
        locks = _locks("", "x", bet, bettor.intervals, levels) if bettor else []
        locks += _locks(bet, "f", "c", caller.intervals, levels) if caller else []
        return spot_from_table(table | {"lock": locks})

    def _thresholds(self) -> tuple[float, float, float]:
        """Where bluffs end, the plain caller's calls start, and value bets start."""
        size = self.bet / self.pot
        unit = 1 / ((2 * size + 1) * (size + 2))
        return size * unit, 1 - 2 * (1 + size) * unit, 1 - (1 + size) * unit

    def _showdown(self, beaten: Floats) -> Floats:
        """The result of putting in the bet, summed over the opposing hands that did so too."""
        result: Floats = beaten * (self.pot + self.bet) - (beaten[-1] - beaten) * self.bet
        return result


def _mass_below(intervals: _Intervals, hands: Floats) -> Floats:
    shares: Floats = np.sum([np.clip(hands, start, end) - start for start, end in intervals], axis=0)
    return shares


def _integral(values: Floats, shares: Floats) -> float:
    return float(np.trapezoid(values, shares))


def _positive_area(values: Floats, hands: Floats) -> float:
    low, high = np.minimum(values[:-1], values[1:]), np.maximum(values[:-1], values[1:])
    crosses = (low < 0) & (high > 0)
    heights = np.where(crosses, high**2 / np.where(crosses, high - low, 1), np.maximum(low + high, 0))
    return float(heights @ np.diff(hands) / 2)


def _locks(line: str, passive: str, active: str, intervals: _Intervals, levels: int) -> list[SpotTable]:
    """A level that a threshold cuts through mixes its actions in that proportion."""
    shares = (np.diff(_mass_below(intervals, np.linspace(0, 1, levels + 1))) * levels).round(6)
    return [
        {
            "line": line,
            "hands": ", ".join(map(str, np.flatnonzero(shares == share) + 1)),
            "play": {passive: round(1 - share, 6), active: share},
        }
        for share in np.unique(shares).tolist()
    ]


def player_table(game: ZeroOne, outcome: ZeroOneResult) -> ReportTable:
    columns = (
        text_column("Player", ["Bettor", "Caller"]),
        Column("Bets or calls", ColumnKind.SHARE, np.array(outcome.frequencies)),
        Column("EV", ColumnKind.NUMBER, np.array(outcome.ev), "With these two strategies."),
        Column("Game value", ColumnKind.NUMBER, np.array(game.value), "The EV when both play GTO."),
        Column("Guarantee", ColumnKind.NUMBER, np.array(outcome.guarantee), "The EV against a max exploit."),
    )
    return ReportTable(columns)


def caller_table(game: ZeroOne, bettor: Bettor, caller: Caller) -> ReportTable:
    """The given caller, the two equilibrium callers and a best response, all against one bettor."""
    outcomes = {name: game.play(bettor, each) for name, each in {"Yours": caller, **game.callers()}.items()}
    evs = [*(each.ev[IP] for each in outcomes.values()), game.pot - outcomes["Yours"].guarantee[OOP]]
    risks = [*(each.exploitability[IP] for each in outcomes.values()), np.nan]
    columns = (
        text_column("Caller", [*outcomes, "Max exploit"]),
        Column("EV against this bettor", ColumnKind.NUMBER, np.array(evs)),
        Column("Exploitability", ColumnKind.NUMBER, np.array(risks), "The EV loss against a max exploit."),
    )
    return ReportTable(columns)


@dataclass(frozen=True, slots=True)
class StreetStrategy:
    """One street after all earlier bets were called. The frequencies are NaN if it is never reached.

    `nuts` and `bluffs` are the fractions of the starting range that bet here.
    """

    name: str
    bet: float
    air_bets: float
    calls: float
    nuts: float
    bluffs: float


@dataclass(frozen=True, slots=True)
class NutsOrAirEquilibrium:
    ev: float
    streets: tuple[StreetStrategy, ...]


@dataclass(frozen=True, slots=True)
class NutsOrAir:
    """The clairvoyance game: a polarised range against a bluff-catcher."""

    pot: float = 100
    stack: float = 150
    nut_share: float = 0.5

    def __post_init__(self) -> None:
        if not (0 < self.pot < math.inf and 0 < self.stack < math.inf):
            raise InputError("The pot and the stack must be above 0.")
        if not 0 < self.nut_share < 1:
            raise InputError("The share of nuts must be above 0% and below 100%.")

    def plan(self, streets: int) -> NutsOrAirEquilibrium:
        """The equilibrium in which the stack goes in over that many streets."""
        size = ((1 + 2 * self.stack / self.pot) ** (1 / streets) - 1) / 2
        growth = (1 + 2 * size) / (1 + size)
        always_folds = self.nut_share * growth**streets >= 1
        played, air = [], 1 - self.nut_share
        for index, name in enumerate(STREET_KEYS[-streets:]):
            bet = size * self.pot * (1 + 2 * size) ** index
            if always_folds and index:
                played.append(StreetStrategy(name, bet, math.nan, math.nan, 0, 0))
                continue
            bluffs = min(air, self.nut_share * (growth ** (streets - index) - 1))
            calls = 0 if always_folds else 1 / (1 + size)
            played.append(StreetStrategy(name, bet, bluffs / air, calls, self.nut_share, bluffs))
            air = bluffs
        return NutsOrAirEquilibrium(self.pot * min(1, self.nut_share * growth**streets), tuple(played))

    def river(self, streets: int) -> "NutsOrAir":
        """The last street of that plan as a game of its own, with the share of nuts that arrives there."""
        *earlier, last = self.plan(streets).streets
        reached = earlier and earlier[-1].nuts
        share = self.nut_share / (self.nut_share + earlier[-1].bluffs) if reached else self.nut_share
        return NutsOrAir(self.pot + 2 * (self.stack - last.bet), last.bet, share)

    @property
    def share_that_wins_all(self) -> float:
        """On one street, the EV rises in a straight line up to this share of nuts, where it is the pot."""
        return (self.pot + self.stack) / (self.pot + 2 * self.stack)

    def spot(self, streets: int) -> Spot:
        hero = [
            {"name": "Air", "strength": 0, "weight": round(1 - self.nut_share, 12)},
            {"name": "Nuts", "strength": 2, "weight": self.nut_share},
        ]
        table = {
            "title": f"Nuts or air, {streets} street{'s' * (streets > 1)}",
            "names": ["Hero", "Villain"],
            "toy": {"streets": streets, "oop": hero, "ip": [{"name": "Bluff-catcher", "strength": 1}]},
            "pot": self.pot,
            "stack": self.stack,
        }
        # One size for all streets, as "e" would grow after a check.
        size = self.plan(streets).streets[0].bet / self.pot
        bets = {name: {"oop_bet": rounded_text(100 * size, 6) + "%"} for name in STREET_KEYS[-streets:]}
        return spot_from_table(table | bets | {"rules": {"force_all_in": "0.1%"}})
