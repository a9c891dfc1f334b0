"""Where preflop meets the flop: the model's invariants, the spot of a line, and refining."""

import numpy as np
import pytest

from gtosolver.errors import InputError
from gtosolver.game.payoffs import Rake
from gtosolver.game.spot_file import spot_from_table
from gtosolver.preflop import betting, by_class, postflop_table, refine_preflop, why_no_spot
from gtosolver.preflop.classes import COMPATIBLE, PRIOR
from gtosolver.preflop.flop_model import FlopStakes, flop_model
from gtosolver.progress import ProgressToken
from tests.support.preflop import BUBBLE, Hand, harville, reopened, solved


def edges_of(ranges, stack, rake=None):
    stakes = FlopStakes.of(np.array([1000]), np.array([stack]), rake or Rake())
    return [each[0] for each in flop_model().edges(np.array([ranges], np.float32), stakes)]


@pytest.mark.parametrize("stack", [500, 4000, 20_000])
def test_without_rake_the_edges_cancel(stack):
    ranges = np.random.default_rng(stack).random((2, 169)) ** [[1], [4]]
    edges, rakes = edges_of(ranges, stack)
    met = np.outer(*(ranges * PRIOR)) * COMPATIBLE
    assert (met * (edges[0][:, None] + edges[1])).sum() / met.sum() == pytest.approx(0, abs=0.002)
    assert abs(edges).max() > 0.01
    assert not rakes.any()


def test_with_no_stack_behind_a_hand_has_just_its_equity():
    assert not np.any(edges_of(np.ones((2, 169)), 0, Rake(0.05)))


@pytest.mark.parametrize("stack", [1, 200_000])
def test_extreme_ranges_have_finite_values(stack):
    extremes = np.eye(169)[0], np.eye(169)[-2], np.zeros(169), np.full(169, 1e-30), np.ones(169)
    for oop in extremes:
        for ip in extremes:
            assert np.isfinite(edges_of([oop, ip], stack, Rake(0.05))).all()


def spot_of(view):
    return spot_from_table(postflop_table(view) | {"board": "Qs7h2d"})


def test_a_line_s_spot_has_its_pot_stack_rake_and_ranges():
    solution = solved(3, [40, 30, 25.333], 20, ante=0.125, open="2.5bb", rake={"rate": "4.5%", "cap": 1.25})
    view = solution.view("r2.5 f c", values=False)
    table, spot = postflop_table(view), spot_of(view)
    assert (table["names"], table["pot"], table["stack"], table["big_blind"]) == (
        ["BB", "BTN"],
        5.875,
        22.708,
        1,
    )
    assert (spot.pot, spot.stack, spot.rake.taken_from(1000), spot.rake.taken_from(10**6)) == (
        5875,
        22_708,
        45,
        1250,
    )
    for player, seat in enumerate((2, 0)):
        reach = view.ranges[seat].reach[spot.deck.combo_indices(player)]
        weights = spot.deck.weights(player)
        assert weights / weights.max() == pytest.approx(reach / reach.max(), abs=0.003)


@pytest.mark.parametrize(("players", "line", "names"), [(2, "c x", ["BB", "SB"]), (3, "f c x", ["SB", "BB"])])
def test_the_small_blind_has_position_only_heads_up(players, line, names):
    assert postflop_table(solved(players, 20, 1).view(line, values=False))["names"] == names


@pytest.mark.parametrize(
    "keys", [{}, {"bounties": [10, 25, 6], "other_bounties": [5, 8], "progressive": True}]
)
def test_a_tournament_s_spot_pays_what_the_whole_table_would(keys):
    solution = solved(3, [30, 12, 20], 5, big_blind_ante=1, tournament=BUBBLE | keys)
    view, hand = solution.view("r2 f c", values=False), Hand(solution.game.table)
    for step in view.position.steps:
        hand = hand.play(step.actions[step.taken])
    spot = spot_of(view)
    for matched in (0, spot.stack):
        for seat in (0, 2):
            hand.bets[seat], hand.behind[seat] = (
                hand.bets[seat] + 10 * matched,
                hand.behind[seat] - 10 * matched,
            )
        for player, seat in enumerate((2, 0)):
            for strength, net in zip((1, 0, -1), spot.payoffs.showdown(player, matched), strict=True):
                expected = hand.results({0: 0, 2: 0, seat: strength})[seat]
                assert spot.payoffs.prize(player, net) == pytest.approx(expected)


def test_a_generated_field_is_the_same_on_the_flop():
    field = {"players": 6, "average_stack": 22, "prizes": [50, 30, 20]}
    solution = solved(3, [30, 12, 20], 5, tournament=field)
    spot, away = spot_of(solution.view("r2 f c", values=False)), solution.game.tournament.field(0)[1:]
    assert sum(away) == pytest.approx(70_000)
    assert spot.payoffs.prize(0, 0) == pytest.approx(
        harville((18_000, 32_500, 11_500, *away), (50, 30, 20, 0, 0, 0))[0]
    )


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("r2", "SB is to act"),
        ("f f", "BB wins the pot"),
        ("a c f", "all-in"),
        ("r2 c c", "BTN, SB and BB all see"),
    ],
)
def test_a_line_without_a_spot_says_why(line, reason):
    view = solved(3, 12, 0).view(line, values=False)
    assert reason in why_no_spot(view.game, view.position)
    with pytest.raises(InputError, match=reason):
        postflop_table(view)


def narrow_game(**keys):
    """Both seats bring few hands to the flop, which then solves fast."""
    locks = [
        {"line": "", "except": "88+,AJs+,KQs", "play": {"f": 1}},
        {"line": "", "hands": "88+,AJs+,KQs", "play": {"r2": 1}},
        {"line": "r2", "except": "55+,ATs+,QJs", "play": {"f": 1}},
        {"line": "r2", "hands": "55+,ATs+,QJs", "play": {"c": 1}},
    ]
    return solved(2, 7, 10, limpers=[], lock=locks, **keys)


@pytest.mark.parametrize("keys", [{"rake": {"rate": "5%"}}, {"tournament": BUBBLE}])
def test_refining_corrects_the_flop_that_it_solves(keys, tmp_path, monkeypatch):
    solution, rounds = narrow_game(**keys), []
    monkeypatch.setattr(betting, "_COMMITTED", 0.1)  # By such defaults the game would have no flop.
    refined = refine_preflop(solution, 2, threads=1, on_round=rounds.append)
    assert (rounds, refined.refined_flops, solution.refined_flops) == ([refined], 2, 0)
    correction = refined.refined[solution.tree.locate("r2 c").node].correction
    assert 0 < abs(correction).mean() < 0.03
    before, after, stored = (each.view("r2 c") for each in (solution, refined, reopened(refined, tmp_path)))
    for player, seat in enumerate((1, 0)):
        moved = by_class(after.ranges[seat].ev - before.ranges[seat].ev) / after.pot
        assert moved == pytest.approx(correction[player], rel=0.1, abs=1e-5)
        assert stored.ranges[seat].ev == pytest.approx(after.ranges[seat].ev, abs=1e-3)


def test_refining_that_is_hurried_at_once_changes_nothing():
    solution, token = narrow_game(), ProgressToken()
    token.hurried.set()
    assert refine_preflop(solution, progress=token) is solution


def test_refining_that_is_hurried_keeps_the_flops_that_are_done():
    token = ProgressToken(lambda *_: token.hurried.set())
    refined = refine_preflop(narrow_game(), threads=1, progress=token)
    assert (refined.refined_flops, len(refined.real_deal_gains)) == (1, 2)


def test_a_game_without_flops_cannot_be_refined():
    with pytest.raises(InputError, match="nothing to refine"):
        refine_preflop(solved(2, 10, 1, push_fold=True), 1)
