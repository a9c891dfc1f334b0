"""What the user must know before trusting the numbers of a node."""

from gtodesk.drawing.labels import percent
from gtodesk.pages.explorer.focus import Focus
from gtodesk.widgets.notice import Notice
from gtosolver.solution.reports.naming import STREET_NAMES
from gtosolver.solution.view import NodeView, Origin


class NodeNotice(Notice):
    def __init__(self, focus: Focus) -> None:
        super().__init__()
        self._focus = focus
        focus.changed.connect(self._update)
        focus.failed.connect(self._complain)

    def _complain(self, text: str) -> None:
        self.show_message(text, "error")

    def _update(self) -> None:
        view = self._focus.view
        if view is not None and (text := " ".join(filter(None, (_reach_warning(view), _cut_warning(view))))):
            self.show_message(text, "info" if view.origin is Origin.PENDING else "warning")
        else:
            self.clear()


def _reach_warning(view: NodeView) -> str:
    if not view.unreliable:
        return ""
    if view.line_frequency < 5e-6:
        return "This line is not reached, so its numbers are unreliable."
    often = percent(view.line_frequency, decimals=3)
    return f"This line is hardly reached ({often} of hands), so its numbers are unreliable."


def _cut_warning(view: NodeView) -> str:
    left_out = f"The session left out the {STREET_NAMES[view.node.street].lower()}"
    if view.origin is Origin.PENDING:
        return f"{left_out}. Solving it from the ranges that reach it…"
    if view.origin is Origin.RESOLVED:
        return f"{left_out}, so it was solved again. The saved accuracy does not cover this result."
    return ""
