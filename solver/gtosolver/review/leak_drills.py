"""Drilling a leak: the trainer's source and drill for the situation in which it cost most."""

import json
from collections import defaultdict
from typing import NamedTuple

from gtosolver.batch.flops import Flop, FlopSet, parse_flop
from gtosolver.batch.folder import DEFAULT_KEEP, reports_folder, start_batch
from gtosolver.batch.running import BatchRequest, run_batches
from gtosolver.errors import InputError
from gtosolver.io.preflop_files import named_game
from gtosolver.preflop.tree import locate_line
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.review.database import HandDatabase, records
from gtosolver.review.decisions import STREETS, Street, counted, situation_text
from gtosolver.review.flop_grades import FlopTask, PlayedFlop
from gtosolver.review.leaks import HandLeak
from gtosolver.review.listing import LEAK_COLUMNS
from gtosolver.review.stored_grades import read_task
from gtosolver.review.structures import tournament_table
from gtosolver.training.drills import Drill, DrillScope
from gtosolver.training.preflop_drills import common_sources
from gtosolver.training.preflop_trainer import FLOP_TARGET
from gtosolver.training.trainer import AnySource, open_sources

DRILLED_FLOPS = 5


class LeakDrill(NamedTuple):
    """What the trainer starts with. `text` says what is drilled."""

    source: AnySource
    drill: Drill
    text: str


class _Mistake(NamedTuple):
    hand: int
    seats: str
    pot_kind: str
    board: str
    street: Street
    game: str
    line: str
    cost: float


def drill_leak(
    database: HandDatabase,
    leak: HandLeak,
    *,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
) -> LeakDrill:
    """The situation in which the leak cost most.

    Before the flop that is a seat and what it faced, in a solved game. After it, it is a street of one kind
    of pot, on up to `DRILLED_FLOPS` of the flops where the mistakes were made. Those are solved as a batch.
    """
    condition, values = leak.hands.sql()
    own = {name: value for name, value in leak.hands.mistake if name in LEAK_COLUMNS}
    query = f"""SELECT id, seats, decisions.pot_kind, board, street, game, line, decisions.cost
        FROM hands CROSS JOIN decisions ON id = hand WHERE decisions.cost > 0 AND {condition}
        {"".join(f" AND decisions.{name} = ?" for name in own)} ORDER BY decisions.cost DESC"""
    with database.reading() as connection:
        mistakes = list(records(connection, _Mistake, query, [*values, *own.values()]))
        if not mistakes:
            raise InputError("This leak has no mistake to drill.")
        costs, keys = defaultdict[tuple[object, ...], float](float), [_situation(each) for each in mistakes]
        for key, mistake in zip(keys, mistakes, strict=True):
            costs[key] += mistake.cost
        costliest = max(costs, key=costs.__getitem__)
        worst = [mistake for key, mistake in zip(keys, mistakes, strict=True) if key == costliest]
        found = read_task(connection, worst[0].hand)
    if worst[0].street and found:
        return _flop_drill(found[0], worst, threads, progress)
    game = named_game(worst[0].game)
    state = locate_line(game, worst[0].line).state
    drill = Drill(state.actor, DrillScope.DECISION, facing=state.facing, skips_folds=True)
    text = f"{game.title}: {game.seats[state.actor]}, {situation_text(0, state.facing)}"
    return LeakDrill(next(each for each in common_sources() if each.game == game), drill, text)


def _situation(mistake: _Mistake) -> tuple[object, ...]:
    if mistake.street:
        return mistake.street, mistake.seats, mistake.pot_kind
    return mistake.game, mistake.seats.partition(" ")[0], mistake.pot_kind


def _flop_drill(
    task: FlopTask, mistakes: list[_Mistake], threads: int | None, progress: ProgressToken
) -> LeakDrill:
    flop, street = PlayedFlop.of(task), mistakes[0].street
    title = f"{mistakes[0].seats}, {mistakes[0].pot_kind}"
    table = {key: value for key, value in flop.table.items() if key != "runout"} | {"title": title}
    if task.structure is not None:
        table["tournament"] = tournament_table(flop.pot, json.loads(task.structure))
    boards = list(dict.fromkeys(parse_flop(each.board[:6]) for each in mistakes))[:DRILLED_FLOPS]
    flops = FlopSet(tuple(Flop(cards, 1.0) for cards in boards))
    request = BatchRequest.of(table, flops, FLOP_TARGET, DEFAULT_KEEP, quick=True)
    folder = request.free_folder(reports_folder(), f"Leak, {title}")
    run_batches([start_batch(folder, request.plan)], threads=threads, progress=progress)
    drill = Drill(flop.hero, DrillScope.STREET, street=street - 1)
    text = f"{title}: the {STREETS[street].lower()}, on {counted(len(boards), 'flop')} of your mistakes"
    return LeakDrill(open_sources(folder)[0], drill, text)
