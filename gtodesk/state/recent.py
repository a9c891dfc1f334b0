"""The files last opened or saved."""

from pathlib import Path

from gtodesk.state.preferences import preferences

_MOST = 12


def recent_paths() -> list[Path]:
    names: list[object] = preferences.recall("recent", [])
    return [Path(name) for name in names if isinstance(name, str)]


def add_recent(path: Path) -> None:
    def with_path() -> list[str]:
        return [str(each) for each in dict.fromkeys([path, *recent_paths()])][:_MOST]

    preferences.revise("recent", with_path)


def clear_recent() -> None:
    preferences.remember("recent", [])
    preferences.save()
