"""`gtodesk batch`: solve one spot on many flops, and write an aggregated report."""

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from gtodesk.cli.inputs import read_source
from gtodesk.cli.long_runs import KeepOption, progress_bar, stopping_on_ctrl_c
from gtodesk.cli.output import JsonFlag, print_facts, print_json, prize_text, warn
from gtosolver.batch import (
    DEFAULT_KEEP,
    REPORT_FILE,
    SET_NAMES,
    Batch,
    BatchRequest,
    BatchSnapshot,
    BatchStatus,
    flop_report,
    named_set,
    parse_textures,
    read_flops,
    run_batches,
    start_batch,
)
from gtosolver.engine import DEFAULT_TARGET
from gtosolver.errors import Cancelled, InputError


def command(
    path: Annotated[Path, typer.Argument(metavar="SPOT", help="Its own board is ignored.")],
    flops: Annotated[str, typer.Option(metavar="FILE", help=f"A list, or a set: {', '.join(SET_NAMES)}.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FOLDER", help="Made, or carried on.")],
    target: Annotated[
        float, typer.Option(metavar="PCT", help="Solve each flop to this exploitability.")
    ] = DEFAULT_TARGET,
    quick: Annotated[
        bool, typer.Option("--quick", help="Solve each flop in seconds, whatever the size of its tree.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Solve on this Dask cluster.")
    ] = None,
    texture: Annotated[str, typer.Option(metavar="KINDS", help='Only such flops: "paired, a-high".')] = "",
    keep: KeepOption = "turn",
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="For each solve.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Solve a spot on many flops. Run again, it skips those that are done."""
    is_named = flops in SET_NAMES and not Path(flops).is_file()
    if not is_named and flops.isdecimal() and not Path(flops).exists():
        raise InputError(
            f"There is no set of {flops} flops. Choose {', '.join(SET_NAMES)}, or a list's file."
        )
    chosen = (named_set(flops) if is_named else read_flops(flops)).filtered(parse_textures(texture))
    imported = read_source(path)
    request = BatchRequest.of(imported.table, chosen, target, keep, quick)
    estimate = request.estimate(output, threads, is_local=scheduler is None)
    warn([*imported.warnings, *request.warnings])
    if quick and keep != DEFAULT_KEEP:
        warn(["--keep is ignored: a quick solve holds its flop, and later streets are solved when viewed."])
    typer.echo(estimate.text(), err=True)
    warn(estimate.warnings(output, is_local=scheduler is None))
    batch = start_batch(output, request.plan)
    latest = deque([BatchStatus(len(batch.plan.flops))], maxlen=1)
    with progress_bar() as progress, stopping_on_ctrl_c(progress.cancel), suppress(Cancelled):
        latest.append(
            run_batches(
                [batch], scheduler=scheduler, threads=threads, progress=progress, on_status=latest.append
            )
        )
    _report(batch, latest[0], as_json)
    progress.check()


def _report(batch: Batch, status: BatchStatus, as_json: bool) -> None:
    snapshot = BatchSnapshot.of(batch)
    results = snapshot.results[batch.path]
    warn([*snapshot.failures(), *snapshot.shortfalls()])
    counts = {"solved": status.solved, "skipped": status.skipped, "failed": status.failed}
    ev = flop_report(batch, results).ev
    prize_ev = batch.plan.spot.prize_ev(ev.tolist())
    if as_json:
        prizes = {"prize_ev": prize_ev} if prize_ev else {}
        print_json({**counts, "ev": ev, **prizes, "quick": results.has_estimates})
        return
    about, names = "about " if results.has_estimates else "", batch.plan.spot.names
    players = zip(names, ev, strict=True) if results.solved else ()
    print_facts(
        {
            "Flops": ", ".join(f"{count:,} {name}" for name, count in counts.items()),
            **{f"{name} ": f"EV {about}{value:z.3f}" for name, value in players},
            **({"Prize EV": about + prize_text(names, prize_ev)} if prize_ev and results.solved else {}),
            **({"Exploitability": "not measured in quick solves"} if results.has_estimates else {}),
            "Report": batch.path / REPORT_FILE,
        }
    )
