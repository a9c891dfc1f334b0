import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from gtodesk.model.draft import Draft, preset_of, split_sizes
from gtodesk.model.library import first_example, range_library
from gtodesk.model.quick_start import sizes_changes
from gtosolver.errors import InputError
from gtosolver.game.tree import BettingTree
from gtosolver.preflop import PotType
from tests.support.situations import usual_table

pytestmark = pytest.mark.quick


@pytest.fixture
def library():
    library = range_library()
    library.save(("牌谱", "é", "Open"), "AA")
    return library


def test_two_processes_that_write_at_once_lose_nothing():
    program = (
        f"import sys; sys.path[:] = {sys.path!r}; from gtodesk.model.library import range_library\n"
        "for number in range(40): range_library().save((f'{sys.argv[1]}{number}',), 'AA')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(range_library().items()) == 80


def test_two_windows_keep_each_others_work(library):
    range_library().save(("Other",), "KK")
    library.move(("牌谱",), ("Old", "Cash"))
    saved = {place: text for place, text in range_library().items().items() if text}
    assert saved == {("Other",): "KK", ("Old", "Cash", "é", "Open"): "AA"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda library: library.save(("牌谱", "é", "Open"), "KK"), "already has"),
        (lambda library: library.save(("牌谱", "é"), "KK", replace=True), "already has"),
        (lambda library: library.save(("牌谱", "é", "Open", "Sub"), "KK"), "not a folder"),
        (lambda library: library.save(("A", " "), "KK"), "cannot be empty"),
        (lambda library: library.move(("牌谱",), ("牌谱", "In")), "into itself"),
        (lambda library: library.move(("牌谱", "é", "Open"), ("牌谱",)), "already has"),
        (lambda library: library.delete(("Gone",)), "no longer has"),
    ],
)
def test_a_refused_change_loses_nothing(library, change, message):
    before = library.items()
    with pytest.raises(InputError, match=message):
        change(library)
    assert library.items() == before


def test_imported_names_that_clash_are_numbered(library):
    root = library.add_all("牌谱", [(("BTN",), "AA"), (("BTN", "Open"), "KK"), (("BTN",), "QQ")])
    found = {place[1:]: text for place, text in library.items().items() if place[0] == root[0] and text}
    assert root == ("牌谱 (2)",)
    assert found == {("BTN",): "AA", ("BTN (2)", "Open"): "KK", ("BTN (3)",): "QQ"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 1, "items": [{"path"', "damaged"),
        ('{"version": 1, "items": [3]}', "damaged"),
        ('{"version": 1, "items": [{"path": ["A"], "value": 3}]}', "damaged"),
        ('{"version": 2}', "newer version"),
    ],
)
def test_a_file_that_cannot_be_read_is_never_written_over(library, text, message):
    library.file.write_text(text)
    with pytest.raises(InputError, match=message):
        library.save(("New",), "AA")
    assert library.file.read_text() == text


OOP_CALLED, OOP_RAISED = ("BTN", "BB"), ("SB", "BB")


def quick_start(seats):
    return Draft(usual_table(PotType.SINGLE_RAISED, seats) | {"board": "Th8h6s"})


def first_actions_with(preset, seats):
    draft = quick_start(seats)
    draft.update(sizes_changes(draft, preset))
    return [action.label for action in BettingTree(draft.spot).root.actions]


@pytest.mark.parametrize("key", ["flop.bet", "flop.ip_bet"])
def test_a_preset_from_a_caller_without_a_lead_leaves_a_raiser_a_flop_bet(key):
    source = quick_start(OOP_CALLED)
    source.set(key, "100%")
    assert first_actions_with(preset_of(source), OOP_RAISED) == ["Check", "Bet 6"]
    assert first_actions_with(preset_of(source), OOP_CALLED) == ["Check"]


def test_a_preset_in_which_the_raiser_always_checks_stays_so():
    source = quick_start(OOP_RAISED)
    source.update(split_sizes(source) | {"flop.oop_bet": ""})
    assert first_actions_with(preset_of(source), OOP_RAISED) == ["Check"]


def test_the_first_example_is_that_of_the_shipped_game():
    script = Path(__file__).parents[3] / "solver" / "scripts" / "first_example.py"
    expected = runpy.run_path(str(script))["example_table"]()
    assert first_example() == {"version": 1, **expected}, f"The games have changed: run {script}"
