"""A drop-down list of values."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QComboBox


class Choice(QComboBox):
    """Listen to `activated`, which comes only from the user. Long names do not widen the page."""

    def __init__(self, name: str, options: Sequence[tuple[str, Any]] = (), letters: int = 10) -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(20)
        self.offer(options)

    def offer(self, options: Sequence[tuple[str, Any]]) -> None:
        """The chosen value stays if it is still on offer."""
        if list(options) != self._options:
            chosen = self.value() if self._options else options[0][1]
            self._options = list(options)
            self.clear()
            self.addItems([text for text, _ in options])
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
            self.set_value(chosen)

    def value(self) -> Any:
        return self._options[self.currentIndex()][1] if self._options else None

    def set_value(self, value: Any) -> None:
        values = [each for _, each in self._options]
        self.setCurrentIndex(values.index(value) if value in values else 0)
