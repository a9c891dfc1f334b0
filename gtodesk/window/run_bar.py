"""The run bar: Solve, Pause and Stop, the target exploitability, and the solve's progress and errors.

Pressing Solve checks the inputs and the memory, and asks before a solve is lost. Where no solve that is
wanted fits, it offers simplifications that make the tree smaller.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QGridLayout, QPushButton, QSpinBox, QWidget

from gtodesk.figures.theme import font
from gtodesk.model.planning import MemoryShortfall, SolvePlan, plan_solve
from gtodesk.model.preferences import preferences
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.study import Solve, SolveStatus, Study
from gtodesk.model.workspace import RunSummary, Workspace, next_target, summarise_preflop, summarise_run
from gtodesk.tasks import Task
from gtodesk.widgets import dialogs
from gtodesk.widgets.basics import (
    ElidedLabel,
    Label,
    Notice,
    Panel,
    button,
    captioned,
    container,
    divider,
    hbox,
    plain_tooltip,
    scrolled,
    vbox,
)
from gtodesk.widgets.controls import TargetBox
from gtodesk.widgets.dialogs import QuestionDialog
from gtodesk.widgets.job_bar import ProgressBar
from gtodesk.window.menus import shortcut_text
from gtosolver.engine import (
    MemorySaving,
    SolveGoal,
    address_limit_note,
    bytes_text,
    gentlest_first,
    memory_savings,
    usable_cores,
)
from gtosolver.game import Spot
from gtosolver.io import SolveStore
from gtosolver.solution import TAKEOVER_EXPLOITABILITY, Solution

REPLACE, KEEP = "Replace it", "Keep it in its own tab"
_WHOSE_TIP = (
    "The strategy on show is a quick solve, whose exploitability is not measured. These four figures belong "
    "to the exact solve, which takes its place once it is the better one."
)
_REFINE_TIP = (
    "Solve real flops of this game's own lines, to correct the model that values them. "
    "It goes on until you stop it."
)
_GAINS_TIP = (
    "What best responses would add, in big blinds a hand, summed over the seats. Measured in the model."
)
_NOTICE_HEIGHT = 38  # the same with buttons and without


class RunBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_preflop = False
        self.solve_action = self._action("Solve", self._solve, "Ctrl+Return", "Ctrl+Enter", "F5")
        self.pause_action = self._action("Pause", self._pause_or_resume, "Ctrl+P")
        self.stop_action = self._action("Stop", self._stop, "Ctrl+.")
        self.solve_button = _button_for(self.solve_action, 132, "primary")
        self.pause_button = _button_for(self.pause_action, 78)
        self.stop_button = _button_for(self.stop_action, 60)
        self.status = ElidedLabel()
        self._bar = ProgressBar(0)
        layout = hbox(self.solve_button, self.pause_button, self.stop_button, spacing=8)
        layout.addSpacing(8)
        layout.addLayout(vbox(None, self.status, self._bar, None, spacing=5), 1)
        layout.addSpacing(12)
        for part in (*self._make_readouts(), divider(1, 34), *self._make_fields()):
            layout.addWidget(part)
        layout.setContentsMargins(10, 4, 10, 5)
        self.setLayout(layout)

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
        self.status.setToolTip(plain_tooltip(summary.status))
        self._bar.set_fraction(summary.fraction)
        self.iteration.setText(summary.iteration)
        self.exploitability.setText(summary.exploitability)
        self.gains.setText(summary.exploitability)
        self.spent.setText(summary.spent)
        self.left.setText(summary.left)
        self.whose.setVisible(summary.is_behind_quick)

    def _show_kind(self, is_preflop: bool) -> None:
        self._is_preflop = is_preflop
        for part in (self.exploitability, self.left, self.target, self.gains):
            if cell := part.parentWidget():
                cell.setVisible((part is self.gains) == is_preflop)
        self.pause_button.setToolTip(
            plain_tooltip(_REFINE_TIP if is_preflop else shortcut_text(self.pause_action))
        )

    def _action(self, text: str, command: Callable[[], object], *keys: str) -> QAction:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(command)
        return action

    def _make_readouts(self) -> list[QWidget]:
        labels = [Label() for _ in range(5)]
        self.iteration, self.exploitability, self.gains, self.spent, self.left = labels
        for label in labels:
            label.setFont(font(14, bold=True, tabular=True))
        accuracy = (
            "What a perfect opponent would gain against this strategy, averaged over the two players, in "
            "percent of the starting pot. It is measured every few iterations, never estimated."
        )
        self.whose = Label("Exact solve,\nnot shown:", "caption")
        self.whose.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.whose.setToolTip(plain_tooltip(_WHOSE_TIP))
        self.whose.hide()
        gains = _cell("Exploitable by", self.gains, 92, _GAINS_TIP)
        gains.hide()
        return [
            self.whose,
            _cell("Iteration", self.iteration, 62, "How many passes the solver has made over the tree."),
            _cell("Exploitability", self.exploitability, 82, accuracy),
            gains,
            _cell("Time", self.spent, 60, "Time spent solving, without pauses."),
            _cell("Left", self.left, 64, "An estimate of the time to the target, from the pace so far."),
        ]

    def _make_fields(self) -> list[QWidget]:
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
        limit = "Stop after this many more iterations, even short of the target. 0 means no limit."
        threads = "How many cores all jobs use together; 0 means all. The result is the same either way."
        return [
            _cell("Target", self.target, 66, target),
            _cell("Iteration limit", self.limit, 76, limit),
            _cell("Threads", self.threads, 50, threads),
        ]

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
    """A value or a field of the bar, under its caption."""
    cell = container(captioned(caption, content))
    cell.setFixedWidth(width)
    cell.setToolTip(plain_tooltip(tip))
    content.setFixedHeight(27)
    return cell


class SolveController(QObject):
    """What pressing Solve does: the checks and the questions, and then the start."""

    started = Signal(object)

    def __init__(self, window: QWidget, workspace: Workspace, goal: Callable[[], SolveGoal]) -> None:
        super().__init__(window)
        self._window, self._workspace, self._goal = window, workspace, goal
        self._checking: set[Study] = set()
        workspace.solve_requested.connect(self._request)

    def _request(self, study: Study) -> None:
        spot, solve = study.draft.spot, study.solve
        if spot is None:
            self._workspace.show_page("setup")
            causes = [str(error) for error in study.draft.errors]
            dialogs.tell_all(self._window, "This spot cannot be solved yet", causes)
        elif solve and solve.can_continue and not study.is_stale and not _needs_plan(solve):
            self._start(study, SolvePlan())
        elif study not in self._checking and (study.is_stale or not (solve and solve.is_under_way)):
            self._checking.add(study)
            held = solve.spot if solve and solve.holds_tables and not solve.is_fixed else None
            is_new = solve is None or study.is_stale or solve.is_fixed or not solve.has_strategy
            is_shown = solve is not None and not is_new and _is_as_good_as_quick(solve)
            check, store = partial(plan_solve, self._workspace.scheduler, spot, held, is_shown), SolveStore()
            task = Task(
                self,
                lambda _: (check(), store.find(spot) if is_new else None),
                lambda results: self._checked(study, spot, *results),
            )
            task.ending.connect(lambda: self._checking.discard(study))

    def _checked(self, study: Study, spot: Spot, plan: SolvePlan, found: Solution | None) -> None:
        if study not in self._workspace.studies or study.draft.spot is not spot:
            return
        if found and self._will_do(found, plan):
            if self._may_replace(study):
                self._show_recalled(study, found, plan)
        elif plan.shortfall and plan.is_refused:
            TooLargeDialog(self._window, spot, plan.shortfall, partial(self._simplify, study)).open()
        elif self._may_replace(study):
            self._start(study, plan)

    def _will_do(self, found: Solution, plan: SolvePlan) -> bool:
        """Whether a solve from the store is as good as the one that Solve would make, or begin with."""
        enough = max(self._goal().target, TAKEOVER_EXPLOITABILITY if plan.shortfall else 0)
        return found.accuracy is None or found.accuracy.exploitability_percent <= enough

    def _show_recalled(self, study: Study, found: Solution, plan: SolvePlan) -> None:
        if study.is_stale or not (study.solve and study.solve.is_recalled):  # or it was found meanwhile
            study = self._workspace.show_recalled(study, found)
        if found.quick and not plan.shortfall:
            self._start(study, plan)
        else:
            self.started.emit(study)

    def _simplify(self, study: Study, saving: MemorySaving) -> None:
        study.draft.adopt(saving.spot, saving.label)
        self._request(study)

    def _may_replace(self, study: Study) -> bool:
        goes_on = study.solve is not None and study.solve.can_continue and not study.is_stale
        if goes_on or study.holds_fixed_strategy or not study.has_unsaved_strategy:
            return True
        text = "This tab holds a solve that is not saved. Keep it in a tab of its own to compare the two."
        choice = dialogs.ask(self._window, "Replace the current solve?", text, [REPLACE, KEEP, "Cancel"])
        if choice == KEEP:
            self._workspace.keep_solve(study)
        return choice in (REPLACE, KEEP)

    def _start(self, study: Study, plan: SolvePlan) -> None:
        goal = self._goal()
        self.started.emit(
            self._workspace.solve(study, SolveGoal(next_target(study, goal.target), goal.iterations), plan)
        )


def _is_as_good_as_quick(solve: Solve) -> bool:
    """A quick solve must not take the place of such a one, which may be all that this machine can have."""
    accuracy = solve.progress.accuracy
    return solve.is_quick or (
        accuracy is not None and accuracy.exploitability_percent <= TAKEOVER_EXPLOITABILITY
    )


def _needs_plan(solve: Solve) -> bool:
    """Whether going on means a first solve, or the exact one after a quick one."""
    return not solve.holds_tables and (solve.is_quick or not solve.has_strategy)


class TooLargeDialog(QuestionDialog):
    """Refuses a tree at once. Its simplifications follow, since each means sizing another tree."""

    def __init__(
        self,
        parent: QWidget,
        spot: Spot,
        shortfall: MemoryShortfall,
        on_simplify: Callable[[MemorySaving], object],
    ) -> None:
        text = (
            f"It needs about {bytes_text(shortfall.needed)} of memory, and {bytes_text(shortfall.free)} can "
            f"be spared.{address_limit_note()} Use fewer sizes or narrower ranges, or take a cut below. "
            "Undo takes a cut back."
        )
        panel = Panel()
        super().__init__(
            parent, "This tree is too large to solve exactly here", text, ["Keep editing"], scrolled(panel)
        )
        self.simplify_buttons: list[QPushButton] = []
        self._shortfall, self._on_simplify = shortfall, on_simplify
        self._waiting = Label("Working out what each cut would save…", "muted")
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setColumnStretch(0, 1)
        panel.body.addWidget(self._waiting)
        panel.body.addLayout(self._grid)
        panel.body.addStretch(1)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(740, 540)
        Task(self, lambda _: memory_savings(spot), self._list_simplifications)

    def _list_simplifications(self, savings: list[MemorySaving]) -> None:
        self._waiting.setText("No one-click cut makes this tree smaller.")
        self._waiting.setVisible(not savings)
        needed, free = self._shortfall
        for row, saving in enumerate(gentlest_first(savings, needed - free)):
            left = needed - saving.saved
            effect = f"saves {bytes_text(saving.saved)}, leaves {bytes_text(left)}"
            control = button("Cut and solve" if left <= free else "Cut", partial(self._simplify, saving))
            self._grid.addWidget(Label(saving.label, wrap=True), row, 0)
            self._grid.addWidget(Label(effect, "muted"), row, 1, Qt.AlignmentFlag.AlignRight)
            self._grid.addWidget(control, row, 2)
            self.simplify_buttons.append(control)

    def _simplify(self, saving: MemorySaving) -> None:
        self.accept()
        self._on_simplify(saving)


class StudyNotice(Notice):
    """The banner over a study's pages: a failed solve, or results that are of earlier inputs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setMinimumHeight(_NOTICE_HEIGHT)

    def refresh(self, study: Study | None, shows_results: bool) -> None:
        solve = study.solve if study else None
        if study is None or solve is None:
            self.clear()
        elif solve.error:
            failed = (
                "The exact solve failed, so the quick one stays." if solve.is_quick else "The solve failed."
            )
            text = f"{failed} {solve.error}" if solve.status is SolveStatus.FAILED else solve.error
            self.show_message(text, "error", [("Dismiss", solve.dismiss_error)])
        elif solve.is_line_given_up and shows_results:
            self.show_message("The solve of this line was cancelled.", actions=[("Solve it", solve.rewatch)])
        elif study.is_stale and shows_results:
            shown = "strategy for" if solve.is_fixed else "solve of"
            self.show_message(
                f"The inputs have changed. This is still the {shown} the earlier ones.",
                "warning",
                [
                    ("Solve the new inputs", lambda: self._workspace.request_solve(study)),
                    ("Restore the earlier inputs", lambda: study.draft.replace(solve.spot, "Restore inputs")),
                ],
            )
        elif study.is_locking and shows_results:
            # It holds the place of the warning, which would move the grid away after the first stroke.
            self.show_message(
                "Locks change the inputs. The EVs stay those of this solve until you solve again."
            )
        else:
            self.clear()
