"""Use an installed GTO Desk from outside, as a new user would. Only the standard library is needed.

    python3 packaging/smoke_test.py [FOLDER] [--cache FOLDER]

FOLDER holds the programs: a bundle (by default the one in dist/), or an environment's bin or Scripts.
"""

import argparse
import json
import os
import struct
import subprocess
import sys
import tempfile
import threading
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUNDLE = ROOT / "dist"
BUNDLE /= "GTO Desk.app/Contents/MacOS" if sys.platform == "darwin" else "gtodesk"

# Half nuts and half air against a bluff-catcher, with one bet of 1.5 pots: worth 80 to the bettor.
SPOT = """
board = "Ks9h5d4c2s"
pot = 100
stack = 150
oop = "AA,33"
ip = "QQ"
names = ["Zoë ♠", "Игрок"]
[river]
oop_bet = "allin"
"""
_PATIENCE = 900  # seconds: a first run compiles the kernels


class User:
    """Has an empty home whose name needs quoting, and no Python settings."""

    def __init__(self, programs: Path, home: Path, cache: Path) -> None:
        self.programs, self.home, self.cache = programs, home, cache
        inherited = ("PYTHON", "XDG_", "GTODESK_", "NUMBA_")
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith(inherited)}
        self.environment |= {
            "HOME": str(home),
            "GTODESK_DATA": str(home / "data"),
            "GTODESK_CACHE": str(cache),
        }

    def run(self, program: str, *arguments: str, typed: str = "", folder: Path | None = None) -> str:
        print(program, *arguments, flush=True)
        return subprocess.run(
            [self.programs / program, *arguments],
            input=typed,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=folder or self.home,
            env=self.environment,
            timeout=_PATIENCE,
            check=True,
        ).stdout

    def kernels(self) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in self.cache.rglob("*.nbc")}


def check_commands(user: User) -> None:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert user.run("gtodesk", "--version") == f"gtodesk {version}\n", "it is not this checkout's version"
    print(user.run("gtodesk", "selftest").encode("ascii", "replace").decode())
    compiled = user.kernels()
    assert compiled, "no compiled kernel was kept"

    result = json.loads(user.run("gtodesk", "solve", "spot.toml", "--target=0.02", "-o", "a.gto", "--json"))
    assert abs(result["ev"][0] - 80) < 0.05, result
    user.run("gtodesk", "image", "a.gto", "-o", "a.png", "--size=900x700")
    picture = (user.home / "a.png").read_bytes()
    assert struct.unpack_from(">II", picture, 16) == (900, 700), "the picture has another size"
    assert len(picture) > 15_000, "the picture is all but empty"

    (elsewhere := user.home / "elsewhere").mkdir()
    assert "Игрок" in user.run("gtodesk", "solve", "../spot.toml", folder=elsewhere), "a name was garbled"
    assert user.kernels() == compiled, "the kernels were compiled again"


def check_greeting(user: User) -> None:
    """A client waits a second for each of these, so no large library may load before them."""
    print("gtodesk-upi, greeting", flush=True)
    program, pipe = user.programs / "gtodesk-upi", subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, env=user.environment) as upi:
        assert upi.stdout
        (watchdog := threading.Timer(_PATIENCE, upi.kill)).start()
        try:
            greeting = [upi.stdout.readline() for _ in range(3)]  # unasked
            loaded = Path(f"/proc/{upi.pid}/maps").read_bytes() if sys.platform == "linux" else b""
            answer = upi.communicate(b"set_end_string END\n")[0]
        finally:
            watchdog.cancel()
    assert (greeting[0][:8], greeting[2][:14]) == (b"GTO Desk", b"registered to "), greeting
    assert answer == b"set_end_string ok!\nEND\n", answer
    early = [name for name in (b"libQt6", b"/numpy/", b"/llvmlite/") if name in loaded]
    assert not early, f"{early} loaded before the greeting"


def check_upi(user: User) -> None:
    """It comes first, to compile the kernels in the one program of a bundle that has no run-time hooks."""
    user.run("gtodesk", "convert", "spot.toml", "--to", "pio", "-o", "tree.txt")
    typed = "load_script_silent tree.txt\ngo 500 steps\nwait_for_solver\ncalc_results\n"
    replies = user.run("gtodesk-upi", typed=typed)
    assert "ERROR" not in replies, replies
    assert abs(float(replies.rpartition("EV OOP:")[2].split()[0]) - 80) < 0.05, replies


def check_preflop(user: User) -> None:
    """Between them these read a shipped game, the equities and the flop model."""
    node = json.loads(user.run("gtodesk", "show", "6max-100bb", "--line", "f f f r2.5 f", "--json"))
    assert node["hands"]["AA"]["action_ev"][1] > 2, "aces gain little by seeing a flop"
    (user.home / "game.toml").write_text("[preflop]\nplayers = 2\nstacks = 10\npush_fold = true", "utf-8")
    result = json.loads(user.run("gtodesk", "solve", "game.toml", "--json"))
    assert abs(result["ev"][1] - 0.0454) < 0.001, result


def check_bundle(user: User) -> None:
    user.run("gtodesk-app", "selftest")
    licences = user.programs / ("../Resources/licences" if sys.platform == "darwin" else "licences")
    assert "LESSER GENERAL PUBLIC" in (licences / "LGPL-3.0.txt").read_text("utf-8")
    notices = (licences / "THIRD-PARTY.txt").read_text("utf-8")
    packages = ("gtodesk", "PySide6", "numba", "highspy", "msgspec", "beautifulsoup4", "lazy-loader")
    for name in (*packages, "Python", "Open Font License", "Bitstream"):
        assert name in notices, f"the notices lack {name}"
    if sys.platform == "linux":
        user.run("register.sh")
        entry = user.home / ".local/share/applications/gtodesk.desktop"
        assert f'Exec="{user.programs}/gtodesk-app" %f' in entry.read_text("utf-8")
        user.run("register.sh", "--remove")
        assert not entry.exists()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=BUNDLE)
    parser.add_argument("--cache", type=Path, help="a cache that may be warm, to save the first compile")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="Zoë's home ") as home:
        user = User(options.folder.resolve(), Path(home), options.cache or Path(home, "cache"))
        (user.home / "spot.toml").write_text(SPOT, encoding="utf-8")
        check_greeting(user)
        check_upi(user)
        check_commands(user)
        check_preflop(user)
        if any(user.programs.glob("gtodesk-app*")):
            check_bundle(user)
    print("All is well.")


if __name__ == "__main__":
    main()
