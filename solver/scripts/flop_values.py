"""Makes the flop model, resources/preflop/flop_model.npz, from solves of single flops.

python solver/scripts/flop_values.py solve 40 [--scheduler ADDRESS]  solve the missing ones of 40 pieces
python solver/scripts/flop_values.py fit                             fit the model to all pieces

A piece is a file in flop_values/, and takes two or three minutes of one core. Stop at any time. The ranges of
new pieces come from the model as it is, so take turns between the two commands.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path

import flop_cases
import numpy as np

from gtosolver.arrays import AnyArray
from gtosolver.engine.machine import usable_cores
from gtosolver.files import atomic_write, resource_path

PIECES = Path(__file__).with_suffix("")
MODEL = resource_path("preflop", "flop_model.npz")


def save_arrays(path: Path, arrays: dict[str, AnyArray]) -> None:
    with atomic_write(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def solved_pieces(
    numbers: list[int], scheduler: str | None, workers: int
) -> Iterator[tuple[int, dict[str, AnyArray]]]:
    work = partial(flop_cases.make_piece, has_model=MODEL.exists())
    if scheduler:
        import distributed

        with distributed.Client(scheduler) as client:
            client.upload_file(flop_cases.__file__)
            tasks = dict(zip(client.map(work, numbers), numbers, strict=True))
            yield from ((tasks[task], task.result()) for task in distributed.as_completed(tasks))
        return
    # A new process for each piece reads the newest model.
    with ProcessPoolExecutor(workers, max_tasks_per_child=1) as pool:
        futures = {pool.submit(work, number): number for number in numbers}
        yield from ((futures[future], future.result()) for future in as_completed(futures))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    solve = commands.add_parser("solve")
    solve.add_argument("pieces", type=int)
    solve.add_argument("--scheduler", help="a Dask scheduler, whose workers have this GTO Desk installed")
    solve.add_argument("--workers", type=int, default=usable_cores())
    commands.add_parser("fit")
    arguments = parser.parse_args()
    if arguments.command == "fit":
        from flop_fitting import fit_model

        save_arrays(MODEL, vars(fit_model(sorted(PIECES.glob("*.npz")))))
        return
    missing = [number for number in range(arguments.pieces) if not (PIECES / f"{number:03}.npz").exists()]
    for number, piece in solved_pieces(missing, arguments.scheduler, arguments.workers):
        save_arrays(PIECES / f"{number:03}.npz", piece)
        print(f"Piece {number} is done.", flush=True)


if __name__ == "__main__":
    main()
