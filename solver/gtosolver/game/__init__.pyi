from .actions import Action as Action, ActionKind as ActionKind, TreeEdits as TreeEdits
from .amount_lists import (
    AmountKind as AmountKind,
    prizes_text as prizes_text,
    read_amounts as read_amounts,
    row_text as row_text,
)
from .bet_sizes import (
    MIN_BARE_BET as MIN_BARE_BET,
    MIN_BARE_RAISE as MIN_BARE_RAISE,
    STREET_KEYS as STREET_KEYS,
    number_text as number_text,
    parse_number as parse_number,
    parse_share as parse_share,
    rounded_text as rounded_text,
)
from .icm import MAX_PLAYERS as MAX_PLAYERS, icm_values as icm_values
from .lobby import (
    Lobby as Lobby,
    double_count_warning as double_count_warning,
    rows_of_players as rows_of_players,
)
from .node_locking import choose_hands as choose_hands
from .spot import (
    DEFAULT_CHIP as DEFAULT_CHIP,
    DEFAULT_NAMES as DEFAULT_NAMES,
    FACINGS as FACINGS,
    Lock as Lock,
    NodeKind as NodeKind,
    OpponentModel as OpponentModel,
    Spot as Spot,
)
from .spot_file import (
    SET_ASIDE as SET_ASIDE,
    ParsedSpot as ParsedSpot,
    lock_to_table as lock_to_table,
    model_from_table as model_from_table,
    model_to_table as model_to_table,
    parse_table as parse_table,
    read_spot_table as read_spot_table,
    spot_from_table as spot_from_table,
    spot_text as spot_text,
    spot_to_table as spot_to_table,
    table_errors as table_errors,
    table_text as table_text,
    with_percent_signs as with_percent_signs,
)
from .structures import (
    STRUCTURES_NOTICE as STRUCTURES_NOTICE,
    Structure as Structure,
    fitted_structure as fitted_structure,
    scaled_tournament as scaled_tournament,
    structure_of as structure_of,
    structure_text as structure_text,
    typical_structures as typical_structures,
)
from .tournament import RiskPremium as RiskPremium, Tournament as Tournament
from .tournament_table import TOURNAMENT_KEYS as TOURNAMENT_KEYS, listed_amounts as listed_amounts
from .tree import (
    BettingTree as BettingTree,
    Node as Node,
    Position as Position,
    actor as actor,
    in_tree_order as in_tree_order,
    locate as locate,
    positions_along as positions_along,
    street_lines as street_lines,
)
from .tree_size import count_tree as count_tree, listable_tree as listable_tree
from .usual_sizes import default_sizes as default_sizes
from .validation import sizing_warnings as sizing_warnings, stand_in_warnings as stand_in_warnings
