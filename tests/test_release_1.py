"""Files that the first release wrote. They must open for ever: never write them again.

Their sizes are bare numbers that were percentages then, and that are refused when typed now.
"""

import json
import shutil

import pytest

from gtodesk.model import storage
from gtodesk.model.draft import Draft, preset_changes, preset_of
from gtodesk.model.library import range_library, size_library
from gtodesk.model.preferences import Preferences, Units
from gtosolver.analysis.exploit import exploit_results_from_json
from gtosolver.analysis.sweeps import sweep_from_json
from gtosolver.batch.folder import open_batch
from gtosolver.errors import InputError
from gtosolver.files import data_folder
from gtosolver.game.spot_file import (
    load_spot,
    spot_from_table,
    spot_to_table,
    table_errors,
    with_percent_signs,
)
from gtosolver.io.session import Session, open_session, save_session
from gtosolver.lab.sheets import Sheet
from tests.support.batches import counts, run
from tests.support.cli import run_cli
from tests.support.solved import DATA, RIVER
from tests.support.training import open_source

pytestmark = pytest.mark.quick

FOLDER = DATA / "release-1"
SESSION = FOLDER / "bare-sizes.gto"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
SPOT = spot_from_table(EXPECTED["spot"])


@pytest.fixture
def user_data():
    return shutil.copytree(FOLDER, data_folder(), dirs_exist_ok=True)


def assert_whole(session):
    sweep, exploit = (extra.data for extra in session.extras)
    assert (
        session.solution.spot
        == sweep_from_json(sweep).spot
        == exploit_results_from_json(exploit).spot
        == SPOT
    )
    assert [point.value for point in sweep_from_json(sweep).points] == [0.5, 2]
    assert (session.line, session.notes) == ("x", {"x": "A note."})
    assert [hands.total_ev for hands in session.solution.view().ranges] == pytest.approx(
        EXPECTED["ev"], abs=0.5
    )


def test_a_session_opens_as_it_was_read():
    assert_whole(session := open_session(SESSION))
    assert spot_from_table(session.inputs) == SPOT


def test_a_session_is_solved_further_saved_and_converted(tmp_path):
    result = run_cli("solve", SESSION, "--target", 0, "--iterations", 5, "-o", tmp_path / "more.gto")
    assert (result.code, "edited" in result.err) == (0, False)
    more = open_session(tmp_path / "more.gto")
    assert (more.solution.iteration, spot_from_table(more.inputs)) == (25, SPOT)
    assert run_cli("convert", SESSION, "-o", tmp_path / "spot.toml").code == 0
    assert load_spot(tmp_path / "spot.toml") == SPOT


def test_a_size_that_is_refused_now_is_not_settled_by_saving_it(tmp_path):
    typed = {**RIVER, "river": {"bet": "0.75"}}
    save_session(Session(typed), tmp_path / "typed.gto")
    assert open_session(tmp_path / "typed.gto").inputs == typed
    with pytest.raises(InputError, match=r"Fix the sizes first.*75%"):
        preset_of(Draft(typed))


@pytest.mark.parametrize(
    "stored",
    [
        {"river": {"bet": "33, 75", "raise": [60, "3x"], "donk": ""}, "rules": {"merge": 10}},
        {"river": {"bet": "2,5", "raise": "3 or so"}, "rules": {"merge": 0.1, "add_all_in": "lots"}},
        {"river": 3, "rules": [1], "model": [{"rule": [{"shift": 1}, 2]}, "A"]},
    ],
)
def test_other_text_and_old_mistakes_stay_as_typed(stored):
    assert with_percent_signs(stored) == stored


def test_an_autosaved_tab_comes_back_with_its_mistake_and_its_solve(user_data):
    recovered = storage.recover_study(user_data / "recovery" / "run" / "tab.inputs")
    assert (recovered.title, recovered.has_checkpoint, recovered.problem) == ("Bare sizes", True, "")
    assert_whole(recovered.session)
    assert [error.field for error in table_errors(recovered.session.inputs)] == ["stack"]
    assert spot_from_table({**recovered.session.inputs, "stack": 300}) == SPOT


def test_autosaved_games_come_back():
    matrix = Sheet(("Bluff", "Río"), ("Call", "Fold"), (("3/-1", "55%"), ("oops", "")))
    assert storage.recover_game(FOLDER / "recovery" / "run" / "MatrixEditor.game") == (
        matrix,
        "My game",
    )
    skill, title = storage.recover_game(FOLDER / "recovery" / "run" / "SkillEditor.game")
    assert (title, skill.current.factors, skill.before.factors) == ("My model", ("0.5", "2"), ("0.5", "1"))
    assert skill.current.model().win_rates(0).ravel() == pytest.approx([0.5, 0.55, 0.45, 0.5])


def test_a_batch_is_carried_on(user_data):
    batch = open_batch(user_data / "batch")
    assert spot_to_table(batch.plan.spot)["flop"] == {"bet": "3%", "raise": "3%"}
    assert counts(run(batch)) == (0, 1, 0)
    (batch.path / "results" / "AsKs2s.json").unlink()
    assert counts(run(batch)) == (1, 0, 0)


@pytest.mark.parametrize(("name", "key"), EXPECTED["trainer_keys"].items())
def test_the_trainer_finds_its_results_under_the_same_key(name, key):
    assert open_source(FOLDER / name).key == key


def test_the_library_of_ranges_opens(user_data):
    assert range_library().items() == {
        ("Open",): None,
        ("Open", "BTN"): "22+,A2s+,KQo:0.5",
        ("Empty",): None,
        ("Río",): "AhKh",
    }


def test_presets_give_the_sizes_that_they_gave(user_data):
    presets, draft = size_library().items(), Draft(RIVER)
    assert list(presets) == [("Mine",), ("Mine", "Bare"), ("Plain",)]
    draft.update(preset_changes(presets["Mine", "Bare"]))
    assert (draft.spot.sizes, draft.spot.rules) == (SPOT.sizes, SPOT.rules)
    assert preset_of(draft)["river"] == {
        "oop_bet": "0.75%",
        "ip_bet": "3%, 50%, allin<4%",
        "oop_raise": "3%",
        "ip_raise": "33%, 75%",
    }
    draft.update(preset_changes(presets["Plain",]))
    assert preset_of(draft) == {"flop": {"bet": "33%, 75", "raise": "2.5x"}, "turn": {"donk": ""}}


def test_preferences_open(user_data):
    (preferences := Preferences()).load()
    assert (preferences.units, preferences.dark, preferences.colour_blind) == (Units.BIG_BLINDS, False, True)
    assert (preferences.target, preferences.threads) == (0.15, 1)
    others = {"recent": ["spots/river.gto"], "folder": "spots", "setup.side": 0.3, "picture.format": "SVG"}
    assert {key: preferences.recall(key, type(value)()) for key, value in others.items()} == others
