"""Files in the formats of other tools."""

from pathlib import Path

IMPORTS = Path(__file__).parent.parent / "data" / "imports"


def sample(name):
    return (IMPORTS / name).read_text("utf-8")
