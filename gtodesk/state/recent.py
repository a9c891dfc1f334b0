"""The files last opened or saved."""

from pathlib import Path

from gtodesk.state.preferences import preferences

_MOST = 12


def recent_paths() -> list[Path]:
    names: list[object] = preferences.recall("recent", [])
    return [Path(name) for name in names if isinstance(name, str)]


def add_recent(path: Path) -> None:
    paths = [path, *(other for other in recent_paths() if other != path)]
    preferences.remember("recent", [str(each) for each in paths[:_MOST]])
    preferences.save()


def clear_recent() -> None:
    preferences.remember("recent", [])
    preferences.save()
