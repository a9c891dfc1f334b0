"""The registry of pages, in the order of the navigation rail.

A page is a widget, imported and built on the first visit. A page of a study is made once for each tab, as
`Page(workspace, study)`, and any other as `Page(workspace)`. Where a page has them, the window calls
`confirm_close()`, and for a page of no study uses `save(ask)` and `history`, of which a signal
`history_changed` tells.
"""

import pkgutil
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class PageEntry:
    key: str  # also the name of its icon
    title: str
    location: str  # "module:Class"
    of_study: bool = False

    def load(self) -> Any:
        return pkgutil.resolve_name(self.location)


PAGES: list[PageEntry] = [
    # Pages of a study.
    PageEntry("preflop", "Preflop", "gtodesk.pages.preflop.page:PreflopPage", of_study=True),
    PageEntry("setup", "Set up", "gtodesk.pages.setup.page:SetupPage", of_study=True),
    PageEntry("explore", "Explore", "gtodesk.pages.explore.page:ExplorePage", of_study=True),
    PageEntry("exploit", "Exploit", "gtodesk.pages.exploit.page:ExploitPage", of_study=True),
    PageEntry("sweeps", "Sweeps", "gtodesk.pages.sweeps:SweepsPage", of_study=True),
    # Pages of no study.
    PageEntry("reports", "Reports", "gtodesk.pages.reports.page:ReportsPage"),
    PageEntry("lab", "Lab", "gtodesk.pages.lab.page:LabPage"),
    PageEntry("learn", "Learn", "gtodesk.pages.learn:LearnPage"),
    PageEntry("trainer", "Train", "gtodesk.pages.trainer.page:TrainerPage"),
]
