"""A game between players of different Elo ratings, in which each strategy lets skill count more or less."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from gtosolver.arrays import Floats, frozen
from gtosolver.errors import InputError
from gtosolver.games.sheet import CellError, Names, Sheet, quoted
from gtosolver.spreadsheet import parse_number

EVEN = "50%"
FACTOR_NAME = "Randomness"
_FACTOR_WORDS = ("random", "factor")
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

    def with_another(self) -> "SkillSheet":
        """One more strategy, which is even against all."""
        size = len(self.factors) + 1
        return self._square(self.rates.grown(size, size, EVEN), self.factors)

    def without(self, indices: Sequence[int]) -> "SkillSheet":
        factors = tuple(factor for index, factor in enumerate(self.factors) if index not in indices)
        return SkillSheet(self.rates.without(indices, indices), factors)

    def with_block(self, row: int, column: int, block: Sequence[Sequence[str]]) -> "SkillSheet":
        """With cells pasted into `table` from that corner on or, at row -1, in place of all of it."""
        size, width = len(self.factors), max(map(len, block))
        if row < 0:
            pasted = self.rates.with_cells(block)
            names = (*pasted.rows, FACTOR_NAME)[:width] if width <= len(block) + 1 else pasted.columns
            return self.from_table(replace(pasted, columns=names), self)
        if row + len(block) <= size and column + width <= size + 1:
            return self.from_table(self.table().with_block(row, column, block, ""))
        size = max(row + len(block), column + width, size)
        return self._square(
            self.rates.grown(size, size, EVEN).with_block(row, column, block, ""), self.factors
        )

    def table(self) -> Sheet:
        """The win rates, with the factors as one more column."""
        cells = tuple((*line, factor) for line, factor in zip(self.rates.cells, self.factors, strict=True))
        return Sheet(self.rates.rows, (*self.rates.columns, FACTOR_NAME), cells)

    @classmethod
    def from_table(cls, table: Sheet, like: "SkillSheet | None" = None) -> "SkillSheet":
        """The reverse of `table`. Without a column of factors, strategies keep those of `like`, or get 1."""
        names, (size, width) = table.rows, table.shape
        has_factors = width == size + 1 and table.columns[-1].casefold().startswith(_FACTOR_WORDS)
        columns = table.columns[: width - has_factors]
        if sorted(columns) != sorted(names):
            odd = next((name for name in (*names, *columns) if (name in names) != (name in columns)), "")
            raise InputError(
                "A skill model needs the same strategies in its rows and its columns"
                + (f", but {quoted(odd)} is only in one." if odd else ", each once.")
            )
        order = range(size) if columns == names else [columns.index(name) for name in names]
        cells = tuple(tuple(line[index] for index in order) for line in table.cells)
        known = dict(zip(like.rates.rows, like.factors, strict=True)) if like else {}
        factors = (
            [line[-1] for line in table.cells] if has_factors else [known.get(name, "1") for name in names]
        )
        return cls(Sheet(names, names, cells), tuple(factors))

    @classmethod
    def _square(cls, rates: Sheet, factors: tuple[str, ...]) -> "SkillSheet":
        return cls(replace(rates, columns=rates.rows), factors + ("1",) * (len(rates.rows) - len(factors)))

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
