"""Makes the manual's screenshots from the running application: python docs/screenshots.py"""

import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from gtodesk import app
from gtodesk.pages.explorer.toolbar import Mode
from gtodesk.state.preferences import preferences

IMAGES = Path(__file__).with_name("images")
SIZE = (1440, 860)
QUIET_SECONDS = 0.5
IDLE_SHARE = 0.1


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def settle():
    """Until the process has been all but idle for a moment: no solve, report or paint is still to come."""
    while True:
        before = time.process_time()
        wait(QUIET_SECONDS)
        if time.process_time() - before < IDLE_SHARE * QUIET_SECONDS:
            return


def shoot(window, name):
    settle()
    image = window.grab()
    image.save(str(IMAGES / f"{name}.png"), quality=0)  # for PNG, the tightest lossless packing


def train(window):
    window.show_page("trainer")
    page = window.page()
    page.coach.seed = 1
    page.start()
    settle()
    page.play.act(1)
    settle()
    page.play.go_on()
    shoot(window, "trainer")
    window.show_page("explore")


def tour(window):
    study = window.desk.current
    shoot(window, "set-up")
    window.run_bar.solve_button.click()
    while study.solve is None or study.solve.is_under_way:
        wait(0.2)
    explorer = window.page("explore")
    shoot(window, "explorer")
    explorer.focus.route.take(1)  # the small bet
    explorer.focus.route.take(1)  # and a call
    shoot(window, "runouts")
    train(window)
    explorer.focus.route.go_to_step(0)
    explorer.set_mode(Mode.RANGES)
    window.show_page("lab")
    window.page().tabs.setCurrentWidget(window.page().skill)
    shoot(window, "lab")
    window.show_page("explore")
    preferences.dark = False
    shoot(window, "ranges")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GTODESK_DATA"] = folder
        app.make_application()
        window = app.open_window()
        window.showNormal()
        window.resize(*SIZE)
        while window.desk.is_compiling:
            wait(0.2)
        tour(window)
        window.close_without_asking()


if __name__ == "__main__":
    main()
