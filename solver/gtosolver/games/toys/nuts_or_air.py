"""Nuts or air against a bluff-catcher, with the stack bet in equal shares of the pot over some streets.

A bet of f pots can carry f / (1 + f) bluffs for each hand that counts as value. Every hand that will bet on
the next street counts as value on this one, so the betting range grows by the same factor for each street.
"""

import math
from dataclasses import dataclass

from gtosolver.errors import InputError
from gtosolver.spot.amounts import rounded_text
from gtosolver.spot.file import spot_from_table
from gtosolver.spot.sizes import STREET_KEYS
from gtosolver.spot.spot import Spot


@dataclass(frozen=True, slots=True)
class StreetPlay:
    """One street after all earlier bets were called. The frequencies are NaN if it is never reached.

    `nuts` and `bluffs` are the shares of the starting range that bet here.
    """

    name: str
    bet: float
    air_bets: float
    calls: float
    nuts: float
    bluffs: float


@dataclass(frozen=True, slots=True)
class Plan:
    ev: float
    streets: tuple[StreetPlay, ...]


@dataclass(frozen=True, slots=True)
class NutsOrAir:
    pot: float = 100
    stack: float = 150
    nut_share: float = 0.5

    def __post_init__(self) -> None:
        if not (0 < self.pot < math.inf and 0 < self.stack < math.inf):
            raise InputError("The pot and the stack must be above 0.")
        if not 0 < self.nut_share < 1:
            raise InputError("The share of nuts must be above 0% and below 100%.")

    def plan(self, streets: int) -> Plan:
        """The equilibrium in which the stack goes in over that many streets."""
        size = ((1 + 2 * self.stack / self.pot) ** (1 / streets) - 1) / 2
        growth = (1 + 2 * size) / (1 + size)
        always_folds = self.nut_share * growth**streets >= 1
        played, air = [], 1 - self.nut_share
        for index, name in enumerate(STREET_KEYS[-streets:]):
            bet = size * self.pot * (1 + 2 * size) ** index
            if always_folds and index:
                played.append(StreetPlay(name, bet, math.nan, math.nan, 0, 0))
                continue
            bluffs = min(air, self.nut_share * (growth ** (streets - index) - 1))
            calls = 0 if always_folds else 1 / (1 + size)
            played.append(StreetPlay(name, bet, bluffs / air, calls, self.nut_share, bluffs))
            air = bluffs
        return Plan(self.pot * min(1, self.nut_share * growth**streets), tuple(played))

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
