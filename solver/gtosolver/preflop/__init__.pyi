from .betting import PreflopState as PreflopState
from .game import (
    BIG_BLIND as BIG_BLIND,
    FACINGS as FACINGS,
    PreflopGame as PreflopGame,
    RaiseKind as RaiseKind,
    seat_names as seat_names,
)
from .game_file import (
    game_from_table as game_from_table,
    is_preflop_table as is_preflop_table,
    load_game as load_game,
    make_game as make_game,
    read_game_table as read_game_table,
    read_seat as read_seat,
    save_game as save_game,
)
from .outline import (
    count_game as count_game,
    main_decisions as main_decisions,
    terminal_lines as terminal_lines,
)
from .postflop import postflop_table as postflop_table, why_no_spot as why_no_spot
from .refining import refine_preflop as refine_preflop
from .situations import (
    PotType as PotType,
    PreflopSituation as PreflopSituation,
    RangeSlot as RangeSlot,
    named_ranges as named_ranges,
)
from .solution import (
    PreflopAccuracy as PreflopAccuracy,
    PreflopSolution as PreflopSolution,
    PreflopView as PreflopView,
    by_class as by_class,
)
from .solver import check_size as check_size, default_target as default_target, solve_preflop as solve_preflop
from .tree import PreflopPosition as PreflopPosition, locate_line as locate_line
