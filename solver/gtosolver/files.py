"""Files: the program's folders, reading text as people really save it, and atomic writes.

A file is never left half done, never replaces one of another kind, and can be kept from replacing changes
that another program has made.
"""

import codecs
import enum
import functools
import importlib
import io
import itertools
import logging
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, BinaryIO

from gtosolver.errors import Cancelled, InputError
from gtosolver.parsing import parse_toml

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

MAX_TEXT_BYTES = 20_000_000

AnyPath = str | os.PathLike[str]

GAME_KEY = r"""(?im)^[ \t]*(\[[ \t]*["']?preflop["']?[ \t]*[].]|["']?preflop["']?[ \t]*(=|\.\w))"""
"""What marks a preflop game's file, even one that is not valid TOML."""

_APP = "gtodesk"
_BLOCK_BYTES = 1 << 18
_HEAD_BYTES = 1 << 20  # A session's first bytes hold a checksum of all the rest, and a lab file is smaller.
_TRIAL_BYTES = 1 << 15  # as much as SQLite needs just to read a database with a write-ahead log
_UNFINISHED = re.compile(r"\.[0-9a-f]{12}\.part")
# A writer holds no lock in the moments after it makes its file and before it renames it.
_ABANDONED_AFTER_SECONDS = 10

_DEVICE = r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))"
# Seconds between tries. On Windows, a virus scanner or another reader holds a file for a moment.
_REPLACE_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0) if sys.platform == "win32" else ()
_GENERIC_READ, _SHARE_READ_WRITE_DELETE = 0x80000000, 7  # from winnt.h


class FileKind(enum.Enum):
    """The kinds of file that a user can have written."""

    SESSION = "session"
    SPOT = "spot file"
    GAME = "preflop game file"
    SKILL_MODEL = "skill model"
    PIO_SCRIPT = "PioSOLVER script"
    SUBTREE = "subtree"
    TABLE = "table"
    PICTURE = "picture"


# These are not compiled here, as only writing needs them.
_SIGNATURES = {
    FileKind.SESSION: rb"\x89GTO",
    FileKind.PICTURE: rb"\x89PNG|%PDF-|(<[?!][^>]*>\s*)*<svg\b",
    FileKind.SUBTREE: rb'\{\s*"version":\s*\d+,\s*"spot":',
    None: rb'\{\s*"',  # any other JSON
}
_TOML_KEYS = {
    FileKind.SKILL_MODEL: r"(?m)^[ \t]*skill_model\s*=",
    FileKind.GAME: GAME_KEY,
    FileKind.SPOT: r"(?im)^[ \t]*((board|pot|stack|oop|ip)\s*=|\[(flop|turn|river)\])",
}
_PIO_COMMAND = r"(?m)^set_range (OOP|IP) "
_TWO_ROWS = r"[^\n,]*,[^\n]*\n[^\n,]*,"


class ChangedError(InputError):
    """What was to be replaced has been changed by someone else. Nothing was written."""


@dataclass
class TrackedFile(os.PathLike[str]):
    """A path that `atomic_write` replaces only while it holds what was last read from it or written to it."""

    path: Path
    fingerprint: str

    @classmethod
    def from_disk(cls, path: Path) -> "TrackedFile":
        return cls(path, fingerprint(path))

    def check(self) -> None:
        if fingerprint(self.path) not in (self.fingerprint, ""):
            raise ChangedError(f"{self.path} has been changed by another window or program.")

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__


# Folders and names.


def resource_path(*parts: str) -> Path:
    """A bundled file, found alike in a checkout, a wheel and a bundle."""
    package = Path(__file__).resolve().parent
    installed = package / "resources"
    root = installed if installed.is_dir() else package.parent.parent / "resources"
    return root.joinpath(*parts)


def data_folder() -> Path:
    """The user's library, settings and autosaves. It may not exist yet."""
    import platformdirs  # slow to load

    return Path(os.environ.get("GTODESK_DATA") or platformdirs.user_data_dir(_APP, appauthor=False))


def cache_folder() -> Path:
    """Files that can be made again, such as compiled kernels. It may not exist yet."""
    import platformdirs

    return Path(os.environ.get("GTODESK_CACHE") or platformdirs.user_cache_dir(_APP, appauthor=False))


def make_folders(*folders: Path) -> None:
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"Cannot make the folder {folder}: {reason}.") from error


def safe_name(text: str, filler: str = "-") -> str:
    """Text as a file's name that every system allows, or empty if none of it can stay."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', filler, text)[:60].strip(". ")
    return re.sub(_DEVICE, r"\1_", name)


def unused_path(path: Path) -> Path:
    """`path` or, if that is taken, the first of "name-2.gto", "name-3.gto"… that is not."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def _check_name(path: AnyPath) -> None:
    if "\0" in str(path):
        raise InputError("A file's name cannot hold a NUL character.")
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise InputError(f"This system cannot spell the file name {str(path)!a}.") from None


# Reading.


def read_text(path: AnyPath, limit: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, limit), str(path))


def read_bytes(path: AnyPath, limit: int) -> bytes:
    with open_to_read(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit / 1e6:g} MB.")
    return data


@contextmanager
def open_to_read(path: AnyPath) -> Iterator[io.BufferedReader]:
    """Open a file, and turn any failure to read it into an InputError."""
    _check_name(path)
    try:
        if Path(path).is_dir():
            raise InputError(f"Cannot read {path}: it is a folder.")
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def keep_open(file: BinaryIO) -> BinaryIO:
    """A second handle to read by, which keeps nobody from renaming, replacing or deleting the file."""
    if sys.platform != "win32":
        descriptor = os.dup(file.fileno())
    else:
        import ctypes
        import msvcrt
        from ctypes.wintypes import DWORD, HANDLE

        # Python's own handles lack FILE_SHARE_DELETE.
        reopen = ctypes.WinDLL("kernel32", use_last_error=True).ReOpenFile
        reopen.argtypes, reopen.restype = (HANDLE, DWORD, DWORD, DWORD), HANDLE
        handle = reopen(msvcrt.get_osfhandle(file.fileno()), _GENERIC_READ, _SHARE_READ_WRITE_DELETE, 0)
        if handle == HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        descriptor = msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    return os.fdopen(descriptor, "rb", buffering=0)


def fingerprint(path: AnyPath) -> str:
    """Differs when a session's or a lab file's contents do, whatever its dates say. Empty for no file."""
    import hashlib  # slow to load

    head = _head(path)
    return hashlib.sha256(head).hexdigest() if head else ""


def _head(path: AnyPath) -> bytes:
    """Empty where there is nothing to lose. A pipe can be read only once, so it is left alone."""
    if not os.path.isfile(path):
        return b""
    with open_to_read(path) as file:
        return file.read(_HEAD_BYTES)


def clean_text(text: str) -> str:
    """Plain newlines, and neither byte-order marks nor the end-of-file mark of DOS."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def decode_text(data: bytes, name: str = "This") -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with plain newlines."""
    if re.match(_SIGNATURES[FileKind.SESSION], data):
        raise InputError(f"{name} is a session, not a text file.")
    text, is_damaged = _decode(data)
    if text and (is_damaged or "\0" in text):
        raise not_text(name)
    return clean_text(text)


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not a text file, or its encoding cannot be told: save text as UTF-8.")


def text_blocks(file: io.BufferedReader) -> Iterator[str]:
    """A file of any size as `decode_text` reads it, in blocks that end with a line.

    Each paragraph is decoded by itself, so a damaged byte spoils no other. What is not text stays in.
    """
    if file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        text = io.TextIOWrapper(file, "utf-16", errors="replace")
        while lines := text.read(_BLOCK_BYTES) + text.readline(_BLOCK_BYTES):
            yield clean_text(lines)
        text.detach()
        return
    while data := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
        paragraphs = [data] if data.isascii() else re.split(rb"(?<=\n)(?=\r?\n)", data)
        yield clean_text("".join(_decode(each)[0] for each in paragraphs))


def _decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether any of it could not be decoded."""
    # UTF-16 is known by its byte-order mark. On this list it would accept almost any bytes of even length.
    decoded = _unicode_dammit()(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:  # PartyPoker's client starts some lines with one.
        text = re.sub(r"(?m)^\0(?!\0)", "", text)
    return text, decoded.contains_replacement_characters


@functools.cache
def _unicode_dammit() -> "type[UnicodeDammit]":
    with _import_deferred("soupsieve"):  # Beautiful Soup's CSS selectors: two thirds of its time to load
        from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # It would print a warning beside our error.
    return UnicodeDammit


@contextmanager
def _import_deferred(name: str) -> Iterator[None]:
    """Within the block, `import name` gives a stand-in that loads the module when it is first used.

    importlib's LazyLoader is no help: an import statement itself makes it load.
    """

    class StandIn(ModuleType):
        def __getattr__(self, attribute: str) -> object:
            withdraw()
            return getattr(importlib.import_module(name), attribute)

    def withdraw() -> None:
        if isinstance(sys.modules.get(name), StandIn):
            sys.modules.pop(name, None)

    sys.modules.setdefault(name, StandIn(name))
    try:
        yield
    finally:
        withdraw()


# Writing.


def write_text(path: AnyPath, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode(errors="replace"))


def write_csv(path: AnyPath, text: str) -> None:
    """Excel reads a file as UTF-8 only after a byte-order mark."""
    write_text(path, text if text.isascii() else f"\ufeff{text}")


def check_output(path: AnyPath, kind: FileKind) -> None:
    """Before long work, raise what `atomic_write` would raise after it."""
    with suppress(Cancelled), atomic_write(path):
        _check_kind(path, kind)
        raise Cancelled  # It can be written, and stays as it is for now.


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends well, unless that holds a file of another kind.

    Otherwise `path` stays as it was.
    """
    _check_name(path)
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        mode = _replaceable_mode(target, path)
        if isinstance(path, TrackedFile):
            path.check()
        _remove_abandoned(target.parent)
        with open(temporary, "xb") as file:
            with suppress(OSError):  # some file systems have no locks
                _lock_exclusively(file)
            if mode is not None:
                with suppress(OSError):  # or no permissions
                    temporary.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _commit(temporary, target, path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def file_lock(path: Path) -> Iterator[None]:
    """Hold off every other thread and process that asks for `path`, from reading it to writing it back."""
    with ExitStack() as stack:
        with suppress(OSError):  # Some file systems have no locks, and a read-only one needs none.
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(open(path.with_name(f".{path.name}.lock"), "ab"))
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX)
            else:
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
        yield


def database_failure(error: Exception, path: Path) -> str:
    """The cause of an SQLite error. Its "disk I/O error" hides the system's, so a trial write asks again."""
    name = getattr(error, "sqlite_errorname", "")
    if not name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return str(error)
    trial = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        trial.write_bytes(os.urandom(_TRIAL_BYTES))
    except OSError as refusal:
        return refusal.strerror or str(error)
    finally:
        with suppress(OSError):
            trial.unlink()
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        if name.startswith("SQLITE_IOERR") and limit != resource.RLIM_INFINITY:
            return f"{error}, where `ulimit -f` lets no file grow beyond {limit:,} bytes"
    return str(error)


def _commit(written: Path, target: Path, path: AnyPath) -> None:
    """Writing may have taken minutes, so the target is judged as it is now."""
    if isinstance(path, TrackedFile):
        path.check()
    if target.exists():
        _check_kind(path, _kind_of(_head(written), Path(path).suffix.lower()))
    mark = fingerprint(written) if isinstance(path, TrackedFile) else ""
    replace_file(written, target)
    if isinstance(path, TrackedFile):
        path.fingerprint = mark


def _check_kind(path: AnyPath, kind: FileKind | None) -> None:
    head = _head(path)
    if not head or (found := _kind_of(head, Path(path).suffix.lower())) is kind:
        return
    new = f"a {kind.value}" if kind else "this"
    if found is None:
        raise InputError(f"{path} is not {new}, and would be lost: choose another name.")
    raise InputError(
        f"{path} is a {found.value}. Writing {new} there would replace the {found.value}: "
        "choose another name."
    )


def _kind_of(head: bytes, suffix: str) -> FileKind | None:
    """Contents count for more than a name, which is just what the user may have got wrong."""
    for kind, start in _SIGNATURES.items():
        if re.match(start, head):
            return kind
    try:
        text = decode_text(head)
    except InputError:  # It may be one of ours, damaged.
        return {".gto": FileKind.SESSION, ".csv": FileKind.TABLE}.get(suffix)
    for kind, key in _TOML_KEYS.items():
        with suppress(ValueError):
            if re.search(key, text) and (suffix == ".toml" or parse_toml(text)):
                return kind
    if re.search(_PIO_COMMAND, text):
        return FileKind.PIO_SCRIPT
    return FileKind.TABLE if suffix in (".csv", ".tsv") or re.match(_TWO_ROWS, text) else None


def _replaceable_mode(target: Path, path: AnyPath) -> int | None:
    """The permissions of the file to be replaced, if there is one."""
    if not target.exists():
        return None
    mode = target.stat().st_mode
    if not stat.S_ISREG(mode):
        raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise InputError(f"Cannot write {path}: the file is read-only.")
    return stat.S_IMODE(mode)


def _lock_exclusively(file: BinaryIO) -> None:
    """Lock a file until it is closed, or raise OSError. Windows never deletes an open file, so needs none."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned(folder: Path) -> None:
    """Delete the unfinished files of writers that were killed."""
    with suppress(OSError):
        for name in filter(_UNFINISHED.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                status = (folder / name).lstat()
                if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > _ABANDONED_AFTER_SECONDS:
                    with open(folder / name, "r+b") as file:
                        _lock_exclusively(file)
                    (folder / name).unlink()


def replace_file(source: Path, target: Path) -> None:
    """Like `os.replace`, also on Windows while the target is open."""
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            return os.replace(source, target)
        with suppress(PermissionError, FileNotFoundError):
            return _replace_in_two_steps(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def _replace_in_two_steps(source: Path, target: Path) -> None:
    """Windows replaces no open file, but renames and deletes one that `keep_open` holds."""
    # Not an unfinished file's name, which would be cleared away after a crash between the steps. Nor a
    # session's, since some file systems list a deleted file until it is closed.
    aside = target.with_name(f"{target.name}.replaced-{os.urandom(3).hex()}")
    os.rename(target, aside)
    try:
        os.replace(source, target)
    except BaseException:
        os.rename(aside, target)
        raise
    with suppress(OSError):
        aside.unlink()
