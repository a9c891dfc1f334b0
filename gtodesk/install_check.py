"""The checks behind `gtodesk selftest`, which use each part that an installation could lack.

Every check returns what it found, or raises.
"""

import sys
import time

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from gtodesk import app
from gtodesk.figures import theme
from gtodesk.model.draft import Draft
from gtodesk.model.study import Study
from gtodesk.pages.registry import PAGES
from gtodesk.widgets.style import icon
from gtodesk.window.main_window import MainWindow
from gtosolver.api import find_exploit, make_spot, with_lock
from gtosolver.batch import SET_NAMES, named_set
from gtosolver.cards import OOP
from gtosolver.engine import SolveGoal, compile_in_child
from gtosolver.errors import InputError
from gtosolver.io import common_game_path, common_games, shipped_solution
from gtosolver.lab import lesson_paths, load_lesson
from gtosolver.preflop import make_game, named_ranges

# Half nuts and half air against a bluff-catcher, with one bet of 1.5 pots.
_SPOT = {
    "board": "Ks9h5d4c2s",
    "pot": 100,
    "stack": 150,
    "oop": "AA,33",
    "ip": "QQ",
    "river": {"oop_bet": "a"},
}
_EV, _EV_AGAINST_FOLDS = 80, 100
_TIMEOUT_SECONDS = 600


def check_everything() -> dict[str, str]:
    _require(compile_in_child().wait() == 0, "The process that compiles the solver failed.")
    application = app.make_application()
    faults: list[BaseException] = []
    sys.excepthook = lambda _, error, __: faults.append(error)  # No one is there to close a dialog.
    qInstallMessageHandler(lambda _, __, text: _print_qt_message(text))
    window = app.open_window()
    try:
        found = {"Fonts": _check_fonts(), "Solve": _check_solve(window, faults)}
        found["Pages"] = _check_pages(window)
        application.processEvents()
    finally:
        window.close_without_asking()
        sys.excepthook = sys.__excepthook__
        qInstallMessageHandler(None)
        if faults:
            raise faults[0]
    return found | {
        "Exploit": _check_exploit(),
        "Preflop": check_preflop(),
        "Bundled": _check_bundled_files(),
    }


def _print_qt_message(text: str) -> None:
    """What an unseen window cannot do is no fault, though Qt's words read like one."""
    if not text.startswith("This plugin does not support"):
        print(text, file=sys.stderr)


def _check_fonts() -> str:
    files = map(QFontDatabase.applicationFontFamilies, range(len(theme.FONT_FILES)))
    _require(all(files), "A bundled font did not load.")
    return ", ".join(theme.FONT_FAMILIES)


def _check_solve(window: MainWindow, faults: list[BaseException]) -> str:
    study = window.workspace.add(Study(Draft(_SPOT)))
    window.workspace.solve(study, SolveGoal(0.02))
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while study.solve and study.solve.is_under_way and not faults and time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.02)
    if study.solve is None or (accuracy := study.solve.progress.accuracy) is None:
        raise InputError(f"The solve gave no result: {study.solve and study.solve.error}")
    return _check_ev(accuracy.ev[OOP], _EV)


def _check_pages(window: MainWindow) -> str:
    for entry in PAGES:
        picture = icon(entry.within or entry.key).pixmap(24)
        _require(not picture.isNull(), f"The icon of {entry.title} did not load.")
        window.show_page(entry.key)
        QApplication.processEvents()
        window.grab()
    return ", ".join(entry.title for entry in PAGES)


def _check_exploit() -> str:
    spot = with_lock(make_spot(**_SPOT), "a150", {"f": 1})
    return _check_ev(find_exploit(spot, OOP, risk=100).ev, _EV_AGAINST_FOLDS)


def check_preflop() -> str:
    """The EVs of a solved game take the equities, the flop model and the preflop kernels."""
    for game in common_games():
        _require(common_game_path(game).is_file(), f'The solved game "{game.title}" is missing.')
    try:
        view = shipped_solution(make_game(players=2, stacks=20)).view("")
    except OSError as error:
        raise InputError(
            f"{error.filename} did not load: {error.strerror}. Install GTO Desk again."
        ) from error
    shared = sum(hands.total_ev for hands in view.ranges)
    _require(abs(shared - view.pot) < 0.05, f"The EVs of a pot of {view.pot} add up to {shared:.3f}.")
    return f"{len(common_games())} solved games; EVs add up to the pot"


def _check_bundled_files() -> str:
    counts = {
        "solved ranges": len(named_ranges(shipped_solution(make_game(players=6, stacks=100)))),
        "lessons": len([[each.load() for each in load_lesson(path).examples] for path in lesson_paths()]),
        "flop sets": len([named_set(name) for name in SET_NAMES]),
    }
    for name, count in counts.items():
        _require(count > 0, f"The {name} are missing.")
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def _check_ev(found: float, expected: float) -> str:
    _require(abs(found - expected) < 0.05, f"A spot that is worth {expected} came out at {found:.3f}.")
    return f"EV {found:.2f}, where theory gives {expected}"


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise InputError(f"{problem} Install GTO Desk again.")
