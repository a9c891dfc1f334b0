"""One player's range: a grid to paint on and its text, each following the other."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QSlider, QToolButton

from gtodesk.pages.setup.fields import Field, Problem, share_undo
from gtodesk.state.draft import Draft
from gtodesk.state.draft_cards import cards_of, range_of, typed_names
from gtodesk.state.range_cells import count_text
from gtodesk.theme.fonts import font
from gtodesk.theme.style import set_property
from gtodesk.widgets.basics import ElidedLabel, Label, Panel, column, plain_tip
from gtodesk.widgets.number_boxes import PercentBox
from gtodesk.widgets.range_grid import RangeGrid
from gtodesk.widgets.span_slider import SpanSlider
from gtodesk.widgets.suit_popup import SuitPopup
from gtosolver.poker.cards import COMBO_COUNT
from gtosolver.poker.deck import PLAYER_KEYS
from gtosolver.poker.ranges import Range
from gtosolver.poker.rankings import Ranking, top_range

_WEIGHT_STEP = 5
_MIRROR_MS = 120  # The grid follows a stroke at once, and the rest of the page this often.
_GRID_HELP = "Drag to paint at this weight. A drag that starts on a cell of this weight erases."
_TOP_HELP = "Take the best hands before the flop. The left handle cuts off the very best."
_COUNT_HELP = "Weighted combos that the board leaves, and the whole range's share of all 1,326."


class NameField(Field):
    def __init__(self, draft: Draft, player: int) -> None:
        self._player = player
        super().__init__(draft, "names", f"{PLAYER_KEYS[player].upper()} name", "The seat or name in labels.")
        self.setPlaceholderText("Name")
        self.setFixedWidth(62)

    def stored_text(self) -> str:
        return typed_names(self.draft)[self._player]

    def changes(self, text: str) -> dict[str, object]:
        names = typed_names(self.draft)
        names[self._player] = text
        return {"names": names if any(names) else None}


class RangeText(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setFont(font(12))
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setPlaceholderText("Type or paste a range: QQ+, AKs, A5s:0.5")
        self.document().setDocumentMargin(0)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        share_undo(self)


class RangeEditor(Panel):
    def __init__(self, draft: Draft, player: int) -> None:
        self.key = PLAYER_KEYS[player]
        super().__init__(self.key.upper())
        self.draft, self.player = draft, player
        self.ranking = Ranking.THREE
        self.name = NameField(draft, player)
        self.count = ElidedLabel(role="caption")
        self.equity = Label(role="caption")
        self.grid = RangeGrid(player)
        self.weight_slider = QSlider(Qt.Orientation.Horizontal)
        self.weight_slider.setMaximum(100 // _WEIGHT_STEP)
        self.weight_box = PercentBox()
        self.suits = QToolButton()
        self.suits.setText("Suits")
        self.suits.setCheckable(True)
        self.top = SpanSlider()
        self.top_text = Label(role="caption")
        self.text = RangeText()
        self.problem = Problem()
        self.popup: SuitPopup | None = None
        self._mirror = QTimer(self, singleShot=True, interval=_MIRROR_MS)
        self._top_range: Range | None = None
        self._lay_out()
        self._connect()
        self.weight_box.setValue(100)
        self.show_equity(None)
        self._refresh()

    @property
    def range(self) -> Range:
        """What the grid shows: the last range that could be read."""
        return self.grid.range

    def store(self, hands: Range | str, label: str, gesture: str | None = None) -> None:
        text = hands if isinstance(hands, str) else hands.text()
        self.draft.set(self.key, text, label, gesture=gesture and f"{self.key} {gesture}")

    def show_equity(self, equity: float | None) -> None:
        self.equity.setText("Equity –" if equity is None else f"Equity {equity:.1%}")

    def _lay_out(self) -> None:
        self.title.setToolTip(
            plain_tip(("Out of position: acts first.", "In position: acts last.")[self.player])
        )
        self.header.takeAt(1)
        self.header.addWidget(self.name)
        figures = column(self.count, self.equity, spacing=0)
        self.header.addLayout(figures, 1)
        self.suits.setToolTip(plain_tip("Click a cell to set its suits one by one. A right click does too."))
        self.top_text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for widget, name, tip in (
            (self.grid, "range", ""),
            (self.text, "range as text", ""),
            (self.count, "combos", _COUNT_HELP),
            (self.equity, "equity", "Range against range on this board, with no more betting."),
            (self.weight_slider, "weight", _GRID_HELP),
            (self.weight_box, "weight", _GRID_HELP),
            (self.top, "top hands", _TOP_HELP),
        ):
            widget.setAccessibleName(f"{self.key.upper()} {name}")
            widget.setToolTip(plain_tip(tip))
        controls = QGridLayout()
        controls.setHorizontalSpacing(6)
        controls.setVerticalSpacing(1)
        for place, control in enumerate(
            (Label("Weight", "caption"), self.weight_slider, self.weight_box, self.suits)
        ):
            controls.addWidget(control, 0, place)
        controls.addWidget(Label("Top", "caption"), 1, 0)
        controls.addWidget(self.top, 1, 1, 1, 2)
        controls.addWidget(self.top_text, 1, 3)
        controls.setColumnMinimumWidth(3, 52)
        self.body.setSpacing(4)
        self.body.addWidget(self.grid, 1)
        self.body.addLayout(controls)
        self.body.addWidget(self.text)
        self.body.addWidget(self.problem)

    def _connect(self) -> None:
        self.grid.edited.connect(self._painted)
        self._mirror.timeout.connect(self._store_stroke)
        self.grid.stroke_ended.connect(self._end_stroke)
        self.grid.suits_wanted.connect(self._pick_suits)
        self.suits.toggled.connect(self._set_suit_mode)
        self.weight_slider.valueChanged.connect(lambda steps: self.weight_box.setValue(steps * _WEIGHT_STEP))
        self.weight_box.valueChanged.connect(self._set_weight)
        self.top.moved.connect(self._take_top)
        self.top.released.connect(self._end_gesture)
        self.text.textChanged.connect(lambda: self.store(self.text.toPlainText(), "Type range", "text"))
        self.draft.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (text := self.draft.text(self.key)) != self.text.toPlainText():
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
        read, board = range_of(self.draft, self.player), cards_of(self.draft, "board")
        self.grid.set_range(read.range if read else self.range, board)
        self.count.setText(count_text(self.range, board) if read else "Cannot be read")
        error = self.draft.error(self.key)
        if not self.grid.is_painting:  # A message that came or went would move the cells under the pointer.
            self.problem.say(error, " ".join(read.warnings) if read else None)
        set_property(self.text, "invalid", error is not None)
        if self.range != self._top_range:
            self.top.set_span(0, 100 * self.range.total / COMBO_COUNT)
        low, high = self.top.span
        self.top_text.setText(f"{low:.0f}–{high:.0f}%" if low else f"{high:.1f}%")

    def _painted(self) -> None:
        if not self._mirror.isActive():
            self._mirror.start()

    def _store_stroke(self) -> None:
        self.store(self.range, "Paint range", "paint")

    def _end_stroke(self) -> None:
        if self._mirror.isActive():
            self._mirror.stop()
            self._store_stroke()
        self._end_gesture()
        self._refresh()

    def _end_gesture(self) -> None:
        self.draft.end_gesture()

    def _set_suit_mode(self, on: bool) -> None:
        self.grid.picks_suits = on

    def _set_weight(self, percent: float) -> None:
        self.grid.weight = round(percent / 100, 4)
        with QSignalBlocker(self.weight_slider):
            self.weight_slider.setValue(round(percent / _WEIGHT_STEP))

    def _take_top(self, low: float, high: float) -> None:
        self._top_range = top_range(high, low, self.ranking).scaled(self.grid.weight)
        self.store(self._top_range, "Take top hands", "top")
        self._refresh()

    def _pick_suits(self, cell: int) -> None:
        self._end_gesture()
        popup = self.popup = SuitPopup(
            self, cell, self.range, cards_of(self.draft, "board"), self.grid.weight
        )
        popup.edited.connect(lambda hands: self.store(hands, "Edit suits", "suits"))
        popup.adjustSize()
        corner = self.grid.mapToGlobal(self.grid.grid.cell_rect(cell).bottomLeft().toPoint())
        screen = self.screen().availableGeometry()
        popup.move(
            min(corner.x(), screen.right() - popup.width()), min(corner.y(), screen.bottom() - popup.height())
        )
        popup.show()
