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
from pathlib import Path

from gtosolver.paths import cache_folder

ROOT = Path(__file__).resolve().parents[1]
_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
_NOBODY = 65534


def install(requirement: str | Path, environment: Path) -> Path:
    """Returns the folder of the environment's programs."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-I", "-m", "pip", "--python", environment, "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", requirement], check=True, cwd=environment)
    return environment / _PROGRAMS


def smoke_test(programs: Path, *options: str | Path, user: int | None = None) -> None:
    script = shutil.copy(ROOT / "packaging" / "smoke_test.py", programs.parents[1])
    command = [programs / "python", "-I", "-B", script, programs, *options]
    subprocess.run(command, check=True, cwd=programs, user=user, group=user)


def check_read_only(programs: Path) -> None:
    """Root may write anywhere, so the test then runs as nobody."""
    environment = programs.parent
    for cache in list(environment.rglob("__pycache__")):
        shutil.rmtree(cache)
    files = sorted(environment.rglob("*"))
    environment.parent.chmod(0o755)
    subprocess.run(["chmod", "-R", "a+rX,a-w", environment], check=True)
    smoke_test(programs, user=_NOBODY if os.geteuid() == 0 else None)
    assert sorted(environment.rglob("*")) == files, "the install was written to"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--read-only", action="store_true", help="needs Linux or macOS")
    parser.add_argument("--git", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print("== The wheel", flush=True)
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT]
        subprocess.run(build, check=True, cwd=scratch, stdout=subprocess.DEVNULL)
        programs = install(next(scratch.glob("*.whl")), scratch / "wheel")
        smoke_test(programs, "--cache", cache_folder())
        if options.read_only:
            print("== The wheel, read-only", flush=True)
            check_read_only(programs)
        if options.git:
            print("== From git", flush=True)
            smoke_test(install(f"git+{ROOT.as_uri()}", scratch / "git"), "--cache", cache_folder())


if __name__ == "__main__":
    main()
