"""Takes the steps, and looks at the window after each."""

import random
import time
from collections import Counter, deque
from unittest import mock

from PySide6.QtCore import QEvent, QEventLoop, QTimer, QTimerEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from gtodesk import tasks
from gtodesk.model.preflop_study import PreflopWork
from gtodesk.model.scheduler import SOLVE_JOB, JobState
from gtodesk.pages.explore.node_selection import ReportRequester
from gtodesk.pages.preflop import page as preflop_page
from gtodesk.tasks import DeferredRedraw
from gtodesk.window import file_actions
from tests.walk import checks, moves
from tests.walk.answers import Answers
from tests.walk.spots import GAMES, SPOTS, is_game_too_large, is_too_large
from tests.walk.witness import Witness

PATIENCE = 120
"""Seconds after which waiting counts as a hang."""
_SHARE_AT_REST = 0.5
"""The other steps follow at once, and so meet work that is still under way."""
_STEPS_OF_A_SOLVE = 2
_STEPS_OF_A_STRETCH = 20
_MOST_STEPS_UNCOMPARED = 30
"""Then it heads for a solved node. Left to the dice, a short walk may never come to one."""


class Walk:
    """The seed fixes the dice of each step, but not the timing of threads, so two runs can part ways."""

    def __init__(self, window, folder, seed, on_fault=lambda report: None):
        self.window, self.seed, self.chance = window, seed, random.Random()
        self.step = self.comparisons = self._last_compared = 0
        self.counts, self.seconds, self.pages = Counter(), Counter(), Counter()
        self.trail = deque(maxlen=12)
        self.witness = Witness(lambda: "The last steps:\n" + "\n".join(self.trail), on_fault)
        self._answers = Answers(folder, self.chance)
        self._solving_for = 0

    @property
    def study(self):
        return self.window.workspace.current

    def run(self, steps, paint_every=1, after_each=lambda: None):
        """Painting is most of the cost, so it can be kept to one stretch of steps in `paint_every`."""
        example = mock.patch.object(
            file_actions, "first_example", side_effect=lambda: self.chance.choice(SPOTS)
        )
        first_game = mock.patch.object(preflop_page, "FIRST_GAME", GAMES[0])
        with self.witness.watching(), self._answers.given(), example, first_game:
            self.study.draft.replace(SPOTS[0])
            self.window.run_bar.threads.setValue(1)
            for self.step in range(1, steps + 1):
                self.chance.seed(f"{self.seed} {self.step}")
                self.window.setUpdatesEnabled(self.step // _STEPS_OF_A_STRETCH % paint_every == 0)
                self._take(self._choose_move())
                after_each()
            self._come_to_rest()

    def show_text(self, detail):
        self.trail[-1] += f" {detail}"

    def is_idle(self):
        solves = [study.solve for study in self.window.workspace.studies if study.solve]
        return not any(each.is_working for each in solves) and not tasks._working

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        _process_events()
        while not condition():
            assert time.monotonic() < deadline, f"Still waiting for {condition.__name__}"
            loop = QEventLoop()
            QTimer.singleShot(4, loop, loop.quit)
            loop.exec()

    def _choose_move(self):
        if moves.overlay_on_show():
            return moves.deal_with_overlay
        if len(self.window.workspace.studies) > moves.MOST_TABS:
            return moves.close_tab
        if self.step - self._last_compared > _MOST_STEPS_UNCOMPARED:
            return moves.navigate
        weights = moves.weights(self.window.page_key)
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def _take(self, move):
        began, name = time.process_time(), move.__name__
        self.pages[self.window.page_key] += 1
        self.trail.append(f"  {self.step} on {self.window.page_key}: {name}")
        try:
            move(self)
            self._keep_small()
            _process_events()
            checks.check_at_once(self.window)
            if self.chance.random() < _SHARE_AT_REST and not self._lets_solve_run():
                self._come_to_rest()
                checks.check_at_once(self.window)
                if checks.check_at_rest(self.window):
                    self.comparisons, self._last_compared = self.comparisons + 1, self.step
        except Exception as error:
            self.witness.exception(error)
        self.counts[name] += 1
        self.seconds[name] += time.process_time() - began

    def _keep_small(self):
        for study in self.window.workspace.studies:
            if (spot := study.draft.fitting_spot) and is_too_large(spot):
                study.draft.replace(self.chance.choice(SPOTS))
            if (game := study.preflop.draft.fitting_game) and is_game_too_large(game):
                study.preflop.draft.reset(self.chance.choice(GAMES))

    def _lets_solve_run(self):
        self._solving_for = self._solving_for + 1 if self._endless() else 0
        return 0 < self._solving_for < _STEPS_OF_A_SOLVE

    def _endless(self):
        studies = self.window.workspace.studies
        return [it for it in studies if it.solve and it.solve.is_working and not it.solve.goal.target > 0.01]

    def _come_to_rest(self):
        def is_quiet():
            return self.is_idle() and checks.has_caught_up(self.window)

        def is_drawn():
            page = self.window.page()
            is_reporting = any(requester.is_busy for requester in page.findChildren(ReportRequester))
            return not is_reporting and not any(
                redraw.is_waiting for redraw in page.findChildren(DeferredRedraw)
            )

        def is_at_rest():
            for study in self._endless():
                if not study.solve.is_halting:
                    self.window.workspace.stop(study)
            for study in self.window.workspace.studies:
                if study.preflop.job and (
                    study.preflop.work is PreflopWork.REFINE or not study.preflop.is_halting
                ):
                    self.window.workspace.request_preflop(study, None)
            jobs = self.window.workspace.scheduler.jobs
            for job in jobs:  # A paused batch would never end, nor would a job behind a paused solve.
                if job.kind != SOLVE_JOB or any(other.state is JobState.WAITING for other in jobs):
                    job.resume()
            return is_quiet() and not self._hurry_timers() and is_quiet() and is_drawn()

        self.wait_for(is_at_rest)

    def _hurry_timers(self):
        """Fire the page's delayed redraws now, and finish the solve's reports. True if there were any."""
        due = self._waiting_timers()
        if self.study.solve and self.study.solve.runner and self.study.solve.has_strategy:
            self.study.solve.runner.submit(lambda _: None).result(PATIENCE)
        _process_events()
        due += self._waiting_timers()
        for timer in due:
            if isValid(timer) and timer.isActive():
                QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
        return bool(due)

    def _waiting_timers(self):
        return [it for it in self.window.page().findChildren(QTimer) if it.isActive() and it.isSingleShot()]


def _process_events():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
