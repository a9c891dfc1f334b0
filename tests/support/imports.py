"""Files in the formats of other tools."""

from tests.support.solved import DATA

IMPORTS = DATA / "imports"
HANDS = DATA / "hands"


def hand(name):
    return (HANDS / f"hand-{name}.txt").read_text("utf-8")


def sample(name):
    return (IMPORTS / name).read_text("utf-8")
