"""The [0,1] half-street game: each player draws a number, OOP checks or bets, and IP calls or folds.

Against a strategy made of thresholds, what an action gains is piecewise linear in the hand. So every figure
of the continuous game is an exact integral.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.errors import InputError
from gtosolver.poker.deck import IP, OOP
from gtosolver.spot.fields import Table
from gtosolver.spot.file import spot_from_table
from gtosolver.spot.spot import Spot
from gtosolver.spot.tree import BettingTree

_Stretches = tuple[tuple[float, float], ...]


class Bettor(NamedTuple):
    """Bets the hands below the first threshold and above the second."""

    bluffs_below: float
    bets_above: float

    @property
    def stretches(self) -> _Stretches:
        return (0.0, self.bluffs_below), (self.bets_above, 1.0)


class Caller(NamedTuple):
    """Calls with the hands above the first threshold, but for a gap between the other two."""

    calls_above: float
    gap_from: float
    gap_to: float

    @property
    def stretches(self) -> _Stretches:
        return (self.calls_above, self.gap_from), (self.gap_to, 1.0)


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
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

    def play(self, bettor: Bettor, caller: Caller) -> Outcome:
        for thresholds in (bettor, caller):
            if not (np.diff([0, *thresholds, 1]) >= 0).all():
                raise InputError(f"Thresholds must rise from 0 to 1, unlike {tuple(thresholds)}.")
        hands = np.unique([0.0, *bettor, *caller, 1.0])
        bets, calls = _share_below(bettor.stretches, hands), _share_below(caller.stretches, hands)
        check_ev = self.pot * hands
        bet_ev = (1 - calls[-1]) * self.pot + self._showdown(calls)
        bet_gain, call_gain = bet_ev - check_ev, self._showdown(bets)
        oop = self.pot / 2 + _integral(bet_gain, bets)
        forgone = (
            _positive_area(bet_gain, hands) - _integral(bet_gain, bets),
            _positive_area(call_gain, hands) - _integral(call_gain, calls),
        )
        guarantee = oop - forgone[IP], self.pot - oop - forgone[OOP]
        return Outcome(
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
        table: Table = {
            "title": "The [0,1] game",
            "names": ["Bettor", "Caller"],
            "toy": {"oop": levels, "ip": levels},
            "pot": self.pot,
            "stack": self.bet,
            "river": {"oop_bet": "allin"},
        }
        bet = BettingTree(spot_from_table(table)).root.actions[-1].word
        locks = _locks("", "x", bet, bettor.stretches, levels) if bettor else []
        locks += _locks(bet, "f", "c", caller.stretches, levels) if caller else []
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


def _share_below(stretches: _Stretches, hands: Floats) -> Floats:
    shares: Floats = np.sum([np.clip(hands, start, end) - start for start, end in stretches], axis=0)
    return shares


def _integral(values: Floats, shares: Floats) -> float:
    return float(np.trapezoid(values, shares))


def _positive_area(values: Floats, hands: Floats) -> float:
    low, high = np.minimum(values[:-1], values[1:]), np.maximum(values[:-1], values[1:])
    crosses = (low < 0) & (high > 0)
    heights = np.where(crosses, high**2 / np.where(crosses, high - low, 1), np.maximum(low + high, 0))
    return float(heights @ np.diff(hands) / 2)


def _locks(line: str, passive: str, active: str, stretches: _Stretches, levels: int) -> list[Table]:
    """A level that a threshold cuts through mixes its actions in that proportion."""
    shares = (np.diff(_share_below(stretches, np.linspace(0, 1, levels + 1))) * levels).round(6)
    return [
        {
            "line": line,
            "hands": ", ".join(map(str, np.flatnonzero(shares == share) + 1)),
            "play": {passive: round(1 - share, 6), active: share},
        }
        for share in np.unique(shares).tolist()
    ]
