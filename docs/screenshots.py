"""Makes the manual's screenshots from the running application: python docs/screenshots.py [PART...]

The part `study` also rewrites the headlines that docs/study.md quotes.
"""

import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import cast

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from gtodesk import app
from gtodesk.model.draft import Draft
from gtodesk.model.library import first_example
from gtodesk.model.preferences import preferences
from gtodesk.model.study import Study
from gtodesk.model.tournament_draft import structure_changes
from gtodesk.pages.exploit.page import ExploitPage
from gtodesk.pages.explore.page import ExplorePage, ViewMode
from gtodesk.pages.learn import LearnPage
from gtodesk.pages.preflop.page import PreflopPage
from gtodesk.pages.reports.page import ReportsPage
from gtodesk.pages.setup.page import SetupPage
from gtodesk.pages.simplify.page import SimplifyPage
from gtodesk.pages.trainer.page import TrainerPage
from gtodesk.widgets.exports import PictureDialog
from gtodesk.widgets.flop_picker import FlopPicker
from gtodesk.window.main_window import MainWindow
from gtosolver.cards import OOP, cards_text, parse_cards
from gtosolver.files import data_folder, resource_path
from gtosolver.game.spot_file import load_spot
from gtosolver.game.structures import typical_structures
from gtosolver.io import shipped_solution
from gtosolver.preflop import PotType, PreflopSituation, make_game
from gtosolver.simplify import RulesFound

IMAGES = Path(__file__).with_name("images")
STUDY = Path(__file__).with_name("study.md")
SIZE = (1440, 860)
QUIET_SECONDS = 0.5
IDLE_SHARE = 0.05


def usual_table(pot_type: PotType, blind: str = "BB") -> dict[str, object]:
    game = make_game(players=6, stacks=100)
    return PreflopSituation(game, ("BTN", blind), pot_type).table(shipped_solution(game))


# Wide ranges fill the grid, and few sizes keep the solve short.
SINGLE_RAISED = usual_table(PotType.SINGLE_RAISED) | {
    "board": "Qs 9h 6h",
    "chip": 0.1,
    "flop": {"oop_bet": "", "ip_bet": "33%, 75%", "oop_raise": "60%", "ip_raise": ""},
    "turn": {"bet": "75%", "donk": ""},
    "river": {"bet": "75%", "donk": ""},
}
THREE_BET = usual_table(PotType.THREE_BET, "SB") | {
    "chip": 0.1,
    "flop": {"oop_bet": "33%, 75%", "ip_bet": "50%", "raise": "allin"},
    "turn": {"bet": "66%", "donk": ""},
    "river": {"bet": "allin", "donk": ""},
}
FOUR_BET = usual_table(PotType.FOUR_BET) | {
    "flop": {"oop_bet": "", "ip_bet": "25%, allin", "raise": "allin"},
    "turn": {"bet": "allin"},
    "river": {"bet": "allin"},
}


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def settle(window: MainWindow) -> None:
    """Until no job is left and the process has been all but idle for a moment: no paint is to come."""
    while True:
        before = time.process_time()
        wait(QUIET_SECONDS)
        is_idle = time.process_time() - before < IDLE_SHARE * QUIET_SECONDS
        if is_idle and not window.workspace.scheduler.jobs:
            return


def shoot(window: MainWindow, name: str, dialog: QWidget | None = None) -> None:
    settle(window)
    window.toast.hide()
    if focused := (dialog or window).focusWidget():
        focused.clearFocus()
    path = IMAGES / f"{name}.png"
    (dialog or window).grab().save(str(path))
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=100)
    small.save(path, optimize=True)


def replace_tab(window: MainWindow, draft: Draft) -> Study:
    old = list(window.workspace.studies)
    study = window.workspace.add(Study(draft))
    for each in old:
        window.workspace.close(each)
    return study


def set_up(window: MainWindow) -> None:
    shoot(window, "set-up")


def preflop(window: MainWindow) -> None:
    window.show_page("preflop")
    settle(window)
    assert window.workspace.current is not None
    window.workspace.current.preflop.set_line("f f f r2.5 f")
    shoot(window, "preflop")


def tournament(window: MainWindow) -> None:
    draft = replace_tab(window, Draft(SINGLE_RAISED)).draft
    window.show_page("setup")
    draft.update({"stack": None, "tournament.stacks": [18, 42]})
    draft.update(structure_changes(draft, typical_structures()["Sit-and-go"]["Bubble of 9: 4 left, 3 paid"]))
    cast(SetupPage, window.page("setup")).board.kind.button(True).click()
    shoot(window, "set-up-tournament")


def explore(window: MainWindow) -> None:
    study = replace_tab(window, Draft(SINGLE_RAISED))
    window.show_page("explore")
    window.run_bar.solve_button.click()
    while study.solve is None or study.solve.is_under_way:
        wait(0.2)
    page = cast(ExplorePage, window.page("explore"))
    navigator = page.selection.navigator
    for line in ("x b4.1", "x b4.1 c", "x b4.1 c Kd", "x b4.1 c Kd x"):
        navigator.go_to_line(line)
        settle(window)
    page.set_mode(ViewMode.RUNOUTS)
    shoot(window, "runouts")
    navigator.go_to_step(1)
    page.set_mode(ViewMode.HANDS)
    shoot(window, "explorer")
    navigator.go_to_step(2)
    page.set_mode(ViewMode.RANGES)
    preferences.dark = False
    shoot(window, "ranges")
    preferences.dark = True


def train(window: MainWindow) -> None:
    window.show_page("trainer")
    page = cast(TrainerPage, window.page())
    page.controller.seed = 1
    page.start()
    settle(window)
    page.play.act(1)
    settle(window)
    page.play.go_on()
    shoot(window, "trainer")


def exploit(window: MainWindow) -> None:
    replace_tab(window, Draft.from_spot(load_spot(resource_path("games", "river-lead.toml"))))
    window.show_page("exploit")
    settle(window)
    response = cast(ExploitPage, window.page()).response
    response.find_button.click()
    settle(window)
    response.view.button(1).click()
    shoot(window, "exploit")


def simplify(window: MainWindow) -> None:
    turn = {"board": "Qs 9h 6h 3c", "turn": {"oop_bet": "", "ip_bet": "75%"}}
    replace_tab(window, Draft(SINGLE_RAISED | turn))
    window.show_page("simplify")
    page = cast(SimplifyPage, window.page())
    page.show_part(RulesFound)
    page.rules.find_button.click()
    while page.rules.shown is None or not page.rules.shown.is_measured:
        wait(0.2)
    shoot(window, "simplify")


def drill_rules(window: MainWindow) -> None:
    river = {"board": "Qs 9h 6h 2c 7d", "river": {"oop_bet": "", "ip_bet": "75%", "raise": "allin"}}
    replace_tab(window, Draft(SINGLE_RAISED | river))
    window.show_page("trainer")
    trainer = cast(TrainerPage, window.page())
    trainer.controller.seed = 1
    window.show_page("simplify")
    page = cast(SimplifyPage, window.page())
    page.show_part(RulesFound)
    page.rules.find_button.click()
    settle(window)
    page.rules.drill_button.click()
    settle(window)
    trainer.play.act(0)
    shoot(window, "rules-drill")


def quote(headlines: list[str]) -> None:
    """The study's block quotes hold all its solved figures, so that they always match its pictures."""
    first, *rest = re.split(r"(?m)^> .*", STUDY.read_text("utf-8"))
    quoted = (f"> {headline}{text}" for headline, text in zip(headlines, rest, strict=True))
    STUDY.write_text(first + "".join(quoted), "utf-8")


def worked_study(window: MainWindow) -> None:
    """Each step of docs/study.md, by the controls that it names."""
    tab = replace_tab(window, Draft(first_example()))
    window.show_page("preflop")
    charts = cast(PreflopPage, window.page())
    tab.preflop.draft.reset({"preflop": {"players": 6, "stacks": 40}})
    settle(window)
    tab.preflop.set_line("f f f r2.5 f")
    shoot(window, "study-preflop")

    tab.preflop.set_line("f f f r2.5 f r10 c")
    settle(window)
    charts.flop_button.click()
    [picker] = window.findChildren(FlopPicker)
    for card in parse_cards("Qs 9s 6s"):
        picker.cards.card_clicked.emit(card)
    picker.buttons["Go to the flop"].click()
    settle(window)
    page = cast(ExplorePage, window.page())
    shoot(window, "study-flop")
    headlines = [page.side.answer.text.answer.headline]

    page.edit_locks()
    settle(window)
    page.side.locks.leak_buttons["over-folds"].click()
    settle(window)
    page.side.locks.resolve_button.click()
    shoot(window, "study-lock")
    headlines.append(page.compare.headline.text())

    window.show_page("exploit")
    settle(window)
    exploits = cast(ExploitPage, window.page())
    response = exploits.response
    assert exploits.controller.hero == OOP
    response.find_button.click()
    shoot(window, "study-exploit")
    headlines.append(response.headline.text())
    safe = response.slider.value()
    response.slider.setValue(response.slider.maximum())
    settle(window)
    quote([*headlines, response.headline.text()])
    response.slider.setValue(safe)
    settle(window)

    response.open_button.click()
    settle(window)
    window.menus.export_picture.trigger()
    [dialog] = window.findChildren(PictureDialog)
    dialog.caption.setText("The c-bet against a button who over-folds")
    dialog.look.button(False).click()
    shoot(window, "study-picture", dialog)
    dialog.reject()


def solved_report(window: MainWindow, table: dict[str, object]) -> ReportsPage:
    replace_tab(window, Draft(table))
    window.show_page("reports")
    page = cast(ReportsPage, window.page())
    if page.form.isHidden():
        page.form_button.click()
    while not page.form.start_button.isEnabled():
        wait(0.2)
    page.form.start_button.click()
    settle(window)
    return page


def report(window: MainWindow) -> None:
    solved_report(window, THREE_BET)
    shoot(window, "reports")


def across_flops(window: MainWindow) -> None:
    viewer = solved_report(window, FOUR_BET).viewer
    viewer.decision.set_value("x")
    viewer.tabs.setCurrentWidget(viewer.simplify)
    settle(window)
    viewer.simplify.start_button.click()
    shoot(window, "across-flops")


def hands(window: MainWindow) -> None:
    """A generated session at 40 bb, of a player who is too tight and misplays some three-bet pots."""
    sys.path.append(str(Path(__file__).resolve().parents[1] / "solver" / "benchmarks"))
    from dealt_hands import history

    three_bet, chance, played = "f f f r2.5 r10 f c /", random.Random(3), []
    for number in range(300):
        first, second = sorted(chance.sample(range(52), 2), reverse=True)
        enters = (
            second // 4 >= 8 or first // 4 == second // 4 or (first // 4 == 12 and first % 4 == second % 4)
        )
        seat, betting = [
            ("LJ", "r2 f f f f f" if enters else "f r2 f f f f"),
            ("CO", "f f r2.3 f f f" if enters else "f f f r2.5 f f"),
            ("BTN", "f f f r2.5 f f" if enters else "f f f f r3 f"),
            ("BB", "f f f r2.5 f r10 f" if enters else "f f f r2.5 f f"),
        ][number % 4]
        played.append((betting, seat, cards_text([first, second]), ""))
    played[40:40] = [
        (f"{three_bet} b7 c / x x / b12 f", "BTN", "AcQd", "Qs8s3s2h2d"),
        (f"{three_bet} x b5 f", "SB", "AhKd", "Jh7h4h"),
        (f"{three_bet} b7 c / b23 c /", "BTN", "9c9d", "KdTd4sAc5h"),
        ("r2 f f c f c / x b3 f f", "LJ", "AdKd", "Kc7h2s"),
    ]
    names = ["river_rat", "Marguerite", "n1t_9000", "Okonkwo", "tiltproof", "Basia77"]
    texts = (
        history(
            37 * number, *hand, stack=40, names=names[number % 5 :] + names[: number % 5], day=number // 110
        )
        for number, hand in enumerate(played)
    )
    (path := data_folder() / "This week.txt").write_text("".join(texts), "utf-8")
    window.workspace.import_hands([path])
    shoot(window, "hand-review")


def lab(window: MainWindow) -> None:
    window.show_page("learn")
    cast(LearnPage, window.page()).buttons[3].click()
    shoot(window, "lab")
    window.lesson.hide()


PARTS = {
    "set-up": set_up,
    "preflop": preflop,
    "tournament": tournament,
    "explore": explore,
    "train": train,
    "exploit": exploit,
    "simplify": simplify,
    "study": worked_study,
    "report": report,
    "hands": hands,
    "across-flops": across_flops,
    "lab": lab,
    "rules-drill": drill_rules,
}


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GTODESK_DATA"] = folder
        app.make_application()
        window = app.open_window()
        window.showNormal()
        window.resize(*SIZE)
        while window.workspace.scheduler.is_compiling:
            wait(0.2)
        for name in sys.argv[1:] or PARTS:
            PARTS[name](window)
        window.close_without_asking()


if __name__ == "__main__":
    main()
