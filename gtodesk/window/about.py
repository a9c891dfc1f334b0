"""Help > About."""

from PySide6.QtWidgets import QWidget

from gtodesk.state import versions
from gtodesk.widgets import dialogs
from gtodesk.window.errors import log_path
from gtosolver.paths import cache_folder, data_folder


def show_about(parent: QWidget) -> None:
    text = (
        "A solver and explorer for heads-up postflop poker, under the MIT licence.\n\n"
        "Built on Qt through PySide6 (LGPL 3), pyqtgraph, NumPy, Numba and HiGHS. "
        "Set in Inter (SIL Open Font License) and DejaVu Sans."
    )
    places = {"Your data": str(data_folder()), "Cache": str(cache_folder()), "Log": str(log_path())}
    details = versions.facts_text(versions.software_facts() | versions.processor_facts() | places)
    dialogs.tell(parent, f"GTO Desk {versions.version_of()}", text, details)
