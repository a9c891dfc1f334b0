"""Run the README's two commands in a fresh clone of the last commit, with an empty home folder. Needs Linux.

    python3 .ci/check_fresh_clone.py

Without a display, the window opens offscreen.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_SETTINGS_TO_DROP = ("XDG_CACHE", "XDG_CONFIG", "XDG_DATA", "GTODESK_", "NUMBA_", "PYTHON", "VIRTUAL_ENV")
_PATIENCE_SECONDS = 900


def newcomer(home: Path) -> dict[str, str]:
    """The environment of a user who has never run GTO Desk."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS_TO_DROP)}
    if not settings.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        settings["QT_QPA_PLATFORM"] = "offscreen"
    return settings | {"HOME": str(home)}


def check_window(clone: Path, home: Path) -> None:
    """A window that has opened compiles the engine unasked, so the compiled engine shows that it came up."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with subprocess.Popen([sys.executable, "run.py"], cwd=clone, env=newcomer(home)) as app:
        try:
            while not any(home.glob(".cache/gtodesk/kernels/**/*.nbc")):
                assert app.poll() is None, f"the app ended with {app.returncode}"
                assert time.monotonic() < deadline, "the engine was never compiled"
                time.sleep(1)
            assert app.poll() is None, f"the app ended with {app.returncode}"
        finally:
            app.terminate()
    errors = "".join(log.read_text(encoding="utf-8") for log in home.rglob("errors.log"))
    assert not errors, errors


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone, home = Path(scratch, "clone"), Path(scratch, "home")
        home.mkdir()
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        print("== python3 run.py", flush=True)
        check_window(clone, home)
        print("== python3 run.py test", flush=True)
        subprocess.run([sys.executable, "run.py", "test"], cwd=clone, env=newcomer(home), check=True)


if __name__ == "__main__":
    main()
