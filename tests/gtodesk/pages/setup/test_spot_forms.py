import pytest
from PySide6.QtCore import QLocale

from gtodesk.pages.setup.sizes_form import SizesForm
from gtodesk.pages.setup.spot_forms import BoardPanel
from gtosolver.cards.cards import cards_text, parse_cards
from gtosolver.game.spot_file import spot_text
from gtosolver.game.tree import BettingTree
from tests.support.setup_page import choose, enter, pick
from tests.support.window import click


@pytest.fixture
def board(show, draft):
    return show(BoardPanel(draft), 700, 130)


@pytest.fixture
def sizes(show, draft):
    draft.set("board", "Ks9h5d")
    return show(SizesForm(draft))


def test_the_flop_is_sorted_and_later_cards_keep_their_order(qtbot, board, draft):
    click(qtbot, board.clear)
    assert "three to five cards" in board.problem.text()
    pick(qtbot, board.picker, "2c Jh 7d 3s As 8c")
    assert board.field.text() == "Jh 7d 2c 3s As"
    pick(qtbot, board.picker, "As")
    assert draft.spot.deck.board == parse_cards("Jh7d2c3s")
    click(qtbot, board.random)
    assert len(board.picker.picked) == len(draft.spot.deck.board) == 3
    assert not board.question.isVisible()


def test_late_cards_can_be_followed_from_the_flop(qtbot, board, draft):
    assert board.question.isVisible()
    assert board.street.button(False).text() == "the river"
    click(qtbot, board.street.button(True))
    assert (cards_text(draft.spot.deck.board), cards_text(draft.spot.runout)) == ("Ks9h5d", "4c2s")
    enter(qtbot, board.field, "qs jh 2h 10d")
    assert board.field.text() == "qs jh 2h 10d"
    assert (draft.spot.first_street, cards_text(draft.spot.runout)) == (0, "Td")
    click(qtbot, board.street.button(False))
    assert (draft.spot.first_street, draft.spot.runout) == (1, ())


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("board", "KsKs2c", "appears twice"),
        ("pot", "5,5", "decimal point"),
        ("stack", "-3", "above 0"),
        ("chip", "tiny", "Smallest chip, under Advanced: "),
        ("rake.rate", "120%", "under 100%"),
    ],
)
def test_bad_input_stays_in_its_field_with_the_cause(qtbot, board, draft, key, text, message):
    field = board.money.get(key, board.field)
    enter(qtbot, field, text)
    assert (field.text(), field.property("invalid"), draft.spot) == (text, True, None)
    assert message in board.problem.text()
    draft.undo()
    assert draft.spot is not None
    assert not board.problem.isVisible()


def test_money_and_rake_reach_the_spot(qtbot, board, draft):
    for key, text in (("chip", "0.1"), ("pot", "5.5"), ("rake.rate", "5%"), ("rake.cap", "3")):
        enter(qtbot, board.money[key], text)
    assert (draft.spot.pot, draft.spot.rake.taken_from(100), draft.spot.rake.taken_from(1000)) == (55, 5, 30)


def test_a_street_without_bets_or_raises_is_pointed_out(qtbot, sizes):
    assert "Nobody can bet on the flop" in sizes.problem.text()
    enter(qtbot, sizes.fields["flop.bet"], "33")
    enter(qtbot, sizes.fields["turn.bet"], "a")
    assert sizes.problem.text().startswith("Nobody can raise on the flop")
    enter(qtbot, sizes.fields["flop.raise"], "3x")
    assert not sizes.problem.isVisible()
    enter(qtbot, sizes.fields["flop.bet"], "3x")
    assert sizes.problem.text().startswith("Flop bet: ")


def test_players_get_sizes_of_their_own_and_share_them_again(qtbot, sizes, draft):
    choose(sizes.options.menu(), "Give each player")
    assert not sizes.fields["river.bet"].isVisible()
    assert sizes.fields["river.oop_bet"].text() == "50%"
    enter(qtbot, sizes.fields["river.oop_bet"], "")
    assert [len(bets) for bets in draft.spot.sizes[2].bets] == [0, 1]
    choose(sizes.options.menu(), "Use IP's sizes")
    assert draft.get("river") == {"bet": "50%", "raise": "allin"}


def test_a_ticked_box_lets_oop_lead_that_street_and_no_other(qtbot, sizes, draft):
    draft.update({"stack": 5000, "flop.bet": "50%", "turn.bet": "50%"})
    lines = {"flop": "", "turn": "x b50 c", "river": "x b50 c x b100 c"}

    def actions(line):
        node = BettingTree(draft.spot).root
        for word in line.split():
            node = node.children[[each.word for each in node.actions].index(word)].past_deals()
        return [each.word for each in node.actions]

    for street in (*lines, *lines):
        sizes.leads[street].click()
        ticks = [box.isChecked() for box in sizes.leads.values()]
        assert [len(actions(line)) > 1 for line in lines.values()] == ticks
        assert any(ticks) == (street != "river" or not draft.has("flop.oop_bet"))
        assert (actions("x"), actions("x x")) == (["x", "b50"], ["x", "b50"])
        assert sizes.fields["flop.bet"].isVisible()
    enter(qtbot, sizes.fields["turn.donk"], "25%")
    assert actions(lines["turn"]) == ["x", "b50"]  # a quarter of 200


def test_the_lead_follows_the_first_street_and_says_when_an_all_in_remains(sizes, draft):
    draft.update({"board": "Ks9h5d4c2s", "stack": 120, "rules.add_all_in": "150%"})
    assert [box.isEnabled() for box in sizes.leads.values()] == [False, False, True]
    sizes.leads["river"].click()
    assert [each.label for each in BettingTree(draft.spot).root.actions] == ["Check", "All-in 120"]
    assert "still lead all-in" in sizes.problem.text()


def test_imported_rules_are_shown_and_can_be_turned_off(sizes, draft):
    draft.set("rules.all_in_above", "67%")
    assert "all_in_above = 67%" in sizes.imported.text()
    choose(sizes.options.menu(), "Turn off the imported")
    assert draft.spot.rules.all_in_above is None


def test_a_german_locale_saves_the_same_text(qtbot, show, draft):
    texts = []
    for locale in (QLocale("de_DE"), QLocale("en_GB")):
        QLocale.setDefault(locale)
        try:
            draft.update({"chip": 0.01, "pot": 1, "oop": "KQs:0.5"})
            enter(qtbot, show(BoardPanel(draft)).money["pot"], "5.5")
            texts.append(spot_text(draft.spot))
        finally:
            QLocale.setDefault(QLocale.system())
    assert texts[0] == texts[1]
    assert {"pot = 5.5", 'oop = "KQs:0.5"'} <= set(texts[0].splitlines())
