import pytest

from gtodesk.model.preferences import Units, preferences
from gtodesk.model.study import Study
from gtodesk.pages.setup.page import ValidationNotice
from gtodesk.pages.setup.sizes_form import SizesForm
from gtodesk.pages.setup.tree_editor import MemoryStrip, TreeEditor
from gtosolver.engine import memory
from gtosolver.game.tree import BettingTree
from gtosolver.reports.table import table_csv
from tests.support.setup_page import choose, enter, submit
from tests.support.window import WIDE_FLOP, click


@pytest.fixture(autouse=True)
def in_chips(answers):
    """These tests type amounts as bare numbers."""
    preferences.units = Units.CHIPS


@pytest.fixture
def tree(show, draft):
    return show(TreeEditor(draft))


def labels(tree, line=""):
    parent = tree.view.go_to(line)
    if parent:
        parent.setExpanded(True)
    return [row.action.label for row in tree.view.rows(parent)]


def test_percent_raises_are_explained_and_labelled_by_street_total(qtbot, show, tree, draft):
    form = show(SizesForm(draft))
    draft.update({"pot": 60, "stack": 1000, "river.bet": "20c"})
    enter(qtbot, form.fields["river.raise"], "50%")
    assert "raise to 70" in form.fields["river.raise"].toolTip()
    assert labels(tree) == ["Check", "Bet 20"]
    assert labels(tree, "b20") == ["Fold", "Call", "Raise to 70"]
    assert labels(tree, "b20 r70") == ["Fold", "Call", "Raise to 170"]
    assert tree.why.text() == "Call to 20, then add 50% of the pot of 100: 70."
    assert tree.view.current_row.text(1) == "150"


def test_a_rule_that_replaces_a_size_is_named_and_can_be_turned_off(qtbot, tree, draft):
    streets = {"flop.bet": "50%", "turn.bet": "50%", "river.bet": "10%"}
    draft.update({"board": "Ks9h5d", "pot": 200, "stack": 500, "rules.force_all_in": "20%", **streets})
    row = tree.view.go_to("b100 c b200 c a200")
    assert row.text(0) == "River: OOP  All-in (200)"
    assert "Force all-in" in row.text(2)
    assert "10% of the pot of 800 is 80" in tree.why.text()
    click(qtbot, tree.turn_off)
    assert tree.view.current_row.action.label == "Bet 80"


def test_merging_is_off_until_asked_and_shows_what_it_dropped(tree, draft):
    draft.set("river.bet", "50%, 55%")
    assert [row.next_node is not None for row in tree.view.rows()] == [True, True, True]
    draft.set("rules.merge", "10%")
    dropped = tree.view.go_to("b50")
    assert dropped.next_node is None
    assert "Merge sizes" in dropped.text(2)


def test_actions_are_added_and_removed_while_the_sizes_stay_live(qtbot, tree, draft):
    tree.view.go_to("x x")
    submit(qtbot, tree.amount, "120%")
    assert tree.view.current_row.line == "x b120"
    assert labels(tree, "x b120") == ["Fold", "Call", "All-in 300"]
    tree.view.go_to("x b120 a300")
    click(qtbot, tree.remove)
    assert draft.get("edits") == {"add": ["x b120"], "remove": ["x b120 a300"]}
    draft.set("river.bet", "25%")
    assert (labels(tree), labels(tree, "x")) == (["Check", "Bet 25"], ["Check", "Bet 25", "Bet 120"])
    assert "x b120 a300 c" not in BettingTree(draft.spot).lines()
    tree.view.go_to("x b120 a300")
    assert tree.remove.text() == "Restore"
    click(qtbot, tree.remove)
    assert "x b120 a300 c" in BettingTree(draft.spot).lines()
    choose(tree.edits.menu(), "Added")
    assert draft.get("edits") is None


def test_illegal_edits_are_refused(qtbot, tree, draft):
    tree.view.go_to("b50 c")
    submit(qtbot, tree.amount, "60")
    assert "smallest raise is to 100" in tree.problem.text()
    assert tree.amount.text() == "60"
    draft.set("river.bet", "")
    tree.view.go_to("x")
    click(qtbot, tree.remove)
    assert "only action" in tree.problem.text()
    assert draft.get("edits") is None


def test_the_tree_follows_the_sizes_without_ranges_but_not_without_a_pot(tree, draft):
    draft.update({"oop": "", "river.bet": "75%"})
    assert labels(tree) == ["Check", "Bet 75"]
    draft.set("pot", "")
    assert not tree.view.isEnabled()


@pytest.mark.parametrize(
    ("key", "value"),
    [("lock", [{"line": "b50", "play": {"f": 1}}]), ("edits", {"remove": ["b50 c"]}), ("line", "b50 c")],
)
def test_what_a_new_size_orphans_is_named_and_kept(show, draft, key, value):
    notice = show(ValidationNotice(draft, set))
    draft.update({key: value, "river.bet": "75%"})
    assert "b50" in notice.text()
    assert (draft.get(key), draft.spot) == (value, None)
    notice.buttons[key == "lock"].click()  # the first offer for locks is to mend them
    assert draft.spot.line == ("b50 c" if key == "line" else "")
    assert not notice.isVisible()


def test_memory_follows_each_edit(qtbot, show, draft):
    strip = show(MemoryStrip(Study(draft)))
    for changes in ({"river.bet": "50%, 100%"}, {"board": "Ks9h5d4c", "oop": "22+,A2+"}):
        draft.update(changes)
        qtbot.waitUntil(lambda: strip.memory is not None)
        assert strip.needed.text() == f"Memory: {memory.bytes_text(memory.estimate_memory(draft.spot))}"
        assert f"{len(BettingTree(draft.spot).lines())} lines" in strip.detail.text()
        assert not strip.problem.isVisible()


def test_a_tree_that_fits_only_quickly_is_no_error(qtbot, show, draft, monkeypatch, quick_for_all):
    draft.replace(WIDE_FLOP)
    monkeypatch.setattr(memory, "free_memory", lambda: memory.estimate_memory(draft.spot))
    strip = show(MemoryStrip(Study(draft)))
    qtbot.waitUntil(lambda: strip.savings is not None, timeout=60_000)
    assert strip.remark.text().startswith("Solve gives a quick solve")
    assert not any(part.isVisible() for part in (strip.problem, *strip.simplifications))
    assert strip.shrink.isEnabled()


def test_a_tree_too_large_gets_cuts_that_save_what_they_say(qtbot, show, draft, monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**7)
    sizes = {"bet": "25, 50, 75, 100, 150", "raise": "50, 100, 150"}
    draft.update({"board": "Kd8s3c", "oop": "random", "ip": "random", "pot": 6, "stack": 200, "big_blind": 1})
    draft.update(dict.fromkeys(("flop", "turn", "river"), sizes))
    strip = show(MemoryStrip(Study(draft)))
    qtbot.waitUntil(lambda: strip.savings is not None, timeout=60_000)
    assert "too large" in strip.problem.text()
    needed, cut = strip.memory.needed, strip.savings[0]
    assert memory.bytes_text(cut.saved) in strip.simplifications[0].button.text()
    click(qtbot, strip.simplifications[0].button)
    assert memory.estimate_memory(draft.spot) == needed - cut.saved
    assert draft.text("oop") == "random"
    draft.undo()
    assert draft.get("river") == sizes


def test_amounts_are_shown_and_typed_in_the_chosen_units(qtbot, tree, draft):
    tree.view.go_to("b50")
    preferences.units = Units.BIG_BLINDS
    row = tree.view.current_row
    assert [row.text(0), row.text(1)] == ["OOP  Bet 50% (5 bb)", "15 bb"]
    assert tree.why.text() == "50% of the pot of 10 bb is 5 bb."
    for typed, unit in (("50", "bb"), ("50%", ""), ("0.5bb", "")):
        tree.amount.setText(typed)
        assert tree.amount.implied_unit == unit
    submit(qtbot, tree.amount, "0.5")
    assert tree.problem.text() == '"0.5bb" is too small: the smallest bet is 10 (1 bb).'
    submit(qtbot, tree.amount, "7.5")
    preferences.units = Units.POT
    submit(qtbot, tree.amount, "120")
    assert labels(tree) == ["Check", "Bet 50", "Bet 75", "Bet 120"]
    preferences.units = Units.BIG_BLINDS
    draft.set("big_blind", None)
    assert tree.amount.placeholderText() == "Amount in chips, or 50%"
    submit(qtbot, tree.amount, "20")
    assert draft.get("edits") == {"add": ["b75", "b120", "b20"]}


@pytest.mark.parametrize(
    ("units", "line", "typed", "readings"),
    [
        (Units.POT, "b50", "0.75", "0.75% or 75%"),
        (Units.POT, "b50 c", "3", "3% or 300%"),
        (Units.BIG_BLINDS, "b50", "1,500", "1.500 or 1500"),
    ],
)
def test_an_amount_that_reads_two_ways_is_refused(qtbot, tree, draft, units, line, typed, readings):
    tree.view.go_to(line)
    preferences.units = units
    submit(qtbot, tree.amount, typed)
    assert readings in tree.problem.text()
    assert draft.get("edits") is None


def test_the_open_rows_export(tree, draft):
    draft.set("edits.remove", ["b50 a300"])
    tree.view.rows()[0].setExpanded(False)
    assert table_csv(tree.view.figure().table()).splitlines() == [
        "Line,Action,Pot,Rule",
        "x,OOP Check,100,",
        "b50,OOP Bet 50% (50),150,",
        "b50 f,IP Fold,100,",
        "b50 c,IP Call,200,",
        "b50 a300,IP All-in (300),,Removed",
    ]
