"""Setting up a tournament: the switch, the tab, pasted lobbies, structures and their library."""

import json
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from gtodesk.model.draft import Draft, betting_spot, on_flop
from gtodesk.model.library import range_library, size_library, structure_library
from gtodesk.model.study import Study
from gtodesk.model.tournament_draft import Knockout, cash_changes, tournament_changes
from gtodesk.pages.setup.lobby_dialog import LobbyDialog
from gtodesk.pages.setup.page import SetupPage
from gtodesk.pages.setup.tournament_form import Standing
from gtosolver.batch import BatchRequest, parse_flops
from gtosolver.cards.cards import parse_cards
from gtosolver.game.icm import icm_values
from gtosolver.game.spot_file import parse_spot, spot_to_table, table_text
from tests.support.setup_page import choose, enter, fill_in, submit
from tests.support.window import RIVER, click

BUBBLE = {"stacks": [300, 500], "others": [150, 900], "prizes": [50, 30, 20]}
CURVES = {"stacks": [200, 300], "oop_curve": [[0, 0], [200, 40], [400, 66]], "ip_curve": [[0, 0], [500, 72]]}
LOBBY = (
    "Rank\tPlayer\tChips\tBounty\n1\tAnn\t90,000\t$8\n2\tBo\t55,000\t$6\n3\tCy\t35,000\t$4\n4\tDi\t15,000\t$2"
)


@pytest.fixture
def form(page, draft):
    draft.update({"stack": None, "tournament": BUBBLE})
    page.board.kind.button(True).click()
    return page.tournament


def figures(qtbot, form):
    qtbot.waitUntil(lambda: form.factors[0].text() != "…")
    return [
        (factor.text(), premium.text()) for factor, premium in zip(form.factors, form.premiums, strict=True)
    ]


def tab_names(page):
    return [page.tabs.tabText(index) for index in range(page.tabs.count()) if page.tabs.isTabVisible(index)]


def pasted(qtbot, form, text):
    QGuiApplication.clipboard().setText(text)
    form.others.paste()
    dialog = next(each for each in form.findChildren(LobbyDialog) if each.isVisible())
    qtbot.waitUntil(lambda: bool(dialog.lobby or dialog.problem.text()))
    return dialog


def pick_rows(dialog, *rows):
    for box, row in zip(dialog.rows, rows, strict=True):
        box.set_value(row)
        box.activated.emit(box.currentIndex())


def test_lists_with_three_decimals_read_back_after_an_edit(qtbot, form, draft):
    field = {"others": [150.125, 900], "bounties": [1, 1], "other_bounties": [1.125, 2]}
    draft.update({"chip": 0.001, "tournament": BUBBLE | field})
    before = draft.spot
    form.others.setPlainText(form.others.toPlainText() + " ")
    draft.set("tournament.other_bounties", form.other_bounties.text())
    assert draft.spot == before is not None
    form.others.setPlainText("12.500, 3.000")
    assert "write 12500 or 12.5." in form.others.problem


def test_a_bubble_takes_a_click_two_stacks_and_a_structure(qtbot, page, draft):
    form = page.tournament
    assert "Tournament" not in tab_names(page)
    click(qtbot, page.board.kind.button(True))
    assert (form.isVisible(), page.board.money["rake.rate"].isVisible()) == (True, False)
    assert betting_spot(draft).stack == 300  # The tree is shown before there are prizes.
    qtbot.keyClicks(page.focusWidget(), "200\t")
    qtbot.keyClicks(page.focusWidget(), "500")
    choose(form.structures.menu(), "Sit-and-go", "Bubble of 9")
    assert spot_to_table(draft.spot)["tournament"] == {**BUBBLE, "stacks": [200, 500], "others": [540, 260]}
    win, tie = (icm_values([own, 800 - own, 540, 260], [50, 30, 20])[0] for own in (500, 250))
    assert figures(qtbot, form)[0] == (f"{tie / (win - tie):.2f}", f"{tie / win - 0.5:+.1%}")
    assert form.cover.text() == "IP covers OOP by 300. The effective stack is 200."
    assert form.summary.text() == "4 left, 3 paid. The average stack is 400."
    assert page.validation_notice.text() == ""


def test_switching_back_and_forth_loses_nothing(qtbot, page, draft):
    draft.update({"rake.rate": "5%", "rake.cap": "3x"})
    cash, kind = draft.table(), page.board.kind
    kind.button(True).click()
    enter(qtbot, page.tournament.stacks[0], "120")
    qtbot.keyClicks(page.tournament.prizes, "65, 35")
    tournament = draft.table()
    assert draft.spot.stack == 120
    kind.button(False).click()
    assert (draft.spot_table(), page.sizes.isVisible()) == (cash, True)
    restored = Draft(json.loads(json.dumps(draft.table())))  # as it is autosaved
    restored.update(tournament_changes(restored))
    assert restored.table() == tournament
    draft.undo()
    assert (draft.table(), kind.value(), page.tournament.prizes.toPlainText()) == (tournament, True, "65, 35")
    draft.undo()
    assert page.tournament.prizes.toPlainText() == ""


def test_what_is_set_aside_changes_no_game_and_outlasts_other_edits():
    (draft := Draft({**RIVER, "stack": 300, "tournament": BUBBLE})).update({"stack": None})
    spot = draft.spot
    draft.update(cash_changes(draft))
    assert parse_spot(table_text(draft.table())) == Draft(RIVER).spot
    draft.replace(draft.spot)
    draft.replace(on_flop(draft.table(), parse_cards(RIVER["board"])))
    draft.update(tournament_changes(draft))
    assert draft.spot == spot
    draft.replace(Draft(RIVER).spot)  # as Restore the earlier inputs does
    draft.update(tournament_changes(draft))
    assert draft.spot == spot


def test_errors_show_at_their_fields_or_above_the_page(qtbot, page, form, draft):
    enter(qtbot, form.stacks[1], "x")
    enter(qtbot, form.others, "5,000,300")
    enter(qtbot, form.players, "2.5")
    invalid = [each.property("invalid") for each in (*form.stacks, form.others, form.prizes, form.players)]
    assert invalid == [False, True, True, False, True]
    assert form.problems["stacks"].text() == '"x" is not a number.'
    assert form.problems["lists"].text().startswith('Other stacks: "5,000,300" reads two ways')
    assert "whole number" in form.problems["generated"].text()
    assert (figures(qtbot, form), page.validation_notice.text()) == ([("–", "–")] * 2, "")
    page.tabs.setCurrentIndex(0)
    assert "(And 2 more.)" in page.validation_notice.text()
    click(qtbot, page.validation_notice.buttons[0])
    assert form.isVisible()


def test_a_file_with_rake_or_a_stack_can_be_mended(qtbot, page, form, draft):
    draft.update({"stack": 300, "rake.rate": "5%"})
    assert "not raked" in page.board.problem.text()
    enter(qtbot, page.board.money["rake.rate"], "")
    enter(qtbot, form.stacks[0], "250")
    assert draft.spot.stack == 250


def test_figures_come_from_a_worker_and_are_never_stale(qtbot, form, draft, monkeypatch):
    threads, measure = [], Standing.of
    monkeypatch.setattr(
        Standing, "of", lambda inputs: threads.append(threading.current_thread()) or measure(inputs)
    )
    before = figures(qtbot, form)
    draft.set("board", "Ks")
    assert form.factors[0].text() == before[0][0]
    draft.set("tournament.prizes", [1])
    assert form.factors[0].text() == "…"
    assert figures(qtbot, form) == [("1.00", "+0.0%")] * 2
    assert threads
    assert threading.main_thread() not in threads


@pytest.mark.parametrize(
    ("curve", "texts"),
    [
        ([[0, 0], [250, 9], [900, 9]], ("Endless", "Nothing to gain")),
        ([[0, 5], [800, 5], [900, 9]], ("None", "Nothing at stake")),
    ],
)
def test_a_factor_that_is_no_number_is_worded(qtbot, form, draft, curve, texts):
    draft.set("tournament", CURVES | {"oop_curve": curve})
    assert figures(qtbot, form)[0] == texts


def test_curves_are_shown_as_such_and_survive_editing(qtbot, show, workspace):
    draft = Draft({key: value for key, value in RIVER.items() if key != "stack"} | {"tournament": CURVES})
    page = show(SetupPage(workspace, Study(draft)), 1208, 626)
    form, curves = page.tournament, draft.spot.tournament.curves
    assert (form.curves.isVisible(), form.prizes.isVisible()) == (True, False)
    enter(qtbot, form.stacks[0], "150")
    page.board.kind.button(False).click()
    assert draft.spot.stack == 150
    page.board.kind.button(True).click()
    assert draft.spot.tournament.curves == curves
    fill_in(qtbot, page.quick_start)
    assert spot_to_table(draft.spot)["tournament"]["ip_curve"] == [[0, 0], [50, 72]]
    click(qtbot, form.curves.buttons[0])
    assert "Choose a structure" in form.problems["lists"].text()


def test_bounties_are_kept_while_they_are_off(qtbot, form, draft):
    form.knockout.button(Knockout.PLAIN).click()
    for field, text in zip((*form.bounties, form.other_bounties), ("5", "8", "$2, $3"), strict=True):
        enter(qtbot, field, text)
    assert (draft.spot.tournament.bounty_pool, draft.spot.tournament.is_progressive) == (18, False)
    form.knockout.button(Knockout.NONE).click()
    assert (draft.spot.tournament.bounty_pool, form.bounties[0].isVisible()) == (0, False)
    form.knockout.button(Knockout.PROGRESSIVE).click()
    assert (draft.spot.tournament.bounty_pool, draft.spot.tournament.is_progressive) == (18, True)


def test_a_field_is_generated_around_the_listed_stacks(qtbot, form):
    enter(qtbot, form.players, "200")
    assert "Give the average stack" in form.problems["generated"].text()
    enter(qtbot, form.average, "450")
    figures(qtbot, form)
    assert form.summary.text() == "200 left, 3 paid. The average stack is 450."


def test_a_pasted_payout_table_replaces_the_prizes_and_sheds_those_already_paid(qtbot, form, draft):
    assert not form.trim.isVisible()
    QGuiApplication.clipboard().setText("Place\tPrize\n1st\t$1,500\n2nd\t$900\n3-9\t$200\n")
    form.prizes.paste()
    assert "more prizes than players: 9 for 4" in form.problems["lists"].text()
    click(qtbot, form.trim)
    assert (draft.spot.tournament.prizes, form.trim.isVisible()) == ((1500, 900, 200, 200), False)


def test_a_played_hand_and_a_batch_keep_the_tournament(qtbot, page, draft):
    page.board.kind.button(True).click()
    choose(page.tournament.structures.menu(), "Satellite", "Near the bubble")
    typed, tournament = draft.get("tournament"), draft.spot.tournament
    submit(qtbot, page.review.line, "x b70 c")
    assert (draft.spot.line, draft.get("tournament"), draft.get("set_aside")) == (
        "x b70 c",
        typed,
        {"stack": 300},
    )
    draft.undo()
    request = BatchRequest.of(draft.table(), parse_flops("Qs Jh 2h"), 0.3, "flop")
    assert request.plan.spot.tournament == tournament


def test_a_long_list_of_bounties_is_shown_whole(form, draft):
    draft.update({"tournament.others": [100] * 9000, "tournament.other_bounties": [12.25] * 9000})
    assert form.other_bounties.text().count("12.25") == 9000


def test_a_lobby_is_not_used_until_the_two_players_are_named(qtbot, form, draft):
    before = draft.table()
    dialog = pasted(qtbot, form, LOBBY)
    assert (dialog.use.isEnabled(), draft.table()) == (False, before)
    pick_rows(dialog, 2, 2)
    assert (dialog.use.isEnabled(), "same row" in dialog.problem.text()) == (False, True)
    pick_rows(dialog, 2, 1)
    assert "very deep" in dialog.problem.text()
    enter(qtbot, dialog.big_blind, "1000")
    assert dialog.problem.text() == ""
    qtbot.keyClick(dialog.big_blind, Qt.Key.Key_Return)
    expected = {**BUBBLE, "others": [900, 150], "bounties": [4, 6], "other_bounties": [8, 2]}
    assert spot_to_table(draft.spot)["tournament"] == expected
    draft.undo()
    assert draft.table() == before


def test_the_two_are_found_by_name_or_by_stack(qtbot, form, draft):
    dialog = pasted(qtbot, form, "700\n500\n300\n90")
    assert [box.value() for box in dialog.rows] == [2, 1]
    dialog.use.click()
    assert draft.get("tournament") == {**BUBBLE, "others": [700, 90]}
    draft.set("names", ["di", "BTN"])
    dialog = pasted(qtbot, form, LOBBY)
    assert [box.value() for box in dialog.rows] == [3, None]
    dialog.reject()
    assert "could be" in pasted(qtbot, form, "Ann\t50\t7\nBo\t30\t9").problem.text()


def test_typing_the_two_among_the_others_gets_a_warning(qtbot, form):
    enter(qtbot, form.others, "300, 500, 150, 900")
    figures(qtbot, form)
    assert "count twice" in form.problems["lists"].text()


@pytest.mark.parametrize(
    ("big_blind", "stacks", "others"), [(10, [30, 50], [15, 90]), (None, [97.5, 162.5], [48.75, 292.5])]
)
@pytest.mark.parametrize("is_set_aside", [False, True])
def test_quick_start_keeps_a_tournament(qtbot, page, form, draft, big_blind, stacks, others, is_set_aside):
    draft.set("big_blind", big_blind)
    page.board.kind.button(not is_set_aside).click()
    fill_in(qtbot, page.quick_start)
    page.board.kind.button(True).click()
    assert spot_to_table(draft.spot)["tournament"] == {**BUBBLE, "stacks": stacks, "others": others}
    page.board.kind.button(False).click()
    assert draft.spot.money(draft.spot.stack) == 97.5


def test_an_own_structure_is_kept_in_a_file_of_its_own_and_scaled(qtbot, page, form, draft, answers):
    answers.give("Club/Friday")
    choose(form.structures.menu(), "Save this one")
    qtbot.waitUntil(lambda: ("Club", "Friday") in page.saved_structures.items)
    assert page.library.structures.tree.current.text(1) == "4 left, 3 paid"
    assert [each.file.exists() for each in (structure_library(), range_library(), size_library())] == [
        1,
        0,
        0,
    ]
    draft.update({"pot": 200, "tournament": {"stacks": [600, 1000]}})
    choose(form.structures.menu(), "My structures", "Club", "Friday")
    assert draft.spot.tournament.others == (300, 1800)
    draft.replace(RIVER)
    click(qtbot, page.library.structures.save)
    assert "cash game" in page.library.structures.tree.notice.text()
    click(qtbot, page.library.structures.load)
    assert (draft.spot.tournament.others, form.isVisible()) == ((117, 700), True)
