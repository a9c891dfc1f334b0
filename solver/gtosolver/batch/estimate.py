"""The time, disk space and memory that a batch will take, told before it starts."""

import math
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from gtosolver.batch.folder import Batch
from gtosolver.batch.plan import Plan
from gtosolver.batch.textures import Texture, kinds_of
from gtosolver.engine.machine import usable_cores
from gtosolver.engine.memory import check_fits, estimate_memory, size_text, spare_memory
from gtosolver.engine.symmetry import Symmetry
from gtosolver.errors import InputError
from gtosolver.poker.deck import PLAYERS
from gtosolver.session.entry import kept_depth
from gtosolver.spot.size import tree_size
from gtosolver.spot.spot import Spot

_SAMPLE = 5
_MOST_MEMORY = 100 * 10**12  # bytes for one flop, on any cluster
# Rules of thumb, until some flops of the batch itself have been timed and weighed.
_USUAL_TARGET, _USUAL_ITERATIONS, _USUAL_RATE = 0.3, 100, 1.7
_TABLE_BYTES_PER_CORE_SECOND = 1.5e9
_FIXED_SECONDS, _FIXED_BYTES = 0.3, 40_000
_BYTES_PER_NUMBER = 1.5


@dataclass(frozen=True)
class Estimate:
    """For the flops that are left. `memory` is that of the largest in a sample."""

    flops: int = 0
    seconds: float = 0.0
    disk: float = 0.0
    memory: int = 0

    def text(self) -> str:
        if not self.flops:
            return "Every flop is solved already."
        return (
            f"{self.flops:,} to solve: roughly {duration_text(self.seconds)} on one machine like this, "
            f"{size_text(self.disk)} of disk, and {size_text(self.memory)} of memory."
        )

    def warnings(self, folder: Path, is_local: bool) -> list[str]:
        warnings = []
        if is_local and self.memory > (spare := spare_memory()):
            warnings.append(
                f"Only {size_text(spare)} of memory can be spared. Flops that need more will fail."
            )
        with suppress(OSError, ValueError, StopIteration):
            nearest = next(it for it in (folder.absolute(), *folder.absolute().parents) if it.exists())
            if self.disk > (free := shutil.disk_usage(nearest).free):
                warnings.append(f"The disk has only {size_text(free)} free.")
        return warnings


def estimate(
    plan: Plan, earlier: Batch | None = None, threads: int | None = None, *, is_local: bool = True
) -> Estimate:
    """`earlier` is the batch that the plan carries on, if any. A tree that can never fit is refused."""
    done = []
    left = list(plan.flops)
    if earlier is not None:
        batch = Batch(earlier.path, plan, earlier.key)
        results = batch.results()
        done, left = list(results.solved.values()), [it for it in left if not batch.is_done(it, results)]
    if left:
        check_some_flop_fits(plan, is_local)
    spots = []
    for flop in left[:: max(1, math.ceil(len(left) / _SAMPLE))]:
        with suppress(InputError):
            spots.append(plan.spot_on(flop))
    spots = spots or [plan.spot]
    if done:
        seconds, disk = fmean(it.seconds for it in done), fmean(it.session_bytes for it in done)
    else:
        cores = min(threads or usable_cores(), usable_cores())
        seconds = fmean(_seconds(spot, plan.target, cores) for spot in spots)
        disk = fmean(_session_bytes(spot, plan.keep) for spot in spots)
    memory = max(map(estimate_memory, spots))
    return Estimate(len(left), len(left) * seconds, len(left) * (disk + _FIXED_BYTES), memory)


def smallest_spot(plan: Plan) -> Spot:
    """About the least in memory. Suits and pairs decide that, and high cards block most hands."""
    spots: dict[tuple[str, str], Spot] = {}
    for flop in sorted(plan.flops, key=lambda flop: flop.cards, reverse=True):
        kinds = kinds_of(flop.cards)
        if (kind := (kinds[Texture.SUITS], kinds[Texture.PAIRING])) not in spots:
            with suppress(InputError):
                spots[kind] = plan.spot_on(flop)
    return min(spots.values(), key=estimate_memory, default=plan.spot)


def check_some_flop_fits(plan: Plan, is_local: bool) -> None:
    """Refuse a batch in which every flop would fail. A cluster's workers are asked once it has started."""
    spot = smallest_spot(plan)
    if is_local:
        check_fits(spot)
    elif (needed := estimate_memory(spot)) > _MOST_MEMORY:
        raise InputError(
            f"This tree needs about {size_text(needed)} of memory on one worker, and the limit is "
            f"{size_text(_MOST_MEMORY)}. Use fewer turn and river sizes, or narrower ranges."
        )


def summed(estimates: Sequence[Estimate]) -> Estimate:
    """For batches that take turns."""
    return Estimate(
        sum(each.flops for each in estimates),
        sum(each.seconds for each in estimates),
        sum(each.disk for each in estimates),
        max(each.memory for each in estimates),
    )


def duration_text(seconds: float) -> str:
    for unit, name in ((86_400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * unit:
            return f"{seconds / unit:,.0f} {name}"
    return f"{max(2, seconds):.0f} seconds"


def _seconds(spot: Spot, target: float, cores: int) -> float:
    iterations: float = _USUAL_ITERATIONS * (_USUAL_TARGET / target) ** (1 / _USUAL_RATE)
    return _FIXED_SECONDS + iterations * estimate_memory(spot, wide=False) / (
        _TABLE_BYTES_PER_CORE_SECOND * cores
    )


def _session_bytes(spot: Spot, keep: str) -> float:
    size, symmetry = tree_size(spot), Symmetry(spot.deck, spot.deck.suit_swaps())
    return _BYTES_PER_NUMBER * sum(
        (size.actions[depth][player] - size.decisions[depth][player] + size.deals[depth])
        * len(spot.deck.weights(player))
        * len(symmetry.runouts(depth))
        for depth in range(kept_depth(spot, keep) + 1)
        for player in PLAYERS
    )
