"""What the library's benchmarks share: the standard spots, and the cost of a block of code."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

SPOTS = Path(__file__).resolve().parents[2] / "tests" / "data" / "spots"
STANDARD_SPOT = SPOTS / "flop-3bet-pot.toml"


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    megabytes: float = 0.0


@contextmanager
def timed(total: Cost | None = None) -> Iterator[Cost]:
    """The time that a block takes, added to `total` if there is one."""
    cost, began, cpu_began = total or Cost(), time.perf_counter(), time.process_time()
    yield cost
    cost.seconds += time.perf_counter() - began
    cost.cpu_seconds += time.process_time() - cpu_began


@contextmanager
def measured() -> Iterator[Cost]:
    """The time that a block takes, and the most that it adds to the process's memory."""
    cost, done, before = Cost(), threading.Event(), megabytes_in_use()

    def sample() -> None:
        while not done.wait(0.005):
            cost.megabytes = max(cost.megabytes, megabytes_in_use() - before)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        with timed(cost):
            yield cost
    finally:
        done.set()
        sampler.join()


def megabytes_in_use() -> float:
    return psutil.Process().memory_info().rss / 1e6
