"""Everything that is open: the tabs, and the queue of their solves. Pages reach the window through it."""

import threading

from gtodesk.state.draft import Draft
from gtodesk.state.events import Event
from gtodesk.state.preferences import preferences
from gtodesk.state.solve import Post, Solve, Status
from gtodesk.state.study import Study
from gtosolver.solution.progress import Goal
from gtosolver.solution.view import Solution
from gtosolver.spot.spot import Spot

_FINE_GOAL = Goal(0.005, iterations=10_000)


class Desk:
    """One solve works at a time, since each takes every core. The others wait in the order asked."""

    def __init__(self, post: Post) -> None:
        self.studies_changed = Event()  # opened, closed, moved, or another is current
        self.study_closed = Event()  # with the study
        self.queue_changed = Event()
        self.page_requested = Event()  # with the page's key
        self.solve_requested = Event()  # with the study
        self.paste_requested = Event()  # to open the clipboard as a spot
        self.game_requested = Event()  # with the game, its title and an opponent's weights
        self.game_edited = Event()  # with its editor's key, the game or None if it is saved, and its title
        self.game_recovered = Event()  # with the game and its title
        self.announced = Event()  # with the text
        self.studies: list[Study] = []
        self.current: Study | None = None
        self.is_compiling = False
        self._post = post
        self._queue: list[Solve] = []
        self._started: Solve | None = None
        self._closing: dict[Solve, threading.Thread] = {}

    def add(self, study: Study, select: bool = True) -> Study:
        self.studies.append(study)
        study.progressed.connect(self._follow_progress)
        if select or self.current is None:
            self.current = study
        self.studies_changed.emit()
        return study

    def open_spot(self, spot: Spot, solve: bool = False) -> Study:
        study = self.add(Study(Draft.from_spot(spot)))
        self.show_page("setup")
        if solve:
            self.request_solve(study)
        return study

    def open_solution(self, solution: Solution, title: str = "", line: str = "") -> Study:
        study = Study(Draft.from_spot(solution.spot), title)
        study.set_line(line)
        study.set_solve(self.adopt(solution))
        study.mark_saved(study.contents(), None)  # whoever made the solution still has it
        self.add(study)
        self.show_page("explore")
        return study

    def open_small_spot(self, spot: Spot) -> Study:
        """Solve a toy or a lesson's spot in a new tab, finely enough to compare with its exact figures."""
        study = self.add(Study(Draft.from_spot(spot)))
        self.solve(study, _FINE_GOAL)
        self.show_page("explore")
        return study

    def open_game(self, game: object, title: str, opponent: tuple[str, ...] = ()) -> None:
        """Show a payoff table, a skill model or a toy preset on the Lab page."""
        self.show_page("lab")
        self.game_requested.emit(game, title, opponent)

    def adopt(self, solution: Solution) -> Solve:
        return Solve(solution, self._post, preferences.threads)

    def select(self, study: Study) -> None:
        if study is not self.current:
            self.current = study
            self.studies_changed.emit()

    def move(self, old_index: int, new_index: int) -> None:
        self.studies.insert(new_index, self.studies.pop(old_index))
        self.studies_changed.emit()

    def close(self, study: Study) -> None:
        index = self.studies.index(study)
        self.studies.remove(study)
        if study is self.current:
            self.current = self.studies[min(index, len(self.studies) - 1)] if self.studies else None
        self.study_closed.emit(study)
        self._replace_solve(study, None)
        self.studies_changed.emit()

    def shut_down(self) -> None:
        """Abort every solve, and wait until its threads have ended."""
        self._queue.clear()
        for study in self.studies:
            self._replace_solve(study, None)
        for thread in self._closing.values():
            thread.join()

    def show_page(self, key: str) -> None:
        self.page_requested.emit(key)

    def announce(self, text: str) -> None:
        self.announced.emit(text)

    def request_solve(self, study: Study) -> None:
        """The same as pressing Solve: the window checks memory, and asks before anything is lost."""
        self.solve_requested.emit(study)

    def solve(self, study: Study, goal: Goal | None = None) -> Study:
        """Take the study's solve further or, if the inputs have changed, replace it without asking.

        A fixed strategy stays, and its inputs are solved in a new tab. Returns the tab that is solving.
        """
        spot, solve = study.draft.spot, study.solve
        if spot is None:
            raise study.draft.errors[0]
        if study.holds_fixed_strategy:
            fresh = self.add(Study(Draft(study.draft.table())))
            fresh.set_line(study.line)
            return self.solve(fresh, goal)
        if solve is None or study.is_stale or not solve.can_go_further:
            solve = Solve(spot, self._post, preferences.threads)
            study.set_line(spot.line or study.line)
            self._replace_solve(study, solve)
        if not solve.is_working and not solve.is_queued:
            self._queue.append(solve)
            solve.enqueue(goal or Goal(preferences.target))
            self._advance()
        return study

    def resume(self, solve: Solve) -> None:
        if solve.status is Status.PAUSED:
            self._queue.insert(0, solve)
            solve.enqueue(solve.goal)
            self._advance()

    def stop(self, study: Study) -> None:
        """A solve that never left the queue is dropped."""
        if study.solve is not None and study.solve.runner is None:
            self._replace_solve(study, None)
        elif study.solve is not None:
            study.solve.stop()

    def keep_solve(self, study: Study) -> Study:
        """Move the study's solve to a tab of its own, with the inputs that it was made from."""
        solve = study.solve
        if solve is None:
            raise ValueError("The study has no solve to keep.")
        kept = Study(Draft.from_spot(solve.spot))
        kept.name = f"{kept.title} (before)"
        kept.line, kept.notes, kept.attachments = study.line, study.notes, dict(study.attachments)
        kept.set_solve(solve)
        kept.stored_depth = study.stored_depth
        study.set_solve(None)
        return self.add(kept, select=False)

    def set_compiling(self, is_compiling: bool) -> None:
        """While the kernels are first compiled, solves wait in the queue."""
        self.is_compiling = is_compiling
        self._advance()

    def solves_ahead_of(self, solve: Solve) -> int:
        waiting = self._queue[: self._queue.index(solve)] if solve in self._queue else []
        return sum(other.is_queued for other in waiting) + sum(other.is_working for other in self._solves())

    def _solves(self) -> list[Solve]:
        return [study.solve for study in self.studies if study.solve is not None]

    def _replace_solve(self, study: Study, new: Solve | None) -> None:
        old = study.solve
        study.set_solve(new)
        if old is not None:
            old.is_queued = False
            self._closing[old] = old.close(lambda: self._closed(old))

    def _closed(self, solve: Solve) -> None:
        del self._closing[solve]
        if solve is self._started:
            self._started = None
        self._advance()

    def _follow_progress(self) -> None:
        # Whoever pauses wants the processor back, so a pause does not start the next solve.
        if self._queue and (self._started is None or self._started.status is not Status.PAUSED):
            self._advance()

    def _advance(self) -> None:
        """Start the next solve, once the cores are free and closed solves have given their memory back."""
        self._queue = [solve for solve in self._queue if solve.is_queued]
        is_busy = self.is_compiling or self._closing or any(solve.is_working for solve in self._solves())
        if self._queue and not is_busy:
            self._started = self._queue.pop(0)
            self._started.start()
        self.queue_changed.emit()
