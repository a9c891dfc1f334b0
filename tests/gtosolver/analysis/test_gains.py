"""Where an exploit's gain comes from, and what new locks change."""

import pytest

from gtosolver.analysis.exploit import Exploiter, Objective, StrategyKey
from gtosolver.analysis.lock_editing import EditableLocks, leak_locks, lock_groups, newly_locked
from gtosolver.game.actions import ActionKind
from gtosolver.game.spot_file import spot_from_table, spot_to_table
from gtosolver.reports.compare import decision_views, lock_effect
from gtosolver.solution.solution import solve
from tests.support.solved import RIVER, TOY
from tests.support.tournaments import on_bubble
from tests.support.worked_spots import DRAWS, POLAR

FOLDS = {"lock": [{"line": "b50", "play": {"f": 0.5, "c": 0.5}}]}


def folder(**rule):
    return {"model": [{"name": "M", "player": "ip", "rule": [{**rule, "shift": {"fold": "+20%"}}]}]}


def test_air_that_starts_to_bluff_makes_all_the_gain():
    """Half the range is air, of which a third bluffs. Each further bluff wins 100 / 2 - 50 / 2."""
    with Exploiter(spot_from_table(POLAR | FOLDS), 0) as exploiter:
        report = exploiter.gains(StrategyKey(Objective.BEST_RESPONSE))
    (source,) = report.sources
    gain = pytest.approx(1 / 2 * 2 / 3 * 25, abs=1e-3)
    assert (report.total, source.gain, source.kinds["Air"], source.node.line) == (gain, gain, gain, "")
    play, (air, nuts) = source.comparison.play_change, source.comparison.kind_changes
    assert (play.kind, play.before, play.after) == (ActionKind.BET, pytest.approx(2 / 3, abs=1e-4), 1)
    assert (air.name, air.moved, nuts.moved) == ("Air", pytest.approx(1 / 3, abs=1e-4), pytest.approx(0))


@pytest.mark.parametrize(
    "table",
    [
        DRAWS | folder(street="river") | {"oop": "KcKd, 6h5h", "turn": {}},
        DRAWS | folder() | {"oop": "KcKd, 6h5h"},
        DRAWS | folder() | {"board": "AsTs9c", "oop": "KcKd, 6h5h", "turn": {}, "river": {"bet": "allin"}},
        RIVER | folder() | {"rake": {"rate": "5%"}},
        on_bubble() | folder(),
        TOY | folder() | {"toy": {"streets": 2, "oop": 6, "ip": 6}, "turn": {"bet": "50%"}},
    ],
    ids=["river only", "turn", "flop", "rake", "bubble", "toy"],
)
def test_the_parts_add_up_to_the_engines_gain(table):
    key = StrategyKey(Objective.BEST_RESPONSE, "M")
    with Exploiter(spot_from_table(table), 0, target=0.5, threads=1) as exploiter:
        report = exploiter.gains(key)
        gain = exploiter.outcome(key).ev - exploiter.outcome(StrategyKey(Objective.BASELINE, "M")).ev
    assert gain > 0.01
    assert report.total == pytest.approx(gain, rel=1e-3)
    assert sum(source.gain for source in report.sources) == pytest.approx(gain, rel=0.2)
    for source in report.sources:
        assert sum(source.kinds.values()) == pytest.approx(source.gain)
        assert len(source.comparison.views[1].actions) > 1


def test_an_over_folder_is_one_edit_that_the_other_player_bluffs():
    """The catcher folds 1/3 + 0.15, so all air bluffs: the range wins 100 f + 50 (1 - f) for 200 / 3."""
    before = solve(spot_from_table(POLAR), 0.001, threads=1)
    tables = EditableLocks(before.tree).tables_with(leak_locks(before.view("b50"), "over-folds"))
    after = solve(spot_from_table(POLAR | {"lock": tables}), 0.001, threads=1)
    locked, lines = newly_locked(before.spot, after.tree)
    effect = lock_effect(*(decision_views(each, lines, 0) for each in (before, after)), lines, 0)
    assert (locked, lines, effect.line, effect.is_estimate) == (1, ["b50"], "", False)
    assert effect.gain == pytest.approx(50 * 0.15, abs=0.02)
    assert newly_locked(before.spot, before.tree) is None


def test_the_locks_of_an_edit_stay_together_and_are_the_same_game():
    solution = solve(spot_from_table(RIVER), 1, threads=1)
    locks = EditableLocks(solution.tree)
    locks.read(locks.tables_with(first := leak_locks(solution.view("b50"), "over-folds"), "Leak"))
    tables = locks.tables_with(leak_locks(solution.view("x b50"), "over-calls"), "Leak")
    spot = spot_from_table(RIVER | {"lock": tables})
    saved = spot_to_table(spot)["lock"]
    assert lock_groups(saved) == [list(range(len(first))), list(range(len(first), len(tables)))]
    assert saved[-1]["name"] == "Leak (2)"
    unnamed = [{key: value for key, value in table.items() if key != "name"} for table in tables]
    assert spot_from_table(RIVER | {"lock": unnamed}).game == spot.game
    assert lock_groups([{"line": "x"}] * 5 + [{"line": ""}, {"line": ""}, 7]) == [
        [0, 1, 2, 3, 4],
        [5],
        [6],
        [7],
    ]


def test_a_wide_ranges_leak_takes_few_locks_and_keeps_its_frequency():
    wide = "22+, A2+, K2+, Q2+, J2+, T2+, 92+, 82+"
    solution = solve(spot_from_table(RIVER | {"board": "Kh8h5h3c2d", "oop": wide, "ip": wide}), 2, threads=1)
    view, locks = solution.view("b50"), EditableLocks(solution.tree)
    locks.read(locks.tables_with(leak_locks(view, "over-folds")))
    assert len(locks.entries) <= 100
    assert locks.with_locks_applied(view)[0].frequencies[0] == pytest.approx(
        view.frequencies[0] + 0.15, abs=0.005
    )
