"""Fields for numbers, which have a decimal point in every locale."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox

from gtodesk.state.range_cells import number_text


class DecimalBox(QDoubleSpinBox):
    """A comma turns into a point as it is typed, so that 1,5 is never read as 15."""

    def __init__(self, minimum: float, maximum: float, decimals: int = 2, step: float = 1) -> None:
        super().__init__(decimals=decimals, minimum=minimum, maximum=maximum, singleStep=step)
        self.setLocale(QLocale.c())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)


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
