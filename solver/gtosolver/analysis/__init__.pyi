from .chip_cost import (
    ChipComparison as ChipComparison,
    chip_comparison_memory as chip_comparison_memory,
    compare_with_chips as compare_with_chips,
)
from .equilibria import (
    ESTIMATE_TARGET as ESTIMATE_TARGET,
    BoundedEv as BoundedEv,
    EvEstimator as EvEstimator,
    SpotEstimate as SpotEstimate,
    equilibrium_frequency_bounds as equilibrium_frequency_bounds,
    why_no_frequency_bounds as why_no_frequency_bounds,
)
from .exploit import (
    EXPLOIT_EXTRA as EXPLOIT_EXTRA,
    CrossTable as CrossTable,
    Exploiter as Exploiter,
    ExploitResults as ExploitResults,
    Objective as Objective,
    OpponentResult as OpponentResult,
    SafeResponse as SafeResponse,
    StrategyKey as StrategyKey,
    StrategyResult as StrategyResult,
    check_risk as check_risk,
    cross_table as cross_table,
    exploit_memory as exploit_memory,
    exploit_results_from_json as exploit_results_from_json,
    exploit_results_to_json as exploit_results_to_json,
    risk_curve as risk_curve,
)
from .gains import GainReport as GainReport, GainSource as GainSource
from .lock_editing import (
    LEAKS as LEAKS,
    EditableLocks as EditableLocks,
    LockEntry as LockEntry,
    example_line as example_line,
    leak_locks as leak_locks,
    lock_frequencies as lock_frequencies,
    lock_groups as lock_groups,
    lock_name as lock_name,
    newly_locked as newly_locked,
    paint_action as paint_action,
    read_lock_entry as read_lock_entry,
    read_typed_lock as read_typed_lock,
    refitted_lock as refitted_lock,
    shift_frequency as shift_frequency,
    typed_lock as typed_lock,
)
from .opponent_models import (
    LOCKS_NAME as LOCKS_NAME,
    MODEL_PRESETS as MODEL_PRESETS,
    find_opponent as find_opponent,
    first_changed_line as first_changed_line,
    first_lock as first_lock,
    locks_of as locks_of,
    opponent_names as opponent_names,
    same_baseline as same_baseline,
    unused_rule_warnings as unused_rule_warnings,
)
from .prices import Price as Price, price_of_action as price_of_action, price_table as price_table
from .sweeps import (
    SWEEP_EXTRA as SWEEP_EXTRA,
    SweepAxis as SweepAxis,
    SweepPoint as SweepPoint,
    SweepResult as SweepResult,
    SweptInput as SweptInput,
    best_points as best_points,
    default_sweep_values as default_sweep_values,
    parse_sweep_values as parse_sweep_values,
    sweep as sweep,
    sweep_from_json as sweep_from_json,
    sweep_to_json as sweep_to_json,
    sweep_values_text as sweep_values_text,
)
