"""Places where the system itself refuses to write."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

NOBODY = 65534


@contextmanager
def room_for(size):
    """No file of this process grows beyond `size` bytes, so writes fail midway as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only_folder(files):
    """Root may write anywhere, so it acts as an ordinary user meanwhile."""
    if not hasattr(os, "geteuid"):
        pytest.skip("Folders have no such mode on Windows.")
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        for file, data in files.items():
            Path(name, file).write_bytes(data)
            Path(name, file).chmod(0o644)
        Path(name).chmod(0o555)
        os.seteuid(user or NOBODY)
        try:
            yield Path(name)
        finally:
            os.seteuid(user)
            Path(name).chmod(0o700)
