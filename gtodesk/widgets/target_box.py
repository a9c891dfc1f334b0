"""The field for a target exploitability."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox


class TargetBox(QDoubleSpinBox):
    """Shows no trailing zeros, and takes a decimal comma for a point."""

    def __init__(self, value: float, minimum: float = 0) -> None:
        super().__init__(decimals=4, minimum=minimum, maximum=100, singleStep=0.1, suffix="%", value=value)
        self.setLocale(QLocale.c())

    def textFromValue(self, value: float) -> str:
        return f"{value:g}"

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)
