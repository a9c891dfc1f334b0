from PySide6.QtCore import Qt

from gtosolver.simplify import RulesFound
from gtosolver.training import Grade, RuleSource, TrainingHistory
from tests.support.window import PATIENCE, RIVER, click, open_table, pick_item

LOCKS = [
    {"name": "Simple rules", "line": "", "hands": "99+", "play": {"b50": 1}},
    {"name": "Simple rules", "line": "", "hands": "AK,QJs,87s", "play": {"x": 1}},
]


def dealt(qtbot, play):
    qtbot.waitUntil(lambda: bool(play.hand and play.hand.view and not play.is_busy), timeout=PATIENCE)
    return play.hand


def act(qtbot, play, action):
    click(qtbot, play.bar.buttons[action])
    qtbot.waitUntil(lambda: not play.is_busy, timeout=PATIENCE)
    return play.graded[1].grade


def test_drill_it_deals_the_rules_that_are_on_show(qtbot, window):
    open_table(window, RIVER)
    window.show_page("simplify")
    window.page().switch.button(RulesFound).click()
    rules = window.page().rules
    rules.most.setValue(2)
    rules.find_rules()
    qtbot.waitUntil(lambda: rules.shown is not None, timeout=PATIENCE)
    rules.drill_button.click()
    play = window.page().play
    hand = dealt(qtbot, play)
    assert hand.decision.rules == rules.shown.rules
    assert not play.rule_card.rows
    assert act(qtbot, play, hand.view.node.action_index(hand.rule.play[0][0])).is_right
    assert hand.rule.text in play.rule_card.accessibleName()
    assert play.score_line.text() == "1 hand · 100% right"
    window.workspace.scheduler.cancel_all()
    qtbot.waitUntil(lambda: not window.workspace.scheduler.jobs, timeout=PATIENCE)
    for cache in tuple(window.workspace.scheduler.caches):
        cache.close()


def test_a_tabs_locked_rules_are_drilled_and_only_their_mistakes_are_kept(qtbot, window):
    open_table(window, {**RIVER, "oop": "99+,AK,QJs,87s", "title": "Mine", "lock": LOCKS})
    window.show_page("trainer")
    page, play = window.page(), window.page().play
    choice = page.picker.choice
    pick_item(choice, next(text for text in map(choice.itemText, range(choice.count())) if "Rules" in text))
    source = page.picker.source
    assert isinstance(source, RuleSource)
    page.tabs.setCurrentWidget(page.paint)
    page.start()
    hand = dealt(qtbot, play)
    assert play.empty._title.text() == "Play by simple rules"
    qtbot.keyClick(play, Qt.Key.Key_R)
    assert [row.rule.play for row in play.rule_card.rows] == ["bet 50%", "check"]
    name = hand.name(hand.seat)
    assert act(qtbot, play, 0 if name[0] == name[2] else 1) is Grade.MISTAKE
    qtbot.waitUntil(lambda: [miss.hand for miss in TrainingHistory().misses(source.key, "")] == [name])
    assert TrainingHistory().past_hands() == []
    play.go_on()
    dealt(qtbot, play)
    assert play.rule_card.graded is None
