import json

import pytest

from gtodesk.model.library import range_library, size_library
from gtosolver.game import default_sizes
from gtosolver.game.tree import BettingTree
from gtosolver.io.other_tools import read_library
from gtosolver.preflop import PotType
from tests.support.setup_page import choose
from tests.support.situations import usual_table
from tests.support.window import click


@pytest.fixture
def settle(qtbot, page):
    shelves = (page.saved_ranges, page.library.presets.tree.controller)
    return lambda: qtbot.waitUntil(lambda: not any(shelf._queue for shelf in shelves))


def test_a_range_is_saved_moved_used_deleted_and_brought_back(qtbot, page, draft, answers, settle):
    ranges = page.library.ranges
    answers.give("Cash/Mine", "Live/Tight")
    choose(page.tools[0].button.menu(), "Save to the library")
    settle()
    assert ranges.tree.current.text(1) == "30 combos · 2.3%"
    choose(ranges.tree.organise.menu(), "Rename")
    settle()
    stored = range_library().items()
    assert list(stored) == [("Cash",), ("Live",), ("Live", "Tight")]
    choose(ranges.combine.menu(), "IP: add")
    assert page.editors[1].range.total == 26 + 30
    click(qtbot, ranges.load[1])
    assert draft.spot.deck.ranges[1] == draft.spot.deck.ranges[0]
    answers.give("Live/Tight", "Cancel")
    draft.set("oop", "22")
    choose(ranges.save.menu(), "The OOP range")
    ranges.tree.select(("Live",))
    choose(ranges.tree.organise.menu(), "Delete")
    settle()
    assert list(range_library().items()) == [("Cash",)]
    click(qtbot, ranges.tree.notice.buttons[0])
    settle()
    assert range_library().items() == stored


@pytest.mark.parametrize("was_there", [False, True])
@pytest.mark.parametrize(
    ("choice", "kept"), [("Cancel", ["QQ"]), ("Keep both", ["QQ", "AA"]), ("Overwrite", ["AA"])]
)
def test_a_range_that_another_window_saved_is_not_lost(page, answers, settle, was_there, choice, kept):
    if was_there:
        page.saved_ranges.save(("Open",), "22")
    settle()
    range_library().save(("Open",), "QQ", replace=True)
    answers.give(choice)
    page.saved_ranges.save(("Open",), "AA", replace=was_there)
    settle()
    assert list(range_library().items().values()) == list(page.saved_ranges.items.values()) == kept


def test_size_presets_are_saved_and_used(page, draft, answers, settle):
    presets, before = page.library.presets, draft.table()
    answers.give("Rivers/Half pot")
    presets.save.click()
    settle()
    assert size_library().items()["Rivers", "Half pot"] == {"river": before["river"]}
    presets.tree.select(("Built in", "Default"))
    presets.load.click()
    assert {key: draft.get(key) for key in default_sizes()} == default_sizes()
    presets.tree.select(("Rivers", "Half pot"))
    presets.load.click()
    assert draft.table() == before


@pytest.mark.parametrize(
    ("seats", "preset", "can_bet"),
    [
        (("BTN", "BB"), ("Built in", "Default"), False),
        (("BTN", "BB"), ("Leads",), True),
        (("SB", "BB"), ("Built in", "Default"), True),
    ],
)
def test_a_preset_gives_the_caller_a_lead_only_if_it_says_so(page, draft, settle, seats, preset, can_bet):
    presets = page.library.presets
    presets.tree.controller.save(("Leads",), {"flop": {"oop_bet": "25%", "ip_bet": "33%, 75%"}})
    settle()
    draft.replace(usual_table(PotType.SINGLE_RAISED, seats) | {"board": "Th8h6s"})
    presets.tree.select(preset)
    presets.load.click()
    assert "33%, 75%" in (draft.get("flop.bet"), draft.get("flop.ip_bet"))
    assert (len(BettingTree(draft.spot).root.actions) > 1) == can_bet


def test_other_tools_libraries_are_imported_and_exported(page, answers, settle, tmp_path):
    folder, ranges = tmp_path / "GTO+", page.library.ranges
    (folder / "BTN").mkdir(parents=True)
    (folder / "BTN" / "Open.txt").write_text("AA,[50]KK[/50]")
    (folder / "notes.txt").write_text("Remember to fold.")
    (tmp_path / "eq.ini").write_text("[Userdefined]\nMine\n.SB/BB\n..Call {100:AA,50:KK}\n..Call {QQ}\n")
    item = {"path": ["Open"], "isGroup": False, "value": "KK:0.5,KK+"}
    (tmp_path / "dp.json").write_text(json.dumps({"version": 2, "name": "ranges", "data": [item]}))
    answers.give(folder, tmp_path / "eq.ini", tmp_path / "dp.json", tmp_path / "missing.ini")
    choose(ranges.files.menu(), "Import a folder")
    settle()
    assert ranges.tree.notice.text().startswith("Imported 1 range into GTO+. Left out notes.txt")
    for _ in range(3):
        choose(ranges.files.menu(), "Import a range file")
    settle()
    assert "missing.ini" in ranges.tree.notice.text()
    assert {place: text for place, text in range_library().items().items() if text} == {
        ("GTO+", "BTN", "Open"): "AA,KK:0.5",
        ("eq", "SB/BB", "Call"): "AA,KK:0.5",
        ("eq", "SB/BB", "Call (2)"): "QQ",
        ("dp", "Open"): "AA,KK:0.5",
    }
    answers.give(tmp_path)
    choose(ranges.files.menu(), "Export")
    settle()
    exported = read_library(tmp_path / "GTO Desk ranges").ranges
    assert sorted(named.range.total for named in exported) == [6, 9, 9, 9]
    assert (tmp_path / "GTO Desk ranges" / "eq" / "SB-BB" / "Call (2).txt").read_text() == "QQ"


def test_a_solved_games_ranges_are_read_when_its_folder_is_opened(qtbot, page, draft):
    ranges, path = page.library.ranges, ("Solved ranges", "Six-max, 100 bb", "BTN", "Open")
    qtbot.waitUntil(lambda: ranges.tree.select(path) is not None)
    ranges.load[1].click()
    assert draft.text("ip") == usual_table(PotType.SINGLE_RAISED)["ip"]
