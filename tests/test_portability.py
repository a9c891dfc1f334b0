"""What would work on Linux and fail on Windows, as far as Linux can tell."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gtosolver import files
from gtosolver.errors import InputError

ROOT = Path(__file__).parents[1]
POSIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}
POSIX_NAMES = {
    *("fork", "getuid", "geteuid", "killpg", "setsid", "getloadavg", "nice", "statvfs", "sysconf", "uname"),
    *("pread", "pwrite", "mkfifo", "sched_getaffinity", "SIGALRM", "SIGHUP", "SIGKILL", "SIGPIPE", "alarm"),
}


def hazard(node):
    match node:
        case ast.Import(names):
            return POSIX_MODULES & {name.name for name in names}
        case ast.ImportFrom(module, names):
            return module in POSIX_MODULES or (module == "os" and POSIX_NAMES & {name.name for name in names})
        case ast.Attribute(ast.Name("os" | "signal"), name):
            return name in POSIX_NAMES
        case ast.Call(ast.Attribute(_, "read_text" | "write_text" as name), arguments, keywords):
            return len(arguments) + len(keywords) == (name == "write_text")  # in the system's code page
        case ast.Call(ast.Name("open"), arguments, keywords):
            return not keywords and not (arguments[1:] and "b" in ast.unparse(arguments[1]))
        case ast.Constant(str(text)):
            # Before 3.11.5, as on Debian 12, Python mismatches a possessive group. (?>(?:x)*) is safe.
            return re.search(r"(?<!\\)\)[*+?]\+", text)
    return False


def run_on_windows(node):
    yield node
    is_guard = isinstance(node, ast.If) and ast.unparse(node.test) == "sys.platform != 'win32'"
    for child in node.orelse if is_guard else ast.iter_child_nodes(node):
        yield from run_on_windows(child)


def test_the_product_uses_nothing_of_posix_alone_and_names_its_encodings():
    sources = [*(ROOT / "gtodesk").rglob("*.py"), *(ROOT / "solver" / "gtosolver").rglob("*.py")]
    trees = ((path, ast.parse(path.read_bytes())) for path in sources)
    assert not [
        f"{path}:{node.lineno}" for path, tree in trees for node in run_on_windows(tree) if hazard(node)
    ]


def test_redirected_output_is_utf_8_under_any_code_page():
    command = [sys.executable, "-m", "gtodesk", "Игрок♠"]
    paths = os.pathsep.join([str(ROOT), str(ROOT / "solver")])
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "1", "PYTHONPATH": paths}
    assert "Игрок♠".encode() in subprocess.run(command, capture_output=True, env=environment).stderr


def test_a_reader_that_has_gone_is_no_failure():
    reading, writing = os.pipe()
    os.close(reading)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with open(writing, "wb") as pipe:
        command = [sys.executable, "-m", "gtodesk", "range", "AA"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("CON", "CON_"),
        ("nul.v2", "nul_.v2"),
        ("Connectors", "Connectors"),
        ("a/b: 50%?. ", "a-b- 50%-"),
        ("..", ""),
    ],
)
def test_a_file_name_is_one_that_windows_allows(text, name):
    assert files.safe_name(text) == name


def denied(*_):
    raise PermissionError(13, "Access is denied")


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    rename = os.rename
    monkeypatch.setattr(files, "_REPLACE_PAUSES", (0, 0))
    monkeypatch.setattr(os, "replace", lambda *paths: (denied if holds.pop() else rename)(*paths))
    monkeypatch.setattr(os, "rename", denied)
    holds = [True, True, True, False, True, True]
    files.write_text(tmp_path / "a", "first")
    with pytest.raises(InputError, match="Access is denied"):
        files.write_text(tmp_path / "a", "second")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["first"]


def test_an_open_file_is_moved_aside_and_comes_back_if_the_new_one_cannot_follow(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_REPLACE_PAUSES", (0,))
    monkeypatch.setattr(os, "replace", lambda old, new: (denied if new.exists() else os.rename)(old, new))
    files.write_text(tmp_path / "a", "first")
    files.write_text(tmp_path / "a", "second")
    monkeypatch.setattr(os, "replace", denied)
    with pytest.raises(InputError, match="Access is denied"):
        files.write_text(tmp_path / "a", "third")
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {"a": "second"}
