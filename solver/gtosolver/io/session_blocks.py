"""The `.gto` file format: a fixed header, checksummed zstandard blocks of numbers, and a JSON index.

Arrays are stored small, with everything needed to read them stated. The block of any runout is found through
the file's own suit permutations.
"""

import hashlib
import json
import os
import struct
import sys
import threading
import weakref
import zlib
from contextlib import suppress
from typing import Any, BinaryIO, Literal, NamedTuple

import msgspec
import numpy as np
import zstandard
from msgspec import Struct

from gtosolver.arrays import AnyArray, Floats, Ints
from gtosolver.cards.cards import CARD_COUNT
from gtosolver.cards.decks import PLAYER_KEYS, PLAYERS, Deck, Runout
from gtosolver.engine.convergence import Accuracy, QuickEstimate
from gtosolver.engine.tables import (
    COMPANDED,
    COMPANDING_CURVE,
    NEAREST_CODE,
    one_for_dtype,
    round_cumulative,
    value_step,
)
from gtosolver.errors import InputError
from gtosolver.files import AnyPath, keep_open, open_to_read
from gtosolver.game.tree import StreetRows
from gtosolver.parsing import parse_json, to_json_data
from gtosolver.stored_json import DamagedError, check_version, damage_reported_as

SESSION_MAGIC = b"\x89GTO\r\n\x1a\n"
SESSION_VERSION = 1
MAX_JSON_BYTES = 200_000_000
TURN_VALUES = "turn_values"
"""The kind of array that a quick solve of a flop holds for each turn, among the flop's blocks."""

_HEADER = struct.Struct("<8sIQQQ16s")
_CRC = struct.Struct("<I")
HEADER_BYTES = _HEADER.size + _CRC.size
_MAX_WINDOW_BYTES = 1 << 24
_CHUNK_BYTES = 1 << 22

_STORED_TYPES = {"uint16": "<u2", "float16": "<f2", "float32": "<f4"}
_UNDEFINED = 65535
_MAX_NUMBER = 1e30


class BlockLocation(NamedTuple):
    """Where a block lies, and how to tell that it is whole."""

    offset: int
    stored_size: int
    size: int
    checksum: str


class PackedBlock(NamedTuple):
    """A block on its way into a file."""

    stored: bytes
    size: int
    checksum: str


def pack_block(data: bytes, level: int = 1) -> PackedBlock:
    stored = zstandard.ZstdCompressor(level=level).compress(data)
    return PackedBlock(stored, len(data), _checksum(stored))


def pack_json(value: object) -> PackedBlock:
    # NaN is an error here: as null, it would leave a file that cannot be opened.
    text = json.dumps(
        msgspec.to_builtins(value, enc_hook=to_json_data), separators=(",", ":"), allow_nan=False
    ).encode()
    if len(text) > MAX_JSON_BYTES:
        raise InputError(f"The session's notes and results exceed {MAX_JSON_BYTES / 1e6:g} MB of text.")
    return pack_block(text, level=3)


def _checksum(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()[:32]


class BlockWriter:
    """Appends blocks to a file, and at the end writes its index and header."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._sent = file, 0
        file.write(bytes(HEADER_BYTES))

    def add(self, packed: PackedBlock) -> BlockLocation:
        offset = self._file.tell()
        self._file.write(packed.stored)
        if sys.platform == "linux" and offset > self._sent + _CHUNK_BYTES:
            # This sets the disk to work now, and leaves little for the final sync to wait for.
            with suppress(OSError):
                os.posix_fadvise(self._file.fileno(), self._sent, offset - self._sent, os.POSIX_FADV_DONTNEED)
            self._sent = offset
        return BlockLocation(offset, len(packed.stored), packed.size, packed.checksum)

    def finish(self, index: object) -> None:
        self.seal(pack_json(index))

    def seal(self, index: PackedBlock) -> None:
        block = self.add(index)
        header = _HEADER.pack(SESSION_MAGIC, SESSION_VERSION, *block[:3], bytes.fromhex(block.checksum))
        self._file.seek(0)
        self._file.write(header + _CRC.pack(zlib.crc32(header)))


class BlockReader:
    """Reads blocks for any thread. The file stays open, so it may be replaced or deleted meanwhile."""

    def __init__(self, path: AnyPath) -> None:
        self.path = os.fspath(path)
        self._lock = threading.Lock()
        with open_to_read(path) as file:
            self._size = os.fstat(file.fileno()).st_size
            index = self._read_header(file.read(HEADER_BYTES))
            self._file = keep_open(file)
        weakref.finalize(self, self._file.close)
        self.index = self.read_json(index)

    def read(self, block: BlockLocation, limit: int) -> bytes:
        """A block's contents. Memory grows only with what really comes out, whatever size is claimed."""
        if not 0 <= block.size <= limit:
            raise self.damaged("a block claims an impossible size")
        decompressor = zstandard.ZstdDecompressor(max_window_size=_MAX_WINDOW_BYTES)
        chunks, left = [], block.size + 1
        try:
            with decompressor.stream_reader(self.packed(block).stored) as stream:
                while left and (chunk := stream.read(min(left, _CHUNK_BYTES))):
                    chunks.append(chunk)
                    left -= len(chunk)
        except zstandard.ZstdError as error:
            raise self.damaged("a block cannot be decompressed") from error
        if left != 1:
            raise self.damaged("a block does not have its stated size")
        return b"".join(chunks)

    def read_json(self, block: BlockLocation) -> Any:
        if block.size > MAX_JSON_BYTES:
            limit = f"{MAX_JSON_BYTES / 1e6:g} MB"
            raise self.damaged(f"its index claims an impossible size, over the limit of {limit}")
        text = self.read(block, MAX_JSON_BYTES)
        with damage_reported_as(self.path):
            return parse_json(text)

    def packed(self, block: BlockLocation) -> PackedBlock:
        """A block as it is stored, checked but not decompressed."""
        if not HEADER_BYTES <= block.offset <= block.offset + block.stored_size <= self._size:
            raise self.damaged("a block lies outside the file")
        try:
            with self._lock:
                self._file.seek(block.offset)
                stored = self._file.read(block.stored_size)
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror or error}.") from error
        if _checksum(stored) != block.checksum:
            raise self.damaged("a block does not match its checksum")
        return PackedBlock(stored, block.size, block.checksum)

    def damaged(self, cause: str) -> DamagedError:
        return DamagedError(f"{self.path} is damaged: {cause}.")

    def _read_header(self, data: bytes) -> BlockLocation:
        if not data:
            raise InputError(f"{self.path} is empty.")
        if not data.startswith(SESSION_MAGIC[: len(data)]):
            if data.startswith(SESSION_MAGIC[:4]):
                raise self.damaged("it was changed by a text editor or a transfer as text")
            raise InputError(f"{self.path} is not a GTO Desk session.")
        if len(data) < HEADER_BYTES:
            raise InputError(f"{self.path} is truncated: it ends within its header.")
        if _CRC.pack(zlib.crc32(data[: _HEADER.size])) != data[_HEADER.size :]:
            raise self.damaged("its header does not match its checksum")
        _, version, offset, stored_size, size, checksum = _HEADER.unpack_from(data)
        check_version(self.path, version, SESSION_VERSION)
        if self._size < offset + stored_size:
            raise InputError(
                f"{self.path} is truncated: it has {self._size:,} of {offset + stored_size:,} bytes."
            )
        if self._size > offset + stored_size:
            raise self.damaged("something was appended to it")
        return BlockLocation(offset, stored_size, size, checksum.hex())


class ScaledArray(NamedTuple):
    """A (rows, hands) array in which each stored number stands for `zero + scale * number`."""

    array: AnyArray
    scale: float = 1.0
    zero: float = 0.0

    def decoded(self) -> Floats:
        with np.errstate(invalid="ignore"):  # a signalling NaN
            return self.zero + self.scale * self.array.astype(np.float64)


class ArrayRecord(Struct):
    type: Literal["uint16", "float16", "float32", "curve8"]
    scale: float
    zero: float
    block: BlockLocation


class PackedArray(NamedTuple):
    packed: PackedBlock
    type: Any
    scale: float
    zero: float

    def write(self, writer: BlockWriter) -> ArrayRecord:
        """Add the block to a file, and return its record for the index."""
        return ArrayRecord(self.type, self.scale, self.zero, writer.add(self.packed))


def pack_array(numbers: ScaledArray, level: int) -> PackedArray:
    """Like bytes go together: the high bytes compress well, and the low ones are skipped as noise."""
    name = numbers.array.dtype.name
    array = np.ascontiguousarray(numbers.array, _STORED_TYPES[name])
    planes = array.reshape(-1, 1).view(np.uint8).T
    return PackedArray(pack_block(planes.tobytes(), level), name, numbers.scale, numbers.zero)


def pack_companded(cumulative: AnyArray) -> PackedArray:
    """Hand by hand, since many hands play a whole river alike and then compress to almost nothing."""
    fixed_point = encode_cumulative(cumulative, "uint16")
    codes = NEAREST_CODE.take(fixed_point.array).T
    return PackedArray(pack_block(codes.tobytes()), COMPANDED, fixed_point.scale, 0.0)


def read_array(reader: BlockReader, record: ArrayRecord, shape: tuple[int, ...]) -> ScaledArray:
    is_companded, scale, zero = record.type == COMPANDED, record.scale, record.zero
    dtype = np.dtype("u1" if is_companded else _STORED_TYPES[record.type])
    size = shape[0] * shape[1] * dtype.itemsize
    if record.block.size != size or not np.isfinite([scale, zero]).all():
        raise reader.damaged("a block does not fit its place in the tree")
    planes = np.frombuffer(reader.read(record.block, size), np.uint8).reshape(dtype.itemsize, -1)
    if is_companded:
        return ScaledArray(COMPANDING_CURVE.take(planes.reshape(shape[::-1]).T), scale, zero)
    return ScaledArray(np.stack(list(planes), axis=1).view(dtype).reshape(shape), scale, zero)


def _is_possible(kind: str, numbers: ScaledArray) -> bool:
    """Whether a solve could have given this block. Only values may be NaN, where they are undefined."""
    array = numbers.array
    if max(abs(numbers.scale), abs(numbers.zero)) > _MAX_NUMBER:
        return False
    if array.dtype.kind != "f":
        return True
    if kind == "strategy":
        return bool(((array > -0.01) & (array < 1.01)).all())
    return bool(np.isfinite(array).all()) if kind == "regrets" else not np.isinf(array).any()


def encode_values(evs: Floats, type_name: str) -> ScaledArray:
    if type_name == "float32":
        return ScaledArray(evs.astype(np.float32))
    defined = ~np.isnan(evs)
    low, scale = float(evs[defined].min()) if defined.any() else 0.0, value_step(evs, _UNDEFINED - 1)
    return ScaledArray(
        np.where(defined, np.rint((evs - low) / scale), _UNDEFINED).astype(np.uint16), scale, low
    )


def decode_values(numbers: ScaledArray) -> Floats:
    if numbers.array.dtype.kind == "f":
        return numbers.decoded()
    return np.where(numbers.array == _UNDEFINED, np.nan, numbers.decoded())


def encode_cumulative(cumulative: AnyArray, widest: str) -> ScaledArray:
    rounded = round_cumulative(cumulative, widest)
    return ScaledArray(rounded, 1 / one_for_dtype(rounded.dtype))


class StreetRecord(Struct):
    lines: BlockLocation
    runouts: dict[str, dict[str, tuple[ArrayRecord, ArrayRecord]]]
    """By the cards dealt, then by the kind of array: OOP's and IP's."""


class SolutionRecord(Struct, rename={"suit_permutations": "swaps"}):
    spot: dict[str, Any]
    hands: list[list[str]]
    suit_permutations: list[list[int]]
    iteration: int
    seconds: float
    checks: tuple[Accuracy, ...]
    accuracy: Accuracy | None
    resumable: bool
    streets: list[StreetRecord]
    quick: QuickEstimate | None = None
    departure: str = ""


class ExtraRecord(Struct):
    name: str
    data: Any
    solution: SolutionRecord | None


class PreflopSessionRecord(Struct):
    inputs: dict[str, Any]
    line: str
    solution: dict[str, Any] | None
    """A `PreflopRecord`."""


class IndexRecord(Struct, kw_only=True):
    inputs: dict[str, Any]
    inputs_version: int = 1
    line: str
    notes: dict[str, str]
    solution: SolutionRecord | None
    extras: list[ExtraRecord]
    preflop: PreflopSessionRecord | None = None


def hands_entry(deck: Deck) -> list[list[str]]:
    return [list(deck.hand_names(player)) for player in PLAYERS]


def lines_entry(rows: StreetRows, depth: int) -> dict[str, Any]:
    """What each row of a street's blocks belongs to."""
    decisions = {
        PLAYER_KEYS[player]: [
            [" ".join(node.words), [action.word for action in node.actions]]
            for node in rows.decisions(depth, player)
        ]
        for player in PLAYERS
    }
    return {**decisions, "deals": [" ".join(node.words) for node in rows.deals(depth)]}


def runout_key(deck: Deck, dealt: Runout) -> str:
    return " ".join(map(deck.card_name, dealt))


class SolutionBlocks:
    """Finds and checks one solution's blocks."""

    def __init__(self, reader: BlockReader, record: SolutionRecord, rows: StreetRows, deck: Deck) -> None:
        self._reader, self._streets, self._rows, self._deck = reader, record.streets, rows, deck
        self._checked_depths: set[int] = set()
        allowed = deck.isomorphisms().tolist()
        if record.hands != hands_entry(deck) or any(each not in allowed for each in record.suit_permutations):
            raise self._mismatch("hands")
        self.suit_permutations: Ints = np.array(record.suit_permutations, np.int64).reshape(-1, CARD_COUNT)

    def runouts(self, depth: int) -> tuple[Runout, ...]:
        """The runouts that have blocks of their own."""
        runouts: list[Runout] = [()]
        for _ in range(depth):
            runouts = [(*dealt, card) for dealt in runouts for card in self._deck.next_cards(dealt)]
        stored = self._streets[depth].runouts
        return tuple(dealt for dealt in runouts if runout_key(self._deck, dealt) in stored)

    def read(self, kind: str, dealt: Runout, player: int) -> ScaledArray:
        depth = 0 if kind == TURN_VALUES else len(dealt)
        if depth >= len(self._streets):
            raise self._reader.damaged("it lacks a street")
        self._check_lines(depth)
        shape = self._row_count(kind, depth, player), len(self._deck.weights(player))
        for permutation in self.suit_permutations:
            key = runout_key(self._deck, tuple(permutation[list(dealt)].tolist()))
            if arrays := self._streets[depth].runouts.get(key, {}).get(kind):
                numbers = read_array(self._reader, arrays[player], shape)
                if not _is_possible(kind, numbers):
                    raise self._reader.damaged(f"its {kind} block holds an impossible number")
                return self._unpermuted(numbers, permutation, player)
        raise self._reader.damaged(f'it lacks the runout "{runout_key(self._deck, dealt)}"')

    def verify(self, depth: int) -> None:
        self._check_lines(depth)
        for kinds in self._streets[depth].runouts.values():
            for array in (array for kind, pair in kinds.items() if kind != "regrets" for array in pair):
                self._reader.packed(array.block)

    def _row_count(self, kind: str, depth: int, player: int) -> int:
        if kind in ("values", TURN_VALUES):
            return len(self._rows.deals(depth))
        if kind == "regrets":
            return self._rows.count(depth, player)
        return self._rows.cumulative_count(depth, player)

    def _unpermuted(self, numbers: ScaledArray, permutation: Ints, player: int) -> ScaledArray:
        if (permutation == np.arange(CARD_COUNT)).all():
            return numbers
        hands = self._deck.hands(player)
        index = np.searchsorted((1 << hands).sum(axis=1), (1 << permutation[hands]).sum(axis=1))
        return numbers._replace(array=numbers.array[:, index])

    def _check_lines(self, depth: int) -> None:
        """Numbers must never be shown on a node that they were not solved for."""
        if depth not in self._checked_depths:
            blocks = [street.lines for street in self._streets[: depth + 1]]
            stored = self._reader.read_json(blocks[depth])
            if depth:
                self._check_lines(depth - 1)
            # Each node takes at least a byte there, so a spot with a vast tree is refused before it is built.
            is_vast = self._rows.has_more_nodes(depth, sum(block.size for block in blocks))
            if is_vast or stored != lines_entry(self._rows, depth):
                raise self._mismatch("betting lines")
            self._checked_depths.add(depth)

    def _mismatch(self, what: str) -> InputError:
        return InputError(f"The solve in {self._reader.path} was made for other {what} than its spot gives.")
