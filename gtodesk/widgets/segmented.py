"""A row of joined buttons, of which one is chosen."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QFrame, QHBoxLayout, QPushButton, QSizePolicy

from gtodesk.widgets.basics import literal


class Segmented(QFrame):
    """`changed` carries the value that the user chose. The first option starts chosen."""

    changed = Signal(object)

    def __init__(self, options: Sequence[tuple[str, Any]]) -> None:
        super().__init__()
        self._values = [value for _, value in options]
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(1, 1, 1, 1)
        layout.setSpacing(0)
        for index, (label, _) in enumerate(options):
            segment = QPushButton(literal(label))
            segment.setCheckable(True)
            segment.setChecked(index == 0)
            segment.setAutoDefault(False)
            segment.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._group.addButton(segment, index)
            layout.addWidget(segment)
        self._group.idClicked.connect(self._announce)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def value(self) -> Any:
        return self._values[self._group.checkedId()]

    def set_value(self, value: Any) -> None:
        """Choose without emitting `changed`."""
        self.button(value).setChecked(True)

    def button(self, value: Any) -> QAbstractButton:
        return self._group.button(self._values.index(value))

    def _announce(self, index: int) -> None:
        self.changed.emit(self._values[index])
