import csv
import re
import shutil
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QScrollArea

from gtodesk.model import storage
from gtodesk.model.labels import Labels
from gtodesk.model.preferences import Units, preferences
from gtodesk.pages.explore.page import ViewMode
from gtosolver.batch import reports_folder
from gtosolver.cards.cards import CELL_NAMES, CELL_OF_COMBO, cards_text
from gtosolver.cards.decks import IP, OOP
from gtosolver.io.session import PreflopSession, Session, open_session, open_solution, save_session
from gtosolver.io.store import SolveStore
from gtosolver.solution.view import StrategyOrigin
from gtosolver.training import FlopHand, OpenSolutions, common_sources, preflop_trainer
from gtosolver.training.drills import DrillScope
from gtosolver.training.history import LossUnit, TrainingHistory, leak_report
from tests.support.batches import LATER_SIZES, SPOT
from tests.support.solved import DATA, RIVER, TOY, TURN
from tests.support.tournaments import on_bubble, prize
from tests.support.training import open_source, save_quick, save_solved, short_game
from tests.support.window import PATIENCE, centre_of_hand, click, pick_item, press, type_into


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drills")
    spots = {"river": (RIVER, "river"), "turn": (TURN, "turn"), "toy": (TOY, "river")}
    return {name: save_solved(table, folder / f"{name}.gto", keep) for name, (table, keep) in spots.items()}


@pytest.fixture
def user(qtbot, window, answers):
    user = User(qtbot, window, answers)
    yield user
    if user.page is not None:
        user.page.controller.dismiss()


class User:
    def __init__(self, qtbot, window, answers):
        self.qtbot, self.window, self.answers, self.page = qtbot, window, answers, None

    def visit(self):
        self.window.show_page("trainer")
        self.page = self.window.page()
        self.page.controller.seed = 1
        return self.page

    def open(self, path):
        page = self.visit()
        self.answers.give(path)
        self.more("Session file…")
        self.wait(lambda: page.picker.source.path == path)
        return page

    def more(self, *texts):
        menu = self.page.picker.menu
        menu.aboutToShow.emit()
        for text in texts:
            action = next(each for each in menu.actions() if each.text() == text)
            menu = action.menu()
        action.trigger()

    def wait(self, condition):
        self.qtbot.waitUntil(condition, timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: not (self.page.play.is_busy or self.page.paint.is_busy))

    def press(self, keys):
        press(self.qtbot, self.window, keys)
        self.settle()

    def start(self):
        click(self.qtbot, self.page.start_button)
        self.settle()


def test_whole_hands_are_played_by_keyboard_and_recorded(user, files, tmp_path):
    page, made = user.open(files["turn"]), []
    play = page.play
    page.options.repeats.setChecked(False)  # repeats are left out of the progress
    user.start()
    for _ in range(6):
        while play.hand.share_won is None:
            if (view := play.hand.view) is None:
                user.press("Space")
                continue
            assert [tile.label for tile in play.bar.buttons if tile.isVisible()] == [
                Labels.of(view).action(a) for a in view.actions
            ]
            user.press("C" if len(made) % 2 else "2")
            made.append(verdict := play.grade_card.graded[1])
            assert verdict.view is view
            assert verdict.action == (1 if len(made) % 2 or view.node.to_call else 0)
        user.press("2")
        assert play.hand.share_won is not None
        user.press("Space")
    assert {verdict.view.origin for verdict in made} == {StrategyOrigin.SOLVED, StrategyOrigin.RESOLVED}
    assert play.score_line.text().startswith("6 hands")
    user.wait(lambda: leak_report(TrainingHistory(), LossUnit.POTS).decisions == len(made))

    page.tabs.setCurrentWidget(page.progress)
    user.wait(lambda: page.progress.report is not None)
    lost = sum(verdict.loss for verdict in made)
    assert page.progress.stats.tiles["EV loss"].value.text() == f"{lost / 6:,.2f} pots/100"
    assert {leak.name for leak in page.progress.streets.leaks} == {"Turn", "River"}
    user.answers.give(table := tmp_path / "results.csv")
    click(user.qtbot, page.progress.export_button)
    user.wait(table.exists)
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert sorted(row["grade"] for row in rows) == sorted(verdict.grade.value for verdict in made)


@pytest.mark.quick
def test_play_pauses_only_on_mistakes_and_the_node_opens_in_the_explorer(user, files):
    page = user.open(files["river"])
    play, options = page.play, page.options
    type_into(user.qtbot, options.line, "b5")
    assert not page.start_button.isEnabled()
    assert "b5" in options.line.error.text()
    type_into(user.qtbot, options.line, "b50")
    pick_item(options.category, "Set")
    options.scope.button(DrillScope.DECISION).click()
    options.mistakes_only.setChecked(True)
    options.rolls.setChecked(True)
    user.start()
    first = play.hand
    user.press(str(first.graded(0, is_rolled=True).best + 1))
    assert play.graded[1].roll == first.roll
    user.wait(lambda: play.hand.view is not None)
    assert play.range.figure is None
    user.press("F")
    assert play.graded[1].grade.value == "Blunder"
    assert not play._auto_deal.isActive()

    for _ in range(2):
        user.visit()
        user.press("E")
        user.wait(lambda: user.window.page_key == "explore")
    study = user.window.workspace.current
    assert (study.path, study.line, len(user.window.workspace.studies)) == (files["river"], "b50", 2)
    explorer = user.window.page()
    assert explorer.selection.options.pinned == "55"

    explorer.set_mode(ViewMode.RUNOUTS)
    explorer.selection.choose(player=OOP)
    explorer.selection.filter_by(action=0)
    user.visit()
    user.press("E")
    user.wait(lambda: user.window.page_key == "explore" and explorer.selection.view is not None)
    assert (explorer.mode, explorer.selection.player) == (ViewMode.HANDS, IP)
    assert explorer.selection.filtered() is None


def test_an_open_solve_is_drilled_against_a_model_until_it_is_closed(user, files):
    workspace = user.window.workspace
    study = workspace.open_solution(open_solution(files["river"]), "Mine")
    page = user.visit()
    assert page.picker.choice.currentText() == "Mine  (open)"
    pick_item(page.options.opponent_box, "Folds too much")
    pick_item(page.options.seat, "IP")
    user.start()
    user.press("2")
    user.press("E")
    user.wait(lambda: workspace.current is not study)
    hand, verdict = page.play.graded
    shown = workspace.current.solve.runner.view(workspace.current.line).result(30)
    assert (hand.seat, "against Folds too much" in workspace.current.title) == (IP, True)
    assert shown.action_ev[:, verdict.hand] == pytest.approx(verdict.evs, abs=1e-3)
    workspace.close(study)
    assert page.play.trainer is None


@pytest.mark.parametrize(
    ("kind", "name", "opponent"),
    [
        ("plain", "GTO", "GTO"),
        ("model", "Max exploit", "the model"),
        ("exploit's file", "Fixed strategy", "the fixed strategy"),
        ("exploit's tab", "Fixed strategy", "the fixed strategy"),
        ("locks", "Locked solve", "the locked solve"),
    ],
)
def test_only_gto_is_called_gto(user, files, tmp_path, kind, name, opponent):
    path = files["river"]
    if kind == "locks":
        locks = [{"line": "", "hands": "AA", "play": {"x": 1}}]
        path = save_solved({**RIVER, "lock": locks}, tmp_path / "locked.gto")
    elif "exploit" in kind:
        source, path = open_source(path), tmp_path / "exploit.gto"
        with OpenSolutions(source, source.opponents[0]) as solutions:
            solutions.run(*source.weights, IP, lambda it: save_session(Session({}, it), path))
    if kind == "exploit's tab":
        user.window.workspace.open_solution(open_solution(path), "Mine")
    page = user.visit() if kind == "exploit's tab" else user.open(path)
    if kind == "model":
        pick_item(page.options.opponent_box, "Folds too much")
    assert page.picker.about.text().startswith("Max exploit by IP") == ("exploit" in kind)
    assert f"Play against {opponent}" in [each.text() for each in page.play.findChildren(QLabel)]
    user.start()
    user.press("1")
    card = page.play.grade_card
    assert (card.captions[0], name.lower() in card.prompt.lower()) == (name, True)
    page.tabs.setCurrentWidget(page.paint)
    user.start()
    user.press("Return")
    said = [each.text() for each in page.findChildren(QLabel)] + [page.options.opponent_box.currentText()]
    assert f"EV loss against {opponent}" in said
    assert any(re.search("(?<!not )(?<!not plain )GTO", each) for each in said) == (kind == "plain")
    page.tabs.setCurrentWidget(page.past)
    user.wait(lambda: bool(page.past.hands))
    assert page.past.rows.headerItem().text(6) == "Best"
    assert ("max exploit of “Folds too much”" in page.past.rows.topLevelItem(0).text(7)) == (kind == "model")


def test_a_river_decision_keeps_its_keys_its_units_and_its_board(user, tmp_path):
    preferences.units = Units.MONEY
    page = user.open(save_solved({**TURN, "big_blind": 2}, tmp_path / "cash.gto"))
    pick_item(page.options.street, "River")
    user.start()
    while page.play.hand.graded(worst := int(page.play.hand.graded(0).evs.argmin())).grade.is_right:
        page.play.deal()
        user.settle()
    for box in (page.picker.choice, page.options.seat):
        box.setFocus()
        box.showPopup()
        user.qtbot.keyClick(box.view(), Qt.Key.Key_Escape)
        user.wait(lambda: user.window.focusWidget() is page.play)
    hand = page.play.hand
    user.press(str(worst + 1))
    assert page.play.score_line.text().endswith(" bb/100")
    assert page.play.grade_card.accessibleName().endswith(" bb")
    page.tabs.setCurrentWidget(page.past)
    user.wait(lambda: bool(page.past.hands))
    assert (len(hand.board), page.past.rows.topLevelItem(0).text(4)) == (5, f"River {cards_text(hand.board)}")


def test_the_list_has_room_for_the_depth_of_every_common_game(user):
    box = user.visit().picker.choice
    QApplication.processEvents()
    assert max(box.fontMetrics().horizontalAdvance(it.title) for it in common_sources()) < box.width() - 40


@pytest.mark.parametrize(("name", "hand"), [("river", "AA"), ("toy", None)])
def test_a_range_is_painted_and_compared(user, files, name, hand):
    page = user.open(files[name])
    paint = page.paint
    page.tabs.setCurrentWidget(paint)
    pick_item(page.options.seat, "OOP")
    user.start()
    hand = hand or paint.painting.solved.ranges[OOP].names[0]
    user.press("2")
    paint.frequency.setValue(40)
    for _ in range(2):
        user.press("Backspace")
        assert not paint.painting.strategy[1].any()
        user.qtbot.mouseClick(paint.grid, Qt.MouseButton.LeftButton, pos=centre_of_hand(paint.grid, hand))
    assert set(paint.painting.strategy[1]) == {0, 0.4}
    assert not paint.grid.grab().isNull()
    user.press("Return")
    assert paint.comparison.isVisible()
    assert paint.adapted_loss.low > 0.01
    shown = map(float, paint.stats.tiles["EV loss if they adapt"].value.text().split("±"))
    assert list(shown) == pytest.approx([paint.adapted_loss.ev, paint.adapted_loss.margin], abs=0.01)
    user.press("Return")
    assert paint.grid.isVisible()


def test_a_session_that_has_moved_is_located_again(user, files, tmp_path):
    source = open_source(files["river"])
    TrainingHistory().remember(source.key, "old", tmp_path / "old.gto")
    page = user.visit()
    user.wait(lambda: page.picker.choice.count() == 2)
    pick_item(page.picker.choice, "old  (session)")
    user.wait(lambda: "no longer there" in page.notice.text())
    user.answers.give(files["turn"], moved := shutil.copy(files["river"], tmp_path / "new.gto"))
    click(user.qtbot, page.notice.buttons[0])
    user.wait(lambda: "another spot" in page.notice.text())
    click(user.qtbot, page.notice.buttons[0])
    user.wait(lambda: [known.path for known in TrainingHistory().known()] == [moved])
    assert page.picker.choice.currentText() == "new  (session)"

    moved.unlink()
    user.start()
    assert [button.text() for button in page.notice.buttons if button.isVisible()] == ["Locate…"]


def test_a_hand_of_a_session_that_was_saved_over_does_not_open_in_the_explorer(user, files, tmp_path):
    page = user.open(path := shutil.copy(files["river"], tmp_path / "drilled.gto"))
    user.start()
    save_solved(TOY, path)
    page.controller.explore(page.play.hand)
    user.wait(lambda: "drilled.gto now holds another spot" in page.notice.text())
    assert user.window.page_key == "trainer"


def test_damaged_results_are_told_of_and_training_goes_on(user, files):
    path = TrainingHistory().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"rubbish" * 100)
    page = user.open(files["toy"])
    user.wait(lambda: "trainer-damaged-1.sqlite" in page.controller.notice.text())
    user.start()
    user.press("1")
    assert not page.grab().isNull()
    user.wait(lambda: leak_report(TrainingHistory(), LossUnit.POTS) is not None)


def test_a_quick_session_is_drilled_and_says_so(user, tmp_path, quick_for_all):
    page = user.open(save_quick({**SPOT, **LATER_SIZES, "board": "Qh7h2h"}, tmp_path / "quick.gto"))
    assert "Grades rest on a quick solve" in page.picker.about.text()
    user.start()
    streets = set()
    while len(streets) < 3:
        if page.play.hand.view is None:
            user.press("Space")
            continue
        user.press("C")
        streets.add(page.play.graded[1].view.node.street)
        assert "quick solve" in page.play.grade_card.accessibleDescription().lower()


def test_a_tournament_is_drilled_in_its_own_units(user, tmp_path):
    preferences.units = Units.MONEY
    page = user.open(save_solved(on_bubble(), tmp_path / "bubble.gto"))
    assert page.picker.about.text() == "Pot 100, stacks 300 and 500, by ICM"
    page.options.line.setText("b50 a300")
    user.start()
    assert page.play.poker_table.shown.headline.endswith(f"needs {prize(250) / prize(700):.0%} (chips: 36%)")
    user.press("f")
    assert page.play.poker_table.shown.headline == f"You fold: -50 · prize EV ${prize(250):.3f}"
    page.tabs.setCurrentWidget(page.progress)
    user.wait(lambda: "chips of equal worth: 1 of 1 decisions" in page.progress.caveats.text())


@pytest.fixture
def short_file(tmp_path):
    game = PreflopSession(short_game().game.table, short_game())
    save_session(Session({}, preflop=game), path := tmp_path / "short.gto")
    return path


def test_a_common_game_is_drilled_at_once_and_a_blunder_is_replayed_later(user):
    page = user.visit()
    play, options = page.play, page.options
    assert page.picker.choice.currentText() == "Six-max, 100 bb"
    user.more("Preflop: heads-up", "20 bb")
    options.scope.button(DrillScope.DECISION).click()
    pick_item(options.facing, "An open")
    pick_item(options.seat, "BB")
    user.start()
    while play.hand.graded(0).grade.value != "Blunder":
        user.press(str(play.hand.graded(0).best + 1))
        user.press("Space")
    assert play.range.figure is None
    user.press("F")
    hand, decision = play.graded
    assert (play.range.figure.highlight, hand.position.state.facing) == (hand.name(1), "open")
    assert play.score_line.text().endswith(" bb/100")
    user.wait(lambda: len(TrainingHistory().past_hands(only_misses=True)) == 1)

    user.more("Preflop: heads-up", "10 bb")
    page.tabs.setCurrentWidget(page.past)
    page.past.which.button(True).click()
    user.wait(lambda: len(page.past.hands) == 1)
    cells = [page.past.rows.topLevelItem(0).text(column) for column in range(6)]
    assert cells == ["Blunder", f"{round(decision.loss, 2):g} bb", "BB", hand.name(1), "Preflop", "Fold"]
    click(user.qtbot, page.past.replay_button)
    user.settle()
    assert page.picker.choice.currentText() == "Heads-up, 20 bb"
    assert (play.hand.name(1), play.hand.view.line) == (hand.name(1), hand.view.line)
    page.tabs.setCurrentWidget(page.progress)
    user.wait(lambda: [leak.name for leak in page.progress.streets.leaks] == ["Preflop"])
    assert page.progress.stats.tiles["EV loss"].value.text().endswith("bb/100")


def test_a_whole_hand_is_graded_while_its_flop_is_solved_which_can_be_cancelled(
    user, short_file, monkeypatch
):
    may_solve, solve = threading.Event(), preflop_trainer.solve_quickly

    def held_back(*args, progress, **options):
        while not may_solve.wait(0.01):
            progress.check()
        return solve(*args, progress=progress, **options)

    monkeypatch.setattr(preflop_trainer, "solve_quickly", held_back)
    page = user.open(short_file)
    play = page.play
    page.options.repeats.setChecked(False)
    page.options.line.setText("r2")
    user.start()
    press(user.qtbot, user.window, "C")
    user.wait(lambda: play.graded is not None and play.job_bar.isVisible())
    assert (len(play.hand.board), play.bar.go_on_button.label) == (3, "Go on")
    click(user.qtbot, play.job_bar.progress.cancel_button)
    assert play.bar.go_on_button.label == "Next hand"

    may_solve.set()
    user.press("Space")
    dealt = play.hand
    user.press("C")
    user.press("Space")
    assert isinstance(play.hand, FlopHand)
    assert play.hand.name(play.hand.seat) == dealt.name(1)
    user.press("C")
    user.press("E")
    user.wait(lambda: user.window.page_key == "explore")
    assert user.window.workspace.current.solve.spot.deck.board == dealt.runout[:3]


def test_a_preflop_range_is_painted_and_every_tab_fits_a_small_window(user):
    page = user.visit()
    user.window.setMinimumSize(1, 1)
    user.window.resize(910, 512)
    user.wait(lambda: page.width() < 910)
    area = page.parentWidget()
    while not isinstance(area, QScrollArea):
        area = area.parentWidget()

    def assert_fits():
        QApplication.processEvents()
        user.wait(lambda: not area.horizontalScrollBar().maximum() + area.verticalScrollBar().maximum())

    pick_item(page.options.seat, "BTN")
    pick_item(page.options.facing, "Nothing: first in")
    user.start()
    user.press("F")
    assert_fits()
    assert not page.options.isVisible()
    click(user.qtbot, page.choices_button)
    assert page.options.isVisible()
    assert_fits()
    for tab in (page.past, page.progress, paint := page.paint):
        page.tabs.setCurrentWidget(tab)
        assert_fits()
    user.start()
    folding = paint.painting.loss
    user.qtbot.mouseClick(paint.grid, Qt.MouseButton.LeftButton, pos=centre_of_hand(paint.grid, "AA"))
    user.press("Return")
    assert paint.comparison.isVisible()
    assert (paint.painting.strategy[1].sum(), paint.painting.loss < folding) == (6, True)
    assert_fits()


def test_stored_solves_and_reports_are_offered(user, files):
    page = user.visit()
    user.more("Reports…")
    user.wait(lambda: page.notice.text() == "There are no reports yet.")
    folder = shutil.copytree(min(DATA.glob("**/batch.json")).parent, reports_folder() / "Sizes" / "one")
    user.answers.give("Sizes / one")
    user.more("Reports…")
    user.wait(lambda: page.picker.source.path == folder)
    SolveStore().add(open_solution(files["river"]))
    user.answers.give("Ks 8d 5c 3h 2d, OOP vs IP")
    user.more("Stored solves…")
    user.wait(lambda: page.picker.choice.currentText() == "Ks 8d 5c 3h 2d, OOP vs IP  (stored)")
    user.start()
    assert page.play.hand.view is not None


def test_a_preflop_decision_opens_on_the_preflop_page(user):
    page = user.visit()
    user.more("Preflop: heads-up", "20 bb")
    page.options.line.setText("r2")
    pick_item(page.options.seat, "BB")
    user.start()
    user.press("F")
    for _ in range(2):
        user.visit()
        user.press("E")
        user.wait(lambda: user.window.page_key == "preflop" and user.window.page().selection.view is not None)
    selection, hand = user.window.page().selection, page.play.graded[0]
    assert (selection.view.line, selection.view.game, len(user.window.workspace.studies)) == (
        "r2",
        hand.game,
        2,
    )
    assert selection.pinned == CELL_NAMES[CELL_OF_COMBO[hand.holdings[1]]]


def test_the_preflop_solution_of_an_open_tab_is_drilled_even_after_it_closes(user, short_file):
    workspace = user.window.workspace
    study = workspace.add(storage.study_of_session(workspace, open_session(short_file)))
    page = user.visit()
    assert page.picker.choice.currentText() == "Heads-up, 8 bb  (open)"
    page.options.scope.button(DrillScope.DECISION).click()
    user.start()
    assert page.play.hand.solution is study.preflop.solution
    workspace.close(study)
    user.visit()
    user.press("1")
    assert (page.play.score.grades.total(), page.picker.choice.currentText()) == (1, "Heads-up, 8 bb")
