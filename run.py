#!/usr/bin/env python3
"""Make GTO Desk's environment if needed, then start it.

    python3 run.py [ARGUMENTS]        the app; arguments go to gtodesk
    python3 run.py test [ARGUMENTS]   the tests, with no display; arguments go to pytest
    python3 run.py test --quick       only the tests marked quick, in under a minute

Only the standard library is used here, and progress goes to standard error to keep --json output clean.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ALL_TESTS = ["-q", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]

# Each system library that Qt links to: its package on Debian, and on Arch.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


class Wheels(NamedTuple):
    """What the pinned packages are built for, on one kind of computer."""

    base: str
    oldest_release: str
    oldest_python: str
    newest_python: str


# .ci/check_pins.py checks this table against the wheels that exist.
COMPUTERS = {
    "Linux on x86_64": Wheels("glibc", "2.34", "3.11", "3.15"),
    "Linux on aarch64": Wheels("glibc", "2.39", "3.11", "3.15"),
    "macOS on arm64": Wheels("macOS", "13", "3.11", "3.15"),
    "macOS on x86_64": Wheels("macOS", "13", "3.11", "3.13"),
    "Windows on amd64": Wheels("Windows", "10", "3.11", "3.15"),
    "Windows on arm64": Wheels("Windows", "10", "3.12", "3.14"),
}


def main(arguments: list[str]) -> int:
    if reason := refusal(*this_computer(), platform.python_version()):
        sys.exit(reason)
    testing = arguments[:1] == ["test"]
    with sole_installer():
        if sys.platform == "linux":
            provide_libraries(libraries_for(arguments))
        provide_environment(testing)
    if testing:
        os.chdir(ROOT)
        os.environ.setdefault("PYTHONUTF8", "1")  # The tests' own files are UTF-8, on Windows too.
        return hand_over([str(PYTHON), "-m", "pytest", *pytest_arguments(arguments[1:])])
    return hand_over([str(PYTHON), "-P", "-m", "gtodesk", *arguments])


def this_computer() -> tuple[str, str]:
    """Its kind as this Python sees it, which decides the wheels, and its release where that can be told.

    It must run on a Python that is too old, such as 3.8, which is the last for Windows 7.
    """
    system, machine, release = platform.system(), platform.machine(), ""
    if system == "Windows":  # There `machine` is the CPU's, even for a Python that is emulated.
        machine, release = sysconfig.get_platform().replace("win-", ""), platform.version()
    elif system == "Darwin":  # A Python built for macOS 10 is told that every later one is 10.16.
        system, release = "macOS", platform.mac_ver()[0].replace("10.16", "")
    elif system == "Linux":
        library, release = platform.libc_ver()
        system += "" if library == "glibc" else " without glibc"
    if sys.maxsize < 2**32:
        machine = "a 32-bit Python"
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        machine = "a free-threaded Python"
    return f"{system} on {machine}", release


def refusal(computer: str, release: str, python: str) -> str | None:
    """Said at once, since pip would first try to compile what has no wheel, and then blame a compiler."""
    if (wheels := COMPUTERS.get(computer)) is None:
        return (
            f"GTO Desk cannot be installed for {computer}: numba and Qt are not both built for that. "
            f"They are for {', '.join(COMPUTERS)}, with the usual 64-bit Python."
        )
    if numbers(release) and numbers(release) < numbers(wheels.oldest_release):
        needed = f"{wheels.base} {wheels.oldest_release}"
        return f"GTO Desk needs {needed} or newer, as Qt does, and this is {release}."
    if not numbers(wheels.oldest_python) <= numbers(python) <= numbers(wheels.newest_python):
        return (
            f"GTO Desk needs Python {wheels.oldest_python} to {wheels.newest_python}, and this is {python}. "
            f"For {computer}, its packages are built for no other."
        )
    return None


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2] if part.isdigit()]


def pytest_arguments(arguments: list[str]) -> list[str]:
    others = [argument for argument in arguments if argument != "--quick"]
    return (others or ALL_TESTS) + (["-m", "quick"] if "--quick" in arguments else [])


@contextmanager
def sole_installer() -> Iterator[None]:
    """A second start would clear the environment that the first is filling. A killed one holds no lock."""
    with ExitStack() as stack:
        with suppress(OSError):  # Some file systems have no locks, and a read-only one needs none.
            file = stack.enter_context(open(ROOT / ".venv.lock", "ab")).fileno()
            tries = 0
            while not try_lock(file):
                if (tries := tries + 1) == 5:  # A start that installs nothing is gone by now.
                    print("Waiting for another start of GTO Desk to finish installing.", file=sys.stderr)
                time.sleep(0.2)
        yield


def try_lock(file: int) -> bool:
    """It does not wait, since Windows would give up after ten seconds."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def libraries_for(arguments: list[str]) -> dict[str, tuple[str, str]]:
    """Commands that draw nothing need no system library, and only a window on X11 needs them all."""
    if arguments and not Path(arguments[0]).is_file():
        return QT_LIBRARIES if arguments[0] in ("test", "image", "selftest") else {}
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return {}  # No library would help, and gtodesk says that there is no display.
    plugin = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    return QT_LIBRARIES | X11_LIBRARIES if plugin == "xcb" else QT_LIBRARIES


def provide_libraries(libraries: dict[str, tuple[str, str]]) -> None:
    missing = {name: packages for name, packages in libraries.items() if not can_load(name)}
    if not missing:
        return
    problem = f"Qt needs system libraries that are missing: {', '.join(missing)}."
    debian, arch = (sorted(set(packages)) for packages in zip(*missing.values(), strict=True))
    by_file = [f"{name}()(64bit)" for name in missing]
    if shutil.which("apt-get"):
        install(problem, apt_commands(debian))
    elif shutil.which("dnf"):
        install(problem, [["dnf", "install", "-y", *by_file]])
    elif shutil.which("zypper"):
        install(problem, [["zypper", "install", "-y", *by_file]])
    elif shutil.which("pacman"):
        install(problem, [["pacman", "-S", "--needed", "--noconfirm", *arch]])
    else:
        sys.exit(f"{problem} Install them with your package manager, then start again.")


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def apt_commands(packages: list[str]) -> list[list[str]]:
    return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]


def install(problem: str, commands: list[list[str]]) -> None:
    """Run the package manager as root; anyone else gets the line to run."""
    if sys.platform != "linux" or os.geteuid() != 0:
        line = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
        sys.exit(f"{problem} Run this, then start again:\n\n    {line}\n")
    print(f"{problem} Installing.", file=sys.stderr)
    os.environ.setdefault("DEBIAN_FRONTEND", "noninteractive")
    # One unreachable source fails the refresh of the lists, though the packages may well be there.
    for refresh in commands[:-1]:
        subprocess.call(refresh, stdout=sys.stderr)
    run(commands[-1])


def provide_environment(testing: bool) -> None:
    """Install unless the same files were installed from the same folder. A stamp marks each finished step."""
    made, origin = ENVIRONMENT / "made-for", digest(os.fsencode(f"{ROOT} {sys.version}"))
    if not (PYTHON.exists() and says(made, origin)):
        make_environment()
        made.write_text(origin)
    installed = ENVIRONMENT / ("installed-for-tests" if testing else "installed")
    pins = digest((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes())
    if not says(installed, pins):
        print("Installing GTO Desk's packages. This takes a few minutes the first time.", file=sys.stderr)
        requirement = ".[test]" if testing else "."
        # Most modules are never imported, and compiling them all would double the wait.
        run(
            [
                str(PYTHON),
                "-m",
                "pip",
                "install",
                "-q",
                "--no-compile",
                "-c",
                "constraints.txt",
                "-e",
                requirement,
            ]
        )
        make_paths_relative()
        installed.write_text(pins)
        (ENVIRONMENT / "installed").write_text(pins)  # The tests' packages include the app's.


def make_paths_relative() -> None:
    """pip lists the checkout's folders in UTF-8, which Python 3.11 reads in the system's code page.

    So under a user's folder named Zoë they would not be found. The way up to them is plain ASCII.
    """
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(ENVIRONMENT)}))
    for listing in packages.glob("*gtodesk.pth"):
        folders = listing.read_text("utf-8").splitlines()
        listing.write_text("".join(f"{os.path.relpath(folder, packages)}\n" for folder in folders), "utf-8")


def make_environment() -> None:
    if importlib.util.find_spec("ensurepip") is None and shutil.which("apt-get"):
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        install("This Python cannot make environments.", apt_commands([package]))
    run([os.path.realpath(sys.executable), "-m", "venv", "--clear", str(ENVIRONMENT)])


def digest(inputs: bytes) -> str:
    return hashlib.sha256(inputs).hexdigest()


def says(stamp: Path, text: str) -> bool:
    return stamp.exists() and stamp.read_text() == text


def run(command: list[str]) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit(f"This failed, for the reason above: {shlex.join(command)}")


def hand_over(command: list[str]) -> int:
    """Become the command where the system allows, so that Ctrl-C and the exit code are its own."""
    if os.name != "nt":
        os.execv(command[0], command)
    with subprocess.Popen(command) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # the child got it too, and is stopping at a safe point


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
