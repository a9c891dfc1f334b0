"""A result in a sentence, above its picture. The other views of it, such as its table, are a click away."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from gtodesk.figures.theme import font
from gtodesk.widgets.basics import Label, hbox, named, stacked, vbox
from gtodesk.widgets.controls import Segmented

CHART, TABLE = "Chart", "Table"


class ResultView(QWidget):
    """It starts on the first of its views. `buttons` takes the owner's controls. `side` stays beside all."""

    def __init__(self, views: Mapping[str, QWidget], side: QWidget | None = None) -> None:
        super().__init__()
        self._views, self._stack = views, stacked(*views.values())
        self.sentence, self.remark = Label(role="heading", wrap=True), Label(role="caption", wrap=True)
        self.switch, self.buttons = named(Segmented([(name, name) for name in views]), "View"), hbox()
        self.sentence.setFont(font(15))
        row = hbox(self.remark, self.buttons, self.switch, grow=[self.remark])
        body = hbox(side, self._stack, spacing=12, grow=[self._stack]) if side else self._stack
        self.setLayout(vbox(self.sentence, row, body, spacing=4, grow=[body]))
        self.switch.changed.connect(self.show_view)

    def say(self, sentence: str, remark: str = "") -> None:
        self.sentence.setText(sentence)
        self.remark.setText(remark)

    def show_view(self, name: str) -> None:
        self.switch.set_value(name)
        self._stack.setCurrentWidget(self._views[name])

    def offer(self, name: str, is_offered: bool) -> None:
        """For a view that only some answers have."""
        self.switch.button(name).setVisible(is_offered)
        if not is_offered and self.switch.value() == name:
            self.show_view(next(iter(self._views)))
