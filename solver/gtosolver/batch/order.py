"""Work that is asked for and not started yet: one batch, or a comparison of several."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from gtosolver.batch.comparison import Comparison, candidate_plans, matching_batches, start_comparison
from gtosolver.batch.estimate import Estimate, estimate, summed
from gtosolver.batch.flops import FlopSet
from gtosolver.batch.folder import Batch, matching_batch, start_batch
from gtosolver.batch.plan import Plan, flop_spot
from gtosolver.errors import InputError
from gtosolver.spot.checks import quiet_streets
from gtosolver.spot.fields import Table


@dataclass(frozen=True, eq=False)
class Order:
    """With `candidates`, it compares `player`'s sizes."""

    plan: Plan
    warnings: tuple[str, ...]
    player: int = 0
    candidates: dict[str, Plan] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, flops: FlopSet, target: float, keep: str) -> "Order":
        spot = flop_spot(table, flops.flops)
        return cls(
            Plan(spot, flops.to_solve(spot), target, keep), (*quiet_streets(spot), *flops.warnings(spot))
        )

    def comparing(self, player: int, streets: Collection[int], sizes: str) -> "Order":
        return replace(self, player=player, candidates=candidate_plans(self.plan, player, streets, sizes))

    def estimate(self, folder: Path, threads: int | None = None, *, is_local: bool = True) -> Estimate:
        """Raises `InputError` if the folder holds other work, or if no flop fits in memory."""
        pairs = zip(self.candidates.values() or [self.plan], self._earlier(folder), strict=True)
        return summed([estimate(plan, earlier, threads, is_local=is_local) for plan, earlier in pairs])

    def start(self, folder: Path) -> Batch | Comparison:
        if self.candidates:
            return start_comparison(folder, self.player, self.candidates)
        return start_batch(folder, self.plan)

    def free_folder(self, parent: Path, name: str) -> Path:
        """The first of `name`, `name 2` and so on that is new, or that holds this very work."""
        for number in itertools.count(1):
            folder = parent / (name if number == 1 else f"{name} {number}")
            try:
                earlier = self._earlier(folder)
            except InputError:
                continue
            if all(batch is None or batch.plan.flops == self.plan.flops for batch in earlier):
                break
        return folder

    def _earlier(self, folder: Path) -> list[Batch | None]:
        if self.candidates:
            return matching_batches(folder, self.player, self.candidates)
        return [matching_batch(folder, self.plan)]
