"""The folder of a batch or of a comparison, as it was when it was read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gtosolver.batch.comparison import Comparison, open_comparison
from gtosolver.batch.folder import COMPARISON, Batch, Results, open_batch


@dataclass(frozen=True, eq=False)
class Snapshot:
    work: Batch | Comparison
    results: dict[Path, Results]
    """By the batches' folders."""

    @classmethod
    def open(cls, folder: Path) -> "Snapshot":
        return cls.of(open_comparison(folder) if (folder / COMPARISON).is_file() else open_batch(folder))

    @classmethod
    def of(cls, work: Batch | Comparison) -> "Snapshot":
        return cls(work, {batch.path: batch.results() for each in _levels(work).values() for batch in each})

    def reread(self) -> "Snapshot":
        """Itself, if no flop has ended since."""
        batches = (batch for each in _levels(self.work).values() for batch in each)
        results = {batch.path: batch.results(self.results[batch.path]) for batch in batches}
        return self if results == self.results else Snapshot(self.work, results)

    @property
    def to_run(self) -> list[Batch]:
        return [batches[-1] for batches in _levels(self.work).values()]

    @cached_property
    def shown(self) -> dict[str, Batch]:
        """By candidate, the most exact of its batches that have the most flops. A lone batch has no name."""
        return {
            name: max(reversed(batches), key=lambda batch: len(self.results[batch.path].solved))
            for name, batches in _levels(self.work).items()
        }

    @property
    def total(self) -> int:
        return sum(len(batch.plan.flops) for batch in self.to_run)

    @property
    def solved(self) -> int:
        return sum(len(self.results[batch.path].solved) for batch in self.to_run)

    def failures(self) -> list[str]:
        return [
            f"{flop}{name and f' with {name}'} failed: {reason}"
            for name, batch in zip(self.shown, self.to_run, strict=True)
            for flop, reason in self.results[batch.path].failed.items()
        ]

    def shortfalls(self) -> list[str]:
        return [it for batch in self.to_run for it in self.results[batch.path].shortfalls(batch.plan.target)]


def _levels(work: Batch | Comparison) -> dict[str, tuple[Batch, ...]]:
    if isinstance(work, Batch):
        return {"": (work,)}
    return {candidate.name: candidate.batches for candidate in work.candidates}
