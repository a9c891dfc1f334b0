"""The refusal of a tree that does not fit in memory, with cuts that make it smaller."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gtodesk.widgets.basics import Label, Panel, button, scrolled
from gtodesk.widgets.dialogs import Question
from gtosolver.engine.memory import Saving, TooLargeError, size_text


class TooLargeDialog(Question):
    def __init__(self, parent: QWidget, refusal: TooLargeError, on_cut: Callable[[Saving], object]) -> None:
        advice = (
            "Choose a cut below; Undo takes it back."
            if refusal.savings
            else "Use fewer turn and river sizes, narrower ranges or a shorter stack."
        )
        text = (
            f"It needs {size_text(refusal.needed)} of memory, and {size_text(refusal.free)} is free. {advice}"
        )
        panel = Panel()
        area = scrolled(panel) if refusal.savings else None
        super().__init__(parent, "This tree is too large to solve here", text, ["Keep editing"], area)
        self._on_cut = on_cut
        self.cut_buttons = [
            button("Cut and solve" if _fits(refusal, saving) else "Cut", partial(self._cut, saving))
            for saving in refusal.savings
        ]
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        for index, (saving, control) in enumerate(zip(refusal.savings, self.cut_buttons, strict=True)):
            effect = f"saves {size_text(saving.saved)}, leaves {size_text(refusal.needed - saving.saved)}"
            grid.addWidget(Label(saving.label, wrap=True), index, 0)
            grid.addWidget(Label(effect, "muted"), index, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(control, index, 2)
        grid.setColumnStretch(0, 1)
        panel.body.addLayout(grid)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(700, min(560, 190 + 36 * len(refusal.savings)))

    def _cut(self, saving: Saving) -> None:
        self.accept()
        self._on_cut(saving)


def _fits(refusal: TooLargeError, saving: Saving) -> bool:
    return refusal.needed - saving.saved <= refusal.free
