"""A very short run of the fuzzer, and the inputs with which it once found a fault."""

import json

import pytest

from gtodesk.state.preferences import preferences
from gtosolver.errors import InputError
from gtosolver.paths import data_folder
from gtosolver.spot.file import parse_spot, spot_text
from tests.fuzz import seeds
from tests.fuzz.targets import TARGETS, accepts, make_case
from tests.support.solved import RIVER, spot_of

SPOT, MODEL = seeds.SPOTS[1], seeds.SKILL_MODELS[0]
SLOW = ("upi", "sessions", "resealed-sessions", "hand-histories", "pio")


@pytest.mark.parametrize("name", TARGETS)
def test_spoilt_input_is_read_or_refused(name, tmp_path):
    for number in range(6 if name in SLOW else 30):
        (tmp_path / "case.txt").write_bytes(make_case(name, 0, number))
        assert accepts(name, tmp_path / "case.txt") in (True, False)


FOUND = {
    "a dotted key without end": ("spots", "a." * 20_000 + "a = 1\n" + SPOT, "nest too deeply"),
    "a hexadecimal pot": ("spots", SPOT.replace("180", "0x" + "f" * 5000), "over 100 digits"),
    "a lone cell": ("games", 'sep=;\nb;-1;55%\n;aa;"1";0;1/2\n,Rock,Paper,Scissors\nb;', "ragged"),
    "brackets in a model": ("skill-models", "a = " + "[" * 5000, "nest too deeply"),
    "a long version": ("skill-models", "skill_model = " + "9" * 5000, "over 100 digits"),
    "a rate too small for a float": ("skill-models", MODEL.replace("55%", f"0.{'0' * 400}1"), "certain"),
    "a long number in the library": ("library", f'{{"version": {"9" * 5000}}}', "damaged"),
    "a long name": ("range-libraries", f"[Userdefined]\n.{'a' * 9000} {{ZZ}}", "ZZ"),
}


@pytest.mark.parametrize(("name", "text", "cause"), FOUND.values(), ids=FOUND)
def test_what_the_fuzzer_found_is_refused_in_few_words(name, text, cause, tmp_path):
    (tmp_path / "case.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause) as refusal:
        TARGETS[name].read(tmp_path / "case.txt")
    assert len(str(refusal.value)) <= 1500


@pytest.mark.parametrize(
    "text",
    ["[" * 100_000, json.dumps({"target": float("inf"), "threads": 2**63, "setup.side": float("nan")})],
)
def test_wild_preferences_mean_the_defaults(text):
    (data_folder() / "preferences.json").write_text(text, "utf-8")
    preferences.load()
    assert (preferences.target, preferences.threads, preferences.recall("setup.side", 0.0)) == (0.3, None, 0)


def test_a_title_with_a_byte_order_mark_reads_back_the_same():
    spot = spot_of(RIVER, title="\ufeffA")
    assert parse_spot(spot_text(spot)) == spot
