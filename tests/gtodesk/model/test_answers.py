"""The sentences of reports and of the lab, against cases worked by hand."""

from dataclasses import replace

import numpy as np
import pytest

from gtodesk.model.lab_answers import matrix_answer, nuts_or_air_answer, river_answer, zero_one_answer
from gtodesk.model.labels import Labels
from gtodesk.model.report_answers import board_answer, hands_answer
from gtosolver.batch import AggregateReport, AveragedHands, Texture, folder, parse_flops
from gtosolver.game import BettingTree, spot_from_table, spot_to_table
from gtosolver.lab import MatrixAnalysis, MatrixGame, NutsOrAir, ZeroOne, parse_sheet
from tests.support.batches import order_of

SPOT = order_of().plan.spot
LABELS = Labels.for_spot(SPOT)


def report_of(line="x", reached=(1, 0.5, 1)):
    """The second action is taken 90%, 30% and 0% of the time. The last flop is too rare to be named."""
    flops = parse_flops("KsKd4c:1\nKs8d3c:4\n5s4s2s:0.001").flops
    rows = zip(reached, (0.9, 0.3, 0), (45, 30, 0), strict=True)
    stats = np.array([(1, reach, 0.4, 0.6, 60 - ev, ev, 1 - share, share) for reach, share, ev in rows])
    return AggregateReport(SPOT, BettingTree(SPOT).find(line), flops, stats)


def test_a_report_weighs_boards_by_how_often_they_come_and_are_reached():
    report = report_of()
    assert board_answer(report, None, "Strategy", LABELS) == (
        "BTN bets 50% of the time over 3 flops: most on paired boards (90%), least on unpaired boards (30%)."
    )
    assert board_answer(report, report.table(Texture.PAIRING), "BTN EV", LABELS) == (
        "BTN EV is 3.5 bb over 3 flops: highest on paired boards (4.5 bb), lowest on unpaired boards (3 bb)."
    )
    assert board_answer(report, report.table(Texture.SUITS), "Strategy", LABELS).endswith("over 3 flops.")


def test_a_report_counts_folds_against_a_bet_and_says_when_it_estimates():
    quick = replace(report_of("x b30"), is_quick=True)
    assert board_answer(quick, None, "Strategy", LABELS) == (
        "BB folds about 50% of the time over 3 flops: "
        "most on unpaired boards (70%), least on paired boards (10%)."
    )
    assert "never come" in board_answer(report_of(reached=(0, 0, 0)), None, "Strategy", LABELS)


def test_a_report_counts_raises_where_the_fold_was_removed():
    spot = spot_from_table(spot_to_table(SPOT) | {"edits": {"remove": ["x b30 f"], "add": ["x b30 r90"]}})
    node = BettingTree(spot).find("x b30")
    assert [action.word for action in node.actions] == ["c", "a90"]
    report = replace(report_of(), spot=spot, node=node)
    assert board_answer(report, None, "Strategy", LABELS).startswith("BB raises 50% of the time")


def test_the_hands_that_bet_most_and_least_are_made_hands_that_are_not_rare():
    sums = np.zeros((folder.STRATEGY + 2, len(folder.GROUP_NAMES)))
    held = {
        "AA": (100, 0.5),
        "Set": (1, 1),
        "Top pair": (39, 0.8),
        "Weak pair": (60, 0.3),
        "Gutshot": (50, 0),
    }
    for name, (combos, bets) in held.items():
        sums[:, folder.GROUP_NAMES.index(name)] = combos * np.array([1, 1, 1, 0.5, 30, 1 - bets, bets])
    assert hands_answer(AveragedHands(report_of(), 1, sums), LABELS) == (
        "BTN bets 50% of the time over 3 flops: most with top pair (80%), least with weak pair (30%)."
    )
    waiting = AveragedHands(report_of(), 0, sums[: folder.STRATEGY])
    assert hands_answer(waiting, LABELS) == "BB has 40.0% equity and an EV of 2.5 bb over 3 flops."


def test_nuts_or_air_names_the_shortest_plan_that_wins_most():
    assert nuts_or_air_answer(NutsOrAir()).endswith(
        "three streets wins 92.37 of a pot of 100. One all-in wins 80."
    )
    assert "two streets wins 100 of a pot of 100. One all-in wins 96." in nuts_or_air_answer(
        NutsOrAir(100, 150, 0.6)
    )
    # A bet of half the pot would need 75% nuts.
    assert "one all-in takes the whole pot" in nuts_or_air_answer(NutsOrAir(100, 150, 0.7))
    assert river_answer(NutsOrAir(), 2).endswith("56.25% nuts, which wins 150 of a pot of 200.")


def test_only_thresholds_that_cannot_be_exploited_are_called_gto():
    game = ZeroOne()
    gto, wide = (
        zero_one_answer(game, it, game.play(it, game.callers()["Plain"])) for it in game.bettors().values()
    )
    assert gto == (
        "The bettor bets the top 22.2% and bluffs the bottom 11.1%. The caller calls 44.4%.",
        "The bettor wins 55.56 of a pot of 100. Both play GTO.",
    )
    assert wide[1].endswith("Against a max exploit, the bettor's EV loss is 5.76.")  # 50.21 less 44.44


@pytest.mark.parametrize(
    ("table", "answer"),
    [
        (",L,R\nU,3,0\nD,0,1", "GTO for the row player is U 25%, D 75%. It is sure of 0.75 against anyone."),
        (",L,R\nU,0,1\nD,0,2", "One GTO strategy for the row player is"),
        (
            ",C,D\nC,3/3,0/5\nD,5/0,1/1",
            "In the only equilibrium, the row player plays D and the column player D.",
        ),
        (",L,R\nU,2/1,0/0\nD,0/0,1/2", "The game has several equilibria"),
    ],
)
def test_only_a_zero_sum_game_has_gto(table, answer):
    assert matrix_answer(MatrixAnalysis.of(MatrixGame.from_sheet(parse_sheet(table)))).startswith(answer)
