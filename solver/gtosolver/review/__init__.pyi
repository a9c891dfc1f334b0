from .database import HandDatabase as HandDatabase
from .decisions import (
    POT_KINDS as POT_KINDS,
    STREETS as STREETS,
    Caveat as Caveat,
    Decision as Decision,
    Reason as Reason,
    counted as counted,
)
from .grading import GradingStatus as GradingStatus, Stage as Stage, grade_hands as grade_hands
from .imports import (
    HandImport as HandImport,
    ImportNeeds as ImportNeeds,
    Skips as Skips,
    delete_import as delete_import,
    import_hands as import_hands,
    import_needs as import_needs,
    list_imports as list_imports,
    set_structure as set_structure,
)
from .leak_drills import LeakDrill as LeakDrill, drill_leak as drill_leak
from .leaks import (
    HandLeak as HandLeak,
    HandLeaks as HandLeaks,
    LeakKind as LeakKind,
    TrendPoint as TrendPoint,
    find_leaks as find_leaks,
)
from .listing import (
    ALL_HANDS as ALL_HANDS,
    Backlog as Backlog,
    FilterChoices as FilterChoices,
    HandFilter as HandFilter,
    HandList as HandList,
    HandOrder as HandOrder,
    HandRow as HandRow,
    HandStatus as HandStatus,
    Totals as Totals,
    backlog as backlog,
    costliest_decisions as costliest_decisions,
    export_decisions as export_decisions,
    filter_choices as filter_choices,
    hand_totals as hand_totals,
)
from .opening import (
    OpenedFlop as OpenedFlop,
    OpenedPreflop as OpenedPreflop,
    hand_as_spot as hand_as_spot,
    hand_decisions as hand_decisions,
    open_hand as open_hand,
)
from .opponents import (
    POOL_NAME as POOL_NAME,
    Opponent as Opponent,
    OpponentReport as OpponentReport,
    list_opponents as list_opponents,
    opponent_named as opponent_named,
    opponent_report as opponent_report,
)
from .structures import check_structure as check_structure
from .tendencies import Tendency as Tendency
