"""Files in the formats of other tools."""

from tests.support.solved import DATA

IMPORTS = DATA / "imports"


def sample(name):
    return (IMPORTS / name).read_text("utf-8")
