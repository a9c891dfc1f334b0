"""How long the first click takes where play is refined or solved again, at the default accuracy."""

import tempfile
from pathlib import Path

from measuring import SPOTS, timed

import gtosolver as gto

# A spot, the last street that is saved, and a line.
CLICKS = (
    ("river-full-ranges", "river", ""),
    ("turn-wide", "river", "x x 2c"),
    ("turn-wide", "turn", "x x 2c"),
    ("turn-wide", "turn", "x b66 c 2c"),
    ("flop-3bet-pot", "turn", "x x 2c x x 3d"),
    ("flop-3bet-pot", "flop", "x x 2c"),
)


def main() -> None:
    gto.solve(gto.load_spot(SPOTS / "river-short-all-in.toml")).view()  # loads the kernels
    with tempfile.TemporaryDirectory() as folder:
        for name in dict.fromkeys(name for name, _, _ in CLICKS):
            with timed() as solving:
                solution = gto.solve(gto.load_spot(SPOTS / f"{name}.toml"), threads=2)
            print(f"{name}: solved in {solving.seconds:.2f} s", flush=True)
            for _, keep, line in (click for click in CLICKS if click[0] == name):
                gto.save_solution(solution, path := Path(folder, "saved.gto"), keep=keep, view_only=True)
                with gto.load_solution(path) as saved:
                    if line:
                        saved.view(line.rpartition(" ")[0])
                    with timed() as click:
                        saved.view(line)
                size = path.stat().st_size / 1e6
                print(f'  through the {keep} ({size:.2f} MB), "{line}": {click.seconds:.2f} s', flush=True)
            solution.close()


if __name__ == "__main__":
    main()
