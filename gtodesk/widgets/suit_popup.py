"""The combos of one hand class, each with its own weight."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from gtodesk.state.range_cells import CELL_COMBOS, painted, stroke_weight
from gtodesk.theme.cards import draw_card
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import Label, Panel
from gtodesk.widgets.number_boxes import PercentBox
from gtosolver.poker.cards import CELL_NAMES, COMBO_CARDS, COMBO_NAMES
from gtosolver.poker.ranges import Range


class ComboButton(QAbstractButton):
    def __init__(self, combo: int) -> None:
        super().__init__()
        self._combo = combo
        self.lit = False
        self.setAccessibleName(COMBO_NAMES[combo])
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(58, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            for left, card in zip((2, 30), COMBO_CARDS[self._combo].tolist(), strict=True):
                draw_card(painter, QRectF(left, 2, 26, 36), card, theme, dim=not self.lit)
            if self.hasFocus():
                painter.setPen(theme.faint)
                painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), 5, 5)


class SuitPopup(Panel):
    """A click on a combo paints or erases it, and its box takes any weight."""

    edited = Signal(object)

    def __init__(
        self, parent: QWidget, cell: int, hands: Range, board: tuple[int, ...], weight: float
    ) -> None:
        super().__init__(f"{CELL_NAMES[cell]}, suit by suit")
        self.setParent(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._range, self._weight = hands, weight
        self.buttons: dict[int, ComboButton] = {}
        self.boxes: dict[int, PercentBox] = {}
        combos = sorted(CELL_COMBOS[cell].tolist(), key=lambda combo: (-COMBO_CARDS[combo]).tolist())
        grid = QGridLayout()
        grid.setSpacing(4)
        for index, combo in enumerate(combos):
            line, place = divmod(index, 4 if len(combos) == 4 else 3)
            blocked = bool(set(COMBO_CARDS[combo].tolist()) & set(board))
            for offset, widget in enumerate(self._controls(combo, blocked)):
                grid.addWidget(widget, 2 * line + offset, place)
        self.body.addLayout(grid)
        self._show_weights()

    def _controls(self, combo: int, blocked: bool) -> tuple[QWidget, QWidget]:
        cards = ComboButton(combo)
        if blocked:
            cards.setEnabled(False)
            note = Label("blocked", "caption")
            note.setAlignment(Qt.AlignmentFlag.AlignCenter)
            return cards, note
        box = self.boxes[combo] = PercentBox()
        self.buttons[combo] = cards
        box.setAccessibleName(f"Weight of {COMBO_NAMES[combo]}")
        cards.clicked.connect(partial(self._toggle, combo))
        box.valueChanged.connect(lambda percent: self._set(combo, round(percent / 100, 4)))
        return cards, box

    def _toggle(self, combo: int) -> None:
        self._set(combo, stroke_weight(self._range, [combo], self._weight))

    def _set(self, combo: int, weight: float) -> None:
        self._range = painted(self._range, [combo], weight)
        self._show_weights()
        self.edited.emit(self._range)

    def _show_weights(self) -> None:
        for combo, box in self.boxes.items():
            percent = round(100 * float(self._range.weights[combo]), 2)
            self.buttons[combo].lit = percent > 0
            self.buttons[combo].update()
            if box.value() != percent:
                with QSignalBlocker(box):
                    box.setValue(percent)
