"""The payoff table of a matrix game."""

from functools import partial
from pathlib import Path
from types import MappingProxyType

from gtodesk.pages.lab.editor import Editor, Pasted
from gtodesk.state.desk import Desk
from gtodesk.widgets.basics import Label, button, row
from gtosolver.files import AnyPath, read_text, write_csv
from gtosolver.games.matrix.game import MatrixGame
from gtosolver.games.sheet import Sheet
from gtosolver.games.sheet_csv import parse_sheet, sheet_text

_HINT = (
    "A cell is the row player's payoff (2), a win rate (55%), or both players' payoffs (3/-1). "
    "Double-click a name to change it. Ctrl+V pastes from a spreadsheet."
)


class MatrixEditor(Editor[Sheet]):
    EXAMPLES = MappingProxyType(
        {
            "Rock, paper, scissors": "rock-paper-scissors.csv",
            "Swerve": "swerve.csv",
            "The AB game": "ab-game.csv",
            "Hawk and dove": "hawk-dove.csv",
            "Bluff or not": "bluff-or-not.csv",
        }
    )
    BLANK = Sheet((), (), ()).grown(2, 2, "0")
    OPEN_FILTER, SAVE_FILTER, SUFFIX = "Tables (*.csv *.tsv *.txt)", "CSV tables (*.csv)", ".csv"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Payoffs")
        self.add_row = button("Add row", partial(self.change, self._grown, 1, 0))
        self.add_column = button("Add column", partial(self.change, self._grown, 0, 1))
        self.remove_row = button("Remove row", lambda: self.change(self.without, [self.table.place[0]], []))
        self.remove_column = button(
            "Remove column", lambda: self.change(self.without, [], [self.table.place[1]])
        )
        self.body.addLayout(row(self.add_row, self.add_column, None, self.remove_row, self.remove_column))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.notice)
        self.body.addWidget(Label(_HINT, "caption", wrap=True))
        self.refresh()

    def read(self, path: Path) -> Sheet:
        return parse_sheet(read_text(path))

    def write(self, path: AnyPath) -> None:
        MatrixGame.from_sheet(self.shown())  # a table with a gap might not open again
        write_csv(path, sheet_text(self.shown()))

    def shown(self) -> Sheet:
        return self.document.value

    def with_text(self, row: int, column: int, text: str) -> Sheet:
        return self.shown().with_text(row, column, text)

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> Sheet:
        if isinstance(pasted, Sheet):
            return pasted
        if row < 0:
            return self.shown().with_cells(pasted)
        return self.shown().with_block(row, column, pasted, "")

    def without(self, rows: list[int], columns: list[int]) -> Sheet:
        return self.shown().without(rows, columns)

    def _grown(self, rows: int, columns: int) -> Sheet:
        sheet = self.shown()
        return sheet.grown(
            len(sheet.rows) + rows, len(sheet.columns) + columns, "50%" if "%" in sheet.cells[0][0] else "0"
        )
