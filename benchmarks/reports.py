"""How long the Reports page takes to open a report of 1,755 flops.

    python benchmarks/reports.py [SPOT]

One flop is solved roughly, and its result is filed under every flop: reading takes as long whatever the
numbers are. Without a display, set QT_QPA_PLATFORM=offscreen. Exits with 1 if a figure misses its goal.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from window import DEFAULT_SPOT, run_until

from gtodesk import app
from gtosolver.batch.flops import all_flops
from gtosolver.batch.folder import start_batch
from gtosolver.batch.job import solve_flop
from gtosolver.batch.ledger import Item
from gtosolver.batch.plan import Plan
from gtosolver.batch.textures import Texture
from gtosolver.spot.file import load_spot

GOAL = 2.0


def fill(folder, spot):
    batch, first = start_batch(folder, Plan(spot, all_flops(), target=50)), all_flops()[-1]
    solved = solve_flop(Item(batch, first).job(None), batch.session_path(first), lambda _: None)
    for flop in all_flops():
        batch.record(flop, solved)


def main(folder):
    fill(folder, load_spot(sys.argv[1] if sys.argv[1:] else DEFAULT_SPOT))
    app.make_application()
    window = app.open_window()
    window.showNormal()
    window.resize(1920, 1080)
    window.show_page("reports")
    page = window.page()
    reader = page.reader
    run_until(seconds=3)

    def timed(name, act):
        began, cpu_began = time.perf_counter(), time.process_time()
        act()
        run_until(lambda: reader.tab.found and not reader.tab.is_reading, 120)
        window.repaint()
        seconds = time.perf_counter() - began
        print(f"{name:<28}{seconds:7.3f} s{time.process_time() - cpu_began:7.3f} s of CPU")
        return seconds

    opening = timed("Open 1,755 rows", lambda: page.open_folder(folder))
    assert len(reader.flops.table.rows) == 1 + len(all_flops())
    timed("Sort", lambda: reader.flops.table.horizontalHeader().sectionClicked.emit(2))
    timed("Group by suits", lambda: (reader.flops.grouping.set_value(Texture.SUITS), reader.refresh()))
    timed("Averaged grid", lambda: reader.tabs.setCurrentWidget(reader.hands))
    window.close_without_asking()
    return opening > GOAL


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["GTODESK_DATA"] = data
        sys.exit(main(Path(data, "all flops")))
