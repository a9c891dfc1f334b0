"""Sessions: saving and opening the `.gto` file, which holds a spot, its solve and the user's notes.

A session is written a few blocks at a time. Opening one reads only the header and the index, and then each
block as its nodes are asked for.
"""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import numpy as np

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.decks import IP, PLAYERS, Runout
from gtosolver.engine.tables import COMPANDED, decode_cumulative, strategy_type
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, atomic_write, open_to_read
from gtosolver.game.bet_sizes import STREET_KEYS
from gtosolver.game.isomorphism import SuitIsomorphism
from gtosolver.game.spot import Spot
from gtosolver.game.spot_file import needs_a_spot, spot_from_table, spot_to_table, with_percent_signs
from gtosolver.game.tree import BettingTree, Node, StreetRows
from gtosolver.io.session_blocks import (
    SESSION_MAGIC,
    TURN_VALUES,
    BlockReader,
    BlockWriter,
    ExtraRecord,
    IndexRecord,
    PackedArray,
    PreflopSessionRecord,
    ScaledArray,
    SolutionBlocks,
    SolutionRecord,
    StreetRecord,
    decode_values,
    encode_cumulative,
    encode_values,
    hands_entry,
    lines_entry,
    pack_array,
    pack_companded,
    pack_json,
    runout_key,
)
from gtosolver.parsing import to_json_data
from gtosolver.progress import NO_PROGRESS, ProgressToken
from gtosolver.solution.solution import LiveSolution, Solution
from gtosolver.stored_json import from_json

if TYPE_CHECKING:
    from gtosolver.preflop.solution import PreflopSolution

SESSION_SUFFIX = ".gto"
CHECKPOINT_SECONDS = 120.0
"""The solving time between checkpoints, which is what a crash can cost."""
_MAX_CHECKPOINT_FRACTION = 0.1  # of the solving time, however large the tree and slow the disk

_MAX_ITERATIONS = 10**12
_MAX_DEPARTURE = 400  # characters
_UNKNOWN_DEPARTURE = "A fixed strategy, such as an exploit. This is not GTO."  # Release 0.1.0 stored none.
_CACHED_BLOCKS = 16
_SAMPLED_RUNOUTS = (1, 6, 24)  # by the number of cards dealt
_INDEX_BYTES_A_BLOCK = 28  # mostly its checksum, which does not compress

_RunoutBlocks = dict[str, list[PackedArray]]
# Levels of zstandard. A solver's exact state is large and mostly noise: an eighth less takes twice as long.
_DEFAULT_LEVEL, _FAST_LEVEL = 1, -7

_Result = TypeVar("_Result")
_MAX_THREADS = 4


@dataclass(frozen=True)
class SessionExtra:
    """A further result, such as an exploit or the solve before locks: JSON data, and maybe a strategy."""

    name: str
    data: Any = None
    solution: Solution | None = None


@dataclass(frozen=True)
class PreflopSession:
    """A preflop game: alone, where the session's `inputs` are empty, or beside a spot that it led to."""

    inputs: Mapping[str, Any]
    """The game file's table as the user left it."""
    solution: "PreflopSolution | None" = None
    line: str = ""


@dataclass(frozen=True)
class Session:
    inputs: Mapping[str, Any]
    """The spot file's table as the user left it. It need not be valid, nor be the spot that was solved."""
    solution: Solution | None = None
    line: str = ""
    """The line being viewed."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """The user's notes, by line."""
    extras: tuple[SessionExtra, ...] = ()
    preflop: PreflopSession | None = None

    @property
    def is_preflop_only(self) -> bool:
        return bool(self.preflop and not self.inputs and not self.solution)

    def spot_inputs(self, path: AnyPath) -> Mapping[str, Any]:
        """`inputs`, for what has no use for a preflop game."""
        if self.is_preflop_only:
            raise needs_a_spot(f"{path} holds")
        return self.inputs


class StoredSolution(Solution):
    """A solution in a session file. Streets that it left out are solved again for a view with EVs."""

    def __init__(self, reader: BlockReader, record: SolutionRecord) -> None:
        try:
            tree = BettingTree(spot_from_table(record.spot))
        except InputError as error:
            raise InputError(f"The spot that was solved in {reader.path} cannot be read: {error}") from error
        super().__init__(tree, StreetRows(tree))
        self._blocks = SolutionBlocks(reader, record, self.rows, tree.spot.deck)
        self._cached = lru_cache(_CACHED_BLOCKS)(self._blocks.read)
        self._iteration, self._resumable = record.iteration, record.resumable
        self.last_depth = len(record.streets) - 1
        self.checks, self.accuracy, self.seconds = record.checks, record.accuracy, record.seconds
        self.quick = record.quick
        self.is_equilibrium = bool(self.accuracy or self.quick)  # Only a solve has either.
        self.departure = (
            "" if self.is_equilibrium else record.departure[:_MAX_DEPARTURE] or _UNKNOWN_DEPARTURE
        )
        if self.quick and (self.accuracy or self.last_depth or not 0 <= self.quick.target < 1e6):
            raise reader.damaged("its quick solve is not one")
        if not 0 <= self.last_depth < self.spot.deck.streets or not 0 <= self._iteration <= _MAX_ITERATIONS:
            raise reader.damaged("its solve does not fit its spot")

    @property
    def keep(self) -> str:
        """The last street that the file holds."""
        return STREET_KEYS[self.last_depth - self.spot.deck.streets]

    @property
    def iteration(self) -> int:
        return self._iteration

    @property
    def suit_permutations(self) -> Ints:
        return self._blocks.suit_permutations

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        return self._blocks.runouts(depth)

    def strategy(self, node: Node, dealt: Runout) -> Floats:
        player = int(node.player == IP)
        cumulative = self._cached("strategy", dealt, player).array[self.rows.cumulative_span(node)]
        return decode_cumulative(cumulative) * self.spot.deck.alive(player, dealt)

    def deal_evs(self, dealt: Runout, player: int) -> Floats:
        return decode_values(self._cached("values", dealt, player))

    def turn_evs(self, turn: int, player: int) -> Floats:
        return decode_values(self._cached(TURN_VALUES, (turn,), player))

    def cumulative(self, dealt: Runout, player: int) -> AnyArray:
        return self._blocks.read("strategy", dealt, player).array

    def regrets(self, dealt: Runout, player: int) -> ScaledArray:
        return self._blocks.read("regrets", dealt, player)

    def verify(self, last_depth: int) -> None:
        """Raise now if a block that views read is damaged, on any street down to that one."""
        for depth in range(min(last_depth, self.last_depth) + 1):
            self._blocks.verify(depth)

    @property
    def can_solve(self) -> bool:
        return self._resumable

    def resume(self, threads: int | None = None, progress: ProgressToken = NO_PROGRESS) -> LiveSolution:
        if self.quick:
            return super().resume(threads, progress)
        if not self._resumable:
            held = "is view-only" if self.keep == "river" else f"was saved through the {self.keep} only"
            raise InputError(
                f"This session {held}, so it cannot be solved further. "
                "Solve its spot again, and save it in full."
            )
        is_half = self.cumulative((), 0).dtype == np.uint16
        live = LiveSolution.start(
            self.spot, threads, precision="half" if is_half else "single", progress=progress
        )
        with live.closing_on_failure():
            self._fill(live, progress)
        return live

    def close(self) -> None:
        super().close()
        self._cached.cache_clear()

    def _fill(self, live: LiveSolution, progress: ProgressToken) -> None:
        solver = live.solver
        runouts = [dealt for depth in range(self.last_depth + 1) for dealt in live.runouts(depth)]
        for done, dealt in enumerate(runouts):
            progress.report(done / len(runouts))
            for player in PLAYERS:
                regrets, scale = self.regrets(dealt, player), 1 / float(solver.regrets.scale(player))
                raw = regrets.array
                if regrets.scale != scale:
                    raw = (regrets.decoded() / scale).astype(np.float32)
                solver.regrets.write_raw(dealt, player, raw)
                solver.average.write_raw(dealt, player, self.cumulative(dealt, player))
        solver.iteration = self.iteration
        live.checks, live.accuracy, live.seconds = self.checks, self.accuracy, self.seconds


def is_session(path: AnyPath) -> bool:
    """Whether a file is meant to be a session, by its name or its first bytes."""
    if str(path).lower().endswith(SESSION_SUFFIX):
        return True
    with open_to_read(path) as file:
        return file.seekable() and file.read(len(SESSION_MAGIC)) == SESSION_MAGIC


def open_session(path: AnyPath) -> Session:
    reader = BlockReader(path)
    index = from_json(reader.index, IndexRecord, path)
    return Session(
        inputs=index.inputs if index.inputs_version > 1 else with_percent_signs(index.inputs),
        solution=_solution(reader, index.solution),
        line=index.line,
        notes=index.notes,
        extras=tuple(SessionExtra(it.name, it.data, _solution(reader, it.solution)) for it in index.extras),
        preflop=_read_preflop(reader, index.preflop) if index.preflop else None,
    )


def _read_preflop(reader: BlockReader, record: PreflopSessionRecord) -> PreflopSession:
    from gtosolver.io.preflop_blocks import read_preflop  # Most sessions open without it.

    solution = None if record.solution is None else read_preflop(reader, record.solution)
    return PreflopSession(record.inputs, solution, record.line)


def _write_preflop(writer: BlockWriter, preflop: PreflopSession, compact: bool) -> PreflopSessionRecord:
    from gtosolver.io.preflop_blocks import write_preflop

    solution = write_preflop(writer, preflop.solution, compact) if preflop.solution else None
    return PreflopSessionRecord(to_json_data(preflop.inputs), preflop.line, solution)


def open_solution(path: AnyPath) -> Solution:
    """A session's solve."""
    session = open_session(path)
    if session.is_preflop_only:
        raise needs_a_spot(f"{path} holds")
    if (solution := session.solution) is None:
        raise InputError(f"{path} holds a spot that has not been solved yet.")
    return solution


def _solution(reader: BlockReader, record: SolutionRecord | None) -> StoredSolution | None:
    return None if record is None else StoredSolution(reader, record)


def kept_depth(spot: Spot, keep: str) -> int:
    """How many cards are dealt before the street `keep`. A toy game is tiny, and is always kept whole."""
    if keep not in STREET_KEYS:
        raise InputError(f'Cannot keep "{keep}": the last street to store is flop, turn or river.')
    left_out = STREET_KEYS[::-1].index(keep) if spot.deck.has_cards else 0
    return max(0, spot.deck.streets - 1 - left_out)


def default_keep(spot: Spot) -> str:
    """A flop's rivers are nearly all of its size, and each is solved again in a moment."""
    return "turn" if spot.deck.streets == len(STREET_KEYS) else "river"


class CheckpointInterval:
    """How often a long solve is saved, in the window and on the command line."""

    def __init__(self) -> None:
        self.min_seconds = self.seconds = CHECKPOINT_SECONDS

    def took(self, seconds: float) -> None:
        """Space the next checkpoints by how long the last one took."""
        self.seconds = max(self.min_seconds, seconds / _MAX_CHECKPOINT_FRACTION)


def check_nothing_lost(path: AnyPath, session: Session) -> None:
    """For writers with nobody to ask: a spot does not replace a solved preflop game, nor the reverse."""
    if not os.path.isfile(path):
        return
    try:
        old = from_json(BlockReader(path).index, IndexRecord, path)
    except InputError:
        return
    if old.preflop and old.preflop.solution and not session.preflop:
        raise InputError(f"{path} holds a solved preflop game, which would be lost: choose another name.")
    if old.solution and session.is_preflop_only:
        raise InputError(f"{path} holds a solved spot, which would be lost: choose another name.")


def save_session(
    session: Session,
    path: AnyPath,
    *,
    keep: str = "river",
    resumable: bool = True,
    compact: bool = False,
    progress: ProgressToken = NO_PROGRESS,
) -> None:
    """Replace `path` with the session, or leave it as it was. No solver in it may be iterating.

    `keep` is the last street to store. With all streets kept, `resumable` adds what solving further needs.
    `compact` rounds a preflop strategy to a byte.
    """
    main = _SolutionWriter(session.solution, keep, resumable) if session.solution else None
    with atomic_write(path) as file:
        _write_session(session, main, file, keep, compact, progress)


def estimate_session_size(
    session: Session, *, keep: str = "river", resumable: bool = True, progress: ProgressToken = NO_PROGRESS
) -> int:
    """About the bytes that `save_session` would write. It packs a sample of the runouts, in memory."""
    main = _SampleWriter(session.solution, keep, resumable) if session.solution else None
    _write_session(session, main, file := io.BytesIO(), keep, False, progress)
    return len(file.getbuffer()) + round(main.bytes_left_out if main else 0)


def _write_session(
    session: Session,
    main: "_SolutionWriter | None",
    file: BinaryIO,
    keep: str,
    compact: bool,
    progress: ProgressToken,
) -> None:
    extras = [
        _SolutionWriter(extra.solution, keep, False) if extra.solution else None for extra in session.extras
    ]
    index = IndexRecord(
        inputs=to_json_data(session.inputs),
        inputs_version=2,
        line=session.line,
        notes=to_json_data(session.notes),
        solution=main.record if main else None,
        extras=[
            ExtraRecord(extra.name, to_json_data(extra.data), entry.record if entry else None)
            for extra, entry in zip(session.extras, extras, strict=True)
        ],
    )
    writer = BlockWriter(file)
    _write_blocks(writer, [entry for entry in (main, *extras) if entry], progress)
    index.preflop = _write_preflop(writer, session.preflop, compact) if session.preflop else None
    writer.finish(index)


class _SolutionWriter:
    """Writes one solution's blocks. Its `record` for the index fills as they are written."""

    def __init__(self, solution: Solution, keep: str, resumable: bool) -> None:
        self._solution = solution
        kept = kept_depth(solution.spot, keep)
        # Only an equilibrium can be solved again and refined, so other strategies are stored whole and exact.
        self._last_depth = min(solution.last_depth, kept) if solution.is_solved else solution.last_depth
        self._resumable = (
            resumable and solution.can_solve and self._last_depth == solution.spot.deck.streets - 1
        )
        self._strategy_types = [
            "float32"
            if self._resumable or not solution.is_solved
            else strategy_type(solution.spot.deck, solution.rows, depth, len(solution.runouts(depth)))
            for depth in range(self._last_depth + 1)
        ]
        self.record = SolutionRecord(
            accuracy=solution.measure(),
            spot=to_json_data(spot_to_table(solution.spot)),
            hands=hands_entry(solution.spot.deck),
            suit_permutations=solution.suit_permutations.tolist(),
            iteration=solution.iteration,
            seconds=solution.seconds,
            checks=tuple(solution.checks),
            resumable=self._resumable,
            streets=[],
            quick=solution.quick,
            departure=solution.departure,
        )

    def start(self, writer: BlockWriter) -> list[Runout]:
        """Write each street's lines, and return the runouts whose blocks must follow."""
        depths = range(self._last_depth + 1)
        for depth in depths:
            lines = writer.add(pack_json(lines_entry(self._solution.rows, depth)))
            self.record.streets.append(StreetRecord(lines, {}))
        solution = self._solution
        runouts = [dealt for depth in depths for dealt in solution.runouts(depth)]
        if solution.quick and solution.spot.first_street == 0:
            runouts += SuitIsomorphism(solution.spot.deck, solution.suit_permutations).runouts(1)
        return runouts

    def pack(self, dealt: Runout) -> _RunoutBlocks:
        """Safe on several threads at once."""
        if len(dealt) > self._last_depth:
            evs = (self._solution.turn_evs(dealt[0], player) for player in PLAYERS)
            return {TURN_VALUES: [pack_array(encode_values(each, "uint16"), _DEFAULT_LEVEL) for each in evs]}
        kinds = {"strategy": self._strategy}
        if self._solution.rows.deals(len(dealt)):
            kinds["values"] = self._values
        if self._resumable:
            kinds["regrets"] = self._regrets
        return {kind: [packed(dealt, player) for player in PLAYERS] for kind, packed in kinds.items()}

    def write(self, writer: BlockWriter, dealt: Runout, blocks: _RunoutBlocks) -> None:
        street = self.record.streets[min(len(dealt), self._last_depth)]
        street.runouts[runout_key(self._solution.spot.deck, dealt)] = {
            kind: (oop.write(writer), ip.write(writer)) for kind, (oop, ip) in blocks.items()
        }

    def _strategy(self, dealt: Runout, player: int) -> PackedArray:
        cumulative, widest = self._solution.cumulative(dealt, player), self._strategy_types[len(dealt)]
        if widest == COMPANDED:
            return pack_companded(cumulative)
        level = _FAST_LEVEL if self._resumable else _DEFAULT_LEVEL
        return pack_array(encode_cumulative(cumulative, widest), level)

    def _values(self, dealt: Runout, player: int) -> PackedArray:
        evs = self._solution.saved_deal_evs(dealt, player)
        return pack_array(encode_values(evs, "uint16" if dealt else "float32"), _DEFAULT_LEVEL)

    def _regrets(self, dealt: Runout, player: int) -> PackedArray:
        if isinstance(self._solution, StoredSolution):
            return pack_array(self._solution.regrets(dealt, player), _FAST_LEVEL)
        assert isinstance(self._solution, LiveSolution)
        regrets = self._solution.solver.regrets
        return pack_array(
            ScaledArray(regrets.read_raw(dealt, player), 1 / float(regrets.scale(player))), _FAST_LEVEL
        )


class _SampleWriter(_SolutionWriter):
    """Writes a few runouts of each street, and counts what the others would add."""

    def __init__(self, solution: Solution, keep: str, resumable: bool) -> None:
        super().__init__(solution, keep, resumable)
        self.bytes_left_out = 0.0
        self._others_for_each: dict[int, float] = {}

    def start(self, writer: BlockWriter) -> list[Runout]:
        runouts, sample = super().start(writer), []
        for depth, most in enumerate(_SAMPLED_RUNOUTS):
            if street := [dealt for dealt in runouts if len(dealt) == depth]:
                count = min(most, len(street))
                sample += [street[(2 * index + 1) * len(street) // (2 * count)] for index in range(count)]
                self._others_for_each[depth] = len(street) / count - 1
        return sample

    def write(self, writer: BlockWriter, dealt: Runout, blocks: _RunoutBlocks) -> None:
        super().write(writer, dealt, blocks)
        size = sum(
            len(each.packed.stored) + _INDEX_BYTES_A_BLOCK for pair in blocks.values() for each in pair
        )
        self.bytes_left_out += size * self._others_for_each[len(dealt)]


def _write_blocks(writer: BlockWriter, entries: list[_SolutionWriter], progress: ProgressToken) -> None:
    progress.report(0.0)
    runouts = [(entry, dealt) for entry in entries for dealt in entry.start(writer)]
    threads = min(_MAX_THREADS, os.cpu_count() or 1)
    with ThreadPoolExecutor(threads, "save") as pool:
        packed = _map_in_order(
            pool, (partial(entry.pack, dealt) for entry, dealt in runouts), ahead=4 * threads
        )
        for done, ((entry, dealt), blocks) in enumerate(zip(runouts, packed, strict=True), 1):
            entry.write(writer, dealt, blocks)
            progress.report(done / len(runouts))


def _map_in_order(
    pool: ThreadPoolExecutor, tasks: Iterable[Callable[[], _Result]], ahead: int
) -> Iterator[_Result]:
    """Like `pool.map`, but never far ahead of the reader, which bounds the memory used."""
    started: deque[Future[_Result]] = deque()
    for task in tasks:
        started.append(pool.submit(task))
        if len(started) > ahead:
            yield started.popleft().result()
    while started:
        yield started.popleft().result()
