"""The banner above a study's pages, for what is wrong with its solve."""

from gtodesk.state.desk import Desk
from gtodesk.state.solve import Status
from gtodesk.state.study import Study
from gtodesk.widgets.notice import Notice


class StudyNotice(Notice):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk

    def refresh(self, study: Study | None, shows_results: bool) -> None:
        solve = study.solve if study else None
        if study is None or solve is None:
            self.clear()
        elif solve.error is not None:
            cause = str(solve.error) or "The computer ran out of memory."
            text = f"The solve failed. {cause}" if solve.status is Status.FAILED else cause
            self.show_message(text, "error", [("Dismiss", solve.dismiss_error)])
        elif study.is_stale and shows_results:
            self.show_message(
                "The inputs have changed. This is still the solve of the earlier ones.",
                "warning",
                [
                    ("Solve the new inputs", lambda: self._desk.request_solve(study)),
                    ("Restore the earlier inputs", lambda: study.draft.replace(solve.spot, "Restore inputs")),
                ],
            )
        else:
            self.clear()
