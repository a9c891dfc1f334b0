"""Every number in a lesson, against what the solvers make of the game that the lesson opens."""

import re
import tomllib
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from gtosolver import make_spot, solve, with_lock
from gtosolver.analysis.exploit import Exploiter, Objective, StrategyKey, risk_curve
from gtosolver.analysis.sequence_form import SequenceFormLp
from gtosolver.cards.decks import IP, OOP
from gtosolver.game.node_locking import choose_hands
from gtosolver.game.tree import BettingTree, locate
from gtosolver.lab.lessons import lesson_paths, load_lesson
from gtosolver.lab.matrix_games import MatrixGame, find_equilibria
from gtosolver.lab.repeated_games import RepeatedMatch, opponent_mix
from gtosolver.lab.skill_models import equilibrium_at, skill_curves
from gtosolver.lab.toy_games import Bettor, NutsOrAir


def duel(game, weights, rounds=1):
    table = RepeatedMatch.of(game, find_equilibria(game), 0, opponent_mix(weights), rounds, seed=1).table()
    rows = zip(*map(table.column, ("Strategy", "Plays", "Total", "Guarantee")), strict=True)
    return {name: rest for name, *rest in rows}


def value(spot):
    return SequenceFormLp(BettingTree(spot), OOP).value


def frequency(spot, line, action, hand=""):
    """The lowest and the highest of any equilibrium."""
    position = locate(tree := BettingTree(spot), line)
    player = position.node.player
    return np.array(
        SequenceFormLp(tree, player).frequency_bounds(position, action, choose_hands(spot.deck, player, hand))
    )


def promises(lesson, given):
    swerve, signs = (MatrixGame.from_sheet(example.load()) for example in lesson.examples)
    found, (only,) = find_equilibria(swerve).found, find_equilibria(signs).found
    return {
        "pass": swerve.payoffs[:, 1, 1],
        "crash": swerve.payoffs[:, 0, 1],
        "equilibria": len(found),
        "agreed": [each.payoffs for each in found if each.is_stable],
        "tossed": found[2].payoffs,
        "mismatch": duel(swerve, [0, 1])["Worst equilibrium"][1],
        "each_sign": only.mixes,
        "value": only.mixes[0] @ signs.table(0),
        "response_guarantee": duel(signs, [2, 1, 1])["Max exploit"][2],
    }


def choosing(lesson, given):
    (example,) = lesson.examples
    game, weights = MatrixGame.from_sheet(example.load()), np.array(example.opponent, float)
    first, second, pure = (
        duel(game, mix, int(given("rounds"))) for mix in (weights, weights[[0, 1, 3, 2]], [0, 0, 0, 1])
    )
    best, worst = first["Best equilibrium"], first["Worst equilibrium"]
    assert (best[0], worst[0], second["Best equilibrium"][0]) == ("A", "B", "B")
    return {
        "prize": game.payoffs[0, [0, 1], [2, 3]],
        "often": opponent_mix(weights)[2],
        "seldom": opponent_mix(weights)[3],
        "always_a": best[1],
        "always_b": worst[1],
        "guarantee": [best[2], worst[2]],
        "blend": first["Even blend of equilibria"][1],
        "switcher_first": first["Switcher"][1],
        "switcher_second": second["Switcher"][1],
        "switcher_pure": pure["Switcher"][1],
    }


def polar_betting(lesson, given):
    game = lesson.examples[0].load()
    bettor, callers = game.bettors()["Equilibrium"], game.callers().values()
    wide = Bettor(bettor.bluffs_below, given("wide"))
    plain, gapped = (game.play(wide, caller) for caller in callers)
    return {
        "lowest": plain.hands[0],
        "highest": plain.hands[-1],
        "pot": game.pot,
        "bet": game.bet,
        "bluffs": bettor.bluffs_below,
        "value_bets": bettor.bets_above,
        "game_value": [game.value[OOP], value(game.spot(18))],
        "caller_value": [game.play(bettor, caller).ev[IP] for caller in callers],
        "wide": game.bettors()["Wide"].bets_above,
        "plain": plain.ev[IP],
        "gapped": gapped.ev[IP],
    }


def streets(lesson, given):
    game = lesson.examples[0].load()
    river, richer = game.river(2), NutsOrAir(game.pot, game.stack, given("more_nuts"))
    figures = {
        "pot": game.pot,
        "stack": game.stack,
        "nuts": game.nut_share,
        "river_nuts": river.nut_share,
        "river_value": value(river.spot(1)),
        "river_pot": river.pot,
        "river_full": river.share_that_wins_all,
        "ev_more": [value(richer.spot(count)) for count in (2, 3)],
        "ev_more_one": value(richer.spot(1)),
    }
    for count, name in enumerate(("one", "two", "three"), 1):
        figures[f"ev_{name}"] = [game.plan(count).ev, value(game.spot(count))]
        figures[f"air_{name}"] = game.plan(count).streets[0].air_bets
    return figures


def draws(lesson, given):
    spot = lesson.examples[0].load()
    with solve(spot, iterations=1, threads=1) as solution:
        root = solution.view()
    flush, straight = map(root.ranges[IP].names.index, ("7s3s", "8h7h"))
    always = [frequency(spot, "", 1), frequency(spot, "b50", 2, "AA")]
    for stack, shunned in (("shorter", 1), ("deeper", 0)):
        changed = make_spot(spot, stack=given(stack))
        always.append(1 - frequency(changed, "b50", shunned, "7s3s"))
        # The stacks are so near that a rougher solve mixes calls and folds at both.
        with solve(changed, target=100 * given("accuracy"), threads=1) as solution:
            assert solution.view("b50").strategy[shunned, flush] < 0.02
    assert np.ravel(always) == pytest.approx(1, abs=1e-3)
    free, checked = value(spot), value(with_lock(spot, "", {"x": 1}))
    return {
        "pot": spot.money(spot.pot),
        "stack": spot.money(spot.stack),
        "lead": spot.money(root.actions[1].amount),
        "value": free,
        "jam": frequency(spot, "b50", 2, "7s3s"),
        "call": frequency(spot, "b50 a150", 1),
        "checked": checked,
        "shoved": value(with_lock(spot, "", {"a150": 1})),
        "price": free - checked,
        "flush_equity": root.ranges[IP].equity[flush],
        "straight_equity": root.ranges[IP].equity[straight],
        "flush_only": value(make_spot(spot, ip=lesson.figures["flush_range"])),
        "shorter_value": value(make_spot(spot, stack=given("shorter"))),
        "deeper_value": value(make_spot(spot, stack=given("deeper"))),
    }


def wiggle_room(lesson, given):
    spot, line = lesson.examples[0].load(), lesson.figures["line"]
    folder, caller = (model.name for model in spot.models)
    with Exploiter(spot, IP) as exploiter:

        def per_lead(aim, chosen_for, against):
            return exploiter.ev_against(StrategyKey(aim, chosen_for, 0, line), against, line)

        baseline, model = (solution.view() for solution in exploiter.model_solutions(folder))
        safe, risky = (exploiter.answer(folder, given(risk)) for risk in ("no_risk", "risk"))
        return {
            "lead": spot.money(model.actions[1].amount),
            "pot": model.pot,
            "leads": model.frequencies[1],
            "equilibrium_leads": 1 - baseline.frequencies[0],
            "value": exploiter.value.low,
            "worst": per_lead(Objective.WORST, folder, folder),
            "best": per_lead(Objective.WITHIN, folder, folder),
            "crossed": per_lead(Objective.WITHIN, folder, caller),
            "best_caller": per_lead(Objective.WITHIN, caller, caller),
            "safe": safe.outcome.ev,
            "risky": risky.outcome.ev,
            "greedy": safe.best_response_ev,
            "greedy_risk": exploiter.value.risk_of(risk_curve(exploiter, folder)[-1].worst_case),
        }


def skill(lesson, given):
    sheet = lesson.examples[0].load().current
    model, buffed = sheet.model(), sheet.with_rate(0, 1, lesson.figures["buff"]).model()
    before, after = (equilibrium_at(each, given("even")).row for each in (model, buffed))
    edges = [abs(phase.start) for phase in skill_curves(model, 600).phases[1:]]
    (only,) = skill_curves(sheet.with_factor(0, lesson.figures["no_luck"]).model(), 600).phases
    assert only.played == ((0, 1, 2), (0, 1, 2))
    return {
        "factor": model.factors[0],
        "inner": edges[1:3],
        "outer": edges[::3],
        "standard": model.win_rates(given("lead"))[1, 1],
        "equilibrium": equilibrium_at(model, given("lead")).value,
        "all_in_before": before[0],
        "all_in_after": after[0],
        "defensive_before": before[2],
        "defensive_after": after[2],
    }


class Watched(dict):
    """A lesson's figures, which remembers those that were fed to a solver."""

    def __init__(self, figures):
        super().__init__(figures)
        self.used = set()

    def __getitem__(self, key):
        self.used.add(key)
        return super().__getitem__(key)


def stated(text):
    return Decimal(text.removesuffix("%")).scaleb(-2 * text.endswith("%"))


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_every_figure_is_what_the_solver_finds(path):
    lesson = load_lesson(path)
    figures = Watched(lesson.figures)
    found = globals()[lesson.key.replace("-", "_")](
        replace(lesson, figures=figures), lambda name: float(stated(figures[name]))
    )
    assert set(figures) == set(found) | figures.used
    for name, numbers in found.items():
        number = stated(figures[name])
        # To the last digit shown. A whole number is exact.
        rounding = 0.5001 * 10.0 ** number.as_tuple().exponent if "." in figures[name] else 1e-6
        assert np.ravel(numbers) == pytest.approx(float(number), abs=rounding), name


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_the_text_states_no_number_but_its_figures(path):
    table = tomllib.loads(path.read_text("utf-8"))
    steps = (text for step in table["step"] for text in step.values())
    prose = " ".join([table["title"], table["question"], table["setting"], table["moral"], *steps])
    assert not re.findall(r"\d|\b(?:two|three|four|five|ten|third|quarter|twice)\b", prose, re.IGNORECASE)
    assert set(re.findall(r"\{(\w+)\}", prose)) == set(table["figures"])
