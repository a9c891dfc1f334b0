"""Fields for numbers, which have a decimal point in every locale."""

import re
from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QToolTip

from gtodesk.state.range_cells import number_text

_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+")


class DecimalBox(QDoubleSpinBox):
    """A comma is a decimal point. Qt would drop a mark that it has no use for, and read 1,5 as 15.

    Text that reads two ways, or not at all, gives way to the value from before it, with a tip that says why.
    """

    def __init__(self, minimum: float, maximum: float, decimals: int = 2, step: float = 1) -> None:
        super().__init__(decimals=decimals, minimum=minimum, maximum=maximum, singleStep=step)
        self.setLocale(QLocale.c())
        self._before_typing: float | None = None
        self.lineEdit().textEdited.connect(self._note_typing)
        self.editingFinished.connect(self._end_typing)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        if self._objection(text):
            return QValidator.State.Intermediate, text, position
        state, checked, position = super().validate(self._plain(text), position)
        return state, text if "," in text else checked, position

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._plain(text))

    def fixup(self, text: str) -> str:
        if not (objection := self._objection(text)):
            return text
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), objection, self)
        value = self.value() if self._before_typing is None else self._before_typing
        return self.textFromValue(value) + self.suffix()

    def _could_be_thousands(self, number: str) -> bool:
        return bool(_GROUPED.fullmatch(number)) and abs(float(number.replace(",", ""))) <= self.maximum()

    def _plain(self, text: str) -> str:
        is_grouped = not self.decimals() and self._could_be_thousands(
            text.removesuffix(self.suffix()).strip()
        )
        return text.replace(",", "" if is_grouped else ".")

    def _objection(self, text: str) -> str | None:
        number = text.removesuffix(self.suffix()).strip()
        if not re.fullmatch(r"[-+]?[0-9.,]+", number):
            return None
        if self.decimals() and self._could_be_thousands(number) and number.count(",") == 1:
            return f"{number} reads two ways: write {number.replace(',', '')} or {number.replace(',', '.')}."
        if self._plain(number).count(".") > bool(self.decimals()):
            kind = "one decimal mark at most" if self.decimals() else "a whole number"
            return f"Cannot read {number}: write {kind}, and no marks between thousands."
        return None

    def _note_typing(self) -> None:
        if self._before_typing is None:
            self._before_typing = self.value()

    def _end_typing(self) -> None:
        self._before_typing = None


class PercentBox(DecimalBox):
    """A weight from 0 to 100%."""

    def __init__(self) -> None:
        super().__init__(0, 100, step=5)
        self.setSuffix("%")
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(58)

    def textFromValue(self, value: float) -> str:
        return number_text(value)


class TargetBox(DecimalBox):
    """A target exploitability. It shows no trailing zeros."""

    def __init__(self, value: float, minimum: float = 0) -> None:
        super().__init__(minimum, 100, decimals=4, step=0.1)
        self.setSuffix("%")
        self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:g}"


def number_box(
    name: str, low: float, high: float, value: float, on_change: Callable[[], object], decimals: int = 0
) -> QDoubleSpinBox:
    box = DecimalBox(low, high, decimals)
    box.setAccessibleName(name)
    box.setKeyboardTracking(False)
    box.setValue(value)
    box.valueChanged.connect(lambda: on_change())
    return box
