import os
import sys
import threading
import venv
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")

ABSENT = {"libgtodesk-absent.so.0": ("libabsent0", "absent"), "libc.so.6": ("libc6", "glibc")}


@pytest.fixture
def commands(monkeypatch):
    """What would have been run."""
    called = []
    monkeypatch.setattr(run.subprocess, "call", lambda command, **_: called.append(command) or 0)
    return called


def machine(monkeypatch, manager, user):
    monkeypatch.setattr(run.shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("DEBIAN_FRONTEND", "noninteractive")


@on_linux
@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libabsent0\n"),
        ("dnf", "sudo dnf install -y 'libgtodesk-absent.so.0()(64bit)'\n"),
        ("pacman", "--noconfirm absent\n"),
        (None, "missing: libgtodesk-absent.so.0. Install them with your package manager"),
    ],
)
def test_a_user_is_told_the_line_to_run(monkeypatch, commands, manager, advice):
    machine(monkeypatch, manager, user=1000)
    with pytest.raises(SystemExit) as stop:
        run.provide_libraries(ABSENT)
    assert advice in stop.value.code
    assert commands == []


@on_linux
def test_root_installs_only_what_is_missing(monkeypatch, commands):
    machine(monkeypatch, "apt-get", user=0)
    run.provide_libraries(ABSENT)
    assert commands == [
        ["apt-get", "update"],
        ["apt-get", "install", "-y", "--no-install-recommends", "libabsent0"],
    ]


def test_only_a_window_needs_the_display_libraries(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert run.libraries_for(["solve", "spot.toml"]) == {}
    assert run.libraries_for(["test"]) == run.QT_LIBRARIES
    assert run.libraries_for([]) == run.libraries_for([__file__]) == run.QT_LIBRARIES | run.X11_LIBRARIES


@pytest.mark.quick
def test_all_tests_run_unless_the_quick_ones_are_asked_for():
    assert run.pytest_arguments([]) == run.ALL_TESTS
    assert run.pytest_arguments(["--quick"]) == [*run.ALL_TESTS, "-m", "quick"]
    assert run.pytest_arguments(["--quick", "tests/gtodesk"]) == ["tests/gtodesk", "-m", "quick"]


@pytest.fixture
def checkout(monkeypatch, tmp_path):
    for name in ("pyproject.toml", "constraints.txt", "python"):
        (tmp_path / name).touch()
    for name, path in (("ROOT", tmp_path), ("ENVIRONMENT", tmp_path), ("PYTHON", tmp_path / "python")):
        monkeypatch.setattr(run, name, path)
    monkeypatch.setattr(run, "hand_over", lambda _: 0)
    return tmp_path


def test_the_app_needs_no_install_after_the_tests(commands, checkout):
    for testing in (True, False, True):
        run.provide_environment(testing)
    assert [command[2] for command in commands] == ["venv", "pip"]


def test_installs_again_only_when_the_pins_change(commands, checkout):
    for pins in ("numpy==1", "numpy==1", "numpy==2", "numpy==1"):
        (checkout / "constraints.txt").write_text(pins)
        run.provide_environment(testing=False)
    assert [command[2] for command in commands] == ["venv", "pip", "pip", "pip"]


def test_a_checkout_under_any_name_is_found_in_any_code_page(monkeypatch, commands, checkout):
    root = checkout / "Анастасия"
    monkeypatch.setattr(run, "ENVIRONMENT", root / ".venv")
    venv.create(root / ".venv")
    (packages,) = root.glob(".venv/[Ll]ib/**/site-packages")
    (listing := packages / "_gtodesk.pth").write_text(f"{root}\n{root / 'solver'}", "utf-8")
    run.provide_environment(testing=False)
    found = [(packages / line).resolve() for line in listing.read_text("ascii").splitlines()]
    assert found == [root, root / "solver"]


def test_a_second_start_waits_for_the_first_to_install(monkeypatch, capsys, checkout):
    steps, pauses, second = [], threading.Semaphore(0), []

    def call(command, **_):
        steps.append(command[2])
        if len(steps) == 1:
            second.append(pool.submit(run.main, ["--version"]))
            assert all(pauses.acquire(timeout=30) for _ in range(5)), "the second start did not wait"
        return 0

    monkeypatch.setattr(run.subprocess, "call", call)
    monkeypatch.setattr(run, "time", SimpleNamespace(sleep=lambda _: pauses.release()))
    with ThreadPoolExecutor() as pool:
        assert (run.main(["--version"]), second[0].result()) == (0, 0)
    assert steps == ["venv", "pip"]
    assert capsys.readouterr().err.count("Waiting for another start") == 1


def test_a_checkout_that_cannot_be_locked_still_starts(commands, checkout):
    (checkout / ".venv.lock").mkdir()
    assert run.main(["--version"]) == 0
    assert [command[2] for command in commands] == ["venv", "pip"]


def test_without_a_display_no_library_is_asked_for(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert (run.libraries_for([]), run.libraries_for(["image"])) == ({}, run.QT_LIBRARIES)


class OldText(str):
    """As Python 3.8 has it."""

    removeprefix = removesuffix = None


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "reason"),
    [
        ("Darwin", "arm64", "13.0", "3.15.1", None),
        ("Darwin", "x86_64", "13.7.8", "3.13.9", None),
        ("Darwin", "x86_64", "10.16", "3.11.0", None),
        (
            "Darwin",
            "x86_64",
            "15.1",
            "3.14.0",
            "Python 3.11 to 3.13, and this is 3.14.0. For macOS on x86_64",
        ),
        ("Darwin", "arm64", "12.7.6", "3.12.1", "macOS 13 or newer, as Qt does, and this is 12.7.6"),
        ("Darwin", "arm64", "26.0", "3.9.6", "Python 3.11 to 3.15, and this is 3.9.6"),
        ("Windows", "amd64", "10.0.19045", "3.11.9", None),
        ("Windows", "amd64", "6.3.9600", "3.11.9", "Windows 10 or newer"),
        ("Windows", "amd64", "6.1.7601", "3.8.10", "Windows 10 or newer"),
        ("Linux", "x86_64", "2.36", "3.11.2", None),
        ("Linux", "x86_64", "2.4", "3.11.2", "glibc 2.34 or newer"),
        ("Linux", "x86_64", "", "3.12.0", "for Linux without glibc on x86_64"),
        ("Linux", "riscv64", "2.41", "3.12.0", "for Linux on riscv64"),
    ],
)
def test_a_computer_without_wheels_is_refused_with_the_reason(
    monkeypatch, system, machine, release, python, reason
):
    answers = {"system": system, "machine": machine, "version": release, "mac_ver": (OldText(release),)}
    for name, answer in (answers | {"libc_ver": (release and "glibc", release)}).items():
        monkeypatch.setattr(run.platform, name, lambda answer=answer: answer)
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: OldText(f"win-{machine}"))
    said = run.refusal(*run.this_computer(), python)
    assert said is None if reason is None else reason in said
