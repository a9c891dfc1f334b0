"""Whether time and memory grow in proportion to the tree: a usual flop against one about ten times its size.

python solver/benchmarks/growth.py

The large tree takes about 5 GB. Times are CPU seconds on one thread, so a busy machine hardly moves them.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from gtosolver.api import load_solution, make_spot, save_solution
from gtosolver.engine import warmup
from gtosolver.solution.live import LiveSolution
from gtosolver.spot.file import load_spot
from gtosolver.spot.size import tree_size

USUAL = Path(__file__).resolve().parents[2] / "tests" / "data" / "spots" / "flop-3bet-pot.toml"
MORE_SIZES = {"flop": "25, 52, 100", "turn": "33, 55, 100", "river": "33, 70, 125"}
_ITERATIONS = 3


def measure(is_large: bool) -> dict[str, float]:
    @contextmanager
    def timed(name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        figures[f"{name}, s"] = time.process_time() - began

    warmup.load_kernels()
    streets = {street: {"bet": bets, "raise": "45"} for street, bets in MORE_SIZES.items() if is_large}
    spot, process = make_spot(load_spot(USUAL), **streets), psutil.Process()
    figures: dict[str, float] = {"Lines": tree_size(spot).lines}
    before = process.memory_info().rss
    with timed("Building, and the first iteration"):
        solution = LiveSolution.start(spot, 1)
        solution.solver.iterate()
    with solution, tempfile.TemporaryDirectory() as folder:
        with timed(f"{_ITERATIONS} more iterations"):
            for _ in range(_ITERATIONS):
                solution.solver.iterate()
        with timed("Measuring accuracy"):
            solution.measure()
        figures["Memory added, MB"] = (process.memory_info().rss - before) / 1e6
        with timed("Saving through the turn"):
            save_solution(solution, path := Path(folder, "saved.gto"), keep="turn")
        figures["File, MB"] = path.stat().st_size / 1e6
        with timed("Opening, to the first view"), load_solution(path) as stored:
            stored.view()
    return figures


def main() -> None:
    if sys.argv[1:]:
        print(json.dumps(measure(sys.argv[1] == "large")))
        return
    # A process each, as freed memory would be reused.
    usual, large = (
        json.loads(subprocess.check_output([sys.executable, __file__, tree])) for tree in ("usual", "large")
    )
    print(f"{'':36}{'usual':>10}{'large':>10}{'times':>8}")
    for name in usual:
        print(f"{name:36}{usual[name]:10,.2f}{large[name]:10,.2f}{large[name] / usual[name]:8.1f}")


if __name__ == "__main__":
    main()
