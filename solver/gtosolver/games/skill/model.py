"""A game between players of different Elo ratings, in which each strategy lets skill count more or less."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from gtosolver.arrays import Floats, frozen
from gtosolver.errors import InputError
from gtosolver.games.cells import parse_number
from gtosolver.games.sheet import CellError, Names, Sheet, more_names, quoted

EVEN = "50%"
_LARGEST_FACTOR = 100
_POINTS_PER_LOG_ODDS = 400 / math.log(10)


@dataclass(frozen=True, slots=True, eq=False)
class SkillModel:
    """`bonuses[i, j]` is the rating lead that strategy i is worth against j between equals.

    The rating difference is multiplied by the randomness factors of both chosen strategies: 1 leaves it
    whole, and 0 leaves the game to chance.
    """

    names: Names
    factors: Floats
    bonuses: Floats

    def win_rates(self, difference: float | Floats) -> Floats:
        """(..., rows, columns): the row player's chance, when rated that many points higher."""
        lead = np.multiply.outer(difference, np.outer(self.factors, self.factors)) + self.bonuses
        rates: Floats = (1 + np.tanh(lead / _POINTS_PER_LOG_ODDS / 2)) / 2
        return rates


@dataclass(frozen=True, slots=True)
class SkillSheet:
    """A skill model as typed: the row player's win rates at equal skill, and each strategy's factor."""

    rates: Sheet
    factors: tuple[str, ...]

    def model(self) -> SkillModel:
        """A CellError for a factor has the column after the last."""
        bonuses = np.array(self.rates.read(_bonus))
        factors = np.array([self._factor(row) for row in range(len(self.factors))])
        return SkillModel(self.rates.rows, frozen(factors), frozen(bonuses))

    def with_name(self, index: int, name: str) -> "SkillSheet":
        return replace(self, rates=self.rates.with_text(index, -1, name).with_text(-1, index, name))

    def with_factor(self, index: int, text: str) -> "SkillSheet":
        return replace(self, factors=(*self.factors[:index], text, *self.factors[index + 1 :]))

    def with_rate(self, row: int, column: int, text: str, mirror: bool = True) -> "SkillSheet":
        """With `mirror`, the reverse pairing gets the rest of 100%."""
        rates = self.rates.with_text(row, column, text)
        try:
            rest = f"{((1 - _win_rate(text)) * 100).normalize():f}%"
        except InputError:
            return replace(self, rates=rates)  # `model` names the cell
        return replace(self, rates=rates.with_text(column, row, rest) if mirror and row != column else rates)

    def with_rates(self, rates: Sheet) -> "SkillSheet":
        """Another table, made square and named by its rows. Strategies keep their factors by name."""
        size = max(rates.shape)
        names = more_names(rates.rows, size)
        factors = dict(zip(self.rates.rows, self.factors, strict=True))
        square = Sheet(names, names, rates.grown(size, size, EVEN).cells)
        return SkillSheet(square, tuple(factors.get(name, "1") for name in names))

    def _factor(self, row: int) -> float:
        text = self.factors[row]
        try:
            factor = parse_number(text).value
            if not 0 <= factor <= _LARGEST_FACTOR:
                raise InputError(f"is not from 0 to {_LARGEST_FACTOR}")
        except InputError as error:
            message = (
                f"The randomness factor of {quoted(self.rates.rows[row])} is {quoted(text)}, which {error}."
            )
            raise CellError(message, row, len(self.factors)) from None
        return float(factor)


def _win_rate(text: str) -> Decimal:
    """`55%`, `55` and `0.55` are the same."""
    value, is_percent = parse_number(text)
    rate = value if is_percent or value <= 1 else value / 100
    if float(rate) in (0, 1):
        raise InputError("is a certain result that no rating could change: use a rate between 0% and 100%")
    if not 0 < rate < 1:
        raise InputError("is not a win rate between 0% and 100%")
    return rate


def _bonus(text: str) -> float:
    rate = _win_rate(text)
    return _POINTS_PER_LOG_ODDS * math.log(rate / (1 - rate))
