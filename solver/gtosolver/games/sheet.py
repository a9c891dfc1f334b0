"""A table of text with named rows and columns, as typed, right or wrong."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

from gtosolver.errors import InputError

MOST_STRATEGIES = 500
_LONGEST_QUOTE = 40

Names = tuple[str, ...]
_Value = TypeVar("_Value")


class CellError(InputError):
    """Bad input in one cell of a table. A name has the row or column -1."""

    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.row, self.column = row, column


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: Names
    columns: Names
    cells: tuple[tuple[str, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def text(self, row: int, column: int) -> str:
        """A cell's text. Row -1 holds the names of the columns, and column -1 those of the rows."""
        if row < 0:
            return self.columns[column] if column >= 0 else ""
        return self.rows[row] if column < 0 else self.cells[row][column]

    def with_text(self, row: int, column: int, text: str) -> "Sheet":
        if row < 0:
            return replace(self, columns=_put(self.columns, column, text)) if column >= 0 else self
        if column < 0:
            return replace(self, rows=_put(self.rows, row, text))
        return replace(self, cells=_put(self.cells, row, _put(self.cells[row], column, text)))

    def with_block(self, row: int, column: int, block: Sequence[Sequence[str]], filler: str) -> "Sheet":
        """With cells pasted from that corner on, grown as far as they need."""
        height, width = self.shape
        grown = self.grown(max(height, row + len(block)), max(width, column + max(map(len, block))), filler)
        cells = [list(line) for line in grown.cells]
        for offset, line in enumerate(block):
            cells[row + offset][column : column + len(line)] = line
        return replace(grown, cells=tuple(map(tuple, cells)))

    def with_cells(self, block: Sequence[Sequence[str]]) -> "Sheet":
        """With these cells in place of all, and the names as far as they go."""
        names = self.rows[: len(block)], self.columns[: max(map(len, block))]
        return Sheet(*names, ()).with_block(0, 0, block, "")

    def grown(self, height: int, width: int, filler: str) -> "Sheet":
        check_size(height, width)
        lines = self.cells + ((),) * (height - len(self.cells))
        cells = tuple(line + (filler,) * (width - len(line)) for line in lines)
        return Sheet(more_names(self.rows, height), more_names(self.columns, width), cells)

    def without(self, rows: Iterable[int] = (), columns: Iterable[int] = ()) -> "Sheet":
        rows, columns = set(rows), set(columns)
        cells = tuple(_drop(line, columns) for line in _drop(self.cells, rows))
        if not cells or not cells[0]:
            raise InputError("Each player needs at least one strategy.")
        return Sheet(_drop(self.rows, rows), _drop(self.columns, columns), cells)

    def read(self, parse: Callable[[str], _Value]) -> list[list[_Value]]:
        """Check the names and parse every cell. A message that `parse` raises follows the quoted text."""
        self._check_names()
        height, width = self.shape
        return [[self._read(row, column, parse) for column in range(width)] for row in range(height)]

    def error(self, row: int, column: int, problem: str) -> CellError:
        place = f"row {quoted(self.rows[row])}, column {quoted(self.columns[column])}"
        return CellError(f"The cell in {place} {problem}.", row, column)

    def _read(self, row: int, column: int, parse: Callable[[str], _Value]) -> _Value:
        text = self.cells[row][column]
        if not text.strip():
            raise self.error(row, column, 'is empty (""): it needs a number')
        try:
            return parse(text)
        except InputError as error:
            raise self.error(row, column, f"holds {quoted(text)}, which {error}") from None

    def _check_names(self) -> None:
        for side, names in (("row", self.rows), ("column", self.columns)):
            for index, name in enumerate(names):
                place = (index, -1) if side == "row" else (-1, index)
                if not name.strip():
                    raise CellError(f"The strategy in {side} {index + 1} needs a name.", *place)
                if name in names[:index]:
                    raise CellError(f"Two {side}s are named {quoted(name)}: rename one.", *place)


def check_size(height: int, width: int) -> None:
    if max(height, width) > MOST_STRATEGIES:
        raise InputError(
            f"A table of {height:,} by {width:,} is too large: the limit is {MOST_STRATEGIES} each way."
        )


def more_names(names: Names, length: int) -> Names:
    fresh = (name for number in count(len(names) + 1) if (name := f"Strategy {number}") not in names)
    return (*names, *(next(fresh) for _ in range(length - len(names))))


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _put(items: tuple[_Value, ...], index: int, item: _Value) -> tuple[_Value, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _drop(items: tuple[_Value, ...], indices: set[int]) -> tuple[_Value, ...]:
    return tuple(item for index, item in enumerate(items) if index not in indices)
