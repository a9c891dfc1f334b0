"""Opening a hand of the list: at a decision, with the solve that graded it, or as an unsolved spot."""

from dataclasses import dataclass

from gtosolver.cards.cards import combo_index
from gtosolver.errors import InputError
from gtosolver.game.spot import Spot
from gtosolver.histories.heads_up import heads_up_pot
from gtosolver.io.common_spots import shipped_solution
from gtosolver.io.hand_spot import ImportedHand, import_hand
from gtosolver.io.preflop_files import named_game
from gtosolver.io.store import SolveStore
from gtosolver.preflop.solution import PreflopSolution
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.review.database import HandDatabase, records
from gtosolver.review.decisions import Decision, Reason
from gtosolver.review.flop_grades import FlopTask, PlayedFlop, graded_decisions, keep, solved
from gtosolver.review.stored_grades import read_decisions, read_task, store_flop, stored_hand
from gtosolver.solution.solution import Solution


@dataclass(frozen=True)
class OpenedPreflop:
    """`line` leads to the `decision` in a game that comes solved, where the hero has `seat` and `combo`."""

    solution: PreflopSolution
    line: str
    seat: int
    combo: int
    decision: Decision


@dataclass(frozen=True)
class OpenedFlop:
    """The solve that the grades are from, which is the caller's to close. `line` leads to the `decision`.

    Its spot has the whole hand's line, and the hero's cards and side if they are known.
    """

    solution: Solution
    line: str
    decision: Decision | None
    notes: list[str]
    """Where the ranges come from."""

    @property
    def spot(self) -> Spot:
        return self.solution.spot


def hand_decisions(database: HandDatabase, hand: int) -> list[Decision]:
    """The hero's, in order. There are none before the hand's grading has begun."""
    with database.reading() as connection:
        return read_decisions(connection, hand)


def hand_as_spot(database: HandDatabase, hand: int) -> ImportedHand:
    """Unsolved, as if its history alone had been opened."""
    with database.reading() as connection:
        row = next(
            records(connection, tuple[bytes], "SELECT data FROM histories WHERE hand = ?", (hand,)), None
        )
        if row is None:
            raise InputError("This hand has been deleted.")
        played = stored_hand(row[0]).hand
    return import_hand(heads_up_pot(played), played.id)


def open_hand(
    database: HandDatabase,
    hand: int,
    step: int | None = None,
    *,
    threads: int | None = None,
    progress: ProgressToken = NO_PROGRESS,
) -> OpenedPreflop | OpenedFlop:
    """At the decision of that `step`, or else at the costliest. Without a mistake, at its flop if it can.

    A flop is solved unless the store has it. The list takes its grades from that very solve, which may be a
    better one than before, so the two always agree.
    """
    query = "SELECT data, is_placed, reason FROM hands JOIN histories ON id = hand WHERE id = ?"
    with database.reading() as connection:
        row = next(records(connection, tuple[bytes, bool, str], query, (hand,)), None)
        if row is None:
            raise InputError("This hand has been deleted.")
        read, known, flop = stored_hand(row[0]), read_decisions(connection, hand), read_task(connection, hand)
    if not row[1]:
        raise InputError(f"This hand is {Reason.WAITING.value}.")
    wanted = _wanted(known, step)
    is_in_flop = any(each.street for each in known) or not known
    if flop and (wanted.street if wanted else is_in_flop):
        return _opened_flop(database, hand, *flop, known, step, threads, progress)
    wanted = wanted or next((each for each in reversed(known) if each.game), None)
    if wanted is None or not wanted.game:
        reason = wanted.reason if wanted else row[2] or "the hero had no decision"
        raise InputError(f"There is nothing to open: {reason}.")
    solution = shipped_solution(named_game(wanted.game))
    seat = solution.tree.locate(wanted.line).state.actor
    return OpenedPreflop(
        solution, wanted.line, seat, combo_index(*read.hand.holdings[read.hand.hero]), wanted
    )


def _wanted(decisions: list[Decision], step: int | None) -> Decision | None:
    if step is not None:
        return next((each for each in decisions if each.step == step), None)
    return max((each for each in decisions if each.cost), key=lambda each: each.cost or 0, default=None)


def _opened_flop(
    database: HandDatabase,
    hand: int,
    task: FlopTask,
    edition: int,
    known: list[Decision],
    step: int | None,
    threads: int | None,
    progress: ProgressToken,
) -> OpenedFlop:
    flop, store = PlayedFlop.of(task), SolveStore()
    solution = solved(flop.spot(task.structure), store, threads, progress.part(0, 0.7, "Solving the flop"))
    try:
        decisions = [] if flop.hero is None else graded_decisions(flop, solution, progress.part(0.7, 1))
        if decisions and decisions != [each for each in known if each.street]:
            store_flop(database, hand, edition, decisions)
        keep(solution, store)
    except BaseException:
        solution.close()
        raise
    wanted = _wanted(decisions, step) or next(iter(decisions), None)
    return OpenedFlop(solution, wanted.line if wanted else "", wanted, flop.notes)
