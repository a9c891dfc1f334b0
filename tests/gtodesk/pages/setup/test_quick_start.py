import pytest
from PySide6.QtGui import QGuiApplication

from gtodesk.model.library import range_library
from gtodesk.pages.setup import quick_start
from gtosolver.cards.ranges import Range
from gtosolver.errors import InputError
from gtosolver.preflop import PotType
from tests.support.imports import hand, sample
from tests.support.setup_page import choose, fill_in
from tests.support.situations import usual_table


def chosen_in(start):
    return [box.currentText() for box in (start.game, *start.seats, start.pot_type)]


def kinds_in(start):
    return [start.pot_type.itemText(index) for index in range(start.pot_type.count())]


def paste(qtbot, window, text):
    QGuiApplication.clipboard().setText(text)
    window.opener.paste()
    qtbot.waitUntil(lambda: "hand #" in window.workspace.current.title)
    return window.workspace.current.draft, window.page("setup")


def test_quick_start_fills_in_the_page_and_can_use_own_ranges(qtbot, page, draft):
    start = page.quick_start
    start.seats[0].setCurrentText("LJ")
    start.seats[1].setCurrentText("SB")
    start.pot_type.setCurrentText("Three-bet pot")
    fill_in(qtbot, start)
    assert [editor.name.text() for editor in page.editors] == ["SB", "LJ"]
    assert [page.board.money[key].text() for key in ("pot", "stack", "big_blind")] == ["19", "91", "1"]
    assert page.sizes.fields["river.bet"].text() == "50%, 125%"
    solved = draft.spot.deck.ranges
    assert solved[0] == Range.parse(usual_table(PotType.THREE_BET, ("LJ", "SB"))["oop"])
    page.saved_ranges.save(("Mine",), "QQ+")
    qtbot.waitUntil(lambda: ("Mine",) in page.saved_ranges.items)
    choose(start.sources.menu(), "SB: Three-bet LJ", "Use one from the library", "Mine")
    qtbot.waitUntil(lambda: start.note.text() == "Your SB range, and a solved one.")
    assert range_library().items()["Quick start", "Six-max", "SB", "Three-bet UTG"] == "QQ+"
    fill_in(qtbot, start)
    assert draft.spot.deck.ranges == (Range.parse("QQ+"), solved[1])
    choose(start.sources.menu(), "SB: Three-bet LJ", "Forget")
    qtbot.waitUntil(lambda: start.note.text() == "Solved ranges.")
    fill_in(qtbot, start)
    assert draft.spot.deck.ranges == solved
    start.seats[0].setCurrentText("SB")
    assert start.situation.names == ("SB", "BB")


def test_the_game_sets_the_rake_and_the_pots_on_offer(qtbot, page, draft):
    start = page.quick_start
    start.game.setCurrentText("Heads-up, 40 bb, raked")
    fill_in(qtbot, start)  # before the game is open
    assert [draft.get(key) for key in ("names", "stack", "rake")] == [
        ["BB", "SB"],
        37.5,
        {"rate": "5%", "cap": 3},
    ]
    start.game.setCurrentText("Six-max, 100 bb")
    fill_in(qtbot, start)
    assert (draft.get("rake"), kinds_in(start)[0]) == (None, "Limped pot")
    start.seats[0].setCurrentText("BTN")
    assert kinds_in(start)[0] == "Single-raised pot"
    start.game.setCurrentText("Eight-max, 10 bb, antes")
    start.seats[1].setCurrentText("CO")
    qtbot.waitUntil(lambda: not start.is_opening)
    assert not {"Limped pot", "Three-bet pot", "Four-bet pot"} & set(kinds_in(start))
    assert start.fill.isEnabled() == bool(kinds_in(start))
    draft.undo()
    assert chosen_in(start) == ["Heads-up, 40 bb, raked", "SB", "BB", "Single-raised pot"]


def test_a_game_that_cannot_be_opened_says_why(qtbot, page, draft, monkeypatch):
    def refuse(_):
        raise InputError("The file is damaged.")

    before, start = draft.table(), page.quick_start
    monkeypatch.setattr(quick_start, "shipped_solution", refuse)
    start.game.setCurrentText("Six-max, 20 bb")
    fill_in(qtbot, start)
    assert (start.note.text(), start.fill.isEnabled(), draft.table()) == (
        "The file is damaged.",
        False,
        before,
    )


@pytest.mark.parametrize(
    ("text", "stored", "chosen"),
    [
        (
            sample("ggpoker.txt"),
            "Six-max/CO/Call BB three-bet",
            ["Six-max, 100 bb", "CO", "BB", "Three-bet pot"],
        ),
        (hand("first-damaged"), "Heads-up/BTN/Open", ["Heads-up, 100 bb", "SB", "BB", "Single-raised pot"]),
    ],
    ids=["six-max", "heads-up"],
)
def test_an_imported_hand_has_own_ranges_and_shows_in_quick_start(qtbot, window, text, stored, chosen):
    range_library().save(("Quick start", *stored.split("/")), "TT+")
    draft, page = paste(qtbot, window, text)
    start = page.quick_start
    assert draft.spot.deck.ranges[1] == Range.parse("TT+")
    assert chosen_in(start) == chosen
    start.pot_type.setCurrentText("Four-bet pot")
    draft.set("board", "2c2d2h")
    fill_in(qtbot, start)
    assert "four-bet" in draft.text("title")
    assert page.hand_ranges.isHidden()
    draft.undo()
    assert chosen_in(start) == chosen


def test_a_hands_own_game_is_solved_as_a_job_and_can_be_undone(qtbot, window):
    draft, page = paste(qtbot, window, hand("first-damaged"))
    before, notice = draft.table(), page.hand_ranges.notice
    assert notice.isVisible()
    assert "Heads-up, 100 bb" in notice.text()
    notice.buttons[0].click()
    assert "Preflop game" in [job.kind for job in window.workspace.scheduler.jobs]
    qtbot.waitUntil(lambda: "this hand's game" in notice.text(), timeout=120_000)
    solved = draft.table()
    assert ({key for key in before if before[key] != solved[key]}, notice.buttons) == ({"oop", "ip"}, [])
    draft.undo()
    assert draft.table() == before
    notice.buttons[0].click()
    assert draft.table() == solved
