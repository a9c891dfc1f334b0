from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gtodesk.figures.chart_book import ChartBook
from gtodesk.figures.picture import Picture
from gtodesk.figures.study_sheet import PAPER
from gtodesk.model import storage
from gtodesk.model.library import range_library
from gtodesk.model.preflop_study import PreflopWork, Solved
from gtodesk.pages.preflop import page as preflop_page
from gtodesk.pages.preflop.exporting import ChartBookDialog
from gtodesk.window.solve_controller import KEEP
from gtosolver import preflop
from gtosolver.cards import Range, parse_cards
from gtosolver.game import table_text
from gtosolver.io import open_session, save_session
from gtosolver.preflop.solution import RefinedFlop
from gtosolver.reports import chart_lines
from tests.support.explorer import choose_entry
from tests.support.pictures import page_texts
from tests.support.window import (
    PATIENCE,
    RIVER,
    centre_of_hand,
    click,
    open_table,
    pick_item,
    press,
    solve,
    type_into,
)

SHIPPED = {"preflop": {"players": 2, "stacks": 10}}
OWN = {"preflop": {"players": 2, "stacks": 9, "push_fold": True}}


class Player:
    """Drives the Preflop page of the current tab."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.study = qtbot, window, window.workspace.current
        window.show_page("preflop")
        self.page, self.part = window.page(), self.study.preflop

    def settle(self):
        def is_current():
            view = self.page.selection.view
            return view is not None and view.has_values and not self.part.job and not self.part.is_stale

        self.qtbot.waitUntil(is_current, timeout=PATIENCE)
        return self.page.selection.view

    def solve(self, table=None):
        if table:
            self.part.draft.edit(table)
        click(self.qtbot, self.window.run_bar.solve_button)
        return self.settle()

    def take(self, *labels):
        steps = self.page.strip.steps
        for label in labels:
            action = [each.split()[0] for each in steps.box_of(steps.current).step.labels].index(label)
            self.qtbot.mouseClick(steps, Qt.MouseButton.LeftButton, pos=steps.point_of(steps.current, action))
        return self.settle()

    def export(self, *path):
        choose_entry(self.page.menu, *path)

    def go_to_flop(self):
        click(self.qtbot, self.page.flop_button)
        picker = QApplication.activeModalWidget()
        for card in parse_cards("As Ad Ah"):
            picker.cards.card_clicked.emit(card)
        picker.buttons["Go to the flop"].click()
        self.qtbot.waitUntil(lambda: self.window.page_key == "explore")
        return self.window.workspace.current


@pytest.fixture
def player(qtbot, window, monkeypatch):
    monkeypatch.setattr(preflop_page, "FIRST_GAME", SHIPPED)
    monkeypatch.setattr(preflop, "solve_preflop", partial(preflop.solve_preflop, deals=20_000))
    player = Player(qtbot, window)
    player.settle()
    return player


def test_a_shipped_game_opens_at_once_is_no_unsaved_work_and_exports(qtbot, player, answers, tmp_path):
    page = player.page
    pick_item(page.picker.stacks, "20 bb")
    assert player.settle().game.title == "Heads-up, 20 bb"
    assert not player.study.is_modified
    assert not player.window.run_bar.solve_button.isEnabled()
    view = player.take("Raise")
    qtbot.mouseClick(page.grid, Qt.MouseButton.LeftButton, pos=centre_of_hand(page.grid, "AA"))
    qtbot.waitUntil(lambda: len(page.hands.rows) == 2)
    assert page.hands.figure.title == "BB hands"
    assert page.hands.rows.column("Fold")[1] < 0.01
    player.export("BB call range", "Copy for Pio")
    assert Range.parse(QApplication.clipboard().text()) == view.range_of(1, 1)
    answers.give("Mine/Open")
    player.export("SB range", "Save to the library")
    qtbot.waitUntil(lambda: range_library().items().get(("Mine", "Open")) == view.range_of(0).text())
    player.export("All charts")
    dialog = player.window.findChild(ChartBookDialog)
    qtbot.waitUntil(dialog.save_button.isEnabled)
    answers.give(path := tmp_path / "charts.pdf")
    dialog.save()
    qtbot.waitUntil(path.exists, timeout=PATIENCE)
    assert path.read_bytes().startswith(b"%PDF")
    player.take("All-in", "Call")
    assert "showdown all-in" in page.notice.text()
    assert not page.flop_button.isEnabled()


def test_the_form_shows_errors_at_their_fields_refuses_a_huge_tree_and_undoes(qtbot, player):
    form, draft = player.page.form, player.part.draft
    player.page.tabs.setCurrentWidget(form)
    type_into(qtbot, form.fields["preflop.stacks.BB"], "999")
    assert "from 1 to 200" in form.problems["preflop.players", "preflop.stacks"].text()
    assert [form.fields[f"preflop.stacks{it}"].property("invalid") for it in ("", ".SB", ".BB")] == [
        False,
        False,
        True,
    ]
    assert "game has changed" in player.page.notice.text()
    assert player.study.is_modified
    press(qtbot, player.window, "Ctrl+Z")
    assert (draft.table(), player.study.is_modified) == (SHIPPED, False)
    assert player.study.draft.redo_label is None
    form.push_fold.click()
    assert draft.game.push_fold
    form.push_fold.click()
    type_into(qtbot, form.fields["preflop.stacks"], "199")
    pick_item(form.players, "9")
    qtbot.waitUntil(lambda: "nodes" in form.size_text.text(), timeout=PATIENCE)
    click(qtbot, form.more)
    for key in ("open", "three_bet", "squeeze", "four_bet"):
        type_into(qtbot, form.fields[f"preflop.{key}"], "2x,2.5x,3x,4x,5x")
    qtbot.waitUntil(lambda: "To make it smaller" in form.other_problem.text(), timeout=20_000)


def test_a_lock_is_solved_compared_with_the_unlocked_game_and_undone(qtbot, player):
    page, locks = player.page, player.page.locks
    free = player.solve(OWN)
    assert page.results.table.rows.column("On real deals").min() >= 0
    page.tabs.setCurrentWidget(locks)
    pick_item(locks.never, "never calls")
    type_into(qtbot, locks.spared, "nonsense")
    click(qtbot, locks.rule_button)
    assert (locks.problem.isVisible(), locks.list.count()) == (True, 0)
    type_into(qtbot, locks.spared, "QQ+")
    click(qtbot, locks.rule_button)
    qtbot.mouseClick(page.grid, Qt.MouseButton.LeftButton, pos=centre_of_hand(page.grid, "AA"))
    click(qtbot, locks.lock_button)
    assert [locks.list.item(row).text() for row in range(2)] == [
        "BB never calls against an open, except with QQ+",
        "SB always folds first in, with AA",
    ]
    click(qtbot, locks.remove_button)
    assert player.solve().frequencies[1] > 0.99  # Against so tight a caller, any hand shoves.
    assert player.take("All-in").frequencies[1] == pytest.approx(18 / 1326, abs=1e-3)
    assert page.results.table.rows.column("Change by locks")[0] > 0.3
    solution, said = player.part.solution, "With 1 node lock. This is not plain GTO."
    for sheet in (
        Picture(page.grid.figure, page.grid.view),
        ChartBook(solution, chart_lines(solution, 0.1), 0.1).page(0),
    ):
        assert said in page_texts(sheet, PAPER)[:3]
    click(qtbot, page.compare_button)
    assert page.compare.headline.text().startswith("SB gains about")
    assert page.compare.comparison.table.rows.column("Call change")[0] < -0.2
    for _ in range(3):
        player.part.draft.undo()
    assert player.settle().accuracy == free.accuracy


def test_stop_keeps_the_solve_so_far_and_refine_stops_at_any_time(qtbot, player, monkeypatch):
    bar, part = player.window.run_bar, player.part
    click(qtbot, bar.pause_button)
    assert (bar.pause_button.text(), part.work) == ("Refine", PreflopWork.REFINE)
    for _ in range(2):
        bar.stop_button.click()
    assert player.settle().game.title == "Heads-up, 10 bb"
    monkeypatch.setattr(preflop, "solve_preflop", partial(preflop.solve_preflop, target=0))
    bar.limit.setValue(9_999_999)
    part.draft.edit(OWN)
    click(qtbot, bar.solve_button)
    qtbot.waitUntil(lambda: not part.is_stale, timeout=PATIENCE)
    assert not player.page.selection.view.has_values
    click(qtbot, bar.stop_button)
    assert player.settle().iteration > 0
    assert bar.status.text().startswith("Stopped early")
    assert bar.solve_button.isEnabled()


def test_refined_flops_carry_over_to_locks_and_are_never_replaced_unasked(qtbot, player, answers):
    part, shipped = player.part, player.part.solution
    flops = {int(shipped.tree.heads_up_flops[0]): RefinedFlop(7, np.zeros((2, 169)), np.ones((2, 169)))}
    part.show(Solved(replace(shipped, refined=flops)))
    player.window.run_bar.limit.setValue(2)
    player.solve(SHIPPED | {"lock": [{"seat": "SB", "never": "call"}]})
    assert (part.solution.refined_flops, len(part.solution.game.locks), answers.asked) == (7, 1, [])
    pick_item(player.page.picker.kind, "Heads-up, raked")
    assert part.is_stale
    assert not part.wants_shipped
    answers.give(KEEP)
    assert player.solve().game.rake
    assert player.window.workspace.studies[1].preflop.solution.refined_flops == 7


def test_a_flop_takes_the_line_loses_no_work_and_leads_back(qtbot, player):
    window, study = player.window, player.study
    open_table(window, RIVER)
    study.set_note("", "Mine")
    view = player.take("Limp", "Check")
    tab = player.go_to_flop()
    assert (study.draft.table(), study.notes) == (RIVER, {"": "Mine"})
    spot = tab.draft.spot
    assert (spot.names, spot.money(spot.pot), spot.money(spot.stack)) == (("BB", "SB"), 2, 9)
    assert spot.deck.ranges[1] == view.range_of(0)
    qtbot.waitUntil(lambda: tab.solve is not None, timeout=PATIENCE)
    window.workspace.stop(tab)
    steps = window.page().strip.steps
    assert [box.step.title for box in steps.boxes[:3]] == ["SB", "BB", "BB"]
    qtbot.mouseClick(steps, Qt.MouseButton.LeftButton, pos=steps.point_of(-1))
    assert (window.page_key, tab.preflop.line) == ("preflop", "c")
    tab.draft.set("ip", "KK")
    assert tab.preflop.lead_up(tab.draft, tab.draft.spot) is None


def test_a_flop_leaves_a_solved_spot_of_the_users_own_in_its_tab(qtbot, player):
    window, study = player.window, player.study
    window.show_page("setup")
    assert solve(qtbot, window) is study
    window.show_page("preflop")
    player.take("Limp", "Check")
    tab = player.go_to_flop()
    window.workspace.stop(tab)
    assert tab is not study
    assert (study.draft.table(), study.solve.has_strategy) == (RIVER, True)


def test_a_shipped_game_is_still_one_after_saving(player, tmp_path):
    save_session(storage.session_without_solve(player.study), path := tmp_path / "saved.gto")
    session, workspace = storage.open_tracked(path), player.window.workspace
    again = storage.study_of_session(workspace, session).preflop
    assert (again.solved.is_shipped, again.can_solve) == (True, False)
    other = replace(session.preflop, solution=replace(session.preflop.solution, iteration=3))
    assert storage.study_of_session(workspace, replace(session, preflop=other)).preflop.own_solution


def test_a_game_file_is_opened_solved_autosaved_saved_and_exported(qtbot, player, answers, tmp_path):
    window, workspace = player.window, player.window.workspace
    (file := tmp_path / "game.toml").write_text(table_text(OWN), "utf-8")
    window.opener.open(file)
    qtbot.waitUntil(lambda: workspace.current is not player.study)
    assert (window.page_key, workspace.current.title) == ("preflop", "Heads-up, 9 bb, all-in or fold")
    player = Player(qtbot, window)
    player.solve()
    view, study = player.take("All-in"), player.study
    assert study.is_modified
    window.recovery.savers[study].save_if_due()
    folder = tmp_path / "user data" / "recovery"
    qtbot.waitUntil(lambda: all(any(folder.glob(f"*/*.{kind}")) for kind in ("inputs", "preflop")))
    recovered = storage.recover_study(next(folder.glob("*/*.preflop")).with_suffix(".inputs")).session
    answers.give(saved := tmp_path / "mine.gto", exported := tmp_path / "out.toml")
    window.saver.save(study)
    qtbot.waitUntil(lambda: not study.is_modified)
    for session in (recovered, open_session(saved)):
        assert session.is_preflop_only
        again = storage.study_of_session(workspace, session).preflop
        assert (again.line, again.is_stale) == (view.line, False)
        np.testing.assert_allclose(again.solution.view(again.line, False).strategy, view.strategy, atol=1e-3)
    window.saver.export_game(study)
    qtbot.waitUntil(exported.exists)
    assert preflop.load_game(exported) == view.game


def test_every_tab_fits_a_small_window(qtbot, window):
    window.resize(910, 480)
    window.show_page("preflop")
    page = window.page()
    qtbot.waitUntil(lambda: page.selection.view is not None, timeout=PATIENCE)
    assert page.answer.answer.headline.startswith("LJ raises")
    for tab in range(page.tabs.count()):
        page.tabs.setCurrentIndex(tab)
        page.grab()
        qtbot.waitUntil(lambda: page.minimumSizeHint().height() <= 400)
        assert page.minimumSizeHint().width() <= 840
