"""How soon a tree's memory is known, and how soon one that cannot fit is refused with its cuts."""

from contextlib import suppress

from measuring import timed

from gtosolver.engine.memory import TooLargeError, check_fits, estimate_memory, size_text
from gtosolver.spot.file import spot_from_table
from gtosolver.spot.size import tree_size
from gtosolver.spot.sizes import STREET_KEYS

SIZES = (("33, 75", "3x"), ("33, 66, 100", "50, 100"), ("25, 33, 50, 75, 125", "30, 60, 100"))


def main() -> None:
    print("Flop, every combo, pot 6, stack 200. A refusal is due within 2 s.")
    for bets, raises in SIZES:
        streets = {street: {"bet": bets, "raise": raises} for street in STREET_KEYS}
        spot = spot_from_table({"board": "Kd8s3c", "pot": 6, "stack": 200, "oop": ".", "ip": ".", **streets})
        with timed() as estimating:
            needed = estimate_memory(spot)
        with timed() as checking, suppress(TooLargeError):
            check_fits(spot)
        print(
            f"bets {bets}; raises {raises}: {tree_size(spot).lines:,} lines, {size_text(needed)}, "
            f"estimated in {estimating.seconds:.2f} s, "
            f"checked in {estimating.seconds + checking.seconds:.2f} s"
        )


if __name__ == "__main__":
    main()
