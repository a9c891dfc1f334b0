"""Which version this is, and what it is built on."""

from importlib import metadata

from PySide6.QtWidgets import QWidget

from gtodesk.widgets import dialogs
from gtosolver.paths import data_folder


def show_about(parent: QWidget) -> None:
    try:
        version = metadata.version("gtodesk")
    except metadata.PackageNotFoundError:  # run from a checkout
        version = ""
    text = (
        "A solver and explorer for heads-up postflop poker, under the MIT licence.\n\n"
        "Built on Qt through PySide6 (LGPL 3), pyqtgraph, NumPy, Numba and HiGHS. "
        "Set in Inter (SIL Open Font License) and DejaVu Sans.\n\n"
        f"Your library, settings and autosaves are in {data_folder()}"
    )
    dialogs.tell(parent, f"GTO Desk {version}".strip(), text)
