"""The tabs that a window keeps when it closes, for the next one to open.

Each is a session without a solve, `<key>.tab`, whose last extra says where the tab stood. A tab with a file
only names it. Any other holds its inputs, notes and results, and finds its solve in the store.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import Struct

from gtodesk.model import storage
from gtodesk.model.study import Study
from gtodesk.model.workspace import Workspace
from gtosolver.errors import InputError
from gtosolver.io import Session, SessionExtra, open_session, save_session
from gtosolver.stored_json import from_json, to_json

TAB_SUFFIX = ".tab"


class TabPlace(Struct):
    closed_at: float
    position: int
    page: str
    is_current: bool


class _TabRecord(Struct):
    place: TabPlace
    name: str
    path: str
    is_modified: bool
    preflop_line: str


@dataclass(frozen=True, slots=True)
class KeptTab:
    file: Path
    record: _TabRecord
    session: Session
    problem: str = ""
    """Why the tab's own file did not open."""

    @property
    def path(self) -> Path | None:
        return Path(self.record.path) if self.record.path else None


def is_worth_keeping(study: Study) -> bool:
    """Not the example as it came, nor a strategy such as an exploit, which its inputs would mislabel."""
    if study.path or study.is_preflop_only:
        return True
    is_untouched = study.is_example and not study.is_modified and study.solve is None
    return not (is_untouched or study.holds_fixed_strategy)


def comes_back_whole(study: Study) -> bool:
    """Whether keeping it stands in for saving it. It waits for the store to take a solve that just ended."""
    solve = study.solve
    if study.path or not is_worth_keeping(study) or study.unsaved_earlier or study.preflop.job:
        return False
    if solve is None or not study.has_unsaved_strategy:
        return True
    return (
        not (solve.is_under_way or study.is_stale) and solve.keeping is not None and solve.keeping.is_held()
    )


def keep_tab(study: Study, file: Path, place: TabPlace) -> None:
    if not is_worth_keeping(study):
        file.unlink(missing_ok=True)
        return
    session = Session({}, line=study.line) if study.path else storage.session_without_solve(study)
    if session.preflop and study.preflop.is_common and not study.preflop.own_solution:
        # It opens by itself. A copy is slow to write, and would come back as the user's own work.
        session = replace(session, preflop=replace(session.preflop, solution=None))
    record = _TabRecord(place, study.name, str(study.path or ""), study.is_modified, study.preflop.line)
    save_session(replace(session, extras=(*session.extras, SessionExtra("tab", to_json(record)))), file)


def read_tab(file: Path) -> KeptTab:
    kept = storage.ready_to_show(open_session(file))
    record = from_json(kept.extras[-1].data if kept.extras else None, _TabRecord, file)
    if not record.path:
        return KeptTab(file, record, replace(kept, extras=kept.extras[:-1]))
    try:
        session = storage.open_tracked(Path(record.path))
    except InputError as error:
        return KeptTab(file, record, kept, str(error))
    game = session.preflop and replace(session.preflop, line=record.preflop_line)
    return KeptTab(file, record, replace(session, line=kept.line, preflop=game))


def study_of_tab(workspace: Workspace, tab: KeptTab) -> Study:
    study = storage.study_of_session(workspace, tab.session, tab.record.name)
    study.keeps_line = study.solve is None
    study.mark_saved(None if tab.record.is_modified and not tab.path else study.contents(), tab.path)
    return study
