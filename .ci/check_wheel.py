"""Install GTO Desk into a clean environment outside the checkout, and smoke-test it there.

    python .ci/check_wheel.py [--read-only] [--git]

The wheel is always checked. --read-only checks it again where nothing may be written, with a first compile,
and --git also installs the last commit from this repository's URL.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from gtosolver.files import cache_folder
from gtosolver.io.solved_games import common_game_path, common_games

ROOT = Path(__file__).resolve().parents[1]
_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
_OBEYING_PERMISSIONS = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")


def install(requirement: str | Path, environment: Path) -> Path:
    """Returns the folder of the environment's programs."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-I", "-m", "pip", "--python", str(environment), "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", requirement], check=True, cwd=environment)
    return environment / _PROGRAMS


def check_resources(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    files = [*ROOT.glob("resources/preflop/*.npz"), *map(common_game_path, common_games())]
    missing = {f"gtosolver/{path.relative_to(ROOT).as_posix()}" for path in files} - packed
    assert not missing, f"the wheel lacks {sorted(missing)}"


def smoke_test(programs: Path, *options: str | Path, prefix: tuple[str, ...] = ()) -> None:
    script = ROOT / "packaging" / "smoke_test.py"
    subprocess.run([*prefix, sys.executable, script, programs, *options], check=True)


def check_read_only(programs: Path) -> None:
    """Root may write anywhere, so it gives up that right for the test."""
    environment, prefix = programs.parent, _OBEYING_PERMISSIONS if os.geteuid() == 0 else ()
    for cache in list(environment.rglob("__pycache__")):
        shutil.rmtree(cache)
    subprocess.run(["chmod", "-R", "a-w", environment], check=True)
    attempt = subprocess.run([*prefix, "touch", environment / "written"], capture_output=True)
    assert attempt.returncode, "the install can still be written to"
    smoke_test(programs, prefix=prefix)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--read-only", action="store_true", help="needs Linux or macOS")
    parser.add_argument("--git", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print("== The wheel", flush=True)
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", name, str(ROOT)]
        subprocess.run(build, check=True, cwd=scratch, stdout=subprocess.DEVNULL)
        check_resources(wheel := next(scratch.glob("*.whl")))
        programs = install(wheel, scratch / "wheel")
        smoke_test(programs, "--cache", cache_folder())
        if options.read_only:
            print("== The wheel, read-only", flush=True)
            check_read_only(programs)
        if options.git:
            print("== From git", flush=True)
            smoke_test(install(f"git+{ROOT.as_uri()}", scratch / "git"), "--cache", cache_folder())


if __name__ == "__main__":
    main()
