"""One figure per cell, and the colour that it gets."""

import enum
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from gtodesk.theme.colours import Theme
from gtosolver.arrays import Floats
from gtosolver.solution.reports.groups import Groups
from gtosolver.solution.reports.table import Kind

_LEAST_CHANGE = 0.01


class Measure(enum.Enum):
    """What a heatmap or a chart shows."""

    STRATEGY = "Strategy"
    EV = "EV"
    EQUITY = "Equity"
    REALISATION = "EQR"
    COST = "Cost"
    """What one action loses against the best."""

    @property
    def kind(self) -> Kind:
        return Kind.MONEY if self in (Measure.EV, Measure.COST) else Kind.SHARE


@dataclass(frozen=True, eq=False)
class Heat:
    values: Floats
    kind: Kind
    low: float
    high: float
    ramp: tuple[float, float] | None = None
    """The theme's diverging levels at the two ends. Without them, its heat colours are used."""

    @classmethod
    def of(cls, groups: Groups, measure: Measure, pot: float, action: int) -> "Heat":
        if measure is Measure.EQUITY:
            return cls(groups.equity, Kind.SHARE, 0, 1)
        if measure is Measure.REALISATION:
            return cls(groups.realisation, Kind.SHARE, 0, 2)
        if measure is Measure.COST:
            most = max(largest(groups.cost[action]), _LEAST_CHANGE * pot)
            return cls(groups.cost[action], Kind.MONEY, 0, most, (0, -1))
        return cls(groups.ev, Kind.MONEY, -largest(-groups.ev), largest(groups.ev))

    @classmethod
    def of_changes(cls, changes: Floats, kind: Kind, pot: float) -> "Heat":
        """The scale has a least span, so that mere rounding does not show in full colour."""
        most = max(largest(np.abs(changes)), _LEAST_CHANGE * (pot if kind is Kind.MONEY_CHANGE else 1))
        return cls(changes, kind, -most, most, (-1, 1))

    def colour(self, value: float, theme: Theme) -> QColor:
        span = self.high - self.low
        return self.colour_at((value - self.low) / span if span > 0 else 0.5, theme)

    def colour_at(self, share: float, theme: Theme) -> QColor:
        if self.ramp is None:
            return theme.heat(share)
        return theme.diverging(self.ramp[0] + share * (self.ramp[1] - self.ramp[0]))


def largest(values: Floats) -> float:
    """The largest defined value, or 0."""
    return float(values[np.isfinite(values)].max(initial=0.0))
