"""What there is to drill on disk without looking for a file: the store's solves, and the window's reports."""

import os
from pathlib import Path

from gtosolver.batch.folder import BATCH_MANIFEST, reports_folder
from gtosolver.io.store import SolveStore
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.training.history import RecentSource
from gtosolver.training.trainer import game_key, spot_title


def stored_solves(progress: ProgressToken = NO_PROGRESS) -> list[RecentSource]:
    """The last used first."""
    found = []
    for path, spot in SolveStore().own_solves():
        progress.check()
        found.append(RecentSource(game_key(spot), spot_title(spot), path))
    return found


def saved_reports(progress: ProgressToken = NO_PROGRESS) -> list[tuple[str, Path]]:
    """The name and the folder of each batch, including those of a comparison of sizes."""
    top, found = reports_folder(), []
    for folder, inside, files in os.walk(top):
        progress.check()
        if BATCH_MANIFEST in files:
            found.append((" / ".join(Path(folder).relative_to(top).parts), Path(folder)))
            inside.clear()
    return sorted(found)
