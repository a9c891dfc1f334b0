"""The run bar: Solve, Pause and Stop, the target exploitability, and the solve's progress and errors."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QFormLayout,
    QFrame,
    QPushButton,
    QSpinBox,
    QWidget,
)

from gtodesk.figures.theme import font
from gtodesk.model.preferences import DASH, preferences
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.study import Study
from gtodesk.model.workspace import RunSummary, Workspace, summarise_preflop, summarise_run
from gtodesk.widgets.basics import (
    FittedLabel,
    Label,
    button,
    container,
    hbox,
    named,
    plain_tooltip,
    popup_button,
    vbox,
)
from gtodesk.widgets.controls import TargetBox
from gtodesk.widgets.job_bar import ProgressBar
from gtodesk.window.menus import shortcut_text
from gtosolver.engine import (
    SolveGoal,
    usable_cores,
)

_WHOSE_TIP = (
    "The strategy on show is a quick solve, whose exploitability is not measured. These figures belong "
    "to the exact solve, which takes its place once it is the better one."
)
_REFINE_TIP = (
    "Solve real flops of this game's own lines, to correct the model that values them. "
    "It goes on until you stop it."
)
_GAINS_TIP = (
    "What best responses would add, in big blinds a hand, summed over the seats. Measured in the model."
)
_HEIGHT = 38
_WIDE = 1150  # from which there is room for the iteration and the time spent


class RunBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_preflop = self._is_behind_quick = False
        self.solve_action = self._action("Solve", self._solve, "Ctrl+Return", "Ctrl+Enter", "F5")
        self.pause_action = self._action("Pause", self._pause_or_resume, "Ctrl+P")
        self.stop_action = self._action("Stop", self._stop, "Ctrl+.")
        self.solve_button = _button_for(self.solve_action, 126, "primary")
        self.pause_button = _button_for(self.pause_action, 72)
        self.stop_button = _button_for(self.stop_action, 54)
        self.status = FittedLabel()
        self.report = container(hbox(self.status, *self._make_readouts(), spacing=10, grow=[self.status]))
        """All that is only read, which a toast may cover."""
        self._bar = ProgressBar(0)
        self._make_fields()
        buttons = hbox(self.solve_button, self.pause_button, self.stop_button, spacing=4)
        row = hbox(buttons, self.report, self._target_cell, self.advanced, spacing=10, grow=[self.report])
        row.setContentsMargins(6, 0, 6, 1)
        self.setLayout(vbox(self._bar, row, spacing=1))
        self.setFixedHeight(_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_readouts()

    def goal(self) -> SolveGoal:
        for field in (self.target, self.limit, self.threads):
            field.interpretText()
        return SolveGoal(self.target.value(), self.limit.value() or None)

    def refresh(self, study: Study | None, is_preflop: bool = False) -> None:
        """Without a study, nothing can be started."""
        if study and is_preflop:
            summary = summarise_preflop(study.preflop)
        else:
            summary = summarise_run(self._workspace, study, self.target.value()) if study else RunSummary()
        if is_preflop != self._is_preflop:
            self._show_kind(is_preflop)
        for action, control, (text, is_enabled) in (
            (self.solve_action, self.solve_button, (summary.solve_label, summary.can_solve)),
            (self.pause_action, self.pause_button, (summary.pause_label, summary.can_pause)),
            (self.stop_action, self.stop_button, ("Stop", summary.can_stop)),
        ):
            for each in (action, control):
                each.setText(text)
                each.setEnabled(is_enabled)
        for field in (self.target, self.limit, self.threads):
            field.setEnabled(not summary.can_stop)
        self.status.setText(summary.status)
        effort = f"\nIteration {summary.iteration}, time {summary.spent}" * (summary.iteration != DASH)
        self.status.setToolTip(plain_tooltip(summary.status + effort))
        self._bar.set_fraction(summary.fraction)
        self.iteration.setText(summary.iteration)
        self.exploitability.setText(summary.exploitability)
        self.gains.setText(summary.exploitability)
        self.spent.setText(summary.spent)
        self.left.setText(summary.left)
        self._is_behind_quick = summary.is_behind_quick
        self._show_readouts()

    def _show_readouts(self) -> None:
        """Each only while it has a value, so that the status has the room."""
        is_wide, is_preflop = self.width() >= _WIDE, self._is_preflop
        for label, applies in (
            (self.iteration, is_wide),
            (self.exploitability, not is_preflop),
            (self.gains, is_preflop),
            (self.spent, is_wide),
            (self.left, True),
        ):
            if cell := label.parentWidget():
                cell.setVisible(applies and label.text() not in ("", DASH))
        self.whose.setVisible(
            self._is_behind_quick and any(label.isVisibleTo(self) for label in self._readouts)
        )

    def _show_kind(self, is_preflop: bool) -> None:
        self._is_preflop = is_preflop
        self._target_cell.setVisible(not is_preflop)
        self.pause_button.setToolTip(
            plain_tooltip(_REFINE_TIP if is_preflop else shortcut_text(self.pause_action))
        )

    def _action(self, text: str, command: Callable[[], object], *keys: str) -> QAction:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(command)
        return action

    def _make_readouts(self) -> list[QWidget]:
        labels = self._readouts = [Label() for _ in range(5)]
        self.iteration, self.exploitability, self.gains, self.spent, self.left = labels
        for label in labels:
            label.setFont(font(13, bold=True, tabular=True))
        accuracy = (
            "What a perfect opponent would gain against this strategy, averaged over the two players, in "
            "percent of the starting pot. It is measured every few iterations, never estimated."
        )
        self.whose = Label("Exact solve,\nnot shown:", "caption")
        self.whose.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.whose.setToolTip(plain_tooltip(_WHOSE_TIP))
        self.whose.hide()
        return [
            self.whose,
            _cell("Iteration", self.iteration, 54, "How many passes the solver has made over the tree."),
            _cell("Exploitability", self.exploitability, 72, accuracy),
            _cell("Exploitable by", self.gains, 84, _GAINS_TIP),
            _cell("Time", self.spent, 60, "Time spent solving, without pauses."),
            _cell("Left", self.left, 64, "An estimate of the time to the target, from the pace so far."),
        ]

    def _make_fields(self) -> None:
        cores = usable_cores()
        self.target = TargetBox(preferences.target)
        self.limit = QSpinBox(maximum=9_999_999, singleStep=100)
        self.threads = QSpinBox(maximum=cores, value=preferences.threads or 0)
        self.limit.setSpecialValueText("None")
        self.threads.setSpecialValueText("All")
        for field in (self.target, self.limit, self.threads):
            field.setLocale(QLocale.c())
            field.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.target.valueChanged.connect(self._remember_target)
        self.threads.valueChanged.connect(partial(preferences.remember, "threads"))
        target = (
            "Stop at this exploitability. 0.3% of the pot suits most study; 0.1% settles close decisions."
        )
        self.target.setFixedWidth(62)
        self._target_cell = container(hbox(Label("Target", "muted"), named(self.target, "Target", target)))
        panel = QWidget()
        form = QFormLayout(panel)
        for name, field, note in (
            ("Iteration limit", self.limit, "Stops after this many more, even short of the target."),
            ("Threads", self.threads, "The cores that all jobs share. The result is the same."),
        ):
            form.addRow(name, named(field, name, note))
            form.addRow(Label(note, "caption"))
        self.advanced = popup_button("Advanced", panel)
        self.limit.valueChanged.connect(self._show_limit)

    def _show_limit(self, limit: int) -> None:
        """A limit that is out of sight would be a puzzle when it ends a solve."""
        self.advanced.setText(f"Limit {limit:,} ▾" if limit else "Advanced ▾")

    def _remember_target(self) -> None:
        preferences.remember("target", self.target.value())
        self.refresh(self._workspace.current, self._is_preflop)

    def _solve(self) -> None:
        if (study := self._workspace.current) and self._is_preflop:
            self._workspace.request_preflop(study, PreflopWork.SOLVE)
        elif study:
            self._workspace.request_solve(study)

    def _pause_or_resume(self) -> None:
        if (study := self._workspace.current) and self._is_preflop:
            self._workspace.request_preflop(study, PreflopWork.REFINE)
        elif study and study.solve and study.solve.job:
            study.solve.job.pause_or_resume()

    def _stop(self) -> None:
        if (study := self._workspace.current) and self._is_preflop:
            self._workspace.request_preflop(study, None)
        elif study:
            self._workspace.stop(study)


def _button_for(action: QAction, width: int, role: str | None = None) -> QPushButton:
    control = button(action.text(), action.trigger, role, shortcut_text(action))
    control.setFixedWidth(width)
    return control


def _cell(caption: str, content: QWidget, width: int, tip: str) -> QWidget:
    """A value under its caption."""
    cell = container(vbox(Label(caption, "caption"), content, spacing=0))
    cell.setFixedWidth(width)
    cell.setToolTip(plain_tooltip(tip))
    return cell
