"""A batch on disk, as docs/reports.md describes it. A flop is done once its result file is in place."""

import json
import math
import secrets
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gtosolver.arrays import Floats
from gtosolver.batch.figures import EQUITY, EV, FREQUENCIES, PAIRS, REACHED, FlopResult
from gtosolver.batch.flops import Flop, parse_flop
from gtosolver.batch.job import Solved
from gtosolver.batch.manifests import parsing, read_manifest, write_manifest
from gtosolver.batch.plan import Plan
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, atomic_write, make_folders, read_text, write_text
from gtosolver.nested import LARGEST_FIGURE, finite, finite_share, parse_json, plain
from gtosolver.poker.deck import PLAYERS
from gtosolver.session import records
from gtosolver.session.session import SUFFIX
from gtosolver.spot.file import spot_from_table, spot_to_table

MANIFEST, REPORT = "batch.json", "report.csv"
COMPARISON = "comparison.json"

_SESSIONS, _RESULTS = "sessions", "results"


@dataclass(frozen=True, eq=False)
class Results:
    """What a folder held when it was read, by the flops' names."""

    solved: dict[str, FlopResult] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    stamps: dict[str, tuple[int, int]] = field(default_factory=dict)

    def shortfalls(self, target: float) -> list[str]:
        return [
            f"{name} stopped at {it.exploitability_percent:.3g}% after {it.iteration:,} iterations."
            for name, result in self.solved.items()
            if (it := result.accuracy).exploitability_percent > target
        ]


@dataclass(frozen=True, eq=False)
class Batch:
    path: Path
    plan: Plan
    key: str
    """Drawn at random for each folder and written into its results, so that no other's can pass for them."""

    def session_path(self, flop: Flop) -> Path:
        return self.path / _SESSIONS / (flop.name + SUFFIX)

    def hands_path(self, flop: Flop) -> Path:
        return self.path / _RESULTS / f"{flop.name}.npz"

    def sessions(self) -> list[tuple[Path, float]]:
        """Each finished flop's session, with a weight that says how often that flop is dealt."""
        results = self.results()
        return [
            (self.session_path(flop), flop.weight * float(results.solved[flop.name].nodes[""][PAIRS]))
            for flop in self.plan.flops
            if self.is_done(flop, results)
        ]

    def is_done(self, flop: Flop, results: Results) -> bool:
        """Whether its files are all there, and whole."""
        result, session = results.solved.get(flop.name), _stamp(self.session_path(flop))
        is_saved = result is not None and session is not None and session[1] == result.session_bytes
        return is_saved and zipfile.is_zipfile(self.hands_path(flop))

    def results(self, earlier: Results | None = None) -> Results:
        """Only the files that changed since `earlier` are read. If none did, it is returned itself."""
        earlier = earlier or Results()
        found = ((flop.name, _stamp(self._result_path(flop.name))) for flop in self.plan.flops)
        results = Results(stamps={name: stamp for name, stamp in found if stamp})
        if results.stamps == earlier.stamps:
            return earlier
        for name, stamp in results.stamps.items():
            is_known = earlier.stamps.get(name) == stamp
            outcome = (earlier.solved.get(name) or earlier.failed[name]) if is_known else self._read(name)
            if isinstance(outcome, str):
                results.failed[name] = outcome
            else:
                results.solved[name] = outcome
        return results

    def record(self, flop: Flop, solved: Solved) -> None:
        """After the flop's session has been written."""
        result = solved.result
        with atomic_write(self.hands_path(flop)) as file:
            file.write(solved.hand_sums)
        entry = {
            "accuracy": records.accuracy_entry(result.accuracy),
            "seconds": result.seconds,
            "session_bytes": result.session_bytes,
            "nodes": {line: _node_entry(figures) for line, figures in result.nodes.items()},
        }
        self._write(flop, entry)

    def record_failure(self, flop: Flop, reason: str) -> None:
        self._write(flop, {"error": reason})

    def _result_path(self, name: str) -> Path:
        return self.path / _RESULTS / f"{name}.json"

    def _write(self, flop: Flop, entry: Mapping[str, Any]) -> None:
        text = json.dumps(plain({"key": self.key, "flop": flop.name, **entry}), separators=(",", ":"))
        write_text(self._result_path(flop.name), text)

    def _read(self, name: str) -> FlopResult | str:
        path = self._result_path(name)
        try:
            with parsing(path):
                entry = parse_json(read_text(path))
                if (entry["key"], entry["flop"]) != (self.key, name):
                    raise InputError(f"{path} was made for another batch or another flop, so it is not used.")
                return str(entry["error"]) or "Unknown." if "error" in entry else _read_result(entry)
        except InputError as error:
            return str(error)


def start_batch(path: AnyPath, plan: Plan) -> Batch:
    """Make the folder, or take over one of the same spot and target, whose finished flops then count."""
    folder = Path(path)
    earlier = matching_batch(folder, plan)
    make_folders(folder / _SESSIONS, folder / _RESULTS)
    batch = Batch(folder, plan, earlier.key if earlier else secrets.token_hex(8))
    entry = {
        "key": batch.key,
        "target": plan.target,
        "keep": plan.keep,
        "spot": spot_to_table(plan.spot),
        "flops": {flop.name: flop.weight for flop in plan.flops},
    }
    write_manifest(folder / MANIFEST, entry)
    return batch


def matching_batch(folder: Path, plan: Plan) -> Batch | None:
    """The batch that `plan` would carry on. Raises `InputError` if the folder holds anything else of ours."""
    if not _stamp(folder / MANIFEST):
        if taken := [name for name in (COMPARISON, REPORT) if _stamp(folder / name)] or [
            f"{name}/{file.name}" for name in (_SESSIONS, _RESULTS) for file in (folder / name).glob("*")
        ]:
            raise InputError(f"{folder} is not a batch, but already holds {taken[0]}. Choose another folder.")
        return None
    batch = open_batch(folder)
    if differences := batch.plan.differences(plan):
        raise InputError(
            f"{folder} holds a batch that differs from this one in: {', '.join(differences)}. Its target is "
            f"{batch.plan.target:g}%. Results are never mixed, so choose another folder."
        )
    return batch


def open_batch(path: AnyPath) -> Batch:
    folder = Path(path)
    if not _stamp(folder / MANIFEST):
        raise InputError(f"{folder} is not the folder of a batch: it has no {MANIFEST}.")
    with read_manifest(folder / MANIFEST) as entry:
        flops = tuple(Flop(parse_flop(name), float(weight)) for name, weight in entry["flops"].items())
        if not all(0 < flop.weight <= LARGEST_FIGURE for flop in flops):
            raise ValueError("a flop's weight is not above 0, or is far too large")
        plan = Plan(spot_from_table(entry["spot"]), flops, float(entry["target"]), entry["keep"])
        if "toy" in entry["spot"] or plan.spot.first_street:
            raise ValueError("its spot does not start on the flop")
        return Batch(folder, plan, str(entry["key"]))


def _node_entry(figures: Floats) -> dict[str, object]:
    return {
        "pairs": figures[PAIRS],
        "reached": figures[REACHED],
        "equity": figures[EQUITY:EV],
        "ev": figures[EV:FREQUENCIES],
        "frequencies": figures[FREQUENCIES:],
    }


def _read_result(entry: Any) -> FlopResult:
    nodes = {line: _read_node(node) for line, node in entry["nodes"].items()}
    if not nodes[""][PAIRS] > 0:
        raise ValueError("no hands meet on its flop")
    accuracy = records.read_accuracy(entry["accuracy"])
    for figure in (*accuracy.ev, *accuracy.best_response, accuracy.exploitability_percent):
        finite(figure)
    return FlopResult(accuracy, finite(entry["seconds"], 0), int(finite(entry["session_bytes"], 0)), nodes)


def _read_node(entry: Any) -> Floats:
    """Equities and EVs get no closer bounds: on a rare line, they divide one rounding by another."""
    if not len(entry["equity"]) == len(entry["ev"]) == len(PLAYERS):
        raise ValueError("it lacks one equity and one EV for each player")
    means = [math.nan if mean is None else finite(mean) for mean in (*entry["equity"], *entry["ev"])]
    shares = map(finite_share, entry["frequencies"])
    figures = np.array([finite(entry["pairs"], 0), finite_share(entry["reached"]), *means, *shares])
    figures[np.abs(figures) < 1 / LARGEST_FIGURE] = 0  # or dividing by one would overflow
    return figures


def _stamp(path: Path) -> tuple[int, int] | None:
    """When a file was last changed, and its size. None if there is none."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
