import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from gtosolver.errors import InputError
from gtosolver.game.spot import LABEL_FIELDS
from gtosolver.game.spot_file import (
    load_spot,
    parse_spot,
    read_spot_table,
    save_spot,
    spot_from_table,
    spot_text,
    spot_to_table,
    table_errors,
)
from gtosolver.game.tree import BettingTree, locate
from gtosolver.game.validation import sizing_warnings
from tests.support.spot_tables import SPOTS, everywhere, sizes, spot, table
from tests.support.worked_spots import POLAR

pytestmark = pytest.mark.quick

FULL = table(
    "flop",
    title="Río",
    names=["BB", "BTN"],
    pot=5.5,
    stack=97.5,
    chip=0.25,
    big_blind=1,
    oop="KQs:0.5,AA",
    line="x b2.75 c Th",
    hero="AsAh",
    hero_player="oop",
    runout="Th2c",
    **everywhere("50%, 2e75%", "to 9bb 1r, allin<300%", donk="", max_raises=2),
    rules={"add_all_in": "150%", "force_all_in": "0%", "max_raises": 0, "raise_after_raise": "3x"},
    rake={"rate": "4.5%", "cap": 0.1},
    edits={"add": ["b1"], "remove": ["b1 f"]},
    lock=[{"line": "x", "play": {"x": 1}}],
    model=[{"name": "Calls", "player": "ip", "rule": [{"shift": {"call": "+5%"}}]}],
)


def test_a_spot_survives_its_file_its_table_and_pickling(tmp_path):
    full = spot_from_table(FULL)
    save_spot(full, tmp_path / "río 1")
    assert load_spot(tmp_path / "río 1") == full
    assert spot_from_table(json.loads(json.dumps(spot_to_table(full)))) == full
    assert {pickle.loads(pickle.dumps(full))} == {full}
    assert "pot = 5.5\n" in spot_text(full)


def test_money_is_whole_chips_inside():
    cents = spot(pot="5.5", stack=0.29, chip="")
    assert (cents.pot, cents.stack, cents.money(29), cents.amount_text(750)) == (550, 29, 0.29, "7.5")


def test_rake_is_a_capped_share():
    raked = spot(chip=0.5, rake={"rate": "5%", "cap": 7.25})
    assert [raked.money(raked.rake.taken_from(chips)) for chips in (202, 2000)] == [pytest.approx(5.05), 7.25]
    assert spot(rake={"rate": 5}).rake.taken_from(2000) == 100
    assert not spot().rake


def test_a_file_from_a_word_processor_reads_like_a_clean_one():
    text = (SPOTS / "turn-wide.toml").read_text()
    typed = re.sub(r'"(.*)"', r"“\1”", text).replace("Td9d6hQc", "10♦ 9♦ 6♥ q♣").replace(" = ", "\u00a0= ")
    assert parse_spot("\ufeff" + typed.replace("\n", "\r\n")) == parse_spot(text)


@pytest.mark.parametrize(
    ("keys", "field", "message"),
    [
        ({"stak": 5}, "stak", 'Did you mean "stack"'),
        ({"river": {"rase": "3x"}}, "river.rase", 'Did you mean "raise"'),
        ({"river": {"pot": 5}}, "river.pot", "top of the file"),
        ({"add_all_in": "150%"}, "add_all_in", "under [rules]"),
        ({"version": 2}, "version", "newer GTO Desk"),
        ({"board": "KdKd3c"}, "board", "Kd appears twice"),
        ({"board": "Kd8s"}, "board", "not 2"),
        ({"board": 5}, "board", "text"),
        ({"oop": ""}, "oop", "empty"),
        ({"oop": "KdQd"}, "oop", "blocks every hand"),
        ({"board": "7d5c2h9sJd", "oop": "77:0.5", "ip": "77"}, "ip", "never meet"),
        ({"ip": "KQs:0,5"}, "ip", "KQs:0.5"),
        ({"pot": "5,5"}, "pot", "5.5"),
        ({"pot": 0}, "pot", "above 0"),
        ({"pot": True}, "pot", "not a number"),
        ({"pot": 5.5}, "pot", "multiple of the smallest chip"),
        ({"stack": float("inf")}, "stack", "not a number"),
        ({"stack": 1e30}, "stack", "too large"),
        ({"chip": 0}, "chip", "above 0"),
        ({"river": sizes("2.5x")}, "river.bet", "raise size"),
        ({"river": sizes("to 40c")}, "river.bet", "raise size"),
        ({"river": sizes("half")}, "river.bet", '"half"'),
        ({"river": sizes("0%")}, "river.bet", "above 0"),
        ({"river": sizes("-5%")}, "river.bet", '"-5%"'),
        ({"river": sizes("2bb")}, "river.bet", "big_blind"),
        ({"river": sizes("33,3%")}, "river.bet", "33.3%"),
        ({"river": sizes("50", "2,5x")}, "river.raise", "2.5x"),
        ({"river": {"bet": 0.75}}, "river.bet", "write 75% for 0.75 times the pot, or 0.75%"),
        ({"river": {"ip_bet": [33, 4.99]}}, "river.ip_bet", "499%"),
        ({"river": {"donk": "50 1"}}, "river.donk", "100%"),
        ({"river": {"raise": 3}}, "river.raise", "write 3x for 3 times the bet, or 3%"),
        ({"river": sizes("50", "60, 19.5 2r")}, "river.raise", "19.5x"),
        ({"river": sizes("50", ".6")}, "river.raise", "60%"),
        ({"river": sizes("2e0.75")}, "river.bet", "write 2e75% "),
        ({"river": sizes("allin<3")}, "river.bet", "write allin<300% "),
        ({"river": sizes("0,75")}, "river.bet", "0.75 for one size"),
        ({"river": sizes("66,67%")}, "river.bet", "66.67% for one size, or 66, 67% for two"),
        ({"river": sizes("12,500c")}, "river.bet", "12.500c or 12500c for one size"),
        ({"river": sizes("5,500")}, "river.bet", "5.500 or 5500 for one size"),
        ({"rules": {"bet_after_raise": 0.5}}, "rules.bet_after_raise", "50%"),
        ({"rules": {"raise_after_raise": 6}}, "rules.raise_after_raise", "6x"),
        ({"rules": {"add_all_in": 3}}, "rules.add_all_in", "3% or 300%"),
        ({"rules": {"all_in_above": 1}}, "rules.all_in_above", "1% or 100%"),
        ({"model": [{"name": "A", "player": "ip", "rule": [{"shift": {"fold": -1}}]}]}, "model", "or -100%"),
        ({"river": sizes("50", "1x")}, "river.raise", "above 1"),
        ({"rules": {"max_raises": 1.5}}, "rules.max_raises", "whole number"),
        ({"rules": {"force_all_in": "-5%"}}, "rules.force_all_in", "negative"),
        ({"rake": {"rate": 0.05}}, "rake.rate", "0.05% or 5%"),
        ({"rake": {"rate": "100%"}}, "rake.rate", "under 100%"),
        ({"rake": {"cap": -1}}, "rake.cap", "negative"),
        ({"names": ["BB"]}, "names", "two names"),
        ({"hero": "KdKh"}, "hero", "on the board"),
        ({"runout": "Th"}, "runout", "still to come"),
        ({"line": "b33"}, "line", 'no "b33"'),
    ],
)
def test_a_mistake_is_named_with_its_field(keys, field, message):
    (error,) = table_errors(table(**keys))
    assert error.field == field
    assert message in str(error)


@pytest.mark.parametrize(
    ("key", "typed", "read"),
    [
        ("bet", "5, 33,75 0.75%", "5%, 33%, 75%, 0.75%"),
        ("bet", "25,50,100%", "25%, 50%, 100%"),
        ("bet", "33%,75%,2c,2e5,a<3 %", "33%, 75%, 2c, 2e5%, allin<3%"),
        ("raise", "20, 3%, 60,3x", "20%, 3%, 60%, 3x"),
    ],
)
def test_sizes_that_read_one_way_are_read_and_written_back(key, typed, read):
    written = spot_to_table(spot(river={key: typed}, rules={"max_raises": 1}))
    assert written["river"] == {key: read}
    assert spot_to_table(spot_from_table(written)) == written


def test_every_mistake_is_found_at_once():
    errors = table_errors({"pot": "lots", "oop": "AAA", "turn": {"ip_bet": "?"}})
    assert {error.field for error in errors} == {"board", "pot", "stack", "oop", "ip", "turn.ip_bet"}


def test_bad_toml_quotes_its_line():
    with pytest.raises(InputError, match=r"line 2.*decimal point.*pot = 5,5"):
        parse_spot('board = "Kd8s3c"\npot = 5,5\n')


def test_a_street_without_bets_or_raises_is_pointed_out():
    warnings = sizing_warnings(spot("flop", flop=sizes("50%"), river=sizes("allin")))
    assert [warning.partition(":")[0] for warning in warnings] == [
        "Nobody can raise on the flop",
        "Nobody can bet on the turn",
    ]
    assert sizing_warnings(spot_from_table(POLAR)) == []


def test_the_warning_of_no_bets_allows_for_added_lines():
    keys = {"board": "Kd8s3c2h2d", "pot": 60, "stack": 100, "oop": "AA", "ip": "QQ"}
    assert sizing_warnings(spot_from_table(keys | {"edits": {"add": ["b30"]}})) == [
        "Nobody can bet on the river except on the added lines: it has no bet size."
    ]


def test_a_toy_game():
    hands = [{"name": "nuts", "strength": 9, "weight": 0.5}, {"name": "air", "strength": 0}]
    lock = {"line": "x x * ", "hands": "air", "play": {"x": 1}}
    keys = {"pot": 100, "stack": 100, "toy": {"streets": 2, "oop": hands, "ip": 3}, "river": sizes("a")}
    toy = spot_from_table(keys | {"lock": [lock]})
    assert (toy.deck.hand_names(1), toy.deck.weights(0).tolist()) == (("1", "2", "3"), [0.5, 1])
    assert locate(BettingTree(toy), "x x river a100").node.to_call == 10_000
    assert parse_spot(spot_text(toy)) == toy
    assert [error.field for error in table_errors(keys | {"board": "Kd8s3c"})] == ["board"]


def test_the_manual_s_examples_are_valid():
    manual = (Path(__file__).parents[3] / "docs" / "spot-file.md").read_text("utf-8")
    first, *others = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    spots = [parse_spot(text if "pot =" in text else first + text) for text in others]
    assert len(set(spots)) == len(others) >= 4


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text("xb0159.%e-, *a", max_size=6)


@settings(max_examples=150)
@given(st.sampled_from(list(paths(FULL))), LEAVES | st.lists(LEAVES, max_size=2) | st.just({"x": {}}))
def test_any_value_anywhere_gives_a_spot_or_errors_with_fields(path, value):
    place = keys = json.loads(json.dumps(FULL))
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    reading = read_spot_table(keys)
    assert reading.spot or reading.errors
    assert all(error.field for error in reading.errors)


def test_a_spots_game_leaves_out_its_labels_and_models_and_nothing_else():
    whole = spot_to_table(labelled := spot_from_table(FULL))
    game = spot_to_table(labelled.game)
    assert {"title", "names", "model"} <= whole.keys() - game.keys() <= {*LABEL_FIELDS, "model"}
    assert game.keys().isdisjoint(LABEL_FIELDS)
    assert game.items() <= whole.items()
    assert labelled.game == spot_from_table(game) != labelled
