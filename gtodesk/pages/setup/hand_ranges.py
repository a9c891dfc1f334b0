"""Where an imported hand's ranges come from, and solving its own preflop game for better ones."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from gtodesk.model.scheduler import Job
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtodesk.widgets.basics import Notice, vbox
from gtodesk.widgets.job_bar import JobBar
from gtosolver.cards import PLAYER_KEYS

if TYPE_CHECKING:
    from gtosolver.io import ImportedHand

_SOLVE = "Solve this hand's game"


class HandRanges(QWidget):
    """It shows while the spot has ranges that the hand was given, so it follows Undo."""

    def __init__(self, workspace: Workspace, study: Study) -> None:
        super().__init__()
        self._workspace, self._study = workspace, study
        self._hands = [study.hand] if study.hand else []
        self.notice, self.job_bar = Notice(), JobBar()
        self.notice.stack()
        self.setLayout(vbox(self.notice, self.job_bar))
        self.job_bar.changed.connect(self._refresh)
        study.draft.changed.connect(self._refresh)
        self._refresh()

    def _has(self, hand: "ImportedHand", *keys: str) -> bool:
        return all(self._study.draft.get(key) == hand.table.get(key) for key in keys)

    def _refresh(self) -> None:
        hand = next((each for each in reversed(self._hands) if self._has(each, *PLAYER_KEYS)), None)
        if hand is None:
            self.notice.clear()
        else:
            offers = [(_SOLVE, self._solve)] * (hand.can_solve and not self.job_bar.is_busy)
            self.notice.show_message(" ".join(hand.range_notes), "info", offers)
        self.setHidden(hand is None and self.job_bar.isHidden())

    def _solve(self) -> None:
        hand, scheduler = self._hands[0], self._workspace.scheduler
        if len(self._hands) > 1:
            self._use(self._hands[1])
            return
        job = Job(scheduler, "Preflop game", self._study.title, is_long=True)
        self.job_bar.run(job, lambda progress: hand.with_own_game(scheduler.threads, progress), self._take)

    def _take(self, solved: "ImportedHand") -> None:
        self._hands.append(solved)
        if self._has(self._hands[0], *PLAYER_KEYS):
            self._use(solved)
        else:
            self._workspace.announce(
                f"The ranges were edited during the solve. To use it, undo that and press {_SOLVE}."
            )

    def _use(self, solved: "ImportedHand") -> None:
        self._study.draft.update({key: solved.table[key] for key in PLAYER_KEYS}, _SOLVE)
        self._refresh()
        self._workspace.announce("The ranges now come from this hand's own preflop game.")
