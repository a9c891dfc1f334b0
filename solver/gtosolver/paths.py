"""Where the program's own files and the user's files are."""

import os
from pathlib import Path

import platformdirs

_APP = "gtodesk"


def resource_path(*parts: str) -> Path:
    """A bundled file, found alike in a checkout, a wheel and a bundle."""
    package = Path(__file__).resolve().parent
    installed = package / "resources"
    root = installed if installed.is_dir() else package.parent.parent / "resources"
    return root.joinpath(*parts)


def data_folder() -> Path:
    """The user's library, settings and autosaves. It may not exist yet."""
    return Path(os.environ.get("GTODESK_DATA") or platformdirs.user_data_dir(_APP, appauthor=False))


def cache_folder() -> Path:
    """Files that can be made again, such as compiled kernels. It may not exist yet."""
    return Path(os.environ.get("GTODESK_CACHE") or platformdirs.user_cache_dir(_APP, appauthor=False))
