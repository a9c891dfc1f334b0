"""A two-player game in a table, and its CSV file."""

import re
from dataclasses import dataclass

import numpy as np

from gtosolver.arrays import Floats, frozen
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, read_text
from gtosolver.games.sheet import Names, Sheet, quoted
from gtosolver.games.sheet_csv import parse_sheet
from gtosolver.spot.amounts import rounded_text
from gtosolver.spreadsheet import parse_number

ROW, COLUMN = 0, 1

_FRACTION = re.compile(r"\s*([-+]?[0-9]{1,13})\s*/\s*([1-9][0-9]{0,12})\s*")


@dataclass(frozen=True, slots=True, eq=False)
class MatrixGame:
    """`payoffs` is (2, rows, columns): the row player's table, then the column player's."""

    names: tuple[Names, Names]
    payoffs: Floats
    in_percent: bool = False

    def __post_init__(self) -> None:
        expected = (2, *map(len, self.names))
        if self.payoffs.shape != expected or not self.payoffs.size or not np.isfinite(self.payoffs).all():
            raise InputError(f"Expected finite payoffs shaped {expected}, with a strategy for each player.")

    @classmethod
    def from_sheet(cls, sheet: Sheet) -> "MatrixGame":
        """A cell is the row player's payoff, a win rate such as `55%`, or both payoffs as `3/-1`."""
        payoffs = np.moveaxis(np.array(sheet.read(_parse_cell)), 2, 0)
        _refuse_cells_in_doubt(sheet, payoffs[ROW])
        in_percent = all("%" in cell for row in sheet.cells for cell in row)
        return cls((sheet.rows, sheet.columns), frozen(payoffs), in_percent)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.names[ROW]), len(self.names[COLUMN])

    @property
    def is_zero_sum(self) -> bool:
        """Whether the payoffs add up to the same in every cell, which plays just like zero."""
        return self._is_constant(self.payoffs[ROW] + self.payoffs[COLUMN])

    @property
    def is_symmetric(self) -> bool:
        """Whether both players face the same choice, but for a constant in their payoffs."""
        rows, columns = self.shape
        return rows == columns and self._is_constant(self.table(ROW) - self.table(COLUMN))

    def table(self, player: int) -> Floats:
        """The player's payoffs, with a row for each of that player's own strategies."""
        own: Floats = self.payoffs[player]
        return own if player == ROW else own.T

    def payoffs_of(self, row: Floats, column: Floats) -> tuple[float, float]:
        first, second = row @ self.payoffs @ column + 0.0
        return float(first), float(second)

    def payoff_text(self, payoff: float) -> str:
        decimals = 2 if self.in_percent else 4
        largest = float(np.abs(self.payoffs).max())
        if 0 < largest < 0.01:
            return f"{payoff if abs(payoff) > 1e-12 * largest else 0:.4g}"
        return rounded_text(payoff * (100 if self.in_percent else 1), decimals) + "%" * self.in_percent

    def _is_constant(self, table: Floats) -> bool:
        return bool(np.ptp(table) <= 1e-15 * np.abs(self.payoffs).max())


def load_game(path: AnyPath) -> MatrixGame:
    return MatrixGame.from_sheet(parse_sheet(read_text(path)))


def mix_text(names: Names, mix: Floats) -> str:
    """`Rock` for a pure strategy, and otherwise `Rock 25%, Paper 75%`."""
    used: list[int] = np.flatnonzero(mix).tolist()
    if len(used) == 1:
        return names[used[0]]
    return ", ".join(f"{names[index]} {100 * mix[index]:.4g}%" for index in used)


def _parse_cell(text: str) -> tuple[float, float]:
    first, *others = map(parse_number, text.split("/"))
    if len(others) > 1:
        raise InputError("has more than two payoffs")
    second = others[0].value if others else first.is_percent - first.value
    return float(first.value), float(second)


def _refuse_cells_in_doubt(sheet: Sheet, payoffs: Floats) -> None:
    """Beside single numbers, 1/2 could be a half. Beside win rates alone, 55 or 0.55 could be one too."""
    cells = {(row, column): cell for row, line in enumerate(sheet.cells) for column, cell in enumerate(line)}
    pairs = [place for place, cell in cells.items() if "/" in cell]
    for place in pairs if len(pairs) < len(cells) else ():
        if (parts := _FRACTION.fullmatch(cells[place])) and int(parts[1]) % int(parts[2]):
            raise sheet.error(
                *place,
                f"holds {quoted(cells[place])} beside cells of one number, so its slash could make a "
                f"fraction or part two payoffs: write {int(parts[1]) / int(parts[2]):.6g} for the fraction, "
                "or give every cell both payoffs",
            )
    bare = [place for place, cell in cells.items() if "%" not in cell]
    if not pairs and 0 < len(bare) < len(cells) and all(0 <= payoffs[place] <= 100 for place in bare):
        payoff = payoffs[bare[0]]
        raise sheet.error(
            *bare[0],
            f"holds {quoted(cells[bare[0]])} beside win rates, so it could be one too or a payoff: "
            f"write {payoff * (100 if payoff <= 1 else 1):g}% for the win rate, or {payoff:g}/{0 - payoff:g}",
        )
