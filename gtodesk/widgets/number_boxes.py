"""Fields for numbers, which have a decimal point in every locale."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox

from gtodesk.state.range_cells import number_text


class PercentBox(QDoubleSpinBox):
    """A weight from 0 to 100%."""

    def __init__(self) -> None:
        super().__init__()
        self.setLocale(_without_separators())
        self.setRange(0, 100)
        self.setSingleStep(5)
        self.setSuffix("%")
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(58)

    def textFromValue(self, value: float) -> str:
        return number_text(value)


class TargetBox(QDoubleSpinBox):
    """A target exploitability. It shows no trailing zeros, and takes a decimal comma for a point."""

    def __init__(self, value: float, minimum: float = 0) -> None:
        super().__init__(decimals=4, minimum=minimum, maximum=100, singleStep=0.1, suffix="%", value=value)
        self.setLocale(QLocale.c())

    def textFromValue(self, value: float) -> str:
        return f"{value:g}"

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)


def number_box(
    name: str, low: float, high: float, value: float, on_change: Callable[[], object], decimals: int = 0
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals)
    box.setAccessibleName(name)
    box.setKeyboardTracking(False)
    box.setLocale(_without_separators())
    box.setRange(low, high)
    box.setValue(value)
    box.valueChanged.connect(lambda: on_change())
    return box


def _without_separators() -> QLocale:
    locale = QLocale.c()
    locale.setNumberOptions(
        QLocale.NumberOption.RejectGroupSeparator | QLocale.NumberOption.OmitGroupSeparator
    )
    return locale
