from collections import Counter
from itertools import combinations

import pytest

from gtosolver.batch.flops import (
    SUBSET_SIZES,
    TEXTURE_CLASSES,
    Flop,
    FlopSet,
    all_flops,
    canonical_flop,
    flop_textures,
    flops_text,
    named_set,
    parse_flop,
    parse_flops,
    parse_textures,
    read_flops,
)
from gtosolver.batch.running import BatchRequest
from gtosolver.cards.decks import HoldemDeck
from gtosolver.cards.equity import total_matchups
from gtosolver.errors import InputError
from tests.support.batches import SPOT, order_of


def weight_of(flops):
    return sum(flop.weight for flop in flops)


def test_the_1755_classes_stand_for_all_22100_flops():
    assert (len(all_flops()), weight_of(all_flops())) == (1755, 22_100)
    low = Counter(map(canonical_flop, combinations(range(20), 3)))
    assert low == {flop.cards: flop.weight for flop in all_flops() if flop.cards[0] < 20}


@pytest.mark.parametrize(
    ("kinds", "count"),
    [
        ("trips", 52),
        ("paired", 3744),
        ("monotone", 1144),
        ("rainbow", 8788),
        ("a-high", 4804),
        ("paired, trips", 3796),
        ("paired rainbow", 1872),
    ],
)
def test_a_filter_keeps_the_known_number_of_flops(kinds, count):
    assert weight_of(named_set("all").filtered(parse_textures(kinds)).flops) == count


@pytest.mark.parametrize(
    ("flop", "kinds"),
    [
        ("As5d3c", "A-high Unpaired Rainbow Connected"),
        ("KsQs4d", "K-high Unpaired Two-tone Semi-connected"),
        ("Kh8h2h", "K-high Unpaired Monotone Disconnected"),
        ("7h7d2h", "Low Paired Two-tone Disconnected"),
    ],
)
def test_textures(flop, kinds):
    assert list(flop_textures(parse_flop(flop)).values()) == kinds.split()


@pytest.mark.parametrize(("size", "points"), list(zip(SUBSET_SIZES, (1.66, 0.41, 0.32, 0.09), strict=True)))
def test_subsets_match_each_texture_as_closely_as_the_manual_says(size, points):
    flops = named_set(str(size)).flops
    assert (len({canonical_flop(flop.cards) for flop in flops}), weight_of(flops)) == (size, 22_100)
    for texture, kinds in TEXTURE_CLASSES.items():
        for kind in kinds:
            ours, true = (
                weight_of(it for it in each if flop_textures(it.cards)[texture] == kind)
                for each in (flops, all_flops())
            )
            assert abs(ours - true) / 221 < points


@pytest.mark.parametrize(
    "data",
    [
        b"AsKd2c:2\nTh9h8h:0.5",
        b"# mine\r\n2c as kd : 2\r\n\r\n10h 9h 8h 0.5 # wet\r\n5c4c3c:0\r\n",
        b'\xef\xbb\xbfFlop;Weight\n"As Kd 2c";"2"\nTh9h8h;5e-1;\n;;\n',
        b'Weight,Note,Board\n2,"dry, high",AsKd2c\n0.5,,Th9h8h',
        "A♠ K♦ 2♣\t2\nT♥9♥8♥\t.5\n".encode("utf-16"),
        b"sep=;\r\nMy flops, v2;;\r\n;;\r\n;Flop;Weight (rel.)\r\n;AsKd2c;2,0\r\n;Th9h8h;0,5\r\n;Total;2,5",
        b"Flops\nSaved,2025\n#,Board,Weight\n,,-\n1,AsKd2c,200%\n2,Th9h8h,50%\n,,\nSource: my notes\n3 May",
        b"Flop,\nAsKd2c:2,\nTh9h8h:0.5,",
        b"My list;\n;\nAs;Kd;2c;2\nTh;9h;8h;0,5\nSum;;;2,5",
        b'```csv\nAs,Kd,2c,2\n"Th 9h 8h","0,5" # wet, "very\n```',
        b'Flop,Note,Weight\nAsKd2c,"two\nlines, #1",2\nTh9h8h,,0.5,# wet',
    ],
)
def test_lists_as_people_save_them(tmp_path, data):
    (tmp_path / "flops.txt").write_bytes(data)
    chosen = read_flops(tmp_path / "flops.txt")
    assert (flops_text(chosen.flops), chosen.notes) == ("AsKd2c:2\nTh9h8h:0.5\n", ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("AsKd", "three cards"),
        ("AsKd2c3c", "three cards"),
        ("AsAs2c", "twice"),
        ("AsKx2c", "not a card"),
        ("AsKd2c:-1", "not a weight"),
        ("AsKd2c:nan", "not a weight"),
        ("AsKd2c;0,5", "with a point"),
        ("AsKd2c,1,000", "several cells"),
        ('AsKd2c,"1,000"', "two ways: write 1000 or 1.000"),
        ("AsKd2c,#DIV/0!", "not a weight"),
        ("AsKd2c,2,dry", "not a flop"),
        ("AsKx2c dry", "not a flop"),
    ],
)
def test_a_bad_line_is_named_by_its_number(line, cause):
    with pytest.raises(InputError, match=f"Line 3: .*{cause}"):
        parse_flops(f"7h7d3s,1\n\n{line}\n")


@pytest.mark.parametrize("row", ["AsKd2c,", "AsKd2c,#N/A", "AsKd2c,0,5", "AsKd2c,many"])
def test_a_bad_weight_in_a_table_is_never_taken_for_1(row):
    with pytest.raises(InputError, match=r"Line 2: .*weight"):
        parse_flops(f"Flop,Weight\n{row}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AsKx2c\n\nTh9h8h", "Line 1: .*not a card"),
        ("AK7 rainbow\nTh9h8h", "Line 1: .*not a flop"),
        ("Flop;Weight\nAsKd2c;1.250", "Line 2: .*two ways: write 1250 or 1.25\\b"),
        ("AsKd2c:50%\nTh9h8h:0.5", "Line 2: .*0.5% or 50%"),
        ("Flop,Frequency\nAsKd2c,2", '"Frequency" could hold the weights'),
    ],
)
def test_what_reads_two_ways_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_flops(text)


@pytest.mark.parametrize(
    "weights", [("1,250.0", "0.5"), ("1.250,0", "0,5"), ("1\u00a0250", "0,5"), ("1,250", ".5")]
)
def test_other_weights_settle_the_thousands_mark(weights):
    chosen = parse_flops("AsKd2c\t{}\nTh9h8h\t{}".format(*weights))
    assert [flop.weight for flop in chosen.flops] == [1250, 0.5]


def test_what_leaves_no_flop_is_refused():
    with pytest.raises(InputError, match="no flop"):
        parse_flops("# nothing\n")
    with pytest.raises(InputError, match="passes the filter"):
        parse_flops("AsKd2c").filtered({"Paired"})
    with pytest.raises(InputError, match='"wet" is not a texture'):
        parse_textures("paired, wet")


def test_repeats_and_missing_weights_are_told_of():
    chosen = parse_flops("AsKd2c:2\n2cKdAs:3\n7h7d3s")
    assert [flop.weight for flop in chosen.flops] == [5, 1]
    assert [note.rpartition(": ")[2] for note in chosen.notes] == ["AsKd2c.", "7h7d3s."]


def test_a_bare_list_of_every_class_gets_the_true_weights():
    renamed = [Flop(tuple(card ^ 1 for card in flop.cards)).name for flop in all_flops()]
    assert [it.weight for it in parse_flops("\n".join(renamed)).flops] == [it.weight for it in all_flops()]


def test_ranges_that_name_suits_add_flops_only_where_flops_stand_for_classes():
    plain, suited = order_of().plan.spot, order_of(oop="77,AhKh").plan.spot
    assert "name suits" in named_set("25").warnings(suited)[0]
    assert named_set("25").warnings(plain) == parse_flops("AsKd2c").warnings(suited) == []
    assert named_set("25").to_solve(plain) == named_set("25").flops


def test_ranges_that_name_suits_still_give_the_average_over_all_flops():
    ace_high = FlopSet(tuple(flop for flop in all_flops() if flop.name[::2] in ("AK2", "AA7")), by_class=True)
    plan = BatchRequest.of({**SPOT, "oop": "77,AhKh,QdJd:0.5"}, ace_high, 1, "flop").plan
    classes = {flop.cards for flop in ace_high.flops}
    every = [
        Flop(cards)
        for cards in combinations(range(51, -1, -1), 3)
        if cards[0] >= 48 and canonical_flop(cards) in classes
    ]

    def pairs(flops):
        return sum(
            flop.weight * total_matchups(HoldemDeck(flop.cards, plan.spot.deck.ranges)) for flop in flops
        )

    assert len(ace_high.flops) < len(plan.flops) < len(every) == weight_of(plan.flops)
    assert pairs(plan.flops) == pytest.approx(pairs(every))
    assert pairs(ace_high.flops) != pytest.approx(pairs(every))


def test_a_card_in_a_lock_names_its_suit():
    spot = order_of(lock=[{"line": "x x 2h", "play": {"x": 1}}]).plan.spot
    monotone = FlopSet((Flop(parse_flop("AsKsQs"), 4),), by_class=True)
    assert flops_text(monotone.to_solve(spot)) == "AsKsQs:3\nAhKhQh:1\n"
