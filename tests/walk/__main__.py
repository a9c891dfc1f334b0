"""Use the real window at random, and report exceptions, warnings, hangs and stale numbers.

    python -m tests.walk [--steps 10000] [--seed 0] [--paint-every 4] [--trace]

It needs no display, and touches none of your files. Exits with 1 if it found a fault.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from pathlib import Path

from gtodesk import app
from gtosolver.engine import warmup
from tests.walk.walker import PATIENCE, Walk


def walk_in(folder, options):
    def after_each():
        faulthandler.dump_traceback_later(2 * PATIENCE, exit=True)  # for an event loop that is blocked
        if options.trace or walk.step % 500 == 0:
            print(f"{walk.trail[-1]} ({time.process_time():.2f} s of CPU)", flush=True)

    warmup.load_kernels()
    app.make_application()
    window = app.open_window()
    window.showNormal()
    window.resize(1280, 720)
    walk = Walk(window, folder, options.seed, lambda report: print(f"\nFAULT\n{report}\n", flush=True))
    walk.run(options.steps, options.paint_every, after_each)
    with walk.witness.watching():
        window.close_without_asking()
    faulthandler.cancel_dump_traceback_later()
    return walk


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paint-every", type=int, default=4, help="paint one stretch of steps in so many")
    parser.add_argument("--trace", action="store_true", help="print every step")
    options = parser.parse_args()
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GTODESK_DATA"] = str(Path(folder, "data"))
        walk = walk_in(Path(folder), options)
    for name, count in walk.counts.most_common():
        print(f"{name:<20}{count:6,} times{1000 * walk.seconds[name] / count:7.0f} ms of CPU each")
    print("Steps by page:", ", ".join(f"{key} {count:,}" for key, count in walk.pages.most_common()))
    faults = len(walk.witness.faults)
    print(f"{walk.step:,} steps, {walk.comparisons:,} comparisons with the library, {faults} kinds of fault")
    return min(1, faults)


if __name__ == "__main__":
    sys.exit(main())
