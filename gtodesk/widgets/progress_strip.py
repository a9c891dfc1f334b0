"""How far work has come, shown in the page itself."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from gtodesk.widgets.basics import ElidedLabel, button, row

_STEPS = 1000


class ProgressBar(QProgressBar):
    def __init__(self, fraction: float | None = None) -> None:
        super().__init__(textVisible=False)
        self.set_fraction(fraction)

    def set_fraction(self, fraction: float | None) -> None:
        """None shows work whose length is not known."""
        self.setMaximum(0 if fraction is None else _STEPS)
        self.setValue(round((fraction or 0) * _STEPS))


class ProgressStrip(QWidget):
    """The current step, a bar and Cancel. `widths` are the proportions of the first two."""

    def __init__(self, on_cancel: Callable[[], object], widths: tuple[int, int] = (2, 3)) -> None:
        super().__init__()
        self._step, self._bar = ElidedLabel(role="muted"), ProgressBar()
        self.cancel_button = button("Cancel", on_cancel)
        layout = row(self._step, self._bar, self.cancel_button, spacing=12)
        for place, width in enumerate(widths):
            layout.setStretch(place, width)
        self.setLayout(layout)

    def begin(self, text: str = "Preparing") -> None:
        self.show_step(None, text)
        self.cancel_button.setEnabled(True)

    def show_step(self, fraction: float | None, text: str) -> None:
        self._bar.set_fraction(fraction)
        self._step.setText(f"{text}…")

    def show_cancelling(self) -> None:
        self.cancel_button.setEnabled(False)
        self._step.setText("Cancelling…")
