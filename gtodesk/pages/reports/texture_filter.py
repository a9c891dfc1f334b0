"""A button that opens tick boxes for the kinds of flop."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QWidget, QWidgetAction

from gtodesk.widgets.basics import Label, button, column, plain_tip, row
from gtosolver.batch.textures import KINDS


class TextureFilter(QPushButton):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {kind: QCheckBox(kind) for kinds in KINDS.values() for kind in kinds}
        lists = [
            column(Label(texture.value, "heading"), *(self.boxes[kind] for kind in kinds), None)
            for texture, kinds in KINDS.items()
        ]
        hint = Label("A column with no tick lets every flop through.", "caption")
        sheet, menu = QWidget(), QMenu(self)
        clear = button("Clear", lambda: self.choose(()))
        sheet.setLayout(column(row(*lists, spacing=22), row(hint, None, clear)))
        sheet.setContentsMargins(10, 8, 10, 8)
        action = QWidgetAction(menu)
        action.setDefaultWidget(sheet)
        menu.addAction(action)
        self.setMenu(menu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Texture filter")
        for box in self.boxes.values():
            box.clicked.connect(self._follow)
        self._follow()

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind, box in self.boxes.items() if box.isChecked())

    def choose(self, kinds: Collection[str]) -> None:
        for kind, box in self.boxes.items():
            box.setChecked(kind in kinds)
        self._follow()

    def _follow(self) -> None:
        kinds = self.kinds
        text = f"{kinds[0]} and {len(kinds) - 1} more" if len(kinds) > 2 else ", ".join(kinds)
        self.setText(f"  {text or 'Every texture'}  ")
        self.setToolTip(plain_tip(", ".join(kinds)))
        self.changed.emit()
