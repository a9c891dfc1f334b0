"""Build the one-folder bundle for this system in dist/, and an archive of it.

python3 packaging/make_bundle.py [--no-archive]
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "bundle", ROOT / "dist"
ENVIRONMENT = WORK / "environment"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# No desktop needs these Qt plugins, and they would bring GTK, QML or a VNC server along.
UNUSED_PLUGINS = ("gtk3", "vnc", "eglfs", "linuxfb", "evdev", "tuiotouch", "tvirtualkeyboard", "pdf")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=WORK)


def build() -> Path:
    """From an environment of its own, so that no test package can slip into the bundle."""
    WORK.mkdir(parents=True, exist_ok=True)
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", ENVIRONMENT)
    pins = ROOT / "constraints.txt"
    run(PYTHON, "-I", "-m", "pip", "install", "-q", "--no-compile", "-c", pins, f"{ROOT}[bundle]")
    for plugin in list(ENVIRONMENT.glob("**/PySide6/**/plugins/*/*")):
        if plugin.name.removeprefix("lib").startswith(tuple(f"q{name}" for name in UNUSED_PLUGINS)):
            plugin.unlink()
    spec = HERE / "gtodesk.spec"
    run(PYTHON, "-I", "-m", "PyInstaller", "-y", "--log-level=WARN", "--distpath", DIST, spec)
    if sys.platform == "darwin":
        return DIST / "GTO Desk.app"
    bundle = DIST / "gtodesk"
    shutil.copytree(HERE / ("windows" if sys.platform == "win32" else "linux"), bundle, dirs_exist_ok=True)
    shutil.copy(ROOT / "resources" / "icons" / "gtodesk.svg", bundle)
    return bundle


def archive(bundle: Path) -> str:
    """Only tar keeps the links between libraries, and the programs' permissions."""
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    system = platform.system().replace("Darwin", "macOS")
    name = f"gtodesk-{version}-{system}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"
    return shutil.make_archive(str(DIST / name), kind, DIST, bundle.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-archive", action="store_true", help="leave only the folder")
    options = parser.parse_args()
    print(bundle := build())
    if not options.no_archive:
        print(archive(bundle))


if __name__ == "__main__":
    main()
