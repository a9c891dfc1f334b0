"""Reading text as people really save it, and writing files that are never left half done."""

import codecs
import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gtosolver.errors import InputError

MAX_TEXT_BYTES = 20_000_000

AnyPath = str | os.PathLike[str]

_UNFINISHED = re.compile(r"\.[0-9a-f]{12}\.part")
_CLAIM_SECONDS = 10  # a writer holds no lock in the moments after it makes its file and before it renames it

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))")
# Seconds between tries. On Windows, a virus scanner or another reader holds a file for a moment.
_REPLACE_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0) if sys.platform == "win32" else ()


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400]
    if start.count(0) > len(start) / 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8"


def clean_text(text: str) -> str:
    """Plain newlines, and neither byte-order marks nor the end-of-file mark of DOS."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def decode_text(data: bytes, name: str = "This") -> str:
    """Text in UTF-8, UTF-16, UTF-32 or Windows-1252, with plain newlines."""
    for encoding in (_encoding(data), "cp1252"):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return clean_text(text)
    raise InputError(f"{name} is not a text file.")


def _check_name(path: AnyPath) -> None:
    if "\0" in str(path):
        raise InputError("A file's name cannot hold a NUL character.")
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise InputError(f"This system cannot spell the file name {str(path)!a}.") from None


@contextmanager
def open_to_read(path: AnyPath) -> Iterator[BinaryIO]:
    """Open a file, and turn any failure to read it into an InputError."""
    _check_name(path)
    try:
        if Path(path).is_dir():
            raise InputError(f"Cannot read {path}: it is a folder.")
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_text(path: AnyPath, limit: int = MAX_TEXT_BYTES) -> str:
    with open_to_read(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit / 1e6:g} MB.")
    return decode_text(data, str(path))


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends well. Otherwise `path` stays as it was."""
    _check_name(path)
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        mode = _replaceable_mode(target, path)
        _remove_abandoned(target.parent)
        with open(temporary, "xb") as file:
            with suppress(OSError):  # some file systems have no locks
                _claim(file)
            if mode is not None:
                with suppress(OSError):  # or no permissions
                    temporary.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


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


def _claim(file: BinaryIO) -> None:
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
                if stat.S_ISREG(status.st_mode) and time.time() - status.st_mtime > _CLAIM_SECONDS:
                    with open(folder / name, "r+b") as file:
                        _claim(file)
                    (folder / name).unlink()


def _replace(source: Path, target: Path) -> None:
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


def safe_name(text: str, filler: str = "-") -> str:
    """Text as a file's name that every system allows, or empty if none of it can stay."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', filler, text)[:60].strip(". ")
    return _DEVICE.sub(r"\1_", name)


def write_csv(path: AnyPath, text: str) -> None:
    """Excel reads a file as UTF-8 only after a byte-order mark."""
    write_text(path, text if text.isascii() else f"\ufeff{text}")


def write_text(path: AnyPath, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode(errors="replace"))


def make_folders(*folders: Path) -> None:
    for folder in folders:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot make the folder {folder}: {getattr(error, 'strerror', error)}."
            ) from error
