"""All pages share one queue, one Threads setting, one list of jobs and one way to tell of errors."""

import threading
from types import SimpleNamespace

import pytest

from gtodesk.model import scheduler as scheduling
from gtodesk.model.preferences import preferences
from gtodesk.model.scheduler import Job, JobState, SolverCache
from gtodesk.model.solve import SolveStatus
from gtodesk.pages.explore.node_menu import StudySheetDialog
from gtodesk.pages.lab import skill_model
from gtosolver.engine import memory, passes, thread_pool
from gtosolver.engine.solver import Solver
from gtosolver.game.spot_file import spot_to_table
from gtosolver.io.session import Session, open_solution, save_session
from gtosolver.lab.repeated_games import RepeatedMatch
from gtosolver.solution.solution import solve as solve_spot
from gtosolver.solution.view import StrategyOrigin
from tests.support import batches
from tests.support.explorer import Explorer
from tests.support.solved import spot_of
from tests.support.training import save_solved
from tests.support.window import (
    PATIENCE,
    RIVER,
    TURN,
    click,
    open_table,
    pick_item,
    solve,
    start_endless,
    type_into,
    wait_for_end,
)

LOCKED = {**RIVER, "lock": [{"line": "x b50", "play": {"f": 1}}]}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Its rivers were left out, so they are solved on a click."""
    return save_solved(TURN, tmp_path_factory.mktemp("jobs") / "turn.gto", "turn")


@pytest.fixture
def before_solver(monkeypatch):
    """Has a function called with the threads of each solver that is about to be made."""
    make = Solver.__init__

    def install(function):
        def init(self, spot, **options):
            function(options.get("threads"))
            make(self, spot, **options)

        monkeypatch.setattr(Solver, "__init__", init)

    return install


def until(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def visit(window, key):
    window.show_page(key)
    return window.page()


def listed(qtbot, window):
    """The rows of the list of jobs, by kind."""
    button = window.top_bar.jobs
    if not (button.popup and button.popup.isVisible()):
        click(qtbot, button)
    return {job.kind: row.progress for job, row in button.popup.rows.items()}


def start_sweep(qtbot, window):
    page = visit(window, "sweeps")
    pick_item(page.form.varied, "Stack")
    type_into(qtbot, page.form.values, "200, 300")
    click(qtbot, page.sweep_button)
    return page


def start_exploit(qtbot, window):
    page = visit(window, "exploit")
    click(qtbot, page.response.find_button)
    return page


def start_batch(qtbot, window):
    open_table(window, {**batches.SPOT, "board": "2c3d4h"})
    page = visit(window, "reports")
    pick_item(page.form.flop_set, "My own list")
    page.form.flop_list.setPlainText("Kc8d3h")
    page.form.target.setValue(batches.TARGET)
    until(qtbot, page.form.start_button.isEnabled)
    click(qtbot, page.form.start_button)
    until(qtbot, lambda: page.viewer.snapshot)
    return page


def start_drill(qtbot, window, session, opponent=None):
    page = visit(window, "trainer")
    page.controller.seed = 1
    page.picker.open(session)
    until(qtbot, lambda: page.picker.source.path == session)
    if opponent:
        pick_item(page.options.opponent_box, opponent)
    click(qtbot, page.start_button)
    return page


def test_the_jobs_of_all_pages_share_one_queue_and_are_cancelled_from_one_list(qtbot, window):
    start_endless(qtbot, window)
    waiting = open_table(window, LOCKED)
    sweeps, exploit = start_sweep(qtbot, window), start_exploit(qtbot, window)
    click(qtbot, window.run_bar.solve_button)
    until(qtbot, lambda: window.run_bar.status.text() == "Queued behind 3 other jobs")
    reports = start_batch(qtbot, window)
    assert sweeps.bar.progress.step.text() == "Queued behind 1 other solve"
    assert reports.bar.progress.step.text() == "Queued behind 4 other jobs"
    until(qtbot, lambda: window.top_bar.jobs.text() == "Jobs (5)")
    click(qtbot, listed(qtbot, window)["Solve"].cancel_button)
    assert waiting.solve is None
    click(qtbot, listed(qtbot, window)["Exploit"].cancel_button)
    until(qtbot, lambda: not exploit.controller.is_busy)
    assert (sweeps.result, reports.viewer.snapshot.solved) == (None, 0)
    click(qtbot, listed(qtbot, window)["Solve"].cancel_button)
    until(qtbot, lambda: reports.viewer.snapshot.solved == 1 and not listed(qtbot, window))
    assert (len(sweeps.result.points), exploit.controller.results) == (2, None)
    assert (exploit.notice.text(), window.top_bar.jobs.text()) == ("", "Jobs")


def test_the_open_list_of_jobs_shrinks_and_leaves_the_rows_above_in_place(qtbot, window):
    def shape():
        qtbot.wait(0)
        popup, cancel = window.top_bar.jobs.popup, listed(qtbot, window)["Solve"].cancel_button
        return popup.height(), cancel.mapTo(popup, cancel.rect().center())

    def submit(kind):
        job = Job(window.workspace.scheduler, kind, is_long=True)
        job.submit(lambda: None, job.end)

    submit("Solve")
    listed(qtbot, window)
    alone = shape()
    submit("Sweep")
    assert shape()[0] > alone[0]
    click(qtbot, listed(qtbot, window)["Sweep"].cancel_button)
    assert shape() == alone


def test_a_drill_goes_on_beside_a_solve_but_a_solve_against_a_model_queues(qtbot, window, session):
    endless = start_endless(qtbot, window)
    page = start_drill(qtbot, window, session)
    until(qtbot, lambda: page.play.hand)
    pick_item(page.options.opponent_box, "Folds too much")
    click(qtbot, page.start_button)
    until(qtbot, lambda: page.play.job_bar.progress.step.text() == "Queued behind 1 other solve")
    assert (endless.solve.status, page.play.hand) == (SolveStatus.RUNNING, None)
    window.workspace.stop(endless)
    until(qtbot, lambda: page.play.hand)


@pytest.mark.parametrize("opponent", [None, "Folds too much"])
def test_the_trainer_obeys_the_threads_setting(qtbot, window, session, before_solver, opponent):
    window.run_bar.threads.setValue(1)
    before_solver((threads := []).append)
    page = start_drill(qtbot, window, session, opponent)
    until(qtbot, lambda: page.play.hand and threads)
    page.tabs.setCurrentWidget(page.paint)
    click(qtbot, page.start_button)
    until(qtbot, lambda: page.paint.hand and not page.paint.is_busy)
    page.paint.compare()
    until(qtbot, lambda: page.paint.adapted_loss is not None)
    assert set(threads) == {1}


def test_a_second_solver_gets_only_the_threads_that_the_first_leaves(workspace, monkeypatch):
    """The second iterates in the middle of the first one's pass."""
    monkeypatch.setattr(passes, "_ROWS_PER_THREAD", 1)
    first, second = (Solver(spot_of(TURN), threads=2) for _ in range(2))
    used = {first: set(), second: set()}

    def watch(solver):
        def kernel(street, depth, tasks, steps, threads, signals, thread, scratch):
            if len(steps):
                used[solver].add(threads)
            if solver is first and threads == 2 and not thread and not used[second]:
                second.iterate()
            return thread_pool.run_tasks(street, depth, tasks, steps, threads, signals, thread, scratch)

        solver._passes.thread_pool._kernel = kernel

    preferences.remember("threads", 2)
    job = Job(workspace.scheduler, "Train")
    job.submit(lambda: None, job.end)
    with first, second:
        watch(first)
        watch(second)
        first.iterate()
        assert used[second] == {1}
        second.iterate()
        assert used[second] == {1, 2}


@pytest.fixture
def crowding_cache(workspace, monkeypatch):
    """Kept solvers that leave no memory for anything else."""
    cache = SolverCache(workspace.scheduler)
    with cache.use(lambda _: SimpleNamespace(memory=10**12, close=lambda: None)):
        monkeypatch.setattr(scheduling, "spare_memory", lambda: 0 if cache.memory else 10**12)
        return cache


def test_kept_solvers_give_way_to_a_saved_solve_that_goes_on(qtbot, workspace, crowding_cache, tmp_path):
    with solve_spot(spot_of(RIVER), 0, 10) as solution:
        save_session(Session(spot_to_table(solution.spot), solution), tmp_path / "a.gto", resumable=True)
    study = workspace.solve(workspace.open_solution(open_solution(tmp_path / "a.gto")))
    assert wait_for_end(qtbot, study).progress.converged
    assert crowding_cache.kept is None


def test_kept_solvers_give_way_to_a_drill_against_a_model(qtbot, window, session, crowding_cache):
    page = start_drill(qtbot, window, session, "Folds too much")
    until(qtbot, lambda: page.play.hand)
    assert crowding_cache.kept is None


def test_a_second_watched_line_starts_no_solver_once_the_solve_has_failed(qtbot, window, before_solver):
    def run_out(threads):
        tries.append(threads)
        raise MemoryError

    tries, workspace = [], window.workspace
    before_solver(run_out)
    workspace.scheduler.set_compiling(True)
    solve = workspace.solve(open_table(window, RIVER)).solve
    for line in ("x", ""):
        solve.watch(line, lambda _: None)
    workspace.scheduler.set_compiling(False)
    until(qtbot, lambda: solve.status is SolveStatus.FAILED and not workspace.scheduler.jobs)
    assert len(tries) == 1


def test_a_re_solve_on_a_click_is_listed_and_can_be_cancelled(qtbot, window, session, before_solver):
    gate = threading.Event()
    explorer = Explorer(qtbot, window, window.workspace.open_solution(open_solution(session)))
    before_solver(lambda _: gate.wait(30))
    explorer.study.set_line("x x 2s")
    until(qtbot, lambda: "Re-solve" in listed(qtbot, window))
    click(qtbot, listed(qtbot, window)["Re-solve"].cancel_button)
    gate.set()
    explorer.study.solve.runner.submit(lambda _: None).result(30)
    assert (listed(qtbot, window), explorer.view.origin) == ({}, StrategyOrigin.PENDING)
    click(qtbot, window.notice.buttons[0])
    until(qtbot, lambda: explorer.view.origin is StrategyOrigin.RESOLVED)
    assert (window.workspace.scheduler.jobs, window.notice.text()) == ([], "")


def test_the_re_solve_of_a_second_watched_line_can_be_cancelled(qtbot, window, session, before_solver):
    gate, views = threading.Event(), []
    solve = window.workspace.open_solution(open_solution(session)).solve
    before_solver(lambda _: gate.wait(30))
    solve.watch("x x 2s", views.append)
    solve.watch("x", lambda _: None)

    def rows():
        listed(qtbot, window)
        return [row for job, row in window.top_bar.jobs.popup.rows.items() if job.subject == "x x 2s"]

    until(qtbot, rows)
    click(qtbot, rows()[0].progress.cancel_button)
    gate.set()
    until(qtbot, lambda: not window.workspace.scheduler.jobs)
    assert StrategyOrigin.RESOLVED not in [view.origin for view in views]
    solve.views.rewatch()
    until(qtbot, lambda: views and views[-1].origin is StrategyOrigin.RESOLVED)


def test_the_preview_of_a_study_sheet_is_a_job(qtbot, window, session):
    gate = threading.Event()
    explorer = Explorer(qtbot, window, window.workspace.open_solution(open_solution(session)))
    explorer.study.solve.runner.submit(lambda _: gate.wait(30))
    explorer.export("Study sheet")
    dialog = window.findChild(StudySheetDialog)
    assert [job.kind for job in window.workspace.scheduler.jobs] == ["Study sheet"]
    until(qtbot, dialog.job_bar.isVisible)
    click(qtbot, dialog.job_bar.progress.cancel_button)
    gate.set()
    until(qtbot, lambda: not window.workspace.scheduler.jobs)
    assert dialog.preview.image.isNull()
    dialog.nodes.setCurrentRow(1)
    until(qtbot, lambda: not dialog.preview.image.isNull())
    dialog.reject()


def held_back(monkeypatch, owner, name):
    """Makes a function wait until the event that is returned is set."""
    gate, function = threading.Event(), getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: gate.wait(30) and function(*arguments))
    return gate


def test_a_match_in_the_lab_can_be_cancelled_and_played_again(qtbot, window, monkeypatch):
    page = visit(window, "lab")
    page.tabs.setCurrentWidget(tab := page.matrix)
    until(qtbot, lambda: tab.analysis)
    gate = held_back(monkeypatch, RepeatedMatch, "of")
    tab.results.setCurrentWidget(tab.against)
    until(qtbot, lambda: "Lab" in listed(qtbot, window))
    click(qtbot, listed(qtbot, window)["Lab"].cancel_button)
    gate.set()
    until(qtbot, lambda: not window.workspace.scheduler.jobs)
    assert (tab.against.match, tab.against.notice.text()) == (None, "The match was cancelled.")
    tab.against.notice.buttons[0].click()
    until(qtbot, tab.against.answer.isVisible)


def test_a_cancelled_move_of_the_rating_lead_puts_the_slider_back(qtbot, window, monkeypatch):
    page = visit(window, "lab")
    page.tabs.setCurrentWidget(tab := page.skill)
    until(qtbot, lambda: tab.at_lead and not window.workspace.scheduler.jobs)
    gate = held_back(monkeypatch, skill_model, "equilibrium_at")
    tab.lead.box.setValue(200)
    until(qtbot, lambda: "Lab" in listed(qtbot, window))
    click(qtbot, listed(qtbot, window)["Lab"].cancel_button)
    gate.set()
    until(qtbot, lambda: not tab.is_busy)
    assert (tab.lead.value, tab.at_lead.lead) == (0, 0)


def test_running_out_of_memory_reads_the_same_everywhere(qtbot, window, session, before_solver, answers):
    def run_out(_):
        raise MemoryError("Unable to allocate 3.00 GiB for an array")

    before_solver(run_out)
    solve(qtbot, window, LOCKED)
    texts = [window.notice.text().removeprefix("The solve failed. ")]
    sweeps, exploit = start_sweep(qtbot, window), start_exploit(qtbot, window)
    until(qtbot, exploit.notice.text)
    trainer = start_drill(qtbot, window, session, "Folds too much")
    until(qtbot, trainer.notice.text)
    texts += [sweeps.bar.problem.text(), exploit.notice.text(), trainer.notice.text()]
    assert (set(texts), answers.asked) == ({"There is too little memory. Close a solved tab."}, [])


def test_a_fault_goes_to_the_report_and_frees_the_queue(qtbot, window, before_solver):
    before_solver(lambda _: 1 / 0)
    open_table(window, RIVER)
    with qtbot.captureExceptions() as faults:
        page = start_sweep(qtbot, window)
        until(qtbot, lambda: not page.bar.is_busy)
    assert [kind for kind, *_ in faults] == [ZeroDivisionError]
    assert (page.bar.problem.text(), window.workspace.scheduler.jobs) == ("", [])


def test_a_solve_that_fits_only_after_a_sweep_waits_for_it(qtbot, window, before_solver, monkeypatch):
    gate, scheduler = threading.Event(), window.workspace.scheduler
    before_solver(lambda _: gate.wait(30))
    study = open_table(window, RIVER)
    page, free = start_sweep(qtbot, window), memory.free_memory
    monkeypatch.setattr(memory, "free_memory", lambda: free() if gate.is_set() else 0)
    click(qtbot, window.run_bar.solve_button)
    until(qtbot, lambda: study.solve)
    assert [job.state for job in scheduler.jobs] == [JobState.RUNNING, JobState.WAITING]
    page.bar.progress.cancel_button.click()
    gate.set()
    assert wait_for_end(qtbot, study).progress.converged


@pytest.mark.quick
def test_closing_a_tab_takes_its_jobs_out_of_the_queue(qtbot, window):
    endless = start_endless(qtbot, window)
    study = open_table(window, RIVER)
    start_sweep(qtbot, window)
    window.workspace.close(study)
    until(qtbot, lambda: window.workspace.scheduler.jobs == [endless.solve.job])
