"""Feed each reader spoilt input, under a cap on memory and on the time of one case. Needs Linux.

    python -m tests.fuzz [READER ...] [--seconds 120] [--seed 0]

A fault is anything but success or an InputError. The first input of each kind is kept in build/fuzz/,
and `python -m tests.fuzz READER --replay FILE` shows its traceback.
"""

import argparse
import itertools
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from unittest import mock

from gtosolver.engine import memory, warmup
from tests.fuzz.targets import TARGETS, accepts, make_case

FOUND = Path("build/fuzz")
MEMORY_CAP = 1_500_000_000
CPU_SECONDS_A_CASE = 5


class TooSlow(BaseException):
    """Not an Exception, so that no reader can catch it."""


def interrupt(*_):
    raise TooSlow


def run_case(name, path):
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_A_CASE)
    try:
        return accepts(name, path)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def kind_of(fault):
    """The same for faults that have the same cause."""
    frames = traceback.extract_tb(fault.__traceback__)
    ours = [frame for frame in frames if {"gtosolver", "gtodesk"} & set(Path(frame.filename).parts)]
    last = (ours or frames)[-1]
    return f"{type(fault).__name__} at {Path(last.filename).name}:{last.lineno}"


def fuzz(name, seed, seconds, path):
    kinds, accepted, end, cpu = set(), 0, time.monotonic() + seconds, time.process_time()
    for number in itertools.count(1):
        path.write_bytes(case := make_case(name, seed, number))
        try:
            accepted += run_case(name, path)
        except (Exception, TooSlow) as fault:
            if (kind := kind_of(fault)) not in kinds:
                kinds.add(kind)
                FOUND.mkdir(parents=True, exist_ok=True)
                (kept := FOUND / f"{name}-{seed}-{number}").write_bytes(case)
                print(f"  {kept}: {kind}: {ascii(str(fault))[:90]}", flush=True)
        if time.monotonic() > end:
            break
    cpu = time.process_time() - cpu
    print(
        f"{name}: {number:,} cases in {cpu:.0f} s of CPU, {accepted:,} accepted, {len(kinds)} faults",
        flush=True,
    )
    return len(kinds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("readers", nargs="*", metavar="READER", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=120, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--replay", type=Path, metavar="FILE")
    options = parser.parse_args()
    names = options.readers or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no such reader: {', '.join(unknown)}")
    if {"upi", "sessions", "resealed-sessions", "trainer-results"} & set(names):
        warmup.load_kernels()  # Compiling would count against a case.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    signal.signal(signal.SIGPROF, interrupt)
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(memory, "free_memory", return_value=MEMORY_CAP // 3),
    ):
        path = Path(folder, "case.txt")
        if options.replay:
            path.write_bytes(options.replay.read_bytes())
            print("Accepted." if run_case(names[0], path) else "Refused.")
            return 0
        return min(1, sum(fuzz(name, options.seed, options.seconds, path) for name in names))


if __name__ == "__main__":
    sys.exit(main())
