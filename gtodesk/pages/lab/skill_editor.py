"""The equal-skill table of a skill model, with each strategy's randomness factor as its last column."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType

from PySide6.QtWidgets import QCheckBox

from gtodesk.pages.lab.editor import Editor, Pasted
from gtodesk.state.desk import Desk
from gtodesk.widgets.basics import Label, button, plain_tip, row
from gtosolver.files import AnyPath, read_text
from gtosolver.games.sheet import Sheet
from gtosolver.games.sheet_csv import parse_sheet
from gtosolver.games.skill.file import SkillFile, load_skill_file, save_skill_file
from gtosolver.games.skill.model import EVEN, SkillSheet

_HINT = (
    "A cell is the row strategy's win rate between equals. Both players' randomness factors multiply the "
    "rating lead: 1 leaves it whole, and 0 leaves the game to chance."
)


class SkillEditor(Editor[SkillFile]):
    EXAMPLES = MappingProxyType({"The Elo game": "elo.toml"})
    BLANK = SkillFile(SkillSheet.from_table(Sheet((), (), ()).grown(2, 2, EVEN)))
    OPEN_FILTER = "Skill models and tables of win rates (*.toml *.csv *.tsv)"
    SAVE_FILTER, SUFFIX = "Skill models (*.toml)", ".toml"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Win rates at equal skill")
        self.add = button(
            "Add strategy", partial(self.change, lambda: self._with(self._sheet.with_another()))
        )
        self.remove = button("Remove", lambda: self.change(self.without, [self.table.place[0]], []))
        self.mirror = QCheckBox("Mirror edits")
        self.mirror.setChecked(True)
        self.mirror.setToolTip(plain_tip("Give the reverse pairing the rest of 100%."))
        self.body.addLayout(row(self.add, self.remove, None, self.mirror))
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.notice)
        self.body.addWidget(Label(_HINT, "caption", wrap=True))
        self.refresh()

    def read(self, path: Path) -> SkillFile:
        if path.suffix.lower() not in (".csv", ".tsv"):
            return load_skill_file(path)
        return SkillFile(SkillSheet.from_table(parse_sheet(read_text(path))))

    def write(self, path: AnyPath) -> None:
        save_skill_file(self.document.value, path)

    def shown(self) -> Sheet:
        return self._sheet.table()

    def keep_as_before(self) -> None:
        self.document.edit(SkillFile(self._sheet, self._sheet))

    def with_text(self, row: int, column: int, text: str) -> SkillFile:
        sheet = self._sheet
        if column == len(sheet.factors):
            return self._with(sheet.with_factor(row, text) if row >= 0 else sheet)
        if min(row, column) < 0:
            return self._with(sheet.with_name(max(row, column), text))
        return self._with(sheet.with_rate(row, column, text, self.mirror.isChecked()))

    def with_pasted(self, row: int, column: int, pasted: Pasted) -> SkillFile:
        if isinstance(pasted, Sheet):
            return self._with(SkillSheet.from_table(pasted, like=self._sheet))
        if row >= 0 and [len(line) for line in pasted] == [1]:
            return self.with_text(row, column, pasted[0][0])
        return self._with(self._sheet.with_block(row, column, pasted))

    def without(self, rows: list[int], columns: list[int]) -> SkillFile:
        return self._with(self._sheet.without(rows + columns))

    @property
    def _sheet(self) -> SkillSheet:
        return self.document.value.current

    def _with(self, sheet: SkillSheet) -> SkillFile:
        """The first edit keeps the model as it was, to compare with."""
        file = self.document.value
        return (
            file
            if sheet == file.current
            else replace(file, current=sheet, before=file.before or file.current)
        )
