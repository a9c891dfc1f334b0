"""A large button and a key for each action."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from gtodesk.drawing.labels import Labels
from gtodesk.drawing.shapes import action_colours, fill_rounded, outline
from gtodesk.drawing.text import CENTRE, draw_text, rows_of, text_width
from gtodesk.theme.colours import mix, text_on
from gtodesk.theme.style import current_theme
from gtodesk.widgets.basics import literal, row
from gtosolver.solution.view import NodeView
from gtosolver.spot.tree import Action

_HEIGHT = 54
_LETTERS = {"f": "f", "c": "cx", "x": "cx", "a": "a"}


class _Tile(QAbstractButton):
    """In an action's colour, or the accent's for None. It leaves the keyboard to its tab."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key, self.label = key, ""
        self.action: tuple[tuple[Action, ...], int] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(110, _HEIGHT)

    def set_label(self, label: str) -> None:
        self.label = label
        self.setText(literal(label))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = current_theme(), QRectF(self.rect())
        face = action_colours(self.action[0], theme)[self.action[1]] if self.action else theme.accent
        if self.isCheckable() and not self.isChecked():
            face = mix(theme.panel, face, 0.45)
        face = face.darker(115) if self.isDown() else face.lighter(108) if self.underMouse() else face
        ink, (upper, lower) = text_on(face), rows_of(box.adjusted(4, 7, -4, -6), 24)
        pixels = 15 if text_width(self.label, 15, True) < upper.width() else 11
        with QPainter(self) as painter:
            fill_rounded(painter, box, face, 8)
            draw_text(painter, upper, self.label, ink, pixels, CENTRE, bold=True)
            draw_text(painter, lower, self.key, mix(face, ink, 0.8), 11, CENTRE)
            if self.isChecked():
                outline(painter, box, theme.text, radius=7)


class ActionBar(QWidget):
    chosen = Signal(int)
    went_on = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[_Tile] = []
        self.go_on_button = _Tile("Space")
        self._actions: tuple[Action, ...] = ()
        self._row = row(self.go_on_button, spacing=8)
        self.go_on_button.clicked.connect(self.went_on)
        self.setLayout(self._row)
        self.setFixedHeight(_HEIGHT)

    def offer(self, view: NodeView, picked: int | None = None) -> None:
        """With `picked`, that action stands out from the others."""
        labels = Labels.of(view)
        self._show(view.actions)
        for index, (tile, action) in enumerate(zip(self.tiles, view.actions, strict=False)):
            tile.action = (view.actions, index)
            tile.setCheckable(picked is not None)
            tile.setChecked(index == picked)
            tile.set_label(labels.action(action))

    def offer_to_go_on(self, label: str) -> None:
        self.go_on_button.set_label(label)
        self._show(())

    def press(self, event: QKeyEvent) -> bool:
        """Choose the action that a key stands for. False if it stands for none."""
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            return False
        for index, action in enumerate(self._actions):
            if event.text().lower() in (str(index + 1), *_LETTERS.get(action.word[0], "")):
                self.chosen.emit(index)
                return True
        return False

    def _show(self, actions: tuple[Action, ...]) -> None:
        self._actions = actions
        for index in range(len(self.tiles), len(actions)):
            self.tiles.append(tile := _Tile(str(index + 1) if index < 9 else ""))
            tile.clicked.connect(partial(self._choose, index))
            self._row.addWidget(tile)
        for index, tile in enumerate(self.tiles):
            tile.setVisible(index < len(actions))
        self.go_on_button.setVisible(not actions)

    def _choose(self, index: int, _: bool = False) -> None:
        self.chosen.emit(index)
