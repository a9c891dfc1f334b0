"""The banner over a study's pages."""

from gtodesk.model.study import SolveStatus, Study
from gtodesk.model.workspace import Workspace
from gtodesk.widgets.basics import (
    Notice,
)

_NOTICE_HEIGHT = 36  # the same with buttons and without


class StudyNotice(Notice):
    """A failed solve, or results that are of earlier inputs."""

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
