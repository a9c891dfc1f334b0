"""Asks how much of a solve to save."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from gtodesk.state.study import Depth
from gtodesk.widgets import dialogs

_RESOLVED = "is solved again when you walk to it, to the saved accuracy"
_OPTIONS = {
    Depth("river", resumable=True): (
        "Everything",
        "The largest file, and the only kind that can be solved further.",
    ),
    Depth("river"): (
        "Every street, to view",
        "Shows the same numbers in a smaller file. It cannot be solved further.",
    ),
    Depth("turn"): ("Through the turn", f"A small file. A river {_RESOLVED}."),
    Depth("flop"): (
        "Through the flop",
        f"A tiny file. A turn {_RESOLVED}, which can take half the solve's time.",
    ),
}


def ask_depth(parent: QWidget, depths: Sequence[Depth], default: Depth) -> Depth | None:
    options = dict(_OPTIONS[depth] for depth in depths)
    text = "The inputs, your notes and the convergence history are always saved."
    chosen = dialogs.choose(parent, "How much of the solve?", text, options, _OPTIONS[default][0], "Save…")
    return next((depth for depth in depths if _OPTIONS[depth][0] == chosen), None)
